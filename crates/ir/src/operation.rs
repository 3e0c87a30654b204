//! The one table of operations, with the representation of each one's result and its effects.

use upshift_abi::optimized::Reason;
use upshift_abi::translation::{FrameHeader, VirtualKind};

use crate::Representation as Rep;
use crate::operand::*;

/// What an operation does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// Its result depends on its inputs alone, and it can go if that is unused. It may deoptimise
    /// where it can't give a result, and allocate a number or a string.
    Pure,
    /// It can go if unused, but two of them may give different results.
    Reads,
    /// It deoptimises unless something holds that later operations rely on.
    Guards,
    Writes,
    /// It only tells the deoptimiser something, and has no code.
    Describes,
    /// It ends a block.
    Control,
}

macro_rules! operations {
    ($(
        $(#[$doc:meta])* $name:ident $(($($field:ident: $type:ty),*))? => $result:expr, $effects:expr;
    )*) => {
        /// An operation without its inputs, which its description lists in brackets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name $(($($type),*))?),*
        }

        #[allow(unused_variables)]
        impl Op {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            #[inline]
            pub fn representation(self) -> Rep {
                match self {
                    $(Self::$name $(($($field),*))? => $result),*
                }
            }

            #[inline]
            pub fn effects(self) -> Effects {
                use Effects::*;
                match self {
                    $(Self::$name $(($($field),*))? => $effects),*
                }
            }
        }
    };
}

operations! {
    /// A word that is in the frame on entry, at this offset from the frame pointer.
    FrameSlot(offset: i32, representation: Rep) => representation, Pure;
    /// (value): a copy, which can stay in a register while the value itself is in memory.
    Fetch(representation: Rep) => representation, Reads;
    /// (one value for each predecessor). Phis come first in their block.
    Phi(representation: Rep) => representation, Reads;
    /// What was thrown. It starts the second successor of a `Catch`.
    Exception => Rep::Tagged, Reads;

    Integer(op: IntegerOp) => integer_result(op), Pure;
    Checked(op: CheckedOp) => Rep::Int32, Pure;
    Float(op: FloatOp) => Rep::Float64, Pure;
    FloatFunction(function: FloatFunction) => Rep::Float64, Pure;
    Convert(conversion: Conversion) => conversion_result(conversion), Pure;
    Narrow(narrowing: Narrowing) => narrowing_result(narrowing), Pure;
    Unbox(to: Unboxed, accepts: Accepts) => unboxing_result(to),
        if accepts == Accepts::Anything { Pure } else { Guards };

    /// The boolean for whether the condition has this outcome.
    Test(condition: Condition, outcome: bool) => Rep::Tagged, Pure;
    /// The same as 0 or 1.
    TestBit(condition: Condition, outcome: bool) => Rep::Int32, Pure;
    /// Deoptimises unless the condition has this outcome.
    Guard(condition: Condition, outcome: bool, reason: Reason) => Rep::None, Guards;

    /// (base, index or none, owner or none). The owner keeps memory outside the heap alive.
    Load(access: Access) => access.memory.representation(),
        if access.alias.is_immutable() { Pure } else { Reads };
    /// (base, index or none, owner or none, value).
    Store(access: Access, barrier: Barrier) => Rep::None, Writes;
    /// (contents…): a whole new object, and `spare` bytes for those that are folded into it.
    Allocate(kind: VirtualKind, is_old: bool, spare: u16) => Rep::Tagged, Reads;
    /// (an allocation, contents…): a new object in the spare bytes, this far from that one's start.
    AllocateFolded(kind: VirtualKind, offset: u16) => Rep::Tagged, Writes;
    /// (length): a young backing store of holes. The length is positive and small.
    AllocateElements(is_double: bool) => Rep::Tagged, Reads;
    /// (array, its backing store, index): a backing store with room for the index.
    GrowElements => Rep::Tagged, Writes;
    /// (heap object, old shape, new shape): moves an array with the old shape to the new one.
    TransitionElements(keeps_store: bool) => Rep::None, Writes;
    /// (heap object): moves it off its shape if that is deprecated. That may widen a field which the
    /// code relies on, and then it deoptimises.
    Migrate => Rep::None, Writes;
    /// (value, prototype): a boolean. Deoptimises if it meets a proxy.
    InheritsFrom => Rep::Tagged, Guards;

    /// (string, index), which is in bounds.
    CodeUnitAt => Rep::Int32, Pure;
    /// (code unit).
    StringFromCodeUnit => Rep::Tagged, Pure;

    /// One that may run scripts or throw has a frame state.
    Call(callee: Callee) => if matches!(callee, Callee::Math(_)) { Rep::Float64 } else { Rep::Tagged },
        if matches!(callee, Callee::Math(_)) { Pure } else { Writes };
    /// Serves the limit word. It runs no script, but may collect and throw.
    StackCheck(is_entry: bool) => Rep::None, Writes;
    /// (vector, a loop's slot or none): counts towards the top tier. At a loop of the outermost
    /// function, it deoptimises once there is top-tier code to go on in.
    SpendBudget(cost: u32, loop_header: u32) => Rep::None, Writes;
    /// (values…). It has no code, but keeps the checks that its inputs make.
    Retain => Rep::None, Guards;

    /// (caller's state or none, registers…, accumulator, further arguments…, snapshots…). Dead
    /// registers are none. Only the innermost frame's snapshots count.
    FrameState(header: FrameHeader, snapshots: u16) => Rep::None, Describes;
    /// The identity of an object that is not allocated. Only descriptions refer to it.
    Virtual => Rep::Tagged, Describes;
    /// (identity, contents…): a virtual object at one moment.
    Snapshot(kind: VirtualKind) => Rep::None, Describes;

    Goto => Rep::None, Control;
    /// To the first successor if the condition holds, and otherwise to the second.
    Branch(condition: Condition) => Rep::None, Control;
    /// (integer): to the successor for that case, or else to the first. See `Graph::cases`.
    Switch(first_case: i32, table: u32) => Rep::None, Control;
    /// Follows a call: to the first successor if it returned, and to the second if it threw.
    Catch => Rep::None, Control;
    Return => Rep::None, Control;
    Deoptimize(reason: Reason) => Rep::None, Control;
    /// Follows a call that never returns.
    Unreachable => Rep::None, Control;
}

