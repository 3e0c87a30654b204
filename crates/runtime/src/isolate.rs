//! An isolate: one heap, and everything that runs on it.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use upshift_abi::cage;
use upshift_abi::optimized::Optimizer;
use upshift_abi::stub::Stub;
use upshift_bytecode::RuntimeFunction;
use upshift_gc::Heap;

use crate::heap::{Model, RootSet};
use crate::string::StringTable;
use crate::tiering::{Dependencies, Tiering};
use crate::{
    BaselineCompiler, Exotic, Feature, Generator, JsResult, JsString, RegExp, Termination,
    TierOptions, Value,
};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub tiers: TierOptions,
    /// The most bytes that the heap and what it owns may take.
    pub memory_limit: Option<usize>,
    /// The most bytes of the thread's stack to use.
    pub stack_size: Option<usize>,
    /// Collect at every Nth chance, verify the heap, and poison freed memory.
    pub gc_interval: Option<u32>,
    pub allow_natives_syntax: bool,
    /// Whether new realms refuse `eval` and `Function`.
    pub forbids_eval: bool,
    /// How long each outermost call through the public interface may take.
    pub time_limit: Option<Duration>,
    pub extras: crate::Extras,
}

/// What the runtime needs of the builtins, which depend on it.
pub struct Library {
    /// The language's own builtins, and then the optional ones.
    pub features: &'static [&'static Feature],
    pub proxy: &'static dyn Exotic,
    pub module_namespace: &'static dyn Exotic,
    /// The async function that waits for a promise, or for another such function.
    pub awaiting: fn(Value) -> Option<Generator>,
    /// The text, as an expression, of the function with this name in a file of builtins.
    pub hosted_source: fn(file: &'static str, function: &'static str) -> String,
    /// Evaluates a literal. `earlier` is an untouched copy of its result, if it has run before.
    pub create_regexp: fn(
        &mut Isolate,
        pattern: JsString,
        flags: JsString,
        earlier: Option<RegExp>,
    ) -> JsResult<RegExp>,
    pub call_runtime:
        fn(&mut Isolate, RuntimeFunction, &[Value], context: Value) -> JsResult<Value>,
}

/// What the runtime needs of the compilers, on which it does not depend.
pub struct Compilers {
    /// The addresses of the interpreter and the stubs.
    pub linked_code: fn() -> std::ops::Range<usize>,
    pub stub_address: fn(Stub) -> usize,
    /// Prepares a new cage, given its base, for the interpreter.
    pub initialize_cage: unsafe fn(usize),
    pub baseline: BaselineCompiler,
    pub optimizer: Optimizer,
}

const RECENT_EXTENSIONS: usize = 16;

/// It lives inside its own cage, so either address gives the other.
pub struct Isolate {
    pub options: Options,
    pub(crate) library: &'static Library,
    pub(crate) compilers: &'static Compilers,
    pub(crate) roots: RootSet,
    pub(crate) strings: RefCell<StringTable>,
    pub(crate) dependencies: RefCell<Dependencies>,
    pub(crate) tiering: Tiering,
    /// Where the outermost call into the engine began on the stack, or 0 outside one.
    pub(crate) stack_end: Cell<usize>,
    pub(crate) termination: RefCell<Option<Termination>>,
    pub(crate) timekeeping: crate::execution::Timekeeping,
    /// The sum of the `Charge`s.
    pub(crate) charged_bytes: Arc<AtomicUsize>,
    pub(crate) has_run_out_of_memory: Cell<bool>,
    pub(crate) throw_position: Cell<crate::execution::ThrowPosition>,
    /// The exit frame that was newest when `Root::EnteredRealm` was set.
    pub(crate) realm_entered_at: Cell<usize>,
    pub(crate) realm_count: Cell<u32>,
    pub(crate) has_detached_buffers: Cell<bool>,
    pub(crate) has_undetectable_objects: Cell<bool>,
    pub(crate) has_filled_stub_caches: Cell<bool>,
    pub(crate) event_sink: Option<crate::EventSink>,
    pub(crate) diagnosis: Option<Box<std::cell::RefCell<crate::diagnosis::Diagnosis>>>,
    pub(crate) profiler: Option<Box<crate::diagnosis::Profiler>>,
    /// What every match of a regular expression works in.
    pub regexp_scratch: RefCell<upshift_regexp::Scratch>,
    hash_state: Cell<u32>,
    extensions: RefCell<Vec<(TypeId, Box<dyn Any + Send>)>>,
    /// A direct-mapped cache of their addresses.
    recent_extensions: [Cell<(TypeId, usize)>; RECENT_EXTENSIONS],
    /// Last, because dropping it unmaps the cage.
    pub(crate) heap: Heap<Model>,
}

