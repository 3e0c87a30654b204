//! Well-known strings and symbols. They are immortal, so their keys are constants.

use upshift_abi::immortal::{RUNTIME_NAMES, type_name};
use upshift_abi::layout;
use upshift_bytecode::TypeName;

use crate::{Name, PropertyKey};

pub(crate) const SYMBOL_SIZE: u32 = layout::Symbol::SIZE as u32;

macro_rules! symbols {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// Their descriptions. Those that start with `#` are private to the engine.
        pub(crate) const SYMBOLS: &[&str] = &[$($text),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum SymbolIndex {
            $($name),*
        }

        $($(#[$doc])* pub const $name: PropertyKey = symbol(SymbolIndex::$name as u32);)*
    };
}

const fn symbol(index: u32) -> PropertyKey {
    PropertyKey::Name(Name(RUNTIME_NAMES + index * SYMBOL_SIZE + 1))
}

/// The well-known symbol with a name such as `iterator`.
pub fn symbol_named(name: &str) -> Option<PropertyKey> {
    let index = SYMBOLS
        .iter()
        .position(|text| text.strip_prefix("Symbol.").unwrap_or(text) == name)?;
    Some(symbol(index as u32))
}

symbols! {
    SYMBOL_ASYNC_DISPOSE = "Symbol.asyncDispose",
    SYMBOL_ASYNC_ITERATOR = "Symbol.asyncIterator",
    SYMBOL_DISPOSE = "Symbol.dispose",
    SYMBOL_HAS_INSTANCE = "Symbol.hasInstance",
    SYMBOL_IS_CONCAT_SPREADABLE = "Symbol.isConcatSpreadable",
    SYMBOL_ITERATOR = "Symbol.iterator",
    SYMBOL_MATCH = "Symbol.match",
    SYMBOL_MATCH_ALL = "Symbol.matchAll",
    SYMBOL_REPLACE = "Symbol.replace",
    SYMBOL_SEARCH = "Symbol.search",
    SYMBOL_SPECIES = "Symbol.species",
    SYMBOL_SPLIT = "Symbol.split",
    SYMBOL_TO_PRIMITIVE = "Symbol.toPrimitive",
    SYMBOL_TO_STRING_TAG = "Symbol.toStringTag",
    SYMBOL_UNSCOPABLES = "Symbol.unscopables",
    /// The frames that `Error.captureStackTrace` put on an object that is no error.
    PRIVATE_STACK = "#stack",
}

macro_rules! strings {
    ($($name:ident = $text:literal,)*) => {
        pub(crate) const STRINGS: &[&str] = &[$($text),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum StringIndex {
            $($name),*
        }

        $(pub const $name: PropertyKey = PropertyKey::Name(Name(string_offset(StringIndex::$name as usize) + 1));)*
    };
}

/// Where the well-known string with this index starts, or where they all end.
pub(crate) const fn string_offset(index: usize) -> u32 {
    let mut offset = RUNTIME_NAMES + SYMBOLS.len() as u32 * SYMBOL_SIZE;
    let mut earlier = 0;
    while earlier < index {
        offset += crate::string::flat_size(STRINGS[earlier].len() as u32, false) as u32;
        earlier += 1;
    }
    offset
}

pub const NUMBER: PropertyKey = PropertyKey::Name(Name(type_name(TypeName::Number).0));
pub const STRING: PropertyKey = PropertyKey::Name(Name(type_name(TypeName::String).0));

// None may be one character long or a result of `typeof`: those are in `abi::immortal`.
strings! {
    ADD = "add",
    APPLY = "apply",
    ARGUMENTS = "arguments",
    BOUND_PREFIX = "bound ",
    CALLEE = "callee",
    CALLER = "caller",
    CAUSE = "cause",
    CONFIGURABLE = "configurable",
    CONSTRUCT = "construct",
    CONSTRUCTOR = "constructor",
    DEFAULT = "default",
    DEFINE_PROPERTY = "defineProperty",
    DELETE_PROPERTY = "deleteProperty",
    DONE = "done",
    DOT_ALL = "dotAll",
    ENUMERABLE = "enumerable",
    ERROR = "error",
    ERRORS = "errors",
    EXEC = "exec",
    FALSE = "false",
    FLAGS = "flags",
    GET = "get",
    GET_OWN_PROPERTY_DESCRIPTOR = "getOwnPropertyDescriptor",
    GET_PROTOTYPE_OF = "getPrototypeOf",
    GLOBAL = "global",
    GROUPS = "groups",
    HAS = "has",
    HAS_INDICES = "hasIndices",
    IGNORE_CASE = "ignoreCase",
    INDEX = "index",
    INDICES = "indices",
    INPUT = "input",
    IS_EXTENSIBLE = "isExtensible",
    JOIN = "join",
    KEYS = "keys",
    LAST_INDEX = "lastIndex",
    LENGTH = "length",
    MAX_BYTE_LENGTH = "maxByteLength",
    MESSAGE = "message",
    MULTILINE = "multiline",
    NAME = "name",
    NEXT = "next",
    NULL = "null",
    OWN_KEYS = "ownKeys",
    PREVENT_EXTENSIONS = "preventExtensions",
    PREPARE_STACK_TRACE = "prepareStackTrace",
    PROTOTYPE = "prototype",
    RAW = "raw",
    RESOLVE = "resolve",
    RETURN = "return",
    SET = "set",
    SET_PROTOTYPE_OF = "setPrototypeOf",
    SIZE = "size",
    SOURCE = "source",
    STACK = "stack",
    STACK_TRACE_LIMIT = "stackTraceLimit",
    STICKY = "sticky",
    SUPPRESSED = "suppressed",
    TAG_ARGUMENTS = "[object Arguments]",
    TAG_ARRAY = "[object Array]",
    TAG_BOOLEAN = "[object Boolean]",
    TAG_DATE = "[object Date]",
    TAG_ERROR = "[object Error]",
    TAG_FUNCTION = "[object Function]",
    TAG_NULL = "[object Null]",
    TAG_NUMBER = "[object Number]",
    TAG_OBJECT = "[object Object]",
    TAG_REGEXP = "[object RegExp]",
    TAG_STRING = "[object String]",
    TAG_UNDEFINED = "[object Undefined]",
    THEN = "then",
    THROW = "throw",
    TO_ISO_STRING = "toISOString",
    TO_JSON = "toJSON",
    TO_LOCALE_STRING = "toLocaleString",
    TO_STRING = "toString",
    TRUE = "true",
    UNICODE = "unicode",
    UNICODE_SETS = "unicodeSets",
    VALUE = "value",
    VALUE_OF = "valueOf",
    WRITABLE = "writable",
}
