//! The mid tier: from bytecode and feedback to optimised code. Internal to Upshift.
//!
//! The [`builder`] does nearly all the optimising as it makes the graph, on the isolate's thread.
//! Removing [`dead_code`] and the back end need no heap, and run in the background.

#![forbid(unsafe_code)]

mod builder;
mod dead_code;
mod function;
mod heap;
mod types;

use upshift_abi::optimized::{Prepared, Request};
use upshift_abi::view::HeapView;
use upshift_ir::{Constant, Graph};

/// The runtime's [`upshift_abi::optimized::Optimizer`].
pub fn optimize(view: &dyn HeapView, request: &Request) -> Prepared {
    let options = request.options;
    let (mut graph, heap) = builder::build(view, request);
    let check = move |graph: &Graph| {
        if let Some(Err(fault)) = options.verify.then(|| upshift_ir::verify(graph)) {
            panic!("invalid IR: {fault}");
        }
    };
    check(&graph);
    let ir = options.print_ir.then(|| {
        dead_code::remove(&mut graph);
        graph.to_text(&|constant| match constant {
            Constant::Young(index) => heap.describe(heap.constants[index as usize]),
            Constant::Tagged(tagged) => heap.describe(tagged),
            other => format!("{other:?}"),
        })
    });
    let (constants, facts) = heap.into_parts();
    let finish = move |table| {
        dead_code::remove(&mut graph);
        check(&graph);
        let mut compiled = upshift_backend::generate(&graph, table, options.deopt_countdown);
        compiled.ir = ir;
        compiled
    };
    Prepared {
        constants,
        facts,
        finish: Box::new(finish),
    }
}
