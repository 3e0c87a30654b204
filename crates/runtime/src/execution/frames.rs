//! Walks the native stack by its frame pointers, passing over the Rust between an entry frame and
//! the exit frame before it.

use std::ops::ControlFlow;
use std::sync::Arc;

use upshift_abi::cage;
use upshift_abi::frame::{self, Marker};
use upshift_abi::layout::site_flags;
use upshift_abi::translation::Translation;
use upshift_bytecode::{Instruction, Register};

use crate::heap::types::Field;
use crate::tiering::{CodeKind, MachineCode};
use crate::{ClosureSite, FeedbackVector, Isolate, Object, Script, Value};

/// A frame that is on the stack now.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub pointer: usize,
    /// Where the address that it will go on at is kept, or 0 if it is in a call to Rust.
    pub return_slot: usize,
}

/// How a function's frame is being run.
pub(crate) enum Running {
    Native,
    Interpreter {
        offset: u32,
    },
    Baseline {
        offset: u32,
        code: Arc<MachineCode>,
    },
    Optimized {
        return_offset: u32,
        code: Arc<MachineCode>,
    },
}

/// One call of a function, which may have been inlined.
#[derive(Clone, Copy)]
pub struct Activation {
    pub site: ClosureSite,
    /// Some byte of the running bytecode, or 0 in a function in Rust.
    pub offset: u32,
    /// Undefined if the optimiser has removed it, as may be the receiver.
    pub function: Value,
    pub receiver: Value,
    pub is_construct: bool,
}

impl Frame {
    #[inline]
    pub fn word(self, offset: i32) -> u64 {
        // SAFETY: the frame is live, and the offsets come from its layout.
        unsafe { u64::load(self.pointer.wrapping_add_signed(offset as isize)) }
    }

    pub fn set_word(self, offset: i32, word: u64) {
        // SAFETY: as above.
        unsafe { word.store(self.pointer.wrapping_add_signed(offset as isize)) }
    }

    #[inline]
    pub fn value(self, offset: i32) -> Value {
        Value::from_bits(self.word(offset))
    }

    #[inline]
    pub fn arguments<'a>(self) -> &'a [Value] {
        // SAFETY: the caller pushed that many, and they stay while the frame does.
        unsafe {
            std::slice::from_raw_parts(
                (self.pointer + frame::FIRST_ARGUMENT as usize) as *const Value,
                self.word(frame::ARGUMENT_COUNT) as u32 as usize,
            )
        }
    }

    pub fn is_entry(self) -> bool {
        self.word(frame::FUNCTION) as u32 == Marker::Entry as u32
    }

    /// None for a frame that has no function.
    #[inline]
    pub fn site(self) -> Option<ClosureSite> {
        self.value(frame::FUNCTION)
            .as_object()
            .and_then(Object::call_site)
    }

    fn caller(self) -> Option<Self> {
        let (pointer, return_slot) = match self.is_entry() {
            true => (self.word(frame::OUTER_EXIT_FRAME), 0),
            false => (
                self.word(frame::CALLER),
                self.pointer + frame::RETURN_ADDRESS as usize,
            ),
        };
        (pointer != 0).then_some(Self {
            pointer: pointer as usize,
            return_slot,
        })
    }

    pub fn return_address(self) -> usize {
        // SAFETY: the slot is in the live frame that this one called.
        if self.return_slot == 0 {
            0
        } else {
            unsafe { usize::load(self.return_slot) }
        }
    }

    /// Makes it go on somewhere else when its callee returns.
    pub fn redirect(self, address: usize) {
        assert!(self.return_slot != 0);
        // SAFETY: as above.
        unsafe { address.store(self.return_slot) }
    }

    /// For a frame with a function.
    pub fn running(self, isolate: &Isolate, site: ClosureSite) -> Running {
        if site.has_flag(site_flags::NATIVE) {
            return Running::Native;
        }
        let address = isolate
            .original_return_address(self)
            .unwrap_or_else(|| self.return_address());
        let Some(code) = isolate.code_at(address) else {
            let vector: FeedbackVector = self.value(frame::VECTOR).expect();
            return Running::Interpreter {
                offset: (self.word(frame::BYTECODE_ADDRESS) as usize - vector.code()) as u32,
            };
        };
        let return_offset = (address - code.memory.address()) as u32;
        match &code.kind {
            CodeKind::Baseline(map) => Running::Baseline {
                offset: map.bytecode_offset(return_offset),
                code,
            },
            CodeKind::Optimized { .. } => Running::Optimized {
                return_offset,
                code,
            },
        }
    }
}

