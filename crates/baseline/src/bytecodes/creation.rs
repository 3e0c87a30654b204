//! Closures, literals and arguments objects. Stubs and entries do the work.

use upshift_bytecode::{ConstantIndex, RegisterList};

use crate::prelude::*;

impl<T: Tier> Emitter<T> {
    /// The three arguments that the entries for templates start with.
    fn load_template(&mut self, template: ConstantIndex, slot: Slot) {
        self.load(W64, ARGUMENT_1, in_frame(frame::VECTOR));
        self.load_unsigned(ARGUMENT_2, template.0);
        self.load_slot_address(ARGUMENT_3, slot);
    }

    pub(super) fn create_closure(&mut self, function: ConstantIndex, slot: Slot) {
        self.load_template(function, slot);
        self.load(W64, ARGUMENT_4, in_frame(frame::CONTEXT));
        self.call_stub(Stub::CreateClosure);
    }

    pub(super) fn create_object(
        &mut self,
        template: ConstantIndex,
        values: RegisterList,
        slot: Slot,
    ) {
        self.load_template(template, slot);
        self.load_local_address(ARGUMENT_4, values.first);
        self.load_unsigned(ARGUMENT_5, values.count);
        self.call_stub(Stub::CreateObject);
    }

    pub(super) fn clone_object(&mut self, slot: Slot) {
        self.mov(W64, ARGUMENT_1, ACCUMULATOR);
        self.load_slot_address(ARGUMENT_2, slot);
        self.call_entry(Entry::CloneObject);
    }

    pub(super) fn create_array(&mut self, values: RegisterList, slot: Slot) {
        self.load_slot_address(ARGUMENT_1, slot);
        self.load_local_address(ARGUMENT_2, values.first);
        self.load_unsigned(ARGUMENT_3, values.count);
        self.call_stub(Stub::CreateArray);
    }

    pub(super) fn create_constant_array(&mut self, template: ConstantIndex, slot: Slot) {
        self.load_template(template, slot);
        self.call_stub(Stub::CreateConstantArray);
    }

    pub(super) fn append(&mut self, entry: Entry, array: Local) {
        self.load_local(ARGUMENT_1, array);
        self.mov(W64, ARGUMENT_2, ACCUMULATOR);
        self.call_entry(entry);
    }

    pub(super) fn create_regexp(
        &mut self,
        pattern: ConstantIndex,
        flags: ConstantIndex,
        slot: Slot,
    ) {
        T::constant(self, ARGUMENT_1, pattern);
        T::constant(self, ARGUMENT_2, flags);
        self.load_slot_address(ARGUMENT_3, slot);
        self.call_entry(Entry::CreateRegExp);
    }

    pub(super) fn get_template_object(&mut self, template: ConstantIndex, slot: Slot) {
        let first_time = self.alternative(move |this| {
            this.load_template(template, slot);
            this.call_entry(Entry::GetTemplateObject);
        });
        let address = T::slot(self, slot, ARGUMENT_1);
        self.load_tagged(ACCUMULATOR, address.offset(feedback::PAYLOAD));
        self.branch_if_smi(ACCUMULATOR, first_time);
    }

    fn load_frame_arguments(&mut self) {
        self.lea(W64, ARGUMENT_1, in_frame(frame::FIRST_ARGUMENT));
        self.load(W32, ARGUMENT_2, in_frame(frame::ARGUMENT_COUNT));
    }

    pub(super) fn create_mapped_arguments(&mut self, map: ConstantIndex) {
        self.load_frame_arguments();
        self.load(W64, ARGUMENT_3, in_frame(frame::FUNCTION));
        self.load(W64, ARGUMENT_4, in_frame(frame::CONTEXT));
        self.load_unsigned(ARGUMENT_5, map.0);
        self.call_stub(Stub::CreateMappedArguments);
    }

    pub(super) fn create_unmapped_arguments(&mut self) {
        self.load_frame_arguments();
        self.call_stub(Stub::CreateUnmappedArguments);
    }

    pub(super) fn create_rest_array(&mut self, first: u32) {
        self.load_frame_arguments();
        self.load_unsigned(ARGUMENT_3, first);
        self.call_stub(Stub::CreateRestArray);
    }
}
