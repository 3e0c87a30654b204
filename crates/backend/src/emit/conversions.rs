//! Changes of representation.

use upshift_abi::entry::MathEntry;
use upshift_abi::optimized::Reason;
use upshift_abi::{InstanceType, SMI_MAX, immortal, layout};
use upshift_ir::{Accepts, Conversion, Narrowing, Unboxed, Value};
use upshift_masm::Condition::*;
use upshift_masm::*;

use super::conditions::NUMBER_SHAPE;
use super::field;
use crate::Generator;
use crate::allocator::Units;

impl Generator<'_> {
    pub fn emit_conversion(&mut self, conversion: Conversion, input: Value) {
        use Conversion::*;
        match conversion {
            UntagSmi | TagSmi | AsInt32 | AsUint32 | LeadingZeros => {
                let value = self.operand(input);
                let to = self.result(&[input]);
                match conversion {
                    UntagSmi => self.masm.shift_right_signed(W32, to, value, 1),
                    TagSmi => self.masm.shift_left(W32, to, value, 1),
                    LeadingZeros => self.masm.count_leading_zeros(W32, to, value),
                    _ if value == to.into() => {}
                    _ => self.masm.mov(W32, to, value),
                }
            }
            Int32ToFloat64 | Uint32ToFloat64 => {
                let value = self.register(input);
                let to = self.float_result(&[]);
                match conversion {
                    Int32ToFloat64 => self.masm.i32_to_f64(to, value),
                    _ => self.masm.u32_to_f64(to, value),
                }
            }
            TagInt32 | TagUint32 => self.emit_tag_integer(conversion == TagInt32, input),
            TagFloat64 => {
                let value = self.float_register(input);
                let to = self.result(&[]);
                let [boxed, done] = [(); 2].map(|()| self.masm.new_label());
                self.masm.f64_to_i32_exact(to, value, boxed);
                self.masm.add_branch_overflow(W32, to, to, to, boxed);
                self.masm.jump(done);
                self.masm.bind(boxed);
                self.allocate_number(self.registers_in_use(), to);
                self.masm
                    .store_f64(field(to, layout::HeapNumber::value), value);
                self.masm.bind(done);
            }
            TruncateFloat64 => {
                let value = self.float_register(input);
                let to = self.result(&[]);
                self.truncate(self.registers_in_use(), to, value);
            }
            ClampFloat64 => self.emit_clamp(input),
        }
    }

    fn allocate_number(&mut self, saved: Units, to: Register) {
        self.allocate(saved, to, layout::HeapNumber::SIZE.into(), false);
        self.masm.store(W32, field(to, layout::SHAPE), NUMBER_SHAPE);
    }

    fn emit_tag_integer(&mut self, is_signed: bool, input: Value) {
        let value = self.register(input);
        let to = self.result(&[]);
        let (saved, done) = (self.registers_in_use(), self.masm.new_label());
        let boxed = self.slow_path(move |generator| {
            generator.allocate_number(saved, to);
            if is_signed {
                generator.masm.i32_to_f64(FLOAT_SCRATCH, value);
            } else {
                generator.masm.u32_to_f64(FLOAT_SCRATCH, value);
            }
            generator
                .masm
                .store_f64(field(to, layout::HeapNumber::value), FLOAT_SCRATCH);
            generator.masm.jump(done);
        });
        if is_signed {
            self.masm.add_branch_overflow(W32, to, value, value, boxed);
        } else {
            self.masm.branch(Above, W32, value, SMI_MAX, boxed);
            self.masm.add(W32, to, value, value);
        }
        self.masm.bind(done);
    }

    fn truncate(&mut self, saved: Units, to: Register, value: FloatRegister) {
        let done = self.masm.new_label();
        let huge = self.slow_path(move |generator| {
            generator.masm.mov(W32, to, 0);
            generator
                .masm
                .branch_f64(FloatCondition::Unordered, value, value, done);
            generator.call_math_preserving(saved, MathEntry::WrapToInt32, value, FLOAT_SCRATCH);
            generator.masm.truncate_f64_to_i64(to, FLOAT_SCRATCH, done);
            generator.masm.jump(done);
        });
        self.masm.truncate_f64_to_i64(to, value, huge);
        self.masm.bind(done);
        self.masm.mov(W32, to, to);
    }

    fn emit_clamp(&mut self, input: Value) {
        let (value, bound) = (self.float_register(input), self.float_temporary());
        let to = self.result(&[]);
        let masm = &mut self.masm;
        let done = masm.new_label();
        masm.mov(W32, to, 0);
        masm.constant_f64(bound, 0.0);
        masm.branch_f64(FloatCondition::NotGreater, value, bound, done);
        masm.mov(W32, to, 255);
        masm.constant_f64(bound, 255.0);
        masm.branch_f64(FloatCondition::GreaterOrEqual, value, bound, done);
        // Adding 2⁵² rounds to a whole number, ties to even, and leaves it in the low bits.
        masm.constant_f64(bound, (1u64 << 52) as f64);
        masm.add_f64(bound, bound, value);
        masm.f64_to_bits(to, bound);
        masm.mov(W32, to, to);
        masm.bind(done);
    }

    pub fn emit_narrowing(&mut self, narrowing: Narrowing, input: Value) {
        if let Narrowing::Float64ToInt32 | Narrowing::Float64ToIndex = narrowing {
            let value = self.float_register(input);
            let to = self.result(&[]);
            let exit = self.exit(Reason::LostPrecisionOrNan);
            return match narrowing {
                Narrowing::Float64ToInt32 => self.masm.f64_to_i32_exact(to, value, exit),
                _ => self.masm.f64_to_i32_exact_or_minus_zero(to, value, exit),
            };
        }
        let value = self.register(input);
        let to = self.result(&[input]);
        if narrowing == Narrowing::Int32ToSmi {
            let exit = self.exit(Reason::NotASmi);
            self.masm.add_branch_overflow(W32, to, value, value, exit);
        } else {
            let exit = self.exit(Reason::NotInt32);
            self.masm.branch(Less, W32, value, 0, exit);
            self.masm.mov(W64, to, value);
        }
    }

    fn check_number(&mut self, object: Register, accepts: Accepts, exit: Option<Label>) {
        let shape = field(object, layout::SHAPE);
        let Some(exit) = exit else { return };
        if accepts == Accepts::Number {
            return self.masm.branch(NotEqual, W32, shape, NUMBER_SHAPE, exit);
        }
        let done = self.masm.new_label();
        let oddball = self.slow_path(move |generator| {
            let masm = &mut generator.masm;
            masm.branch(
                Below,
                W32,
                shape,
                immortal::shape(InstanceType::Boolean).0,
                exit,
            );
            masm.branch(
                Above,
                W32,
                shape,
                immortal::shape(InstanceType::Undefined).0,
                exit,
            );
            masm.jump(done);
        });
        self.masm
            .branch(NotEqual, W32, shape, NUMBER_SHAPE, oddball);
        self.masm.bind(done);
    }

    fn not_a_number(&mut self, accepts: Accepts) -> Option<Label> {
        match accepts {
            Accepts::Anything => None,
            Accepts::Number => Some(self.exit(Reason::NotANumber)),
            Accepts::NumberOrOddball => Some(self.exit(Reason::NotANumberOrOddball)),
        }
    }

    pub fn emit_unbox(&mut self, unboxed: Unboxed, accepts: Accepts, input: Value) {
        let value = self.register(input);
        let number = field(value, layout::HeapNumber::value);
        let done = self.masm.new_label();
        if unboxed == Unboxed::Float64 {
            let to = self.float_result(&[]);
            let (exit, boxed) = (self.not_a_number(accepts), self.masm.new_label());
            self.masm.branch_test(Test::NonZero, W8, value, 1, boxed);
            self.masm.shift_right_signed(W32, SCRATCH, value, 1);
            self.masm.i32_to_f64(to, SCRATCH);
            self.masm.jump(done);
            self.masm.bind(boxed);
            self.check_number(value, accepts, exit);
            self.masm.load_f64(to, number);
            return self.masm.bind(done);
        }
        let float = self.float_temporary();
        let to = self.result(&[input]);
        let exit = self.not_a_number(accepts);
        let inexact = (unboxed == Unboxed::Int32).then(|| self.exit(Reason::NotInt32));
        let saved = self.registers_in_use();
        let boxed = self.slow_path(move |generator| {
            generator.check_number(value, accepts, exit);
            generator.masm.load_f64(float, number);
            match inexact {
                Some(inexact) => generator.masm.f64_to_i32_exact(to, float, inexact),
                None => generator.truncate(saved, to, float),
            }
            generator.masm.jump(done);
        });
        self.masm.branch_test(Test::NonZero, W8, value, 1, boxed);
        self.masm.shift_right_signed(W32, to, value, 1);
        self.masm.bind(done);
    }
}
