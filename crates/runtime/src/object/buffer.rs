//! The memory behind array buffers. Contents never move, so views keep a raw address.
//!
//! A tiny buffer is a `ByteArray` in the old generation, which needs no finaliser. Others come from
//! the allocator, which leaves the zeroing of big blocks to the system. A big resizable one reserves
//! address space for its maximum, and only what is in use takes memory.

use std::alloc::{self, Layout};
use std::cell::{Cell, UnsafeCell};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use upshift_abi::layout::{self, buffer_flags};
use upshift_abi::view::Fact;
use upshift_os::{Access, Reservation};

use crate::{
    ArrayBuffer, ByteArray, Collection, External, Generation, Isolate, JsResult, Object, Thrown,
    Value,
};

pub const MAX_BUFFER_LENGTH: usize = 1 << 33;
const MOST_IN_HEAP: usize = 256;
/// A resizable buffer with a smaller maximum is allocated whole.
const LEAST_RESERVED: usize = 64 << 10;
/// That of the widest element.
const ALIGNMENT: usize = 8;

/// Zeroed bytes outside the heap.
enum Block {
    Allocated(NonNull<u8>, Layout),
    Reserved(Reservation),
}

/// A process can have only so many mappings and so much address space, and its allocator needs both.
const MOST_RESERVATIONS: usize = 8192;
static RESERVATIONS: AtomicUsize = AtomicUsize::new(0);

// SAFETY: a block owns its memory, and hands out nothing but its address.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    fn new(length: usize, max_length: Option<usize>) -> Option<Self> {
        let capacity = max_length.unwrap_or(length);
        if max_length.is_some() && capacity >= LEAST_RESERVED {
            let block = Self::Reserved(Reservation::new(whole_pages(capacity)).ok()?);
            let is_allowed = RESERVATIONS.fetch_add(1, Ordering::Relaxed) < MOST_RESERVATIONS;
            return (is_allowed && block.grow(length)).then_some(block);
        }
        let layout = Layout::from_size_align(capacity.max(1), ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        Some(Self::Allocated(start, layout))
    }

    fn address(&self) -> usize {
        match self {
            Self::Allocated(start, _) => start.as_ptr() as usize,
            Self::Reserved(reservation) => reservation.start() as usize,
        }
    }

    /// The memory that it takes while this many bytes are in use.
    fn cost(&self, length: usize) -> usize {
        match self {
            Self::Allocated(_, layout) => layout.size(),
            Self::Reserved(_) => whole_pages(length),
        }
    }

    /// Makes this many bytes usable, unless the system refuses.
    fn grow(&self, length: usize) -> bool {
        match self {
            Self::Reserved(reservation) if length > 0 => reservation
                .protect(0..whole_pages(length), Access::ReadWrite)
                .is_ok(),
            _ => true,
        }
    }

    /// Gives back the whole pages between two lengths, and says where the bytes that it kept end.
    fn shrink(&self, old_length: usize, length: usize) -> usize {
        let pages = whole_pages(length)..whole_pages(old_length);
        match self {
            Self::Reserved(reservation)
                if !pages.is_empty() && reservation.discard(pages.clone()).is_ok() =>
            {
                pages.start
            }
            _ => old_length,
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        match *self {
            // SAFETY: it came from the allocator with this layout.
            Self::Allocated(start, layout) => unsafe { alloc::dealloc(start.as_ptr(), layout) },
            Self::Reserved(_) => _ = RESERVATIONS.fetch_sub(1, Ordering::Relaxed),
        }
    }
}

fn whole_pages(length: usize) -> usize {
    length.next_multiple_of(upshift_os::page_size())
}

/// The contents of a SharedArrayBuffer. To share them, send a clone to another isolate's thread and
/// pass it to [`ArrayBuffer::from_shared`] there.
#[derive(Clone)]
pub struct SharedMemory(Arc<SharedBlock>);

struct SharedBlock {
    block: Block,
    length: AtomicUsize,
    max_length: Option<usize>,
    growing: Mutex<()>,
}

impl Isolate {
    fn buffer_allocation_failed(&self) -> Thrown {
        self.range_error("Array buffer allocation failed")
    }

