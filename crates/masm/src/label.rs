//! Positions in code. Jumps shrink at the end, so a position is a label until then.

/// A position in the code, which may be used before it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) u32);

pub(crate) const UNBOUND: u32 = u32::MAX;

/// Finished, position-independent code.
#[derive(Clone, Debug)]
pub struct Assembled {
    pub bytes: Vec<u8>,
    pub(crate) label_offsets: Vec<u32>,
}

impl Assembled {
    /// Where in `bytes` a bound label ended up.
    pub fn offset_of(&self, label: Label) -> u32 {
        let offset = self.label_offsets[label.0 as usize];
        assert_ne!(offset, UNBOUND, "{label:?} was never bound");
        offset
    }
}
