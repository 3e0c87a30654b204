//! What the builder works out once about each function that it compiles or inlines.

use std::sync::Arc;

use upshift_abi::{Tagged, layout};
use upshift_bytecode::{Bytecode, ConstantIndex, Instruction, Liveness, RuntimeFunction, Slot};

use crate::heap::Heap;

pub struct Function {
    pub site: Tagged,
    pub vector: Tagged,
    pub realm: Tagged,
    pub bytecode: Arc<Bytecode>,
    pub liveness: Liveness,
    /// By their headers, and the outer first where two share one.
    pub loops: Vec<Loop>,
    /// Where the last bytecode that reads the actual arguments is.
    pub reads_arguments_at: Option<u32>,
    pub parameter_map: Option<ConstantIndex>,
    pub makes_contexts: bool,
    /// It asks the runtime for something that depends on its own frame.
    pub needs_own_frame: bool,
}

pub struct Loop {
    pub header: u32,
    /// Where its `JumpLoop` starts and ends.
    pub back_edge: u32,
    pub end: u32,
    pub slot: Slot,
    /// For each register, whether the loop writes it.
    pub assigned: Vec<bool>,
    pub is_innermost: bool,
}

impl Function {
    pub fn analyse(heap: &Heap, site: Tagged) -> Option<Self> {
        let (template, bytecode) = heap.function(site)?;
        let vector = Some(heap.field(site, layout::ClosureSite::vector))
            .filter(|vector| !vector.is_smi())?;
        let mut function = Self {
            site,
            vector,
            realm: heap.field(site, layout::ClosureSite::realm),
            needs_own_frame: template.is_async || template.is_generator,
            liveness: Liveness::analyse(&bytecode),
            bytecode,
            loops: Vec::new(),
            reads_arguments_at: None,
            parameter_map: None,
            makes_contexts: false,
        };
        function.scan();
        Some(function)
    }

    fn scan(&mut self) {
        use Instruction::*;
        let file = self.bytecode.registers;
        let mut last_write = vec![None; file.count()];
        for decoded in self.bytecode.instructions() {
            let offset = decoded.offset;
            decoded.instruction.for_each_write(file, |register| {
                last_write[file.index_of(register)] = Some(offset)
            });
            match decoded.instruction {
                JumpLoop { header, slot } => self.loops.push(Loop {
                    slot,
                    header: header.0,
                    back_edge: offset,
                    end: decoded.next_offset,
                    assigned: last_write
                        .iter()
                        .map(|&write| write >= Some(header.0))
                        .collect(),
                    is_innermost: self
                        .loops
                        .last()
                        .is_none_or(|inner| inner.back_edge < header.0),
                }),
                CreateMappedArguments { map } => {
                    (self.reads_arguments_at, self.parameter_map) = (Some(offset), Some(map))
                }
                CreateUnmappedArguments {} | CreateRestArray { .. } => {
                    self.reads_arguments_at = Some(offset);
                }
                CreateContext { .. } | ResumeGenerator { .. } => self.makes_contexts = true,
                CallRuntime { function, .. } => {
                    use RuntimeFunction::*;
                    self.needs_own_frame |= matches!(
                        function,
                        ResolveEval | DynamicImport | ImportMeta | DeleteGlobal
                    );
                }
                _ => {}
            }
        }
        self.loops
            .sort_by_key(|found| (found.header, std::cmp::Reverse(found.back_edge)));
    }

    /// The outermost loop that starts at `header` and ends before `limit`.
    pub fn loop_at(&self, header: u32, limit: u32) -> Option<usize> {
        let first = self.loops.partition_point(|found| found.header < header);
        (first..self.loops.len())
            .take_while(|&index| self.loops[index].header == header)
            .find(|&index| self.loops[index].back_edge < limit)
    }

    /// The offset of a slot's word in the feedback vector.
    pub fn slot_offset(slot: Slot, word: i32) -> i32 {
        layout::FeedbackVector::SIZE + 8 * slot.0 as i32 + word
    }
}
