//! Executable memory, as the system sees it.

use std::io;
use std::os::unix::process::CommandExt;

use libtest_mimic::Trial;

use crate::{text, upshift};

/// Compiles functions and regular expressions, and looks at the process's pages as it goes.
const PROGRAM: &str = r"
    const generated = new Set();
    let sum = 0;
    for (let round = 0; round < 20; round++) {
      const count = new Function('text', `return text.match(/a{${round}}b/g).length`);
      for (let turn = 0; turn < 200; turn++) sum += count('a'.repeat(20) + 'b');
      for (const line of require('fs').readFileSync('/proc/self/maps', 'utf8').split('\n')) {
        const [, access, , , , name] = line.split(/ +/);
        if (access?.includes('x') && (!name || access.includes('w'))) generated.add(access);
      }
    }
    `${sum} [${[...generated]}]`";

fn no_page_is_writable_and_executable() {
    // The emulator adds a nameless page of code, for returning from signals.
    let untouched = crate::emulator().map_or("4000 []\n", |_| "4000 [r-xp]\n");
    for (flag, expected) in [("--eager-tiers", "4000 [r-xp]\n"), ("--jitless", untouched)] {
        let output = upshift().args([flag, "-p", PROGRAM]).output().unwrap();
        assert_eq!(text(&output.stdout) + &text(&output.stderr), expected);
    }
}

/// As systemd's `MemoryDenyWriteExecute` does. Linux has had it since 6.3.
fn deny_executable_memory() -> io::Result<()> {
    let flags = libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN);
    // SAFETY: it takes only integers.
    match unsafe { libc::prctl(libc::PR_SET_MDWE, flags, 0usize, 0usize, 0usize) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn can_deny_executable_memory() -> bool {
    // SAFETY: it takes only integers.
    unsafe { libc::prctl(libc::PR_GET_MDWE, 0usize, 0usize, 0usize, 0usize) >= 0 }
}

fn a_refusal_leaves_the_interpreter_and_is_told_once() {
    // In the second run, only regular expressions ask.
    for flag in ["--eager-tiers", "--max-opt=0"] {
        let mut command = upshift();
        // SAFETY: it makes one system call, and allocates nothing.
        unsafe { command.pre_exec(deny_executable_memory) };
        let output = command.args([flag, "-p", PROGRAM]).output().unwrap();
        assert_eq!(text(&output.stdout), "4000 []\n");
        let warning = text(&output.stderr);
        assert!(
            warning.contains("interpreter") && warning.lines().count() == 1,
            "{flag}: {warning}"
        );
        assert!(output.status.success());
    }
}

fn refused_memory_is_out_of_memory() {
    let limit = libc::rlimit {
        rlim_cur: 700 << 20,
        rlim_max: 700 << 20,
    };
    // SAFETY: the limit is a valid one, and outlives the call.
    let lower = move || match unsafe { libc::setrlimit(libc::RLIMIT_DATA, &limit) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    for item in ["{ list }", "[list, new Array(1e6).fill(0)]"] {
        let mut command = upshift();
        // SAFETY: it makes one system call, and allocates nothing.
        unsafe { command.pre_exec(lower) };
        let program = format!("for (let list; ; ) list = {item}");
        let output = command
            .args(["--predictable", "-e", &program])
            .output()
            .unwrap();
        let message = text(&output.stderr);
        assert!(
            message.contains("memory") && !message.contains("panicked"),
            "{message}"
        );
    }
}

pub fn trials() -> [Trial; 3] {
    let trial = |name: &str, test: fn()| {
        Trial::test(format!("memory::{name}"), move || {
            test();
            Ok(())
        })
    };
    [
        trial(
            "no_page_is_writable_and_executable",
            no_page_is_writable_and_executable,
        ),
        trial("refusal", a_refusal_leaves_the_interpreter_and_is_told_once)
            .with_ignored_flag(!can_deny_executable_memory()),
        // The emulator ignores the limit.
        trial("refused_memory", refused_memory_is_out_of_memory)
            .with_ignored_flag(crate::emulator().is_some()),
    ]
}
