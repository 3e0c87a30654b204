//! Function objects, and the closure sites that they share.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;

use upshift_abi::layout::{self, site_flags};
use upshift_abi::stub::Stub;
use upshift_abi::view::Fact;
use upshift_abi::{Details, InstanceType, ShapeFlags};
use upshift_bytecode::{Bytecode, FunctionKind, FunctionTemplate};

use super::transition::Edge;
use crate::heap::types::{read, write};
use crate::tiering::FunctionTiers;
use crate::*;

/// What a site of a function in JavaScript has outside the heap.
#[derive(Default)]
pub struct FunctionData {
    /// A builtin has none until its first call.
    pub(crate) template: OnceCell<Arc<FunctionTemplate>>,
    pub(crate) bytecode: OnceCell<Arc<Bytecode>>,
    pub(crate) tiers: RefCell<FunctionTiers>,
}

/// With the allocator's header, and the entry in the list of finalisers.
const FUNCTION_DATA_SIZE: usize = size_of::<FunctionData>() + 24;

impl ClosureSite {
    fn allocate(isolate: &Isolate, realm: Realm, entry: Stub, flags: u16) -> Self {
        let site: Self = isolate.allocate_old_record();
        site.set_realm(realm);
        site.set_entry((isolate.compilers.stub_address)(entry));
        site.set_flags(flags);
        if flags & site_flags::NATIVE == 0 {
            site.set_data(Box::into_raw(Box::<FunctionData>::default()) as usize);
            isolate.add_external_bytes(FUNCTION_DATA_SIZE);
            // SAFETY: the site is new.
            unsafe { isolate.heap.register_finalizer(site.as_value().address()) };
        }
        site
    }

    /// The site of a function in a script.
    pub fn new(
        isolate: &Isolate,
        realm: Realm,
        script: Script,
        template: Arc<FunctionTemplate>,
    ) -> Self {
        let is_plain =
            template.kind == FunctionKind::Ordinary && !template.is_async && !template.is_generator;
        let is_class = matches!(
            template.kind,
            FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor
        );
        let is_builtin = script.is_builtin(isolate);
        let flag = |flag: u16, is_set: bool| if is_set { flag } else { 0 };
        let flags = flag(
            site_flags::NEEDS_RECEIVER,
            is_plain || template.kind == FunctionKind::BaseConstructor,
        ) | flag(
            site_flags::HAS_PROTOTYPE,
            is_plain || is_class || template.is_generator,
        ) | flag(site_flags::SELF_HOSTED, is_builtin);
        let site = Self::allocate(isolate, realm, Stub::FirstCall, flags);
        site.set_script(Some(script));
        site.set_parameter_count(template.parameter_count);
        site.function_data(isolate)
            .template
            .get_or_init(|| template);
        site
    }

    /// The site of a builtin, which a bound function or a callable proxy can have too. All callers
    /// with the same function and realm get the same one.
    pub fn of_native(isolate: &Isolate, realm: Realm, native: &'static NativeFunction) -> Self {
        let key = std::ptr::from_ref(native) as u32;
        let known = realm
            .native_sites()
            .unwrap_or_else(|| ElementDictionary::with_room_for(isolate, 8));
        if let Some(entry) = known.find(key) {
            return known.value_at(entry).expect();
        }
        let site = Self::new_native(isolate, realm, Intrinsic::Natives, native);
        site.set_closures(2);
        realm.set_native_sites(Some(known.insert(
            isolate,
            key,
            site.into(),
            Details::PLAIN,
        )));
        site
    }

