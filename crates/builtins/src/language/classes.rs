//! Classes, methods and `super`.

use upshift_runtime::*;

use crate::common::{concatenate, display};

/// Gives the class's prototype object. `superclass` is the hole if it extends nothing.
pub fn define_class(isolate: &mut Isolate, class: Function, superclass: Value) -> JsResult<Value> {
    let parent = if superclass.is_hole() {
        isolate.intrinsic(Intrinsic::ObjectPrototype).into()
    } else if superclass.is_null() {
        Value::NULL
    } else {
        let parent = inherited_prototype(isolate, superclass)?;
        class.replace_prototype(isolate, superclass);
        parent
    };
    let prototype = Object::new_prototype(isolate, parent);
    prototype.install(isolate, names::CONSTRUCTOR, class, Details::HIDDEN);
    class.set_prototype_property(isolate, prototype.into());
    Ok(prototype.into())
}

fn inherited_prototype(isolate: &mut Isolate, superclass: Value) -> JsResult<Value> {
    if !superclass.is_constructor() {
        return Err(isolate.type_error(format!(
            "Class extends value {} is not a constructor or null",
            display(isolate, superclass)
        )));
    }
    let parent = superclass.get(isolate, names::PROTOTYPE)?;
    if !parent.is_object() && !parent.is_null() {
        return Err(isolate.type_error(format!(
            "Class extends value does not have valid prototype property {}",
            display(isolate, parent)
        )));
    }
    Ok(parent)
}

pub fn define_method(isolate: &mut Isolate, role: Role, arguments: &[Value]) -> JsResult<()> {
    let &[object, key, function, is_enumerable] = arguments else {
        unreachable!("a method is defined with four arguments");
    };
    let key = key.to_property_key(isolate)?;
    name_if_anonymous(isolate, function.expect(), key, role)?;
    let is = |wanted| (role == wanted).then_some(function);
    let descriptor = Descriptor {
        value: is(Role::Method),
        writable: is(Role::Method).map(|_| true),
        getter: is(Role::Getter),
        setter: is(Role::Setter),
        enumerable: Some(is_enumerable.to_boolean()),
        configurable: Some(true),
    };
    object
        .expect::<Object>()
        .define_property_or_throw(isolate, key, descriptor)
}

/// SetFunctionName, for a function whose name was not known when it was compiled.
pub fn name_if_anonymous(
    isolate: &mut Isolate,
    function: Function,
    key: PropertyKey,
    role: Role,
) -> JsResult<()> {
    let template = function.site().template(isolate);
    if template.is_some_and(|template| !template.name.is_empty()) {
        return Ok(());
    }
    let text = |text| JsString::new(isolate, text);
    let name = match key
        .as_symbol(isolate)
        .map(|symbol| symbol.description().as_string())
    {
        None => key.to_value(isolate).expect(),
        Some(None) => text(""),
        Some(Some(description)) if key.is_private(isolate) => description,
        Some(Some(description)) => concatenate(isolate, &[text("["), description, text("]")])?,
    };
    let prefix = match role {
        Role::Getter => "get ",
        Role::Setter => "set ",
        Role::Method | Role::Constructor => "",
    };
    let name = text(prefix).concatenate(isolate, name)?;
    function.install(isolate, names::NAME, name, Details::CONFIGURABLE);
    Ok(())
}

pub fn get_from_super(isolate: &mut Isolate, arguments: &[Value]) -> JsResult<Value> {
    let (receiver, start) = (arguments[0], arguments[1].to_object(isolate)?);
    let key = arguments[2].to_property_key(isolate)?;
    start.get_with_receiver(isolate, key, receiver)
}

pub fn set_on_super(isolate: &mut Isolate, arguments: &[Value]) -> JsResult<()> {
    let &[receiver, start, key, value, is_strict] = arguments else {
        unreachable!("SetOnSuper has five arguments");
    };
    let start = start.to_object(isolate)?;
    let key = key.to_property_key(isolate)?;
    match start.set_with_receiver(isolate, key, value, receiver)? {
        Err(refusal) if is_strict.to_boolean() => Err(refusal.throw(isolate, receiver, Some(key))),
        _ => Ok(()),
    }
}
