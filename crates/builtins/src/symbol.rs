//! `Symbol`.

use upshift_abi::layout::symbol_flags;
use upshift_runtime::*;

use crate::common::{concatenate, display, this_primitive, well_known_symbol};

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Symbol", 0, create),
    &[&[
        Property::prototype(Intrinsic::SymbolPrototype),
        Property::method("for", 1, registered),
        Property::method("keyFor", 1, key_for),
        well_known_symbol!("asyncDispose", SYMBOL_ASYNC_DISPOSE),
        well_known_symbol!("asyncIterator", SYMBOL_ASYNC_ITERATOR),
        well_known_symbol!("dispose", SYMBOL_DISPOSE),
        well_known_symbol!("hasInstance", SYMBOL_HAS_INSTANCE),
        well_known_symbol!("isConcatSpreadable", SYMBOL_IS_CONCAT_SPREADABLE),
        well_known_symbol!("iterator", SYMBOL_ITERATOR),
        well_known_symbol!("match", SYMBOL_MATCH),
        well_known_symbol!("matchAll", SYMBOL_MATCH_ALL),
        well_known_symbol!("replace", SYMBOL_REPLACE),
        well_known_symbol!("search", SYMBOL_SEARCH),
        well_known_symbol!("species", SYMBOL_SPECIES),
        well_known_symbol!("split", SYMBOL_SPLIT),
        well_known_symbol!("toPrimitive", SYMBOL_TO_PRIMITIVE),
        well_known_symbol!("toStringTag", SYMBOL_TO_STRING_TAG),
        well_known_symbol!("unscopables", SYMBOL_UNSCOPABLES),
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::Symbol),
    Property::method("toString", 0, |isolate, call| {
        Ok(descriptive_string(isolate, this_symbol(isolate, call)?)?.into())
    }),
    Property::method("valueOf", 0, value_of),
    Property::getter("description", |isolate, call| {
        Ok(this_symbol(isolate, call)?.description())
    }),
    Property::to_string_tag("Symbol"),
    Property::method("@@toPrimitive", 1, value_of).with(Details::CONFIGURABLE),
]]);

fn create(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    if call.new_target.is_some() {
        return Err(isolate.type_error("Symbol is not a constructor"));
    }
    let description = match call.argument(0) {
        absent if absent.is_undefined() => Value::UNDEFINED,
        description => description.to_string(isolate)?.into(),
    };
    Ok(Symbol::new(isolate, description, 0).into())
}

/// `Symbol.for`. The registry is an object that all realms share.
fn registered(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let description = call.argument(0).to_flat(isolate)?;
    let key = PropertyKey::from_string(isolate, *description);
    if isolate.root(Root::SymbolRegistry).is_smi() {
        isolate.set_root(
            Root::SymbolRegistry,
            Object::with_prototype(isolate, Value::NULL),
        );
    }
    let registry: Object = isolate.root(Root::SymbolRegistry).expect();
    if let Some(known) = registry.find_own(isolate, key) {
        return Ok(known.value);
    }
    let symbol = Symbol::new(isolate, description.into(), symbol_flags::REGISTERED);
    registry.create_data_property_or_throw(isolate, key, symbol)?;
    Ok(symbol.into())
}

fn key_for(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    match call.argument(0).cast::<Symbol>() {
        Some(symbol) if symbol.flags() & symbol_flags::REGISTERED != 0 => Ok(symbol.description()),
        Some(_) => Ok(Value::UNDEFINED),
        None => Err(isolate.type_error(format!(
            "{} is not a symbol",
            display(isolate, call.argument(0))
        ))),
    }
}

fn this_symbol(isolate: &Isolate, call: &Call) -> JsResult<Symbol> {
    this_primitive(isolate, call, "Symbol", Value::cast)
}

fn value_of(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    this_symbol(isolate, call).map(Value::from)
}

/// SymbolDescriptiveString.
pub fn descriptive_string(isolate: &Isolate, symbol: Symbol) -> JsResult<JsString> {
    let text = |text| JsString::new(isolate, text);
    let description = symbol.description().as_string().unwrap_or(text(""));
    concatenate(isolate, &[text("Symbol("), description, text(")")])
}
