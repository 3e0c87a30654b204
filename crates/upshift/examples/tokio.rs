//! Isolates as tokio tasks, whose scripts await tokio's timers.

use std::time::Duration;

use upshift::{Async, Isolate, Promise, Script};

async fn work(script: Script, name: &str) -> upshift::Result<String> {
    let mut js = Isolate::new()?;
    js.set_global("name", name)?;
    js.set_function("sleep", |milliseconds: u64| {
        Async(tokio::time::sleep(Duration::from_millis(milliseconds)))
    })?;
    let report: Promise = script.run(&mut js)?;
    js.wait_for(&report).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = "(async () => {
        const woken = [];
        await Promise.all([30, 10, 20].map((delay) => sleep(delay).then(() => woken.push(delay))));
        return `${name} woke after ${woken.join(', ')} ms`;
    })()";
    let mut compiler = Isolate::new()?;
    let script = Script::compile(&mut compiler, source)?;
    let tasks = ["first", "second"].map(|name| tokio::spawn(work(script.clone(), name)));
    for task in tasks {
        println!("{}", task.await??);
    }
    Ok(())
}