impl ClosureSite {
    fn is_constructing_at(self, isolate: &Isolate, offset: u32) -> bool {
        let decoded = self.bytecode(isolate).and_then(|bytecode| {
            bytecode
                .instructions()
                .find(|decoded| decoded.next_offset > offset)
        });
        decoded.is_some_and(|decoded| {
            matches!(
                decoded.instruction,
                Instruction::Construct { .. } | Instruction::ConstructWithArray { .. }
            )
        })
    }
}

impl Isolate {
    /// From the newest. Only good inside a call from generated code that left an exit frame.
    #[inline]
    pub(crate) fn frames(&self) -> impl Iterator<Item = Frame> + use<> {
        let pointer: usize = self.cage_word(cage::EXIT_FRAME);
        std::iter::successors(
            (pointer != 0).then_some(Frame {
                pointer,
                return_slot: 0,
            }),
            |frame| frame.caller(),
        )
    }

    /// The function of the newest frame. It may have inlined the one that is running, which then
    /// has the same realm.
    pub fn running_site(&self) -> Option<ClosureSite> {
        self.frames().find_map(Frame::site)
    }

    /// The script of the newest function that is no builtin.
    pub fn running_script(&self) -> Option<Script> {
        self.running_position().map(|(script, _)| script)
    }

    /// Where the newest function that is no builtin stands.
    pub fn running_position(&self) -> Option<(Script, u32)> {
        let (site, position) = self.running_place()?;
        Some((site.script()?, position))
    }

    /// The same, with the function in place of its script.
    pub(crate) fn running_place(&self) -> Option<(ClosureSite, u32)> {
        let mut place = None;
        self.walk_activations(|Activation { site, offset, .. }, _| {
            place = site
                .source_position(self, offset)
                .map(|(_, position)| (site, position));
            place.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        place
    }

    /// Visits the calls in progress, from the newest.
    pub fn for_each_activation(&self, mut visit: impl FnMut(Activation) -> ControlFlow<()>) {
        // Optimised code forgets its new target, so only its caller's bytecode can tell.
        let mut undecided: Option<Activation> = None;
        let flow = self.walk_activations(|activation, is_decided| {
            if let Some(callee) = undecided.take() {
                visit(Activation {
                    is_construct: activation.site.is_constructing_at(self, activation.offset),
                    ..callee
                })?;
            }
            if is_decided {
                return visit(activation);
            }
            undecided = Some(activation);
            ControlFlow::Continue(())
        });
        if let (true, Some(last)) = (flow, undecided) {
            _ = visit(last);
        }
    }

    /// Gives whether it reached the end. The flag says whether `is_construct` is known.
    fn walk_activations(&self, mut visit: impl FnMut(Activation, bool) -> ControlFlow<()>) -> bool {
        let flow = self.frames().try_for_each(|frame| {
            let Some(site) = frame.site() else {
                return ControlFlow::Continue(());
            };
            let plain = |offset, is_construct| Activation {
                site,
                offset,
                function: frame.value(frame::FUNCTION),
                receiver: frame.value(frame::RECEIVER),
                is_construct,
            };
            match frame.running(self, site) {
                Running::Native => visit(
                    plain(0, frame.value(frame::NEW_TARGET).is_constructor()),
                    true,
                ),
                Running::Interpreter { offset } | Running::Baseline { offset, .. } => {
                    let is_construct = frame.value(frame::FUNCTION).is_constructor()
                        && frame.value(frame::NEW_TARGET).is_constructor();
                    visit(plain(offset, is_construct), true)
                }
                Running::Optimized {
                    return_offset,
                    code,
                } => match code.translation_at_call(return_offset) {
                    Some(translation) => self.walk_inlined(frame, &code, &translation, &mut visit),
                    None => visit(plain(0, false), false),
                },
            }
        });
        flow.is_continue()
    }

    fn walk_inlined(
        &self,
        frame: Frame,
        code: &MachineCode,
        translation: &Translation,
        visit: &mut impl FnMut(Activation, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        translation.frames.iter().rev().try_for_each(|inlined| {
            let site: ClosureSite = self.value(inlined.header.site).expect();
            let file = site.bytecode(self).expect("it is running").registers;
            let peek = |register: Register| {
                let value = inlined
                    .values
                    .iter()
                    .find(|&&(number, _)| number as usize == file.index_of(register));
                value
                    .and_then(|&(_, value)| self.read_location(frame, code, value))
                    .unwrap_or(Value::UNDEFINED)
            };
            let activation = Activation {
                site,
                offset: inlined.header.offset,
                function: peek(Register::CLOSURE),
                receiver: peek(Register::THIS),
                is_construct: false,
            };
            visit(activation, !site.has_flag(site_flags::HAS_PROTOTYPE))
        })
    }
}
