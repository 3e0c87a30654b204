//! Literals, closures and `arguments`. Each starts as a virtual object, from its allocation site.

use upshift_abi::entry::Entry;
use upshift_abi::feedback::PAYLOAD;
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::translation::VirtualKind;
use upshift_abi::view::{Fact, RealmShape};
use upshift_abi::{
    ElementsKind, HOLE_NAN, InstanceType, ShapeFlags, Tagged, frame, immortal, layout,
};
use upshift_bytecode::{Constant as PoolConstant, ConstantIndex, Register, Slot};
use upshift_ir::{Callee, Comparison, Constant, IntegerOp, Op, Value};

use super::conditions::Question;
use super::frames::Values;
use super::{Builder, Flow};
use crate::types::Type;

/// The most fields and items in a literal that is made inline, nested ones included.
const MOST_LITERAL_WORDS: i32 = 64;
/// The longest `new Array(length)` that is allocated inline.
const MOST_INLINE_LENGTH: i32 = 500;

impl Builder<'_> {
    /// `fields` follow the `properties` and `elements` words. The rest are left blank.
    pub(super) fn new_object(&mut self, shape: Tagged, fields: &[Value]) -> Value {
        let (blank, elements) = (self.smi(0), self.constant(immortal::EMPTY_ARRAY));
        self.new_object_with(shape, &[&[blank, elements], fields].concat())
    }

    fn new_object_with(&mut self, shape: Tagged, words: &[Value]) -> Value {
        let mut contents = Values::from_slice(words);
        contents.insert(0, self.constant(shape));
        contents.resize(self.heap.instance_size(shape) as usize / 4, self.smi(0));
        self.new_virtual(VirtualKind::Words, &contents, Type::OBJECT)
    }

    pub(super) fn new_elements(&mut self, kind: ElementsKind, items: &[Value]) -> Value {
        if items.is_empty() {
            return self.constant(immortal::EMPTY_ARRAY);
        } else if kind.is_double() {
            return self.new_virtual(VirtualKind::Doubles, items, Type::INTERNAL);
        }
        let header = [
            self.constant(immortal::shape(InstanceType::FixedArray)),
            self.smi(items.len() as i32),
        ];
        self.new_virtual(
            VirtualKind::Words,
            &[&header, items].concat(),
            Type::INTERNAL,
        )
    }

    /// The shape that a site's objects start with.
    fn assume_site(&mut self, site: Tagged) -> Tagged {
        self.heap.assume(Fact::Site(site));
        self.heap.field(site, layout::AllocationSite::object_shape)
    }

    fn site_kind(&self, site: Tagged) -> ElementsKind {
        self.heap
            .elements_kind(self.heap.field(site, layout::AllocationSite::object_shape))
    }

    fn new_array(&mut self, site: Tagged, elements: Value, length: Value) -> Value {
        let shape = self.assume_site(site);
        // The most general kind has nothing more to tell its site.
        let tracked = if self.site_kind(site) == ElementsKind::HoleyAny {
            Tagged::ZERO
        } else {
            site
        };
        let properties = self.constant(tracked);
        self.new_object_with(shape, &[properties, elements, length])
    }

    fn array_of(&mut self, site: Tagged, values: &[Value]) -> Flow<Value> {
        let kind = self.site_kind(site);
        let items = values
            .iter()
            .map(|&value| self.element_value(value, kind))
            .collect::<Flow<Values>>()?;
        let (elements, length) = (
            self.new_elements(kind, &items),
            self.smi(items.len() as i32),
        );
        Ok(self.new_array(site, elements, length))
    }

    fn literal_site(&mut self, slot: Slot) -> Flow<Option<Tagged>> {
        let site = self.feedback(slot, PAYLOAD);
        if site.is_smi() {
            self.never_ran(Reason::NoLiteralFeedback)?;
        }
        Ok((!site.is_smi() && self.failures() <= super::MOST_FAILURES).then_some(site))
    }

    fn call_with_values(
        &mut self,
        entry: Entry,
        arguments: &[Value],
        values: &[Value],
        is_rising: bool,
    ) -> Value {
        let inputs = [arguments, &self.tagged_all(values)].concat();
        let callee = Callee::EntryWithList {
            entry,
            registers: arguments.len() as u8,
            is_rising,
        };
        // Making a literal can widen a field or an array's kind, which may discard this code.
        let object = self.call_quietly(callee, &inputs);
        self.declare(object, Type::OBJECT)
    }

    fn list_address(&mut self) -> Value {
        self.graph.constant(Constant::ListAddress)
    }

    pub(super) fn create_array(&mut self, values: &[Value], slot: Slot) -> Flow<Value> {
        if let Some(site) = self
            .literal_site(slot)?
            .filter(|_| values.len() as i32 <= MOST_LITERAL_WORDS)
        {
            return self.array_of(site, values);
        }
        let arguments = [
            self.slot_address(slot),
            self.list_address(),
            self.int32(values.len() as i32),
        ];
        Ok(self.call_with_values(Entry::CreateArray, &arguments, values, false))
    }

    pub(super) fn construct_array(&mut self, site: Tagged, arguments: &[Value]) -> Flow<Value> {
        let kind = self.site_kind(site);
        match *arguments {
            [length]
                if kind.is_holey() && self.failures() == 0 && self.may_be(length, Type::SMI) =>
            {
                let length = self.checked_int32(length, false)?;
                if let Some(count @ 0..=16) = self.as_int32(length) {
                    let holes = vec![self.constant(immortal::HOLE); count as usize];
                    let elements = self.new_elements(kind, &holes);
                    return Ok(self.new_array(site, elements, length));
                }
                let (last, limit) = (
                    self.integer_with(IntegerOp::Subtract, length, 1),
                    self.int32(MOST_INLINE_LENGTH),
                );
                let allocate = |this: &mut Self| {
                    let elements = this.append(Op::AllocateElements(kind.is_double()), &[length]);
                    Ok(this.new_array(site, elements, length))
                };
                self.either(
                    Question::compare(Comparison::Below, last, limit),
                    allocate,
                    |this| Ok(this.call_array_constructor(site, &[length])),
                )
            }
            [_] => Ok(self.call_array_constructor(site, arguments)),
            _ if self.may_speculate() && arguments.len() as i32 <= MOST_LITERAL_WORDS => {
                self.array_of(site, arguments)
            }
            _ => Ok(self.call_array_constructor(site, arguments)),
        }
    }

    fn call_array_constructor(&mut self, site: Tagged, values: &[Value]) -> Value {
        let arguments = [
            self.constant(site),
            self.list_address(),
            self.int32(values.len() as i32),
        ];
        self.call_with_values(Entry::ConstructArray, &arguments, values, false)
    }

    /// The shapes that add a literal's properties, in order.
    pub(super) fn owners(&self, shape: Tagged) -> Vec<Tagged> {
        let parent = |&shape: &Tagged| {
            Some(self.heap.field(shape, layout::Shape::parent)).filter(|parent| !parent.is_smi())
        };
        let adds = |&shape: &Tagged| self.heap.flags(shape).contains(ShapeFlags::ADDS_PROPERTY);
        let mut owners: Vec<Tagged> = std::iter::successors(Some(shape), parent)
            .filter(adds)
            .collect();
        owners.reverse();
        owners
    }

    /// Takes a literal's size from the budget. Fails if it can't be made inline.
    fn measure_literal(&self, site: Tagged, budget: &mut i32) -> Option<()> {
        let shape = self.heap.field(site, layout::AllocationSite::object_shape);
        let boilerplate = self.heap.field(site, layout::AllocationSite::boilerplate);
        let (count, is_double) = (
            self.heap.length(boilerplate),
            self.heap.is_a(boilerplate, InstanceType::DoubleArray),
        );
        *budget -= count + 3;
        let fits = match self.heap.instance_type(shape) {
            InstanceType::Array => count == 0 || is_double == self.site_kind(site).is_double(),
            _ => layout::Object::SIZE + 4 * count <= self.heap.instance_size(shape),
        };
        (fits
            && *budget >= 0
            && !self
                .heap
                .flags(shape)
                .intersects(ShapeFlags::DEPRECATED | ShapeFlags::DICTIONARY))
        .then_some(())?;
        let items = (0..count)
            .filter(|_| !is_double)
            .map(|index| self.heap.item(boilerplate, index));
        items
            .filter(|&item| self.heap.is_a(item, InstanceType::AllocationSite))
            .try_for_each(|nested| self.measure_literal(nested, budget))
    }

    fn inline_literal_site(&mut self, slot: Slot) -> Flow<Option<Tagged>> {
        Ok(self.literal_site(slot)?.filter(|&site| {
            self.measure_literal(site, &mut { MOST_LITERAL_WORDS })
                .is_some()
        }))
    }

    fn instantiate(&mut self, item: Tagged, open: &[Value]) -> Flow<Value> {
        if !self.heap.is_a(item, InstanceType::AllocationSite) {
            return Ok(self.constant(item));
        }
        let shape = self.assume_site(item);
        let boilerplate = self.heap.field(item, layout::AllocationSite::boilerplate);
        let mut values = Values::new();
        if self.heap.instance_type(shape) == InstanceType::Array {
            let kind = self.site_kind(item);
            for index in 0..self.heap.length(boilerplate) {
                values.push(
                    match kind.is_double().then(|| {
                        self.heap
                            .float(boilerplate, layout::DoubleArray::SIZE + 8 * index)
                    }) {
                        Some(hole) if hole.to_bits() == HOLE_NAN => self.constant(immortal::HOLE),
                        Some(number) => self.float64(number),
                        None => self.instantiate(self.heap.item(boilerplate, index), &[])?,
                    },
                );
            }
            let (elements, length) = (
                self.new_elements(kind, &values),
                self.smi(values.len() as i32),
            );
            return Ok(self.new_array(item, elements, length));
        }
        self.heap.assume(Fact::Current(shape));
        let mut open = open.iter().copied();
        for (index, owner) in (0..).zip(self.owners(shape)) {
            self.heap.assume(Fact::Field(owner));
            let value = match self.heap.item(boilerplate, index) {
                immortal::HOLE => open.next().expect("each open value has a register"),
                constant => self.instantiate(constant, &[])?,
            };
            values
                .push(self.initial_field_value(value, self.heap.details(owner).representation())?);
        }
        Ok(self.new_object(shape, &values))
    }

    fn template_arguments(
        &mut self,
        template: ConstantIndex,
        slot: Slot,
        last: Value,
    ) -> [Value; 4] {
        [
            self.vector(),
            self.int32(template.0 as i32),
            self.slot_address(slot),
            last,
        ]
    }

    pub(super) fn create_object(
        &mut self,
        template: ConstantIndex,
        values: &[Value],
        slot: Slot,
    ) -> Flow<Value> {
        if let Some(site) = self.inline_literal_site(slot)? {
            return self.instantiate(site, values);
        }
        let list = self.list_address();
        let arguments = self.template_arguments(template, slot, list);
        Ok(self.call_with_values(Entry::CreateObject, &arguments, values, false))
    }

    pub(super) fn create_constant_array(
        &mut self,
        template: ConstantIndex,
        slot: Slot,
    ) -> Flow<Value> {
        if let Some(site) = self.inline_literal_site(slot)? {
            return self.instantiate(site, &[]);
        }
        let arguments = self.template_arguments(template, slot, Value::NONE);
        let array = self.call_quietly(Callee::Stub(Stub::CreateConstantArray), &arguments[..3]);
        Ok(self.declare(array, Type::OBJECT))
    }

    /// Copies the regexp that the site keeps, which no script has seen.
    pub(super) fn create_regexp(
        &mut self,
        pattern: ConstantIndex,
        flags: ConstantIndex,
        slot: Slot,
    ) -> Value {
        let model = self.feedback(slot, PAYLOAD);
        if model.is_smi() {
            let inputs = [
                self.pool_constant(pattern),
                self.pool_constant(flags),
                self.slot_address(slot),
            ];
            let regexp = self.call_quietly(Callee::Entry(Entry::CreateRegExp), &inputs);
            return self.declare(regexp, Type::OBJECT);
        }
        let offsets = [
            layout::RegExp::source,
            layout::RegExp::flags,
            layout::RegExp::program,
        ];
        let fields = offsets.map(|offset| self.constant(self.heap.field(model, offset)));
        self.new_object(self.heap.shape_of(model), &fields)
    }

    pub(super) fn template_object(&mut self, template: ConstantIndex, slot: Slot) -> Value {
        let made = self.feedback(slot, PAYLOAD);
        if !made.is_smi() {
            return self.constant(made);
        }
        let arguments = self.template_arguments(template, slot, Value::NONE);
        self.call_quietly(Callee::Entry(Entry::GetTemplateObject), &arguments[..3])
    }

    pub(super) fn create_closure(&mut self, function: ConstantIndex, slot: Slot) -> Value {
        let (site, context) = (self.feedback(slot, PAYLOAD), self.get(Register::CONTEXT));
        let is_settled =
            !site.is_smi() && self.heap.half_word(site, layout::ClosureSite::closures) >= 2;
        let shape = is_settled.then(|| self.heap.field(site, layout::ClosureSite::function_shape));
        let Some(shape) = shape.filter(|shape| !shape.is_smi()) else {
            // A second closure discards the code that was specialised on the first.
            let arguments = self.template_arguments(function, slot, context);
            let closure = self.call_quietly(Callee::Stub(Stub::CreateClosure), &arguments);
            return self.declare(closure, Type::OBJECT);
        };
        let mut fields = vec![self.constant(site), context];
        if self.heap.half_word(site, layout::ClosureSite::flags) & layout::site_flags::HAS_PROTOTYPE
            != 0
        {
            fields.push(self.constant(immortal::HOLE));
        }
        self.new_object(shape, &fields)
    }

    /// None in the outermost frame.
    fn inlined_arguments(&self) -> Option<Values> {
        let frame = self.frame();
        let parameters = frame.function.bytecode.registers.parameters;
        (self.frames.len() > 1).then(|| {
            (0..frame.argument_count)
                .map(|index| self.state.values[self.argument_place(index, parameters)])
                .collect()
        })
    }

    /// A sloppy function has a parameter map.
    pub(super) fn create_arguments(&mut self, map: Option<ConstantIndex>) -> Value {
        let function = self.function().clone();
        let (closure, inlined) = (self.get(Register::CLOSURE), self.inlined_arguments());
        let has_aliases = |map: &ConstantIndex| !matches!(function.bytecode.constant(*map), PoolConstant::ParameterMap(slots) if slots.is_empty());
        if let Some(map) = map.filter(has_aliases) {
            let (address, count) = match &inlined {
                Some(values) => (self.list_address(), self.int32(values.len() as i32)),
                None => (
                    self.graph
                        .constant(Constant::FrameAddress(frame::FIRST_ARGUMENT)),
                    self.argument_count(),
                ),
            };
            let arguments = [
                address,
                count,
                closure,
                self.get(Register::CONTEXT),
                self.int32(map.0 as i32),
            ];
            return self.call_with_values(
                Entry::CreateMappedArguments,
                &arguments,
                &inlined.unwrap_or_default(),
                true,
            );
        }
        let Some(values) = inlined else {
            let kind = if map.is_some() {
                VirtualKind::SloppyArguments
            } else {
                VirtualKind::StrictArguments
            };
            return self.new_virtual(kind, &[], Type::OBJECT);
        };
        let (iterator, thrower) = self.heap.arguments_values(function.realm);
        let (which, callee) = match map {
            Some(_) => (RealmShape::SloppyArguments, closure),
            None => (RealmShape::StrictArguments, self.constant(thrower)),
        };
        let elements = self.new_elements(ElementsKind::HoleyAny, &values);
        let words = [
            self.smi(0),
            elements,
            self.smi(values.len() as i32),
            callee,
            self.constant(iterator),
        ];
        self.new_object_with(self.heap.realm_shape(function.realm, which), &words)
    }

    pub(super) fn create_rest_array(&mut self, first: u32) -> Value {
        let Some(values) = self.inlined_arguments() else {
            let arguments = [
                self.graph
                    .constant(Constant::FrameAddress(frame::FIRST_ARGUMENT)),
                self.argument_count(),
                self.int32(first as i32),
            ];
            return self.call_without_state(
                Callee::Entry(Entry::CreateRestArray),
                &arguments,
                Type::OBJECT,
            );
        };
        let rest = values.get(first as usize..).unwrap_or_default();
        let words = [
            self.smi(0),
            self.new_elements(ElementsKind::PackedAny, rest),
            self.smi(rest.len() as i32),
        ];
        let shape = self.heap.realm_shape(
            self.function().realm,
            RealmShape::Array(ElementsKind::PackedAny),
        );
        self.new_object_with(shape, &words)
    }
}
