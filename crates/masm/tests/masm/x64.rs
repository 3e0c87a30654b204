//! Every x86-64 instruction form, over all registers and addressing forms, read back by `yaxpeax-x86`.

use upshift_masm::x64::{self, Arithmetic, BitScan, Encoder, Flags, Place, RSP, Shift, Sse, Unary};
use upshift_masm::{Address, FloatRegister, Register, Rounding, W8, W16, W32, W64, Width};
use yaxpeax_x86::long_mode::{InstDecoder, Operand as Decoded, RegSpec};

const WIDTHS: [Width; 4] = [W8, W16, W32, W64];

/// An operand, in a form that both sides can be brought to.
#[derive(Clone, Debug, PartialEq)]
enum Operand {
    Register(&'static str),
    Memory(Address, u8),
    Immediate(i64),
}
use Operand::Immediate;

fn registers() -> impl Iterator<Item = Register> {
    (0..16).map(Register::from_code)
}

/// Every base and index, with scales and displacements taking turns; and every displacement alone.
fn addresses() -> impl Iterator<Item = Address> {
    const DISPLACEMENTS: [i32; 7] = [0, 1, 127, 128, -128, -129, i32::MIN];
    let plain =
        registers().flat_map(|base| DISPLACEMENTS.map(|displacement| base.at(displacement)));
    let pairs = registers().flat_map(|base| {
        registers()
            .filter(|&index| index != RSP)
            .map(move |index| (base, index))
    });
    plain.chain(
        pairs.enumerate().map(|(turn, (base, index))| {
            base.indexed(index, 1 << (turn % 4), DISPLACEMENTS[turn % 7])
        }),
    )
}

fn places() -> impl Iterator<Item = Place> {
    registers()
        .map(Place::from)
        .chain(addresses().map(Place::from))
}

fn general(width: Width, place: impl Into<Place>) -> Operand {
    match place.into() {
        Place::Memory(address) => Operand::Memory(address, width.bytes()),
        Place::Register(code) => Operand::Register(
            match width {
                W8 => RegSpec::rb(code),
                W16 => RegSpec::w(code),
                W32 => RegSpec::d(code),
                W64 => RegSpec::q(code),
            }
            .name(),
        ),
    }
}

fn vector(bytes: u8, place: impl Into<Place>) -> Operand {
    match place.into() {
        Place::Memory(address) => Operand::Memory(address, bytes),
        Place::Register(code) => Operand::Register(RegSpec::xmm(code).name()),
    }
}

fn decode(bytes: &[u8]) -> (String, Vec<Operand>) {
    let decoder = InstDecoder::default();
    let instruction = decoder
        .decode_slice(bytes)
        .unwrap_or_else(|error| panic!("{bytes:02x?}: {error}"));
    assert!(
        decoder.decode_slice(&bytes[..bytes.len() - 1]).is_err(),
        "{bytes:02x?} is too long"
    );
    let size = instruction.mem_size().and_then(|size| size.bytes_size());
    let register = |spec: RegSpec| Register::from_code(spec.num());
    let memory = |address| Operand::Memory(address, size.unwrap());
    let operands = (0..instruction.operand_count()).map(|index| match instruction.operand(index) {
        Decoded::Register { reg } => Operand::Register(reg.name()),
        Decoded::MemDeref { base } => memory(register(base).at(0)),
        Decoded::Disp { base, disp } => memory(register(base).at(disp)),
        Decoded::MemBaseIndexScale { base, index, scale } => {
            memory(register(base).indexed(register(index), scale, 0))
        }
        Decoded::MemBaseIndexScaleDisp {
            base,
            index,
            scale,
            disp,
        } => memory(register(base).indexed(register(index), scale, disp)),
        Decoded::ImmediateI8 { imm } => Immediate(imm.into()),
        Decoded::ImmediateU8 { imm } => Immediate(imm.into()),
        Decoded::ImmediateI16 { imm } => Immediate(imm.into()),
        Decoded::ImmediateI32 { imm } => Immediate(imm.into()),
        Decoded::ImmediateI64 { imm } => Immediate(imm),
        other => panic!("{bytes:02x?} has the operand {other:?}"),
    });
    (instruction.opcode().to_string(), operands.collect())
}

#[track_caller]
fn check(name: &str, operands: &[Operand], emit: impl FnOnce(&mut Encoder)) {
    let mut encoder = Encoder::default();
    emit(&mut encoder);
    let bytes = encoder.finish().bytes;
    assert_eq!(
        decode(&bytes),
        (name.to_owned(), operands.to_vec()),
        "{bytes:02x?}"
    );
}

fn mnemonic(operation: impl std::fmt::Debug) -> String {
    format!("{operation:?}").to_lowercase()
}

fn for_registers_and_places(mut body: impl FnMut(Register, Place)) {
    registers().for_each(|register| places().for_each(|place| body(register, place)));
}

const ARITHMETIC: [Arithmetic; 6] = [
    Arithmetic::Add,
    Arithmetic::Or,
    Arithmetic::And,
    Arithmetic::Sub,
    Arithmetic::Xor,
    Arithmetic::Cmp,
];

#[test]
fn two_operands() {
    for_registers_and_places(|register, place| {
        for width in WIDTHS {
            let loading = [general(width, register), general(width, place)];
            let storing = [general(width, place), general(width, register)];
            check("mov", &loading, |e| e.mov(width, register, place));
            check("test", &storing, |e| e.test(width, place, register));
            for operation in ARITHMETIC {
                check(&mnemonic(operation), &loading, |e| {
                    e.arithmetic(operation, width, register, place)
                });
            }
            match place {
                Place::Memory(address) => {
                    check("mov", &storing, |e| e.mov_store(width, address, register));
                    for operation in ARITHMETIC {
                        check(&mnemonic(operation), &storing, |e| {
                            e.arithmetic_store(operation, width, address, register)
                        });
                    }
                }
                Place::Register(code) => check("xchg", &storing, |e| {
                    e.xchg(width, Register::from_code(code), register)
                }),
            }
        }
    });
}

#[test]
fn two_wide_operands() {
    for_registers_and_places(|register, place| {
        for width in [W32, W64] {
            let (to, from) = (general(width, register), general(width, place));
            let loading = [to.clone(), from.clone()];
            check("imul", &loading, |e| e.imul(width, register, place));
            check("cmovl", &loading, |e| {
                e.cmov(Flags::LESS, width, register, place)
            });
            check("bt", &[from.clone(), to.clone()], |e| {
                e.bt(width, place, register)
            });
            check("bts", &[from.clone(), to.clone()], |e| {
                e.bts(width, place, register)
            });
            for operation in [BitScan::Bsf, BitScan::Bsr, BitScan::Lzcnt, BitScan::Tzcnt] {
                check(&mnemonic(operation), &loading, |e| {
                    e.bit_scan(operation, width, register, place)
                });
            }
            for value in [-128, 128] {
                check(
                    "imul",
                    &[to.clone(), from.clone(), Immediate(value.into())],
                    |e| e.imul_immediate(width, register, place, value),
                );
            }
            for operation in [Shift::Shl, Shift::Shr, Shift::Sar] {
                let count = Register::from_code(15 - register.code());
                check(
                    &(mnemonic(operation) + "x"),
                    &[to.clone(), from.clone(), general(width, count)],
                    |e| e.shiftx(operation, width, register, place, count),
                );
            }
            for narrow in [W8, W16] {
                check("movsx", &[to.clone(), general(narrow, place)], |e| {
                    e.movsx(narrow, width, register, place)
                });
                check(
                    "movzx",
                    &[general(W32, register), general(narrow, place)],
                    |e| e.movzx(narrow, register, place),
                );
            }
            if let Place::Memory(address) = place {
                check("lea", &[to, Operand::Memory(address, width.bytes())], |e| {
                    e.lea(width, register, address)
                });
            }
        }
        check(
            "movsxd",
            &[general(W64, register), general(W32, place)],
            |e| e.movsx(W32, W64, register, place),
        );
    });
}

#[test]
fn one_place() {
    for place in places() {
        check("call", &[general(W64, place)], |e| e.call_indirect(place));
        check("jmp", &[general(W64, place)], |e| e.jmp_indirect(place));
        if let Place::Memory(address) = place {
            check("push", &[general(W64, place)], |e| e.push_memory(address));
        }
        for width in WIDTHS {
            let with = |value: i32| [general(width, place), Immediate(value.into())];
            for value in [0, 127, -128, 128, -129, i32::MIN]
                .map(|value| width.sign_extend(value.into()) as i32)
            {
                check("test", &with(value), |e| {
                    e.test_immediate(width, place, value)
                });
                for operation in ARITHMETIC {
                    check(&mnemonic(operation), &with(value), |e| {
                        e.arithmetic_immediate(operation, width, place, value)
                    });
                }
                if let Place::Memory(address) = place {
                    check("mov", &with(value), |e| {
                        e.mov_store_immediate(width, address, value)
                    });
                }
            }
            for operation in [Unary::Not, Unary::Neg, Unary::Div, Unary::Idiv] {
                check(&mnemonic(operation), &[general(width, place)], |e| {
                    e.unary(operation, width, place)
                });
            }
            for operation in [Shift::Rol, Shift::Ror, Shift::Shl, Shift::Shr, Shift::Sar] {
                let name = mnemonic(operation);
                check(&name, &with(1), |e| {
                    e.shift_immediate(operation, width, place, 1)
                });
                check(&name, &with(7), |e| {
                    e.shift_immediate(operation, width, place, 7)
                });
                check(
                    &name,
                    &[general(width, place), Operand::Register("cl")],
                    |e| e.shift_by_cl(operation, width, place),
                );
            }
        }
    }
}

#[test]
fn one_register_or_none() {
    for register in registers() {
        check("push", &[general(W64, register)], |e| e.push(register));
        check("pop", &[general(W64, register)], |e| e.pop(register));
        check("seta", &[general(W8, register)], |e| {
            e.set(Flags::ABOVE, register)
        });
        // The decoder prints the 32-bit form with a 64-bit register, so that one is tested by running it.
        check("bswap", &[general(W64, register)], |e| {
            e.bswap(W64, register)
        });
        for (width, value) in [(W32, 5), (W64, -5), (W64, 1 << 40)] {
            check("mov", &[general(width, register), Immediate(value)], |e| {
                e.mov_immediate(register, value)
            });
        }
        let mut encoder = Encoder::default();
        let label = encoder.new_label();
        encoder.bind(label);
        encoder.lea_label(register, label);
        let text = InstDecoder::default()
            .decode_slice(&encoder.finish().bytes)
            .unwrap()
            .to_string();
        assert!(
            text.starts_with(&format!("lea {},", RegSpec::q(register.code())))
                && text.ends_with("[rip - 0x7]"),
            "{text}"
        );
    }
    for value in [-128, 128] {
        check("push", &[Immediate(value.into())], |e| {
            e.push_immediate(value)
        });
    }
    check("ret", &[], Encoder::ret);
    check("leave", &[], Encoder::leave);
    check("ud2", &[], Encoder::ud2);
}

#[test]
fn floating_point() {
    use Sse::*;
    for_registers_and_places(|register, place| {
        let float = FloatRegister::from_code(register.code());
        let second = FloatRegister::from_code(15 - register.code());
        let own = vector(16, float);
        for (bytes, operations) in [
            (8, &[Addsd, Subsd, Mulsd, Divsd, Minsd, Maxsd][..]),
            (16, &[Andps, Orps, Xorps, Pcmpeqd]),
        ] {
            for &operation in operations {
                let (name, from) = (mnemonic(operation), vector(bytes, place));
                check(&name, &[own.clone(), from.clone()], |e| {
                    e.sse(operation, float, place)
                });
                check(
                    &format!("v{name}"),
                    &[own.clone(), vector(16, second), from],
                    |e| e.avx(operation, float, second, place),
                );
            }
        }
        for (bytes, operation) in [
            (16, Movaps),
            (8, Ucomisd),
            (8, Sqrtsd),
            (4, Cvtss2sd),
            (8, Cvtsd2ss),
        ] {
            check(
                &mnemonic(operation),
                &[own.clone(), vector(bytes, place)],
                |e| e.sse(operation, float, place),
            );
        }
        for (bytes, load, store) in [
            (4, Movss, MovssStore),
            (8, Movsd, MovsdStore),
            (16, Movups, MovupsStore),
        ] {
            check(&mnemonic(load), &[own.clone(), vector(bytes, place)], |e| {
                e.sse(load, float, place)
            });
            check(&mnemonic(load), &[vector(bytes, place), own.clone()], |e| {
                e.sse(store, float, place)
            });
        }
        for (name, is_left) in [("psllq", true), ("psrlq", false)] {
            check(name, &[own.clone(), Immediate(63)], |e| {
                e.shift_halves(is_left, float, 63)
            });
        }
        check(
            "roundsd",
            &[own.clone(), vector(8, place), Immediate(9)],
            |e| e.roundsd(Rounding::Floor, float, place),
        );
        for width in [W32, W64] {
            check("cvtsi2sd", &[own.clone(), general(width, place)], |e| {
                e.cvtsi2sd(width, float, place)
            });
            check(
                "cvttsd2si",
                &[general(width, register), vector(8, place)],
                |e| e.cvttsd2si(width, register, place),
            );
            if let Place::Register(code) = place {
                let other = Register::from_code(code);
                check("movq", &[own.clone(), general(W64, other)], |e| {
                    e.movq_to_xmm(float, other)
                });
                check("movq", &[general(W64, other), own.clone()], |e| {
                    e.movq_from_xmm(other, float)
                });
            }
        }
    });
}

#[test]
fn jumps_shorten_exactly_when_they_reach() {
    for (gap, backward, size) in [
        (0, false, 0),
        (127, false, 2),
        (128, false, 5),
        (0, true, 2),
        (126, true, 2),
        (127, true, 5),
    ] {
        let mut masm = x64::MacroAssembler::new(x64::CpuFeatures::baseline());
        let label = masm.new_label();
        if backward {
            masm.bind(label);
            masm.data(&vec![0x90; gap]);
            masm.jump(label);
        } else {
            masm.jump(label);
            masm.data(&vec![0x90; gap]);
            masm.bind(label);
        }
        let code = masm.finish();
        assert_eq!(code.bytes.len(), gap + size);
        assert_eq!(
            code.offset_of(label) as usize,
            if backward { 0 } else { gap + size }
        );
    }
}
