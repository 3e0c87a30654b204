//! Tests, guards and branches. Each first tries to answer its question from what is known, and
//! afterwards knows the answer.

use upshift_abi::optimized::Reason;
use upshift_abi::{InstanceType, ShapeFlags, Tagged, immortal};
use upshift_bytecode::TypeName;
use upshift_ir::{Class, Comparison, Condition, Op, Representation, Value};

use super::memory::Shapes;
use super::merges::{Cause, Edge, Join};
use super::{Builder, Flow};
use crate::dead_code::rests_on_a_check;
use crate::ranges::{Range, compare};
use crate::types::Type;

#[derive(Clone, Copy)]
pub struct Question {
    condition: Condition,
    inputs: [Value; 3],
}

impl Question {
    pub fn new(condition: Condition, given: &[Value]) -> Self {
        let mut inputs = [Value::NONE; 3];
        inputs[..given.len()].copy_from_slice(given);
        Self { condition, inputs }
    }

    pub fn is(class: Class, value: Value) -> Self {
        Self::new(
            Condition::Is {
                class,
                may_be_smi: true,
            },
            &[value],
        )
    }

    pub fn compare(comparison: Comparison, left: Value, right: Value) -> Self {
        Self::new(Condition::Word32(comparison), &[left, right])
    }

    /// Identity of tagged values, or equality of integers.
    pub fn same(left: Value, right: Value) -> Self {
        Self::compare(Comparison::Equal, left, right)
    }

    fn inputs(&self) -> &[Value] {
        &self.inputs[..self
            .inputs
            .iter()
            .take_while(|input| input.is_some())
            .count()]
    }
}

fn verdict(is_true: bool, is_false: bool) -> Option<bool> {
    (is_true || is_false).then_some(is_true)
}

fn unanimous(mut answers: impl Iterator<Item = bool>) -> Option<bool> {
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}

