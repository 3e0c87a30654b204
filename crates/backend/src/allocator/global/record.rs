//! The emitters' first run, which turns what they ask for into operands.

use regalloc2::{Block, Operand, OperandConstraint, OperandKind, OperandPos, RegClass, VReg};
use smallvec::SmallVec;
use upshift_ir::{BlockId, Conversion, Effects, IntegerOp, Op, Representation, Value};

use super::program::{Instruction, Kind, Program, ProgramBlock};
use super::{Global, register_of};
use crate::Generator;
use crate::allocator::{Unit, Units};

/// What the current operation has asked for.
#[derive(Default)]
pub struct Requests {
    pub in_registers: SmallVec<[Value; 4]>,
    pub temporaries: SmallVec<[Units; 4]>,
    pub reusable: SmallVec<[Value; 2]>,
    /// The input whose register the result must have.
    pub overwritten: Option<Value>,
    /// The registers that a call overwrites, and the one with its result.
    pub call: Option<(Units, Unit)>,
    stand_ins: Units,
}

impl Requests {
    pub fn stand_in(&mut self, class: Units) -> Unit {
        let unit = class
            .without(self.stand_ins)
            .next()
            .expect("an operation needs few registers");
        self.stand_ins.set(unit, true);
        unit
    }
}

fn virtual_register(number: usize, class: Units) -> VReg {
    VReg::new(
        number,
        if class == Units::FLOAT {
            RegClass::Float
        } else {
            RegClass::Int
        },
    )
}

/// Whether its instruction overwrites its first operand, so that sharing a register saves a move.
fn has_two_addresses(op: Op) -> bool {
    match op {
        Op::Integer(op) => op != IntegerOp::Add,
        Op::Convert(conversion) => conversion != Conversion::LeadingZeros,
        op => matches!(op, Op::FloatFunction(_) | Op::GrowElements),
    }
}

