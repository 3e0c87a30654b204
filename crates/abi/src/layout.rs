//! The one declaration of every heap type. It yields the instance types, the offsets that
//! generated code uses and, in the runtime, the accessors and the tracing.
//!
//! An object is 4-byte aligned and starts with its shape. Fields follow in order, unpadded. Their
//! types are raw (`u8`, `u16`, `u32`, `i32`, `f64`, `usize`) or tagged: `Smi`, `Value`, a heap
//! type, `Maybe<T>` (Smi 0 for none) or `Weak<T>` (which the collector clears to Smi 0). A tail in
//! brackets is `length` items. A JavaScript object's in-object properties follow its fields.
//! Types marked *old* are allocated in the old generation, so they never move.

/// Passes the table of heap types to a macro, after any further tokens.
#[macro_export]
macro_rules! for_each_heap_type {
    ($callback:ident $($prefix:tt)*) => { $callback! { $($prefix)*
        // ---- Primitives. Strings come first, and have their own layouts below.

        /// Old. `flags`: see `layout::symbol_flags`.
        Symbol { hash: Smi, flags: Smi, description: Value }
        HeapNumber { value: f64 }
        /// The magnitude in little-endian words, without leading zeros.
        BigInt { length: Smi, is_negative: u32 } [u64]
        Boolean { number: f64 }
        Null { number: f64 }
        Undefined { number: f64 }
        /// The hole, and the engine's other markers.
        Marker { number: f64 }

        // ---- Storage

        FixedArray { length: Smi } [Value]
        DoubleArray { length: Smi } [f64]
        ByteArray { length: Smi } [u8]
        WeakArray { length: Smi } [WeakValue]
        /// Pairs of a weak word and a strong one, such as the shapes and handlers of a cache.
        WeakPairs { length: Smi } [WeakPair]
        /// Pairs of a key and a value that lives only as long as the key. Dead keys become the hole.
        EphemeronTable { length: Smi, used: Smi } [Ephemeron]
        /// Properties that do not fit in their object. It grows by `PROPERTY_ARRAY_STEP`.
        PropertyArray { length: Smi, hash: Smi } [Value]
        /// Named properties, by open addressing: `length`, a power of two, entries of key, value and
        /// `Details`. Probing starts at `key * HASH_MULTIPLIER >> shift` and goes up by one, round
        /// the end, until the key or a zero key.
        Dictionary { length: Smi, hash: Smi, shift: u32, count: u32, next_order: u32 } [NamedEntry]
        /// The same for sparse elements, with raw indices as keys.
        ElementDictionary { length: Smi, hash: Smi, shift: u32, count: u32, next_order: u32 } [IndexedEntry]
        /// `parent` is Smi 0 at the top.
        Context { length: Smi, parent: Value } [Value]
        /// What `for…in` visits. While an object has the shape `guard`, all the keys are there.
        KeyList { length: Smi, guard: Maybe<Shape>, validity: Maybe<ValidityCell> } [Value]
        /// Owns a Rust value, which is dropped when this is collected.
        External { pointer: usize }
        /// A compiled pattern, which regexps share. The whole match counts as a capture, and
        /// `group_names` are interned, in the engine's order.
        RegExpProgram { engine: External, source: Value, flags: Smi, capture_count: Smi, group_names: FixedArray }

        // ---- Object model

        /// Old. A node of the transition tree, and also the record of the property that it adds:
        /// `key` and `details`. In-object properties lie from `header_size` to `instance_size`.
        Shape {
            type_byte: u8, elements_byte: u8, flag_bits: u16,
            instance_size: u16, header_size: u16, property_count: u16, field_count: u16,
            detail_bits: u32, prototype: Value, parent: Maybe<Shape>, key: Value,
            descriptors: Maybe<FixedArray>, transition: Weak<Shape>, transitions: Maybe<WeakArray>,
            key_list: Maybe<KeyList>, info: Maybe<UniqueInfo>, tracked: Maybe<WeakArray>
        }
        /// Old. Goes with an object that has a shape of its own, such as a prototype.
        UniqueInfo {
            realm: Maybe<Realm>, validity: Maybe<ValidityCell>, instance_shape: Maybe<Shape>,
            derived_shapes: Maybe<FixedArray>, object: Object
        }
        /// Old. `invalid` is zero while the facts that the cell stands for hold.
        ValidityCell { invalid: u32 }
        /// Old. Holds a global or a prototype's property. `value` is the hole when the cell is
        /// uninitialised or dead, and in `CellState::Double`, where `number` is mutated in place.
        PropertyCell { value: Value, state_bits: u16, is_read_only: u16, number: f64 }
        /// Never changes. An absent half is undefined.
        AccessorPair { getter: Value, setter: Value }
        /// Old. See `abi::handler`. `validity` may be the immortal cell that is always valid.
        Handler { code: u32, validity: ValidityCell, data: Value }

        // ---- Code

        /// Old. The place that creates a closure: what all its closures share. A call goes to
        /// `entry`. `flags`: see `layout::site_flags`. `closures` counts them up to two.
        ClosureSite {
            parameter_count: u32, entry: usize, flags: u16, closures: u16,
            vector: Maybe<FeedbackVector>, function_shape: Maybe<Shape>, realm: Realm,
            script: Maybe<Script>, optimized: Maybe<Code>, native: usize, data: usize,
            holder: u32
        }
        /// Old. Made on the site's first call. `code` is the address of the bytecode. In
        /// `constants` a primitive is itself and a jump table is a `FixedArray` of Smis: the first
        /// case, then each target's offset or -1. The tail is the slots: see `abi::feedback`.
        FeedbackVector {
            length: Smi, budget: i32, frame_size: u32, code: usize, constants: FixedArray,
            site: ClosureSite, realm: Realm, calls: u32, mid_budget: i32 } [WeakPair]
        /// Old. What a literal or `new Array` has made so far: the `shape` to start with and, in
        /// `boilerplate`, its constant values. An object's has one item for each property: a
        /// primitive, the hole for an open value, or another site for a nested literal. An array's
        /// is a backing store to copy, with sites for nested literals if `is_nested`.
        AllocationSite {
            object_shape: Shape, boilerplate: Value, is_nested: u32
        }
        /// Old. Optimised code. Young constants are loaded from `constants`, which is old.
        Code { entry: usize, is_discarded: u16, is_top: u16, constants: FixedArray, site: ClosureSite, loop_slot: usize }
        /// Old. `bindings` is where its globals are looked for first: a module's own. The code
            /// of an eval has the function that ran it as its `origin`, and the place in that.
            Script {
                name: Value, module: Value, bindings: Maybe<Object>, data: External,
                origin: Maybe<ClosureSite>, origin_position: Smi
            }
        /// A module record. `script` is absent from one that is made from a value.
        Module {
            script: Maybe<Script>, data: Maybe<External>, bindings: Object, status: Smi,
            requested: FixedArray, namespace: Maybe<PropertyCell>, meta: Maybe<Object>,
            generator: Value, error: Value, ancestor_index: Smi, cycle_root: Maybe<Module>,
            async_order: Smi, pending: Smi, async_parents: Array, promise: Maybe<Promise>
        }
        /// Old. `array_iteration` is valid while iterating over an array is known to be plain.
        /// `global_this` is the global object, unless the host has put a view in its place.
        /// `variables` takes the `var`s and functions of scripts, in place of the global object.
        /// `Math.random` has yet to give the first `random_count` of the `random_numbers`. The
        /// `last_` fields tell of the latest match, and of what `RegExp.input` was set to since.
        Realm {
            global_object: Object, lexicals: Object, array_prototype: Value, array_iteration: ValidityCell,
            intrinsics: FixedArray, shapes: FixedArray, watches: FixedArray, native_sites: Maybe<ElementDictionary>,
            modules: Maybe<Object>, variables: Maybe<Object>, forbids_eval: Smi,
            host_classes: Maybe<Object>, global_this: Object,
            random_numbers: Maybe<DoubleArray>, random_count: Smi,
            last_regexp: Maybe<RegExpProgram>, last_subject: Value, last_start: Smi, last_input: Value
        }

        // ---- JavaScript objects

        /// `properties` is a `PropertyArray` or a `Dictionary`. Where there is neither it is the
        /// identity hash or Smi 0, or an array's `AllocationSite`. `elements` starts as the empty
        /// array whatever the kind; its unused items are holes.
        Object { properties: Value, elements: Value }
        /// With fast elements, `length` is a Smi and at most the backing store's.
        Array: Object { length: Value }
        /// Everything callable has its site at this offset. A constructor also has the two fields
        /// of `layout::Constructor`, as has a generator function.
        Function: Object { site: ClosureSite, context: Value }
        BoundFunction: Object { site: ClosureSite, target: Value, receiver: Value, arguments: FixedArray }
        /// `site` is Smi 0 unless it is callable. `handler` is null once it is revoked.
        Proxy: Object { site: Value, target: Value, handler: Value }
        /// Its first in-object property is `length`; see `view::RealmShape`.
        Arguments: Object { }
        /// An aliased element is a hole, and `map` has its context slot as a Smi.
        MappedArguments: Object { context: Value, map: FixedArray }
        /// `point` is where it is suspended, or one of `layout::generator_state`. `registers` has
        /// the context, `this`, the parameters and the locals. `driver` is an async function's
        /// promise or an async generator's queue.
        Generator: Object { function: Value, registers: FixedArray, point: Smi, value: Value, mode: Smi, driver: Value }
        /// `data` is null once it is detached. `flags`: see `layout::buffer_flags`. One that is both
        /// shared and resizable has in `byte_length` the address of the length that threads share.
        ArrayBuffer: Object { data: usize, byte_length: usize, max_byte_length: usize, flags: u32, store: Value }
        /// `data` is the address of element 0. It and `length` hold while the buffer is attached,
        /// unless the buffer is resizable: then the elements kind is `Exotic`.
        TypedArray: Object { buffer: ArrayBuffer, data: usize, length: usize, byte_offset: usize, kind_byte: u16, tracks_length: u16 }
        /// While the buffer is attached, `fixed_length` bytes lie at `data`: none if it is resizable.
        DataView: Object { buffer: ArrayBuffer, byte_offset: usize, byte_length: usize, tracks_length: u32, data: usize, fixed_length: u32 }
        /// A Boolean, Number, String, Symbol or BigInt object.
        Wrapper: Object { value: Value }
        /// `stack` is the captured frames, until it is read and they are formatted.
        Error: Object { stack: Value }
        Date: Object { time: f64 }
        /// Its first in-object property is `lastIndex`.
        RegExp: Object { source: Value, flags: Smi, program: RegExpProgram }
        /// `table`: see `layout::ordered_table`.
        Map: Object { table: FixedArray }
        Set: Object { table: FixedArray }
        WeakMap: Object { table: EphemeronTable }
        WeakSet: Object { table: EphemeronTable }
        WeakRef: Object { target: WeakValue }
        FinalizationRegistry: Object { callback: Value, tokens: EphemeronTable, registrations: Array }
        Promise: Object { state: Smi, result: Value, reactions: Value, is_handled: Smi }
        /// `exports` has the cell of each of the `keys`.
        ModuleNamespace: Object { exports: Object, keys: FixedArray }
        ArrayIterator: Object { iterated: Value, index: Value, kind: Smi }
        MapIterator: Object { iterated: Value, index: Value, kind: Smi }
        SetIterator: Object { iterated: Value, index: Value, kind: Smi }
        StringIterator: Object { iterated: Value, index: Smi, is_utf16: Value }
        /// `step` and `close` are closures.
        IteratorHelper: Object { step: Value, close: Value, state: Smi }
        /// Any other builtin's object: `brand` tells which, and `state` has its internal slots.
        Branded: Object { brand: Smi, state: Value }
    } };
}

