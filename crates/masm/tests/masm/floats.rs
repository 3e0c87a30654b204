//! Floating-point operations, against Rust's own on the awkward values.

use upshift_masm::*;

use crate::machine::{MEMORY, Program, State, feature_sets, run};

const VALUES: [f64; 16] = [
    0.0,
    -0.0,
    1.0,
    -0.5,
    2.5,
    -3.5,
    0.1,
    2147483647.0,
    2147483648.0,
    -2147483648.0,
    -2147483648.5,
    -2147483649.0,
    9.3e18,
    1e300,
    f64::NEG_INFINITY,
    f64::NAN,
];
const REGISTERS: [FloatRegister; 3] = [FLOATS[0], FLOATS[3], FLOATS[12]];
const INTEGER: Register = RESULT;

type Emit<'a> = &'a dyn Fn(&mut MacroAssembler, [FloatRegister; 3], Label);

enum Outcome {
    Float(f64),
    Integer(u64),
    Branches(bool),
    /// Branches, with anything in the integer destination.
    Fails,
}

/// Memory holds a copy of the right operand.
fn check(features: &[CpuFeatures], emit: Emit, model: &dyn Fn(f64, f64) -> Outcome) {
    let space = &mut CodeSpace::new();
    for &features in features {
        for choice in 0..27 {
            let registers @ [to, left, right] =
                [1, 3, 9].map(|digit| REGISTERS[choice / digit % 3]);
            let program = Program::new(space, features, |masm, label| emit(masm, registers, label));
            for (first, second) in VALUES
                .into_iter()
                .flat_map(|first| VALUES.map(|second| (first, second)))
            {
                let mut expected = State::new();
                *expected.float(left) = first.to_bits();
                *expected.float(right) = second.to_bits();
                expected.memory[0] = second.to_bits();
                let (mut after, branched) = program.run(&expected);
                let outcome = model(f64::from_bits(*expected.float(left)), second);
                match outcome {
                    Outcome::Float(value)
                        if value.is_nan() && f64::from_bits(*after.float(to)).is_nan() =>
                    {
                        *expected.float(to) = *after.float(to)
                    }
                    Outcome::Float(value) => *expected.float(to) = value.to_bits(),
                    Outcome::Integer(value) => *expected.register(INTEGER) = value,
                    Outcome::Fails => *expected.register(INTEGER) = *after.register(INTEGER),
                    Outcome::Branches(_) => {}
                }
                let branches = matches!(outcome, Outcome::Fails | Outcome::Branches(true));
                assert_eq!(
                    (after, branched),
                    (expected, branches),
                    "{registers:?} {first} {second}"
                );
            }
        }
    }
}

fn computes(emit: Emit, model: fn(f64, f64) -> f64) {
    check(&feature_sets(), emit, &|a, b| Outcome::Float(model(a, b)));
}

fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() {
        f64::NAN
    } else {
        std::cmp::min_by(a, b, f64::total_cmp)
    }
}

#[test]
fn arithmetic() {
    computes(&|masm, [to, a, b], _| masm.add_f64(to, a, b), |a, b| a + b);
    computes(&|masm, [to, a, b], _| masm.sub_f64(to, a, b), |a, b| a - b);
    computes(
        &|masm, [to, a, _], _| masm.sub_f64(to, a, MEMORY.at(0)),
        |a, b| a - b,
    );
    computes(&|masm, [to, a, b], _| masm.mul_f64(to, a, b), |a, b| a * b);
    computes(&|masm, [to, a, b], _| masm.div_f64(to, a, b), |a, b| a / b);
    computes(&|masm, [to, a, b], _| masm.min_f64(to, a, b), minimum);
    computes(&|masm, [to, a, b], _| masm.max_f64(to, a, b), |a, b| {
        -minimum(-a, -b)
    });
    computes(&|masm, [to, a, _], _| masm.sqrt_f64(to, a), |a, _| a.sqrt());
    computes(&|masm, [to, a, _], _| masm.abs_f64(to, a), |a, _| a.abs());
    computes(&|masm, [to, a, _], _| masm.neg_f64(to, a), |a, _| -a);
    computes(&|masm, [to, a, _], _| masm.round_to_f32(to, a), |a, _| {
        (a as f32).into()
    });
    for value in VALUES {
        let (after, _) = run(&State::new(), |masm, _| masm.constant_f64(FLOATS[0], value));
        assert_eq!(after.floats[0], value.to_bits());
    }
}