impl Generator<'_> {
    pub fn record(mut self) -> Program {
        let (graph, schedule) = (self.graph, self.schedule);
        self.global = Some(Global {
            program: self.number_values(),
            output: None,
            in_use: Vec::new(),
            instruction: 0,
            requests: Requests::default(),
        });
        let mut places = vec![Block::invalid(); graph.block_count()];
        for (place, block) in schedule.layout.iter().enumerate() {
            places[block.index()] = Block::new(place);
        }
        let placed =
            |blocks: &[BlockId]| blocks.iter().map(|block| places[block.index()]).collect();
        let cold = crate::schedule::cold_blocks(graph);
        // For each virtual register: the last instruction that has it as an operand, plus one.
        let mut seen = vec![0; self.global().program.register_count];
        for &id in &schedule.layout {
            let block = graph.block(id);
            let start = self.global().program.instructions.len();
            let mut arguments = Vec::new();
            for value in self.operations_with_code(id) {
                match graph.operation(value).op {
                    Op::FrameSlot(..) | Op::Exception | Op::Catch => continue,
                    Op::Goto => arguments = self.record_phi_inputs(id),
                    _ => {}
                }
                self.record_operation(value, &mut seen);
            }
            let parameters = graph.phis(id).map(|phi| self.register_for(phi)).collect();
            let program = &mut self.global().program;
            program
                .instructions
                .last_mut()
                .expect("a block has an end")
                .successors = Some(block.successors.len());
            program.blocks.push(ProgramBlock {
                instructions: start..program.instructions.len(),
                predecessors: placed(&block.predecessors),
                successors: placed(&block.successors),
                parameters,
                arguments,
                is_cold: cold[id.index()],
            });
        }
        std::mem::take(&mut self.global().program)
    }

    fn number_values(&self) -> Program {
        let graph = self.graph;
        let mut program = Program {
            numbers: vec![u32::MAX; graph.operation_count()],
            ..Program::default()
        };
        for value in graph
            .order()
            .iter()
            .flat_map(|&block| graph.live_operations(block))
        {
            let operation = graph.operation(value);
            if operation.op == Op::Exception {
                // A call gives what it throws in the register of its result, so they are one.
                let catch = graph
                    .block(graph.block(operation.block).predecessors[0])
                    .terminator();
                program.numbers[value.index()] = program.numbers[catch.index() - 1];
            } else if self.is_allocated(value) {
                program.numbers[value.index()] = program.register_count as u32;
                program.register_count += 1;
            }
        }
        program
    }

    fn is_allocated(&self, value: Value) -> bool {
        self.graph.op(value).is_some_and(|op| {
            op.representation() != Representation::None
                && op.effects() != Effects::Describes
                && !matches!(op, Op::FrameSlot(..))
        })
    }

    fn register_for(&mut self, value: Value) -> VReg {
        let class = self.class_of(value);
        virtual_register(self.global().program.number_of(value), class)
    }

    fn push_instruction(
        &mut self,
        kind: Kind,
        operands: &[Operand],
        temporaries: usize,
        clobbers: Units,
    ) {
        let global = self.global();
        let program = &mut global.program;
        let start = program.operands.len();
        program.operands.extend_from_slice(operands);
        program.instructions.push(Instruction {
            kind,
            operands: start..program.operands.len(),
            first_temporary: program.register_count,
            clobbers,
            successors: None,
        });
        program.register_count += temporaries;
        global.instruction += 1;
    }

    fn record_phi_inputs(&mut self, block: BlockId) -> Vec<VReg> {
        let graph = self.graph;
        let target = graph.block(block).successors[0];
        let edge = graph
            .block(target)
            .predecessors
            .iter()
            .position(|&other| other == block)
            .unwrap_or(0);
        let record = |phi| {
            let input = graph.inputs(phi)[edge];
            if self.is_allocated(input) {
                return self.register_for(input);
            }
            let register =
                virtual_register(self.global().program.register_count, self.class_of(input));
            self.push_instruction(
                Kind::PhiInput(input),
                &[Operand::any_def(register)],
                1,
                Units::default(),
            );
            register
        };
        graph.phis(target).map(record).collect()
    }

    /// The allocated values that a frame state refers to.
    fn described(&self, part: Value, found: &mut SmallVec<[Value; 32]>) {
        if self.is_allocated(part) {
            found.push(part);
        } else if part.is_operation() {
            self.graph
                .inputs(part)
                .iter()
                .for_each(|&input| self.described(input, found));
        }
    }

    fn record_operation(&mut self, value: Value, seen: &mut [usize]) {
        let (graph, operation) = (self.graph, self.graph.operation(value));
        self.start_operation(value);
        match operation.op {
            Op::Goto => {}
            Op::Branch(condition) => _ = self.question(condition, graph.inputs(value)),
            op => self.emit_operation(op),
        }
        let requests = std::mem::take(&mut self.global().requests);

        // A frame state must survive the writing of the result, and so must most inputs.
        let mut described = SmallVec::new();
        self.described(operation.state, &mut described);
        let mut operands = SmallVec::<[Operand; 32]>::new();
        let mut reused = None;
        let mark = self.global().instruction + 1;
        for &input in graph.inputs(value).iter().chain(&described) {
            if !self.is_allocated(input) {
                continue;
            }
            let register = self.register_for(input);
            if std::mem::replace(&mut seen[register.vreg()], mark) == mark {
                continue;
            }
            let needs_register = requests.in_registers.contains(&input);
            let is_overwritten = requests.overwritten == Some(input);
            let is_reusable = requests.reusable.contains(&input);
            let is_early = is_overwritten
                || ((is_reusable || requests.call.is_some()) && !described.contains(&input));
            let is_worth_reusing = is_reusable
                && is_early
                && needs_register
                && has_two_addresses(operation.op)
                && self.dies_here(input);
            if is_overwritten || (is_worth_reusing && reused.is_none()) {
                reused = Some(operands.len());
            }
            // A call reads its callee from a register, while its state needs it on the stack.
            if needs_register && requests.call.is_some() && !is_early {
                operands.push(Operand::new(
                    register,
                    OperandConstraint::Any,
                    OperandKind::Use,
                    OperandPos::Late,
                ));
                operands.push(Operand::reg_use(register));
                continue;
            }
            let constraint = if needs_register {
                OperandConstraint::Reg
            } else {
                OperandConstraint::Any
            };
            let position = if is_early {
                OperandPos::Early
            } else {
                OperandPos::Late
            };
            operands.push(Operand::new(
                register,
                constraint,
                OperandKind::Use,
                position,
            ));
        }
        self.record_definitions(value, &requests, reused, operands);
    }

    fn record_definitions(
        &mut self,
        value: Value,
        requests: &Requests,
        reused: Option<usize>,
        mut operands: SmallVec<[Operand; 32]>,
    ) {
        let (mut clobbers, result) = requests.call.unzip();
        let first = self.global().program.register_count;
        for (number, &class) in (first..).zip(&requests.temporaries) {
            let register = virtual_register(number, class);
            operands.push(match &mut clobbers {
                // A temporary lasts to the end of its instruction, so it can't be a clobbered one.
                Some(clobbers) => {
                    let unit = Units(clobbers.0 & class.0)
                        .last()
                        .expect("a call overwrites many");
                    clobbers.set(unit, false);
                    Operand::reg_fixed_def_at_start(register, register_of(unit))
                }
                None => Operand::reg_temp(register),
            });
        }
        let mut clobbers = clobbers.unwrap_or_default();
        if self.is_allocated(value) {
            let register = self.register_for(value);
            operands.push(match (result, reused) {
                (Some(unit), _) => {
                    clobbers.set(unit, false);
                    Operand::reg_fixed_def(register, register_of(unit))
                }
                (None, Some(index)) => Operand::reg_reuse_def(register, index),
                (None, None) => Operand::reg_def(register),
            });
        }
        self.push_instruction(
            Kind::Operation(value),
            &operands,
            requests.temporaries.len(),
            clobbers,
        );
    }
}
