//! Turns what was recorded into findings, and ranks them by an estimate of the time that they cost.

use std::collections::HashMap;

use rustix::time::{ClockId, clock_gettime};
use upshift_abi::Representation;
use upshift_abi::optimized::Reason;
use upshift_runtime::Place;
use upshift_runtime::diagnosis::{Change, Subject};

use super::record::{Cause, Count, Loss, Meeting, Recorder, spot};
use crate::shapes::{describe, difference, nearest};

/// Lost code is compiled again, after running in a lower tier for about twice as long as that takes.
const COMPILE_TIMES_IN_A_LOSS: f64 = 3.0;
/// A first assignment or a first run costs a loss once, and leaves code that is as fast as before.
const WEIGHT_IF_HARMLESS: f64 = 0.05;
/// A site is worth a finding only if it ran so often, and cost this share of the whole run.
const LEAST_RUNS: u64 = 50_000;
const LEAST_SHARE: f64 = 0.002;
const LEAST_SHARE_OF_A_CALL: f64 = 0.05;
/// Losses at one site are no part of warming up once there are so many.
const PERSISTENT_LOSSES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Deopt,
    Polymorphic,
    Megamorphic,
    Dictionary,
    NotInlined,
    NotOptimized,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Deopt,
        Self::Polymorphic,
        Self::Megamorphic,
        Self::Dictionary,
        Self::NotInlined,
        Self::NotOptimized,
    ];

    pub fn name(self) -> &'static str {
        [
            "deopt",
            "polymorphic",
            "megamorphic",
            "dictionary",
            "not-inlined",
            "not-optimized",
        ][self as usize]
    }

    /// Roughly what one run of such a site takes, beyond that of a site with one shape.
    fn seconds_for_a_run(self) -> f64 {
        1e-9 * match self {
            Self::Polymorphic => 1.0,
            Self::Megamorphic => 4.0,
            Self::Dictionary => 5.0,
            _ => 2.0,
        }
    }
}

pub struct Finding {
    pub kind: Kind,
    pub title: String,
    pub site: Place,
    pub expected: Option<String>,
    pub came: Option<String>,
    /// With what happened there.
    pub origin: Option<(Place, &'static str)>,
    pub fix: &'static str,
    pub losses: usize,
    pub runs: u64,
    pub seconds: f64,
    /// It would be a finding whatever it cost.
    pub had_settled: bool,
    was_old: bool,
}

impl Finding {
    fn new(kind: Kind, title: String, site: &Place, fix: &'static str) -> Self {
        Self {
            kind,
            title,
            site: site.clone(),
            expected: None,
            came: None,
            origin: None,
            fix,
            losses: 0,
            runs: 0,
            seconds: 0.0,
            had_settled: false,
            was_old: false,
        }
    }

    fn of_meeting(kind: Kind, title: String, meeting: &Meeting) -> Self {
        let known = || meeting.known.iter().map(|known| &**known);
        let closest = nearest(known(), &meeting.new);
        let difference = difference(closest.unwrap_or(&meeting.new), &meeting.new);
        let expected = closest.map(|closest| match meeting.known.len() {
            1 => describe(closest),
            2 => format!("{}, or one more shape", describe(closest)),
            count => format!("{}, or one of {} more shapes", describe(closest), count - 1),
        });
        let deed = match &meeting.new {
            new if new.is_dictionary => "this made it a hash table",
            new if new.elements.is_some() => "this made that kind of array",
            _ => "this made the other shape",
        };
        Self {
            expected,
            came: Some(format!("{}: {}", describe(&meeting.new), difference.text)),
            origin: meeting.origin.clone().map(|origin| (origin, deed)),
            ..Self::new(kind, title, &meeting.place, difference.fix)
        }
    }
}

pub fn name(function: &Place) -> String {
    match &*function.function {
        "" => "an anonymous function".into(),
        name => format!("`{name}`"),
    }
}

/// What was expected, what came, and the fix.
fn words_for(reason: Reason) -> (&'static str, &'static str, &'static str) {
    use Reason::*;
    const ONE_TYPE: &str = "keep to one type of value here";
    const DOUBLES: &str = "harmless once; if integers are meant, use `| 0` or `Math.imul`";
    match reason {
        _ if reason.is_soft() => (
            "this code never to run",
            "its first run",
            "harmless once; otherwise run this path before the function gets hot",
        ),
        WrongShape => (
            "a shape that it knew",
            "another",
            "make all the objects that come here in the same way",
        ),
        WrongCallTarget | WrongFeedbackCell => (
            "one function",
            "another",
            "give each hot callback a call of its own",
        ),
        WrongName => ("one key", "another", "use a Map, or a site for each key"),
        Smi | NotAnObject => ("an object", "a primitive", ONE_TYPE),
        NotASmi | NotInt32 => (
            "a small integer",
            "a fraction, a large number or no number",
            ONE_TYPE,
        ),
        NotANumber | NotANumberOrOddball => ("a number", "something else", ONE_TYPE),
        NotAString => ("a string", "something else", ONE_TYPE),
        NotASymbol => ("a symbol", "something else", ONE_TYPE),
        Overflow => ("a result that fits 32 bits", "a larger one", DOUBLES),
        MinusZero => ("an integer", "-0", DOUBLES),
        DivisionByZero => ("an integer", "a division by zero", "test the divisor first"),
        LostPrecision | LostPrecisionOrNan => ("an integer", "a fraction or NaN", DOUBLES),
        OutOfBounds | CouldNotGrowElements => (
            "an index within bounds",
            "one outside them",
            "compare the index with `length` first",
        ),
        Hole => (
            "an item",
            "a hole",
            "fill an array in order, without `delete` or gaps",
        ),
        _ => ("one kind of value", "another", ONE_TYPE),
    }
}

fn holding(representation: Representation) -> &'static str {
    match representation {
        Representation::Smi => "small integers",
        Representation::Double => "doubles",
        Representation::HeapObject => "strings and objects",
        Representation::Tagged => "any value",
    }
}

