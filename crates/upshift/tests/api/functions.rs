use upshift::{Context, Error, ErrorKind, Function, Object, Rest, Result, Source, This, Value};

use crate::{stressed, thrown};

#[test]
fn parameters_are_converted_by_type() {
    let js = &mut stressed();
    let join = |js: &mut Context,
                This(this): This<Object>,
                first: i32,
                second: Option<bool>,
                Rest(rest): Rest<String>| {
        let name: String = this.get(js, "name")?;
        Ok::<_, Error>(format!("{name} {first} {second:?} {rest:?}"))
    };
    js.set_function("join", join).unwrap();
    let text: String = js
        .eval("join.call({ name: 'n' }, 1, null, 'a', 'b')")
        .unwrap();
    assert_eq!(text, r#"n 1 None ["a", "b"]"#);
    assert_eq!(
        js.eval::<String>("join.name + join.length").unwrap(),
        "join1"
    );
    assert_eq!(
        thrown(js, "join.call({})"),
        "TypeError: Expected an integer, but got undefined"
    );
    assert_eq!(
        thrown(js, "new join()"),
        "TypeError: join is not a constructor"
    );
}

#[test]
fn calls_and_constructions() {
    let js = &mut stressed();
    let count: Function = js.eval("(...all) => all.length").unwrap();
    assert_eq!(count.call::<i32>(js, Rest(vec!["x"; 300])).unwrap(), 300);
    assert_eq!(count.call::<i32>(js, &[Value::NULL][..]).unwrap(), 1);
    let error = count.call::<i32>(js, Rest(vec![0; 1 << 20])).unwrap_err();
    assert_eq!(error.name(), Some("RangeError"));
    let class: Function = js
        .eval("(class { constructor(a) { this.a = a } })")
        .unwrap();
    let instance: Object = class.construct(js, ("b",)).unwrap();
    assert_eq!(instance.get::<String>(js, "a").unwrap(), "b");
    let error = instance.call_method::<()>(js, "missing", ()).unwrap_err();
    assert_eq!(error.message(), "missing is not a function");
}

#[test]
fn a_function_body_keeps_its_positions() {
    let js = &mut stressed();
    let body =
        "#!/bin/x\nvar b = () => a + arguments.length; if (a) return b(); throw new Error // x";
    let function = js
        .compile_function(&["a", "é"], Source::new(body).name("f.js"))
        .unwrap();
    assert_eq!(function.call::<i32>(js, (1, 0, 0)).unwrap(), 4);
    let error = function.call::<()>(js, (0,)).unwrap_err();
    assert_eq!(error.position().unwrap().to_string(), "f.js:2:56");
    assert!(js.eval::<bool>("typeof b == 'undefined'").unwrap());
    js.compile_function(&[], "")
        .unwrap()
        .call::<()>(js, ())
        .unwrap();
    for (parameter, body) in [
        ("a", "}); (function () {"),
        ("a", "let a"),
        ("a, b", ""),
        ("if", ""),
    ] {
        let error = js.compile_function(&[parameter], body).unwrap_err();
        assert_eq!(error.name(), Some("SyntaxError"), "{parameter} {body}");
    }
}

#[test]
fn a_panic_stops_the_script_and_spares_the_isolate() {
    let js = &mut stressed();
    js.set_function("fail", |n: i32| assert!(n < 5000, "too many"))
        .unwrap();
    let source =
        "var caught = false; try { for (let n = 0; ; n++) fail(n) } finally { caught = true }";
    let error = js.eval::<()>(source).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
    assert_eq!(error.message(), "a host function panicked: too many");
    assert!(!js.eval::<bool>("caught").unwrap());
}

#[test]
fn a_host_function_cannot_swallow_an_exit() {
    let js = &mut stressed();
    js.set_function("exit", |js: &mut Context| -> Result<()> { Err(js.exit(3)) })
        .unwrap();
    js.set_function("ignore", |js: &mut Context, f: Function| {
        drop(f.call::<()>(js, ()))
    })
    .unwrap();
    let error = js
        .eval::<()>("var after = false; ignore(exit); after = true")
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Exit(3));
    assert!(!js.eval::<bool>("after").unwrap());
}

#[test]
fn recursion_through_the_host_is_a_range_error() {
    let js = &mut upshift::Isolate::new().unwrap();
    js.set_function("back", |js: &mut Context, f: Function| f.call::<()>(js, ()))
        .unwrap();
    let message = thrown(js, "(function again() { back(again) })()");
    assert_eq!(message, "RangeError: Maximum call stack size exceeded");
    js.set_function("itself", |js: &mut Context| {
        js.global().call_method::<()>(js, "itself", ())
    })
    .unwrap();
    assert_eq!(thrown(js, "itself()"), message);
}
