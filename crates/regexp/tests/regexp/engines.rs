//! Runs a match in every way that it can be run, and insists that they agree.

use upshift_masm::CodeSpace;
use upshift_regexp::{Context, Flags, Regexp, Scratch, Subject, UNMATCHED};

pub fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub fn regexp(pattern: &str, flags: &str) -> Regexp {
    Regexp::new(
        &units(pattern),
        Flags::parse(flags.chars()).unwrap(),
        Default::default(),
    )
    .unwrap_or_else(|error| panic!("/{pattern}/{flags}: {error}"))
}

/// One regexp twice: always interpreted, and always in machine code.
pub struct Engines {
    interpreted: Regexp,
    native: Regexp,
    code_space: CodeSpace,
    scratch: Scratch,
}

impl Engines {
    pub fn new(pattern: &str, flags: &str) -> Self {
        Self {
            interpreted: regexp(pattern, flags),
            native: regexp(pattern, flags),
            code_space: CodeSpace::new(),
            scratch: Scratch::default(),
        }
    }

    pub fn exec(&mut self, subject: &[u16], start: usize) -> Option<Vec<u32>> {
        let latin1: Option<Vec<u8>> = subject.iter().map(|&unit| unit.try_into().ok()).collect();
        let mut results = Vec::new();
        for subject in latin1
            .as_deref()
            .map(Subject::Latin1)
            .into_iter()
            .chain([Subject::Utf16(subject)])
        {
            let mut context = Context::new(&mut self.scratch);
            let exec = |regexp: &Regexp, spare: usize, context: &mut Context| {
                let mut captures = vec![0; 2 * regexp.capture_count() + spare];
                regexp
                    .exec(subject, start, &mut captures, context)
                    .unwrap()
                    .then(|| captures[..2 * regexp.capture_count()].to_vec())
            };
            results.push(exec(&self.interpreted, 0, &mut context));
            context.code_space = Some(&mut self.code_space);
            assert_eq!(self.native.tier_up(subject, &mut context), Ok(true));
            results.extend([0, 64].map(|spare| exec(&self.native, spare, &mut context)));
        }
        assert!(
            results.iter().all(|result| *result == results[0]),
            "/{}/ on {subject:x?}: {results:?}",
            String::from_utf16_lossy(self.native.pattern())
        );
        results.swap_remove(0)
    }

    /// The match as `index:group|group`, with `~` for an unmatched group, or `none`.
    pub fn describe(&mut self, subject: &str) -> String {
        let subject = units(subject);
        let Some(captures) = self.exec(&subject, 0) else {
            return "none".into();
        };
        let groups = captures.chunks(2).map(|ends| match *ends {
            [UNMATCHED, UNMATCHED] => "~".into(),
            _ => String::from_utf16_lossy(&subject[ends[0] as usize..ends[1] as usize]),
        });
        format!("{}:{}", captures[0], groups.collect::<Vec<_>>().join("|"))
    }
}
