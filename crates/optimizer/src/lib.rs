//! The optimising tiers: from bytecode and feedback to machine code. Internal to Upshift.
//!
//! The `builder` optimises as it makes the graph, on the isolate's thread, and that is all that
//! the mid tier does. The `top` tier's phases follow. They and the back end need no heap, and run
//! in the background.

#![forbid(unsafe_code)]

mod builder;
mod dead_code;
mod effects;
mod function;
mod heap;
mod ranges;
mod scoped;
mod top;
mod types;

use upshift_abi::optimized::{Listing, Options, Prepared, Request, Tier};
use upshift_abi::view::HeapView;
use upshift_ir::{Blame, Constant, Graph};

pub use top::reducer_names;

/// The runtime's [`upshift_abi::optimized::Optimizer`].
pub fn optimize(view: &dyn HeapView, request: &Request) -> Prepared {
    let builder::Built {
        graph,
        heap,
        failed_loops,
        fact_sites,
        inlinings,
    } = builder::build(view, request);
    let mut job = Job {
        tier: request.tier,
        options: request.options.clone(),
        graph,
        failed_loops,
    };

    // Only this thread can name the constants, so it runs the phases if they are to be printed.
    let mut listings = Vec::new();
    let notes = job.options.notes;
    if notes.ir {
        let name = |constant| match constant {
            Constant::Young(index) => heap.describe(heap.constants[index as usize]),
            Constant::Tagged(tagged) => heap.describe(tagged),
            other => format!("{other:?}"),
        };
        job.run_phases(&mut |phase, graph| {
            listings.push(Listing {
                phase,
                text: graph.to_text(&name),
                blocks: if notes.graphs {
                    graph.to_blocks(&name)
                } else {
                    Vec::new()
                },
            })
        });
    }

    let (constants, facts) = heap.into_parts();
    let finish = move |table| {
        if !notes.ir {
            job.run_phases(&mut |_, _| {});
        }
        let mut compiled = upshift_backend::generate(&job.graph, table, job.tier, &job.options);
        compiled.ir = listings;
        compiled
    };
    Prepared {
        constants,
        facts,
        fact_sites,
        inlinings,
        finish: Box::new(finish),
    }
}

struct Job {
    tier: Tier,
    options: Options,
    graph: Graph,
    failed_loops: Vec<Blame>,
}

impl Job {
    /// `observe` sees the graph after each phase.
    fn run_phases(&mut self, observe: &mut dyn FnMut(&'static str, &Graph)) {
        let mut finish_phase = |phase, graph: &mut Graph| {
            dead_code::remove(graph);
            if self.options.verify
                && let Err(fault) = upshift_ir::verify(graph)
            {
                panic!("invalid IR after the {phase} phase: {fault}");
            }
            observe(phase, graph);
        };
        finish_phase("building", &mut self.graph);
        if self.tier == Tier::Top {
            for phase in &top::PHASES {
                if phase.run(
                    &mut self.graph,
                    &self.failed_loops,
                    &self.options.disabled_reducers,
                ) {
                    finish_phase(phase.name, &mut self.graph);
                }
            }
        }
    }
}
