//! When to tier up.
//!
//! Returns and back edges spend a budget, in bytes of bytecode run. Each budget is a multiple of
//! the function's size, so that a compilation is paid for by time that has been spent already.

use std::cell::RefMut;

use upshift_abi::feedback::PAYLOAD;
use upshift_abi::frame;

use super::{FunctionTiers, Tier};
use crate::cache::Slot;
use crate::{ClosureSite, Code, Event, FeedbackVector, Isolate, Value};

// Budgets, in whole runs of the function.
const UNTIL_BASELINE: i32 = 8;
const UNTIL_BATCH_IS_FORCED: i32 = 30;
const UNTIL_MID: i32 = 600;
/// When there is no mid tier.
const UNTIL_TOP_DIRECTLY: i32 = 4000;
/// Mid-tier code is nearly as fast as the top tier's, so it takes far longer to pay for that.
const UNTIL_TOP: i32 = 10_000;
/// The part of the top tier's work that does not depend on the function, as bytes of bytecode.
const TOP_OVERHEAD: i32 = 400;
/// Feedback must have been still for this long.
const UNTIL_SETTLED: i32 = 250;
const UNTIL_REOPTIMIZED: i32 = 400;
/// A deoptimisation after this is no longer part of warming up.
const UNTIL_CODE_HAS_SETTLED: i32 = 1000;
/// How often a function looks whether it is stuck in a loop, while it is being optimised.
const UNTIL_NEXT_LOOK: i32 = 20;

/// A program with a few hot functions gains by optimising them soon. One with thousands of warm
/// ones would spend more on building graphs than they save. So the waits for the mid tier grow by
/// one more of themselves after this many optimisations, until they have paid for the compilation.
const JOBS_PER_PATIENCE: u32 = 24;
const MOST_PATIENCE: u32 = 7;
/// The part of the mid tier's work that does not depend on the function, as bytes of bytecode.
const MID_OVERHEAD: i32 = 150;

/// Each of a function's discards doubles the wait after this many.
const DISCARDS_PER_DOUBLING: u32 = 2;
/// Counts as part of every function's size, as the cost of a call does.
const CALL_OVERHEAD: i32 = 16;
const LARGEST_OPTIMIZED_BYTECODE: usize = 200_000;
const LARGEST_TOP_BYTECODE: usize = 60_000;
const NEVER: i32 = 1 << 30;

/// What happens when the budget next runs out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    JoinBatch,
    ForceBatch,
    Optimize,
    /// Only a frame that is stuck in a loop spends any more.
    EnterLoop,
}

impl ClosureSite {
    pub(super) fn tiers(self, isolate: &Isolate) -> RefMut<'_, FunctionTiers> {
        self.function_data(isolate).tiers.borrow_mut()
    }

    pub(crate) fn note_caught(self, isolate: &Isolate, handler: u32) {
        let caught = &mut self.tiers(isolate).caught;
        if !caught.contains(&handler) {
            caught.push(handler);
        }
    }

    /// Whether the options and the function's size let it reach a tier that optimises.
    pub(super) fn may_reach(self, isolate: &Isolate, tier: Tier) -> bool {
        let options = &isolate.options.tiers;
        let (is_enabled, largest) = match tier {
            Tier::Top => (options.top, LARGEST_TOP_BYTECODE),
            _ => (options.mid, LARGEST_OPTIMIZED_BYTECODE),
        };
        is_enabled
            && isolate.may_generate_code()
            && self.bytecode_size(isolate) <= options.most_optimized_size.unwrap_or(largest)
            && !self.tiers(isolate).is_unoptimizable
    }

    fn bytecode_size(self, isolate: &Isolate) -> usize {
        self.bytecode(isolate)
            .map_or(0, |bytecode| bytecode.code.len())
    }

    fn budget(self, isolate: &Isolate, runs: i32) -> i32 {
        let size = (self.bytecode_size(isolate) as i32).saturating_add(CALL_OVERHEAD);
        if isolate.options.tiers.eager {
            size / 4
        } else {
            size.saturating_mul(runs).min(NEVER)
        }
    }
}

impl Isolate {
    fn patience(&self) -> u32 {
        match self.options.tiers.eager {
            true => 0,
            false => (self.tiering.started_jobs.get() / JOBS_PER_PATIENCE).min(MOST_PATIENCE),
        }
    }

