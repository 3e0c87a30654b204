use std::sync::Arc;

use upshift::{
    Class, ClassBuilder, Context, Error, ErrorKind, Function, Instance, Isolate, Options, Realm,
};

use crate::{stressed, thrown};

#[derive(Default)]
struct Stack {
    items: Vec<f64>,
    _witness: Arc<()>,
}

impl Stack {
    fn pop(&mut self) -> Option<f64> {
        self.items.pop()
    }
}

impl Class for Stack {
    const NAME: &str = "Stack";

    fn define(class: &mut ClassBuilder<Self>) {
        let of = |items: Vec<f64>| Stack {
            items,
            ..Stack::default()
        };
        class
            .constructor(move |items: Option<Vec<f64>>| match items {
                Some(items) if items.is_empty() => Err(Error::range_error("empty")),
                items => Ok(of(items.unwrap_or_default())),
            })
            .static_method("of", move |item: f64| of(vec![item]))
            .method("pop", Self::pop)
            .method("each", |this: &Self, js: &mut Context, visit: Function| {
                this.items
                    .iter()
                    .try_for_each(|&item| visit.call(js, (item,)))
            })
            .method(
                "take",
                |this: &mut Self, js: &mut Context, other: Instance<Self>| {
                    other
                        .borrow_mut(js)
                        .map(|mut other| this.items.append(&mut other.items))
                },
            )
            .getter("size", |this: &Self| this.items.len())
            .setter("size", |this: &mut Self, size: usize| {
                this.items.resize(size, 0.0)
            });
    }

    fn owned_bytes(&self) -> usize {
        8 * self.items.capacity()
    }
}

struct Token;

impl Class for Token {
    const NAME: &str = "Token";

    fn define(_: &mut ClassBuilder<Self>) {}
}

fn isolate() -> Isolate {
    let mut js = stressed();
    js.set_class::<Stack>().unwrap();
    js.set_global("token", Token).unwrap();
    js
}

#[test]
fn a_class_behaves_as_a_script_s_does() {
    let js = &mut isolate();
    let source = "
        class Tall extends Stack { #twice = 2; get double() { return this.#twice * this.size } }
        const tall = new Tall([1, 2]);
        tall.take(Stack.of(3));
        const top = tall.pop();
        tall.size = 5;
        [top, tall.double, tall instanceof Tall, tall instanceof Stack, String(tall), Stack.name,
         Object.keys(Stack.prototype).length, new Stack().size].join()";
    assert_eq!(
        js.eval::<String>(source).unwrap(),
        "3,10,true,true,[object Stack],Stack,0,0"
    );
    let tall: Instance<Stack> = js.eval("tall").unwrap();
    assert_eq!(tall.borrow(js).unwrap().items, [1.0, 2.0, 0.0, 0.0, 0.0]);
    assert!(tall.borrow(&stressed()).is_err());
    let in_other_realm = Realm::new(js)
        .unwrap()
        .enter(js, |js| Instance::new(js, Stack::default()));
    js.set_global("far", in_other_realm.unwrap()).unwrap();
    assert!(
        js.eval::<bool>("far.size === 0 && !(far instanceof Stack)")
            .unwrap()
    );
}

#[test]
fn misuse_is_an_exception() {
    let js = &mut isolate();
    let in_use = "TypeError: This Stack is in use by a call that has not returned";
    for (source, expected) in [
        (
            "Stack()",
            "TypeError: Class constructor Stack cannot be invoked without 'new'",
        ),
        ("new Stack([])", "RangeError: empty"),
        (
            "new token.constructor()",
            "TypeError: Scripts cannot construct a Token",
        ),
        (
            "Stack.prototype.pop.call(token)",
            "TypeError: Expected an instance of Stack",
        ),
        (
            "Stack.prototype.size",
            "TypeError: Expected an instance of Stack",
        ),
        ("var s = Stack.of(1); s.each(() => s.pop())", in_use),
        ("s.take(s)", in_use),
    ] {
        let error = thrown(js, source);
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(js.eval::<i32>("s.each(() => s.size); s.pop()").unwrap(), 1);
}

#[test]
fn values_are_dropped_when_collected_or_with_the_isolate() {
    let (mut js, witness) = (isolate(), Arc::new(()));
    let mut make = || {
        let stack = Stack {
            items: Vec::new(),
            _witness: Arc::clone(&witness),
        };
        Instance::new(&mut js, stack).unwrap()
    };
    let (_kept, dropped) = (make(), make());
    drop(dropped);
    js.collect_garbage();
    assert_eq!(Arc::strong_count(&witness), 2);
    drop(js);
    assert_eq!(Arc::strong_count(&witness), 1);
}

#[test]
fn what_values_own_counts_towards_the_memory_limit() {
    let js = &mut Isolate::with_options(Options::new().memory_limit(16 << 20)).unwrap();
    js.set_class::<Stack>().unwrap();
    js.eval::<()>("for (let i = 0; i < 100; i++) new Stack().size = 1e5")
        .unwrap();
    let source = "for (let i = 0, all = []; i < 100; i++) (all[i] = new Stack()).size = 1e5";
    assert_eq!(
        js.eval::<()>(source).unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
}
