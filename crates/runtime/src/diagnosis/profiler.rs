//! A sampling profiler. A signal stops the thread anywhere, so time is not drawn to the places that
//! check for interrupts.
//!
//! At such a moment a frame may be half built, and Rust keeps no frame pointers. So the handler
//! trusts nothing: it copies words from within the stack's bounds, along both chains of frames that
//! might be the right one. They are given a meaning later, by look-ups in the isolate's own tables,
//! and what is not found there is left out.

use std::cell::RefCell;
use std::io;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use upshift_abi::frame::{self, Marker};
use upshift_abi::optimized::Origin;
use upshift_abi::{Tagged, cage};
use upshift_os::{Interrupted, Sampler};

use crate::tiering::{CodeKind, MachineCode};
use crate::{ClosureSite, Code, Event, Isolate, Locator, Place, Tier};

const MOST_FRAMES: usize = 160;
/// A stub without a frame has its return address among so many words at the top of the stack.
const TOP_WORDS: usize = 3;
const HEADER_WORDS: usize = 3 + TOP_WORDS;
/// A return address, a vector and a bytecode's address.
const FRAME_WORDS: usize = 3;
const END_OF_CHAIN: [usize; FRAME_WORDS] = [usize::MAX; FRAME_WORDS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    /// Generated code, the interpreter included.
    Running,
    /// Builtins and the rest of the engine's Rust.
    InRuntime,
    Compiling,
    Collecting,
    Waiting,
}

#[derive(Debug)]
pub struct Sample {
    pub time: Instant,
    pub activity: Activity,
    pub program_counter: usize,
    /// From the newest.
    pub frames: Vec<SampledFrame>,
}

#[derive(Debug)]
pub struct SampledFrame {
    pub place: Arc<Place>,
    pub tier: Tier,
    /// In machine code or in bytecode. None for a call that was inlined into the next.
    pub address: Option<usize>,
}

pub(crate) struct Profiler {
    activity: Arc<AtomicU8>,
    samples: mpsc::Receiver<(Instant, Vec<usize>)>,
    /// The site of each live feedback vector.
    sites: RefCell<FxHashMap<Tagged, Tagged>>,
    places: RefCell<FxHashMap<Origin, Arc<Place>>>,
}

/// Marks the samples that are taken until it is dropped.
pub(crate) struct Doing(Arc<AtomicU8>, u8);

impl Drop for Doing {
    fn drop(&mut self) {
        self.0.store(self.1, Relaxed);
    }
}

/// Runs in the signal handler.
fn copy_stack(at: Interrupted, exit_frame: usize, stack_end: usize, push: &mut dyn FnMut(usize)) {
    let read = |address: usize, offset: i32| {
        let address = address.wrapping_add_signed(offset as isize);
        let is_in_use =
            (at.stack_pointer..stack_end).contains(&address) && address.is_multiple_of(8);
        // SAFETY: the word is in the part of this thread's stack that is in use.
        if is_in_use {
            unsafe { (address as *const usize).read_volatile() }
        } else {
            0
        }
    };
    push(at.link_register);
    (0..TOP_WORDS).for_each(|index| push(read(at.stack_pointer, 8 * index as i32)));
    for (mut pointer, mut address) in [(at.frame_pointer, at.program_counter), (exit_frame, 0)] {
        for _ in 0..MOST_FRAMES {
            let function = read(pointer, frame::FUNCTION) as u32;
            if !Tagged(function).is_smi() {
                push(address);
                push(read(pointer, frame::VECTOR));
                push(read(pointer, frame::BYTECODE_ADDRESS));
            }
            let caller;
            (caller, address) = match function == Marker::Entry as u32 {
                true => (read(pointer, frame::OUTER_EXIT_FRAME), 0),
                false => (
                    read(pointer, frame::CALLER),
                    read(pointer, frame::RETURN_ADDRESS),
                ),
            };
            if caller <= pointer {
                break;
            }
            pointer = caller;
        }
        END_OF_CHAIN.into_iter().for_each(&mut *push);
    }
}

impl Isolate {
    /// Runs code while this thread is sampled. Call it before any script has run.
    pub fn profile<T>(
        &mut self,
        interval: Duration,
        run: impl FnOnce(&mut Self) -> T,
    ) -> io::Result<T> {
        let activity = Arc::new(AtomicU8::new(Activity::Running as u8));
        let (sender, samples) = mpsc::channel();
        let (doing, stack_end) = (Arc::clone(&activity), upshift_os::stack_bounds().end);
        let exit_word = self.base() + cage::EXIT_FRAME as usize;
        let look = move |at: Interrupted, push: &mut dyn FnMut(usize)| {
            let activity = doing.load(Relaxed);
            let is_waiting = activity == Activity::Running as u8 && at.busy < interval / 10;
            push(
                if is_waiting {
                    Activity::Waiting as u8
                } else {
                    activity
                }
                .into(),
            );
            push(at.program_counter);
            // SAFETY: the sampler ends within this call, so the cage is mapped.
            let exit_frame =
                unsafe { AtomicUsize::from_ptr(exit_word as *mut usize) }.load(Relaxed);
            copy_stack(at, exit_frame, stack_end, push);
        };
        let sampler = Sampler::start(interval, Box::new(look), move |time, words| {
            _ = sender.send((time, words))
        })?;
        self.profiler = Some(Box::new(Profiler {
            activity,
            samples,
            sites: RefCell::default(),
            places: RefCell::default(),
        }));
        let result = run(self);
        drop(sampler);
        self.report_samples();
        self.profiler = None;
        Ok(result)
    }