fn integer_result(op: IntegerOp) -> Rep {
    use IntegerOp::*;
    match op {
        ShiftRightUnsigned | DivideUnsigned | RemainderUnsigned => Rep::Uint32,
        _ => Rep::Int32,
    }
}

fn conversion_result(conversion: Conversion) -> Rep {
    use Conversion::*;
    match conversion {
        TagSmi | TagInt32 | TagUint32 | TagFloat64 => Rep::Tagged,
        Int32ToFloat64 | Uint32ToFloat64 => Rep::Float64,
        AsUint32 => Rep::Uint32,
        UntagSmi | TruncateFloat64 | AsInt32 | ClampFloat64 | LeadingZeros => Rep::Int32,
    }
}

fn narrowing_result(narrowing: Narrowing) -> Rep {
    match narrowing {
        Narrowing::Int32ToSmi => Rep::Tagged,
        _ => Rep::Int32,
    }
}

fn unboxing_result(to: Unboxed) -> Rep {
    match to {
        Unboxed::Float64 => Rep::Float64,
        _ => Rep::Int32,
    }
}

impl Op {
    /// Whether it needs a frame state to deoptimise with before it has done anything.
    pub fn may_deoptimize(self) -> bool {
        match self {
            Self::Unbox(to, accepts) => to == Unboxed::Int32 || accepts != Accepts::Anything,
            Self::Checked(_)
            | Self::Narrow(_)
            | Self::Guard(..)
            | Self::GrowElements
            | Self::InheritsFrom
            | Self::Migrate
            | Self::Deoptimize(_) => true,
            _ => false,
        }
    }

    /// The question that a test, a guard or a branch asks.
    pub fn condition(self) -> Option<Condition> {
        match self {
            Self::Test(condition, _)
            | Self::TestBit(condition, _)
            | Self::Guard(condition, ..)
            | Self::Branch(condition) => Some(condition),
            _ => None,
        }
    }

    /// Whether the collector may run during it.
    pub fn may_collect(self) -> bool {
        use Conversion::*;
        match self {
            Self::Store(..) | Self::AllocateFolded(..) => false,
            Self::Convert(TagInt32 | TagUint32 | TagFloat64)
            | Self::Allocate(..)
            | Self::AllocateElements(_)
            | Self::CodeUnitAt
            | Self::StringFromCodeUnit => true,
            _ => {
                self.effects() == Effects::Writes
                    || matches!(
                        self.condition(),
                        Some(Condition::SameString | Condition::StrictlyEqual)
                    )
            }
        }
    }

    /// Whether it has to stay even if nothing uses its result.
    pub fn is_required(self) -> bool {
        matches!(
            self.effects(),
            Effects::Guards | Effects::Writes | Effects::Control
        )
    }
}
