//! What patterns need from Unicode, on ICU4X's tables.

pub mod case;
pub mod properties;

pub const FIRST_LEAD: u32 = 0xD800;
pub const FIRST_TRAIL: u32 = 0xDC00;
pub const LAST_TRAIL: u32 = 0xDFFF;
pub const FIRST_ASTRAL: u32 = 0x1_0000;

pub fn is_lead(unit: u32) -> bool {
    (FIRST_LEAD..FIRST_TRAIL).contains(&unit)
}

pub fn is_trail(unit: u32) -> bool {
    (FIRST_TRAIL..=LAST_TRAIL).contains(&unit)
}

/// The code point of a surrogate pair, if the units are one.
pub fn combine(lead: u32, trail: u32) -> Option<u32> {
    (is_lead(lead) && is_trail(trail))
        .then(|| FIRST_ASTRAL + ((lead - FIRST_LEAD) << 10) + (trail - FIRST_TRAIL))
}

/// The surrogate pair of an astral code point.
pub fn split(code_point: u32) -> [u32; 2] {
    let offset = code_point - FIRST_ASTRAL;
    [FIRST_LEAD + (offset >> 10), FIRST_TRAIL + (offset & 0x3FF)]
}
