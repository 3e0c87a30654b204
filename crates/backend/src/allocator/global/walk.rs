//! The emitters' second run, with the allocator's moves between them. Cold blocks go last, and a
//! block that is left with nothing but a jump is jumped over.

use regalloc2::checker::Checker;
use regalloc2::{Block, Edit, Inst, InstOrEdit, Output, RegallocOptions};
use smallvec::SmallVec;
use upshift_ir::{BlockId, Op, Value};

use super::program::{Kind, Program, machine};
use super::record::Requests;
use super::{Global, liveness};
use crate::Generator;

fn allocate(program: &Program, verify: bool) -> Output {
    let machine = machine();
    let options = RegallocOptions {
        validate_ssa: verify,
        ..RegallocOptions::default()
    };
    let output = regalloc2::run(program, &machine, &options).expect("the program is well formed");
    if verify && program.instructions.len() <= MOST_CHECKED_INSTRUCTIONS {
        let mut checker = Checker::new(program, &machine);
        checker.prepare(&output);
        checker.run().expect("the allocation keeps every value");
    }
    output
}

/// The checker takes quadratic time.
const MOST_CHECKED_INSTRUCTIONS: usize = 100;

impl Generator<'_> {
    pub fn emit_as_allocated(&mut self, program: Program, verify: bool) {
        let output = allocate(&program, verify);
        let layout = &self.schedule.layout;
        self.allocator.lowest_slot -= 8 * output.num_spillslots as i32;

        // Backwards, so that a jump's target already has its last label.
        let mut targets: Vec<BlockId> = (0..self.graph.block_count() as u32).map(BlockId).collect();
        for (place, &id) in layout.iter().enumerate().skip(1).rev() {
            let block = self.graph.block(id);
            let steps = output.block_insts_and_edits(&program, Block::new(place));
            if self.graph.op(block.terminator()) == Some(Op::Goto) && steps.take(2).count() == 1 {
                targets[id.index()] = targets[block.successors[0].index()];
                self.labels[id.index()] = self.labels[targets[id.index()].index()];
            }
        }
        let is_emitted = |&place: &usize| targets[layout[place].index()] == layout[place];
        let mut places: Vec<usize> = (0..layout.len()).filter(is_emitted).collect();
        places[1..].sort_by_key(|&place| program.blocks[place].is_cold);

        self.global = Some(Global {
            in_use: liveness::registers_in_use(&program, &output),
            program,
            output: Some(output),
            instruction: 0,
            requests: Requests::default(),
        });
        self.emit_prologue();
        for (index, &place) in places.iter().enumerate() {
            let next = places.get(index + 1).map(|&next| layout[next]);
            self.emit_block(place, |block| Some(targets[block.index()]) == next);
        }
    }

    fn emit_block(&mut self, place: usize, follows: impl Fn(BlockId) -> bool) {
        self.start_block(self.schedule.layout[place]);
        let Global {
            program, output, ..
        } = self.global();
        let steps = output
            .iter()
            .flat_map(|output| output.block_insts_and_edits(program, Block::new(place)));
        let steps: SmallVec<[Result<Inst, Edit>; 32]> = steps
            .map(|step| match step {
                InstOrEdit::Inst(instruction) => Ok(instruction),
                InstOrEdit::Edit(edit) => Err(edit.clone()),
            })
            .collect();
        for step in steps {
            match step {
                Ok(instruction) => self.emit_instruction(instruction, &follows),
                Err(Edit::Move { from, to }) if from == to => {}
                Err(Edit::Move { from, to }) => {
                    self.emit_move(self.place_of_allocation(to), self.place_of_allocation(from))
                }
            }
        }
    }

    fn emit_instruction(&mut self, instruction: Inst, follows: impl Fn(BlockId) -> bool) {
        let global = self.global();
        (global.instruction, global.requests) = (instruction.index(), Requests::default());
        match global.program.instructions[instruction.index()].kind {
            Kind::PhiInput(value) => {
                let allocation = global
                    .output
                    .as_ref()
                    .expect("it is allocated")
                    .inst_allocs(instruction)[0];
                self.emit_move(self.place_of_allocation(allocation), self.place_of(value));
            }
            Kind::Operation(value) => self.emit_with_jumps(value, follows),
        }
    }

    fn emit_with_jumps(&mut self, value: Value, follows: impl Fn(BlockId) -> bool) {
        let operation = self.graph.operation(value);
        let successors = &self.graph.block(operation.block).successors;
        self.start_operation(value);
        let target = match operation.op {
            Op::Goto => successors[0],
            Op::Branch(condition) => {
                let question = self.question(condition, self.graph.inputs(value));
                let [yes, no] = [successors[0], successors[1]];
                let is_inverted = follows(yes);
                let (taken, other) = if is_inverted { (no, yes) } else { (yes, no) };
                self.jump_if(question, !is_inverted, self.labels[taken.index()]);
                other
            }
            op => {
                self.emit_operation(op);
                if !self.graph.is_caught(value) {
                    return;
                }
                successors[0]
            }
        };
        if !follows(target) {
            self.masm.jump(self.labels[target.index()]);
        }
    }
}
