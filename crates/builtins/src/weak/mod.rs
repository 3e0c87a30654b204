//! `WeakMap`, `WeakSet`, `WeakRef` and `FinalizationRegistry`.

pub mod finalization;
pub mod map;
pub mod reference;
pub mod set;
mod table;

use upshift_runtime::*;

use crate::common::display;
use table::WeakKey;

/// The value as a key, or a TypeError whose message starts with `complaint`.
#[inline]
fn require_key(isolate: &Isolate, value: Value, complaint: &str) -> JsResult<WeakKey> {
    WeakKey::new(value)
        .ok_or_else(|| isolate.type_error(format!("{complaint}: {}", display(isolate, value))))
}
