//! Expressions that steer control: conditions, and the short-circuit operators.

use super::operators::LiteralTest;
use super::*;

/// The operands of a left-nested chain of one operator, last first, gathered without recursion.
fn operands<'a>(mut expression: Expr<'a>, chained: LogicalOperator) -> Vec<Expr<'a>> {
    let mut operands = Vec::with_capacity(4);
    while let ExpressionKind::Logical {
        operator,
        left,
        right,
    } = expression.kind
        && operator == chained
    {
        operands.push(right);
        expression = left;
    }
    operands.push(expression);
    operands
}

impl Generator<'_, '_> {
    /// Jumps to `target` if the truthiness of `test` is `outcome`. No boolean need be made.
    pub(super) fn branch(&mut self, test: Expr, outcome: bool, target: Label) {
        if self.is_too_deep(test.position) {
            return;
        }
        if let Some(truthiness) = folding::truthiness(test) {
            if truthiness == outcome {
                self.code.jump(target);
            }
            return;
        }
        match test.kind {
            ExpressionKind::Unary {
                operator: UnaryOperator::Not,
                operand,
            } => {
                self.branch(operand, !outcome, target);
            }
            ExpressionKind::Logical { operator, .. } if operator != LogicalOperator::Coalesce => {
                // The truthiness of an operand that settles the whole.
                let decisive = operator == LogicalOperator::Or;
                let skip = self.code.label();
                let operands = operands(test, operator);
                for operand in operands[1..].iter().rev() {
                    self.branch(
                        operand,
                        decisive,
                        if decisive == outcome { target } else { skip },
                    );
                }
                self.branch(operands[0], outcome, target);
                self.code.bind(skip);
            }
            ExpressionKind::Sequence(expressions) => {
                let last = self.all_but_last(expressions);
                self.branch(last, outcome, target);
            }
            ExpressionKind::Binary { .. } => self.branch_on_binary(test, outcome, target),
            _ => {
                self.value(test);
                self.code.jump_when(Condition::Truthy, outcome, target);
            }
        }
    }

    fn branch_on_binary(&mut self, test: Expr, outcome: bool, target: Label) {
        let (condition, is_inverse) = match self.literal_comparison(test) {
            Some((operand, test @ (LiteralTest::Undefined | LiteralTest::Null), is_negated)) => {
                self.value(operand);
                let is_null = matches!(test, LiteralTest::Null);
                (
                    if is_null {
                        Condition::Null
                    } else {
                        Condition::Undefined
                    },
                    is_negated,
                )
            }
            _ => (Condition::Truthy, self.binary_or_inverse(test)),
        };
        self.code
            .jump_when(condition, outcome != is_inverse, target);
    }

    pub(super) fn logical(&mut self, expression: Expr, operator: LogicalOperator) {
        let done = self.code.label();
        let operands = operands(expression, operator);
        for operand in operands[1..].iter().rev() {
            self.value(operand);
            self.short_circuit(operator, done);
        }
        self.value(operands[0]);
        self.code.bind(done);
    }

    /// Jumps to `done` if the accumulator, as the left operand, is the result.
    pub(super) fn short_circuit(&mut self, operator: LogicalOperator, done: Label) {
        match operator {
            LogicalOperator::And => self.code.jump_unless(Condition::Truthy, done),
            LogicalOperator::Or => self.code.jump_if(Condition::Truthy, done),
            LogicalOperator::Coalesce => self.code.jump_unless(Condition::Nullish, done),
        }
    }
}
