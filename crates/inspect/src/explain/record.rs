//! Keeps the events that findings are made of, and joins those that belong together.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use upshift_abi::optimized::Reason;
use upshift_runtime::diagnosis::{Change, Layout};
use upshift_runtime::{Event, Place, Tier};

/// Optimised code must be at least so old before its age alone shows that it had settled.
const LEAST_SETTLED_AGE: Duration = Duration::from_millis(2);

/// About how long compiling takes, by the size of the code. A clock would rank findings by chance.
const MID_TIME_FOR_A_BYTE: Duration = Duration::from_nanos(100);
const TOP_TIME_FOR_A_BYTE: Duration = Duration::from_nanos(500);

/// A file, a line and a column.
pub type Spot = (String, u32, u32);

pub fn spot(place: &Place) -> Option<Spot> {
    let (file, at) = place.source.as_ref()?;
    Some((file.clone(), at.line, at.column))
}

/// Code for a loop has the loop's position, so a function goes by its file and its name.
fn function_key(place: &Place) -> (String, String) {
    (spot(place).unwrap_or_default().0, place.function.clone())
}

/// A site met a shape that it did not know.
#[derive(Clone)]
pub struct Meeting {
    pub place: Place,
    pub key: Option<String>,
    pub known: Vec<Arc<Layout>>,
    pub new: Arc<Layout>,
    pub origin: Option<Place>,
    pub is_megamorphic: bool,
}

pub enum Cause {
    Guard {
        reason: Reason,
        place: Place,
        caller: Option<Place>,
        is_osr: bool,
        meeting: Option<Box<Meeting>>,
        /// The callee that was known, and the new one.
        callees: Option<Box<(Place, Place)>>,
    },
    Change(Change),
}

/// Optimised code was thrown away.
pub struct Loss {
    pub function: Place,
    pub cause: Cause,
    /// By the work that the code had done, which is the same on every predictable run.
    pub had_settled: bool,
    /// It had been there for a good part of the run so far, perhaps while inlined elsewhere.
    pub was_old: bool,
    pub compile_time: Duration,
}

pub struct Count {
    pub place: Place,
    pub runs: u64,
    pub not_inlined: Option<Place>,
}

pub struct Recorder {
    pub(crate) started: Instant,
    /// For each function, when its latest code came and about how long that took.
    compiled: HashMap<(String, String), (Instant, Duration)>,
    pub(crate) losses: Vec<Loss>,
    /// The latest loss waits for the interpreter to run the bytecode that failed.
    awaits_cause: bool,
    pub(crate) meetings: HashMap<Spot, Vec<Meeting>>,
    pub(crate) counts: Vec<Count>,
    pub(crate) not_optimized: Vec<(Place, String)>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            compiled: HashMap::new(),
            losses: Vec::new(),
            awaits_cause: false,
            meetings: HashMap::new(),
            counts: Vec::new(),
            not_optimized: Vec::new(),
        }
    }
}

impl Recorder {
    pub fn record(&mut self, event: &Event) {
        match event {
            Event::Optimized {
                place,
                tier,
                compiled,
                ..
            } => {
                let each_byte = if *tier == Tier::Top {
                    TOP_TIME_FOR_A_BYTE
                } else {
                    MID_TIME_FOR_A_BYTE
                };
                self.awaits_cause = false;
                self.compiled.insert(
                    function_key(place),
                    (Instant::now(), each_byte * compiled.bytes.len() as u32),
                );
            }
            Event::Deoptimized {
                reason: None | Some(Reason::Countdown | Reason::PrepareForOsr),
                ..
            } => {}
            &Event::Deoptimized {
                ref function,
                ref place,
                reason: Some(reason),
                ref caller,
                is_osr,
                had_settled,
                ..
            } => {
                let (place, caller) = (place.clone(), caller.clone());
                let cause = Cause::Guard {
                    reason,
                    place,
                    caller,
                    is_osr,
                    meeting: None,
                    callees: None,
                };
                self.lose(function, cause, had_settled);
                self.awaits_cause = true;
            }
            Event::Invalidated {
                place,
                had_settled,
                change: Some(change),
                ..
            } => self.lose(place, Cause::Change(change.clone()), *had_settled),
            Event::CacheChanged {
                place,
                key,
                known,
                new,
                origin,
                is_megamorphic,
            } => self.meet(Meeting {
                place: place.clone(),
                key: key.clone(),
                known: known.clone(),
                new: Arc::clone(new),
                origin: origin.clone(),
                is_megamorphic: *is_megamorphic,
            }),
            Event::CalleeChanged { known, new } => {
                if let Some(Cause::Guard { callees, .. }) = self.waiting_cause() {
                    *callees = Some(Box::new((known.clone(), new.clone())));
                }
            }
            Event::Counted {
                place,
                runs,
                not_inlined,
            } => self.counts.push(Count {
                place: place.clone(),
                runs: *runs,
                not_inlined: not_inlined.clone(),
            }),
            Event::NotOptimized { place, why } => {
                self.not_optimized.push((place.clone(), why.to_string()))
            }
            _ => {}
        }
    }

    fn lose(&mut self, function: &Place, cause: Cause, had_settled: bool) {
        let (age, compile_time) = self
            .compiled
            .get(&function_key(function))
            .map_or_else(Default::default, |&(at, took)| (at.elapsed(), took));
        let was_old = age >= LEAST_SETTLED_AGE.max(self.started.elapsed() / 4);
        self.losses.push(Loss {
            function: function.clone(),
            cause,
            had_settled,
            was_old,
            compile_time,
        });
    }

    fn waiting_cause(&mut self) -> Option<&mut Cause> {
        self.losses
            .last_mut()
            .filter(|_| self.awaits_cause)
            .map(|loss| &mut loss.cause)
    }

    fn meet(&mut self, new: Meeting) {
        // A check may have moved, so any site in the function counts, if it is the first to miss.
        if let Some(Cause::Guard {
            reason,
            place,
            meeting: meeting @ None,
            ..
        }) = self.waiting_cause()
            && matches!(
                reason,
                Reason::WrongShape | Reason::Smi | Reason::WrongInstanceType | Reason::NotAnObject
            )
            && (place.function == new.place.function || place.source.is_none())
        {
            *meeting = Some(Box::new(new.clone()));
        }
        if let Some(spot) = spot(&new.place) {
            self.meetings.entry(spot).or_default().push(new);
        }
    }
}
