//! `WeakRef`.

use upshift_runtime::*;

use super::require_key;
use crate::common::create_instance;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("WeakRef", 1, construct),
    &[&[Property::prototype(Intrinsic::WeakRefPrototype)]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::WeakRef),
    Property::method("deref", 0, |isolate, call| {
        match call.this_as::<WeakRef>(isolate)?.target() {
            cleared if cleared.is_smi() => Ok(Value::UNDEFINED),
            target => keep_during_job(isolate, target).map(|()| target),
        }
    }),
    Property::to_string_tag("WeakRef"),
]]);

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    call.require_new(isolate)?;
    require_key(isolate, call.argument(0), "Invalid WeakRef: target")?;
    let reference: WeakRef = create_instance(isolate, call, Intrinsic::WeakRefPrototype)?;
    reference.set_target(call.argument(0));
    keep_during_job(isolate, call.argument(0)).map(|()| reference.into())
}

/// AddToKeptObjects.
fn keep_during_job(isolate: &mut Isolate, target: Value) -> JsResult<()> {
    let kept = isolate
        .root(Root::KeptObjects)
        .cast()
        .map_or_else(|| SetTable::new(isolate), OrderedTable);
    let kept = kept.insert(isolate, HashedKey::new(isolate, target), target)?;
    isolate.set_root(Root::KeptObjects, kept.0);
    Ok(())
}
