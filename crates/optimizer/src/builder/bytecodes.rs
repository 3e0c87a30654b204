//! Hands each bytecode to the module for its subject.

use upshift_abi::entry::Entry;
use upshift_abi::immortal::{FALSE, HOLE, NULL, TRUE, UNDEFINED};
use upshift_abi::{InstanceType, Tagged};
use upshift_bytecode::{Instruction, Opcode, Register, Slot, Target};
use upshift_ir::{Access, Alias, Callee, Class, Condition, Constant, Op, Value};

use super::conditions::Question;
use super::frames::Values;
use super::{Builder, Flow, Unreachable};
use crate::types::Type;

impl Builder<'_> {
    pub(super) fn visit(&mut self, instruction: Instruction) -> Flow {
        if instruction.opcode().accumulator().is_written() {
            let result = self.evaluate(instruction)?;
            self.set_accumulator(result);
            Ok(())
        } else {
            self.perform(instruction)
        }
    }

    /// The bytecodes that write the accumulator.
    fn evaluate(&mut self, instruction: Instruction) -> Flow<Value> {
        use Instruction::*;
        let (value, opcode) = (self.accumulator(), instruction.opcode());
        Ok(match instruction {
            Ldar { source } => self.get(source),
            LdaZero {} => self.smi(0),
            LdaSmi { value } => self.smi(value),
            LdaUndefined {} => self.undefined(),
            LdaNull {} => self.constant(NULL),
            LdaTrue {} => self.constant(TRUE),
            LdaFalse {} => self.constant(FALSE),
            LdaHole {} => self.constant(HOLE),
            LdaConstant { constant } => self.pool_constant(constant),

            LdaGlobal { slot } => self.load_global(slot)?,
            CreateContext { slots, holes } => self.create_context(slots, holes),
            CloneContext { slots } => self.clone_context(slots),
            LdaContextSlot { depth, index } => self.load_variable(depth, index, false),
            LdaImmutableContextSlot { depth, index } => self.load_variable(depth, index, true),
            LdaCurrentContextSlot { index } => self.load_variable(0, index, false),
            LdaImmutableCurrentContextSlot { index } => self.load_variable(0, index, true),

            GetNamed { object, slot } => self.get_named(self.get(object), slot)?,
            GetNamedFromSuper { receiver, slot } => {
                self.get_from_super(value, self.get(receiver), slot)?
            }
            GetKeyed { object, slot } => self.get_keyed(self.get(object), value, slot)?,
            DeleteSloppy { object } | DeleteStrict { object } => {
                let is_strict = self.int32((opcode == Opcode::DeleteStrict).into());
                let inputs = [self.tagged(self.get(object)), self.tagged(value), is_strict];
                let result = self.call(Callee::Entry(Entry::Delete), &inputs);
                self.declare(result, Type::BOOLEAN)
            }
            GetPrototype {} => self.get_prototype(value),

            Add { left, slot }
            | Subtract { left, slot }
            | Multiply { left, slot }
            | Divide { left, slot }
            | Remainder { left, slot }
            | Exponentiate { left, slot }
            | BitOr { left, slot }
            | BitXor { left, slot }
            | BitAnd { left, slot }
            | ShiftLeft { left, slot }
            | ShiftRight { left, slot }
            | ShiftRightUnsigned { left, slot } => {
                self.binary(opcode, self.get(left), value, slot)?
            }
            AddSmi { right, slot } => self.binary_with_smi(Opcode::Add, right, slot)?,
            SubtractSmi { right, slot } => self.binary_with_smi(Opcode::Subtract, right, slot)?,
            MultiplySmi { right, slot } => self.binary_with_smi(Opcode::Multiply, right, slot)?,
            DivideSmi { right, slot } => self.binary_with_smi(Opcode::Divide, right, slot)?,
            RemainderSmi { right, slot } => self.binary_with_smi(Opcode::Remainder, right, slot)?,
            BitOrSmi { right, slot } => self.binary_with_smi(Opcode::BitOr, right, slot)?,
            BitXorSmi { right, slot } => self.binary_with_smi(Opcode::BitXor, right, slot)?,
            BitAndSmi { right, slot } => self.binary_with_smi(Opcode::BitAnd, right, slot)?,
            ShiftLeftSmi { right, slot } => self.binary_with_smi(Opcode::ShiftLeft, right, slot)?,
            ShiftRightSmi { right, slot } => {
                self.binary_with_smi(Opcode::ShiftRight, right, slot)?
            }
            ShiftRightUnsignedSmi { right, slot } => {
                self.binary_with_smi(Opcode::ShiftRightUnsigned, right, slot)?
            }
            Increment { slot }
            | Decrement { slot }
            | Negate { slot }
            | BitNot { slot }
            | ToNumber { slot }
            | ToNumeric { slot } => self.unary(opcode, value, slot)?,
            ToString {} => self.convert_unless(
                Question::is(Class::String, value),
                value,
                Entry::ToString,
                Type::STRING,
            )?,
            ToPropertyKey {} => self.property_key(value)?,
            ToObject {} => self.convert_unless(
                Question::is(Class::Object, value),
                value,
                Entry::ToObject,
                Type::OBJECT,
            )?,
            ConvertReceiver {} => self.convert_receiver(value)?,
            LogicalNot {} => {
                let (question, outcome) = self.truthiness(value);
                self.test(question, !outcome)
            }
            TypeOf {} => self.type_name(value),

            TestEqual { left, slot } | TestStrictEqual { left, slot } => {
                self.equality(opcode, self.get(left), value, slot)?
            }
            TestLessThan { left, slot }
            | TestGreaterThan { left, slot }
            | TestLessThanOrEqual { left, slot }
            | TestGreaterThanOrEqual { left, slot } => {
                self.relation(opcode, self.get(left), value, slot)?
            }
            TestIdentical { left } => self.identical(self.get(left), value),
            TestInstanceOf { left, slot } => self.instance_of(self.get(left), value, slot)?,
            TestIn { left, slot } => self.test_in(value, self.get(left), slot)?,
            TestUndefined {} | TestNull {} => {
                let question = self.is_constant(
                    value,
                    if opcode == Opcode::TestNull {
                        NULL
                    } else {
                        UNDEFINED
                    },
                );
                self.test(question, true)
            }
            TestLooselyNull {} => self.test(Question::is(Class::Undetectable, value), true),
            TestTypeOf { expected } => {
                self.test(Question::is(Class::TypeOf(expected), value), true)
            }

            CallMethod {
                callee,
                arguments,
                slot,
            } => self.call_site(self.get(callee), self.get_list(arguments), slot)?,
            CallMethod0 {
                callee,
                receiver,
                slot,
            } => self.call_method(callee, &[receiver], slot)?,
            CallMethod1 {
                callee,
                receiver,
                first,
                slot,
            } => self.call_method(callee, &[receiver, first], slot)?,
            CallMethod2 {
                callee,
                receiver,
                first,
                second,
                slot,
            } => self.call_method(callee, &[receiver, first, second], slot)?,
            Call {
                callee,
                arguments,
                slot,
            } => self.call_function(callee, arguments.iter(), slot)?,
            Call0 { callee, slot } => self.call_function(callee, [], slot)?,
            Call1 {
                callee,
                first,
                slot,
            } => self.call_function(callee, [first], slot)?,
            Call2 {
                callee,
                first,
                second,
                slot,
            } => self.call_function(callee, [first, second], slot)?,
            CallWithArray {
                callee,
                receiver,
                slot,
            } => {
                let new_target = self.undefined();
                self.spread_site(
                    self.get(callee),
                    new_target,
                    self.get(receiver),
                    value,
                    slot,
                )?
            }
            CreateReceiver {
                callee,
                new_target,
                slot,
            } => self.create_receiver(callee, new_target, slot)?,
            Construct {
                callee,
                new_target,
                arguments,
                slot,
            } => self.construct(
                self.get(callee),
                self.get(new_target),
                self.get_list(arguments),
                slot,
            )?,
            ConstructWithArray {
                callee,
                new_target,
                receiver,
                slot,
            } => self.spread_site(
                self.get(callee),
                self.get(new_target),
                self.get(receiver),
                value,
                slot,
            )?,
            SelectConstructed { receiver } => {
                let result = self.either(
                    Question::is(Class::Object, value),
                    |_| Ok(value),
                    |this| Ok(this.get(receiver)),
                )?;
                self.refine(result, Type::OBJECT);
                result
            }
            CallRuntime {
                function,
                arguments,
            } => {
                let header = [
                    self.int32(function as i32),
                    self.graph.constant(Constant::ListAddress),
                    self.int32(arguments.count as i32),
                    self.get(Register::CONTEXT),
                ];
                let list = self.tagged_all(&self.get_list(arguments));
                let callee = Callee::EntryWithList {
                    entry: Entry::CallRuntime,
                    registers: 4,
                    is_rising: false,
                };
                self.call(callee, &[&header, &list[..]].concat())
            }

            CreateClosure { function, slot } => self.create_closure(function, slot),
            CreateObject {
                template,
                values,
                slot,
            } => self.create_object(template, &self.get_list(values), slot)?,
            CloneObject { slot } => {
                let inputs = [self.tagged(value), self.slot_address(slot)];
                let clone = self.call(Callee::Entry(Entry::CloneObject), &inputs);
                self.declare(clone, Type::OBJECT)
            }
            CreateArray { values, slot } => self.create_array(&self.get_list(values), slot)?,
            CreateConstantArray { template, slot } => self.create_constant_array(template, slot)?,
            CreateRegExp {
                pattern,
                flags,
                slot,
            } => self.create_regexp(pattern, flags, slot),
            GetTemplateObject { template, slot } => self.template_object(template, slot),
            CreateMappedArguments { map } => self.create_arguments(Some(map)),
            CreateUnmappedArguments {} => self.create_arguments(None),
            CreateRestArray { first } => self.create_rest_array(first),

            TestFastIterable { slot } => self.test_fast_iterable(value, slot)?,
            TestPlainIteration {} => {
                let is_plain = self.assume_plain_iteration();
                self.boolean(is_plain)
            }
            GetIteratedElement { array, slot } => {
                self.iterated_element(self.get(array), value, slot)?
            }
            ForInKeys {} => self.for_in_keys(value),
            ForInNext { object, keys } => {
                self.for_in_next(self.get(object), self.get(keys), value)?
            }

            CreateGenerator {} => {
                let generator = self.call(
                    Callee::Entry(Entry::CreateGenerator),
                    &[self.get(Register::CLOSURE)],
                );
                self.declare(generator, Type::OBJECT)
            }
            ResumeGenerator { registers } => self.resume_generator(registers),
            LdaResumeValue {} => self.resume_value(),
            LdaResumeMode {} => self.resume_mode(),

            LoadField { object, index } => self.load(
                self.get(object),
                Access::tagged(4 * index as i32, Alias::Internal),
            ),
            TestInstanceType { instance_type } => self.test(
                Question::is(
                    Class::Instance(InstanceType::from_byte(instance_type as u8)),
                    value,
                ),
                true,
            ),
            _ => unreachable!("{opcode:?} leaves the accumulator alone"),
        })
    }

    /// The others.
    fn perform(&mut self, instruction: Instruction) -> Flow {
        use Instruction::*;
        let (value, opcode) = (self.accumulator(), instruction.opcode());
        match instruction {
            Star { destination } => self.set(destination.0, value),
            Mov {
                source,
                destination,
            } => self.set(destination.0, self.get(source)),
            StaGlobal { slot } => self.store_global(value, slot)?,
            PopContext {} => {
                let parent = self.context_at(1);
                self.set(Register::CONTEXT, parent);
            }
            StaContextSlot { depth, index } => self.store_variable(depth, index, value),
            StaCurrentContextSlot { index } => self.store_variable(0, index, value),
            ThrowIfHole { name } => {
                let (is_hole, name) = (self.is_constant(value, HOLE), self.pool_constant(name));
                self.throw_if(is_hole, true, Entry::ThrowIfHole, name)?;
            }
            SetNamed { object, slot } => self.set_named(self.get(object), value, slot)?,
            SetKeyed { object, key, slot } => {
                self.set_keyed(self.get(object), self.get(key), value, slot)?
            }
            ThrowIfNotConstructing {} => {
                let is_called = self.is_constant(self.get(Register::NEW_TARGET), UNDEFINED);
                self.throw_if(
                    is_called,
                    true,
                    Entry::ThrowIfNotConstructing,
                    self.get(Register::CLOSURE),
                )?;
            }
            AppendElement { array } => self.append_element(self.get(array), value)?,
            AppendSpread { array } => self.append_spread(array, value)?,
            ThrowIfNotIteratorResult {} => {
                self.throw_if(
                    Question::is(Class::Object, value),
                    false,
                    Entry::ThrowIfNotIteratorResult,
                    value,
                )?;
            }

            Jump { target } => self.jump(target.0)?,
            JumpIfTrue { target }
            | JumpIfFalse { target }
            | JumpIfTruthy { target }
            | JumpIfFalsy { target } => {
                if matches!(opcode, Opcode::JumpIfTrue | Opcode::JumpIfFalse) {
                    self.refine(value, Type::BOOLEAN);
                }
                self.jump_on_truth(
                    matches!(opcode, Opcode::JumpIfTrue | Opcode::JumpIfTruthy),
                    target.0,
                )?;
            }
            JumpIfUndefined { target } => self.jump_if_constant(UNDEFINED, true, target)?,
            JumpIfNotUndefined { target } => self.jump_if_constant(UNDEFINED, false, target)?,
            JumpIfNull { target } => self.jump_if_constant(NULL, true, target)?,
            JumpIfNotNull { target } => self.jump_if_constant(NULL, false, target)?,
            JumpIfHole { target } => self.jump_if_constant(HOLE, true, target)?,
            JumpIfNotHole { target } => self.jump_if_constant(HOLE, false, target)?,
            JumpIfNullish { target } | JumpIfNotNullish { target } => {
                self.jump_if(
                    Question::new(Condition::IsNullish, &[value]),
                    opcode == Opcode::JumpIfNullish,
                    target.0,
                )?;
            }
            JumpIfObject { target } => {
                self.jump_if(Question::is(Class::Object, value), true, target.0)?
            }
            Switch { table } => self.switch(table)?,
            Return {} => self.build_return()?,
            Throw {} => self.throw(Entry::Throw, value)?,
            Rethrow {} => self.throw(Entry::Rethrow, value)?,

            SuspendGenerator { registers, point } => self.suspend_generator(registers, point),
            StoreField { object, index } => self.store(
                self.get(object),
                Access::tagged(4 * index as i32, Alias::Internal),
                value,
            ),
            _ => unreachable!("{opcode:?} writes the accumulator, or closes a loop"),
        }
        Ok(())
    }

    pub(super) fn tagged_all(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.tagged(value)).collect()
    }

    fn jump_on_truth(&mut self, truth: bool, target: u32) -> Flow {
        let value = self.accumulator();
        let (question, outcome) = self.truthiness(value);
        if let Some(mut edge) = self.split(question, outcome != truth) {
            // In `a < b || c`, the result on this path is known.
            if self
                .graph
                .op(value)
                .is_some_and(|op| matches!(op, Op::Test(..)))
            {
                edge.state.values[self.frame().accumulator()] = self.boolean(truth);
            }
            self.send(edge, target);
        }
        self.block.map(|_| ()).ok_or(Unreachable)
    }

    fn jump_if_constant(&mut self, constant: Tagged, outcome: bool, target: Target) -> Flow {
        let question = self.is_constant(self.accumulator(), constant);
        self.jump_if(question, outcome, target.0)
    }

    fn binary_with_smi(&mut self, opcode: Opcode, right: i32, slot: Slot) -> Flow<Value> {
        let right = self.smi(right);
        self.binary(opcode, self.accumulator(), right, slot)
    }

    fn call_method(&mut self, callee: Register, arguments: &[Register], slot: Slot) -> Flow<Value> {
        let arguments = arguments
            .iter()
            .map(|&register| self.get(register))
            .collect();
        self.call_site(self.get(callee), arguments, slot)
    }

    fn call_function(
        &mut self,
        callee: Register,
        arguments: impl IntoIterator<Item = Register>,
        slot: Slot,
    ) -> Flow<Value> {
        let receiver = self.undefined();
        let arguments = [receiver]
            .into_iter()
            .chain(arguments.into_iter().map(|register| self.get(register)))
            .collect();
        self.call_site(self.get(callee), arguments, slot)
    }

    pub(super) fn convert_unless(
        &mut self,
        is_done: Question,
        value: Value,
        entry: Entry,
        kind: Type,
    ) -> Flow<Value> {
        self.either(
            is_done,
            |_| Ok(value),
            |this| {
                let is_quiet = entry == Entry::ToObject || !this.may_be(value, Type::OBJECT);
                let (callee, inputs) = (Callee::Entry(entry), [this.tagged(value)]);
                let result = if is_quiet {
                    this.call_quietly(callee, &inputs)
                } else {
                    this.call(callee, &inputs)
                };
                Ok(this.declare(result, kind))
            },
        )
    }
}
