//! Entries for variables that live in property cells.

use upshift_abi::feedback::{access, global};

use super::throw_uninitialized;
use crate::cache::Slot;
use crate::*;

/// The binding of a module or of the builtins, or else a script-level one, and if it is mutable.
fn find_lexical(isolate: &Isolate, slot: Slot) -> Option<(PropertyCell, bool)> {
    slot.set(global::HAS_RUN, Value::MEGAMORPHIC);
    let vector = slot.vector();
    let script = vector.site().script().expect("a site has its script");
    let own = script
        .bindings()
        .and_then(|bindings| bindings.binding(isolate, slot.name()));
    assert!(
        own.is_some() || !script.is_builtin(isolate),
        "a builtin uses the unknown name {}",
        PropertyKey::from(slot.name()).describe(isolate)
    );
    own.or_else(|| vector.realm().lexicals().binding(isolate, slot.name()))
}

fn not_defined(isolate: &Isolate, name: Name) -> Thrown {
    isolate.reference_error(format!(
        "{} is not defined",
        PropertyKey::from(name).describe(isolate)
    ))
}

pub(super) fn load_global(isolate: &mut Isolate, slot: Slot) -> JsResult<Value> {
    let (name, global) = (slot.name(), slot.vector().realm().global_object());
    if let Some((cell, _)) = find_lexical(isolate, slot).or_else(|| global.binding(isolate, name)) {
        slot.set(global::CELL, cell);
        let value = cell.get(isolate);
        return if value.is_hole() {
            throw_uninitialized(isolate, name.to_value(isolate))
        } else {
            Ok(value)
        };
    }
    if !global.has_property(isolate, name)? {
        return if slot.has_mode(access::INSIDE_TYPEOF) {
            Ok(Value::UNDEFINED)
        } else {
            Err(not_defined(isolate, name))
        };
    }
    global.get(isolate, name)
}

pub(super) fn store_global(isolate: &mut Isolate, value: Value, slot: Slot) -> JsResult<Value> {
    let (name, global) = (slot.name(), slot.vector().realm().global_object());
    if let Some((cell, is_mutable)) = find_lexical(isolate, slot) {
        if !slot.has_mode(access::DEFINE) {
            if cell.get(isolate).is_hole() {
                return throw_uninitialized(isolate, name.to_value(isolate));
            }
            if !is_mutable {
                return Err(isolate.type_error("Assignment to constant variable."));
            }
            slot.set(global::CELL, cell);
        }
        cell.set(isolate, value);
        return Ok(value);
    }
    if let Some((cell, true)) = global.binding(isolate, name) {
        slot.set(global::CELL, cell);
        cell.set(isolate, value);
        return Ok(value);
    }
    let is_strict = slot.has_mode(access::STRICT);
    if is_strict && !global.has_property(isolate, name)? {
        return Err(not_defined(isolate, name));
    }
    match global.set_with_receiver(isolate, name.into(), value, global.into())? {
        Err(refusal) if is_strict => Err(refusal.throw(isolate, global, Some(name.into()))),
        _ => Ok(value),
    }
}
