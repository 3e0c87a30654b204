//! Where each intrinsic is declared.

use upshift_runtime::{Declaration, Intrinsic};

use crate::*;

static EMPTY: Declaration = Declaration::object(&[]);

pub fn declaration(intrinsic: Intrinsic) -> &'static Declaration {
    use Intrinsic as I;
    use upshift_runtime::ElementsKind as K;
    match intrinsic {
        I::Global => &global::GLOBAL,
        I::Natives => &hosted::NATIVES,
        I::Eval => &global::EVAL,

        I::Object => &object::CONSTRUCTOR,
        I::ObjectPrototype => &object::PROTOTYPE,
        I::Function => &function::CONSTRUCTOR,
        I::FunctionPrototype => &function::PROTOTYPE,
        I::ThrowTypeError => &function::THROW_TYPE_ERROR,
        I::Boolean => &boolean::CONSTRUCTOR,
        I::BooleanPrototype => &boolean::PROTOTYPE,
        I::Symbol => &symbol::CONSTRUCTOR,
        I::SymbolPrototype => &symbol::PROTOTYPE,
        I::Proxy => &proxy::CONSTRUCTOR,

        I::ArrayBuffer => &buffer::CONSTRUCTOR,
        I::ArrayBufferPrototype => &buffer::PROTOTYPE,
        I::SharedArrayBuffer => &buffer::SHARED_CONSTRUCTOR,
        I::SharedArrayBufferPrototype => &buffer::SHARED_PROTOTYPE,
        I::DataView => &buffer::data_view::CONSTRUCTOR,
        I::DataViewPrototype => &buffer::data_view::PROTOTYPE,
        I::TypedArray => &typed_array::CONSTRUCTOR,
        I::TypedArrayPrototype => &typed_array::PROTOTYPE,
        I::TypedArrayPrototypeValues => &typed_array::VALUES,
        I::Int8Array => &typed_array::class(K::Int8).constructor,
        I::Int8ArrayPrototype => &typed_array::class(K::Int8).prototype,
        I::Uint8Array => &typed_array::class(K::Uint8).constructor,
        I::Uint8ArrayPrototype => &typed_array::class(K::Uint8).prototype,
        I::Uint8ClampedArray => &typed_array::class(K::Uint8Clamped).constructor,
        I::Uint8ClampedArrayPrototype => &typed_array::class(K::Uint8Clamped).prototype,
        I::Int16Array => &typed_array::class(K::Int16).constructor,
        I::Int16ArrayPrototype => &typed_array::class(K::Int16).prototype,
        I::Uint16Array => &typed_array::class(K::Uint16).constructor,
        I::Uint16ArrayPrototype => &typed_array::class(K::Uint16).prototype,
        I::Int32Array => &typed_array::class(K::Int32).constructor,
        I::Int32ArrayPrototype => &typed_array::class(K::Int32).prototype,
        I::Uint32Array => &typed_array::class(K::Uint32).constructor,
        I::Uint32ArrayPrototype => &typed_array::class(K::Uint32).prototype,
        I::Float32Array => &typed_array::class(K::Float32).constructor,
        I::Float32ArrayPrototype => &typed_array::class(K::Float32).prototype,
        I::Float64Array => &typed_array::class(K::Float64).constructor,
        I::Float64ArrayPrototype => &typed_array::class(K::Float64).prototype,
        I::Float16Array => &typed_array::class(K::Float16).constructor,
        I::Float16ArrayPrototype => &typed_array::class(K::Float16).prototype,
        I::BigInt64Array => &typed_array::class(K::BigInt64).constructor,
        I::BigInt64ArrayPrototype => &typed_array::class(K::BigInt64).prototype,
        I::BigUint64Array => &typed_array::class(K::BigUint64).constructor,
        I::BigUint64ArrayPrototype => &typed_array::class(K::BigUint64).prototype,

        I::Error => &error::CONSTRUCTOR,
        I::ErrorPrototype => &error::PROTOTYPE,
        I::EvalError => &error::EVAL_ERROR.constructor,
        I::EvalErrorPrototype => &error::EVAL_ERROR.prototype,
        I::RangeError => &error::RANGE_ERROR.constructor,
        I::RangeErrorPrototype => &error::RANGE_ERROR.prototype,
        I::ReferenceError => &error::REFERENCE_ERROR.constructor,
        I::ReferenceErrorPrototype => &error::REFERENCE_ERROR.prototype,
        I::SyntaxError => &error::SYNTAX_ERROR.constructor,
        I::SyntaxErrorPrototype => &error::SYNTAX_ERROR.prototype,
        I::TypeError => &error::TYPE_ERROR.constructor,
        I::TypeErrorPrototype => &error::TYPE_ERROR.prototype,
        I::URIError => &error::URI_ERROR.constructor,
        I::URIErrorPrototype => &error::URI_ERROR.prototype,
        I::AggregateError => &error::AGGREGATE_ERROR.constructor,
        I::AggregateErrorPrototype => &error::AGGREGATE_ERROR.prototype,
        I::SuppressedError => &error::SUPPRESSED_ERROR.constructor,
        I::SuppressedErrorPrototype => &error::SUPPRESSED_ERROR.prototype,
        I::StackGetter => &error::stack::GETTER,
        I::StackSetter => &error::stack::SETTER,
        I::CallSitePrototype => &error::call_site::PROTOTYPE,

        I::Number => &number::CONSTRUCTOR,
        I::NumberPrototype => &number::PROTOTYPE,
        I::Math => &math::MATH,
        I::ParseFloat => &global::parse::PARSE_FLOAT,
        I::ParseInt => &global::parse::PARSE_INT,

        I::String => &string::CONSTRUCTOR,
        I::StringPrototype => &string::PROTOTYPE,
        I::StringPrototypeTrimStart => &string::TRIM_START,
        I::StringPrototypeTrimEnd => &string::TRIM_END,
        I::StringIteratorPrototype => &string::iterator::PROTOTYPE,

        I::Array => &array::CONSTRUCTOR,
        I::ArrayPrototype => &array::PROTOTYPE,
        I::ArrayPrototypeToString => &array::TO_STRING,
        I::ArrayPrototypeValues => &array::iterator::VALUES,
        I::ArrayIteratorPrototype => &array::iterator::PROTOTYPE,

        I::IteratorPrototype => &iterator::PROTOTYPE,

        _ => &EMPTY,
    }
}