    /// What so much patience adds to a wait of some runs.
    fn further_budget(&self, site: ClosureSite, runs: i32, patience: u32) -> i32 {
        let size = (site.bytecode_size(self) as i32).saturating_add(MID_OVERHEAD);
        size.saturating_mul(runs * patience as i32).min(NEVER - 1)
    }

    fn patient_budget(&self, site: ClosureSite, runs: i32) -> i32 {
        (site.budget(self, runs) + self.further_budget(site, runs, self.patience())).min(NEVER)
    }

    pub(crate) fn first_budget(&self, site: ClosureSite) -> i32 {
        site.budget(self, UNTIL_BASELINE)
    }

    /// Puts optimisation off while a function's caches are still changing.
    pub(crate) fn feedback_changed(&self, vector: FeedbackVector) {
        let site = vector.site();
        if site.tiers(self).stage == Stage::Optimize && !self.options.tiers.eager {
            vector.set_budget(
                vector
                    .budget()
                    .max(self.patient_budget(site, UNTIL_SETTLED)),
            );
        }
    }

    /// Starts the wait before a function whose code was discarded is optimised again.
    pub(super) fn back_off(&self, site: ClosureSite) {
        let mut tiers = site.tiers(self);
        tiers.discards += 1;
        tiers.patience = self.patience();
        tiers.stage = Stage::Optimize;
        let doublings = (tiers.discards / DISCARDS_PER_DOUBLING).min(20);
        tiers.owed = self
            .patient_budget(site, UNTIL_REOPTIMIZED)
            .saturating_mul(1 << doublings)
            .min(NEVER);
        // The first back edge then takes a deoptimised frame on to baseline code.
        site.vector().expect("the function has run").set_budget(0);
    }

    /// `at_loop` has the slot and the header of the loop that spent the last of the budget.
    pub(crate) fn spend_budget(&self, vector: FeedbackVector, at_loop: Option<(Slot, u32)>) {
        let site = vector.site();
        let (stage, owed) = {
            let mut tiers = site.tiers(self);
            (tiers.stage, std::mem::take(&mut tiers.owed))
        };
        if owed > 0 {
            return vector.set_budget(owed);
        }
        let options = &self.options.tiers;
        let size = site.bytecode_size(self);
        let (tier, until_optimized) = match options.mid {
            true => (Tier::Mid, UNTIL_MID),
            false => (Tier::Top, UNTIL_TOP_DIRECTLY),
        };
        let (next, runs) = match stage {
            _ if !self.may_generate_code() => (stage, NEVER),
            Stage::JoinBatch if options.baseline => {
                self.queue_for_baseline(site, size);
                if at_loop.is_some() || options.eager {
                    self.compile_baseline_batch();
                }
                if site.tiers(self).baseline.is_some() {
                    (Stage::Optimize, until_optimized)
                } else {
                    (Stage::ForceBatch, UNTIL_BATCH_IS_FORCED)
                }
            }
            Stage::JoinBatch | Stage::ForceBatch => {
                if site.tiers(self).baseline.is_none() {
                    self.compile_baseline_batch();
                }
                (Stage::Optimize, until_optimized)
            }
            _ if !site.may_reach(self, tier) => {
                if size
                    > options
                        .most_optimized_size
                        .unwrap_or(LARGEST_OPTIMIZED_BYTECODE)
                {
                    self.emit(|| Event::NotOptimized {
                        place: self.place(site, None),
                        why: "it has too much bytecode",
                    });
                }
                (stage, NEVER)
            }
            Stage::Optimize if site.tiers(self).patience < self.patience() => {
                let shown = std::mem::replace(&mut site.tiers(self).patience, self.patience());
                return vector.set_budget(self.further_budget(
                    site,
                    UNTIL_MID,
                    self.patience() - shown,
                ));
            }
            Stage::Optimize | Stage::EnterLoop => {
                let closure = self.running_closure();
                let is_called_again = at_loop.is_none() || vector.calls() > 1;
                if is_called_again && site.optimized().is_none() {
                    self.optimize(tier, closure, None, false);
                }
                if at_loop.is_some() && (stage == Stage::EnterLoop || !is_called_again) {
                    self.optimize(tier, closure, at_loop, false);
                }
                (Stage::EnterLoop, UNTIL_NEXT_LOOK)
            }
        };
        site.tiers(self).stage = next;
        vector.set_budget(site.budget(self, runs));
    }

