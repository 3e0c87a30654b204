//! Walks a function's syntax tree and emits its bytecode.
//!
//! An expression is compiled for its value, which it leaves in the accumulator; into a register;
//! for its effects alone; or as a branch. Registers are allocated and freed as a stack.

mod assignment;
mod calls;
mod classes;
mod conditions;
mod control;
mod disposal;
mod expressions;
mod folding;
mod functions;
mod iteration;
mod literals;
mod loops;
mod operators;
mod patterns;
mod scopes;
mod statements;
mod suspension;
mod variables;

pub(crate) use functions::{function, top_level};
use upshift_bytecode::{
    Constant, ConstantIndex, Instruction as I, Register, RegisterList, RuntimeFunction, SlotKind,
    StoreMode,
};
use upshift_syntax::ast::*;
use upshift_syntax::scope::{Location, ReferenceId, ScopeId, Scopes, VariableId, VariableKind};
use upshift_syntax::{Name, stack_exhausted};

use crate::builder::{Builder, Condition, ConstantKey, Label, SlotKey};
use crate::unit::Unit;

const STEPS_PER_POLL: u32 = 128;

struct Generator<'g, 'u> {
    unit: &'g mut Unit<'u>,
    scopes: &'u Scopes,
    code: Builder,
    /// The innermost scope that has been entered.
    scope: ScopeId,
    is_strict: bool,
    /// The statements around the current point that a jump can go to or must pass through.
    controls: Vec<control::Control>,
    /// For a function that has more to do on returning: where, and how many contexts deep.
    epilogue: Option<(Label, u32)>,
    /// How many contexts the code so far creates.
    contexts_created: u32,
    loop_depth: u32,
    /// In a script or eval: holds the value of the last statement that had one.
    completion: Option<Register>,
    /// Where the innermost optional chain goes when it is cut short.
    chain_exit: Option<Label>,
    suspensions: Option<suspension::Suspensions>,
    /// The `using` declarations still to come in the scopes entered, the next one last.
    resources: Vec<disposal::Resource>,
}

/// An argument of a runtime function.
#[derive(Clone, Copy)]
enum Argument {
    /// Only as the first argument.
    Accumulator,
    Register(Register),
    Name(Name),
    Boolean(bool),
}

/// A property name from the source, or one that the language uses by itself.
#[derive(Clone, Copy)]
enum Key {
    Name(Name),
    Iterator,
}

impl<'g, 'u> Generator<'g, 'u> {
    /// A generator for code that starts in the context of `scope`.
    fn new(unit: &'g mut Unit<'u>, scope: ScopeId, is_strict: bool, position: u32) -> Self {
        Generator {
            scopes: unit.scopes,
            unit,
            code: Builder::new(position),
            scope,
            is_strict,
            controls: Vec::new(),
            epilogue: None,
            contexts_created: 0,
            loop_depth: 0,
            completion: None,
            chain_exit: None,
            suspensions: None,
            resources: Vec::new(),
        }
    }

    /// Whether to give up, because the stack has run out or the meter has said so, now or earlier.
    #[inline]
    fn is_too_deep(&mut self, position: u32) -> bool {
        self.unit.steps = self.unit.steps.wrapping_add(1);
        if stack_exhausted(self.unit.stack_limit)
            || self.unit.steps.is_multiple_of(STEPS_PER_POLL) && self.is_stopped()
        {
            self.unit.overflowed_at.get_or_insert(position);
        }
        self.unit.overflowed_at.is_some()
    }

    #[cold]
    fn is_stopped(&self) -> bool {
        let bytes = self.unit.tree_bytes + self.code.size();
        self.unit.meter.is_some_and(|meter| !meter.may_go_on(bytes))
    }

    fn emit(&mut self, instruction: I) {
        self.code.emit(instruction);
    }

