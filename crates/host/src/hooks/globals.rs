//! Node's globals. Each starts as an accessor that loads its module and then becomes a plain
//! property, so that the optimiser sees a constant.

use upshift::internal::runtime::*;
use upshift::{Context, Result, internal};

use crate::library;

/// Which part of a module a global is.
#[derive(Clone, Copy)]
enum Source {
    Export(&'static str),
    Whole(&'static str),
    /// The whole of the module with the global's own name.
    Namesake,
}

use Source::{Export, Namesake, Whole};

/// Where they come from, whether they are enumerable, and their names.
type Group = (Source, bool, &'static str);

#[rustfmt::skip]
static GROUPS: &[Group] = &[
    (Namesake, false, "console process"),
    (Export("buffer"), false, "Buffer Blob File"),
    (Export("buffer"), true, "atob btoa"),
    (Export("timers"), true, "clearImmediate setImmediate clearInterval clearTimeout setInterval setTimeout"),
    (Export("internal/loop/ticks"), true, "queueMicrotask"),
    (Export("internal/web/clone"), true, "structuredClone"),
    (Export("internal/web/crypto"), true, "crypto"),
    (Export("internal/web/encoding"), false, "TextEncoder TextDecoder"),
    (Export("internal/web/events"), false, "Event EventTarget CustomEvent"),
    (Export("internal/web/abort"), false, "AbortController AbortSignal"),
    (Export("internal/web/messaging"), false, "MessageChannel MessagePort MessageEvent"),
    (Export("internal/web/navigator"), true, "navigator"),
    (Export("stream/web"), false, "ReadableStream ReadableStreamDefaultReader WritableStream WritableStreamDefaultWriter \
        TransformStream TextEncoderStream TextDecoderStream ByteLengthQueuingStrategy CountQueuingStrategy"),
    (Export("internal/web/unsupported"), true, "fetch"),
    (Export("internal/web/unsupported"), false, "FormData Headers Request Response WebSocket"),
    (Whole("internal/web/exception"), false, "DOMException"),
    (Whole("internal/web/url"), false, "URL"),
    (Export("internal/web/search_params"), false, "URLSearchParams"),
    (Export("perf_hooks"), true, "performance"),
    (Export("perf_hooks"), false, "Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver"),
    // From here on, only for code that has no file.
    (Export("internal/modules/evaluation"), true, "require module exports __filename __dirname"),
    (Namesake, false, "assert async_hooks buffer child_process crypto events fs os path perf_hooks querystring \
        readline stream string_decoder timers tty url util v8 vm zlib"),
];

const GROUPS_WITHOUT_A_FILE: usize = 2;

static GET: NativeFunction = NativeFunction::new("get", 0, |isolate, call| {
    let (name, (source, is_enumerable, _)) = captured(call);
    let text = name.expect::<JsString>().to_rust_string(isolate);
    let js = internal::context(isolate);
    let loaded = match source {
        Namesake => library::require(js, &text),
        Whole(module) => library::require(js, module),
        Export(module) => library::require(js, module)
            .and_then(|exports| exports.to::<upshift::Object>(js)?.get(js, &text)),
    };
    let loaded = loaded.map_err(|error| internal::throw(isolate, error))?;
    let value = internal::open(isolate, &loaded)?;
    // The program may have kept this getter, and since put something else in its place.
    let (global, key) = (
        isolate.realm().global_object(),
        name.to_property_key(isolate)?,
    );
    let current = global
        .find_own(isolate, key)
        .and_then(OwnProperty::accessors);
    if current.is_some_and(|pair| pair.getter() == call.callee.into()) {
        settle(isolate, global, key, value, is_enumerable)?;
    }
    Ok(value)
});

static SET: NativeFunction = NativeFunction::new("set", 1, |isolate, call| {
    let (name, (_, is_enumerable, _)) = captured(call);
    let holder = call.this.as_object();
    let holder = holder.unwrap_or_else(|| isolate.realm().global_object());
    let key = name.to_property_key(isolate)?;
    settle(isolate, holder, key, call.argument(0), is_enumerable)?;
    Ok(Value::UNDEFINED)
});

fn captured(call: &Call) -> (Value, Group) {
    let captured: FixedArray = call.captured().expect();
    let group = captured.get(1).as_smi().expect("it is an index");
    (captured.get(0), GROUPS[group as usize])
}

fn enumerable_if(is_enumerable: bool) -> Details {
    if is_enumerable {
        Details::ENUMERABLE
    } else {
        Details::empty()
    }
}

/// It does nothing to a frozen global object, whose accessors then stay.
fn settle(
    isolate: &mut Isolate,
    holder: Object,
    key: PropertyKey,
    value: Value,
    is_enumerable: bool,
) -> JsResult<()> {
    let descriptor = Descriptor::data(value, Details::HIDDEN | enumerable_if(is_enumerable));
    holder
        .define_own_property(isolate, key, descriptor)
        .map(drop)
}

/// Code from `-e`, standard input or the REPL also gets `require` and the builtin modules.
pub fn install_globals(js: &mut Context, has_no_file: bool) -> Result<()> {
    let count = GROUPS.len()
        - if has_no_file {
            0
        } else {
            GROUPS_WITHOUT_A_FILE
        };
    internal::enter(js, |isolate| {
        let global = isolate.realm().global_object();
        let key = PropertyKey::from_str(isolate, "global");
        global.install(isolate, key, global, Details::PLAIN);
        let tag = key.to_value(isolate);
        global.install(
            isolate,
            names::SYMBOL_TO_STRING_TAG,
            tag,
            Details::CONFIGURABLE,
        );
        for (index, &(_, is_enumerable, names)) in (0..).zip(&GROUPS[..count]) {
            let details = Details::ACCESSOR | Details::CONFIGURABLE | enumerable_if(is_enumerable);
            for name in names.split(' ') {
                let key = PropertyKey::from_str(isolate, name);
                let captured = [key.to_value(isolate), Value::smi(index)];
                let captured = FixedArray::from_values(isolate, &captured);
                let [get, set] =
                    [&GET, &SET].map(|native| Function::native(isolate, native, captured).into());
                global.install(isolate, key, AccessorPair::new(isolate, get, set), details);
            }
        }
        Ok(())
    })
}
