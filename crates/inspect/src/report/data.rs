//! The page, with what was gathered as JSON. `page.js` has the types of that.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::{Value, json};
use upshift_runtime::{Place, Units};

use super::{Function, KINDS_OF_TIME, Moment, Report, program_spot};
use crate::explain::record::Spot;
use crate::explain::{Recorder, findings, render};
use crate::sources::{Sources, short_name};
use crate::{milliseconds, tier_name};

const MOST_FINDINGS: usize = 50;
/// So many of the costliest functions have their code on the page.
const MOST_LISTED: usize = 100;
const MOST_SOURCE_UNITS: usize = 32 << 20;
const BUCKETS: usize = 240;

/// Numbers the files, those with the most samples first.
struct Files<'a>(HashMap<&'a str, usize>);

impl Files<'_> {
    fn link(&self, spot: Option<&Spot>) -> Value {
        let link = |(file, line, column): &Spot| Some(json!([self.0.get(&**file)?, line, column]));
        spot.and_then(link).unwrap_or_default()
    }

    fn link_to(&self, place: &Place) -> Value {
        self.link(program_spot(place).as_ref())
    }
}

fn own_samples(function: &Function) -> u64 {
    function.own.iter().sum()
}

impl Report {
    fn files(&self) -> (Files<'_>, Value) {
        let mut lines: HashMap<&str, Vec<(u32, u64)>> = HashMap::new();
        for ((file, line), &samples) in &self.samples_by_line {
            lines.entry(file).or_default().push((*line, samples));
        }
        let samples = |name: &str| {
            lines
                .get(name)
                .into_iter()
                .flatten()
                .map(|&(_, count)| count)
                .sum::<u64>()
        };
        let mut names: Vec<&str> = self.scripts.keys().map(String::as_str).collect();
        names.sort_by_cached_key(|&name| (Reverse(samples(name)), name));
        let mut room = MOST_SOURCE_UNITS;
        let described = names.iter().map(|&name| {
            let text = &self.scripts[name].text;
            let rest = room.checked_sub(Units::from(text).len());
            room = rest.unwrap_or(room);
            json!({ "name": short_name(name), "text": rest.map(|_| text.to_string()), "samples": lines.get(name).unwrap_or(&Vec::new()) })
        });
        let described = described.collect();
        (Files(names.into_iter().zip(0..).collect()), described)
    }

    fn functions(&self, files: &Files) -> Value {
        let mut ranked: Vec<usize> = (0..self.functions.len()).collect();
        ranked.sort_by_key(|&number| {
            Reverse((
                own_samples(&self.functions[number]),
                self.functions[number].deoptimizations,
            ))
        });
        let listed = &ranked[..ranked.len().min(MOST_LISTED)];
        let describe = |(number, function): (usize, &Function)| {
            let optimized = function.listings.iter().flat_map(|(&tier, listings)| {
                listings.iter().map(move |(phase, text)| {
                    json!([format!("{}: {phase}", tier_name(tier)), text])
                })
            });
            let listings = [json!(["bytecode", function.bytecode])]
                .into_iter()
                .chain(optimized);
            json!({
                "name": function.place.function,
                "at": files.link_to(&function.place),
                "own": function.own,
                "total": function.with_callees,
                "deopts": function.deoptimizations,
                "listings": if listed.contains(&number) { listings.collect() } else { json!([]) },
            })
        };
        self.functions.iter().enumerate().map(describe).collect()
    }

    fn moments(&self, files: &Files) -> Value {
        let describe = |(time, moment): &(f64, Moment)| match *moment {
            Moment::TierUp { function, tier } => {
                json!({ "time": time, "kind": tier_name(tier), "function": function })
            }
            Moment::Deoptimization {
                function,
                reason,
                ref place,
            } => {
                json!({ "time": time, "kind": "deopt", "function": function, "reason": reason, "at": files.link(place.as_ref()) })
            }
            Moment::Collection { is_major, took } => {
                json!({ "time": time, "kind": if is_major { "major" } else { "minor" }, "took": milliseconds(took) })
            }
        };
        self.moments.iter().map(describe).collect()
    }

    fn caches(&self, files: &Files, recorder: &Recorder) -> Value {
        let counts = recorder
            .counts
            .iter()
            .filter(|count| count.not_inlined.is_none());
        let runs: HashMap<Spot, u64> = counts
            .filter_map(|count| Some((program_spot(&count.place)?, count.runs)))
            .collect();
        let mut caches: Vec<_> = self.caches.iter().collect();
        caches.sort_by_key(|&(key, cache)| (Reverse((runs.get(&key.0), cache.state)), key));
        let describe = |&((spot, _), cache): &(&(Spot, bool), &super::Cache)| {
            json!({
                "at": files.link(Some(spot)),
                "function": cache.place.function,
                "access": format!("{} {}", if cache.is_store { "store" } else { "load" }, cache.key.as_deref().unwrap_or("[index]")),
                "state": format!("{:?}", cache.state).to_lowercase(),
                "runs": runs.get(spot),
                "shapes": cache.shapes,
            })
        };
        caches.iter().map(describe).collect()
    }

    pub fn page(&self, recorder: &Recorder) -> String {
        let run_time = self.started.elapsed();
        let ((files, sources), maps) = (self.files(), Sources::default());
        let finding = |finding: &findings::Finding| {
            let mut lines = Vec::new();
            render::render(&mut lines, &maps, finding);
            let origin = finding
                .origin
                .as_ref()
                .map(|(origin, _)| files.link_to(origin));
            json!({ "text": lines.join("\n").trim_end(), "site": files.link_to(&finding.site), "origin": origin })
        };
        let mut buckets = vec![[0u64; KINDS_OF_TIME]; BUCKETS.min(self.samples.len() / 4 + 1)];
        for &(time, kind) in &self.samples {
            let bucket = (time / milliseconds(run_time) * buckets.len() as f64) as usize;
            let last = buckets.len() - 1;
            buckets[bucket.min(last)][kind] += 1;
        }
        let shape = |node: &super::ShapeNode| {
            json!([
                node.parent,
                node.label,
                files.link(node.place.as_ref()),
                node.is_deprecated
            ])
        };
        let data = json!({
            "title": self.title,
            "duration": milliseconds(run_time),
            "findings": findings::ranked(recorder).iter().take(MOST_FINDINGS).map(finding).collect::<Value>(),
            "files": sources,
            "functions": self.functions(&files),
            "buckets": buckets,
            "moments": self.moments(&files),
            "caches": self.caches(&files, recorder),
            "shapes": self.shapes.iter().map(shape).collect::<Value>(),
        });
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            // Without that character, no string can end the element or start a comment in it.
            data = data.to_string().replace('<', "\\u003c"),
            script = include_str!("page.js"),
        )
    }
}
