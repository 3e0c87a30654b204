//! Time zones, for `Date`, Temporal and `Intl` alike. Times are milliseconds from the epoch.
//!
//! The rules come from the system's database, unless the `zone-data` feature builds one in.

use std::cell::{Cell, Ref, RefCell};

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use upshift_runtime::Isolate;

use super::calendar::{DAY, DAYS_PER_ERA};

/// The calendar repeats after this long, and so does a zone's last rule.
const ERA: i64 = DAYS_PER_ERA * DAY;

#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    /// The zone with an IANA name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        #[cfg(feature = "zone-data")]
        let database = jiff::tz::TimeZoneDatabase::bundled();
        #[cfg(not(feature = "zone-data"))]
        let database = jiff::tz::db();
        let zone = database.get(name).ok()?;
        (!zone.is_unknown()).then_some(Self(zone))
    }

    /// The zone that is always this many seconds ahead. None if that is well over a day.
    pub fn fixed(seconds: i32) -> Option<Self> {
        Some(Self(Offset::from_seconds(seconds).ok()?.to_time_zone()))
    }

    /// What a value of `TZ` means: a name or a POSIX rule. Anything else is UTC.
    pub fn from_variable(value: &str) -> Self {
        Self::named(value.strip_prefix(':').unwrap_or(value))
            .or_else(|| TimeZone::posix(value).ok().map(Self))
            .unwrap_or(Self::UTC)
    }

    /// `TZ` decides it, or else the system's setting. One that can't be read is UTC.
    pub fn system() -> Self {
        match std::env::var("TZ") {
            Ok(value) if !value.trim_start_matches(':').starts_with('/') => {
                Self::from_variable(&value)
            }
            _ => {
                let zone = TimeZone::try_system().unwrap_or(TimeZone::UTC);
                zone.iana_name().and_then(Self::named).unwrap_or(Self(zone))
            }
        }
    }

    /// Its IANA name. An offset, a POSIX rule and a file of unknown origin have none.
    pub fn identifier(&self) -> Option<&str> {
        self.0.iana_name()
    }

    /// What local time is ahead by at an instant.
    #[inline]
    pub fn offset(&self, time: i64) -> i64 {
        1000 * i64::from(self.0.to_offset(equivalent(time)).seconds())
    }

    pub fn is_daylight(&self, time: i64) -> bool {
        self.0.to_offset_info(equivalent(time)).dst().is_dst()
    }

    pub fn abbreviation(&self, time: i64) -> String {
        let info = self.0.to_offset_info(equivalent(time));
        info.abbreviation().to_owned()
    }

    /// UTC(t). A local time that is skipped or repeated goes by the offset before the change.
    pub(super) fn to_utc(&self, local: f64) -> f64 {
        if local.is_nan() || local.abs() > 9e15 {
            return f64::NAN;
        }
        let local = local as i64;
        let (before, after) = (self.offset(local - DAY), self.offset(local + DAY));
        let applies = |candidate| self.offset(local - candidate) == candidate;
        let is_after = before != after && !applies(before) && applies(after);
        (local - if is_after { after } else { before }) as f64
    }

    /// The first change of offset after an instant.
    pub fn next_transition(&self, time: i64) -> Option<i64> {
        let found = self.first_change(self.0.following(equivalent(time)))?;
        Some(found + eras_skipped(time))
    }

    /// The last change of offset at an instant or before it.
    pub fn last_transition(&self, time: i64) -> Option<i64> {
        let found = self.first_change(self.0.preceding(equivalent(time + 1000)))?;
        let skipped = eras_skipped(time + 1000);
        // A rule that has ended does not come round again.
        Some(if found > ERA / 2 {
            found + skipped
        } else {
            found
        })
    }

    /// The database also has transitions that only change a name.
    fn first_change<'a>(
        &self,
        transitions: impl Iterator<Item = jiff::tz::TimeZoneTransition<'a>>,
    ) -> Option<i64> {
        transitions
            .map(|transition| transition.timestamp().as_millisecond())
            .find(|&time| self.offset(time - 1) != self.offset(time))
    }
}

/// How far a late instant is moved back, to lie between the years 2370 and 2770.
fn eras_skipped(time: i64) -> i64 {
    (time / ERA - 1).max(0) * ERA
}

/// An instant in the library's range of years to which the same rules apply. All times before a
/// zone's first rule are alike.
fn equivalent(time: i64) -> Timestamp {
    let time = (time - eras_skipped(time)).max(-4 * ERA);
    Timestamp::from_second(time.div_euclid(1000)).expect("the year is between 370 and 2770")
}

#[derive(Default)]
struct Local {
    zone: RefCell<Option<Zone>>,
    generation: Cell<u32>,
    /// An instant and its offset, since the parts of a date are read one after another.
    latest: Cell<Option<(i64, i64)>>,
}

/// The isolate's zone. Unless it has been set, it is the system's when a script first asks.
#[inline]
pub fn local(isolate: &Isolate) -> Ref<'_, Zone> {
    let zone = &isolate.extension::<Local>().zone;
    if zone.borrow().is_none() {
        zone.replace(Some(Zone::system()));
    }
    Ref::map(zone.borrow(), |zone| zone.as_ref().expect("it is set"))
}

/// The offset in the isolate's zone.
#[inline]
pub(super) fn local_offset(isolate: &Isolate, time: i64) -> i64 {
    let latest = &isolate.extension::<Local>().latest;
    match latest.get() {
        Some((known, offset)) if known == time => offset,
        _ => {
            let offset = local(isolate).offset(time);
            latest.set(Some((time, offset)));
            offset
        }
    }
}

pub fn set_local(isolate: &Isolate, zone: Zone) {
    let local = isolate.extension::<Local>();
    local.zone.replace(Some(zone));
    local.latest.set(None);
    local.generation.update(|count| count.wrapping_add(1));
}

/// A number that changes whenever the isolate's zone is set.
pub fn generation(isolate: &Isolate) -> u32 {
    isolate.extension::<Local>().generation.get()
}
