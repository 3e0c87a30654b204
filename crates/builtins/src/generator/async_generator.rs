//! Async generators: each call is a request in a queue, and one request is served at a time.

use upshift_abi::layout::generator_state::{DONE, RUNNING};
use upshift_runtime::*;

use super::{Mode, link, resume};
use crate::promise::{self, Settlement, attempt};

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    link("constructor", Intrinsic::AsyncGeneratorFunctionPrototype),
    Property::method("next", 1, |isolate, call| {
        request(isolate, call, Mode::Next)
    }),
    Property::method("return", 1, |isolate, call| {
        request(isolate, call, Mode::Return)
    }),
    Property::method("throw", 1, |isolate, call| {
        request(isolate, call, Mode::Throw)
    }),
    Property::to_string_tag("AsyncGenerator"),
]])
.inheriting(Intrinsic::AsyncIteratorPrototype);

/// The point of a generator that has not started.
const START: i32 = 0;

// The items of a generator's driver. It is busy while it has a first request.
const FIRST: u32 = 0;
const LAST: u32 = 1;
const HAS_AWAITED: u32 = 2;

// The items of a request.
const NEXT: u32 = 0;
const MODE: u32 = 1;
const VALUE: u32 = 2;
const PROMISE: u32 = 3;

#[derive(Clone, Copy)]
pub struct Queue {
    generator: Generator,
    state: FixedArray,
}

fn request(isolate: &mut Isolate, call: &Call, mode: Mode) -> JsResult<Value> {
    let promise = promise::new_promise(isolate);
    let Some(generator) = call
        .this
        .cast::<Generator>()
        .filter(|generator| !generator.driver().is_smi())
    else {
        promise::settle(
            isolate,
            promise,
            Err(isolate.catch(call.incompatible_receiver(isolate))?),
        );
        return Ok(promise.into());
    };
    if generator.driver().is_undefined() {
        generator.set_driver(FixedArray::filled(isolate, 3, Value::FALSE).into());
    }
    let queue = Queue {
        generator,
        state: generator.driver().expect(),
    };
    let request = FixedArray::from_values(
        isolate,
        &[
            Value::FALSE,
            Value::smi(mode as i32),
            call.argument(0),
            promise.into(),
        ],
    );
    let last = queue
        .first()
        .map(|_| queue.state.get(LAST).expect::<FixedArray>());
    queue.state.set(LAST, request);
    match last {
        Some(last) => last.set(NEXT, request),
        None => {
            queue.state.set(FIRST, request);
            queue.serve(isolate)?;
        }
    }
    Ok(promise.into())
}

impl Queue {
    /// None for an async function.
    #[inline]
    pub fn of(generator: Generator) -> Option<Self> {
        Some(Self {
            generator,
            state: generator.driver().cast()?,
        })
    }

    pub fn note_await(self) {
        self.state.set(HAS_AWAITED, true);
    }

    fn first(self) -> Option<FixedArray> {
        self.state.get(FIRST).cast()
    }

    /// Goes on after an `await`: the generator's own, or that of what a finished one is to return.
    pub fn go_on(self, isolate: &mut Isolate, mode: Mode, value: Value) -> JsResult<()> {
        if self.step(isolate, mode, value)? {
            self.serve(isolate)
        } else {
            Ok(())
        }
    }

    /// Serves requests until one has to wait.
    fn serve(self, isolate: &mut Isolate) -> JsResult<()> {
        while let Some(request) = self.first() {
            let mode = [Mode::Next, Mode::Return, Mode::Throw]
                [request.get(MODE).as_smi().unwrap_or(0) as usize];
            let value = request.get(VALUE);
            if self.generator.point() == START && mode != Mode::Next {
                self.generator.set_point(DONE);
            }
            let is_complete = match mode {
                _ if self.generator.point() != DONE => self.step(isolate, mode, value)?,
                Mode::Next => self.step(isolate, mode, Value::UNDEFINED)?,
                Mode::Throw => self.step(isolate, mode, value)?,
                Mode::Return => {
                    let awaiting = super::suspend_until(isolate, self.generator, value);
                    attempt(isolate, awaiting)?.map_or_else(
                        |reason| self.step(isolate, Mode::Throw, reason),
                        |_| Ok(false),
                    )?
                }
            };
            if !is_complete {
                break;
            }
        }
        Ok(())
    }

    /// Runs the generator, if it is not done. Gives whether that completed the first request.
    fn step(self, isolate: &mut Isolate, mode: Mode, value: Value) -> JsResult<bool> {
        let mut settlement: Settlement = if mode == Mode::Throw {
            Err(value)
        } else {
            Ok(value)
        };
        if self.generator.point() != DONE {
            self.state.set(HAS_AWAITED, false);
            let result = resume(isolate, self.generator, mode, value);
            settlement = attempt(isolate, result)?;
            if settlement.is_err() || self.generator.point() == RUNNING {
                self.generator.set_point(DONE);
            } else if self.state.get(HAS_AWAITED) == Value::TRUE {
                return Ok(false);
            }
        }
        // The request stays first meanwhile, so that a `then` getter can only add to the queue.
        let request = self.first().expect("a request is being served");
        let promise = request.get(PROMISE).expect();
        match settlement {
            Ok(value) => promise::resolve(
                isolate,
                promise,
                Object::iterator_result(isolate, value, self.generator.point() == DONE).into(),
            )?,
            Err(_) => promise::settle(isolate, promise, settlement),
        }
        self.state.set(FIRST, request.get(NEXT));
        Ok(true)
    }
}
