//! Source text, and running it.

use std::fmt;
use std::sync::Arc;

use upshift_bytecode::{FunctionTemplate, Text};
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

/// A script that is compiled once, and runs in any number of isolates and realms, on any thread.
///
/// They share its source and its bytecode. Each has its own feedback and machine code.
///
/// ```
/// use upshift::{Isolate, Script};
///
/// let (mut first, mut second) = (Isolate::new()?, Isolate::new()?);
/// let script = Script::compile(&mut first, "var runs = (runs ?? 0) + 1; runs")?;
/// assert_eq!(script.run::<i32>(&mut first)?, 1);
/// assert_eq!(script.run::<i32>(&mut first)?, 2);
/// assert_eq!(script.run::<i32>(&mut second)?, 1);
/// # Ok::<(), upshift::Error>(())
/// ```
#[derive(Clone)]
pub struct Script {
    source: Source,
    code: Arc<FunctionTemplate>,
}

impl Script {
    /// Compiles a script with all its functions, within the limits of this isolate. The result does
    /// not depend on the isolate.
    pub fn compile(js: &mut Context, source: impl Into<Source>) -> Result<Self> {
        let source = source.into();
        let code = js.run(|js| {
            let script = source.to_script(js, ScriptKind::Classic)?;
            js.raw_mut().compile_whole(script)
        })?;
        Ok(Self { source, code })
    }

    /// Runs it in the current realm, as [`Context::eval`] would.
    pub fn run<T: FromJs>(&self, js: &mut Context) -> Result<T> {
        js.run(|js| {
            let script = self.source.to_script(js, ScriptKind::Classic)?;
            let code = js
                .raw()
                .instantiate(script, Arc::clone(&self.code), runtime::Value::ZERO);
            js.run_top_level(code)
        })
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Script")
            .field("name", &self.source.name)
            .finish_non_exhaustive()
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
