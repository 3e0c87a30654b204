//! A Rust type for each heap type, with accessors, expanded from the one table of layouts.
//!
//! The types are `Copy` pointers, and setters take `self`: nothing ever holds `&mut` into the heap.

use std::ops::Deref;

use upshift_abi::{InstanceType, immortal, layout};

use super::Value;

/// A pointer to a heap object of a known type.
pub trait HeapType: Copy + Into<Value> {
    fn matches(value: Value) -> bool;

    /// Only for the runtime's own use, on a value that matches.
    #[doc(hidden)]
    fn assume(value: Value) -> Self;
}

/// A heap type with one instance type and a fixed part.
pub trait Layout: HeapType {
    const TYPE: InstanceType;
    const SIZE: usize;
    /// The bytes in an item of its tail.
    const ITEM_SIZE: usize;
}

/// What a field holds, and how it is read and written.
pub(crate) trait Field: Sized {
    /// # Safety
    /// The address is that of a field of this type in a live object.
    unsafe fn load(address: usize) -> Self;

    /// # Safety
    /// As for `load`.
    unsafe fn store(self, address: usize);
}

macro_rules! raw_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[inline(always)]
            unsafe fn load(address: usize) -> Self {
                // SAFETY: the caller's promise. Objects are only 4-byte aligned.
                unsafe { (address as *const Self).read_unaligned() }
            }

            #[inline(always)]
            unsafe fn store(self, address: usize) {
                // SAFETY: as above.
                unsafe { (address as *mut Self).write_unaligned(self) }
            }
        }
    )*};
}

raw_fields!(u8, u16, u32, i32, u64, f64, usize);

impl Field for Value {
    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        // SAFETY: the caller's promise.
        Value::widen(unsafe { u32::load(address) }, address)
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            self.tagged().0.store(address);
            upshift_gc::write_barrier(address, self.tagged().0);
        }
    }
}

impl<T: HeapType> Field for T {
    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        // SAFETY: the caller's promise.
        T::assume(unsafe { Value::load(address) })
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: the caller's promise.
        unsafe { Into::<Value>::into(self).store(address) }
    }
}

impl<T: HeapType> Field for Option<T> {
    #[inline(always)]
    unsafe fn load(address: usize) -> Self {
        // SAFETY: the caller's promise.
        let value = unsafe { Value::load(address) };
        (!value.is_smi()).then(|| T::assume(value))
    }

    #[inline(always)]
    unsafe fn store(self, address: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.map_or(Value::ZERO, Into::into).store(address) }
    }
}

/// Reads a field of an object. The offset comes from the object's layout or its shape.
#[inline(always)]
pub(crate) fn read<T: Field>(object: impl Into<Value>, offset: i32) -> T {
    // SAFETY: the runtime passes only offsets that the object's type has.
    unsafe { T::load(object.into().address() + offset as usize) }
}

#[inline(always)]
pub(crate) fn write<T: Field>(object: impl Into<Value>, offset: i32, value: T) {
    // SAFETY: as in `read`.
    unsafe { value.store(object.into().address() + offset as usize) }
}

/// Writes a value that is never young, such as a shape or a name.
#[inline(always)]
pub(crate) fn write_old(object: impl Into<Value>, offset: i32, word: u32) {
    let address = object.into().address() + offset as usize;
    // SAFETY: as in `read`.
    unsafe {
        word.store(address);
        upshift_gc::write_barrier_for_old(address, word);
    }
}

macro_rules! accessors {
    // The length of a tail gives the object's size, so only the allocator sets it.
    ($owner:ident length Smi) => {
        #[inline(always)]
        pub fn length(self) -> u32 {
            read::<u32>(self, layout::$owner::length) >> 1
        }
    };
    ($owner:ident $field:ident Smi) => {
        #[inline(always)]
        pub fn $field(self) -> i32 {
            read::<i32>(self, layout::$owner::$field) >> 1
        }

        pastey::paste! {
            #[inline(always)]
            pub fn [<set_ $field>](self, value: i32) {
                write(self, layout::$owner::$field, value << 1)
            }
        }
    };
    ($owner:ident $field:ident usize) => { accessors!(@ $owner $field usize, pub(crate)); };
    ($owner:ident $field:ident WeakValue) => { accessors!(@ $owner $field Value, pub); };
    ($owner:ident $field:ident $optional:ident $inner:ident) => { accessors!(@ $owner $field Option<$inner>, pub); };
    ($owner:ident $field:ident $type:ident) => { accessors!(@ $owner $field $type, pub); };
    (@ $owner:ident $field:ident $type:ty, $visibility:vis) => {
        #[inline(always)]
        pub fn $field(self) -> $type {
            read(self, layout::$owner::$field)
        }

        pastey::paste! {
            #[inline(always)]
            $visibility fn [<set_ $field>](self, value: $type) {
                write(self, layout::$owner::$field, value)
            }
        }
    };
}

