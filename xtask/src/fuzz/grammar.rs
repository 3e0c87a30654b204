//! The grammars that inputs are drawn from.
//!
//! A rule is `name:` or `name: group`, and its choices follow, each as two spaces, a weight and
//! text. Lines that are indented further continue a choice. In the text:
//!
//! | written | stands for |
//! | --- | --- |
//! | `$name` | one of that rule's choices |
//! | `$name*3` | one to three of them |
//! | `$name#1`, `$#1` | one of them, and the same text again |
//! | `$name@2` | one of them, within which `$level` is 2 and `$below` is 0 or 1 |
//!
//! The rules of a group nest only so deep, and then take their first choice. That must therefore
//! lead to an end, and it is also what a failure is shrunk towards.

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RuleId(usize);

pub struct Grammar {
    pub rules: Vec<Rule>,
}

pub struct Rule {
    name: String,
    pub group: Option<String>,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub weight: u32,
    pub parts: Vec<Part>,
}

pub enum Part {
    Text(String),
    Rule(RuleId, Modifier),
    Again(usize),
    Level,
    Below,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    None,
    AtMost(usize),
    Label(usize),
    Level(usize),
}

impl RuleId {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Grammar {
    /// Reads files in `xtask/fuzz`, which may use each other's rules.
    pub fn read(names: &[&str]) -> Result<Self> {
        let mut text = String::new();
        for name in names {
            let path = super::folder().join(name).with_extension("grammar");
            text += &std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        }
        Self::parse(&text)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut grammar = Self { rules: Vec::new() };
        let mut choices: Vec<(usize, String)> = Vec::new();
        let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#');
        for line in text.lines().filter(is_content) {
            if let Some(more) = line.strip_prefix("    ") {
                let (_, choice) = choices.last_mut().context("nothing to continue")?;
                choice.extend(["\n", more]);
            } else if let Some(choice) = line.strip_prefix("  ") {
                let rule = grammar.rules.len().checked_sub(1);
                choices.push((rule.context("a choice has no rule")?, choice.into()));
            } else {
                let (name, group) = line
                    .split_once(':')
                    .with_context(|| format!("not a rule: {line}"))?;
                ensure!(grammar.find(name).is_err(), "two rules are called {name}");
                grammar.rules.push(Rule {
                    name: name.into(),
                    group: (!group.is_empty()).then(|| group.into()),
                    choices: Vec::new(),
                });
            }
        }
        for (rule, text) in choices {
            let choice = grammar.choice(&text).with_context(|| text.clone())?;
            grammar.rules[rule].choices.push(choice);
        }
        Ok(grammar)
    }

    pub fn find(&self, name: &str) -> Result<RuleId> {
        let index = self.rules.iter().position(|rule| rule.name == name);
        Ok(RuleId(
            index.with_context(|| format!("no rule is called {name}"))?,
        ))
    }

    fn choice(&self, text: &str) -> Result<Choice> {
        let (weight, text) = text.split_once(' ').unwrap_or((text, ""));
        let mut pieces = text.split('$');
        let mut parts = vec![Part::Text(pieces.next().unwrap_or_default().into())];
        for piece in pieces {
            let mut rest = piece.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            let name = &piece[..piece.len() - rest.len()];
            let mut modifier = Modifier::None;
            if let [sign @ (b'*' | b'#' | b'@'), digit @ b'0'..=b'9', ..] = rest.as_bytes() {
                let number = usize::from(digit - b'0');
                modifier = match sign {
                    b'*' => Modifier::AtMost(number),
                    b'#' => Modifier::Label(number),
                    _ => Modifier::Level(number),
                };
                rest = &rest[2..];
            }
            parts.push(match (name, modifier) {
                ("", Modifier::Label(label)) => Part::Again(label),
                ("", _) => Part::Text("$".into()),
                ("level", _) => Part::Level,
                ("below", _) => Part::Below,
                _ => Part::Rule(self.find(name)?, modifier),
            });
            parts.push(Part::Text(rest.into()));
        }
        Ok(Choice {
            weight: weight.parse()?,
            parts,
        })
    }
}
