//! Every AArch64 instruction form, over all registers and immediates, read back by `yaxpeax-arm`.

use upshift_masm::arm64::*;
use upshift_masm::{FloatRegister, Label, Register, Test, W8, W16, W32, W64, Width};
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

const FLAGS: [&str; 14] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le",
];

fn decode(bytes: &[u8]) -> String {
    let decode = |word| InstDecoder::default().decode(&mut U8Reader::new(word));
    let lines: Vec<_> = bytes
        .chunks(4)
        .map(|word| decode(word).unwrap().to_string())
        .collect();
    lines.join("; ")
}

#[track_caller]
fn check(expected: &str, emit: impl FnOnce(&mut Encoder)) {
    let mut encoder = Encoder::default();
    emit(&mut encoder);
    assert_eq!(decode(&encoder.finish().bytes), expected);
}

/// `check!(encoder.method(arguments) => "text")`, whose text can name variables.
macro_rules! check {
    ($method:ident $arguments:tt => $($text:tt)*) => {
        check(&format!($($text)*), |encoder| encoder.$method $arguments)
    };
}

fn name(width: Width, register: Register) -> String {
    format!(
        "{}{}",
        if width == W64 { 'x' } else { 'w' },
        register.code()
    )
}

fn mnemonic(operation: impl std::fmt::Debug) -> String {
    format!("{operation:?}").to_lowercase()
}

fn signed(value: i64) -> String {
    format!(
        "{}{:#x}",
        if value < 0 { "-" } else { "" },
        value.unsigned_abs()
    )
}

/// At both widths, each field takes each number, and no two fields are alike.
fn for_registers(mut body: impl FnMut(Width, [Register; 4], [String; 4])) {
    for width in [W32, W64] {
        for turn in 0..31 {
            let registers = [0, 7, 13, 22].map(|offset| x((turn + offset) % 31));
            body(
                width,
                registers,
                registers.map(|register| name(width, register)),
            );
        }
    }
}

#[test]
fn arithmetic_and_logic() {
    use Arithmetic::*;
    for_registers(|width, [a, b, c, _], [to, left, right, _]| {
        for operation in [Add, Adds, Sub, Subs] {
            let op = mnemonic(operation);
            check!(arithmetic(operation, width, a, b, c, 0) => "{op} {to}, {left}, {right}");
            check!(arithmetic(operation, width, a, b, c, 3) => "{op} {to}, {left}, {right}, lsl #3");
            for (value, text) in [
                (1, "#0x1"),
                (0xFFF, "#0xfff"),
                (0xABC000, "#0xabc, lsl #12"),
            ] {
                let value = ArithmeticImmediate::new(value).unwrap();
                check!(arithmetic_immediate(operation, width, a, b, value) => "{op} {to}, {left}, {text}");
            }
            if width == W64 {
                let right = name(W32, c);
                check!(arithmetic_sign_extended(operation, a, b, c) => "{op} {to}, {left}, {right}, sxtw");
            }
        }
        for operation in [Logic::And, Logic::Orr, Logic::Eor, Logic::Ands] {
            let (op, mask) = (mnemonic(operation), BitMask::new(width, 0xFF0).unwrap());
            check!(logic(operation, width, a, b, c) => "{op} {to}, {left}, {right}");
            check!(logic_immediate(operation, width, a, b, mask) => "{op} {to}, {left}, #0xff0");
        }
        check!(mvn(width, a, b) => "mvn {to}, {left}");
    });
    assert_eq!([0x1001, 1 << 24].map(ArithmeticImmediate::new), [None; 2]);
}

