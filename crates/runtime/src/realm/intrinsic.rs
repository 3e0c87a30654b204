//! The names of the builtin objects that each realm has.

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::upper_case_acronyms, reason = "the specification's names")]
        pub enum Intrinsic {
            $($(#[$doc])* $name),*
        }

        impl Intrinsic {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }
        }
    };
}

intrinsics! {
    Global,
    /// What the free names in builtins written in JavaScript refer to. No script can reach it.
    Natives,

    // Constructors and their prototypes.
    Object, ObjectPrototype,
    Function, FunctionPrototype,
    Array, ArrayPrototype,
    Boolean, BooleanPrototype,
    Number, NumberPrototype,
    String, StringPrototype,
    Symbol, SymbolPrototype,
    BigInt, BigIntPrototype,
    Date, DatePrototype,
    RegExp, RegExpPrototype,
    Error, ErrorPrototype,
    EvalError, EvalErrorPrototype,
    RangeError, RangeErrorPrototype,
    ReferenceError, ReferenceErrorPrototype,
    SyntaxError, SyntaxErrorPrototype,
    TypeError, TypeErrorPrototype,
    URIError, URIErrorPrototype,
    AggregateError, AggregateErrorPrototype,
    SuppressedError, SuppressedErrorPrototype,
    Map, MapPrototype,
    Set, SetPrototype,
    WeakMap, WeakMapPrototype,
    WeakSet, WeakSetPrototype,
    WeakRef, WeakRefPrototype,
    FinalizationRegistry, FinalizationRegistryPrototype,
    Promise, PromisePrototype,
    ArrayBuffer, ArrayBufferPrototype,
    SharedArrayBuffer, SharedArrayBufferPrototype,
    DataView, DataViewPrototype,
    TypedArray, TypedArrayPrototype,
    Int8Array, Int8ArrayPrototype,
    Uint8Array, Uint8ArrayPrototype,
    Uint8ClampedArray, Uint8ClampedArrayPrototype,
    Int16Array, Int16ArrayPrototype,
    Uint16Array, Uint16ArrayPrototype,
    Int32Array, Int32ArrayPrototype,
    Uint32Array, Uint32ArrayPrototype,
    Float32Array, Float32ArrayPrototype,
    Float64Array, Float64ArrayPrototype,
    Float16Array, Float16ArrayPrototype,
    BigInt64Array, BigInt64ArrayPrototype,
    BigUint64Array, BigUint64ArrayPrototype,
    Iterator, IteratorPrototype,
    DisposableStack, DisposableStackPrototype,
    AsyncDisposableStack, AsyncDisposableStackPrototype,
    GeneratorFunction, GeneratorFunctionPrototype,
    AsyncFunction, AsyncFunctionPrototype,
    AsyncGeneratorFunction, AsyncGeneratorFunctionPrototype,

    // Prototypes without a constructor.
    ArrayIteratorPrototype,
    MapIteratorPrototype,
    SetIteratorPrototype,
    StringIteratorPrototype,
    RegExpStringIteratorPrototype,
    AsyncIteratorPrototype,
    AsyncFromSyncIteratorPrototype,
    IteratorHelperPrototype,
    WrapForValidIteratorPrototype,
    GeneratorPrototype,
    AsyncGeneratorPrototype,
    CallSitePrototype,

    // Other global objects.
    Proxy,
    Math,
    Json,
    Reflect,
    Atomics,

    // Functions that the engine uses, or that more than one property holds.
    Eval,
    ThrowTypeError,
    ParseFloat,
    ParseInt,
    ArrayPrototypeValues,
    ArrayPrototypeToString,
    MapPrototypeEntries,
    SetPrototypeValues,
    TypedArrayPrototypeValues,
    StringPrototypeTrimStart,
    StringPrototypeTrimEnd,
    DatePrototypeToUtcString,
    DisposableStackPrototypeDispose,
    AsyncDisposableStackPrototypeDisposeAsync,
    StackGetter,
    StackSetter,

    // From here on a `Feature` declares them, if the build has it.
    Temporal,
    TemporalNow,
    TemporalInstant, TemporalInstantPrototype,
    TemporalDuration, TemporalDurationPrototype,
    TemporalPlainDate, TemporalPlainDatePrototype,
    TemporalPlainTime, TemporalPlainTimePrototype,
    TemporalPlainDateTime, TemporalPlainDateTimePrototype,
    TemporalPlainYearMonth, TemporalPlainYearMonthPrototype,
    TemporalPlainMonthDay, TemporalPlainMonthDayPrototype,
    TemporalZonedDateTime, TemporalZonedDateTimePrototype,

    Intl,
    IntlCollator, IntlCollatorPrototype,
    IntlDateTimeFormat, IntlDateTimeFormatPrototype,
    IntlDisplayNames, IntlDisplayNamesPrototype,
    IntlDurationFormat, IntlDurationFormatPrototype,
    IntlListFormat, IntlListFormatPrototype,
    IntlLocale, IntlLocalePrototype,
    IntlNumberFormat, IntlNumberFormatPrototype,
    IntlPluralRules, IntlPluralRulesPrototype,
    IntlRelativeTimeFormat, IntlRelativeTimeFormatPrototype,
    IntlSegmenter, IntlSegmenterPrototype,
    IntlSegmentsPrototype,
    IntlSegmentIteratorPrototype,
}

impl Intrinsic {
    /// How a script spells it, such as `Intl.Locale.prototype`.
    pub fn path(self) -> String {
        let name = self.name().replace("Prototype", ".prototype");
        let in_namespace = ["Temporal", "Intl"].into_iter().find_map(|namespace| {
            let member = name.strip_prefix(namespace)?;
            (!member.is_empty()).then(|| format!("{namespace}.{member}"))
        });
        in_namespace.unwrap_or(name)
    }
}
