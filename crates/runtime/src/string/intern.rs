//! The weak table of interned strings, which makes the comparison of property keys one of words.
//!
//! An interned string is an old copy. The original remembers it in its hash word, so a string that
//! is used as a key again and again is looked up once.

use std::hash::Hasher;

use hashbrown::HashTable;
use upshift_abi::layout::string_hash::IS_INDEX;
use upshift_abi::{InstanceType, Tagged, immortal, layout};
use upshift_gc::Generation;

use super::{Units, allocate_header, flat_size};
use crate::heap::types::{read, write};
use crate::{Flat, HeapType, Isolate, JsString, Value};

/// Each entry has its string's hash word, so that probing rarely touches the heap.
pub(crate) struct StringTable(HashTable<(u32, u32)>);

impl Default for StringTable {
    fn default() -> Self {
        Self(HashTable::with_capacity(800))
    }
}

impl StringTable {
    pub(crate) fn sweep(&mut self, is_live: impl Fn(u32) -> bool) {
        self.0.retain(|&mut (_, string)| is_live(string));
    }

    pub(crate) fn size(&self) -> usize {
        self.0.allocation_size()
    }

    fn insert(&mut self, hash: u32, string: Flat) {
        self.0.insert_unique(
            spread(hash),
            (hash, string.as_value().tagged().0),
            |&(hash, _)| spread(hash),
        );
    }
}

fn spread(hash_word: u32) -> u64 {
    u64::from(hash_word >> 2).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A Smi that is never zero, and does not depend on the width of the units.
#[inline]
fn hash_word(units: Units) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    match units {
        Units::Latin1(bytes) => hasher.write(bytes),
        Units::Utf16(wide) if units.fits_latin1() => {
            hasher.write(&wide.iter().map(|&unit| unit as u8).collect::<Vec<_>>())
        }
        Units::Utf16(wide) => wide.iter().for_each(|&unit| hasher.write_u16(unit)),
    }
    let index_bit = if units.as_array_index().is_some() {
        IS_INDEX
    } else {
        0
    };
    ((hasher.finish() as u32) << 2).max(4) | index_bit
}

impl JsString {
    /// The interned string with the same contents, if this one knows it.
    #[inline(always)]
    pub fn known_interned(self) -> Option<Flat> {
        if self.is_interned() {
            Some(Flat::assume(self.into()))
        } else {
            read(self, layout::String::hash)
        }
    }

    #[inline]
    fn hash_word(self, isolate: &Isolate) -> u32 {
        let holder = self.known_interned().map_or(self, |interned| *interned);
        let mut word = read(holder, layout::String::hash);
        if word == 0 {
            let flat = self.flatten_from_reserve(isolate);
            word = hash_word(flat.units(isolate));
            if flat.length() == self.length() {
                write(self, layout::String::hash, word);
            }
        }
        word
    }

    /// 30 bits that depend only on the contents.
    #[inline]
    pub fn hash(self, isolate: &Isolate) -> u32 {
        self.hash_word(isolate) >> 2
    }

    /// The array index that this spells.
    #[inline]
    pub fn as_array_index(self, isolate: &Isolate) -> Option<u32> {
        if self.is_rope()
            || self.is_interned() && read::<u32>(self, layout::String::hash) & IS_INDEX == 0
        {
            return None;
        }
        Flat::assume(self.into()).units(isolate).as_array_index()
    }

    #[inline]
    pub fn intern(self, isolate: &Isolate) -> Flat {
        self.known_interned().unwrap_or_else(|| {
            let hash = self.hash_word(isolate);
            let size = flat_size(self.length(), self.is_utf16());
            let flat = self.flatten_from_reserve(isolate);
            if flat.length() != self.length() || !isolate.may_take(size) {
                return Flat::assume(Self::empty(isolate).into());
            }
            let interned = isolate.intern_hashed(flat.units(isolate), hash);
            write(self, layout::String::hash, interned);
            interned
        })
    }
}

impl Isolate {
    #[inline]
    pub fn intern(&self, units: Units) -> Flat {
        self.intern_hashed(units, hash_word(units))
    }

    pub fn intern_str(&self, text: &str) -> Flat {
        if text.is_ascii() {
            self.intern(Units::Latin1(text.as_bytes()))
        } else {
            JsString::new(self, text).intern(self)
        }
    }

    fn intern_hashed(&self, units: Units, hash: u32) -> Flat {
        match units.len() {
            0 => return Flat::assume(self.value(immortal::EMPTY_STRING)),
            1 if units.fits_latin1() => {
                return Flat::assume(JsString::from_code_unit(self, units.at(0)).into());
            }
            _ => {}
        }
        let string_at = |word: u32| Flat::assume(self.value(Tagged(word)));
        let mut table = self.strings.borrow_mut();
        let matches =
            |&(other, word): &(u32, u32)| other == hash && string_at(word).units(self) == units;
        if let Some(&(_, word)) = table.0.find(spread(hash), matches) {
            return string_at(word);
        }
        let (length, is_utf16) = (units.len() as u32, !units.fits_latin1());
        let instance_type = if is_utf16 {
            InstanceType::InternedUtf16
        } else {
            InstanceType::InternedLatin1
        };
        let value: Value = allocate_header(
            self,
            instance_type,
            flat_size(length, is_utf16),
            length,
            Generation::Old,
        );
        let string = Flat::assume(value);
        string.fill(0, units);
        write(string, layout::String::hash, hash);
        table.insert(hash, string);
        string
    }

    pub(crate) fn adopt_immortal_string(&self, string: Flat) {
        let hash = hash_word(string.units(self));
        write(string, layout::String::hash, hash);
        if string.length() > 1 {
            self.strings.borrow_mut().insert(hash, string);
        }
    }
}
