//! What the targets share.

use std::cell::RefCell;

use upshift::{FromJs, Function, Isolate};

/// Calls the function that `source` gives, which is the same on every call, with `text`.
pub fn call<T: FromJs>(source: &str, text: &str) -> T {
    thread_local! {
        static ENGINE: RefCell<Option<(Isolate, Function)>> = const { RefCell::new(None) };
    }
    ENGINE.with_borrow_mut(|engine| {
        let (js, function) = engine.get_or_insert_with(|| {
            let mut js = Isolate::new().unwrap();
            let function = js.eval(source).unwrap();
            (js, function)
        });
        function.call(js, (text,)).unwrap()
    })
}