#[test]
fn the_stack_pointer_and_the_zero_register() {
    use Arithmetic::*;
    let (sixteen, mask) = (
        ArithmeticImmediate::new(16).unwrap(),
        BitMask::new(W64, !15).unwrap(),
    );
    check!(arithmetic(Add, W64, SP, SP, x(3), 3) => "add sp, sp, x3, lsl #3");
    check!(arithmetic(Subs, W64, ZERO, SP, x(3), 0) => "cmp sp, x3");
    check!(arithmetic(Sub, W32, x(1), ZERO, x(3), 0) => "neg w1, w3");
    check!(arithmetic_immediate(Sub, W64, SP, x(29), sixteen) => "sub sp, x29, #0x10");
    check!(arithmetic_immediate(Subs, W32, ZERO, x(2), sixteen) => "cmp w2, #0x10");
    check!(logic(Logic::Orr, W64, x(1), ZERO, x(2)) => "mov x1, x2");
    check!(logic_immediate(Logic::And, W64, SP, x(1), mask) => "and sp, x1, #0xfffffffffffffff0");
    check!(transfer(Transfer::Store(W32), ZERO.code(), Mode::Offset(SP, 8)) => "str wzr, [sp, #0x8]");
}

#[test]
fn every_bit_mask_and_no_other() {
    for width in [W32, W64] {
        let all = u64::MAX >> (64 - width.bits());
        let mut masks = std::collections::HashSet::new();
        for size in (1..=width.bits().ilog2()).map(|log| 1 << log) {
            for ones in 1..size {
                let repeated = u64::MAX / (u64::MAX >> (64 - size)) * ((1 << ones) - 1);
                masks.extend((0..size).map(|turn| repeated.rotate_left(turn) & all));
            }
        }
        assert_eq!(masks.len(), if width == W64 { 5334 } else { 1302 });
        let register = name(width, x(1));
        for &value in &masks {
            let mask = BitMask::new(width, value).unwrap();
            check!(logic_immediate(Logic::Eor, width, x(1), x(1), mask) => "eor {register}, {register}, #{value:#x}");
            for near in (0..width.bits()).map(|bit| value ^ 1 << bit) {
                assert_eq!(BitMask::new(width, near).is_some(), masks.contains(&near));
            }
        }
    }
}

#[test]
fn constants_shifts_and_extensions() {
    for_registers(|width, [a, b, c, _], [to, left, right, _]| {
        for index in 0..width.bits() / 16 {
            let (value, shift) = (0xBEEF_u64 << (16 * index), 16 * index);
            let inverse = !value & u64::MAX >> (64 - width.bits());
            let suffix = if index == 0 {
                String::new()
            } else {
                format!(", lsl #{shift}")
            };
            check!(move_wide(MoveWide::Movz, width, a, 0xBEEF, index) => "mov {to}, #{value:#x}");
            check!(move_wide(MoveWide::Movn, width, a, 0xBEEF, index) => "mov {to}, #{inverse:#x}");
            check!(move_wide(MoveWide::Movk, width, a, 0xBEEF, index) => "movk {to}, #0xbeef{suffix}");
        }
        for operation in [Binary::Lsl, Binary::Lsr, Binary::Asr, Binary::Ror] {
            let op = mnemonic(operation);
            check!(binary(operation, width, a, b, c) => "{op} {to}, {left}, {right}");
            for count in 1..width.bits() {
                check!(shift_immediate(operation, width, a, b, count) => "{op} {to}, {left}, #{count:#x}");
            }
        }
        let narrow = name(W32, b);
        for (from_width, letter) in [(W8, 'b'), (W16, 'h'), (W32, 'w')] {
            if from_width < width {
                check!(sign_extend(from_width, width, a, b) => "sxt{letter} {to}, {narrow}");
            }
            if from_width < width && width == W32 {
                check!(zero_extend(from_width, a, b) => "uxt{letter} {to}, {narrow}");
            }
        }
    });
}

