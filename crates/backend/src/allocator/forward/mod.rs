//! The mid tier's register allocator, which runs as the code is emitted.
//!
//! A live value is in a register, in its stack slot, or in both. It is stored only when it is
//! evicted or a call comes, so a path without calls pays nothing for one that has them. The value
//! to evict is the one whose next use is furthest off. [`edges`] reconciles paths where they meet.

mod checker;
mod edges;
mod walk;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use upshift_ir::{BlockId, Graph, Value};

use super::moves::Place;
use super::units::{UNITS, Unit, Units};
use crate::Generator;
use crate::schedule::Position;
use checker::Step;

/// What the registers hold at one point.
#[derive(Clone)]
pub struct Registers {
    holds: [Value; UNITS],
    /// The last use of what each holds; it is free after that.
    until: [Position; UNITS],
    /// Those whose values are not in their slots.
    dirty: Units,
}

impl Registers {
    pub const EMPTY: Self = Self {
        holds: [Value::NONE; UNITS],
        until: [0; UNITS],
        dirty: Units(0),
    };

    fn put(&mut self, unit: Unit, value: Value, until: Position, is_dirty: bool) {
        self.holds[unit.index()] = value;
        self.until[unit.index()] = until;
        self.dirty.set(unit, is_dirty);
    }

    fn clear(&mut self, unit: Unit) {
        self.put(unit, Value::NONE, 0, false);
    }

    fn live_at(&self, position: Position) -> Units {
        let bits = self.until.iter().enumerate();
        Units(bits.fold(0, |set, (index, &until)| {
            set | u64::from(until >= position) << index
        }))
    }
}

pub struct Allocator {
    pub registers: Registers,
    pub position: Position,
    pub enclosing_loop: Option<usize>,
    /// For each value, where it was last put; it is there if `registers` agrees.
    homes: Vec<Option<Unit>>,
    /// For each phi, the register that it starts in.
    phi_homes: Vec<Option<Unit>>,
    /// For each value, its offset from the frame pointer, or 0.
    slots: Vec<i32>,
    /// The slots, by when they fall free.
    taken_slots: BinaryHeap<Reverse<(Position, i32)>>,
    pub lowest_slot: i32,
    /// The registers that the current operation uses.
    locked: Units,
    result: Option<Unit>,
    /// For each block that an emitted one leads to, the registers that it starts with.
    entries: Vec<Option<Box<Registers>>>,
    /// For the checker, if it is to run.
    steps: Option<RefCell<Vec<Step>>>,
}

impl Allocator {
    pub fn new(graph: &Graph) -> Self {
        let values = graph.operation_count() + graph.constant_count();
        Self {
            registers: Registers::EMPTY,
            position: 1,
            enclosing_loop: None,
            homes: vec![None; values],
            phi_homes: vec![None; graph.operation_count()],
            slots: vec![0; graph.operation_count()],
            taken_slots: BinaryHeap::new(),
            lowest_slot: super::fixed_frame_bottom(graph),
            locked: Units(0),
            result: None,
            entries: vec![None; graph.block_count()],
            steps: None,
        }
    }
}

