//! `Temporal.Duration`.

use temporal_rs::TemporalError;
use temporal_rs::options::RelativeTo;

use super::*;
use crate::fields::require_bag;

const UNITS: [&str; 10] = [
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
];
const ALPHABETICAL_ORDER: [usize; 10] = [3, 4, 8, 7, 5, 1, 9, 6, 2, 0];

/// From years to nanoseconds.
pub fn duration_fields(duration: &Duration) -> [f64; 10] {
    [
        duration.years() as f64,
        duration.months() as f64,
        duration.weeks() as f64,
        duration.days() as f64,
        duration.hours() as f64,
        duration.minutes() as f64,
        duration.seconds() as f64,
        duration.milliseconds() as f64,
        duration.microseconds() as f64,
        duration.nanoseconds() as f64,
    ]
}

pub fn duration_from_fields(fields: [f64; 10]) -> TemporalResult<Duration> {
    // No valid field is this large, and no sum of smaller ones overflows in the library.
    let limit = |index| if index < 8 { 9.1e18 } else { 1e25 };
    if (0..10).any(|index| fields[index].abs() > limit(index)) {
        return Err(TemporalError::range().with_message("Duration was not valid."));
    }
    let [
        years,
        months,
        weeks,
        days,
        hours,
        minutes,
        seconds,
        milli,
        ..,
    ] = fields.map(|field| field as i64);
    let (micro, nano) = (fields[8] as i128, fields[9] as i128);
    Duration::new(
        years, months, weeks, days, hours, minutes, seconds, milli, micro, nano,
    )
}

/// The fields of a duration in ISO 8601.
pub fn parse_duration(isolate: &Isolate, text: Value) -> JsResult<[f64; 10]> {
    parse_text(isolate, text, "a Duration", syntax::duration)
        .map(|duration| duration_fields(&duration))
}

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Duration", 0, |isolate, call| {
        call.require_new(isolate)?;
        let mut fields = [0.0; 10];
        for ((field, unit), &value) in fields.iter_mut().zip(UNITS).zip(call.arguments) {
            *field = optional(value, |value| to_integral(isolate, value, unit))?.unwrap_or(0.0);
        }
        Duration::construct(isolate, call, duration_from_fields(fields))
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalDurationPrototype),
        Property::method("from", 1, from::<Duration>),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<Duration>(isolate, call)?;
            let start = relative_to(isolate, Options::new(isolate, call.argument(2))?)?;
            one.compare_with_provider(&other, start, &Zones)
                .output(isolate)
        }),
    ]],
);

impl Class for Duration {
    fn convert(isolate: &mut Isolate, item: Value, _: Value) -> JsResult<Self> {
        match (Self::of(item), item.as_object()) {
            (Some(duration), _) => Ok(duration),
            (None, Some(bag)) => merge(isolate, [0.0; 10], bag),
            (None, None) => parse_text(isolate, item, "a Duration", syntax::duration),
        }
    }
}

/// ToTemporalPartialDurationRecord, with `fields` for those that the bag lacks.
fn merge(isolate: &mut Isolate, mut fields: [f64; 10], bag: Object) -> JsResult<Duration> {
    let mut has_any = false;
    for index in ALPHABETICAL_ORDER {
        let value = get(isolate, bag, UNITS[index])?;
        if !value.is_undefined() {
            fields[index] = to_integral(isolate, value, UNITS[index])?;
            has_any = true;
        }
    }
    if !has_any {
        return Err(isolate.type_error("A duration needs a property such as days or hours"));
    }
    duration_from_fields(fields).or_throw(isolate)
}

/// GetTemporalRelativeToOption.
fn relative_to(isolate: &mut Isolate, options: Options) -> JsResult<Option<RelativeTo>> {
    optional(options.get(isolate, "relativeTo")?, |value| {
        let Some(bag) = value.as_object() else {
            return parse_text(isolate, value, "a starting point", |text| {
                syntax::check_calendar(text)?;
                RelativeTo::try_from_str_with_provider(text, &Zones)
            });
        };
        match Slots::of(isolate, value) {
            Some(Slots::ZonedDateTime(zoned)) => return Ok(zoned.into()),
            Some(Slots::PlainDate(date)) => return Ok(date.into()),
            Some(Slots::PlainDateTime(date)) => return Ok(date.to_plain_date().into()),
            _ => {}
        }
        let (fields, calendar) = Fields::with_calendar(isolate, bag, Wanted::RELATIVE_TO)?;
        let start = match fields.zone {
            Some(_) => zoned_date_time::from_fields(fields, calendar, Default::default())
                .map(RelativeTo::from),
            None => {
                (calendar.date_from_fields(fields.date, Overflow::Constrain)).map(RelativeTo::from)
            }
        };
        start.or_throw(isolate)
    })
}

