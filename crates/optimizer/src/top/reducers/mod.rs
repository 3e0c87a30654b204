//! The reducers, one to a file.

mod addressing;
mod allocations;
mod branches;
mod fetching;
mod folding;
mod loads;
mod numbering;
mod ranges;
mod selection;

use upshift_abi::immortal::{FALSE, TRUE};
use upshift_ir::{Constant, Op, Value};

pub use addressing::ADDRESSING;
pub use allocations::{ALLOCATIONS, Allocations, BARRIERS};
pub use branches::BRANCHES;
pub use fetching::{FETCHING, fetch_inputs};
pub use folding::FOLDING;
pub use loads::LOADS;
pub use numbering::NUMBERING;
pub use ranges::RANGES;
pub use selection::SELECTION;

use super::assembler::{Assembler, Node};

pub struct Reducer {
    pub name: &'static str,
    /// Gives what stands for an operation, unless that should go on down the stack. An integer
    /// keeps its signedness, which the deoptimiser relies on.
    pub reduce: fn(&mut Assembler, Node) -> Option<Value>,
    /// Sees each operation that is appended, with its result. The outcome of a branch comes as a
    /// guard.
    pub learn: fn(&mut Assembler, Node, Value),
}

fn learn_nothing(_: &mut Assembler, _: Node, _: Value) {}

/// What stands for a test, a guard or a branch whose answer is known. A guard that fails stays.
fn answered(assembler: &mut Assembler, op: Op, answer: bool) -> Option<Value> {
    match op {
        Op::Guard(_, outcome, _) => (answer == outcome).then_some(Value::NONE),
        Op::Test(_, outcome) => {
            let boolean = if answer == outcome { TRUE } else { FALSE };
            Some(assembler.graph.constant(Constant::Tagged(boolean)))
        }
        Op::TestBit(_, outcome) => Some(assembler.int32((answer == outcome).into())),
        _ => Some(assembler.int32(answer.into())),
    }
}

/// The first `COUNT` inputs, with none for those that are missing.
fn first_inputs<const COUNT: usize>(node: Node) -> [Value; COUNT] {
    std::array::from_fn(|index| node.inputs.get(index).copied().unwrap_or(Value::NONE))
}
