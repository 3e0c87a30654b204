//! Unary and binary operators.

use upshift_bytecode::{Slot, TypeName};

use super::*;

/// A comparison that tests one value against a literal, and so needs no register or feedback.
#[derive(Clone, Copy)]
pub(super) enum LiteralTest {
    Undefined,
    Null,
    LooselyNull,
    /// The value is the operand of a `typeof`.
    TypeOf(TypeName),
}

/// A comparison with a literal: the value tested, the test, and whether it is negated.
pub(super) type LiteralComparison<'a> = (Expr<'a>, LiteralTest, bool);

fn with_register(operator: BinaryOperator, left: Register) -> (SlotKind, impl FnOnce(Slot) -> I) {
    use BinaryOperator::*;
    let kind = match operator {
        In => SlotKind::Has,
        InstanceOf => SlotKind::InstanceOf,
        Equal | NotEqual | StrictEqual | StrictNotEqual | Less | Greater | LessEqual
        | GreaterEqual => SlotKind::Compare,
        _ => SlotKind::Arithmetic,
    };
    let make = move |slot| match operator {
        Add => I::Add { left, slot },
        Subtract => I::Subtract { left, slot },
        Multiply => I::Multiply { left, slot },
        Divide => I::Divide { left, slot },
        Remainder => I::Remainder { left, slot },
        Exponent => I::Exponentiate { left, slot },
        BitOr => I::BitOr { left, slot },
        BitXor => I::BitXor { left, slot },
        BitAnd => I::BitAnd { left, slot },
        ShiftLeft => I::ShiftLeft { left, slot },
        ShiftRight => I::ShiftRight { left, slot },
        ShiftRightUnsigned => I::ShiftRightUnsigned { left, slot },
        Equal | NotEqual => I::TestEqual { left, slot },
        StrictEqual | StrictNotEqual => I::TestStrictEqual { left, slot },
        Less => I::TestLessThan { left, slot },
        Greater => I::TestGreaterThan { left, slot },
        LessEqual => I::TestLessThanOrEqual { left, slot },
        GreaterEqual => I::TestGreaterThanOrEqual { left, slot },
        In => I::TestIn { left, slot },
        InstanceOf => I::TestInstanceOf { left, slot },
    };
    (kind, make)
}

fn with_immediate(operator: BinaryOperator) -> Option<fn(i32, Slot) -> I> {
    use BinaryOperator::*;
    Some(match operator {
        Add => |right, slot| I::AddSmi { right, slot },
        Subtract => |right, slot| I::SubtractSmi { right, slot },
        Multiply => |right, slot| I::MultiplySmi { right, slot },
        Divide => |right, slot| I::DivideSmi { right, slot },
        Remainder => |right, slot| I::RemainderSmi { right, slot },
        BitOr => |right, slot| I::BitOrSmi { right, slot },
        BitXor => |right, slot| I::BitXorSmi { right, slot },
        BitAnd => |right, slot| I::BitAndSmi { right, slot },
        ShiftLeft => |right, slot| I::ShiftLeftSmi { right, slot },
        ShiftRight => |right, slot| I::ShiftRightSmi { right, slot },
        ShiftRightUnsigned => |right, slot| I::ShiftRightUnsignedSmi { right, slot },
        _ => return None,
    })
}

pub(super) fn is_negated(operator: BinaryOperator) -> bool {
    matches!(
        operator,
        BinaryOperator::NotEqual | BinaryOperator::StrictNotEqual
    )
}

