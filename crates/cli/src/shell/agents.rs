//! `$262.agent`: scripts in isolates and threads of their own, which share memory with the first.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use upshift::internal::runtime::*;
use upshift_bytecode::Text;

use super::event_loop;
use super::run::report_uncaught;
use super::{now, or_throw, with_methods};
use crate::report;

/// Room for the engine's default stack limit, and what lies beyond it.
const STACK_SIZE: usize = 4 << 20;

static METHODS: &[NativeFunction] = &[
    NativeFunction::new("start", 1, start),
    NativeFunction::new("broadcast", 2, broadcast),
    NativeFunction::new("receiveBroadcast", 1, receive_broadcast),
    NativeFunction::new("report", 1, |isolate, call| {
        let text = call.argument(0).to_flat(isolate)?.units(isolate).into();
        REPORTS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push_back(text);
        Ok(Value::UNDEFINED)
    }),
    NativeFunction::new("getReport", 0, |isolate, _| {
        let text = REPORTS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop_front();
        Ok(text.map_or(Value::NULL, |text| {
            JsString::from_units(isolate, (&text).into()).into()
        }))
    }),
    NativeFunction::new("leaving", 0, |isolate, _| {
        isolate.extension::<Links>().inbox.take();
        Ok(Value::UNDEFINED)
    }),
    NativeFunction::new("sleep", 1, |isolate, call| {
        let seconds = call.argument(0).to_number(isolate)? / 1e3;
        std::thread::sleep(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        Ok(Value::UNDEFINED)
    }),
    NativeFunction::new("monotonicNow", 0, now),
];

static REPORTS: Mutex<VecDeque<Text>> = Mutex::new(VecDeque::new());

#[derive(Clone, Copy)]
enum Payload {
    Int32(i32),
    BigInt(i64),
}

type Message = (SharedMemory, Payload);

#[derive(Default)]
struct Links {
    /// To the agents that this one started.
    outboxes: RefCell<Vec<SyncSender<Message>>>,
    /// From the one that started it.
    inbox: RefCell<Option<Receiver<Message>>>,
}

pub fn create(isolate: &Isolate) -> Object {
    with_methods(isolate, Object::new(isolate), METHODS)
}

fn start(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let source: Text = call.argument(0).to_flat(isolate)?.units(isolate).into();
    // Without a buffer, a broadcast lasts until each agent has taken it.
    let (outbox, inbox) = sync_channel(0);
    let options = isolate.options.clone();
    let stack_size = STACK_SIZE + options.stack_size.unwrap_or(0);
    let started = upshift::internal::new_isolate(options).and_then(|mut agent| {
        agent.extension::<Links>().inbox.replace(Some(inbox));
        std::thread::Builder::new()
            .stack_size(stack_size)
            .spawn(move || {
                agent.enter(|agent| {
                    let ran = run(agent, source).map(|()| 0);
                    _ = ran.or_else(|thrown| report_uncaught(agent, thrown));
                    agent
                        .take_termination()
                        .map(|why| report::stopped(&why.into()))
                })
            })
    });
    or_throw(
        isolate,
        started.map_err(|error| format!("cannot start an agent: {error}")),
    )?;
    isolate
        .extension::<Links>()
        .outboxes
        .borrow_mut()
        .push(outbox);
    Ok(Value::UNDEFINED)
}

fn run(isolate: &mut Isolate, source: Text) -> JsResult<()> {
    super::run::install_common_globals(isolate);
    super::install(isolate, None);
    isolate.run_script(source, JsString::new(isolate, "[agent]").into())?;
    event_loop::run(isolate, false)
}

fn broadcast(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let buffer = call.argument(0).cast::<ArrayBuffer>();
    let Some(memory) = buffer.and_then(|buffer| buffer.shared_memory(isolate)) else {
        return Err(isolate.type_error("Only a SharedArrayBuffer can be broadcast"));
    };
    let payload = match call.argument(1).cast::<BigInt>() {
        Some(bigint) => Payload::BigInt(bigint.to_u64_wrapping() as i64),
        None => Payload::Int32(call.argument(1).to_int32(isolate)?),
    };
    let mut outboxes = isolate.extension::<Links>().outboxes.borrow_mut();
    outboxes.retain(|outbox| outbox.send((memory.clone(), payload)).is_ok());
    Ok(Value::UNDEFINED)
}

fn receive_broadcast(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let callback = call.argument(0).require_callable(isolate)?;
    let message = isolate
        .extension::<Links>()
        .inbox
        .borrow()
        .as_ref()
        .and_then(|inbox| inbox.recv().ok());
    let (memory, payload) = or_throw(
        isolate,
        message.ok_or_else(|| "no agent can broadcast to this one".into()),
    )?;
    let prototype = isolate.intrinsic(Intrinsic::SharedArrayBufferPrototype);
    let payload = match payload {
        Payload::Int32(number) => Value::integer(isolate, number),
        Payload::BigInt(number) => BigInt::from_i128(isolate, number.into()).into(),
    };
    let buffer = ArrayBuffer::from_shared(isolate, prototype, memory);
    callback.call(isolate, Value::UNDEFINED, &[buffer.into(), payload])
}
