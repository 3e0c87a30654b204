//! `--explain`, `--report`, `--events` and `--fail-on`.
//!
//! In each program under `tests/explain`, the first finding must name the lines that are marked
//! `// site` and `// origin`. A program without marks is healthy, and must get one line.

use std::path::Path;

use libtest_mimic::Trial;

use crate::command_line::run_among;
use crate::{find_scripts, scripts_root};

const TWO_SHAPES: &[u8] = include_bytes!("../../../tests/explain/property-order.js");

fn explains(script: &Path) {
    let source = std::fs::read_to_string(script).unwrap();
    let ran = run_among(&[("case.js", source.as_bytes())], &["--explain", "case.js"]);
    assert_eq!(ran.status, 0, "{}", ran.error);
    let most_lines = if source.contains("// site") { 60 } else { 1 };
    assert!(
        (1..=most_lines).contains(&ran.error.lines().count()),
        "{}",
        ran.error
    );
    let first = ran.error.split("\n\n").next().unwrap();
    for label in ["site", "origin"] {
        if let Some(index) = source
            .lines()
            .position(|line| line.ends_with(&format!("// {label}")))
        {
            assert!(
                first.contains(&format!("{label}: case.js:{}:", index + 1)),
                "{}",
                ran.error
            );
        }
    }
}

fn guards_a_hot_path() {
    let status = |flags: &[&str]| {
        run_among(
            &[("case.js", TWO_SHAPES)],
            &[flags, &["--predictable", "case.js"]].concat(),
        )
        .status
    };
    assert_eq!(status(&["--fail-on=deopt,polymorphic"]), 3);
    assert_eq!(status(&["--fail-on=polymorphic", "--fail-filter=area"]), 3);
    assert_eq!(
        status(&["--fail-on=polymorphic", "--fail-filter=case.js"]),
        3
    );
    assert_eq!(
        status(&["--fail-on=polymorphic", "--fail-filter=fromForm"]),
        0
    );
    assert_eq!(status(&["--fail-on=megamorphic"]), 0);
    assert_eq!(status(&["--fail-on=everything"]), 9);
}

fn writes_events() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("events.jsonl");
    let flag = format!("--events={}", path.display());
    assert_eq!(
        run_among(
            &[("case.js", TWO_SHAPES)],
            &[&flag, "--predictable", "case.js"]
        )
        .status,
        0
    );
    let summary = "const [first, ...events] = read('events').trim().split('\\n').map((line) => JSON.parse(line));
        const cache = events.find((event) => event.event === 'cache' && event.key === 'x');
        print(first.format, first.version, cache.at.line, cache.origin.line, cache.new.keys);";
    let ran = run_among(
        &[("events", &std::fs::read(path).unwrap())],
        &["--shell", "-e", summary],
    );
    assert_eq!(ran.out, "upshift-events 1 6 3 y,x\n");

    let ran = run_among(&[], &["--events=missing/events.jsonl", "-e", "0"]);
    assert!(ran.status == 1 && ran.error.contains("cannot write the events"));
}

fn keeps_source_as_text() {
    let source = String::from_utf8_lossy(TWO_SHAPES).replace("// site", "// \x1b[2J");
    let ran = run_among(&[("case.js", source.as_bytes())], &["--explain", "case.js"]);
    assert!(ran.error.contains("[2J") && !ran.error.contains('\x1b'));
}

fn follows_source_maps() {
    // Each line maps to the start of the line below it.
    let mappings = format!("AACA{}", ";AACA".repeat(10));
    let original = String::from_iter((1..=12).map(|line| format!("original {line}\r\n")));
    let map = format!(
        "\u{feff}{{\"version\":3,\"sources\":[\"src/a.ts\"],\"sourcesContent\":[{original:?}],\"names\":[],\"mappings\":\"{mappings}\"}}"
    );
    let source = [TWO_SHAPES, b"//# sourceMappingURL=a.map\r\n"].concat();
    let explain =
        |map: &[u8]| run_among(&[("a.js", &source), ("a.map", map)], &["--explain", "a.js"]).error;
    let text = explain(map.as_bytes());
    assert!(
        [
            "site: src/a.ts:7:1",
            "| original 7\n",
            "origin: src/a.ts:4:1"
        ]
        .iter()
        .all(|part| text.contains(part)),
        "{text}"
    );
    assert!(explain(b"{ broken").contains("site: a.js:6:"));
}

fn the_report_keeps_source_as_text() {
    let source =
        String::from_utf8_lossy(TWO_SHAPES).replace("// site", "// </script><!--<img src=x>");
    let page =
        run_among(&[("a.js", source.as_bytes())], &["--report=r.html", "a.js"]).file("r.html");
    let data = page
        .split_once("application/json\">")
        .unwrap()
        .1
        .split_once("</script>")
        .unwrap()
        .0;
    assert!(!data.contains('<'));
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["files"][0]["text"], source);
    assert_eq!(data["findings"][0]["origin"][1], 3);
    assert_eq!(data["caches"][0]["state"], "polymorphic");
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let mut scripts = Vec::new();
    find_scripts(&scripts_root().join("../explain"), &mut scripts);
    let trial = |name: &str, test: Box<dyn FnOnce() + Send>| {
        Trial::test(format!("explain/{name}"), move || {
            test();
            Ok(())
        })
    };
    let others = [
        trial("guards_a_hot_path", Box::new(guards_a_hot_path)),
        trial("writes_events", Box::new(writes_events)),
        trial("follows_source_maps", Box::new(follows_source_maps)),
        trial(
            "the_report_keeps_source_as_text",
            Box::new(the_report_keeps_source_as_text),
        ),
        trial("keeps_source_as_text", Box::new(keeps_source_as_text)),
    ];
    let cases = scripts.into_iter().map(move |script| {
        let name = script.file_name().unwrap().display().to_string();
        trial(&name, Box::new(move || explains(&script)))
    });
    cases.chain(others)
}
