//! Arguments objects that alias nothing, and rest arrays. The runtime makes a realm's first one of
//! each, and with it the shape and the values that later ones are made from.

use upshift_abi::MAX_INLINE_ALLOCATION;
use upshift_abi::layout::realm_shapes;

use super::Stubs;
use super::allocation::END;
use crate::prelude::*;
use crate::shared::heap::TOP;

const ARGUMENTS: Register = ARGUMENT_1;
const COUNT: Register = ARGUMENT_2;
/// The realm's `shapes`, as a cage offset.
const CACHE: Register = ARGUMENT_0;
const SHAPE: Register = TEMPORARY_2;

const fn cached(index: u32) -> Address {
    narrow_field(CACHE, layout::FixedArray::SIZE + 4 * index as i32)
}

/// An in-object property of the arguments object in the accumulator.
const fn property(index: i32) -> Address {
    field(ACCUMULATOR, layout::Arguments::SIZE + 4 * index)
}

impl Emitter<Stubs> {
    /// Reserves an object with a shape of the realm's, and room after it for all the arguments.
    fn reserve_with_elements(&mut self, shape_index: u32, generic: Label) {
        self.load(W64, CACHE, in_frame(frame::VECTOR));
        self.load(W32, CACHE, field(CACHE, layout::FeedbackVector::realm));
        self.load(W32, CACHE, narrow_field(CACHE, layout::Realm::shapes));
        self.load(W32, SHAPE, cached(shape_index));
        self.branch_if_smi(SHAPE, generic);
        self.branch(Above, W32, COUNT, MAX_INLINE_ALLOCATION / 8, generic);
        self.reserve_object(SHAPE, generic);
        let end = END.indexed(COUNT, 4, layout::FixedArray::SIZE);
        self.lea(W64, TEMPORARY_0, end);
        self.branch(Above, W64, TEMPORARY_0, crate::shared::heap::LIMIT, generic);
    }

    /// Gives the reserved object the arguments as its elements, and returns it.
    fn return_with_elements(&mut self, length: Address) {
        let (store, spare) = (SHAPE, TEMPORARY_0);
        let done = self.new_label();
        self.branch(LessOrEqual, W32, COUNT, 0, done);
        self.add(W64, store, END, POINTER_TAG);
        self.lea(W64, END, END.indexed(COUNT, 4, layout::FixedArray::SIZE));
        self.store(W32, field(ACCUMULATOR, layout::Object::elements), store);
        let shape = immortal::shape(InstanceType::FixedArray);
        self.store(W32, shape_of(store), shape.0);
        self.add(W32, spare, COUNT, COUNT);
        self.store(W32, field(store, layout::FixedArray::length), spare);
        self.store(W32, length, spare);
        self.count_down(COUNT, 1, |this| {
            let element = store.indexed(COUNT, 4, layout::FixedArray::SIZE - POINTER_TAG);
            this.store(W32, element, ARGUMENTS.indexed(COUNT, 8, 0));
        });
        self.bind(done);
        self.store(W64, TOP, END);
        self.ret();
    }

    pub(super) fn create_mapped_arguments(&mut self) {
        let (function, constant) = (ARGUMENT_3, ARGUMENT_5);
        let generic = self.fallback(Entry::CreateMappedArguments);
        self.load(W64, CACHE, in_frame(frame::VECTOR));
        self.load_tagged(CACHE, field(CACHE, layout::FeedbackVector::constants));
        let map = CACHE.indexed(constant, 4, layout::FixedArray::SIZE - POINTER_TAG);
        self.branch_unless_is(map, immortal::EMPTY_ARRAY, generic);
        self.reserve_with_elements(realm_shapes::SLOPPY_ARGUMENTS, generic);
        self.return_arguments(function.into());
    }

    pub(super) fn create_unmapped_arguments(&mut self) {
        let generic = self.fallback(Entry::CreateUnmappedArguments);
        self.reserve_with_elements(realm_shapes::STRICT_ARGUMENTS, generic);
        self.return_arguments(cached(realm_shapes::THROWING_ACCESSORS).into());
    }

    fn return_arguments(&mut self, callee: Operand) {
        self.store(W32, property(1), callee);
        self.store(W32, property(2), cached(realm_shapes::ARRAY_VALUES));
        self.return_with_elements(property(0));
    }

    pub(super) fn create_rest_array(&mut self) {
        let first = ARGUMENT_3;
        let generic = self.fallback(Entry::CreateRestArray);
        let kind = upshift_abi::ElementsKind::PackedAny;
        self.reserve_with_elements(realm_shapes::FIRST_ARRAY + kind as u32, generic);
        self.lea(W64, ARGUMENTS, ARGUMENTS.indexed(first, 8, 0));
        self.sub(W32, COUNT, COUNT, first);
        self.return_with_elements(field(ACCUMULATOR, layout::Array::length));
    }
}
