//! What lies at fixed offsets from the cage base, which generated code keeps in a register.
//! The collector's own words (allocation pointers, block flags) are in `upshift_gc::layout`.

/// A function entry or back edge that finds the stack pointer below this 64-bit word calls
/// `Entry::StackCheck`. It holds the stack limit, or all ones to ask for an interrupt.
pub const LIMIT_WORD: i32 = 0;
/// The frame pointer of the newest exit or native frame, set by each call into Rust.
pub const EXIT_FRAME: i32 = 0x400;

// Where `Stub::Resume` goes, after an exception or a deoptimisation. All are 64-bit words.
pub const RESUME_STACK_POINTER: i32 = 0x408;
pub const RESUME_FRAME_POINTER: i32 = 0x410;
pub const RESUME_ADDRESS: i32 = 0x418;
pub const RESUME_VALUE: i32 = 0x420;
/// The address and number of the words to copy to the new top of the stack first.
pub const RESUME_WORDS: i32 = 0x428;
pub const RESUME_WORD_COUNT: i32 = 0x430;
/// The real stack limit, whatever the limit word holds.
pub const STACK_LIMIT: i32 = 0x438;
/// A 32-bit count that optimised code lowers at each guard under `--deopt-every-n-times`. The
/// guard fails when it goes negative, and the deoptimiser resets it.
pub const DEOPT_COUNTDOWN: i32 = 0x440;

/// Where the deoptimisation stubs save registers, eight bytes each, by their hardware numbers.
pub const SAVED_REGISTERS: i32 = 0x500;
pub const SAVED_FLOAT_REGISTERS: i32 = 0x600;

/// The addresses of the Rust functions, by `Entry`.
pub const ENTRIES: i32 = 0x800;
/// The addresses of the generated stubs, by `Stub`.
pub const STUBS: i32 = 0xc00;
/// The runtime's `Isolate`, whose address is the first argument of every entry.
pub const ISOLATE: i32 = 0x1000;

pub const IMMORTAL_START: u32 = 0x2000;
pub const IMMORTAL_END: u32 = 0x1_0000;

/// The megamorphic caches, direct-mapped by shape and key. A major collection empties them.
pub mod stub_cache {
    /// Also serves `in`.
    pub const LOADS: i32 = 0x1_0000;
    pub const STORES: i32 = LOADS + SIZE;
    /// For `StoreMode::Define`.
    pub const DEFINES: i32 = STORES + SIZE;

    pub const INDEX_BITS: u32 = 13;
    pub const ENTRY_SIZE: i32 = 16;
    pub const SIZE: i32 = ENTRY_SIZE << INDEX_BITS;

    // The 32-bit words of an entry.
    pub const SHAPE: i32 = 0;
    pub const KEY: i32 = 4;
    pub const HANDLER: i32 = 8;

    /// Shapes and keys never move, so their offsets serve as hashes.
    #[inline]
    pub const fn index(shape: u32, key: u32) -> u32 {
        shape
            .wrapping_add(key << 3)
            .wrapping_mul(super::HASH_MULTIPLIER)
            >> (32 - INDEX_BITS)
    }
}

/// The interpreter's three tables of 256 handler addresses, one for each width of operands.
pub const DISPATCH_TABLES: i32 = stub_cache::DEFINES + stub_cache::SIZE;

/// 2³² over the golden ratio: the top bits of a product with it are well mixed.
pub const HASH_MULTIPLIER: u32 = 0x9e37_79b1;
