//! Register allocation, which is a stack, and the register optimiser.
//!
//! An operand such as the `a` of `a + f()` must be copied to a temporary, since the rest of the
//! expression might assign it. The optimiser defers that copy: instructions read the original
//! instead, and the move is made only if the original is about to be written or control flow
//! splits. It also knows which register the accumulator equals, and drops loads and stores that
//! would change nothing.

use super::*;

/// A height of the register stack.
#[derive(Clone, Copy)]
pub(crate) struct RegisterMark(pub u32);

#[derive(Clone, Copy)]
struct DeferredMove {
    temporary: Register,
    source: Register,
}

/// What holds at one point of straight-line code.
#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    /// No more than expressions nest deep.
    deferred: Vec<DeferredMove>,
    /// A register that really holds what the accumulator does.
    accumulator: Option<Register>,
}

#[derive(Default)]
pub(super) struct Registers {
    pub knowledge: Knowledge,
    in_use: u32,
    most_in_use: u32,
}

impl Registers {
    pub fn forget_accumulator(&mut self) {
        self.knowledge.accumulator = None;
    }

    /// The register that really holds the value of `register`.
    fn holder(&self, register: Register) -> Register {
        let mut deferred = self.knowledge.deferred.iter().rev();
        deferred
            .find(|each| each.temporary == register)
            .map_or(register, |each| each.source)
    }

    #[inline]
    pub fn substitute(&self, instruction: Instruction) -> Instruction {
        if self.knowledge.deferred.is_empty() {
            return instruction;
        }
        instruction.map_operands(|operand| match operand {
            Operand::Register(register) => Operand::Register(self.holder(register)),
            Operand::List(RegisterList { first, count: 1 }) => Operand::List(RegisterList {
                first: self.holder(first),
                count: 1,
            }),
            other => other,
        })
    }
}

impl Builder {
    pub fn allocate(&mut self) -> Register {
        let registers = &mut self.registers;
        registers.in_use += 1;
        registers.most_in_use = registers.most_in_use.max(registers.in_use);
        Register::local(registers.in_use - 1)
    }

    pub fn allocate_many<const N: usize>(&mut self) -> [Register; N] {
        std::array::from_fn(|_| self.allocate())
    }

    /// Whether the next register has never been handed out before.
    pub fn next_register_is_fresh(&self) -> bool {
        self.registers.in_use == self.registers.most_in_use
    }

    pub fn mark(&self) -> RegisterMark {
        RegisterMark(self.registers.in_use)
    }

    /// Frees the registers allocated since `mark`.
    pub fn release(&mut self, mark: RegisterMark) {
        self.registers.in_use = mark.0;
        let deferred = &mut self.registers.knowledge.deferred;
        while deferred
            .pop_if(|each| each.temporary.as_local() >= Some(mark.0))
            .is_some()
        {}
    }

    /// An empty list, to which `append` adds registers from the top of the stack.
    pub fn list(&self) -> RegisterList {
        RegisterList {
            first: Register::local(self.registers.in_use),
            count: 0,
        }
    }

    /// A list whose first value is that of `first`, which joins the list if it is the top register.
    pub fn list_starting_with(&mut self, first: Register) -> RegisterList {
        let mut list = self.list();
        if first
            .as_local()
            .is_some_and(|index| index + 1 == self.registers.in_use)
        {
            self.copy(first, first);
            return RegisterList { first, count: 1 };
        }
        self.append_copy(&mut list, first);
        list
    }

    /// Stores the accumulator in a new register at the end of `list`.
    pub fn append(&mut self, list: &mut RegisterList) -> Register {
        let register = self.allocate();
        debug_assert_eq!(
            register,
            list.get(list.count),
            "a list's registers are consecutive"
        );
        list.count += 1;
        self.store(register);
        register
    }

    pub fn append_copy(&mut self, list: &mut RegisterList, source: Register) {
        let register = self.allocate();
        list.count += 1;
        self.copy(source, register);
    }

    pub fn load(&mut self, source: Register) {
        let source = self.registers.holder(source);
        if self.registers.knowledge.accumulator != Some(source) {
            self.push(I::Ldar { source });
            self.accumulator_is_boolean = false;
            // The context register also changes without a store.
            self.registers.knowledge.accumulator =
                Some(source).filter(|&it| it != Register::CONTEXT);
        }
    }

    pub fn store(&mut self, destination: Register) {
        if self.registers.knowledge.accumulator != Some(destination) {
            self.prepare_to_write(destination);
            self.push(I::Star {
                destination: Output(destination),
            });
            if destination != Register::CONTEXT {
                self.registers.knowledge.accumulator = Some(destination);
            }
        }
    }

    pub fn copy(&mut self, source: Register, destination: Register) {
        let source = self.registers.holder(source);
        if source == destination {
            return;
        }
        if self.registers.knowledge.accumulator == Some(source) {
            return self.store(destination);
        }
        self.prepare_to_write(destination);
        self.push(I::Mov {
            source,
            destination: Output(destination),
        });
        if self.registers.knowledge.accumulator == Some(destination) {
            self.registers.forget_accumulator();
        }
    }

    /// A new register that holds the accumulator's value.
    pub fn spill(&mut self) -> Register {
        match self.registers.knowledge.accumulator {
            Some(source) => self.snapshot(source),
            None => {
                let register = self.allocate();
                self.store(register);
                register
            }
        }
    }

    /// A new register that holds the present value of `source`.
    pub fn snapshot(&mut self, source: Register) -> Register {
        let source = self.registers.holder(source);
        let temporary = self.allocate();
        if temporary != source {
            self.prepare_to_write(temporary);
            if self.registers.knowledge.accumulator == Some(temporary) {
                self.registers.forget_accumulator();
            }
            self.registers
                .knowledge
                .deferred
                .push(DeferredMove { temporary, source });
        }
        temporary
    }

    fn prepare_to_write(&mut self, register: Register) {
        let Builder {
            registers,
            items,
            is_unreachable,
            ..
        } = self;
        registers.knowledge.deferred.retain(|each| {
            if each.source == register && !*is_unreachable {
                items.push(Item::Instruction(each.instruction()));
            }
            each.source != register && each.temporary != register
        });
    }

    /// Makes the deferred moves.
    pub fn flush(&mut self) {
        while let Some(deferred) = self.registers.knowledge.deferred.pop() {
            self.push(deferred.instruction());
        }
    }
}

impl DeferredMove {
    fn instruction(self) -> Instruction {
        I::Mov {
            source: self.source,
            destination: Output(self.temporary),
        }
    }
}
