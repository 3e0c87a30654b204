//! Operands. Each is one little-endian field of 1, 2 or 4 bytes; a register list is two.

use crate::RuntimeFunction;

/// A word of the frame, encoded as its signed distance in words from the frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub i32);

impl Register {
    /// The receiver. The parameters follow it, at rising addresses.
    pub const THIS: Self = Self(2);
    /// The running function. Never written.
    pub const CLOSURE: Self = Self(-1);
    pub const NEW_TARGET: Self = Self(-3);
    pub const CONTEXT: Self = Self(-4);
    /// Locals lie at falling addresses, and start as undefined.
    const FIRST_LOCAL: i32 = -7;

    pub const fn local(index: u32) -> Self {
        Self(Self::FIRST_LOCAL - index as i32)
    }

    pub const fn parameter(index: u32) -> Self {
        Self(Self::THIS.0 + 1 + index as i32)
    }

    pub const fn as_local(self) -> Option<u32> {
        if self.0 <= Self::FIRST_LOCAL {
            Some((Self::FIRST_LOCAL - self.0) as u32)
        } else {
            None
        }
    }

    pub const fn as_parameter(self) -> Option<u32> {
        if self.0 > Self::THIS.0 {
            Some((self.0 - Self::THIS.0 - 1) as u32)
        } else {
            None
        }
    }

    /// The distance in bytes from the frame pointer.
    pub const fn frame_offset(self) -> i32 {
        self.0 * 8
    }
}

/// Numbers the registers of one function from zero, for tables and bit sets: the closure, the new
/// target, the context, `this`, the parameters and then the locals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterFile {
    pub parameters: u32,
    pub locals: u32,
}

impl RegisterFile {
    const FIXED: [Register; 4] = [
        Register::CLOSURE,
        Register::NEW_TARGET,
        Register::CONTEXT,
        Register::THIS,
    ];

    pub fn count(self) -> usize {
        Self::FIXED.len() + (self.parameters + self.locals) as usize
    }

    #[inline]
    pub fn index_of(self, register: Register) -> usize {
        match register {
            Register::CLOSURE => 0,
            Register::NEW_TARGET => 1,
            Register::CONTEXT => 2,
            Register(word) if word > 0 => word as usize + 1,
            Register(word) => {
                Self::FIXED.len()
                    + self.parameters as usize
                    + (Register::FIRST_LOCAL - word) as usize
            }
        }
    }

    pub fn register_at(self, index: usize) -> Register {
        match index
            .checked_sub(Self::FIXED.len())
            .map(|index| index as u32)
        {
            None => Self::FIXED[index],
            Some(index) if index < self.parameters => Register::parameter(index),
            Some(index) => Register::local(index - self.parameters),
        }
    }
}

/// A register that the bytecode writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output(pub Register);

/// Registers at falling addresses: consecutive locals, or any single register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterList {
    pub first: Register,
    pub count: u32,
}

impl RegisterList {
    pub const EMPTY: Self = Self {
        first: Register::local(0),
        count: 0,
    };

    pub fn get(self, index: u32) -> Register {
        Register(self.first.0 - index as i32)
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Register> + ExactSizeIterator {
        (0..self.count).map(move |index| self.get(index))
    }
}

/// An index into the function's constant pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConstantIndex(pub u32);

/// A place in the feedback vector, in units of eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

/// Where a forward jump goes: an instruction's index before assembly, and its offset after
/// decoding. It is encoded as the unsigned distance from the jump's opcode byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub u32);

/// The same for a backward jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopHeader(pub u32);

/// A result of `typeof`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeName {
    Undefined,
    Object,
    Boolean,
    Number,
    String,
    Symbol,
    BigInt,
    Function,
}

impl TypeName {
    pub const ALL: [Self; 8] = [
        Self::Undefined,
        Self::Object,
        Self::Boolean,
        Self::Number,
        Self::String,
        Self::Symbol,
        Self::BigInt,
        Self::Function,
    ];

    pub fn as_str(self) -> &'static str {
        [
            "undefined",
            "object",
            "boolean",
            "number",
            "string",
            "symbol",
            "bigint",
            "function",
        ][self as usize]
    }
}

/// Connects the type of an operand in the table with its [`Operand`] variant.
pub trait OperandType: Copy {
    const KIND: OperandKind;
    fn into_operand(self) -> Operand;
    fn from_operand(operand: Operand) -> Self;
}

macro_rules! operands {
    ($($variant:ident($type:ty)),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operand {
            $($variant($type)),*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum OperandKind {
            $($variant),*
        }

        $(impl OperandType for $type {
            const KIND: OperandKind = OperandKind::$variant;

            #[inline(always)]
            fn into_operand(self) -> Operand {
                Operand::$variant(self)
            }

            #[inline(always)]
            fn from_operand(operand: Operand) -> Self {
                match operand {
                    Operand::$variant(value) => value,
                    _ => unreachable!("an operand changed its kind"),
                }
            }
        })*
    };
}

operands! {
    Register(Register),
    Output(Output),
    List(RegisterList),
    Constant(ConstantIndex),
    Slot(Slot),
    Immediate(i32),
    Index(u32),
    Target(Target),
    LoopHeader(LoopHeader),
    TypeName(TypeName),
    Runtime(RuntimeFunction),
}

impl OperandKind {
    /// How many fields encode the operand.
    pub fn fields(self) -> usize {
        if self == Self::List { 2 } else { 1 }
    }

    /// Whether its first field is sign-extended.
    pub fn is_signed(self) -> bool {
        matches!(
            self,
            Self::Register | Self::Output | Self::List | Self::Immediate
        )
    }
}
