//! `Temporal.Instant`.

use super::*;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Instant", 1, |isolate, call| {
        call.require_new(isolate)?;
        let instant = from_nanoseconds(isolate, call.argument(0))?;
        Instant::construct(isolate, call, Ok(instant))
    }),
    &[&[
        Property::prototype(Intrinsic::TemporalInstantPrototype),
        Property::method("from", 1, from::<Instant>),
        Property::method("fromEpochMilliseconds", 1, |isolate, call| {
            let time = to_integral(isolate, call.argument(0), "epoch milliseconds")?;
            Instant::from_epoch_milliseconds(time as i64).output(isolate)
        }),
        Property::method("fromEpochNanoseconds", 1, |isolate, call| {
            from_nanoseconds(isolate, call.argument(0))?.output(isolate)
        }),
        Property::method("compare", 2, |isolate, call| {
            let (one, other) = pair::<Instant>(isolate, call)?;
            one.cmp(&other).output(isolate)
        }),
    ]],
);

pub fn from_nanoseconds(isolate: &mut Isolate, value: Value) -> JsResult<Instant> {
    let time = value.to_bigint(isolate)?.to_i128();
    Instant::try_new(time.unwrap_or(i128::MAX)).or_throw(isolate)
}

impl Class for Instant {
    fn convert(isolate: &mut Isolate, item: Value, _: Value) -> JsResult<Self> {
        match Slots::of(isolate, item) {
            Some(Slots::Instant(instant)) => Ok(instant),
            Some(Slots::ZonedDateTime(zoned)) => Ok(zoned.to_instant()),
            _ => {
                let text = item.to_primitive(isolate, Hint::String)?;
                parse_text(isolate, text, "an Instant", str::parse)
            }
        }
    }
}

pub static PROTOTYPE: Declaration = Declaration::object(&[
    common_members!(Instant, TemporalInstant, |this| this
        .to_ixdtf_string_with_provider(None, Default::default(), &Zones)),
    &[
        getter!("epochMilliseconds", |this: Instant| this
            .epoch_milliseconds()),
        getter!("epochNanoseconds", |this: Instant| this.as_i128()),
        method!("add", 1, |this: Instant, isolate, call| {
            this.add(&Duration::coerce(isolate, call.argument(0))?)
        }),
        method!("subtract", 1, |this: Instant, isolate, call| {
            this.subtract(&Duration::coerce(isolate, call.argument(0))?)
        }),
        method!("until", 1, |this: Instant, isolate, call| {
            let (other, settings) = other_end(isolate, call)?;
            this.until(&other, settings)
        }),
        method!("since", 1, |this: Instant, isolate, call| {
            let (other, settings) = other_end(isolate, call)?;
            this.since(&other, settings)
        }),
        method!("round", 1, |this: Instant, isolate, call| {
            this.round(options::round_to(isolate, call.argument(0))?)
        }),
        method!("equals", 1, |this: Instant, isolate, call| {
            this == Instant::coerce(isolate, call.argument(0))?
        }),
        Property::method("toString", 0, to_string),
        method!("toZonedDateTimeISO", 1, |this: Instant, isolate, call| {
            let zone = zone::from_value(isolate, call.argument(0))?;
            this.to_zoned_date_time_iso_with_provider(zone, &Zones)
        }),
    ],
]);

fn to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let this = Instant::this(isolate, call)?;
    let options = Options::new(isolate, call.argument(0))?;
    let digits = options.digits(isolate)?;
    let rounding = options.text_rounding(isolate, digits)?;
    let zone = options.get(isolate, "timeZone")?;
    let allowed = Unit::Nanosecond..=Unit::Minute;
    if let Some(unit) = rounding
        .smallest_unit
        .filter(|unit| !allowed.contains(unit))
    {
        return Err(isolate.range_error(format!("Invalid smallestUnit: {unit}")));
    }
    let zone = optional(zone, |zone| zone::from_value(isolate, zone))?;
    this.to_ixdtf_string_with_provider(zone, rounding, &Zones)
        .output(isolate)
}
