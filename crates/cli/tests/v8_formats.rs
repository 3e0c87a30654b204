//! The traces, logs and profiles that are in V8's formats. `cargo xtask readers` gives the files to
//! outside tools.

use libtest_mimic::Trial;
use serde_json::Value;

use crate::command_line::{Ran, run_among, trials};

const TWO_SHAPES: &str = "function load(o) { return o.x }
function outer(o) { return load(o) + 1 }
for (let i = 0; i < 9; i++) outer({ x: 1 });
outer({ y: 1, 'a,b': 2, x: 2 });";

/// It ends by the clock, so that it gets its samples on any machine.
const BUSY: &str =
    "function hot(n) { let s = 0; for (let i = 0; i < n; i++) s = (s * 31 + i) | 0; return s }
function caller() { return hot(1e5) }
for (const end = Date.now() + 300; Date.now() < end; ) caller();";

fn run(source: &str, flags: &[&str]) -> Ran {
    let ran = run_among(
        &[("a.js", source.as_bytes())],
        &[&["--shell"], flags, &["a.js"]].concat(),
    );
    assert_eq!(ran.status, 0, "{}", ran.error);
    ran
}

/// Some line has these parts, in this order.
#[track_caller]
fn has_line(text: &str, pattern: &str) {
    let matches = |line: &str| {
        pattern
            .split('…')
            .try_fold(line, |rest, part| Some(rest.split_once(part)?.1))
            .is_some()
    };
    assert!(text.lines().any(matches), "no {pattern} in\n{text}");
}

fn optimizations_are_traced() {
    let out = run(
        TWO_SHAPES,
        &[
            "--eager-tiers",
            "--trace_opt",
            "--trace-osr",
            "--trace-turbo-inlining",
        ],
    )
    .out;
    has_line(
        &out,
        "[marking 0x… <JSFunction outer (sfi = 0x…)> for optimization to MAGLEV, ConcurrencyMode::k…, reason: hot and stable]",
    );
    has_line(
        &out,
        "[completed compiling 0x… <JSFunction outer (sfi = 0x…)> (target MAGLEV) - took …, …, … ms]",
    );
    has_line(&out, "[OSR - compilation started. function: , osr offset: ");
    has_line(
        &out,
        "Inlining 0x… <SharedFunctionInfo load> into 0x… <SharedFunctionInfo outer> at <a.js:2:28>",
    );
}

fn size_limits_hold() {
    let out = run(
        TWO_SHAPES,
        &[
            "--eager-tiers",
            "--trace-turbo-inlining",
            "--max-inlined-bytecode-size=1",
        ],
    )
    .out;
    has_line(
        &out,
        "Not inlining … load> … because the function is too large",
    );
    assert!(!out.contains("Inlining"), "{out}");
    let out = run(
        TWO_SHAPES,
        &[
            "--eager-tiers",
            "--trace-opt",
            "--max-optimized-bytecode-size=1",
        ],
    )
    .out;
    assert!(
        out.contains("[disabled optimization") && !out.contains("MAGLEV"),
        "{out}"
    );
}

fn deoptimizations_are_traced() {
    let trace = |source, flag| run(source, &["--eager-tiers", "--trace-deopt-verbose", flag]).out;
    let out = trace(TWO_SHAPES, "--predictable");
    has_line(
        &out,
        "[bailout (kind: deopt-eager, reason: wrong map): begin. deoptimizing 0x… <JSFunction outer (sfi = 0x…)>, 0x… <Code …>, opt id …, bytecode offset …, deopt exit …, FP to SP delta …, caller SP 0x…, pc 0x…]",
    );
    has_line(&out, ";;; deoptimize at <a.js:1:29>");
    has_line(&out, "reading input frame outer => bytecode_offset=");
    has_line(
        &trace(TWO_SHAPES, "--deopt-every-n-times=2"),
        "deopt every n times",
    );

    let lazy = "var g = 1; function h(c) { k(c); return g } function k(c) { if (c) g = 2 } for (let i = 0; i < 9; i++) h(false); h(true)";
    let out = trace(lazy, "--no-inlining");
    has_line(
        &out,
        "[marking dependent code 0x… <Code …> (0x… <SharedFunctionInfo h>) (opt id …) for deoptimization, reason: ",
    );
    has_line(
        &out,
        "(kind: deopt-lazy, reason: (unknown)): begin. deoptimizing 0x… <JSFunction h (",
    );
}

fn collections_are_traced() {
    let out = run("gc()", &["--expose-gc", "--trace-gc"]).out;
    has_line(
        &out,
        "[…:0x0] … ms: Mark-sweep … (…) -> … (…) MB, … ms (average mu = ",
    );
}

fn machine_code_is_tied_to_bytecode() {
    let out = run(
        TWO_SHAPES,
        &[
            "--eager-tiers",
            "--print-opt-code",
            "--print-opt-code-filter=outer",
        ],
    )
    .out;
    has_line(&out, "-- load <1:29> @… GetNamed");
    has_line(&out, ";; deopt: wrong map");
    has_line(&out, "0x… ret");
    assert!(!out.contains("name = load"), "{out}");
}

