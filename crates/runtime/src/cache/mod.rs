impl crate::Isolate {
    pub(crate) fn clear_stub_caches(&self) {}
}
