//! Generators and async functions: suspending, and finding the way back.
//!
//! Suspension points are numbered in order, so those in a loop form a range. A resumed function
//! switches on the number at its entry, and again at the header of each loop on the way, which
//! keeps every loop's header its only entrance.

use std::sync::Arc;

use upshift_bytecode::ObjectTemplate;

use super::control::Exit;
use super::*;
use crate::builder::Tentative;

/// The resume modes, as `LdaResumeMode` gives them; zero is for `next`.
const RETURN: i32 = 1;
const THROW: i32 = 2;

/// An integer like the points, so that optimised code never boxes them.
const NO_POINT: i32 = -1;

pub(super) struct Suspensions {
    is_async_generator: bool,
    /// Holds the point that is being resumed until control gets there, and otherwise `NO_POINT`.
    resuming: Register,
    /// For each point: where the switch that is being built sends it.
    targets: Vec<Label>,
    most_registers: u32,
    restore: Tentative,
    dispatch: Tentative,
}

/// The switch at a loop's header.
pub(super) struct LoopDispatch {
    first_point: usize,
    switch: Tentative,
}

const UNFINISHED_SWITCH: I = I::Switch {
    table: ConstantIndex(0),
};

impl Generator<'_, '_> {
    pub(super) fn is_async_generator(&self) -> bool {
        self.suspensions
            .as_ref()
            .is_some_and(|suspensions| suspensions.is_async_generator)
    }

    /// Starts a function that can be resumed.
    pub(super) fn begin_resumable(&mut self, is_async_generator: bool) {
        let (resuming, first_call) = (self.code.allocate(), self.code.label());
        self.code.load(Register::NEW_TARGET);
        self.code.jump_if(Condition::Undefined, first_call);
        let restore = self
            .code
            .emit_tentatively(I::ResumeGenerator { registers: 0 });
        self.code.store(resuming);
        let dispatch = self.code.emit_tentatively(UNFINISHED_SWITCH);
        // Never runs, since the switch has a case for every point.
        self.emit(I::Throw {});
        self.code.bind(first_call);
        self.emit(I::LdaSmi { value: NO_POINT });
        self.code.store(resuming);
        let targets = Vec::new();
        self.suspensions = Some(Suspensions {
            is_async_generator,
            resuming,
            targets,
            most_registers: 0,
            restore,
            dispatch,
        });
    }

    pub(super) fn finish_suspensions(&mut self) {
        if let Some(Suspensions {
            targets,
            most_registers,
            restore,
            dispatch,
            ..
        }) = self.suspensions.take()
        {
            self.code.revise(
                restore,
                I::ResumeGenerator {
                    registers: most_registers,
                },
            );
            self.finish_switch(dispatch, 0, &targets);
        }
    }

    fn finish_switch(&mut self, switch: Tentative, first_point: usize, targets: &[Label]) {
        if targets.is_empty() {
            return self.code.retract(switch);
        }
        let table = self.code.reserve_table();
        let cases: Vec<_> = targets.iter().copied().map(Some).collect();
        self.code.fill_table(table, first_point as i32, &cases);
        self.code.revise(switch, I::Switch { table });
    }

    pub(super) fn begin_loop_dispatch(&mut self) -> Option<LoopDispatch> {
        let suspensions = self.suspensions.as_ref()?;
        let first_point = suspensions.targets.len();
        self.code.load(suspensions.resuming);
        Some(LoopDispatch {
            first_point,
            switch: self.code.emit_tentatively(UNFINISHED_SWITCH),
        })
    }

    /// From outside a loop, the way to the points inside it leads through its `entry`.
    pub(super) fn end_loop_dispatch(&mut self, dispatch: Option<LoopDispatch>, entry: Label) {
        if let (Some(dispatch), Some(suspensions)) = (dispatch, &mut self.suspensions) {
            let inside = &mut suspensions.targets[dispatch.first_point..];
            let targets = inside.to_vec();
            inside.fill(entry);
            self.finish_switch(dispatch.switch, dispatch.first_point, &targets);
        }
    }

    /// Returns the accumulator to the caller, and carries on from here when resumed.
    fn suspend(&mut self) {
        let Some(suspensions) = self
            .suspensions
            .as_mut()
            .filter(|_| self.code.is_reachable())
        else {
            return;
        };
        let registers = self.code.mark().0;
        let (point, resume) = (suspensions.targets.len() as u32, self.code.label());
        suspensions.most_registers = suspensions.most_registers.max(registers);
        suspensions.targets.push(resume);
        let resuming = suspensions.resuming;
        self.code.use_label(resume);
        self.code.flush();
        self.emit(I::SuspendGenerator { registers, point });
        self.emit(I::Return {});
        self.code.bind(resume);
        self.emit(I::LdaSmi { value: NO_POINT });
        self.code.store(resuming);
    }

    pub(super) fn create_generator(&mut self) {
        self.emit(I::CreateGenerator {});
        self.code.store(Register::NEW_TARGET);
    }

    pub(super) fn initial_suspension(&mut self) {
        self.create_generator();
        self.suspend();
    }

    /// Runs the body of an async function, and settles its promise with the outcome.
    pub(super) fn settling_promise(&mut self, body: impl FnOnce(&mut Self)) {
        let epilogue = self.code.label();
        // The epilogue uses no context, so none need be left on the way to it.
        self.epilogue = Some((epilogue, u32::MAX));
        let start = self.code.begin_try();
        body(self);
        self.emit(I::LdaUndefined {});
        let handler = self.code.end_try(start);
        for (label, settle) in [
            (epilogue, RuntimeFunction::AsyncResolve),
            (handler, RuntimeFunction::AsyncReject),
        ] {
            self.code.bind(label);
            self.call_with_generator(settle);
            self.emit(I::Return {});
        }
    }