#[test]
fn products_counts_and_conditions() {
    for_registers(|width, [a, b, c, d], [to, left, right, other]| {
        for operation in [Unary::Rbit, Unary::Rev, Unary::Clz] {
            check!(unary(operation, width, a, b) => "{} {to}, {left}", mnemonic(operation));
        }
        for operation in [Binary::Sdiv, Binary::Udiv] {
            check!(binary(operation, width, a, b, c) => "{} {to}, {left}, {right}", mnemonic(operation));
        }
        check!(mul(width, a, b, c) => "mul {to}, {left}, {right}");
        check!(msub(width, a, b, c, d) => "msub {to}, {left}, {right}, {other}");
        if width == W64 {
            check!(smull(a, b, c) => "smull {to}, {}, {}", name(W32, b), name(W32, c));
            check!(smulh(a, b, c) => "smulh {to}, {left}, {right}");
        }
        for (flags, text) in (0..).map(Flags).zip(FLAGS) {
            check!(csel(width, a, b, c, flags) => "csel {to}, {left}, {right}, {text}");
            if width == W64 {
                check!(ccmp(a, 31, 9, flags) => "ccmp {to}, #0x1f, #0x9, {text}");
                check!(ccmp(a, -1, 6, flags) => "ccmn {to}, #0x1, #0x6, {text}");
            } else {
                check!(cset(a, flags) => "cset {to}, {text}");
            }
        }
    });
}

#[test]
fn loads_and_stores() {
    use Transfer::*;
    let forms = [
        (Store(W8), "strb w"),
        (Store(W16), "strh w"),
        (Store(W32), "str w"),
        (Store(W64), "str x"),
        (Load(W8), "ldrb w"),
        (Load(W16), "ldrh w"),
        (Load(W32), "ldr w"),
        (Load(W64), "ldr x"),
        (LoadSigned(W8, W32), "ldrsb w"),
        (LoadSigned(W8, W64), "ldrsb x"),
        (LoadSigned(W16, W32), "ldrsh w"),
        (LoadSigned(W16, W64), "ldrsh x"),
        (LoadSigned(W32, W64), "ldrsw x"),
        (StoreFloat(W32), "str s"),
        (StoreFloat(W64), "str d"),
        (Store128, "str q"),
        (LoadFloat(W32), "ldr s"),
        (LoadFloat(W64), "ldr d"),
        (Load128, "ldr q"),
    ];
    for_registers(|_, [a, b, c, _], _| {
        let (number, base, index) = (a.code(), name(W64, b), name(W64, c));
        for (form, op) in forms {
            let shift = form.shift();
            for offset in [1 << shift, 4095 << shift] {
                check!(transfer(form, number, Mode::Offset(b, offset)) => "{op}{number}, [{base}, #{offset:#x}]");
            }
            assert!(!Mode::fits(form, 4096 << shift) && !Mode::fits(form, -257));
            let unscaled = op.replacen('r', "ur", 1);
            for offset in [-256, -1, 255]
                .into_iter()
                .filter(|&offset| offset < 0 || shift > 0)
            {
                check!(transfer(form, number, Mode::Offset(b, offset)) => "{unscaled}{number}, [{base}, #{}]", signed(offset.into()));
            }
            check!(transfer(form, number, Mode::Indexed(b, c, false)) => "{op}{number}, [{base}, {index}]");
            if shift > 0 {
                check!(transfer(form, number, Mode::Indexed(b, c, true)) => "{op}{number}, [{base}, {index}, lsl #{shift}]");
            }
        }
        check!(push_pair(b, c) => "stp {base}, {index}, [sp, #-0x10]!");
        check!(pop_pair(b, c) => "ldp {base}, {index}, [sp], #0x10");
    });
}

