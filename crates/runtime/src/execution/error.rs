//! Exceptions, error objects and termination.

use std::any::Any;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use upshift_abi::layout::site_flags;
use upshift_bytecode::Instruction;

use crate::*;

/// Says that an exception or a termination is pending in the isolate.
#[derive(Debug)]
#[must_use]
pub struct Thrown(pub(crate) ());

pub type JsResult<T> = Result<T, Thrown>;

/// Why all scripts on the stack are being stopped. They can't catch it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    OutOfMemory,
    TimeLimit(Duration),
    /// Another thread asked for it.
    Interrupted,
    /// The host ends the program with this status.
    Exit(i32),
    /// A host function panicked with this message.
    HostPanicked(String),
    /// A fault in the engine. The isolate can't be used again.
    Panicked(String),
}

/// The text of a panic. The payload may be the host's, so dropping it may panic too; this never does.
pub fn panic_message(payload: Box<dyn Any + Send>) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(payload.downcast_ref::<&str>().copied());
    let message = text.unwrap_or("a panic").into();
    if let Err(further) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        std::mem::forget(further);
    }
    message
}

/// Where the pending exception was thrown, in `Root::ThrowScript`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ThrowPosition {
    /// The unwinder has yet to look, which it only does if nothing catches it.
    #[default]
    Pending,
    Unknown,
    At(u32),
}

/// One frame of an error's stack.
#[derive(Clone, Copy)]
pub struct CapturedFrame {
    pub site: ClosureSite,
    /// Undefined if the optimiser had removed it, as may be the receiver.
    pub function: Value,
    pub receiver: Value,
    /// A byte of the running bytecode, or 0 in a function in Rust.
    pub offset: u32,
    pub kind: FrameKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameKind {
    Call,
    Construct,
    /// An async function that waits for the running one. Its `offset` is its suspension point.
    Awaiting,
}

impl CapturedFrame {
    const WORDS: u32 = 4;

    /// The frames in what `Isolate::capture_stack` gave, from the innermost.
    pub fn all(captured: FixedArray) -> impl ExactSizeIterator<Item = Self> {
        (0..captured.length() / Self::WORDS).map(move |index| {
            let word = |offset| captured.get(index * Self::WORDS + offset);
            let code = word(3).as_smi().unwrap_or(0) as u32;
            Self {
                site: word(0).expect(),
                function: word(1),
                receiver: word(2),
                offset: code >> 2,
                kind: [FrameKind::Call, FrameKind::Construct, FrameKind::Awaiting]
                    [code as usize & 3],
            }
        })
    }

    /// The script and the position in it. None for a builtin.
    pub fn position(self, isolate: &Isolate) -> Option<(Script, u32)> {
        let offset = match self.kind {
            FrameKind::Awaiting => self.site.bytecode(isolate)?.instructions().find(|decoded| {
                matches!(decoded.instruction, Instruction::SuspendGenerator { point, .. } if point == self.offset)
            })?.offset,
            _ => self.offset,
        };
        self.site.source_position(isolate, offset)
    }

    fn words(self) -> [Value; Self::WORDS as usize] {
        let code = Value::smi((self.offset << 2) as i32 | self.kind as i32);
        [self.site.into(), self.function, self.receiver, code]
    }
}

impl Isolate {
    pub fn throw(&self, exception: impl Into<Value>) -> Thrown {
        self.set_root(Root::Exception, exception);
        self.throw_position.set(ThrowPosition::Pending);
        Thrown(())
    }

    /// Throws something that is about a place in a script, as a syntax error is.
    pub fn throw_at(&self, exception: impl Into<Value>, script: Script, position: u32) -> Thrown {
        let thrown = self.throw(exception);
        self.set_root(Root::ThrowScript, script);
        self.throw_position.set(ThrowPosition::At(position));
        thrown
    }

    /// Takes the pending exception, as `catch` does. A termination goes on.
    pub fn catch(&self, thrown: Thrown) -> JsResult<Value> {
        if self.is_terminating() {
            return Err(thrown);
        }
        let exception = self.root(Root::Exception);
        self.set_root(Root::Exception, Value::ZERO);
        Ok(exception)
    }

    /// Where the last exception that no script caught was thrown.
    pub fn throw_location(&self) -> Option<(Script, u32)> {
        match self.throw_position.get() {
            ThrowPosition::At(position) => Some((self.root(Root::ThrowScript).expect(), position)),
            _ => None,
        }
    }

    pub fn terminate(&self, termination: Termination) -> Thrown {
        self.termination.borrow_mut().get_or_insert_with(|| {
            self.throw_position.set(ThrowPosition::Pending);
            self.has_run_out_of_memory
                .update(|has| has || termination == Termination::OutOfMemory);
            termination
        });
        self.request_interrupt();
        Thrown(())
    }

    /// For a panic in the engine. It takes the place of any other termination, from which the host
    /// could recover.
    #[cold]
    pub fn poison(&self, payload: Box<dyn Any + Send>) -> Thrown {
        let message = panic_message(payload);
        self.take_termination();
        self.terminate(Termination::Panicked(message))
    }

