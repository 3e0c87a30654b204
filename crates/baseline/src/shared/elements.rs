//! Loads and stores of elements that are there, for one kind. The object is in `OBJECT` and the
//! index in `INDEX`; the arguments of the entry and `HANDLER` survive until the access is certain.

use upshift_abi::handler::{self, Kind};
use upshift_abi::{ElementsKind, HOLE_NAN, SMI_MAX};

use crate::prelude::*;
use cache::*;

/// The backing store, or a typed array's data.
pub const STORE: Register = ARGUMENT_5;
/// A typed array's raw index.
const POSITION: Register = TEMPORARY_0;

pub const TAGGED_ELEMENT: Address = item(STORE, layout::FixedArray::SIZE, INDEX);
pub const DOUBLE_ELEMENT: Address =
    STORE.indexed(INDEX, 4, layout::DoubleArray::SIZE - POINTER_TAG);
pub const CAPACITY: Address = field(STORE, layout::FixedArray::length);
pub const ARRAY_LENGTH: Address = field(OBJECT, layout::Array::length);

pub const ARRAY_ELEMENT: u32 = handler::code(Kind::Element) | handler::IS_ARRAY;
/// The bits in which the handlers for arrays of Smis and of any values differ.
pub const TAGGED_KINDS: u32 =
    (ElementsKind::HoleyAny as u32) << handler::TYPE_SHIFT | handler::ALLOWS_ABSENT;

fn integer_width(kind: ElementsKind) -> Width {
    [W8, W16, W32][usize::from(kind.size_shift())]
}

impl<E: Environment> Emitter<E> {
    pub fn load_backing_store(&mut self) {
        self.load_tagged(STORE, field(OBJECT, layout::Object::elements));
    }

    /// Loads the backing store, and branches unless the index is within the bound.
    pub fn check_fast_bounds(&mut self, is_array: bool, outside: Label) {
        self.load_backing_store();
        let bound = if is_array { ARRAY_LENGTH } else { CAPACITY };
        self.branch(AboveOrEqual, W32, INDEX, bound, outside);
    }

    pub fn branch_if_hole(&mut self, kind: ElementsKind, hole: Label) {
        if kind.is_double() {
            let high_half = (HOLE_NAN >> 32) as u32;
            self.branch(Equal, W32, DOUBLE_ELEMENT.offset(4), high_half, hole);
        } else {
            self.branch_if_is(TAGGED_ELEMENT, immortal::HOLE, hole);
        }
    }

    /// Gives the address of a typed array's element, unless it is outside or the buffer is detached.
    pub fn locate_typed(&mut self, kind: ElementsKind, outside: Label) -> Address {
        self.load(W32, STORE, field(OBJECT, layout::TypedArray::buffer));
        let flags = narrow_field(STORE, layout::ArrayBuffer::flags);
        self.branch_test(NonZero, W32, flags, layout::buffer_flags::DETACHED, outside);
        self.sign_extend(W32, W64, POSITION, INDEX);
        self.shift_right_signed(W64, POSITION, POSITION, 1);
        let length = field(OBJECT, layout::TypedArray::length);
        self.branch(AboveOrEqual, W64, POSITION, length, outside);
        self.load(W64, STORE, field(OBJECT, layout::TypedArray::data));
        STORE.indexed(POSITION, 1 << kind.size_shift(), 0)
    }

    /// Loads an element whose bounds are checked. A double is left in `FLOAT_0`, for `as_float`.
    pub fn load_fast_element(&mut self, kind: ElementsKind, hole: Label, as_float: Label) {
        if kind.is_double() {
            if kind.is_holey() {
                self.branch_if_hole(kind, hole);
            }
            self.load_f64(FLOAT_0, DOUBLE_ELEMENT);
            return self.jump(as_float);
        }
        self.load(W32, ACCUMULATOR, TAGGED_ELEMENT);
        if kind.is_holey() {
            self.branch_if_is(ACCUMULATOR, immortal::HOLE, hole);
        }
        self.widen(ACCUMULATOR);
    }