    fn new_block(&mut self, length: usize, max_length: Option<usize>) -> JsResult<Block> {
        // No limit could allow such a length, so it is the script's mistake and not a lack of memory.
        if length > crate::MAX_HEAP_LIMIT || max_length.unwrap_or(0) > MAX_BUFFER_LENGTH {
            return Err(self.buffer_allocation_failed());
        }
        self.reserve_external_memory(length)?;
        let block = Block::new(length, max_length).or_else(|| {
            self.collect(Collection::Major);
            Block::new(length, max_length)
        });
        block.ok_or_else(|| self.buffer_allocation_failed())
    }
}

impl ArrayBuffer {
    /// A buffer of zeros. With a maximum, which is no less than the length, it is resizable.
    #[inline]
    pub fn new(
        isolate: &mut Isolate,
        prototype: Object,
        length: usize,
        max_length: Option<usize>,
    ) -> JsResult<Self> {
        let (store, data) = if length <= MOST_IN_HEAP && max_length.is_none() {
            let padded = (length + ALIGNMENT - 4) as u32;
            let bytes: ByteArray = isolate.allocate_zeroed(padded, Generation::Old);
            let first = bytes.as_value().address() + layout::ByteArray::SIZE as usize;
            (bytes.into(), first.next_multiple_of(ALIGNMENT))
        } else {
            let block = isolate.new_block(length, max_length)?;
            let (data, cost) = (block.address(), block.cost(length));
            (External::new(isolate, block, cost).into(), data)
        };
        let buffer: Self = Object::of_type(isolate, prototype);
        buffer.attach(store, data, length, max_length);
        Ok(buffer)
    }

