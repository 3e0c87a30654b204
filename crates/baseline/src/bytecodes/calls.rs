//! Calls and `new`.
//!
//! A call to the recorded target with enough arguments is inline. Any other goes through one stub
//! first, which checks the callee, widens the feedback and pads the stack. The word that aligns the
//! arguments is undefined too, so the stub can pad in whole pairs and the call goes on unchanged.

use upshift_bytecode::{RegisterList, RuntimeFunction};

use crate::prelude::*;
use call::*;

/// The most words that a call pushes without checking the stack. The limit leaves room for them.
const MOST_UNCHECKED_WORDS: i64 = 256;
/// The most arguments that baseline code pushes without a loop.
const MOST_UNROLLED_ARGUMENTS: i64 = 16;

/// Holds undefined while the arguments are pushed, and then is the new target of a plain call.
const UNDEFINED: Register = NEW_TARGET;

#[derive(Clone, Copy)]
pub(super) enum Arguments<'a> {
    /// The receiver, if it is not undefined, and the arguments.
    Few(Option<Local>, &'a [Local]),
    List(RegisterList),
    ReceiverAndList(RegisterList),
}

impl<T: Tier> Emitter<T> {
    pub(super) fn call_function(&mut self, callee: Local, arguments: Arguments, slot: Slot) {
        let count = self.load_count(arguments);
        self.load_local_first(CALLEE, callee);
        let prepared = self.new_label();
        let slow = self.slow_path(move |this| {
            this.load_slot_address(ARGUMENT_2, slot);
            this.call_stub(Stub::PrepareCall);
            this.jump(prepared);
        });
        let address = self.count_call(slot);
        let target = address.offset(feedback::call::TARGET);
        self.branch_if_smi(CALLEE, slow);
        self.check_callee(slot, target, slow);
        self.branch_if_too_few(slow);
        self.bind(prepared);
        self.push_arguments(arguments, count);
        self.enter_callee();
    }

    /// Branches unless the feedback covers the callee, and loads its site.
    fn check_callee(&mut self, slot: Slot, target: Address, other: Label) {
        let site_shape = immortal::shape(InstanceType::ClosureSite);
        let recorded = self.environment.feedback(slot, feedback::call::TARGET);
        let is_site = recorded
            .filter(|recorded| !recorded.is_immortal())
            .and_then(|recorded| self.environment.read(recorded, layout::SHAPE))
            == Some(site_shape);
        let is_megamorphic = recorded == Some(immortal::MEGAMORPHIC);
        if is_site || is_megamorphic {
            self.load(W32, SITE, shape_of(CALLEE));
            self.branch_on_flags(Zero, SITE, ShapeFlags::CALLABLE, other);
        } else {
            self.branch(NotEqual, W32, CALLEE, target, other);
        }
        self.load(W32, SITE, field(CALLEE, layout::Function::site));
        if is_site {
            self.branch(NotEqual, W32, SITE, target, other);
        }
    }

    fn count_call(&mut self, slot: Slot) -> Address {
        let address = T::slot(self, slot, ARGUMENT_2);
        self.add_memory(W32, address.offset(feedback::call::COUNT), smi(1));
        address
    }

    fn branch_if_too_few(&mut self, label: Label) {
        let parameters = narrow_field(SITE, layout::ClosureSite::parameter_count);
        self.branch(Below, W32, COUNT, parameters, label);
    }

    /// Sets `COUNT`, and gives its value if that is known. Checks the stack for a very long list.
    fn load_count(&mut self, arguments: Arguments) -> Option<i64> {
        let (length, receivers) = match arguments {
            Arguments::Few(_, locals) => (locals.len().into(), 0),
            Arguments::List(list) => (T::unsigned(self, list.count, COUNT), 0),
            Arguments::ReceiverAndList(list) => (T::unsigned(self, list.count, COUNT), 1),
        };
        let known = match length {
            Operand::Immediate(length) => Some(length - receivers),
            _ => None,
        };
        match known {
            Some(count) => self.mov(W32, COUNT, count),
            None if receivers > 0 => self.sub(W32, COUNT, COUNT, receivers),
            None => {}
        }
        if known.is_none_or(|count| count > MOST_UNCHECKED_WORDS) {
            let checked = self.new_label();
            let long = self.slow_path(move |this| {
                this.shift_left(W64, ARGUMENT_1, COUNT, 3);
                this.preserving(&[COUNT, ACCUMULATOR], Self::call_stack_check);
                this.jump(checked);
            });
            self.branch(Above, W32, COUNT, MOST_UNCHECKED_WORDS, long);
            self.bind(checked);
        }
        known
    }

    fn push_arguments(&mut self, arguments: Arguments, count: Option<i64>) {
        self.load_constant(UNDEFINED, immortal::UNDEFINED);
        let is_short = matches!(count, Some(..=MOST_UNROLLED_ARGUMENTS));
        let (list, has_receiver) = match arguments {
            Arguments::Few(receiver, locals) => {
                return self.push_each(locals.len(), receiver, locals.iter().copied());
            }
            Arguments::List(list) => (list, false),
            Arguments::ReceiverAndList(list) => (list, true),
        };
        if is_short {
            let mut locals = list.iter();
            let receiver = has_receiver.then(|| locals.next()).flatten();
            self.push_each(
                list.count as usize - usize::from(has_receiver),
                receiver,
                locals,
            );
        } else {
            self.push_list(list, has_receiver);
        }
    }

    fn push_each(
        &mut self,
        count: usize,
        receiver: Option<Local>,
        arguments: impl DoubleEndedIterator<Item = Local>,
    ) {
        if count.is_multiple_of(2) {
            self.push(UNDEFINED);
        }
        for local in arguments.rev().chain(receiver) {
            let address = T::local(self, local, ACCUMULATOR);
            self.push(address);
        }
        if receiver.is_none() {
            self.push(UNDEFINED);
        }
    }

