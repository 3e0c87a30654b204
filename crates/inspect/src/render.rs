//! Findings as text, in the manner of a compiler's diagnostics.

use std::path::Path;

use upshift_runtime::Place;

use crate::findings::{self, Finding};
use crate::record::{Recorder, spot};

const MOST_FINDINGS: usize = 4;
const MOST_CHARACTERS_BEFORE: usize = 56;

/// Names and source come from scripts, so nothing in them may reach the terminal as a command.
pub fn as_text(text: &str) -> String {
    let is_command = |character: char| {
        character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown = |character| match character {
        '\t' => ' ',
        _ if is_command(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// `file:line:column`, from the working folder if the file is in that.
pub fn position(place: &Place) -> String {
    let Some((file, line, column)) = spot(place) else {
        return "a builtin".into();
    };
    let path = Path::new(file.strip_prefix("file://").unwrap_or(&file));
    let folder = std::env::current_dir().unwrap_or_default();
    let is_library = path
        .components()
        .any(|part| part.as_os_str() == "node_modules");
    let mark = if is_library { " (in node_modules)" } else { "" };
    format!(
        "{}:{line}:{column}{mark}",
        path.strip_prefix(folder).unwrap_or(path).display()
    )
}

fn quote(lines: &mut Vec<String>, label: &str, place: &Place, note: &str) {
    lines.push(format!("{label:>10}: {}", position(place)));
    if let Some(excerpt) = &place.excerpt {
        let before: Vec<char> = excerpt.before.trim_start().chars().collect();
        let before = &before[before.len().saturating_sub(MOST_CHARACTERS_BEFORE)..];
        lines.push(format!(
            "{:>10}| {}{}",
            "",
            String::from_iter(before),
            excerpt.after.trim_end()
        ));
        lines.push(
            format!("{:>10}| {}^ {note}", "", " ".repeat(before.len()))
                .trim_end()
                .into(),
        );
    }
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn render(lines: &mut Vec<String>, finding: &Finding) {
    lines.push(format!("slow[{}]: {}", finding.kind.name(), finding.title));
    quote(lines, "site", &finding.site, "");
    for (label, text) in [("expected", &finding.expected), ("came", &finding.came)] {
        lines.extend(text.as_ref().map(|text| format!("{label:>10}: {text}")));
    }
    if let Some((origin, deed)) = &finding.origin {
        quote(lines, "origin", origin, deed);
    }
    let losses = (finding.losses > 0)
        .then(|| counted(finding.losses as u64, "deoptimisation", "deoptimisations"));
    let runs = (finding.runs > 0).then(|| counted(finding.runs, "slow run", "slow runs"));
    let often: Vec<String> = losses.into_iter().chain(runs).collect();
    if !often.is_empty() {
        lines.push(format!(
            "{:>10}: {}; about {:.1} ms",
            "how often",
            often.join(" and "),
            finding.seconds * 1e3
        ));
    }
    lines.push(format!("{:>10}: {}", "fix", finding.fix));
    lines.push(String::new());
}

/// The findings that cost the most, or one line if there are none.
pub fn explain(recorder: &Recorder) -> String {
    let run_time = recorder.started.elapsed();
    let findings = findings::ranked(recorder, run_time);
    let mut lines = Vec::new();
    findings
        .iter()
        .take(MOST_FINDINGS)
        .for_each(|finding| render(&mut lines, finding));
    let summary = match findings.len() {
        0 => "nothing slow to explain".into(),
        count @ ..=MOST_FINDINGS => counted(count as u64, "finding", "findings"),
        count => format!("the {MOST_FINDINGS} costliest of {count} findings"),
    };
    lines.push(format!(
        "upshift: {summary}, in a run of {} ms",
        run_time.as_millis()
    ));
    lines.iter().map(|line| as_text(line) + "\n").collect()
}
