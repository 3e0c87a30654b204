//! The durations that `Intl.DurationFormat` takes.

use fixed_decimal::Decimal;
use upshift_runtime::*;

use super::Unit;
use crate::options::Word;

/// In each unit from days down.
const NANOSECONDS: [i128; 7] = [
    86_400_000_000_000,
    3_600_000_000_000,
    60_000_000_000,
    1_000_000_000,
    1_000_000,
    1_000,
    1,
];

/// An integer for each unit, from years down. None have opposite signs.
pub struct Duration(pub [f64; 10]);

impl Duration {
    /// ToDurationRecord.
    pub(super) fn read(isolate: &mut Isolate, value: Value) -> JsResult<Self> {
        #[cfg(feature = "temporal")]
        if let Some(duration) = crate::temporal::duration(isolate, value)? {
            return Ok(duration);
        }
        let Some(object) = value.as_object() else {
            let message = "A duration must be an object";
            return Err(match value.is_string() {
                true => isolate.range_error(message),
                false => isolate.type_error(message),
            });
        };
        let mut units = Unit::ALL.to_vec();
        units.sort_by_key(|unit| unit.word());
        let (mut duration, mut is_empty) = (Self([0.0; 10]), true);
        for unit in units {
            let name = unit.word();
            let field = object.get(isolate, PropertyKey::from_str(isolate, name))?;
            if !field.is_undefined() {
                let number = field.to_number(isolate)?;
                if number.fract() != 0.0 {
                    return Err(isolate.range_error(format!("The {name} must be an integer")));
                }
                (duration.0[unit as usize], is_empty) = (number, false);
            }
        }
        if is_empty {
            return Err(isolate.type_error("A duration must have at least one unit"));
        }
        if duration.is_negative() && duration.0.iter().any(|&field| field > 0.0) {
            return Err(isolate.range_error("The units of a duration must have one sign"));
        }
        if !duration.is_within_limits() {
            return Err(isolate.range_error("The duration is too long"));
        }
        Ok(duration)
    }

    fn is_within_limits(&self) -> bool {
        let of_calendar = &self.0[..Unit::Days as usize];
        of_calendar.iter().all(|field| field.abs() < 2f64.powi(32))
            && self.nanoseconds_from(Unit::Days) < (1 << 53) * 1_000_000_000
    }

    pub(super) fn is_negative(&self) -> bool {
        self.0.iter().any(|&field| field < 0.0)
    }

    /// The length of this unit and all smaller ones.
    fn nanoseconds_from(&self, unit: Unit) -> i128 {
        let fields = self.0[unit as usize..].iter().rev();
        let lengths = fields.zip(NANOSECONDS.iter().rev());
        lengths.fold(0, |sum: i128, (field, each)| {
            sum.saturating_add((field.abs() as i128).saturating_mul(*each))
        })
    }

    /// Without its sign.
    pub(super) fn whole(&self, unit: Unit) -> Decimal {
        Decimal::from(self.0[unit as usize].abs() as i128)
    }

    /// Without its sign, and with the smaller units as its fraction. It is seconds or smaller.
    pub(super) fn with_fraction(&self, unit: Unit) -> Decimal {
        let mut decimal = Decimal::from(self.nanoseconds_from(unit));
        decimal.multiply_pow10(-3 * (Unit::Nanoseconds as i16 - unit as i16));
        decimal
    }
}
