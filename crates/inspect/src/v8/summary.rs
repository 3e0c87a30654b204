//! Sums the ticks of a log by function and tier.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::io::BufRead;

use crate::as_text;

const MOST_FUNCTIONS: usize = 40;
/// A function's own ticks: in each tier, and then in the runtime on its behalf.
const COLUMNS: [&str; 5] = ["interp", "base", "mid", "top", "runtime"];
const IN_RUNTIME: usize = 4;

#[derive(Default)]
struct Ticks {
    own: [u64; COLUMNS.len()],
    with_callees: u64,
}

struct Code {
    end: u64,
    function: String,
    column: usize,
}

#[derive(Default)]
struct Summary {
    code: BTreeMap<u64, Code>,
    functions: HashMap<String, Ticks>,
    /// Those that are no function's.
    others: BTreeMap<&'static str, u64>,
    total: u64,
}

fn address(field: &str) -> Option<u64> {
    u64::from_str_radix(field.strip_prefix("0x")?, 16).ok()
}

fn unescape(field: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), field);
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let hexadecimal = |length| {
            Some((
                u16::from_str_radix(escape.get(1..length)?, 16).ok()?,
                length,
            ))
        };
        let decoded = match escape.chars().next() {
            Some('x') => hexadecimal(3),
            Some('u') => hexadecimal(5),
            Some('n') => Some((0x0a, 1)),
            Some('\\') => Some((0x5c, 1)),
            _ => None,
        };
        let (unit, length) = decoded.unwrap_or((0x5c, 0));
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

impl Summary {
    fn read(&mut self, line: &str) -> Option<()> {
        match line.split(',').collect::<Vec<_>>()[..] {
            ["code-creation", _, _, _, start, size, name, _, marker] => {
                let (start, size) = (address(start)?, size.parse::<u64>().ok()?);
                let column = ["^", "+", "*"]
                    .iter()
                    .position(|&mark| marker.contains(mark));
                let (end, column) = (start.checked_add(size)?, column.map_or(0, |tier| tier + 1));
                // What lay there before has been freed.
                self.code.extract_if(start..end, |_, _| true).for_each(drop);
                let name = unescape(name);
                let function = if name.starts_with(' ') {
                    format!("<anonymous>{name}")
                } else {
                    name
                };
                self.code.insert(
                    start,
                    Code {
                        end,
                        function,
                        column,
                    },
                );
            }
            ["code-move", from, to] => {
                let (from, to) = (address(from)?, address(to)?);
                if let Some(code) = self.code.remove(&from) {
                    self.code.insert(
                        to,
                        Code {
                            end: to.checked_add(code.end - from)?,
                            ..code
                        },
                    );
                }
            }
            ["tick", newest, _, _, _, state, ref callers @ ..] => {
                let addresses = [newest]
                    .into_iter()
                    .chain(callers.iter().copied())
                    .map(address);
                self.tick(state, &addresses.collect::<Option<Vec<_>>>()?);
            }
            ["tick", ..] => return None,
            _ => {}
        }
        Some(())
    }

    fn tick(&mut self, state: &str, addresses: &[u64]) {
        self.total += 1;
        let code_at = |address: u64| {
            self.code
                .range(..=address)
                .next_back()
                .map(|(_, code)| code)
                .filter(|code| address < code.end)
        };
        let stack: Vec<&Code> = addresses
            .iter()
            .filter_map(|&address| code_at(address))
            .collect();
        let other = match (state, stack.first()) {
            ("1", _) => "garbage collection",
            ("2" | "3" | "4", _) => "compiling",
            ("8", _) => "waiting",
            (_, None) => "outside any function",
            (_, Some(newest)) => {
                let column = code_at(addresses[0]).map_or(IN_RUNTIME, |code| code.column);
                self.functions
                    .entry(newest.function.clone())
                    .or_default()
                    .own[column] += 1;
                for function in stack
                    .iter()
                    .map(|code| &code.function)
                    .collect::<HashSet<_>>()
                {
                    self.functions
                        .entry(function.clone())
                        .or_default()
                        .with_callees += 1;
                }
                return;
            }
        };
        *self.others.entry(other).or_default() += 1;
    }

    fn table(&self) -> String {
        let share = |ticks: u64| format!("{:6.1}%", 100.0 * ticks as f64 / self.total as f64);
        let own = |ticks: &Ticks| ticks.own.iter().sum::<u64>();
        let mut functions: Vec<_> = self
            .functions
            .iter()
            .filter(|(_, ticks)| own(ticks) > 0)
            .collect();
        functions.sort_by_key(|&(name, ticks)| (std::cmp::Reverse(own(ticks)), name));
        let headings = COLUMNS.map(|name| format!("{name:>8}")).concat();
        let mut text = format!(
            "Statistical profiling result, {} ticks.\n\n [JavaScript]:\n   ticks   self  total{headings}  name\n",
            self.total
        );
        for (name, ticks) in functions.iter().take(MOST_FUNCTIONS) {
            let columns = ticks.own.map(|count| format!("{count:8}")).concat();
            _ = writeln!(
                text,
                "{:8}{}{}{columns}  {}",
                own(ticks),
                share(own(ticks)),
                share(ticks.with_callees),
                as_text(name)
            );
        }
        text += "\n [Summary]:\n   ticks  total  name\n";
        let names = [
            "interpreter",
            "baseline",
            "mid tier",
            "top tier",
            "runtime and builtins",
        ];
        let by_tier = (0..).zip(names).map(|(column, name)| {
            (
                name,
                functions.iter().map(|(_, ticks)| ticks.own[column]).sum(),
            )
        });
        for (name, ticks) in by_tier.chain(self.others.iter().map(|(&name, &ticks)| (name, ticks)))
        {
            _ = writeln!(text, "{ticks:8}{}  {name}", share(ticks));
        }
        text
    }
}

/// Reads one of our logs, or one of V8's.
pub fn summarize(log: impl BufRead) -> Result<String, String> {
    let mut summary = Summary::default();
    for (index, line) in log.lines().enumerate() {
        let line = line.map_err(|error| error.to_string())?;
        summary
            .read(&line)
            .ok_or_else(|| format!("line {} is malformed", index + 1))?;
    }
    match summary.total {
        0 => Err("it has no ticks: write a log with --prof".into()),
        _ => Ok(summary.table()),
    }
}
