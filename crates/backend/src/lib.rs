//! The mid tier's back end: from a graph to machine code in one forward sweep. Internal to Upshift.
//!
//! [`schedule`] orders the blocks and finds where each value is used. Then each operation in turn
//! asks the [`allocator`] for its inputs and its result, and [`emit`] writes its code. Slow paths
//! and [`exits`] follow the body, so what usually runs is straight and dense.

#![forbid(unsafe_code)]

mod allocator;
mod emit;
mod exits;
mod schedule;

use upshift_abi::Tagged;
use upshift_abi::optimized::Compiled;
use upshift_ir::{Graph, Value};
use upshift_masm::{CpuFeatures, Label, MacroAssembler};

use allocator::Allocator;
use exits::Exits;
use schedule::Schedule;

/// `constants` is the old array that young constants are loaded from.
pub fn generate(graph: &Graph, constants: Tagged, deopt_countdown: bool) -> Compiled {
    let schedule = Schedule::new(graph);
    let mut masm =
        MacroAssembler::with_capacity(CpuFeatures::detect(), graph.operation_count() * 16);
    let mut generator = Generator {
        graph,
        schedule: &schedule,
        labels: (0..graph.block_count()).map(|_| masm.new_label()).collect(),
        masm,
        allocator: Allocator::new(graph),
        exits: Exits::default(),
        slow_paths: Vec::new(),
        stack_resets: Vec::new(),
        current: Value::NONE,
        constants,
        deopt_countdown,
    };
    generator.emit_body();
    generator.finish()
}

/// Code that is emitted after the body.
type SlowPath<'a> = Box<dyn FnOnce(&mut Generator<'a>) + 'a>;

struct Generator<'a> {
    graph: &'a Graph,
    schedule: &'a Schedule,
    masm: MacroAssembler,
    allocator: Allocator,
    exits: Exits,
    /// For each block.
    labels: Vec<Label>,
    slow_paths: Vec<SlowPath<'a>>,
    /// The ends of the instructions that need the frame's size, which is known last.
    stack_resets: Vec<Label>,
    /// The operation that is being emitted.
    current: Value,
    constants: Tagged,
    deopt_countdown: bool,
}

impl<'a> Generator<'a> {
    /// Gives the label of some code that goes out of line.
    fn slow_path(&mut self, emit: impl FnOnce(&mut Self) + 'a) -> Label {
        let label = self.masm.new_label();
        self.slow_paths.push(Box::new(move |generator| {
            generator.masm.bind(label);
            emit(generator);
        }));
        label
    }

    fn finish(mut self) -> Compiled {
        while !self.slow_paths.is_empty() {
            for emit in std::mem::take(&mut self.slow_paths) {
                emit(&mut self);
            }
        }
        self.emit_exits();
        let frame_size = self.allocator.frame_size();
        let mut assembled = self.masm.finish();
        for label in self.stack_resets {
            assembled.patch_stack_reset(label, frame_size);
        }
        self.exits.into_compiled(assembled, frame_size)
    }
}
