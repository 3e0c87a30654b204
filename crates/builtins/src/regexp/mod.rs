//! `RegExp`, and the methods of strings that take a pattern.
//!
//! The specification has every method work through `exec`, `flags` and `lastIndex`, which scripts
//! may replace. While a regexp is [`pristine`] none of that can be seen, so the methods
//! drive a [`Matcher`](matcher::Matcher) directly and make no result objects on the way.

mod escape;
mod exec;
pub mod iterator;
mod legacy;
mod matcher;
mod program;
mod protocols;
mod replace;
mod split;
pub mod string_methods;
mod substitution;

use upshift_regexp::Flags;
use upshift_runtime::*;

use self::program::Program;
use crate::common::{SPECIES, concatenate, display, prototype_for};
use crate::string::search::is_regexp;

/// In `RegExp::flags`, above the letters: a subclass made it, so it can't be compiled again.
const IS_DERIVED: i32 = 1 << 8;
/// The in-object field.
const LAST_INDEX: u32 = 0;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("RegExp", 2, construct),
    &[
        &[
            Property::prototype(Intrinsic::RegExpPrototype),
            Property::method("escape", 1, escape::escape),
            SPECIES,
        ],
        legacy::STATICS,
    ],
);

macro_rules! flags {
    ($($name:literal $key:ident $flag:ident),*) => {
        /// In the order of `RegExp.prototype.flags`.
        const FLAGS: &[(PropertyKey, Flags)] = &[$((names::$key, Flags::$flag)),*];

        const FLAG_GETTERS: &[Property] = &[$(Property::getter($name, |isolate, call| {
            let regexp = this_unless_prototype(isolate, call)?;
            Ok(regexp.map_or(Value::UNDEFINED, |regexp| flags_of(regexp).contains(Flags::$flag).into()))
        })),*];

        static METHODS: Watch = Watch {
            id: WatchId::RegExpMethods,
            original: &[
                (Intrinsic::RegExpPrototype, names::EXEC),
                (Intrinsic::RegExpPrototype, names::FLAGS),
                (Intrinsic::RegExpPrototype, names::SYMBOL_MATCH),
                (Intrinsic::RegExpPrototype, names::SYMBOL_MATCH_ALL),
                (Intrinsic::RegExpPrototype, names::SYMBOL_REPLACE),
                (Intrinsic::RegExpPrototype, names::SYMBOL_SEARCH),
                (Intrinsic::RegExpPrototype, names::SYMBOL_SPLIT),
                $((Intrinsic::RegExpPrototype, names::$key)),*
            ],
            absent: &[],
        };
    };
}

flags! {
    "hasIndices" HAS_INDICES HAS_INDICES, "global" GLOBAL GLOBAL, "ignoreCase" IGNORE_CASE IGNORE_CASE,
    "multiline" MULTILINE MULTILINE, "dotAll" DOT_ALL DOT_ALL, "unicode" UNICODE UNICODE,
    "unicodeSets" UNICODE_SETS UNICODE_SETS, "sticky" STICKY STICKY
}

static EXEC: Watch = Watch {
    id: WatchId::RegExpExec,
    original: &[(Intrinsic::RegExpPrototype, names::EXEC)],
    absent: &[],
};

static OWN_SPECIES: Watch = Watch {
    id: WatchId::RegExpSpecies,
    original: &[
        (Intrinsic::RegExpPrototype, names::CONSTRUCTOR),
        (Intrinsic::RegExp, names::SYMBOL_SPECIES),
    ],
    absent: &[],
};

pub static PROTOTYPE: Declaration = Declaration::object(&[
    &[
        Property::intrinsic("constructor", Intrinsic::RegExp),
        Property::method("exec", 1, exec::exec),
        Property::getter("flags", get_flags),
        Property::getter("source", get_source),
    ],
    FLAG_GETTERS,
    &[
        Property::method("compile", 2, compile),
        Property::method("toString", 0, to_string),
        Property::method("test", 1, exec::test),
        Property::method("@@match", 1, |isolate, call| {
            protocols::find_matches(isolate, this_object(isolate, call)?, call.arguments)
        }),
        Property::method("@@matchAll", 1, |isolate, call| {
            iterator::create(isolate, this_object(isolate, call)?, call.arguments)
        }),
        Property::method("@@replace", 2, |isolate, call| {
            replace::replace(isolate, this_object(isolate, call)?, call.arguments)
        }),
        Property::method("@@search", 1, |isolate, call| {
            protocols::search(isolate, this_object(isolate, call)?, call.arguments)
        }),
        Property::method("@@split", 2, |isolate, call| {
            split::split(isolate, this_object(isolate, call)?, call.arguments)
        }),
    ],
]);

#[inline]
fn argument(arguments: &[Value], index: usize) -> Value {
    arguments.get(index).copied().unwrap_or(Value::UNDEFINED)
}