    fn new_native(
        isolate: &Isolate,
        realm: Realm,
        holder: Intrinsic,
        native: &'static NativeFunction,
    ) -> Self {
        let site = match native.body {
            Body::Rust(_) => {
                let entry = Stub::for_builtin(holder.name(), native.name);
                Self::allocate(isolate, realm, entry, site_flags::NATIVE)
            }
            Body::Stub(stub) => Self::allocate(isolate, realm, stub, site_flags::NATIVE),
            Body::Hosted { .. } => {
                // Callers pad arguments before the first call compiles it, so the count is needed now.
                let site = Self::allocate(isolate, realm, Stub::FirstCall, site_flags::SELF_HOSTED);
                site.set_native(std::ptr::from_ref(native) as usize);
                site.load_hosted(isolate);
                site
            }
        };
        site.set_native(std::ptr::from_ref(native) as usize);
        site.set_holder(holder as u32);
        site
    }

    /// Has calls go to a stub, which may go on to `Stub::CallNative`.
    pub fn enter_through(self, isolate: &Isolate, stub: Stub) {
        self.set_entry((isolate.compilers.stub_address)(stub));
    }

    #[inline(always)]
    pub fn has_flag(self, flag: u16) -> bool {
        self.flags() & flag != 0
    }

    /// The row of a builtin.
    #[inline(always)]
    pub fn native_function(self) -> Option<&'static NativeFunction> {
        // SAFETY: the field is null, or was made from such a reference.
        unsafe { (self.native() as *const NativeFunction).as_ref() }
    }

    /// The builtin object whose property a builtin is.
    pub fn holder_intrinsic(self) -> Intrinsic {
        Intrinsic::ALL[self.holder() as usize]
    }

    /// Panics for a function in Rust.
    #[inline]
    pub fn function_data(self, _: &Isolate) -> &FunctionData {
        // SAFETY: the box lives until a collection finds the site dead.
        unsafe { (self.data() as *const FunctionData).as_ref() }
            .expect("the function is in JavaScript")
    }

    /// None for a function in Rust.
    #[inline]
    pub fn template(self, isolate: &Isolate) -> Option<&Arc<FunctionTemplate>> {
        (self.data() != 0)
            .then(|| self.function_data(isolate))?
            .template
            .get()
    }

    /// None for a function in Rust, and for one that has never been called.
    #[inline]
    pub fn bytecode(self, isolate: &Isolate) -> Option<&Arc<Bytecode>> {
        (self.data() != 0)
            .then(|| self.function_data(isolate))?
            .bytecode
            .get()
    }

    /// The name for stack traces and other reports.
    pub fn debug_name(self, isolate: &Isolate) -> String {
        match (self.native_function(), self.template(isolate)) {
            (Some(native), _) => native.full_name().into_owned(),
            (_, Some(template)) if template.name.is_empty() => template.inferred_name.to_string(),
            (_, template) => template
                .map(|template| template.name.to_string())
                .unwrap_or_default(),
        }
    }

    /// # Safety
    /// The site is dead.
    pub(crate) unsafe fn drop_function_data(self) -> usize {
        // SAFETY: the pointer came from `Box::into_raw`, and is dropped once.
        drop(unsafe { Box::from_raw(self.data() as *mut FunctionData) });
        FUNCTION_DATA_SIZE
    }

    fn new_function_shape(self, isolate: &Isolate) -> Shape {
        let template = self
            .template(isolate)
            .expect("the function is in JavaScript");
        let prototype = match (
            template.is_async && template.kind != FunctionKind::Module,
            template.is_generator,
        ) {
            (false, false) => Intrinsic::FunctionPrototype,
            (false, true) => Intrinsic::GeneratorFunctionPrototype,
            (true, false) => Intrinsic::AsyncFunctionPrototype,
            (true, true) => Intrinsic::AsyncGeneratorFunctionPrototype,
        };
        let has_prototype = self.has_flag(site_flags::HAS_PROTOTYPE);
        let mut shape = function_shape(
            isolate,
            self.realm().intrinsic(isolate, prototype).into(),
            has_prototype && !template.is_generator,
            has_prototype,
        );
        if template.kind == FunctionKind::Ordinary
            && prototype == Intrinsic::FunctionPrototype
            && !template.is_strict
        {
            // They hide the accessors of `Function.prototype`, which throw. A property whose
            // value changes must be configurable.
            for key in [names::ARGUMENTS, names::CALLER] {
                let details = Details::VIRTUAL | Details::CONFIGURABLE;
                shape = shape.follow(isolate, Edge::Property(key.name(), details));
            }
        }
        let writable = match template.kind {
            _ if !has_prototype => return shape,
            FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor => Details::empty(),
            _ => Details::WRITABLE,
        };
        shape.follow(
            isolate,
            Edge::Property(names::PROTOTYPE.name(), writable | Details::VIRTUAL),
        )
    }
}

