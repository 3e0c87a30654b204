//! Named properties. The shapes that a cache has seen are looked up again, those whose plans agree
//! share a case, and each case is a shape check and the plan's action.

use upshift_abi::entry::Entry;
use upshift_abi::feedback::access;
use upshift_abi::optimized::Reason;
use upshift_abi::plan::{Action, Field, Plan};
use upshift_abi::stub::Stub;
use upshift_abi::translation::{Resume, VirtualKind};
use upshift_abi::view::Fact;
use upshift_abi::{InstanceType, Representation, ShapeFlags, Tagged, immortal, layout};
use upshift_bytecode::{Slot, StoreMode};
use upshift_ir::{Access, Alias, Callee, Class, Condition, MemoryType, Op, Value};

use super::calls::Call;
use super::conditions::Question;
use super::frames::Values;
use super::memory::Shapes;
use super::merges::Join;
use super::methods::Dispatch;
use super::{Builder, Flow};
use crate::effects::Writes;

use crate::types::Type;

/// What to do for a receiver with one of some shapes.
pub struct Case<T = Action> {
    pub shapes: Shapes,
    pub action: T,
}

pub const PROPERTIES: Access = Access::tagged(layout::Object::properties, Alias::Properties);

pub fn is_primitive(shape: Tagged) -> bool {
    shape.0 < immortal::OBJECT_SHAPES_START
}

