//! A JavaScript value, or any heap object.

use std::fmt;
use std::marker::PhantomData;

use upshift_abi::{InstanceType, SMI_MAX, SMI_MIN, ShapeFlags, Tagged, immortal};

use super::types::*;
use crate::{Isolate, JsString};

/// A Smi or a full pointer, as generated code holds it in a register.
///
/// Only the low half tells values apart. That lets the oddballs be constants, which lack the cage
/// base and are never dereferenced. `==` is identity.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value(u64, PhantomData<*const ()>);

/// A value by its type in the language.
#[derive(Clone, Copy)]
pub enum Variant {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(BigInt),
    Object(Object),
}

const CAGE_MASK: u64 = !(u32::MAX as u64);

impl Value {
    pub const UNDEFINED: Self = Self::oddball(immortal::UNDEFINED);
    pub const NULL: Self = Self::oddball(immortal::NULL);
    pub const TRUE: Self = Self::oddball(immortal::TRUE);
    pub const FALSE: Self = Self::oddball(immortal::FALSE);
    /// An absent element or an uninitialised binding. It must never reach a script.
    pub const HOLE: Self = Self::oddball(immortal::HOLE);
    pub const ZERO: Self = Self::smi(0);
    pub(crate) const EXCEPTION: Self = Self::oddball(immortal::EXCEPTION);
    pub(crate) const POLYMORPHIC: Self = Self::oddball(immortal::POLYMORPHIC);
    pub(crate) const MEGAMORPHIC: Self = Self::oddball(immortal::MEGAMORPHIC);

    const fn oddball(tagged: Tagged) -> Self {
        Self::from_bits(tagged.0 as u64)
    }

    /// The value must fit in 31 bits.
    #[inline(always)]
    pub const fn smi(value: i32) -> Self {
        debug_assert!(SMI_MIN <= value && value <= SMI_MAX);
        Self::from_bits(Tagged::from_smi(value).0 as u64)
    }

    #[inline(always)]
    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    /// Widens a slot's contents, given any address in its cage.
    #[inline(always)]
    pub(crate) fn widen(word: u32, neighbour: usize) -> Self {
        Self::from_bits(neighbour as u64 & CAGE_MASK | u64::from(word))
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub fn tagged(self) -> Tagged {
        Tagged(self.0 as u32)
    }

    /// For a heap object that is no oddball.
    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0 as usize - 1
    }

    #[inline(always)]
    pub fn is_smi(self) -> bool {
        self.tagged().is_smi()
    }

    #[inline(always)]
    pub fn as_smi(self) -> Option<i32> {
        self.tagged().as_smi()
    }

    /// The first word of a heap object, and 0 for a Smi or an oddball.
    #[inline(always)]
    pub(crate) fn shape_word(self) -> u32 {
        if self.is_smi() || self.tagged().0 < immortal::ODDBALLS_END {
            return 0;
        }
        // SAFETY: any other value points to a live object.
        unsafe { *(self.address() as *const u32) }
    }

    /// None for a Smi or an oddball.
    #[inline(always)]
    pub fn instance_type(self) -> Option<InstanceType> {
        let word = self.shape_word();
        (word != 0).then(|| Shape::assume(Self::widen(word, self.0 as usize)).instance_type())
    }

    #[inline(always)]
    pub fn is<T: HeapType>(self) -> bool {
        T::matches(self)
    }

    #[inline(always)]
    pub fn cast<T: HeapType>(self) -> Option<T> {
        T::matches(self).then(|| T::assume(self))
    }

    /// For a value that the engine itself put in place. Panics if it has another type.
    #[inline(always)]
    #[track_caller]
    pub fn expect<T: HeapType>(self) -> T {
        self.cast().expect("a value has the wrong type")
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Self::UNDEFINED
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.is_undefined() || self.is_null()
    }

    #[inline(always)]
    pub fn is_hole(self) -> bool {
        self == Self::HOLE
    }

    /// Undefined in place of the hole.
    #[inline(always)]
    pub fn or_undefined(self) -> Self {
        if self.is_hole() {
            Self::UNDEFINED
        } else {
            self
        }
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self == Self::TRUE || self == Self::FALSE).then_some(self == Self::TRUE)
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.is_smi() || self.is::<HeapNumber>()
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        match self.as_smi() {
            Some(integer) => Some(integer.into()),
            None => self.cast().map(HeapNumber::value),
        }
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.is::<JsString>()
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<JsString> {
        self.cast()
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.is::<Object>()
    }

    #[inline(always)]
    pub fn as_object(self) -> Option<Object> {
        self.cast()
    }

    #[inline(always)]
    fn has_flag(self, flag: ShapeFlags) -> bool {
        self.as_object()
            .is_some_and(|object| object.shape().has(flag))
    }

    #[inline]
    pub fn is_callable(self) -> bool {
        self.has_flag(ShapeFlags::CALLABLE)
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        self.has_flag(ShapeFlags::CONSTRUCTOR)
    }

    /// Whether it is `== null`.
    #[inline]
    pub fn is_loosely_null(self) -> bool {
        self.is_nullish() || self.has_flag(ShapeFlags::UNDETECTABLE)
    }

    #[inline]
    pub fn variant(self) -> Variant {
        if let Some(number) = self.as_number() {
            Variant::Number(number)
        } else if let Some(object) = self.cast() {
            Variant::Object(object)
        } else if let Some(string) = self.cast() {
            Variant::String(string)
        } else if let Some(boolean) = self.as_boolean() {
            Variant::Boolean(boolean)
        } else if self.is_null() {
            Variant::Null
        } else if let Some(symbol) = self.cast() {
            Variant::Symbol(symbol)
        } else if let Some(bigint) = self.cast() {
            Variant::BigInt(bigint)
        } else {
            debug_assert!(
                self.is_undefined(),
                "{self:?} is not a value of the language"
            );
            Variant::Undefined
        }
    }

    /// A Smi where one can hold the number.
    #[inline(always)]
    pub fn number(isolate: &Isolate, number: f64) -> Self {
        let integer = number as i32;
        if f64::from(integer).to_bits() == number.to_bits()
            && (SMI_MIN..=SMI_MAX).contains(&integer)
        {
            return Self::smi(integer);
        }
        HeapNumber::new(isolate, number).into()
    }

    /// A number from an integer of any type, which is rounded if it needs more than 53 bits.
    #[inline(always)]
    pub fn integer(isolate: &Isolate, integer: impl TryInto<i64>) -> Self {
        let integer = integer.try_into().unwrap_or(i64::MAX);
        if (i64::from(SMI_MIN)..=i64::from(SMI_MAX)).contains(&integer) {
            return Self::smi(integer as i32);
        }
        HeapNumber::new(isolate, integer as f64).into()
    }
}

impl HeapNumber {
    #[inline(always)]
    pub fn new(isolate: &Isolate, number: f64) -> Self {
        let boxed: Self = isolate.allocate_record();
        boxed.set_value(number);
        boxed
    }
}

impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.tagged() == other.tagged()
    }
}

impl Eq for Value {}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.as_number(), self.instance_type()) {
            (Some(number), _) => write!(formatter, "{number}"),
            (_, Some(instance_type)) => {
                write!(formatter, "<{instance_type:?} {:#x}>", self.tagged().0)
            }
            _ => write!(formatter, "<oddball {:#x}>", self.tagged().0),
        }
    }
}
