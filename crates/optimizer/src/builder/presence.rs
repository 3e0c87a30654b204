//! The `in` operator. Its cache is a load's, and the same plans say whether a key is there.

use upshift_abi::feedback::access;
use upshift_abi::immortal;
use upshift_abi::optimized::Reason;
use upshift_abi::plan::{Action, ElementAccess};
use upshift_abi::stub::Stub;
use upshift_bytecode::Slot;
use upshift_ir::{Callee, Comparison, Value};

use super::conditions::Question;
use super::elements::{ELEMENTS, item_access};
use super::merges::Join;
use super::properties::{Case, is_primitive};
use super::{Builder, Flow};
use crate::types::Type;

fn are_objects<T>(cases: &[Case<T>]) -> bool {
    !cases.iter().any(|case| is_primitive(case.shapes[0]))
}

impl Builder<'_> {
    pub(super) fn test_in(&mut self, object: Value, key: Value, slot: Slot) -> Flow<Value> {
        if let Some(name) = self.site_name(key, slot)? {
            let cases = self.load_cases(object, name, slot, Reason::NoKeyedFeedback)?;
            if let Some(cases) = cases.filter(|cases| are_objects(cases)) {
                self.check_constant(key, name, Reason::WrongName)?;
                return self.dispatch(object, cases, |this, case| {
                    if let Action::Cell(cell) = case.action {
                        // The code then depends on the cell, which deleting the property changes.
                        this.load_cell(cell);
                    }
                    Ok(this.boolean(case.action != Action::Absent))
                });
            }
        } else if self.feedback(slot, access::KEY) == immortal::ELEMENT_KEY
            && let Some(cases) = self
                .element_cases(object, slot, None)?
                .filter(|cases| are_objects(cases))
        {
            let index = self.site_index(key, slot)?;
            return self.dispatch(object, cases, |this, case| {
                this.has_element(object, index, case.action)
            });
        }
        let inputs = [
            self.tagged(object),
            self.slot_address(slot),
            self.tagged(key),
        ];
        let result = self.call(Callee::Stub(Stub::TestIn), &inputs);
        Ok(self.declare(result, Type::BOOLEAN))
    }

    fn has_element(&mut self, object: Value, index: Value, access: ElementAccess) -> Flow<Value> {
        let bound = self.element_bound(object, access)?;
        let is_inside = Question::compare(Comparison::Below, index, bound);
        let is_present = |this: &mut Self| {
            if !access.kind.is_holey() {
                return Ok(this.boolean(true));
            }
            let elements = this.load(object, ELEMENTS);
            let item = this.load_indexed(elements, index, item_access(access.kind));
            let is_hole = this.is_hole(item, access.kind);
            if access.allows_absent {
                return Ok(this.test(is_hole, false));
            }
            this.guard(is_hole, false, Reason::Hole)
                .map(|()| this.boolean(true))
        };
        if !access.allows_absent {
            self.guard(is_inside, true, Reason::OutOfBounds)?;
            return is_present(self);
        }
        let mut join = Join::default();
        let outside = self.case(&mut join, is_inside, is_present).and_then(|()| {
            if !access.kind.is_typed() {
                self.check_not_negative(index)?;
            }
            Ok(self.boolean(false))
        });
        self.arrive(&mut join, outside);
        self.finish_bytecode(join)
    }
}
