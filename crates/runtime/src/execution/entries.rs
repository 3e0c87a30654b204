pub(crate) fn install_entries(_: &crate::Isolate) {}
