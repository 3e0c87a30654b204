//! What the front end produces. It is plain data, so many isolates can instantiate it.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use crate::{ConstantIndex, Instructions, Register, RegisterFile, Slot, SlotKind, Text};

/// Something that only the front end looks into, such as a chain of scopes.
pub type Opaque = Arc<dyn Any + Send + Sync>;

/// Generators of any kind follow one protocol. The first call binds the parameters, suspends and
/// returns the generator object; that suspension ignores the resume mode, so a `return` or `throw`
/// before the start must not resume it. Afterwards, when a resumption comes back:
/// - still marked as running, the generator has finished, and gives its bare return value;
/// - suspended, a synchronous generator gives a complete iterator result;
/// - suspended, an async generator has either called `RuntimeFunction::Await` or gives the bare
///   value that it yields. It awaits by itself what it yields, returns, or is told to return.
///
/// An async function runs at once, gives its promise whenever it comes back, and never throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Returns its completion value. Called with the global object as `this`.
    Script,
    /// Returns its completion value. A direct eval is closed over its caller's context.
    Eval,
    /// Runs like a generator: the first call initialises hoisted functions and returns the
    /// generator object, and resuming that runs the body. With top-level `await`, `is_async` is
    /// set, and the body behaves as an async function's does.
    Module,
    /// A declaration or expression. A constructor, unless it is async or a generator.
    Ordinary,
    Arrow,
    /// A method, an accessor, or the function that initialises a class's fields.
    Method,
    BaseConstructor,
    DerivedConstructor,
}

/// A function as its parent's compilation leaves it.
#[derive(Debug)]
pub struct FunctionTemplate {
    /// The `name` property: empty for an anonymous function.
    pub name: Text,
    /// What stack traces call an anonymous function, such as `Point.add`; may be empty.
    pub inferred_name: Text,
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_strict: bool,
    /// The parameters that have a register, which callers pad with undefined. Not the rest one.
    pub parameter_count: u32,
    /// The `length` property.
    pub length: u32,
    /// A guess at how many properties it gives to `this`: its assignments, and its class's fields.
    pub expected_properties: u32,
    /// What `toString` gives, in code units; for a constructor, its whole class.
    pub source: Range<u32>,
    pub body: FunctionBody,
}

#[derive(Debug)]
pub enum FunctionBody {
    Compiled(Arc<Bytecode>),
    /// What the front end needs, besides the source, to compile the function on its first call.
    Lazy(Opaque),
}

/// A compiled module. Requests are named by their index.
#[derive(Debug)]
pub struct ModuleTemplate {
    pub function: Arc<FunctionTemplate>,
    /// In source order, without repeats.
    pub requests: Box<[ModuleRequest]>,
    /// The module's exported variables. They and the imports are the bindings that `LdaGlobal` and
    /// `StaGlobal` find; its other variables live in registers and contexts.
    pub bindings: Box<[ModuleBinding]>,
    pub imports: Box<[ModuleImport]>,
    pub exports: Box<[ModuleExport]>,
}

#[derive(Debug)]
pub struct ModuleRequest {
    pub specifier: Text,
    /// Keys and values, sorted by key.
    pub attributes: Box<[(Text, Text)]>,
    pub position: u32,
}

#[derive(Debug)]
pub struct ModuleBinding {
    pub name: Text,
    /// Starts as the hole, not as undefined.
    pub has_dead_zone: bool,
    pub is_constant: bool,
}

#[derive(Debug)]
pub struct ModuleImport {
    pub request: u32,
    /// `None` for the namespace.
    pub imported: Option<Text>,
    pub local: Text,
    pub position: u32,
}

#[derive(Debug)]
pub enum ModuleExport {
    /// `local` names one of the bindings.
    Local {
        name: Text,
        local: Text,
    },
    /// `imported` is `None` for the namespace.
    Indirect {
        name: Text,
        request: u32,
        imported: Option<Text>,
        position: u32,
    },
    Star {
        request: u32,
    },
}

