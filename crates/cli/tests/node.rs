//! Standing in for Node: the programs in `tests/node`, and what only a whole process shows.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use libtest_mimic::{Failed, Trial};

use crate::command_line::{run, run_among, trials};
use crate::{MODES, text, upshift};

/// They test the host, so these modes are enough.
const MODE_NAMES: [&str; 4] = ["default", "jitless", "eager", "gc"];

fn run_program(program: &Path, flags: &[&str]) -> Result<(), Failed> {
    let output = upshift().args(flags).arg(program).output()?;
    let expected = std::fs::read_to_string(program.with_extension("out"))?;
    let (printed, errors) = (text(&output.stdout), text(&output.stderr));
    if output.status.success() && printed == expected && errors.is_empty() {
        return Ok(());
    }
    let difference = expected
        .lines()
        .zip(printed.lines())
        .find(|(left, right)| left != right);
    Err(format!(
        "{}; expected and printed: {difference:#?}\n{errors}",
        output.status
    )
    .into())
}

/// Gives the status and the output.
fn run_with_input(arguments: &[&str], input: &str) -> (Option<i32>, String) {
    let mut command = upshift();
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), text(&output.stdout))
}

fn a_script_comes_on_standard_input() {
    for (arguments, input, printed) in [
        (&[][..], "console.log(__filename, path.sep)", "[stdin] /\n"),
        (
            &["-", "x"],
            "console.log(process.argv.slice(1))",
            "[ '-', 'x' ]\n",
        ),
        (
            &[],
            "\u{feff}import { sep } from 'path';\r\nconsole.log(await sep)",
            "/\n",
        ),
        (&[], "const n: number = 1; console.log(n)", "1\n"),
        (&["--input-type=module"], "console.log(this)", "undefined\n"),
    ] {
        assert_eq!(
            run_with_input(arguments, input),
            (Some(0), printed.into()),
            "{input}"
        );
    }
}

fn the_repl_keeps_its_variables() {
    let input = "const add = (a,\nb) => a + b\n{ sum: add(1,\n2) }\nlet n = await Promise.resolve(4); n + 1\n\
        n *= 2\n_ + n\nmissing\n(\n.break\n.exit\n'unseen'\n";
    let (status, output) = run_with_input(&["-i"], input);
    let shown: Vec<&str> = output.lines().skip(2).collect();
    let error = "> Uncaught ReferenceError: missing is not defined";
    assert_eq!(
        shown,
        [
            "> | undefined",
            "> | { sum: 3 }",
            "> 5",
            "> 8",
            "> 16",
            error,
            "> | > "
        ]
    );
    assert_eq!(status, Some(0));
}

fn a_closed_pipe_ends_it_quietly() {
    for code in [
        "for (;;) console.log('line')",
        "setInterval(() => process.stdout.write('line\\n'))",
        "stream.Readable.from(function* () { for (;;) yield 'line\\n'; }()).pipe(process.stdout)",
    ] {
        let mut command = upshift();
        command
            .args(["-e", code])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "line");
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), text(&output.stderr)),
            (Some(0), "".into())
        );
    }
}

fn stacks_go_through_source_maps() {
    let map =
        r#"{ "version": 3, "sources": ["src/first.ts"], "names": [], "mappings": "AASI;AACA" }"#;
    let code =
        "function fail() {\nthrow new Error('mapped'); }\nfail();\n//# sourceMappingURL=a.map\n";
    let files = [("a.js", code.as_bytes()), ("a.map", map.as_bytes())];
    let mapped = run_among(&files, &["--enable-source-maps", "a.js"]).error;
    assert!(
        mapped.contains("    at fail (src/first.ts:11:5)\n"),
        "{mapped}"
    );
    assert!(
        run_among(&files, &["a.js"])
            .error
            .contains("    at fail (a.js:2:7)\n")
    );
}

fn typescript_is_refused_with_its_place() {
    let deep = format!(
        "let a: number = {}1{};",
        "(".repeat(100_000),
        ")".repeat(100_000)
    );
    for (source, cause) in [
        (
            "let a = 1;\n  enum E { A }",
            "enum is not supported in strip-only mode\n    at a.ts:2:3",
        ),
        (
            "let a: = 1",
            "[ERR_INVALID_TYPESCRIPT_SYNTAX]: Unexpected token\n    at a.ts:1:8",
        ),
        (&deep, "RangeError: Maximum call stack size exceeded"),
    ] {
        let ran = run_among(&[("a.ts", source.as_bytes())], &["a.ts"]);
        assert!(
            ran.status == 1 && ran.error.contains(cause),
            "{}",
            ran.error
        );
    }
}