/// Every constructor has the fields of `layout::Constructor`, whether or not it uses them.
fn function_shape(
    isolate: &Isolate,
    prototype: Value,
    is_constructor: bool,
    has_prototype: bool,
) -> Shape {
    let constructor = if is_constructor {
        ShapeFlags::CONSTRUCTOR
    } else {
        ShapeFlags::empty()
    };
    let extra_words = if is_constructor || has_prototype {
        2
    } else {
        0
    };
    let blueprint = Blueprint {
        extra_words,
        ..Blueprint::new(InstanceType::Function).flags(ShapeFlags::CALLABLE | constructor)
    };
    with_computed_properties(isolate, prototype, blueprint)
}

fn with_computed_properties(isolate: &Isolate, prototype: Value, blueprint: Blueprint) -> Shape {
    let computed =
        |key: PropertyKey| Edge::Property(key.name(), Details::CONFIGURABLE | Details::VIRTUAL);
    Shape::root(isolate, prototype, blueprint)
        .follow(isolate, computed(names::LENGTH))
        .follow(isolate, computed(names::NAME))
}

impl Function {
    #[inline]
    fn allocate(isolate: &Isolate, shape: Shape, site: ClosureSite, context: Value) -> Self {
        let function = Self::assume(Object::allocate(isolate, shape).into());
        function.set_site(site);
        function.set_context(context);
        if i32::from(shape.header_size()) == layout::Constructor::SIZE {
            write(function, layout::Constructor::prototype, Value::HOLE);
        }
        function
    }

    /// A closure of a function in a script. `context` is Smi 0 for none.
    #[inline]
    pub fn new(isolate: &Isolate, site: ClosureSite, context: Value) -> Self {
        if site.closures() < 2 {
            site.set_closures(site.closures() + 1);
            match site.closures() {
                1 => site.set_function_shape(Some(site.new_function_shape(isolate))),
                _ => isolate.drop_specialized_code(site),
            }
        }
        Self::allocate(
            isolate,
            site.function_shape().expect("the first closure set it"),
            site,
            context,
        )
    }

    /// A builtin closure, which finds `captured` through `Call::captured`.
    #[inline]
    pub fn native(
        isolate: &Isolate,
        native: &'static NativeFunction,
        captured: impl Into<Value>,
    ) -> Self {
        let realm = isolate.realm();
        Self::allocate(
            isolate,
            native_shape(isolate, realm, native),
            ClosureSite::of_native(isolate, realm, native),
            captured.into(),
        )
    }

    pub(crate) fn builtin(
        isolate: &Isolate,
        realm: Realm,
        holder: Intrinsic,
        native: &'static NativeFunction,
        prototype: Option<Value>,
    ) -> Self {
        let shape = match prototype {
            Some(prototype) => {
                function_shape(isolate, prototype, native.role == Role::Constructor, false)
            }
            None => native_shape(isolate, realm, native),
        };
        let site = ClosureSite::new_native(isolate, realm, holder, native);
        site.set_closures(1);
        Self::allocate(isolate, shape, site, Value::ZERO)
    }

    pub(super) fn virtual_value(self, isolate: &Isolate, name: Name) -> Value {
        let site = self.site();
        let template = || {
            site.template(isolate)
                .expect("a function is builtin or has a template")
        };
        match (PropertyKey::Name(name), site.native_function()) {
            (names::LENGTH, Some(native)) => Value::integer(isolate, native.length),
            (names::LENGTH, None) => Value::integer(isolate, template().length),
            (names::NAME, Some(native)) => isolate.intern_str(&native.full_name()).into(),
            (names::NAME, None) => isolate.intern((&template().name).into()).into(),
            (names::ARGUMENTS, _) => Value::NULL,
            (names::CALLER, _) => self.caller(isolate).unwrap_or(Value::NULL),
            _ => self.prototype_property(isolate),
        }
    }