fn of_change(title: String, function: &Place, change: &Change) -> Finding {
    let (expected, came, deed, fix) = match &change.subject {
        Subject::Field { key, held, holds } if held == holds => (
            format!("`{key}` to keep its first value"),
            "an assignment".into(),
            "this assigned it",
            "harmless once; assigning it before the code gets hot avoids it",
        ),
        Subject::Field { key, held, holds } => (
            format!("`{key}` to hold {}", holding(*held)),
            format!("a value for which it must hold {}", holding(*holds)),
            "this widened the field",
            "start the field with the kind of value that it will hold",
        ),
        Subject::Shape(layout) => (
            format!("objects like {} to keep their shape", describe(layout)),
            "a change to one of them".into(),
            "this changed the shape",
            "give every object all of its properties when it is made",
        ),
        Subject::Prototype => (
            "a prototype to stay as it was".into(),
            "a change to it".into(),
            "this patched the prototype",
            "finish changing prototypes before the hot code runs",
        ),
        Subject::Cell => (
            "a method or a global to keep its value, or its kind of value".into(),
            "another".into(),
            "this assigned it",
            "assign methods and globals before the hot code runs",
        ),
        Subject::ArrayKind(layout) => (
            "a narrower kind of array".into(),
            describe(layout),
            "this changed the array's kind",
            "keep one kind of value in an array, and fill it in order",
        ),
        Subject::Buffer => (
            "no buffer to be detached".into(),
            "one that was".into(),
            "this detached it",
            "harmless once",
        ),
    };
    Finding {
        expected: Some(expected),
        came: Some(came),
        origin: change.origin.clone().map(|origin| (origin, deed)),
        ..Finding::new(
            Kind::Deopt,
            title,
            change.site.as_ref().unwrap_or(function),
            fix,
        )
    }
}

/// None for the harmless end of a loop's warming up.
fn of_loss(loss: &Loss) -> Option<Finding> {
    let title = |why: &str| format!("{} lost its optimised code: {why}", name(&loss.function));
    let (finding, weight) = match &loss.cause {
        Cause::Change(change) => (
            of_change(
                title("something that it relied on changed"),
                &loss.function,
                change,
            ),
            match change.subject {
                Subject::Field { held, holds, .. } if held == holds => WEIGHT_IF_HARMLESS,
                _ => 1.0,
            },
        ),
        Cause::Guard {
            reason,
            meeting: Some(meeting),
            ..
        } => (
            Finding::of_meeting(Kind::Deopt, title(reason.text()), meeting),
            1.0,
        ),
        Cause::Guard {
            reason,
            place,
            caller,
            is_osr,
            callees,
            ..
        } => {
            // A sum outgrows an integer, or the code after a loop runs, only once.
            let is_own_loop = *is_osr && place.function == loss.function.function;
            let is_growth = matches!(
                reason,
                Reason::Overflow | Reason::NotInt32 | Reason::NotASmi | Reason::LostPrecision
            );
            if is_own_loop && (reason.is_soft() || (is_growth && place.function.is_empty())) {
                return None;
            }
            let (expected, came, fix) = words_for(*reason);
            let site = Some(place)
                .filter(|place| place.source.is_some())
                .or(caller.as_ref())?;
            let mut finding = Finding::new(Kind::Deopt, title(reason.text()), site, fix);
            (finding.expected, finding.came) = (Some(expected.into()), Some(came.into()));
            finding.origin = caller
                .clone()
                .map(|caller| (caller, "it was called from here"));
            if let Some((known, new)) = callees.as_deref() {
                (finding.expected, finding.came) = (Some(name(known)), Some(name(new)));
                finding.origin = Some((new.clone(), "this is the other function"));
            }
            (
                finding,
                if reason.is_soft() {
                    WEIGHT_IF_HARMLESS
                } else {
                    0.5
                },
            )
        }
    };
    // A loss whose cause lies elsewhere tends to leave slower code behind it too.
    let seconds = loss.compile_time.as_secs_f64() * COMPILE_TIMES_IN_A_LOSS * weight;
    Some(Finding {
        losses: 1,
        seconds,
        had_settled: loss.had_settled,
        was_old: loss.was_old,
        ..finding
    })
}

