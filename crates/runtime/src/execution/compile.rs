use crate::*;
pub(crate) fn counted_size(_: &upshift_bytecode::Bytecode) -> usize {
    0
}
impl ClosureSite {
    pub(crate) fn load_hosted(self, _: &Isolate) {}
}
