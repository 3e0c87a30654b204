//! Runs the front end, and instantiates the plain data that it gives.

use std::sync::Arc;

use upshift_abi::stub::Stub;
use upshift_bytecode::{
    Constant, FunctionBody, FunctionTemplate, ModuleTemplate, Text, WellKnownSymbol,
};
use upshift_bytecodegen::{self as front, ErrorKind, Source};

use upshift_regexp::Budget;

use crate::*;

/// Holds a compilation to the limits, and has what it makes count as part of the script.
struct ScriptMeter<'a>(&'a Isolate, Script);

impl front::Meter for ScriptMeter<'_> {
    fn may_go_on(&self, working_bytes: usize) -> bool {
        self.1.is_builtin(self.0) || self.0.check_limits(working_bytes).is_ok()
    }

    fn keep(&self, bytes: usize) {
        self.1.data().count_more(self.0, bytes);
    }
}

fn validate_regexp(pattern: Source, flags: &str, budget: Budget) -> Result<(), String> {
    let pattern: &[u16] = match pattern {
        Source::Latin1(bytes) => &bytes.iter().map(|&byte| byte.into()).collect::<Vec<_>>(),
        Source::Utf16(units) => units,
    };
    let parsed =
        upshift_regexp::Flags::parse(flags.chars()).ok_or("Invalid regular expression flags")?;
    upshift_regexp::validate(pattern, parsed, budget).map_err(|error| {
        format!(
            "Invalid regular expression: /{}/{flags}: {error}",
            Units::Utf16(pattern)
        )
    })
}

impl<'a> From<Units<'a>> for Source<'a> {
    fn from(units: Units<'a>) -> Self {
        match units {
            Units::Latin1(bytes) => Self::Latin1(bytes),
            Units::Utf16(units) => Self::Utf16(units),
        }
    }
}

impl Isolate {
    pub(super) fn run_front_end<T>(
        &self,
        script: Script,
        compile: impl FnOnce(Source, front::Options) -> Result<T, front::Error>,
    ) -> JsResult<T> {
        // Builtins are shallow, and the error for a full stack may itself need one.
        let stack_limit = if script.is_builtin(self) {
            0
        } else {
            self.stack_limit()
        };
        let meter = ScriptMeter(self, script);
        let poll = |bytes| front::Meter::may_go_on(&meter, bytes);
        let budget = Budget {
            stack_limit,
            poll: Some(&poll),
        };
        let options = front::Options {
            stack_limit,
            meter: Some(&meter),
            allow_natives_syntax: self.options.allow_natives_syntax || script.is_builtin(self),
            eager: false,
            use_strict: script.is_builtin(self),
            validate_regexp: Some(&|pattern, flags| validate_regexp(pattern, flags, budget)),
        };
        compile(script.source(self).into(), options).map_err(|error| match error.kind {
            _ if self.is_terminating() => Thrown(()),
            ErrorKind::StackOverflow => self.stack_overflow(),
            ErrorKind::Syntax => self.throw_at(
                self.new_error(Intrinsic::SyntaxErrorPrototype, &error.message),
                script,
                error.span.start,
            ),
        })
    }

    /// A closure of top-level code. `context` is Smi 0 for none.
    pub fn instantiate(
        &self,
        script: Script,
        template: Arc<FunctionTemplate>,
        context: Value,
    ) -> Function {
        Function::new(
            self,
            ClosureSite::new(self, self.realm(), script, template),
            context,
        )
    }

    /// Gives the script as a function, to be called with the global object as `this`.
    pub fn compile_script(
        &mut self,
        source: Text,
        name: Value,
        use_strict: bool,
    ) -> JsResult<Function> {
        let script = Script::new(self, source, name, ScriptKind::Classic);
        self.compile_classic(script, use_strict)
    }

    /// The same for a script that has been made.
    pub fn compile_classic(&mut self, script: Script, use_strict: bool) -> JsResult<Function> {
        let template = self.run_front_end(script, |source, options| {
            front::compile_script(
                source,
                front::Options {
                    use_strict,
                    ..options
                },
            )
        })?;
        Ok(self.instantiate(script, template, Value::ZERO))
    }

    /// Compiles a script with all its functions, so that any isolate can run it without parsing.
    pub fn compile_whole(&mut self, script: Script) -> JsResult<Arc<FunctionTemplate>> {
        self.run_front_end(script, |source, options| {
            front::compile_script(
                source,
                front::Options {
                    eager: true,
                    ..options
                },
            )
        })
    }

    /// Gives the script's completion value.
    pub fn run_script(&mut self, source: Text, name: Value) -> JsResult<Value> {
        let global = self.realm().global_object().into();
        self.compile_script(source, name, false)?
            .as_value()
            .call(self, global, &[])
    }

    pub fn compile_module(&mut self, script: Script) -> JsResult<ModuleTemplate> {
        self.run_front_end(script, front::compile_module)
    }

