//! Writes the objects that every isolate has at fixed offsets.

use upshift_abi::layout::symbol_flags;
use upshift_abi::{CellState, InstanceType, ShapeFlags, Tagged, cage, immortal, layout};
use upshift_bytecode::TypeName;

use super::types::*;
use super::{Value, names};
use crate::Isolate;
use crate::string::flat_size;

fn place<T: HeapType>(isolate: &Isolate, at: Tagged, instance_type: InstanceType) -> T {
    let object = isolate.value(at);
    write(object, layout::SHAPE, immortal::shape(instance_type).0);
    T::assume(object)
}

fn place_string(isolate: &Isolate, at: Tagged, text: &[u8]) -> JsString {
    let string: Flat = place(isolate, at, InstanceType::InternedLatin1);
    write(string, layout::String::length, (text.len() as u32) << 1);
    for (offset, &byte) in (layout::String::SIZE..).zip(text) {
        write(string, offset, byte);
    }
    isolate.adopt_immortal_string(string);
    *string
}

pub(crate) fn initialize_immortals(isolate: &Isolate) {
    for &instance_type in InstanceType::ALL
        .iter()
        .filter(|instance_type| !instance_type.is_object())
    {
        let shape: Shape = place(isolate, immortal::shape(instance_type), InstanceType::Shape);
        shape.set_type_byte(instance_type as u8);
        shape.set_elements_byte(upshift_abi::ElementsKind::Exotic as u8);
        shape.set_prototype(Value::NULL);
        if matches!(instance_type, InstanceType::Null | InstanceType::Undefined) {
            shape.set_flag_bits(ShapeFlags::UNDETECTABLE.bits());
        }
    }
    for (at, instance_type, number) in [
        (immortal::UNDEFINED, InstanceType::Undefined, f64::NAN),
        (immortal::NULL, InstanceType::Null, 0.0),
        (immortal::FALSE, InstanceType::Boolean, 0.0),
        (immortal::TRUE, InstanceType::Boolean, 1.0),
        (immortal::HOLE, InstanceType::Marker, f64::NAN),
        (immortal::EXCEPTION, InstanceType::Marker, f64::NAN),
        (immortal::POLYMORPHIC, InstanceType::Marker, f64::NAN),
        (immortal::MEGAMORPHIC, InstanceType::Marker, f64::NAN),
        (immortal::ELEMENT_KEY, InstanceType::Marker, f64::NAN),
        (immortal::NAN, InstanceType::HeapNumber, f64::NAN),
    ] {
        place::<HeapNumber>(isolate, at, instance_type).set_value(number);
    }
    place::<FixedArray>(isolate, immortal::EMPTY_ARRAY, InstanceType::FixedArray);
    place::<ValidityCell>(isolate, immortal::ALWAYS_VALID, InstanceType::ValidityCell);
    place::<ValidityCell>(isolate, immortal::NEVER_VALID, InstanceType::ValidityCell)
        .set_invalid(1);
    let cell: PropertyCell = place(isolate, immortal::EMPTY_CELL, InstanceType::PropertyCell);
    cell.set_value(Value::HOLE);
    cell.set_state_bits(CellState::Dead as u16);
    initialize_names(isolate);
}

fn initialize_names(isolate: &Isolate) {
    place_string(isolate, immortal::EMPTY_STRING, b"");
    for code in 0..=u8::MAX {
        place_string(isolate, immortal::character(code), &[code]);
    }
    for name in TypeName::ALL {
        place_string(isolate, immortal::type_name(name), name.as_str().as_bytes());
    }
    let mut next = names::string_offset(0) + 1;
    let mut append = |text: &str| {
        let string = place_string(isolate, Tagged(next), text.as_bytes());
        next += flat_size(string.length(), false) as u32;
        string
    };
    for text in names::STRINGS {
        append(text);
    }
    for (index, text) in (0..).zip(names::SYMBOLS) {
        let at = Tagged(immortal::RUNTIME_NAMES + index * names::SYMBOL_SIZE + 1);
        let symbol: Symbol = place(isolate, at, InstanceType::Symbol);
        symbol.set_hash(isolate.next_hash());
        symbol.set_flags(if text.starts_with('#') {
            symbol_flags::PRIVATE
        } else {
            0
        });
        symbol.set_description(append(text).into());
    }
    assert!(next < cage::IMMORTAL_END);
}
