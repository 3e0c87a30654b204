//! Small builtins that the builder expands in place.

use upshift_abi::entry::MathEntry;
use upshift_abi::optimized::Reason;
use upshift_abi::plan::ElementAccess;
use upshift_abi::{ElementsKind, InstanceType, ShapeFlags, Tagged, immortal, layout};
use upshift_bytecode::StoreMode;
use upshift_ir::{
    Access, Alias, Callee, CheckedOp, Class, Comparison, Condition, Conversion, FloatFunction,
    FloatOp, IntegerOp, Op, Value,
};

use super::calls::Call;
use super::conditions::Question;
use super::elements::{ELEMENTS, LENGTH, item_access};
use super::merges::Form;
use super::properties::Case;
use super::{Builder, Flow};
use crate::types::Type;

impl Builder<'_> {
    pub(super) fn intrinsic(&mut self, site: Tagged, call: &Call) -> Flow<Option<Value>> {
        let is_here = self.heap.field(site, layout::ClosureSite::realm) == self.function().realm;
        let builtin = self
            .heap
            .builtin(site)
            .filter(|_| is_here && self.is(call.new_target, Type::UNDEFINED));
        let Some((holder, name)) = builtin else {
            return Ok(None);
        };
        let (receiver, arguments) = (call.arguments[0], &call.arguments[1..]);
        if holder == "FunctionPrototype" {
            return self.forward_call(name, call);
        } else if self.failures() > super::MOST_FAILURES {
            return Ok(None);
        }
        Ok(Some(match (holder, name, arguments) {
            ("Math", "random", []) => self.random(call)?,
            ("Math", _, _) => return self.math(name, arguments),
            ("StringPrototype", "charCodeAt" | "charAt", [] | [_]) => {
                let index = arguments.first().copied().unwrap_or_else(|| self.int32(0));
                self.character(receiver, index, name == "charAt")?
            }
            ("String", "fromCharCode", &[code]) => {
                let code = self.truncated(code, Type::NUMBER)?;
                let unit = self.integer_with(IntegerOp::And, code, 0xffff);
                self.pure(Op::StringFromCodeUnit, &[unit])
            }
            ("ArrayPrototype", "push", [_]) => return self.push(call),
            ("ObjectPrototype", "hasOwnProperty", _) => return self.has_enumerated_key(call),
            ("ArrayPrototype", "pop", []) => return self.pop(receiver),
            ("Array", "isArray", &[value]) if self.failures() == 0 => {
                self.guard(
                    Question::is(Class::Instance(InstanceType::Proxy), value),
                    false,
                    Reason::WrongInstanceType,
                )?;
                self.test(
                    Question::is(Class::Instance(InstanceType::Array), value),
                    true,
                )
            }
            ("Global", "isNaN", &[value]) if self.failures() == 0 => {
                let number = self.checked_float64(value, true)?;
                self.test(
                    Question::new(Condition::Float64(Comparison::Equal), &[number, number]),
                    false,
                )
            }
            _ => return self.library_call(holder, name, call),
        }))
    }

    /// `f.call(…)` and `f.apply(…)`.
    fn forward_call(&mut self, name: &str, call: &Call) -> Flow<Option<Value>> {
        let undefined = self.undefined();
        let argument = |index: usize| call.arguments.get(index).copied().unwrap_or(undefined);
        let mut forwarded = Call {
            callee: argument(0),
            arguments: [argument(1)].into_iter().collect(),
            ..call.clone()
        };
        match name {
            "call" => forwarded
                .arguments
                .extend(call.arguments.iter().copied().skip(2)),
            "apply" if self.is(argument(2), Type::NULLISH) => {}
            "apply" if self.is_virtual(argument(2)) => {
                return self.call_with_list(forwarded, argument(2)).map(Some);
            }
            _ => return Ok(None),
        }
        self.call_value(forwarded).map(Some)
    }

    fn math(&mut self, name: &str, arguments: &[Value]) -> Flow<Option<Value>> {
        let are_integers = arguments
            .iter()
            .all(|&argument| self.form_of(argument) <= Form::Int32);
        let function = match (name, arguments) {
            ("floor" | "ceil" | "round" | "trunc", &[value]) if are_integers => {
                return Ok(Some(value));
            }
            ("abs", &[value]) if are_integers && self.failures() == 0 => {
                let (value, zero) = (self.known_word32(value), self.int32(0));
                let negated = self.checked(CheckedOp::Subtract, zero, value);
                return Ok(Some(self.integer(IntegerOp::Max, value, negated)));
            }
            ("sign", &[value]) if are_integers => {
                let value = self.known_word32(value);
                let capped = self.integer_with(IntegerOp::Min, value, 1);
                return Ok(Some(self.integer_with(IntegerOp::Max, capped, -1)));
            }
            ("min" | "max", [_, ..]) => {
                return self
                    .extreme(name == "max", arguments, are_integers)
                    .map(Some);
            }
            ("imul", &[left, right]) => {
                let (left, right) = (
                    self.truncated(left, Type::NUMBER)?,
                    self.truncated(right, Type::NUMBER)?,
                );
                return Ok(Some(self.integer(IntegerOp::Multiply, left, right)));
            }
            ("clz32", &[value]) => {
                let value = self.truncated(value, Type::NUMBER)?;
                return Ok(Some(
                    self.pure(Op::Convert(Conversion::LeadingZeros), &[value]),
                ));
            }
            ("pow" | "atan2" | "hypot", &[first, second]) => {
                let inputs = [
                    self.checked_float64(first, true)?,
                    self.checked_float64(second, true)?,
                ];
                return Ok(Some(match name {
                    "pow" => self.power(inputs[0], inputs[1]),
                    "hypot" => self.pure(Op::Call(Callee::Math(MathEntry::Hypot)), &inputs),
                    _ => self.pure(Op::Call(Callee::Math(MathEntry::Atan2)), &inputs),
                }));
            }
            (_, [_]) => math_function(name),
            _ => None,
        };
        let Some(op) = function else { return Ok(None) };
        let number = self.checked_float64(arguments[0], true)?;
        Ok(Some(self.pure(op, &[number])))
    }

    /// Takes from the realm's batch of numbers, which the builtin refills.
    fn random(&mut self, call: &Call) -> Flow<Value> {
        let (realm, zero) = (self.constant(self.function().realm), self.int32(0));
        let field = |offset| Access::tagged(offset, Alias::Internal);
        let count = self.load_length(realm, layout::Realm::random_count, Alias::Internal);
        self.either(
            Question::compare(Comparison::Less, zero, count),
            |this| {
                let index = this.integer_with(IntegerOp::Subtract, count, 1);
                let numbers = this.load(realm, field(layout::Realm::random_numbers));
                let number =
                    this.load_indexed(numbers, index, item_access(ElementsKind::PackedDouble));
                let left = this.pure(Op::Convert(Conversion::TagSmi), &[index]);
                this.store(realm, field(layout::Realm::random_count), left);
                Ok(number)
            },
            |this| {
                let number = this.call_plainly(call);
                let number = this.declare(number, Type::NUMBER);
                Ok(this.known_float64(number))
            },
        )
    }

    fn extreme(&mut self, is_max: bool, arguments: &[Value], are_integers: bool) -> Flow<Value> {
        // Where nothing hints at a double, integers are worth one try.
        let has_double = arguments
            .iter()
            .any(|&argument| matches!(self.form_of(argument), Form::Uint32 | Form::Float64));
        let are_integers = are_integers || (!has_double && self.failures() == 0);
        let mut result = None;
        for &argument in arguments {
            let next = if are_integers {
                self.checked_int32(argument, false)?
            } else {
                self.checked_float64(argument, true)?
            };
            result = Some(match result {
                None => next,
                Some(best) if are_integers => self.integer(
                    if is_max {
                        IntegerOp::Max
                    } else {
                        IntegerOp::Min
                    },
                    best,
                    next,
                ),
                Some(best) => {
                    self.float(if is_max { FloatOp::Max } else { FloatOp::Min }, best, next)
                }
            });
        }
        Ok(result.expect("there is an argument"))
    }

    pub(super) fn character(
        &mut self,
        string: Value,
        index: Value,
        as_string: bool,
    ) -> Flow<Value> {
        self.check_class(string, Class::String)?;
        let index = self.checked_index(index, self.failures() > 0)?;
        let length = self.load_length(string, layout::String::length, Alias::FixedLength);
        let is_inside = Question::compare(Comparison::Below, index, length);
        let read = |this: &mut Self| {
            let unit = this.pure(Op::CodeUnitAt, &[string, index]);
            Ok(if as_string {
                this.pure(Op::StringFromCodeUnit, &[unit])
            } else {
                unit
            })
        };
        if self.failures() == 0 {
            self.guard(is_inside, true, Reason::OutOfBounds)?;
            return read(self);
        }
        self.either(is_inside, read, |this| {
            Ok(this.constant(if as_string {
                immortal::EMPTY_STRING
            } else {
                immortal::NAN
            }))
        })
    }

    /// The cases for an array that may grow and shrink. Loading the method has checked its shape.
    fn resizable_cases(&mut self, array: Value) -> Option<Vec<Case<ElementAccess>>> {
        let mut cases = Vec::new();
        for shape in self.known_shapes(array)? {
            (!self.heap.flags(shape).contains(ShapeFlags::SEALED)).then_some(())?;
            self.add_element_case(&mut cases, shape, Some(StoreMode::Strict), true)?;
        }
        (!cases.is_empty()
            && cases
                .iter()
                .all(|case| case.action.is_array && case.action.allows_absent))
        .then_some(cases)
    }

    /// Whether storing these values would, or might well, change the kind.
    pub(super) fn outgrows(&self, kind: ElementsKind, values: &[Value]) -> bool {
        let fits = if kind.is_smi() {
            Type::SMI
        } else if kind.is_double() {
            Type::NUMBER
        } else {
            Type::ANY
        };
        values.iter().any(|&value| {
            !self.may_be(value, fits) || (self.failures() > 0 && !self.is(value, fits))
        })
    }

    fn push(&mut self, call: &Call) -> Flow<Option<Value>> {
        let (array, values) = (call.arguments[0], &call.arguments[1..]);
        let Some(cases) = self.resizable_cases(array) else {
            return Ok(None);
        };
        let result = self.dispatch(array, cases, |this, case| {
            let kind = case.action.kind;
            if this.outgrows(kind, values) {
                return Ok(this.call_plainly(call));
            }
            let value = this.element_value(values[0], kind)?;
            let length = this.element_bound(array, case.action)?;
            let elements = this.make_room(array, length);
            this.store_indexed(elements, length, item_access(kind), value);
            Ok(this.set_length_after(array, length))
        });
        result.map(Some)
    }

    fn pop(&mut self, array: Value) -> Flow<Option<Value>> {
        let Some(cases) = self.resizable_cases(array) else {
            return Ok(None);
        };
        let result = self.dispatch(array, cases, |this, case| {
            let (kind, length, zero) = (
                case.action.kind,
                this.element_bound(array, case.action)?,
                this.int32(0),
            );
            let is_empty = Question::same(length, zero);
            let take = |this: &mut Self| {
                let index = this.integer_with(IntegerOp::Subtract, length, 1);
                let array = this.tagged(array);
                let (elements, hole) = (this.load(array, ELEMENTS), this.hole(kind));
                let value = this.load_item(array, index, case.action)?;
                this.store_indexed(elements, index, item_access(kind), hole);
                this.store(array, LENGTH, index);
                Ok(value)
            };
            if this.failures() == 0 {
                this.guard(is_empty, false, Reason::OutOfBounds)?;
                return take(this);
            }
            this.either(is_empty, |this| Ok(this.undefined()), take)
        });
        result.map(Some)
    }
}

