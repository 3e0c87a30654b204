//! Stops a thread at intervals, wherever it is, for a profiler to look at its registers.
//!
//! A second thread keeps the time and sends `SIGPROF`. The handler fills a buffer that belongs to
//! the sampled thread for that moment, and the second thread then takes it, so that the handler
//! neither locks nor allocates.

use std::cell::Cell;
use std::io;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const MOST_WORDS: usize = 1024;
const UNANSWERED: usize = usize::MAX;

/// The state of a thread at the moment of a sample.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted {
    pub program_counter: usize,
    pub frame_pointer: usize,
    pub stack_pointer: usize,
    /// Zero on a CPU that keeps return addresses on the stack.
    pub link_register: usize,
    /// The processor time that the thread has used since the previous sample.
    pub busy: Duration,
}

/// It runs in a signal handler, so it must not lock, allocate or panic.
type Look = dyn Fn(Interrupted, &mut dyn FnMut(usize)) + Send + Sync;

struct Shared {
    look: Box<Look>,
    stack: Range<usize>,
    words: [AtomicUsize; MOST_WORDS],
    length: AtomicUsize,
    busy_nanoseconds: AtomicU64,
    is_stopped: AtomicBool,
}

thread_local! {
    // With a constant initialiser and no destructor, reading this is safe in a signal handler.
    static CURRENT: Cell<*const Shared> = const { Cell::new(std::ptr::null()) };
}

/// Samples the thread that made it, until it is dropped there.
pub struct Sampler {
    shared: Arc<Shared>,
    timer: Option<JoinHandle<()>>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl Sampler {
    /// `look` gives some words about each moment, and `keep` then gets them on another thread.
    pub fn start(
        interval: Duration,
        look: Box<Look>,
        mut keep: impl FnMut(Instant, Vec<usize>) + Send + 'static,
    ) -> io::Result<Self> {
        if !CURRENT.get().is_null() {
            return Err(io::Error::other("this thread is being sampled already"));
        }
        install_handler()?;
        let shared = Arc::new(Shared {
            look,
            stack: crate::stack_bounds(),
            words: [const { AtomicUsize::new(0) }; MOST_WORDS],
            length: AtomicUsize::new(0),
            busy_nanoseconds: AtomicU64::new(thread_time()),
            is_stopped: AtomicBool::new(false),
        });
        // SAFETY: `pthread_self` has no preconditions.
        let thread = unsafe { libc::pthread_self() } as usize;
        let state = Arc::clone(&shared);
        let keep_time = move || {
            state.length.store(0, SeqCst);
            let mut asked = Instant::now();
            while !state.is_stopped.load(SeqCst) {
                // The answer is fetched a turn later, so that nobody has to wait for it.
                match state.length.load(SeqCst) {
                    UNANSWERED => {}
                    length => {
                        let words = state.words[..length].iter();
                        let words: Vec<usize> = words.map(|word| word.load(SeqCst)).collect();
                        if !words.is_empty() {
                            keep(asked, words);
                        }
                        state.length.store(UNANSWERED, SeqCst);
                        asked = Instant::now();
                        // SAFETY: that thread joins this one before it goes on, and so before it ends.
                        unsafe { libc::pthread_kill(thread as libc::pthread_t, libc::SIGPROF) };
                    }
                }
                std::thread::park_timeout(interval);
            }
        };
        CURRENT.set(Arc::as_ptr(&shared));
        let mut sampler = Self {
            shared,
            timer: None,
            stays_on_its_thread: PhantomData,
        };
        let builder = std::thread::Builder::new().name("upshift-sampler".into());
        sampler.timer = Some(builder.spawn(keep_time)?);
        Ok(sampler)
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, SeqCst);
        if let Some(timer) = self.timer.take() {
            timer.thread().unpark();
            _ = timer.join();
        }
        // The handler stays, since a signal may still be on its way.
        CURRENT.set(std::ptr::null());
    }
}

fn install_handler() -> io::Result<()> {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that `SA_SIGINFO` asks for.
    let status = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        libc::sigemptyset(&raw mut action.sa_mask);
        libc::sigaction(libc::SIGPROF, &raw const action, std::ptr::null_mut())
    };
    if status == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

fn thread_time() -> u64 {
    let mut time = MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the call is async-signal-safe and writes only there; zeros are a valid time.
    let time = unsafe {
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, time.as_mut_ptr());
        time.assume_init()
    };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

extern "C" fn handle(_: libc::c_int, _: *mut libc::siginfo_t, context: *mut libc::c_void) {
    // SAFETY: the `Sampler` that keeps the state alive clears the pointer first, on this thread.
    let Some(shared) = (unsafe { CURRENT.get().as_ref() }) else {
        return;
    };
    // Somebody else may send the signal too.
    if shared.length.load(SeqCst) != UNANSWERED {
        return;
    }
    // SAFETY: the system passes the interrupted thread's `ucontext_t`.
    let [program_counter, frame_pointer, stack_pointer, link_register] =
        unsafe { registers(&*context.cast()) };
    // On another handler's stack, or a coroutine's, nothing tells which words can be read.
    if !shared.stack.contains(&stack_pointer) {
        return shared.length.store(0, SeqCst);
    }
    let now = thread_time();
    let busy = Duration::from_nanos(now.saturating_sub(shared.busy_nanoseconds.swap(now, SeqCst)));
    let mut length = 0;
    (shared.look)(
        Interrupted {
            program_counter,
            frame_pointer,
            stack_pointer,
            link_register,
            busy,
        },
        &mut |word| {
            if let Some(slot) = shared.words.get(length) {
                slot.store(word, SeqCst);
                length += 1;
            }
        },
    );
    shared.length.store(length, SeqCst);
}

/// # Safety
/// The context is one that the system has filled in.
unsafe fn registers(context: &libc::ucontext_t) -> [usize; 4] {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    let registers = {
        let register = |name: libc::c_int| context.uc_mcontext.gregs[name as usize];
        [
            register(libc::REG_RIP),
            register(libc::REG_RBP),
            register(libc::REG_RSP),
            0,
        ]
    };
    #[cfg(all(target_os = "linux", target_arch = "aarch64"))]
    let registers = {
        let state = &context.uc_mcontext;
        [state.pc, state.regs[29], state.sp, state.regs[30]]
    };
    #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
    let registers = {
        // SAFETY: in such a context it points to the saved state.
        let state = unsafe { &(*context.uc_mcontext).__ss };
        [state.__pc, state.__fp, state.__sp, state.__lr]
    };
    registers.map(|register| register as usize)
}
