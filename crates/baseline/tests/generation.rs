//! The tables that come with generated code. What the code does is tested in JavaScript.

use upshift_abi::Tagged;
use upshift_abi::stub::Stub;
use upshift_baseline::{BaselineCode, SiteConstants, compile, generate_interpreter};
use upshift_bytecode::Instruction::*;
use upshift_bytecode::{
    Bytecode, Instruction, LoopHeader, Opcode, Register, RegisterFile, Slot, SlotKind, Target,
    assemble,
};
use upshift_masm::CpuFeatures;

/// Gives the code, and the bytecode offset of each instruction.
fn compile_instructions(instructions: &[Instruction], vector: u32) -> (BaselineCode, Vec<u32>) {
    let assembled = assemble(instructions);
    let bytecode = Bytecode {
        code: assembled.code,
        registers: RegisterFile {
            parameters: 1,
            locals: 1,
        },
        constants: [].into(),
        slots: [SlotKind::Compare, SlotKind::Loop].into(),
        handlers: [].into(),
        positions: [].into(),
    };
    let site = SiteConstants {
        vector: Tagged(vector),
        constants: &[],
        read: &|_, _| 0,
    };
    let code = compile(&bytecode, &site, CpuFeatures::baseline());
    (code, assembled.offsets)
}

/// A loop whose test is at index 1 and whose jump is at index 2, followed by `exit`.
fn counting_loop(exit: Instruction) -> [Instruction; 6] {
    [
        LdaZero {},
        TestLessThan {
            left: Register::parameter(0),
            slot: Slot(0),
        },
        JumpIfFalse { target: Target(4) },
        JumpLoop {
            header: LoopHeader(0),
            slot: Slot(1),
        },
        exit,
        Return {},
    ]
}

fn start_of(code: &BaselineCode, offset: u32) -> Option<u32> {
    let row = code.offsets.iter().find(|row| row.0 == offset)?;
    Some(row.1)
}

#[test]
fn a_loop_header_starts_at_an_even_address_after_the_prologue() {
    for vector in [0x100_0001, 0xf000_0001] {
        let (code, _) = compile_instructions(&counting_loop(LdaNull {}), vector);
        assert!(code.offsets.is_sorted_by_key(|row| row.1));
        let header = start_of(&code, 0).unwrap();
        assert!(header > 0 && header.is_multiple_of(2));
    }
}

#[test]
fn a_test_is_fused_with_its_jump_only_if_its_answer_is_dead() {
    let (code, offsets) = compile_instructions(&counting_loop(LdaNull {}), 0x100_0001);
    assert_eq!(start_of(&code, offsets[2]), None);
    let (code, offsets) = compile_instructions(&counting_loop(TypeOf {}), 0x100_0001);
    assert!(start_of(&code, offsets[2]).is_some());
}

#[test]
fn every_bytecode_and_stub_has_a_named_routine() {
    let image = generate_interpreter();
    let name_at = |offset| {
        let routine = image
            .routines
            .iter()
            .find(|routine| routine.offset == offset);
        routine.map(|routine| routine.name.clone())
    };
    for &opcode in Opcode::ALL {
        let expected = format!("handler_{}", opcode.name());
        assert_eq!(name_at(image.handlers[opcode as usize]), Some(expected));
    }
    for &stub in Stub::ALL {
        let expected = format!("stub_{stub:?}");
        assert_eq!(name_at(image.stubs[stub as usize]), Some(expected));
    }
}
