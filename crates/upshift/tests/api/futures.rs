use std::future::{pending, ready};
use std::time::Duration;

use upshift::{Async, Error, ErrorKind, Isolate, Options, Promise};

use crate::stressed;

async fn run<T: upshift::FromJs>(js: &mut Isolate, body: &str) -> upshift::Result<T> {
    let promise: Promise = js.eval(format!("(async () => {{ {body} }})()"))?;
    js.wait_for(&promise).await
}

#[tokio::test]
async fn futures_run_side_by_side() {
    let js = &mut stressed();
    js.set_function("after", |turns: u32| {
        Async(async move {
            for _ in 0..turns {
                tokio::task::yield_now().await;
            }
            if turns == 0 {
                Err(Error::range_error("none"))
            } else {
                Ok(turns)
            }
        })
    })
    .unwrap();
    assert_eq!(
        run::<u32>(js, "return Promise.race([after(9), after(2)])")
            .await
            .unwrap(),
        2
    );
    assert_eq!(
        run::<()>(js, "await after(0)").await.unwrap_err().name(),
        Some("RangeError")
    );
    js.eval::<()>("after(3).then(after).then((turns) => { globalThis.last = turns })")
        .unwrap();
    js.wait_until_idle().await.unwrap();
    assert_eq!(js.eval::<u32>("last").unwrap(), 3);
    let stuck = run::<()>(js, "await new Promise(() => {})")
        .await
        .unwrap_err();
    assert!(stuck.message().contains("nothing is left"));
}

#[tokio::test]
async fn the_time_limit_counts_running_and_not_waiting() {
    let limit = Duration::from_millis(300);
    let js = &mut Isolate::with_options(Options::new().time_limit(limit)).unwrap();
    js.set_function("sleep", move || Async(tokio::time::sleep(limit)))
        .unwrap();
    js.set_function("now", || Async(ready(()))).unwrap();
    run::<()>(js, "await sleep(); await sleep()").await.unwrap();
    let error = run::<()>(js, "for (;;) await now()").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit);
    js.wait_until_idle().await.unwrap();
}

#[tokio::test]
async fn an_interrupt_ends_a_wait() {
    let mut js = Isolate::new().unwrap();
    js.set_function("never", || Async(pending::<()>())).unwrap();
    let handle = js.interrupt_handle();
    let task = tokio::spawn(async move { run::<()>(&mut js, "await never()").await });
    tokio::task::yield_now().await;
    handle.interrupt();
    assert_eq!(
        task.await.unwrap().unwrap_err().kind(),
        ErrorKind::Interrupted
    );
}

#[tokio::test]
async fn a_panic_in_a_future_spares_the_isolate() {
    let js = &mut stressed();
    js.set_function("halve", |even: u32| {
        Async(async move {
            assert_eq!(even % 2, 0);
            even / 2
        })
    })
    .unwrap();
    assert_eq!(
        run::<u32>(js, "return halve(1)").await.unwrap_err().kind(),
        ErrorKind::Panic
    );
    assert_eq!(run::<u32>(js, "return halve(4)").await.unwrap(), 2);
}

#[test]
fn waiting_futures_count_towards_the_memory_limit() {
    let js = &mut Isolate::with_options(Options::new().memory_limit(8 << 20)).unwrap();
    js.set_function("never", || Async(pending::<()>())).unwrap();
    let error = js
        .eval::<()>("for (let i = 0; i < 1e5; i++) never()")
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
}