    /// Frees the registers that `generate` allocates.
    #[inline(always)]
    fn with_temporaries<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.code.mark();
        let result = generate(self);
        self.code.release(mark);
        result
    }

    fn name_constant(&mut self, name: Name) -> ConstantIndex {
        let unit = &mut *self.unit;
        self.code.shared_constant(ConstantKey::Name(name), || {
            Constant::String(unit.text(name))
        })
    }

    fn load_name(&mut self, name: Name) {
        let constant = self.name_constant(name);
        self.emit(I::LdaConstant { constant });
    }

    fn load_boolean(&mut self, value: bool) {
        self.emit(if value { I::LdaTrue {} } else { I::LdaFalse {} });
    }

    fn load_number(&mut self, number: f64) {
        let instruction = match folding::as_smi(number) {
            Some(0) => I::LdaZero {},
            Some(value) => I::LdaSmi { value },
            None => {
                let key = ConstantKey::NumberBits(number.to_bits());
                I::LdaConstant {
                    constant: self.code.shared_constant(key, || Constant::Number(number)),
                }
            }
        };
        self.emit(instruction);
    }

    fn load_constant(&mut self, constant: Constant) {
        let constant = self.code.constant(constant);
        self.emit(I::LdaConstant { constant });
    }

    fn assignment_mode(&self) -> StoreMode {
        if self.is_strict {
            StoreMode::Strict
        } else {
            StoreMode::Sloppy
        }
    }

    fn get_named(&mut self, object: Register, key: Key, sharing: Option<SlotKey>) {
        let name = match key {
            Key::Name(name) => self.name_constant(name),
            Key::Iterator => {
                let symbol = upshift_bytecode::WellKnownSymbol::Iterator;
                let make = || Constant::WellKnownSymbol(symbol);
                self.code.shared_constant(ConstantKey::Symbol(symbol), make)
            }
        };
        let slot = self.code.shared_slot(SlotKind::LoadNamed { name }, sharing);
        self.emit(I::GetNamed { object, slot });
    }

    fn get(&mut self, object: Register, name: Name) {
        self.get_named(object, Key::Name(name), None);
    }

    fn get_keyed(&mut self, object: Register) {
        self.code
            .emit_with(SlotKind::LoadKeyed, |slot| I::GetKeyed { object, slot });
    }

    fn set_named(&mut self, object: Register, name: Name, mode: StoreMode) {
        let name = self.name_constant(name);
        self.code
            .emit_with(SlotKind::StoreNamed { name, mode }, |slot| I::SetNamed {
                object,
                slot,
            });
    }

    fn set_keyed(&mut self, object: Register, key: Register, mode: StoreMode) {
        self.code
            .emit_with(SlotKind::StoreKeyed { mode }, |slot| I::SetKeyed {
                object,
                key,
                slot,
            });
    }

    /// Tests whether `object` has the property whose key is in the accumulator.
    fn test_has(&mut self, object: Register) {
        self.with_temporaries(|this| {
            let left = this.code.spill();
            this.code.load(object);
            this.code
                .emit_with(SlotKind::Has, |slot| I::TestIn { left, slot });
        });
    }

    fn call_runtime(&mut self, function: RuntimeFunction, arguments: &[Argument]) {
        self.with_temporaries(|this| {
            let mut list = this.code.list();
            if let &[Argument::Register(first)] = arguments {
                list = RegisterList { first, count: 1 };
            } else {
                for &argument in arguments {
                    match argument {
                        Argument::Accumulator => {}
                        Argument::Register(source) => this.code.load(source),
                        Argument::Name(name) => this.load_name(name),
                        Argument::Boolean(value) => this.load_boolean(value),
                    }
                    this.code.append(&mut list);
                }
            }
            this.emit(I::CallRuntime {
                function,
                arguments: list,
            });
        });
    }

    /// Calls a runtime function that always throws.
    fn throw_from_runtime(&mut self, function: RuntimeFunction, argument: Argument) {
        self.call_runtime(function, &[argument]);
        // Never runs, but tells every reader of the code that control ends here.
        self.emit(I::Throw {});
    }

    fn throw_type_error(&mut self, message: &str) {
        self.load_constant(Constant::String(message.into()));
        self.throw_from_runtime(RuntimeFunction::ThrowTypeError, Argument::Accumulator);
    }

    fn throw_reference_error(&mut self, message: &str) {
        self.load_constant(Constant::String(message.into()));
        self.throw_from_runtime(RuntimeFunction::ThrowReferenceError, Argument::Accumulator);
    }
}
