//! Describes deoptimisations for the traces.

use upshift_abi::translation::{self, Location, Translation};

use super::MachineCode;
use crate::diagnosis::{Input, InputFrame};
use crate::execution::frames::Frame;
use crate::{Bailout, ClosureSite, Code, CodeRange, Isolate, Locator, Value};

impl Isolate {
    pub(super) fn range_of(&self, code: Code) -> CodeRange {
        let installed = self.code_at(code.entry() + 1);
        CodeRange {
            tier: code.tier(),
            address: code.entry(),
            size: installed.map_or(0, |code| code.memory.size()),
        }
    }

    pub(super) fn describe_bailout(
        &self,
        frame: Frame,
        code: &MachineCode,
        return_offset: u32,
        translation: &Translation,
    ) -> Bailout {
        let compiled = code.compiled();
        let exit = compiled
            .exits
            .iter()
            .position(|exit| exit.return_offset == return_offset);
        let call = || {
            compiled
                .calls
                .iter()
                .position(|call| call.return_offset == return_offset)
        };
        let callers = translation
            .frames
            .split_last()
            .map_or(&[][..], |(_, callers)| callers);
        let described = translation
            .frames
            .iter()
            .filter(|_| self.options.extras.frames);
        Bailout {
            code: self.range_of(self.value(code.owner).expect()),
            exit: exit.or_else(call).unwrap_or(0),
            return_offset,
            frame_pointer: frame.pointer,
            frame_size: compiled.frame_size,
            inlined_at: callers
                .iter()
                .map(|caller| Locator(self).place((caller.header.site, caller.header.offset)))
                .collect(),
            frames: described
                .map(|inlined| self.describe_frame(frame, code, inlined))
                .collect(),
        }
    }

    fn describe_frame(
        &self,
        frame: Frame,
        code: &MachineCode,
        inlined: &translation::Frame,
    ) -> InputFrame {
        let site: ClosureSite = self.value(inlined.header.site).expect();
        let file = site.bytecode(self).expect("it is running").registers;
        // A register may also hold one of the engine's own objects, such as a context.
        let describe = |value: Value| match value.is_object()
            || value.is_string()
            || value.as_number().is_some()
        {
            true => value.describe(self),
            false => format!("{value:?}"),
        };
        let input = |&(number, value): &(u32, translation::Value)| Input {
            number,
            name: match (number as usize).checked_sub(file.count()) {
                None => file.register_at(number as usize).to_string(),
                Some(0) => "<accumulator>".into(),
                Some(further) => format!("a{}", file.parameters as usize + further - 1),
            },
            value: (self.read_location(frame, code, value)).map(describe),
            location: match value.location {
                Location::Register(number) => format!("register {number}"),
                Location::FloatRegister(number) => format!("float register {number}"),
                Location::Stack(offset) => format!("[fp {offset:+}]"),
                Location::Literal(_) | Location::Constant(_) => "literal".into(),
                Location::Object(index) => format!("captured object #{index}"),
            },
        };
        InputFrame {
            place: self.place(site, Some(inlined.header.offset)),
            arguments: file.parameters + 1,
            locals: file.locals,
            inputs: inlined.values.iter().map(input).collect(),
        }
    }
}
