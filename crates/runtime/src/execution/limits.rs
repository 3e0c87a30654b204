//! The limit word, which serves stack overflow, collections and termination with one check.

use std::sync::atomic::{AtomicUsize, Ordering};

use upshift_abi::cage;

use crate::{Isolate, JsResult, Thrown};

/// As much as V8 uses, so that programs recurse about as deep.
const DEFAULT_STACK_SIZE: usize = 984 << 10;
/// For a stack whose end is not known, such as a coroutine's.
const DEFAULT_FOREIGN_STACK_SIZE: usize = 128 << 10;
/// What Rust code may use beyond the limit, between two checks and to make the RangeError.
const STACK_HEADROOM: usize = 64 << 10;

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)) as usize
}

impl Isolate {
    /// Runs code that uses the isolate. Values must not outlive the outermost such call, since
    /// only the stack within it is scanned.
    #[inline(never)]
    pub fn enter<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        #[inline(never)]
        fn below<T>(isolate: &mut Isolate, run: impl FnOnce(&mut Isolate) -> T) -> T {
            std::hint::black_box(run(isolate))
        }
        if self.is_entered() {
            return run(self);
        }
        // The isolate may have come from another thread, with code that was written there.
        upshift_os::refetch_instructions();
        let here = stack_pointer();
        let bounds = upshift_os::stack_bounds();
        let (default_size, lowest) = match bounds.contains(&here) {
            true => (DEFAULT_STACK_SIZE, bounds.start + STACK_HEADROOM),
            false => (DEFAULT_FOREIGN_STACK_SIZE, 0),
        };
        let size = self.options.stack_size.unwrap_or(default_size);
        let limit = here.saturating_sub(size).max(lowest);
        self.stack_end.set(here.next_multiple_of(8));
        self.set_cage_word(cage::STACK_LIMIT, limit);
        self.heap.limit_word().fetch_max(limit, Ordering::Relaxed);
        let result = below(self, run);
        self.stack_end.set(0);
        _ = self
            .heap
            .limit_word()
            .compare_exchange(limit, 0, Ordering::Relaxed, Ordering::Relaxed);
        result
    }

    /// Whether this is within a call of [`Self::enter`].
    #[inline]
    pub fn is_entered(&self) -> bool {
        self.stack_end.get() != 0
    }

    /// The lowest address that recursion may reach.
    #[inline(always)]
    pub fn stack_limit(&self) -> usize {
        self.cage_word(cage::STACK_LIMIT)
    }

    /// It reads `usize::MAX` while an interrupt is waiting.
    #[inline(always)]
    pub fn limit_word(&self) -> &AtomicUsize {
        self.heap.limit_word()
    }

    /// For recursion in Rust. It never collects.
    #[inline(always)]
    pub fn check_stack(&self) -> JsResult<()> {
        self.check_termination()?;
        self.check_stack_room(0)
    }

    #[inline(always)]
    pub fn check_stack_room(&self, bytes: usize) -> JsResult<()> {
        if stack_pointer().saturating_sub(bytes) < self.stack_limit() {
            Err(self.stack_overflow())
        } else {
            Ok(())
        }
    }

    #[cold]
    pub fn stack_overflow(&self) -> Thrown {
        self.range_error("Maximum call stack size exceeded")
    }

    /// For each turn of a loop or recursion in Rust that can go on for long. It may collect.
    #[inline(always)]
    pub fn check_interrupts(&mut self) -> JsResult<()> {
        if stack_pointer() < self.limit_word().load(Ordering::Relaxed) {
            self.serve_interrupts(0)
        } else {
            Ok(())
        }
    }

    /// The same for code that borrows heap bytes: it never collects.
    #[inline]
    pub fn check_termination(&self) -> JsResult<()> {
        if self.has_interrupt() {
            self.find_termination()
        } else {
            Ok(())
        }
    }

    /// Whether the next check will do anything. It holds throughout a termination.
    #[inline(always)]
    pub fn has_interrupt(&self) -> bool {
        self.limit_word().load(Ordering::Relaxed) == usize::MAX
    }

    #[inline(never)]
    fn find_termination(&self) -> JsResult<()> {
        if self.is_terminating() {
            return Err(Thrown(()));
        }
        self.notice_signals()
    }

    pub(crate) fn request_interrupt(&self) {
        self.limit_word().store(usize::MAX, Ordering::Relaxed);
    }

    #[inline(never)]
    pub(crate) fn serve_interrupts(&mut self, extra_bytes: usize) -> JsResult<()> {
        self.find_termination()?;
        self.check_stack_room(extra_bytes)?;
        self.limit_word()
            .store(self.stack_limit(), Ordering::SeqCst);
        // A signal that came just now has had its mark on the limit word overwritten.
        self.notice_signals()?;
        self.collect_if_due()?;
        self.install_finished_code();
        if self.options.gc_interval.is_some() {
            self.request_interrupt();
        }
        Ok(())
    }
}
