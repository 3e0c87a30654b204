//! Entries that make contexts, closures, arguments objects and generators.

use std::sync::Arc;

use upshift_abi::feedback::PAYLOAD;
use upshift_abi::layout::{generator_state, site_flags};
use upshift_bytecode::{Constant, ConstantIndex};

use super::Arguments;
use crate::cache::Slot;
use crate::object::arguments;
use crate::*;

pub(super) fn constant_of(isolate: &Isolate, site: ClosureSite, index: u32) -> &Constant {
    site.bytecode(isolate)
        .expect("the function is running")
        .constant(ConstantIndex(index))
}

pub(super) fn create_context(
    isolate: &mut Isolate,
    parent: Value,
    slots: u32,
    holes: u32,
) -> Value {
    let context: Context = isolate.allocate_with_tail(slots, Generation::Young);
    context.set_parent(parent);
    (0..slots).for_each(|index| {
        context.set(
            index,
            if index < holes {
                Value::HOLE
            } else {
                Value::UNDEFINED
            },
        )
    });
    context.into()
}

pub(super) fn clone_context(isolate: &mut Isolate, context: Value) -> Value {
    let original: Context = context.expect();
    let copy: Context = isolate.allocate_with_tail(original.length(), Generation::Young);
    copy.set_parent(original.parent());
    (0..)
        .zip(original.iter())
        .for_each(|(index, value)| copy.set(index, value));
    copy.into()
}

pub(super) fn create_closure(
    isolate: &mut Isolate,
    vector: Value,
    constant: u32,
    slot: Slot,
    context: Value,
) -> Value {
    let site = slot.get(PAYLOAD).cast().unwrap_or_else(|| {
        let outer = vector.expect::<FeedbackVector>().site();
        let Constant::Function(template) = constant_of(isolate, outer, constant) else {
            unreachable!("a closure is of a function")
        };
        let site = ClosureSite::new(
            isolate,
            outer.realm(),
            outer.script().expect("a site has its script"),
            Arc::clone(template),
        );
        slot.set(PAYLOAD, site);
        site
    });
    Function::new(isolate, site, context).into()
}

pub(super) fn create_mapped_arguments(
    isolate: &mut Isolate,
    values: Arguments,
    count: u32,
    function: Value,
    context: Value,
    constant: u32,
) -> Value {
    let Constant::ParameterMap(slots) =
        constant_of(isolate, function.expect::<Function>().site(), constant)
    else {
        unreachable!("arguments have a map")
    };
    arguments::mapped(isolate, values.slice(count), function, context, slots).into()
}

pub(super) fn create_unmapped_arguments(
    isolate: &mut Isolate,
    values: Arguments,
    count: u32,
) -> Value {
    arguments::unmapped(isolate, values.slice(count)).into()
}

pub(super) fn create_rest_array(
    isolate: &mut Isolate,
    values: Arguments,
    count: u32,
    first: u32,
) -> Value {
    let rest = values
        .slice(count)
        .get(first as usize..)
        .unwrap_or_default();
    Array::collect(
        isolate,
        isolate
            .realm()
            .array_shape(isolate, ElementsKind::PackedAny),
        rest.iter().copied(),
    )
    .into()
}

pub(super) fn create_generator(isolate: &mut Isolate, function: Value) -> Value {
    let site = function.expect::<Function>().site();
    let (template, bytecode) = site
        .template(isolate)
        .zip(site.bytecode(isolate))
        .expect("the function is running");
    let own = site
        .has_flag(site_flags::HAS_PROTOTYPE)
        .then(|| function.expect::<Function>().prototype_property(isolate));
    let prototype = own.filter(|own| own.is_object()).unwrap_or_else(|| {
        match (template.is_generator, template.is_async) {
            (false, _) => Value::NULL,
            (true, false) => site
                .realm()
                .intrinsic(isolate, Intrinsic::GeneratorPrototype)
                .into(),
            (true, true) => site
                .realm()
                .intrinsic(isolate, Intrinsic::AsyncGeneratorPrototype)
                .into(),
        }
    });
    let generator: Generator = Object::of_type(isolate, prototype);
    generator.set_function(function);
    generator.set_registers(FixedArray::filled(
        isolate,
        2 + bytecode.registers.parameters + bytecode.registers.locals,
        Value::UNDEFINED,
    ));
    generator.set_point(generator_state::RUNNING);
    generator.set_value(Value::UNDEFINED);
    // That tells it from a synchronous one, whose driver stays zero.
    if template.is_async {
        generator.set_driver(Value::UNDEFINED);
    }
    generator.into()
}
