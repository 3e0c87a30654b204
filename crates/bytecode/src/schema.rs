//! What a row of the bytecode table says, and the macro that expands the table.

/// How a bytecode uses the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulator {
    None,
    Read,
    Write,
    ReadWrite,
}

impl Accumulator {
    pub fn is_read(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    pub fn is_written(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }
}

/// The most that a bytecode may do besides its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Runs no script and throws nothing that a script can catch. It may allocate.
    Pure,
    /// May throw, but runs no script.
    Throws,
    /// May run any script.
    Any,
}

/// Where control goes after a bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// To a target, or to the next bytecode.
    Branch,
    Jump,
    Exit,
}

impl Flow {
    pub fn falls_through(self) -> bool {
        matches!(self, Self::Next | Self::Branch)
    }
}

macro_rules! bytecodes {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($operand:ident: $type:ty),* } $accumulator:ident, $effect:ident, $flow:ident;
    )*) => {
        /// A bytecode without its operands. The discriminant is its encoding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Opcode {
            $($name),*
        }

        /// A bytecode with its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Instruction {
            $($(#[$doc])* $name { $($operand: $type),* }),*
        }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Self::$name),*];

            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }

            /// The kinds of the operands, in the order of their encoding.
            pub fn operands(self) -> &'static [OperandKind] {
                const KINDS: &[&[OperandKind]] = &[$(&[$(<$type>::KIND),*]),*];
                KINDS[self as usize]
            }

            #[inline]
            pub fn accumulator(self) -> Accumulator {
                const USES: &[Accumulator] = &[$(Accumulator::$accumulator),*];
                USES[self as usize]
            }

            #[inline]
            pub fn effect(self) -> Effect {
                const EFFECTS: &[Effect] = &[$(Effect::$effect),*];
                EFFECTS[self as usize]
            }

            #[inline]
            pub fn flow(self) -> Flow {
                const FLOWS: &[Flow] = &[$(Flow::$flow),*];
                FLOWS[self as usize]
            }
        }

        impl Instruction {
            #[inline]
            pub fn opcode(&self) -> Opcode {
                match self {
                    $(Self::$name { .. } => Opcode::$name),*
                }
            }

            /// Visits the operands in the order of their encoding.
            #[inline]
            pub fn for_each_operand(&self, mut visit: impl FnMut(Operand)) {
                match *self {
                    $(Self::$name { $($operand),* } => { $(visit($operand.into_operand());)* })*
                }
            }

            /// Replaces each operand with another of the same kind.
            #[inline]
            pub fn map_operands(self, mut map: impl FnMut(Operand) -> Operand) -> Self {
                match self {
                    $(Self::$name { $($operand),* } => Self::$name {
                        $($operand: <$type>::from_operand(map($operand.into_operand()))),*
                    }),*
                }
            }

            #[inline]
            pub(crate) fn read(opcode: Opcode, reader: &mut crate::decode::Reader) -> Self {
                match opcode {
                    $(Opcode::$name => Self::$name {
                        $($operand: <$type>::from_operand(reader.operand(<$type>::KIND))),*
                    }),*
                }
            }
        }
    };
}

pub(crate) use bytecodes;