    /// Calls `function` with the generator object and the accumulator.
    fn call_with_generator(&mut self, function: RuntimeFunction) {
        self.with_temporaries(|this| {
            let [first, value] = this.code.allocate_many();
            this.code.store(value);
            this.code.copy(Register::NEW_TARGET, first);
            this.emit(I::CallRuntime {
                function,
                arguments: RegisterList { first, count: 2 },
            });
        });
    }

    pub(super) fn await_value(&mut self) {
        let fulfilled = self.code.label();
        self.call_with_generator(RuntimeFunction::Await);
        self.code.jump_if(Condition::Null, fulfilled);
        self.suspend();
        self.emit(I::LdaResumeMode {});
        self.code.jump_unless(Condition::Truthy, fulfilled);
        self.emit(I::LdaResumeValue {});
        self.emit(I::Throw {});
        self.code.bind(fulfilled);
        self.emit(I::LdaResumeValue {});
    }

    pub(super) fn yield_value(&mut self) {
        if self.is_async_generator() {
            self.await_value();
        } else {
            self.wrap_in_iterator_result();
        }
        self.suspend();
        let [next, returning] = self.code.labels();
        self.emit(I::LdaResumeMode {});
        self.code.switch(0, &[Some(next), Some(returning)]);
        self.emit(I::LdaResumeValue {});
        self.emit(I::Throw {});
        self.code.bind(returning);
        self.emit(I::LdaResumeValue {});
        if self.is_async_generator() {
            self.await_value();
        }
        self.exit(Exit::Return);
        self.code.bind(next);
        self.emit(I::LdaResumeValue {});
    }

    fn wrap_in_iterator_result(&mut self) {
        let properties = Box::new([
            (self.unit.text(Name::VALUE), None),
            (self.unit.text(Name::DONE), Some(Constant::Boolean(false))),
        ]);
        let template = ObjectTemplate {
            properties,
            further_properties: 0,
        };
        let template = self.code.constant(Constant::Object(Arc::new(template)));
        self.with_temporaries(|this| {
            let values = RegisterList {
                first: this.code.spill(),
                count: 1,
            };
            this.code
                .emit_with(SlotKind::Literal, |slot| I::CreateObject {
                    template,
                    values,
                    slot,
                });
        });
    }

    /// `yield*` of the value in the accumulator.
    pub(super) fn yield_all(&mut self, position: u32) {
        let is_async = self.is_async_generator();
        let iterator = if is_async {
            self.open_async_iterator()
        } else {
            self.open_iterator()
        };
        let [mode, received, result] = self.code.allocate_many();
        let [finished, no_return_method, done] = self.code.labels();
        self.emit(I::LdaZero {});
        self.code.store(mode);
        self.emit(I::LdaUndefined {});
        self.code.store(received);
        self.repeat(position, |this| {
            this.load_forwarding_method(&iterator, mode, no_return_method);
            this.call_accumulator(iterator.object, Some(received));
            if is_async {
                this.await_value();
            }
            this.emit(I::ThrowIfNotIteratorResult {});
            this.code.store(result);
            this.get(result, Name::DONE);
            this.code.jump_if(Condition::Truthy, finished);
            if is_async {
                this.get(result, Name::VALUE);
            } else {
                this.code.load(result);
            }
            this.suspend();
            this.emit(I::LdaResumeValue {});
            this.code.store(received);
            this.emit(I::LdaResumeMode {});
            this.code.store(mode);
            if is_async {
                this.await_return_value(mode, received);
            }
        });
        self.code.bind(no_return_method);
        self.code.load(received);
        if is_async {
            self.await_value();
        }
        self.exit(Exit::Return);
        self.code.bind(finished);
        self.get(result, Name::VALUE);
        self.code.store(result);
        self.jump_unless_equal(mode, RETURN, done);
        self.code.load(result);
        self.exit(Exit::Return);
        self.code.bind(done);
        self.code.load(result);
    }

    pub(super) fn jump_unless_equal(&mut self, left: Register, value: i32, label: Label) {
        self.emit(I::LdaSmi { value });
        self.emit(I::TestIdentical { left });
        self.code.jump_unless(Condition::Truthy, label);
    }

    /// Loads the method of the inner iterator that matches how the generator was resumed.
    fn load_forwarding_method(
        &mut self,
        iterator: &iteration::Iterator,
        mode: Register,
        no_return: Label,
    ) {
        let [returning, throwing, done] = self.code.labels();
        self.code.load(mode);
        self.code.switch(RETURN, &[Some(returning), Some(throwing)]);
        self.code.load(iterator.next);
        self.code.jump(done);
        self.code.bind(throwing);
        self.get(iterator.object, Name::THROW);
        self.code.jump_unless(Condition::Nullish, done);
        self.close_iterator(iterator);
        self.throw_type_error("The iterator does not provide a 'throw' method");
        self.code.bind(returning);
        self.get(iterator.object, Name::RETURN);
        self.code.jump_if(Condition::Nullish, no_return);
        self.code.bind(done);
    }

    /// An async generator awaits the value that it is told to return, and a rejection turns the
    /// return into a throw.
    fn await_return_value(&mut self, mode: Register, received: Register) {
        let done = self.code.label();
        self.jump_unless_equal(mode, RETURN, done);
        self.try_catch(
            |this| {
                this.code.load(received);
                this.await_value();
                this.code.store(received);
            },
            |this| {
                this.code.store(received);
                this.emit(I::LdaSmi { value: THROW });
                this.code.store(mode);
            },
        );
        self.code.bind(done);
    }
}
