//! Turns the collected items into a function's `Bytecode`.

use super::*;

impl Builder {
    /// About the most bytes that finishing it as it is now would take.
    pub fn size(&self) -> usize {
        3 * size_of_val(&*self.items) + 4 * size_of_val(&*self.pool.constants)
    }

    pub fn finish(mut self, parameters: u32) -> Bytecode {
        self.run_peepholes();
        let (mut instructions, indices) = self.compact();
        let index_of = |label: u32| indices[self.labels[label as usize].item as usize];
        let mut locals = 0;
        for instruction in &mut instructions {
            if let I::SuspendGenerator { registers, .. } = *instruction {
                locals = locals.max(registers);
            }
            let mut note = |register: Register| {
                locals = locals.max(register.as_local().map_or(0, |index| index + 1));
            };
            *instruction = instruction.map_operands(|operand| {
                match operand {
                    Operand::Target(label) => return Operand::Target(Target(index_of(label.0))),
                    Operand::LoopHeader(label) => {
                        return Operand::LoopHeader(LoopHeader(index_of(label.0)));
                    }
                    Operand::List(list) if list.count == 0 => {
                        return Operand::List(RegisterList::EMPTY);
                    }
                    Operand::List(list) => note(list.get(list.count - 1)),
                    Operand::Register(register) | Operand::Output(Output(register)) => {
                        note(register)
                    }
                    _ => {}
                }
                operand
            });
        }

        let Assembled { code, offsets } = assemble(&instructions);
        let item_offset = |item: u32| offsets[indices[item as usize] as usize];
        let label_offset = |label: u32| offsets[index_of(label) as usize];
        for constant in &mut self.pool.constants {
            if let Constant::JumpTable(table) = constant {
                table
                    .targets
                    .iter_mut()
                    .flatten()
                    .for_each(|label| *label = label_offset(*label));
            }
        }
        for handler in &mut self.handlers {
            handler.range = item_offset(handler.range.start)..item_offset(handler.range.end);
            handler.target = label_offset(handler.target);
        }
        for entry in &mut self.positions {
            entry.offset = item_offset(entry.offset);
        }
        Bytecode {
            code,
            registers: RegisterFile { parameters, locals },
            constants: self.pool.constants.into(),
            slots: self.pool.slots.into(),
            handlers: self.handlers.into(),
            positions: self.positions.into(),
        }
    }

    /// The instructions that remain, and for each item the index that it comes to.
    fn compact(&self) -> (Vec<Instruction>, Vec<u32>) {
        let mut instructions = Vec::with_capacity(self.items.len());
        let mut indices = Vec::with_capacity(self.items.len() + 1);
        let mut last_header = None;
        for item in &self.items {
            indices.push(instructions.len() as u32);
            match *item {
                Item::Instruction(instruction) => instructions.push(instruction),
                Item::Removed => {}
                Item::LoopStart => {
                    // No two loops share a header.
                    if last_header == Some(instructions.len()) {
                        instructions.push(I::LdaUndefined {});
                    }
                    last_header = Some(instructions.len());
                }
            }
        }
        indices.push(instructions.len() as u32);
        (instructions, indices)
    }
}