#[inline]
fn this_object(isolate: &Isolate, call: &Call) -> JsResult<Object> {
    call.this
        .as_object()
        .ok_or_else(|| call.incompatible_receiver(isolate))
}

#[inline]
fn flags_of(regexp: RegExp) -> Flags {
    Flags::from_bits(regexp.flags() as u8)
}

fn shape_with(isolate: &Isolate, prototype: Object) -> Shape {
    let blueprint = Blueprint::new(InstanceType::RegExp).in_object(1);
    Shape::root(isolate, prototype, blueprint).with_property(
        isolate,
        names::LAST_INDEX,
        Details::WRITABLE,
    )
}

/// The shape that literals start with.
#[inline(always)]
fn initial_shape(isolate: &Isolate) -> Shape {
    let make = || shape_with(isolate, isolate.intrinsic(Intrinsic::RegExpPrototype));
    isolate.realm().cached(Cached::RegExp, make)
}

/// Whether `lastIndex` is a writable field that holds a Smi, and there is no other own property.
#[inline(always)]
fn is_plain(isolate: &Isolate, object: Object) -> bool {
    object.shape() == initial_shape(isolate) && object.get_field(LAST_INDEX).is_smi()
}

/// The regexp, if it is plain and the watch holds.
#[inline(always)]
fn plain_under(isolate: &Isolate, object: Object, watch: &Watch) -> Option<RegExp> {
    let is_untouched = is_plain(isolate, object) && isolate.realm().holds(isolate, watch);
    if is_untouched { object.cast() } else { None }
}

/// The regexp, if no script can see which of its properties are read.
#[inline(always)]
fn pristine(isolate: &Isolate, object: Object) -> Option<RegExp> {
    plain_under(isolate, object, &METHODS)
}

/// The same, if nor could one see a copy being made.
#[inline]
fn pristine_with_species(isolate: &Isolate, object: Object) -> Option<RegExp> {
    pristine(isolate, object).filter(|_| isolate.realm().holds(isolate, &OWN_SPECIES))
}

#[inline]
fn last_index(isolate: &mut Isolate, regexp: Object) -> JsResult<u64> {
    match is_plain(isolate, regexp) {
        true => regexp.get_field(LAST_INDEX),
        false => regexp.get(isolate, names::LAST_INDEX)?,
    }
    .to_length(isolate)
}

#[inline]
fn set_last_index(isolate: &mut Isolate, regexp: Object, index: u64) -> JsResult<()> {
    let index = Value::integer(isolate, index);
    if regexp.shape() != initial_shape(isolate) {
        return regexp.set(isolate, names::LAST_INDEX, index);
    }
    regexp.set_field(LAST_INDEX, index);
    Ok(())
}

#[inline]
fn allocate(isolate: &Isolate, shape: Shape, program: Program) -> RegExp {
    let regexp = Object::allocate(isolate, shape).as_value().expect();
    program.install(regexp);
    regexp
}

/// Evaluates a literal.
pub fn create_literal(
    isolate: &mut Isolate,
    pattern: JsString,
    flags: JsString,
    earlier: Option<RegExp>,
) -> JsResult<RegExp> {
    match earlier {
        Some(earlier) => {
            let regexp: RegExp = Object::allocate(isolate, earlier.shape())
                .as_value()
                .expect();
            regexp.set_source(earlier.source());
            regexp.set_flags(earlier.flags());
            regexp.set_program(earlier.program());
            Ok(regexp)
        }
        None => create(isolate, pattern.into(), flags.into()),
    }
}

/// RegExpCreate.
fn create(isolate: &mut Isolate, pattern: Value, flags: Value) -> JsResult<RegExp> {
    let program = program_for(isolate, pattern, flags)?;
    Ok(allocate(isolate, initial_shape(isolate), program))
}

/// The checks of RegExpInitialize.
fn program_for(isolate: &mut Isolate, pattern: Value, flags: Value) -> JsResult<Program> {
    let mut text = |value: Value| match value.is_undefined() {
        true => JsString::empty(isolate).flatten(isolate),
        false => value.to_flat(isolate),
    };
    let (pattern, letters) = (text(pattern)?, text(flags)?);
    let letters = letters.units(isolate);
    let flags = Flags::parse(letters.iter()).ok_or_else(|| {
        isolate.syntax_error(format!(
            "Invalid flags supplied to RegExp constructor '{letters}'"
        ))
    })?;
    Program::new(isolate, pattern, flags)
}

