//! What kind of thing a heap object is.
//!
//! Each type before `Object` has one immortal shape, in this order, and every shape of a
//! JavaScript object lies above them. So the shape word alone, with no load through it, tells a
//! string, a number or an object: see [`crate::immortal`].

macro_rules! instance_types {
    (
        strings { $($string:ident = $code:literal),* }
        $($(#[$doc:meta])* $name:ident $(: $base:ident)? { $($fields:tt)* } $([$($tail:tt)*])?)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum InstanceType {
            $($string = $code,)*
            $($(#[$doc])* $name),*
        }

        impl InstanceType {
            pub const ALL: &[Self] = &[$(Self::$string,)* $(Self::$name),*];
        }
    };
}

crate::for_each_heap_type!(instance_types strings {
    FlatLatin1 = 0, FlatUtf16 = 1, RopeLatin1 = 2, RopeUtf16 = 3, SliceLatin1 = 4, SliceUtf16 = 5,
    InternedLatin1 = 8, InternedUtf16 = 9
});

impl InstanceType {
    // The bits of a string's type.
    pub const UTF16_BIT: u8 = 1;
    pub const ROPE_BIT: u8 = 2;
    pub const SLICE_BIT: u8 = 4;
    pub const INTERNED_BIT: u8 = 8;

    #[inline]
    pub fn from_byte(byte: u8) -> Self {
        // The codes skip two values after the slices.
        Self::ALL[usize::from(if byte < 8 { byte } else { byte - 2 })]
    }

    #[inline]
    pub const fn is_string(self) -> bool {
        self as u8 <= Self::InternedUtf16 as u8
    }

    #[inline]
    pub const fn is_object(self) -> bool {
        self as u8 >= Self::Object as u8
    }
}
