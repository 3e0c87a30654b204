//! The numbered table of Rust functions that generated code calls.
//!
//! Each is a C function whose first argument is the isolate. The others are 64-bit words: `Value`;
//! `Slot`, the address of a feedback slot; `u32`, `i32` and `usize`, raw; `Registers`, the address
//! of the first of some values at falling addresses; `Arguments`, the same at rising addresses.
//!
//! An entry named after a bytecode does all of that bytecode's work, updates its feedback, and
//! gives the new accumulator. It may collect, run scripts and throw, so it is called through
//! `Stub::CallRust`. A *leaf* does none of that, and is called directly, with an aligned stack.

/// Passes the table of entries to a macro.
#[macro_export]
macro_rules! for_each_entry {
    ($callback:ident) => { $callback! {
        // ---- Control

        /// The limit word tripped. Throws if `extra_bytes` more than the caller uses do not fit
        /// on the stack, and serves any interrupt. At a function's entry, an optimised frame need
        /// only be valid down to `frame::ARGUMENT_COUNT`, and any other passes for a stub's.
        StackCheck stack_check(extra_bytes: usize) -> Value;
        /// Compiles the function if need be, makes its vector and sets its site's entry.
        PrepareFirstCall prepare_first_call(function: Value) -> Value;
        /// Runs the native function whose frame this is. `Stub::CallNative` calls it directly.
        CallNative call_native(frame: usize) -> Value;
        /// Leaf. Finds the handler for the pending exception, and prepares `Stub::Resume`.
        Unwind unwind() -> usize;
        /// The budget went negative at a return. Gives `result` back.
        BudgetAtReturn budget_at_return(vector: Value, result: Value) -> Value;
        /// The budget went negative at a back edge. Gives 0, or the address of this loop's header
        /// in baseline code, to jump to. Never looks like `EXCEPTION`, being even.
        BudgetAtLoop budget_at_loop(vector: Value, slot: Slot, header_offset: u32) -> usize;
            /// Mid-tier code has spent its budget. `slot` is 0 unless that was at a loop of the
            /// outermost function. Gives true if the frame should leave, for top-tier code.
            MidBudget mid_budget(vector: Value, slot: Slot, header_offset: u32) -> Value;
        /// Gives `size` uninitialised young bytes, as a tagged pointer.
        Allocate allocate(size: u32) -> Value;
        AllocateOld allocate_old(size: u32) -> Value;
        /// Leaves `Stub::Resume` ready. The caller is the optimised frame, with registers saved.
        DeoptimizeEager deoptimize_eager() -> usize;
        /// The same for a frame whose return address was redirected.
        DeoptimizeLazy deoptimize_lazy() -> usize;
        Throw throw(exception: Value) -> Value;
        Rethrow rethrow(exception: Value) -> Value;
        /// Always throws, as do the next three.
        ThrowIfHole throw_uninitialized(name: Value) -> Value;
        ThrowIfNotConstructing throw_not_constructing(function: Value) -> Value;
        ThrowIfNotIteratorResult throw_not_iterator_result(value: Value) -> Value;
        ThrowNotCallable throw_not_callable(callee: Value) -> Value;
        CallRuntime call_runtime(function: u32, arguments: Registers, count: u32, context: Value) -> Value;

        // ---- Variables and properties. Stores give the stored value back.

        LdaGlobal load_global(slot: Slot) -> Value;
        StaGlobal store_global(value: Value, slot: Slot) -> Value;
        GetNamed get_named(object: Value, slot: Slot) -> Value;
        GetNamedFromSuper get_named_from_super(start: Value, slot: Slot, receiver: Value) -> Value;
        GetKeyed get_keyed(object: Value, slot: Slot, key: Value) -> Value;
        GetIteratedElement get_iterated_element(array: Value, slot: Slot, index: Value) -> Value;
        SetNamed set_named(object: Value, slot: Slot, value: Value) -> Value;
        SetKeyed set_keyed(object: Value, slot: Slot, value: Value, key: Value) -> Value;
        TestIn test_in(object: Value, slot: Slot, key: Value) -> Value;
        Delete delete(object: Value, key: Value, is_strict: u32) -> Value;
        /// Leaf. Makes room for the out-of-line field at this offset. Gives the `PropertyArray`.
        GrowProperties grow_properties(object: Value, offset: u32) -> Value;
        /// Makes room in a fast backing store for this index, at most `Array::length`. Gives the
        /// store, or Smi 0 if it can't grow.
        GrowElements grow_elements(array: Value, index: u32) -> Value;
        /// Gives the array.
        TransitionElements transition_elements(array: Value, shape: Value) -> Value;
        /// Moves an object off a deprecated shape, if it has one. Gives the object, or Smi 0 if
        /// that broke a fact, which the caller may have assumed.
        Migrate migrate(object: Value) -> Value;

        // ---- Operators. `opcode` is the bytecode, in its register form for a binary one.

        Binary binary(left: Value, right: Value, slot: Slot, opcode: u32) -> Value;
        /// From `Increment` to `ToNumeric`.
        Unary unary(operand: Value, slot: Slot, opcode: u32) -> Value;
        /// From `TestEqual` to `TestGreaterThanOrEqual`.
        Compare compare(left: Value, right: Value, slot: Slot, opcode: u32) -> Value;
        TestInstanceOf test_instance_of(value: Value, constructor: Value, slot: Slot) -> Value;
        ToString to_string(value: Value) -> Value;
        ToPropertyKey to_property_key(value: Value) -> Value;
        ToObject to_object(value: Value) -> Value;
        ConvertReceiver convert_receiver(value: Value) -> Value;
        /// Both are strings.
        Concatenate concatenate(left: Value, right: Value) -> Value;
        /// Gives a flat string or a slice with the same contents.
        Flatten flatten(string: Value) -> Value;
        /// Gives the string of one UTF-16 code unit.
        StringFromCodeUnit string_from_code_unit(unit: u32) -> Value;

        // ---- Calls

        /// Leaf. Widens `call::TARGET` to cover the callee.
        RecordCall record_call(callee: Value, slot: Slot) -> Value;
        /// Records the callee, the new target and any allocation site, but not the count.
        CreateReceiver create_receiver(callee: Value, new_target: Value, slot: Slot) -> Value;
        /// `new Array(…)`, for a construct slot that has an allocation site.
        ConstructArray construct_array(site: Value, arguments: Registers, count: u32) -> Value;
        /// CreateListFromArrayLike, for `apply`. Gives a `FixedArray` without holes.
        ListFromArrayLike list_from_array_like(value: Value) -> Value;

        // ---- Creation. `constant` is an index into the pool of `vector`'s bytecode.

        CreateContext create_context(parent: Value, slots: u32, holes: u32) -> Value;
        CloneContext clone_context(context: Value) -> Value;
        /// Must make a site's first two closures, to count them.
        CreateClosure create_closure(vector: Value, constant: u32, slot: Slot, context: Value) -> Value;
        CreateObject create_object(vector: Value, constant: u32, slot: Slot, values: Registers) -> Value;
        CloneObject clone_object(source: Value, slot: Slot) -> Value;
        CreateArray create_array(slot: Slot, values: Registers, count: u32) -> Value;
        CreateConstantArray create_constant_array(vector: Value, constant: u32, slot: Slot) -> Value;
        /// Gives the value back, as does `AppendSpread`.
        AppendElement append_element(array: Value, value: Value) -> Value;
        AppendSpread append_spread(array: Value, iterable: Value) -> Value;
        CreateRegExp create_regexp(pattern: Value, flags: Value, slot: Slot) -> Value;
        GetTemplateObject get_template_object(vector: Value, constant: u32, slot: Slot) -> Value;
        CreateMappedArguments create_mapped_arguments(arguments: Arguments, count: u32, function: Value, context: Value, constant: u32) -> Value;
        CreateUnmappedArguments create_unmapped_arguments(arguments: Arguments, count: u32) -> Value;
        CreateRestArray create_rest_array(arguments: Arguments, count: u32, first: u32) -> Value;
        CreateGenerator create_generator(function: Value) -> Value;

        // ---- Iteration

        /// The fast path is: an `Array` with fast elements, one property, the realm's
        /// `array_prototype`, and a valid `array_iteration`.
        TestFastIterable test_fast_iterable(value: Value, slot: Slot) -> Value;
        /// Gives a `KeyList`. A shape's own `key_list` serves while its validity cell is valid, if
        /// the object's `elements` is the empty array.
        ForInKeys for_in_keys(object: Value) -> Value;
        ForInNext for_in_next(object: Value, keys: Value, index: Value) -> Value;
    } };
}

