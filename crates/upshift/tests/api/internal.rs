//! The hooks for Upshift's own host.

use upshift::{Context, Object, Promise, Realm, internal};

use crate::stressed;

#[test]
fn continuation_data_follows_awaits_and_reactions() {
    let js = &mut stressed();
    js.set_function("get", |js: &mut Context| internal::continuation_data(js))
        .unwrap();
    js.set_function("set", |js: &mut Context, data: Option<Object>| {
        internal::set_continuation_data(js, data.as_ref())
    })
    .unwrap();
    let source = "
        const { promise, resolve } = Promise.withResolvers();
        async function follow(name) {
            set(name && { name });
            await 0;
            await promise;
            return { then: (done) => done(get()?.name ?? 'none') };
        }
        const all = Promise.all([follow('a'), follow(), follow('b')]);
        set({ name: 'resolver' });
        Promise.resolve().then(() => 0).then(resolve);
        all";
    let all: Promise = js.eval(source).unwrap();
    assert_eq!(all.finish::<Vec<String>>(js).unwrap(), ["a", "none", "b"]);
    assert_eq!(js.eval::<String>("get().name").unwrap(), "resolver");
}

#[test]
fn a_realm_keeps_its_variables_in_an_object() {
    let js = &mut stressed();
    let (realm, holder) = (Realm::new(js).unwrap(), js.eval("({ a: 1 })").unwrap());
    internal::set_variable_holder(js, &realm, &holder).unwrap();
    let link = "Object.setPrototypeOf(globalThis, new Proxy(holder, { set: (to, key, value) => Reflect.set(to, key, value) }))";
    let run = |js: &mut Context| {
        js.compile_function(&["holder"], link)?
            .call::<()>(js, (&holder,))?;
        js.eval::<()>("var a, b = a + 1; function c() {} d = 4; let e = 5")
    };
    realm.enter(js, run).unwrap();
    let mut keys = holder.keys(js).unwrap();
    keys.sort();
    assert_eq!(keys, ["a", "b", "c", "d"]);
    assert_eq!(holder.get::<i32>(js, "b").unwrap(), 2);
    holder.get::<upshift::Function>(js, "c").unwrap();
}
