//! What the parser accepts, what it says when it does not, and where variables end up.

use upshift_syntax::ast::{ExpressionKind, FunctionCode, Root, StatementKind};
use upshift_syntax::scope::Location;
use upshift_syntax::{Arena, Error, Goal, Options, Source, parse};

/// Parses lazily and eagerly, which must agree.
fn check(text: &str, goal: Goal) -> Result<(), Error> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let [lazy, eager] = [false, true].map(|eager| {
        let options = Options {
            eager,
            ..Options::default()
        };
        parse(&Arena::new(), Source::Utf16(&units), goal, options).map(drop)
    });
    assert_eq!(lazy, eager, "{text}");
    lazy
}

#[test]
fn ambiguous_forms_are_accepted() {
    for text in [
        "\u{feff}#!/bin/upshift\r\nlet a",
        "a\n/b/g; x = /=/; <!-- comment\n--> comment",
        "var let, async, of, yield, await; let\nin async; for (async.of of of);",
        "for (async of => 1;;); for (using of of); for (var x = 0 in y);",
        "({ a = 1, __proto__: b, __proto__: c } = d); async ({ a = 1 }, ...b) => a",
        "(a = (b = () => 1) => b) => a; a ? (b) : c => d; (-a) ** b; (a ?? b) || c",
        "try {} catch (e) { var e } if (a) function f() {} label: function g() {}",
        "class A { static async *#a() {} get\nb() {} static\nc; static { #a in this } }",
        "tag`\\u{`; f() = 1",
        "var \\u{61}, é, 𐐀;",
    ] {
        assert_eq!(check(text, Goal::Script), Ok(()), "{text}");
    }
}

#[test]
fn early_errors_name_their_cause_and_place() {
    for (text, culprit, message) in [
        (
            "let a; { var a }",
            "a",
            "Identifier 'a' has already been declared",
        ),
        (
            "function f() { { { var a } let a } }",
            "a",
            "Identifier 'a' has already been declared",
        ),
        (
            "function f(a, a) { 'use strict' }",
            "a",
            "Duplicate parameter name not allowed in this context",
        ),
        (
            "function f() { '\\1'; 'use strict' }",
            "'\\1'",
            "Octal escape sequences are not allowed in strict mode.",
        ),
        (
            "function* f() { (a = yield) => a }",
            "yield",
            "Yield expression not allowed in formal parameter",
        ),
        (
            "x = { a = 1 }",
            "=",
            "Invalid shorthand property initializer",
        ),
        ("[...a, b] = c", "...a", "Rest element must be last element"),
        ("a ?? b || c", "||", "Unexpected token '||'"),
        (
            "a: { continue a }",
            "a",
            "Illegal continue statement: 'a' does not denote an iteration statement",
        ),
        (
            "a: async function f() {}",
            "async",
            "Async functions can only be declared at the top level or inside a block.",
        ),
        ("() => super.a", "super", "'super' keyword unexpected here"),
        (
            "class A { b = this.#c }",
            "#c",
            "Private field '#c' must be declared in an enclosing class",
        ),
        (
            "class A { m() { this.#c } }",
            "#c",
            "Private field '#c' must be declared in an enclosing class",
        ),
        ("/a/gg", "gg", "Invalid regular expression flags"),
        ("f(a b)", "a", "missing ) after argument list"),
        ("function f() {", "", "Unexpected end of input"),
    ] {
        let error = check(text, Goal::Script).unwrap_err();
        let place = &text[error.span.start as usize..error.span.end as usize];
        assert_eq!(
            (place, error.message.as_str()),
            (culprit, message),
            "{text}"
        );
    }
}

#[test]
fn modules_check_their_exports() {
    let message = |text| check(text, Goal::Module).unwrap_err().message;
    assert_eq!(
        message("export { a }"),
        "Export 'a' is not defined in module"
    );
    assert_eq!(
        message("export var a; export { a }"),
        "Duplicate export of 'a'"
    );
    let text = "import a, * as b from 'a' with { type: 'json' }; export { a as 'x y' }; await b";
    assert_eq!(check(text, Goal::Module), Ok(()));
}

#[test]
fn parts_of_a_dynamic_function_stay_apart() {
    let compile = |parameters: &str, body: &str| {
        let head = format!("function anonymous({parameters}\n");
        let goal = Goal::DynamicFunction {
            parameters_end: head.len() as u32,
        };
        check(&format!("{head}) {{\n{body}\n}}"), goal).is_ok()
    };
    assert!(compile("a, b = function () {} // comment", "return a"));
    assert!(!compile("/*", "*/) {"));
    assert!(!compile("a", "}; {"));
}

#[test]
fn the_callback_judges_regular_expressions() {
    let validate = |pattern: Source, flags: &str| Err(format!("{} {flags}", pattern.len()));
    let options = Options {
        validate_regexp: Some(&validate),
        ..Options::default()
    };
    let source = Source::Latin1(b"function f() { /[/]\\//gu }");
    let error = parse(&Arena::new(), source, Goal::Script, options)
        .err()
        .unwrap();
    assert_eq!(error.message, "5 gu");
}

#[test]
fn only_captured_variables_get_context_slots() {
    let arena = Arena::new();
    let text = b"(function (a, b) { var c = 1, d = 1, e; let f = 1; d++; return () => b + c + d + (() => f++) })";
    let parsed = parse(
        &arena,
        Source::Latin1(text),
        Goal::Script,
        Options::default(),
    )
    .unwrap();
    let Root::Script(script) = parsed.root else {
        panic!("not a script")
    };
    let StatementKind::Expression(expression) = script.statements[0].kind else {
        panic!("not an expression")
    };
    let ExpressionKind::Function(function) = expression.kind else {
        panic!("not a function")
    };
    let FunctionCode::Parsed(body) = function.code else {
        panic!("left lazy")
    };
    let variables = parsed
        .scopes
        .variables(body.scope)
        .map(|id| &parsed.scopes[id]);
    let found: Vec<_> = variables
        .map(|it| (it.location, it.is_reassigned()))
        .collect();
    let expected = [
        (Location::Parameter(0), false),
        (Location::Context(0), false),
        (Location::Context(1), false),
        (Location::Context(2), true),
        (Location::Unused, false),
        (Location::Context(3), true),
    ];
    assert_eq!(found, expected);
}
