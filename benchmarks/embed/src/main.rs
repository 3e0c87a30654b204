//! Prints the table of `docs/embedding.md`. Each figure comes from a process of its own, the engines
//! take turns, and each one's best is kept.

mod engines;

use std::hint::black_box;
use std::process::Command;

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use crate::engines::{Boa, Engine, QuickJs, Upshift};

const ROUNDS: usize = 5;
const CALLS: i32 = 1_000_000;
const ENGINES: [&str; 3] = [Upshift::NAME, QuickJs::NAME, Boa::NAME];

/// Each figure's name, what it is, and how often it is measured.
const FIGURES: [(&str, &str, usize); 5] = [
    (
        "start",
        "make an isolate, evaluate `1+1`, drop it (µs)",
        ROUNDS,
    ),
    ("call-in", "call JavaScript from Rust (ns)", ROUNDS),
    ("call-out", "call Rust from JavaScript (ns)", ROUNDS),
    ("serde", "100 KB through `serde` and back (µs)", ROUNDS),
    (
        "resident",
        "resident memory for each of 1,000 live isolates (KiB)",
        1,
    ),
];

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    id: u32,
    name: String,
    price: f64,
    in_stock: bool,
    tags: Vec<String>,
    place: Place,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Place {
    aisle: i32,
    shelf: Option<i32>,
}

/// As many as make 100 KB of JSON.
fn records() -> Vec<Record> {
    let all = (0..).map(|id: u32| Record {
        id,
        name: format!("article number {id}"),
        price: f64::from(id) + 0.25,
        in_stock: !id.is_multiple_of(3),
        tags: (0..id % 4).map(|tag| format!("tag {tag}")).collect(),
        place: Place {
            aisle: id as i32 % 40,
            shelf: id.is_multiple_of(2).then_some(3),
        },
    });
    let mut bytes = 0;
    all.take_while(|record| {
        bytes += serde_json::to_string(record).unwrap().len() + 1;
        bytes <= 100_000
    })
    .collect()
}

fn resident_kib() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    line.unwrap().trim_end_matches("kB").trim().parse().unwrap()
}

/// The seconds of processor time that it takes, in all threads and the kernel, over `count` runs.
fn mean_time(count: u32, mut run: impl FnMut()) -> f64 {
    let started = ProcessTime::now();
    (0..count).for_each(|_| run());
    started.elapsed().as_secs_f64() / f64::from(count)
}

fn measure<E: Engine>(figure: &str) -> f64 {
    let (mut engine, nanoseconds_per_call) = (E::start(), 1e9 / f64::from(CALLS));
    match figure {
        "start" => 1e6 * mean_time(500, || drop(E::start())),
        "call-in" => {
            nanoseconds_per_call * mean_time(1, || assert_eq!(engine.call_in(CALLS), CALLS))
        }
        "call-out" => {
            nanoseconds_per_call * mean_time(1, || assert_eq!(engine.call_out(CALLS), CALLS))
        }
        "serde" => {
            let records = records();
            assert_eq!(engine.round_trip(&records), records);
            1e6 * mean_time(50, || drop(black_box(engine.round_trip(&records))))
        }
        "resident" => {
            let before = resident_kib();
            let live: Vec<E> = (0..1000).map(|_| E::start()).collect();
            (resident_kib() - before) / live.len() as f64
        }
        _ => panic!("there is no figure called {figure}"),
    }
}

fn measure_apart(engine: &str, figure: &str) -> f64 {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args([engine, figure]).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .trim()
        .parse()
        .unwrap()
}

fn print_table() {
    println!(
        "| | `{}` |\n| --- | ---: | ---: | ---: |",
        ENGINES.join("` | `")
    );
    for (figure, meaning, rounds) in FIGURES {
        let mut best = [f64::INFINITY; ENGINES.len()];
        for _ in 0..rounds {
            for (best, engine) in best.iter_mut().zip(ENGINES) {
                *best = best.min(measure_apart(engine, figure));
            }
        }
        println!(
            "| {meaning} | {} |",
            best.map(|best| format!("{best:.0}")).join(" | ")
        );
    }
    let [early, late] = [1_000, 99_000].map(|count| {
        (0..count).for_each(|_| drop(Upshift::start()));
        resident_kib()
    });
    println!(
        "\nResident after 1,000 Upshift isolates were made and dropped: {early} KiB. After 100,000: {late} KiB."
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, figure] = &arguments[..] else {
        return print_table();
    };
    let measure = match engine.as_str() {
        Upshift::NAME => measure::<Upshift>,
        QuickJs::NAME => measure::<QuickJs>,
        Boa::NAME => measure::<Boa>,
        _ => panic!("there is no engine called {engine}"),
    };
    println!("{}", measure(figure));
}
