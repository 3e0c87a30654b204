//! The system's time zone, which is read when a script first asks for a local time.

use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::calendar::{DAY, DAYS_PER_ERA};

/// `TZ` decides it, or else the system's setting. One that can't be read is UTC.
static ZONE: LazyLock<RwLock<TimeZone>> = LazyLock::new(|| RwLock::new(system_zone()));

fn system_zone() -> TimeZone {
    TimeZone::try_system().unwrap_or(TimeZone::UTC)
}

fn zone() -> RwLockReadGuard<'static, TimeZone> {
    ZONE.read().unwrap_or_else(PoisonError::into_inner)
}

/// Changes the zone of the whole process, as if it had started with this `TZ`.
pub fn set_time_zone(name: Option<&str>) {
    let named = |name| TimeZone::get(name).or_else(|_| TimeZone::posix(name));
    let zone = name.map_or_else(system_zone, |name| named(name).unwrap_or(TimeZone::UTC));
    *ZONE.write().unwrap_or_else(PoisonError::into_inner) = zone;
}

/// An instant in the library's range of years to which the same rules apply. The calendar repeats
/// each era, and all times before a zone's first rule are alike.
fn equivalent(time: i64) -> Timestamp {
    const ERA: i64 = DAYS_PER_ERA * DAY / 1000;
    let second = time.div_euclid(1000);
    let second = if second > 2 * ERA {
        ERA + second % ERA
    } else {
        second.max(-4 * ERA)
    };
    Timestamp::from_second(second).expect("the year is between 370 and 2770")
}

/// What local time is ahead by at an instant, in milliseconds.
#[inline]
pub fn offset(time: i64) -> i64 {
    1000 * i64::from(zone().to_offset(equivalent(time)).seconds())
}

/// UTC(t). A local time that is skipped or repeated goes by the offset before the change.
pub fn to_utc(local: f64) -> f64 {
    if local.is_nan() || local.abs() > 9e15 {
        return f64::NAN;
    }
    let local = local as i64;
    let (before, after) = (offset(local - DAY), offset(local + DAY));
    let applies = |candidate| offset(local - candidate) == candidate;
    let is_after = before != after && !applies(before) && applies(after);
    (local - if is_after { after } else { before }) as f64
}

/// What `toString` puts in brackets.
pub fn name(time: i64) -> String {
    match zone().to_offset_info(equivalent(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".into(),
        abbreviation => abbreviation.into(),
    }
}
