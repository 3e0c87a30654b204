//! The one table of bytecodes.
//!
//! A row gives the operands, the use of the accumulator (`acc`), the effect and the control flow.
//! A bytecode that does not write the accumulator preserves it. The *hole* marks an uninitialised
//! binding or an absent element, and never reaches a script.
//!
//! Each bytecode makes at most one step that a script can observe and then only delivers its
//! result, so a deoptimisation can always resume either before it or after it. That is why `new`,
//! iteration and `with` are spelled out in several bytecodes.

use crate::RuntimeFunction;
use crate::operand::*;
use crate::schema::{Accumulator, Effect, Flow, bytecodes};

bytecodes! {
    // ---- Moves and constants

    Ldar { source: Register } Write, Pure, Next;
    /// Has one-byte encodings for the first registers: see [`SHORT_STAR`].
    Star { destination: Output } Read, Pure, Next;
    Mov { source: Register, destination: Output } None, Pure, Next;
    LdaZero {} Write, Pure, Next;
    /// The value fits in 31 bits, as does every immediate operand.
    LdaSmi { value: i32 } Write, Pure, Next;
    LdaUndefined {} Write, Pure, Next;
    LdaNull {} Write, Pure, Next;
    LdaTrue {} Write, Pure, Next;
    LdaFalse {} Write, Pure, Next;
    LdaHole {} Write, Pure, Next;
    LdaConstant { constant: ConstantIndex } Write, Pure, Next;

    // ---- Variables that live in property cells: globals, script-level `let`, `const` and
    // `class`, and module-level bindings. The slot has the name. The runtime checks for the
    // temporal dead zone and for assignment to a constant or an import.

    LdaGlobal { slot: Slot } Write, Any, Next;
    StaGlobal { slot: Slot } Read, Any, Next;

    // ---- Contexts: nameless arrays of captured variables. The current one is in
    // `Register::CONTEXT`, so `Star` enters one and `Mov` saves and restores it. A function
    // starts in its closure's context; a script, module or indirect eval starts with none.

    /// acc = a child of the current context. The first `holes` slots start as the hole, and the
    /// others as undefined.
    CreateContext { slots: u32, holes: u32 } Write, Pure, Next;
    /// acc = a copy of the current context, for the next turn of a `for (let …)` loop.
    CloneContext { slots: u32 } Write, Pure, Next;
    /// Makes the current context's parent current.
    PopContext {} None, Pure, Next;
    /// Reads from the context that is `depth` parents above the current one.
    LdaContextSlot { depth: u32, index: u32 } Write, Pure, Next;
    /// The same, for a slot that never changes once it holds neither the hole nor undefined.
    LdaImmutableContextSlot { depth: u32, index: u32 } Write, Pure, Next;
    StaContextSlot { depth: u32, index: u32 } Read, Pure, Next;
    LdaCurrentContextSlot { index: u32 } Write, Pure, Next;
    LdaImmutableCurrentContextSlot { index: u32 } Write, Pure, Next;
    StaCurrentContextSlot { index: u32 } Read, Pure, Next;
    /// Throws a ReferenceError if acc is the hole. The name `this` gets the message about `super`.
    ThrowIfHole { name: ConstantIndex } Read, Throws, Next;

    // ---- Properties. The slot has the name, and for a store its `StoreMode`, which also says
    // whether it assigns or defines. A named access never has an array index for a name.
    // A keyed access converts its key after it has checked its object. Its key may be a private
    // name: then reading or assigning one that is absent, or defining it twice, throws.

    GetNamed { object: Register, slot: Slot } Write, Any, Next;
    /// `super.name`: looks up from the object in acc, and calls a getter on `receiver`.
    GetNamedFromSuper { receiver: Register, slot: Slot } ReadWrite, Any, Next;
    /// acc = `object[acc]`.
    GetKeyed { object: Register, slot: Slot } ReadWrite, Any, Next;
    /// object.name = acc.
    SetNamed { object: Register, slot: Slot } Read, Any, Next;
    /// `object[key]` = acc.
    SetKeyed { object: Register, key: Register, slot: Slot } Read, Any, Next;
    /// acc = delete `object[acc]`.
    DeleteSloppy { object: Register } ReadWrite, Any, Next;
    DeleteStrict { object: Register } ReadWrite, Any, Next;
    /// acc = the prototype of acc, which is an ordinary object or function. Serves `super`.
    GetPrototype {} ReadWrite, Pure, Next;

    // ---- Arithmetic: acc = left OP acc, with an `Arithmetic` slot.

    Add { left: Register, slot: Slot } ReadWrite, Any, Next;
    Subtract { left: Register, slot: Slot } ReadWrite, Any, Next;
    Multiply { left: Register, slot: Slot } ReadWrite, Any, Next;
    Divide { left: Register, slot: Slot } ReadWrite, Any, Next;
    Remainder { left: Register, slot: Slot } ReadWrite, Any, Next;
    Exponentiate { left: Register, slot: Slot } ReadWrite, Any, Next;
    BitOr { left: Register, slot: Slot } ReadWrite, Any, Next;
    BitXor { left: Register, slot: Slot } ReadWrite, Any, Next;
    BitAnd { left: Register, slot: Slot } ReadWrite, Any, Next;
    ShiftLeft { left: Register, slot: Slot } ReadWrite, Any, Next;
    ShiftRight { left: Register, slot: Slot } ReadWrite, Any, Next;
    ShiftRightUnsigned { left: Register, slot: Slot } ReadWrite, Any, Next;

    // acc = acc OP right.

    AddSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    SubtractSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    MultiplySmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    DivideSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    RemainderSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    BitOrSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    BitXorSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    BitAndSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    ShiftLeftSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    ShiftRightSmi { right: i32, slot: Slot } ReadWrite, Any, Next;
    ShiftRightUnsignedSmi { right: i32, slot: Slot } ReadWrite, Any, Next;

    // acc = OP acc.

    /// Converts to a number or BigInt first, as does `Decrement`.
    Increment { slot: Slot } ReadWrite, Any, Next;
    Decrement { slot: Slot } ReadWrite, Any, Next;
    Negate { slot: Slot } ReadWrite, Any, Next;
    BitNot { slot: Slot } ReadWrite, Any, Next;
    ToNumber { slot: Slot } ReadWrite, Any, Next;
    ToNumeric { slot: Slot } ReadWrite, Any, Next;
    ToString {} ReadWrite, Any, Next;
    /// Leaves Smis, strings and symbols as they are, and makes any other value one of them.
    ToPropertyKey {} ReadWrite, Any, Next;
    ToObject {} ReadWrite, Throws, Next;
    /// A sloppy function's `this`: the global object for null and undefined, otherwise `ToObject`.
    ConvertReceiver {} ReadWrite, Pure, Next;
    /// acc = !acc, for any value.
    LogicalNot {} ReadWrite, Pure, Next;
    TypeOf {} ReadWrite, Pure, Next;

    // ---- Tests: acc = left OP acc, a boolean, with a `Compare` slot unless another is named.

    TestEqual { left: Register, slot: Slot } ReadWrite, Any, Next;
    TestStrictEqual { left: Register, slot: Slot } ReadWrite, Pure, Next;
    TestLessThan { left: Register, slot: Slot } ReadWrite, Any, Next;
    TestGreaterThan { left: Register, slot: Slot } ReadWrite, Any, Next;
    TestLessThanOrEqual { left: Register, slot: Slot } ReadWrite, Any, Next;
    TestGreaterThanOrEqual { left: Register, slot: Slot } ReadWrite, Any, Next;
    /// Identity, for booleans, the engine's own Smi tokens and objects.
    TestIdentical { left: Register } ReadWrite, Pure, Next;
    /// Has an `InstanceOf` slot.
    TestInstanceOf { left: Register, slot: Slot } ReadWrite, Any, Next;
    /// Has a `Has` slot. `left` may be a private name.
    TestIn { left: Register, slot: Slot } ReadWrite, Any, Next;
    TestUndefined {} ReadWrite, Pure, Next;
    TestNull {} ReadWrite, Pure, Next;
    /// acc == null: true for null, undefined and `document.all`'s kind of object.
    TestLooselyNull {} ReadWrite, Pure, Next;
    TestTypeOf { expected: TypeName } ReadWrite, Pure, Next;

    // ---- Calls, with a `Call` slot. The result is in acc.

    /// The list starts with the receiver.
    CallMethod { callee: Register, arguments: RegisterList, slot: Slot } Write, Any, Next;
    CallMethod0 { callee: Register, receiver: Register, slot: Slot } Write, Any, Next;
    CallMethod1 { callee: Register, receiver: Register, first: Register, slot: Slot } Write, Any, Next;
    CallMethod2 { callee: Register, receiver: Register, first: Register, second: Register, slot: Slot } Write, Any, Next;
    /// The receiver is undefined.
    Call { callee: Register, arguments: RegisterList, slot: Slot } Write, Any, Next;
    Call0 { callee: Register, slot: Slot } Write, Any, Next;
    Call1 { callee: Register, first: Register, slot: Slot } Write, Any, Next;
    Call2 { callee: Register, first: Register, second: Register, slot: Slot } Write, Any, Next;
    /// A call with spread arguments: acc is a fresh array of them all, without holes.
    CallWithArray { callee: Register, receiver: Register, slot: Slot } ReadWrite, Any, Next;

    // `new` and `super(…)` evaluate their arguments and then run `CreateReceiver`, `Star` to the
    // head of the list, `Construct` and `SelectConstructed`, with one `Construct` slot for all.
    // So no frame stands between a constructor and its caller. A derived constructor receives the
    // hole as `this`, checks its own result, and always returns an object.

    /// Throws unless `callee` is a constructor. acc = a new object for `new_target` if `callee` is
    /// a base constructor written in JavaScript, and the hole otherwise.
    CreateReceiver { callee: Register, new_target: Register, slot: Slot } Write, Any, Next;
    /// The list starts with the receiver.
    Construct { callee: Register, new_target: Register, arguments: RegisterList, slot: Slot } Write, Any, Next;
    /// As `CallWithArray`. The array may also come from `CreateRestArray`.
    ConstructWithArray { callee: Register, new_target: Register, receiver: Register, slot: Slot } ReadWrite, Any, Next;
    /// acc = acc if it is an object, and `receiver` otherwise.
    SelectConstructed { receiver: Register } ReadWrite, Pure, Next;
    /// Starts a class constructor: throws a TypeError if `Register::NEW_TARGET` is undefined.
    ThrowIfNotConstructing {} None, Throws, Next;
    CallRuntime { function: RuntimeFunction, arguments: RegisterList } Write, Any, Next;

    // ---- Creation. The result is in acc.

    /// Closes a `Constant::Function` over the current context. Has a `Closure` slot.
    CreateClosure { function: ConstantIndex, slot: Slot } Write, Pure, Next;
    /// An object from a `Constant::Object`, whose open values are in the list. `Literal` slot.
    CreateObject { template: ConstantIndex, values: RegisterList, slot: Slot } Write, Throws, Next;
    /// `{ ...acc }`, which further properties may be defined on. `Literal` slot.
    CloneObject { slot: Slot } ReadWrite, Any, Next;
    /// An array of the list's values, which may be none, but never the hole. `Literal` slot.
    CreateArray { values: RegisterList, slot: Slot } Write, Pure, Next;
    /// An array from a `Constant::Array`. `Literal` slot.
    CreateConstantArray { template: ConstantIndex, slot: Slot } Write, Throws, Next;
    /// Appends acc, which may be the hole, to an array literal under construction.
    AppendElement { array: Register } Read, Throws, Next;
    /// Appends all that the iterable in acc yields to an array literal under construction.
    AppendSpread { array: Register } Read, Any, Next;
    /// From two string constants. `Literal` slot.
    CreateRegExp { pattern: ConstantIndex, flags: ConstantIndex, slot: Slot } Write, Throws, Next;
    /// A tagged template's strings, from a `Constant::Template`; made once. `Literal` slot.
    GetTemplateObject { template: ConstantIndex, slot: Slot } Write, Pure, Next;

    // These three read the frame's arguments, so they come before any write to a parameter.

    /// A sloppy function's `arguments`. The `Constant::ParameterMap` says which of its elements
    /// alias slots of the current context; it is empty where no aliasing can be observed.
    CreateMappedArguments { map: ConstantIndex } Write, Pure, Next;
    CreateUnmappedArguments {} Write, Pure, Next;
    /// An array of the arguments from index `first` on.
    CreateRestArray { first: u32 } Write, Pure, Next;

    // ---- Iteration. `for…of` and array patterns have two paths. Where `TestFastIterable` holds
    // they keep the array and an index, and put the hole in the register for the `next` method;
    // otherwise they follow the iterator protocol with ordinary loads and calls.

    /// acc = whether acc is an array whose iteration no script has tampered with. `Branch` slot.
    TestFastIterable { slot: Slot } ReadWrite, Pure, Next;
    /// acc = whether it is still certain that no script has tampered with arrays' iterators.
    TestPlainIteration {} Write, Pure, Next;
    /// acc = `array[acc]`, or the hole if the index in acc is not below its length. `LoadKeyed` slot.
    GetIteratedElement { array: Register, slot: Slot } ReadWrite, Any, Next;
    /// Throws "Iterator result … is not an object" unless acc is an object.
    ThrowIfNotIteratorResult {} Read, Throws, Next;
    /// acc = the list of keys that `for…in` visits on the object in acc.
    ForInKeys {} ReadWrite, Any, Next;
    /// acc = the key at the index in acc; undefined if it was deleted; the hole past the end.
    ForInNext { object: Register, keys: Register } ReadWrite, Any, Next;

    // ---- Control. Only `JumpLoop` goes backwards, one for each loop, and a loop is entered only
    // at its header, where acc is dead.

    Jump { target: Target } None, Pure, Jump;
    /// Also spends the interrupt budget and checks the limit word. `Loop` slot.
    JumpLoop { header: LoopHeader, slot: Slot } None, Any, Jump;
    /// acc is a boolean.
    JumpIfTrue { target: Target } Read, Pure, Branch;
    JumpIfFalse { target: Target } Read, Pure, Branch;
    JumpIfTruthy { target: Target } Read, Pure, Branch;
    JumpIfFalsy { target: Target } Read, Pure, Branch;
    JumpIfUndefined { target: Target } Read, Pure, Branch;
    JumpIfNotUndefined { target: Target } Read, Pure, Branch;
    JumpIfNull { target: Target } Read, Pure, Branch;
    JumpIfNotNull { target: Target } Read, Pure, Branch;
    /// Exactly null or undefined.
    JumpIfNullish { target: Target } Read, Pure, Branch;
    JumpIfNotNullish { target: Target } Read, Pure, Branch;
    JumpIfHole { target: Target } Read, Pure, Branch;
    JumpIfNotHole { target: Target } Read, Pure, Branch;
    JumpIfObject { target: Target } Read, Pure, Branch;
    /// Jumps through a `Constant::JumpTable` if acc is a number that equals one of its cases.
    Switch { table: ConstantIndex } Read, Pure, Branch;
    Return {} Read, Pure, Exit;
    /// A handler starts with the exception in acc.
    Throw {} Read, Throws, Exit;
    /// Throws without moving the place that an uncaught error is reported at; ends `finally`.
    Rethrow {} Read, Throws, Exit;

    // ---- Generators, async functions and modules. Their generator object lives in
    // `Register::NEW_TARGET`, which is undefined on the first call. To resume, the function is
    // called again with the object as its new target. It starts by testing that register, restores
    // its frame, and reaches the resume point through a `Switch` at the entry and at the header of
    // each loop on the way, so that the control flow stays reducible.

    /// acc = a generator object of the kind that the running function calls for.
    CreateGenerator {} Write, Any, Next;
    /// Saves `point`, the context, `this`, the parameters and the first `registers` registers.
    /// A `Return` follows.
    SuspendGenerator { registers: u32, point: u32 } None, Pure, Next;
    /// Restores the context, `this`, the parameters and the first `registers` registers (the most
    /// that any suspension saves), and marks the generator as running. acc = the saved point.
    ResumeGenerator { registers: u32 } Write, Pure, Next;
    /// acc = the value that the generator was resumed with.
    LdaResumeValue {} Write, Pure, Next;
    /// acc = how it was resumed: 0 for next, 1 for return, 2 for throw.
    LdaResumeMode {} Write, Pure, Next;

    // ---- For builtins written in JavaScript, which spell them `%LoadField(object, 3)`,
    // `%StoreField(object, 3, value)`, `%HasInstanceType(value, 40)`, `%IsObject(value)`,
    // `%Call(callee, receiver, …)`, `%Resume(callee, generator)` (a `Construct` with an undefined
    // receiver and no arguments) and `%Define(object, key, value)` (a defining `SetKeyed`).

    /// acc = the tagged word with this index in the object, whose shape is word 0.
    LoadField { object: Register, index: u32 } Write, Pure, Next;
    StoreField { object: Register, index: u32 } Read, Pure, Next;
    /// acc = whether acc is a heap object with this instance type.
    TestInstanceType { instance_type: u32 } ReadWrite, Pure, Next;
}

/// The prefix that makes each operand of the next bytecode two bytes wide.
pub const WIDE: u8 = 0xff;
/// The prefix that makes them four bytes wide.
pub const EXTRA_WIDE: u8 = 0xfe;
/// `SHORT_STAR + n` is the whole encoding of a `Star` to local register `n`.
pub const SHORT_STAR: u8 = 0xe0;
pub const SHORT_STAR_COUNT: u8 = 24;

const _: () = assert!(Opcode::ALL.len() <= SHORT_STAR as usize);
