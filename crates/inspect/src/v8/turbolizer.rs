//! For each optimisation, a file that Turbolizer opens: the graph after each phase, in the form that
//! it has for Turboshaft's, and then the machine code.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use serde_json::{Value, json};
use upshift_abi::optimized::{ListedNode, Listing, Origin};
use upshift_runtime::{Event, Locator, Place};

use super::{Filter, code_kind};
use crate::sources::text_of;
use crate::{View, listing};

const MOST_NAME_LENGTH: usize = 100;

/// It writes to the working folder.
pub struct Turbolizer {
    filter: Filter,
    optimizations: usize,
    /// The first call that was inlined, by the function that was optimised and the callee.
    inlined: BTreeMap<(usize, usize), Place>,
}

/// The functions that have operations in the graph. The one being optimised has the id -1.
struct Functions<'a> {
    locator: Locator<'a>,
    outermost: usize,
    ids: BTreeMap<usize, (i64, Origin)>,
}

fn script_offset(place: &Place) -> i64 {
    place.span.as_ref().map_or(-1, |span| span.position.into())
}

fn source(id: i64, place: &Place) -> Value {
    let range = place
        .span
        .as_ref()
        .map_or(0..0, |span| span.function.clone());
    json!({
        "sourceId": id,
        "functionName": place.function,
        "sourceName": place.source.as_ref().map_or("", |(name, _)| name),
        "sourceText": place.span.as_ref().map(|span| text_of(span, range.clone())).unwrap_or_default(),
        "startPosition": range.start,
        "endPosition": range.end,
    })
}

impl Functions<'_> {
    fn position(&mut self, origin: Origin) -> Value {
        let place = self.locator.place(origin);
        let inlined = self.ids.values().filter(|(id, _)| *id >= 0).count() as i64;
        let next = if place.site == self.outermost {
            -1
        } else {
            inlined
        };
        let &mut (id, _) = self.ids.entry(place.site).or_insert((next, origin));
        json!({ "scriptOffset": script_offset(&place), "inliningId": id })
    }

    fn phases(&mut self, listing: &Listing) -> [Value; 3] {
        let nodes = || {
            (0..)
                .zip(&listing.blocks)
                .flat_map(|(id, block)| block.nodes.iter().map(move |node| (id, node)))
        };
        // The text starts with the operation's name.
        let split = |node: &ListedNode| {
            let (title, rest) = node
                .text
                .split_at(node.text.find(['(', ' ']).unwrap_or(node.text.len()));
            [title, rest.trim()].map(String::from)
        };
        let node = |(block, node): (usize, &ListedNode)| {
            json!({
                "id": node.id,
                "title": split(node)[0],
                "block_id": block,
                "op_effects": node.effects,
                "sourcePosition": self.position(node.origin),
            })
        };
        let edges = nodes().flat_map(|(_, node)| {
            node.inputs
                .iter()
                .map(|input| json!({ "source": input, "target": node.id }))
        });
        let blocks = (0..).zip(&listing.blocks).map(|(id, block)| {
            let kind = match block.predecessors.len() {
                _ if block.is_loop_header => "LOOP",
                1 => "BLOCK",
                _ => "MERGE",
            };
            json!({ "id": id, "type": kind, "predecessors": block.predecessors })
        });
        let custom = |name: &str, value: &dyn Fn(&ListedNode) -> String| {
            json!({
                "name": name,
                "type": "turboshaft_custom_data",
                "data_target": "operations",
                "data": nodes().map(|(_, node)| json!({ "key": node.id, "value": value(node) })).collect::<Value>(),
            })
        };
        let graph = json!({ "nodes": nodes().map(node).collect::<Value>(), "edges": edges.collect::<Value>(), "blocks": blocks.collect::<Value>() });
        [
            json!({ "name": listing.phase, "type": "turboshaft_graph", "data": graph }),
            custom("Properties", &|node| format!("[{}]", split(node)[1])),
            custom("Representations", &|node| node.representation.clone()),
        ]
    }

    fn bytecode(&self, id: i64, origin: Origin) -> Value {
        let bytecode = self.locator.bytecode(origin);
        let text = bytecode.map(ToString::to_string).unwrap_or_default();
        let lines = listing::bytecode_lines(&text)
            .map(|(offset, text)| json!({ "offset": offset, "disassembly": text }));
        let slots = bytecode.iter().flat_map(|bytecode| &bytecode.slots);
        let constants = bytecode
            .iter()
            .flat_map(|bytecode| &bytecode.constants)
            .map(ToString::to_string);
        json!({
            "sourceId": id,
            "functionName": self.locator.place(origin).function,
            "bytecodeSource": { "data": lines.collect::<Value>(), "constantPool": constants.collect::<Value>() },
            "feedbackVector": slots.map(|kind| format!("{kind:?}\n")).collect::<String>(),
        })
    }
}