fn of_count(recorder: &Recorder, count: &Count) -> Option<Finding> {
    let finding = match &count.not_inlined {
        Some(callee) => Finding {
            origin: Some((callee.clone(), "this is the function")),
            ..Finding::new(
                Kind::NotInlined,
                format!("{} is too large to inline", name(callee)),
                &count.place,
                "move its rare paths into a function of their own",
            )
        },
        None => {
            let meetings = recorder.meetings.get(&spot(&count.place)?)?;
            // Classes that share an interface are meant to meet. Shapes of one class are not.
            let is_avoidable = |meeting: &&Meeting| {
                meeting.known.iter().any(|known| {
                    known.prototype == meeting.new.prototype
                        || known.is_primitive != meeting.new.is_primitive
                })
            };
            let dictionary = meetings.iter().find(|meeting| {
                meeting.new.is_dictionary
                    && (meeting.key.is_some() || meeting.new.elements.is_some())
            });
            let megamorphic = meetings.iter().find(|meeting| meeting.is_megamorphic);
            let avoidable = meetings.iter().find(is_avoidable);
            let (kind, meeting, what) = match (megamorphic, dictionary) {
                (Some(meeting), _) => (
                    Kind::Megamorphic,
                    meetings.iter().rfind(is_avoidable).unwrap_or(meeting),
                    "meets too many shapes to be specialised",
                ),
                (_, Some(meeting)) => (Kind::Dictionary, meeting, "searches a hash table"),
                _ => (
                    Kind::Polymorphic,
                    avoidable?,
                    "has to tell several shapes apart",
                ),
            };
            let access = meeting
                .key
                .as_ref()
                .map_or("an indexed access".into(), |key| {
                    format!("the access to `{key}`")
                });
            Finding::of_meeting(
                kind,
                format!("{access} in {} {what}", name(&count.place)),
                meeting,
            )
        }
    };
    Some(Finding {
        runs: count.runs,
        seconds: count.runs as f64 * finding.kind.seconds_for_a_run(),
        ..finding
    })
}

/// Every finding, however cheap, and each event's on its own.
pub fn all(recorder: &Recorder) -> impl Iterator<Item = Finding> {
    let stuck = recorder
        .not_optimized
        .iter()
        .map(|(function, why)| Finding {
            had_settled: true,
            seconds: recorder.started.elapsed().as_secs_f64() / 10.0,
            ..Finding::new(
                Kind::NotOptimized,
                format!("{} is hot, but stays unoptimised: {why}", name(function)),
                function,
                "split it into smaller functions",
            )
        });
    let losses = recorder.losses.iter().filter_map(of_loss);
    let counts = recorder
        .counts
        .iter()
        .filter_map(|count| of_count(recorder, count));
    let is_the_program = |finding: &Finding| {
        spot(&finding.site).is_some_and(|(file, ..)| !file.starts_with("node:"))
    };
    losses.chain(counts).chain(stuck).filter(is_the_program)
}

/// In seconds. Time spent waiting, for input or for a busy machine, must not make findings look small.
fn processor_time() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// One finding for each origin, the costliest first, without those that do not matter.
pub fn ranked(recorder: &Recorder) -> Vec<Finding> {
    let mut findings: Vec<Finding> = all(recorder).collect();
    findings.sort_by(|first, second| second.seconds.total_cmp(&first.seconds));
    let mut groups: Vec<Finding> = Vec::new();
    let mut numbers = HashMap::new();
    for finding in findings {
        let root = finding
            .origin
            .as_ref()
            .filter(|(origin, _)| origin.source.is_some())
            .map_or(&finding.site, |(origin, _)| origin);
        let number = *numbers.entry(spot(root)).or_insert(groups.len());
        match groups.get_mut(number) {
            None => groups.push(finding),
            Some(group) => {
                group.losses += finding.losses;
                group.runs += finding.runs;
                group.seconds += finding.seconds;
                group.had_settled |= finding.had_settled;
                group.was_old |= finding.was_old;
            }
        }
    }
    let busy_time = processor_time().min(recorder.started.elapsed().as_secs_f64());
    groups.retain(|group| {
        let share = if group.kind == Kind::NotInlined {
            LEAST_SHARE_OF_A_CALL
        } else {
            LEAST_SHARE
        };
        let is_busy = group.runs >= LEAST_RUNS && group.seconds >= share * busy_time;
        is_busy || group.had_settled || group.was_old || group.losses >= PERSISTENT_LOSSES
    });
    groups.sort_by(|first, second| second.seconds.total_cmp(&first.seconds));
    groups
}
