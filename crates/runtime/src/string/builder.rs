//! Builds a string from pieces, in Latin-1 until a wider unit comes.

use std::mem::MaybeUninit;
use std::ops::Range;

use upshift_abi::MAX_STRING_LENGTH;

use super::units::copy_bytes;
use super::{Units, flat_size};
use crate::{Charge, Flat, Isolate, JsResult, JsString};

/// The limits are looked at whenever this many units have been added.
const CHECK_INTERVAL: usize = 1 << 15;

/// Its contents count towards the memory limit, as of the last `check`.
///
/// Pushing never fails: past the maximum length it stops growing, and `check` and `finish` throw.
#[derive(Default)]
pub struct StringBuilder {
    latin1: Vec<u8>,
    /// Holds everything, once it holds anything.
    utf16: Vec<u16>,
    is_too_long: bool,
    checked_length: usize,
    charge: Charge,
}

impl StringBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            latin1: Vec::with_capacity(capacity.min(1 << 24)),
            ..Self::default()
        }
    }

    #[inline]
    pub fn units(&self) -> Units<'_> {
        if self.utf16.is_empty() {
            Units::Latin1(&self.latin1)
        } else {
            Units::Utf16(&self.utf16)
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.latin1.len() + self.utf16.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.latin1.truncate(length);
        self.utf16.truncate(length);
    }

    #[inline(always)]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) if self.has_room_for(1) => self.latin1.push(byte),
            _ if self.utf16.len() < self.utf16.capacity().min(MAX_STRING_LENGTH as usize)
                && !self.utf16.is_empty() =>
            {
                self.utf16.push(unit)
            }
            _ => self.grow_and_push(Units::Utf16(&[unit])),
        }
    }

    pub fn push_code_point(&mut self, code_point: u32) {
        match char::from_u32(code_point) {
            Some(character) if code_point > 0xffff => {
                self.push_units(Units::Utf16(character.encode_utf16(&mut [0; 2])))
            }
            _ => self.push_unit(code_point as u16),
        }
    }

    /// Whether so many bytes can simply be added. The string is not wide if there is room for one.
    #[inline(always)]
    fn has_room_for(&self, count: usize) -> bool {
        self.latin1.len() + count <= self.latin1.capacity().min(MAX_STRING_LENGTH as usize)
    }

    #[inline(always)]
    pub fn push_units(&mut self, units: Units) {
        match units {
            Units::Latin1(bytes) if self.has_room_for(bytes.len()) => {
                let length = self.latin1.len() + bytes.len();
                // SAFETY: `MaybeUninit<u8>` has the layout of `u8`.
                let source = unsafe { &*(std::ptr::from_ref(bytes) as *const [MaybeUninit<u8>]) };
                copy_bytes(&mut self.latin1.spare_capacity_mut()[..bytes.len()], source);
                // SAFETY: the new bytes were just written.
                unsafe { self.latin1.set_len(length) };
            }
            _ => self.grow_and_push(units),
        }
    }

    #[inline(never)]
    fn grow_and_push(&mut self, units: Units) {
        if self.len() + units.len() > MAX_STRING_LENGTH as usize {
            self.is_too_long = true;
            return;
        }
        match units {
            Units::Latin1(bytes) if self.utf16.is_empty() => self.latin1.extend_from_slice(bytes),
            Units::Latin1(bytes) => self.utf16.extend(bytes.iter().map(|&byte| u16::from(byte))),
            Units::Utf16(wide) if self.utf16.is_empty() && units.fits_latin1() => {
                self.latin1.extend(wide.iter().map(|&unit| unit as u8))
            }
            Units::Utf16(wide) => {
                if self.utf16.is_empty() {
                    self.utf16
                        .extend(std::mem::take(&mut self.latin1).into_iter().map(u16::from));
                }
                self.utf16.extend_from_slice(wide);
            }
        }
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_units(Units::Latin1(text.as_bytes()));
        } else {
            self.push_units(Units::Utf16(&text.encode_utf16().collect::<Vec<_>>()));
        }
    }

    #[inline]
    pub fn push_string(&mut self, isolate: &mut Isolate, string: JsString) -> JsResult<()> {
        if self.len() + string.length() as usize > MAX_STRING_LENGTH as usize {
            return Err(isolate.invalid_string_length());
        }
        let flat = string.flatten(isolate)?;
        self.push_range(isolate, flat, 0..flat.length())
    }

    #[inline(always)]
    pub fn push_range(
        &mut self,
        isolate: &mut Isolate,
        string: Flat,
        range: Range<u32>,
    ) -> JsResult<()> {
        if range.is_empty() {
            return Ok(());
        }
        self.make_room(isolate, range.len(), string.is_utf16())?;
        let units = string.units(isolate);
        self.push_units(units.slice(range.start as usize..range.end as usize));
        Ok(())
    }

    /// Comes before many units are pushed at once. It throws if they do not fit within the limits.
    #[inline(always)]
    pub fn make_room(
        &mut self,
        isolate: &mut Isolate,
        count: usize,
        may_be_wide: bool,
    ) -> JsResult<()> {
        match self.len() + count > self.checked_length + CHECK_INTERVAL {
            true => self.raise_charge(isolate, self.len() + count, may_be_wide),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn raise_charge(
        &mut self,
        isolate: &mut Isolate,
        length: usize,
        may_be_wide: bool,
    ) -> JsResult<()> {
        if length > MAX_STRING_LENGTH as usize {
            return Err(isolate.invalid_string_length());
        }
        isolate.check_termination()?;
        self.checked_length = length;
        let is_wide = may_be_wide || !self.utf16.is_empty();
        self.charge.raise_to(isolate, length << u8::from(is_wide))
    }

    /// For each turn of a loop that borrows heap bytes, and so can't `check`. If it gives false the
    /// loop should end, and `finish` will throw.
    #[inline]
    pub fn may_grow(&mut self, isolate: &Isolate) -> bool {
        if self.len() > self.checked_length + CHECK_INTERVAL {
            let bytes = self.latin1.len() + 2 * self.utf16.len();
            if isolate
                .check_limits(bytes.saturating_sub(self.charge.bytes()))
                .is_err()
            {
                return false;
            }
            self.checked_length = self.len();
        }
        !self.is_too_long
    }

    /// Throws if the string is too long, or would not fit within the memory limit.
    #[inline]
    pub fn check(&mut self, isolate: &mut Isolate) -> JsResult<()> {
        if self.is_too_long {
            return Err(isolate.invalid_string_length());
        }
        self.make_room(isolate, 0, false)
    }

    pub fn finish(&mut self, isolate: &mut Isolate) -> JsResult<JsString> {
        self.check(isolate)?;
        if self.len() > CHECK_INTERVAL {
            self.raise_charge(isolate, self.len(), false)?;
        }
        isolate.reserve_memory(flat_size(self.len() as u32, !self.utf16.is_empty()))?;
        Ok(JsString::from_units(isolate, self.units()))
    }
}
