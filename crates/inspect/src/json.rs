//! Events as lines of JSON. `docs/explaining.md` describes the format, which later versions may only
//! add to.

use std::time::Duration;

use serde_json::{Value, json};
use upshift_runtime::diagnosis::Layout;
use upshift_runtime::{Collection, Event, Place, Tier};

/// The first line of a file.
pub fn header() -> String {
    json!({ "event": "start", "format": "upshift-events", "version": 1 }).to_string()
}

fn place(place: &Place) -> Value {
    match &place.source {
        Some((file, at)) => {
            json!({ "function": place.function, "file": file, "line": at.line, "column": at.column })
        }
        None => json!({ "function": place.function }),
    }
}

fn shape(layout: &Layout) -> Value {
    json!({ "class": layout.class, "keys": layout.keys, "description": crate::shapes::describe(layout) })
}

fn tier(tier: Tier) -> &'static str {
    ["interpreter", "baseline", "mid", "top"][tier as usize]
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

/// None for an event that the format leaves out.
pub fn line(event: &Event, time: Duration) -> Option<String> {
    let mut value = match event {
        Event::Installed {
            place: at,
            tier: reached,
            size,
            ..
        } => {
            json!({ "event": "tier-up", "at": place(at), "tier": tier(*reached), "osr": at.bytecode_offset.is_some(), "bytes": size })
        }
        Event::Deoptimized {
            function,
            place: at,
            reason,
            ..
        } => {
            json!({ "event": "deopt", "at": place(at), "code": place(function), "reason": reason.map(|reason| reason.text()) })
        }
        Event::Invalidated {
            place: function,
            why,
            change,
            ..
        } => json!({
            "event": "invalidation",
            "code": place(function),
            "reason": why,
            "at": change.as_ref().and_then(|change| change.site.as_ref()).map(place),
            "origin": change.as_ref().and_then(|change| change.origin.as_ref()).map(place),
        }),
        Event::CacheChanged {
            place: at,
            key,
            known,
            new,
            origin,
            is_megamorphic,
        } => json!({
            "event": "cache",
            "at": place(at),
            "key": key,
            "known": known.iter().map(|known| shape(known)).collect::<Vec<_>>(),
            "new": shape(new),
            "origin": origin.as_ref().map(place),
            "megamorphic": is_megamorphic,
        }),
        Event::Counted {
            place: at,
            runs,
            not_inlined,
        } => {
            json!({ "event": "count", "at": place(at), "runs": runs, "not_inlined": not_inlined.as_ref().map(place) })
        }
        Event::Collected {
            collection,
            took,
            before,
            after,
        } => json!({
            "event": "collection",
            "major": *collection == Collection::Major,
            "took": milliseconds(*took),
            "before": before.young_bytes + before.old_bytes,
            "after": after.young_bytes + after.old_bytes,
        }),
        _ => return None,
    };
    value["time"] = milliseconds(time).into();
    Some(value.to_string())
}
