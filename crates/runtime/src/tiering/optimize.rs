//! Optimisation jobs. The graph is built here; the rest runs on a thread that all isolates share.
//!
//! A job's `Code` object depends on its facts from the start. If one fails meanwhile the object is
//! discarded like any other, and the finished code is dropped in place of being installed.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use upshift_abi::optimized::{Compiled, Options, Request};
use upshift_abi::view::Fact;
use upshift_abi::{Tagged, cage};

use super::view::View;
use super::{CodeKind, MachineCode, Tier};
use crate::cache::Slot;
use crate::diagnosis::Activity;
use crate::{ClosureSite, Code, Event, FixedArray, Generation, Isolate, Locator, Object, Value};

/// Building a graph can't be interrupted, and takes time in proportion to its memory.
const MOST_BYTES_UNDER_TIME_LIMIT: usize = 64 << 20;
const COMPILER_STACK_SIZE: usize = 64 << 20;
const MOST_BUILDS: usize = 3;
/// Optimised code makes its frame before it checks the stack, so that must fit in the headroom.
const LARGEST_FRAME: u32 = 16 << 10;

type Task = Box<dyn FnOnce() + Send>;

/// None if the system gives no thread.
static COMPILER: LazyLock<Option<mpsc::Sender<Task>>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel::<Task>();
    let thread = std::thread::Builder::new()
        .name("upshift-compiler".into())
        .stack_size(COMPILER_STACK_SIZE);
    thread
        .spawn(move || receiver.into_iter().for_each(|task| task()))
        .ok()
        .map(|_| sender)
});

struct Finished {
    code: Tagged,
    loop_header: Option<u32>,
    took: [Duration; 2],
    /// None after a panic in the compiler.
    compiled: Option<Compiled>,
}

#[derive(Default)]
struct Mailbox {
    finished: Vec<Finished>,
    /// The address of the isolate's limit word, or 0 once the isolate has gone.
    limit_word: usize,
}

#[derive(Default)]
pub(super) struct Jobs {
    running: RefCell<Vec<Tagged>>,
    mailbox: Arc<Mutex<Mailbox>>,
}

fn lock(mailbox: &Mutex<Mailbox>) -> std::sync::MutexGuard<'_, Mailbox> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jobs {
    pub fn for_each_code(&self, visit: impl FnMut(Tagged)) {
        self.running.borrow().iter().copied().for_each(visit);
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        lock(&self.mailbox).limit_word = 0;
    }
}

impl ClosureSite {
    /// Holds until the site makes a second closure.
    pub(super) fn single_closure_fact(self) -> Fact {
        Fact::Valid(self.as_value().tagged())
    }
}

impl Isolate {
    /// The jobs of one isolate share a quarter of its memory limit. What each will need is estimated:
    /// some for every bytecode, and some for every register at every branch.
    fn has_room_to_optimize(&self, site: ClosureSite) -> bool {
        let needed = |site: ClosureSite| {
            site.bytecode(self).map_or(0, |bytecode| {
                (bytecode.code.len() + 256) * (256 + bytecode.registers.locals as usize / 2)
            })
        };
        let mut total = needed(site);
        let jobs = &self.tiering.jobs;
        jobs.for_each_code(|code| total += needed(self.value(code).expect::<Code>().site()));
        total <= self.memory_limit() / 4
            && (self.deadline().is_none() || needed(site) <= MOST_BYTES_UNDER_TIME_LIMIT)
    }

