//! Time values and the Gregorian calendar. Years are counted from March, in eras of 400, which puts
//! the leap day last and leaves no loops or tables.

pub const DAY: i64 = 86_400_000;
pub const DAYS_PER_ERA: i64 = 146_097;
const MAX_TIME: f64 = 8.64e15;
/// From 1 March of year 0 to the epoch.
const EPOCH_DAYS: i64 = 719_468;
/// Days are still counted exactly this many years from year 0.
const MAX_YEAR: f64 = 1e12;

/// The parts of a time, in the order of the constructor's arguments.
#[derive(Clone, Copy)]
pub enum Part {
    Year,
    /// From 0.
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

/// From 0 for Sunday.
#[inline]
pub fn weekday(time: i64) -> i64 {
    (time.div_euclid(DAY) + 4).rem_euclid(7)
}

/// A number for each [`Part`], of a time within a day of the valid ones.
#[inline(always)]
pub fn split(time: i64) -> [i64; 7] {
    // Starting so much earlier makes all numbers positive, and those divide faster.
    const ERAS: i64 = 700;
    let time = (time + (ERAS * DAYS_PER_ERA + EPOCH_DAYS) * DAY) as u64;
    let (days, clock) = ((time / DAY as u64) as u32, (time % DAY as u64) as u32);
    let (era, day_of_era) = (days / DAYS_PER_ERA as u32, days % DAYS_PER_ERA as u32);
    let year = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - days_before(year);
    let month = (5 * day_of_year + 2) / 153;
    [
        i64::from(400 * era + year + u32::from(month >= 10)) - 400 * ERAS,
        ((month + 2) % 12).into(),
        (day_of_year - (153 * month + 2) / 5 + 1).into(),
        (clock / 3_600_000).into(),
        (clock / 60_000 % 60).into(),
        (clock / 1000 % 60).into(),
        (clock % 1000).into(),
    ]
}

#[inline(always)]
fn days_before(year_of_era: u32) -> u32 {
    365 * year_of_era + year_of_era / 4 - year_of_era / 100
}

/// MakeDate of MakeDay and MakeTime. Parts may lie outside their usual ranges.
pub fn join(parts: [f64; 7]) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = parts.map(f64::trunc);
    if !parts.iter().all(|part| part.is_finite()) || year.abs().max(month.abs()) > MAX_YEAR {
        return f64::NAN;
    }
    let months = 12 * year as i64 + month as i64 - 2;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    let first = year.div_euclid(400) * DAYS_PER_ERA
        + i64::from(days_before(year.rem_euclid(400) as u32))
        + (153 * month + 2) / 5;
    let clock = hour * 3_600_000.0 + minute * 60_000.0 + second * 1000.0 + millisecond;
    ((first - EPOCH_DAYS) as f64 + day - 1.0) * DAY as f64 + clock
}

/// TimeClip.
#[inline]
pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME {
        time as i64 as f64
    } else {
        f64::NAN
    }
}

/// MakeFullYear.
pub fn full_year(year: f64) -> f64 {
    if (0.0..100.0).contains(&year.trunc()) {
        1900.0 + year.trunc()
    } else {
        year
    }
}