fn limit_months(
    isolate: &Isolate,
    duration: &Duration,
    start: Option<&RelativeTo>,
    largest_unit: Unit,
) -> JsResult<()> {
    let calendar = match start {
        Some(RelativeTo::PlainDate(date)) => date.calendar(),
        Some(RelativeTo::ZonedDateTime(zoned)) => zoned.calendar(),
        None => return Ok(()),
    };
    // How many of each unit make the one before it, roughly.
    const RATIOS: [f64; 10] = [1.0, 12.37, 4.22, 7.0, 24.0, 60.0, 60.0, 1e3, 1e3, 1e3];
    calendar::limit_months(isolate, calendar, largest_unit, || {
        let fields = duration_fields(duration).into_iter().zip(RATIOS);
        fields.rfold(0.0, |smaller, (field, ratio)| (smaller + field) / ratio)
    })
}

/// A getter reads its slot, and does not rebuild the duration.
const fn field<const INDEX: usize>() -> Property {
    Property::getter(UNITS[INDEX], |isolate, call| {
        let slots = Duration::slots(call.this).ok_or_else(|| call.incompatible_receiver(isolate));
        Ok(slots?.get(INDEX as u32))
    })
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(Duration, TemporalDuration, |this| this
        .as_temporal_string(Default::default())),
    &[
        field::<0>(),
        field::<1>(),
        field::<2>(),
        field::<3>(),
        field::<4>(),
        field::<5>(),
        field::<6>(),
        field::<7>(),
        field::<8>(),
        field::<9>(),
        getter!("sign", |this: Duration| this.sign() as i32),
        getter!("blank", |this: Duration| this.is_zero()),
        method!("with", 1, |this: Duration, isolate, call| {
            let bag = require_bag(isolate, call.argument(0))?;
            merge(isolate, duration_fields(&this), bag)?
        }),
        method!("negated", |this: Duration| this.negated()),
        method!("abs", |this: Duration| this.abs()),
        method!("add", 1, |this: Duration, isolate, call| {
            this.add(&Duration::coerce(isolate, call.argument(0))?)
        }),
        method!("subtract", 1, |this: Duration, isolate, call| {
            this.subtract(&Duration::coerce(isolate, call.argument(0))?)
        }),
        method!("round", 1, |this: Duration, isolate, call| {
            let options = Options::required(isolate, call.argument(0), "smallestUnit")?;
            let largest_unit = options.choice(isolate, "largestUnit")?;
            let start = relative_to(isolate, options)?;
            let mut rounding = options.rounding(isolate)?;
            rounding.largest_unit = largest_unit;
            let own = match (this.years(), this.months()) {
                (0, 0) => Unit::Week,
                (0, _) => Unit::Month,
                _ => Unit::Year,
            };
            let largest_unit = largest(largest_unit, rounding.smallest_unit, own);
            limit_months(isolate, &this, start.as_ref(), largest_unit)?;
            this.round_with_provider(rounding, start, &Zones)
        }),
        method!("total", 1, |this: Duration, isolate, call| {
            let options = Options::required(isolate, call.argument(0), "unit")?;
            let start = relative_to(isolate, options)?;
            let unit = options.unit(isolate, "unit")?;
            let unit = unit.ok_or_else(|| options::missing(isolate, "unit"))?;
            limit_months(isolate, &this, start.as_ref(), unit)?;
            let total = this.total_with_provider(unit, start, &Zones);
            total.map(|total| total.as_inner())
        }),
        method!("toString", 0, |this: Duration, isolate, call| {
            this.as_temporal_string(options::text_rounding(isolate, call.argument(0))?)
        }),
    ],
]);
