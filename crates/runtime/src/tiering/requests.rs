//! Tiering on request, for the natives with which tests steer a function through the tiers.

use upshift_abi::stub::Stub;

use super::Tier;
use crate::cache::Slot;
use crate::execution::frames::Running;
use crate::{ClosureSite, Code, Isolate, JsResult, Value};

const AT_CALL: usize = 0;
const AT_LOOP: usize = 1;

/// These take a function that is written in JavaScript.
impl ClosureSite {
    /// Gives it its bytecode and its feedback vector.
    pub fn prepare(self, isolate: &Isolate) -> JsResult<()> {
        match self.vector() {
            Some(_) => Ok(()),
            None => self.prepare_first_call(isolate),
        }
    }

    pub fn compile_baseline(self, isolate: &Isolate) -> JsResult<()> {
        self.prepare(isolate)?;
        if isolate.may_generate_code()
            && isolate.options.tiers.baseline
            && self.tiers(isolate).baseline.is_none()
        {
            isolate.queue_for_baseline(self, 0);
            isolate.compile_baseline_batch();
        }
        Ok(())
    }

    pub fn optimize_on_next_call(self, isolate: &Isolate, tier: Tier) {
        self.tiers(isolate).requested[AT_CALL] = Some(tier);
        self.enter_through(isolate, Stub::FirstCall);
    }

    pub fn optimize_at_next_loop(self, isolate: &Isolate) {
        self.tiers(isolate).requested[AT_LOOP] = Some(Tier::Top);
        if let Some(vector) = self.vector() {
            vector.set_budget(0);
            vector.set_mid_budget(0);
        }
    }

    pub fn never_optimize(self, isolate: &Isolate) {
        self.tiers(isolate).is_unoptimizable = true;
    }

    pub fn is_never_optimized(self, isolate: &Isolate) -> bool {
        self.tiers(isolate).is_unoptimizable
    }

    /// Discards its optimised code, and deoptimises the frames that are in any.
    pub fn deoptimize(self, isolate: &Isolate) {
        let running = isolate.frames().filter(|frame| frame.site() == Some(self));
        let running = running.filter_map(|frame| match frame.running(isolate, self) {
            Running::Optimized { code, .. } => Some(code.owner),
            _ => None,
        });
        let installed = self.optimized().map(|code| code.as_value().tagged());
        let invalid: Vec<_> = running.chain(installed).collect();
        for &code in &invalid {
            let code: Code = isolate.value(code).expect();
            if code.is_discarded() == 0 {
                isolate.discard(code);
            }
        }
        isolate.redirect_frames(&invalid);
    }

    /// The tier that its next call would run in, had nothing been requested.
    pub fn active_tier(self, isolate: &Isolate) -> Tier {
        match self.optimized() {
            Some(code) => code.tier(),
            None if self.tiers(isolate).baseline.is_some() => Tier::Baseline,
            None => Tier::Interpreter,
        }
    }

    pub fn requested_tier(self, isolate: &Isolate) -> Option<Tier> {
        self.tiers(isolate).requested[AT_CALL]
    }

    /// The tier of its newest frame, if it has one.
    pub fn running_tier(self, isolate: &Isolate) -> Option<Tier> {
        let frame = isolate.frames().find(|frame| frame.site() == Some(self))?;
        Some(match frame.running(isolate, self) {
            Running::Optimized { code, .. } => isolate.value(code.owner).expect::<Code>().tier(),
            Running::Baseline { .. } => Tier::Baseline,
            _ => Tier::Interpreter,
        })
    }
}

impl Isolate {
    /// The highest tier that is allowed, up to the one that was asked for.
    fn take_request(&self, site: ClosureSite, when: usize) -> Option<Tier> {
        let requested = site.tiers(self).requested[when].take()?;
        [requested, Tier::Mid]
            .into_iter()
            .find(|&tier| site.may_reach(self, tier))
    }

    /// The function is being called, through `Stub::FirstCall`.
    pub(crate) fn serve_call_request(&self, site: ClosureSite, function: Value) {
        if let Some(tier) = self.take_request(site, AT_CALL) {
            self.optimize(tier, function, None, true);
        }
        self.enter_best_code(site);
    }

    pub(super) fn serve_loop_request(&self, site: ClosureSite, slot: Slot, header: u32) {
        if let Some(tier) = self.take_request(site, AT_LOOP) {
            self.optimize(tier, self.running_closure(), Some((slot, header)), true);
        }
    }
}
