//! Property descriptors, and the reasons for which an object refuses a change.

use upshift_abi::Details;

use crate::{AccessorPair, Isolate, JsResult, PropertyKey, Value};

/// An own property as it is.
#[derive(Clone, Copy, Debug)]
pub struct OwnProperty {
    /// The `AccessorPair` of an accessor.
    pub value: Value,
    pub details: Details,
}

impl OwnProperty {
    #[inline]
    pub fn accessors(self) -> Option<AccessorPair> {
        self.details
            .contains(Details::ACCESSOR)
            .then(|| self.value.expect())
    }

    #[inline]
    pub fn is_writable(self) -> bool {
        self.details.contains(Details::WRITABLE)
    }

    #[inline]
    pub fn is_enumerable(self) -> bool {
        self.details.contains(Details::ENUMERABLE)
    }

    #[inline]
    pub fn is_configurable(self) -> bool {
        self.details.contains(Details::CONFIGURABLE)
    }

    /// The value, from the getter if there is one.
    #[inline]
    pub fn read(self, isolate: &mut Isolate, receiver: Value) -> JsResult<Value> {
        match self.accessors().map(AccessorPair::getter) {
            None => Ok(self.value),
            Some(getter) if getter.is_undefined() => Ok(getter),
            Some(getter) => getter.call(isolate, receiver, &[]),
        }
    }
}

impl AccessorPair {
    pub fn new(isolate: &Isolate, getter: Value, setter: Value) -> Self {
        let pair: Self = isolate.allocate_record();
        pair.set_getter(getter);
        pair.set_setter(setter);
        pair
    }
}

/// The specification's Property Descriptor, any of whose fields may be absent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    pub getter: Option<Value>,
    pub setter: Option<Value>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: Value, details: Details) -> Self {
        OwnProperty { value, details }.into()
    }

    pub fn is_accessor(&self) -> bool {
        self.getter.is_some() || self.setter.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// Whether this may be applied to an existing property.
    pub fn is_compatible(&self, isolate: &Isolate, current: OwnProperty) -> bool {
        if current.is_configurable() {
            return true;
        }
        let keeps = |wanted: Option<Value>, value: Value| {
            wanted.is_none_or(|wanted| wanted.same_value(isolate, value))
        };
        self.configurable != Some(true)
            && self
                .enumerable
                .is_none_or(|enumerable| enumerable == current.is_enumerable())
            && match current.accessors() {
                Some(pair) => {
                    !self.is_data()
                        && keeps(self.getter, pair.getter())
                        && keeps(self.setter, pair.setter())
                }
                None => {
                    !self.is_accessor()
                        && (current.is_writable()
                            || self.writable != Some(true) && keeps(self.value, current.value))
                }
            }
    }

    /// The property that results from applying this to one, or to none.
    pub fn apply(&self, isolate: &Isolate, current: Option<OwnProperty>) -> OwnProperty {
        let old = current.map(Self::from).unwrap_or_default();
        let or_undefined =
            |new: Option<Value>, old: Option<Value>| new.or(old).unwrap_or(Value::UNDEFINED);
        let mut details = Details::empty();
        details.set(
            Details::ENUMERABLE,
            self.enumerable.or(old.enumerable) == Some(true),
        );
        details.set(
            Details::CONFIGURABLE,
            self.configurable.or(old.configurable) == Some(true),
        );
        if self.is_accessor() || old.is_accessor() && !self.is_data() {
            let pair = AccessorPair::new(
                isolate,
                or_undefined(self.getter, old.getter),
                or_undefined(self.setter, old.setter),
            );
            return OwnProperty {
                value: pair.into(),
                details: details | Details::ACCESSOR,
            };
        }
        details.set(
            Details::WRITABLE,
            self.writable.or(old.writable) == Some(true),
        );
        OwnProperty {
            value: or_undefined(self.value, old.value),
            details,
        }
    }
}

impl From<OwnProperty> for Descriptor {
    fn from(property: OwnProperty) -> Self {
        let pair = property.accessors();
        Self {
            value: pair.is_none().then_some(property.value),
            writable: pair.is_none().then_some(property.is_writable()),
            getter: pair.map(AccessorPair::getter),
            setter: pair.map(AccessorPair::setter),
            enumerable: Some(property.is_enumerable()),
            configurable: Some(property.is_configurable()),
        }
    }
}

/// The boolean that an internal method returns, with the reason for a false.
pub type Outcome = Result<(), Refusal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    ReadOnly,
    NoSetter,
    NotExtensible,
    Redefine,
    Delete,
    OnPrimitive,
    InvalidIndex,
    TooManyProperties,
    CyclicPrototype,
    FixedPrototype,
    /// The proxy trap with this name returned false.
    Trap(&'static str),
}

impl Refusal {
    /// The TypeError for a refused change to `target`, or to one of its properties.
    pub fn throw(
        self,
        isolate: &Isolate,
        target: impl Into<Value>,
        key: Option<PropertyKey>,
    ) -> crate::Thrown {
        let value = target.into();
        let (target, kind) = (value.describe(isolate), value.type_name().as_str());
        let name = key.map(|key| key.describe(isolate)).unwrap_or_default();
        let unquoted = target.trim_matches('"');
        isolate.type_error(match self {
            Self::ReadOnly => {
                format!("Cannot assign to read only property '{name}' of {kind} '{unquoted}'")
            }
            Self::NoSetter => {
                format!("Cannot set property {name} of {target} which has only a getter")
            }
            Self::NotExtensible if key.is_some() => {
                format!("Cannot add property {name}, object is not extensible")
            }
            Self::NotExtensible => format!("{target} is not extensible"),
            Self::Redefine => format!("Cannot redefine property: {name}"),
            Self::Delete => format!("Cannot delete property '{name}' of {target}"),
            Self::OnPrimitive => format!("Cannot create property '{name}' on {kind} '{unquoted}'"),
            Self::InvalidIndex => "Invalid typed array index".into(),
            Self::TooManyProperties => {
                format!("Cannot add property {name}, object has too many properties")
            }
            Self::CyclicPrototype => "Cyclic __proto__ value".into(),
            Self::FixedPrototype => {
                format!("Immutable prototype object '{target}' cannot have their prototype set")
            }
            Self::Trap(trap) if key.is_some() => {
                format!("'{trap}' on proxy: trap returned falsish for property '{name}'")
            }
            Self::Trap(trap) => format!("'{trap}' on proxy: trap returned falsish"),
        })
    }
}
