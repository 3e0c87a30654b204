//! One frame of a stack trace: as a line of text, and as the object that `prepareStackTrace` gets.

use upshift_runtime::*;

use crate::brand::Brand;

const ANONYMOUS: &str = "<anonymous>";

macro_rules! methods {
    ($($name:literal => |$isolate:pat_param, $frame:pat_param| $body:expr,)*) => {
        &[$(Property::method($name, 0, |isolate, call| {
            let ($frame, $isolate) = (this_frame(isolate, call)?, &*isolate);
            Ok($body.into())
        })),*]
    };
}

pub static PROTOTYPE: Declaration = Declaration::object(&[methods! {
    "getThis" => |isolate, frame| unless_strict(isolate, frame, sloppy_receiver(frame)),
    "getFunction" => |isolate, frame| unless_strict(isolate, frame, frame.function),
    "getTypeName" => |isolate, frame| text_or_null(isolate, type_name(isolate, frame)),
    "getFunctionName" => |isolate, frame| text_or_null(isolate, function_name(isolate, frame)),
    "getMethodName" => |isolate, frame| text_or_null(isolate, method_name(isolate, frame)),
    "getFileName" => |isolate, frame| file_name(isolate, frame),
    "getScriptNameOrSourceURL" => |isolate, frame| match frame.position(isolate) {
        Some((script, _)) => text_or_undefined(isolate, script_name(isolate, script)),
        None => Value::NULL,
    },
    "getLineNumber" => |isolate, frame| locate(isolate, frame.position(isolate), |at| at.line),
    "getColumnNumber" => |isolate, frame| locate(isolate, frame.position(isolate), |at| at.column),
    "getEnclosingLineNumber" => |isolate, frame| locate(isolate, function_start(isolate, frame), |at| at.line),
    "getEnclosingColumnNumber" => |isolate, frame| locate(isolate, function_start(isolate, frame), |at| at.column),
    "getPosition" => |isolate, frame| Value::integer(isolate, frame.position(isolate).map_or(0, |at| at.1)),
    "getEvalOrigin" => |isolate, frame|
        text_or_undefined(isolate, frame.site.script().and_then(|script| eval_origin(isolate, script))),
    "getPromiseIndex" => |_, _| Value::NULL,
    "isToplevel" => |isolate, frame| is_top_level(isolate, frame),
    "isEval" => |isolate, frame| is_eval(isolate, frame),
    "isConstructor" => |_, frame| frame.kind == FrameKind::Construct,
    "isNative" => |_, _| false,
    "isAsync" => |_, frame| frame.kind == FrameKind::Awaiting,
    "isPromiseAll" => |_, _| false,
    "toString" => |isolate, frame| JsString::new(isolate, &describe(isolate, frame)),
}]);

pub(super) fn create_all(isolate: &Isolate, frames: FixedArray) -> Array {
    let prototype = isolate.intrinsic(Intrinsic::CallSitePrototype);
    let sites = (0..CapturedFrame::all(frames).len()).map(|index| {
        let state = FixedArray::from_values(isolate, &[frames.into(), Value::smi(index as i32)]);
        Brand::CallSite.create(isolate, prototype, state).into()
    });
    Array::collect(
        isolate,
        isolate
            .realm()
            .array_shape(isolate, ElementsKind::PackedAny),
        sites,
    )
}

fn this_frame(isolate: &Isolate, call: &Call) -> JsResult<CapturedFrame> {
    let state: FixedArray = Brand::CallSite.this(isolate, call)?.state().expect();
    let index = state.get(1).as_smi().unwrap_or(0) as usize;
    let frame = CapturedFrame::all(state.get(0).expect()).nth(index);
    Ok(frame.expect("each call site has a frame"))
}

fn text_or_null(isolate: &Isolate, text: Option<String>) -> Value {
    text.map_or(Value::NULL, |text| JsString::new(isolate, &text).into())
}

