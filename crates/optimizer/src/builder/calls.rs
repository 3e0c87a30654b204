//! Calls and `new`: finding out the callee, and then the cheapest way to run it.

use upshift_abi::entry::Entry;
use upshift_abi::feedback::call;
use upshift_abi::optimized::Reason;
use upshift_abi::stub::Stub;
use upshift_abi::translation::{Resume, VirtualKind};
use upshift_abi::view::{Fact, RealmShape};
use upshift_abi::{InstanceType, ShapeFlags, Tagged, immortal, layout};
use upshift_bytecode::{Register, Slot};
use upshift_ir::{Access, Alias, Callee, Class, Op, Value};

use super::conditions::Question;
use super::frames::Values;

use super::{Builder, Flow};
use crate::effects::Writes;
use crate::types::Type;

const LOAD_SITE: Op = Op::Load(Access::tagged(layout::Function::site, Alias::Immutable));

/// A call of a known function fills in missing arguments without checking the stack.
const MOST_UNCHECKED_PARAMETERS: u32 = 256;
const MOST_BOUND_ARGUMENTS: i32 = 8;

#[derive(Clone)]
pub struct Call {
    pub callee: Value,
    pub new_target: Value,
    /// The receiver comes first.
    pub arguments: Values,
    /// How often it runs for each run of the outermost function.
    pub frequency: f32,
    pub resume: Resume,
}

