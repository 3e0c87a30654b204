//! The precise roots, and the running of a collection.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use upshift_gc::{Collection, Generation, Liveness, Roots, Tracer};

use super::Value;
use super::handles::Handles;
use super::pretenuring::Pretenuring;
use super::types::Shape;
use crate::{Event, Isolate, JsResult, Termination, Thrown};

/// The values that an isolate holds directly. Each starts as Smi 0.
#[derive(Clone, Copy, Debug)]
pub enum Root {
    Exception,
    /// The script that the pending exception was thrown in.
    ThrowScript,
    /// The realm to use when no function is running.
    EnteredRealm,
    NullPrototypeShapes,
    NumberStrings,
    SymbolRegistry,
    Microtasks,
    /// The generator that the running job has resumed, or the promise that it will settle.
    RunningJob,
    /// The host's value that follows a chain of jobs: see `jobs::continuation_data`.
    ContinuationData,
    /// The targets of weak references that were used in this turn.
    KeptObjects,
    FinalizationRegistries,
    RejectedPromises,
    /// The arrays that `join` is in the middle of.
    JoinStack,
    RegExpCache,
    EvalCache,
    MergeCache,
    Last,
}

/// Keeps a value alive from Rust's own heap, until it is given to `Isolate::release`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Retained(u32);

#[derive(Default)]
pub(crate) struct RootSet {
    fixed: [Cell<u32>; Root::Last as usize],
    retained: RefCell<Vec<u32>>,
    free: RefCell<Vec<u32>>,
    pub(super) handles: RefCell<Handles>,
    pub(super) pretenuring: RefCell<Pretenuring>,
    /// Values on their way to the stack, by address and count. They are scanned as it is.
    pub(crate) in_transit: RefCell<Vec<(usize, usize)>>,
    /// What the isolate's weak tables count for, as of the last collection.
    table_bytes: Cell<usize>,
    /// Counts chances to collect, for the stress mode.
    chances: Cell<u32>,
}

impl Isolate {
    #[inline]
    pub fn root(&self, root: Root) -> Value {
        Value::widen(self.roots.fixed[root as usize].get(), self.base())
    }

    #[inline]
    pub fn set_root(&self, root: Root, value: impl Into<Value>) {
        self.roots.fixed[root as usize].set(value.into().tagged().0);
    }

    pub fn retain(&self, value: impl Into<Value>) -> Retained {
        let mut retained = self.roots.retained.borrow_mut();
        let index = self.roots.free.borrow_mut().pop().unwrap_or_else(|| {
            retained.push(0);
            retained.len() as u32 - 1
        });
        retained[index as usize] = value.into().tagged().0;
        Retained(index)
    }

    pub fn retained(&self, handle: &Retained) -> Value {
        Value::widen(self.roots.retained.borrow()[handle.0 as usize], self.base())
    }

    /// Gives the value one last time.
    pub fn release(&self, handle: Retained) -> Value {
        let value = self.retained(&handle);
        self.roots.retained.borrow_mut()[handle.0 as usize] = 0;
        self.roots.free.borrow_mut().push(handle.0);
        value
    }

    /// None outside a call into the engine. Panics if the host has switched stacks within that call,
    /// since no one range then holds the roots.
    fn scanned_stack_end(&self) -> Option<usize> {
        let end = Some(self.stack_end.get()).filter(|&end| end != 0)?;
        let (here, thread) = ((&raw const end).addr(), upshift_os::stack_bounds());
        assert!(
            here < end && thread.contains(&here) == thread.contains(&end),
            "the host switched stacks within a call into the isolate"
        );
        Some(end)
    }

