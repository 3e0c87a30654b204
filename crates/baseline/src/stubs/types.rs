//! Questions about what a value is: `typeof`, truthiness and `instanceof`.

use upshift_abi::feedback::instance_of;
use upshift_bytecode::TypeName;

use super::Stubs;
use crate::prelude::*;

impl Emitter<Stubs> {
    pub(super) fn type_of(&mut self) {
        let (value, shape) = (ARGUMENT_1, ARGUMENT_0);
        let names = TypeName::ALL.map(|name| self.returning(immortal::type_name(name)));
        let name = |name: TypeName| names[name as usize];
        self.branch_if_smi(value, name(TypeName::Number));
        self.load(W32, shape, shape_of(value));
        let strings_end = immortal::STRING_SHAPES_END;
        self.branch(Below, W32, shape, strings_end, name(TypeName::String));
        for (instance_type, result) in [
            (InstanceType::HeapNumber, TypeName::Number),
            (InstanceType::Boolean, TypeName::Boolean),
            (InstanceType::Null, TypeName::Object),
            (InstanceType::Symbol, TypeName::Symbol),
            (InstanceType::BigInt, TypeName::BigInt),
        ] {
            self.branch_if_is(shape, immortal::shape(instance_type), name(result));
        }
        self.branch_on_flags(
            NonZero,
            shape,
            ShapeFlags::UNDETECTABLE,
            name(TypeName::Undefined),
        );
        self.branch_on_flags(
            NonZero,
            shape,
            ShapeFlags::CALLABLE,
            name(TypeName::Function),
        );
        self.jump(name(TypeName::Object));
    }

    pub(super) fn truthiness(&mut self) {
        const _: () = assert!(layout::String::length == layout::BigInt::length);
        let answer = ARGUMENT_0;
        let [by_length, number] = self.labels();
        self.load(W32, answer, shape_of(ACCUMULATOR));
        self.branch(Below, W32, answer, immortal::STRING_SHAPES_END, by_length);
        self.branch(Equal, W32, answer, HEAP_NUMBER_SHAPE, number);
        self.branch_if_is(answer, immortal::shape(InstanceType::BigInt), by_length);
        self.ret();

        self.bind(by_length);
        self.load(W32, answer, field(ACCUMULATOR, layout::String::length));
        self.ret();

        self.bind(number);
        self.constant_f64(FLOAT_0, 0.0);
        let value = field(ACCUMULATOR, layout::HeapNumber::value);
        self.compare_set_f64(FloatCondition::LessOrGreater, answer, FLOAT_0, value);
        self.ret();
    }

    pub(super) fn test_instance_of(&mut self) {
        let (value, constructor, slot) = (ARGUMENT_1, ARGUMENT_2, ARGUMENT_3);
        let (link, prototype) = (ARGUMENT_0, ARGUMENT_4);
        let generic = self.fallback(Entry::TestInstanceOf);
        let unrelated = self.returning(immortal::FALSE);
        let recorded = self.new_label();
        self.branch_if_smi(constructor, generic);
        self.load(W32, link, slot.at(instance_of::TARGET));
        self.branch(Equal, W32, link, constructor, recorded);
        self.branch_unless_is(link, immortal::MEGAMORPHIC, generic);
        self.bind(recorded);
        self.load(W32, link, shape_of(constructor));
        self.branch(NotEqual, W32, link, slot.at(instance_of::SHAPE), generic);
        self.load(W32, link, slot.at(instance_of::VALIDITY));
        self.branch_if_invalid(link, generic);
        self.branch_unless_object(value, unrelated);
        self.load_tagged(
            prototype,
            field(constructor, layout::Constructor::prototype),
        );
        self.branch_unless_object(prototype, generic);

        self.mov(W32, link, value);
        let again = self.here();
        self.load(W32, link, narrow_field(link, layout::SHAPE));
        self.branch_on_flags(NonZero, link, ShapeFlags::EXOTIC, generic);
        self.load(W32, link, narrow_field(link, layout::Shape::prototype));
        self.branch_if_is(link, immortal::NULL, unrelated);
        self.branch(NotEqual, W32, link, prototype, again);
        self.return_constant(immortal::TRUE);
    }
}
