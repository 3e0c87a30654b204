//! Bytecode and machine code find the same match. An input is flags, a pattern and a subject, each
//! on a line.

#![no_main]

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;

use upshift_masm::CodeSpace;
use upshift_regexp::{Budget, Context, Flags, Interrupts, Regexp, Scratch, Subject};

/// A match that has asked so often whether to go on is given up.
const MOST_POLLS: usize = 20_000;

/// None if it was given up or refused.
fn find(
    pattern: &[u16],
    flags: Flags,
    subject: Subject,
    mut space: Option<CodeSpace>,
) -> Option<Option<Vec<u32>>> {
    let regexp = Regexp::new(pattern, flags, Budget::default()).ok()?;
    let mut polls = 0..MOST_POLLS;
    let scratch = &mut Scratch::default();
    let mut context = Context {
        code_space: space.as_mut(),
        interrupts: Some(Interrupts {
            limit_word: &AtomicUsize::new(usize::MAX),
            handler: &mut || {
                polls
                    .next()
                    .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            },
        }),
        ..Context::new(scratch)
    };
    regexp.tier_up(subject, &mut context).ok()?;
    let mut captures = vec![0; 2 * regexp.capture_count()];
    let is_found = regexp.exec(subject, 0, &mut captures, &mut context).ok()?;
    Some(is_found.then_some(captures))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [flags, pattern, subject] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else {
        return;
    };
    let Some(flags) = Flags::parse(flags.chars()) else {
        return;
    };
    let [pattern, units] = [pattern, subject].map(|text| text.encode_utf16().collect::<Vec<_>>());
    let bytes: Result<Vec<u8>, _> = units.iter().map(|&unit| unit.try_into()).collect();
    let narrow = bytes.as_deref().ok().map(Subject::Latin1);
    let subjects = narrow.into_iter().chain([Subject::Utf16(&units)]);
    let runs = subjects.flat_map(|subject| {
        [None, Some(CodeSpace::new())].map(|space| find(&pattern, flags, subject, space))
    });
    let results: Vec<_> = runs.flatten().collect();
    assert!(
        results.windows(2).all(|pair| pair[0] == pair[1]),
        "{results:?}"
    );
});
