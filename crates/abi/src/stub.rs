//! The numbered table of generated routines, which are made with the interpreter at build time.
//!
//! Arguments are in the C argument registers from the second on, so that a stub can hand over to
//! an entry without moving them. The result is in the C result register. Unless a stub says
//! otherwise it may run scripts, is called with an aligned stack, and preserves only the frame
//! pointer and the cage register. Those that are not themselves calls also preserve the two
//! registers that the interpreter pins.

macro_rules! stubs {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Stub {
            $($(#[$doc])* $name),*
        }

        impl Stub {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

stubs! {
    // ---- Between Rust and JavaScript

    /// A C function: (cage, callee, new target, count, receiver, arguments). Leaves an entry frame,
    /// checks the stack, and calls anything callable. Gives the result or `EXCEPTION`. Rust may pass
    /// oddballs without the cage base, here and as results of entries, so both are widened anew.
    Enter,
    /// Where `Resume` goes, with the frame pointer of an entry frame, to make it give `EXCEPTION`.
    /// The stack pointer must be at least 64 bytes below it.
    LeaveWithException,
    /// Calls the entry whose address is in the first C argument register. Leaves an exit frame,
    /// and goes to the unwinder if the low half of the result is `EXCEPTION`.
    CallRust,
    /// The same for an entry whose result is raw, and is not to be widened.
    CallRustRaw,
    /// Sets the stack pointer, copies words there, sets the frame pointer, puts a value in the C
    /// result register and jumps: all as `cage::RESUME_…` say.
    Resume,

    // ---- Values of `ClosureSite::entry`

    /// Calls `Entry::PrepareFirstCall`, and then the site's new entry.
    FirstCall,
    Interpret,
    /// Leaves a frame with function, count and new target, and calls `Entry::CallNative`.
    CallNative,
    /// `Function.prototype.call`.
    FunctionCall,
    /// `Function.prototype.apply`. It leaves its errors to `CallNative`, which knows the realm.
    FunctionApply,
    /// A bound function that is called. One that is constructed goes on to `CallNative`.
    CallBound,
    /// The common cases of builtins in Rust. They go on to `CallNative` for any other.
    MathAbs,
    MathFloor,
    MathSqrt,
    MathMin,
    MathMax,
    StringCharAt,
    StringCharCodeAt,
    StringFromCharCode,
    ArrayIsArray,
    ArrayPush,
    ArrayPop,
    ArrayIncludes,
    ArrayIndexOf,
    StringCodePointAt,
    StringSlice,
    MapGet,
    MapHas,
    MapSet,
    SetHas,
    SetAdd,
    WeakMapGet,
    WeakMapHas,
    HasOwnProperty,
    ObjectHasOwn,
    /// (target). False if it is certain that a proxy's `get` and `set` traps may answer anything.
    MayConstrainTraps,

    // ---- Ways into a whole interpreter frame, from its frame pointer and the accumulator, in the
    // C result register. They work out the stack pointer.

    /// Goes on at `frame::BYTECODE_ADDRESS`.
    ResumeInterpreter,
    /// The return address in a rebuilt frame: goes on one byte after `frame::BYTECODE_ADDRESS`.
    ReturnToInterpreter,
    /// The same after a setter: the accumulator comes from the word just below the frame.
    ReturnToInterpreterAfterStore,
    /// Goes on in baseline code, at the start of a bytecode whose machine address is in
    /// `frame::BYTECODE_ADDRESS`.
    ResumeBaseline,

    // ---- For optimised code

    /// Called by a failed guard, with any stack alignment; the return address tells which guard.
    /// Saves every register, calls `Entry::DeoptimizeEager` from an exit frame, and resumes.
    DeoptimizeEager,
    /// Returned to, in place of invalid code. The same, with `Entry::DeoptimizeLazy`.
    DeoptimizeLazy,

    // ---- Inline caches and operators. Each has the arguments and the meaning of the entry with
    // its name, and handles the common cases, megamorphic ones included, in machine code.

    GetNamed,
    GetNamedFromSuper,
    GetKeyed,
    GetIteratedElement,
    SetNamed,
    SetKeyed,
    TestIn,
    LdaGlobal,
    StaGlobal,
    TestInstanceOf,
    CreateReceiver,
    CreateClosure,
    Concatenate,
    ForInKeys,
    /// `GetNamed` that goes straight to the stub cache.
    GetNamedMegamorphic,
    SetNamedMegamorphic,
    /// (left, right, slot), as `Entry::Binary`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// (operand, slot), as `Entry::Unary`.
    Increment,
    Decrement,
    Negate,
    BitNot,
    ToNumber,
    ToNumeric,
    /// (left, right, slot), as `Entry::Compare`.
    TestEqual,
    TestStrictEqual,
    TestLessThan,
    TestGreaterThan,
    TestLessThanOrEqual,
    TestGreaterThanOrEqual,
    /// (value). Runs no script.
    TypeOf,
    /// (callee, new target, receiver, array): calls anything with an array's or arguments object's
    /// elements, or else with what `Entry::ListFromArrayLike` gives. Checks the stack.
    CallWithArray,
    CreateContext,
    CloneContext,
    CreateArray,
    CreateConstantArray,

    // ---- For the interpreter and baseline code alone, whose frame and registers they know.

    /// (callee, slot, count): throws unless the callee is callable, and widens the feedback. Then
    /// goes on to `PadArguments`, with the callee's site.
    PrepareCall,
    /// Pushes an even number of undefineds for the parameters that a call leaves out. Preserves the
    /// callee, the count and the site, which is in the first C argument register.
    PadArguments,
    /// Calls a getter or a setter for an inline cache.
    CallAccessor,
    /// Calls a proxy's builtin for an inline cache. The proxy is the receiver, and the arguments
    /// are the key, the receiver of a load or the value of a store, and the slot's mode.
    CallTrap,
    /// The whole barrier, for the accumulator and the slot whose offset is in the first
    /// C argument register.
    WriteBarrier,
    /// Whether the primitive heap object in the accumulator is truthy: not zero in the first C
    /// argument register.
    ToBoolean,
    /// Gives the first float argument as a Smi or a new `HeapNumber`.
    BoxNumber,
    /// As its entry, with the number of values as a further argument.
    CreateObject,
    /// As their entries.
    CreateMappedArguments,
    CreateUnmappedArguments,
    CreateRestArray,
    TestFastIterable,
    /// (registers, point). Preserves the accumulator.
    SuspendGenerator,
    /// (registers).
    ResumeGenerator,
}

impl Stub {
    /// The entry of a builtin in Rust, by its holder and name as `HeapView::builtin` gives them.
    pub fn for_builtin(holder: &str, name: &str) -> Self {
        match (holder, name) {
            ("FunctionPrototype", "apply") => Self::FunctionApply,
            ("Math", "abs") => Self::MathAbs,
            ("Math", "floor") => Self::MathFloor,
            ("Math", "sqrt") => Self::MathSqrt,
            ("Math", "min") => Self::MathMin,
            ("Math", "max") => Self::MathMax,
            ("StringPrototype", "charAt") => Self::StringCharAt,
            ("StringPrototype", "charCodeAt") => Self::StringCharCodeAt,
            ("String", "fromCharCode") => Self::StringFromCharCode,
            ("Array", "isArray") => Self::ArrayIsArray,
            ("ArrayPrototype", "push") => Self::ArrayPush,
            ("ArrayPrototype", "pop") => Self::ArrayPop,
            ("ArrayPrototype", "includes") => Self::ArrayIncludes,
            ("ArrayPrototype", "indexOf") => Self::ArrayIndexOf,
            ("StringPrototype", "codePointAt") => Self::StringCodePointAt,
            ("StringPrototype", "slice" | "substring") => Self::StringSlice,
            ("MapPrototype", "get") => Self::MapGet,
            ("MapPrototype", "has") => Self::MapHas,
            ("MapPrototype", "set") => Self::MapSet,
            ("SetPrototype", "has") => Self::SetHas,
            ("SetPrototype", "add") => Self::SetAdd,
            ("WeakMapPrototype", "get") => Self::WeakMapGet,
            ("WeakMapPrototype", "has") => Self::WeakMapHas,
            ("ObjectPrototype", "hasOwnProperty") => Self::HasOwnProperty,
            ("Object", "hasOwn") => Self::ObjectHasOwn,
            ("Natives", "mayConstrainTraps") => Self::MayConstrainTraps,
            _ => Self::CallNative,
        }
    }

    /// Where its address is, from the cage base.
    pub const fn offset(self) -> i32 {
        crate::cage::STUBS + 8 * self as i32
    }
}

const _: () = assert!(crate::cage::STUBS + 8 * Stub::ALL.len() as i32 <= crate::cage::ISOLATE);
