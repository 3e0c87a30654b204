//! The iterator protocol, and the short cut past it for arrays that nobody has tampered with.

use super::*;

pub(super) struct Iterator {
    /// The iterator; on the short cut, the array.
    pub object: Register,
    /// Its `next` method; on the short cut, the hole.
    pub next: Register,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Protocol,
    /// May take the short cut, with the index of the last element read in this register.
    ArrayOrProtocol(Register),
    Async,
}

impl Generator<'_, '_> {
    /// Replaces the iterable in `object` with its iterator, and loads the `next` method.
    fn get_iterator(&mut self, object: Register) {
        let [not_iterable, done] = self.code.labels();
        self.code.load(object);
        self.code.jump_if(Condition::Nullish, not_iterable);
        self.get_named(object, Key::Iterator, None);
        self.code.jump_if(Condition::Nullish, not_iterable);
        self.call_accumulator(object, None);
        self.code.jump_if_object(done);
        self.throw_type_error("Result of the Symbol.iterator method is not an object");
        self.code.bind(not_iterable);
        self.throw_from_runtime(
            RuntimeFunction::ThrowNotIterable,
            Argument::Register(object),
        );
        self.code.bind(done);
        self.code.store(object);
        self.get(object, Name::NEXT);
    }

    /// Calls the function in the accumulator.
    pub(super) fn call_accumulator(&mut self, receiver: Register, argument: Option<Register>) {
        self.with_temporaries(|this| {
            let callee = this.code.spill();
            this.code.emit_with(SlotKind::Call, |slot| match argument {
                Some(first) => I::CallMethod1 {
                    callee,
                    receiver,
                    first,
                    slot,
                },
                None => I::CallMethod0 {
                    callee,
                    receiver,
                    slot,
                },
            });
        });
    }

    /// Starts to iterate the value in the accumulator, as do the next two.
    pub(super) fn open_iterator(&mut self) -> Iterator {
        let [object, next] = self.code.allocate_many();
        self.code.store(object);
        self.get_iterator(object);
        self.code.store(next);
        Iterator {
            object,
            next,
            mode: Mode::Protocol,
        }
    }

    pub(super) fn open_iterator_or_array(&mut self) -> Iterator {
        let [object, next, index] = self.code.allocate_many();
        let [array, done] = self.code.labels();
        self.code.store(object);
        self.code
            .emit_with(SlotKind::Branch, |slot| I::TestFastIterable { slot });
        self.code.jump_if(Condition::Truthy, array);
        self.get_iterator(object);
        self.code.jump(done);
        self.code.bind(array);
        self.emit(I::LdaHole {});
        self.code.bind(done);
        self.code.store(next);
        self.emit(I::LdaSmi { value: -1 });
        self.code.store(index);
        Iterator {
            object,
            next,
            mode: Mode::ArrayOrProtocol(index),
        }
    }

    pub(super) fn open_async_iterator(&mut self) -> Iterator {
        self.call_runtime(RuntimeFunction::GetAsyncIterator, &[Argument::Accumulator]);
        let [object, next] = self.code.allocate_many();
        self.code.store(object);
        self.get(object, Name::NEXT);
        self.code.store(next);
        Iterator {
            object,
            next,
            mode: Mode::Async,
        }
    }

    pub(super) fn advance_index(&mut self, index: Register) {
        self.code.load(index);
        self.code
            .emit_with(SlotKind::Arithmetic, |slot| I::Increment { slot });
        self.code.store(index);
    }

    pub(super) fn get_iterated_element(&mut self, array: Register) {
        self.code
            .emit_with(SlotKind::LoadKeyed, |slot| I::GetIteratedElement {
                array,
                slot,
            });
    }

    /// Loads the next value, if it is wanted, or jumps to `exhausted`.
    pub(super) fn step(&mut self, iterator: &Iterator, exhausted: Label, wants_value: bool) {
        let [array, done] = self.code.labels();
        let &Iterator { object, next, mode } = iterator;
        if let Mode::ArrayOrProtocol(_) = mode {
            self.code.load(next);
            self.code.jump_if(Condition::Hole, array);
        }
        self.code.emit_with(SlotKind::Call, |slot| I::CallMethod0 {
            callee: next,
            receiver: object,
            slot,
        });
        if mode == Mode::Async {
            self.await_value();
        }
        self.emit(I::ThrowIfNotIteratorResult {});
        self.with_temporaries(|this| {
            let result = this.code.spill();
            this.get(result, Name::DONE);
            this.code.jump_if(Condition::Truthy, exhausted);
            if wants_value {
                this.get(result, Name::VALUE);
            }
        });
        if let Mode::ArrayOrProtocol(index) = mode {
            self.code.jump(done);
            self.code.bind(array);
            self.advance_index(index);
            self.get_iterated_element(object);
            self.code.jump_if(Condition::Hole, exhausted);
            self.code.bind(done);
        }
    }

    /// Closes an iterator that is left early, but not by an exception.
    pub(super) fn close_iterator(&mut self, iterator: &Iterator) {
        match iterator.mode {
            Mode::Async => self.close_async_iterator(iterator.object, true),
            _ => self.close_sync_iterator(iterator, RuntimeFunction::CloseIterator),
        }
    }

    /// Closes an iterator because of the exception in the accumulator, and throws that on.
    pub(super) fn close_and_rethrow(&mut self, iterator: &Iterator) {
        self.with_temporaries(|this| {
            let exception = this.code.spill();
            match iterator.mode {
                Mode::Async => {
                    this.try_catch(
                        |this| this.close_async_iterator(iterator.object, false),
                        |_| {},
                    );
                }
                _ => this.close_sync_iterator(iterator, RuntimeFunction::CloseIteratorQuietly),
            }
            this.code.load(exception);
            this.emit(I::Rethrow {});
        });
    }

    fn close_sync_iterator(&mut self, iterator: &Iterator, close: RuntimeFunction) {
        let done = self.code.label();
        if let Mode::ArrayOrProtocol(index) = iterator.mode {
            let has_iterator = self.code.label();
            self.code.load(iterator.next);
            self.code.jump_unless(Condition::Hole, has_iterator);
            // The loop's body may have given iterators a `return`, which then needs its receiver.
            self.emit(I::TestPlainIteration {});
            self.code.jump_if(Condition::Truthy, done);
            let place = [iterator.object, index].map(Argument::Register);
            self.call_runtime(RuntimeFunction::CreateArrayIterator, &place);
            self.code.store(iterator.object);
            self.code.bind(has_iterator);
        }
        self.call_runtime(close, &[Argument::Register(iterator.object)]);
        self.code.bind(done);
    }

    fn close_async_iterator(&mut self, object: Register, checks_result: bool) {
        let done = self.code.label();
        self.get(object, Name::RETURN);
        self.code.jump_if(Condition::Nullish, done);
        self.call_accumulator(object, None);
        self.await_value();
        if checks_result {
            self.emit(I::ThrowIfNotIteratorResult {});
        }
        self.code.bind(done);
    }
}
