//! Any text is refused or run, as a script and as a module, without a panic. Running it gives
//! inner functions their bytecode.

#![no_main]

use std::time::Duration;

use upshift::{Isolate, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = Options::new()
        .time_limit(Duration::from_millis(20))
        .memory_limit(32 << 20);
    let mut js = Isolate::with_options(options).unwrap();
    _ = js.eval::<()>(text);
    _ = js.eval_module(text);
});