impl Builder<'_> {
    /// The shapes that a site has seen, each with its handler. None if it is megamorphic.
    pub(super) fn cached_shapes(&self, slot: Slot) -> Option<Vec<(Tagged, Tagged)>> {
        let handler = self.feedback(slot, access::HANDLER);
        match self.feedback(slot, access::SHAPE) {
            Tagged::ZERO => Some(Vec::new()),
            immortal::MEGAMORPHIC => None,
            immortal::POLYMORPHIC => {
                let pair = |index| {
                    (
                        self.heap.item(handler, 2 * index),
                        self.heap.item(handler, 2 * index + 1),
                    )
                };
                Some(
                    (0..self.heap.length(handler))
                        .map(pair)
                        .filter(|(shape, _)| !shape.is_smi())
                        .collect(),
                )
            }
            shape => Some(vec![(shape, handler)]),
        }
    }

    /// Property accesses fail once for each new shape, so they are slower to give up.
    pub(super) fn may_check_shapes(&self) -> bool {
        self.failures() < 2 * super::MOST_FAILURES + 1
    }

    /// The shapes to compile an access for, if any.
    fn receiver_shapes(
        &mut self,
        object: Value,
        slot: Slot,
        reason: Reason,
    ) -> Flow<Option<Shapes>> {
        let cached = self.cached_shapes(slot);
        if cached.as_ref().is_some_and(Vec::is_empty) {
            self.never_ran(reason)?;
        }
        if !self.may_check_shapes() {
            return Ok(None);
        }
        let mut shapes = Shapes::new();
        let mut migrates = self.failures() > 1;
        for (shape, _) in cached.into_iter().flatten() {
            let current = self.heap.current_shape(shape);
            migrates |= current != shape;
            if !shapes.contains(&current) {
                shapes.push(current);
            }
        }
        if let Some(known) = self.known_shapes(object) {
            shapes.retain(|shape| known.contains(shape));
            return Ok(Some(if shapes.is_empty() { known } else { shapes }));
        }
        if self.is(object, Type::STRING) {
            return Ok(Some(Shapes::from_slice(&[immortal::ANY_STRING_SHAPE])));
        }
        if let Some(constant) = self
            .as_object(object)
            .filter(|&constant| self.heap.is_object(constant) && self.failures() == 0)
        {
            shapes = Shapes::from_slice(&[self.heap.shape_of(constant)]);
        } else if migrates
            && !shapes.iter().copied().any(is_primitive)
            && shapes.iter().any(|&shape| self.has_double_field(shape))
        {
            self.check_heap_object(object)?;
            let object = self.tagged(object);
            self.append(Op::Migrate, &[object]);
            self.state.forget(Writes::of(Alias::Properties));
            self.state.forget(Writes::of(Alias::Shape));
        }
        Ok((!shapes.is_empty()).then_some(shapes))
    }

    /// Objects only ever migrate to a shape that has one.
    fn has_double_field(&self, shape: Tagged) -> bool {
        let mut owners = self.owners(shape).into_iter();
        owners.any(|owner| self.heap.details(owner).representation() == Representation::Double)
    }

    /// None unless every shape has a plan that can be compiled.
    fn plan_cases(
        &mut self,
        shapes: &[Tagged],
        is_store: bool,
        plan: impl Fn(&Self, Tagged) -> Plan,
    ) -> Option<Vec<Case>> {
        let plans: Vec<Plan> = shapes.iter().map(|&shape| plan(self, shape)).collect();
        if !plans
            .iter()
            .all(|plan| self.can_compile(&plan.action, is_store))
        {
            return None;
        }
        let mut cases: Vec<Case> = Vec::new();
        for (&shape, Plan { validity, action }) in shapes.iter().zip(plans) {
            if validity.is_some_and(|cell| !self.heap.assume_valid(cell)) {
                return None;
            }
            if let Action::Field(field) | Action::Transition { field, .. } = action
                && let Some(owner) = field.owner
            {
                self.heap.assume(Fact::Field(owner));
            }
            let mut others = cases
                .iter_mut()
                .filter(|case| !is_primitive(shape) && !is_primitive(case.shapes[0]));
            match others.find_map(|case| Some((share(&case.action, &action, is_store)?, case))) {
                Some((shared, case)) => {
                    case.action = shared;
                    case.shapes.push(shape);
                }
                None => cases.push(Case {
                    shapes: Shapes::from_slice(&[shape]),
                    action,
                }),
            }
        }
        Some(cases)
    }

    fn can_compile(&self, action: &Action, is_store: bool) -> bool {
        match *action {
            Action::Cell(cell) if is_store => self.can_store_cell(cell),
            Action::Cell(cell) => self.can_load_cell(cell),
            Action::CellAccessor(cell) => self.heap.is_a(
                self.heap.field(cell, layout::PropertyCell::value),
                InstanceType::AccessorPair,
            ),
            Action::Transition { shape, .. } => {
                !self.heap.flags(shape).contains(ShapeFlags::DEPRECATED)
            }
            Action::Dictionary(_) | Action::Proxy(_) | Action::Generic => false,
            _ => true,
        }
    }

    /// Picks a case by the receiver's shape, and deoptimises if there is none.
    pub(super) fn dispatch<T>(
        &mut self,
        object: Value,
        mut cases: Vec<Case<T>>,
        mut build: impl FnMut(&mut Self, &Case<T>) -> Flow<Value>,
    ) -> Flow<Value> {
        cases.sort_by_key(|case| !is_primitive(case.shapes[0]));
        if cases.len() > 1 || cases[0].shapes.len() > 1 {
            self.count_runs(None);
        }
        if let [case] = &cases[..] {
            let question = self.case_question(object, case)?;
            self.guard(question, true, Reason::WrongShape)?;
            return build(self, case);
        }
        self.checkpoint();
        let mut join = Join::default();
        let mut build_all = |this: &mut Self| {
            let (last, others) = cases.split_last().expect("an access has a case");
            for case in others {
                let question = this.case_question(object, case)?;
                this.case(&mut join, question, |this| build(this, case))?;
            }
            let question = this.case_question(object, last)?;
            this.guard(question, true, Reason::WrongShape)?;
            build(this, last)
        };
        let last = build_all(self);
        self.arrive(&mut join, last);
        self.finish(join)
    }

    fn case_question<T>(&mut self, object: Value, case: &Case<T>) -> Flow<Question> {
        let class = match self.heap.instance_type(case.shapes[0]) {
            InstanceType::HeapNumber => Class::Number,
            string if string.is_string() => Class::String,
            primitive if !primitive.is_object() => Class::Instance(primitive),
            _ => {
                self.check_heap_object(object)?;
                return Ok(self.has_shape(object, &case.shapes));
            }
        };
        Ok(Question::is(class, object))
    }

    // ---- Loads

    pub(super) fn get_named(&mut self, object: Value, slot: Slot) -> Flow<Value> {
        let key = self.feedback(slot, access::KEY);
        if self.is_own_arguments(object) && self.heap.is_length_key(key) {
            return Ok(self.argument_count());
        }
        if let Some(cases) = self.load_cases(object, key, slot, Reason::NoNamedFeedback)? {
            if let Some(method) = self.defer_method(object, &cases) {
                return Ok(method);
            }
            return self.load_by_cases(object, object, key, cases);
        }
        let is_megamorphic = self.feedback(slot, access::SHAPE) == immortal::MEGAMORPHIC;
        let inputs = [self.tagged(object), self.slot_address(slot)];
        Ok(self.call(
            Callee::Stub(if is_megamorphic {
                Stub::GetNamedMegamorphic
            } else {
                Stub::GetNamed
            }),
            &inputs,
        ))
    }

    pub(super) fn get_from_super(
        &mut self,
        start: Value,
        receiver: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let key = self.feedback(slot, access::KEY);
        let cases = self.load_cases(start, key, slot, Reason::NoNamedFeedback)?;
        if let Some(cases) = cases.filter(|cases| {
            cases
                .iter()
                .all(|case| case.action != Action::TypedArrayLength)
        }) {
            return self.load_by_cases(start, receiver, key, cases);
        }
        let inputs = [
            self.tagged(start),
            self.slot_address(slot),
            self.tagged(receiver),
        ];
        Ok(self.call(Callee::Stub(Stub::GetNamedFromSuper), &inputs))
    }

    pub(super) fn load_cases(
        &mut self,
        object: Value,
        key: Tagged,
        slot: Slot,
        reason: Reason,
    ) -> Flow<Option<Vec<Case>>> {
        let realm = self.function().realm;
        let shapes = self.receiver_shapes(object, slot, reason)?;
        Ok(shapes.and_then(|shapes| {
            self.plan_cases(&shapes, false, |this, shape| {
                this.heap.plan_load(realm, shape, key)
            })
        }))
    }

    pub(super) fn load_by_cases(
        &mut self,
        object: Value,
        receiver: Value,
        key: Tagged,
        cases: Vec<Case>,
    ) -> Flow<Value> {
        let mut methods = Vec::new();
        let (count, shape_changes) = (cases.len(), self.state.shape_changes);
        let value = self.dispatch(object, cases, |this, case| {
            let value = this.load_property(object, receiver, key, case)?;
            let method = this
                .as_object(value)
                .filter(|&method| this.heap.is_a(method, InstanceType::Function));
            methods.extend(method.map(|method| Case {
                shapes: case.shapes.clone(),
                action: method,
            }));
            Ok(value)
        })?;
        if count > 1 && methods.len() == count {
            self.note_dispatch(Dispatch {
                callee: value,
                receiver: object,
                cases: methods,
                shape_changes,
                deferred: None,
            });
        }
        Ok(value)
    }

    fn load_property(
        &mut self,
        object: Value,
        receiver: Value,
        key: Tagged,
        case: &Case,
    ) -> Flow<Value> {
        Ok(match case.action {
            Action::Field(field) if field.owner.is_none() => {
                let alias = match (field.is_constant, field.representation) {
                    (false, _) => Alias::Length,
                    (true, Representation::Smi) => Alias::FixedLength,
                    (true, _) => Alias::Immutable,
                };
                match field.representation {
                    Representation::Smi => self.load_length(object, field.offset, alias),
                    _ => self.load(object, Access::tagged(field.offset, alias)),
                }
            }
            Action::Field(mut field) => {
                // A known object may have this shape only later, and the field's value is yet to come.
                field.is_constant &= (self.as_object(object))
                    .is_none_or(|known| case.shapes.contains(&self.heap.shape_of(known)));
                self.load_field(object, key, field)
            }
            Action::Cell(cell) => self.load_cell(cell),
            Action::CellAccessor(_) | Action::FieldAccessor(_) => {
                let getter =
                    self.accessor(object, key, &case.action, layout::AccessorPair::getter)?;
                self.call_accessor(getter, &[receiver], Resume::After)?
            }
            Action::FunctionPrototype => {
                let constant = self
                    .as_object(object)
                    .filter(|&known| case.shapes.contains(&self.heap.shape_of(known)))
                    .and_then(|function| self.assume_prototype(function));
                if let Some(prototype) = constant {
                    return Ok(self.constant(prototype));
                }
                let prototype = self.load(
                    object,
                    Access::tagged(layout::Constructor::prototype, Alias::Internal),
                );
                let is_hole = self.is_constant(prototype, immortal::HOLE);
                self.guard(is_hole, false, Reason::Hole)?;
                prototype
            }
            Action::TypedArrayLength => self.typed_array_length(object)?,
            _ => self.undefined(),
        })
    }

    fn accessor(&mut self, object: Value, key: Tagged, action: &Action, half: i32) -> Flow<Value> {
        let pair = match *action {
            Action::CellAccessor(cell) => self.load_cell(cell),
            Action::FieldAccessor(field) => self.load_field(
                object,
                key,
                Field {
                    is_constant: false,
                    ..field
                },
            ),
            _ => unreachable!("{action:?} has no accessor"),
        };
        let function = self.load_immutable(pair, half);
        let is_missing = self.is_constant(function, immortal::UNDEFINED);
        self.guard(is_missing, false, Reason::WrongCallTarget)?;
        Ok(function)
    }

    fn call_accessor(&mut self, callee: Value, arguments: &[Value], resume: Resume) -> Flow<Value> {
        let (new_target, frequency) = (self.undefined(), self.frame().frequency);
        self.call_value(Call {
            callee,
            new_target,
            arguments: Values::from_slice(arguments),
            frequency,
            resume,
        })
    }

    fn field_holder(&mut self, object: Value, field: Field) -> Value {
        if field.is_out_of_line {
            self.load(object, PROPERTIES)
        } else {
            object
        }
    }

    fn load_field(&mut self, object: Value, key: Tagged, field: Field) -> Value {
        let alias = if field.is_constant {
            Alias::ConstantProperty(key.0)
        } else {
            Alias::Property(key.0)
        };
        let holder = match self.as_object(object) {
            Some(constant) if field.is_constant && field.is_out_of_line => {
                self.constant(self.heap.field(constant, layout::Object::properties))
            }
            _ => self.field_holder(object, field),
        };
        if field.representation == Representation::Double {
            let number = self.load(
                holder,
                Access::tagged(
                    field.offset,
                    if field.is_constant {
                        alias
                    } else {
                        Alias::Properties
                    },
                ),
            );
            return self.load(
                number,
                Access::new(MemoryType::Float64, layout::HeapNumber::value, alias),
            );
        }
        let value = self.load(holder, Access::tagged(field.offset, alias));
        match field.representation {
            Representation::Smi => self.declare(value, Type::SMI),
            Representation::HeapObject
                if self.representation(value) == upshift_ir::Representation::Tagged =>
            {
                self.declare(value, !Type::SMI)
            }
            _ => value,
        }
    }

    /// For a view whose buffer is in the field at this offset.
    pub(super) fn check_attached(&mut self, view: Value, offset: i32) -> Flow {
        if self.heap.has_detached_buffers() {
            let buffer = self.load_immutable(view, offset);
            let flags = self.load(
                buffer,
                Access::new(
                    MemoryType::Int32,
                    layout::ArrayBuffer::flags,
                    Alias::Internal,
                ),
            );
            let detached = self.int32(layout::buffer_flags::DETACHED as i32);
            self.guard(
                Question::new(Condition::NoBits, &[flags, detached]),
                true,
                Reason::OutOfBounds,
            )?;
        } else {
            self.heap.assume(Fact::NoDetachedBuffers);
        }
        Ok(())
    }

    pub(super) fn typed_array_length(&mut self, array: Value) -> Flow<Value> {
        self.check_attached(array, layout::TypedArray::buffer)?;
        let length = self.load(
            array,
            Access::new(
                MemoryType::Int32,
                layout::TypedArray::length,
                Alias::FixedLength,
            ),
        );
        Ok(length)
    }

    // ---- Stores

    pub(super) fn store_mode(&self, slot: Slot) -> StoreMode {
        match self.feedback(slot, access::MODE).0 {
            mode if mode & access::DEFINE != 0 => StoreMode::Define,
            mode if mode & access::STRICT != 0 => StoreMode::Strict,
            _ => StoreMode::Sloppy,
        }
    }

    pub(super) fn set_named(&mut self, object: Value, value: Value, slot: Slot) -> Flow {
        let key = self.feedback(slot, access::KEY);
        if let Some(cases) = self.store_cases(object, key, slot, Reason::NoNamedFeedback)? {
            return self.store_by_cases(object, key, value, cases);
        }
        let is_megamorphic = self.feedback(slot, access::SHAPE) == immortal::MEGAMORPHIC;
        let inputs = [
            self.tagged(object),
            self.slot_address(slot),
            self.tagged(value),
        ];
        self.call(
            Callee::Stub(if is_megamorphic {
                Stub::SetNamedMegamorphic
            } else {
                Stub::SetNamed
            }),
            &inputs,
        );
        Ok(())
    }

    pub(super) fn store_cases(
        &mut self,
        object: Value,
        key: Tagged,
        slot: Slot,
        reason: Reason,
    ) -> Flow<Option<Vec<Case>>> {
        let mode = self.store_mode(slot);
        let shapes = self.receiver_shapes(object, slot, reason)?;
        Ok(shapes.and_then(|shapes| {
            self.plan_cases(&shapes, true, |this, shape| {
                this.heap.plan_store(shape, key, mode)
            })
        }))
    }

    pub(super) fn store_by_cases(
        &mut self,
        object: Value,
        key: Tagged,
        value: Value,
        cases: Vec<Case>,
    ) -> Flow {
        let store = |this: &mut Self, case: &Case| {
            match case.action {
                Action::Field(field) => this.store_field(object, key, field, value)?,
                Action::Cell(cell) => this.store_cell(cell, value)?,
                Action::Transition {
                    shape,
                    field,
                    grows,
                } => {
                    this.heap.assume(Fact::Current(shape));
                    this.add_field(object, key, field, grows, value)?;
                    this.store_shape(object, &case.shapes, shape);
                }
                _ => {
                    let setter =
                        this.accessor(object, key, &case.action, layout::AccessorPair::setter)?;
                    this.call_accessor(setter, &[object, value], Resume::AfterStore)?;
                }
            }
            Ok(this.undefined())
        };
        self.dispatch(object, cases, store).map(|_| ())
    }

    /// Checks that a value suits a field. For a Double field it gives the number, unboxed.
    pub(super) fn field_value(
        &mut self,
        value: Value,
        representation: Representation,
    ) -> Flow<Value> {
        match representation {
            Representation::Smi => self.checked_smi(value),
            Representation::Double => self.checked_float64(value, false),
            Representation::HeapObject => {
                let value = if self.is_virtual(value) {
                    value
                } else {
                    self.tagged(value)
                };
                self.check_heap_object(value).map(|()| value)
            }
            Representation::Tagged => Ok(value),
        }
    }

    /// What a new field starts with.
    pub(super) fn initial_field_value(
        &mut self,
        value: Value,
        representation: Representation,
    ) -> Flow<Value> {
        let value = self.field_value(value, representation)?;
        Ok(match representation {
            Representation::Double => {
                // Its identity matters, so no merge may take it for a number and unbox it.
                self.new_virtual(VirtualKind::Number, &[value], Type::INTERNAL)
            }
            _ => value,
        })
    }

    fn store_field(&mut self, object: Value, key: Tagged, field: Field, value: Value) -> Flow {
        let value = self.field_value(value, field.representation)?;
        let (holder, alias) = (self.field_holder(object, field), Alias::Property(key.0));
        if field.representation == Representation::Double {
            let number = self.load(holder, Access::tagged(field.offset, Alias::Properties));
            self.store(
                number,
                Access::new(MemoryType::Float64, layout::HeapNumber::value, alias),
                value,
            );
        } else {
            self.store(holder, Access::tagged(field.offset, alias), value);
        }
        Ok(())
    }

    fn add_field(
        &mut self,
        object: Value,
        key: Tagged,
        field: Field,
        grows: bool,
        value: Value,
    ) -> Flow {
        let value = self.initial_field_value(value, field.representation)?;
        let holder = if grows {
            self.grow_properties(object, field.offset)
        } else {
            self.field_holder(object, field)
        };
        let alias = if field.is_constant {
            Alias::ConstantProperty(key.0)
        } else {
            Alias::Property(key.0)
        };
        self.store(holder, Access::tagged(field.offset, alias), value);
        Ok(())
    }

    fn grow_properties(&mut self, object: Value, offset: i32) -> Value {
        let old = self
            .contents(self.resolve(object))
            .map(|(_, contents)| contents[1]);
        let mut contents = match old.map(|old| (self.as_tagged(old), self.contents(old))) {
            Some((_, Some((_, contents)))) => Values::from_slice(contents),
            Some((Some(Tagged::ZERO), _)) => Values::from_slice(&[
                self.constant(immortal::shape(InstanceType::PropertyArray)),
                self.smi(0),
                self.smi(0),
            ]),
            _ => {
                let inputs = [object, self.int32(offset)];
                let grown = self.call_without_state(
                    Callee::Leaf(Entry::GrowProperties),
                    &inputs,
                    Type::INTERNAL,
                );
                self.note_written(object, PROPERTIES, grown);
                return grown;
            }
        };
        contents.resize(
            contents.len() + layout::PROPERTY_ARRAY_STEP as usize,
            self.smi(0),
        );
        contents[1] = self.smi(contents.len() as i32 - layout::PropertyArray::SIZE / 4);
        let grown = self.new_virtual(VirtualKind::Words, &contents, Type::INTERNAL);
        self.store(object, PROPERTIES, grown);
        grown
    }
}

/// One action that serves for both, if there is one.
fn share(first: &Action, second: &Action, is_store: bool) -> Option<Action> {
    let (&Action::Field(first), &Action::Field(second)) = (first, second) else {
        return (first == second).then(|| first.clone());
    };
    let is_exact = is_store
        || [first, second]
            .iter()
            .any(|field| field.representation == Representation::Double);
    let can_share = (first.offset, first.is_out_of_line) == (second.offset, second.is_out_of_line)
        && first.owner.is_some() == second.owner.is_some()
        && (!is_exact || first.representation == second.representation);
    can_share.then(|| {
        Action::Field(Field {
            representation: first.representation.union(second.representation),
            is_constant: first.is_constant && second.is_constant,
            ..first
        })
    })
}
