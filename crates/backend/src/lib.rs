//! The back end of both optimising tiers: from a graph to machine code. Internal to Upshift.
//!
//! `schedule` orders the blocks and finds where each value is used. Then each operation in turn
//! asks an `allocator` for its inputs and its result, and `emit` writes its code. Slow paths
//! and `exits` follow the body, so what usually runs is straight and dense.

#![forbid(unsafe_code)]

mod allocator;
mod emit;
mod exits;
mod schedule;

use upshift_abi::Tagged;
use upshift_abi::optimized::{Compiled, Options, Origin, Tier};
use upshift_ir::{Graph, Value};
use upshift_masm::{CpuFeatures, Label, MacroAssembler};

use allocator::forward::Allocator;
use allocator::global::Global;
use exits::Exits;
use schedule::Schedule;

/// Beyond so many operations, backtracking takes more than its share of time.
const MOST_GLOBALLY_ALLOCATED: usize = 100_000;

/// `constants` is the old array that young constants are loaded from.
pub fn generate(graph: &Graph, constants: Tagged, tier: Tier, options: &Options) -> Compiled {
    let schedule = Schedule::new(graph);
    let new_generator = || {
        let mut masm =
            MacroAssembler::with_capacity(CpuFeatures::detect(), graph.operation_count() * 16);
        Generator {
            graph,
            schedule: &schedule,
            labels: (0..graph.block_count()).map(|_| masm.new_label()).collect(),
            masm,
            allocator: Allocator::new(graph),
            global: None,
            exits: Exits::default(),
            slow_paths: Vec::new(),
            stack_resets: Vec::new(),
            current: Value::NONE,
            origins: options.notes.origins.then(Vec::new),
            constants,
            deopt_countdown: options.deopt_countdown,
        }
    };
    let mut generator = new_generator();
    if tier == Tier::Top && graph.operation_count() <= MOST_GLOBALLY_ALLOCATED {
        generator.emit_as_allocated(new_generator().record(), options.verify);
    } else {
        generator.emit_in_one_sweep(options.verify);
    }
    generator.finish()
}

/// Code that is emitted after the body.
type SlowPath<'a> = Box<dyn FnOnce(&mut Generator<'a>) + 'a>;

struct Generator<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    masm: MacroAssembler,
    allocator: Allocator,
    /// In the top tier. It answers in place of `allocator`.
    global: Option<Global>,
    exits: Exits,
    /// For each block.
    labels: Vec<Label>,
    slow_paths: Vec<SlowPath<'a>>,
    /// The ends of the instructions that need the frame's size, which is known last.
    stack_resets: Vec<Label>,
    /// The operation that is being emitted.
    current: Value,
    /// Where the code of each bytecode starts, if that is to be noted.
    origins: Option<Vec<(Label, Option<Origin>)>>,
    constants: Tagged,
    deopt_countdown: bool,
}

impl<'a> Generator<'a> {
    /// Gives the label of some code that goes out of line.
    fn slow_path(&mut self, emit: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.masm.new_label();
        if self.is_recording() {
            return label;
        }
        let owner = self.current;
        self.slow_paths.push(Box::new(move |generator| {
            generator.note_origin(owner);
            generator.masm.bind(label);
            emit(generator);
        }));
        label
    }

    /// The code that follows is for this operation, or for none.
    #[inline]
    fn note_origin(&mut self, value: Value) {
        if let Some(origins) = &mut self.origins {
            let blame = value.is_some().then(|| self.graph.operation(value).origin);
            let origin = blame.map(|blame| (blame.site, blame.offset));
            if origins.last().is_none_or(|&(_, last)| last != origin) {
                origins.push((self.masm.here(), origin));
            }
        }
    }

    fn finish(mut self) -> Compiled {
        while !self.slow_paths.is_empty() {
            for emit in std::mem::take(&mut self.slow_paths) {
                emit(&mut self);
            }
        }
        self.note_origin(Value::NONE);
        self.emit_exits();
        let frame_size = self.frame_size();
        let mut assembled = self.masm.finish();
        for label in self.stack_resets {
            MacroAssembler::patch_stack_reset(&mut assembled, label, frame_size);
        }
        let origins = self.origins.into_iter().flatten();
        Compiled {
            origins: origins
                .map(|(label, origin)| (assembled.offset_of(label), origin))
                .collect(),
            ..self.exits.into_compiled(assembled, frame_size)
        }
    }
}
