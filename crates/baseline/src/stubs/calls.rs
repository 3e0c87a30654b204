//! Calls whose callee or arguments are only known at run time.

use upshift_abi::ElementsKind;
use upshift_abi::frame::Marker;
use upshift_abi::layout::realm_shapes;

use super::Stubs;
use crate::prelude::*;
use call::*;

/// The most words of padding that are pushed without checking the stack.
const MOST_UNCHECKED_PADDING: i32 = 256;

/// For `Stub::CallAccessor`, whose callee and count are where they are for any call.
pub(super) const ACCESSOR_RECEIVER: Register = ARGUMENT_4;

const TRAP_KEY: Register = TEMPORARY_0;
const TRAP_OPERAND: Register = TEMPORARY_1;

const PARAMETER_COUNT: Address = narrow_field(SITE, layout::ClosureSite::parameter_count);

/// An argument's place on the stack, once `reserve_arguments` has made room.
const fn outgoing(index: Register) -> Address {
    STACK_POINTER.indexed(index, 8, 8)
}

impl Emitter<Stubs> {
    fn load_site_if_callable(&mut self, not_callable: Label) {
        self.branch_if_smi(CALLEE, not_callable);
        self.load(W32, SITE, shape_of(CALLEE));
        self.branch_on_flags(Zero, SITE, ShapeFlags::CALLABLE, not_callable);
        self.load(W32, SITE, field(CALLEE, layout::Function::site));
    }

    /// For a stub that has a frame.
    fn throwing_not_callable(&mut self) -> Label {
        self.slow_path(|this| {
            this.call_entry(Entry::ThrowNotCallable);
            this.trap();
        })
    }

    pub(super) fn prepare_call(&mut self) {
        let target = ARGUMENT_2.at(feedback::call::TARGET);
        let covered = self.environment.label(Stub::PadArguments);
        let not_callable = self.fallback(Entry::ThrowNotCallable);
        self.load_site_if_callable(not_callable);
        self.load(W32, ACCUMULATOR, target);
        self.branch(Equal, W32, ACCUMULATOR, SITE, covered);
        self.branch_if_is(ACCUMULATOR, immortal::MEGAMORPHIC, covered);
        self.branch(Equal, W32, ACCUMULATOR, CALLEE, covered);
        self.in_stub_frame(&[SITE, CALLEE, COUNT], |this| {
            this.call_directly(Entry::RecordCall)
        });
        self.jump(covered);
    }

    pub(super) fn pad_arguments(&mut self) {
        let (missing, undefined, return_address) = (ACCUMULATOR, ARGUMENT_2, TEMPORARY_0);
        let [too_few, fits] = self.labels();
        self.branch(Below, W32, COUNT, PARAMETER_COUNT, too_few);
        self.ret();

        self.bind(too_few);
        let many = self.slow_path(move |this| {
            this.in_stub_frame(&[SITE, CALLEE, COUNT, missing], |this| {
                this.shift_left(W64, ARGUMENT_1, missing, 3);
                this.call_stack_check();
            });
            this.jump(fits);
        });
        self.sub(W32, missing, PARAMETER_COUNT, COUNT);
        self.branch(Above, W32, missing, MOST_UNCHECKED_PADDING, many);
        self.bind(fits);
        self.load_constant(undefined, immortal::UNDEFINED);
        self.take_return_address(return_address);
        self.count_down(missing, 2, |this| {
            this.push(undefined);
            this.push(undefined);
        });
        self.put_return_address(return_address);
        self.ret();
    }