fn math_function(name: &str) -> Option<Op> {
    let call = |entry| Op::Call(Callee::Math(entry));
    Some(match name {
        "abs" => Op::FloatFunction(FloatFunction::Abs),
        "sqrt" => Op::FloatFunction(FloatFunction::Sqrt),
        "fround" => Op::FloatFunction(FloatFunction::RoundToFloat32),
        "floor" => Op::FloatFunction(FloatFunction::Floor),
        "ceil" => Op::FloatFunction(FloatFunction::Ceil),
        "trunc" => Op::FloatFunction(FloatFunction::Trunc),
        "round" => Op::FloatFunction(FloatFunction::Round),
        "sin" => call(MathEntry::Sin),
        "cos" => call(MathEntry::Cos),
        "tan" => call(MathEntry::Tan),
        "asin" => call(MathEntry::Asin),
        "acos" => call(MathEntry::Acos),
        "atan" => call(MathEntry::Atan),
        "exp" => call(MathEntry::Exp),
        "log" => call(MathEntry::Log),
        "log2" => call(MathEntry::Log2),
        "log10" => call(MathEntry::Log10),
        "log1p" => call(MathEntry::Log1p),
        "expm1" => call(MathEntry::Expm1),
        "sinh" => call(MathEntry::Sinh),
        "cosh" => call(MathEntry::Cosh),
        "tanh" => call(MathEntry::Tanh),
        "cbrt" => call(MathEntry::Cbrt),
        "sign" => call(MathEntry::Sign),
        _ => return None,
    })
}
