//! Stacks, interrupts and the move to machine code.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;

use upshift_masm::CodeSpace;
use upshift_regexp::{
    Context, Flags, Interrupts, MatchError, Regexp, Scratch, Subject, SyntaxError, validate,
};

use crate::engines::{Engines, regexp, units};

/// Runs a match in each engine, with an interrupt pending all along.
fn in_both_engines(
    pattern: &str,
    subject: &[u8],
    scratch: &mut Scratch,
    mut handler: impl FnMut() -> ControlFlow<()>,
) -> [Result<bool, MatchError>; 2] {
    [None, Some(CodeSpace::new())].map(|mut code_space| {
        let (regexp, subject) = (regexp(pattern, ""), Subject::Latin1(subject));
        let interrupts = Interrupts {
            limit_word: &AtomicUsize::new(usize::MAX),
            handler: &mut handler,
        };
        let mut context = Context {
            scratch,
            code_space: code_space.as_mut(),
            interrupts: Some(interrupts),
            budget: Default::default(),
            code_bytes: 0,
        };
        regexp.tier_up(subject, &mut context)?;
        regexp.exec(subject, 0, &mut [], &mut context)
    })
}

fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[test]
fn the_backtrack_stack_grows_up_to_its_limit() {
    let (pattern, subject) = ("(?=(?:(a)|aa)*$)a", [b'a'; 100_000]);
    let scratch = &mut Scratch::default();
    assert_eq!(
        in_both_engines(pattern, &subject, scratch, go_on),
        [Ok(true); 2]
    );
    assert!(scratch.size() < 1024);
    for limit in [0, 100_000] {
        scratch.set_backtrack_limit(limit);
        assert_eq!(
            in_both_engines(pattern, &subject, scratch, go_on),
            [Err(MatchError::BacktrackLimit); 2]
        );
    }
}

#[test]
fn runs_and_decided_loops_need_no_stack() {
    let scratch = &mut Scratch::default();
    scratch.set_backtrack_limit(64);
    let subject = [&b"\""[..], &br"a\n".repeat(10_000), b"\""].concat();
    for pattern in ["^.*n.*\"", r#""(?:[^"\\]|\\.)*""#, "^.+?\""] {
        assert_eq!(
            in_both_engines(pattern, &subject, scratch, go_on),
            [Ok(true); 2]
        );
    }
}

#[test]
fn exponential_matches_can_be_stopped() {
    let mut polls = 0;
    let results = in_both_engines("^(a*)*b", &[b'a'; 100], &mut Scratch::default(), || {
        polls += 1;
        if polls % 1000 == 0 {
            ControlFlow::Break(())
        } else {
            go_on()
        }
    });
    assert_eq!((results, polls), ([Err(MatchError::Interrupted); 2], 2000));
}

#[test]
fn a_leading_run_is_attempted_once() {
    let results = in_both_engines(r"\w+\W", &[b'a'; 1000], &mut Scratch::default(), {
        let mut polls = 0..2;
        move || polls.next().map_or(ControlFlow::Break(()), |_| go_on())
    });
    assert_eq!(results, [Ok(false); 2]);
}

#[test]
fn a_panic_in_the_handler_passes_round_machine_code() {
    let (regexp, subject) = (regexp("(?:ab)*", ""), Subject::Latin1(b"ab"));
    let mut context = Context {
        scratch: &mut Scratch::default(),
        code_space: Some(&mut CodeSpace::new()),
        interrupts: Some(Interrupts {
            limit_word: &AtomicUsize::new(usize::MAX),
            handler: &mut || std::panic::resume_unwind(Box::new(7)),
        }),
        budget: Default::default(),
        code_bytes: 0,
    };
    assert_eq!(regexp.tier_up(subject, &mut context), Ok(true));
    let payload = catch_unwind(AssertUnwindSafe(|| {
        regexp.exec(subject, 0, &mut [], &mut context)
    }))
    .unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&7));
}

#[test]
fn deep_nesting_is_an_error() {
    let marker = 0_u8;
    let stack_limit = (&raw const marker).addr() - (64 << 10);
    let budget = upshift_regexp::Budget {
        stack_limit,
        poll: None,
    };
    for opening in ["(?:", "(?=", "["] {
        assert_eq!(
            validate(
                &units(&opening.repeat(1 << 20)),
                Flags::UNICODE_SETS,
                budget
            ),
            Err(SyntaxError::StackOverflow)
        );
    }
    let pattern = "(".repeat(500) + &")?".repeat(500);
    let mut context = Context {
        budget,
        code_bytes: 0,
        scratch: &mut Scratch::default(),
        code_space: None,
        interrupts: None,
    };
    assert_eq!(
        regexp(&pattern, "").exec(Subject::Latin1(b""), 0, &mut [], &mut context),
        Err(MatchError::Compile(SyntaxError::StackOverflow))
    );
}

#[test]
fn long_flat_patterns_work() {
    let words: Vec<_> = (0..5000).map(|number| format!("w{number};")).collect();
    assert_eq!(
        Engines::new(&words.join("|"), "").describe("w5000; w4999;"),
        "7:w4999;"
    );
}

#[test]
fn hot_regexps_get_machine_code_if_there_is_room() {
    for (mut code_space, has_room) in [
        (CodeSpace::new(), true),
        (CodeSpace::with_capacity(0), false),
    ] {
        let scratch = &mut Scratch::default();
        let mut exec = |regexp: &Regexp, subject: &[u8]| {
            let mut context = Context {
                code_space: Some(&mut code_space),
                ..Context::new(scratch)
            };
            assert_eq!(
                regexp.exec(Subject::Latin1(subject), 0, &mut [], &mut context),
                Ok(true)
            );
            code_space.size() > 0
        };
        let often = regexp("a+b", "");
        assert!(!exec(&often, b"ab"));
        assert_eq!((0..200).any(|_| exec(&often, b"ab")), has_room);
        std::thread::spawn(move || drop(often)).join().unwrap();
        assert_eq!(exec(&regexp("^(?:(a+)+a!|a)", ""), &[b'a'; 16]), has_room);
    }
}