fn text_or_undefined(isolate: &Isolate, text: Option<String>) -> Value {
    text.map_or(Value::UNDEFINED, |text| {
        JsString::new(isolate, &text).into()
    })
}

/// A function that never uses `this` has not replaced undefined with the global object.
fn sloppy_receiver(frame: CapturedFrame) -> Value {
    match frame.receiver.is_nullish() {
        true => frame.site.realm().global_this().into(),
        false => frame.receiver,
    }
}

fn script_name(isolate: &Isolate, script: Script) -> Option<String> {
    let given = || Some(script.name().as_string()?.to_rust_string(isolate));
    script.source_url(isolate).or_else(given)
}

/// Such as `eval at f (file.js:3:5)`.
fn eval_origin(isolate: &Isolate, mut script: Script) -> Option<String> {
    script.origin()?;
    let (mut text, mut depth, mut position) = (String::new(), 0, None);
    while let Some(caller) = script
        .origin()
        .filter(|_| script.source_url(isolate).is_none())
    {
        let name = Some(caller.debug_name(isolate)).filter(|name| !name.is_empty());
        text += &format!("eval at {} (", name.as_deref().unwrap_or(ANONYMOUS));
        (depth, position) = (depth + 1, Some(script.origin_position() as u32));
        script = caller.script()?;
    }
    text += script_name(isolate, script).as_deref().unwrap_or(ANONYMOUS);
    if let Some(Location { line, column }) = position.map(|at| script.locate(isolate, at)) {
        text += &format!(":{line}:{column}");
    }
    Some(text + &")".repeat(depth))
}

/// Strict code and builtins do not give away their receivers, or themselves.
fn unless_strict(isolate: &Isolate, frame: CapturedFrame, value: Value) -> Value {
    match frame.site.template(isolate) {
        Some(template) if !template.is_strict => value,
        _ => Value::UNDEFINED,
    }
}

fn file_name(isolate: &Isolate, frame: CapturedFrame) -> Value {
    frame
        .position(isolate)
        .map_or(Value::NULL, |(script, _)| script.name())
}

fn function_start(isolate: &Isolate, frame: CapturedFrame) -> Option<(Script, u32)> {
    Some((
        frame.position(isolate)?.0,
        frame.site.template(isolate)?.source.start,
    ))
}

fn locate(isolate: &Isolate, place: Option<(Script, u32)>, part: fn(Location) -> u32) -> Value {
    place.map_or(Value::NULL, |(script, position)| {
        Value::integer(isolate, part(script.locate(isolate, position)))
    })
}

fn is_eval(isolate: &Isolate, frame: CapturedFrame) -> bool {
    let script = frame.site.script();
    script.is_some_and(|script| script.contents(isolate).kind == ScriptKind::Dynamic)
}

fn is_top_level(isolate: &Isolate, frame: CapturedFrame) -> bool {
    let template = frame.site.template(isolate);
    frame.receiver.is_nullish()
        || frame.receiver == frame.site.realm().global_this().into()
        || template.is_some_and(|template| template.kind == upshift_bytecode::FunctionKind::Arrow)
}

fn own_name(isolate: &Isolate, function: Value) -> Option<String> {
    let name = function
        .as_object()?
        .own_data(isolate, names::NAME)?
        .as_string()?;
    (!name.is_empty()).then(|| name.to_rust_string(isolate))
}

fn function_name(isolate: &Isolate, frame: CapturedFrame) -> Option<String> {
    own_name(isolate, frame.function)
        .or_else(|| Some(frame.site.debug_name(isolate)).filter(|name| !name.is_empty()))
        .filter(|name| name != "anonymous" || !is_eval(isolate, frame))
        .or_else(|| is_eval(isolate, frame).then(|| "eval".into()))
}

