//! Realms. A new one has only its global object: every other builtin is made on first touch.

mod declaration;
mod globals;
mod intrinsic;
mod watch;

pub use declaration::{Body, Declaration, Feature, Initial, Kind, NativeFunction, Property, Role};
pub use intrinsic::Intrinsic;
pub use watch::{Watch, WatchId};

use std::ops::ControlFlow;

use upshift_abi::layout::realm_shapes;
use upshift_abi::{ElementsKind, InstanceType, cage, immortal};

use crate::{
    AccessorPair, Blueprint, FixedArray, HeapType, Isolate, Object, Realm, Root, Shape,
    ValidityCell, Value,
};

/// What a realm keeps in `shapes`. Each is made on first use.
#[derive(Clone, Copy, Debug)]
pub enum Cached {
    /// One for each fast kind of elements.
    FirstArray = realm_shapes::FIRST_ARRAY as isize,
    SloppyArguments = realm_shapes::SLOPPY_ARGUMENTS as isize,
    StrictArguments = realm_shapes::STRICT_ARGUMENTS as isize,
    ThrowingAccessors = realm_shapes::THROWING_ACCESSORS as isize,
    ArrayValues = realm_shapes::ARRAY_VALUES as isize,
    Object,
    MappedArguments,
    NativeFunction,
    NativeConstructor,
    StackAccessors,
    IteratorResult,
    RegExp,
    JsonShapes,
    RegExpResult,
    DataDescriptor,
    PromiseCapability,
    Promise,
    BoundFunction,
    BoundConstructor,
    IntlFallbackSymbol,
    Last,
}

impl Realm {
    pub fn new(isolate: &Isolate) -> Self {
        isolate.realm_count.set(isolate.realm_count.get() + 1);
        isolate.clear_stub_caches();
        let realm: Self = isolate.allocate_old_record();
        realm.set_intrinsics(FixedArray::filled(
            isolate,
            Intrinsic::ALL.len() as u32,
            Value::ZERO,
        ));
        realm.set_shapes(FixedArray::filled(
            isolate,
            Cached::Last as u32,
            Value::ZERO,
        ));
        realm.set_watches(FixedArray::filled(
            isolate,
            WatchId::Last as u32,
            Value::ZERO,
        ));
        realm.set_array_iteration(ValidityCell::assume(isolate.value(immortal::NEVER_VALID)));
        realm.set_forbids_eval(isolate.options.forbids_eval.into());
        realm.set_lexicals(Object::with_prototype(isolate, Value::NULL));
        realm.lexicals().make_unique(isolate);
        realm.set_global_object(realm.intrinsic(isolate, Intrinsic::Global));
        realm.set_global_this(realm.global_object());
        if isolate.root(Root::EnteredRealm).is_smi() {
            isolate.set_root(Root::EnteredRealm, realm);
        }
        realm
    }

    #[inline]
    pub fn intrinsic(self, isolate: &Isolate, intrinsic: Intrinsic) -> Object {
        let known = self.intrinsics().get(intrinsic as u32);
        if known.is_smi() {
            self.materialize(isolate, intrinsic)
        } else {
            Object::assume(known)
        }
    }

    /// Whether the value is this intrinsic, without making that.
    #[inline]
    pub fn is_intrinsic(self, value: impl Into<Value>, intrinsic: Intrinsic) -> bool {
        let value = value.into();
        !value.is_smi() && self.intrinsics().get(intrinsic as u32) == value
    }

    #[inline(always)]
    pub fn cached<T: HeapType>(self, which: Cached, make: impl FnOnce() -> T) -> T {
        self.cached_at(which as u32, make)
    }

    #[inline(always)]
    fn cached_at<T: HeapType>(self, index: u32, make: impl FnOnce() -> T) -> T {
        #[cold]
        #[inline(never)]
        fn fill<T: HeapType>(realm: Realm, index: u32, make: impl FnOnce() -> T) -> T {
            let made = make();
            realm.shapes().set(index, made.into());
            made
        }
        let known = self.shapes().get(index).cast();
        known.unwrap_or_else(|| fill(self, index, make))
    }