    /// In a frame: throws unless `CALLEE` is callable and the stack has room, sets `SITE`, and makes
    /// room for the receiver and `COUNT` arguments, with the padding filled in. Overwrites the
    /// accumulator and `TEMPORARY_0`.
    pub(super) fn reserve_arguments(&mut self, live: &[Register]) {
        let (words, bottom) = (TEMPORARY_0, ACCUMULATOR);
        let not_callable = self.throwing_not_callable();
        let retry = self.here();
        let saved = [&[CALLEE, NEW_TARGET, COUNT], live].concat();
        let overflow = self.slow_path(move |this| {
            this.preserving(&saved, |this| {
                this.shift_left(W64, ARGUMENT_1, words, 3);
                this.call_stack_check();
            });
            this.jump(retry);
        });
        self.load_site_if_callable(not_callable);
        self.load(W32, words, PARAMETER_COUNT);
        self.select(Above, W32, (COUNT, words), W32, words, (COUNT, words));
        // With the receiver, the number of words is to be even.
        self.or(W32, words, words, 1);
        self.not(W64, bottom, words);
        self.lea(W64, bottom, STACK_POINTER.indexed(bottom, 8, 0));
        self.branch(Below, W64, bottom, CAGE.at(cage::STACK_LIMIT), overflow);
        self.mov(W64, STACK_POINTER, bottom);

        let done = self.new_label();
        self.branch(Equal, W32, words, COUNT, done);
        self.load_constant(ACCUMULATOR, immortal::UNDEFINED);
        let again = self.here();
        self.sub(W32, words, words, 1);
        self.store(W64, outgoing(words), ACCUMULATOR);
        self.branch(NotEqual, W32, words, COUNT, again);
        self.bind(done);
    }

    fn call_and_return(&mut self) {
        self.call(narrow_field(SITE, layout::ClosureSite::entry));
        self.leave_frame();
        self.ret();
    }

    /// Calls a getter, or a setter with the accumulator, which it then gives back.
    pub(super) fn call_accessor(&mut self) {
        const SAVED: [Register; 3] = [PROGRAM_COUNTER, VECTOR, ACCUMULATOR];
        let place = |index: usize| in_frame(frame::FUNCTION - 8 - 8 * index as i32);
        self.enter_frame();
        self.push(Marker::Stub as u32);
        for register in SAVED {
            self.push(register);
        }
        self.load_constant(NEW_TARGET, immortal::UNDEFINED);
        self.reserve_arguments(&[ACCESSOR_RECEIVER]);
        self.store(W64, STACK_POINTER.at(0), ACCESSOR_RECEIVER);
        let [setter, done] = self.labels();
        self.branch(NotEqual, W32, COUNT, 0, setter);
        self.call(narrow_field(SITE, layout::ClosureSite::entry));
        self.bind(done);
        self.load(W64, PROGRAM_COUNTER, place(0));
        self.load(W64, VECTOR, place(1));
        self.leave_frame();
        self.ret();

        self.bind(setter);
        self.store(W64, STACK_POINTER.at(8), place(2));
        self.call(narrow_field(SITE, layout::ClosureSite::entry));
        self.load(W64, ACCUMULATOR, place(2));
        self.jump(done);
    }

    /// Runs the proxy's handler whose cell is in `DATA`, and returns.
    pub(super) fn call_trap(&mut self, key: impl Into<Operand>, operand: Register) {
        self.mov(W64, TRAP_OPERAND, operand);
        self.load_tagged(TRAP_KEY, key);
        self.jump_to_stub(Stub::CallTrap);
    }

    /// The builtins have three parameters, so there is nothing to pad.
    pub(super) fn enter_trap(&mut self) {
        const SAVED: [Register; 2] = [PROGRAM_COUNTER, VECTOR];
        self.enter_marked_frame(Marker::Stub);
        for register in SAVED {
            self.push(register);
        }
        self.load(W32, ACCUMULATOR, cache::SLOT.at(feedback::access::MODE));
        self.and(W32, ACCUMULATOR, ACCUMULATOR, feedback::access::STRICT);
        for argument in [ACCUMULATOR, TRAP_OPERAND, TRAP_KEY, cache::OBJECT] {
            self.push(argument);
        }
        self.load_tagged(
            CALLEE,
            narrow_field(cache::DATA, layout::PropertyCell::value),
        );
        self.load(W32, SITE, field(CALLEE, layout::Function::site));
        self.load_constant(NEW_TARGET, immortal::UNDEFINED);
        self.mov(W32, COUNT, 3);
        self.call(narrow_field(SITE, layout::ClosureSite::entry));
        for (index, register) in (0..).zip(SAVED) {
            self.load(W64, register, in_frame(frame::FUNCTION - 16 - 8 * index));
        }
        self.leave_frame();
        self.ret();
    }

