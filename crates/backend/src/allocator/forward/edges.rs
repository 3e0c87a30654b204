//! Where paths meet. The first edge to reach a merge decides what its registers hold, and the
//! others move their values to match. A loop's entry decides by what the loop uses.

use smallvec::SmallVec;
use upshift_ir::{BlockId, Constant, Effects, Op, Value};

use super::Registers;
use crate::Generator;
use crate::allocator::moves::{Move, Place};
use crate::allocator::{Unit, Units};
use crate::schedule::{Loop, Position};

/// How many registers of each kind a loop's invariants leave for its own values.
const SPARE_REGISTERS: u32 = 3;

impl Generator<'_> {
    /// The parallel moves for going to a merge from the end of the predecessor with this number.
    pub fn plan_edge(&mut self, to: BlockId, edge: usize) -> Vec<Move> {
        let graph = self.graph;
        let block = graph.block(to);
        let mut target = match self.allocator.entries[to.index()].take() {
            Some(target) => target,
            None => Box::new(self.choose_registers(to, edge)),
        };
        let mut moves = Vec::new();
        let mut kept = Units::default();
        for unit in Units::ALL {
            let value = target.holds[unit.index()];
            if !value.is_some() || !self.flows_into(value, to) {
                continue;
            }
            let source = self.unit_of(value);
            if source.is_none() && value.is_operation() && self.allocator.slots[value.index()] == 0
            {
                // Only a block further on uses it, which this path does not lead to.
                target.clear(unit);
                continue;
            }
            moves.push((unit.place(), self.place_of(value)));
            if let Some(source) = source.filter(|_| !block.is_loop_header) {
                kept.set(source, true);
                if self.allocator.registers.dirty.has(source) {
                    target.dirty.set(unit, true);
                }
            }
        }
        let start = self.schedule.blocks[to.index()].start;
        let registers = &self.allocator.registers;
        for unit in Units(registers.live_at(start).0 & registers.dirty.0).without(kept) {
            let value = self.allocator.registers.holds[unit.index()];
            if self.flows_into(value, to) {
                moves.push((Place::Slot(self.slot_for(value)), unit.place()));
            }
        }
        for phi in graph.phis(to) {
            let place = match self.allocator.phi_homes[phi.index()] {
                Some(unit) => unit.place(),
                None => Place::Slot(self.slot_for(phi)),
            };
            moves.push((place, self.place_of(graph.inputs(phi)[edge])));
        }
        self.allocator.entries[to.index()] = Some(target);
        moves.retain(|(to, from)| to != from);
        moves
    }

    /// False for values that are certainly not defined on every path to the merge.
    fn flows_into(&self, value: Value, merge: BlockId) -> bool {
        let dominator = self.graph.block(merge).dominator.unwrap_or(merge);
        self.schedule.defined(value) <= self.schedule.blocks[dominator.index()].end
    }

    fn choose_registers(&mut self, merge: BlockId, edge: usize) -> Registers {
        let (graph, schedule) = (self.graph, self.schedule);
        let info = schedule.blocks[merge.index()];
        let entered = info
            .innermost_loop
            .filter(|_| graph.block(merge).is_loop_header);
        let entered = entered.map(|index| schedule.loops[index]);
        let next_use = |value| schedule.next_use(value, info.start, info.innermost_loop);

        let mut target = self.allocator.registers.clone();
        for unit in Units::ALL {
            let value = target.holds[unit.index()];
            let stays = target.until[unit.index()] >= info.start
                && self.flows_into(value, merge)
                && match entered {
                    Some(entered) => !entered.always_calls && next_use(value) <= entered.end,
                    None if target.dirty.has(unit) => true,
                    None if value.is_constant() && info.innermost_loop.is_none() => false,
                    None => next_use(value) < schedule.next_call(info.start),
                };
            if !stays {
                target.clear(unit);
            }
        }
        if entered.is_some() {
            target.dirty = Units::default();
        }

        let mut phis: SmallVec<[Value; 8]> = graph.phis(merge).collect();
        phis.sort_by_key(|&phi| next_use(phi));
        let mut homeless = SmallVec::<[Value; 8]>::new();
        for phi in phis {
            let inherited = self.unit_of(graph.inputs(phi)[edge]);
            match inherited.filter(|unit| target.until[unit.index()] == 0) {
                // It would only be stored again, on every turn.
                _ if entered.is_some()
                    && next_use(phi) > schedule.next_call(info.start)
                    && entered.is_some_and(|entered| entered.always_calls) => {}
                Some(unit) => self.settle_phi(&mut target, unit, phi),
                None => homeless.push(phi),
            }
        }
        for phi in homeless {
            let is_phi =
                |value: Value| value.is_operation() && graph.operation(value).block == merge;
            let candidates = self
                .class_of(phi)
                .filter(|unit| !is_phi(target.holds[unit.index()]));
            let urgency = |unit: &Unit| match target.holds[unit.index()] {
                Value::NONE => u64::MAX - u64::from(unit.0),
                value => next_use(value).into(),
            };
            if let Some(unit) = candidates.max_by_key(urgency) {
                self.settle_phi(&mut target, unit, phi);
            }
        }
        if let Some(entered) =
            entered.filter(|entered| entered.is_innermost && !entered.always_calls)
        {
            self.load_invariants(&mut target, entered);
        }
        target
    }

    fn settle_phi(&mut self, target: &mut Registers, unit: Unit, phi: Value) {
        target.put(unit, phi, self.schedule.last_use(phi), true);
        self.allocator.phi_homes[phi.index()] = Some(unit);
    }

    /// Gives free registers to the values from outside that the loop uses most.
    fn load_invariants(&mut self, target: &mut Registers, entered: Loop) {
        let graph = self.graph;
        let mut used = Vec::new();
        for &block in &self.schedule.layout[entered.blocks.0..=entered.blocks.1] {
            for value in graph.live_operations(block) {
                let op = graph.operation(value).op;
                if matches!(op, Op::Phi(_) | Op::Call(_)) || op.effects() == Effects::Describes {
                    continue;
                }
                let inputs = graph.inputs(value).iter().take(2).copied();
                used.extend(inputs.filter(|&input| self.is_worth_keeping(input, entered.start)));
            }
        }
        used.sort_unstable();
        let mut counted: Vec<_> = used
            .chunk_by(|a, b| a == b)
            .map(|run| (run.len(), run[0]))
            .collect();
        counted.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        for (_, value) in counted {
            let free = self.class_of(value).without(target.live_at(1));
            if free.0.count_ones() > SPARE_REGISTERS
                && !target.holds.contains(&value)
                && let Some(unit) = free.last()
            {
                target.put(unit, value, self.schedule.last_use(value), false);
            }
        }
    }

    fn is_worth_keeping(&self, value: Value, loop_start: Position) -> bool {
        match self.graph.as_constant(value) {
            Some(constant) => matches!(
                constant,
                Constant::Float64(_) | Constant::Word(_) | Constant::Young(_)
            ),
            None => value.is_some() && self.schedule.defined(value) < loop_start,
        }
    }
}
