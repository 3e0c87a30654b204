//! Code that is made at run time, by `eval` and `Function`.
//!
//! Programs evaluate the same text at the same place again and again. So a small cache keeps the
//! closure sites, and with them their feedback and machine code, until the next major collection.

use upshift_bytecode::Opaque;
use upshift_bytecodegen as front;

use crate::*;

const CACHE_ENTRIES: u32 = 256;

#[derive(Clone, Copy)]
enum Goal {
    /// With the scope constant of a direct one.
    Eval(Option<Value>),
    /// With the offset of the parenthesis after the parameters.
    Function(u32),
}

impl Goal {
    fn key(self) -> Value {
        match self {
            Self::Eval(scope) => scope.unwrap_or(Value::UNDEFINED),
            Self::Function(parameters_end) => Value::smi(parameters_end as i32),
        }
    }
}

impl Isolate {
    /// `scope` is the constant of a direct eval.
    pub fn compile_eval(
        &mut self,
        source: JsString,
        scope: Option<Value>,
        context: Value,
    ) -> JsResult<Function> {
        let site = self.dynamic_site(source, Goal::Eval(scope))?;
        Ok(Function::new(self, site, context))
    }

    /// Makes a function from `function anonymous(PARAMETERS\n) {\nBODY\n}`, or its async or
    /// generator form. `parameters_end` is the offset of the parenthesis after `PARAMETERS`.
    pub fn compile_dynamic_function(
        &mut self,
        source: JsString,
        parameters_end: u32,
    ) -> JsResult<Function> {
        let site = self.dynamic_site(source, Goal::Function(parameters_end))?;
        let maker = Function::new(self, site, Value::ZERO).as_value();
        Ok(maker.call(self, Value::UNDEFINED, &[])?.expect())
    }

    fn dynamic_site(&mut self, source: JsString, goal: Goal) -> JsResult<ClosureSite> {
        if self.realm().forbids_eval() != 0 {
            let message = "Code generation from strings disallowed for this context";
            return Err(self.throw(self.new_error(Intrinsic::EvalErrorPrototype, message)));
        }
        let source = source.flatten(self)?;
        let origin = self.running_place();
        let cache = self.root(Root::EvalCache).cast().unwrap_or_else(|| {
            let cache = FixedArray::filled(self, 2 * CACHE_ENTRIES, Value::ZERO);
            self.set_root(Root::EvalCache, cache);
            cache
        });
        let hash = source.hash(self) ^ origin.map_or(0, |(_, position)| position);
        let entry = hash % CACHE_ENTRIES * 2;
        if let Some(site) = cache.get(entry).cast::<ClosureSite>()
            && let Some(script) = site.script()
            && cache.get(entry + 1) == goal.key()
            && site.realm() == self.realm()
            && script
                .origin()
                .map(|site| (site, script.origin_position() as u32))
                == origin
            && script.source(self) == source.units(self)
        {
            return Ok(site);
        }
        // The script's copy, and the front end's copies of a long literal.
        self.reserve_external_memory(6 * source.length() as usize)?;
        let site = self.compile_dynamic(source, goal, origin)?;
        // Each evaluation has template objects of its own.
        if !source.units(self).iter().any(|unit| unit == b'`'.into()) {
            cache.set(entry, site);
            cache.set(entry + 1, goal.key());
        }
        Ok(site)
    }

    /// A direct eval sees its module's bindings. Its `module` is the script that ran it.
    fn compile_dynamic(
        &self,
        source: Flat,
        goal: Goal,
        origin: Option<(ClosureSite, u32)>,
    ) -> JsResult<ClosureSite> {
        let text = source.units(self).into();
        let script = Script::new(self, text, Value::UNDEFINED, ScriptKind::Dynamic);
        if let Some((site, position)) = origin
            && let Some(caller) = site.script()
        {
            let is_dynamic = caller.contents(self).kind == ScriptKind::Dynamic;
            script.set_module(if is_dynamic {
                caller.module()
            } else {
                caller.into()
            });
            script.set_bindings(
                caller
                    .bindings()
                    .filter(|_| matches!(goal, Goal::Eval(Some(_)))),
            );
            script.set_origin(Some(site));
            script.set_origin_position(position as i32);
        }
        let template = self.run_front_end(script, |source, options| match goal {
            Goal::Eval(scope) => {
                let scope = scope.map(|scope| scope.expect::<External>().get::<Opaque>(self));
                front::compile_eval(source, scope, options)
            }
            Goal::Function(end) => front::compile_dynamic_function(source, end, options),
        })?;
        Ok(ClosureSite::new(self, self.realm(), script, template))
    }
}