    /// Loads one of the frame's arguments, or undefined if there are too few.
    fn load_argument(&mut self, to: Register, count: Register, index: i32) {
        let absent = self.new_label();
        self.load_constant(to, immortal::UNDEFINED);
        self.branch(BelowOrEqual, W32, count, index, absent);
        self.load(W64, to, in_frame(frame::FIRST_ARGUMENT + 8 * index));
        self.bind(absent);
    }

    pub(super) fn function_call(&mut self) {
        let (receiver, index) = (ARGUMENT_4, TEMPORARY_0);
        self.enter_marked_frame(Marker::Stub);
        self.load(W64, CALLEE, in_frame(frame::RECEIVER));
        self.load_argument(receiver, COUNT, 0);
        self.compare_set(NotEqual, W32, index, COUNT, 0);
        self.sub(W32, COUNT, COUNT, index);
        self.reserve_arguments(&[receiver]);
        self.store(W64, STACK_POINTER.at(0), receiver);
        self.mov(W32, index, COUNT);
        self.count_down(index, 1, |this| {
            let argument = FRAME_POINTER.indexed(index, 8, frame::FIRST_ARGUMENT + 8);
            this.store(W64, outgoing(index), argument);
        });
        self.call_and_return();
    }

    pub(super) fn function_apply(&mut self) {
        let (receiver, list, count) = (ARGUMENT_3, ARGUMENT_4, TEMPORARY_0);
        let (apply, is_list) = (ARGUMENT_5, self.new_label());
        let invalid = self.slow_path(move |this| {
            this.leave_frame();
            this.mov(W64, CALLEE, apply);
            this.mov(W32, COUNT, count);
            this.jump_to_stub(Stub::CallNative);
        });
        self.enter_marked_frame(Marker::Stub);
        self.mov(W64, apply, CALLEE);
        self.load(W64, CALLEE, in_frame(frame::RECEIVER));
        self.mov(W32, count, COUNT);
        self.load_argument(receiver, count, 0);
        self.load_argument(list, count, 1);
        self.load_site_if_callable(invalid);
        self.branch_if_is(list, immortal::UNDEFINED, is_list);
        self.branch_if_is(list, immortal::NULL, is_list);
        self.branch_unless_object(list, invalid);
        self.bind(is_list);
        self.call_with_list(true);
    }

    pub(super) fn call_with_array(&mut self) {
        self.enter_marked_frame(Marker::Stub);
        self.call_with_list(false);
    }