impl Generator<'_, '_> {
    pub(super) fn unary(&mut self, expression: Expr, operator: UnaryOperator, operand: Expr) {
        if let Some(number) = folding::number(expression) {
            return self.load_number(number);
        }
        if let Some(boolean) = folding::boolean(expression) {
            return self.load_boolean(boolean);
        }
        let make: fn(Slot) -> I = match operator {
            UnaryOperator::Plus => |slot| I::ToNumber { slot },
            UnaryOperator::Negate => |slot| I::Negate { slot },
            UnaryOperator::BitNot => |slot| I::BitNot { slot },
            UnaryOperator::Not => {
                self.value(operand);
                return self.emit(I::LogicalNot {});
            }
            UnaryOperator::TypeOf => {
                self.typeof_operand(operand);
                return self.emit(I::TypeOf {});
            }
            UnaryOperator::Void => {
                self.effect(operand);
                return self.emit(I::LdaUndefined {});
            }
            UnaryOperator::Delete => return self.delete(operand),
        };
        self.value(operand);
        self.code
            .at(expression.position)
            .emit_with(SlotKind::Arithmetic, make);
    }

    fn typeof_operand(&mut self, operand: Expr) {
        match operand.kind {
            ExpressionKind::Identifier(reference) => {
                self.code.at(operand.position);
                self.load_reference(reference, true);
            }
            _ => self.value(operand),
        }
    }

    fn delete(&mut self, operand: Expr) {
        match operand.kind {
            ExpressionKind::Identifier(reference) => self.delete_reference(reference),
            ExpressionKind::OptionalChain(chain) => {
                self.optional_chain(I::LdaTrue {}, |this| this.delete(chain));
            }
            ExpressionKind::Member {
                object,
                key,
                optional,
            } => {
                let object = self.register(object);
                if optional {
                    self.cut_short_if_nullish(object);
                }
                self.member_key(key);
                let delete = if self.is_strict {
                    I::DeleteStrict { object }
                } else {
                    I::DeleteSloppy { object }
                };
                self.code.at(operand.position).emit(delete);
            }
            ExpressionKind::SuperMember { this, key, .. } => {
                self.load_static(this, false);
                self.member_key(key);
                self.throw_reference_error("Unsupported reference to 'super'");
            }
            _ => {
                self.effect(operand);
                self.emit(I::LdaTrue {});
            }
        }
    }

    pub(super) fn member_key(&mut self, key: MemberKey) {
        match key {
            MemberKey::Named(name) => self.load_name(name),
            MemberKey::Computed(key) => self.value(key),
            MemberKey::Private(name) => self.load_static(name, false),
        }
    }

    pub(super) fn binary(&mut self, expression: Expr) {
        if self.binary_or_inverse(expression) {
            self.emit(I::LogicalNot {});
        }
    }

    /// Compiles a binary operation. Gives true if the accumulator holds the opposite of its value,
    /// since a branch can deal with that for free.
    pub(super) fn binary_or_inverse(&mut self, expression: Expr) -> bool {
        // The operations of a left-nested chain wait here, so that its length costs no stack.
        let mut outer = Vec::new();
        let mut innermost = expression;
        while let ExpressionKind::Binary { left, .. } = innermost.kind
            && let ExpressionKind::Binary { .. } = left.kind
            && folding::number(left).is_none()
            && self.literal_comparison(innermost).is_none()
        {
            outer.push(std::mem::replace(&mut innermost, left));
        }
        let mut is_inverse = self.with_temporaries(|this| this.first_operation(innermost));
        while let Some(next) = outer.pop() {
            if let ExpressionKind::Binary {
                operator, right, ..
            } = next.kind
            {
                if is_inverse {
                    self.emit(I::LogicalNot {});
                }
                self.operate_on_accumulator(operator, right, next.position);
                is_inverse = is_negated(operator);
            }
        }
        is_inverse
    }

