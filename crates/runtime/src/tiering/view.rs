//! The heap as the graph builder sees it.

use std::sync::Arc;

use upshift_abi::Tagged;
use upshift_abi::plan::Plan;
use upshift_abi::view::{HeapView, RealmShape};
use upshift_bytecode::{Bytecode, FunctionTemplate, StoreMode};

use crate::heap::types::read;
use crate::{ClosureSite, HeapType, Intrinsic, Isolate, JsString, Name, Realm, Shape, cache};

pub(super) struct View<'a>(pub &'a Isolate);

impl View<'_> {
    #[track_caller]
    fn get<T: HeapType>(&self, object: Tagged) -> T {
        self.0.value(object).expect()
    }
}

impl HeapView for View<'_> {
    fn read(&self, object: Tagged, offset: i32, size: usize) -> u64 {
        assert!(!object.is_smi());
        let object = self.0.value(object);
        match size {
            1 => read::<u8>(object, offset).into(),
            2 => read::<u16>(object, offset).into(),
            4 => read::<u32>(object, offset).into(),
            _ => read(object, offset),
        }
    }

    fn is_pretenured(&self, shape: Tagged) -> bool {
        self.0.is_pretenured(shape)
    }

    fn is_old(&self, object: Tagged) -> bool {
        // SAFETY: the address is in this isolate's cage.
        object.is_immortal() || !unsafe { upshift_gc::is_young(self.0.value(object).address()) }
    }

    fn function(&self, site: Tagged) -> Option<(Arc<FunctionTemplate>, Arc<Bytecode>)> {
        let site: ClosureSite = self.get(site);
        Some((
            Arc::clone(site.template(self.0)?),
            Arc::clone(site.bytecode(self.0)?),
        ))
    }

    fn builtin(&self, site: Tagged) -> Option<(&'static str, &'static str)> {
        let site: ClosureSite = self.get(site);
        Some((site.holder_intrinsic().name(), site.native_function()?.name))
    }

    fn failures(&self, site: Tagged, offset: u32) -> u32 {
        self.get::<ClosureSite>(site)
            .tiers(self.0)
            .failures
            .get(&offset)
            .copied()
            .unwrap_or(0)
    }

    fn has_caught(&self, site: Tagged, handler: u32) -> bool {
        self.get::<ClosureSite>(site)
            .tiers(self.0)
            .caught
            .contains(&handler)
    }

    fn may_inline(&self, site: Tagged) -> bool {
        !self.get::<ClosureSite>(site).is_never_optimized(self.0)
    }

    fn current_shape(&self, shape: Tagged) -> Tagged {
        self.get::<Shape>(shape).current(self.0).as_value().tagged()
    }

    fn plan_load(&self, realm: Tagged, shape: Tagged, key: Tagged) -> Plan {
        cache::plan_load(self.0, self.get(realm), self.get(shape), Name(key.0))
    }

    fn plan_store(&self, shape: Tagged, key: Tagged, mode: StoreMode) -> Plan {
        cache::plan_store(
            self.0,
            self.get(shape),
            Name(key.0),
            mode == StoreMode::Define,
        )
    }

    fn plan_element(
        &self,
        realm: Tagged,
        shape: Tagged,
        store: Option<StoreMode>,
        allows_absent: bool,
    ) -> Plan {
        cache::plan_element(
            self.0,
            self.get(realm),
            self.get(shape),
            store.map(|mode| mode == StoreMode::Define),
            allows_absent,
        )
    }

    fn chain_validity(&self, shape: Tagged) -> Option<Tagged> {
        Some(
            self.get::<Shape>(shape)
                .chain_validity(self.0)?
                .as_value()
                .tagged(),
        )
    }

    fn realm_shape(&self, realm: Tagged, which: RealmShape) -> Tagged {
        let realm: Realm = self.get(realm);
        let shape = match which {
            RealmShape::Array(kind) => realm.array_shape(self.0, kind),
            RealmShape::SloppyArguments => realm.sloppy_arguments_shape(self.0),
            RealmShape::StrictArguments => realm.strict_arguments_shape(self.0),
        };
        shape.as_value().tagged()
    }

    fn arguments_values(&self, realm: Tagged) -> (Tagged, Tagged) {
        let realm: Realm = self.get(realm);
        (
            realm
                .intrinsic(self.0, Intrinsic::ArrayPrototypeValues)
                .as_value()
                .tagged(),
            realm.throwing_accessors(self.0).as_value().tagged(),
        )
    }

    fn has_detached_buffers(&self) -> bool {
        self.0.has_detached_buffers.get()
    }

    fn has_undetectable_objects(&self) -> bool {
        self.0.has_undetectable_objects.get()
    }

    fn counter(&self, site: Tagged, offset: u32, not_inlined: Option<Tagged>) -> Option<u64> {
        self.0.counter(
            self.get(site),
            offset,
            not_inlined.map(|callee| self.get(callee)),
        )
    }

    fn text(&self, string: Tagged) -> String {
        self.get::<JsString>(string).to_rust_string(self.0)
    }
}
