//! Derivations: how one is drawn from a grammar, written out, and shrunk.
//!
//! Each seed first turns many choices off and a few far up. Its program then uses few features,
//! often, which brings out how they interact far sooner than an even mix does.

use anyhow::Result;
use fastrand::Rng;

use super::grammar::{Grammar, Modifier, Part, RuleId};

#[derive(Clone)]
pub struct Tree {
    rule: RuleId,
    choice: usize,
    level: usize,
    below: usize,
    /// Each with the number of the part that it fills.
    children: Vec<(usize, Tree)>,
}

struct Generator<'a> {
    grammar: &'a Grammar,
    random: Rng,
    weights: Vec<Vec<u32>>,
    /// The groups of the rules that are being expanded.
    open: Vec<&'a str>,
    deepest: usize,
}

impl Generator<'_> {
    fn expand(&mut self, id: RuleId, level: usize) -> Tree {
        let rule = &self.grammar.rules[id.index()];
        let group = rule.group.as_deref();
        let depth = self.open.iter().filter(|&&open| Some(open) == group);
        let weights = &self.weights[id.index()];
        let mut choice = 0;
        if depth.count() < self.deepest {
            let mut drawn = self.random.u32(..weights.iter().sum::<u32>());
            while drawn >= weights[choice] {
                drawn -= weights[choice];
                choice += 1;
            }
        }
        let outer = self.open.len();
        self.open.extend(group);
        let mut children = Vec::new();
        for (place, part) in rule.choices[choice].parts.iter().enumerate() {
            let &Part::Rule(child, modifier) = part else {
                continue;
            };
            let (count, level) = match modifier {
                Modifier::AtMost(most) => (self.random.usize(1..=most), level),
                Modifier::Level(level) => (1, level),
                _ => (1, level),
            };
            children.extend((0..count).map(|_| (place, self.expand(child, level))));
        }
        self.open.truncate(outer);
        Tree {
            rule: id,
            choice,
            level,
            below: level.saturating_sub(self.random.usize(1..=2)),
            children,
        }
    }
}

impl Tree {
    pub fn generate(grammar: &Grammar, start: RuleId, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut weights = Vec::new();
        for rule in &grammar.rules {
            let mut scaled = Vec::new();
            for choice in &rule.choices {
                let factor = [0, 0, 0, 0, 1, 1, 1, 2, 6][random.usize(..9)];
                scaled.push(choice.weight * if scaled.is_empty() { 1 } else { factor });
            }
            weights.push(scaled);
        }
        let mut generator = Generator {
            grammar,
            deepest: [1, 2, 2, 2, 3][random.usize(..5)],
            random,
            weights,
            open: Vec::new(),
        };
        generator.expand(start, 0)
    }

    fn parts<'a>(&self, grammar: &'a Grammar) -> &'a [Part] {
        &grammar.rules[self.rule.index()].choices[self.choice].parts
    }

    pub fn text(&self, grammar: &Grammar) -> String {
        let parts = self.parts(grammar);
        let fill = |place: usize| -> String {
            let children = self.children.iter().filter(|child| child.0 == place);
            children.map(|child| child.1.text(grammar)).collect()
        };
        let write = |(place, part): (usize, &Part)| match *part {
            Part::Text(ref text) => text.clone(),
            Part::Rule(..) => fill(place),
            Part::Level => self.level.to_string(),
            Part::Below => self.below.to_string(),
            Part::Again(label) => {
                let has_label = |part: &Part| matches!(*part, Part::Rule(_, is) if is == Modifier::Label(label));
                fill(parts.iter().position(has_label).expect("a label is set"))
            }
        };
        parts.iter().enumerate().map(write).collect()
    }

    fn simplest(grammar: &Grammar, rule: RuleId, level: usize) -> Self {
        let parts = grammar.rules[rule.index()].choices[0].parts.iter();
        let children = parts.enumerate().filter_map(|(place, part)| match *part {
            Part::Rule(_, Modifier::AtMost(_)) => None,
            Part::Rule(child, Modifier::Level(level)) => {
                Some((place, Self::simplest(grammar, child, level)))
            }
            Part::Rule(child, _) => Some((place, Self::simplest(grammar, child, level))),
            _ => None,
        });
        Self {
            rule,
            choice: 0,
            level,
            below: 0,
            children: children.collect(),
        }
    }

    fn size(&self) -> usize {
        let below: usize = self.children.iter().map(|child| child.1.size()).sum();
        below + 1 + usize::from(self.choice != 0)
    }

    fn nearest(&self, rule: RuleId, found: &mut Vec<Self>) {
        for (_, child) in &self.children {
            match child.rule == rule {
                true => found.push(child.clone()),
                false => child.nearest(rule, found),
            }
        }
    }

    /// Smaller trees that could stand in its place.
    fn replacements(&self, grammar: &Grammar) -> Vec<Self> {
        let mut found = vec![Self::simplest(grammar, self.rule, self.level)];
        for (index, &(place, _)) in self.children.iter().enumerate() {
            if let Part::Rule(_, Modifier::AtMost(_)) = self.parts(grammar)[place] {
                let mut fewer = self.clone();
                fewer.children.remove(index);
                found.push(fewer);
            }
        }
        self.nearest(self.rule, &mut found);
        found.retain(|tree| tree.size() < self.size());
        found
    }

    fn at(&mut self, path: &[usize]) -> &mut Self {
        (path.iter()).fold(self, |tree, &index| &mut tree.children[index].1)
    }

    /// Makes it as small as it gets while its text still fails. The largest parts go first.
    pub fn shrink(
        &mut self,
        grammar: &Grammar,
        mut fails: impl FnMut(&str) -> Result<bool>,
    ) -> Result<()> {
        let mut pending = vec![Vec::new()];
        while let Some(path) = pending.pop() {
            let mut candidates = self.at(&path).replacements(grammar).into_iter();
            while let Some(candidate) = candidates.next() {
                let before = std::mem::replace(self.at(&path), candidate);
                if fails(&self.text(grammar))? {
                    candidates = self.at(&path).replacements(grammar).into_iter();
                } else {
                    *self.at(&path) = before;
                }
            }
            let children = 0..self.at(&path).children.len();
            pending.extend(children.map(|index| [&path[..], &[index]].concat()));
            pending.sort_by_cached_key(|path| self.at(path).size());
        }
        Ok(())
    }
}
