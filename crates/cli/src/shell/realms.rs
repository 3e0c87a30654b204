//! `d8`'s `Realm`, and the `$262` that the conformance suite asks of a host.

use std::cell::RefCell;

use upshift::internal::runtime::*;

use super::{define, with_methods};

static REALM: &[NativeFunction] = &[
    NativeFunction::new("create", 0, create),
    NativeFunction::new("createAllowCrossRealmAccess", 0, create),
    NativeFunction::new("global", 1, |isolate, call| {
        Ok(numbered(isolate, call)?.1.global_object().into())
    }),
    NativeFunction::new("eval", 2, |isolate, call| {
        let (_, realm) = numbered(isolate, call)?;
        isolate.in_realm(realm, |isolate| evaluate(isolate, call.argument(1)))
    }),
    NativeFunction::new("dispose", 1, |isolate, call| {
        let (id, _) = numbered(isolate, call)?;
        isolate.extension::<Realms>().0.borrow_mut()[id]
            .take()
            .map(|realm| isolate.release(realm));
        Ok(Value::UNDEFINED)
    }),
];

static TEST262: &[NativeFunction] = &[
    NativeFunction::new("createRealm", 0, |isolate, _| {
        Ok(new_realm(isolate).1.into())
    }),
    NativeFunction::new("evalScript", 1, |isolate, call| {
        evaluate(isolate, call.argument(0))
    }),
    NativeFunction::new("detachArrayBuffer", 1, |isolate, call| {
        let buffer = call
            .argument(0)
            .cast::<ArrayBuffer>()
            .filter(|buffer| !buffer.is_shared());
        buffer
            .ok_or_else(|| isolate.type_error("Only an ArrayBuffer can be detached"))?
            .detach(isolate);
        Ok(Value::NULL)
    }),
    NativeFunction::new("gc", 0, |isolate, _| {
        isolate.collect(Collection::Major);
        Ok(Value::UNDEFINED)
    }),
];

/// It is made when it is first read, since optimised code is faster while there is none.
static GET_DOCUMENT_ALL: NativeFunction = NativeFunction::new("IsHTMLDDA", 0, |isolate, call| {
    let function = document_all(isolate);
    if let Some(holder) = call.this.as_object() {
        let key = PropertyKey::from_str(isolate, "IsHTMLDDA");
        holder.define_property_or_throw(
            isolate,
            key,
            Descriptor::data(function.into(), Details::HIDDEN),
        )?;
    }
    Ok(function.into())
});
static DOCUMENT_ALL: NativeFunction = NativeFunction::new("IsHTMLDDA", 0, |_, _| Ok(Value::NULL));

/// By the numbers that `Realm.create` gives. The first realm is 0.
#[derive(Default)]
struct Realms(RefCell<Vec<Option<Retained>>>);

/// Gives the current realm's `$262`.
pub fn install(isolate: &Isolate) -> Object {
    let realm = isolate.realm();
    let mut realms = isolate.extension::<Realms>().0.borrow_mut();
    if realms.is_empty() {
        realms.push(Some(isolate.retain(realm)));
    }
    let (global, test262) = (
        realm.global_object(),
        with_methods(isolate, Object::new(isolate), TEST262),
    );
    define(
        isolate,
        global,
        "Realm",
        with_methods(isolate, Object::new(isolate), REALM),
    );
    define(isolate, global, "$262", test262);
    define(isolate, test262, "global", global);
    define(isolate, test262, "agent", super::agents::create(isolate));
    let getter = Function::native(isolate, &GET_DOCUMENT_ALL, Value::UNDEFINED);
    test262.install(
        isolate,
        PropertyKey::from_str(isolate, "IsHTMLDDA"),
        AccessorPair::new(isolate, getter.into(), Value::UNDEFINED),
        Details::ACCESSOR | Details::CONFIGURABLE,
    );
    test262
}

/// A function that passes for undefined, as `document.all` does.
fn document_all(isolate: &Isolate) -> Function {
    let blueprint = Blueprint::new(InstanceType::Function)
        .flags(ShapeFlags::CALLABLE | ShapeFlags::UNDETECTABLE);
    let function: Function = Object::allocate(
        isolate,
        Shape::root(
            isolate,
            isolate.intrinsic(Intrinsic::ObjectPrototype),
            blueprint,
        ),
    )
    .as_value()
    .expect();
    function.set_site(ClosureSite::of_native(
        isolate,
        isolate.realm(),
        &DOCUMENT_ALL,
    ));
    function
}

fn new_realm(isolate: &mut Isolate) -> (Realm, Object) {
    let realm = Realm::new(isolate);
    isolate.in_realm(realm, |isolate| {
        super::run::install_common_globals(isolate);
        (realm, super::install(isolate, None))
    })
}

fn create(isolate: &mut Isolate, _: &Call) -> JsResult<Value> {
    let (realm, _) = new_realm(isolate);
    let mut realms = isolate.extension::<Realms>().0.borrow_mut();
    realms.push(Some(isolate.retain(realm)));
    Ok(Value::integer(isolate, realms.len() - 1))
}

fn numbered(isolate: &mut Isolate, call: &Call) -> JsResult<(usize, Realm)> {
    let id = call.argument(0).to_uint32(isolate)? as usize;
    let realm = isolate
        .extension::<Realms>()
        .0
        .borrow()
        .get(id)
        .and_then(|realm| Some(isolate.retained(realm.as_ref()?).expect()));
    Ok((
        id,
        realm.ok_or_else(|| isolate.type_error("Invalid realm index"))?,
    ))
}

fn evaluate(isolate: &mut Isolate, source: Value) -> JsResult<Value> {
    let source = source.to_flat(isolate)?.units(isolate).into();
    isolate.run_script(source, Value::UNDEFINED)
}