    fn first_operation(&mut self, expression: Expr) -> bool {
        use BinaryOperator::*;
        let ExpressionKind::Binary {
            operator,
            mut left,
            mut right,
        } = expression.kind
        else {
            unreachable!("a binary operation");
        };
        if let Some(number) = folding::number(expression) {
            self.load_number(number);
            return false;
        }
        if let Some((operand, test, is_negated)) = self.literal_comparison(expression) {
            self.literal_test(operand, test);
            return is_negated;
        }
        // A literal is cheaper on the right, and has no effects to keep in order.
        let commutes = matches!(
            operator,
            Multiply | BitOr | BitXor | BitAnd | Equal | NotEqual | StrictEqual | StrictNotEqual
        );
        if commutes
            && (folding::smi(left).is_some()
                || matches!(left.kind, ExpressionKind::String(_))
                    && with_immediate(operator).is_none())
        {
            (left, right) = (right, left);
        }
        if with_immediate(operator).is_some() && folding::smi(right).is_some() {
            self.value(left);
            self.operate_on_accumulator(operator, right, expression.position);
        } else {
            let left = self.register(left);
            self.operate(operator, left, right, expression.position);
        }
        is_negated(operator)
    }

    /// acc = acc OP right, but with `!=` and `!==` left inverse.
    pub(super) fn operate_on_accumulator(
        &mut self,
        operator: BinaryOperator,
        right: Expr,
        position: u32,
    ) {
        if let (Some(make), Some(right)) = (with_immediate(operator), folding::smi(right)) {
            return self
                .code
                .at(position)
                .emit_with(SlotKind::Arithmetic, |slot| make(right, slot));
        }
        self.with_temporaries(|this| {
            let left = this.code.spill();
            this.operate(operator, left, right, position);
        });
    }

    fn operate(&mut self, operator: BinaryOperator, left: Register, right: Expr, position: u32) {
        self.value(right);
        let is_strict = matches!(
            operator,
            BinaryOperator::StrictEqual | BinaryOperator::StrictNotEqual
        );
        if is_strict && folding::boolean(right).is_some() {
            return self.emit(I::TestIdentical { left });
        }
        let (kind, make) = with_register(operator, left);
        self.code.at(position).emit_with(kind, make);
    }

    pub(super) fn literal_comparison<'a>(
        &self,
        expression: Expr<'a>,
    ) -> Option<LiteralComparison<'a>> {
        let ExpressionKind::Binary {
            operator,
            left,
            right,
        } = expression.kind
        else {
            return None;
        };
        let is_strict = match operator {
            BinaryOperator::Equal | BinaryOperator::NotEqual => false,
            BinaryOperator::StrictEqual | BinaryOperator::StrictNotEqual => true,
            _ => return None,
        };
        let classify = |value: Expr<'a>, literal: Expr<'a>| match (value.kind, literal.kind) {
            (
                ExpressionKind::Unary {
                    operator: UnaryOperator::TypeOf,
                    operand,
                },
                ExpressionKind::String(name),
            ) => {
                let text = self.unit.names.bytes(name);
                let expected = TypeName::ALL
                    .into_iter()
                    .find(|it| it.as_str().as_bytes() == text)?;
                Some((operand, LiteralTest::TypeOf(expected)))
            }
            (_, ExpressionKind::Null) if is_strict => Some((value, LiteralTest::Null)),
            (_, ExpressionKind::Null) => Some((value, LiteralTest::LooselyNull)),
            _ if !self.is_undefined(literal) => None,
            _ if is_strict => Some((value, LiteralTest::Undefined)),
            _ => Some((value, LiteralTest::LooselyNull)),
        };
        let (operand, test) = classify(left, right).or_else(|| classify(right, left))?;
        Some((operand, test, is_negated(operator)))
    }

    fn literal_test(&mut self, operand: Expr, test: LiteralTest) {
        match test {
            LiteralTest::TypeOf(_) => self.typeof_operand(operand),
            _ => self.value(operand),
        }
        self.emit(match test {
            LiteralTest::Undefined => I::TestUndefined {},
            LiteralTest::Null => I::TestNull {},
            LiteralTest::LooselyNull => I::TestLooselyNull {},
            LiteralTest::TypeOf(expected) => I::TestTypeOf { expected },
        });
    }
}
