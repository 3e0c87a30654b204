//! `Temporal.PlainTime`.

use super::*;
use crate::fields::partial_time;

const UNITS: [&str; 6] = [
    "hour",
    "minute",
    "second",
    "millisecond",
    "microsecond",
    "nanosecond",
];

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("PlainTime", 0, |isolate, call| {
        call.require_new(isolate)?;
        let time = from_arguments(isolate, call.arguments)?;
        PlainTime::construct(isolate, call, time)
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalPlainTimePrototype),
        Property::method("from", 1, from::<PlainTime>),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<PlainTime>(isolate, call)?;
            one.cmp(&other).output(isolate)
        }),
    ]],
);

/// A time that is out of range is not thrown yet, since more arguments may follow.
pub fn from_arguments(
    isolate: &mut Isolate,
    arguments: &[Value],
) -> JsResult<TemporalResult<PlainTime>> {
    let mut fields = [Some(0.0); 6];
    for ((field, unit), &value) in fields.iter_mut().zip(UNITS).zip(arguments) {
        *field = optional(value, |value| to_truncated(isolate, value, unit))?.or(*field);
    }
    let time = partial_time(fields, Overflow::Reject);
    Ok(PlainTime::from_partial(time, Some(Overflow::Reject)))
}

impl Class for PlainTime {
    fn convert(isolate: &mut Isolate, item: Value, options: Value) -> JsResult<Self> {
        let time = match (Slots::of(isolate, item), item.as_object()) {
            (Some(Slots::PlainTime(time)), _) => time,
            (Some(Slots::PlainDateTime(date)), _) => date.to_plain_time(),
            (Some(Slots::ZonedDateTime(zoned)), _) => zoned.to_plain_time(),
            (_, None) => parse_text(isolate, item, "a PlainTime", syntax::time)?,
            (_, Some(bag)) => {
                let fields = Fields::read(isolate, bag, &Calendar::ISO, Wanted::TIME)?;
                let fields = fields.require_any(isolate)?;
                let overflow = options::overflow(isolate, options)?;
                return Self::from_partial(fields.time(overflow), Some(overflow)).or_throw(isolate);
            }
        };
        options::overflow(isolate, options)?;
        Ok(time)
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(PlainTime, TemporalPlainTime, |this| this
        .to_ixdtf_string(Default::default())),
    time_getters!(PlainTime),
    &[
        method!("add", 1, |this: PlainTime, isolate, call| {
            this.add(&Duration::coerce(isolate, call.argument(0))?)
        }),
        method!("subtract", 1, |this: PlainTime, isolate, call| {
            this.subtract(&Duration::coerce(isolate, call.argument(0))?)
        }),
        method!("with", 1, |this: PlainTime, isolate, call| {
            let fields = Fields::changes(isolate, call.argument(0), &Calendar::ISO, Wanted::TIME)?;
            let overflow = options::overflow(isolate, call.argument(1))?;
            this.with(fields.time(overflow), Some(overflow))
        }),
        method!("until", 1, |this: PlainTime, isolate, call| {
            let (other, settings) = other_end(isolate, call)?;
            this.until(&other, settings)
        }),
        method!("since", 1, |this: PlainTime, isolate, call| {
            let (other, settings) = other_end(isolate, call)?;
            this.since(&other, settings)
        }),
        method!("round", 1, |this: PlainTime, isolate, call| {
            this.round(options::round_to(isolate, call.argument(0))?)
        }),
        method!("equals", 1, |this: PlainTime, isolate, call| {
            this == PlainTime::coerce(isolate, call.argument(0))?
        }),
        method!("toString", 0, |this: PlainTime, isolate, call| {
            this.to_ixdtf_string(options::text_rounding(isolate, call.argument(0))?)
        }),
    ],
]);
