//! Integer and floating-point arithmetic.

use upshift_abi::entry::MathEntry;
use upshift_abi::optimized::Reason;
use upshift_ir::{CheckedOp, FloatFunction, FloatOp, IntegerOp, Value};
use upshift_masm::Condition::*;
use upshift_masm::*;

use crate::Generator;

/// The divisor, if it is a constant that multiplication can stand in for.
fn constant_divisor(divisor: Operand) -> Option<i32> {
    match divisor {
        Operand::Immediate(divisor) if divisor as i32 >= 2 => Some(divisor as i32),
        _ => None,
    }
}

impl Generator<'_> {
    pub fn emit_integer(&mut self, op: IntegerOp, first: Value, second: Value) {
        use IntegerOp::*;
        if matches!(op, Divide | Remainder | DivideUnsigned | RemainderUnsigned) {
            return self.emit_wrapping_division(op, first, second);
        }
        let (left, right) = (self.operand(first), self.operand(second));
        let commutes = matches!(op, Add | Multiply | And | Or | Xor);
        let to = self.result(&[first, if commutes { second } else { Value::NONE }]);
        let masm = &mut self.masm;
        match op {
            Add => masm.add(W32, to, left, right),
            Subtract => masm.sub(W32, to, left, right),
            Multiply => masm.mul(W32, to, left, right),
            And => masm.and(W32, to, left, right),
            Or => masm.or(W32, to, left, right),
            Xor => masm.xor(W32, to, left, right),
            ShiftLeft => masm.shift_left(W32, to, left, right),
            ShiftRight => masm.shift_right_signed(W32, to, left, right),
            ShiftRightUnsigned => masm.shift_right_unsigned(W32, to, left, right),
            RotateLeft => masm.rotate_left(W32, to, left, right),
            Min => masm.select(Less, W32, (left, right), W32, to, (left, right)),
            _ => masm.select(Greater, W32, (left, right), W32, to, (left, right)),
        }
    }

    /// Granlund and Montgomery's division by multiplication. `to` is not `dividend`.
    fn divide_by_constant(&mut self, to: Register, dividend: Register, divisor: i32) {
        let shift = 31 + (divisor as u32).next_power_of_two().ilog2();
        let masm = &mut self.masm;
        masm.sign_extend(W32, W64, to, dividend);
        masm.mul(W64, to, to, (1u64 << shift) / divisor as u64 + 1);
        masm.shift_right_signed(W64, to, to, shift);
        masm.shift_right_signed(W32, SCRATCH, dividend, 31);
        masm.sub(W32, to, to, SCRATCH);
    }

    fn remainder_by_constant(&mut self, to: Register, dividend: Register, divisor: i32) {
        self.divide_by_constant(to, dividend, divisor);
        self.masm.mul(W32, to, to, -divisor);
        self.masm.add(W32, to, to, dividend);
    }

    fn emit_wrapping_division(&mut self, op: IntegerOp, first: Value, second: Value) {
        let (left, right) = (self.register(first), self.operand(second));
        let to = self.result(&[]);
        let is_signed = matches!(op, IntegerOp::Divide | IntegerOp::Remainder);
        match (op, constant_divisor(right)) {
            (IntegerOp::Divide, Some(divisor)) => {
                return self.divide_by_constant(to, left, divisor);
            }
            (IntegerOp::Remainder, Some(divisor)) => {
                return self.remainder_by_constant(to, left, divisor);
            }
            _ => {}
        }
        let done = self.masm.new_label();
        // The two divisors that trap. For both, the quotient is the product.
        let special = self.slow_path(move |generator| {
            match op {
                IntegerOp::Divide => generator.masm.mul(W32, to, left, right),
                _ => generator.masm.mov(W32, to, 0),
            }
            generator.masm.jump(done);
        });
        self.masm.branch(Equal, W32, right, 0, special);
        if is_signed {
            self.masm.branch(Equal, W32, right, -1, special);
        }
        match op {
            IntegerOp::Divide => self.masm.div_signed(W32, to, left, right),
            IntegerOp::Remainder => self.masm.rem_signed(W32, to, left, right),
            IntegerOp::DivideUnsigned => self.masm.div_unsigned(W32, to, left, right),
            _ => self.masm.rem_unsigned(W32, to, left, right),
        }
        self.masm.bind(done);
    }

    pub fn emit_checked(&mut self, op: CheckedOp, first: Value, second: Value) {
        match op {
            CheckedOp::Add => self.emit_checked_sum(true, first, second),
            CheckedOp::Subtract => self.emit_checked_sum(false, first, second),
            CheckedOp::Multiply => self.emit_checked_product(first, second, true),
            CheckedOp::MultiplyLoosely => self.emit_checked_product(first, second, false),
            CheckedOp::Divide => self.emit_checked_quotient(first, second),
            CheckedOp::Remainder => self.emit_checked_remainder(first, second),
        }
    }

    fn emit_checked_sum(&mut self, adds: bool, first: Value, second: Value) {
        let (left, right) = (self.operand(first), self.operand(second));
        let in_place = if first == second {
            None
        } else {
            self.result_over(first)
        };
        let to = in_place.unwrap_or_else(|| self.result(&[]));
        let mut overflow = self.exit(Reason::Overflow);
        if in_place.is_some() {
            let exit = overflow;
            overflow = self.slow_path(move |generator| {
                if adds {
                    generator.masm.sub(W32, to, to, right);
                } else {
                    generator.masm.add(W32, to, to, right);
                }
                generator.masm.jump(exit);
            });
        }
        if adds {
            self.masm
                .add_branch_overflow(W32, to, left, right, overflow);
        } else {
            self.masm
                .sub_branch_overflow(W32, to, left, right, overflow);
        }
    }

    fn emit_checked_product(&mut self, first: Value, second: Value, checks_zero: bool) {
        let (left, right) = (self.operand(first), self.operand(second));
        let keeps_sign =
            !checks_zero || first == second || matches!(right, Operand::Immediate(1..));
        let to = self.result(&[if keeps_sign { first } else { Value::NONE }]);
        let overflow = self.exit(Reason::Overflow);
        self.masm
            .mul_branch_overflow(W32, to, left, right, overflow);
        if !keeps_sign {
            let (minus_zero, done) = (self.exit(Reason::MinusZero), self.masm.new_label());
            let zero = self.slow_path(move |generator| {
                generator.masm.branch(Less, W32, left, 0, minus_zero);
                generator.masm.branch(Less, W32, right, 0, minus_zero);
                generator.masm.jump(done);
            });
            self.masm.branch(Equal, W32, to, 0, zero);
            self.masm.bind(done);
        }
    }

    fn emit_checked_quotient(&mut self, first: Value, second: Value) {
        let (left, right) = (self.register(first), self.operand(second));
        let to = self.result(&[]);
        let inexact = self.exit(Reason::LostPrecision);
        match constant_divisor(right) {
            Some(divisor) if divisor.count_ones() == 1 => {
                self.masm
                    .branch_test(Test::NonZero, W32, left, divisor - 1, inexact);
                return self.masm.shift_right_signed(W32, to, left, divisor.ilog2());
            }
            Some(divisor) => self.divide_by_constant(to, left, divisor),
            None => {
                let exits = [Reason::DivisionByZero, Reason::MinusZero, Reason::Overflow]
                    .map(|reason| self.exit(reason));
                let divide = self.masm.new_label();
                let unusual = self.slow_path(move |generator| {
                    generator.masm.branch(Equal, W32, right, 0, exits[0]);
                    generator.masm.branch(Equal, W32, left, 0, exits[1]);
                    generator.masm.branch(Equal, W32, left, i32::MIN, exits[2]);
                    generator.masm.jump(divide);
                });
                self.masm.branch(LessOrEqual, W32, right, 0, unusual);
                self.masm.bind(divide);
                self.masm.div_signed(W32, to, left, right);
            }
        }
        self.masm.mul(W32, SCRATCH, to, right);
        self.masm.branch(NotEqual, W32, SCRATCH, left, inexact);
    }

    fn emit_checked_remainder(&mut self, first: Value, second: Value) {
        let (left, right) = (self.register(first), self.operand(second));
        let to = self.result(&[]);
        let (by_zero, minus_zero) = (
            self.exit(Reason::DivisionByZero),
            self.exit(Reason::MinusZero),
        );
        let done = self.masm.new_label();
        let unusual = self.slow_path(move |generator| {
            let masm = &mut generator.masm;
            masm.branch(Equal, W32, right, 0, by_zero);
            // In 64 bits nothing overflows.
            masm.sign_extend(W32, W64, SCRATCH, right);
            masm.sign_extend(W32, W64, to, left);
            masm.rem_signed(W64, to, to, SCRATCH);
            masm.mov(W32, to, to);
            masm.branch(GreaterOrEqual, W32, left, 0, done);
            masm.branch(Equal, W32, to, 0, minus_zero);
            masm.jump(done);
        });
        self.masm.branch(Less, W32, left, 0, unusual);
        match constant_divisor(right) {
            Some(divisor) if divisor.count_ones() == 1 => self.masm.and(W32, to, left, divisor - 1),
            Some(divisor) => self.remainder_by_constant(to, left, divisor),
            None => {
                self.masm.branch(LessOrEqual, W32, right, 0, unusual);
                self.masm.rem_unsigned(W32, to, left, right);
            }
        }
        self.masm.bind(done);
    }

    pub fn emit_float(&mut self, op: FloatOp, mut first: Value, mut second: Value) {
        let commutes = matches!(op, FloatOp::Add | FloatOp::Multiply);
        if commutes && !self.dies_here(first) && self.dies_here(second) {
            (first, second) = (second, first);
        }
        let left = self.float_register(first);
        if matches!(op, FloatOp::Min | FloatOp::Max) {
            let right = self.float_register(second);
            let to = self.float_result(&[first]);
            return match op {
                FloatOp::Min => self.masm.min_f64(to, left, right),
                _ => self.masm.max_f64(to, left, right),
            };
        }
        let right = self.float_operand(second);
        let to = self.float_result(&[first]);
        match op {
            FloatOp::Add => self.masm.add_f64(to, left, right),
            FloatOp::Subtract => self.masm.sub_f64(to, left, right),
            FloatOp::Multiply => self.masm.mul_f64(to, left, right),
            _ => self.masm.div_f64(to, left, right),
        }
    }

    pub fn emit_float_function(&mut self, function: FloatFunction, input: Value) {
        let value = self.float_register(input);
        if function == FloatFunction::Round {
            return self.emit_round(value);
        }
        let to = self.float_result(&[input]);
        match function {
            FloatFunction::Negate => self.masm.neg_f64(to, value),
            FloatFunction::Abs => self.masm.abs_f64(to, value),
            FloatFunction::Sqrt => self.masm.sqrt_f64(to, value),
            FloatFunction::RoundToFloat32 => self.masm.round_to_f32(to, value),
            FloatFunction::Floor => self.round(Rounding::Floor, MathEntry::Floor, to, value),
            FloatFunction::Ceil => self.round(Rounding::Ceiling, MathEntry::Ceil, to, value),
            FloatFunction::Trunc => self.round(Rounding::Truncate, MathEntry::Trunc, to, value),
            FloatFunction::Round | FloatFunction::Canonical => {
                let done = self.masm.new_label();
                let nan = self.slow_path(move |generator| {
                    generator.masm.constant_f64(to, f64::NAN);
                    generator.masm.jump(done);
                });
                self.masm.move_f64(to, value);
                self.masm.branch_f64(FloatCondition::Unordered, to, to, nan);
                self.masm.bind(done);
            }
        }
    }

    fn round(
        &mut self,
        rounding: Rounding,
        entry: MathEntry,
        to: FloatRegister,
        value: FloatRegister,
    ) {
        if self.masm.features().supports_rounding() {
            self.masm.round_f64(rounding, to, value);
        } else {
            self.call_math_preserving(self.registers_in_use(), entry, value, to);
        }
    }

    /// The ceiling, less one if that is more than a half too high. Adding a half would round twice.
    fn emit_round(&mut self, value: FloatRegister) {
        let temporary = self.float_temporary();
        let to = self.float_result(&[]);
        let done = self.masm.new_label();
        self.round(Rounding::Ceiling, MathEntry::Ceil, to, value);
        self.masm.constant_f64(temporary, -0.5);
        self.masm.add_f64(temporary, temporary, to);
        self.masm
            .branch_f64(FloatCondition::NotGreater, temporary, value, done);
        self.masm.constant_f64(temporary, 1.0);
        self.masm.sub_f64(to, to, temporary);
        self.masm.bind(done);
    }
}
