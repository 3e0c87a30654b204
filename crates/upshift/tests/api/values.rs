use std::collections::BTreeMap;
use std::sync::Arc;

use upshift::{Array, Bytes, Function, Isolate, Object, Realm, Value};

use crate::stressed;

#[test]
fn primitives_go_both_ways() {
    let js = &mut stressed();
    let same: Function = js.eval("(x) => x").unwrap();
    macro_rules! check {
        ($($value:expr => $type:ty),*) => {
            $(assert_eq!(same.call::<$type>(js, ($value,)).unwrap(), $value);)*
        };
    }
    check!(true => bool, -7 => i32, 0.5 => f64, u32::MAX => u32, i64::MIN => i64, u64::MAX => u64);
    check!(u128::MAX => u128, "é" => String, "a😀" => String, '😀' => char, Some(1) => Option<u8>);
    check!(None::<u8> => Option<u8>, vec![(1, 2.5)] => Vec<(i32, f64)>);
    check!(BTreeMap::from([("__proto__".to_owned(), 1)]) => BTreeMap<String, i32>);
    let type_of: Function = js.eval("(x) => typeof x").unwrap();
    assert_eq!(
        type_of.call::<String>(js, ((1u64 << 53) - 1,)).unwrap(),
        "number"
    );
    assert_eq!(type_of.call::<String>(js, (1u64 << 53,)).unwrap(), "bigint");
}

#[test]
fn nothing_is_coerced() {
    let js = &mut stressed();
    let error = js.eval::<i32>("'1'").unwrap_err();
    assert_eq!(error.message(), "Expected an integer, but got \"1\"");
    for source in ["1.5", "256", "-1", "NaN", "Infinity", "2n ** 200n"] {
        assert_eq!(
            js.eval::<u8>(source).unwrap_err().name(),
            Some("RangeError")
        );
    }
    assert!(js.eval::<String>("1").is_err() && js.eval::<Object>("null").is_err());
    let value: Value = js.eval("({ toString: () => '12' })").unwrap();
    assert_eq!(value.to_string(js).unwrap(), "12");
    assert_eq!(value.to_number(js).unwrap(), 12.0);
}

#[test]
fn objects_and_arrays() {
    let js = &mut stressed();
    let (object, list) = (Object::new(js).unwrap(), Array::new(js).unwrap());
    let symbol: Value = js.eval("Symbol.toStringTag").unwrap();
    object.set(js, "list", &list).unwrap();
    object.set(js, &symbol, "Mine").unwrap();
    object.set(js, 7, 1).unwrap();
    list.push(js, "a").unwrap();
    assert_eq!(object.keys(js).unwrap(), ["7", "list"]);
    assert_eq!(object.to_string(js).unwrap(), "[object Mine]");
    assert_eq!(object.get::<Vec<String>>(js, "list").unwrap(), ["a"]);
    object.delete(js, "7").unwrap();
    assert!(!object.has(js, 7).unwrap());
    let frozen: Object = js.eval("Object.freeze({ a: 1 })").unwrap();
    assert_eq!(
        frozen.set(js, "a", 2).unwrap_err().name(),
        Some("TypeError")
    );
    assert_eq!(
        js.eval::<Vec<Option<i32>>>("[1, , 3]").unwrap(),
        [Some(1), None, Some(3)]
    );
    assert_eq!(js.eval::<Vec<u8>>("Uint8Array.of(4, 5)").unwrap(), [4, 5]);
}

#[test]
fn handles_keep_values_alive_and_no_longer() {
    let js = &mut Isolate::new().unwrap();
    let make: Function = js.eval("(n) => ({ n })").unwrap();
    let objects: Vec<Object> = (0..1000).map(|n| make.call(js, (n,)).unwrap()).collect();
    js.eval::<()>("for (let i = 0; i < 1e6; i++) globalThis.junk = [i]")
        .unwrap();
    js.collect_garbage();
    for (n, object) in objects.iter().enumerate() {
        assert_eq!(object.get::<usize>(js, "n").unwrap(), n);
    }
    let witness = Arc::new(());
    let captured = Arc::clone(&witness);
    let function = Function::new(js, "f", move || Arc::strong_count(&captured)).unwrap();
    js.collect_garbage();
    assert_eq!(Arc::strong_count(&witness), 2);
    std::thread::spawn(|| drop(function)).join().unwrap();
    js.collect_garbage();
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn a_handle_of_another_isolate_is_an_error() {
    let (mut first, second) = (stressed(), &mut stressed());
    let object: Object = first.eval("({ a: 1 })").unwrap();
    let bytes = Bytes::new(&mut first, [1]).unwrap();
    let realm = Realm::new(&mut first).unwrap();
    drop(first);
    for error in [
        object.get::<i32>(second, "a").unwrap_err(),
        second.set_global("a", &object).unwrap_err(),
        bytes.as_slice(second).unwrap_err(),
        realm.enter(second, |_| Ok(())).unwrap_err(),
    ] {
        assert_eq!(error.message(), "The handle belongs to another isolate");
    }
}

#[test]
fn an_isolate_moves_between_threads() {
    let mut js = stressed();
    let next: Function = js
        .eval("let n = 0; () => { for (let i = 0; i < 1e4; i++) n++; return n }")
        .unwrap();
    for turn in 1..20 {
        let next = next.clone();
        let thread = std::thread::spawn(move || (next.call::<i32>(&mut js, ()).unwrap(), js));
        let (count, back) = thread.join().unwrap();
        assert_eq!(count, turn * 10_000);
        js = back;
    }
}

#[test]
fn bytes_are_shared_without_a_copy() {
    let js = &mut stressed();
    let owned = vec![3u8; 1000];
    let address = owned.as_ptr();
    let bytes = Bytes::new(js, owned).unwrap();
    js.set_global("bytes", &bytes).unwrap();
    assert_eq!(bytes.as_slice(js).unwrap().as_ptr(), address);
    let view: Bytes = js.eval("new DataView(bytes.buffer, 8, 2)").unwrap();
    view.as_mut_slice(js).unwrap().copy_from_slice(&[1, 1]);
    assert_eq!(
        js.eval::<i32>("new Uint16Array(bytes.buffer)[4]").unwrap(),
        257
    );
    js.eval::<()>("bytes.buffer.transfer()").unwrap();
    assert!(bytes.as_slice(js).unwrap().is_empty());
    let inline = Bytes::new(js, [9u8; 512]).unwrap();
    js.collect_garbage();
    assert_eq!(inline.as_slice(js).unwrap(), [9; 512]);
}

#[test]
fn realms_have_their_own_globals() {
    let js = &mut stressed();
    let realm = Realm::new(js).unwrap();
    js.eval::<()>("var where = 'first'").unwrap();
    let source = "var where = 'second'; () => [where]";
    let function: Function = realm.enter(js, |js| js.eval(source)).unwrap();
    js.set_global("other", function).unwrap();
    let result: (String, String, bool) = js
        .eval("[where, other()[0], other() instanceof Array]")
        .unwrap();
    assert_eq!(result, ("first".into(), "second".into(), false));
}
