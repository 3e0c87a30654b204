//! Raw operations on the bytes of buffers: wider items, block moves and atomic access.

use std::cell::Cell;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

mod sealed {
    pub trait Sealed {}
}

/// An unsigned integer as wide as some kind of element. Every pattern of bits is a value.
pub trait Word: Copy + Ord + Into<u64> + sealed::Sealed {
    fn truncate(bits: u64) -> Self;
}

/// A sequentially consistent access. Operands are truncated to the element's width.
#[derive(Clone, Copy)]
pub enum AtomicOperation {
    Load,
    Exchange(u64),
    CompareExchange { expected: u64, replacement: u64 },
    Add(u64),
    Subtract(u64),
    And(u64),
    Or(u64),
    Xor(u64),
}

macro_rules! words {
    ($($word:ident $atomic:ident),*) => {
        $(
            impl sealed::Sealed for $word {}

            impl Word for $word {
                #[inline(always)]
                fn truncate(bits: u64) -> Self {
                    bits as Self
                }
            }
        )*

        impl AtomicOperation {
            /// Acts on the bytes of one aligned element, and gives what it held before.
            pub fn apply(self, element: &[Cell<u8>]) -> u64 {
                $(if element.len() == size_of::<$word>() {
                    // SAFETY: `as_words` checks the alignment, and a cell may be written.
                    let atomic = unsafe { $atomic::from_ptr(as_words::<$word>(element)[0].as_ptr()) };
                    let word = $word::truncate;
                    return match self {
                        Self::Load => atomic.load(SeqCst),
                        Self::Exchange(bits) => atomic.swap(word(bits), SeqCst),
                        Self::CompareExchange { expected, replacement } => atomic
                            .compare_exchange(word(expected), word(replacement), SeqCst, SeqCst)
                            .unwrap_or_else(|found| found),
                        Self::Add(bits) => atomic.fetch_add(word(bits), SeqCst),
                        Self::Subtract(bits) => atomic.fetch_sub(word(bits), SeqCst),
                        Self::And(bits) => atomic.fetch_and(word(bits), SeqCst),
                        Self::Or(bits) => atomic.fetch_or(word(bits), SeqCst),
                        Self::Xor(bits) => atomic.fetch_xor(word(bits), SeqCst),
                    }
                    .into();
                })*
                unreachable!("no element has this size")
            }
        }
    };
}

words!(u8 AtomicU8, u16 AtomicU16, u32 AtomicU32, u64 AtomicU64);

/// The same memory as wider items. Panics if it is not aligned for them.
#[inline(always)]
pub fn as_words<W: Word>(bytes: &[Cell<u8>]) -> &[Cell<W>] {
    if bytes.is_empty() {
        return &[];
    }
    let start = bytes.as_ptr().cast::<Cell<W>>();
    assert!(start.is_aligned());
    // SAFETY: the items lie within the bytes and are aligned, and any bits make a word.
    unsafe { std::slice::from_raw_parts(start, bytes.len() / size_of::<W>()) }
}

/// Copies `source` to the start of `target`. They may overlap.
#[inline]
pub fn move_bytes(target: &[Cell<u8>], source: &[Cell<u8>]) {
    let target = &target[..source.len()];
    // SAFETY: both have this length, and cells may be written through a shared reference.
    unsafe { std::ptr::copy(source.as_ptr(), target.as_ptr().cast_mut(), source.len()) }
}
