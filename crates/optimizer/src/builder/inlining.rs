//! Inlining. The callee's registers join the caller's in the one state, so its guards, loads and
//! virtual objects are optimised together with the caller's.

use std::rc::Rc;

use upshift_abi::optimized::{Inlining, Tier};
use upshift_abi::translation::Resume;
use upshift_abi::{Tagged, layout};
use upshift_bytecode::Register;
use upshift_ir::Value;

use super::calls::Call;
use super::merges::Join;
use super::{Builder, Flow};
use crate::function::Function;

// Sizes are in bytes of bytecode.
/// No bigger than the code for calling it.
const SMALL_SIZE: u32 = 40;
const HOT_FREQUENCY: f32 = 4.0;
/// Peeling and polymorphism multiply what a byte of bytecode costs, so the graph has a limit too.
const MOST_OPERATIONS: usize = 5000;
/// Beside a bigger function's loop, the cost of calling it is small.
const MOST_SIZE_WITH_LOOPS: u32 = 100;

struct Limits {
    size: u32,
    total_size: u32,
    /// For small functions, and for calls that run many times for each run of the outermost one.
    total_size_when_hot: u32,
    depth: usize,
    /// How often a function may be among its own callers.
    recursion: usize,
    frequency: f32,
}

const MID: Limits = Limits {
    size: 500,
    total_size: 1400,
    total_size_when_hot: 3000,
    depth: 9,
    recursion: 0,
    frequency: 0.15,
};
const TOP: Limits = Limits {
    size: 700,
    total_size: 2000,
    total_size_when_hot: 4000,
    depth: 12,
    recursion: 1,
    frequency: 0.1,
};

impl Builder<'_> {
    pub(super) fn inlining_candidate(&mut self, site: Tagged, call: &Call) -> Option<Rc<Function>> {
        let verdict = self.weigh_inlining(site, call);
        if self.options.notes.inlinings {
            self.inlinings.push(Inlining {
                call: (self.origin.site, self.origin.offset),
                callee: site,
                refusal: verdict.as_ref().err().copied(),
            });
        }
        verdict.ok()
    }

    /// The function to inline, or the reason not to.
    fn weigh_inlining(&mut self, site: Tagged, call: &Call) -> Result<Rc<Function>, &'static str> {
        let refuse_if = |is_so, reason| if is_so { Err(reason) } else { Ok(()) };
        let limits = if self.tier == Tier::Top { TOP } else { MID };
        let callers = self
            .frames
            .iter()
            .filter(|frame| frame.function.site == site);
        refuse_if(!self.options.inlining, "inlining is off")?;
        refuse_if(self.frames.len() >= limits.depth, "the call is too deep")?;
        refuse_if(callers.count() > limits.recursion, "the call is recursive")?;
        refuse_if(call.arguments.len() > 32, "too many arguments")?;

        let (_, bytecode) = self.heap.function(site).ok_or("no bytecode has run")?;
        let size = bytecode.code.len() as u32;
        if size > self.options.most_inlined_size.unwrap_or(limits.size) {
            if self.tier == Tier::Top {
                self.count_runs(Some(site));
            }
            return Err("the function is too large");
        }
        let is_small = size <= SMALL_SIZE;
        if !is_small {
            refuse_if(call.frequency < limits.frequency, "the call is rare")?;
            let is_full = self.graph.operation_count() >= MOST_OPERATIONS;
            refuse_if(is_full, "the graph is too large")?;
        }
        let budget = if is_small || call.frequency >= HOT_FREQUENCY {
            limits.total_size_when_hot
        } else {
            limits.total_size
        };
        refuse_if(self.inlined_size + size > budget, "the budget is spent")?;
        refuse_if(!self.heap.may_inline(site), "it is not to be optimised")?;

        // Entries take the realm from the outermost frame.
        let function = self.analyse(site).filter(|function| {
            !function.needs_own_frame && function.realm == self.function().realm
        });
        let function = function.ok_or("it needs a frame of its own")?;
        let helps_loops =
            |&argument: &Value| self.is_virtual(argument) || self.known_site(argument).is_some();
        let is_left_alone = !function.loops.is_empty()
            && size > MOST_SIZE_WITH_LOOPS
            && !self.heap.is_self_hosted(site)
            && !self.is_virtual(call.callee)
            && !call.arguments.iter().any(helps_loops);
        refuse_if(is_left_alone, "its loop outweighs the call")?;
        Ok(function)
    }

    pub(super) fn inline(&mut self, function: Rc<Function>, call: Call) -> Flow<Value> {
        let size = function.bytecode.code.len() as u32;
        self.inlined_size += size;
        if self.options.notes.origins {
            self.heap.retain(function.site);
        }
        let context = self.load_immutable(call.callee, layout::Function::context);
        let origin = self.origin;
        let caller = self.frames.last_mut().expect("a frame is being built");
        (caller.resume, caller.described) = (call.resume, Value::NONE);
        caller.clear_dead_for(&mut self.state.values[caller.base..], call.resume);

        let file = function.bytecode.registers;
        self.push_frame(function, call.arguments.len() as u32 - 1, call.frequency);
        self.set(Register::CLOSURE, call.callee);
        self.set(Register::NEW_TARGET, call.new_target);
        self.set(Register::CONTEXT, context);
        self.set(Register::THIS, call.arguments[0]);
        for (index, &argument) in (0..).zip(&call.arguments[1..]) {
            let place = self.argument_place(index, file.parameters);
            self.state.values[place] = self.resolve(argument);
        }
        self.build_range(0, size);

        let frame = self.frames.pop().expect("the callee's frame");
        self.origin = origin;
        match call.resume {
            Resume::After => self.finish_bytecode(Join(frame.returns)),
            _ => self.finish(Join(frame.returns)),
        }
    }

    /// Where in the state an inlined call's argument is.
    pub(super) fn argument_place(&self, index: u32, parameters: u32) -> usize {
        let frame = self.frame();
        match index.checked_sub(parameters) {
            None => {
                frame.base
                    + frame
                        .function
                        .bytecode
                        .registers
                        .index_of(Register::parameter(index))
            }
            Some(further) => frame.accumulator() + 1 + further as usize,
        }
    }
}
