//! Runs a customer's pricing rule, with limits that it can't escape.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use upshift::{ErrorKind, Function, Isolate, Options, Serde};

#[derive(Serialize)]
struct Item {
    name: &'static str,
    cents: u32,
}

#[derive(Debug, Deserialize)]
struct Quote {
    total: u32,
    note: String,
}

fn main() -> upshift::Result<()> {
    let options = Options::new()
        .time_limit(Duration::from_millis(500))
        .memory_limit(64 << 20);
    let mut js = Isolate::with_options(options)?;
    js.set_function("discount", |cents: u32| cents / 10)?;

    let rule: Function = js.eval(
        "(items) => {
            const sum = items.reduce((sum, item) => sum + item.cents, 0);
            return { total: sum - discount(sum), note: items.map((item) => item.name).join(' and ') };
        }",
    )?;
    let items = [("tea", 450), ("cake", 550)].map(|(name, cents)| Item { name, cents });
    let Serde(quote): Serde<Quote> = rule.call(&mut js, (Serde(items),))?;
    println!("{}: {} cents", quote.note, quote.total);

    // A script that runs away is an error like any other, and the isolate goes on.
    let error = js.eval::<()>("for (;;) {}").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit);
    println!("{error}");
    println!("{}", js.eval::<String>("`still here: ${6 * 7}`")?);
    Ok(())
}
