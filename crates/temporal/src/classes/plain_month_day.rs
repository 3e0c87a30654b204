//! `Temporal.PlainMonthDay`.

use temporal_rs::parsed_intermediates::ParsedDate;

use super::*;
use crate::fields::require_bag;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("PlainMonthDay", 2, |isolate, call| {
        let [month, day] = integers(isolate, call, ["month", "day"])?.map(|field| field as u8);
        let calendar = calendar::from_argument(isolate, call.argument(2))?;
        let year = optional(call.argument(3), |year| to_truncated(isolate, year, "year"))?;
        let year = year.map(narrow_year);
        let made = PlainMonthDay::new_with_overflow(month, day, calendar, Overflow::Reject, year);
        PlainMonthDay::construct(isolate, call, made)
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalPlainMonthDayPrototype),
        Property::method("from", 1, from::<PlainMonthDay>),
    ]],
);

impl Class for PlainMonthDay {
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self> {
        let day = match (Self::of(item), item.as_object()) {
            (Some(day), _) => Ok(day),
            (None, None) => {
                let parser = ParsedDate::month_day_from_utf8;
                Self::from_parsed(parse_date(isolate, item, "a PlainMonthDay", parser)?)
            }
            (None, Some(bag)) => {
                let (fields, calendar) = Fields::with_calendar(isolate, bag, Wanted::DATE)?;
                let overflow = options::overflow(isolate, options)?;
                return calendar
                    .month_day_from_fields(fields.date, overflow)
                    .or_throw(isolate);
            }
        };
        options::overflow(isolate, options)?;
        day.or_throw(isolate)
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(PlainMonthDay, TemporalPlainMonthDay, |this| this
        .to_string()),
    getters! { PlainMonthDay: "calendarId" calendar_id, "monthCode" month_code, "day" day },
    &[
        method!("with", 1, |this: PlainMonthDay, isolate, call| {
            let fields = Fields::changes(isolate, call.argument(0), this.calendar(), Wanted::DATE)?;
            this.with(
                fields.date,
                Some(options::overflow(isolate, call.argument(1))?),
            )
        }),
        method!("equals", 1, |this: PlainMonthDay, isolate, call| {
            this == PlainMonthDay::coerce(isolate, call.argument(0))?
        }),
        method!("toString", 0, |this: PlainMonthDay, isolate, call| {
            this.to_ixdtf_string(options::calendar_name(isolate, call.argument(0))?)
        }),
        // The library's own method ignores an era that contradicts the year.
        method!("toPlainDate", 1, |this: PlainMonthDay, isolate, call| {
            let bag = require_bag(isolate, call.argument(0))?;
            let year = Fields::read(isolate, bag, this.calendar(), Wanted::YEAR)?.date;
            let fields = year.with_month_code(this.month_code()).with_day(this.day());
            this.calendar()
                .date_from_fields(fields, Overflow::Constrain)
        }),
    ],
]);
