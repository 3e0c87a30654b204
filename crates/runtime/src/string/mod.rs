//! Strings: Latin-1 or UTF-16, and flat, rope or slice.

mod builder;
mod intern;
mod rope;
mod units;

pub use builder::StringBuilder;
pub(crate) use intern::StringTable;
pub use units::Units;

use std::ops::Range;

use upshift_abi::{InstanceType, MAX_STRING_LENGTH, MIN_ROPE_LENGTH, immortal, layout};
use upshift_gc::Generation;

use crate::heap::types::{read, write};
use crate::{Flat, HeapType, Isolate, JsResult, JsString, Thrown, Value};

/// The bytes that a flat string takes.
#[inline(always)]
pub(crate) const fn flat_size(length: u32, is_utf16: bool) -> usize {
    (layout::String::SIZE as usize + ((length as usize) << is_utf16 as u32)).next_multiple_of(4)
}

impl JsString {
    #[inline(always)]
    pub fn length(self) -> u32 {
        read::<u32>(self, layout::String::length) >> 1
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.length() == 0
    }

    #[inline(always)]
    fn has_bit(self, bit: u8) -> bool {
        (read::<u32>(self, layout::SHAPE) >> immortal::SHAPE_SHIFT) as u8 & bit != 0
    }

    /// How it is stored. A UTF-16 string may still hold only Latin-1 characters.
    #[inline(always)]
    pub fn is_utf16(self) -> bool {
        self.has_bit(InstanceType::UTF16_BIT)
    }

    #[inline(always)]
    pub fn is_rope(self) -> bool {
        self.has_bit(InstanceType::ROPE_BIT)
    }

    #[inline(always)]
    pub fn is_interned(self) -> bool {
        self.has_bit(InstanceType::INTERNED_BIT)
    }

    #[inline(always)]
    pub fn empty(isolate: &Isolate) -> Self {
        Self::assume(isolate.value(immortal::EMPTY_STRING))
    }

    /// For text of a modest length. Check one that depends on input with [`Self::try_new`].
    pub fn new(isolate: &Isolate, text: &str) -> Self {
        if text.is_ascii() {
            return Self::from_units(isolate, Units::Latin1(text.as_bytes()));
        }
        Self::from_units(
            isolate,
            Units::Utf16(&text.encode_utf16().collect::<Vec<_>>()),
        )
    }

    pub fn try_new(isolate: &mut Isolate, text: &str) -> JsResult<Self> {
        if text.is_ascii() && text.len() <= MAX_STRING_LENGTH as usize {
            isolate.reserve_memory(text.len())?;
            return Ok(Self::from_units(isolate, Units::Latin1(text.as_bytes())));
        }
        let mut builder = StringBuilder::new();
        builder.push_str(text);
        builder.finish(isolate)
    }

    #[inline]
    pub fn from_code_unit(isolate: &Isolate, unit: u16) -> Self {
        match u8::try_from(unit) {
            Ok(code) => Self::assume(isolate.value(immortal::character(code))),
            Err(_) => *Flat::copy_of(isolate, Units::Utf16(&[unit]), true),
        }
    }

    /// A copy, as Latin-1 where that can hold it. The length is at most the maximum.
    #[inline]
    pub fn from_units(isolate: &Isolate, units: Units) -> Self {
        match units.len() {
            0 => Self::empty(isolate),
            1 => Self::from_code_unit(isolate, units.at(0)),
            _ => *Flat::copy_of(isolate, units, !units.fits_latin1()),
        }
    }

    /// For messages and the host. A lone surrogate becomes U+FFFD.
    pub fn to_rust_string(self, isolate: &Isolate) -> String {
        // There is room for the text, and for a message that quotes it.
        match isolate.may_take(4 * self.length() as usize) {
            true => self
                .flatten_from_reserve(isolate)
                .units(isolate)
                .to_string(),
            false => String::new(),
        }
    }

    /// Whether the contents are the same.
    #[inline(always)]
    pub fn equals(self, isolate: &Isolate, other: Self) -> bool {
        self == other
            || self.length() == other.length()
                && !(self.is_interned() && other.is_interned())
                && self.has_same_units(isolate, other)
    }

    fn has_same_units(self, isolate: &Isolate, other: Self) -> bool {
        let (left, right) = (
            self.flatten_from_reserve(isolate),
            other.flatten_from_reserve(isolate),
        );
        let (left, right) = (left.units(isolate), right.units(isolate));
        // Similar strings, such as paths and numbered names, tend to differ at the end.
        (left.len() <= 16 || left.iter().next_back() == right.iter().next_back()) && left == right
    }
}

