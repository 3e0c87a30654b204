//! The parts of the language that are too rare for a bytecode: see [`RuntimeFunction`].

mod classes;
mod globals;

use upshift_abi::layout::symbol_flags;
use upshift_bytecode::RuntimeFunction;
use upshift_runtime::*;

use crate::{disposal, error, generator, iterator, module, object};

pub fn call_runtime(
    isolate: &mut Isolate,
    function: RuntimeFunction,
    arguments: &[Value],
    context: Value,
) -> JsResult<Value> {
    use RuntimeFunction as R;
    // These run all the time, and are spared the large frame of the rest.
    match (function, arguments) {
        (R::Await, &[generator, awaited]) => {
            generator::suspend_until(isolate, generator.expect(), awaited)
        }
        (R::AsyncResolve, &[generator, value]) => {
            generator::finish_async(isolate, generator.expect(), Ok(value))
        }
        (R::CloseIterator, &[iterator]) => iterator::close(isolate, iterator),
        _ => call_rare(isolate, function, arguments, context),
    }
}

#[inline(never)]
fn call_rare(
    isolate: &mut Isolate,
    function: RuntimeFunction,
    arguments: &[Value],
    context: Value,
) -> JsResult<Value> {
    use RuntimeFunction as R;
    let first = arguments.first().copied().unwrap_or(Value::UNDEFINED);
    let text = |isolate: &Isolate| first.expect::<JsString>().to_rust_string(isolate);
    let done = |()| Value::UNDEFINED;
    match function {
        R::ThrowTypeError => Err(isolate.type_error(text(isolate))),
        R::ThrowReferenceError => Err(isolate.reference_error(text(isolate))),
        R::CallIntrinsic => call_intrinsic(isolate, first, &arguments[1..]),

        R::DeclareGlobals => globals::declare(isolate, arguments).map(done),
        R::DeclareHoistedGlobal => {
            globals::declare_hoisted(isolate, first, arguments[1].to_boolean()).map(Value::from)
        }
        R::DeleteGlobal => globals::delete(isolate, first).map(Value::from),
        R::ResolveEval => match arguments[1].as_string() {
            Some(source) if isolate.realm().is_intrinsic(first, Intrinsic::Eval) => Ok(isolate
                .compile_eval(source, Some(arguments[2]), context)?
                .into()),
            _ => Ok(first),
        },
        R::CreateVariableObject => Ok(Object::with_prototype(isolate, Value::NULL).into()),
        R::WithHasBinding => {
            with_has_binding(isolate, first.expect(), arguments[1]).map(Value::from)
        }

        R::DefineClass => classes::define_class(isolate, first.expect(), arguments[1]),
        R::DefineMethod => classes::define_method(isolate, Role::Method, arguments).map(done),
        R::DefineGetter => classes::define_method(isolate, Role::Getter, arguments).map(done),
        R::DefineSetter => classes::define_method(isolate, Role::Setter, arguments).map(done),
        R::SetFunctionName => {
            let key = arguments[1].to_property_key(isolate)?;
            classes::name_if_anonymous(isolate, first.expect(), key, Role::Method).map(done)
        }
        R::CreatePrivateName => {
            let flags = symbol_flags::PRIVATE | symbol_flags::PRIVATE_NAME;
            Ok(Symbol::new(isolate, first, flags).into())
        }
        R::GetFromSuper => classes::get_from_super(isolate, arguments),
        R::SetOnSuper => classes::set_on_super(isolate, arguments).map(done),

        R::SetLiteralPrototype => {
            if arguments[1].is_object() || arguments[1].is_null() {
                first
                    .expect::<Object>()
                    .replace_prototype(isolate, arguments[1]);
            }
            Ok(Value::UNDEFINED)
        }
        R::CopyDataProperties => {
            object::copy_data_properties(isolate, first.expect(), arguments[1], &arguments[2..])
                .map(done)
        }

        R::ThrowNotIterable => Err(isolate.not_iterable(first)),
        R::ThrowBadConstructorResult => Err(isolate.in_realm(isolate.caller_realm(), |isolate| {
            match first.is_undefined() {
                true => isolate.uninitialized("this"),
                false => {
                    isolate.type_error("Derived constructors may only return object or undefined")
                }
            }
        })),
        R::CreateArrayIterator => {
            let index = arguments[1].to_number(isolate)? + 1.0;
            Ok(ArrayIterator::of_values(isolate, first.expect(), index as u32).into())
        }
        R::CloseIteratorQuietly => iterator::close(isolate, first)
            .or_else(|thrown| isolate.catch(thrown).map(|_| Value::UNDEFINED)),

        R::GetDisposeMethod => disposal::dispose_method(isolate, first, arguments[1].to_boolean()),
        R::GetAsyncIterator => generator::async_iterator::get(isolate, first),
        R::AsyncReject => generator::finish_async(isolate, first.expect(), Err(arguments[1])),
        R::DynamicImport => module::import(isolate, first, arguments[1]),
        R::ImportMeta => module::meta(isolate),

        R::CreateSuppressedError => Ok(error::new_suppressed(isolate, first, arguments[1]).into()),
        R::Await | R::AsyncResolve | R::CloseIterator => unreachable!("the caller has these"),
    }
}

fn call_intrinsic(isolate: &mut Isolate, name: Value, arguments: &[Value]) -> JsResult<Value> {
    let key = name.to_property_key(isolate)?;
    match isolate.intrinsic(Intrinsic::Natives).own_data(isolate, key) {
        Some(function) => function.call(isolate, Value::UNDEFINED, arguments),
        None => {
            let name = name.to_string(isolate)?.to_rust_string(isolate);
            let result = crate::natives::call(isolate, &name, arguments)?;
            result.ok_or_else(|| isolate.syntax_error(format!("%{name} is not defined")))
        }
    }
}

/// HasBinding, of a `with` statement's environment.
fn with_has_binding(isolate: &mut Isolate, object: Object, name: Value) -> JsResult<bool> {
    let key = name.to_property_key(isolate)?;
    if !object.has_property(isolate, key)? {
        return Ok(false);
    }
    match object.get(isolate, names::SYMBOL_UNSCOPABLES)?.as_object() {
        Some(unscopables) => Ok(!unscopables.get(isolate, key)?.to_boolean()),
        None => Ok(true),
    }
}
