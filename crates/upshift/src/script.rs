//! Source text, and running it.

use upshift_bytecode::Text;
use upshift_runtime::{self as runtime, JsResult, JsString, ScriptKind};

use crate::convert::Raw;
use crate::{Context, FromJs, Function, Result};

/// Source text, with what errors and stack traces say of it. A string converts to one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    pub(crate) text: Text,
    pub(crate) name: Option<String>,
    offsets: (i32, i32),
}

impl Source {
    /// A source without a name.
    pub fn new(text: impl AsRef<str>) -> Self {
        Self::from_text(text.as_ref().into())
    }

    pub(crate) fn from_text(text: Text) -> Self {
        Self {
            text,
            name: None,
            offsets: (0, 0),
        }
    }

    /// Names it, usually after its file. A module loader gets the name as the referrer.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// For text that is part of a file: what to add to each line number, and to the columns of the
    /// first line.
    pub fn offset(mut self, lines: i32, columns: i32) -> Self {
        self.offsets = (lines, columns);
        self
    }

    pub(crate) fn to_script(
        &self,
        js: &mut Context,
        kind: ScriptKind,
    ) -> JsResult<runtime::Script> {
        let isolate = js.raw_mut();
        isolate.reserve_memory(0)?;
        let name = match &self.name {
            Some(name) => JsString::try_new(isolate, name)?.into(),
            None => runtime::Value::UNDEFINED,
        };
        let script = runtime::Script::new(isolate, self.text.clone(), name, kind);
        script.contents(isolate).offsets.set(self.offsets);
        Ok(script)
    }
}

impl<T: AsRef<str>> From<T> for Source {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

impl Context {
    /// Runs a script, and converts the value of its last statement. Ask for `()` to ignore that.
    pub fn eval<T: FromJs>(&mut self, source: impl Into<Source>) -> Result<T> {
        let source = source.into();
        self.run(|js| {
            let script = source.to_script(js, ScriptKind::Classic)?;
            let code = js.raw_mut().compile_classic(script, false)?;
            js.run_top_level(code)
        })
    }

    fn run_top_level<T: FromJs>(&mut self, code: runtime::Function) -> JsResult<T> {
        let global = self.raw().realm().global_object().into();
        let result = code.as_value().call(self.raw_mut(), global, &[])?;
        T::from_raw(self, Raw(result))
    }

    /// Makes a function whose body is the source. Positions in it are those of the text.
    ///
    /// ```
    /// let mut js = upshift::Isolate::new()?;
    /// let area = js.compile_function(&["width", "height"], "return width * height")?;
    /// assert_eq!(area.call::<i32>(&mut js, (6, 7))?, 42);
    /// # Ok::<(), upshift::Error>(())
    /// ```
    pub fn compile_function(
        &mut self,
        parameters: &[&str],
        body: impl Into<Source>,
    ) -> Result<Function> {
        let source = body.into();
        self.run(|js| {
            let script = source.to_script(js, ScriptKind::Classic)?;
            let function = js.raw_mut().compile_function_body(script, parameters)?;
            Ok(Function::hold(js, function))
        })
    }
}
