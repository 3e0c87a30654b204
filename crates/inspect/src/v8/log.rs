//! V8's log: lines of fields between commas, with times in microseconds.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::Range;
use std::time::{Duration, Instant};

use upshift_runtime::diagnosis::{Activity, Sample};
use upshift_runtime::{CacheState, CodeRange, Event, Place, ShapeFlags, Step, Tier};

use super::{full_name, inlined_position, marker};
use crate::{View, shapes};

/// The release of V8 whose format this is. Readers choose their parsers by it.
const V8_VERSION: &str = "14,6,0,0";

/// What to log, besides the code that everything else refers to.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Logged {
    pub code: bool,
    pub caches: bool,
    pub shapes: bool,
    pub deoptimizations: bool,
    pub ticks: bool,
}

pub struct Log<W> {
    logged: Logged,
    out: W,
    started: Instant,
    /// The program's and its libraries' own machine code.
    libraries: Vec<Range<usize>>,
    /// The numbers of the scripts, by their addresses and names.
    scripts: HashMap<(usize, String), usize>,
    shapes: HashSet<usize>,
}

/// Text as one field, escaped as V8 does it.
struct Field<T>(T);

impl<T: AsRef<str>> Display for Field<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .as_ref()
            .encode_utf16()
            .try_for_each(|unit| match unit {
                0x2c => formatter.write_str("\\x2C"),
                0x5c => formatter.write_str("\\\\"),
                0x0a => formatter.write_str("\\n"),
                0x20..=0x7e => write!(formatter, "{}", char::from(unit as u8)),
                ..=0xff => write!(formatter, "\\x{unit:02x}"),
                _ => write!(formatter, "\\u{unit:04x}"),
            })
    }
}

fn line_and_column(place: Option<&Place>) -> String {
    let source = place.and_then(|place| place.source.as_ref());
    source.map_or("-1,-1".into(), |(_, at)| {
        format!("{},{}", at.line, at.column)
    })
}

fn state(state: CacheState) -> char {
    ['0', '1', 'P', 'N'][state as usize]
}

/// Each executable mapping of a file, from where the file would start. Only Linux lists them so.
fn libraries() -> Vec<(String, Range<usize>)> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let library = |line: &str| {
        let [range, access, offset, _, _, path] = line.splitn(6, ' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (start, end) = range.split_once('-')?;
        let [start, end, offset] =
            [start, end, offset].map(|text| usize::from_str_radix(text, 16).ok());
        let path = path.trim_start();
        (access.contains('x') && path.starts_with('/'))
            .then_some((path.into(), start?.checked_sub(offset?)?..end?))
    };
    maps.lines().filter_map(library).collect()
}

impl<W: Write> Log<W> {
    /// `interval` is the time between ticks.
    pub fn new(
        logged: Logged,
        mut out: W,
        started: Instant,
        interval: Duration,
    ) -> io::Result<Self> {
        let system = std::env::consts::OS;
        writeln!(
            out,
            "v8-version,{V8_VERSION},0\nv8-platform,{system},{system}"
        )?;
        let libraries = if logged.ticks {
            libraries()
        } else {
            Vec::new()
        };
        for (path, Range { start, end }) in &libraries {
            writeln!(out, "shared-library,{},{start:#x},{end:#x},0", Field(path))?;
        }
        if logged.ticks {
            writeln!(
                out,
                "shared-library-end\nprofiler,begin,{}",
                interval.as_micros()
            )?;
        }
        let libraries = libraries.into_iter().map(|(_, range)| range).collect();
        Ok(Self {
            logged,
            out,
            started,
            libraries,
            scripts: HashMap::new(),
            shapes: HashSet::new(),
        })
    }

    fn code(
        &mut self,
        place: &Place,
        CodeRange {
            tier,
            address,
            size,
        }: CodeRange,
        time: u128,
    ) -> io::Result<()> {
        let kind = 10 + tier as u8;
        let (name, site, marker) = (Field(full_name(place)), place.site, marker(tier));
        writeln!(
            self.out,
            "code-creation,JS,{kind},{time},{address:#x},{size},{name},{site:#x},{marker}"
        )
    }

    /// Ties a function's bytecode to its source, which it logs the first time.
    fn source(
        &mut self,
        place: &Place,
        positions: impl Iterator<Item = (u32, u32)>,
    ) -> io::Result<()> {
        let Some(((name, _), span)) = place.source.as_ref().zip(place.span.as_ref()) else {
            return Ok(());
        };
        let next = self.scripts.len();
        let script = *self
            .scripts
            .entry((span.script, name.clone()))
            .or_insert(next);
        if script == next {
            writeln!(
                self.out,
                "script-source,{script},{},{}",
                Field(name),
                Field(span.text.to_string())
            )?;
        }
        let Range { start, end } = span.function;
        let table: String = positions
            .map(|(offset, position)| format!("C{offset}O{position}"))
            .collect();
        writeln!(
            self.out,
            "code-source-info,{:#x},{script},{start},{end},{table},,",
            place.bytecode_address
        )
    }

    fn shape(&mut self, shape: usize, details: &str, time: u128) -> io::Result<()> {
        self.shapes.insert(shape);
        writeln!(self.out, "map-create,{time},{shape:#014x}")?;
        writeln!(
            self.out,
            "map-details,{time},{shape:#014x},{}",
            Field(format!("{shape:#x}: [Map]\n{details}"))
        )
    }

