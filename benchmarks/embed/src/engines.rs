//! The same four things, each in the way that its engine's documentation shows.

use boa_engine as boa;

use crate::Record;

pub trait Engine {
    const NAME: &str;

    /// An instance with the standard library, which has evaluated `1+1`.
    fn start() -> Self;
    /// Calls `(a, b) => a + b` from Rust, and gives the last sum.
    fn call_in(&mut self, count: i32) -> i32;
    /// Calls a Rust closure that adds from a loop in JavaScript, and gives the last sum.
    fn call_out(&mut self, count: i32) -> i32;
    /// Converts to JavaScript values and back.
    fn round_trip(&mut self, records: &[Record]) -> Vec<Record>;
}

const ADD: &str = "(a, b) => a + b";

fn calling_loop(count: i32) -> String {
    format!(
        "(() => {{ let sum = 0; for (let i = 0; i < {count}; i++) sum = add(sum, 1); return sum }})()"
    )
}

pub struct Upshift(upshift::Isolate);

impl Engine for Upshift {
    const NAME: &str = "upshift";

    fn start() -> Self {
        let mut js = upshift::Isolate::new().unwrap();
        assert_eq!(js.eval::<i32>("1+1").unwrap(), 2);
        Self(js)
    }

    fn call_in(&mut self, count: i32) -> i32 {
        let add: upshift::Function = self.0.eval(ADD).unwrap();
        (0..count).fold(0, |sum, _| add.call(&mut self.0, (sum, 1)).unwrap())
    }

    fn call_out(&mut self, count: i32) -> i32 {
        self.0.set_function("add", |a: i32, b: i32| a + b).unwrap();
        self.0.eval(calling_loop(count)).unwrap()
    }

    fn round_trip(&mut self, records: &[Record]) -> Vec<Record> {
        let value = upshift::Value::new(&mut self.0, upshift::Serde(records)).unwrap();
        value.to::<upshift::Serde<_>>(&mut self.0).unwrap().0
    }
}

pub struct QuickJs(rquickjs::Context);

impl Engine for QuickJs {
    const NAME: &str = "rquickjs";

    fn start() -> Self {
        let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
        assert_eq!(context.with(|js| js.eval::<i32, _>("1+1").unwrap()), 2);
        Self(context)
    }

    fn call_in(&mut self, count: i32) -> i32 {
        self.0.with(|js| {
            let add: rquickjs::Function = js.eval(ADD).unwrap();
            (0..count).fold(0, |sum, _| add.call((sum, 1)).unwrap())
        })
    }

    fn call_out(&mut self, count: i32) -> i32 {
        self.0.with(|js| {
            let add = rquickjs::Function::new(js.clone(), |a: i32, b: i32| a + b);
            js.globals().set("add", add.unwrap()).unwrap();
            js.eval(calling_loop(count)).unwrap()
        })
    }

    fn round_trip(&mut self, records: &[Record]) -> Vec<Record> {
        self.0.with(|js| {
            let value = rquickjs_serde::to_value(js, records).unwrap();
            rquickjs_serde::from_value(value).unwrap()
        })
    }
}

pub struct Boa(boa::Context);

impl Boa {
    fn eval(&mut self, source: &str) -> boa::JsValue {
        self.0.eval(boa::Source::from_bytes(source)).unwrap()
    }
}

impl Engine for Boa {
    const NAME: &str = "boa_engine";

    fn start() -> Self {
        let mut engine = Self(boa::Context::default());
        assert_eq!(engine.eval("1+1").as_i32(), Some(2));
        engine
    }

    fn call_in(&mut self, count: i32) -> i32 {
        let add = self.eval(ADD).as_callable().unwrap();
        (0..count).fold(0, |sum, _| {
            let sum = add.call(
                &boa::JsValue::undefined(),
                &[sum.into(), 1.into()],
                &mut self.0,
            );
            sum.unwrap().as_i32().unwrap()
        })
    }

    fn call_out(&mut self, count: i32) -> i32 {
        let add = boa::NativeFunction::from_fn_ptr(|_, arguments, js| {
            Ok((arguments[0].to_i32(js)? + arguments[1].to_i32(js)?).into())
        });
        self.0
            .register_global_callable(boa::js_string!("add"), 2, add)
            .unwrap();
        self.eval(&calling_loop(count)).as_i32().unwrap()
    }

    /// It has no serialiser of its own, and goes through `serde_json::Value`.
    fn round_trip(&mut self, records: &[Record]) -> Vec<Record> {
        let json = serde_json::to_value(records).unwrap();
        let value = boa::JsValue::from_json(&json, &mut self.0).unwrap();
        serde_json::from_value(value.to_json(&mut self.0).unwrap().unwrap()).unwrap()
    }
}
