//! What the host sees of limits. The command line's tests run many more scripts against them.

use std::time::Duration;

use upshift::{Context, ErrorKind, Function, Isolate, Options, Source};

const SHORT: Duration = Duration::from_millis(30);
const LONG: Duration = Duration::from_secs(600);

fn stop_of(js: &mut Context, source: &str) -> ErrorKind {
    js.eval::<()>(source).unwrap_err().kind()
}

#[test]
fn each_call_has_the_whole_time_limit() {
    let js = &mut Isolate::with_options(Options::new().time_limit(SHORT)).unwrap();
    for _ in 0..3 {
        let error = js
            .eval::<()>(Source::new("\nfor (;;);").name("spin.js"))
            .unwrap_err();
        assert_eq!(error.message(), "time limit of 30ms exceeded");
        assert_eq!(error.position().unwrap().line, 2);
    }
    js.set_time_limit(Some(LONG));
    std::thread::sleep(2 * SHORT);
    js.eval::<()>("for (const end = Date.now() + 60; Date.now() < end; );")
        .unwrap();
}

#[test]
fn a_limit_discards_the_jobs() {
    let js = &mut Isolate::new().unwrap();
    js.eval::<()>("for (const _ of [1, 2]) (async () => { for (;;) await 0; })()")
        .unwrap();
    let error = js.with_time_limit(SHORT, Context::run_jobs).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit);
    js.run_jobs().unwrap();
}

#[test]
fn time_limits_nest() {
    let js = &mut Isolate::new().unwrap();
    js.set_function(
        "within",
        |js: &mut Context, milliseconds: u64, run: Function| {
            js.with_time_limit(Duration::from_millis(milliseconds), |js| {
                run.call::<()>(js, ())
            })
        },
    )
    .unwrap();
    let attempt = |milliseconds| {
        format!("try {{ within({milliseconds}, () => {{ for (;;); }}) }} catch (e) {{ e.message }}")
    };
    let caught = js.with_time_limit(LONG, |js| js.eval::<String>(attempt(5)));
    assert_eq!(caught.unwrap(), "time limit of 5ms exceeded");
    for source in [attempt(600_000), format!("for (;;) {}", attempt(1))] {
        let error = js
            .with_time_limit(SHORT, |js| js.eval::<()>(source))
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimeLimit);
        assert_eq!(error.message(), "time limit of 30ms exceeded");
    }
}

#[test]
fn an_interrupt_stops_one_call() {
    let js = &mut Isolate::new().unwrap();
    let handle = js.interrupt_handle();
    handle.interrupt();
    assert_eq!(stop_of(js, "1"), ErrorKind::Interrupted);
    handle.interrupt();
    handle.cancel();
    js.set_function("ready", move || {
        let handle = handle.clone();
        std::thread::spawn(move || handle.interrupt());
    })
    .unwrap();
    for endless in [
        "for (;;);",
        "/(a*)*b/.test('a'.repeat(99))",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
    ] {
        let source = format!("try {{ ready(); {endless} }} finally {{ globalThis.ran = true }}");
        assert_eq!(stop_of(js, &source), ErrorKind::Interrupted);
        assert!(js.eval::<bool>("typeof ran === 'undefined'").unwrap());
    }
    let handle = Isolate::new().unwrap().interrupt_handle();
    handle.interrupt();
}

#[test]
fn a_module_that_was_stopped_stays_failed() {
    let js = &mut Isolate::new().unwrap();
    // On a slow machine, a time limit could pass before the module starts.
    let handle = js.interrupt_handle();
    js.set_function("stop", move || handle.interrupt()).unwrap();
    let error = js
        .eval_module(Source::new("stop(); for (;;);").name("spin"))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    assert_eq!(js.import("spin").unwrap_err().kind(), ErrorKind::Exception);
    let error = js.eval_module("import 'spin'").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Exception);
}

#[test]
fn an_isolate_goes_on_after_its_memory_limit() {
    let js = &mut Isolate::with_options(Options::new().memory_limit(16 << 20)).unwrap();
    let fill = "for (;;) kept = { kept, more: [1, 2, 3] }";
    js.eval::<()>("var kept").unwrap();
    for _ in 0..3 {
        let error = js.eval::<()>(fill).unwrap_err();
        assert_eq!(error.message(), "memory limit of 16MiB exceeded");
        js.eval::<()>("kept = null").unwrap();
        js.collect_garbage();
        assert!(js.memory_usage() < 8 << 20, "{}", js.memory_usage());
    }
    for _ in 0..100 {
        assert_eq!(stop_of(js, fill), ErrorKind::MemoryLimit);
    }
    assert!(js.memory_usage() < 24 << 20, "{}", js.memory_usage());
}

#[test]
fn a_match_backtracks_within_a_quarter_of_the_memory_limit() {
    // Its backtrack stack takes between 8 and 64 MiB.
    let source = r"/^(?:(a)|(b))*\1$/.test('ab'.repeat(3e5))";
    let with_limit = |bytes| Isolate::with_options(Options::new().memory_limit(bytes)).unwrap();
    assert!(with_limit(256 << 20).eval::<bool>(source).unwrap());
    let error = with_limit(32 << 20).eval::<bool>(source).unwrap_err();
    assert!(error.to_string().contains("RangeError"), "{error}");
}