fn flags_prepare_the_program() {
    let files: &[(&str, &[u8])] = &[
        ("first.js", b"console.log('required')"),
        ("second.mjs", b"await 0; console.log('imported')"),
        ("settings", b"WORD=set\r\n"),
        ("package.json", br##"{ "imports": { "#a": { "mine": "./first.js" } } }"##),
        ("main", b"console.log(process.env.WORD, process.argv.slice(2), require.resolve('#a').slice(-8), typeof gc)"),
    ];
    let flags =
        "-r ./first.js --import ./second.mjs --env-file=settings -C mine --expose-gc main -r";
    let ran = run_among(files, &flags.split(' ').collect::<Vec<_>>());
    assert_eq!(
        ran.out,
        "required\nimported\nset [ '-r' ] first.js function\n"
    );
    assert_eq!(run_among(files, &["--check", "first.js"]).out, "");
    assert_eq!(
        run_among(&[("a.js", b"let let")], &["-c", "a.js"]).status,
        1
    );
}

fn the_link_to_the_main_module_is_always_followed() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real.js", "link.js"].map(|name| folder.path().join(name));
    std::fs::write(&real, "console.log(__filename.slice(-7))").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let ran = run(&["--preserve-symlinks", link.to_str().unwrap()]);
    assert_eq!(ran.out, "real.js\n");
}

fn a_missing_module_throws_when_it_is_used() {
    let ran = run(&[
        "-e",
        "const { connect } = require('net'); console.log('loaded'); connect()",
    ]);
    assert_eq!((ran.status, ran.out.as_str()), (1, "loaded\n"));
    assert!(
        ran.error
            .contains("Upshift does not support node:net.connect")
    );
}

fn every_module_and_global_loads() {
    let code = "for (const name of require('module').builtinModules) import(name);
        for (const name of Object.getOwnPropertyNames(globalThis)) globalThis[name];";
    let ran = run(&["-e", code]);
    assert_eq!((ran.status, ran.error.as_str()), (0, ""));
}

fn temporal_objects_show_their_values_in_the_local_zone() {
    let code = "process.env.TZ = 'Asia/Tokyo';
        const [day, next] = [1, 2].map((day) => new Temporal.PlainDate(2024, 1, day));
        console.log([day.until(next)], day.toZonedDateTime(Temporal.Now.timeZoneId()));
        console.log(util.isDeepStrictEqual(day, next), util.isDeepStrictEqual(day.add('P1D'), next))";
    assert_eq!(
        run(&["-e", code]).out,
        "[ Temporal.Duration <P1D> ] Temporal.ZonedDateTime <2024-01-01T00:00:00+09:00[Asia/Tokyo]>\n\
         false true\n"
    );
}

fn the_environment_gives_the_locale() {
    for (all, language, expected) in [
        ("", "de_CH.UTF-8@euro", "de-CH\n"),
        ("ja_JP", "de_DE", "ja-JP\n"),
        ("C.UTF-8", "de_DE", "en-US\n"),
    ] {
        let output = crate::upshift()
            .envs([("LC_ALL", all), ("LC_MESSAGES", ""), ("LANG", language)])
            .args(["-p", "Intl.NumberFormat().resolvedOptions().locale"])
            .output();
        assert_eq!(crate::text(&output.unwrap().stdout), expected);
    }
}

fn broken_builtins_leave_output_and_timers_working() {
    let code = "Object.defineProperty(Object.prototype, 0, { set() {} }); Object.prototype.get = 1;
        Array.prototype[Symbol.iterator] = Array.prototype.push = null;
        setTimeout(() => { console.log('late', 1); throw new Error('last'); }, 2)";
    let ran = run(&["-e", code]);
    assert_eq!((ran.status, ran.out.as_str()), (1, "late 1\n"));
    assert!(ran.error.contains("Error: last"), "{}", ran.error);
}

pub fn all() -> Vec<Trial> {
    let mut trials = trials![
        a_script_comes_on_standard_input,
        the_repl_keeps_its_variables,
        a_closed_pipe_ends_it_quietly,
        stacks_go_through_source_maps,
        typescript_is_refused_with_its_place,
        flags_prepare_the_program,
        the_link_to_the_main_module_is_always_followed,
        a_missing_module_throws_when_it_is_used,
        every_module_and_global_loads,
        temporal_objects_show_their_values_in_the_local_zone,
        the_environment_gives_the_locale,
        broken_builtins_leave_output_and_timers_working,
    ];
    let folder = crate::scripts_root().join("../node");
    for program in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if program.is_dir()
            || program
                .extension()
                .is_some_and(|extension| extension == "out")
        {
            continue;
        }
        for &(mode, flags) in MODES.iter().filter(|(mode, _)| MODE_NAMES.contains(mode)) {
            let name = format!("node::{}::{mode}", program.file_name().unwrap().display());
            let program = program.clone();
            // An emulated program can't start another of its kind.
            let cannot_run = crate::emulator().is_some() && program.ends_with("child_process.js");
            let trial = Trial::test(name, move || run_program(&program, flags));
            trials.push(trial.with_ignored_flag(cannot_run));
        }
    }
    trials
}
