//! Sizes and tracing for the collector, expanded from the one table of layouts.

use upshift_abi::{InstanceType, immortal, layout};
use upshift_gc::{ObjectModel, Tracer};

use super::Value;
use super::types::*;

pub(crate) struct Model;

/// A tracer for when only the size is wanted.
struct Ignore;

impl Tracer for Ignore {
    fn slot(&mut self, _: usize) {}
    fn slots(&mut self, _: usize, _: usize) {}
    fn weak_slot(&mut self, _: usize) {}
    fn ephemeron(&mut self, _: usize, _: usize) {}
    fn old_value(&mut self, _: u32) {}
}

#[rustfmt::skip]
macro_rules! trace_item {
    ($tracer:ident, $at:expr, u8) => { _ = $at };
    ($tracer:ident, $at:expr, u16) => { _ = $at };
    ($tracer:ident, $at:expr, u32) => { _ = $at };
    ($tracer:ident, $at:expr, i32) => { _ = $at };
    ($tracer:ident, $at:expr, u64) => { _ = $at };
    ($tracer:ident, $at:expr, f64) => { _ = $at };
    ($tracer:ident, $at:expr, usize) => { _ = $at };
    ($tracer:ident, $at:expr, Smi) => { _ = $at };
    ($tracer:ident, $at:expr, Weak) => { $tracer.weak_slot($at) };
    ($tracer:ident, $at:expr, WeakValue) => { $tracer.weak_slot($at) };
    ($tracer:ident, $at:expr, WeakPair) => {{ $tracer.weak_slot($at); $tracer.slot($at + 4) }};
    ($tracer:ident, $at:expr, Ephemeron) => { $tracer.ephemeron($at, $at + 4) };
    ($tracer:ident, $at:expr, NamedEntry) => { $tracer.slots($at, $at + 8) };
    ($tracer:ident, $at:expr, IndexedEntry) => { $tracer.slot($at + 4) };
    ($tracer:ident, $at:expr, $strong:ident) => { $tracer.slot($at) };
}

macro_rules! trace_tail {
    ($tracer:ident, $start:expr, $end:expr, Value) => {
        $tracer.slots($start, $end)
    };
    ($tracer:ident, $start:expr, $end:expr, $item:ident) => {{
        let mut at = $start;
        while at < $end {
            trace_item!($tracer, at, $item);
            at += upshift_abi::size_of_field!($item);
        }
    }};
}

macro_rules! tracing {
    ($(
        $(#[$doc:meta])* $name:ident $(: $base:ident)?
        { $($field:ident: $type:ident $(<$inner:ident>)?),* } $([$item:ident])?
    )*) => {
        /// Traces a type's own fields and its tail, and gives their size.
        #[inline(always)]
        fn trace_fields(instance_type: InstanceType, object: usize, tracer: &mut impl Tracer) -> usize {
            match instance_type {
                $(InstanceType::$name => {
                    $(trace_item!(tracer, object + layout::$name::$field as usize, $type);)*
                    let size = $name::SIZE;
                    $(
                        let length = $name::assume(pointer(object)).length() as usize;
                        let end = object + size + length * $name::ITEM_SIZE;
                        trace_tail!(tracer, object + size, end, $item);
                        let size = (end - object).next_multiple_of(4);
                    )?
                    size
                })*
                _ => trace_string(instance_type as u8, object, tracer),
            }
        }
    };
}

upshift_abi::for_each_heap_type!(tracing);

#[inline(always)]
fn pointer(object: usize) -> Value {
    Value::from_bits(object as u64 + 1)
}

#[inline(always)]
fn trace_string(type_bits: u8, object: usize, tracer: &mut impl Tracer) -> usize {
    tracer.slot(object + layout::String::hash as usize);
    if type_bits & (InstanceType::ROPE_BIT | InstanceType::SLICE_BIT) != 0 {
        tracer.slots(
            object + layout::Rope::left as usize,
            object + layout::Rope::SIZE as usize,
        );
        return layout::Rope::SIZE as usize;
    }
    let length = JsString::assume(pointer(object)).length();
    crate::string::flat_size(length, type_bits & InstanceType::UTF16_BIT != 0)
}

// SAFETY: sizes and slots come from the table that allocation and the accessors also follow.
unsafe impl ObjectModel for Model {
    const TOMBSTONE: u32 = immortal::HOLE.0;

    #[inline(always)]
    unsafe fn size(object: usize) -> usize {
        // SAFETY: the caller's promise.
        unsafe { Self::trace(object, &mut Ignore) }
    }

    #[inline(always)]
    unsafe fn trace(object: usize, tracer: &mut impl Tracer) -> usize {
        let shape: Shape = read(pointer(object), layout::SHAPE);
        let instance_type = shape.instance_type();
        let size = usize::from(shape.instance_size());
        if matches!(
            instance_type,
            InstanceType::Object | InstanceType::Array | InstanceType::Function
        ) {
            tracer.slots(object + 4, object + size);
            return size;
        }
        let fields = trace_fields(instance_type, object, tracer);
        if !instance_type.is_object() {
            return fields;
        }
        tracer.slots(object + 4, object + Object::SIZE);
        tracer.slots(object + fields, object + size);
        size
    }

    unsafe fn finalize(object: usize) -> usize {
        let value = pointer(object);
        // SAFETY: the caller's promise that nothing uses the object again.
        unsafe {
            match value.cast::<ClosureSite>() {
                Some(site) => site.drop_function_data(),
                None => value.expect::<External>().drop_contents(),
            }
        }
    }
}
