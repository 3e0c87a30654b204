//! Property keys.

use upshift_abi::layout::symbol_flags;
use upshift_abi::{Tagged, immortal};

use crate::{Flat, Isolate, JsResult, JsString, Symbol, Units, Value};

/// A symbol, or an interned string that is no array index. Both are old, so the offset is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(pub(crate) u32);

/// Like a `Value`, a key keeps its name alive only from the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropertyKey {
    /// At most 2³² − 2.
    Index(u32),
    Name(Name),
}

impl Name {
    /// Stands for every index in a cache.
    pub(crate) const ELEMENT: Self = Self(immortal::ELEMENT_KEY.0);

    /// For a value that is known to be a name.
    #[inline(always)]
    pub(crate) fn of(value: impl Into<Value>) -> Self {
        Self(value.into().tagged().0)
    }

    #[inline(always)]
    pub fn to_value(self, isolate: &Isolate) -> Value {
        isolate.value(Tagged(self.0))
    }

    #[inline(always)]
    pub fn as_symbol(self, isolate: &Isolate) -> Option<Symbol> {
        self.to_value(isolate).cast()
    }

    #[inline(always)]
    pub fn as_string(self, isolate: &Isolate) -> Option<Flat> {
        self.to_value(isolate).cast()
    }

    #[inline(always)]
    pub fn is_private(self, isolate: &Isolate) -> bool {
        self.as_symbol(isolate)
            .is_some_and(|symbol| symbol.flags() & symbol_flags::PRIVATE != 0)
    }

    /// Whether it is a class's `#name`.
    #[inline(always)]
    pub fn is_private_name(self, isolate: &Isolate) -> bool {
        self.as_symbol(isolate)
            .is_some_and(|symbol| symbol.flags() & symbol_flags::PRIVATE_NAME != 0)
    }
}

impl PropertyKey {
    pub fn from_str(isolate: &Isolate, text: &str) -> Self {
        Self::from_string(isolate, *isolate.intern_str(text))
    }

    #[inline]
    pub fn from_units(isolate: &Isolate, units: Units) -> Self {
        units
            .as_array_index()
            .map_or_else(|| Self::Name(Name::of(isolate.intern(units))), Self::Index)
    }

    #[inline]
    pub fn from_string(isolate: &Isolate, string: JsString) -> Self {
        string
            .as_array_index(isolate)
            .map_or_else(|| Self::Name(Name::of(string.intern(isolate))), Self::Index)
    }

    /// The key of any index of an array-like object.
    #[inline]
    pub fn from_integer(isolate: &Isolate, index: u64) -> Self {
        match u32::try_from(index) {
            Ok(index) if index != u32::MAX => Self::Index(index),
            _ => Self::from_str(isolate, &index.to_string()),
        }
    }

    /// The key as a string or a symbol, as a script sees it.
    #[inline]
    pub fn to_value(self, isolate: &Isolate) -> Value {
        match self {
            Self::Index(index) => JsString::from_number(isolate, index.into()).into(),
            Self::Name(name) => name.to_value(isolate),
        }
    }

    /// The key in a form that a [`List`](crate::List) can hold: an index stays a number.
    #[inline]
    pub fn pack(self, isolate: &Isolate) -> Value {
        match self {
            Self::Index(index) => Value::integer(isolate, index),
            Self::Name(name) => name.to_value(isolate),
        }
    }

    #[inline]
    pub fn unpack(value: Value) -> Self {
        value
            .as_number()
            .map_or(Self::Name(Name::of(value)), |index| {
                Self::Index(index as u32)
            })
    }

    #[inline]
    pub fn as_name(self) -> Option<Name> {
        match self {
            Self::Index(_) => None,
            Self::Name(name) => Some(name),
        }
    }

    /// For one of the constants in [`names`](crate::names).
    #[inline(always)]
    pub const fn name(self) -> Name {
        match self {
            Self::Index(_) => panic!("an index has no name"),
            Self::Name(name) => name,
        }
    }

    #[inline]
    pub fn as_symbol(self, isolate: &Isolate) -> Option<Symbol> {
        self.as_name()?.as_symbol(isolate)
    }

    #[inline]
    pub fn is_private(self, isolate: &Isolate) -> bool {
        self.as_name().is_some_and(|name| name.is_private(isolate))
    }

    /// For messages.
    pub fn describe(self, isolate: &Isolate) -> String {
        match self.as_symbol(isolate) {
            Some(symbol) => symbol.describe(isolate),
            None => self
                .to_value(isolate)
                .expect::<JsString>()
                .to_rust_string(isolate),
        }
    }
}

impl From<u32> for PropertyKey {
    #[inline(always)]
    fn from(index: u32) -> Self {
        debug_assert!(index != u32::MAX);
        Self::Index(index)
    }
}

impl From<Name> for PropertyKey {
    #[inline(always)]
    fn from(name: Name) -> Self {
        Self::Name(name)
    }
}

impl From<Symbol> for PropertyKey {
    #[inline(always)]
    fn from(symbol: Symbol) -> Self {
        Self::Name(Name::of(symbol))
    }
}

impl Symbol {
    /// `description` is a string or undefined; `flags` are `layout::symbol_flags`.
    pub fn new(isolate: &Isolate, description: Value, flags: i32) -> Self {
        let symbol: Self = isolate.allocate_old_record();
        symbol.set_hash(isolate.next_hash());
        symbol.set_flags(flags);
        symbol.set_description(description);
        symbol
    }

    pub fn describe(self, isolate: &Isolate) -> String {
        let text = self
            .description()
            .as_string()
            .map_or_else(String::new, |text| text.to_rust_string(isolate));
        if self.flags() & symbol_flags::PRIVATE != 0 {
            text
        } else {
            format!("Symbol({text})")
        }
    }
}

impl Value {
    /// ToPropertyKey.
    #[inline]
    pub fn to_property_key(self, isolate: &mut Isolate) -> JsResult<PropertyKey> {
        if let Some(index @ 0..) = self.as_smi() {
            return Ok(PropertyKey::Index(index as u32));
        }
        match self.as_string().and_then(JsString::as_flat) {
            Some(_) => Ok(PropertyKey::from_string(isolate, self.expect())),
            None => self.convert_to_property_key(isolate),
        }
    }

    fn convert_to_property_key(self, isolate: &mut Isolate) -> JsResult<PropertyKey> {
        let primitive = self.to_primitive(isolate, crate::Hint::String)?;
        if let Some(symbol) = primitive.cast::<Symbol>() {
            return Ok(symbol.into());
        }
        if let Some(number) = primitive.as_number()
            && f64::from(number as u32) == number
            && number as u32 != u32::MAX
        {
            return Ok(PropertyKey::Index(number as u32));
        }
        let string = primitive.to_string(isolate)?;
        string.flatten(isolate)?;
        Ok(PropertyKey::from_string(isolate, string))
    }
}
