//! Bytecode as text, for `--print-bytecode` and snapshot tests.

use std::fmt::{self, Display, Formatter};

use crate::{Bytecode, Constant, Operand, Register, SlotKind};

impl Display for Register {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match (*self, self.as_local(), self.as_parameter()) {
            (_, Some(index), _) => write!(formatter, "r{index}"),
            (_, _, Some(index)) => write!(formatter, "a{index}"),
            (Self::THIS, ..) => write!(formatter, "<this>"),
            (Self::CLOSURE, ..) => write!(formatter, "<closure>"),
            (Self::CONTEXT, ..) => write!(formatter, "<context>"),
            _ => write!(formatter, "<new.target>"),
        }
    }
}

fn join<T: Display>(items: impl Iterator<Item = T>) -> String {
    items
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

fn or_blank<T: Display>(item: &Option<T>) -> String {
    item.as_ref().map_or("_".into(), T::to_string)
}

impl Display for Constant {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Undefined => write!(formatter, "undefined"),
            Self::Null => write!(formatter, "null"),
            Self::Boolean(value) => write!(formatter, "{value}"),
            Self::Hole => write!(formatter, "<hole>"),
            Self::Number(value) => write!(formatter, "{value:?}"),
            Self::String(text) => write!(formatter, "{:?}", format!("{text:.60}")),
            Self::BigInt { digits, radix: 10 } => write!(formatter, "{digits}n"),
            Self::BigInt { digits, radix } => write!(formatter, "{digits}n (base {radix})"),
            Self::WellKnownSymbol(symbol) => write!(formatter, "@@{symbol:?}"),
            Self::Function(function) => {
                write!(formatter, "<function {:?}>", function.name.to_string())
            }
            Self::Object(template) => {
                let properties = template
                    .properties
                    .iter()
                    .map(|(name, value)| format!("{:?}: {}", name.to_string(), or_blank(value)));
                write!(formatter, "{{{}}}", join(properties))
            }
            Self::Array(elements) if elements.len() > 16 => {
                write!(formatter, "<{} elements>", elements.len())
            }
            Self::Array(elements) => write!(formatter, "[{}]", join(elements.iter())),
            Self::Template(pieces) => write!(formatter, "<template of {}>", pieces.len()),
            Self::ParameterMap(slots) => {
                write!(formatter, "<aliases {}>", join(slots.iter().map(or_blank)))
            }
            Self::JumpTable(table) => write!(
                formatter,
                "<from {}: {}>",
                table.first_case,
                join(table.targets.iter().map(or_blank))
            ),
            Self::Scope(_) => write!(formatter, "<scope>"),
        }
    }
}

impl Bytecode {
    fn describe_slot(&self, kind: SlotKind) -> String {
        match kind {
            SlotKind::LoadNamed { name } | SlotKind::LoadGlobal { name, .. } => {
                format!(" {}", self.constant(name))
            }
            SlotKind::StoreNamed { name, mode } | SlotKind::StoreGlobal { name, mode } => {
                format!(" {} {mode:?}", self.constant(name))
            }
            SlotKind::StoreKeyed { mode } => format!(" {mode:?}"),
            _ => String::new(),
        }
    }

    fn describe(&self, operand: Operand, slots: &[SlotKind]) -> String {
        match operand {
            Operand::Register(register) => register.to_string(),
            Operand::Output(output) => output.0.to_string(),
            Operand::List(list) if list.count < 2 => format!("({})", join(list.iter())),
            Operand::List(list) => format!("({}-{})", list.first, list.get(list.count - 1)),
            Operand::Constant(index) => self.constant(index).to_string(),
            Operand::Slot(slot) => {
                format!("[{}{}]", slot.0, self.describe_slot(slots[slot.0 as usize]))
            }
            Operand::Immediate(value) => value.to_string(),
            Operand::Index(value) => value.to_string(),
            Operand::Target(target) => format!("@{}", target.0),
            Operand::LoopHeader(header) => format!("@{}", header.0),
            Operand::TypeName(name) => name.as_str().into(),
            Operand::Runtime(function) => function.name().into(),
        }
    }
}

impl Display for Bytecode {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        writeln!(formatter, "Bytecode length: {}", self.code.len())?;
        writeln!(
            formatter,
            "Parameter count {}",
            self.registers.parameters + 1
        )?;
        writeln!(formatter, "Register count {}", self.registers.locals)?;
        let slots: Vec<SlotKind> = self
            .slots
            .iter()
            .flat_map(|&kind| std::iter::repeat_n(kind, kind.units() as usize))
            .collect();
        for decoded in self.instructions() {
            let mut operands = Vec::new();
            decoded
                .instruction
                .for_each_operand(|operand| operands.push(self.describe(operand, &slots)));
            let line = format!(
                "{:5} : {} {}",
                decoded.offset,
                decoded.instruction.opcode().name(),
                operands.join(", ")
            );
            writeln!(formatter, "{}", line.trim_end())?;
        }
        for handler in &self.handlers {
            writeln!(
                formatter,
                "Handler {:?} -> @{}",
                handler.range, handler.target
            )?;
        }
        Ok(())
    }
}