    /// Pushes in pairs from the last register, which has the lowest address, to the first. Without a
    /// receiver, the word before the list stands in for it until the end.
    fn push_list(&mut self, list: RegisterList, has_receiver: bool) {
        let (first, index) = (ARGUMENT_4, ACCUMULATOR);
        let word = first.indexed(index, 8, if has_receiver { 0 } else { 8 });
        let [pairs, done] = self.labels();
        self.load_local_address(first, list.first);
        self.neg(W64, index, COUNT);
        self.branch_test(NonZero, W32, COUNT, 1, pairs);
        self.push(UNDEFINED);
        self.push(word);
        self.add(W64, index, index, 1);
        self.branch(Greater, W64, index, 0, done);
        self.bind(pairs);
        self.push(word);
        self.push(word.offset(8));
        self.add(W64, index, index, 2);
        self.branch(Less, W64, index, 0, pairs);
        self.bind(done);
        if !has_receiver {
            self.store(W64, STACK_POINTER.at(0), UNDEFINED);
        }
    }

    fn enter_callee(&mut self) {
        self.environment.save_position(&mut self.masm);
        self.call(narrow_field(SITE, layout::ClosureSite::entry));
        T::restore_frame(self);
    }

    pub(super) fn call_with_array(&mut self, callee: Local, receiver: Local, slot: Slot) {
        self.mov(W64, TEMPORARY_2, ACCUMULATOR);
        self.load_local(CALLEE, callee);
        self.count_call(slot);
        self.load_slot_address(ARGUMENT_2, slot);
        // With this count there is nothing to pad.
        self.mov(W32, COUNT, u32::MAX);
        self.call_stub(Stub::PrepareCall);
        self.load_constant(NEW_TARGET, immortal::UNDEFINED);
        self.enter_with_array(receiver, TEMPORARY_2);
    }

    fn enter_with_array(&mut self, receiver: Local, array: Register) {
        self.load_local(ARGUMENT_3, receiver);
        self.mov(W64, ARGUMENT_4, array);
        self.call_stub(Stub::CallWithArray);
        T::restore_frame(self);
    }

    pub(super) fn create_receiver(&mut self, callee: Local, new_target: Local, slot: Slot) {
        self.load_local(CALLEE, callee);
        self.load_local(NEW_TARGET, new_target);
        self.load_slot_address(ARGUMENT_3, slot);
        self.call_stub(Stub::CreateReceiver);
    }

    pub(super) fn construct(
        &mut self,
        callee: Local,
        new_target: Local,
        list: RegisterList,
        slot: Slot,
    ) {
        let arguments = Arguments::ReceiverAndList(list);
        let count = self.load_count(arguments);
        self.load_local(CALLEE, callee);
        let address = self.count_call(slot);
        let allocation_site = address.offset(feedback::call::ALLOCATION_SITE);

        let [ordinary, padded] = self.labels();
        let array = self.alternative(move |this| {
            let target = address.offset(feedback::call::TARGET);
            this.branch(NotEqual, W32, CALLEE, target, ordinary);
            let new_target = T::local(this, new_target, ACCUMULATOR);
            this.branch(NotEqual, W32, CALLEE, new_target, ordinary);
            this.load_tagged(ARGUMENT_1, allocation_site);
            let receiver = T::local(this, list.first, ARGUMENT_2);
            this.lea(W64, ARGUMENT_2, receiver.offset(-8));
            this.call_entry(Entry::ConstructArray);
        });
        let too_few = self.slow_path(move |this| {
            this.call_stub(Stub::PadArguments);
            this.jump(padded);
        });
        self.branch(NotEqual, W32, allocation_site, 0, array);
        self.bind(ordinary);
        self.load(W32, SITE, field(CALLEE, layout::Function::site));
        self.branch_if_too_few(too_few);
        self.bind(padded);
        self.push_arguments(arguments, count);
        self.load_local(NEW_TARGET, new_target);
        self.enter_callee();
    }

    pub(super) fn construct_with_array(
        &mut self,
        callee: Local,
        new_target: Local,
        receiver: Local,
        slot: Slot,
    ) {
        self.count_call(slot);
        self.load_local(CALLEE, callee);
        self.load_local(NEW_TARGET, new_target);
        self.enter_with_array(receiver, ACCUMULATOR);
    }

    pub(super) fn select_constructed(&mut self, receiver: Local) {
        let (primitive, end) = (self.new_label(), self.position.end);
        self.branch_if_smi(ACCUMULATOR, primitive);
        let start = immortal::OBJECT_SHAPES_START;
        self.branch(AboveOrEqual, W32, shape_of(ACCUMULATOR), start, end);
        self.bind(primitive);
        self.load_local(ACCUMULATOR, receiver);
    }

    pub(super) fn throw_if_not_constructing(&mut self) {
        let throw = self.slow_path(|this| {
            this.load(W64, ARGUMENT_1, in_frame(frame::FUNCTION));
            this.call_entry(Entry::ThrowIfNotConstructing);
            this.trap();
        });
        self.branch_if_is(in_frame(frame::NEW_TARGET), immortal::UNDEFINED, throw);
    }

    pub(super) fn call_runtime(&mut self, function: RuntimeFunction, arguments: RegisterList) {
        self.load_unsigned(ARGUMENT_1, function as u32);
        self.load_local_address(ARGUMENT_2, arguments.first);
        self.load_unsigned(ARGUMENT_3, arguments.count);
        self.load(W64, ARGUMENT_4, in_frame(frame::CONTEXT));
        self.call_entry(Entry::CallRuntime);
    }
}
