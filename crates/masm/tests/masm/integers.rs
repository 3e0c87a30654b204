//! Integer operations, with every way that operands can alias each other and the fixed registers.

use upshift_masm::*;

use crate::machine::{MEMORY, Program, State, feature_sets, run};

// Named as on x86-64, whose shifts and divisions need the first three for themselves.
const RAX: Register = GENERAL[0];
const RCX: Register = GENERAL[4];
const RDX: Register = GENERAL[3];
const RSI: Register = GENERAL[2];
const REGISTERS: [Register; 5] = [RAX, RCX, RDX, RSI, GENERAL[FIRST_PRESERVED + 2]];
const VALUES: [i64; 9] = [
    0,
    1,
    -1,
    33,
    0x80,
    i32::MAX as i64,
    i32::MIN as i64,
    i64::MIN,
    0x1234_5678_9ABC_DEF7,
];

type Emit<'a> = &'a dyn Fn(&mut MacroAssembler, Width, Register, Operand, Operand, Label);
/// From the width and two sign-extended sources. `None` rules the inputs out.
type Model<'a> = &'a dyn Fn(Width, i64, i64) -> Option<Outcome>;

struct Outcome {
    result: Option<i64>,
    branches: bool,
}

fn gives(result: i64) -> Option<Outcome> {
    Some(Outcome {
        result: Some(result),
        branches: false,
    })
}

fn branches(branches: bool) -> Option<Outcome> {
    Some(Outcome {
        result: None,
        branches,
    })
}

fn unsigned(width: Width, value: i64) -> u64 {
    value as u64 & u64::MAX >> (64 - width.bits())
}

fn operands(to: Register, slot: i32) -> Vec<Operand> {
    let mut operands = REGISTERS.map(Operand::from).to_vec();
    operands
        .extend([0, 1, -3, 0x12_3456, 0x8000_0000, 0x7654_3210_0000_0021_i64].map(Operand::from));
    operands.extend([MEMORY.at(slot), MEMORY.indexed(to, 8, slot)].map(Operand::from));
    operands
}

/// The state in which the operands have these values, unless they are tied to something else.
fn state_with(operands: [(Operand, i64); 2]) -> State {
    let mut state = State::new();
    for (operand, value) in operands {
        match operand {
            Operand::Register(register) => *state.register(register) = value as u64,
            Operand::Memory(address) => {
                state.memory[address.displacement as usize / 8] = value as u64
            }
            Operand::Immediate(_) => {}
        }
    }
    for (operand, _) in operands {
        if let Operand::Memory(Address {
            index: Some(index), ..
        }) = operand
        {
            *state.register(index) = 0;
        }
    }
    state
}

fn check(widths: &[Width], features: &[CpuFeatures], emit: Emit, model: Model) {
    let space = &mut CodeSpace::new();
    let _keeps_the_page_resident = space.install(&[0]).unwrap();
    let mut check_form = |features, width: Width, to, left, right| {
        let program = Program::new(space, features, |masm, label| {
            emit(masm, width, to, left, right, label)
        });
        for (first, second) in VALUES
            .into_iter()
            .flat_map(|first| VALUES.map(|second| (first, second)))
        {
            let before = state_with([(left, first), (right, second)]);
            let [first, second] =
                [left, right].map(|operand| width.sign_extend(before.read(operand) as i64));
            let Some(outcome) = model(width, first, second) else {
                continue;
            };
            let mut expected = before.clone();
            if let Some(result) = outcome.result {
                *expected.register(to) = unsigned(width, result);
            }
            assert_eq!(
                program.run(&before),
                (expected, outcome.branches),
                "{width:?} {to:?}, {left:?} = {first}, {right:?} = {second}, {features:?}"
            );
        }
    };
    for (&features, &width) in features
        .iter()
        .flat_map(|one| widths.iter().map(move |width| (one, width)))
    {
        for to in [RAX, RCX, RDX, RSI] {
            for left in operands(to, 0) {
                for right in operands(to, 8) {
                    check_form(features, width, to, left, right);
                }
            }
        }
    }
}

macro_rules! binary_tests {
    ($features:expr; $($name:ident: $model:expr;)*) => {$(
        #[test]
        fn $name() {
            check(&[W32, W64], &$features, &|masm, width, to, left, right, _| masm.$name(width, to, left, right), &$model);
        }
    )*};
}

const BASELINE: [CpuFeatures; 1] = [CpuFeatures::baseline()];

fn divides(width: Width, left: i64, right: i64) -> bool {
    right != 0 && (left, right) != (width.sign_extend(1 << (width.bits() - 1)), -1)
}

fn count(width: Width, value: i64) -> u32 {
    value as u32 % width.bits()
}

fn rotated_left(width: Width, value: i64, by: i64) -> Option<Outcome> {
    match width {
        W32 => gives((value as u32).rotate_left(by as u32).into()),
        _ => gives(value.rotate_left(by as u32)),
    }
}