fn the_log_has_caches_shapes_and_deoptimizations() {
    let log = run(
        TWO_SHAPES,
        &[
            "--eager-tiers",
            "--trace_ic",
            "--trace-maps",
            "--log-deopt",
            "--no-logfile-per-isolate",
        ],
    )
    .file("v8.log");
    has_line(&log, "code-creation,JS,10,…,0x…,load a.js:1:1,0x…,~");
    has_line(&log, "LoadIC,0x…,1,29,0,1,0x…,x,,");
    has_line(&log, "LoadIC,0x…,1,29,1,P,0x…,x,,");
    has_line(&log, "map,Transition,…,4,…,,a\\x2Cb");
    has_line(&log, "code-deopt,…,deopt-eager,<a.js:1:29>…,wrong map");
}

fn a_profile_names_the_hot_function() {
    for (tiers, column) in [
        ("--max-opt=0", 3),
        ("--max-opt=1", 4),
        ("--max-opt=2", 5),
        ("--no-maglev", 6),
    ] {
        let log = run(
            BUSY,
            &[
                "--predictable",
                "--no-inlining",
                tiers,
                "--prof",
                "--logfile=log",
            ],
        )
        .file("log");
        let summary = run_among(&[("log", log.as_bytes())], &["--prof-process", "log"]).out;
        let first: Vec<&str> = summary.lines().nth(4).unwrap().split_whitespace().collect();
        assert!(
            first[8] == "hot" && first[column] != "0",
            "{tiers}\n{summary}"
        );
    }
    let ran = run_among(&[("log", b"tick,what\n")], &["--prof-process", "log"]);
    assert!(ran.status == 1 && ran.error.contains("line 1 is malformed"));
}

fn a_cpu_profile_has_the_calls_that_were_inlined() {
    let ran = run(
        BUSY,
        &[
            "--predictable",
            "--cpu-prof",
            "--cpu-prof-dir=out",
            "--cpu-prof-name=p",
        ],
    );
    let profile: Value = serde_json::from_str(&ran.file("out/p")).unwrap();
    let nodes = profile["nodes"].as_array().unwrap();
    let is_in_script = |node: &&Value| node["callFrame"]["url"] == "a.js";
    let hottest = nodes
        .iter()
        .filter(is_in_script)
        .max_by_key(|node| node["hitCount"].as_u64())
        .unwrap();
    assert_eq!(hottest["callFrame"]["functionName"], "hot");
    assert_eq!(hottest["callFrame"]["lineNumber"], 0);
    let named = |name: &'static str| {
        nodes
            .iter()
            .filter(move |node| node["callFrame"]["functionName"] == name)
    };
    let calls = |caller: &Value, callee: &Value| {
        caller["children"]
            .as_array()
            .unwrap()
            .contains(&callee["id"])
    };
    assert!(named("caller").any(|caller| named("hot").any(|hot| calls(caller, hot))));
    let length = |name: &str| profile[name].as_array().unwrap().len();
    assert_eq!(length("samples"), length("timeDeltas"));
}

fn sampling_does_not_disturb_waiting() {
    let source = "require('child_process').exec('sleep 0.1; echo a', (_, out) => setTimeout(console.log, 20, out.trim()))";
    assert_eq!(run_among(&[], &["--cpu-prof", "-e", source]).out, "a\n");
}

fn graphs_are_written_for_turbolizer() {
    let source = "function inner(o) { return o.x } function f(o) { return inner(o) + 1 }
        %PrepareFunctionForOptimization(f); f({ x: 1 }); %OptimizeFunctionOnNextCall(f); f({ x: 1 })";
    let ran = run(
        source,
        &[
            "--allow-natives-syntax",
            "--trace-turbo",
            "--trace-turbo-filter=f",
        ],
    );
    let file: Value = serde_json::from_str(&ran.file("turbo-f-0.json")).unwrap();
    assert_eq!(file["sources"]["0"]["functionName"], "inner");
    assert_eq!(
        file["inlinings"]["0"]["inliningPosition"]["scriptOffset"],
        source.rfind("inner").unwrap()
    );
    let phases = file["phases"].as_array().unwrap();
    let graphs: Vec<_> = phases
        .iter()
        .filter(|phase| phase["type"] == "turboshaft_graph")
        .collect();
    assert!(graphs.len() > 1 && phases.last().unwrap()["type"] == "disassembly");
    for graph in graphs {
        let [nodes, edges] = ["nodes", "edges"].map(|name| graph["data"][name].as_array().unwrap());
        let is_node = |id: &Value| nodes.iter().any(|node| node["id"] == *id);
        assert!(
            !edges.is_empty()
                && edges
                    .iter()
                    .all(|edge| is_node(&edge["source"]) && is_node(&edge["target"]))
        );
    }
}

pub fn all() -> Vec<Trial> {
    trials![
        optimizations_are_traced,
        size_limits_hold,
        deoptimizations_are_traced,
        collections_are_traced,
        machine_code_is_tied_to_bytecode,
        the_log_has_caches_shapes_and_deoptimizations,
        a_profile_names_the_hot_function,
        a_cpu_profile_has_the_calls_that_were_inlined,
        sampling_does_not_disturb_waiting,
        graphs_are_written_for_turbolizer,
    ]
}
