//! How the runtime asks for optimised code, and what it gets.
//!
//! Compiling has two steps. The first reads the heap, on the isolate's thread. The second needs no
//! heap, and may run anywhere.

use crate::Tagged;
use crate::translation::{TranslationId, Translations};
use crate::view::{Fact, HeapView};

/// The first step.
pub type Optimizer = fn(&dyn HeapView, &Request) -> Prepared;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Interpreter,
    Baseline,
    Mid,
    Top,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Mid or top.
    pub tier: Tier,
    /// A `ClosureSite` that has a feedback vector.
    pub site: Tagged,
    /// The site's only closure. The code is then wrong for any other.
    pub closure: Option<Tagged>,
    /// The loop header to enter at. Such code is jumped to with the interpreter's frame in place,
    /// needs only the frame pointer and the cage register, and returns from that frame.
    pub osr_offset: Option<u32>,
    pub options: Options,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub inlining: bool,
    /// The code spends `FeedbackVector::mid_budget`, since the top tier may follow it.
    pub spends_budget: bool,
    /// The names of the top tier's reducers to leave out.
    pub disabled_reducers: Vec<String>,
    /// Every guard also lowers `cage::DEOPT_COUNTDOWN`, and fails with [`Reason::Countdown`].
    pub deopt_countdown: bool,
    /// In place of each tier's own limit on the bytecode of one inlined function.
    pub most_inlined_size: Option<u32>,
    pub notes: Notes,
    /// Check the IR's invariants.
    pub verify: bool,
    /// Fill in [`Prepared::fact_sites`], and count how often slow sites run.
    pub diagnoses: bool,
}

/// What to write down besides the code, for people to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Fill in [`Compiled::ir`].
    pub ir: bool,
    /// With that, fill in each [`Listing::blocks`].
    pub graphs: bool,
    /// Fill in [`Compiled::origins`].
    pub origins: bool,
    /// Fill in [`Prepared::inlinings`].
    pub inlinings: bool,
}

/// A bytecode, by its function's `ClosureSite` and its offset.
pub type Origin = (Tagged, u32);

/// What became of a call of a known function.
#[derive(Clone, Copy, Debug)]
pub struct Inlining {
    pub call: Origin,
    pub callee: Tagged,
    /// Why it stays a call.
    pub refusal: Option<&'static str>,
}

pub struct Prepared {
    /// What the code and its translations refer to, to be kept alive in an old `FixedArray`.
    pub constants: Vec<Tagged>,
    pub facts: Vec<Fact>,
    /// For facts, the `ClosureSite` and the offset of a bytecode that relies on them.
    pub fact_sites: Vec<(Fact, Tagged, u32)>,
    pub inlinings: Vec<Inlining>,
    /// The second step. Its argument is that `FixedArray`.
    pub finish: Box<dyn FnOnce(Tagged) -> Compiled + Send>,
}

/// Position-independent code, whose entry is at offset 0.
///
/// Its frame has `frame::FUNCTION` and `frame::ARGUMENT_COUNT`, and it never writes to its
/// arguments.
#[derive(Debug, Default)]
pub struct Compiled {
    pub bytes: Vec<u8>,
    /// The distance from the frame pointer down to the stack pointer that a handler expects.
    pub frame_size: u32,
    /// Sorted by return offset.
    pub exits: Vec<EagerExit>,
    /// Sorted by return offset. A call that is not here only allocates or changes how an object is
    /// stored. A frame can't be deoptimised there, so it runs on even if its code is discarded
    /// meanwhile, and has to be looked at again when another of that code's facts fails.
    pub calls: Vec<CallSite>,
    pub translations: Translations,
    pub ir: Vec<Listing>,
    /// The offsets at which each bytecode's code starts, in order. The exits at the end have none.
    pub origins: Vec<(u32, Option<Origin>)>,
}

/// The IR after one phase.
#[derive(Debug)]
pub struct Listing {
    pub phase: &'static str,
    pub text: String,
    pub blocks: Vec<ListedBlock>,
}

