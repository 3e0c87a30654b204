//! The states of an inline cache: uninitialised, monomorphic, polymorphic and megamorphic.

use upshift_abi::cage::stub_cache;
use upshift_abi::feedback::access;
use upshift_abi::handler::{self, Kind};
use upshift_abi::plan::{Action, Plan};
use upshift_abi::{Tagged, immortal};

use super::Slot;
use crate::{
    CacheState, Details, Generation, Handler, Isolate, Name, Shape, ShapeFlags, UniqueInfo,
    ValidityCell, Value, WeakPairs,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Load,
    Store,
}

/// One site's cache, for one key.
#[derive(Clone, Copy)]
pub(crate) struct Cache {
    slot: Slot,
    access: Access,
    name: Name,
    is_keyed: bool,
}

impl Isolate {
    /// The shape that caches know a value by. None for null and undefined.
    #[inline]
    pub(crate) fn cache_shape(&self, value: Value) -> Option<Shape> {
        let immortal_shape = match value.as_object() {
            Some(object) => {
                object.migrate(self);
                self.note_receiver(object);
                return Some(object.shape());
            }
            None if value.is_string() => immortal::ANY_STRING_SHAPE,
            None if value.is_smi() => immortal::shape(crate::InstanceType::HeapNumber),
            None if value.as_boolean().is_some() => immortal::shape(crate::InstanceType::Boolean),
            None => immortal::shape(value.instance_type()?),
        };
        Some(self.value(immortal_shape).expect())
    }

    /// They hold their shapes and handlers weakly, and know nothing of realms.
    pub(crate) fn clear_stub_caches(&self) {
        if self.has_filled_stub_caches.replace(false) {
            // Reading a page that was never written costs no memory, as writing it would.
            let entries = (stub_cache::LOADS..stub_cache::DEFINES + stub_cache::SIZE)
                .step_by(stub_cache::ENTRY_SIZE as usize);
            for entry in
                entries.filter(|&entry| self.cage_word::<u32>(entry + stub_cache::SHAPE) != 0)
            {
                self.set_cage_word(entry + stub_cache::SHAPE, 0u32);
            }
        }
    }

    fn new_handler(&self, plan: &Plan, is_store: bool) -> Value {
        let (code, data) = handler::encode(&plan.action, is_store);
        let data = match &plan.action {
            Action::Dictionary(Some(inner)) => Some(self.new_handler(
                &Plan {
                    validity: None,
                    action: (**inner).clone(),
                },
                is_store,
            )),
            _ => data.map(|data| self.value(data)),
        };
        let needs_object = handler::is_kind(code, Kind::Dictionary);
        if plan.validity.is_none() && data.is_none() && !needs_object {
            return Value::from_bits(code.into());
        }
        let handler: Handler = self.allocate_old_record();
        handler.set_code(code);
        handler.set_validity(
            plan.validity
                .map_or(ValidityCell::always_valid(self), |cell| {
                    self.value(cell).expect()
                }),
        );
        handler.set_data(data.unwrap_or(Value::ZERO));
        handler.into()
    }
}

/// A handler's code and data: what it does, apart from its guard.
fn action_of(handler: Value) -> (u32, Value) {
    handler
        .cast()
        .map_or((handler.tagged().0, Value::ZERO), |handler: Handler| {
            (handler.code(), handler.data())
        })
}

fn is_valid(handler: Value) -> bool {
    handler
        .cast()
        .is_none_or(|handler: Handler| handler.validity().is_valid())
}

/// Whether no object will come with this shape again.
fn is_abandoned(shape: Shape) -> bool {
    shape.has(ShapeFlags::DEPRECATED)
        || shape
            .info()
            .is_some_and(|info| info.object().shape() != shape)
}

impl Cache {
    #[inline]
    pub fn named(slot: Slot, access: Access) -> Self {
        Self {
            slot,
            access,
            name: slot.name(),
            is_keyed: false,
        }
    }