    pub(super) fn running_closure(&self) -> Value {
        let frame = self.frames().find(|frame| frame.site().is_some());
        frame.expect("a function is running").value(frame::FUNCTION)
    }

    /// From now on the loop's back edge leads to the code that was waiting.
    fn open_loop_entry(&self, code: Code, slot: Slot, header: u32) {
        slot.set(Slot::WAITING_CODE, Value::ZERO);
        slot.set(PAYLOAD, code);
        self.emit(|| Event::EnteredLoop {
            place: self.place(code.site(), Some(header)),
        });
    }

    /// What new mid-tier code may spend before the top tier follows.
    pub(super) fn first_mid_budget(&self, site: ClosureSite) -> i32 {
        let size = site.bytecode_size(self) as i32;
        if self.options.tiers.eager {
            return 2 * (size + CALL_OVERHEAD);
        }
        let doublings = (site.tiers(self).discards / DISCARDS_PER_DOUBLING).min(8);
        (size + TOP_OVERHEAD)
            .saturating_mul(UNTIL_TOP << doublings)
            .min(NEVER)
    }

    /// Whether optimised code has done a good deal of work, as far as its budget shows.
    pub(super) fn has_settled(&self, code: Code) -> bool {
        let site = code.site();
        let spent = || {
            let left = site.vector().map_or(0, FeedbackVector::mid_budget);
            self.first_mid_budget(site).saturating_sub(left)
        };
        code.tier() == Tier::Top
            || !site.may_reach(self, Tier::Top)
            || spent() >= site.budget(self, UNTIL_CODE_HAS_SETTLED)
    }

    /// Tells whether the running frame should go back to the interpreter, whose next back edge
    /// then takes it to top-tier code.
    pub(crate) fn spend_mid_budget(
        &self,
        vector: FeedbackVector,
        at_loop: Option<(Slot, u32)>,
    ) -> bool {
        let site = vector.site();
        vector.set_mid_budget(self.first_mid_budget(site) / 8);
        if let Some((slot, header)) = at_loop {
            self.serve_loop_request(site, slot, header);
        }
        let top_code = |slot: Slot, word| {
            slot.get(word)
                .cast::<Code>()
                .filter(|code| code.tier() == Tier::Top)
        };
        let has_loop_code = at_loop.is_some_and(|(slot, _)| {
            top_code(slot, Slot::WAITING_CODE)
                .or(top_code(slot, PAYLOAD))
                .is_some()
        });
        if !has_loop_code && site.may_reach(self, Tier::Top) {
            // Unless new calls come to this code, it is a frame that is stuck in a loop.
            if site
                .optimized()
                .is_some_and(|code| code.tier() == Tier::Mid)
            {
                self.optimize(Tier::Top, self.running_closure(), None, false);
            } else if at_loop.is_some() {
                self.optimize(Tier::Top, self.running_closure(), at_loop, false);
            }
        }
        at_loop.is_some_and(|(slot, header)| {
            if let Some(code) = top_code(slot, Slot::WAITING_CODE) {
                self.open_loop_entry(code, slot, header);
            }
            top_code(slot, PAYLOAD).is_some()
        })
    }

    /// Gives the address at which the running frame should go on with this loop, or 0 to stay.
    pub(crate) fn spend_budget_at_loop(
        &self,
        vector: FeedbackVector,
        slot: Slot,
        header: u32,
    ) -> usize {
        let site = vector.site();
        self.serve_loop_request(site, slot, header);
        if !slot.get(PAYLOAD).is_smi() {
            vector.set_budget(site.budget(self, UNTIL_NEXT_LOOK));
        } else if slot.get(Slot::WAITING_CODE).is_smi() {
            self.spend_budget(vector, Some((slot, header)));
        }
        if let Some(code) = slot.get(Slot::WAITING_CODE).cast::<Code>() {
            self.open_loop_entry(code, slot, header);
            vector.set_budget(site.budget(self, UNTIL_NEXT_LOOK));
            return code.entry();
        }
        site.tiers(self)
            .baseline
            .as_ref()
            .map_or(0, |code| code.address_of_bytecode(header))
    }
}
