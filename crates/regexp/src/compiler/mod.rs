//! Lowers a tree to bytecode.
//!
//! Each node is compiled knowing what may follow it. A choice is pushed only when the next unit
//! does not decide it, and a register is saved only when backtracking could expose its new value.

mod analysis;
mod repeat;
mod search;
mod text;

use analysis::{Analysis, Next};

use crate::bytecode::{IndexedSet, Instruction, Program, Register, Target};
use crate::subject::Encoding;
use crate::tree::{Direction, Look, Node, NodeId, Referent, SetId, Sets, Tree};
use crate::{Budget, Flags, SyntaxError, parser};

type Compiled = Result<(), SyntaxError>;

const MAX_INSTRUCTIONS: usize = 1 << 21;

/// The label of the program's one `Backtrack` instruction.
const BACKTRACK: Target = Target(0);

pub fn compile(
    pattern: &[u16],
    flags: Flags,
    encoding: Encoding,
    budget: Budget,
) -> Result<Program, SyntaxError> {
    let (tree, sets) = parser::parse(pattern, flags, Some(encoding), budget)?;
    let tree_bytes = 4 * size_of_val(&*tree.nodes) + 16 * sets.range_count;
    budget.check(tree_bytes)?;
    let analysis = Analysis::new(&tree, &sets);
    let mut compiler = Compiler {
        tree: &tree,
        analysis: &analysis,
        sets,
        encoding,
        has_pairs: encoding == Encoding::Utf16 && flags.is_either_unicode(),
        budget,
        tree_bytes,
        instructions: Vec::new(),
        labels: vec![0],
        register_count: 2 * tree.group_count,
        failure: BACKTRACK,
    };
    let is_sticky = flags.contains(Flags::STICKY);
    compiler.search(is_sticky)?;

    let Compiler {
        mut instructions,
        labels,
        sets,
        register_count,
        ..
    } = compiler;
    for target in instructions.iter_mut().filter_map(Instruction::target_mut) {
        target.0 = labels[target.0 as usize];
    }
    let indexed = |members| IndexedSet {
        latin1: Next::of(&members).latin1,
        members,
    };
    let facts = analysis[tree.root];
    Ok(Program {
        encoding,
        instructions,
        sets: sets.list.into_iter().map(indexed).collect(),
        register_count: register_count as usize,
        min_length: facts.min_length as usize,
        max_distance_from_end: if facts.anchored_at_end && !is_sticky {
            facts.max_length as usize
        } else {
            usize::MAX
        },
    })
}

struct Compiler<'a> {
    tree: &'a Tree,
    analysis: &'a Analysis,
    sets: Sets,
    encoding: Encoding,
    /// Surrogate pairs are single characters, so the position must never rest inside one.
    has_pairs: bool,
    budget: Budget<'a>,
    /// About what the tree and its analysis take.
    tree_bytes: usize,
    /// Until the end, their targets are indices into `labels`.
    instructions: Vec<Instruction>,
    labels: Vec<u32>,
    register_count: u32,
    /// Where a failed test goes. While nothing can have been pushed, it skips the stack.
    failure: Target,
}

/// Where a node stands in the pattern.
#[derive(Clone, Copy)]
struct Site {
    direction: Direction,
    /// What must be next after the node for the rest to match. Backward, it is always anything.
    next: Next,
    /// The rest cannot fail, so the node will not be backtracked into.
    is_last: bool,
    /// A match might not pass through the node.
    is_conditional: bool,
    /// The node might run again while choices from its last run are still on the stack.
    is_repeated: bool,
}