    /// The function that made this one's latest call, if that is a plain and sloppy one.
    fn caller(self, isolate: &Isolate) -> Option<Value> {
        let (mut is_found, mut caller) = (false, None);
        isolate.for_each_activation(|activation| {
            let template = activation.site.template(isolate);
            let template =
                template.filter(|_| is_found && !activation.site.has_flag(site_flags::SELF_HOSTED));
            is_found |= activation.site == self.site()
                && (activation.function == self.into() || activation.function.is_undefined());
            match template {
                Some(template)
                    if !matches!(template.kind, FunctionKind::Script | FunctionKind::Eval) =>
                {
                    let is_plain =
                        !template.is_strict && !template.is_async && !template.is_generator;
                    caller = Some(activation.function)
                        .filter(|function| is_plain && function.is_object());
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            }
        });
        caller
    }

    /// The `prototype` of a function whose site has `HAS_PROTOTYPE`. It is made when first read.
    #[inline]
    pub fn prototype_property(self, isolate: &Isolate) -> Value {
        let site = self.site();
        assert!(site.has_flag(site_flags::HAS_PROTOTYPE));
        if read::<Value>(self, layout::Constructor::prototype).is_hole() {
            let template = site
                .template(isolate)
                .expect("the function is in JavaScript");
            let parent = match (template.is_generator, template.is_async) {
                (false, _) => Intrinsic::ObjectPrototype,
                (true, false) => Intrinsic::GeneratorPrototype,
                (true, true) => Intrinsic::AsyncGeneratorPrototype,
            };
            let prototype =
                Object::new_prototype(isolate, site.realm().intrinsic(isolate, parent).into());
            if !template.is_generator {
                prototype.install(isolate, names::CONSTRUCTOR, self, Details::HIDDEN);
            }
            write(self, layout::Constructor::prototype, prototype);
        }
        read(self, layout::Constructor::prototype)
    }

    /// Whether `prototype` is in the field where generated code looks for it. A builtin
    /// constructor's can't change, so a copy there serves as well.
    pub(crate) fn expose_prototype(self, isolate: &Isolate) -> bool {
        if self.site().has_flag(site_flags::HAS_PROTOTYPE) {
            return true;
        }
        let shape = self.shape();
        let can_hold = shape.has(ShapeFlags::UNIQUE)
            && i32::from(shape.header_size()) == layout::Constructor::SIZE;
        let fixed = self.find_own(isolate, names::PROTOTYPE).filter(|property| {
            can_hold && (property.details & Details::KIND).is_empty() && property.value.is_object()
        });
        fixed
            .inspect(|property| write(self, layout::Constructor::prototype, property.value))
            .is_some()
    }

    /// Sets `prototype` whatever its attributes, as the definition of a class does.
    pub fn set_prototype_property(self, isolate: &Isolate, value: Value) {
        assert!(self.site().has_flag(site_flags::HAS_PROTOTYPE));
        let old: Value = read(self, layout::Constructor::prototype);
        if old == value {
            return;
        }
        if let Some(shape) = read::<Option<Shape>>(self, layout::Constructor::instance_shape) {
            write(self, layout::Constructor::instance_shape, Value::ZERO);
            isolate.invalidate(Fact::Current(shape.as_value().tagged()));
        }
        if let Some(info) = old.as_object().and_then(|old| old.shape().info()) {
            isolate.invalidate(Fact::Prototype(info.as_value().tagged()));
        }
        write(self, layout::Constructor::prototype, value);
    }
}

impl BoundFunction {
    /// The shape for binding a function that still has the `length`, `name` and prototype that it
    /// was made with. The first two can then be worked out when they are read, as few ever are.
    #[inline]
    pub fn lazy_shape(isolate: &Isolate, target: Object) -> Option<Shape> {
        let (realm, shape) = (isolate.realm(), target.shape());
        let is_computed = |index, key: PropertyKey| {
            let owner = shape.owner(index);
            owner.name() == key.name() && owner.details().contains(Details::VIRTUAL)
        };
        let is_untouched = shape.instance_type() == InstanceType::Function
            && realm.is_intrinsic(shape.prototype(), Intrinsic::FunctionPrototype)
            && shape.property_count() >= 2
            && is_computed(0, names::LENGTH)
            && is_computed(1, names::NAME);
        let flags = shape.flags() & (ShapeFlags::CALLABLE | ShapeFlags::CONSTRUCTOR);
        let which = match shape.has(ShapeFlags::CONSTRUCTOR) {
            true => Cached::BoundConstructor,
            false => Cached::BoundFunction,
        };
        let blueprint = Blueprint::new(InstanceType::BoundFunction).flags(flags);
        is_untouched.then(|| {
            realm.cached(which, || {
                with_computed_properties(isolate, shape.prototype(), blueprint)
            })
        })
    }