fn construct(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (mut pattern, mut flags) = (call.argument(0), call.argument(1));
    let is_like_regexp = is_regexp(isolate, pattern)?;
    if is_like_regexp
        && call.new_target.is_none()
        && flags.is_undefined()
        && pattern.get(isolate, names::CONSTRUCTOR)? == call.callee.into()
    {
        return Ok(pattern);
    }
    let mut same_program = None;
    if let Some(original) = pattern.cast::<RegExp>() {
        pattern = original.source();
        same_program = flags.is_undefined().then(|| Program::of(original));
    } else if is_like_regexp {
        let original = pattern;
        pattern = original.get(isolate, names::SOURCE)?;
        if flags.is_undefined() {
            flags = original.get(isolate, names::FLAGS)?;
        }
    }
    let is_derived = call.new_target.is_some_and(|target| target != call.callee);
    let shape = if is_derived {
        let prototype = prototype_for(isolate, call, Intrinsic::RegExpPrototype)?;
        shape_with(isolate, prototype)
    } else {
        initial_shape(isolate)
    };
    let program = match same_program {
        Some(program) => program,
        None => program_for(isolate, pattern, flags)?,
    };
    let regexp = allocate(isolate, shape, program);
    if is_derived {
        regexp.set_flags(regexp.flags() | IS_DERIVED);
    }
    Ok(regexp.into())
}

fn compile(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let regexp: RegExp = call.this_as(isolate)?;
    // The root of its shapes has the prototype that it was made with, and so tells its realm.
    let root = std::iter::successors(Some(regexp.shape()), |shape| shape.parent()).last();
    let is_ours = root.is_some_and(|root| root.prototype() == initial_shape(isolate).prototype());
    if !is_ours || regexp.flags() & IS_DERIVED != 0 {
        return Err(call.incompatible_receiver(isolate));
    }
    let program = match call.argument(0).cast() {
        Some(original) if call.argument(1).is_undefined() => Program::of(original),
        Some(_) => {
            return Err(
                isolate.type_error("Cannot supply flags when constructing one RegExp from another")
            );
        }
        None => program_for(isolate, call.argument(0), call.argument(1))?,
    };
    program.install(regexp);
    set_last_index(isolate, *regexp, 0)?;
    Ok(call.this)
}

/// The receiver of a getter, or None for `RegExp.prototype`.
#[inline]
fn this_unless_prototype(isolate: &Isolate, call: &Call) -> JsResult<Option<RegExp>> {
    if call.this.is::<RegExp>()
        || isolate
            .realm()
            .is_intrinsic(call.this, Intrinsic::RegExpPrototype)
    {
        return Ok(call.this.cast());
    }
    let (getter, value) = (
        call.callee_name(isolate).replace("get ", ""),
        display(isolate, call.this),
    );
    Err(isolate.type_error(match call.this.is_object() {
        true => format!("{getter} getter called on non-RegExp object"),
        false => format!("{getter} getter called on non-object {value}"),
    }))
}

fn get_source(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let source =
        this_unless_prototype(isolate, call)?.map(|regexp| regexp.source().expect::<Flat>());
    match source.filter(|source| !source.is_empty()) {
        Some(source) => escape::pattern(isolate, source).map(Value::from),
        None => Ok(isolate.intern_str("(?:)").into()),
    }
}

fn get_flags(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = this_object(isolate, call)?;
    let mut flags = Flags::NONE;
    if let Some(regexp) = pristine(isolate, object) {
        flags = flags_of(regexp);
    } else {
        for &(key, flag) in FLAGS {
            if object.get(isolate, key)?.to_boolean() {
                flags = flags | flag;
            }
        }
    }
    Ok(JsString::new(isolate, &flags.to_string()).into())
}

fn to_string(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let object = this_object(isolate, call)?;
    let source = object.get(isolate, names::SOURCE)?.to_string(isolate)?;
    let flags = object.get(isolate, names::FLAGS)?.to_string(isolate)?;
    let slash = JsString::new(isolate, "/");
    concatenate(isolate, &[slash, source, slash, flags]).map(Value::from)
}

/// The `flags` property, and those of its letters that the methods go by.
fn read_flags(isolate: &mut Isolate, regexp: Object) -> JsResult<(Flat, Flags)> {
    let letters = regexp.get(isolate, names::FLAGS)?.to_flat(isolate)?;
    let flags = letters
        .units(isolate)
        .iter()
        .filter_map(|letter| Flags::parse([letter]));
    Ok((letters, flags.fold(Flags::NONE, |all, flag| all | flag)))
}

/// AdvanceStringIndex.
#[inline]
fn advance(isolate: &Isolate, subject: Flat, index: u64, flags: Flags) -> u64 {
    let is_pair = flags.is_either_unicode()
        && index < subject.length().into()
        && crate::string::code_point(subject.units(isolate), index as usize) > 0xffff;
    index + 1 + u64::from(is_pair)
}

/// Reads what a result matched, and moves `lastIndex` on if that is nothing.
fn step_past(
    isolate: &mut Isolate,
    regexp: Object,
    result: Object,
    subject: Flat,
    flags: Flags,
) -> JsResult<JsString> {
    let matched = result.get_element(isolate, 0)?.to_string(isolate)?;
    if matched.is_empty() {
        let index = last_index(isolate, regexp)?;
        set_last_index(isolate, regexp, advance(isolate, subject, index, flags))?;
    }
    Ok(matched)
}
