//! The values of expressions that are constant by their looks, such as `-1`, `1 << 4` and `!0`.

use super::*;

/// Folding looks no deeper than this, so that asking at every level of a tree stays linear.
const DEPTH: u32 = 4;

pub(super) fn as_smi(number: f64) -> Option<i32> {
    let integer = number as i32;
    let is_exact = f64::from(integer).to_bits() == number.to_bits();
    (is_exact && (-(1 << 30)..1 << 30).contains(&integer)).then_some(integer)
}

pub(super) fn smi(expression: Expr) -> Option<i32> {
    as_smi(number(expression)?)
}

pub(super) fn number(expression: Expr) -> Option<f64> {
    number_within(expression, DEPTH)
}

fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

fn number_within(expression: Expr, depth: u32) -> Option<f64> {
    use BinaryOperator::*;
    let inner = |operand| number_within(operand, depth.checked_sub(1)?);
    let result = match expression.kind {
        ExpressionKind::Number(number) => number,
        ExpressionKind::Unary { operator, operand } => match operator {
            UnaryOperator::Plus => inner(operand)?,
            UnaryOperator::Negate => -inner(operand)?,
            UnaryOperator::BitNot => f64::from(!to_int32(inner(operand)?)),
            _ => return None,
        },
        ExpressionKind::Binary {
            operator,
            left,
            right,
        } => {
            let (right, left) = (inner(right)?, inner(left)?);
            let (left_bits, right_bits) = (to_int32(left), to_int32(right));
            match operator {
                Add => left + right,
                Subtract => left - right,
                Multiply => left * right,
                Divide => left / right,
                Exponent if right == 2.0 => left * left,
                // Otherwise `powf` differs from `**` only for an exponent that is not finite.
                Exponent if right.is_finite() => left.powf(right),
                BitOr => f64::from(left_bits | right_bits),
                BitXor => f64::from(left_bits ^ right_bits),
                BitAnd => f64::from(left_bits & right_bits),
                ShiftLeft => f64::from(left_bits.wrapping_shl(right_bits as u32)),
                ShiftRight => f64::from(left_bits.wrapping_shr(right_bits as u32)),
                ShiftRightUnsigned => f64::from((left_bits as u32).wrapping_shr(right_bits as u32)),
                _ => return None,
            }
        }
        _ => return None,
    };
    // The bits of a NaN that the hardware makes are not the engine's.
    Some(if result.is_nan() { f64::NAN } else { result })
}

/// The value of `true`, `false`, `!0` and `!1`.
pub(super) fn boolean(expression: Expr) -> Option<bool> {
    match expression.kind {
        ExpressionKind::Boolean(value) => Some(value),
        ExpressionKind::Unary {
            operator: UnaryOperator::Not,
            operand,
        } => number(operand).map(|number| !is_truthy(number)),
        _ => None,
    }
}

pub(super) fn truthiness(expression: Expr) -> Option<bool> {
    match expression.kind {
        ExpressionKind::Null => Some(false),
        ExpressionKind::String(name) => Some(name != Name::EMPTY),
        _ => boolean(expression).or_else(|| number(expression).map(is_truthy)),
    }
}

fn is_truthy(number: f64) -> bool {
    number != 0.0 && !number.is_nan()
}

/// Whether the value cannot be an object, whatever the operands are.
pub(super) fn is_primitive(expression: Expr) -> bool {
    use ExpressionKind::*;
    matches!(
        expression.kind,
        Number(_)
            | String(_)
            | Template(_)
            | Unary { .. }
            | Update { .. }
            | Binary { .. }
            | CompoundAssign { .. }
    )
}

impl Generator<'_, '_> {
    /// Whether this is the global `undefined`, or `void` of a number.
    pub(super) fn is_undefined(&self, expression: Expr) -> bool {
        match expression.kind {
            ExpressionKind::Identifier(reference) => {
                let reference = &self.scopes[reference];
                reference.name == Name::UNDEFINED
                    && reference.variable().is_none()
                    && !reference.is_dynamic
            }
            ExpressionKind::Unary {
                operator: UnaryOperator::Void,
                operand,
            } => number(operand).is_some(),
            _ => false,
        }
    }
}