impl Compiler<'_> {
    fn emit(&mut self, instruction: Instruction) {
        if let Instruction::Fork(_) | Instruction::Save(_) = instruction {
            self.failure = BACKTRACK;
        }
        self.instructions.push(instruction);
    }

    fn new_label(&mut self) -> Target {
        self.labels.push(u32::MAX);
        Target(self.labels.len() as u32 - 1)
    }

    fn bind(&mut self, label: Target) {
        self.labels[label.0 as usize] = self.instructions.len() as u32;
    }

    fn here(&mut self) -> Target {
        let label = self.new_label();
        self.bind(label);
        label
    }

    fn new_register(&mut self) -> Register {
        self.register_count += 1;
        Register(self.register_count - 1)
    }

    fn store_position(&mut self, register: Register, undoable: bool) {
        if undoable {
            self.emit(Instruction::Save(register));
        }
        self.emit(Instruction::StorePosition {
            register,
            offset: 0,
        });
    }

    /// What must be next for `node` and the rest to match.
    fn next_before(&self, node: NodeId, site: Site) -> Next {
        match site.direction {
            Direction::Forward => self.analysis[node].before(site.next),
            Direction::Backward => Next::ANYTHING,
        }
    }

    /// Jumps unless the subject goes on with something in `next`.
    fn guard(&mut self, next: Next, otherwise: Target) {
        if next != Next::ANYTHING {
            let set = self.sets.intern(next.to_set(self.encoding));
            self.peek(Direction::Forward, set, next.end, otherwise);
        }
    }

    fn peek(&mut self, direction: Direction, set: SetId, at_edge: bool, otherwise: Target) {
        self.emit(Instruction::Peek {
            direction,
            set,
            at_edge,
            otherwise,
        });
    }

    fn complement(&mut self, set: SetId) -> SetId {
        self.sets.intern(
            self.sets[set]
                .complement()
                .up_to(self.encoding.highest_unit()),
        )
    }

    fn node(&mut self, id: NodeId, site: Site) -> Compiled {
        self.budget
            .check(self.tree_bytes + 2 * size_of_val(&*self.instructions))?;
        if self.instructions.len() > MAX_INSTRUCTIONS {
            return Err(SyntaxError::TooLarge);
        }
        let (tree, direction) = (self.tree, site.direction);
        match tree[id] {
            Node::Unit(_) | Node::Sequence(_) => {
                self.sequence(&self.flatten(id, direction), site)?
            }
            Node::CodePoint(set) => self.emit(Instruction::CodePoint {
                set,
                direction,
                otherwise: self.failure,
            }),
            Node::Alternatives(ref alternatives) => self.alternatives(alternatives, site)?,
            Node::Capture { group, body } => self.capture(group, body, site)?,
            Node::Repeat(ref repeat) => self.repeat(repeat, site)?,
            Node::Look(ref look) => self.look(look, site)?,
            Node::Edge {
                direction,
                terminators,
            } => self.peek(direction, terminators, true, self.failure),
            Node::WordBoundary { word, negated } => self.word_boundary(word, negated),
            Node::BackReference { ref to, folding } => {
                // All but one of the groups that share a name are unmatched, and so empty.
                let groups = match to {
                    Referent::Group(group) => std::slice::from_ref(group),
                    Referent::Name(name) => &tree.names[*name].groups,
                };
                for &group in groups {
                    self.emit(Instruction::BackReference {
                        group,
                        direction,
                        folding,
                        otherwise: self.failure,
                    });
                }
                if self.has_pairs {
                    self.emit(Instruction::IfInsidePair(self.failure));
                }
            }
        }
        Ok(())
    }

    /// The items of nested sequences, in the order that they are matched.
    fn flatten(&self, id: NodeId, direction: Direction) -> Vec<NodeId> {
        let (mut items, mut pending) = (Vec::new(), vec![id]);
        while let Some(id) = pending.pop() {
            match &self.tree[id] {
                Node::Sequence(children) => pending.extend(children),
                _ => items.push(id),
            }
        }
        if direction == Direction::Forward {
            items.reverse();
        }
        items
    }

    fn sequence(&mut self, items: &[NodeId], site: Site) -> Compiled {
        let mut sites = vec![site; items.len()];
        for index in (1..items.len()).rev() {
            let next = self.next_before(items[index], sites[index]);
            sites[index - 1] = Site {
                next,
                is_last: false,
                ..site
            };
        }
        let mut index = 0;
        while index < items.len() {
            let text = self.leading_text(&items[index..]);
            if text.is_empty() {
                self.node(items[index], sites[index])?;
            }
            self.test_text(&text, site.direction, self.failure);
            self.advance(text.len(), site.direction);
            index += text.len().max(1);
        }
        Ok(())
    }

    fn alternatives(&mut self, alternatives: &[NodeId], site: Site) -> Compiled {
        let site = Site {
            is_conditional: true,
            ..site
        };
        // What the alternatives after each one can start with.
        let mut later = vec![Next::default(); alternatives.len()];
        for index in (1..alternatives.len()).rev() {
            later[index - 1] = later[index] | self.next_before(alternatives[index], site);
        }
        let done = self.new_label();
        let (&last, earlier) = alternatives
            .split_last()
            .expect("a disjunction has an alternative");
        for (&alternative, later) in earlier.iter().zip(later) {
            let next_alternative = self.new_label();
            let first = self.next_before(alternative, site);
            let items = self.flatten(alternative, site.direction);
            // Leading text is tested in place, so that most wrong alternatives push nothing.
            let text = self.leading_text(&items);
            let rest = &items[text.len()..];
            if text.is_empty() {
                self.guard(first, next_alternative);
            }
            self.test_text(&text, site.direction, next_alternative);
            if first.overlaps(later) && !(site.is_last && rest.is_empty()) {
                self.emit(Instruction::Fork(next_alternative));
            }
            self.advance(text.len(), site.direction);
            self.sequence(rest, site)?;
            self.emit(Instruction::Jump(done));
            self.bind(next_alternative);
        }
        self.node(last, site)?;
        self.bind(done);
        Ok(())
    }

    fn capture(&mut self, group: u32, body: NodeId, site: Site) -> Compiled {
        // What every match passes through once is overwritten by the attempt that succeeds.
        let undoable = site.is_conditional || site.is_repeated || self.tree.has_back_references;
        let mut ends = [Register::start_of(group), Register::end_of(group)];
        if site.direction == Direction::Backward {
            ends.reverse();
        }
        self.store_position(ends[0], undoable);
        self.node(body, site)?;
        self.store_position(ends[1], undoable);
        Ok(())
    }

    fn look(&mut self, look: &Look, site: Site) -> Compiled {
        if let Node::Unit(set) = self.tree[look.body] {
            let set = if look.negated {
                self.complement(set)
            } else {
                set
            };
            self.peek(look.direction, set, look.negated, self.failure);
            return Ok(());
        }
        // Cutting the stack loses what the body saved, so its groups are saved beneath the mark.
        for group in look.groups.clone() {
            self.emit(Instruction::Save(Register::start_of(group)));
            self.emit(Instruction::Save(Register::end_of(group)));
        }
        let inside = Site {
            direction: look.direction,
            next: Next::ANYTHING,
            is_last: true,
            is_conditional: site.is_conditional || look.negated,
            is_repeated: false,
        };
        let (height, failure) = (self.new_register(), self.failure);
        self.emit(Instruction::MarkStack(height));
        if look.negated {
            let body_failed = self.new_label();
            self.emit(Instruction::Fork(body_failed));
            self.node(look.body, inside)?;
            self.emit(Instruction::CutStack(height));
            self.emit(Instruction::Jump(failure));
            self.bind(body_failed);
        } else {
            let start = self.new_register();
            self.store_position(start, false);
            self.node(look.body, inside)?;
            self.emit(Instruction::CutStack(height));
            self.emit(Instruction::LoadPosition(start));
        }
        self.failure = failure;
        Ok(())
    }

    fn word_boundary(&mut self, word: SetId, negated: bool) {
        let other = self.complement(word);
        let (after_other, done) = (self.new_label(), self.new_label());
        let require_ahead = |compiler: &mut Self, is_word: bool| {
            let set = if is_word { word } else { other };
            compiler.peek(Direction::Forward, set, !is_word, compiler.failure);
        };
        self.peek(Direction::Backward, word, false, after_other);
        require_ahead(self, negated);
        self.emit(Instruction::Jump(done));
        self.bind(after_other);
        require_ahead(self, !negated);
        self.bind(done);
    }
}
