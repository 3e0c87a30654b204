//! Conditions. Tests, guards and branches all come down to one conditional jump.

use upshift_abi::immortal::{
    self, FALSE, NULL, OBJECT_SHAPES_START, STRING_SHAPES_END, TRUE, UNDEFINED,
};
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::{HOLE_NAN, InstanceType, ShapeFlags, layout};
use upshift_bytecode::TypeName;
use upshift_ir::{self as ir, Callee, Class, Comparison, ShapeSet, Value};
use upshift_masm::Condition::*;
use upshift_masm::*;

use super::{field, field_in_cage};
use crate::Generator;
use crate::allocator::moves::Place;

pub const NUMBER_SHAPE: u32 = immortal::shape(InstanceType::HeapNumber).0;
const INTERNED_SHAPES_START: u32 = immortal::shape(InstanceType::InternedLatin1).0;

/// A condition whose inputs have their places.
#[derive(Clone, Copy)]
pub enum Question {
    Compare(Condition, Operand, Operand),
    Bits(Test, Operand, Operand),
    Float(FloatCondition, FloatRegister, FloatOperand),
    IsHole(FloatRegister),
    IsNullish(Operand),
    IsTruthy(Register, bool),
    Equal {
        left: Register,
        right: Register,
        slot: Place,
        are_strings: bool,
    },
    /// With the address of the shape.
    Is(Register, Address, Class, bool),
    HasShape(Address, ShapeSet),
}

/// Where to go for each answer. One of them is just after the question's code.
#[derive(Clone, Copy)]
struct Answers {
    yes: Label,
    no: Label,
    falls_to_yes: bool,
}

