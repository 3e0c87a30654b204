//! Random patterns. Besides the engines agreeing, a search must find what attempting each start in
//! turn finds, which checks the scans that skip starts.

use crate::engines::{Engines, units};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn pattern(&mut self, depth: u32) -> String {
        (0..=self.below(3)).map(|_| self.term(depth)).collect()
    }

    fn term(&mut self, depth: u32) -> String {
        let atom = match self.below(if depth == 0 { 6 } else { 10 }) {
            0 => return self.pick(&["^", "$", r"\b", r"\B"]).into(),
            1..6 => self
                .pick(&[
                    "a", "b", "ab", "c", ".", "[ab]", "[^a]", r"\w", r"\s", "é", "😀",
                ])
                .into(),
            6 => {
                return format!(
                    "(?{}{})",
                    self.pick(&["=", "!", "<=", "<!"]),
                    self.pattern(depth - 1)
                );
            }
            7 => format!("({})", self.pattern(depth - 1)),
            _ => format!(
                "(?:{}|{})",
                self.pattern(depth - 1),
                self.pattern(depth - 1)
            ),
        };
        atom + self.pick(&["", "", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,3}"])
    }
}

#[test]
fn searching_equals_attempting_each_start() {
    let mut random = Random(1);
    let mut matches = 0;
    for _ in 0..1500 {
        let mut pattern = random.pattern(2);
        if random.below(8) == 0 {
            pattern = format!(r"({pattern})\1");
        }
        let flags = random.pick(&["", "i", "m", "u", "isu"]);
        let (mut searching, mut sticky) = (
            Engines::new(&pattern, flags),
            Engines::new(&pattern, &format!("{flags}y")),
        );
        for _ in 0..8 {
            let subject: String = (0..random.below(10))
                .map(|_| random.pick(&["a", "a", "a", "b", "b", "c", "B", " ", "\n", "é", "😀"]))
                .collect();
            let subject = units(&subject);
            let expected = (0..=subject.len()).find_map(|start| sticky.exec(&subject, start));
            assert_eq!(
                searching.exec(&subject, 0),
                expected,
                "/{pattern}/{flags} on {subject:x?}"
            );
            matches += usize::from(expected.is_some());
        }
    }
    assert!(matches > 3000, "only {matches} cases matched");
}