impl Builder<'_> {
    /// Gives the answer, or else the question in the form in which it can be emitted.
    fn simplify(&mut self, mut question: Question) -> Result<Question, bool> {
        question.inputs = question.inputs.map(|input| self.resolve(input));
        if let Condition::Is {
            class: class @ (Class::Undetectable | Class::TypeOf(TypeName::Undefined)),
            ..
        } = question.condition
            && !self.heap.may_have_undetectable_objects()
        {
            question = match class {
                Class::Undetectable => Question::new(Condition::IsNullish, question.inputs()),
                _ => self.is_constant(question.inputs[0], immortal::UNDEFINED),
            };
        }
        let [first, second, _] = question.inputs;
        if let Condition::Word32(comparison) = &mut question.condition
            && [first, second]
                .iter()
                .all(|&input| self.range_of(input).is_within(Range::INDEX))
        {
            // So that a loop's own test answers its bounds checks.
            *comparison = match *comparison {
                Comparison::Below => Comparison::Less,
                Comparison::BelowOrEqual => Comparison::LessOrEqual,
                other => other,
            };
        }
        if let Some(answer) = self.answer(question) {
            return Err(answer);
        }
        match question.condition {
            Condition::Word32(_)
            | Condition::NoBits
            | Condition::Float64(_)
            | Condition::Float64IsTruthy
            | Condition::Float64IsHole => {
                question.inputs = question.inputs.map(|input| self.materialize(input));
            }
            _ => {
                question.inputs[0] = self.tagged(first);
                if second.is_some() {
                    question.inputs[1] = self.tagged(second);
                }
            }
        }
        Ok(question)
    }

    fn emitted_condition(&self, question: Question) -> Condition {
        match question.condition {
            Condition::Is { class, .. } => Condition::Is {
                class,
                may_be_smi: self.may_be(question.inputs[0], Type::SMI),
            },
            other => other,
        }
    }

    fn answer(&mut self, question: Question) -> Option<bool> {
        let [first, second, _] = question.inputs;
        let kind = self.type_of(first);
        let by_type = |members: Type| verdict(kind.is(members), !kind.intersects(members));
        let answer = match question.condition {
            Condition::Word32(comparison) => {
                let answer = self.answer_comparison(comparison, first, second);
                if answer.is_some() && self.representation(first).is_word32() {
                    self.rely_on_integer(first);
                    self.rely_on_integer(second);
                }
                answer
            }
            Condition::Float64(comparison) => self
                .as_number(first)
                .zip(self.as_number(second))
                .map(|(left, right)| match comparison {
                    Comparison::Equal => left == right,
                    Comparison::Less | Comparison::Below => left < right,
                    _ => left <= right,
                }),
            Condition::IsSmi => by_type(Type::SMI),
            Condition::IsNullish => by_type(Type::NULLISH),
            Condition::Float64IsHole
                if first.is_operation()
                    && !matches!(self.graph.op(first), Some(Op::Load(_) | Op::Phi(_))) =>
            {
                Some(false)
            }
            Condition::SameString if first == second => Some(true),
            Condition::Is { class, .. } => self.answer_class(class, first),
            Condition::HasShape(set) => {
                // What follows the check reads a known object now, by the layout of the shape's type.
                let type_of = |shape| self.heap.instance_type(shape);
                let is_of_another_type = self.as_object(first).is_some_and(|object| {
                    let own = type_of(self.heap.shape_of(object));
                    (self.graph.shapes(set).iter()).all(|&shape| type_of(shape) != own)
                });
                if !kind.intersects(Type::OBJECT) || is_of_another_type {
                    return Some(false);
                }
                let known = self.known_shapes(first)?;
                return unanimous(
                    known
                        .iter()
                        .map(|shape| self.graph.shapes(set).contains(shape)),
                );
            }
            _ => None,
        };
        answer.or_else(|| {
            let known = self
                .knowledge
                .find(Op::Branch(question.condition), question.inputs())?;
            Some(self.as_tagged(known) == Some(immortal::TRUE))
        })
    }

    /// Keeps the checks that make a number an integer, for an answer that does not use it.
    pub(super) fn rely_on_integer(&mut self, value: Value) {
        if rests_on_a_check(&self.graph, value) {
            self.append(Op::Retain, &[value]);
        }
    }

    fn answer_comparison(&self, comparison: Comparison, left: Value, right: Value) -> Option<bool> {
        use Comparison::*;
        if left == right {
            return Some(matches!(comparison, Equal | LessOrEqual | BelowOrEqual));
        }
        if comparison == Equal && self.representation(left) == Representation::Tagged {
            let is_only = |kind: Type| [left, right].iter().all(|&value| self.is(value, kind));
            let differ = (left.is_constant() && right.is_constant())
                || self.is_virtual(left)
                || self.is_virtual(right)
                || !self.may_be(left, self.type_of(right));
            return verdict(
                !differ
                    && [Type::UNDEFINED, Type::NULL, Type::HOLE]
                        .into_iter()
                        .any(is_only),
                differ,
            );
        }
        compare(comparison, self.range_of(left), self.range_of(right))
    }

    fn answer_class(&self, class: Class, value: Value) -> Option<bool> {
        let (kind, (certain, possible)) = (self.type_of(value), Type::bounds(class));
        verdict(kind.is(certain), !kind.intersects(possible)).or_else(|| {
            // No change of shape changes an object's class.
            let shapes = match (self.as_object(value), self.contents(value)) {
                _ if !kind.is(Type::OBJECT) => return None,
                (Some(object), _) => Shapes::from_slice(&[self.heap.shape_of(object)]),
                (_, Some((_, contents))) => {
                    Shapes::from_slice(&[self.as_object(*contents.first()?)?])
                }
                _ => Shapes::from_slice(self.graph.shapes(self.state.shapes_of(value)?.set)),
            };
            unanimous(shapes.iter().map(|&shape| self.object_is(class, shape)))
        })
    }

    fn object_is(&self, class: Class, shape: Tagged) -> bool {
        let flags = self.heap.flags(shape) & (ShapeFlags::CALLABLE | ShapeFlags::UNDETECTABLE);
        match class {
            Class::Undetectable | Class::TypeOf(TypeName::Undefined) => {
                flags.contains(ShapeFlags::UNDETECTABLE)
            }
            Class::TypeOf(TypeName::Object) => flags.is_empty(),
            Class::TypeOf(TypeName::Function) => flags == ShapeFlags::CALLABLE,
            Class::Instance(instance_type) => self.heap.instance_type(shape) == instance_type,
            _ => class == Class::Object,
        }
    }

    pub(super) fn learn(&mut self, question: Question, outcome: bool) {
        let [first, second, _] = question.inputs;
        let (certain, possible) = match question.condition {
            Condition::IsSmi => {
                return self.refine(first, if outcome { Type::SMI } else { !Type::SMI });
            }
            Condition::IsNullish => (Type::NULLISH, Type::NULLISH),
            Condition::IsTruthy {
                may_be_undetectable: true,
            } => (Type::SYMBOL, !Type::NULLISH),
            Condition::IsTruthy { .. } => (Type::SYMBOL | Type::OBJECT, !Type::NULLISH),
            Condition::Is {
                class: Class::InternedString,
                ..
            } => (Type::INTERNED_STRING, Type::INTERNED_STRING),
            Condition::Is { class, .. } => Type::bounds(class),
            Condition::Word32(Comparison::Equal)
                if self.representation(first) == Representation::Tagged =>
            {
                let kind = self.type_of(second);
                let is_single = [Type::UNDEFINED, Type::NULL, Type::HOLE].contains(&kind);
                (if is_single { kind } else { Type::empty() }, kind)
            }
            Condition::HasShape(set) => {
                let mut shapes = Shapes::from_slice(self.graph.shapes(set));
                if let Some(known) = self.known_shapes(first) {
                    shapes = known
                        .into_iter()
                        .filter(|shape| shapes.contains(shape) == outcome)
                        .collect();
                } else if !outcome {
                    return;
                }
                self.refine(first, Type::OBJECT);
                return self.note_shapes(first, &shapes);
            }
            _ => (Type::empty(), Type::ANY),
        };
        self.refine(first, if outcome { possible } else { !certain });
        let answer = self.boolean(outcome);
        self.knowledge
            .remember(Op::Branch(question.condition), question.inputs(), answer);
    }

    /// The boolean for whether the question has this outcome.
    pub(super) fn test(&mut self, question: Question, outcome: bool) -> Value {
        match self.simplify(question) {
            Err(answer) => self.boolean(answer == outcome),
            Ok(question) => self.pure(
                Op::Test(self.emitted_condition(question), outcome),
                question.inputs(),
            ),
        }
    }

    /// The same as 0 or 1.
    pub(super) fn test_bit(&mut self, question: Question, outcome: bool) -> Value {
        match self.simplify(question) {
            Err(answer) => self.int32((answer == outcome).into()),
            Ok(question) => self.pure(
                Op::TestBit(self.emitted_condition(question), outcome),
                question.inputs(),
            ),
        }
    }

    pub(super) fn guard(&mut self, question: Question, outcome: bool, reason: Reason) -> Flow {
        match self.simplify(question) {
            Err(answer) if answer == outcome => {}
            Err(_) => return self.deoptimize(reason),
            Ok(question) => {
                self.append(
                    Op::Guard(self.emitted_condition(question), outcome, reason),
                    question.inputs(),
                );
                self.learn(question, outcome);
            }
        }
        Ok(())
    }

    /// Goes on where the question has this outcome, if it can, and gives the other way.
    pub(super) fn split(&mut self, question: Question, outcome: bool) -> Option<Edge> {
        let question = match self.simplify(question) {
            Err(answer) => return (answer != outcome).then(|| self.leave()),
            Ok(question) => question,
        };
        let blocks = [self.graph.new_block(), self.graph.new_block()];
        self.end_block(
            Op::Branch(self.emitted_condition(question)),
            question.inputs(),
            &blocks,
        );
        let other = Edge {
            block: blocks[usize::from(outcome)],
            state: self.copy_state(),
            cause: Cause::Answer(question, !outcome),
        };
        self.bind(blocks[usize::from(!outcome)]);
        self.learn(question, outcome);
        Some(other)
    }

    /// Builds `then` for where the question holds, and goes on where it does not.
    pub(super) fn case(
        &mut self,
        join: &mut Join,
        question: Question,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow {
        let other = self.split(question, true);
        if self.block.is_some() {
            let result = then(self);
            self.arrive(join, result);
        }
        self.merge(other.into_iter().collect())
    }

    /// A value that is worked out in one of two ways.
    pub(super) fn either(
        &mut self,
        question: Question,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        match self.simplify(question) {
            Err(true) => then(self),
            Err(false) => otherwise(self),
            Ok(question) => {
                let mut join = Join::default();
                let result = self
                    .case(&mut join, question, then)
                    .and_then(|()| otherwise(self));
                self.arrive(&mut join, result);
                self.finish(join)
            }
        }
    }

    /// Whether any value is this constant, which is not a number.
    pub(super) fn is_constant(&mut self, value: Value, constant: Tagged) -> Question {
        // An unboxed number is certainly not, and neither is a Smi.
        let value = if self.representation(value) == Representation::Tagged {
            value
        } else {
            self.smi(0)
        };
        Question::same(value, self.constant(constant))
    }

    /// The question that is a value's truthiness, and the outcome that means true.
    pub(super) fn truthiness(&mut self, value: Value) -> (Question, bool) {
        let kind = self.type_of(value);
        if let Some(number) = self.as_number(value) {
            return (
                Question::same(value, value),
                number != 0.0 && !number.is_nan(),
            );
        }
        match (self.representation(value), self.graph.op(value)) {
            (_, Some(Op::Test(condition, outcome) | Op::TestBit(condition, outcome))) => {
                let condition = match condition {
                    Condition::Is { class, .. } => Condition::Is {
                        class,
                        may_be_smi: true,
                    },
                    other => other,
                };
                (Question::new(condition, self.graph.inputs(value)), outcome)
            }
            (Representation::Float64, _) => {
                (Question::new(Condition::Float64IsTruthy, &[value]), true)
            }
            (Representation::Int32 | Representation::Uint32, _) => {
                (Question::same(value, self.int32(0)), false)
            }
            _ if kind.is(Type::ODDBALL) => (self.is_constant(value, immortal::TRUE), true),
            _ if kind.is(Type::SMI) => (Question::same(value, self.smi(0)), false),
            _ if kind.is(Type::OBJECT | Type::NULLISH) => {
                (Question::is(Class::Undetectable, value), false)
            }
            _ => {
                let may_be_undetectable = self.heap.may_have_undetectable_objects();
                (
                    Question::new(
                        Condition::IsTruthy {
                            may_be_undetectable,
                        },
                        &[value],
                    ),
                    true,
                )
            }
        }
    }

    // ---- The common guards

    pub(super) fn check_heap_object(&mut self, value: Value) -> Flow {
        self.guard(
            Question::new(Condition::IsSmi, &[value]),
            false,
            Reason::Smi,
        )
    }

    pub(super) fn check_class(&mut self, value: Value, class: Class) -> Flow {
        let reason = match class {
            Class::Number => Reason::NotANumber,
            Class::String | Class::InternedString => Reason::NotAString,
            Class::Object => Reason::NotAnObject,
            Class::Instance(InstanceType::Symbol) => Reason::NotASymbol,
            _ => Reason::WrongInstanceType,
        };
        self.guard(Question::is(class, value), true, reason)
    }

    /// Gives the constant, which also replaces the value in the registers.
    pub(super) fn check_constant(
        &mut self,
        value: Value,
        expected: Tagged,
        reason: Reason,
    ) -> Flow<Value> {
        let question = self.is_constant(value, expected);
        self.guard(question, true, reason)?;
        let constant = self.constant(expected);
        let base = self.frame().base;
        self.state.values[base..]
            .iter_mut()
            .filter(|held| **held == value)
            .for_each(|held| *held = constant);
        Ok(constant)
    }
}
