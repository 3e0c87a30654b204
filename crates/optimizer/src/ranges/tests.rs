//! Whatever is said of two ranges must hold for real arithmetic on integers in them.

use fastrand::Rng;

use super::*;

const EDGES: [i64; 9] = [0, 0, 31, 255, 46_341, 1 << 16, 1 << 30, 1 << 31, 1 << 32];

/// A range that ends near edges, and an integer in it.
fn draw(random: &mut Rng, domain: Range) -> (Range, i64) {
    let mut end = || {
        let edge = EDGES[random.usize(..EDGES.len())] + random.i64(-3..=3);
        (if random.u8(..3) == 0 { -edge } else { edge }).clamp(domain.min, domain.max)
    };
    let (one, other) = (end(), end());
    let range = match random.u8(..4) {
        0 => Range::only(one),
        _ => Range::only(one).union(Range::only(other)),
    };
    let inner = random.i64(range.min..=range.max);
    let members = [range.min, range.max, inner, random.i64(-1..=1)];
    (
        range,
        members[random.usize(..4)].clamp(range.min, range.max),
    )
}

fn for_each_pair(domains: &[Range], check: impl Fn([Range; 2], [i64; 2])) {
    let mut random = Rng::with_seed(1);
    for _ in 0..200_000 {
        let [left, right] = [(); 2].map(|()| {
            let domain = domains[random.usize(..domains.len())];
            draw(&mut random, domain)
        });
        check([left.0, right.0], [left.1, right.1]);
    }
}

/// Wrapping operations read only the bits, so an input may be signed or unsigned.
#[test]
fn wrapping_results_are_in_their_ranges() {
    use IntegerOp::*;
    for_each_pair(&[Range::INT32, Range::UINT32], |ranges, [left, right]| {
        let (a, b) = (i64::from(left as i32), i64::from(right as i32));
        let (unsigned_a, unsigned_b) = (i64::from(left as u32), i64::from(right as u32));
        let count = b & 31;
        for (op, exact) in [
            (Add, a + b),
            (Subtract, a - b),
            (Multiply, a * b),
            (Divide, a.checked_div(b).unwrap_or(0)),
            (Remainder, a.checked_rem(b).unwrap_or(0)),
            (
                DivideUnsigned,
                unsigned_a.checked_div(unsigned_b).unwrap_or(0),
            ),
            (
                RemainderUnsigned,
                unsigned_a.checked_rem(unsigned_b).unwrap_or(0),
            ),
            (And, a & b),
            (Or, a | b),
            (Xor, a ^ b),
            (ShiftLeft, a << count),
            (ShiftRight, a >> count),
            (ShiftRightUnsigned, unsigned_a >> count),
            (RotateLeft, unsigned_a << count | unsigned_a >> (32 - count)),
            (Min, a.min(b)),
            (Max, a.max(b)),
        ] {
            let result = match Op::Integer(op).representation() {
                Representation::Uint32 => i64::from(exact as u32),
                _ => i64::from(exact as i32),
            };
            let range = result_range(Op::Integer(op), |index| ranges[index]);
            assert!(range.has(result), "{op:?} {left} {right} of {ranges:?}");
            assert_eq!(
                fold(op, a as i32, b as i32),
                result as f64,
                "{op:?} {a} {b}"
            );
        }
    });
}

#[test]
fn checked_results_are_in_their_ranges_and_needed_checks_stay() {
    use CheckedOp::*;
    for_each_pair(&[Range::INT32], |ranges, integers| {
        let [a, b] = integers.map(|integer| integer as f64);
        for (op, result) in [
            (Add, a + b),
            (Subtract, a - b),
            (Multiply, a * b),
            (MultiplyLoosely, a * b + 0.0),
            (Divide, a / b),
            (Remainder, a % b),
        ] {
            let holds = match f64::from(result as i32).to_bits() == result.to_bits() {
                true => result_range(Op::Checked(op), |index| ranges[index]).has(result as i64),
                false => !cannot_fail(op, ranges[0], ranges[1]),
            };
            assert!(holds, "{op:?} {a} {b} of {ranges:?}");
        }
    });
}

#[test]
fn decided_comparisons_are_right() {
    use Comparison::*;
    for_each_pair(&[Range::INT32, Range::UINT32], |ranges, [a, b]| {
        for (comparison, outcome) in [
            (Equal, a as u32 == b as u32),
            (Less, (a as i32) < b as i32),
            (LessOrEqual, a as i32 <= b as i32),
            (Below, (a as u32) < b as u32),
            (BelowOrEqual, a as u32 <= b as u32),
        ] {
            let decided = compare(comparison, ranges[0], ranges[1]);
            assert_ne!(
                decided,
                Some(!outcome),
                "{comparison:?} {a} {b} of {ranges:?}"
            );
        }
    });
}
