//! The command line as people use it.

use libtest_mimic::Trial;

use crate::{text, upshift};

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub error: String,
    pub folder: tempfile::TempDir,
}

impl Ran {
    /// A file that the run left.
    pub fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

/// Runs in a new folder that has these files.
pub fn run_among(files: &[(&str, &[u8])], arguments: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let output = upshift()
        .current_dir(&folder)
        .args(arguments)
        .output()
        .unwrap();
    let prefix = format!("{}/", folder.path().canonicalize().unwrap().display());
    Ran {
        status: output.status.code().expect("no signal"),
        out: text(&output.stdout),
        error: text(&output.stderr).replace(&prefix, ""),
        folder,
    }
}

pub fn run(arguments: &[&str]) -> Ran {
    run_among(&[], arguments)
}

fn prints_values() {
    assert_eq!(
        run(&["-p", "[1, 'a', { b: null }, -0]"]).out,
        "[ 1, 'a', { b: null }, -0 ]\n"
    );
    assert_eq!(
        run(&["-e", "console.log('%s is %d%%', 'it', '5', 6n)"]).out,
        "it is 5% 6n\n"
    );
    assert_eq!(
        run(&["-p", "const o = { get x() { throw 1 } }; o.self = o; o"]).out,
        "<ref *1> { x: [Getter], self: [Circular *1] }\n"
    );
}

fn bad_usage_gets_one_line() {
    for (arguments, status, cause) in [
        (
            &["--frobnicate", "a.js"][..],
            9,
            "unknown flag --frobnicate",
        ),
        (&["--max-opt=7", "a.js"], 9, "--max-opt needs 0, 1, 2 or 3"),
        (&["--gc-interval=0", "a.js"], 9, "positive"),
        (&["-e"], 9, "-e needs"),
        (&["missing.js"], 1, "\"missing.js\": no such file"),
        (&["missing.mjs"], 1, "\"missing.mjs\": no such file"),
    ] {
        let ran = run(arguments);
        assert_eq!(
            (ran.status, ran.error.lines().count()),
            (status, 1),
            "{arguments:?}"
        );
        assert!(ran.error.contains(cause), "{}", ran.error);
    }
}

fn an_uncaught_error_shows_where() {
    let ran = run_among(
        &[(
            "a.js",
            b"function f(o) {\n  return o.x.y;\n}\nconsole.log('before');\nf({});\n",
        )],
        &["a.js"],
    );
    assert_eq!((ran.status, ran.out.as_str()), (1, "before\n"));
    let expected = "a.js:2:14\n  return o.x.y;\n             ^\n\nTypeError: Cannot read properties of undefined (reading 'y')\n    at f (a.js:2:14)\n    at Object.<anonymous> (a.js:5:1)\n";
    assert!(ran.error.starts_with(expected), "{}", ran.error);
}

fn files_as_people_save_them() {
    let clean =
        "#!/usr/bin/env upshift\nconst größe = `a\nb`;\nconsole.log(größe.length);\nlet x = ;";
    let crlf = clean.replace('\n', "\r\n");
    for source in [
        clean.to_owned(),
        format!("\u{feff}{clean}"),
        format!("\u{feff}{crlf}\r\n"),
        crlf,
    ] {
        let ran = run_among(&[("é.js", source.as_bytes())], &["é.js"]);
        assert!(
            ran.error
                .starts_with("é.js:5:9\nlet x = ;\n        ^\n\nSyntaxError: Unexpected token ';'"),
            "{}",
            ran.error
        );
        assert_eq!(
            run_among(
                &[("é.js", source.replace("= ;", "= 1").as_bytes())],
                &["é.js"]
            )
            .out,
            "3\n"
        );
    }
}

fn the_shell_has_one_global() {
    let files: &[(&str, &[u8])] = &[("a.js", b"let a = 1; load('b.js')"), ("b.js", b"var b = read('b.js').length"), ("c.js", b"print(a, b, arguments, readbuffer('b.js').byteLength, typeof process, typeof require); printErr('e'); quit(3); print('no')")];
    let ran = run_among(files, &["--shell", "a.js", "c.js", "--", "x", "--y"]);
    assert_eq!(
        (ran.status, ran.out.as_str(), ran.error.as_str()),
        (3, "1 27 x,--y 27 undefined undefined\n", "e\n")
    );
}

fn an_unhandled_rejection_fails() {
    let ran = run(&["-e", "Promise.reject(new RangeError('lost'))"]);
    assert!(
        ran.status == 1 && ran.error.contains("RangeError: lost"),
        "{}",
        ran.error
    );
    assert_eq!(
        run(&[
            "-e",
            "const p = Promise.reject(1); queueMicrotask(() => p.catch(() => {}))"
        ])
        .status,
        0
    );
    assert_eq!(
        run_among(&[("m.mjs", b"await new Promise(() => {})")], &["m.mjs"]).status,
        13
    );
}

const HOT_LOOP: &str = "let s = 0; for (let i = 0; i < 1e6; i++) s += i; console.log(s)";

fn a_hot_loop_is_replaced_on_the_stack() {
    let ran = run(&["--predictable", "--trace-opt", "-e", HOT_LOOP]);
    assert!(
        ran.out.contains("[OSR - entry") && ran.out.ends_with("\n499999500000\n"),
        "{}",
        ran.out
    );
}

fn flags_choose_the_tiers() {
    for (flag, has_baseline, has_mid) in [
        ("--max-opt=0", false, false),
        ("--jitless", false, false),
        ("--max-opt=1", true, false),
        ("--no-maglev", true, false),
        ("--no-sparkplug", false, true),
        ("--no_opt", true, true),
    ] {
        let out = run(&[
            flag,
            "--predictable",
            "--trace-opt",
            "--trace-baseline",
            "-e",
            HOT_LOOP,
        ])
        .out;
        assert_eq!(
            (out.contains("BASELINE"), out.contains("MAGLEV")),
            (has_baseline, has_mid),
            "{flag}"
        );
    }
}

fn bytecode_is_printed_when_first_called() {
    let out = run(&[
        "--print-bytecode",
        "--print-bytecode-filter=a*",
        "-e",
        "function add(x) { return x + 1 } function another() {} function b() {} add(b())",
    ])
    .out;
    assert!(
        out.starts_with("[generated bytecode for function: add ")
            && out.matches("[generated").count() == 1
            && out.contains("AddSmi 1"),
        "{out}"
    );
}

fn the_examples_run() {
    for entry in crate::scripts_root()
        .join("../../examples")
        .read_dir()
        .unwrap()
    {
        let ran = run(&[entry.unwrap().path().to_str().unwrap()]);
        assert!(ran.status == 0 && !ran.out.is_empty(), "{}", ran.error);
    }
}

macro_rules! trials {
    ($($name:ident),* $(,)?) => {
        vec![$(Trial::test(concat!(module_path!(), "::", stringify!($name)).trim_start_matches("cli::"), || {
            $name();
            Ok(())
        })),*]
    };
}

pub(crate) use trials;

pub fn all() -> Vec<Trial> {
    trials![
        prints_values,
        bad_usage_gets_one_line,
        an_uncaught_error_shows_where,
        files_as_people_save_them,
        the_shell_has_one_global,
        an_unhandled_rejection_fails,
        a_hot_loop_is_replaced_on_the_stack,
        flags_choose_the_tiers,
        bytecode_is_printed_when_first_called,
        the_examples_run,
    ]
}