#[test]
fn rounding() {
    assert!(!x64::CpuFeatures::baseline().supports_rounding());
    let able: Vec<_> = feature_sets()
        .into_iter()
        .filter(|one| one.supports_rounding())
        .collect();
    let modes = [
        Rounding::Floor,
        Rounding::Ceiling,
        Rounding::Truncate,
        Rounding::TiesToEven,
    ];
    for (mode, model) in
        modes
            .into_iter()
            .zip([f64::floor, f64::ceil, f64::trunc, f64::round_ties_even])
    {
        check(
            &able,
            &|masm, [to, a, _], _| masm.round_f64(mode, to, a),
            &|a, _| Outcome::Float(model(a)),
        );
    }
}

#[test]
fn comparisons() {
    use FloatCondition::*;
    let features = [CpuFeatures::baseline()];
    for positive in [
        Equal,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Ordered,
        LessOrGreater,
    ] {
        for condition in [positive, positive.negated()] {
            let holds = |a: f64, b: f64| {
                (condition == positive)
                    == a.partial_cmp(&b).is_some_and(|order| match positive {
                        Equal => order.is_eq(),
                        Less => order.is_lt(),
                        LessOrEqual => order.is_le(),
                        Greater => order.is_gt(),
                        GreaterOrEqual => order.is_ge(),
                        LessOrGreater => order.is_ne(),
                        _ => true,
                    })
            };
            check(
                &features,
                &|masm, [_, a, b], label| masm.branch_f64(condition, a, b, label),
                &|a, b| Outcome::Branches(holds(a, b)),
            );
            check(
                &features,
                &|masm, [_, a, _], _| masm.compare_set_f64(condition, INTEGER, a, MEMORY.at(0)),
                &|a, b| Outcome::Integer(holds(a, b).into()),
            );
        }
    }
}

#[test]
fn conversions_to_integers() {
    let features = feature_sets();
    let int32_if = |succeeds, value: f64| {
        if succeeds {
            Outcome::Integer((value as i32 as u32).into())
        } else {
            Outcome::Fails
        }
    };
    let back = |value: f64| f64::from(value as i32);
    check(
        &features,
        &|masm, [_, a, _], label| masm.truncate_f64_to_i32(INTEGER, a, label),
        &|a, _| int32_if(back(a) == a.trunc(), a),
    );
    check(
        &features,
        &|masm, [_, a, _], label| masm.f64_to_i32_exact(INTEGER, a, label),
        &|a, _| int32_if(back(a).to_bits() == a.to_bits(), a),
    );
    check(
        &features,
        &|masm, [_, a, _], label| masm.f64_to_i32_exact_or_minus_zero(INTEGER, a, label),
        &|a, _| int32_if(back(a) == a, a),
    );
    check(
        &features,
        &|masm, [_, a, _], label| masm.truncate_f64_to_i64(INTEGER, a, label),
        &|a, _| {
            if a.abs() < 2f64.powi(63) {
                Outcome::Integer(a as i64 as u64)
            } else {
                Outcome::Fails
            }
        },
    );
    check(
        &features,
        &|masm, [_, a, _], _| masm.f64_to_bits(INTEGER, a),
        &|a, _| Outcome::Integer(a.to_bits()),
    );
}

#[test]
fn conversions_from_integers_and_moves() {
    let mut before = State::new();
    *before.register(INTEGER) = 0x1_FFFF_FFFE;
    let (after, _) = run(&before, |masm, _| {
        masm.i32_to_f64(FLOATS[0], INTEGER);
        masm.u32_to_f64(FLOATS[1], INTEGER);
        masm.i64_to_f64(FLOATS[2], INTEGER);
        masm.swap_f64(FLOATS[1], FLOATS[2]);
        masm.load_128(FLOATS[3], MEMORY.at(0));
        masm.store_128(MEMORY.at(16), FLOATS[3]);
        masm.store_f32(MEMORY.at(0), FLOATS[0]);
        masm.load_f32(FLOATS[3], MEMORY.at(0));
    });
    assert_eq!(
        after.floats[..4],
        [-2.0, 8589934590.0, 4294967294.0, -2.0].map(f64::to_bits)
    );
    assert_eq!(after.memory[2..], before.memory[..2]);
    assert_eq!(
        after.memory[0],
        before.memory[0] >> 32 << 32 | u64::from((-2f32).to_bits())
    );
}
