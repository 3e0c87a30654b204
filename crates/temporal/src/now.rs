//! `Temporal.Now`. It reads the same clock and the same zone as `Date`.

use std::time::UNIX_EPOCH;

use temporal_rs::{Instant, ZonedDateTime};
use upshift_runtime::*;

use crate::convert::{OrThrow, optional};
use crate::method::Output;
use crate::zone::{self, Zones};

const MOST_NANOSECONDS: u128 = 8_640_000_000_000_000_000_000;

pub static NOW: Declaration = Declaration::object(&[&[
    Property::to_string_tag("Temporal.Now"),
    Property::method("instant", 0, |isolate, _| instant(isolate)?.output(isolate)),
    Property::method("timeZoneId", 0, |isolate, _| {
        let zone = *zoned(isolate, Value::UNDEFINED)?.time_zone();
        zone.identifier_with_provider(&Zones).output(isolate)
    }),
    Property::method("plainDateTimeISO", 0, |isolate, call| {
        let now = zoned(isolate, call.argument(0))?;
        now.to_plain_date_time().output(isolate)
    }),
    Property::method("zonedDateTimeISO", 0, |isolate, call| {
        zoned(isolate, call.argument(0))?.output(isolate)
    }),
    Property::method("plainDateISO", 0, |isolate, call| {
        let now = zoned(isolate, call.argument(0))?;
        now.to_plain_date().output(isolate)
    }),
    Property::method("plainTimeISO", 0, |isolate, call| {
        let now = zoned(isolate, call.argument(0))?;
        now.to_plain_time().output(isolate)
    }),
]]);

fn instant(isolate: &mut Isolate) -> JsResult<Instant> {
    let nanoseconds = |span: std::time::Duration| span.as_nanos().min(MOST_NANOSECONDS) as i128;
    let time = match upshift_builtins::now(isolate)?.duration_since(UNIX_EPOCH) {
        Ok(since) => nanoseconds(since),
        Err(until) => -nanoseconds(until.duration()),
    };
    Instant::try_new(time).or_throw(isolate)
}

fn zoned(isolate: &mut Isolate, zone: Value) -> JsResult<ZonedDateTime> {
    let zone = optional(zone, |zone| zone::from_value(isolate, zone))?;
    let now = instant(isolate)?;
    let zone = zone.unwrap_or_else(|| zone::local(isolate, now.epoch_milliseconds()));
    now.to_zoned_date_time_iso_with_provider(zone, &Zones)
        .or_throw(isolate)
}