    /// The body of `Stub::CallWithArray`, in a frame.
    fn call_with_list(&mut self, allows_nullish: bool) {
        let (list, store, index) = (ARGUMENT_4, ARGUMENT_5, TEMPORARY_0);
        let (receiver, shape) = (TEMPORARY_1, TEMPORARY_2);
        let [has_length, has_store] = self.labels();
        self.mov(W64, receiver, ARGUMENT_3);

        let generic = self.slow_path(move |this| {
            let has_list = this.new_label();
            // Drops any arguments that were copied before a hole was met.
            this.lea(W64, STACK_POINTER, in_frame(frame::FUNCTION - 8));
            let not_callable = this.throwing_not_callable();
            this.load_site_if_callable(not_callable);
            if allows_nullish {
                this.load_constant(ACCUMULATOR, immortal::EMPTY_ARRAY);
                this.branch_if_is(list, immortal::UNDEFINED, has_list);
                this.branch_if_is(list, immortal::NULL, has_list);
            }
            this.preserving(&[CALLEE, NEW_TARGET, receiver], |this| {
                this.mov(W64, ARGUMENT_1, list);
                this.call_entry(Entry::ListFromArrayLike);
            });
            this.bind(has_list);
            this.mov(W64, store, ACCUMULATOR);
            this.load(W32, COUNT, field(store, layout::FixedArray::length));
            this.jump(has_store);
        });
        let arguments = self.slow_path(move |this| {
            // Only in the shapes that they start with is the first field sure to be `length`.
            let unchanged = this.new_label();
            this.load_site_if_callable(generic);
            this.load(W32, SITE, narrow_field(SITE, layout::ClosureSite::realm));
            this.load(W32, SITE, narrow_field(SITE, layout::Realm::shapes));
            let cached = |index| narrow_field(SITE, layout::FixedArray::SIZE + 4 * index as i32);
            this.branch(
                Equal,
                W32,
                shape,
                cached(realm_shapes::SLOPPY_ARGUMENTS),
                unchanged,
            );
            this.branch(
                NotEqual,
                W32,
                shape,
                cached(realm_shapes::STRICT_ARGUMENTS),
                generic,
            );
            this.bind(unchanged);
            this.load(W32, COUNT, field(list, layout::Arguments::SIZE));
            this.branch_unless_smi(COUNT, generic);
            this.jump(has_length);
        });

        self.branch_if_smi(list, generic);
        self.load(W32, shape, shape_of(list));
        const _: () = assert!(ElementsKind::Dictionary as u8 & NOT_TAGGED_ELEMENTS != 0);
        let kind = narrow_field(shape, layout::Shape::elements_byte);
        self.branch_test(NonZero, W8, kind, NOT_TAGGED_ELEMENTS, generic);
        self.branch_unless_type(shape, InstanceType::Array, arguments);
        self.load(W32, COUNT, field(list, layout::Array::length));
        self.bind(has_length);
        self.load_tagged(store, field(list, layout::Object::elements));
        let capacity = field(store, layout::FixedArray::length);
        self.branch(Above, W32, COUNT, capacity, generic);
        self.bind(has_store);

        self.untag(COUNT, COUNT);
        self.reserve_arguments(&[list, store, receiver]);
        self.store(W64, STACK_POINTER.at(0), receiver);
        self.mov(W32, index, COUNT);
        self.count_down(index, 1, |this| {
            let first = layout::FixedArray::SIZE - POINTER_TAG;
            this.load_tagged(ACCUMULATOR, store.indexed(index, 4, first));
            this.branch_if_is(ACCUMULATOR, immortal::HOLE, generic);
            this.store(W64, outgoing(index), ACCUMULATOR);
        });
        self.call_and_return();
    }

    pub(super) fn call_bound(&mut self) {
        let (function, bound, bound_count) = (ARGUMENT_4, ARGUMENT_5, TEMPORARY_1);
        let (index, own_place) = (TEMPORARY_0, TEMPORARY_2);
        let native = self.environment.label(Stub::CallNative);
        self.branch_unless_is(NEW_TARGET, immortal::UNDEFINED, native);
        self.enter_marked_frame(Marker::Stub);
        self.mov(W64, function, CALLEE);
        self.load_tagged(CALLEE, field(function, layout::BoundFunction::target));
        self.load_tagged(bound, field(function, layout::BoundFunction::arguments));
        self.untag(bound_count, field(bound, layout::FixedArray::length));
        self.add(W32, COUNT, COUNT, bound_count);
        self.reserve_arguments(&[function, bound, bound_count]);

        self.load_tagged(
            ACCUMULATOR,
            field(function, layout::BoundFunction::receiver),
        );
        self.store(W64, STACK_POINTER.at(0), ACCUMULATOR);
        self.lea(W64, own_place, outgoing(bound_count));
        self.sub(W32, index, COUNT, bound_count);
        self.count_down(index, 1, |this| {
            let argument = FRAME_POINTER.indexed(index, 8, frame::FIRST_ARGUMENT);
            this.store(W64, own_place.indexed(index, 8, 0), argument);
        });
        self.count_down(bound_count, 1, |this| {
            let first = layout::FixedArray::SIZE - POINTER_TAG;
            this.load_tagged(ACCUMULATOR, bound.indexed(bound_count, 4, first));
            this.store(W64, outgoing(bound_count), ACCUMULATOR);
        });
        self.call_and_return();
    }
}
