//! Where things are, as offsets from the cage base: all that generated code needs to know.
//!
//! Inline allocation, with [`YOUNG_TOP`] and [`YOUNG_LIMIT`] or their old counterparts:
//!
//! ```text
//! object = top; if object + size <= limit { top = object + size } else { call Rust }
//! ```
//!
//! The write barrier, after `value` was stored at the cage offset `slot`:
//!
//! ```text
//! if value & 1 != 0
//!     && byte[BLOCK_FLAGS + (value >> BLOCK_SHIFT)] & WATCHED_FLAG != 0
//!     && byte[BLOCK_FLAGS + (slot >> BLOCK_SHIFT)] & YOUNG_FLAG == 0
//! {
//!     byte[REMEMBERED_BITMAP + (slot >> 5)] |= 1 << ((slot >> 2) & 7)
//!     byte[DIRTY_BLOCKS + (slot >> BLOCK_SHIFT)] = 1
//! }
//! ```
//!
//! The three tests may come in any order, and the last may use the holder in place of the slot.
//! The bitmap is little-endian, so it may be updated in wider units too.
//! For a value that is known to be old, [`IS_MARKING`] answers the first two.

/// The size and the alignment of a cage.
pub const CAGE_SIZE: usize = 1 << 32;
/// Offsets below this belong to the embedder. They are readable, writable and start as zero.
pub const EMBEDDER_SIZE: usize = 1 << 20;
/// Nothing below this offset is collectable.
pub const HEAP_START: usize = 16 << 20;

/// An `AtomicUsize` that is set to `usize::MAX` to request a collection. The embedder resets it.
pub const LIMIT_WORD: i32 = 0;
/// The full address of the next young object, as a `u64`.
pub const YOUNG_TOP: i32 = EMBEDDER_SIZE as i32;
/// The full address up to which [`YOUNG_TOP`] may be bumped.
pub const YOUNG_LIMIT: i32 = YOUNG_TOP + 8;
/// The full address of the next old object, as a `u64`.
pub const OLD_TOP: i32 = YOUNG_TOP + 16;
/// The full address up to which [`OLD_TOP`] may be bumped.
pub const OLD_LIMIT: i32 = OLD_TOP + 8;

/// A byte that is not zero while the old generation is being marked between collections.
pub const IS_MARKING: i32 = OLD_LIMIT + 8;

pub const BLOCK_SHIFT: u32 = 15;
pub const BLOCK_SIZE: usize = 1 << BLOCK_SHIFT;
pub(crate) const BLOCK_COUNT: usize = CAGE_SIZE >> BLOCK_SHIFT;
/// A larger object gets blocks of its own. Inline allocation, folded or not, stays within this.
pub const MAX_SMALL_SIZE: usize = BLOCK_SIZE / 2;
pub const MIN_OBJECT_SIZE: usize = 8;

/// One byte of flags for each block of the cage.
pub const BLOCK_FLAGS: i32 = YOUNG_TOP + 64;
/// The flag of blocks that hold young objects.
pub const YOUNG_FLAG: u8 = 1;
/// The flag of blocks that the barrier watches: the young ones, and during marking the old ones too.
pub const WATCHED_FLAG: u8 = 64;
/// One byte for each block: 1 if the block may have a remembered slot.
pub const DIRTY_BLOCKS: i32 = BLOCK_FLAGS + BLOCK_COUNT as i32;
/// One bit for each four bytes of the cage: set if that old slot may point into a watched block.
pub const REMEMBERED_BITMAP: i32 = -BITMAP_SIZE;

const BITMAP_SIZE: i32 = (CAGE_SIZE / 32) as i32;
/// One bit for each four bytes of the cage: set at the start of an object that was found live.
pub(crate) const MARK_BITMAP: i32 = REMEMBERED_BITMAP - BITMAP_SIZE;
/// Old memory is reclaimed in lines. One line's bits in a bitmap make one `u32`.
pub(crate) const LINE_SIZE: usize = 128;
pub(crate) const LINES_PER_BLOCK: usize = BLOCK_SIZE / LINE_SIZE;
/// One byte for each line: 1 if a marked object overlaps it.
pub(crate) const LINE_MARKS: i32 = MARK_BITMAP - (CAGE_SIZE / LINE_SIZE) as i32;
/// The marker's own two tables. The two above must last until it is done, since the conservative
/// scan finds objects by them, and the allocator holes.
pub(crate) const REACHED_BITMAP: i32 = LINE_MARKS - BITMAP_SIZE;
pub(crate) const REACHED_LINES: i32 = REACHED_BITMAP - (CAGE_SIZE / LINE_SIZE) as i32;
/// How much address space the side tables take below the cage base.
pub(crate) const TABLES_BELOW: usize = -REACHED_LINES as usize;
/// Where the side tables inside the cage end, rounded up to a page of any size.
pub(crate) const TABLES_END: usize = 2 << 20;
