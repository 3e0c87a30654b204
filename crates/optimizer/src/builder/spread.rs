//! Spreading into an array literal, which is also how a call's arguments are gathered.

use upshift_abi::entry::Entry;
use upshift_abi::optimized::Reason;
use upshift_abi::{ElementsKind, InstanceType, immortal};
use upshift_bytecode::{Instruction, Register, decode};
use upshift_ir::{Callee, Condition, Value};

use super::conditions::Question;
use super::elements::{ELEMENTS, LENGTH};
use super::frames::Values;
use super::iteration::ELEMENTS_KIND;
use super::{Builder, Flow};
use crate::types::Type;

const MOST_VIRTUAL_ITEMS: usize = 16;
const HOLEY_BIT: i32 = ElementsKind::HoleyAny as i32 ^ ElementsKind::PackedAny as i32;

impl Builder<'_> {
    /// The kind and the items of a packed array that exists only in the builder.
    fn virtual_array(&self, array: Value) -> Option<(ElementsKind, Values)> {
        let shape = self.as_object(*self.contents(array)?.1.first()?)?;
        let is_array = self.heap.is_a(shape, InstanceType::Shape)
            && self.heap.instance_type(shape) == InstanceType::Array;
        is_array.then(|| Some((self.heap.elements_kind(shape), self.virtual_list(array)?)))?
    }

    /// Tells whether the array could stay virtual.
    fn append_virtually(&mut self, array: Value, more: &[Value]) -> Flow<bool> {
        let Some((kind, mut items)) = self.virtual_array(array) else {
            return Ok(false);
        };
        if self.failures() > 0
            || items.len() + more.len() > MOST_VIRTUAL_ITEMS
            || self.outgrows(kind, more)
        {
            return Ok(false);
        }
        for &value in more {
            items.push(self.element_value(value, kind)?);
        }
        let (elements, length) = (
            self.new_elements(kind, &items),
            self.smi(items.len() as i32),
        );
        self.store(array, ELEMENTS, elements);
        self.store(array, LENGTH, length);
        Ok(true)
    }

    pub(super) fn append_element(&mut self, array: Value, value: Value) -> Flow {
        if self.as_tagged(value) == Some(immortal::HOLE)
            || !self.append_virtually(array, &[value])?
        {
            let inputs = [array, self.tagged(value)];
            self.call(Callee::Entry(Entry::AppendElement), &inputs);
        }
        Ok(())
    }

    pub(super) fn append_spread(&mut self, register: Register, source: Value) -> Flow {
        let array = self.get(register);
        let known = self.virtual_array(source);
        let is_sole_argument = self
            .virtual_array(array)
            .is_some_and(|(_, items)| items.is_empty())
            && self.is_passed_next(register)
            && (known.is_some() || !self.is_virtual(source))
            && self.may_be(source, Type::OBJECT);
        if (is_sole_argument || known.is_some())
            && self.failures() == 0
            && self.assume_plain_iteration()
        {
            self.check_plain_array(source)?;
            if is_sole_argument {
                // The call copies its arguments at once, so `f(...items)` needs no array of its own.
                if known.is_none() {
                    self.check_packed(source)?;
                }
                self.set(register, source);
                return Ok(());
            } else if let Some((_, items)) = known
                && self.append_virtually(array, &items)?
            {
                return Ok(());
            }
        }
        let inputs = [array, self.tagged(source)];
        self.call(Callee::Entry(Entry::AppendSpread), &inputs);
        Ok(())
    }

    fn check_packed(&mut self, array: Value) -> Flow {
        let shape = self.load_shape(array);
        let inputs = [self.load(shape, ELEMENTS_KIND), self.int32(HOLEY_BIT)];
        self.guard(
            Question::new(Condition::NoBits, &inputs),
            true,
            Reason::Hole,
        )
    }

    /// Whether the next bytecodes call something with this register's array.
    fn is_passed_next(&self, register: Register) -> bool {
        let code = &self.function().bytecode.code;
        let next = decode(code, self.frame().next_offset);
        matches!(next.instruction, Instruction::Ldar { source } if source == register)
            && matches!(
                decode(code, next.next_offset).instruction,
                Instruction::CallWithArray { .. }
            )
    }
}