    /// Makes a function whose body is the whole script.
    pub fn compile_function_body(
        &mut self,
        script: Script,
        parameters: &[&str],
    ) -> JsResult<Function> {
        let template = self.run_front_end(script, |source, options| {
            front::compile_function_body(source, parameters, options)
        })?;
        self.function_made_by(script, template)
    }

    /// Runs top-level code whose value is a function.
    fn function_made_by(
        &mut self,
        script: Script,
        template: Arc<FunctionTemplate>,
    ) -> JsResult<Function> {
        let code = self.instantiate(script, template, Value::ZERO).as_value();
        Ok(code.call(self, Value::UNDEFINED, &[])?.expect())
    }

    /// The value of a constant that needs no instantiation of its own, and Smi 0 for the others.
    pub(crate) fn constant_value(&self, constant: &Constant) -> JsResult<Value> {
        Ok(match constant {
            Constant::Undefined => Value::UNDEFINED,
            Constant::Null => Value::NULL,
            Constant::Boolean(boolean) => (*boolean).into(),
            Constant::Hole => Value::HOLE,
            Constant::Number(number) => Value::number(self, *number),
            Constant::String(text) => self.intern(text.into()).into(),
            Constant::BigInt { digits, radix } => BigInt::from_digits(self, digits, *radix)?.into(),
            Constant::WellKnownSymbol(WellKnownSymbol::Iterator) => {
                names::SYMBOL_ITERATOR.to_value(self)
            }
            _ => Value::ZERO,
        })
    }

    /// Baseline code embeds constants, so all of them are old.
    fn pool_value(&self, constant: &Constant) -> JsResult<Value> {
        Ok(match constant {
            Constant::JumpTable(table) => {
                let array = FixedArray::filled_in(
                    self,
                    table.targets.len() as u32 + 1,
                    Value::smi(table.first_case),
                    Generation::Old,
                );
                for (index, target) in (1..).zip(&table.targets) {
                    array.set(index, Value::smi(target.map_or(-1, |target| target as i32)));
                }
                array.into()
            }
            Constant::ParameterMap(slots) if slots.is_empty() => FixedArray::empty(self).into(),
            Constant::Scope(scope) => {
                External::new_in(self, Arc::clone(scope), 0, Generation::Old).into()
            }
            _ => self.old_copy_of_number(self.constant_value(constant)?),
        })
    }
}

impl ClosureSite {
    /// Compiles a builtin that is written in JavaScript.
    pub(crate) fn load_hosted(self, isolate: &Isolate) {
        let Some(Body::Hosted { file, function }) =
            self.native_function().map(|native| native.body)
        else {
            return;
        };
        let source = (isolate.library.hosted_source)(file, function);
        let script = Script::new(
            isolate,
            source.as_str().into(),
            Value::UNDEFINED,
            ScriptKind::Builtin,
        );
        script.set_bindings(Some(self.realm().intrinsic(isolate, Intrinsic::Natives)));
        let compiled = isolate.run_front_end(script, |source, options| {
            Ok(front::compile_script(source, options))
        });
        let outer = compiled
            .expect("the closure succeeds")
            .unwrap_or_else(|error| panic!("the builtin {function}: {}", error.message));
        let FunctionBody::Compiled(bytecode) = &outer.body else {
            unreachable!("a script is compiled at once")
        };
        let template = bytecode
            .constants
            .iter()
            .find_map(|constant| match constant {
                Constant::Function(template) => Some(Arc::clone(template)),
                _ => None,
            });
        let template = template.expect("a builtin's source is a function");
        self.set_script(Some(script));
        self.set_parameter_count(template.parameter_count);
        self.function_data(isolate)
            .template
            .get_or_init(|| template);
    }

    /// Gives a function its bytecode and its feedback vector.
    pub(crate) fn prepare_first_call(self, isolate: &Isolate) -> JsResult<()> {
        let data = self.function_data(isolate);
        let bytecode = match &data.template.get().expect("a site has its template").body {
            FunctionBody::Compiled(bytecode) => Arc::clone(bytecode),
            FunctionBody::Lazy(lazy) => isolate.run_front_end(
                self.script().expect("a site has its script"),
                |source, options| front::compile_lazy(source, lazy, options),
            )?,
        };
        let constants = FixedArray::filled_in(
            isolate,
            bytecode.constants.len() as u32,
            Value::ZERO,
            Generation::Old,
        );
        for (index, constant) in (0..).zip(&bytecode.constants) {
            constants.set(index, isolate.pool_value(constant)?);
        }
        let bytecode = data.bytecode.get_or_init(|| bytecode);
        self.set_vector(Some(FeedbackVector::new(
            isolate, self, bytecode, constants,
        )));
        self.enter_through(isolate, Stub::Interpret);
        isolate.note_vector(self);
        isolate.emit(|| Event::Compiled {
            place: isolate.place(self, None),
            bytecode,
        });
        Ok(())
    }
}
