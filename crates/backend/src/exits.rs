//! Ways out of optimised code: a translation for each guard and call, made from its frame state and
//! from where the allocator has the values at that moment.

use smallvec::SmallVec;
use upshift_abi::cage;
use upshift_abi::optimized::{CallSite, Compiled, EagerExit, Reason};
use upshift_abi::stub::Stub;
use upshift_abi::translation::{self, Location, TranslationId, Translations};
use upshift_ir::{Blame, Constant, Op, Representation, Value};
use upshift_masm::*;

use crate::Generator;
use crate::allocator::Units;
use crate::allocator::moves::Place;

struct Exit {
    entry: Label,
    return_address: Label,
    reason: Reason,
    blame: Blame,
    translation: TranslationId,
}

/// What the runtime needs to know of a call, besides where it is.
#[derive(Clone, Copy)]
pub struct CallRecord {
    pub translation: TranslationId,
    pub handler: Option<Label>,
}

#[derive(Default)]
pub struct Exits {
    exits: Vec<Exit>,
    calls: Vec<(Label, CallRecord)>,
    translations: Translations,
    latest: Option<TranslationId>,
    /// The operation that `latest` was made for.
    latest_for: Option<(Value, Units)>,
}

impl Exits {
    pub fn into_compiled(self, assembled: Assembled, frame_size: u32) -> Compiled {
        let exits = self.exits.iter().map(|exit| EagerExit {
            return_offset: assembled.offset_of(exit.return_address),
            reason: exit.reason,
            site: exit.blame.site,
            bytecode_offset: exit.blame.offset,
            translation: exit.translation,
        });
        let calls = self.calls.iter().map(|&(label, record)| CallSite {
            return_offset: assembled.offset_of(label),
            translation: record.translation,
            handler: record.handler.map(|label| assembled.offset_of(label)),
        });
        Compiled {
            exits: exits.collect(),
            calls: calls.collect(),
            bytes: assembled.bytes,
            frame_size,
            translations: self.translations,
            ..Compiled::default()
        }
    }
}

impl Generator<'_> {
    /// Where to jump to deoptimise before the current operation.
    pub fn exit(&mut self, reason: Reason) -> Label {
        let translation = self.translate(Units::default());
        let entry = self.masm.new_label();
        self.exits.exits.push(Exit {
            entry,
            return_address: entry,
            reason,
            blame: self.graph.operation(self.current).origin,
            translation,
        });
        entry
    }

    pub fn emit_countdown(&mut self) {
        let exit = self.exit(Reason::Countdown);
        self.masm
            .sub_memory_branch_negative(W32, CAGE.at(cage::DEOPT_COUNTDOWN), 1, exit);
        self.exits.latest_for = None;
    }

    /// Call this right after a call instruction.
    pub fn record_call(&mut self, record: Option<CallRecord>) {
        if let Some(record) = record {
            self.exits.calls.push((self.masm.here(), record));
        }
    }

    pub fn emit_exits(&mut self) {
        for exit in &mut self.exits.exits {
            self.masm.bind(exit.entry);
            self.masm.call(CAGE.at(Stub::DeoptimizeEager.offset()));
            exit.return_address = self.masm.here();
        }
        // So that the last return address lies within the code.
        self.masm.trap();
    }

    /// Describes the current operation's frame state. The registers in `pushed` are on the stack,
    /// as `push_registers` leaves them.
    pub fn translate(&mut self, pushed: Units) -> TranslationId {
        // With registers pushed, the same values are in other places.
        let subject = (self.current, pushed);
        let is_made = self.exits.latest_for == Some(subject) || self.is_recording();
        if let Some(latest) = self.exits.latest.filter(|_| is_made) {
            return latest;
        }
        let graph = self.graph;
        let innermost = graph.operation(self.current).state;
        let parent =
            |&state: &Value| Some(graph.inputs(state)[0]).filter(|parent| parent.is_some());
        let frames: SmallVec<[Value; 8]> = std::iter::successors(Some(innermost), parent).collect();
        let id = self.exits.translations.begin();
        let mut snapshots: &[Value] = &[];
        let mut objects = SmallVec::<[Value; 8]>::new();
        for &state in frames.iter().rev() {
            let Op::FrameState(header, count) = graph.operation(state).op else {
                unreachable!("{state:?} is no frame state");
            };
            let inputs = &graph.inputs(state)[1..];
            let values;
            (values, snapshots) = inputs.split_at(inputs.len() - usize::from(count));
            self.exits.translations.frame(header);
            self.translate_values(values, &mut objects, pushed);
        }
        let mut next = 0;
        while let Some(&identity) = objects.get(next) {
            let snapshot = snapshots
                .iter()
                .find(|&&snapshot| graph.inputs(snapshot)[0] == identity);
            let snapshot = *snapshot.expect("each virtual object has a snapshot");
            if let Op::Snapshot(kind) = graph.operation(snapshot).op {
                self.exits.translations.object(kind);
            }
            self.translate_values(&graph.inputs(snapshot)[1..], &mut objects, pushed);
            next += 1;
        }
        let id = self.exits.translations.end(id, self.exits.latest);
        (self.exits.latest, self.exits.latest_for) = (Some(id), Some(subject));
        id
    }

    fn translate_values(
        &mut self,
        values: &[Value],
        objects: &mut SmallVec<[Value; 8]>,
        pushed: Units,
    ) {
        for (number, &value) in values
            .iter()
            .enumerate()
            .filter(|(_, value)| value.is_some())
        {
            let location = if matches!(self.graph.op(value), Some(Op::Virtual)) {
                let index = objects
                    .iter()
                    .position(|&object| object == value)
                    .unwrap_or_else(|| {
                        objects.push(value);
                        objects.len() - 1
                    });
                Location::Object(index as u32)
            } else {
                self.locate(value, pushed)
            };
            let representation = match self.graph.representation(value) {
                Representation::Int32 => translation::Representation::Int32,
                Representation::Uint32 => translation::Representation::Uint32,
                Representation::Float64 => translation::Representation::Float64,
                _ => translation::Representation::Tagged,
            };
            self.exits.translations.value(
                number as u32,
                translation::Value {
                    location,
                    representation,
                },
            );
        }
    }

    fn locate(&self, value: Value, mut pushed: Units) -> Location {
        let place = self
            .graph
            .as_constant(value)
            .map_or_else(|| self.place_of(value), Place::Constant);
        if let Some(index) = pushed.position(|unit| unit.place() == place) {
            return Location::Stack(-(self.frame_size() as i32) - 8 * (index as i32 + 1));
        }
        match place {
            Place::General(register) => Location::Register(register.code()),
            Place::Float(register) => Location::FloatRegister(register.code()),
            Place::Slot(offset) => Location::Stack(offset),
            Place::Constant(Constant::Int32(number)) => Location::Literal(u64::from(number as u32)),
            Place::Constant(Constant::Float64(bits)) => Location::Literal(bits),
            Place::Constant(Constant::Tagged(tagged)) => Location::Literal(tagged.0.into()),
            Place::Constant(Constant::Young(index)) => Location::Constant(index),
            Place::Constant(address) => unreachable!("{address:?} in a frame state"),
        }
    }
}