/// Declares a pointer type, and the type whose methods it inherits.
macro_rules! pointer_type {
    ($(#[$doc:meta])* $name:ident $(: $base:ident)?, |$value:ident| $test:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(transparent)]
        pub struct $name(Value);

        impl From<$name> for Value {
            #[inline(always)]
            fn from(pointer: $name) -> Value {
                pointer.0
            }
        }

        impl HeapType for $name {
            #[inline(always)]
            fn matches($value: Value) -> bool {
                $test
            }

            #[inline(always)]
            fn assume(value: Value) -> Self {
                Self(value)
            }
        }

        impl $name {
            #[inline(always)]
            pub fn as_value(self) -> Value {
                self.0
            }
        }

        $(impl Deref for $name {
            type Target = $base;

            #[inline(always)]
            fn deref(&self) -> &$base {
                // SAFETY: both are transparent wrappers of a `Value`.
                unsafe { &*(self as *const Self).cast() }
            }
        })?
    };
}

#[inline(always)]
fn has_type(value: Value, instance_type: InstanceType) -> bool {
    let word = value.shape_word();
    match instance_type {
        InstanceType::Object => word >= immortal::OBJECT_SHAPES_START,
        _ if instance_type.is_object() => value.instance_type() == Some(instance_type),
        _ => word == immortal::shape(instance_type).0,
    }
}

macro_rules! heap_types {
    ($(
        $(#[$doc:meta])* $name:ident $(: $base:ident)?
        { $($field:ident: $type:ident $(<$inner:ident>)?),* } $([$item:ident])?
    )*) => {$(
        pointer_type!($(#[$doc])* $name $(: $base)?, |value| has_type(value, InstanceType::$name));

        impl Layout for $name {
            const TYPE: InstanceType = InstanceType::$name;
            const SIZE: usize = layout::$name::SIZE as usize;
            const ITEM_SIZE: usize = 0 $(+ upshift_abi::size_of_field!($item))?;
        }

        #[allow(dead_code, reason = "only generated code uses some fields")]
        impl $name {
            $(accessors!($name $field $type $($inner)?);)*
        }
    )*

        /// The size of a type's fixed part.
        pub(crate) fn fixed_size(instance_type: InstanceType) -> usize {
            match instance_type {
                $(InstanceType::$name => $name::SIZE,)*
                _ => layout::String::SIZE as usize,
            }
        }

        /// The instance type with this name, and the offsets of its own fields by their names.
        pub fn layout_by_name(name: &str) -> Option<(InstanceType, &'static [(&'static str, i32)])> {
            match name {
                $(stringify!($name) => Some((InstanceType::$name, &[$((stringify!($field), layout::$name::$field)),*])),)*
                _ => None,
            }
        }
    };
}

upshift_abi::for_each_heap_type!(heap_types);

pointer_type!(
    /// A string in any representation.
    JsString,
    |value| (1..immortal::STRING_SHAPES_END).contains(&value.shape_word())
);

pointer_type!(
    /// A string whose code units lie side by side: flat, or a slice of a flat one.
    Flat: JsString,
    |value| value.as_string().is_some_and(|string| !string.is_rope())
);

impl Object {
    #[inline(always)]
    pub fn shape(self) -> Shape {
        read(self, layout::SHAPE)
    }

    /// Shapes are old, so this needs no barrier.
    #[inline(always)]
    pub(crate) fn set_shape(self, shape: Shape) {
        write_old(self, layout::SHAPE, shape.0.tagged().0);
    }

    #[inline(always)]
    pub fn cast<T: HeapType>(self) -> Option<T> {
        self.0.cast()
    }
}

impl Shape {
    #[inline(always)]
    pub fn instance_type(self) -> InstanceType {
        // SAFETY: the byte is written once, from an `InstanceType`.
        unsafe { std::mem::transmute(self.type_byte()) }
    }
}