const _: () =
    assert!(size_of::<Isolate>() <= cage::IMMORTAL_START as usize - cage::ISOLATE as usize);

impl Isolate {
    /// A positive Smi for an identity hash. The sequence is the same in every run.
    pub fn next_hash(&self) -> i32 {
        let state = self
            .hash_state
            .get()
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        self.hash_state.set(state);
        ((state ^ state >> 15) >> 2).max(1) as i32
    }

    /// The isolate's one value of a type, in which the builtins and the host keep Rust state.
    #[inline(always)]
    pub fn extension<T: Any + Send + Default>(&self) -> &T {
        // The compiler works out the place.
        let place =
            rustc_hash::FxBuildHasher.hash_one(TypeId::of::<T>()) as usize % RECENT_EXTENSIONS;
        let recent = &self.recent_extensions[place];
        if recent.get().0 != TypeId::of::<T>() || recent.get().1 == 0 {
            recent.set((TypeId::of::<T>(), self.find_extension::<T>() as usize));
        }
        // SAFETY: the box has this type, and is neither moved out of nor dropped before the isolate.
        unsafe { &*(recent.get().1 as *const T) }
    }

    #[inline(never)]
    fn find_extension<T: Any + Send + Default>(&self) -> *const T {
        let find = |extensions: &[(TypeId, Box<dyn Any + Send>)]| {
            let (_, value) = extensions.iter().find(|(id, _)| *id == TypeId::of::<T>())?;
            Some(std::ptr::from_ref(&**value).cast::<T>())
        };
        let known = find(&self.extensions.borrow());
        known.unwrap_or_else(|| {
            let value = Box::<T>::default();
            self.extensions
                .borrow_mut()
                .push((TypeId::of::<T>(), value));
            find(&self.extensions.borrow()).expect("it was just added")
        })
    }
}

/// Owns an [`Isolate`].
pub struct OwnedIsolate(NonNull<Isolate>);

// SAFETY: the isolate's heap is reached only through this, and its Rust state is `Send`.
unsafe impl Send for OwnedIsolate {}

impl OwnedIsolate {
    /// Fails if the system refuses the address space.
    pub fn new(
        options: Options,
        library: &'static Library,
        compilers: &'static Compilers,
    ) -> io::Result<Self> {
        let is_stressed = options.gc_interval.is_some();
        let heap = Heap::new(upshift_gc::Options {
            heap_limit: options.memory_limit.unwrap_or(usize::MAX),
            verify: is_stressed,
            poison: is_stressed,
            ..Default::default()
        })?;
        let place = (heap.base() + cage::ISOLATE as usize) as *mut Isolate;
        let tiering = Tiering::new(&options.tiers);
        let isolate = Isolate {
            options,
            library,
            compilers,
            roots: RootSet::default(),
            strings: RefCell::default(),
            dependencies: RefCell::default(),
            tiering,
            stack_end: Cell::new(0),
            termination: RefCell::new(None),
            timekeeping: Default::default(),
            charged_bytes: Arc::default(),
            has_run_out_of_memory: Cell::new(false),
            throw_position: Cell::default(),
            realm_entered_at: Cell::new(0),
            realm_count: Cell::new(0),
            has_detached_buffers: Cell::new(false),
            has_undetectable_objects: Cell::new(false),
            has_filled_stub_caches: Cell::new(false),
            event_sink: None,
            diagnosis: None,
            profiler: None,
            regexp_scratch: RefCell::default(),
            hash_state: Cell::new(0),
            extensions: RefCell::default(),
            recent_extensions: std::array::from_fn(|_| Cell::new((TypeId::of::<()>(), 0))),
            heap,
        };
        // SAFETY: that part of the cage is writable, aligned, large enough and otherwise unused.
        let owned = unsafe {
            place.write(isolate);
            (compilers.initialize_cage)(place as usize - cage::ISOLATE as usize);
            Self(NonNull::new_unchecked(place))
        };
        crate::heap::initialize_immortals(&owned);
        crate::entries::install(&owned);
        owned.listen_for_signals();
        Ok(owned)
    }
}

impl Deref for OwnedIsolate {
    type Target = Isolate;

    fn deref(&self) -> &Isolate {
        // SAFETY: this is its only owner.
        unsafe { self.0.as_ref() }
    }
}

impl DerefMut for OwnedIsolate {
    fn deref_mut(&mut self) -> &mut Isolate {
        // SAFETY: as above.
        unsafe { self.0.as_mut() }
    }
}

impl Drop for OwnedIsolate {
    fn drop(&mut self) {
        // SAFETY: the isolate moves out of the cage before its heap unmaps that.
        drop(unsafe { self.0.read() });
    }
}