    #[inline]
    pub(crate) fn doing(&self, activity: Activity) -> Option<Doing> {
        let word = &self.profiler.as_ref()?.activity;
        Some(Doing(Arc::clone(word), word.swap(activity as u8, Relaxed)))
    }

    pub(crate) fn note_vector(&self, site: ClosureSite) {
        if let Some((profiler, vector)) = self.profiler.as_ref().zip(site.vector()) {
            profiler
                .sites
                .borrow_mut()
                .insert(vector.as_value().tagged(), site.as_value().tagged());
        }
    }

    pub(crate) fn sweep_profiler(&self, is_live: impl Fn(u32) -> bool) {
        if let Some(profiler) = &self.profiler {
            profiler
                .sites
                .borrow_mut()
                .retain(|vector, site| is_live(vector.0) && is_live(site.0));
            profiler
                .places
                .borrow_mut()
                .retain(|(site, _), _| is_live(site.0));
        }
    }

    pub(crate) fn report_samples(&self) {
        let Some(profiler) = &self.profiler else {
            return;
        };
        for (time, words) in profiler.samples.try_iter() {
            let sample = Reader {
                isolate: self,
                profiler,
            }
            .sample(time, &words);
            self.emit(|| Event::Sampled(&sample));
        }
    }
}

/// Gives the words of a sample their meaning.
#[derive(Clone, Copy)]
struct Reader<'a> {
    isolate: &'a Isolate,
    profiler: &'a Profiler,
}

impl Reader<'_> {
    fn sample(self, time: Instant, words: &[usize]) -> Sample {
        let (header, chains) = words.split_at(HEADER_WORDS);
        let (program_counter, top_words) = (header[1], &header[2..]);
        let is_in_stub = (self.isolate.compilers.linked_code)().contains(&program_counter);
        let is_generated = is_in_stub || self.isolate.code_at(program_counter + 1).is_some();
        let marked = [Activity::Compiling, Activity::Collecting, Activity::Waiting];
        let activity = match marked
            .into_iter()
            .find(|&marked| marked as usize == header[0])
        {
            // Generated code never waits: another process had the processor.
            None | Some(Activity::Waiting) if is_generated => Activity::Running,
            marked => marked.unwrap_or(Activity::InRuntime),
        };

        let mut chains = chains.as_chunks().0.split(|words| *words == END_OF_CHAIN);
        let [own, exited] = [(); 2].map(|()| chains.next().unwrap_or_default());
        // A small helper in Rust is called without an exit frame, and leaves the frame pointer alone.
        let chain = if is_generated || exited.is_empty() {
            own
        } else {
            exited
        };
        let mut frames = Vec::new();
        for &[address, vector, bytecode] in chain {
            let is_newest = address == program_counter;
            let code_at = |&address: &usize| Some((self.isolate.code_at(address)?, address));
            let code = match is_newest {
                true => [address + 1].iter().chain(top_words).find_map(code_at),
                false => code_at(&address),
            };
            match code {
                Some((code, address)) => self.add_compiled(&mut frames, &code, address),
                None => frames.extend(self.interpreted(vector, bytecode)),
            }
        }
        Sample {
            time,
            activity,
            program_counter,
            frames,
        }
    }

    fn frame(self, origin: Origin, tier: Tier, address: Option<usize>) -> SampledFrame {
        let mut places = self.profiler.places.borrow_mut();
        let place = places
            .entry(origin)
            .or_insert_with(|| Arc::new(Locator(self.isolate).place(origin)));
        SampledFrame {
            place: Arc::clone(place),
            tier,
            address,
        }
    }

    fn interpreted(self, vector: usize, bytecode: usize) -> Option<SampledFrame> {
        let site = *self.profiler.sites.borrow().get(&Tagged(vector as u32))?;
        let code = &Locator(self.isolate).bytecode((site, 0))?.code;
        let start = code.as_ptr().addr();
        // Before its first call a frame has not said where it stands.
        let offset = Some(bytecode.wrapping_sub(start))
            .filter(|&offset| offset < code.len())
            .unwrap_or(0);
        Some(self.frame(
            (site, offset as u32),
            Tier::Interpreter,
            Some(start + offset),
        ))
    }

    /// `address` is just after a byte of the instruction, as a return address is.
    fn add_compiled(self, frames: &mut Vec<SampledFrame>, code: &MachineCode, address: usize) {
        let offset = (address - code.memory.address()) as u32;
        let (tier, mut calls) = match &code.kind {
            CodeKind::Baseline(map) => (
                Tier::Baseline,
                vec![(code.owner, map.bytecode_offset(offset))],
            ),
            CodeKind::Optimized { compiled } => {
                let object: Code = self.isolate.value(code.owner).expect();
                let outermost = object.site().as_value().tagged();
                let after = compiled
                    .origins
                    .partition_point(|&(start, _)| start < offset);
                let origin = compiled.origins[..after]
                    .last()
                    .and_then(|&(_, origin)| origin);
                let calls = match (code.translation_at_call(offset), origin) {
                    (Some(translation), _) => translation
                        .frames
                        .iter()
                        .map(|frame| (frame.header.site, frame.header.offset))
                        .collect(),
                    (_, Some(origin)) if origin.0 != outermost => vec![(outermost, 0), origin],
                    (_, origin) => vec![origin.unwrap_or((outermost, 0))],
                };
                (object.tier(), calls)
            }
        };
        while let Some(origin) = calls.pop() {
            frames.push(self.frame(origin, tier, calls.is_empty().then_some(address - 1)));
        }
    }
}