impl Generator<'_> {
    pub fn unit_of(&self, value: Value) -> Option<Unit> {
        let home = self.allocator.homes[self.schedule.id(value)]?;
        (self.allocator.registers.holds[home.index()] == value).then_some(home)
    }

    /// Where a value can be read from now.
    pub(super) fn forward_place(&self, value: Value) -> Place {
        let place = match (self.unit_of(value), self.graph.as_constant(value)) {
            (Some(unit), _) => unit.place(),
            (None, Some(constant)) => Place::Constant(constant),
            (None, None) => {
                let slot = self.allocator.slots[value.index()];
                assert_ne!(slot, 0, "{value:?} is nowhere");
                Place::Slot(slot)
            }
        };
        self.note(|| Step::Read(value, place));
        place
    }

    fn slot_for(&mut self, value: Value) -> i32 {
        let allocator = &mut self.allocator;
        if allocator.slots[value.index()] == 0 {
            let slot = match allocator.taken_slots.peek() {
                Some(&Reverse((until, slot))) if until < allocator.position => {
                    allocator.taken_slots.pop();
                    slot
                }
                _ => {
                    allocator.lowest_slot -= 8;
                    allocator.lowest_slot
                }
            };
            let until = self.schedule.last_use(value);
            allocator.taken_slots.push(Reverse((until, slot)));
            allocator.slots[value.index()] = slot;
        }
        allocator.slots[value.index()]
    }

    fn spill(&mut self, unit: Unit) {
        if self.allocator.registers.dirty.has(unit) {
            let slot = self.slot_for(self.allocator.registers.holds[unit.index()]);
            self.emit_move(Place::Slot(slot), unit.place());
            self.allocator.registers.dirty.set(unit, false);
        }
    }

    /// Frees and locks a register that holds nothing that this operation uses in a register.
    pub(super) fn take(&mut self, class: Units) -> Unit {
        let Allocator {
            registers,
            position,
            enclosing_loop,
            locked,
            ..
        } = &self.allocator;
        let candidates = class.without(*locked);
        let mut free = candidates.without(registers.live_at(*position));
        let unit = free.next().unwrap_or_else(|| {
            let cost = |unit: &Unit| {
                let value = registers.holds[unit.index()];
                let next_use = self.schedule.next_use(value, *position, *enclosing_loop);
                let distance = u64::from(next_use - position);
                if registers.dirty.has(*unit) {
                    distance
                } else {
                    distance * 2
                }
            };
            candidates
                .max_by_key(cost)
                .expect("an operation needs few registers")
        });
        if self.allocator.registers.until[unit.index()] >= self.allocator.position {
            self.spill(unit);
        }
        self.note(|| Step::Clobber(unit.place()));
        self.allocator.registers.clear(unit);
        self.allocator.locked.set(unit, true);
        unit
    }

    fn assign(&mut self, unit: Unit, value: Value, is_dirty: bool) {
        let until = self.schedule.last_use(value);
        self.allocator.registers.put(unit, value, until, is_dirty);
        self.allocator.homes[self.schedule.id(value)] = Some(unit);
    }

    pub(super) fn load(&mut self, value: Value) -> Unit {
        if let Some(unit) = self.unit_of(value) {
            self.note(|| Step::Read(value, unit.place()));
            self.allocator.locked.set(unit, true);
            return unit;
        }
        let from = self.place_of(value);
        let unit = self.take(self.class_of(value));
        self.emit_move(unit.place(), from);
        self.assign(unit, value, false);
        unit
    }

    pub(super) fn is_worth_loading(&self, value: Value) -> bool {
        let Allocator {
            registers,
            position,
            locked,
            ..
        } = &self.allocator;
        let free = self
            .class_of(value)
            .without(*locked)
            .without(registers.live_at(*position));
        free.0.count_ones() > 1
            && self.schedule.next_use(value, position + 1, None)
                < self.schedule.next_call(*position)
    }

    /// Picks the register of the phi that the result flows into, or else that of one of `inputs`
    /// that dies here. No other input's register is picked.
    pub(super) fn forward_result(&mut self, inputs: &[Value]) -> Unit {
        let class = self.class_of(self.current);
        let Allocator {
            registers,
            position,
            locked,
            ..
        } = &self.allocator;
        let mut dying = (inputs.iter().filter(|input| input.is_some()))
            .filter_map(|&input| self.unit_of(input))
            .filter(|&unit| class.has(unit) && registers.until[unit.index()] <= *position);
        let phi = self.schedule.phi_of(self.current);
        let wanted = phi
            .is_some()
            .then(|| self.allocator.phi_homes[phi.index()])
            .flatten();
        let is_free = |unit: Unit| !locked.has(unit) && registers.until[unit.index()] < *position;
        let chosen = wanted
            .filter(|&unit| is_free(unit) || dying.clone().any(|other| other == unit))
            .or_else(|| dying.next());
        let unit = chosen.unwrap_or_else(|| self.take(class));
        self.forward_result_in(unit);
        unit
    }

    pub(super) fn forward_result_in(&mut self, unit: Unit) {
        self.allocator.locked.set(unit, true);
        self.allocator.result = Some(unit);
    }

    pub fn result_in_frame(&mut self, offset: i32) {
        self.note(|| Step::Define(self.current, Place::Slot(offset)));
        self.allocator.slots[self.current.index()] = offset;
    }

    pub fn finish_operation(&mut self) {
        self.allocator.locked = Units(0);
        if let Some(unit) = self.allocator.result.take() {
            self.note(|| Step::Define(self.current, unit.place()));
            self.assign(unit, self.current, true);
        }
    }

    /// Stores the values in these registers that outlive the current operation.
    pub(super) fn spill_for_call(&mut self, clobbered: Units) {
        let live = self
            .allocator
            .registers
            .live_at(self.allocator.position + 1);
        Units(live.0 & clobbered.0).for_each(|unit| self.spill(unit));
    }

    pub fn forget(&mut self, clobbered: Units) {
        clobbered.for_each(|unit| self.allocator.registers.clear(unit));
    }

    pub(super) fn forward_after_call(&mut self, clobbered: Units, result: Unit) {
        clobbered.for_each(|unit| self.note(|| Step::Clobber(unit.place())));
        self.forget(clobbered);
        self.forward_result_in(result);
    }

    /// What a slow path of the current operation has to preserve.
    pub(super) fn forward_registers_in_use(&self) -> Units {
        Units(self.allocator.registers.live_at(self.allocator.position).0 | self.allocator.locked.0)
    }

    pub fn restore_registers(&mut self, registers: Registers) {
        for (index, &value) in registers.holds.iter().enumerate() {
            if value.is_some() {
                self.allocator.homes[self.schedule.id(value)] = Some(Unit(index as u8));
            }
        }
        self.allocator.registers = registers;
    }

    pub fn enter_block(&mut self, block: BlockId) {
        self.note(|| Step::Enter(block));
        let info = self.schedule.blocks[block.index()];
        self.allocator.position = info.start;
        self.allocator.enclosing_loop = info.innermost_loop;
        let entry = &mut self.allocator.entries[block.index()];
        let registers = if self.graph.block(block).is_loop_header {
            entry.clone()
        } else {
            entry.take()
        };
        self.restore_registers(registers.map_or(Registers::EMPTY, |registers| *registers));
    }

    /// For a block that has no other predecessor.
    pub fn pass_registers_to(&mut self, block: BlockId) {
        self.note(|| Step::Leave(block, 0, Vec::new()));
        self.allocator.entries[block.index()] = Some(Box::new(self.allocator.registers.clone()));
    }
}
