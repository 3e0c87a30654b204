//! Where each intrinsic is declared.

use upshift_runtime::{Declaration, Intrinsic};

use crate::*;

static EMPTY: Declaration = Declaration::object(&[]);

pub fn declaration(intrinsic: Intrinsic) -> &'static Declaration {
    use Intrinsic as I;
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