impl Flat {
    /// The code units, which stay where they are while nothing can collect.
    #[inline(always)]
    pub fn units(self, _: &Isolate) -> Units<'_> {
        let (backing, start) = self.backing();
        let length = self.length() as usize;
        let data = backing.as_value().address() + layout::String::SIZE as usize;
        // SAFETY: the range lies in the backing string, whose contents never change.
        unsafe {
            if self.is_utf16() {
                Units::Utf16(std::slice::from_raw_parts(
                    (data as *const u16).add(start as usize),
                    length,
                ))
            } else {
                Units::Latin1(std::slice::from_raw_parts(
                    (data as *const u8).add(start as usize),
                    length,
                ))
            }
        }
    }

    /// The flat string that holds the units, and where they start in it.
    #[inline(always)]
    fn backing(self) -> (Self, u32) {
        if self.has_bit(InstanceType::SLICE_BIT) {
            (
                read(self, layout::Slice::parent),
                read::<u32>(self, layout::Slice::start) >> 1,
            )
        } else {
            (self, 0)
        }
    }

    /// The code point at an index, as a string.
    #[inline]
    pub fn character_at(self, isolate: &Isolate, index: u32) -> Option<JsString> {
        let units = self.units(isolate);
        Some(
            match (units.get(index as usize)?, units.get(index as usize + 1)) {
                (0xd800..0xdc00, Some(0xdc00..0xe000)) => self.substring(isolate, index..index + 2),
                (unit, _) => JsString::from_code_unit(isolate, unit),
            },
        )
    }

    /// A long part shares this string's memory.
    #[inline]
    pub fn substring(self, isolate: &Isolate, range: Range<u32>) -> JsString {
        assert!(range.start <= range.end && range.end <= self.length());
        let length = range.end - range.start;
        if length == self.length() {
            return *self;
        }
        if length < MIN_ROPE_LENGTH {
            return JsString::from_units(
                isolate,
                self.units(isolate)
                    .slice(range.start as usize..range.end as usize),
            );
        }
        let (parent, start) = self.backing();
        let instance_type = if self.is_utf16() {
            InstanceType::SliceUtf16
        } else {
            InstanceType::SliceLatin1
        };
        let slice = allocate_header(
            isolate,
            instance_type,
            layout::Slice::SIZE as usize,
            length,
            Generation::Young,
        );
        write(slice, layout::Slice::parent, parent);
        write(slice, layout::Slice::start, (start + range.start) << 1);
        JsString::assume(slice)
    }

    #[inline]
    fn allocate(isolate: &Isolate, length: u32, is_utf16: bool) -> Self {
        let instance_type = if is_utf16 {
            InstanceType::FlatUtf16
        } else {
            InstanceType::FlatLatin1
        };
        Self::assume(allocate_header(
            isolate,
            instance_type,
            flat_size(length, is_utf16),
            length,
            Generation::Young,
        ))
    }

    #[inline(always)]
    fn copy_of(isolate: &Isolate, units: Units, is_utf16: bool) -> Self {
        assert!(units.len() <= MAX_STRING_LENGTH as usize);
        let string = Self::allocate(isolate, units.len() as u32, is_utf16);
        string.fill(0, units);
        string
    }

    /// Writes part of a new string, whose width must hold the units.
    #[inline(always)]
    fn fill(self, at: usize, units: Units) {
        assert!(at + units.len() <= self.length() as usize);
        let data = self.as_value().address() + layout::String::SIZE as usize;
        // SAFETY: the range was checked, and nothing has borrowed the new string yet.
        unsafe {
            if self.is_utf16() {
                units.copy_to_utf16(std::slice::from_raw_parts_mut(
                    (data as *mut u16).add(at),
                    units.len(),
                ));
            } else {
                units.copy_to_latin1(std::slice::from_raw_parts_mut(
                    (data as *mut u8).add(at),
                    units.len(),
                ));
            }
        }
    }
}

#[inline(always)]
fn allocate_header(
    isolate: &Isolate,
    instance_type: InstanceType,
    size: usize,
    length: u32,
    generation: Generation,
) -> Value {
    let string = isolate.allocate_raw(immortal::shape(instance_type), size, generation);
    write(string, layout::String::length, length << 1);
    write(string, layout::String::hash, 0u32);
    string
}

impl Isolate {
    pub fn invalid_string_length(&self) -> Thrown {
        self.range_error("Invalid string length")
    }
}
