//! `Function`, and bound functions.

use upshift_abi::stub::Stub;
use upshift_runtime::*;

use crate::common::prototype_for;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Function", 1, |isolate, call| {
        create_dynamic(isolate, call, "function", Intrinsic::FunctionPrototype)
    }),
    &[&[Property::prototype(Intrinsic::FunctionPrototype)]],
);

pub static PROTOTYPE: Declaration = Declaration::function(
    NativeFunction::new("", 0, |_, _| Ok(Value::UNDEFINED)),
    &[&[
        restricted("arguments"),
        restricted("caller"),
        Property::intrinsic("constructor", Intrinsic::Function),
        Property::method("apply", 2, apply),
        Property::method("bind", 1, bind),
        stub("call", 1, Stub::FunctionCall),
        Property::method("toString", 0, to_string),
        Property::method("@@hasInstance", 1, |isolate, call| {
            call.this
                .ordinary_has_instance(isolate, call.argument(0))
                .map(Value::from)
        })
        .with(Details::empty()),
    ]],
)
.inheriting(Intrinsic::ObjectPrototype);

pub static THROW_TYPE_ERROR: Declaration = Declaration::function(
    NativeFunction::new("", 0, |isolate, _| {
        Err(isolate.type_error(
            "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode \
             functions or the arguments objects for calls to them",
        ))
    }),
    &[],
);

const fn restricted(key: &'static str) -> Property {
    let accessors = Initial::Computed(|isolate, realm| realm.throwing_accessors(isolate).into());
    Property::new(key, accessors).with(Details::ACCESSOR.union(Details::CONFIGURABLE))
}

const fn stub(name: &'static str, length: u32, stub: Stub) -> Property {
    let function = NativeFunction {
        name,
        length,
        role: Role::Method,
        body: Body::Stub(stub),
    };
    Property::new(name, Initial::Function(function))
}

/// CreateDynamicFunction. `keywords` start its source, as `async function*` does.
pub fn create_dynamic(
    isolate: &mut Isolate,
    call: &Call,
    keywords: &str,
    default_prototype: Intrinsic,
) -> JsResult<Value> {
    let (body, parameters) = call.arguments.split_last().unzip();
    let mut source = StringBuilder::new();
    source.push_str(keywords);
    source.push_str(" anonymous(");
    for (index, parameter) in parameters.unwrap_or_default().iter().enumerate() {
        source.push_str(if index == 0 { "" } else { "," });
        let parameter = parameter.to_string(isolate)?;
        source.push_string(isolate, parameter)?;
    }
    let parameters_end = source.len() as u32 + 1;
    source.push_str("\n) {\n");
    if let Some(body) = body {
        let body = body.to_string(isolate)?;
        source.push_string(isolate, body)?;
    }
    source.push_str("\n}");
    let source = source.finish(isolate)?;
    let function = isolate.compile_dynamic_function(source, parameters_end)?;
    let prototype = prototype_for(isolate, call, default_prototype)?;
    function.replace_prototype(isolate, prototype.into());
    Ok(function.into())
}

/// `Stub::FunctionApply` serves every call that can succeed.
fn apply(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    Err(match call.this.is_callable() {
        true => isolate.type_error("CreateListFromArrayLike called on non-object"),
        false => isolate.type_error(format!(
            "Function.prototype.apply was called on {}, which is not a function",
            call.this.describe(isolate)
        )),
    })
}

fn to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if !call.this.is_callable() {
        return Err(
            isolate.type_error("Function.prototype.toString requires that 'this' be a Function")
        );
    }
    let Some(function) = call.this.cast::<Function>() else {
        return Ok(JsString::new(isolate, "function () { [native code] }").into());
    };
    Ok(match function.source_text(isolate) {
        Some(source) => JsString::from_units(isolate, source),
        None => JsString::new(isolate, &function.native_text(isolate)),
    }
    .into())
}

/// Only `new` gets here: `Stub::CallBound` serves calls.
static BOUND: NativeFunction = NativeFunction::new("", 0, |isolate, call| {
    let bound: BoundFunction = call.callee.as_value().expect();
    let new_target = match call.new_target {
        Some(target) if target != call.callee => target.into(),
        _ => bound.target(),
    };
    isolate.check_stack()?;
    let arguments = bound
        .arguments()
        .iter()
        .chain(call.arguments.iter().copied());
    isolate.with_slice(arguments, |isolate, arguments| {
        Ok(bound
            .target()
            .construct(isolate, arguments, new_target)?
            .into())
    })
});

fn bind(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let Some(target) = call.this.as_object().filter(|_| call.this.is_callable()) else {
        return Err(isolate.type_error("Bind must be called on a function"));
    };
    if let Some(shape) = BoundFunction::lazy_shape(isolate, target) {
        return Ok(new_bound(isolate, shape, call).into());
    }
    let prototype = target.get_prototype_of(isolate)?;
    let length = match target.get_own_property(isolate, names::LENGTH)? {
        Some(_) if call.this.is::<Proxy>() => target.get(isolate, names::LENGTH)?,
        Some(property) => property.read(isolate, call.this)?,
        None => Value::ZERO,
    };
    let unbound = length.as_number().unwrap_or(0.0) - call.rest(1).len() as f64;
    let length = if unbound >= 1.0 { unbound.trunc() } else { 0.0 };
    let mut name: JsString = names::BOUND_PREFIX.to_value(isolate).expect();
    if let Some(target_name) = target.get(isolate, names::NAME)?.as_string() {
        name = name.concatenate(isolate, target_name)?;
    }

    let flags = target.shape().flags() & (ShapeFlags::CALLABLE | ShapeFlags::CONSTRUCTOR);
    let blueprint = Blueprint::new(InstanceType::BoundFunction)
        .flags(flags)
        .in_object(2);
    let shape = Shape::root(isolate, prototype, blueprint)
        .with_property(isolate, names::LENGTH, Details::CONFIGURABLE)
        .with_property(isolate, names::NAME, Details::CONFIGURABLE);
    let bound = new_bound(isolate, shape, call);
    bound.set_field(0, Value::number(isolate, length));
    bound.set_field(1, name);
    Ok(bound.into())
}

#[inline]
fn new_bound(isolate: &Isolate, shape: Shape, call: &Call) -> BoundFunction {
    let site = ClosureSite::of_native(isolate, isolate.realm(), &BOUND);
    site.enter_through(isolate, Stub::CallBound);
    let bound: BoundFunction = Object::allocate(isolate, shape).as_value().expect();
    bound.set_site(site);
    bound.set_target(call.this);
    bound.set_receiver(call.argument(0));
    bound.set_arguments(FixedArray::from_values(isolate, call.rest(1)));
    bound
}