/// Blocks are named by their places in the listing.
#[derive(Debug)]
pub struct ListedBlock {
    pub is_loop_header: bool,
    pub predecessors: Vec<usize>,
    pub nodes: Vec<ListedNode>,
}

/// An operation. Its constant inputs are only in its text.
#[derive(Debug)]
pub struct ListedNode {
    pub id: usize,
    pub text: String,
    pub effects: String,
    pub representation: String,
    pub inputs: Vec<usize>,
    pub origin: Origin,
}

impl Compiled {
    pub fn exit_at(&self, return_offset: u32) -> Option<&EagerExit> {
        let exits = &self.exits;
        let index = exits.binary_search_by_key(&return_offset, |exit| exit.return_offset);
        index.ok().map(|index| &exits[index])
    }

    pub fn call_at(&self, return_offset: u32) -> Option<&CallSite> {
        let calls = &self.calls;
        let index = calls.binary_search_by_key(&return_offset, |call| call.return_offset);
        index.ok().map(|index| &calls[index])
    }
}

/// A call of `Stub::DeoptimizeEager`.
#[derive(Clone, Copy, Debug)]
pub struct EagerExit {
    pub return_offset: u32,
    pub reason: Reason,
    /// The `ClosureSite` and the bytecode whose speculation failed, for `HeapView::failures`. The
    /// translation may resume earlier, even in a caller, if nothing observable happened since.
    pub site: Tagged,
    pub bytecode_offset: u32,
    pub translation: TranslationId,
}

/// A call that may run scripts or throw.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    pub return_offset: u32,
    /// It uses no registers.
    pub translation: TranslationId,
    /// Where an exception goes, in the C result register. If there is none, but one of the
    /// translation's frames has a handler in its bytecode, the frame must be deoptimised.
    pub handler: Option<u32>,
}

macro_rules! reasons {
    ($($name:ident $text:literal,)*) => {
        /// Why a guard failed. The wording is V8's where it has one, since tools parse it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Reason {
            $($name),*
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn text(self) -> &'static str {
                [$($text),*][self as usize]
            }
        }
    };
}

reasons! {
    NoCallFeedback "Insufficient type feedback for call",
    NoConstructFeedback "Insufficient type feedback for construct",
    NoBinaryFeedback "Insufficient type feedback for binary operation",
    NoUnaryFeedback "Insufficient type feedback for unary operation",
    NoCompareFeedback "Insufficient type feedback for compare operation",
    NoNamedFeedback "Insufficient type feedback for generic named access",
    NoKeyedFeedback "Insufficient type feedback for generic keyed access",
    NoGlobalFeedback "Insufficient type feedback for generic global access",
    NoLiteralFeedback "Insufficient type feedback for literal",
    Countdown "deopt every n times",
    PrepareForOsr "prepare for on stack replacement (OSR)",
    WrongShape "wrong map",
    WrongCallTarget "wrong call target",
    WrongFeedbackCell "wrong feedback cell",
    WrongName "wrong name",
    WrongValue "wrong value",
    WrongInstanceType "wrong instance type",
    Smi "Smi",
    NotASmi "not a Smi",
    NotInt32 "not int32",
    NotANumber "not a Number",
    NotANumberOrOddball "not a Number or Oddball",
    NotAString "not a String",
    NotASymbol "not a Symbol",
    NotAnObject "not a JavaScript object",
    Overflow "overflow",
    MinusZero "minus zero",
    DivisionByZero "division by zero",
    LostPrecision "lost precision",
    LostPrecisionOrNan "lost precision or NaN",
    OutOfBounds "out of bounds",
    Hole "hole",
    CouldNotGrowElements "failed to grow elements store",
}

impl Reason {
    /// Whether the code is thrown away for it.
    pub fn discards(self) -> bool {
        !matches!(self, Self::Countdown | Self::PrepareForOsr)
    }

    /// Whether the code reached a bytecode that had never run. Running it is the whole cure, but
    /// if it throws every time it may leave no feedback, so these count as failures too.
    pub fn is_soft(self) -> bool {
        (self as u8) < Self::Countdown as u8
    }
}