binary_tests! { BASELINE;
    add: |_, a: i64, b| gives(a.wrapping_add(b));
    sub: |_, a: i64, b| gives(a.wrapping_sub(b));
    mul: |_, a: i64, b| gives(a.wrapping_mul(b));
    and: |_, a, b| gives(a & b);
    or: |_, a, b| gives(a | b);
    xor: |_, a, b| gives(a ^ b);
    div_signed: |w, a, b| divides(w, a, b).then(|| a / b).and_then(gives);
    rem_signed: |w, a, b| divides(w, a, b).then(|| a % b).and_then(gives);
    div_unsigned: |w, a, b| gives(unsigned(w, a).checked_div(unsigned(w, b))? as i64);
    rem_unsigned: |w, a, b| gives(unsigned(w, a).checked_rem(unsigned(w, b))? as i64);
}

binary_tests! { feature_sets();
    shift_left: |w, a, b| gives(a << count(w, b));
    shift_right_signed: |w, a, b| gives(a >> count(w, b));
    shift_right_unsigned: |w, a, b| gives((unsigned(w, a) >> count(w, b)) as i64);
    rotate_left: rotated_left;
    rotate_right: |w, a, b: i64| rotated_left(w, a, b.wrapping_neg());
}

#[test]
fn overflow() {
    let check = |emit: Emit, exact: fn(i128, i128) -> i128| {
        check(&[W32, W64], &BASELINE, emit, &|width, a, b| {
            let exact = exact(a.into(), b.into());
            let result = width.sign_extend(exact as i64);
            Some(Outcome {
                result: Some(result),
                branches: i128::from(result) != exact,
            })
        })
    };
    check(
        &|masm, w, to, a, b, label| masm.add_branch_overflow(w, to, a, b, label),
        |a, b| a + b,
    );
    check(
        &|masm, w, to, a, b, label| masm.sub_branch_overflow(w, to, a, b, label),
        |a, b| a - b,
    );
    check(
        &|masm, w, to, a, b, label| masm.mul_branch_overflow(w, to, a, b, label),
        |a, b| a * b,
    );
    check(
        &|masm, w, to, a, _, label| masm.neg_branch_overflow(w, to, a, label),
        |a, _| -a,
    );
}

#[test]
fn unary() {
    let check = |emit: fn(&mut MacroAssembler, Width, Register, Operand),
                 model: fn(Width, i64) -> i64| {
        check(
            &[W32, W64],
            &feature_sets(),
            &|masm, w, to, a, _, _| emit(masm, w, to, a),
            &|w, a, _| gives(model(w, a)),
        )
    };
    check(MacroAssembler::not, |_, a| !a);
    check(MacroAssembler::count_leading_zeros, |w, a| {
        (unsigned(w, a).leading_zeros() + w.bits() - 64).into()
    });
    check(MacroAssembler::count_trailing_zeros, |w, a| {
        a.trailing_zeros().min(w.bits()).into()
    });
    check(MacroAssembler::reverse_bytes, |w, a| {
        a.swap_bytes() >> (64 - w.bits())
    });
    check(
        |masm, w, to, a| masm.sign_extend(W8, w, to, a),
        |_, a| (a as i8).into(),
    );
    check(
        |masm, w, to, a| masm.sign_extend(W16, w, to, a),
        |_, a| (a as i16).into(),
    );
    check(
        |masm, w, to, a| masm.sign_extend(W32, w, to, a),
        |_, a| (a as i32).into(),
    );
}

const ALL_WIDTHS: [Width; 4] = [W8, W16, W32, W64];

#[test]
fn moves_zero_extend() {
    check(
        &ALL_WIDTHS,
        &BASELINE,
        &|masm, w, to, a, _, _| masm.mov(w, to, a),
        &|_, a, _| gives(a),
    );
}

#[test]
fn comparisons() {
    use Condition::*;
    let holds = |condition, a: i64, b: i64| match condition {
        Equal => a == b,
        Less => a < b,
        Greater => a > b,
        Below => (a as u64) < b as u64,
        _ => a as u64 > b as u64,
    };
    for condition in [Equal, Less, Greater, Below, Above] {
        check(
            &ALL_WIDTHS,
            &BASELINE,
            &|masm, w, _, a, b, label| masm.branch(condition, w, a, b, label),
            &|_, a, b| branches(holds(condition, a, b)),
        );
        check(
            &[W32],
            &BASELINE,
            &|masm, w, to, a, b, _| masm.compare_set(condition.negated(), w, to, a, b),
            &|_, a, b| gives((!holds(condition, a, b)).into()),
        );
    }
    check(
        &[W32, W64],
        &BASELINE,
        &|masm, w, to, a, b, _| masm.select(Less, w, (a, b), w, to, (a, b)),
        &|_, a, b| gives(a.min(b)),
    );
}