    /// A buffer whose contents are the host's bytes, which are dropped when it is collected. They
    /// are copied if they are few, or not aligned for every kind of element.
    pub fn from_owner<T: AsMut<[u8]> + Send + 'static>(
        isolate: &mut Isolate,
        prototype: Object,
        owner: T,
    ) -> JsResult<Self> {
        // The owner reaches its last place before it is asked, since the bytes may be inside it.
        let store = External::new(isolate, UnsafeCell::new(owner), 0);
        // SAFETY: nothing else ever borrows the owner, and the store is used after the bytes are.
        let bytes = unsafe { &mut *store.get::<UnsafeCell<T>>(isolate).get() }.as_mut();
        if bytes.len() <= MOST_IN_HEAP || bytes.as_ptr().align_offset(ALIGNMENT) != 0 {
            let buffer = Self::new(isolate, prototype, bytes.len(), None)?;
            crate::move_bytes(
                buffer.bytes(isolate),
                Cell::from_mut(bytes).as_slice_of_cells(),
            );
            std::hint::black_box(store);
            return Ok(buffer);
        }
        if bytes.len() > MAX_BUFFER_LENGTH {
            return Err(isolate.buffer_allocation_failed());
        }
        isolate.reserve_external_memory(bytes.len())?;
        store.recount(isolate, bytes.len());
        let buffer: Self = Object::of_type(isolate, prototype);
        buffer.attach(store.into(), bytes.as_mut_ptr() as usize, bytes.len(), None);
        Ok(buffer)
    }

    /// A SharedArrayBuffer of zeros.
    pub fn new_shared(
        isolate: &mut Isolate,
        prototype: Object,
        length: usize,
        max_length: Option<usize>,
    ) -> JsResult<Self> {
        let memory = SharedMemory(Arc::new(SharedBlock {
            block: isolate.new_block(length, max_length)?,
            length: AtomicUsize::new(length),
            max_length,
            growing: Mutex::new(()),
        }));
        Ok(Self::from_shared(isolate, prototype, memory))
    }

    /// A SharedArrayBuffer on memory that may come from another isolate.
    pub fn from_shared(isolate: &Isolate, prototype: Object, memory: SharedMemory) -> Self {
        let shared = Arc::clone(&memory.0);
        let length = shared.length.load(Ordering::SeqCst);
        let store = External::new(
            isolate,
            memory,
            shared.block.cost(length) + size_of::<SharedBlock>(),
        );
        let buffer: Self = Object::of_type(isolate, prototype);
        let length_word = match shared.max_length {
            Some(_) => shared.length.as_ptr() as usize,
            None => length,
        };
        let data = shared.block.address();
        buffer.attach(store.into(), data, length_word, shared.max_length);
        buffer.set_flags(buffer.flags() | buffer_flags::SHARED);
        buffer
    }

    #[inline]
    fn attach(self, store: Value, data: usize, length: usize, max_length: Option<usize>) {
        self.set_store(store);
        self.set_data(data);
        self.set_byte_length(length);
        if let Some(max_length) = max_length {
            self.set_max_byte_length(max_length);
            self.set_flags(buffer_flags::RESIZABLE);
        }
    }

    /// None unless it is a SharedArrayBuffer.
    pub fn shared_memory(self, isolate: &Isolate) -> Option<SharedMemory> {
        self.store().cast::<External>()?.try_get(isolate).cloned()
    }

    /// Whether anything but this buffer has its shared memory.
    pub fn has_other_owners(self, isolate: &Isolate) -> bool {
        // The clone counts too.
        self.shared_memory(isolate)
            .is_some_and(|memory| Arc::strong_count(&memory.0) > 2)
    }

    #[inline]
    pub fn has_flag(self, flag: u32) -> bool {
        self.flags() & flag != 0
    }

    #[inline]
    pub fn is_detached(self) -> bool {
        self.has_flag(buffer_flags::DETACHED)
    }

    #[inline]
    pub fn is_shared(self) -> bool {
        self.has_flag(buffer_flags::SHARED)
    }

    /// Resizable or growable.
    #[inline]
    pub fn is_resizable(self) -> bool {
        self.has_flag(buffer_flags::RESIZABLE)
    }

    /// The length in bytes now.
    #[inline]
    pub fn current_length(self) -> usize {
        if self.is_resizable() && self.is_shared() {
            // SAFETY: `from_shared` stored the address, and the buffer keeps that memory alive.
            return unsafe { &*(self.byte_length() as *const AtomicUsize) }.load(Ordering::SeqCst);
        }
        self.byte_length()
    }

    /// The contents, which keep their length while no script can run.
    #[inline]
    pub fn bytes(self, _: &Isolate) -> &[Cell<u8>] {
        match self.current_length() {
            0 => &[],
            // SAFETY: the store has that many bytes. Only a collection or a function that takes
            // `&mut Isolate` frees or shrinks it. Other threads may race on shared bytes, as the
            // language allows: no address or length is ever derived from them.
            length => unsafe { std::slice::from_raw_parts(self.data() as *const _, length) },
        }
    }

    /// Changes the length of an attached, resizable buffer. Gives false if the length is past the
    /// maximum, or would shrink a shared buffer.
    pub fn resize(self, isolate: &mut Isolate, length: usize) -> JsResult<bool> {
        if length > self.max_byte_length() {
            return Ok(false);
        }
        isolate.reserve_external_memory(length.saturating_sub(self.current_length()))?;
        let store: External = self.store().expect();
        let cost = if let Some(SharedMemory(shared)) = store.try_get(isolate) {
            let _guard = shared.growing.lock();
            if length < self.current_length() {
                return Ok(false);
            }
            if !shared.block.grow(length) {
                return Err(isolate.buffer_allocation_failed());
            }
            shared.length.store(length, Ordering::SeqCst);
            shared.block.cost(length)
        } else {
            let block: &Block = store.get(isolate);
            if length < self.byte_length() {
                let kept = block.shrink(self.byte_length(), length);
                let tail = &self.bytes(isolate)[length..kept];
                tail.iter().for_each(|byte| byte.set(0));
            } else if !block.grow(length) {
                return Err(isolate.buffer_allocation_failed());
            }
            self.set_byte_length(length);
            block.cost(length)
        };
        store.recount(isolate, cost);
        Ok(true)
    }

    /// A new buffer that takes over the contents of this attached, unshared one.
    pub fn transfer(self, isolate: &Isolate, prototype: Object) -> Self {
        assert!(!self.is_detached() && !self.is_shared());
        let heir: Self = Object::of_type(isolate, prototype);
        let max_length = self.is_resizable().then(|| self.max_byte_length());
        heir.attach(self.store(), self.data(), self.byte_length(), max_length);
        self.detach(isolate);
        heir
    }

    /// Lets go of the contents of a buffer that is not shared.
    pub fn detach(self, isolate: &Isolate) {
        assert!(!self.is_shared());
        self.set_flags(self.flags() | buffer_flags::DETACHED);
        self.set_data(0);
        self.set_byte_length(0);
        self.set_max_byte_length(0);
        self.set_store(Value::ZERO);
        if !isolate.has_detached_buffers.replace(true) {
            isolate.invalidate(Fact::NoDetachedBuffers);
        }
    }
}
