//! The starts of `for…of` and `for…in`.

use upshift_abi::ElementsKind;
use upshift_abi::feedback::Seen;

use super::Stubs;
use crate::prelude::*;

const OBJECT: Register = ARGUMENT_1;
const SHAPE: Register = ARGUMENT_0;

impl Emitter<Stubs> {
    pub(super) fn test_fast_iterable(&mut self) {
        let (slot, realm, spare) = (ARGUMENT_2, ARGUMENT_3, ARGUMENT_4);
        let generic = self.fallback(Entry::TestFastIterable);
        self.branch_if_smi(OBJECT, generic);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch_unless_type(SHAPE, InstanceType::Array, generic);
        let kind = narrow_field(SHAPE, layout::Shape::elements_byte);
        self.branch(Above, W8, kind, ElementsKind::HoleyAny as u8, generic);
        let properties = narrow_field(SHAPE, layout::Shape::property_count);
        self.branch(NotEqual, W16, properties, 1, generic);
        self.load(W64, realm, in_frame(frame::VECTOR));
        self.load(W32, realm, field(realm, layout::FeedbackVector::realm));
        self.load(
            W32,
            spare,
            narrow_field(realm, layout::Realm::array_prototype),
        );
        let prototype = narrow_field(SHAPE, layout::Shape::prototype);
        self.branch(NotEqual, W32, spare, prototype, generic);
        self.load(
            W32,
            spare,
            narrow_field(realm, layout::Realm::array_iteration),
        );
        self.branch_if_invalid(spare, generic);
        self.or_memory(W32, slot.at(feedback::SEEN), Seen::TRUE.bits());
        self.return_constant(immortal::TRUE);
    }

    pub(super) fn for_in_keys(&mut self) {
        let validity = ARGUMENT_2;
        let generic = self.fallback(Entry::ForInKeys);
        self.branch_unless_object(OBJECT, generic);
        let elements = field(OBJECT, layout::Object::elements);
        self.branch_unless_is(elements, immortal::EMPTY_ARRAY, generic);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.load_tagged(ACCUMULATOR, narrow_field(SHAPE, layout::Shape::key_list));
        self.branch_if_smi(ACCUMULATOR, generic);
        self.load(W32, validity, field(ACCUMULATOR, layout::KeyList::validity));
        self.branch_if_smi(validity, generic);
        self.branch_if_invalid(validity, generic);
        self.ret();
    }
}