impl Turbolizer {
    pub fn new(filter: Filter) -> Self {
        Self {
            filter,
            optimizations: 0,
            inlined: BTreeMap::new(),
        }
    }

    fn document(
        &self,
        place: &Place,
        ir: &[Listing],
        locator: Locator,
        disassembly: String,
    ) -> Value {
        let mut functions = Functions {
            locator,
            outermost: place.site,
            ids: BTreeMap::new(),
        };
        let mut phases: Vec<Value> = ir
            .iter()
            .flat_map(|listing| functions.phases(listing))
            .collect();
        phases.push(json!({ "name": "disassembly", "type": "disassembly", "blockIdToOffset": {}, "data": disassembly }));
        let by_id = |describe: &dyn Fn(usize, i64, Origin) -> Option<Value>| {
            let entry = |(&site, &(id, origin)): (&usize, &(i64, Origin))| {
                Some((id.to_string(), describe(site, id, origin)?))
            };
            Value::Object(functions.ids.iter().filter_map(entry).collect())
        };
        let inlining = |site, id, _| {
            let call = self.inlined.get(&(place.site, site)).filter(|_| id >= 0)?;
            let caller = functions
                .ids
                .get(&call.site)
                .map_or(-1, |&(caller, _)| caller);
            let position = json!({ "scriptOffset": script_offset(call), "inliningId": caller });
            Some(json!({ "inliningId": id, "sourceId": id, "inliningPosition": position }))
        };
        json!({
            "function": source(-1, place),
            "phases": phases,
            "nodePositions": {},
            "sources": by_id(&|_, id, origin| Some(source(id, &locator.place(origin)))),
            "inlinings": by_id(&inlining),
            "bytecodeSources": by_id(&|_, id, origin| Some(functions.bytecode(id, origin))),
        })
    }
}

impl View for Turbolizer {
    fn hear(&mut self, event: &Event, _: Duration) -> io::Result<()> {
        match *event {
            Event::Inlined {
                ref function,
                ref call,
                ref callee,
                refusal: None,
            } if self.filter.passes(function) => {
                self.inlined
                    .entry((function.site, callee.site))
                    .or_insert_with(|| call.clone());
            }
            Event::Optimized {
                ref place,
                tier,
                ir,
                compiled,
                address,
                locator,
                ..
            } => {
                self.optimizations += 1;
                if self.filter.passes(place) {
                    let code = listing::machine_code(compiled, address, locator);
                    let disassembly = format!(
                        "kind = {}\n\nInstructions (size = {})\n{code}",
                        code_kind(tier),
                        compiled.bytes.len()
                    );
                    // A script chooses the name, so it must not choose the folder.
                    let safe = |character: char| {
                        if character.is_ascii_alphanumeric() {
                            character
                        } else {
                            '_'
                        }
                    };
                    let name: String = place
                        .function
                        .chars()
                        .take(MOST_NAME_LENGTH)
                        .map(safe)
                        .collect();
                    let path = format!(
                        "turbo-{}-{}.json",
                        if name.is_empty() { "none" } else { &name },
                        self.optimizations - 1
                    );
                    std::fs::write(
                        path,
                        self.document(place, ir, locator, disassembly).to_string(),
                    )?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
