//! The generators of the routines in `upshift_abi::stub`.
//!
//! A stub makes no frame unless it has to call something and carry on. It keeps the arguments of
//! its entry in their registers, so that it can give up at any point with one jump.

mod allocation;
mod arguments;
mod arithmetic;
mod boundary;
mod builtins;
mod calls;
mod collections;
mod comparisons;
mod elements;
mod generators;
mod iteration;
mod literals;
mod loads;
mod lookup;
mod numbers;
mod reflection;
mod stores;
mod strings;
mod types;

use upshift_abi::frame::Marker;
use upshift_bytecode::Opcode;

use self::loads::Load;
use self::lookup::Search;
use crate::prelude::*;

/// The environment of stubs, which reach each other by label.
pub struct Stubs {
    labels: Vec<Label>,
}

impl Stubs {
    pub fn new(masm: &mut MacroAssembler) -> Self {
        let labels = Stub::ALL.iter().map(|_| masm.new_label()).collect();
        Self { labels }
    }

    pub fn label(&self, stub: Stub) -> Label {
        self.labels[stub as usize]
    }
}

impl Environment for Stubs {
    const IS_SHARED: bool = true;

    fn stub(&self, stub: Stub) -> upshift_masm::Target {
        self.label(stub).into()
    }
}

macro_rules! operator_stubs {
    ($($name:ident)*) => {
        /// The stub for an operator's bytecode, in its register form.
        pub fn operator_stub(operator: Opcode) -> Stub {
            match operator {
                $(Opcode::$name => Stub::$name,)*
                _ => unreachable!("{operator:?} is no operator"),
            }
        }

        fn operator_of(stub: Stub) -> Opcode {
            match stub {
                $(Stub::$name => Opcode::$name,)*
                _ => unreachable!("{stub:?} is no operator"),
            }
        }
    };
}

operator_stubs! {
    Add Subtract Multiply Divide Remainder Exponentiate
    BitOr BitXor BitAnd ShiftLeft ShiftRight ShiftRightUnsigned
    Increment Decrement Negate BitNot ToNumber ToNumeric
    TestEqual TestStrictEqual TestLessThan TestGreaterThan TestLessThanOrEqual TestGreaterThanOrEqual
}

