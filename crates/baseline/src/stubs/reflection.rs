//! Builtins that ask about an object's own properties. They give up as the stubs in
//! [`super::builtins`] do.

use upshift_abi::ElementsKind;

use super::Stubs;
use crate::prelude::*;
use cache::{HANDLER, INDEX, KEY, OBJECT, SHAPE, SPARE};

impl Emitter<Stubs> {
    pub(super) fn has_own_property(&mut self) {
        let native = self.load_receiver(1);
        self.return_whether_own(native);
    }

    pub(super) fn object_has_own(&mut self) {
        let native = self.load_receiver(2);
        self.load_incoming(&[
            (OBJECT, frame::FIRST_ARGUMENT),
            (ACCUMULATOR, frame::FIRST_ARGUMENT + 8),
        ]);
        self.return_whether_own(native);
    }

    /// For `OBJECT`, and a key in the accumulator that is a name.
    fn return_whether_own(&mut self, native: Label) {
        let (present, absent) = (
            self.returning(immortal::TRUE),
            self.returning(immortal::FALSE),
        );
        let [is_interned, is_name, is_fast] = self.labels();
        self.branch_unless_object(OBJECT, native);
        self.branch_if_smi(ACCUMULATOR, native);
        self.mov(W32, KEY, ACCUMULATOR);
        self.load(W32, SPARE, shape_of(ACCUMULATOR));
        let symbol = immortal::shape(InstanceType::Symbol);
        self.branch_if_is(SPARE, symbol, is_name);
        self.branch(Above, W32, SPARE, symbol.0, native);
        self.branch(
            AboveOrEqual,
            W32,
            SPARE,
            immortal::ANY_STRING_SHAPE.0,
            is_interned,
        );
        self.load(W32, KEY, field(ACCUMULATOR, layout::String::hash));
        self.branch_if_smi(KEY, native);
        self.bind(is_interned);
        let hash = narrow_field(KEY, layout::String::hash);
        self.branch_test(NonZero, W32, hash, layout::string_hash::IS_INDEX, native);

        self.bind(is_name);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch_on_flags(
            Zero,
            SHAPE,
            ShapeFlags::DICTIONARY | ShapeFlags::EXOTIC,
            is_fast,
        );
        self.branch_on_flags(NonZero, SHAPE, ShapeFlags::EXOTIC, native);
        self.probe_dictionary(absent);
        self.jump(present);

        // The descriptors are a count, and then pairs of a key and its owner.
        self.bind(is_fast);
        self.load(
            W16,
            INDEX,
            narrow_field(SHAPE, layout::Shape::property_count),
        );
        self.load_tagged(HANDLER, narrow_field(SHAPE, layout::Shape::descriptors));
        let key = HANDLER.indexed(INDEX, 8, layout::FixedArray::SIZE + 4 - POINTER_TAG);
        self.count_down(INDEX, 1, |this| this.branch(Equal, W32, KEY, key, present));
        self.jump(absent);
    }

    pub(super) fn may_constrain_traps(&mut self) {
        let yes = self.returning(immortal::TRUE);
        let unsure = ShapeFlags::PINNED
            | ShapeFlags::SEALED
            | ShapeFlags::FIXED_LENGTH
            | ShapeFlags::DICTIONARY
            | ShapeFlags::EXOTIC;
        self.load_incoming(&[(OBJECT, frame::FIRST_ARGUMENT)]);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch_on_flags(NonZero, SHAPE, unsure, yes);
        let kind = narrow_field(SHAPE, layout::Shape::elements_byte);
        self.branch(Above, W8, kind, ElementsKind::HoleyAny as u8, yes);
        self.return_constant(immortal::FALSE);
    }
}