    pub(super) fn virtual_value(self, isolate: &Isolate, name: Name) -> Value {
        let inner = self
            .target()
            .expect::<Function>()
            .virtual_value(isolate, name);
        match inner.as_smi() {
            Some(length) => Value::smi((length - self.arguments().length() as i32).max(0)),
            None => {
                let prefix: JsString = names::BOUND_PREFIX.to_value(isolate).expect();
                // A name is part of a source, which is longer than the prefix makes it.
                prefix
                    .concatenate(isolate, inner.expect())
                    .map_or(inner, Value::from)
            }
        }
    }
}

#[inline]
fn native_shape(isolate: &Isolate, realm: Realm, native: &NativeFunction) -> Shape {
    let is_constructor = native.role == Role::Constructor;
    realm.cached(
        if is_constructor {
            Cached::NativeConstructor
        } else {
            Cached::NativeFunction
        },
        || {
            function_shape(
                isolate,
                realm
                    .intrinsic(isolate, Intrinsic::FunctionPrototype)
                    .into(),
                is_constructor,
                false,
            )
        },
    )
}

impl Object {
    /// An empty object that is going to be a prototype.
    pub fn new_prototype(isolate: &Isolate, parent: Value) -> Self {
        let object = Self::allocate(
            isolate,
            Shape::root(isolate, parent, Blueprint::new(InstanceType::Object)),
        );
        object.become_unique(isolate, 4);
        object
    }

    /// The site of anything callable.
    #[inline]
    pub fn call_site(self) -> Option<ClosureSite> {
        self.shape()
            .has(ShapeFlags::CALLABLE)
            .then(|| read(self, layout::Function::site))
    }

    /// GetFunctionRealm.
    pub fn function_realm(mut self, isolate: &Isolate) -> JsResult<Realm> {
        loop {
            let inner = match (self.cast::<BoundFunction>(), self.cast::<Proxy>()) {
                (Some(bound), _) => bound.target(),
                (_, Some(proxy)) if proxy.handler().is_null() => {
                    return Err(isolate.type_error(
                        "Cannot perform 'getPrototypeOf' on a proxy that has been revoked",
                    ));
                }
                (_, Some(proxy)) => proxy.target(),
                _ => {
                    return Ok(self
                        .call_site()
                        .map_or_else(|| isolate.realm(), ClosureSite::realm));
                }
            };
            self = inner.expect();
        }
    }

    /// GetPrototypeFromConstructor.
    #[inline]
    pub fn prototype_for_instances(
        self,
        isolate: &mut Isolate,
        default: Intrinsic,
    ) -> JsResult<Object> {
        match self.get(isolate, names::PROTOTYPE)?.as_object() {
            Some(prototype) => Ok(prototype),
            None => Ok(self.function_realm(isolate)?.intrinsic(isolate, default)),
        }
    }
}
