use upshift::{Isolate, Script, Source};

#[test]
fn one_script_runs_in_many_isolates_at_once() {
    let text = "
        class Sum { #total = 0; add(x) { this.#total += x } get total() { return this.#total } }
        const tag = (parts) => parts[0], sum = new Sum();
        for (let i = 0; i < 200000; i++) sum.add(/a+/.test(tag`a`) ? eval('step') : 0);
        if (step < 0) throw new Error('negative');
        sum.total";
    let script = Script::compile(
        &mut Isolate::new().unwrap(),
        Source::new(text).name("sum.js"),
    )
    .unwrap();
    let run = |step: i32| {
        let mut js = Isolate::new()?;
        js.set_global("step", step)?;
        script.run::<i32>(&mut js)
    };
    std::thread::scope(|scope| {
        for step in 1..5 {
            scope.spawn(move || assert_eq!(run(step).unwrap(), 200_000 * step));
        }
    });
    assert_eq!(
        run(-1).unwrap_err().position().unwrap().to_string(),
        "sum.js:5:23"
    );
}

#[test]
fn compiling_reports_syntax_errors_and_runs_nothing() {
    let js = &mut crate::stressed();
    let error = Script::compile(js, "function f() { return ( }").unwrap_err();
    assert_eq!(error.name(), Some("SyntaxError"));
    Script::compile(js, "globalThis.ran = true").unwrap();
    assert!(!js.global().has(js, "ran").unwrap());
}