/// The bytes that a field or an item of this type takes.
#[macro_export]
#[rustfmt::skip]
macro_rules! size_of_field {
    (u8) => { 1 };
    (u16) => { 2 };
    (f64) => { 8 };
    (u64) => { 8 };
    (usize) => { 8 };
    (WeakPair) => { 8 };
    (Ephemeron) => { 8 };
    (NamedEntry) => { 12 };
    (IndexedEntry) => { 12 };
    ($word:ident) => { 4 };
}

macro_rules! field_offsets {
    ($at:expr;) => {
        /// The size of the fixed part, and the offset of the tail if there is one.
        pub const SIZE: i32 = $at;
    };
    ($at:expr; $field:ident $type:ident $($rest:tt)*) => {
        pub const $field: i32 = $at;
        field_offsets!($field + size_of_field!($type); $($rest)*);
    };
}

macro_rules! offsets {
    ($(
        $(#[$doc:meta])* $name:ident $(: $base:ident)?
        { $($field:ident: $type:ident $(<$inner:ident>)?),* } $([$item:ident])?
    )*) => {$(
        $(#[$doc])*
        #[allow(non_snake_case, non_upper_case_globals)]
        pub mod $name {
            field_offsets!(4 $(+ super::$base::SIZE - 4)?; $($field $type)*);
            $(pub const ITEM_SIZE: i32 = size_of_field!($item);)?
        }
    )*};
}

// Offsets count from the object's start: subtract `POINTER_TAG` to use one on a tagged pointer.
for_each_heap_type!(offsets);

offsets! {
    /// What every string starts with. A flat string's code units follow it. `hash` is 0 until it
    /// is computed, and then a Smi with `string_hash`'s bits. In a string that is not interned it
    /// may instead point to the interned string with the same contents.
    String { length: Smi, hash: Value }
    /// Once it is flattened, `right` is the empty string and `left` is flat.
    Rope: String { left: Value, right: Value }
    /// `parent` is flat.
    Slice: String { parent: Value, start: Smi }
    /// `prototype` is the hole until it is first read. `instance_shape` is Smi 0 until `new` can
    /// allocate inline, and again after `prototype` is assigned. Such a shape's in-object
    /// properties may start as any Smi or as undefined.
    Constructor: Function { prototype: Value, instance_shape: Value }
}

pub const SHAPE: i32 = 0;
pub const PROPERTY_ARRAY_STEP: u32 = 4;

pub mod string_hash {
    /// Set in the hash word of a string that spells an array index, such as "12".
    pub const IS_INDEX: u32 = 2;
}

/// Bits of the value of `Symbol::flags`.
pub mod symbol_flags {
    /// Invisible to scripts and to proxies, and never inherited.
    pub const PRIVATE: i32 = 1;
    /// A class's `#name`; also `PRIVATE`.
    pub const PRIVATE_NAME: i32 = 2;
    /// Made by `Symbol.for`.
    pub const REGISTERED: i32 = 4;
}

pub mod site_flags {
    /// A constructor in JavaScript that `CreateReceiver` makes an object for.
    pub const NEEDS_RECEIVER: u16 = 1;
    /// Its closures have the fields of `Constructor`.
    pub const HAS_PROTOTYPE: u16 = 2;
    /// Implemented in Rust, or by a stub.
    pub const NATIVE: u16 = 4;
    /// A builtin written in JavaScript.
    pub const SELF_HOSTED: u16 = 8;
}

/// The items of `Realm::shapes` that generated code reads. Each is Smi 0 until it is first used.
pub mod realm_shapes {
    /// One for each fast kind of elements.
    pub const FIRST_ARRAY: u32 = 0;
    pub const SLOPPY_ARGUMENTS: u32 = 6;
    pub const STRICT_ARGUMENTS: u32 = 7;
    /// `callee` and `Symbol.iterator` for arguments objects, which are set when the shapes are.
    pub const THROWING_ACCESSORS: u32 = 8;
    pub const ARRAY_VALUES: u32 = 9;
}

pub mod generator_state {
    pub const RUNNING: i32 = -1;
    pub const DONE: i32 = -2;
}

pub mod buffer_flags {
    pub const DETACHED: u32 = 1;
    pub const RESIZABLE: u32 = 2;
    pub const SHARED: u32 = 4;
}

/// The items of the `FixedArray` that holds the entries of a `Map` or a `Set`: a header, the
/// entries, and then the buckets, the first of them last. All but keys, values and views are Smis.
pub mod ordered_table {
    pub const COUNT: u32 = 0;
    /// Where the next entry goes.
    pub const END: u32 = 1;
    /// Only deleted entries lie before this.
    pub const FIRST: u32 = 2;
    pub const BUCKET_MASK: u32 = 3;
    /// Once the table has been iterated over, an object that has it as its elements.
    pub const VIEW: u32 = 4;
    /// The view of the table that has taken this one's place, if this one has a view.
    pub const SUCCESSOR: u32 = 5;
    pub const HEADER: u32 = 6;

    // The items of an entry. A bucket, like `NEXT`, has an entry's index or 0.
    pub const HASH: u32 = 0;
    pub const NEXT: u32 = 1;
    pub const KEY: u32 = 2;
    pub const VALUE: u32 = 3;
    pub const SET_WIDTH: u32 = 3;
    pub const MAP_WIDTH: u32 = 4;

    pub const HASH_MASK: u32 = (1 << 30) - 1;

    /// Neighbouring integers get neighbouring buckets, which share cache lines.
    #[inline]
    pub const fn hash_smi(integer: i32) -> u32 {
        let run = (integer as u32 >> RUN_BITS).wrapping_mul(crate::cage::HASH_MULTIPLIER);
        (integer as u32).wrapping_add(run >> RUN_BITS) & HASH_MASK
    }

    pub const RUN_BITS: u32 = 8;
    /// The hash of a deleted entry.
    pub const DELETED: i32 = -1;
}