    /// Whether a panic may have left objects half made.
    pub(crate) fn is_poisoned(&self) -> bool {
        matches!(*self.termination.borrow(), Some(Termination::Panicked(_)))
    }

    /// For a panic in the host's code.
    #[cold]
    pub fn host_panicked(&self, payload: Box<dyn Any + Send>) -> Thrown {
        self.terminate(Termination::HostPanicked(panic_message(payload)))
    }

    #[inline]
    pub fn is_terminating(&self) -> bool {
        self.termination.borrow().is_some()
    }

    /// Whether the memory limit has ever stopped a script.
    #[inline]
    pub fn has_run_out_of_memory(&self) -> bool {
        self.has_run_out_of_memory.get()
    }

    pub fn termination(&self) -> Option<Termination> {
        self.termination.borrow().clone()
    }

    /// Lets scripts run again, unless the cause was a panic.
    pub fn take_termination(&self) -> Option<Termination> {
        match self.is_poisoned() {
            true => self.termination(),
            false => self.termination.take(),
        }
    }

    /// An error of the current realm with this prototype, such as `TypeErrorPrototype`.
    #[cold]
    pub fn new_error(&self, prototype: Intrinsic, message: &str) -> Error {
        let error = Error::new(self, self.intrinsic(prototype), None);
        error.install(
            self,
            names::MESSAGE,
            JsString::new(self, message),
            Details::HIDDEN,
        );
        error
    }

    #[cold]
    pub fn type_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw(self.new_error(Intrinsic::TypeErrorPrototype, message.as_ref()))
    }

    #[cold]
    pub fn range_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw(self.new_error(Intrinsic::RangeErrorPrototype, message.as_ref()))
    }

    #[cold]
    pub fn reference_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw(self.new_error(Intrinsic::ReferenceErrorPrototype, message.as_ref()))
    }

    #[cold]
    pub fn syntax_error(&self, message: impl AsRef<str>) -> Thrown {
        self.throw(self.new_error(Intrinsic::SyntaxErrorPrototype, message.as_ref()))
    }

    /// Records up to `Error.stackTraceLimit` frames, for [`CapturedFrame::all`]; undefined if that
    /// is no number. With `above`, only those that called that function.
    pub fn capture_stack(&self, above: Option<Object>) -> Value {
        let limit = self
            .intrinsic(Intrinsic::Error)
            .own_data(self, names::STACK_TRACE_LIMIT)
            .and_then(Value::as_number);
        let Some(limit) = limit else {
            return Value::UNDEFINED;
        };
        let mut skipped = above.and_then(Object::call_site);
        let mut words = Vec::with_capacity(64);
        self.for_each_activation(|activation| {
            let site = activation.site;
            if skipped.is_some() {
                skipped.take_if(|skipped| *skipped == site);
                return ControlFlow::Continue(());
            }
            if words.len() / CapturedFrame::WORDS as usize >= limit as usize {
                return ControlFlow::Break(());
            }
            let is_builtin = site.has_flag(site_flags::NATIVE | site_flags::SELF_HOSTED);
            if !is_builtin
                || site.native_function().is_some() && site.holder_intrinsic() != Intrinsic::Natives
            {
                let frame = CapturedFrame {
                    site,
                    function: activation.function,
                    receiver: activation.receiver.or_undefined(),
                    offset: activation.offset,
                    kind: if activation.is_construct {
                        FrameKind::Construct
                    } else {
                        FrameKind::Call
                    },
                };
                words.extend(frame.words());
            }
            ControlFlow::Continue(())
        });
        let mut awaited = self.root(Root::RunningJob);
        while skipped.is_none()
            && words.len() / (CapturedFrame::WORDS as usize) < limit as usize
            && let Some(generator) = (self.library.awaiting)(awaited)
            && let Ok(point) = generator.point().try_into()
        {
            let frame = CapturedFrame {
                site: generator.function().expect::<Function>().site(),
                function: generator.function(),
                receiver: generator.registers().get(1).or_undefined(),
                offset: point,
                kind: FrameKind::Awaiting,
            };
            words.extend(frame.words());
            awaited = generator.into();
        }
        FixedArray::from_values(self, &words).into()
    }
}

impl Realm {
    /// What an error has as its `stack`.
    pub fn stack_accessors(self, isolate: &Isolate) -> AccessorPair {
        self.cached(Cached::StackAccessors, || {
            AccessorPair::new(
                isolate,
                self.intrinsic(isolate, Intrinsic::StackGetter).into(),
                self.intrinsic(isolate, Intrinsic::StackSetter).into(),
            )
        })
    }
}

impl Error {
    /// An error with a stack, which leaves out `above` and what it called.
    pub fn new(isolate: &Isolate, prototype: Object, above: Option<Object>) -> Self {
        let shape = Shape::root(
            isolate,
            prototype,
            Blueprint::new(InstanceType::Error).in_object(4),
        );
        let error = Self::assume(
            Object::allocate(
                isolate,
                shape.with_property(
                    isolate,
                    names::STACK,
                    Details::ACCESSOR | Details::CONFIGURABLE,
                ),
            )
            .into(),
        );
        error.set_field(0, isolate.realm().stack_accessors(isolate));
        error.set_stack(isolate.capture_stack(above));
        error
    }
}
