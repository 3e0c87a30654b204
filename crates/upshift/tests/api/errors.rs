use upshift::{Context, Error, Function, Source};

use crate::{stressed, thrown};

#[test]
fn an_error_has_its_position_and_stack() {
    let js = &mut stressed();
    let source = Source::new("function f() { null.x }\nf()")
        .name("page.html")
        .offset(10, 4);
    let error = js.eval::<()>(source).unwrap_err();
    assert_eq!(error.name(), Some("TypeError"));
    assert_eq!(error.position().unwrap().to_string(), "page.html:11:25");
    let frames: Vec<_> = error.stack().unwrap().lines().skip(1).collect();
    assert_eq!(
        frames,
        ["    at f (page.html:11:25)", "    at page.html:12:1"]
    );
    let error = js
        .eval::<()>(Source::new("\n  let let").name("bad.js"))
        .unwrap_err();
    assert_eq!(error.name(), Some("SyntaxError"));
    assert_eq!(error.position().unwrap().to_string(), "bad.js:2:7");
}

#[test]
fn anything_can_be_thrown() {
    let js = &mut stressed();
    assert_eq!(thrown(js, "throw 'text'"), "-: text");
    assert_eq!(
        thrown(js, "throw { get message() { for (;;); } }"),
        "-: #<Object>"
    );
    assert_eq!(
        js.eval::<()>("throw 4")
            .unwrap_err()
            .value()
            .unwrap()
            .as_number(),
        Some(4.0)
    );
}

#[test]
fn an_exception_passes_through_the_host_unchanged() {
    let js = &mut stressed();
    js.set_function("through", |js: &mut Context, f: Function| {
        f.call::<()>(js, ())
    })
    .unwrap();
    let source = "const mine = {}; try { through(() => { throw mine }) } catch (e) { e === mine }";
    assert!(js.eval::<bool>(source).unwrap());
    let error = js.eval::<()>("through(() => {\n throw 1 })").unwrap_err();
    assert_eq!(error.position().unwrap().line, 2);
}

#[test]
fn rust_errors_become_exceptions() {
    let js = &mut stressed();
    js.set_function("parse", |text: String| text.parse::<i32>())
        .unwrap();
    js.set_function("refuse", || Err::<(), _>(Error::range_error("no")))
        .unwrap();
    js.set_function("foreign", || {
        stressed().eval::<()>("throw new TypeError('far')")
    })
    .unwrap();
    assert_eq!(
        thrown(js, "parse('x')"),
        "Error: invalid digit found in string"
    );
    assert_eq!(thrown(js, "refuse()"), "RangeError: no");
    assert_eq!(thrown(js, "foreign()"), "TypeError: far");
}
