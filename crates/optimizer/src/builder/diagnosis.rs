//! What the builder adds for `--explain`: counters at slow sites, and the bytecode behind each fact.

use upshift_abi::Tagged;
use upshift_abi::view::Fact;
use upshift_ir::{Access, Alias, Barrier, Constant, FloatOp, MemoryType, Op, Value};

use super::Builder;

const COUNTER: Access = Access::new(MemoryType::Float64, 0, Alias::TypedElement);

impl Builder<'_> {
    /// Counts the runs of the current bytecode. No script can see that, so the checkpoint stays.
    pub(super) fn count_runs(&mut self, not_inlined: Option<Tagged>) {
        let counter = self.options.diagnoses.then(|| {
            self.heap
                .counter(self.origin.site, self.origin.offset, not_inlined)
        });
        if let Some(address) = counter.flatten() {
            let (address, one) = (
                self.graph.constant(Constant::Word(address)),
                self.float64(1.0),
            );
            let before = self.append(Op::Load(COUNTER), &[address, Value::NONE, Value::NONE]);
            let after = self.append(Op::Float(FloatOp::Add), &[before, one]);
            self.append(
                Op::Store(COUNTER, Barrier::None),
                &[address, Value::NONE, Value::NONE, after],
            );
        }
    }

    /// Holds the facts since the last call to the bytecode that was being built.
    pub(super) fn attribute_facts(&mut self) {
        if self.options.diagnoses {
            self.fact_origins.resize(self.heap.facts.len(), self.origin);
        }
    }

    pub(super) fn fact_sites(&mut self) -> Vec<(Fact, Tagged, u32)> {
        self.attribute_facts();
        let pairs = self.heap.facts.iter().zip(&self.fact_origins);
        pairs
            .map(|(&fact, origin)| (fact, origin.site, origin.offset))
            .collect()
    }
}