    /// The shape of a plain array with a fast kind of elements.
    #[inline]
    pub fn array_shape(self, isolate: &Isolate, kind: ElementsKind) -> Shape {
        debug_assert!(kind.is_fast());
        self.cached_at(kind as u32, || {
            Shape::array(
                isolate,
                self.intrinsic(isolate, Intrinsic::ArrayPrototype).into(),
                kind,
                0,
            )
        })
    }

    /// The shape of `{}`.
    #[inline]
    pub fn object_shape(self, isolate: &Isolate) -> Shape {
        self.cached(Cached::Object, || self.literal_root(isolate, 0))
    }

    /// The shape of a literal with these keys, whose fields take any value.
    pub fn literal_shape(self, isolate: &Isolate, keys: &[crate::PropertyKey]) -> Shape {
        let root = self.literal_root(isolate, keys.len() as _);
        keys.iter().fold(root, |shape, &key| {
            shape.with_property(isolate, key, crate::Details::PLAIN)
        })
    }

    /// The root shape of plain objects that are expected to have this many properties.
    pub fn literal_root(self, isolate: &Isolate, properties: u32) -> Shape {
        let in_object = if properties == 0 {
            crate::DEFAULT_IN_OBJECT
        } else {
            properties.min(127) as u16
        };
        Shape::root(
            isolate,
            self.intrinsic(isolate, Intrinsic::ObjectPrototype),
            Blueprint::new(InstanceType::Object).in_object(in_object),
        )
    }

    pub(crate) fn sloppy_arguments_shape(self, isolate: &Isolate) -> Shape {
        self.cached(Cached::SloppyArguments, || {
            self.new_arguments_shape(isolate, InstanceType::Arguments, false)
        })
    }

    pub(crate) fn strict_arguments_shape(self, isolate: &Isolate) -> Shape {
        self.cached(Cached::StrictArguments, || {
            self.new_arguments_shape(isolate, InstanceType::Arguments, true)
        })
    }

    pub(crate) fn mapped_arguments_shape(self, isolate: &Isolate) -> Shape {
        self.cached(Cached::MappedArguments, || {
            self.new_arguments_shape(isolate, InstanceType::MappedArguments, false)
        })
    }

    /// %ThrowTypeError% as both getter and setter.
    pub fn throwing_accessors(self, isolate: &Isolate) -> AccessorPair {
        self.cached(Cached::ThrowingAccessors, || {
            let thrower = self.intrinsic(isolate, Intrinsic::ThrowTypeError).into();
            AccessorPair::new(isolate, thrower, thrower)
        })
    }
}

impl Isolate {
    /// The realm of the running function. Calls do not track it, since most programs have one.
    #[inline(always)]
    pub fn realm(&self) -> Realm {
        let entered = Realm::assume(self.root(Root::EnteredRealm));
        if self.realm_count.get() == 1 {
            entered
        } else {
            self.running_realm(entered)
        }
    }

    #[inline(never)]
    fn running_realm(&self, entered: Realm) -> Realm {
        if self.realm_entered_at.get() == self.cage_word::<usize>(cage::EXIT_FRAME) {
            return entered;
        }
        self.running_site().map_or(entered, |site| site.realm())
    }

    #[inline]
    pub fn intrinsic(&self, intrinsic: Intrinsic) -> Object {
        self.realm().intrinsic(self, intrinsic)
    }

    /// The realm of the function that called the running one, for the steps of a call that the
    /// specification takes before it enters the callee or after it leaves.
    pub fn caller_realm(&self) -> Realm {
        let (mut realm, mut depth) = (self.realm(), 0);
        if self.realm_count.get() > 1 {
            self.for_each_activation(|activation| {
                (realm, depth) = (activation.site.realm(), depth + 1);
                if depth == 2 {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        realm
    }

    /// Runs Rust code as if a function of this realm were running.
    pub fn in_realm<T>(&mut self, realm: Realm, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            self.root(Root::EnteredRealm),
            self.realm_entered_at
                .replace(self.cage_word(cage::EXIT_FRAME)),
        );
        self.set_root(Root::EnteredRealm, realm);
        let result = run(self);
        self.set_root(Root::EnteredRealm, outer.0);
        self.realm_entered_at.set(outer.1);
        result
    }
}
