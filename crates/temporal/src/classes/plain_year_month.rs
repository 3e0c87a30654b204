//! `Temporal.PlainYearMonth`.

use temporal_rs::parsed_intermediates::ParsedDate;

use super::*;
use crate::fields::require_bag;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("PlainYearMonth", 2, |isolate, call| {
        let [year, month] = integers(isolate, call, ["year", "month"])?;
        let calendar = calendar::from_argument(isolate, call.argument(2))?;
        let day = optional(call.argument(3), |day| to_truncated(isolate, day, "day"))?;
        let day = day.map(|day| day as u8);
        let made = PlainYearMonth::try_new(narrow_year(year), month as u8, day, calendar);
        PlainYearMonth::construct(isolate, call, made)
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalPlainYearMonthPrototype),
        Property::method("from", 1, from::<PlainYearMonth>),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<PlainYearMonth>(isolate, call)?;
            one.compare_iso(&other).output(isolate)
        }),
    ]],
);

impl Class for PlainYearMonth {
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self> {
        let month = match (Self::of(item), item.as_object()) {
            (Some(month), _) => Ok(month),
            (None, None) => {
                let parser = ParsedDate::year_month_from_utf8;
                Self::from_parsed(parse_date(isolate, item, "a PlainYearMonth", parser)?)
            }
            (None, Some(bag)) => {
                let (fields, calendar) = Fields::with_calendar(isolate, bag, Wanted::YEAR_MONTH)?;
                let overflow = options::overflow(isolate, options)?;
                let month = calendar.year_month_from_fields(fields.date.into(), overflow);
                return month.or_throw(isolate);
            }
        };
        options::overflow(isolate, options)?;
        month.or_throw(isolate)
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(PlainYearMonth, TemporalPlainYearMonth, |this| this
        .to_string()),
    getters! {
        PlainYearMonth: "calendarId" calendar_id, "era" era, "eraYear" era_year, "year" year,
        "month" month, "monthCode" month_code, "daysInYear" days_in_year,
        "daysInMonth" days_in_month, "monthsInYear" months_in_year, "inLeapYear" in_leap_year,
    },
    &[
        method!("with", 1, |this: PlainYearMonth, isolate, call| {
            let fields = Fields::changes(
                isolate,
                call.argument(0),
                this.calendar(),
                Wanted::YEAR_MONTH,
            )?;
            let overflow = options::overflow(isolate, call.argument(1))?;
            this.with(fields.date.into(), Some(overflow))
        }),
        method!("add", 1, |this: PlainYearMonth, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.add(&duration, overflow)
        }),
        method!("subtract", 1, |this: PlainYearMonth, isolate, call| {
            let (duration, overflow) = addend(isolate, call)?;
            this.subtract(&duration, overflow)
        }),
        method!("until", 1, |this: PlainYearMonth, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.until(&other, settings)
        }),
        method!("since", 1, |this: PlainYearMonth, isolate, call| {
            let (other, settings) = other_date(isolate, call, &this)?;
            this.since(&other, settings)
        }),
        method!("equals", 1, |this: PlainYearMonth, isolate, call| {
            this == PlainYearMonth::coerce(isolate, call.argument(0))?
        }),
        method!("toString", 0, |this: PlainYearMonth, isolate, call| {
            this.to_ixdtf_string(options::calendar_name(isolate, call.argument(0))?)
        }),
        method!("toPlainDate", 1, |this: PlainYearMonth, isolate, call| {
            let bag = require_bag(isolate, call.argument(0))?;
            this.to_plain_date(Some(
                Fields::read(isolate, bag, this.calendar(), Wanted::DAY)?.date,
            ))
        }),
    ],
]);