#[test]
fn floating_point() {
    use {FloatBinary::*, FloatUnary::*};
    for turn in 0..32 {
        let numbers @ [to, left, right] = [0, 7, 19].map(|offset| (turn + offset) % 32);
        let [a, b, c] = numbers.map(FloatRegister::from_code);
        for operation in [Fmov, Fabs, Fneg, Fsqrt, Frintn, Frintp, Frintm, Frintz] {
            check!(float_unary(operation, a, b) => "{} d{to}, d{left}", mnemonic(operation));
        }
        check!(float_unary(Narrow, a, b) => "fcvt s{to}, d{left}");
        check!(float_unary(Widen, a, b) => "fcvt d{to}, s{left}");
        for operation in [Fmul, Fdiv, Fadd, Fsub, Fmax, Fmin] {
            check!(float_binary(operation, a, b, c) => "{} d{to}, d{left}, d{right}", mnemonic(operation));
        }
        check!(fcmp(b, c) => "fcmp d{left}, d{right}");
        check!(fccmp(b, c, 4, Flags(7)) => "fccmp d{left}, d{right}, #0x4, vc");
        for_registers(|width, [general, ..], [text, ..]| {
            check!(scvtf(width, a, general) => "scvtf d{to}, {text}");
            check!(ucvtf(width, a, general) => "ucvtf d{to}, {text}");
            check!(fcvtzs(width, general, a) => "fcvtzs {text}, d{to}");
            if width == W64 {
                check!(fmov_from_general(a, general) => "fmov d{to}, {text}");
                check!(fmov_to_general(general, a) => "fmov {text}, d{to}");
            }
        });
    }
    let values = (0..=u16::MAX).map(|top| f64::from_bits(u64::from(top) << 48));
    let fitting: Vec<_> = values
        .filter_map(|value| Some((value, FloatImmediate::new(value)?)))
        .collect();
    assert_eq!((fitting.len(), FloatImmediate::new(1.1)), (256, None));
    for (value, immediate) in fitting {
        check!(fmov_immediate(FloatRegister::from_code(9), immediate) => "fmov d9, #{value:?}");
    }
}

#[test]
fn control() {
    let backward = |expected: &str, emit: &dyn Fn(&mut Encoder, Label)| {
        check(&format!("ret; {expected}$-0x4"), |encoder| {
            let label = encoder.new_label();
            encoder.bind(label);
            encoder.ret();
            emit(encoder, label);
        })
    };
    backward("b ", &|encoder, label| encoder.b(label));
    backward("bl ", &|encoder, label| encoder.bl(label));
    for (flags, text) in (0..).map(Flags).zip(FLAGS) {
        backward(&format!("b.{text} "), &|encoder, label| {
            encoder.branch(Branch::Flags(flags), label)
        });
    }
    for_registers(|width, [a, ..], [text, ..]| {
        for (test, op) in [(Test::Zero, "z"), (Test::NonZero, "nz")] {
            let branch = Branch::Register(test, width, a);
            backward(&format!("cb{op} {text}, "), &|encoder, label| {
                encoder.branch(branch, label)
            });
            for bit in width.bits() as u8 - 32..width.bits() as u8 {
                let branch = Branch::Bit(test, a, bit);
                backward(&format!("tb{op} {text}, #{bit:#x}, "), &|encoder, label| {
                    encoder.branch(branch, label)
                });
            }
        }
        if width == W64 {
            backward(&format!("adr {text}, "), &|encoder, label| {
                encoder.adr(a, label)
            });
            check!(br(a) => "br {text}");
            check!(blr(a) => "blr {text}");
        }
    });
    check!(udf() => "udf #0x0");
}

#[test]
fn a_label_out_of_reach_takes_a_longer_sequence() {
    let across = |gap: usize, emit: &dyn Fn(&mut MacroAssembler, Label)| {
        let mut masm = MacroAssembler::new(CpuFeatures::baseline());
        let label = masm.new_label();
        emit(&mut masm, label);
        masm.data(&vec![0; gap]);
        masm.bind(label);
        let code = masm.finish().bytes;
        decode(&code[..code.len() - gap])
    };
    let bit: &dyn Fn(&mut MacroAssembler, Label) =
        &|masm, label| masm.branch_test(Test::Zero, W32, x(1), 4, label);
    let address: &dyn Fn(&mut MacroAssembler, Label) =
        &|masm, label| masm.label_address(x(1), label);
    assert_eq!(across(0, bit), "");
    assert_eq!(across(0x7FF0, bit), "tbz w1, #0x2, $+0x7ff4");
    assert_eq!(across(0x7FFC, bit), "tbnz w1, #0x2, $+0x8; b $+0x8000");
    assert_eq!(across(0xF_FFF0, address), "adr x1, $+0xffff4");
    assert_eq!(
        across(0x10_0000, address),
        "adr x1, $+0x0; mov w17, #0x10; movk w17, #0x10, lsl #16; add x1, x1, w17, sxtw"
    );
}
