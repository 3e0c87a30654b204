use std::sync::mpsc;

use upshift::{Error, Promise, PromiseState};

use crate::stressed;

#[test]
fn the_host_settles_promises() {
    let js = &mut stressed();
    let ((first, fulfil), (second, fail)) = (Promise::new(js).unwrap(), Promise::new(js).unwrap());
    js.set_global("both", (first, second)).unwrap();
    let text: Promise = js
        .eval("both[0].then((a) => both[1].catch((b) => a + b))")
        .unwrap();
    fulfil.resolve(js, "got ").unwrap();
    js.run_jobs().unwrap();
    assert!(matches!(text.state(js).unwrap(), PromiseState::Pending));
    fail.reject(js, Error::type_error("bad")).unwrap();
    assert_eq!(text.finish::<String>(js).unwrap(), "got TypeError: bad");
}

#[test]
fn each_unhandled_rejection_is_reported_once() {
    let js = &mut stressed();
    let (sender, reasons) = mpsc::channel();
    js.on_unhandled_rejection(move |js, _, reason| {
        sender.send(reason.to::<i32>(js)?).map_err(Error::new)
    });
    js.eval::<()>("Promise.reject(1); Promise.reject(2).catch(() => {}); (async () => { await 0; throw 3 })()").unwrap();
    js.run_jobs().unwrap();
    js.run_jobs().unwrap();
    assert_eq!(reasons.try_iter().collect::<Vec<_>>(), [1, 3]);
}