    fn edge(
        &mut self,
        kind: &str,
        time: u128,
        [from, to]: [usize; 2],
        place: Option<&Place>,
        name: &str,
    ) -> io::Result<()> {
        let (address, position) = (
            place.map_or(0, |place| place.bytecode_address),
            line_and_column(place),
        );
        writeln!(
            self.out,
            "map,{kind},{time},{from:#014x},{to:#014x},{address:#x},{position},,{}",
            Field(name)
        )
    }

    /// A shape that no edge leads to is logged when it is first met.
    fn root(
        &mut self,
        shape: usize,
        details: impl FnOnce() -> String,
        time: u128,
    ) -> io::Result<()> {
        if self.logged.shapes && !self.shapes.contains(&shape) {
            self.shape(shape, &details(), time)?;
            self.edge("InitialMap", time, [0, shape], None, "")?;
        }
        Ok(())
    }

    fn deoptimization(
        &mut self,
        time: u128,
        code: CodeRange,
        kind: &str,
        place: &Place,
        inlined_at: &[Place],
        reason: &str,
    ) -> io::Result<()> {
        let inlining = inlined_at.len() as isize - 1;
        let offset = place
            .span
            .as_ref()
            .map_or(-1, |span| i64::from(span.position));
        let position = Field(inlined_position(place, inlined_at));
        writeln!(
            self.out,
            "code-deopt,{time},{},{:#x},{inlining},{offset},{kind},{position},{}",
            code.size,
            code.address,
            Field(reason)
        )
    }

    fn tick(&mut self, sample: &Sample) -> io::Result<()> {
        let mut addresses = sample.frames.iter().filter_map(|frame| frame.address);
        let is_in_library = self
            .libraries
            .iter()
            .any(|range| range.contains(&sample.program_counter));
        // The interpreter's time is that of the bytecode that it runs.
        let newest =
            (sample.activity == Activity::Running || !is_in_library).then(|| addresses.next());
        let state = match sample.activity {
            Activity::Running | Activity::InRuntime => 0,
            Activity::Collecting => 1,
            Activity::Compiling => 4,
            Activity::Waiting => 8,
        };
        let time = sample
            .time
            .saturating_duration_since(self.started)
            .as_micros();
        write!(
            self.out,
            "tick,{:#x},{time},0,0x0,{state}",
            newest.flatten().unwrap_or(sample.program_counter)
        )?;
        addresses.try_for_each(|address| write!(self.out, ",{address:#x}"))?;
        writeln!(self.out)
    }
}

impl<W: Write + Send> View for Log<W> {
    fn hear(&mut self, event: &Event, time: Duration) -> io::Result<()> {
        let (time, logged) = (time.as_micros(), self.logged);
        match *event {
            Event::Compiled {
                ref place,
                bytecode,
            } => {
                let range = CodeRange {
                    tier: Tier::Interpreter,
                    address: place.bytecode_address,
                    size: bytecode.code.len(),
                };
                self.code(place, range, time)?;
                let positions = bytecode.positions.iter();
                match logged.code || logged.caches || logged.shapes {
                    true => {
                        self.source(place, positions.map(|entry| (entry.offset, entry.position)))
                    }
                    false => Ok(()),
                }
            }
            Event::Installed {
                ref place,
                tier,
                address,
                size,
            } => self.code(
                place,
                CodeRange {
                    tier,
                    address,
                    size,
                },
                time,
            ),
            Event::Deoptimized {
                ref place,
                reason,
                ref bailout,
                ..
            } if logged.deoptimizations => {
                let (kind, reason) = reason.map_or(("deopt-lazy", "(unknown)"), |reason| {
                    ("deopt-eager", reason.text())
                });
                self.deoptimization(time, bailout.code, kind, place, &bailout.inlined_at, reason)
            }
            Event::Invalidated {
                ref place,
                code,
                why,
                ..
            } if logged.deoptimizations && code.size > 0 => {
                self.deoptimization(time, code, "dependency-change", place, &[], why)
            }
            Event::CacheUpdated {
                ref place,
                is_store,
                is_keyed,
                ref key,
                before,
                after,
                shape,
                ref layout,
            } if logged.caches => {
                self.root(
                    shape,
                    || format!(" - type: {}", shapes::describe(layout)),
                    time,
                )?;
                writeln!(
                    self.out,
                    "{}{}IC,{:#x},{time},{},{},{},{shape:#014x},{},,",
                    if is_keyed { "Keyed" } else { "" },
                    if is_store { "Store" } else { "Load" },
                    place.bytecode_address,
                    line_and_column(Some(place)),
                    state(before),
                    state(after),
                    Field(key.as_deref().unwrap_or("[index]")),
                )
            }
            Event::ShapeMade {
                ref place,
                parent,
                shape,
                of,
                ref step,
                is_unique,
            } if logged.shapes => {
                self.root(parent, || format!(" - type: {of:?}"), time)?;
                let name = shapes::describe_step(step);
                self.shape(
                    shape,
                    &format!(" - type: {of:?}\n - back pointer: {parent:#014x}\n - adds: {name}"),
                    time,
                )?;
                let kind = match step {
                    _ if is_unique => "ReplaceDescriptors",
                    Step::Flags(flags) if flags.contains(ShapeFlags::DICTIONARY) => "Normalize",
                    _ => "Transition",
                };
                self.edge(kind, time, [parent, shape], place.as_ref(), &name)
            }
            Event::ShapeDeprecated { ref place, shape } if logged.shapes => {
                self.root(shape, String::new, time)?;
                self.edge("Deprecate", time, [shape, 0], place.as_ref(), "")
            }
            Event::Sampled(sample) if logged.ticks => self.tick(sample),
            _ => Ok(()),
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        if self.logged.ticks {
            writeln!(self.out, "profiler,end")?;
        }
        self.out.flush()
    }
}