    /// Starts on code for a function's entry, or for a loop with this slot and header. If it
    /// `is_urgent`, it also finishes.
    pub(super) fn optimize(
        &self,
        tier: Tier,
        function: Value,
        at_loop: Option<(Slot, u32)>,
        is_urgent: bool,
    ) {
        let site = function
            .as_object()
            .and_then(Object::call_site)
            .expect("it is a function");
        if !self.has_room_to_optimize(site) {
            return;
        }
        let closure = Some(function).filter(|_| site.closures() == 1);
        let job = usize::from(at_loop.is_some());
        if std::mem::replace(&mut site.tiers(self).is_compiling[job], true) && !is_urgent {
            return;
        }
        let tiers = &self.options.tiers;
        let loop_header = at_loop.map(|(_, header)| header);
        let compiler = if tiers.predictable || is_urgent {
            None
        } else {
            COMPILER.as_ref()
        };
        self.emit(|| Event::Optimizing {
            place: self.place(site, loop_header),
            tier,
            is_concurrent: compiler.is_some(),
        });
        self.tiering
            .started_jobs
            .update(|count| count.saturating_add(1));
        let _activity = self.doing(Activity::Compiling);
        let started = Instant::now();
        let options = Options {
            inlining: tiers.inlining,
            spends_budget: tier == Tier::Mid && site.may_reach(self, Tier::Top),
            disabled_reducers: tiers.disabled_reducers.clone(),
            deopt_countdown: tiers.deopt_every_n_times.is_some(),
            most_inlined_size: tiers.most_inlined_size,
            notes: self.options.extras.notes,
            verify: tiers.eager || is_urgent,
            diagnoses: self.diagnosis.is_some(),
        };
        let request = Request {
            tier,
            site: site.as_value().tagged(),
            closure: closure.map(Value::tagged),
            osr_offset: loop_header,
            options,
        };
        // Building may itself change shapes, as it brings deprecated ones up to date. A fact that fails
        // then has no dependents yet, so the graph is built again.
        let build = |_| self.if_facts_survive(|| (self.compilers.optimizer)(&View(self), &request));
        let Some(prepared) = (0..MOST_BUILDS).find_map(build) else {
            site.tiers(self).is_compiling[job] = false;
            return self.emit(|| Event::Abandoned {
                place: self.place(site, loop_header),
                tier,
                why: "a dependency changed",
            });
        };
        for inlining in &prepared.inlinings {
            self.emit(|| Event::Inlined {
                function: self.place(site, None),
                call: Locator(self).place(inlining.call),
                callee: self.place(self.value(inlining.callee).expect(), None),
                refusal: inlining.refusal,
            });
        }

        let constants = FixedArray::filled_in(
            self,
            prepared.constants.len() as u32,
            Value::ZERO,
            Generation::Old,
        );
        (0..)
            .zip(prepared.constants)
            .for_each(|(index, constant)| constants.set(index, self.value(constant)));
        let code: Code = self.allocate_old_record();
        code.set_constants(constants);
        code.set_site(site);
        self.note_fact_sites(code, prepared.fact_sites);
        code.set_is_top((tier == Tier::Top).into());
        code.set_loop_slot(at_loop.map_or(0, |(slot, _)| slot.address()));
        let single_closure = closure
            .filter(|_| at_loop.is_none() || site.closures() == 1)
            .map(|_| site.single_closure_fact());
        for fact in prepared.facts.into_iter().chain(single_closure) {
            self.depend(fact, code.into());
        }

        let (code, constants, prepare_time) = (
            code.as_value().tagged(),
            constants.as_value().tagged(),
            started.elapsed(),
        );
        let finish = prepared.finish;
        let Some(compiler) = compiler else {
            let compiled = Some(finish(constants));
            return self.install_job(Finished {
                code,
                loop_header,
                took: [prepare_time, started.elapsed() - prepare_time],
                compiled,
            });
        };
        let mailbox = Arc::clone(&self.tiering.jobs.mailbox);
        lock(&mailbox).limit_word = self.limit_word().as_ptr() as usize;
        self.tiering.jobs.running.borrow_mut().push(code);
        let task = move || {
            let started = Instant::now();
            let compiled = catch_unwind(AssertUnwindSafe(|| finish(constants))).ok();
            let mut mailbox = lock(&mailbox);
            mailbox.finished.push(Finished {
                code,
                loop_header,
                took: [prepare_time, started.elapsed()],
                compiled,
            });
            if mailbox.limit_word != 0 {
                // SAFETY: the isolate clears the address, under this lock, before it unmaps the word.
                unsafe { AtomicUsize::from_ptr(mailbox.limit_word as *mut usize) }
                    .store(usize::MAX, Ordering::SeqCst);
            }
        };
        compiler
            .send(Box::new(task))
            .expect("the compiler thread never ends");
    }

    pub(crate) fn install_finished_code(&self) {
        if self.tiering.jobs.running.borrow().is_empty() {
            return;
        }
        let finished = std::mem::take(&mut lock(&self.tiering.jobs.mailbox).finished);
        for job in finished {
            self.tiering
                .jobs
                .running
                .borrow_mut()
                .retain(|&code| code != job.code);
            self.install_job(job);
        }
    }

    fn install_job(
        &self,
        Finished {
            code,
            loop_header,
            took,
            compiled,
        }: Finished,
    ) {
        let started = Instant::now();
        let (owner, code) = (code, self.value(code).expect::<Code>());
        let site = code.site();
        let abandon = |why| {
            self.emit(|| Event::Abandoned {
                place: self.place(site, loop_header),
                tier: code.tier(),
                why,
            })
        };
        site.tiers(self).is_compiling[usize::from(loop_header.is_some())] = false;
        let Some(mut compiled) = compiled else {
            site.tiers(self).is_unoptimizable = true;
            return abandon("the compiler failed");
        };
        if compiled.frame_size > LARGEST_FRAME {
            site.tiers(self).is_unoptimizable = true;
            return abandon("too many values are live at once");
        }
        if code.is_discarded() != 0 {
            return abandon("a dependency changed");
        }
        let Some(memory) = self.install(&[&compiled.bytes]).pop() else {
            return abandon("executable memory was refused");
        };
        let ir = std::mem::take(&mut compiled.ir);
        self.emit(|| Event::Optimized {
            place: self.place(site, loop_header),
            tier: code.tier(),
            took: [took[0], took[1], started.elapsed()],
            ir: &ir,
            compiled: &compiled,
            address: memory.address(),
            locator: Locator(self),
        });
        compiled.bytes = Vec::new();
        code.set_entry(memory.address());
        self.register(
            site,
            loop_header,
            MachineCode {
                memory,
                owner,
                kind: CodeKind::Optimized { compiled },
            },
        );
        let vector = site.vector().expect("the function has run");
        if code.tier() == Tier::Mid {
            vector.set_mid_budget(self.first_mid_budget(site));
        } else if loop_header.is_some() {
            vector.set_mid_budget(0);
        }
        if loop_header.is_some() {
            Slot::at(code.loop_slot()).set(Slot::WAITING_CODE, code);
            vector.set_budget(0);
        } else {
            site.set_optimized(Some(code));
            site.set_entry(code.entry());
        }
        if self.cage_word::<i32>(cage::DEOPT_COUNTDOWN) <= 0 {
            self.reset_deopt_countdown();
        }
    }
}
