//! Moving functions between tiers: when to compile, where the code lives, what it depends on, and
//! how its frames are taken back to the interpreter.

mod bailout;
mod baseline;
mod budget;
mod code;
mod deoptimize;
mod dependencies;
mod optimize;
mod requests;
mod view;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use upshift_abi::Tagged;
use upshift_masm::CodeSpace;

pub use baseline::BaselineCompiler;
pub(crate) use code::{CodeKind, MachineCode};
pub(crate) use dependencies::Dependencies;
pub use upshift_abi::optimized::Tier;

#[derive(Clone, Debug)]
pub struct TierOptions {
    pub baseline: bool,
    pub mid: bool,
    pub top: bool,
    /// Map no executable memory, for regular expressions either.
    pub jitless: bool,
    /// Optimise on the isolate's own thread, so that every run is the same.
    pub predictable: bool,
    /// Tier up after a call or two.
    pub eager: bool,
    pub inlining: bool,
    /// The names of the top tier's reducers to leave out.
    pub disabled_reducers: Vec<String>,
    /// Make every Nth guard fail.
    pub deopt_every_n_times: Option<u32>,
    /// In place of the tiers' own limits on the bytecode of a function to inline, and to optimise.
    pub most_inlined_size: Option<u32>,
    pub most_optimized_size: Option<usize>,
    /// Is told why, if the system refuses executable memory. That happens at most once.
    pub on_refusal: Option<fn(&std::io::Error)>,
}

impl Default for TierOptions {
    fn default() -> Self {
        Self {
            baseline: true,
            mid: true,
            top: true,
            jitless: false,
            predictable: false,
            eager: false,
            inlining: true,
            disabled_reducers: Vec::new(),
            deopt_every_n_times: None,
            most_inlined_size: None,
            most_optimized_size: None,
            on_refusal: None,
        }
    }
}

/// An isolate's part.
#[derive(Default)]
pub(crate) struct Tiering {
    /// By their first addresses. They are dropped before their space.
    code: RefCell<BTreeMap<usize, Arc<MachineCode>>>,
    space: RefCell<CodeSpace>,
    /// The system refused executable memory, so everything stays in the interpreter.
    is_refused: Cell<bool>,
    /// Sites that wait for the next batch of baseline code, and the size of their bytecode.
    batch: RefCell<(Vec<Tagged>, usize)>,
    jobs: optimize::Jobs,
    started_jobs: Cell<u32>,
    /// Counts the facts that have stopped being true.
    failed_facts: Cell<u32>,
    /// Frames of discarded code, by frame pointer, with the return addresses that they had.
    redirected: RefCell<BTreeMap<usize, usize>>,
    /// The frames that the deoptimiser has built, until `Stub::Resume` copies them.
    rebuilt: RefCell<Vec<u64>>,
}

impl Tiering {
    pub fn new(options: &TierOptions) -> Self {
        let mut tiering = Self::default();
        tiering.space.get_mut().on_refusal = options.on_refusal;
        tiering
    }
}

/// A function's part.
#[derive(Default)]
pub(crate) struct FunctionTiers {
    baseline: Option<Arc<MachineCode>>,
    stage: budget::Stage,
    /// More budget to spend before the next decision.
    owed: i32,
    /// Whether code for its entry, and for a loop, is being compiled.
    is_compiling: [bool; 2],
    is_unoptimizable: bool,
    /// What a script has asked for, at the next call and at the next back edge.
    requested: [Option<Tier>; 2],
    discards: u32,
    /// How much of the isolate's patience its wait has included.
    patience: u32,
    /// How often guards have failed, by bytecode offset.
    failures: FxHashMap<u32, u32>,
    /// The handlers that an exception has reached.
    caught: Vec<u32>,
}
