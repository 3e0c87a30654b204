//! `Temporal.PlainDateTime`.

use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;

use super::*;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("PlainDateTime", 3, |isolate, call| {
        let [year, month, day] = integers(isolate, call, ["year", "month", "day"])?;
        let time = plain_time::from_arguments(isolate, call.rest(3))?;
        let calendar = calendar::from_argument(isolate, call.argument(9))?;
        let date = PlainDate::try_new(narrow_year(year), month as u8, day as u8, calendar);
        let both = date.and_then(|date| PlainDateTime::from_date_and_time(date, time?));
        PlainDateTime::construct(isolate, call, both)
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalPlainDateTimePrototype),
        Property::method("from", 1, from::<PlainDateTime>),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<PlainDateTime>(isolate, call)?;
            one.compare_iso(&other).output(isolate)
        }),
    ]],
);

impl Class for PlainDateTime {
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self> {
        let date = match (Slots::of(isolate, item), item.as_object()) {
            (Some(Slots::PlainDateTime(date)), _) => Ok(date),
            (Some(Slots::PlainDate(date)), _) => date.to_plain_date_time(None),
            (Some(Slots::ZonedDateTime(zoned)), _) => Ok(zoned.to_plain_date_time()),
            (_, None) => {
                let parser = ParsedDateTime::from_utf8;
                Self::from_parsed(parse_date(isolate, item, "a PlainDateTime", parser)?)
            }
            (_, Some(bag)) => {
                let (fields, calendar) = Fields::with_calendar(isolate, bag, Wanted::DATE_TIME)?;
                let overflow = options::overflow(isolate, options)?;
                let fields = fields.date_time(overflow);
                let partial = PartialDateTime { fields, calendar };
                return Self::from_partial(partial, Some(overflow)).or_throw(isolate);
            }
        };
        options::overflow(isolate, options)?;
        date.or_throw(isolate)
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(PlainDateTime, TemporalPlainDateTime, |this| this
        .to_ixdtf_string(Default::default(), DisplayCalendar::Auto)),
    date_getters!(PlainDateTime),
    time_getters!(PlainDateTime),
    &[
        getter!("calendarId", |this: PlainDateTime| this
            .calendar()
            .identifier()),
        method!("with", 1, |this: PlainDateTime, isolate, call| {
            let fields = Fields::changes(
                isolate,
                call.argument(0),
                this.calendar(),
                Wanted::DATE_TIME,
            )?;
            let overflow = options::overflow(isolate, call.argument(1))?;
            this.with(fields.date_time(overflow), Some(overflow))
        }),
        method!("withPlainTime", 0, |this: PlainDateTime, isolate, call| {
            this.with_time(optional_time(isolate, call.argument(0))?)
        }),
        method!("withCalendar", 1, |this: PlainDateTime, isolate, call| {
            this.with_calendar(calendar::from_value(isolate, call.argument(0))?)
        }),
        method!("add", 1, |this: PlainDateTime, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.add(&duration, Some(overflow))
        }),
        method!("subtract", 1, |this: PlainDateTime, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.subtract(&duration, Some(overflow))
        }),
        method!("until", 1, |this: PlainDateTime, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.until(&other, settings)
        }),
        method!("since", 1, |this: PlainDateTime, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.since(&other, settings)
        }),
        method!("round", 1, |this: PlainDateTime, isolate, call| {
            this.round(options::round_to(isolate, call.argument(0))?)
        }),
        method!("equals", 1, |this: PlainDateTime, isolate, call| {
            this == PlainDateTime::coerce(isolate, call.argument(0))?
        }),
        method!("toString", 0, |this: PlainDateTime, isolate, call| {
            let options = Options::new(isolate, call.argument(0))?;
            let calendar = options.choice_or_default(isolate, "calendarName")?;
            this.to_ixdtf_string(options::text_rounding(isolate, call.argument(0))?, calendar)
        }),
        method!(
            "toZonedDateTime",
            1,
            |this: PlainDateTime, isolate, call| {
                let zone = zone::from_value(isolate, call.argument(0))?;
                let options = Options::new(isolate, call.argument(1))?;
                let disambiguation = options.choice_or_default(isolate, "disambiguation")?;
                this.to_zoned_date_time_with_provider(zone, disambiguation, &Zones)
            }
        ),
        method!("toPlainDate", |this: PlainDateTime| this.to_plain_date()),
        method!("toPlainTime", |this: PlainDateTime| this.to_plain_time()),
    ],
]);
