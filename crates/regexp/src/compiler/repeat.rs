//! Quantifiers. A greedy run of single characters keeps one choice however long it is; any other
//! loop follows the specification's RepeatMatcher, less the steps that cannot matter.

use super::{BACKTRACK, Compiled, Compiler, Next, Site};
use crate::UNMATCHED;
use crate::bytecode::{Instruction, Register, Target};
use crate::tree::{Direction, Node, Repeat, SetId, UNBOUNDED};

impl Compiler<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat, site: Site) -> Compiled {
        let &Repeat {
            body,
            min,
            max,
            greedy,
            ..
        } = repeat;
        // An empty body does the same each time, and an optional empty iteration is rejected.
        let is_empty = self.analysis[body].max_length == 0;
        if max == 0 || (is_empty && min == 0) {
            return Ok(());
        }
        if is_empty || (min, max) == (1, 1) {
            return self.node(body, site);
        }
        let is_run = site.direction == Direction::Forward && (greedy || min == max);
        match self.tree[body] {
            Node::Unit(set) if is_run => self.unit_run(set, repeat, site),
            Node::CodePoint(set) if is_run && min <= 1 && max == UNBOUNDED => {
                self.code_point_run(set, repeat, site)
            }
            _ => return self.general_loop(repeat, site),
        }
        Ok(())
    }

    fn unit_run(&mut self, set: SetId, repeat: &Repeat, site: Site) {
        let &Repeat { min, max, .. } = repeat;
        let floor = self.mark_floor(repeat, min, site);
        self.emit(Instruction::Span {
            set,
            min,
            max,
            otherwise: self.failure,
        });
        self.give_back(floor, false, site);
    }

    fn code_point_run(&mut self, set: SetId, repeat: &Repeat, site: Site) {
        let one = |otherwise| Instruction::CodePoint {
            set,
            direction: Direction::Forward,
            otherwise,
        };
        if repeat.min == 1 {
            self.emit(one(self.failure));
        }
        let floor = self.mark_floor(repeat, 0, site);
        let (end, done, again) = (self.new_register(), self.new_label(), self.here());
        self.store_position(end, false);
        self.emit(one(done));
        self.emit(Instruction::Jump(again));
        self.bind(done);
        self.emit(Instruction::LoadPosition(end));
        self.give_back(floor, true, site);
    }

    /// Notes how far a run may shrink, unless shrinking could never help: a shorter run is followed
    /// by one of its own characters.
    fn mark_floor(&mut self, repeat: &Repeat, offset: u32, site: Site) -> Option<Register> {
        if site.is_last
            || repeat.min == repeat.max
            || !self.analysis[repeat.body].first.overlaps(site.next)
        {
            return None;
        }
        let register = self.new_register();
        if site.is_repeated {
            self.emit(Instruction::Save(register));
        }
        self.emit(Instruction::StorePosition { register, offset });
        Some(register)
    }

    /// Shrinks a run to the next place where the rest could match, each time that the rest fails.
    fn give_back(&mut self, floor: Option<Register>, by_code_point: bool, site: Site) {
        let Some(register) = floor else { return };
        let candidate = self.new_label();
        self.emit(Instruction::Jump(candidate));
        let shrink = self.here();
        self.emit(Instruction::IfAt {
            register,
            target: self.failure,
        });
        self.emit(Instruction::Advance(-1));
        if by_code_point {
            self.emit(Instruction::IfInsidePair(shrink));
        }
        self.bind(candidate);
        self.guard(site.next, shrink);
        self.emit(Instruction::Fork(shrink));
    }

    fn general_loop(&mut self, repeat: &Repeat, site: Site) -> Compiled {
        let &Repeat {
            body,
            min,
            max,
            greedy,
            ..
        } = repeat;
        let loops = max > 1;
        let may_be_empty = self.analysis[body].min_length == 0;
        let first = self.next_before(body, site);
        let (head, iteration, exit) = (self.new_label(), self.new_label(), self.new_label());
        if loops {
            // The body's first test can come after the pushes of an earlier iteration.
            self.failure = BACKTRACK;
        }

        let needs_counter = min > 1 || (min == 1 && may_be_empty) || (loops && max != UNBOUNDED);
        let counter = needs_counter.then(|| self.new_register());
        if let Some(register) = counter {
            self.emit(Instruction::Save(register));
            self.emit(Instruction::Store { register, value: 0 });
        }
        if min > 0 {
            self.emit(Instruction::Jump(iteration));
        }

        self.bind(head);
        if loops {
            self.emit(Instruction::Poll);
        }
        if let Some(register) = counter {
            self.check_count(register, repeat, iteration, exit);
        }
        if greedy {
            self.choose((first, iteration), (site.next, exit));
        } else {
            self.choose((site.next, exit), (first, iteration));
        }

        self.bind(iteration);
        let start = may_be_empty.then(|| self.new_register());
        if let Some(start) = start {
            self.store_position(start, loops || site.is_repeated);
        }
        if loops {
            self.clear_groups(repeat);
        }
        let inside = Site {
            next: if loops { first | site.next } else { site.next },
            is_last: site.is_last && !loops && !may_be_empty,
            is_conditional: true,
            is_repeated: site.is_repeated || loops,
            ..site
        };
        self.node(body, inside)?;
        if let Some(start) = start {
            self.reject_empty_iteration(start, counter, min);
        }
        if let Some(register) = counter {
            self.emit(Instruction::Save(register));
            self.emit(Instruction::Increment(register));
        }
        if loops {
            self.emit(Instruction::Jump(head));
        }
        self.bind(exit);
        Ok(())
    }

    /// Jumps where the count leaves no choice.
    fn check_count(
        &mut self,
        register: Register,
        repeat: &Repeat,
        iteration: Target,
        exit: Target,
    ) {
        if repeat.min > 1 {
            self.emit(Instruction::IfBelow {
                register,
                bound: repeat.min,
                target: iteration,
            });
        }
        if repeat.max != UNBOUNDED {
            let target = self.new_label();
            self.emit(Instruction::IfBelow {
                register,
                bound: repeat.max,
                target,
            });
            self.emit(Instruction::Jump(exit));
            self.bind(target);
        }
    }

    /// Goes the preferred way, keeping the other as a choice only if both suit what is next.
    fn choose(&mut self, preferred: (Next, Target), other: (Next, Target)) {
        self.guard(preferred.0, other.1);
        if preferred.0.overlaps(other.0) {
            self.guard(other.0, preferred.1);
            self.emit(Instruction::Fork(other.1));
        }
        self.emit(Instruction::Jump(preferred.1));
    }

    /// Each iteration starts with the body's groups unmatched.
    fn clear_groups(&mut self, repeat: &Repeat) {
        // A group that is the whole body is about to be overwritten.
        let is_overwritten = matches!(self.tree[repeat.body], Node::Capture { .. })
            && !self.tree.has_back_references;
        for group in repeat.groups.clone().skip(is_overwritten.into()) {
            for register in [Register::start_of(group), Register::end_of(group)] {
                self.emit(Instruction::Save(register));
                self.emit(Instruction::Store {
                    register,
                    value: UNMATCHED,
                });
            }
        }
    }

    /// Only the first `min` iterations may be empty.
    fn reject_empty_iteration(&mut self, start: Register, counter: Option<Register>, min: u32) {
        let target = self.new_label();
        if let Some(register) = counter {
            self.emit(Instruction::IfBelow {
                register,
                bound: min,
                target,
            });
        }
        self.emit(Instruction::IfAt {
            register: start,
            target: self.failure,
        });
        self.bind(target);
    }
}