    /// A keyed site's handlers are for one key. With a second, it is megamorphic.
    #[inline]
    pub fn keyed(isolate: &Isolate, slot: Slot, access: Access, name: Name) -> Self {
        slot.see_value(access::KEY, name.to_value(isolate));
        let cache = Self {
            slot,
            access,
            name,
            is_keyed: true,
        };
        if slot.get(access::KEY) == Value::MEGAMORPHIC && !cache.is_megamorphic() {
            let watched = isolate
                .options
                .extras
                .caches
                .then(|| (cache.state(), cache.cases().next()));
            slot.set(access::SHAPE, Value::MEGAMORPHIC);
            slot.set(access::HANDLER, Value::ZERO);
            if let Some((before, Some((shape, _)))) = watched {
                cache.report(isolate, before, shape);
            }
        }
        cache
    }

    fn state(self) -> CacheState {
        match self.cases().count() {
            _ if self.is_megamorphic() => CacheState::Megamorphic,
            0 => CacheState::Uninitialized,
            1 => CacheState::Monomorphic,
            _ => CacheState::Polymorphic,
        }
    }

    /// None for an index.
    fn key(self, isolate: &Isolate) -> Option<Value> {
        (self.name != Name::ELEMENT).then(|| self.name.to_value(isolate))
    }

    #[cold]
    fn report(self, isolate: &Isolate, before: CacheState, shape: Shape) {
        let kind = [self.access == Access::Store, self.is_keyed];
        isolate.note_cache_update(kind, self.key(isolate), [before, self.state()], shape);
    }

    pub fn is_megamorphic(self) -> bool {
        self.slot.get(access::SHAPE) == Value::MEGAMORPHIC
    }

    fn stub_cache_entry(self, shape: Shape) -> i32 {
        let table = match self.access {
            Access::Load => stub_cache::LOADS,
            Access::Store if self.slot.has_mode(access::DEFINE) => stub_cache::DEFINES,
            Access::Store => stub_cache::STORES,
        };
        table
            + stub_cache::index(shape.as_value().tagged().0, self.name.0) as i32
                * stub_cache::ENTRY_SIZE
    }

    /// The shapes and handlers in the slot itself.
    fn cases(self) -> impl Iterator<Item = (Shape, Value)> {
        let (state, handler) = (self.slot.get(access::SHAPE), self.slot.get(access::HANDLER));
        let pairs = handler
            .cast::<WeakPairs>()
            .filter(|_| state == Value::POLYMORPHIC);
        let listed = pairs
            .into_iter()
            .flat_map(|pairs| (0..pairs.length()).map(move |index| pairs.pair(index)));
        listed
            .chain([(state, handler)])
            .filter_map(|(shape, handler)| Some((shape.cast()?, handler)))
    }

    /// The handler that it has for a shape.
    #[inline]
    fn handler(self, isolate: &Isolate, shape: Shape) -> Option<Value> {
        if self.slot.get(access::SHAPE) == shape.into() {
            return Some(self.slot.get(access::HANDLER));
        }
        if !self.is_megamorphic() {
            let is_listed = self.slot.get(access::SHAPE) == Value::POLYMORPHIC;
            let pairs: WeakPairs = self
                .slot
                .get(access::HANDLER)
                .cast()
                .filter(|_| is_listed)?;
            let mut cases = (0..pairs.length()).map(|index| pairs.pair(index));
            return cases
                .find(|&(known, _)| known == shape.into())
                .map(|(_, handler)| handler);
        }
        let word = |offset| isolate.cage_word::<u32>(self.stub_cache_entry(shape) + offset);
        (word(stub_cache::SHAPE) == shape.as_value().tagged().0
            && word(stub_cache::KEY) == self.name.0)
            .then(|| isolate.value(Tagged(word(stub_cache::HANDLER))))
    }

    /// The code of its handler for a shape.
    #[inline]
    pub fn code(self, isolate: &Isolate, shape: Shape) -> Option<u32> {
        self.handler(isolate, shape)
            .map(|handler| action_of(handler).0)
    }

