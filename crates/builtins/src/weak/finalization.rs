//! `FinalizationRegistry`.
//!
//! The collector knows nothing of registries: it only clears weak words. After a major collection
//! the host has us look for the registrations whose targets were cleared.

use std::cell::Cell;

use upshift_runtime::*;

use super::require_key;
use super::table::WeakTable;
use crate::common::create_instance;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("FinalizationRegistry", 1, construct),
    &[&[Property::prototype(
        Intrinsic::FinalizationRegistryPrototype,
    )]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::FinalizationRegistry),
    Property::method("register", 2, register),
    Property::method("unregister", 1, unregister),
    Property::to_string_tag("FinalizationRegistry"),
]]);

/// A weak target, and a value that is the hole once the registration is over.
#[derive(Clone, Copy)]
struct Registration(WeakPairs);

impl Registration {
    fn create(isolate: &Isolate, target: Value, held: Value) -> Value {
        let pair: WeakPairs = isolate.allocate_zeroed(1, Generation::Young);
        pair.set_pair(0, target, held);
        pair.into()
    }

    /// The registrations that a list has now.
    fn all(list: Array) -> impl Iterator<Item = Self> {
        let store: FixedArray = list.elements().expect();
        (0..list.len()).filter_map(move |index| store.get(index).cast().map(Self))
    }

    fn target(self) -> Option<Value> {
        Some(self.0.pair(0).0).filter(|target| !target.is_smi())
    }

    fn is_pending(self) -> bool {
        !self.0.pair(0).1.is_hole()
    }

    /// Gives the held value, unless it was over already.
    fn end(self) -> Option<Value> {
        let held = self.is_pending().then(|| self.0.pair(0).1);
        self.0.set_pair(0, Value::ZERO, Value::HOLE);
        held
    }
}

/// Gives the list with one more registration. A full list first drops those that are over.
fn appended(isolate: &mut Isolate, list: Option<Array>, registration: Value) -> JsResult<Array> {
    let mut list = list.unwrap_or_else(|| Array::empty(isolate));
    if list.len() == list.capacity() {
        let pending = || Registration::all(list).filter(|registration| registration.is_pending());
        let fresh = Array::with_capacity(
            isolate,
            ElementsKind::PackedAny,
            2 * pending().count() as u32 + 1,
        )?;
        pending().try_for_each(|registration| fresh.push(isolate, registration.0))?;
        list = fresh;
    }
    list.push(isolate, registration).map(|()| list)
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    call.require_new(isolate)?;
    if !call.argument(0).is_callable() {
        return Err(isolate.type_error("FinalizationRegistry: cleanup must be callable"));
    }
    let registry: FinalizationRegistry =
        create_instance(isolate, call, Intrinsic::FinalizationRegistryPrototype)?;
    registry.set_callback(call.argument(0));
    registry.set_tokens(WeakTable::new(isolate).0);
    registry.set_registrations(Array::empty(isolate));
    // The isolate knows its registries in the same way as they know their targets.
    let registration = Registration::create(isolate, registry.into(), Value::UNDEFINED);
    let registries = appended(
        isolate,
        isolate.root(Root::FinalizationRegistries).cast(),
        registration,
    )?;
    isolate.set_root(Root::FinalizationRegistries, registries);
    Ok(registry.into())
}

fn register(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let registry: FinalizationRegistry = call.this_as(isolate)?;
    let (target, held, token) = (call.argument(0), call.argument(1), call.argument(2));
    require_key(
        isolate,
        target,
        "FinalizationRegistry.prototype.register: invalid target",
    )?;
    if target == held {
        return Err(isolate.type_error(
            "FinalizationRegistry.prototype.register: target and holdings must not be same",
        ));
    }
    let registration = Registration::create(isolate, target, held);
    if !token.is_undefined() {
        let (tokens, token) = (
            WeakTable(registry.tokens()),
            require_key(isolate, token, "Invalid unregisterToken")?,
        );
        let list = appended(
            isolate,
            tokens.get(isolate, token).map(Value::expect),
            registration,
        )?;
        registry.set_tokens(tokens.insert(isolate, token, list.into())?.0);
    }
    registry.set_registrations(appended(
        isolate,
        Some(registry.registrations()),
        registration,
    )?);
    Ok(Value::UNDEFINED)
}

fn unregister(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let registry: FinalizationRegistry = call.this_as(isolate)?;
    let token = require_key(isolate, call.argument(0), "Invalid unregisterToken")?;
    let list = WeakTable(registry.tokens()).remove(isolate, token);
    let registrations = list
        .map(Value::expect)
        .into_iter()
        .flat_map(Registration::all);
    Ok((registrations.filter_map(Registration::end).count() > 0).into())
}

/// How many major collections there had been at the last clean-up.
#[derive(Default)]
struct CleanedUpAt(Cell<u64>);

/// For a host to call between jobs. It lets go of the targets that weak references gave out, and
/// runs the callbacks for targets that have died.
pub fn clean_up_weak_references(isolate: &mut Isolate) -> JsResult<()> {
    isolate.set_root(Root::KeptObjects, Value::ZERO);
    let Some(registries) = isolate.root(Root::FinalizationRegistries).cast() else {
        return Ok(());
    };
    let collections = isolate.heap_statistics().major_collections;
    if isolate.extension::<CleanedUpAt>().0.get() == collections {
        return Ok(());
    }
    for known in Registration::all(registries) {
        let Some(registry) = known.target().map(Value::expect::<FinalizationRegistry>) else {
            known.end();
            continue;
        };
        let dead = Registration::all(registry.registrations())
            .filter(|registration| registration.target().is_none());
        for held in dead.filter_map(Registration::end) {
            registry
                .callback()
                .call(isolate, Value::UNDEFINED, &[held])?;
        }
    }
    isolate.extension::<CleanedUpAt>().0.set(collections);
    Ok(())
}