impl Emitter<Stubs> {
    pub fn emit_stub(&mut self, stub: Stub) {
        use Stub::*;
        match stub {
            Enter => self.enter(),
            LeaveWithException => self.leave_with_exception(),
            CallRust => self.call_rust(true),
            CallRustRaw => self.call_rust(false),
            Resume => self.resume(),
            FirstCall => self.first_call(),
            Interpret => self.interpret(),
            CallNative => self.call_native(),
            ResumeInterpreter => self.resume_interpreter(0),
            ReturnToInterpreter => self.resume_interpreter(1),
            ReturnToInterpreterAfterStore => self.return_to_interpreter_after_store(),
            ResumeBaseline => self.resume_baseline(),
            DeoptimizeEager => self.deoptimize(Entry::DeoptimizeEager),
            DeoptimizeLazy => self.deoptimize(Entry::DeoptimizeLazy),

            FunctionCall => self.function_call(),
            FunctionApply => self.function_apply(),
            CallBound => self.call_bound(),
            CallWithArray => self.call_with_array(),
            PrepareCall => self.prepare_call(),
            PadArguments => self.pad_arguments(),
            CallAccessor => self.call_accessor(),
            CallTrap => self.enter_trap(),

            MathAbs => self.math_abs(),
            MathFloor => self.math_floor(),
            MathSqrt => self.math_sqrt(),
            MathMin => self.math_extreme(Less),
            MathMax => self.math_extreme(Greater),
            StringCharAt => self.string_char_at(),
            StringCharCodeAt => self.string_char_code_at(),
            StringFromCharCode => self.string_from_char_code(),
            ArrayIsArray => self.array_is_array(),
            ArrayPush => self.array_push(),
            ArrayPop => self.array_pop(),
            ArrayIncludes => self.array_search(false),
            ArrayIndexOf => self.array_search(true),
            StringCodePointAt => self.string_code_point_at(),
            StringSlice => self.string_slice(),
            MapGet => self.table_look_up(InstanceType::Map, true),
            MapHas => self.table_look_up(InstanceType::Map, false),
            MapSet => self.table_insert(InstanceType::Map),
            SetHas => self.table_look_up(InstanceType::Set, false),
            SetAdd => self.table_insert(InstanceType::Set),
            WeakMapGet => self.weak_look_up(true),
            WeakMapHas => self.weak_look_up(false),
            HasOwnProperty => self.has_own_property(),
            ObjectHasOwn => self.object_has_own(),
            MayConstrainTraps => self.may_constrain_traps(),

            GetNamed => self.get_named(Load::Named, Search::Site),
            GetNamedMegamorphic => self.get_named(Load::Named, Search::StubCache),
            GetNamedFromSuper => self.get_named(Load::Super, Search::Site),
            GetKeyed => self.get_keyed(),
            GetIteratedElement => self.get_iterated_element(),
            TestIn => self.test_in(),
            LdaGlobal => self.load_global(),
            SetNamed => self.set_named(Search::Site),
            SetNamedMegamorphic => self.set_named(Search::StubCache),
            SetKeyed => self.set_keyed(),
            StaGlobal => self.store_global(),

            Add | Subtract | Multiply | Divide | Remainder | Exponentiate => {
                self.arithmetic(operator_of(stub))
            }
            BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight | ShiftRightUnsigned => {
                self.bitwise(operator_of(stub))
            }
            Increment | Decrement | Negate | BitNot | ToNumber | ToNumeric => {
                self.unary(operator_of(stub))
            }
            TestEqual | TestStrictEqual => self.equality(operator_of(stub)),
            TestLessThan | TestGreaterThan | TestLessThanOrEqual | TestGreaterThanOrEqual => {
                self.order(operator_of(stub))
            }
            BoxNumber => self.box_number(),
            Concatenate => self.concatenate(),
            TypeOf => self.type_of(),
            ToBoolean => self.truthiness(),
            TestInstanceOf => self.test_instance_of(),

            WriteBarrier => self.write_barrier(),
            CreateReceiver => self.create_receiver(),
            CreateClosure => self.create_closure(),
            CreateContext => self.create_context(),
            CloneContext => self.clone_context(),
            CreateObject => self.create_object(),
            CreateArray => self.create_array(),
            CreateMappedArguments => self.create_mapped_arguments(),
            CreateUnmappedArguments => self.create_unmapped_arguments(),
            CreateRestArray => self.create_rest_array(),
            CreateConstantArray => self.create_constant_array(),

            TestFastIterable => self.test_fast_iterable(),
            ForInKeys => self.for_in_keys(),
            SuspendGenerator => self.suspend_generator(),
            ResumeGenerator => self.resume_generator(),
        }
    }

    fn jump_to_entry(&mut self, entry: Entry) {
        self.load(W64, ARGUMENT_0, CAGE.at(entry.offset()));
        self.jump_to_stub(Stub::CallRust);
    }

    /// A label that leaves all the work to an entry.
    fn fallback(&mut self, entry: Entry) -> Label {
        self.slow_path(move |this| this.jump_to_entry(entry))
    }

    fn return_constant(&mut self, value: Tagged) {
        self.load_constant(ACCUMULATOR, value);
        self.ret();
    }

    /// A label that returns a constant.
    fn returning(&mut self, value: Tagged) -> Label {
        self.slow_path(move |this| this.return_constant(value))
    }

    /// Opens a frame without a function, and aligns the stack.
    fn enter_marked_frame(&mut self, marker: Marker) {
        self.enter_frame();
        self.push(marker as u32);
        self.push(0);
    }

    /// Runs `body` in a stub frame, and keeps the registers round it.
    fn in_stub_frame(&mut self, saved: &[Register], body: impl FnOnce(&mut Self)) {
        self.enter_marked_frame(Marker::Stub);
        self.preserving(saved, body);
        self.leave_frame();
    }

    /// Runs `body` with `counter` going down by `step`, from one step below its value to zero.
    fn count_down(&mut self, counter: Register, step: i32, body: impl FnOnce(&mut Self)) {
        let done = self.new_label();
        self.branch(LessOrEqual, W32, counter, 0, done);
        let again = self.here();
        self.sub(W32, counter, counter, step);
        body(self);
        self.branch(Greater, W32, counter, 0, again);
        self.bind(done);
    }
}
