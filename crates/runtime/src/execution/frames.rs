use crate::*;
pub struct Activation {
    pub site: ClosureSite,
    pub offset: u32,
    pub function: Value,
    pub receiver: Value,
    pub is_construct: bool,
}
impl Isolate {
    pub fn for_each_activation(&self, _: impl FnMut(Activation) -> std::ops::ControlFlow<()>) {}
    pub fn running_site(&self) -> Option<ClosureSite> {
        None
    }
}
