//! One emitter for each bytecode, serving both tiers.
//!
//! An emitter may overwrite any register but the pinned ones, and falls off its end to go on to the
//! next bytecode.

mod arithmetic;
mod calls;
mod comparisons;
mod contexts;
mod control;
mod conversions;
mod creation;
mod elements;
mod generators;
mod iteration;
mod operands;
mod predicates;
mod properties;

use upshift_bytecode::{Instruction, Opcode};

use self::arithmetic::Inputs;
use self::calls::Arguments;
use crate::prelude::*;

impl<T: Tier> Emitter<T> {
    #[rustfmt::skip]
    pub fn emit_bytecode(&mut self, instruction: Instruction) {
        use Instruction::*;
        use immortal::{FALSE, HOLE, NULL, TRUE, UNDEFINED};
        let opcode = instruction.opcode();
        match instruction {
            Ldar { source } => self.load_local(ACCUMULATOR, source),
            Star { destination } => self.store_local(destination.0, ACCUMULATOR),
            Mov { source, destination } => self.move_local(source, destination.0),
            LdaZero {} => self.load_constant(ACCUMULATOR, Tagged::ZERO),
            LdaSmi { value } => self.load_smi(ACCUMULATOR, value),
            LdaUndefined {} => self.load_constant(ACCUMULATOR, UNDEFINED),
            LdaNull {} => self.load_constant(ACCUMULATOR, NULL),
            LdaTrue {} => self.load_constant(ACCUMULATOR, TRUE),
            LdaFalse {} => self.load_constant(ACCUMULATOR, FALSE),
            LdaHole {} => self.load_constant(ACCUMULATOR, HOLE),
            LdaConstant { constant } => T::constant(self, ACCUMULATOR, constant),

            LdaGlobal { slot } => self.load_global(slot),
            StaGlobal { slot } => self.store_global(slot),

            CreateContext { slots, holes } => self.create_context(slots, holes),
            CloneContext { .. } => self.clone_context(),
            PopContext {} => self.pop_context(),
            LdaContextSlot { depth, index }
            | LdaImmutableContextSlot { depth, index } => self.load_context_slot(Some(depth), index),
            StaContextSlot { depth, index } => self.store_context_slot(Some(depth), index),
            LdaCurrentContextSlot { index }
            | LdaImmutableCurrentContextSlot { index } => self.load_context_slot(None, index),
            StaCurrentContextSlot { index } => self.store_context_slot(None, index),
            ThrowIfHole { name } => self.throw_if_hole(name),

            GetNamed { object, slot } => self.get_named(object, slot),
            GetNamedFromSuper { receiver, slot } => self.get_named_from_super(receiver, slot),
            GetKeyed { object, slot } => self.get_keyed(object, slot),
            SetNamed { object, slot } => self.set_named(object, slot),
            SetKeyed { object, key, slot } => self.set_keyed(object, key, slot),
            DeleteSloppy { object } => self.delete(object, false),
            DeleteStrict { object } => self.delete(object, true),
            GetPrototype {} => self.get_prototype(),

            Add { left, slot } | Subtract { left, slot } | Multiply { left, slot }
            | Divide { left, slot } | Remainder { left, slot } | Exponentiate { left, slot }
            | BitOr { left, slot } | BitXor { left, slot } | BitAnd { left, slot }
            | ShiftLeft { left, slot } | ShiftRight { left, slot }
            | ShiftRightUnsigned { left, slot } => self.binary(opcode, Inputs::Local(left), slot),
            AddSmi { right, slot } => self.binary(Opcode::Add, Inputs::Smi(right), slot),
            SubtractSmi { right, slot } => self.binary(Opcode::Subtract, Inputs::Smi(right), slot),
            MultiplySmi { right, slot } => self.binary(Opcode::Multiply, Inputs::Smi(right), slot),
            DivideSmi { right, slot } => self.binary(Opcode::Divide, Inputs::Smi(right), slot),
            RemainderSmi { right, slot } => self.binary(Opcode::Remainder, Inputs::Smi(right), slot),
            BitOrSmi { right, slot } => self.binary(Opcode::BitOr, Inputs::Smi(right), slot),
            BitXorSmi { right, slot } => self.binary(Opcode::BitXor, Inputs::Smi(right), slot),
            BitAndSmi { right, slot } => self.binary(Opcode::BitAnd, Inputs::Smi(right), slot),
            ShiftLeftSmi { right, slot } => self.binary(Opcode::ShiftLeft, Inputs::Smi(right), slot),
            ShiftRightSmi { right, slot } => self.binary(Opcode::ShiftRight, Inputs::Smi(right), slot),
            ShiftRightUnsignedSmi { right, slot } => {
                self.binary(Opcode::ShiftRightUnsigned, Inputs::Smi(right), slot)
            }
            Increment { slot } | Decrement { slot } | Negate { slot } | BitNot { slot }
            | ToNumber { slot } | ToNumeric { slot } => self.unary(opcode, slot),

            ToString {} => self.convert(Entry::ToString, Self::branch_unless_string),
            ToPropertyKey {} => self.convert(Entry::ToPropertyKey, Self::branch_unless_key),
            ToObject {} => self.convert(Entry::ToObject, Self::branch_unless_object),
            ConvertReceiver {} => self.convert(Entry::ConvertReceiver, Self::branch_unless_object),
            LogicalNot {} => self.test(|this, to| this.is_truthy(to.negated())),
            TypeOf {} => self.type_of(),

            TestEqual { left, slot } | TestStrictEqual { left, slot }
            | TestLessThan { left, slot } | TestGreaterThan { left, slot }
            | TestLessThanOrEqual { left, slot } | TestGreaterThanOrEqual { left, slot } => {
                self.test(|this, to| this.compare(opcode, left, slot, to))
            }
            TestIdentical { left } => self.test(|this, to| this.is_identical(left, to)),
            TestInstanceOf { left, slot } => self.test_instance_of(left, slot),
            TestIn { left, slot } => self.test_in(left, slot),
            TestUndefined {} => self.test(|this, to| this.is(UNDEFINED, to)),
            TestNull {} => self.test(|this, to| this.is(NULL, to)),
            TestLooselyNull {} => self.test(Self::is_undetectable),
            TestTypeOf { expected } => self.test(|this, to| this.has_type_name(expected, to)),
            TestInstanceType { instance_type } => {
                self.test(|this, to| this.has_instance_type(instance_type, to))
            }

            CallMethod { callee, arguments, slot } => {
                self.call_function(callee, Arguments::ReceiverAndList(arguments), slot)
            }
            CallMethod0 { callee, receiver, slot } => {
                self.call_function(callee, Arguments::Few(Some(receiver), &[]), slot)
            }
            CallMethod1 { callee, receiver, first, slot } => {
                self.call_function(callee, Arguments::Few(Some(receiver), &[first]), slot)
            }
            CallMethod2 { callee, receiver, first, second, slot } => {
                self.call_function(callee, Arguments::Few(Some(receiver), &[first, second]), slot)
            }
            Call { callee, arguments, slot } => {
                self.call_function(callee, Arguments::List(arguments), slot)
            }
            Call0 { callee, slot } => self.call_function(callee, Arguments::Few(None, &[]), slot),
            Call1 { callee, first, slot } => {
                self.call_function(callee, Arguments::Few(None, &[first]), slot)
            }
            Call2 { callee, first, second, slot } => {
                self.call_function(callee, Arguments::Few(None, &[first, second]), slot)
            }
            CallWithArray { callee, receiver, slot } => self.call_with_array(callee, receiver, slot),
            CreateReceiver { callee, new_target, slot } => {
                self.create_receiver(callee, new_target, slot)
            }
            Construct { callee, new_target, arguments, slot } => {
                self.construct(callee, new_target, arguments, slot)
            }
            ConstructWithArray { callee, new_target, receiver, slot } => {
                self.construct_with_array(callee, new_target, receiver, slot)
            }
            SelectConstructed { receiver } => self.select_constructed(receiver),
            ThrowIfNotConstructing {} => self.throw_if_not_constructing(),
            CallRuntime { function, arguments } => self.call_runtime(function, arguments),

            CreateClosure { function, slot } => self.create_closure(function, slot),
            CreateObject { template, values, slot } => self.create_object(template, values, slot),
            CloneObject { slot } => self.clone_object(slot),
            CreateArray { values, slot } => self.create_array(values, slot),
            CreateConstantArray { template, slot } => self.create_constant_array(template, slot),
            AppendElement { array } => self.append(Entry::AppendElement, array),
            AppendSpread { array } => self.append(Entry::AppendSpread, array),
            CreateRegExp { pattern, flags, slot } => self.create_regexp(pattern, flags, slot),
            GetTemplateObject { template, slot } => self.get_template_object(template, slot),
            CreateMappedArguments { map } => self.create_mapped_arguments(map),
            CreateUnmappedArguments {} => self.create_unmapped_arguments(),
            CreateRestArray { first } => self.create_rest_array(first),

            TestFastIterable { slot } => self.test_fast_iterable(slot),
            TestPlainIteration {} => self.test_plain_iteration(),
            GetIteratedElement { array, slot } => self.get_iterated_element(array, slot),
            ThrowIfNotIteratorResult {} => {
                self.convert(Entry::ThrowIfNotIteratorResult, Self::branch_unless_object)
            }
            ForInKeys {} => self.for_in_keys(),
            ForInNext { object, keys } => self.for_in_next(object, keys),

            Jump { target } => T::jump(self, target),
            JumpLoop { header, slot } => self.jump_loop(header, slot),
            JumpIfTrue { target } => self.jump_if(target, |this, to| this.is(TRUE, to)),
            JumpIfFalse { target } => self.jump_if(target, |this, to| this.is(FALSE, to)),
            JumpIfTruthy { target } => self.jump_if(target, Self::is_truthy),
            JumpIfFalsy { target } => self.jump_unless(target, Self::is_truthy),
            JumpIfUndefined { target } => self.jump_if(target, |this, to| this.is(UNDEFINED, to)),
            JumpIfNotUndefined { target } => self.jump_unless(target, |this, to| this.is(UNDEFINED, to)),
            JumpIfNull { target } => self.jump_if(target, |this, to| this.is(NULL, to)),
            JumpIfNotNull { target } => self.jump_unless(target, |this, to| this.is(NULL, to)),
            JumpIfNullish { target } => self.jump_if(target, Self::is_nullish),
            JumpIfNotNullish { target } => self.jump_unless(target, Self::is_nullish),
            JumpIfHole { target } => self.jump_if(target, |this, to| this.is(HOLE, to)),
            JumpIfNotHole { target } => self.jump_unless(target, |this, to| this.is(HOLE, to)),
            JumpIfObject { target } => self.jump_if(target, Self::is_object),
            Switch { table } => self.switch(table),
            Return {} => self.return_from_function(),
            Throw {} => self.throw(Entry::Throw),
            Rethrow {} => self.throw(Entry::Rethrow),

            CreateGenerator {} => self.create_generator(),
            SuspendGenerator { registers, point } => self.suspend_generator(registers, point),
            ResumeGenerator { registers } => self.resume_generator(registers),
            LdaResumeValue {} => self.load_generator_field(layout::Generator::value),
            LdaResumeMode {} => self.load_generator_field(layout::Generator::mode),

            LoadField { object, index } => self.load_field(object, index),
            StoreField { object, index } => self.store_field(object, index),
        }
    }
}
