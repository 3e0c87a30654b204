use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use upshift::{ErrorKind, Function, Isolate, Options, Serde, Value};

use crate::stressed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f64),
    Line(i8, i8),
    Box { side: u16 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Tree {
    Leaf(String),
    Branch(Vec<Tree>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Drawing {
    title: String,
    shapes: Vec<Shape>,
    layers: BTreeMap<u32, (bool, char)>,
    owner: Option<String>,
    serial: u64,
    tree: Tree,
    #[serde(rename = "__proto__")]
    odd: (),
}

#[test]
fn every_form_goes_both_ways() {
    let js = &mut stressed();
    let drawing = Drawing {
        title: "caf\u{e9} \u{1f600}".into(),
        shapes: vec![
            Shape::Point,
            Shape::Circle(0.5),
            Shape::Line(-1, 2),
            Shape::Box { side: 3 },
        ],
        layers: [(7, (true, 'x'))].into(),
        owner: None,
        serial: u64::MAX,
        tree: Tree::Branch(vec![Tree::Leaf("a".into()), Tree::Branch(Vec::new())]),
        odd: (),
    };
    js.set_global("drawing", Serde(&drawing)).unwrap();
    let text: String = js
        .eval("JSON.stringify(drawing, (_, x) => (typeof x === 'bigint' ? `${x}n` : x))")
        .unwrap();
    let expected = concat!(
        "{\"title\":\"caf\u{e9} \u{1f600}\",",
        r#""shapes":["Point",{"Circle":0.5},{"Line":[-1,2]},{"Box":{"side":3}}],"#,
        r#""layers":{"7":[true,"x"]},"owner":null,"serial":"18446744073709551615n","#,
        r#""tree":["a",[]],"__proto__":null}"#
    );
    assert_eq!(text, expected);
    assert_eq!(js.eval::<Serde<Drawing>>("drawing").unwrap().0, drawing);
    let changed = "new Proxy({ ...drawing, owner: undefined, more: globalThis }, {})";
    assert_eq!(js.eval::<Serde<Drawing>>(changed).unwrap().0, drawing);
    let Serde(bytes): Serde<std::ffi::CString> = js.eval("Uint8Array.of(104, 105).buffer").unwrap();
    let show: Function = js.eval("(bytes) => bytes.toHex()").unwrap();
    assert_eq!(show.call::<String>(js, (Serde(bytes),)).unwrap(), "6869");
}

#[test]
fn a_mismatch_says_where_it_is() {
    let js = &mut stressed();
    let mut failure = |source| {
        let error = js
            .eval::<Serde<HashMap<String, Vec<Shape>>>>(source)
            .unwrap_err();
        format!("{}: {}", error.name().unwrap(), error.message())
    };
    assert_eq!(
        failure("({ all: ['Point', { Box: { side: -1 } }] })"),
        "TypeError: invalid value: integer `-1`, expected u16 in all[1].Box.side"
    );
    assert_eq!(
        failure("({ all: [{ Line: [1, 2, 3] }] })"),
        "TypeError: invalid length 3, expected 2 elements in all[0].Line"
    );
    assert_eq!(
        failure("({ get all() { throw new RangeError('mine') } })"),
        "RangeError: mine"
    );
    assert!(failure("new Map([['all', []]])").contains("Expected a plain object"));
    let keyed_by_pairs = BTreeMap::from([((1, 2), 3)]);
    assert!(
        Value::new(js, Serde(keyed_by_pairs))
            .unwrap_err()
            .message()
            .contains("key")
    );
}

#[test]
fn a_small_value_cannot_stand_for_a_huge_one() {
    let js = &mut Isolate::with_options(Options::new().memory_limit(16 << 20)).unwrap();
    let cycle = js.eval::<Serde<Tree>>("const ring = []; ring.push(ring); ring");
    assert_eq!(cycle.unwrap_err().name(), Some("RangeError"));
    let shared = "Array(1e4).fill('x'.repeat(1e6))";
    let doubled = "let pair = []; for (let i = 0; i < 60; i++) pair = [pair, pair]; pair";
    for error in [
        js.eval::<Serde<Tree>>(shared).unwrap_err(),
        js.eval::<Serde<Tree>>(doubled).unwrap_err(),
        js.eval::<Vec<String>>(shared).unwrap_err(),
        js.eval::<Vec<Value>>("Array(2 ** 32 - 1)").unwrap_err(),
        js.eval::<Vec<Vec<f64>>>("Array(1e5).fill(Array(1e5).fill(1))")
            .unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::MemoryLimit);
    }
    assert_eq!(
        js.eval::<Vec<String>>("Array(1e3).fill('x'.repeat(1e3))")
            .unwrap()
            .len(),
        1000
    );
}