impl Generator<'_> {
    pub fn question(&mut self, condition: ir::Condition, inputs: &[Value]) -> Question {
        use ir::Condition as Ir;
        match condition {
            Ir::Word32(comparison) => {
                let condition =
                    [Equal, Less, LessOrEqual, Below, BelowOrEqual][comparison as usize];
                Question::Compare(condition, self.operand(inputs[0]), self.operand(inputs[1]))
            }
            Ir::Float64(comparison) => {
                let condition = match comparison {
                    Comparison::Equal => FloatCondition::Equal,
                    Comparison::Less | Comparison::Below => FloatCondition::Less,
                    _ => FloatCondition::LessOrEqual,
                };
                Question::Float(
                    condition,
                    self.float_register(inputs[0]),
                    self.float_register(inputs[1]).into(),
                )
            }
            Ir::NoBits => Question::Bits(
                Test::Zero,
                self.register(inputs[0]).into(),
                self.operand(inputs[1]),
            ),
            Ir::IsSmi => Question::Bits(Test::Zero, self.operand(inputs[0]), 1.into()),
            Ir::Float64IsTruthy => {
                let (value, zero) = (self.float_register(inputs[0]), self.float_temporary());
                self.masm.constant_f64(zero, 0.0);
                Question::Float(FloatCondition::LessOrGreater, value, zero.into())
            }
            Ir::Float64IsHole => Question::IsHole(self.float_register(inputs[0])),
            Ir::IsNullish => Question::IsNullish(self.operand(inputs[0])),
            Ir::IsTruthy {
                may_be_undetectable,
            } => Question::IsTruthy(self.register(inputs[0]), may_be_undetectable),
            Ir::SameString | Ir::StrictlyEqual => Question::Equal {
                left: self.register(inputs[0]),
                right: self.register(inputs[1]),
                slot: self.place_of(inputs[2]),
                are_strings: condition == Ir::SameString,
            },
            Ir::Is { class, may_be_smi } => {
                let value = self.register(inputs[0]);
                Question::Is(
                    value,
                    self.field_of(inputs[0], value, layout::SHAPE),
                    class,
                    may_be_smi,
                )
            }
            Ir::HasShape(set) => {
                let object = self.register(inputs[0]);
                Question::HasShape(self.field_of(inputs[0], object, layout::SHAPE), set)
            }
        }
    }

    pub fn emit_test_bit(
        &mut self,
        condition: ir::Condition,
        outcome: bool,
        inputs: &[Value],
    ) -> Register {
        let question = self.question(condition, inputs);
        let to = self.result(&[]);
        match question {
            Question::Compare(condition, left, right) => {
                let condition = if outcome {
                    condition
                } else {
                    condition.negated()
                };
                self.masm.compare_set(condition, W32, to, left, right);
            }
            Question::Float(condition, left, right) => {
                let condition = if outcome {
                    condition
                } else {
                    condition.negated()
                };
                self.masm.compare_set_f64(condition, to, left, right);
            }
            Question::Bits(test, value, mask) => {
                let test = if outcome { test } else { test.negated() };
                self.masm.test_set(test, W32, to, value, mask);
            }
            _ => {
                let done = self.masm.new_label();
                self.masm.mov(W32, to, 1);
                self.jump_if(question, outcome, done);
                self.masm.mov(W32, to, 0);
                self.masm.bind(done);
            }
        }
        to
    }

    pub fn emit_test(&mut self, condition: ir::Condition, outcome: bool, inputs: &[Value]) {
        let to = self.emit_test_bit(condition, outcome, inputs);
        self.masm
            .shift_left(W32, to, to, (TRUE.0 - FALSE.0).ilog2());
        self.masm.lea(W64, to, CAGE.indexed(to, 1, FALSE.0 as i32));
    }

    /// Jumps if the answer is `outcome`, and otherwise falls through.
    pub fn jump_if(&mut self, question: Question, outcome: bool, target: Label) {
        let next = self.masm.new_label();
        let (yes, no) = if outcome {
            (target, next)
        } else {
            (next, target)
        };
        let answers = Answers {
            yes,
            no,
            falls_to_yes: !outcome,
        };
        match question {
            Question::Compare(condition, left, right) => {
                self.decide(condition, left, right, answers)
            }
            Question::Bits(test, value, mask) => self.decide_bits(test, W32, value, mask, answers),
            Question::Float(condition, left, right) => {
                let condition = if outcome {
                    condition
                } else {
                    condition.negated()
                };
                self.masm.branch_f64(condition, left, right, target);
            }
            Question::IsHole(value) => {
                self.masm
                    .branch_f64(FloatCondition::Ordered, value, value, no);
                self.masm.f64_to_bits(SCRATCH, value);
                // Arithmetic on that NaN keeps its low half, and changes only the high one.
                self.masm.shift_right_unsigned(W64, SCRATCH, SCRATCH, 32);
                self.decide(Equal, SCRATCH, (HOLE_NAN >> 32) as u32, answers);
            }
            Question::IsNullish(value) => {
                self.masm.or(W32, SCRATCH, value, NULL.0 ^ UNDEFINED.0);
                self.decide(Equal, SCRATCH, NULL.0 | UNDEFINED.0, answers);
            }
            Question::IsTruthy(value, may_be_undetectable) => {
                self.decide_truthy(value, may_be_undetectable, answers)
            }
            Question::Equal {
                left,
                right,
                slot,
                are_strings,
            } => {
                self.decide_equal(left, right, slot, are_strings, answers);
            }
            Question::Is(value, shape, class, may_be_smi) => {
                if may_be_smi {
                    let is_number =
                        matches!(class, Class::Number | Class::TypeOf(TypeName::Number));
                    self.masm.branch_test(
                        Test::Zero,
                        W8,
                        value,
                        1,
                        if is_number { yes } else { no },
                    );
                }
                self.decide_class(value, shape, class, answers);
            }
            Question::HasShape(shape, set) => {
                let (last, others) = self
                    .graph
                    .shapes(set)
                    .split_last()
                    .expect("a set has a shape");
                let mut shape = Operand::from(shape);
                if !others.is_empty() {
                    self.masm.mov(W32, SCRATCH, shape);
                    shape = SCRATCH.into();
                }
                for other in others {
                    self.masm.branch(Equal, W32, shape, other.0, yes);
                }
                self.decide(Equal, shape, last.0, answers);
            }
        }
        self.masm.bind(next);
    }

    fn decide(
        &mut self,
        condition: Condition,
        left: impl Into<Operand>,
        right: impl Into<Operand>,
        answers: Answers,
    ) {
        if answers.falls_to_yes {
            self.masm
                .branch(condition.negated(), W32, left, right, answers.no);
        } else {
            self.masm.branch(condition, W32, left, right, answers.yes);
        }
    }

    fn decide_bits(
        &mut self,
        test: Test,
        width: Width,
        value: Operand,
        mask: Operand,
        answers: Answers,
    ) {
        if answers.falls_to_yes {
            self.masm
                .branch_test(test.negated(), width, value, mask, answers.no);
        } else {
            self.masm.branch_test(test, width, value, mask, answers.yes);
        }
    }

    /// Asks about the flags of the shape in the scratch register.
    fn decide_flags(&mut self, test: Test, flags: ShapeFlags, answers: Answers) {
        let bits = field_in_cage(SCRATCH, layout::Shape::flag_bits);
        self.decide_bits(test, W8, bits.into(), flags.bits().into(), answers);
    }

    fn decide_class(&mut self, object: Register, shape: Address, class: Class, answers: Answers) {
        let instance_type = match class {
            Class::Number | Class::TypeOf(TypeName::Number) => InstanceType::HeapNumber,
            Class::TypeOf(TypeName::Boolean) => InstanceType::Boolean,
            Class::TypeOf(TypeName::Symbol) => InstanceType::Symbol,
            Class::TypeOf(TypeName::BigInt) => InstanceType::BigInt,
            Class::Instance(instance_type) => instance_type,
            Class::String | Class::TypeOf(TypeName::String) => {
                return self.decide(Below, shape, STRING_SHAPES_END, answers);
            }
            Class::Object => return self.decide(AboveOrEqual, shape, OBJECT_SHAPES_START, answers),
            Class::InternedString => {
                self.masm.sub(W32, SCRATCH, shape, INTERNED_SHAPES_START);
                return self.decide(
                    Below,
                    SCRATCH,
                    STRING_SHAPES_END - INTERNED_SHAPES_START,
                    answers,
                );
            }
            Class::Undetectable | Class::TypeOf(TypeName::Undefined) => {
                if class != Class::Undetectable {
                    self.masm.branch(Equal, W32, object, NULL.0, answers.no);
                }
                self.masm.load(W32, SCRATCH, shape);
                return self.decide_flags(Test::NonZero, ShapeFlags::UNDETECTABLE, answers);
            }
            Class::TypeOf(TypeName::Object) => {
                self.masm.branch(Equal, W32, object, NULL.0, answers.yes);
                self.masm.load(W32, SCRATCH, shape);
                self.masm
                    .branch(Below, W32, SCRATCH, OBJECT_SHAPES_START, answers.no);
                return self.decide_flags(
                    Test::Zero,
                    ShapeFlags::CALLABLE | ShapeFlags::UNDETECTABLE,
                    answers,
                );
            }
            Class::TypeOf(TypeName::Function) => {
                self.masm.load(W32, SCRATCH, shape);
                self.masm.load(
                    W8,
                    SCRATCH,
                    field_in_cage(SCRATCH, layout::Shape::flag_bits),
                );
                self.masm.and(
                    W32,
                    SCRATCH,
                    SCRATCH,
                    (ShapeFlags::CALLABLE | ShapeFlags::UNDETECTABLE).bits(),
                );
                return self.decide(Equal, SCRATCH, ShapeFlags::CALLABLE.bits(), answers);
            }
        };
        if instance_type.is_object() {
            self.masm.load(W32, SCRATCH, shape);
            self.masm.load(
                W8,
                SCRATCH,
                field_in_cage(SCRATCH, layout::Shape::type_byte),
            );
            self.decide(Equal, SCRATCH, instance_type as u8, answers);
        } else {
            self.decide(Equal, shape, immortal::shape(instance_type).0, answers);
        }
    }

    fn decide_truthy(&mut self, value: Register, may_be_undetectable: bool, answers: Answers) {
        let Answers { yes, no, .. } = answers;
        let primitive = self.slow_path(move |generator| {
            let masm = &mut generator.masm;
            let number = masm.new_label();
            masm.branch(Equal, W32, SCRATCH, NUMBER_SHAPE, number);
            masm.branch(
                Equal,
                W32,
                SCRATCH,
                immortal::shape(InstanceType::Symbol).0,
                yes,
            );
            const _: () = assert!(layout::String::length == layout::BigInt::length);
            masm.branch(Equal, W32, field(value, layout::String::length), 0, no);
            masm.jump(yes);
            masm.bind(number);
            masm.constant_f64(FLOAT_SCRATCH, 0.0);
            masm.branch_f64(
                FloatCondition::LessOrGreater,
                FLOAT_SCRATCH,
                field(value, layout::HeapNumber::value),
                yes,
            );
            masm.jump(no);
        });
        self.masm.branch(Equal, W32, value, 0, no);
        self.masm.branch_test(Test::Zero, W8, value, 1, yes);
        self.masm.branch(BelowOrEqual, W32, value, FALSE.0, no);
        self.masm.branch(Equal, W32, value, TRUE.0, yes);
        self.masm.load(W32, SCRATCH, field(value, layout::SHAPE));
        self.masm
            .branch(Below, W32, SCRATCH, OBJECT_SHAPES_START, primitive);
        if may_be_undetectable {
            self.decide_flags(Test::Zero, ShapeFlags::UNDETECTABLE, answers);
        } else if !answers.falls_to_yes {
            self.masm.jump(yes);
        }
    }

    fn decide_equal(
        &mut self,
        left: Register,
        right: Register,
        slot: Place,
        are_strings: bool,
        answers: Answers,
    ) {
        let Answers { yes, no, .. } = answers;
        let saved = self.registers_in_use();
        let compare = self.slow_path(move |generator| {
            let arguments = [Place::General(left), Place::General(right), slot];
            generator.call_preserving(
                saved,
                Callee::Stub(Stub::TestStrictEqual),
                &arguments,
                SCRATCH,
            );
            generator.masm.branch(Equal, W32, SCRATCH, TRUE.0, yes);
            generator.masm.jump(no);
        });
        let masm = &mut self.masm;
        let (left_shape, right_shape) = (field(left, layout::SHAPE), field(right, layout::SHAPE));
        if !are_strings {
            let [left_is_pointer, both_are_pointers, strings] = [(); 3].map(|()| masm.new_label());
            masm.branch_test(Test::NonZero, W8, left, 1, left_is_pointer);
            masm.branch(Equal, W32, left, right, yes);
            masm.branch_test(Test::Zero, W8, right, 1, no);
            masm.branch(Equal, W32, right_shape, NUMBER_SHAPE, compare);
            masm.jump(no);
            masm.bind(left_is_pointer);
            masm.branch(Equal, W32, left_shape, NUMBER_SHAPE, compare);
            masm.branch_test(Test::Zero, W8, right, 1, no);
            masm.bind(both_are_pointers);
            masm.branch(Equal, W32, left, right, yes);
            masm.branch(Below, W32, left_shape, STRING_SHAPES_END, strings);
            masm.branch(
                Equal,
                W32,
                left_shape,
                immortal::shape(InstanceType::BigInt).0,
                compare,
            );
            masm.jump(no);
            masm.bind(strings);
            masm.branch(AboveOrEqual, W32, right_shape, STRING_SHAPES_END, no);
        } else {
            masm.branch(Equal, W32, left, right, yes);
        }
        masm.branch(
            NotEqual,
            W32,
            field(left, layout::String::length),
            field(right, layout::String::length),
            no,
        );
        masm.branch(Below, W32, left_shape, INTERNED_SHAPES_START, compare);
        masm.branch(Below, W32, right_shape, INTERNED_SHAPES_START, compare);
        masm.jump(no);
    }

    pub fn emit_inherits_from(&mut self, value: Value, prototype: Value) {
        let (value, prototype) = (self.register(value), self.operand(prototype));
        let to = self.result(&[]);
        let proxy = self.exit(Reason::WrongInstanceType);
        let [no, done] = [(); 2].map(|()| self.masm.new_label());
        let masm = &mut self.masm;
        masm.branch_test(Test::Zero, W8, value, 1, no);
        masm.mov(W32, to, value);
        let again = masm.here();
        masm.load(W32, to, field_in_cage(to, layout::SHAPE));
        masm.branch(Below, W32, to, OBJECT_SHAPES_START, no);
        masm.branch(
            Equal,
            W8,
            field_in_cage(to, layout::Shape::type_byte),
            InstanceType::Proxy as u8,
            proxy,
        );
        masm.load(W32, to, field_in_cage(to, layout::Shape::prototype));
        masm.branch(NotEqual, W32, to, prototype, again);
        self.load_tagged(to, TRUE);
        self.masm.jump(done);
        self.masm.bind(no);
        self.load_tagged(to, FALSE);
        self.masm.bind(done);
    }
}
