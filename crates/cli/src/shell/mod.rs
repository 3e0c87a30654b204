//! `--shell`: the engine alone, with the globals of V8's `d8` and none of Node's.

mod agents;
mod console;
mod event_loop;
mod files;
mod inspect;
mod modules;
mod realms;
mod run;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Instant;

use upshift::internal::runtime::*;

pub use self::run::run;
use crate::output::Stream;

static FUNCTIONS: &[NativeFunction] = &[
    NativeFunction::new("print", 0, |isolate, call| {
        print(isolate, call, Stream::Out)
    }),
    NativeFunction::new("printErr", 0, |isolate, call| {
        print(isolate, call, Stream::Error)
    }),
    NativeFunction::new("load", 1, load),
    NativeFunction::new("read", 2, read),
    NativeFunction::new("readbuffer", 1, read_buffer),
    NativeFunction::new("quit", 1, quit),
];

static COLLECT: &[NativeFunction] = &[NativeFunction::new("gc", 0, |isolate, _| {
    isolate.collect(Collection::Major);
    Ok(Value::UNDEFINED)
})];

static PERFORMANCE: &[NativeFunction] = &[NativeFunction::new("now", 0, now)];

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Gives an object some methods, and gives it back.
pub fn with_methods(
    isolate: &Isolate,
    object: Object,
    methods: &'static [NativeFunction],
) -> Object {
    for method in methods {
        define(
            isolate,
            object,
            method.name,
            Function::native(isolate, method, Value::UNDEFINED),
        );
    }
    object
}

pub fn define(isolate: &Isolate, object: Object, name: &str, value: impl Into<Value>) {
    object.install(
        isolate,
        PropertyKey::from_str(isolate, name),
        value,
        Details::HIDDEN,
    );
}

/// Gives the current realm's `$262`.
pub fn install(isolate: &Isolate, arguments: Option<&[String]>) -> Object {
    LazyLock::force(&START);
    let global = with_methods(isolate, isolate.realm().global_object(), FUNCTIONS);
    define(
        isolate,
        global,
        "performance",
        with_methods(isolate, Object::new(isolate), PERFORMANCE),
    );
    if let Some(arguments) = arguments {
        let shape = isolate
            .realm()
            .array_shape(isolate, ElementsKind::PackedAny);
        let words = arguments
            .iter()
            .map(|word| JsString::new(isolate, word).into());
        define(
            isolate,
            global,
            "arguments",
            Array::collect(isolate, shape, words),
        );
    }
    realms::install(isolate)
}

fn print(isolate: &mut Isolate, call: &Call, stream: Stream) -> JsResult<Value> {
    let (mut line, mut charge) = (String::new(), Charge::default());
    for (index, &value) in call.arguments.iter().enumerate() {
        line.push_str(if index == 0 { "" } else { " " });
        line += &if value.is::<Symbol>() {
            value.describe(isolate)
        } else {
            value.to_string(isolate)?.to_rust_string(isolate)
        };
        isolate.check_termination()?;
        charge.raise_to(isolate, line.len())?;
    }
    stream.print(isolate, line)
}

fn path_of(isolate: &mut Isolate, value: Value) -> JsResult<PathBuf> {
    Ok(value.to_string(isolate)?.to_rust_string(isolate).into())
}

fn or_throw<T>(isolate: &Isolate, result: Result<T, String>) -> JsResult<T> {
    result.map_err(|problem| isolate.throw(isolate.new_error(Intrinsic::ErrorPrototype, &problem)))
}

fn load(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let name = call.argument(0).to_string(isolate)?.into();
    let path = path_of(isolate, name)?;
    let source = or_throw(isolate, files::read_source(&path))?;
    isolate.run_script(source, name)
}

fn read_buffer(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let path = path_of(isolate, call.argument(0))?;
    let bytes = or_throw(isolate, files::read_bytes(&path))?;
    let prototype = isolate.intrinsic(Intrinsic::ArrayBufferPrototype);
    let buffer = ArrayBuffer::new(isolate, prototype, bytes.len(), None)?;
    let places = buffer.bytes(isolate).iter();
    places.zip(bytes).for_each(|(place, byte)| place.set(byte));
    Ok(buffer.into())
}

fn read(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mode = call.argument(1).as_string();
    if mode.is_some_and(|mode| mode.to_rust_string(isolate) == "binary") {
        return read_buffer(isolate, call);
    }
    let path = path_of(isolate, call.argument(0))?;
    let text = or_throw(isolate, files::read_text(&path))?;
    JsString::try_new(isolate, &text).map(Value::from)
}

fn quit(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let status = call.argument(0).to_int32(isolate)?;
    Err(isolate.terminate(Termination::Exit(status)))
}

fn now(isolate: &mut Isolate, _: &Call) -> JsResult<Value> {
    Ok(Value::number(isolate, START.elapsed().as_secs_f64() * 1e3))
}