    /// Does nothing in a poisoned isolate.
    pub fn collect(&mut self, collection: Collection) {
        if self.is_poisoned() {
            return;
        }
        let stack_end = self.scanned_stack_end();
        self.report_samples();
        let _activity = self.doing(crate::diagnosis::Activity::Collecting);
        let started = self
            .is_observed()
            .then(|| (Instant::now(), self.heap_statistics()));
        let is_major = collection != Collection::Minor;
        if is_major {
            self.set_root(Root::EvalCache, Value::ZERO);
            self.set_root(Root::MergeCache, Value::ZERO);
        }
        // SAFETY: `&mut self` shows that no heap bytes are borrowed, and only a panic leaves an object
        // half made. The end is that of the stack which this runs on.
        unsafe {
            self.heap
                .collect(collection, stack_end, &mut IsolateRoots(self))
        };
        let table_bytes = self.strings.borrow().size() + self.dependencies.borrow().size();
        self.remove_external_bytes(self.roots.table_bytes.replace(table_bytes));
        self.add_external_bytes(table_bytes);
        if let Some((started, before)) = started {
            self.emit(|| Event::Collected {
                collection: if is_major {
                    Collection::Major
                } else {
                    collection
                },
                took: started.elapsed(),
                before,
                after: self.heap_statistics(),
            });
        }
        self.apply_pretenuring();
    }

    /// Runs the collections that allocation has asked for.
    pub(crate) fn collect_if_due(&mut self) -> JsResult<()> {
        if self.is_poisoned() {
            return Err(Thrown(()));
        }
        if let Some(interval) = self.options.gc_interval {
            let chances = self.roots.chances.get().wrapping_add(1);
            self.roots.chances.set(chances);
            if chances.is_multiple_of(interval) {
                self.collect_for_stress(chances / interval);
            }
        }
        while let Some(collection) = self.heap.requested_collection() {
            self.collect(collection);
            if collection == Collection::Major && !self.heap.has_room_for(self.charged_bytes()) {
                return Err(self.terminate(Termination::OutOfMemory));
            }
        }
        Ok(())
    }

    /// Every eighth collection is a major one, and every other of those is marked in steps.
    fn collect_for_stress(&mut self, turn: u32) {
        if turn % 16 == 1 {
            let steps = 1 + turn as usize / 16 % 6;
            (self.heap).start_marking(self.heap_statistics().old_bytes / steps);
        }
        self.collect(match turn % 16 {
            0 => Collection::Major,
            8 => Collection::Finishing,
            _ => Collection::Minor,
        });
    }

    pub fn heap_statistics(&self) -> upshift_gc::Statistics {
        self.heap.statistics()
    }
}

struct IsolateRoots<'a>(&'a Isolate);

// SAFETY: the slots are in cells or vectors that nothing else touches during a collection.
unsafe impl Roots for IsolateRoots<'_> {
    fn trace(&mut self, collection: Collection, tracer: &mut impl Tracer) {
        let roots = &self.0.roots;
        for cell in &roots.fixed {
            tracer.slot(cell.as_ptr() as usize);
        }
        let retained = roots.retained.borrow_mut().as_mut_ptr_range();
        tracer.slots(retained.start as usize, retained.end as usize);
        for slot in roots.handles.borrow_mut().live_slots() {
            tracer.slot(slot);
        }
        if collection == Collection::Major {
            self.0.for_each_code_in_use(|code| tracer.old_value(code.0));
        }
    }

    fn conservative_ranges(&mut self, scan: &mut impl FnMut(&[usize])) {
        for &(address, count) in self.0.roots.in_transit.borrow().iter() {
            // SAFETY: whoever listed the range keeps it alive until it is taken off the list.
            scan(unsafe { std::slice::from_raw_parts(address as *const usize, count) });
        }
    }

    fn sampled(&mut self, shape: u32, generation: Generation, survived: bool) {
        let shape: Shape = Value::widen(shape, self.0.base()).expect();
        (self.0.roots.pretenuring.borrow_mut()).note(shape, generation, survived);
    }

    fn sweep(&mut self, liveness: &Liveness) {
        if liveness.collection() == Collection::Major {
            let is_live = |word: u32| liveness.new_value(word).is_some();
            self.0.strings.borrow_mut().sweep(is_live);
            self.0.dependencies.borrow_mut().sweep(is_live);
            self.0.roots.pretenuring.borrow_mut().sweep(is_live);
            self.0.sweep_code(is_live);
            self.0.clear_stub_caches();
        }
    }
}