/// One function's code.
#[derive(Debug)]
pub struct Bytecode {
    pub code: Box<[u8]>,
    pub registers: RegisterFile,
    pub constants: Box<[Constant]>,
    /// In the order of their numbers.
    pub slots: Box<[SlotKind]>,
    /// An inner range comes before the ranges that enclose it.
    pub handlers: Box<[Handler]>,
    /// Sorted by offset. Each holds until the next.
    pub positions: Box<[SourcePosition]>,
}

/// Where an exception thrown in a range of bytecode goes.
#[derive(Clone, Debug)]
pub struct Handler {
    pub range: Range<u32>,
    /// Lies after the range. The handler's own code restores the context, from a register.
    pub target: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct SourcePosition {
    pub offset: u32,
    /// In code units from the start of the source.
    pub position: u32,
}

#[derive(Clone, Debug)]
pub enum Constant {
    Undefined,
    Null,
    Boolean(bool),
    /// Only as an element of `Array`.
    Hole,
    Number(f64),
    String(Text),
    BigInt {
        digits: Box<str>,
        radix: u32,
    },
    WellKnownSymbol(WellKnownSymbol),
    Function(Arc<FunctionTemplate>),
    Object(Arc<ObjectTemplate>),
    /// The elements: primitives, and `Array`s and `Object`s without open values, which are made
    /// afresh each time.
    Array(Arc<[Constant]>),
    /// Each piece of a tagged template: cooked (none after a bad escape) and raw.
    Template(Arc<[(Option<Text>, Text)]>),
    /// For each parameter, the slot of the current context that its argument aliases.
    ParameterMap(Arc<[Option<u32>]>),
    JumpTable(JumpTable),
    /// The scopes around a direct eval. `LdaConstant` of it gives a value that only
    /// `RuntimeFunction::ResolveEval` understands.
    Scope(Opaque),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WellKnownSymbol {
    Iterator,
    AsyncIterator,
    Dispose,
    AsyncDispose,
    /// The engine's private key for the function that initialises a constructor's instances.
    ClassFields,
}

/// The leading data properties of an object literal. Their names are distinct, and none is an
/// array index. There are at most [`ObjectTemplate::MOST_PROPERTIES`].
#[derive(Debug)]
pub struct ObjectTemplate {
    /// A value is a constant, as in `Constant::Array`, or open: the next register of the list.
    pub properties: Box<[(Text, Option<Constant>)]>,
    /// How many more properties the literal goes on to define.
    pub further_properties: u32,
}

impl ObjectTemplate {
    pub const MOST_PROPERTIES: usize = 120;
}

#[derive(Clone, Debug)]
pub struct JumpTable {
    pub first_case: i32,
    /// The offset for each case from the first on; all lie ahead. `None` falls through.
    pub targets: Box<[Option<u32>]>,
}

impl Bytecode {
    pub fn instructions(&self) -> Instructions<'_> {
        Instructions::new(&self.code, 0)
    }

    pub fn constant(&self, index: ConstantIndex) -> &Constant {
        &self.constants[index.0 as usize]
    }

    pub fn jump_table(&self, index: ConstantIndex) -> &JumpTable {
        match self.constant(index) {
            Constant::JumpTable(table) => table,
            other => unreachable!("a switch through {other:?}"),
        }
    }

    /// Each slot with its number.
    pub fn numbered_slots(&self) -> impl Iterator<Item = (Slot, SlotKind)> {
        self.slots.iter().scan(0, |next, &kind| {
            let slot = Slot(*next);
            *next += kind.units();
            Some((slot, kind))
        })
    }

    /// The handler for an exception thrown by the instruction that covers `offset`.
    pub fn handler_at(&self, offset: u32) -> Option<u32> {
        let handler = self
            .handlers
            .iter()
            .find(|handler| handler.range.contains(&offset))?;
        Some(handler.target)
    }

    /// The source position of the instruction that covers `offset`.
    pub fn position_at(&self, offset: u32) -> Option<u32> {
        let after = self
            .positions
            .partition_point(|entry| entry.offset <= offset);
        Some(self.positions[after.checked_sub(1)?].position)
    }

    /// The bytes that an interpreter frame takes below its frame pointer: a multiple of 16.
    pub fn frame_size(&self) -> u32 {
        let unused = Register::local(self.registers.locals);
        (unused.frame_offset().unsigned_abs() - 8).next_multiple_of(16)
    }
}
