use crate::*;
pub type BaselineCompiler = fn();
pub enum Tier {}
#[derive(Clone, Debug, Default)]
pub struct TierOptions {
    pub jitless: bool,
}
#[derive(Default)]
pub(crate) struct Tiering;
#[derive(Default)]
pub(crate) struct FunctionTiers;
#[derive(Default)]
pub(crate) struct Dependencies;
impl Dependencies {
    pub(crate) fn sweep(&mut self, _: impl Fn(u32) -> bool) {}
}
impl Isolate {
    pub(crate) fn invalidate(&self, _: upshift_abi::view::Fact) {}
    pub(crate) fn depend(&self, _: upshift_abi::view::Fact, _: Value) {}
    pub(crate) fn drop_specialized_code(&self, _: ClosureSite) {}
    pub(crate) fn install_finished_code(&self) {}
    pub(crate) fn adjust_pretenuring(&self) {}
    pub(crate) fn record_sample(&self, _: u32, _: bool) {}
    pub(crate) fn trace_collection(&self, _: Collection, _: std::time::Duration) {}
    pub(crate) fn for_each_code_in_use(&self, _: impl FnMut(upshift_abi::Tagged)) {}
    pub(crate) fn sweep_code(&self, _: impl Fn(u32) -> bool) {}
    /// Where regular expressions may put machine code, unless that is turned off.
    pub fn code_space(&self) -> Option<std::cell::RefMut<'_, upshift_masm::CodeSpace>> {
        None
    }
}
