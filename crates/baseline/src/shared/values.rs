//! Tagged values: reaching their fields, widening them, and telling their types.

use upshift_abi::ElementsKind;

use crate::prelude::*;

pub const HEAP_NUMBER_SHAPE: u32 = immortal::shape(InstanceType::HeapNumber).0;

/// A field of the object whose full address is in a register.
pub const fn field(object: Register, offset: i32) -> Address {
    object.at(offset - POINTER_TAG)
}

/// A field of the object whose cage offset is in a register, zero-extended.
pub const fn narrow_field(object: Register, offset: i32) -> Address {
    CAGE.indexed(object, 1, offset - POINTER_TAG)
}

pub const fn shape_of(object: Register) -> Address {
    field(object, layout::SHAPE)
}

/// An item of a tail of four-byte items, for a zero-extended Smi index.
pub const fn item(object: Register, tail: i32, index: Register) -> Address {
    object.indexed(index, 2, tail - POINTER_TAG)
}

pub const fn in_frame(offset: i32) -> Address {
    FRAME_POINTER.at(offset)
}

pub const fn smi(value: i32) -> i32 {
    Tagged::from_smi(value).0 as i32
}

/// The bits of an elements kind that are set only for doubles and for the kinds that are not fast.
pub const NOT_TAGGED_ELEMENTS: u8 = !(ElementsKind::HoleyAny as u8);

impl<E: Environment> Emitter<E> {
    /// Turns a zero-extended slot into a value.
    pub fn widen(&mut self, value: Register) {
        self.add(W64, value, value, CAGE);
    }

    pub fn load_tagged(&mut self, to: Register, from: impl Into<Operand>) {
        self.mov(W32, to, from);
        self.widen(to);
    }

    /// Loads a Smi, or an object that never moves.
    pub fn load_constant(&mut self, to: Register, value: Tagged) {
        match i32::try_from(value.0) {
            _ if value.is_smi() => self.mov(W32, to, value.0),
            Ok(offset) => self.lea(W64, to, CAGE.at(offset)),
            Err(_) => self.load_tagged(to, value.0),
        }
    }

    pub fn untag(&mut self, to: Register, value: impl Into<Operand>) {
        self.shift_right_signed(W32, to, value, 1);
    }

    pub fn branch_if_smi(&mut self, value: impl Into<Operand>, label: Label) {
        self.branch_test(Zero, W32, value, POINTER_TAG, label);
    }

    pub fn branch_unless_smi(&mut self, value: impl Into<Operand>, label: Label) {
        self.branch_test(NonZero, W32, value, POINTER_TAG, label);
    }

    pub fn branch_if_is(&mut self, value: impl Into<Operand>, constant: Tagged, label: Label) {
        self.branch(Equal, W32, value, constant.0, label);
    }

    pub fn branch_unless_is(&mut self, value: impl Into<Operand>, constant: Tagged, label: Label) {
        self.branch(NotEqual, W32, value, constant.0, label);
    }

    pub fn branch_unless_object(&mut self, value: Register, label: Label) {
        self.branch_if_smi(value, label);
        let start = immortal::OBJECT_SHAPES_START;
        self.branch(Below, W32, shape_of(value), start, label);
    }

    pub fn branch_unless_string(&mut self, value: Register, label: Label) {
        self.branch_if_smi(value, label);
        let end = immortal::STRING_SHAPES_END;
        self.branch(AboveOrEqual, W32, shape_of(value), end, label);
    }

    /// Branches on whether a shape, given as a cage offset, has any of the flags.
    pub fn branch_on_flags(
        &mut self,
        test: upshift_masm::Test,
        shape: Register,
        flags: ShapeFlags,
        label: Label,
    ) {
        let bits = narrow_field(shape, layout::Shape::flag_bits);
        self.branch_test(test, W32, bits, flags.bits(), label);
    }

    pub fn branch_unless_type(&mut self, shape: Register, expected: InstanceType, label: Label) {
        let actual = narrow_field(shape, layout::Shape::type_byte);
        self.branch(NotEqual, W8, actual, expected as u8, label);
    }

    /// For a `ValidityCell` given as a cage offset.
    pub fn branch_if_invalid(&mut self, cell: Register, label: Label) {
        let invalid = narrow_field(cell, layout::ValidityCell::invalid);
        self.branch(NotEqual, W32, invalid, 0, label);
    }

    /// Converts a Smi or a `HeapNumber`, and branches for anything else.
    pub fn unbox_number(&mut self, to: FloatRegister, value: Register, other: Label) {
        let [boxed, done] = self.labels();
        self.branch_unless_smi(value, boxed);
        self.untag(SCRATCH, value);
        self.i32_to_f64(to, SCRATCH);
        self.jump(done);
        self.bind(boxed);
        self.branch(NotEqual, W32, shape_of(value), HEAP_NUMBER_SHAPE, other);
        self.load_f64(to, field(value, layout::HeapNumber::value));
        self.bind(done);
    }
}
