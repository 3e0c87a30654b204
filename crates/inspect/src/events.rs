//! Events as lines of JSON. `docs/explaining.md` describes the format, which later versions may only
//! add to.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use upshift_runtime::diagnosis::Layout;
use upshift_runtime::{Collection, Event, Place};

use crate::{View, milliseconds, tier_name};

pub struct EventFile<W>(W);

impl<W: Write> EventFile<W> {
    pub fn new(mut file: W) -> io::Result<Self> {
        let header = json!({ "event": "start", "format": "upshift-events", "version": 1 });
        writeln!(file, "{header}").map(|()| Self(file))
    }
}

impl<W: Write + Send> View for EventFile<W> {
    fn hear(&mut self, event: &Event, time: Duration) -> io::Result<()> {
        to_json(event, time).map_or(Ok(()), |line| writeln!(self.0, "{line}"))
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.flush()
    }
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

/// None for an event that the format leaves out.
pub fn to_json(event: &Event, time: Duration) -> Option<Value> {
    let mut value = match event {
        Event::Installed {
            place: at,
            tier: reached,
            size,
            ..
        } => {
            json!({ "event": "tier-up", "at": place(at), "tier": tier_name(*reached), "osr": at.bytecode_offset.is_some(), "bytes": size })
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
    Some(value)
}
