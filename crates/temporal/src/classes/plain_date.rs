//! `Temporal.PlainDate`.

use temporal_rs::parsed_intermediates::ParsedDate;

use super::*;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("PlainDate", 3, |isolate, call| {
        let [year, month, day] = integers(isolate, call, ["year", "month", "day"])?;
        let calendar = calendar::from_argument(isolate, call.argument(3))?;
        let date = PlainDate::try_new(narrow_year(year), month as u8, day as u8, calendar);
        PlainDate::construct(isolate, call, date)
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalPlainDatePrototype),
        Property::method("from", 1, from::<PlainDate>),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<PlainDate>(isolate, call)?;
            one.compare_iso(&other).output(isolate)
        }),
    ]],
);

impl Class for PlainDate {
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self> {
        let date = match (Slots::of(isolate, item), item.as_object()) {
            (Some(Slots::PlainDate(date)), _) => Ok(date),
            (Some(Slots::PlainDateTime(date)), _) => Ok(date.to_plain_date()),
            (Some(Slots::ZonedDateTime(zoned)), _) => Ok(zoned.to_plain_date()),
            (_, None) => Self::from_parsed(parse_date(
                isolate,
                item,
                "a PlainDate",
                ParsedDate::from_utf8,
            )?),
            (_, Some(bag)) => {
                let (fields, calendar) = Fields::with_calendar(isolate, bag, Wanted::DATE)?;
                let overflow = options::overflow(isolate, options)?;
                return calendar
                    .date_from_fields(fields.date, overflow)
                    .or_throw(isolate);
            }
        };
        options::overflow(isolate, options)?;
        date.or_throw(isolate)
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(PlainDate, TemporalPlainDate, |this| this.to_string()),
    date_getters!(PlainDate),
    &[
        getter!("calendarId", |this: PlainDate| this.calendar().identifier()),
        method!("toPlainYearMonth", |this: PlainDate| this
            .to_plain_year_month()),
        method!("toPlainMonthDay", |this: PlainDate| this
            .to_plain_month_day()),
        method!("add", 1, |this: PlainDate, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.add(&duration, Some(overflow))
        }),
        method!("subtract", 1, |this: PlainDate, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.subtract(&duration, Some(overflow))
        }),
        method!("with", 1, |this: PlainDate, isolate, call| {
            let fields = Fields::changes(isolate, call.argument(0), this.calendar(), Wanted::DATE)?;
            this.with(
                fields.date,
                Some(options::overflow(isolate, call.argument(1))?),
            )
        }),
        method!("withCalendar", 1, |this: PlainDate, isolate, call| {
            this.with_calendar(calendar::from_value(isolate, call.argument(0))?)
        }),
        method!("until", 1, |this: PlainDate, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.until(&other, settings)
        }),
        method!("since", 1, |this: PlainDate, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.since(&other, settings)
        }),
        method!("equals", 1, |this: PlainDate, isolate, call| {
            this == PlainDate::coerce(isolate, call.argument(0))?
        }),
        method!("toPlainDateTime", 0, |this: PlainDate, isolate, call| {
            this.to_plain_date_time(optional_time(isolate, call.argument(0))?)
        }),
        Property::method("toZonedDateTime", 1, to_zoned_date_time),
        method!("toString", 0, |this: PlainDate, isolate, call| {
            this.to_ixdtf_string(options::calendar_name(isolate, call.argument(0))?)
        }),
    ],
]);

fn to_zoned_date_time(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, item) = (PlainDate::this(isolate, call)?, call.argument(0));
    let bag = item.as_object().map_or(Options::None, Options::Object);
    let (zone, time) = match bag.get(isolate, "timeZone")? {
        zone if zone.is_undefined() => (zone::from_value(isolate, item)?, Value::UNDEFINED),
        zone => (
            zone::from_value(isolate, zone)?,
            bag.get(isolate, "plainTime")?,
        ),
    };
    let time = optional_time(isolate, time)?;
    this.to_zoned_date_time_with_provider(zone, time, &Zones)
        .output(isolate)
}
