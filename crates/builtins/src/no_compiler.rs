//! Refuses dynamic code where the runtime has no compiler. The isolate's own methods come first.

use upshift_runtime::*;

pub trait NoCompiler {
    fn compile_eval(&mut self, _: JsString, _: Option<Value>, _: Value) -> JsResult<Function>;
    fn compile_dynamic_function(&mut self, _: upshift_bytecode::Text, _: u32) -> JsResult<Function>;
}

impl NoCompiler for Isolate {
    fn compile_eval(&mut self, _: JsString, _: Option<Value>, _: Value) -> JsResult<Function> {
        Err(self.type_error("There is no compiler"))
    }

    fn compile_dynamic_function(&mut self, _: upshift_bytecode::Text, _: u32) -> JsResult<Function> {
        Err(self.type_error("There is no compiler"))
    }
}
