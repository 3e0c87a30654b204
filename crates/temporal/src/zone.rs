//! Time zones. The library gets their rules from the same place as `Date`.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use temporal_rs::{TimeZone, UtcOffset, ZonedDateTime};
use timezone_provider::epoch_nanoseconds::EpochNanoseconds;
use timezone_provider::provider::*;
use timezone_provider::{CompiledNormalizer, SINGLETON_IANA_NORMALIZER, TimeZoneProviderError};
use upshift_builtins::zone::{self, Zone};
use upshift_runtime::*;

use crate::convert::parse_text;
use crate::slots::Stored;
use crate::syntax;

/// In milliseconds. Every offset is less.
const DAY: i64 = 86_400_000;
const NANOSECONDS_PER_MILLISECOND: i128 = 1_000_000;

/// The IANA database. A zone's number is its place in the list of names.
pub struct Zones;

type Lookup<T> = Result<T, TimeZoneProviderError>;

fn identity(number: NormalizedId) -> TimeZoneId {
    TimeZoneId {
        normalized: number,
        resolved: ResolvedId(number.0),
    }
}

/// Each zone's rules are read once, and shared by all isolates.
fn rules(id: TimeZoneId) -> Lookup<&'static Zone> {
    static RULES: LazyLock<Vec<OnceLock<Option<Zone>>>> = LazyLock::new(|| {
        vec![OnceLock::new(); SINGLETON_IANA_NORMALIZER.normalized_identifiers.len()]
    });
    let read = || Zone::named(CompiledNormalizer.identifier(id.normalized).ok()?);
    let rules = RULES[id.normalized.0].get_or_init(read).as_ref();
    rules.ok_or(TimeZoneProviderError::Range("Unknown time zone identifier"))
}

pub fn milliseconds(nanoseconds: i128) -> i64 {
    nanoseconds.div_euclid(NANOSECONDS_PER_MILLISECOND) as i64
}

fn nanoseconds(milliseconds: i64) -> i128 {
    i128::from(milliseconds) * NANOSECONDS_PER_MILLISECOND
}

fn seconds(offset: i64) -> UtcOffsetSeconds {
    UtcOffsetSeconds(offset / 1000)
}

impl TimeZoneProvider for Zones {
    fn get(&self, name: &[u8]) -> Lookup<TimeZoneId> {
        let id = identity(CompiledNormalizer.normalized(name)?);
        rules(id).map(|_| id)
    }

    fn identifier(&self, id: TimeZoneId) -> Lookup<Cow<'_, str>> {
        CompiledNormalizer.identifier(id.normalized).map(Cow::from)
    }

    fn canonicalized(&self, id: TimeZoneId) -> Lookup<TimeZoneId> {
        CompiledNormalizer
            .canonicalized(id.normalized)
            .map(identity)
    }

    /// Tries the offset of each period that comes within a day of the local time.
    fn candidate_nanoseconds_for_local_epoch_nanoseconds(
        &self,
        id: TimeZoneId,
        local: IsoDateTime,
    ) -> Lookup<CandidateEpochNanoseconds> {
        use CandidateEpochNanoseconds::{One, Two, Zero};
        let (zone, exact) = (rules(id)?, local.as_nanoseconds().0);
        let local = milliseconds(exact);
        let (mut start, mut found) = (local - DAY, Zero(GapEntryOffsets::default()));
        loop {
            let offset = zone.offset(start);
            let end = zone.next_transition(start).unwrap_or(i64::MAX);
            let candidate = EpochNanosecondsAndOffset {
                ns: EpochNanoseconds(exact - nanoseconds(offset)),
                offset: seconds(offset),
            };
            found = match found {
                Zero(_) if local - offset >= end => Zero(GapEntryOffsets {
                    offset_before: seconds(offset),
                    offset_after: seconds(zone.offset(end)),
                    transition_epoch: EpochNanoseconds(nanoseconds(end)),
                }),
                _ if !(start..end).contains(&(local - offset)) => found,
                Zero(_) => One(candidate),
                One(first) | Two([first, _]) => Two([first, candidate]),
            };
            if end > local + DAY {
                return Ok(found);
            }
            start = end;
        }
    }

    fn transition_nanoseconds_for_utc_epoch_nanoseconds(
        &self,
        id: TimeZoneId,
        time: i128,
    ) -> Lookup<UtcOffsetSeconds> {
        Ok(seconds(rules(id)?.offset(milliseconds(time))))
    }

    fn get_time_zone_transition(
        &self,
        id: TimeZoneId,
        time: i128,
        direction: TransitionDirection,
    ) -> Lookup<Option<EpochNanoseconds>> {
        let found = match direction {
            TransitionDirection::Next => rules(id)?.next_transition(milliseconds(time)),
            TransitionDirection::Previous => rules(id)?.last_transition(milliseconds(time - 1)),
        };
        let found = found.map(|time| EpochNanoseconds(nanoseconds(time)));
        Ok(found.filter(|time| time.check_validity().is_ok()))
    }
}

/// Objects keep an offset as its minutes, and a named zone as its number plus this.
const FIRST_NAMED: i32 = 24 * 60;

pub fn to_number(zone: TimeZone) -> i32 {
    match zone {
        TimeZone::IanaIdentifier(id) => FIRST_NAMED + id.normalized.0 as i32,
        TimeZone::UtcOffset(offset) => offset.minutes().into(),
    }
}

pub fn from_number(number: i32) -> TimeZone {
    match usize::try_from(number - FIRST_NAMED) {
        Ok(index) => TimeZone::IanaIdentifier(identity(NormalizedId(index))),
        Err(_) => UtcOffset::from_minutes(number as i16).into(),
    }
}

/// ToTemporalTimeZoneIdentifier.
pub fn from_value(isolate: &Isolate, value: Value) -> JsResult<TimeZone> {
    match ZonedDateTime::of(value) {
        Some(zoned) => Ok(*zoned.time_zone()),
        None => parse_text(isolate, value, "a time zone", syntax::zone),
    }
}

/// SystemTimeZoneIdentifier. A zone with no name, such as a POSIX rule, goes by its offset at `time`.
pub fn local(isolate: &Isolate, time: i64) -> TimeZone {
    let zone = zone::local(isolate);
    let id = zone.identifier().map(|name| Zones.get(name.as_bytes()));
    match id.map(|id| Zones.canonicalized(id?)) {
        Some(Ok(id)) => TimeZone::IanaIdentifier(id),
        _ => {
            let offset = zone.offset(time).clamp(1 - DAY, DAY - 1);
            UtcOffset::from_minutes((offset / 60_000) as i16).into()
        }
    }
}
