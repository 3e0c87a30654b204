//! What the programs reached, as the traces tell it.

use std::collections::{BTreeMap, BTreeSet};

use upshift_abi::optimized::Reason;
use upshift_ir::Op;

/// What a line of a trace has in it, and what that says of the program.
const MILESTONES: [(&str, &str, &str); 6] = [
    ("[completed compiling", "took", "were optimised"),
    ("[completed compiling", "MAGLEV", "reached the mid tier"),
    ("[completed compiling", "TURBOFAN", "reached the top tier"),
    ("[OSR - entry", "", "entered optimised code in a loop"),
    ("[bailout", "deopt-eager", "failed a guard"),
    ("[bailout", "deopt-lazy", "were deoptimised lazily"),
];

const NOT_PRINTED: [&str; 3] = ["FrameState", "Virtual", "Snapshot"];

#[derive(Default)]
pub struct Coverage {
    programs: [BTreeSet<u64>; MILESTONES.len()],
    reasons: BTreeSet<String>,
    /// Those of the IR, which include the names of its operations.
    words: BTreeSet<String>,
    /// By mode.
    compared: BTreeMap<&'static str, usize>,
}

impl Coverage {
    /// Takes in what one program printed in one mode.
    pub fn note(&mut self, seed: u64, mode: &'static str, trace: &str) {
        *self.compared.entry(mode).or_default() += 1;
        for line in trace.lines() {
            // The harness is optimised too, which does not count.
            let is_of_main = line.contains(" main (sfi") || line.contains(" main,");
            for ((start, word, _), programs) in MILESTONES.iter().zip(&mut self.programs) {
                if is_of_main && line.starts_with(start) && line.contains(word) {
                    programs.insert(seed);
                }
            }
            if let Some((_, rest)) = line.split_once("deopt-eager, reason: ") {
                (self.reasons).extend(rest.split("): begin").next().map(String::from));
            } else if !line.starts_with('[') && !line.contains(";;;") {
                for word in line.split(|c: char| !c.is_ascii_alphanumeric()) {
                    if word.starts_with(char::is_uppercase) && !self.words.contains(word) {
                        self.words.insert(word.into());
                    }
                }
            }
        }
    }

    pub fn optimized(&self) -> usize {
        self.programs[0].len()
    }

    pub fn print(&self, is_of_tiers: bool) {
        for (mode, count) in &self.compared {
            println!("{count:8} were compared in the mode {mode}");
        }
        if !is_of_tiers {
            return;
        }
        for ((.., meaning), programs) in MILESTONES.iter().zip(&self.programs) {
            println!("{:8} {meaning}", programs.len());
        }
        let print_missing = |what: &str, all: Vec<&str>, seen: &BTreeSet<String>| {
            let missing: Vec<_> = (all.into_iter().filter(|name| !seen.contains(*name))).collect();
            println!(
                "{} {what} never seen: {}",
                missing.len(),
                missing.join(", ")
            );
        };
        let reasons = Reason::ALL.iter().map(|reason| reason.text());
        print_missing("reasons", reasons.collect(), &self.reasons);
        if self.words.contains("Return") {
            let printed = Op::NAMES.iter().filter(|name| !NOT_PRINTED.contains(name));
            print_missing("operations", printed.copied().collect(), &self.words);
        }
    }
}
