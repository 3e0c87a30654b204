//! `Temporal.ZonedDateTime`.

use temporal_rs::TimeZone;
use temporal_rs::options::{Disambiguation, OffsetDisambiguation};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::partial::PartialZonedDateTime;

use super::*;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("ZonedDateTime", 2, |isolate, call| {
        call.require_new(isolate)?;
        let instant = instant::from_nanoseconds(isolate, call.argument(0))?;
        let zone = parse_text(isolate, call.argument(1), "a time zone", |name| {
            TimeZone::try_from_identifier_str_with_provider(name, &Zones)
        })?;
        let calendar = calendar::from_argument(isolate, call.argument(2))?;
        let made =
            ZonedDateTime::try_new_from_instant_with_provider(instant, zone, calendar, &Zones);
        ZonedDateTime::construct(isolate, call, made)
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalZonedDateTimePrototype),
        Property::method("from", 1, from::<ZonedDateTime>),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<ZonedDateTime>(isolate, call)?;
            one.compare_instant(&other).output(isolate)
        }),
    ]],
);

/// The options that say which instant some fields mean.
#[derive(Default)]
pub struct Resolution {
    disambiguation: Disambiguation,
    offset: Option<OffsetDisambiguation>,
    overflow: Overflow,
}

impl Resolution {
    fn read(isolate: &mut Isolate, options: Value) -> JsResult<Self> {
        let options = Options::new(isolate, options)?;
        Ok(Self {
            disambiguation: options.choice_or_default(isolate, "disambiguation")?,
            offset: options.choice(isolate, "offset")?,
            overflow: options.choice_or_default(isolate, "overflow")?,
        })
    }
}

pub fn from_fields(
    fields: Fields,
    calendar: Calendar,
    resolution: Resolution,
) -> TemporalResult<ZonedDateTime> {
    let partial = PartialZonedDateTime {
        timezone: fields.zone,
        fields: fields.zoned(resolution.overflow),
        calendar,
    };
    ZonedDateTime::from_partial_with_provider(
        partial,
        Some(resolution.overflow),
        Some(resolution.disambiguation),
        resolution.offset.or(Some(OffsetDisambiguation::Reject)),
        &Zones,
    )
}

impl Class for ZonedDateTime {
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self> {
        let zoned = match (Self::of(item), item.as_object()) {
            (Some(zoned), _) => Resolution::read(isolate, options).map(|_| Ok(zoned))?,
            (None, Some(bag)) => {
                let (fields, calendar) = Fields::with_calendar(isolate, bag, Wanted::ZONED)?;
                from_fields(fields, calendar, Resolution::read(isolate, options)?)
            }
            (None, None) => {
                let parsed = parse_date(isolate, item, "a ZonedDateTime", |text| {
                    ParsedZonedDateTime::from_utf8_with_provider(text, &Zones)
                })?;
                let resolution = Resolution::read(isolate, options)?;
                let offset = resolution.offset.unwrap_or(OffsetDisambiguation::Reject);
                Self::from_parsed_with_provider(parsed, resolution.disambiguation, offset, &Zones)
            }
        };
        zoned.or_throw(isolate)
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(ZonedDateTime, TemporalZonedDateTime, |this| this
        .to_string_with_provider(&Zones)),
    date_getters!(ZonedDateTime),
    time_getters!(ZonedDateTime),
    getters! {
        ZonedDateTime: "epochMilliseconds" epoch_milliseconds, "offset" offset,
        "offsetNanoseconds" offset_nanoseconds,
    },
    &[
        getter!("calendarId", |this: ZonedDateTime| this
            .calendar()
            .identifier()),
        getter!("timeZoneId", |this: ZonedDateTime| {
            this.time_zone().identifier_with_provider(&Zones)
        }),
        getter!("epochNanoseconds", |this: ZonedDateTime| this
            .epoch_nanoseconds()
            .0),
        getter!("hoursInDay", |this: ZonedDateTime| this
            .hours_in_day_with_provider(&Zones)),
        Property::method("with", 1, with),
        method!("withPlainTime", 0, |this: ZonedDateTime, isolate, call| {
            this.with_plain_time_and_provider(optional_time(isolate, call.argument(0))?, &Zones)
        }),
        method!("withTimeZone", 1, |this: ZonedDateTime, isolate, call| {
            this.with_time_zone_with_provider(zone::from_value(isolate, call.argument(0))?, &Zones)
        }),
        method!("withCalendar", 1, |this: ZonedDateTime, isolate, call| {
            this.with_calendar(calendar::from_value(isolate, call.argument(0))?)
        }),
        method!("add", 1, |this: ZonedDateTime, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.add_with_provider(&duration, Some(overflow), &Zones)
        }),
        method!("subtract", 1, |this: ZonedDateTime, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.subtract_with_provider(&duration, Some(overflow), &Zones)
        }),
        method!("until", 1, |this: ZonedDateTime, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.until_with_provider(&other, settings, &Zones)
        }),
        method!("since", 1, |this: ZonedDateTime, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.since_with_provider(&other, settings, &Zones)
        }),
        method!("round", 1, |this: ZonedDateTime, isolate, call| {
            this.round_with_provider(options::round_to(isolate, call.argument(0))?, &Zones)
        }),
        method!("equals", 1, |this: ZonedDateTime, isolate, call| {
            this.equals_with_provider(&ZonedDateTime::coerce(isolate, call.argument(0))?, &Zones)
        }),
        Property::method("toString", 0, to_string),
        method!("startOfDay", |this: ZonedDateTime| this
            .start_of_day_with_provider(&Zones)),
        Property::method("getTimeZoneTransition", 1, transition),
        method!("toInstant", |this: ZonedDateTime| this.to_instant()),
        method!("toPlainDate", |this: ZonedDateTime| this.to_plain_date()),
        method!("toPlainTime", |this: ZonedDateTime| this.to_plain_time()),
        method!("toPlainDateTime", |this: ZonedDateTime| this
            .to_plain_date_time()),
    ],
]);

fn with(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ZonedDateTime::this(isolate, call)?;
    let fields = Fields::changes(
        isolate,
        call.argument(0),
        this.calendar(),
        Wanted::WITH_OFFSET,
    )?;
    let resolution = Resolution::read(isolate, call.argument(1))?;
    this.with_with_provider(
        fields.zoned(resolution.overflow),
        Some(resolution.disambiguation),
        resolution.offset.or(Some(OffsetDisambiguation::Prefer)),
        Some(resolution.overflow),
        &Zones,
    )
    .output(isolate)
}

fn to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ZonedDateTime::this(isolate, call)?;
    let options = Options::new(isolate, call.argument(0))?;
    let calendar = options.choice_or_default(isolate, "calendarName")?;
    let digits = options.digits(isolate)?;
    let offset = options.choice_or_default(isolate, "offset")?;
    let rounding = options.text_rounding(isolate, digits)?;
    let zone = options.choice_or_default(isolate, "timeZoneName")?;
    this.to_ixdtf_string_with_provider(offset, zone, calendar, rounding, &Zones)
        .output(isolate)
}

fn transition(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = ZonedDateTime::this(isolate, call)?;
    let options = Options::required(isolate, call.argument(0), "direction")?;
    let direction = options.choice(isolate, "direction")?;
    let direction = direction.ok_or_else(|| options::missing(isolate, "direction"))?;
    this.get_time_zone_transition_with_provider(direction, &Zones)
        .or_throw(isolate)?
        .map_or(Ok(Value::NULL), |found| found.output(isolate))
}
