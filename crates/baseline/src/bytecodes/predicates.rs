//! Questions about the accumulator, which they preserve. Each branches to an [`Outcome`], so one
//! predicate serves a test, a conditional jump, and the two fused.

use upshift_bytecode::{Target, TypeName};

use crate::prelude::*;
use crate::tiers::Outcome;

const SHAPE: Register = ARGUMENT_3;

impl<T: Tier> Emitter<T> {
    /// Puts a predicate's answer in the accumulator, or branches on it if a jump follows.
    pub(super) fn test(&mut self, predicate: impl FnOnce(&mut Self, Outcome)) {
        if let Some(outcome) = T::fuse_jump(self) {
            return predicate(self, outcome);
        }
        let [if_true, if_false] = self.labels();
        let outcome = Outcome {
            if_true,
            if_false,
            next: true,
        };
        predicate(self, outcome);
        self.bind(if_true);
        self.load_constant(ACCUMULATOR, immortal::TRUE);
        T::finish_test(self, true);
        self.bind(if_false);
        self.load_constant(ACCUMULATOR, immortal::FALSE);
        T::finish_test(self, false);
    }

    pub(super) fn jump_if(&mut self, target: Target, predicate: impl FnOnce(&mut Self, Outcome)) {
        let outcome = Outcome {
            if_true: T::target(self, target),
            if_false: self.position.end,
            next: false,
        };
        predicate(self, outcome);
    }

    pub(super) fn jump_unless(
        &mut self,
        target: Target,
        predicate: impl FnOnce(&mut Self, Outcome),
    ) {
        self.jump_if(target, |this, to| predicate(this, to.negated()));
    }

    /// Ends a predicate with a comparison.
    pub(super) fn decide(
        &mut self,
        condition: Condition,
        width: Width,
        (left, right): (impl Into<Operand>, impl Into<Operand>),
        to: Outcome,
    ) {
        match to.next {
            true => self.branch(condition.negated(), width, left, right, to.if_false),
            false => self.branch(condition, width, left, right, to.if_true),
        }
    }

    /// Ends a predicate by asking whether `SHAPE` has any of the flags.
    fn decide_by_flags(&mut self, flags: ShapeFlags, to: Outcome) {
        match to.next {
            true => self.branch_on_flags(Zero, SHAPE, flags, to.if_false),
            false => self.branch_on_flags(NonZero, SHAPE, flags, to.if_true),
        }
    }

    fn load_shape_unless_smi(&mut self, if_smi: Label) {
        self.branch_if_smi(ACCUMULATOR, if_smi);
        self.load(W32, SHAPE, shape_of(ACCUMULATOR));
    }

    pub(super) fn is(&mut self, constant: Tagged, to: Outcome) {
        self.decide(Equal, W32, (ACCUMULATOR, constant.0), to);
    }

    pub(super) fn is_nullish(&mut self, to: Outcome) {
        let difference = immortal::NULL.0 ^ immortal::UNDEFINED.0;
        self.or(W32, ARGUMENT_3, ACCUMULATOR, difference);
        self.decide(Equal, W32, (ARGUMENT_3, immortal::NULL.0), to);
    }

    pub(super) fn is_undetectable(&mut self, to: Outcome) {
        self.load_shape_unless_smi(to.if_false);
        self.decide_by_flags(ShapeFlags::UNDETECTABLE, to);
    }

    pub(super) fn is_object(&mut self, to: Outcome) {
        self.branch_if_smi(ACCUMULATOR, to.if_false);
        let shapes = (shape_of(ACCUMULATOR), immortal::OBJECT_SHAPES_START);
        self.decide(AboveOrEqual, W32, shapes, to);
    }

    pub(super) fn is_truthy(&mut self, to: Outcome) {
        let smi = self.slow_path(move |this| {
            this.branch(Equal, W32, ACCUMULATOR, 0, to.if_false);
            this.jump(to.if_true);
        });
        let primitive = self.slow_path(move |this| {
            this.call_leaf_stub(Stub::ToBoolean);
            this.branch(Equal, W32, ARGUMENT_0, 0, to.if_false);
            this.jump(to.if_true);
        });
        self.branch_if_smi(ACCUMULATOR, smi);
        self.branch(Below, W32, ACCUMULATOR, immortal::TRUE.0, to.if_false);
        self.branch_if_is(ACCUMULATOR, immortal::TRUE, to.if_true);
        self.load(W32, SHAPE, shape_of(ACCUMULATOR));
        self.branch(Below, W32, SHAPE, immortal::OBJECT_SHAPES_START, primitive);
        self.decide_by_flags(ShapeFlags::UNDETECTABLE, to.negated());
    }

    pub(super) fn has_instance_type(&mut self, instance_type: u32, to: Outcome) {
        self.load_shape_unless_smi(to.if_false);
        let expected = T::unsigned(self, instance_type, ARGUMENT_1);
        let actual = narrow_field(SHAPE, layout::Shape::type_byte);
        self.decide(Equal, W8, (actual, expected), to);
    }

    pub(super) fn has_type_name(&mut self, expected: TypeName, to: Outcome) {
        if let Operand::Immediate(_) = T::unsigned(self, expected as u32, ARGUMENT_1) {
            return self.has_known_type_name(expected, to);
        }
        let cases = TypeName::ALL.map(|name| {
            self.slow_path(move |this| {
                this.has_known_type_name(name, to);
                this.jump(if to.next { to.if_true } else { to.if_false });
            })
        });
        let table = self.new_label();
        self.jump_through_table(ARGUMENT_1, table);
        self.jump_table(table, &cases);
    }

    fn has_known_type_name(&mut self, name: TypeName, to: Outcome) {
        self.load_shape_unless_smi(match name {
            TypeName::Number => to.if_true,
            _ => to.if_false,
        });
        let only_type = match name {
            TypeName::Number => InstanceType::HeapNumber,
            TypeName::Boolean => InstanceType::Boolean,
            TypeName::Symbol => InstanceType::Symbol,
            TypeName::BigInt => InstanceType::BigInt,
            TypeName::String => {
                return self.decide(Below, W32, (SHAPE, immortal::STRING_SHAPES_END), to);
            }
            TypeName::Undefined => {
                self.branch_if_is(ACCUMULATOR, immortal::NULL, to.if_false);
                return self.decide_by_flags(ShapeFlags::UNDETECTABLE, to);
            }
            TypeName::Function => {
                self.branch_on_flags(NonZero, SHAPE, ShapeFlags::UNDETECTABLE, to.if_false);
                return self.decide_by_flags(ShapeFlags::CALLABLE, to);
            }
            TypeName::Object => {
                self.branch_if_is(ACCUMULATOR, immortal::NULL, to.if_true);
                let start = immortal::OBJECT_SHAPES_START;
                self.branch(Below, W32, SHAPE, start, to.if_false);
                let others = ShapeFlags::CALLABLE | ShapeFlags::UNDETECTABLE;
                return self.decide_by_flags(others, to.negated());
            }
        };
        self.decide(Equal, W32, (SHAPE, immortal::shape(only_type).0), to);
    }
}
