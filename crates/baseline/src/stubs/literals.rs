//! Object and array literals without nested ones, made from their allocation sites.
//!
//! The room in the nursery is only taken at the very end. So a value that does not suit the site's
//! shape leaves nothing to undo, and the entry starts afresh.

use upshift_abi::{ElementsKind, MAX_INLINE_ALLOCATION};

use super::Stubs;
use super::allocation::END;
use crate::prelude::*;
use crate::shared::heap::{LIMIT, TOP};

const SITE: Register = ARGUMENT_0;

impl Emitter<Stubs> {
    /// Loads a slot's site, and its shape as a cage offset, if generated code can serve it.
    fn load_allocation_site(&mut self, slot: Register, shape: Register, generic: Label) {
        self.load(W32, SITE, slot.at(feedback::PAYLOAD));
        self.branch(Equal, W32, SITE, 0, generic);
        let is_nested = narrow_field(SITE, layout::AllocationSite::is_nested);
        self.branch(NotEqual, W32, is_nested, 0, generic);
        self.load(
            W32,
            shape,
            narrow_field(SITE, layout::AllocationSite::object_shape),
        );
    }

    /// Fills the fields from last to first, following the shape's parents for their representations.
    pub(super) fn create_object(&mut self) {
        let (slot, values, open_values) = (ARGUMENT_3, ARGUMENT_4, ARGUMENT_5);
        let (boilerplate, shape, index) = (ARGUMENT_0, TEMPORARY_2, TEMPORARY_0);
        let (value, spare) = (ARGUMENT_1, ARGUMENT_2);
        let generic = self.fallback(Entry::CreateObject);
        let [has_value, fits, done] = self.labels();
        self.load_allocation_site(slot, shape, generic);
        self.branch_on_flags(NonZero, shape, ShapeFlags::DEPRECATED, generic);
        self.load_tagged(
            boilerplate,
            narrow_field(SITE, layout::AllocationSite::boilerplate),
        );
        self.reserve_object(shape, generic);
        self.load(
            W16,
            index,
            narrow_field(shape, layout::Shape::property_count),
        );
        self.branch(Equal, W32, index, 0, done);
        self.lea(
            W64,
            SCRATCH,
            ACCUMULATOR.indexed(index, 4, layout::Object::SIZE - POINTER_TAG),
        );
        self.branch(Above, W64, SCRATCH, END, generic);

        // The vector is in the frame, so only the constant's index has to be put aside.
        self.bits_to_f64(FLOAT_1, spare);
        let give_up = self.slow_path(move |this| {
            this.load(W64, ARGUMENT_1, in_frame(frame::VECTOR));
            this.f64_to_bits(ARGUMENT_2, FLOAT_1);
            this.jump(generic);
        });
        let double = self.slow_path(move |this| {
            this.widen(value);
            this.unbox_number(FLOAT_0, value, give_up);
            this.add(W64, value, END, POINTER_TAG);
            this.add(W64, END, END, layout::HeapNumber::SIZE);
            this.branch(Above, W64, END, LIMIT, give_up);
            this.initialize_number(value);
            this.jump(fits);
        });
        let word = |object: Register, first| object.indexed(index, 4, first - POINTER_TAG);
        self.neg(W64, open_values, open_values);
        self.count_down(index, 1, |this| {
            this.load(W32, value, word(boilerplate, layout::FixedArray::SIZE));
            this.branch_unless_is(value, immortal::HOLE, has_value);
            this.add(W64, open_values, open_values, 1);
            this.load(W32, value, values.indexed(open_values, 8, 0));
            this.bind(has_value);
            this.load_representation(spare, shape);
            this.check_fits_field(value, spare, double, give_up);
            this.bind(fits);
            this.store(W32, word(ACCUMULATOR, layout::Object::SIZE), value);
            this.load(W32, shape, narrow_field(shape, layout::Shape::parent));
        });
        self.bind(done);
        self.store(W64, TOP, END);
        self.ret();
    }

    /// Makes an empty array in the accumulator, which reports its transitions to `SITE`.
    fn reserve_array(&mut self, shape: Register, full: Label) {
        self.reserve_object(shape, full);
        self.store(W32, field(ACCUMULATOR, layout::Object::properties), SITE);
    }