    /// What is no Smi is left in `FLOAT_0`, for `as_float`.
    pub fn load_typed_element(&mut self, kind: ElementsKind, outside: Label, as_float: Label) {
        use ElementsKind::*;
        let element = self.locate_typed(kind, outside);
        match kind {
            Float32 => {
                self.load_f32(FLOAT_0, element);
                return self.jump(as_float);
            }
            Float64 => {
                self.load_f64(FLOAT_0, element);
                return self.jump(as_float);
            }
            Int8 | Int16 => self.sign_extend(integer_width(kind), W32, ACCUMULATOR, element),
            _ => self.load(integer_width(kind), ACCUMULATOR, element),
        }
        if kind.size_shift() < 2 {
            return self.add(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR);
        }
        let large = self.slow_path(move |this| {
            match kind {
                Int32 => this.i32_to_f64(FLOAT_0, element),
                _ => this.u32_to_f64(FLOAT_0, element),
            }
            this.jump(as_float);
        });
        if kind == Uint32 {
            self.branch(Above, W32, ACCUMULATOR, SMI_MAX, large);
        }
        self.add_branch_overflow(W32, ACCUMULATOR, ACCUMULATOR, ACCUMULATOR, large);
    }

    /// Branches unless the accumulator suits a fast kind. For doubles it goes to `FLOAT_0`.
    pub fn prepare_fast_element(&mut self, kind: ElementsKind, unsuited: Label) {
        if kind.is_smi() {
            self.branch_unless_smi(ACCUMULATOR, unsuited);
        } else if kind.is_double() {
            self.unbox_number(FLOAT_0, ACCUMULATOR, unsuited);
            let done = self.new_label();
            let not_a_number = self.slow_path(move |this| {
                this.constant_f64(FLOAT_0, f64::NAN);
                this.jump(done);
            });
            self.branch_f64(FloatCondition::Unordered, FLOAT_0, FLOAT_0, not_a_number);
            self.bind(done);
        }
    }

    /// Stores what `prepare_fast_element` has accepted.
    pub fn store_fast_element(&mut self, kind: ElementsKind) {
        if kind.is_smi() {
            self.store(W32, TAGGED_ELEMENT, ACCUMULATOR);
        } else if kind.is_double() {
            self.store_f64(DOUBLE_ELEMENT, FLOAT_0);
        } else {
            self.store_with_barrier(TAGGED_ELEMENT, ACCUMULATOR, SPARE);
        }
    }

    /// Stores the accumulator, if it is a number that is easy to convert.
    pub fn store_typed_element(&mut self, kind: ElementsKind, outside: Label, unsuited: Label) {
        if matches!(kind, ElementsKind::Float32 | ElementsKind::Float64) {
            self.unbox_number(FLOAT_0, ACCUMULATOR, unsuited);
            let element = self.locate_typed(kind, outside);
            return match kind {
                ElementsKind::Float32 => self.store_f32(element, FLOAT_0),
                _ => self.store_f64(element, FLOAT_0),
            };
        }
        let converted = self.new_label();
        let boxed = self.slow_path(move |this| {
            let shape = shape_of(ACCUMULATOR);
            this.branch(NotEqual, W32, shape, HEAP_NUMBER_SHAPE, unsuited);
            this.load_f64(FLOAT_0, field(ACCUMULATOR, layout::HeapNumber::value));
            if kind == ElementsKind::Uint8Clamped {
                // Adding 1.5 × 2⁵² rounds to even, and leaves the integer in the low bits.
                this.truncate_f64_to_i32(SPARE, FLOAT_0, unsuited);
                this.branch(Greater, W32, SPARE, 255, converted);
                this.branch(Less, W32, SPARE, 0, converted);
                this.constant_f64(FLOAT_1, (3u64 << 51) as f64);
                this.add_f64(FLOAT_0, FLOAT_0, FLOAT_1);
                this.f64_to_bits(SPARE, FLOAT_0);
            } else {
                this.truncate_f64_to_i64(SPARE, FLOAT_0, unsuited);
            }
            this.jump(converted);
        });
        self.branch_unless_smi(ACCUMULATOR, boxed);
        self.untag(SPARE, ACCUMULATOR);
        self.bind(converted);
        if kind == ElementsKind::Uint8Clamped {
            self.select(Less, W32, (SPARE, 0), W32, SPARE, (0, SPARE));
            self.select(Greater, W32, (SPARE, 255), W32, SPARE, (255, SPARE));
        }
        let element = self.locate_typed(kind, outside);
        self.store(integer_width(kind), element, SPARE);
    }
}
