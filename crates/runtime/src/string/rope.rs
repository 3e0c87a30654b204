//! Ropes make concatenation constant-time, and are flattened when their contents are first read.

use upshift_abi::{InstanceType, MAX_STRING_LENGTH, MIN_ROPE_LENGTH, layout};
use upshift_gc::Generation;

use super::{allocate_header, flat_size};
use crate::heap::types::{read, write};
use crate::{Flat, HeapType, Isolate, JsResult, JsString};

impl JsString {
    #[inline]
    pub fn concatenate(self, isolate: &Isolate, right: Self) -> JsResult<Self> {
        if self.is_empty() {
            return Ok(right);
        }
        if right.is_empty() {
            return Ok(self);
        }
        let length = self.length() + right.length();
        if length > MAX_STRING_LENGTH {
            return Err(isolate.invalid_string_length());
        }
        let is_utf16 = self.is_utf16() || right.is_utf16();
        if length < MIN_ROPE_LENGTH {
            let flat = Flat::allocate(isolate, length, is_utf16);
            flat.fill(0, Flat::assume(self.into()).units(isolate));
            flat.fill(
                self.length() as usize,
                Flat::assume(right.into()).units(isolate),
            );
            return Ok(*flat);
        }
        let instance_type = if is_utf16 {
            InstanceType::RopeUtf16
        } else {
            InstanceType::RopeLatin1
        };
        let rope = allocate_header(
            isolate,
            instance_type,
            layout::Rope::SIZE as usize,
            length,
            Generation::Young,
        );
        write(rope, layout::Rope::left, self);
        write(rope, layout::Rope::right, right);
        Ok(Self::assume(rope))
    }

    #[inline(always)]
    fn halves(self) -> (Self, Self) {
        (
            read(self, layout::Rope::left),
            read(self, layout::Rope::right),
        )
    }

    /// The contents, if they lie side by side already.
    #[inline(always)]
    pub fn as_flat(self) -> Option<Flat> {
        if !self.is_rope() {
            return Some(Flat::assume(self.into()));
        }
        let (left, right) = self.halves();
        right.is_empty().then(|| Flat::assume(left.into()))
    }

    #[inline(always)]
    pub fn flatten(self, isolate: &mut Isolate) -> JsResult<Flat> {
        if let Some(flat) = self.as_flat() {
            return Ok(flat);
        }
        isolate.reserve_memory(flat_size(self.length(), self.is_utf16()))?;
        let flat = self.flatten_rope(isolate);
        isolate.check_termination().map(|()| flat)
    }

    /// For where nothing may collect. During a termination it may give an empty string.
    #[inline(always)]
    pub fn flatten_from_reserve(self, isolate: &Isolate) -> Flat {
        self.as_flat().unwrap_or_else(|| {
            match isolate.may_take(flat_size(self.length(), self.is_utf16())) {
                true => self.flatten_rope(isolate),
                false => Flat::assume(Self::empty(isolate).into()),
            }
        })
    }

    #[inline(never)]
    fn flatten_rope(self, isolate: &Isolate) -> Flat {
        let flat = Flat::allocate(isolate, self.length(), self.is_utf16());
        self.copy_into(isolate, flat, 0);
        if isolate.has_interrupt() && isolate.is_terminating() {
            return Flat::assume(Self::empty(isolate).into());
        }
        write(self, layout::Rope::left, flat);
        write(self, layout::Rope::right, Self::empty(isolate));
        flat
    }

    /// Recurses into the shorter half only, so the depth is logarithmic whatever the rope's form.
    fn copy_into(mut self, isolate: &Isolate, target: Flat, mut at: usize) {
        while self.is_rope() {
            let (left, right) = self.halves();
            let middle = at + left.length() as usize;
            let (shorter, shorter_at);
            if left.length() < right.length() {
                (shorter, shorter_at, self, at) = (left, at, right, middle);
            } else {
                (shorter, shorter_at, self) = (right, middle, left);
            }
            match shorter.as_flat() {
                Some(flat) => target.fill(shorter_at, flat.units(isolate)),
                None if isolate.check_termination().is_err() => return,
                None => shorter.copy_into(isolate, target, shorter_at),
            }
        }
        target.fill(at, Flat::assume(self.into()).units(isolate));
    }
}
