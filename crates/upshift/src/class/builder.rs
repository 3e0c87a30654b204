//! Describing a class, and making its constructor and prototype.

use std::marker::PhantomData;

use upshift_runtime::{self as runtime, Call, Descriptor, Details, Intrinsic, JsResult, names};

use super::{Class, Method};
use crate::convert::Raw;
use crate::value::Body;
use crate::{Context, HostFunction, IntoJs, Key};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Method,
    Getter,
    Setter,
    Static,
}

struct Member {
    role: Role,
    name: String,
    length: usize,
    body: Body,
}

/// Collects the members of a [`Class`].
pub struct ClassBuilder<T> {
    constructor: Option<(usize, Body)>,
    members: Vec<Member>,
    class: PhantomData<fn(T)>,
}

impl<T: Class> ClassBuilder<T> {
    /// Lets scripts use `new`, and extend the class. The function returns a `T`, or a `Result` of
    /// one. Without it, only the host makes instances.
    pub fn constructor<Signature, F: HostFunction<Signature>>(&mut self, make: F) -> &mut Self {
        self.constructor = Some((F::LENGTH, Box::new(move |js, call| make.invoke(js, call))));
        self
    }

    /// Adds a method to the prototype. See [`Method`].
    pub fn method<Signature>(
        &mut self,
        name: &str,
        method: impl Method<T, Signature>,
    ) -> &mut Self {
        self.add_method(Role::Method, name, method)
    }

    /// Adds a property that is read through a method.
    pub fn getter<Signature>(&mut self, name: &str, get: impl Method<T, Signature>) -> &mut Self {
        self.add_method(Role::Getter, name, get)
    }

    /// Adds a property that is written through a method, or lets a getter's be written.
    pub fn setter<Signature>(&mut self, name: &str, set: impl Method<T, Signature>) -> &mut Self {
        self.add_method(Role::Setter, name, set)
    }

    /// Adds a function to the constructor.
    pub fn static_method<Signature, F: HostFunction<Signature>>(
        &mut self,
        name: &str,
        function: F,
    ) -> &mut Self {
        let body = Box::new(move |js: &mut Context, call: &Call| function.invoke(js, call));
        self.add(Role::Static, name, F::LENGTH, body)
    }

    fn add_method<Signature, M: Method<T, Signature>>(
        &mut self,
        role: Role,
        name: &str,
        method: M,
    ) -> &mut Self {
        let body = Box::new(move |js: &mut Context, call: &Call| method.invoke(js, call));
        self.add(role, name, M::LENGTH, body)
    }

    fn add(&mut self, role: Role, name: &str, length: usize, body: Body) -> &mut Self {
        self.members.push(Member {
            role,
            name: name.into(),
            length,
            body,
        });
        self
    }
}

fn construct<T: Class>(
    js: &mut Context,
    call: &Call,
    make: Option<&Body>,
) -> JsResult<runtime::Value> {
    let (Some(make), Some(target)) = (make, call.new_target) else {
        return Err(js.raw().type_error(match make {
            Some(_) => format!(
                "Class constructor {} cannot be invoked without 'new'",
                T::NAME
            ),
            None => format!("Scripts cannot construct a {}", T::NAME),
        }));
    };
    let instance = make(js, call)?;
    js.store_of::<T>(instance)?;
    if target != call.callee {
        let isolate = js.raw_mut();
        let prototype = target.prototype_for_instances(isolate, Intrinsic::ObjectPrototype)?;
        let object: runtime::Object = instance.expect();
        let outcome = object.set_prototype_of(isolate, prototype.into())?;
        outcome.map_err(|refusal| refusal.throw(isolate, object, None))?;
    }
    Ok(instance)
}

/// Makes the class in the current realm, and gives its constructor.
pub(super) fn build<T: Class>(js: &mut Context) -> JsResult<runtime::Object> {
    let mut class = ClassBuilder {
        constructor: None,
        members: Vec::new(),
        class: PhantomData,
    };
    js.call_out(|_| {
        T::define(&mut class);
        Ok(())
    })?;
    let (length, make) = class.constructor.unzip();
    let body =
        Box::new(move |js: &mut Context, call: &Call| construct::<T>(js, call, make.as_ref()));
    let constructor = *js.new_function(T::NAME, length.unwrap_or(0), true, body)?;
    let prototype = runtime::Object::new(js.raw());
    let Raw(name) = T::NAME.into_raw(js)?;
    for (holder, key, value, details) in [
        (
            constructor,
            names::PROTOTYPE,
            prototype.into(),
            Details::empty(),
        ),
        (
            prototype,
            names::CONSTRUCTOR,
            constructor.into(),
            Details::HIDDEN,
        ),
        (
            prototype,
            names::SYMBOL_TO_STRING_TAG,
            name,
            Details::CONFIGURABLE,
        ),
    ] {
        holder.define_property_or_throw(js.raw_mut(), key, Descriptor::data(value, details))?;
    }
    for member in class.members {
        let holder = if member.role == Role::Static {
            constructor
        } else {
            prototype
        };
        add_member(js, holder, member)?;
    }
    Ok(constructor)
}

fn add_member(js: &mut Context, holder: runtime::Object, member: Member) -> JsResult<()> {
    let Member {
        role,
        name,
        length,
        body,
    } = member;
    let full_name = match role {
        Role::Getter => &format!("get {name}"),
        Role::Setter => &format!("set {name}"),
        Role::Method | Role::Static => &name,
    };
    let function = js.new_function(full_name, length, false, body)?.into();
    let descriptor = match role {
        Role::Method | Role::Static => Descriptor::data(function, Details::HIDDEN),
        Role::Getter | Role::Setter => Descriptor {
            getter: (role == Role::Getter).then_some(function),
            setter: (role == Role::Setter).then_some(function),
            configurable: Some(true),
            ..Descriptor::default()
        },
    };
    let key = name.into_key(js)?;
    holder.define_property_or_throw(js.raw_mut(), key, descriptor)
}