    /// Whether this miss is how the handler for the shape works, so that planning again is no use.
    #[inline]
    pub fn expects_miss(self, isolate: &Isolate, shape: Shape) -> bool {
        self.handler(isolate, shape).is_some_and(|handler| {
            let code = action_of(handler).0;
            is_valid(handler)
                && (handler::is_kind(code, Kind::Dictionary)
                    || handler::is_kind(code, Kind::Proxy)
                    || handler::is_kind(code, Kind::Generic) && !self.may_improve(isolate, shape))
        })
    }

    /// A unique object changes under its shape, and may come to allow a better plan. A property that
    /// is worked out, such as a class's `name`, never does.
    #[inline]
    fn may_improve(self, isolate: &Isolate, shape: Shape) -> bool {
        let is_virtual = |info: UniqueInfo| {
            let found = info.object().find_named(isolate, self.name);
            found.is_some_and(|(_, details)| details.contains(Details::VIRTUAL))
        };
        shape.has(ShapeFlags::UNIQUE)
            && !(self.access == Access::Load && shape.info().is_some_and(is_virtual))
    }

    pub fn record(self, isolate: &Isolate, shape: Shape, plan: &Plan) {
        let (code, data) = handler::encode(&plan.action, self.access == Access::Store);
        let action = (code, data.map_or(Value::ZERO, |data| isolate.value(data)));
        if self
            .handler(isolate, shape)
            .is_some_and(|old| is_valid(old) && action_of(old) == action)
        {
            return;
        }
        let handler = isolate.new_handler(plan, self.access == Access::Store);
        if !self.is_megamorphic() {
            let known = isolate
                .diagnosis
                .as_ref()
                .map(|_| self.cases().map(|(known, _)| known).collect::<Vec<_>>());
            let before = isolate.options.extras.caches.then(|| self.state());
            self.add_case(isolate, shape, handler);
            if let Some(known) = known {
                isolate.note_cache_change(self.key(isolate), &known, shape, self.is_megamorphic());
            }
            if let Some(before) = before {
                self.report(isolate, before, shape);
            }
            isolate.feedback_changed(self.slot.vector());
        }
        // What a primitive inherits depends on the realm, as do the errors of a proxy.
        let is_universal =
            shape.instance_type().is_object() && !matches!(plan.action, Action::Proxy(_));
        if self.is_megamorphic() && (is_universal || isolate.realm_count.get() == 1) {
            let entry = self.stub_cache_entry(shape);
            isolate.set_cage_word(entry + stub_cache::SHAPE, shape.as_value().tagged().0);
            isolate.set_cage_word(entry + stub_cache::KEY, self.name.0);
            isolate.set_cage_word(entry + stub_cache::HANDLER, handler.tagged().0);
            isolate.has_filled_stub_caches.set(true);
        }
    }

    fn add_case(self, isolate: &Isolate, shape: Shape, handler: Value) {
        let mut cases: Vec<_> = self
            .cases()
            .filter(|&(known, _)| known != shape && !is_abandoned(known))
            .collect();
        let (state, contents) = if cases.is_empty() {
            (shape.into(), handler)
        } else {
            cases.push((shape, handler));
            let is_first_of_its_kind = |&index: &usize| {
                cases[..index]
                    .iter()
                    .all(|&(_, other)| action_of(other) != action_of(cases[index].1))
            };
            if cases.len() > access::MOST_SHAPES as usize
                // The six fast kinds of elements come down to three ways of reading.
                || self.name != Name::ELEMENT
                    && (0..cases.len()).filter(is_first_of_its_kind).count() > access::MOST_HANDLERS
            {
                (Value::MEGAMORPHIC, Value::ZERO)
            } else {
                let pairs: WeakPairs = isolate.allocate_zeroed(cases.len() as u32, Generation::Old);
                (0..).zip(cases).for_each(|(index, (shape, handler))| {
                    pairs.set_pair(index, shape.into(), handler)
                });
                (Value::POLYMORPHIC, pairs.into())
            }
        };
        self.slot.set(access::SHAPE, state);
        self.slot.set(access::HANDLER, contents);
    }
}