/// The class of a method's receiver, or the receiver itself if that is a class.
fn type_name(isolate: &Isolate, frame: CapturedFrame) -> Option<String> {
    if frame.kind == FrameKind::Construct || is_top_level(isolate, frame) {
        return None;
    }
    let receiver = frame.receiver.to_object(isolate).ok()?;
    if frame.receiver.is::<Proxy>() {
        return Some("Proxy".into());
    }
    let name = frame
        .receiver
        .is_constructor()
        .then(|| own_name(isolate, frame.receiver));
    let tag = || {
        let tag = receiver.inherited_data(isolate, names::SYMBOL_TO_STRING_TAG)?;
        Some(tag.as_string()?.to_rust_string(isolate))
    };
    let class = Some(receiver.class_name(isolate)).filter(|class| class != "Object");
    name.flatten()
        .or(class)
        .or_else(tag)
        .or_else(|| Some("Object".into()))
}

/// The key under which the receiver has the function.
fn method_name(isolate: &Isolate, frame: CapturedFrame) -> Option<String> {
    let receiver = frame
        .receiver
        .as_object()
        .filter(|_| frame.function.is_object())?;
    let holds_function = |object: Object, key| {
        object
            .find_own(isolate, key)
            .is_some_and(|property| match property.accessors() {
                Some(pair) => pair.getter() == frame.function || pair.setter() == frame.function,
                None => property.value == frame.function,
            })
    };
    let chain = std::iter::successors(Some(receiver), |object| {
        object.shape().prototype().as_object()
    });
    if let Some(name) = own_name(isolate, frame.function) {
        let key = PropertyKey::from_str(isolate, &name);
        if chain.clone().any(|object| holds_function(object, key)) {
            return Some(name);
        }
    }
    chain.into_iter().find_map(|object| {
        let properties = object.named_properties(isolate).into_iter();
        let mut keys = properties
            .filter(|(name, details)| {
                !details.contains(Details::LAZY) && name.as_symbol(isolate).is_none()
            })
            .map(|(name, _)| PropertyKey::from(name));
        Some(
            keys.find(|&key| holds_function(object, key))?
                .describe(isolate),
        )
    })
}

fn describe_method(isolate: &Isolate, frame: CapturedFrame, class: &str) -> String {
    let method = method_name(isolate, frame);
    let Some(function) = function_name(isolate, frame) else {
        return format!("{class}.{}", method.as_deref().unwrap_or(ANONYMOUS));
    };
    let is_identifier = function
        .chars()
        .all(|unit| unit.is_alphanumeric() || matches!(unit, '_' | '$'));
    let alias = method
        .filter(|method| function.rsplit(['.', ' ']).next() != Some(method) && function != *method)
        .map_or_else(String::new, |method| format!(" [as {method}]"));
    if is_identifier && function != class {
        format!("{class}.{function}{alias}")
    } else {
        function + &alias
    }
}

/// What follows "at" in a stack trace.
pub(super) fn describe(isolate: &Isolate, frame: CapturedFrame) -> String {
    let prefix = if frame.kind == FrameKind::Awaiting {
        "async "
    } else {
        ""
    };
    prefix.to_owned() + &describe_call(isolate, frame)
}

fn describe_place(isolate: &Isolate, (script, position): (Script, u32)) -> String {
    let Location { line, column } = script.locate(isolate, position);
    let name = script_name(isolate, script)
        .or_else(|| Some(format!("{}, {ANONYMOUS}", eval_origin(isolate, script)?)));
    format!("{}:{line}:{column}", name.as_deref().unwrap_or(ANONYMOUS))
}

fn describe_call(isolate: &Isolate, frame: CapturedFrame) -> String {
    let place = frame
        .position(isolate)
        .map_or(ANONYMOUS.into(), |place| describe_place(isolate, place));
    match (type_name(isolate, frame), function_name(isolate, frame)) {
        (Some(class), _) => format!("{} ({place})", describe_method(isolate, frame, &class)),
        (_, name) if frame.kind == FrameKind::Construct => {
            format!("new {} ({place})", name.as_deref().unwrap_or(ANONYMOUS))
        }
        (_, Some(name)) => format!("{name} ({place})"),
        (_, None) => place,
    }
}
