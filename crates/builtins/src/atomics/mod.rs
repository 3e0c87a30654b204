//! `Atomics`.

pub mod wait;

use std::cell::Cell;

use upshift_runtime::*;

use crate::common::display;
use crate::typed_array::checked_length;

const BAD_INDEX: &str = "Invalid atomic access index";
/// The most spins that one `pause` takes.
const LONGEST_PAUSE: u32 = 64;

macro_rules! update {
    ($name:literal, $operation:ident) => {
        Property::method($name, 3, |isolate, call| {
            update(isolate, call, AtomicOperation::$operation)
        })
    };
}

pub static ATOMICS: Declaration = Declaration::object(&[&[
    Property::method("load", 2, |isolate, call| {
        Access::new(isolate, call)?.apply(isolate, call, AtomicOperation::Load)
    }),
    Property::method("store", 3, store),
    update!("add", Add),
    update!("sub", Subtract),
    update!("and", And),
    update!("or", Or),
    update!("xor", Xor),
    update!("exchange", Exchange),
    Property::method("compareExchange", 4, compare_exchange),
    Property::method("isLockFree", 1, |isolate, call| {
        Ok([1.0, 2.0, 4.0, 8.0]
            .contains(&call.argument(0).to_integer(isolate)?)
            .into())
    }),
    Property::method("wait", 4, wait::wait),
    Property::method("waitAsync", 4, wait::wait_async),
    Property::method("notify", 3, wait::notify),
    Property::method("pause", 0, pause),
    Property::to_string_tag("Atomics"),
]]);

/// The element that the first two arguments name.
#[derive(Clone, Copy)]
struct Access {
    array: TypedArray,
    index: usize,
}

/// ValidateIntegerTypedArray, for the kinds that the test accepts.
fn array_argument(
    isolate: &Isolate,
    call: &Call,
    accepts: fn(ElementsKind) -> bool,
    expected: &str,
) -> JsResult<TypedArray> {
    let array = call
        .argument(0)
        .cast()
        .filter(|array: &TypedArray| accepts(array.kind()));
    let array = array.ok_or_else(|| {
        isolate.type_error(format!(
            "{} is not {expected} typed array.",
            display(isolate, call.argument(0))
        ))
    })?;
    checked_length(isolate, call, array)?;
    Ok(array)
}

impl Access {
    fn new(isolate: &mut Isolate, call: &Call) -> JsResult<Self> {
        use ElementsKind::*;
        let is_integer = |kind| !matches!(kind, Uint8Clamped | Float16 | Float32 | Float64);
        let array = array_argument(isolate, call, is_integer, "an integer")?;
        Self::in_array(isolate, call, array)
    }

    /// ValidateAtomicAccess.
    fn in_array(isolate: &mut Isolate, call: &Call, array: TypedArray) -> JsResult<Self> {
        let length = array.len();
        let index = call.argument(1).to_index(isolate, BAD_INDEX)? as usize;
        if index >= length {
            return Err(isolate.range_error(BAD_INDEX));
        }
        Ok(Self { array, index })
    }

    /// RevalidateAtomicAccess.
    fn bytes<'a>(self, isolate: &'a Isolate, call: &Call) -> JsResult<&'a [Cell<u8>]> {
        checked_length(isolate, call, self.array)?;
        let size = 1 << self.array.kind().size_shift();
        let element = self.array.bytes(isolate).chunks_exact(size).nth(self.index);
        element.ok_or_else(|| isolate.range_error(BAD_INDEX))
    }

    fn operand(self, isolate: &mut Isolate, value: Value) -> JsResult<u64> {
        Ok(Element::convert(isolate, self.array.kind(), value)?.bits)
    }

    fn apply(self, isolate: &Isolate, call: &Call, operation: AtomicOperation) -> JsResult<Value> {
        let (kind, bits) = (
            self.array.kind(),
            operation.apply(self.bytes(isolate, call)?),
        );
        Ok(Element { kind, bits }.to_value(isolate))
    }
}

/// AtomicReadModifyWrite.
fn update(
    isolate: &mut Isolate,
    call: &Call,
    operation: fn(u64) -> AtomicOperation,
) -> JsResult<Value> {
    let access = Access::new(isolate, call)?;
    let operand = access.operand(isolate, call.argument(2))?;
    access.apply(isolate, call, operation(operand))
}

fn compare_exchange(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let access = Access::new(isolate, call)?;
    let operation = AtomicOperation::CompareExchange {
        expected: access.operand(isolate, call.argument(2))?,
        replacement: access.operand(isolate, call.argument(3))?,
    };
    access.apply(isolate, call, operation)
}

fn store(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let access = Access::new(isolate, call)?;
    let value = if access.array.kind().is_bigint() {
        call.argument(2).to_bigint(isolate)?.into()
    } else {
        let integer = call.argument(2).to_integer(isolate)?;
        Value::number(isolate, integer)
    };
    let operand = access.operand(isolate, value)?;
    access.apply(isolate, call, AtomicOperation::Exchange(operand))?;
    Ok(value)
}

fn pause(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let spins = match call.argument(0).variant() {
        Variant::Undefined => 1,
        Variant::Number(count) if count.fract() == 0.0 => (count as u32).clamp(1, LONGEST_PAUSE),
        _ => {
            return Err(
                isolate.type_error("Atomics.pause argument must be undefined or an integer")
            );
        }
    };
    (0..spins).for_each(|_| std::hint::spin_loop());
    Ok(Value::UNDEFINED)
}