    /// Adds a backing store of `size` bytes to what is reserved.
    fn reserve_store(&mut self, store: Register, size: Register, generic: Label) {
        self.branch(Above, W32, size, MAX_INLINE_ALLOCATION, generic);
        self.add(W64, store, END, POINTER_TAG);
        self.add(W64, END, END, size);
        self.branch(Above, W64, END, LIMIT, generic);
        self.store(W32, field(ACCUMULATOR, layout::Object::elements), store);
    }

    /// The bytes that a backing store takes, from its length as a Smi and the array's shape.
    fn store_size(&mut self, size: Register, length: Register, shape: Register) {
        let has_items = self.new_label();
        self.add(W32, size, length, length);
        let kind = narrow_field(shape, layout::Shape::elements_byte);
        self.branch_test(Zero, W8, kind, NOT_TAGGED_ELEMENTS, has_items);
        self.add(W32, size, size, size);
        self.bind(has_items);
        self.add(W32, size, size, layout::FixedArray::SIZE);
    }

    pub(super) fn create_array(&mut self) {
        let (slot, values, count) = (ARGUMENT_1, ARGUMENT_2, ARGUMENT_3);
        let (shape, store, length) = (TEMPORARY_2, ARGUMENT_4, ARGUMENT_5);
        let (value, next) = (ARGUMENT_0, TEMPORARY_0);
        let generic = self.fallback(Entry::CreateArray);
        let [smis, doubles, done] = self.labels();
        self.load_allocation_site(slot, shape, generic);
        self.reserve_array(shape, generic);
        self.branch(Equal, W32, count, 0, done);
        self.add(W32, length, count, count);
        self.store_size(next, length, shape);
        self.reserve_store(store, next, generic);
        self.store(W32, field(ACCUMULATOR, layout::Array::length), length);
        self.store(W32, field(store, layout::FixedArray::length), length);

        // The last value has the lowest address.
        let index = length;
        self.neg(W64, next, count);
        self.lea(W64, next, values.indexed(next, 8, 0));
        let fill = |this: &mut Self, store_type, body: &dyn Fn(&mut Self)| {
            this.store(W32, shape_of(store), immortal::shape(store_type).0);
            this.count_down(index, smi(1), |this| {
                this.add(W64, next, next, 8);
                this.load(W64, value, next.at(0));
                body(this);
            });
            this.jump(done);
        };
        let element = item(store, layout::FixedArray::SIZE, index);
        let kind = narrow_field(shape, layout::Shape::elements_byte);
        self.branch(BelowOrEqual, W8, kind, ElementsKind::HoleySmi as u8, smis);
        self.branch(
            BelowOrEqual,
            W8,
            kind,
            ElementsKind::HoleyDouble as u8,
            doubles,
        );
        fill(self, InstanceType::FixedArray, &|this| {
            this.store(W32, element, value)
        });
        self.bind(doubles);
        fill(self, InstanceType::DoubleArray, &|this| {
            this.unbox_number(FLOAT_0, value, generic);
            this.branch_f64(FloatCondition::Unordered, FLOAT_0, FLOAT_0, generic);
            let first = layout::DoubleArray::SIZE - POINTER_TAG;
            this.store_f64(store.indexed(index, 4, first), FLOAT_0);
        });
        self.bind(smis);
        fill(self, InstanceType::FixedArray, &|this| {
            this.branch_unless_smi(value, generic);
            this.store(W32, element, value);
        });
        self.bind(done);
        self.store(W64, TOP, END);
        self.ret();
    }

    pub(super) fn create_constant_array(&mut self) {
        let (slot, shape, boilerplate) = (ARGUMENT_3, TEMPORARY_2, ARGUMENT_0);
        let (store, length, size) = (ARGUMENT_4, ARGUMENT_5, TEMPORARY_0);
        let generic = self.fallback(Entry::CreateConstantArray);
        let done = self.new_label();
        self.load_allocation_site(slot, shape, generic);
        self.reserve_array(shape, generic);
        self.load_tagged(
            boilerplate,
            narrow_field(SITE, layout::AllocationSite::boilerplate),
        );
        self.load(W32, length, field(boilerplate, layout::FixedArray::length));
        self.branch(Equal, W32, length, 0, done);
        self.store_size(size, length, shape);
        self.reserve_store(store, size, generic);
        self.store(W32, field(ACCUMULATOR, layout::Array::length), length);
        self.copy_object(store, boilerplate, size);
        self.bind(done);
        self.store(W64, TOP, END);
        self.ret();
    }
}
