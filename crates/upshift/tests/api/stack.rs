//! The scripts that fill the stack, on a thread that has little.

use std::path::Path;

use upshift::{Isolate, Options, Rest, Source, Value, internal};

const SCRIPTS: [&str; 11] = [
    "huge-argument-counts",
    "long-chains",
    "long-prototype-chain",
    "long-proxy-and-bound-chains",
    "missing-arguments-on-a-full-stack",
    "nested-data",
    "nested-regexp-groups",
    "nested-source",
    "nested-syntax",
    "recursion-through-calls",
    "work-on-a-full-stack",
];

fn run(name: &str, options: Options) {
    let script =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/js/limits/{name}.js"));
    let mut js = Isolate::with_options(options).unwrap();
    let (sender, printed) = std::sync::mpsc::channel();
    js.set_function(
        "print",
        move |js: &mut upshift::Context, Rest(values): Rest<Value>| {
            let words = values.iter().map(|value| value.to_string(js).unwrap());
            sender
                .send(words.collect::<Vec<_>>().join(" ") + "\n")
                .unwrap();
        },
    )
    .unwrap();
    let source = Source::new(std::fs::read_to_string(&script).unwrap()).name(name);
    js.eval::<()>(source).unwrap();
    let expected = std::fs::read_to_string(script.with_extension("out")).unwrap_or_default();
    assert_eq!(printed.try_iter().collect::<String>(), expected, "{name}");
}

#[test]
fn a_small_stack_gives_errors_and_never_overflows() {
    let mut eager = internal::runtime::Options::default();
    (eager.tiers.eager, eager.tiers.predictable) = (true, true);
    for options in [Options::new(), internal::options(eager)] {
        let thread = std::thread::Builder::new().stack_size(256 << 10);
        let run_all = move || SCRIPTS.iter().for_each(|name| run(name, options.clone()));
        thread.spawn(run_all).unwrap().join().unwrap();
    }
}