#[test]
fn bit_tests() {
    check(
        &ALL_WIDTHS,
        &BASELINE,
        &|masm, w, _, a, b, label| masm.branch_test(Test::Zero, w, a, b, label),
        &|_, a, b| branches(a & b == 0),
    );
    check(
        &[W32],
        &BASELINE,
        &|masm, w, to, a, b, _| masm.test_set(Test::NonZero, w, to, a, b),
        &|_, a, b| gives((a & b != 0).into()),
    );
    for (index, test, expected) in [
        (40, Test::NonZero, true),
        (41, Test::NonZero, false),
        (104, Test::Zero, false),
    ] {
        let before = state_with([(RAX.into(), index); 2]);
        assert_eq!(
            run(&before, |masm, label| masm.branch_bit(
                test,
                W64,
                1_u64 << 40,
                RAX,
                label
            ))
            .1,
            expected
        );
    }
}

#[test]
fn memory_updates_touch_only_their_width() {
    type Update = fn(&mut MacroAssembler, Width, Address, Operand);
    type Model = fn(u64, u64) -> u64;
    let updates: [(Update, Model); 5] = [
        (MacroAssembler::store, |_, value| value),
        (MacroAssembler::add_memory, u64::wrapping_add),
        (MacroAssembler::sub_memory, u64::wrapping_sub),
        (MacroAssembler::and_memory, |old, value| old & value),
        (MacroAssembler::or_memory, |old, value| old | value),
    ];
    for (emit, model) in updates {
        for width in ALL_WIDTHS {
            for value in operands(RAX, 8) {
                let before = state_with([(value, VALUES[8]); 2]);
                let (mut expected, mask) = (before.clone(), unsigned(width, -1));
                expected.memory[0] =
                    before.memory[0] & !mask | model(before.memory[0], before.read(value)) & mask;
                assert_eq!(
                    run(&before, |masm, _| emit(masm, width, MEMORY.at(0), value)).0,
                    expected
                );
            }
        }
    }
}

#[test]
fn budgets_and_bitmaps() {
    let before = State {
        memory: [5, 0, 0, 0],
        ..state_with([(RSI.into(), 131); 2])
    };
    for (cost, left, negative) in [(5, 0, false), (6, 0xFFFF_FFFF, true)] {
        let (after, branched) = run(&before, |masm, label| {
            masm.sub_memory_branch_negative(W32, MEMORY.at(0), cost, label)
        });
        assert_eq!((after.memory[0], branched), (left, negative));
    }
    assert_eq!(
        run(&before, |masm, _| masm.set_bit(MEMORY.at(0), RSI))
            .0
            .memory,
        [5, 0, 8, 0]
    );
}

#[test]
fn division_reads_operands_from_the_stack() {
    let (mut after, _) = run(&State::new(), |masm, _| {
        masm.push(7_i64 << 40);
        masm.push(7);
        masm.div_signed(W64, RSI, STACK_POINTER.at(8), STACK_POINTER.at(0));
        masm.add(W64, STACK_POINTER, STACK_POINTER, 16);
    });
    assert_eq!(*after.register(RSI), 1 << 40);
}

#[test]
fn constants_of_every_pattern() {
    const HALVES: [u64; 4] = [0, 0xFFFF, 0x0FF0, 0x8421];
    for choice in 0..256 {
        let value = (0..4).fold(0, |value, half| {
            value << 16 | HALVES[choice >> (2 * half) & 3]
        });
        let (mut after, _) = run(&State::new(), |masm, _| masm.mov(W64, RAX, value));
        assert_eq!(*after.register(RAX), value);
    }
}

#[test]
fn every_displacement_reaches_its_byte() {
    let magnitudes = [
        0,
        1,
        255,
        256,
        257,
        4095,
        4096,
        0x7FF8,
        0x8000,
        0x12_3450,
        0x12_3457,
        1 << 24,
        0x7654_3217,
    ];
    for displacement in magnitudes.into_iter().flat_map(|one| [one, -one]) {
        for (width, scale) in ALL_WIDTHS
            .into_iter()
            .flat_map(|width| [0, 1, 2, 4, 8].map(|scale| (width, scale)))
        {
            let address = match scale {
                0 => RSI.at(displacement),
                _ => RSI.indexed(RCX, scale, displacement),
            };
            let before = state_with([(RCX.into(), 5); 2]);
            let (mut after, _) = run(&before, |masm, _| {
                masm.mov(W64, RSI, i64::from(displacement) + 5 * i64::from(scale));
                masm.sub(W64, RSI, MEMORY, RSI);
                masm.load(width, RAX, address);
                masm.store(width, address.offset(8), address);
                masm.lea(W64, RDX, address);
                masm.sub(W64, RDX, RDX, MEMORY);
            });
            let expected = unsigned(width, before.memory[0] as i64);
            assert_eq!(
                [
                    *after.register(RAX),
                    unsigned(width, after.memory[1] as i64),
                    *after.register(RDX)
                ],
                [expected, expected, 0],
                "{width:?} {address:?}"
            );
        }
    }
}