impl Builder<'_> {
    fn new_call(
        &mut self,
        callee: Value,
        new_target: Value,
        arguments: Values,
        slot: Slot,
    ) -> Call {
        let runs = self.feedback(slot, call::COUNT).0 >> 1;
        let entries = self
            .heap
            .word(self.function().vector, layout::FeedbackVector::calls)
            .max(1);
        let frequency = self.frame().frequency * runs as f32 / entries as f32;
        Call {
            callee,
            new_target,
            arguments,
            frequency,
            resume: Resume::After,
        }
    }

    /// The `ClosureSite` of a value that is known to be a function.
    pub(super) fn known_site(&self, callee: Value) -> Option<Tagged> {
        let callee = self.resolve(callee);
        if let Some(function) = self.as_object(callee) {
            return self
                .heap
                .is_a(function, InstanceType::Function)
                .then(|| self.heap.field(function, layout::Function::site));
        }
        let words = match self.graph.op(callee)? {
            Op::Virtual => self.contents(callee)?.1,
            Op::Allocate(VirtualKind::Words, ..) => self.graph.inputs(callee),
            _ => return self.as_object(self.knowledge.find(LOAD_SITE, &[callee])?),
        };
        let is_function = self.heap.instance_type(
            self.as_object(*words.first()?)
                .filter(|&shape| self.heap.is_a(shape, InstanceType::Shape))?,
        ) == InstanceType::Function;
        is_function.then(|| self.as_object(words[layout::Function::site as usize / 4]))?
    }

    fn is_known_function(&self, callee: Value) -> bool {
        callee.is_constant() || self.is_virtual(callee) || self.known_site(callee).is_some()
    }

    /// Checks that the callee is what the slot has seen. Gives it, as a constant if it can.
    fn check_target(&mut self, callee: Value, slot: Slot, reason: Reason) -> Flow<Value> {
        let target = self.feedback(slot, call::TARGET);
        if target == Tagged::ZERO && self.feedback(slot, call::COUNT) == Tagged::ZERO {
            self.never_ran(reason)?;
        }
        if self.is_known_function(callee) || self.failures() > super::MOST_FAILURES {
            return Ok(callee);
        }
        if self.heap.is_a(target, InstanceType::Function)
            || self.heap.is_a(target, InstanceType::BoundFunction)
        {
            return self.check_constant(callee, target, Reason::WrongCallTarget);
        }
        if self.heap.is_a(target, InstanceType::ClosureSite) {
            self.check_class(callee, Class::Instance(InstanceType::Function))?;
            let site = self.load_immutable(callee, layout::Function::site);
            let expected = self.check_constant(site, target, Reason::WrongFeedbackCell)?;
            self.knowledge.remember(LOAD_SITE, &[callee], expected);
        }
        Ok(callee)
    }

    pub(super) fn call_site(
        &mut self,
        callee: Value,
        arguments: Values,
        slot: Slot,
    ) -> Flow<Value> {
        let new_target = self.undefined();
        let mut call = self.new_call(callee, new_target, arguments, slot);
        let dispatch = self
            .dispatches
            .iter()
            .rposition(|dispatch| dispatch.callee == callee);
        let is_megamorphic = self.feedback(slot, call::TARGET) == immortal::MEGAMORPHIC;
        if let Some(index) =
            dispatch.filter(|&index| is_megamorphic || self.dispatches[index].deferred.is_some())
        {
            let dispatch = self.dispatches.remove(index);
            return self.call_each(&dispatch, call);
        }
        call.callee = self.check_target(callee, slot, Reason::NoCallFeedback)?;
        self.call_value(call)
    }

    /// Turns the call of a known bound function into that of its target.
    fn unbind(&mut self, call: &mut Call) -> Option<()> {
        let bound = self
            .as_object(call.callee)
            .filter(|&callee| self.heap.is_a(callee, InstanceType::BoundFunction))?;
        let arguments = self.heap.field(bound, layout::BoundFunction::arguments);
        let count = self.heap.length(arguments);
        (count <= MOST_BOUND_ARGUMENTS && self.is(call.new_target, Type::UNDEFINED))
            .then_some(())?;
        call.callee = self.constant(self.heap.field(bound, layout::BoundFunction::target));
        call.arguments[0] = self.constant(self.heap.field(bound, layout::BoundFunction::receiver));
        let items = (0..count).map(|index| self.constant(self.heap.item(arguments, index)));
        call.arguments.insert_many(1, items);
        Some(())
    }

    pub(super) fn call_value(&mut self, mut call: Call) -> Flow<Value> {
        self.unbind(&mut call);
        let site = self.known_site(call.callee);
        if let Some(site) = site {
            if let Some(result) = self.intrinsic(site, &call)? {
                return Ok(result);
            }
            if let Some(function) = self.inlining_candidate(site, &call) {
                return self.inline(function, call);
            }
        }
        Ok(self.call_plainly(&call))
    }

    pub(super) fn call_plainly(&mut self, call: &Call) -> Value {
        let parameters_of = |site| self.heap.word(site, layout::ClosureSite::parameter_count);
        let known = (self.known_site(call.callee))
            .map(|site| (site, parameters_of(site)))
            .filter(|&(_, parameter_count)| parameter_count <= MOST_UNCHECKED_PARAMETERS);
        let callee = known.map_or(Callee::Unknown, |(site, parameter_count)| {
            self.heap.retain(site);
            Callee::Site {
                site,
                parameter_count,
            }
        });
        let inputs =
            self.tagged_all(&[&[call.callee, call.new_target], &call.arguments[..]].concat());
        self.call_with(callee, &inputs, Writes::EVERYTHING, call.resume)
    }

    pub(super) fn spread_site(
        &mut self,
        callee: Value,
        new_target: Value,
        receiver: Value,
        array: Value,
        slot: Slot,
    ) -> Flow<Value> {
        let mut call = self.new_call(callee, new_target, Values::from_slice(&[receiver]), slot);
        call.callee = self.check_target(callee, slot, Reason::NoCallFeedback)?;
        self.call_with_list(call, array)
    }

    /// The items of an array or an arguments object that exists only in the builder.
    pub(super) fn virtual_list(&self, list: Value) -> Option<Values> {
        let (VirtualKind::Words, &[shape, _, elements, length, ..]) = self.contents(list)? else {
            return None;
        };
        let shape = self.as_object(shape)?;
        let is_arguments = [RealmShape::StrictArguments, RealmShape::SloppyArguments]
            .map(|which| self.heap.realm_shape(self.function().realm, which))
            .contains(&shape);
        let length = usize::try_from(self.as_int32(length)?)
            .ok()
            .filter(|_| is_arguments || self.heap.instance_type(shape) == InstanceType::Array)?;
        let items = match self.contents(elements) {
            _ if length == 0 => &[][..],
            Some((VirtualKind::Words, contents)) => contents[2..].get(..length)?,
            _ => return None,
        };
        let has_holes = self.heap.elements_kind(shape).is_holey()
            && items
                .iter()
                .any(|&item| self.as_tagged(item) == Some(immortal::HOLE));
        (!has_holes && (is_arguments || !self.heap.elements_kind(shape).is_holey()))
            .then(|| Values::from_slice(items))
    }

    /// The call's arguments are just the receiver; `list` has the others.
    pub(super) fn call_with_list(&mut self, mut call: Call, list: Value) -> Flow<Value> {
        if let Some(items) = self.virtual_list(list) {
            call.arguments.extend(items);
            return self.call_value(call);
        }
        let mut inputs = self.tagged_all(&[call.callee, call.new_target, call.arguments[0]]);
        if self.is_own_arguments(list) {
            return Ok(self.call_with(Callee::Forward, &inputs, Writes::EVERYTHING, call.resume));
        }
        inputs.push(self.tagged(list));
        Ok(self.call_with(
            Callee::Stub(Stub::CallWithArray),
            &inputs,
            Writes::EVERYTHING,
            call.resume,
        ))
    }

    pub(super) fn convert_receiver(&mut self, receiver: Value) -> Flow<Value> {
        let global = self
            .heap
            .field(self.function().realm, layout::Realm::global_this);
        let is_object = Question::is(Class::Object, receiver);
        if self.is(receiver, Type::NULLISH) {
            return Ok(self.constant(global));
        } else if self.failures() == 0 && self.may_be(receiver, Type::OBJECT) {
            return self
                .guard(is_object, true, Reason::NotAnObject)
                .map(|()| receiver);
        }
        self.either(
            is_object,
            |_| Ok(receiver),
            |this| {
                let is_undefined = this.is_constant(receiver, immortal::UNDEFINED);
                this.either(
                    is_undefined,
                    |this| Ok(this.constant(global)),
                    |this| {
                        let receiver = this.tagged(receiver);
                        let object =
                            this.call_quietly(Callee::Entry(Entry::ConvertReceiver), &[receiver]);
                        Ok(this.declare(object, Type::OBJECT))
                    },
                )
            },
        )
    }

    // ---- `new`

    pub(super) fn create_receiver(
        &mut self,
        callee: Register,
        new_target: Register,
        slot: Slot,
    ) -> Flow<Value> {
        let function = self.check_target(self.get(callee), slot, Reason::NoConstructFeedback)?;
        let seen = self.feedback(slot, call::NEW_TARGET);
        if self.heap.is_a(seen, InstanceType::Function)
            && !self.is_known_function(self.get(new_target))
            && self.may_speculate()
        {
            self.check_constant(self.get(new_target), seen, Reason::WrongValue)?;
        }
        let constructor = self.as_object(function).filter(|&function| {
            self.heap.is_a(function, InstanceType::Function)
                && self
                    .heap
                    .flags(self.heap.shape_of(function))
                    .contains(ShapeFlags::CONSTRUCTOR)
        });
        let site_flags = |this: &Self, function| {
            this.heap.half_word(
                this.heap.field(function, layout::Function::site),
                layout::ClosureSite::flags,
            )
        };
        if let Some(constructor) = constructor {
            if site_flags(self, constructor) & layout::site_flags::NEEDS_RECEIVER == 0 {
                return Ok(self.constant(immortal::HOLE));
            }
            let shape = (self.as_object(self.get(new_target)))
                .filter(|&target| {
                    self.heap.is_a(target, InstanceType::Function)
                        && site_flags(self, target) & layout::site_flags::HAS_PROTOTYPE != 0
                })
                .map(|target| self.heap.field(target, layout::Constructor::instance_shape));
            if let Some(shape) = shape.filter(|shape| !shape.is_smi()) {
                self.heap.assume(Fact::Current(shape));
                return Ok(self.new_object(shape, &[]));
            }
        }
        let inputs = [
            self.tagged(function),
            self.tagged(self.get(new_target)),
            self.slot_address(slot),
        ];
        // Only a proxy's or a bound function's `prototype` can run a script.
        let callee = Callee::Stub(Stub::CreateReceiver);
        let receiver = if self.known_site(inputs[1]).is_some() && inputs[0] == inputs[1] {
            self.call_quietly(callee, &inputs)
        } else {
            self.call(callee, &inputs)
        };
        Ok(self.declare(receiver, Type::OBJECT | Type::HOLE))
    }

    pub(super) fn construct(
        &mut self,
        callee: Value,
        new_target: Value,
        arguments: Values,
        slot: Slot,
    ) -> Flow<Value> {
        let site = self.feedback(slot, call::ALLOCATION_SITE);
        if !site.is_smi()
            && callee == new_target
            && self.as_tagged(callee) == Some(self.feedback(slot, call::TARGET))
        {
            return self.construct_array(site, &arguments[1..]);
        }
        let call = self.new_call(callee, new_target, arguments, slot);
        let is_native = self
            .known_site(callee)
            .is_some_and(|site| self.heap.builtin(site).is_some());
        let result = self.call_value(call)?;
        if is_native {
            self.refine(result, Type::OBJECT);
        }
        Ok(result)
    }
}
