//! What the functions compiled from one parse share.

use std::sync::Arc;

use upshift_bytecode::{Register, Text};
use upshift_syntax::scope::Scopes;
use upshift_syntax::summary::Summaries;
use upshift_syntax::{Meter, Name, Names, Options, Parsed};

pub(crate) struct Unit<'u> {
    pub scopes: &'u Scopes,
    pub names: &'u Names,
    pub summaries: &'u Arc<Summaries>,
    pub source_length: u32,
    /// By scope: how many contexts there are from it outwards.
    pub context_depths: Vec<u32>,
    /// By variable: its register, once its scope has been entered.
    pub registers: Vec<Option<Register>>,
    /// By name, so that each text is allocated once.
    texts: Vec<Option<Text>>,
    pub stack_limit: usize,
    pub meter: Option<&'u dyn Meter>,
    /// What the parser's result takes.
    pub tree_bytes: usize,
    /// How many nodes have been visited, so that the meter is asked now and then.
    pub steps: u32,
    /// Where the stack ran out, or the meter said stop. From then on nothing more is generated, and the result is dropped.
    pub overflowed_at: Option<u32>,
}

impl<'u> Unit<'u> {
    pub fn new(parsed: &'u Parsed, source_length: u32, options: Options<'u>) -> Unit<'u> {
        Unit {
            scopes: &parsed.scopes,
            names: &parsed.names,
            summaries: &parsed.summaries,
            source_length,
            context_depths: parsed.scopes.context_depths(),
            registers: vec![None; parsed.scopes.variable_count()],
            texts: vec![None; parsed.names.count()],
            stack_limit: options.stack_limit,
            meter: options.meter,
            tree_bytes: 0,
            steps: 0,
            overflowed_at: None,
        }
    }

    pub fn text(&mut self, name: Name) -> Text {
        let make = || text_of(self.names.bytes(name));
        self.texts[name.index()].get_or_insert_with(make).clone()
    }

    /// The array index that `name` spells, if it does.
    pub fn array_index(&self, name: Name) -> Option<u32> {
        match self.names.bytes(name) {
            b"0" => Some(0),
            digits @ [b'1'..=b'9', ..] => str::from_utf8(digits)
                .ok()?
                .parse()
                .ok()
                .filter(|&index| index != u32::MAX),
            _ => None,
        }
    }
}

/// The text that `bytes` spell in CESU-8.
pub(crate) fn text_of(bytes: &[u8]) -> Text {
    if bytes.is_ascii() {
        Text::Latin1(bytes.into())
    } else {
        Text::from_units(&upshift_syntax::names::decode(bytes).collect::<Vec<_>>())
    }
}
