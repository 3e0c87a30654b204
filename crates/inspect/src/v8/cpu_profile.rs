//! A `.cpuprofile`: the `Profiler.Profile` of the Chrome DevTools protocol.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use upshift_runtime::diagnosis::{Activity, Sample};
use upshift_runtime::{Event, Place};

use crate::View;
use crate::sources::url_of;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Callee {
    Function(usize, String),
    Engine(&'static str),
}

struct Node {
    frame: Value,
    hits: u64,
    hits_by_line: BTreeMap<u32, u64>,
    children: HashMap<Callee, usize>,
}

pub struct CpuProfile<W> {
    out: W,
    started: Instant,
    /// The first is the root. A node's id is its index and one.
    nodes: Vec<Node>,
    script_ids: HashMap<usize, usize>,
    samples: Vec<usize>,
    times: Vec<u64>,
}

fn node(frame: Value) -> Node {
    Node {
        frame,
        hits: 0,
        hits_by_line: BTreeMap::new(),
        children: HashMap::new(),
    }
}

fn frame_without_source(name: &str) -> Value {
    json!({ "functionName": name, "scriptId": "0", "url": "", "lineNumber": -1, "columnNumber": -1 })
}

impl<W> CpuProfile<W> {
    pub fn new(out: W, started: Instant) -> Self {
        let nodes = vec![node(frame_without_source("(root)"))];
        Self {
            out,
            started,
            nodes,
            script_ids: HashMap::new(),
            samples: Vec::new(),
            times: Vec::new(),
        }
    }

    /// The protocol counts lines and columns from 0 here.
    fn frame(&mut self, place: &Place) -> Value {
        let Some(((name, _), span)) = place.source.as_ref().zip(place.span.as_ref()) else {
            return frame_without_source(&place.function);
        };
        let next = self.script_ids.len() + 1;
        json!({
            "functionName": place.function,
            "scriptId": self.script_ids.entry(span.script).or_insert(next).to_string(),
            "url": url_of(name).map_or_else(|| name.clone(), String::from),
            "lineNumber": i64::from(span.function_start.line) - 1,
            "columnNumber": i64::from(span.function_start.column) - 1,
        })
    }

    fn child(
        &mut self,
        parent: usize,
        callee: Callee,
        frame: impl FnOnce(&mut Self) -> Value,
    ) -> usize {
        let next = self.nodes.len();
        let index = *self.nodes[parent].children.entry(callee).or_insert(next);
        if index == next {
            let frame = frame(self);
            self.nodes.push(node(frame));
        }
        index
    }

    fn add(&mut self, sample: &Sample) {
        let (frames, engine) = match sample.activity {
            Activity::Collecting => (&[][..], Some("(garbage collector)")),
            Activity::Waiting => (&[][..], Some("(idle)")),
            Activity::Compiling => (&sample.frames[..], Some("(compiler)")),
            _ => (
                &sample.frames[..],
                sample.frames.is_empty().then_some("(program)"),
            ),
        };
        let mut index = 0;
        for frame in frames.iter().rev() {
            let callee = Callee::Function(frame.place.site, frame.place.function.clone());
            index = self.child(index, callee, |profile| profile.frame(&frame.place));
        }
        if let Some(name) = engine {
            index = self.child(index, Callee::Engine(name), |_| frame_without_source(name));
        } else if let Some((_, at)) = &frames[0].place.source {
            *self.nodes[index].hits_by_line.entry(at.line).or_default() += 1;
        }
        self.nodes[index].hits += 1;
        self.samples.push(index + 1);
        self.times.push(
            sample
                .time
                .saturating_duration_since(self.started)
                .as_micros() as u64,
        );
    }
}

impl<W: Write + Send> View for CpuProfile<W> {
    fn hear(&mut self, event: &Event, _: Duration) -> io::Result<()> {
        if let Event::Sampled(sample) = event {
            self.add(sample);
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let described = |(id, node): (usize, &Node)| {
            let mut children: Vec<usize> = node.children.values().map(|index| index + 1).collect();
            children.sort_unstable();
            let lines = node
                .hits_by_line
                .iter()
                .map(|(line, ticks)| json!({ "line": line, "ticks": ticks }));
            json!({ "id": id, "callFrame": node.frame, "hitCount": node.hits, "children": children, "positionTicks": lines.collect::<Value>() })
        };
        let earlier = [0].iter().chain(&self.times);
        let profile = json!({
            "nodes": (1..).zip(&self.nodes).map(described).collect::<Value>(),
            "startTime": 0,
            "endTime": self.started.elapsed().as_micros() as u64,
            "samples": self.samples,
            "timeDeltas": self.times.iter().zip(earlier).map(|(time, earlier)| time - earlier).collect::<Value>(),
        });
        serde_json::to_writer(&mut self.out, &profile)?;
        self.out.flush()
    }
}