/// Passes the table of numeric leaves to a macro. They take and give doubles, and no isolate.
#[macro_export]
macro_rules! for_each_math_entry {
    ($callback:ident) => {
        $callback! {
            Remainder remainder(x, y);
            Pow pow(x, y);
            Atan2 atan2(y, x);
            Sin sin(x);
            Cos cos(x);
            Tan tan(x);
            Asin asin(x);
            Acos acos(x);
            Atan atan(x);
            Exp exp(x);
            Log log(x);
            Log2 log2(x);
            Log10 log10(x);
            Log1p log1p(x);
            Expm1 expm1(x);
            Sinh sinh(x);
            Cosh cosh(x);
            Tanh tanh(x);
            Cbrt cbrt(x);
            Sign sign(x);
            Hypot hypot(x, y);
            Floor floor(x);
            Ceil ceil(x);
            Trunc trunc(x);
            /// ToInt32, of any double.
            WrapToInt32 wrap_to_int32(x);
        }
    };
}

macro_rules! entries {
    ($($(#[$doc:meta])* $name:ident $function:ident($($parameter:ident: $type:ident),*) -> $result:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Entry {
            $($(#[$doc])* $name),*
        }

        impl Entry {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The names of the arguments after the isolate.
            pub fn parameters(self) -> &'static [&'static str] {
                const NAMES: &[&[&str]] = &[$(&[$(stringify!($parameter)),*]),*];
                NAMES[self as usize]
            }
        }
    };
}

macro_rules! math_entries {
    ($($(#[$doc:meta])* $name:ident $function:ident($($parameter:ident),*);)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum MathEntry {
            $($(#[$doc])* $name),*
        }

        impl MathEntry {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

for_each_entry!(entries);
for_each_math_entry!(math_entries);

impl Entry {
    /// Where its address is, from the cage base.
    pub const fn offset(self) -> i32 {
        crate::cage::ENTRIES + 8 * self as i32
    }
}

impl MathEntry {
    pub const fn offset(self) -> i32 {
        crate::cage::ENTRIES + 8 * (Entry::ALL.len() as i32 + self as i32)
    }
}

const _: () = assert!(MathEntry::WrapToInt32.offset() < crate::cage::STUBS);
