//! Receivers, closures and contexts. When the nursery's current run is full, the entry allocates.

use upshift_abi::MAX_INLINE_ALLOCATION;
use upshift_abi::layout::site_flags;

use super::Stubs;
use crate::prelude::*;
use crate::shared::heap::TOP;

const SIZE: Register = TEMPORARY_0;
/// The new top of the nursery.
pub(super) const END: Register = TEMPORARY_1;

impl Emitter<Stubs> {
    pub(super) fn write_barrier(&mut self) {
        let done = self.new_label();
        self.branch_on_block(Zero, ACCUMULATOR, upshift_gc::layout::WATCHED_FLAG, done);
        self.remember(ARGUMENT_0, ACCUMULATOR, done);
        self.bind(done);
        self.ret();
    }

    /// Makes an object without elements in the accumulator, whose other fields are Smi 0. The shape
    /// is a cage offset. The caller stores `END` as the new top.
    pub(super) fn reserve_object(&mut self, shape: Register, full: Label) {
        self.load(W16, SIZE, narrow_field(shape, layout::Shape::instance_size));
        self.reserve(ACCUMULATOR, END, SIZE, full);
        // Eight bytes at a time from the end, which may run into the header but not past it.
        let again = self.here();
        self.sub(W32, SIZE, SIZE, 8);
        self.store(W64, ACCUMULATOR.indexed(SIZE, 1, -POINTER_TAG), 0);
        self.branch(Above, W32, SIZE, layout::Object::SIZE, again);
        self.store(W32, shape_of(ACCUMULATOR), shape);
        self.store(W32, field(ACCUMULATOR, layout::Object::properties), 0);
        let elements = field(ACCUMULATOR, layout::Object::elements);
        self.store(W32, elements, immortal::EMPTY_ARRAY.0);
    }

    pub(super) fn create_receiver(&mut self) {
        use call::{CALLEE, NEW_TARGET, SITE};
        let (slot, shape, recorded) = (ARGUMENT_3, ARGUMENT_4, ARGUMENT_5);
        let generic = self.fallback(Entry::CreateReceiver);
        let needs_none = self.returning(immortal::HOLE);
        let [covers_callee, covers_new_target] = self.labels();
        let other_callee = self.slow_path(move |this| {
            this.branch(Equal, W32, recorded, SITE, covers_callee);
            this.branch_if_is(recorded, immortal::MEGAMORPHIC, covers_callee);
            this.jump(generic);
        });
        let other_new_target = self.slow_path(move |this| {
            this.branch_if_is(recorded, immortal::MEGAMORPHIC, covers_new_target);
            this.jump(generic);
        });
        self.branch_if_smi(CALLEE, generic);
        self.load(W32, shape, shape_of(CALLEE));
        self.branch_on_flags(Zero, shape, ShapeFlags::CONSTRUCTOR, generic);
        self.load(W32, SITE, field(CALLEE, layout::Function::site));
        self.load(W32, recorded, slot.at(feedback::call::TARGET));
        self.branch(NotEqual, W32, recorded, CALLEE, other_callee);
        self.bind(covers_callee);
        self.load(W32, recorded, slot.at(feedback::call::NEW_TARGET));
        self.branch(NotEqual, W32, recorded, NEW_TARGET, other_new_target);
        self.bind(covers_new_target);
        let flags = narrow_field(SITE, layout::ClosureSite::flags);
        self.branch_test(Zero, W16, flags, site_flags::NEEDS_RECEIVER, needs_none);

        self.load(W32, shape, shape_of(NEW_TARGET));
        self.branch_unless_type(shape, InstanceType::Function, generic);
        // A builtin constructor may lack the fields of `Constructor`.
        self.load(W32, SITE, field(NEW_TARGET, layout::Function::site));
        self.branch_test(Zero, W16, flags, site_flags::HAS_PROTOTYPE, generic);
        self.load(
            W32,
            shape,
            field(NEW_TARGET, layout::Constructor::instance_shape),
        );
        self.branch(Equal, W32, shape, 0, generic);
        self.reserve_object(shape, generic);
        self.store(W64, TOP, END);
        self.ret();
    }

    pub(super) fn create_closure(&mut self) {
        let (slot, context, site, shape) = (ARGUMENT_3, ARGUMENT_4, ARGUMENT_0, ARGUMENT_5);
        let generic = self.fallback(Entry::CreateClosure);
        let done = self.new_label();
        self.load(W32, site, slot.at(feedback::PAYLOAD));
        self.branch(Equal, W32, site, 0, generic);
        let closures = narrow_field(site, layout::ClosureSite::closures);
        self.branch(Below, W16, closures, 2, generic);
        self.load(
            W32,
            shape,
            narrow_field(site, layout::ClosureSite::function_shape),
        );
        self.branch(Equal, W32, shape, 0, generic);
        self.reserve_object(shape, generic);
        self.store(W64, TOP, END);
        self.store(W32, field(ACCUMULATOR, layout::Function::site), site);
        self.store(W32, field(ACCUMULATOR, layout::Function::context), context);
        let flags = narrow_field(site, layout::ClosureSite::flags);
        self.branch_test(Zero, W16, flags, site_flags::HAS_PROTOTYPE, done);
        let prototype = field(ACCUMULATOR, layout::Constructor::prototype);
        self.store(W32, prototype, immortal::HOLE.0);
        self.bind(done);
        self.ret();
    }

    pub(super) fn create_context(&mut self) {
        let (parent, slots, holes) = (ARGUMENT_1, ARGUMENT_2, ARGUMENT_3);
        let generic = self.fallback(Entry::CreateContext);
        self.shift_left(W32, SIZE, slots, 2);
        self.add(W32, SIZE, SIZE, layout::Context::SIZE);
        self.branch(Above, W32, SIZE, MAX_INLINE_ALLOCATION, generic);
        self.allocate(ACCUMULATOR, END, SIZE, generic);
        let shape = immortal::shape(InstanceType::Context);
        self.store(W32, shape_of(ACCUMULATOR), shape.0);
        self.add(W32, SIZE, slots, slots);
        self.store(W32, field(ACCUMULATOR, layout::Context::length), SIZE);
        self.store(W32, field(ACCUMULATOR, layout::Context::parent), parent);
        for (count, value) in [(slots, immortal::UNDEFINED), (holes, immortal::HOLE)] {
            let slot = ACCUMULATOR.indexed(count, 4, layout::Context::SIZE - POINTER_TAG);
            self.count_down(count, 1, |this| this.store(W32, slot, value.0));
        }
        self.ret();
    }

    pub(super) fn clone_context(&mut self) {
        let context = ARGUMENT_1;
        let generic = self.fallback(Entry::CloneContext);
        self.shift_left(W32, SIZE, field(context, layout::Context::length), 1);
        self.add(W32, SIZE, SIZE, layout::Context::SIZE);
        self.branch(Above, W32, SIZE, MAX_INLINE_ALLOCATION, generic);
        self.allocate(ACCUMULATOR, END, SIZE, generic);
        self.copy_object(ACCUMULATOR, context, SIZE);
        self.ret();
    }

    /// Copies `size` bytes, and overwrites that register.
    pub(super) fn copy_object(&mut self, to: Register, from: Register, size: Register) {
        let word = |object: Register| object.indexed(size, 1, -POINTER_TAG);
        self.count_down(size, 4, |this| this.store(W32, word(to), word(from)));
    }
}
