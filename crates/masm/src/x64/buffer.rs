//! The bytes being emitted, and the places in them that depend on where labels end up.
//!
//! Such a *site* is emitted at its largest size and can only shrink. So a jump that is found to
//! reach its target in 8 bits keeps reaching it whatever else shrinks, and a fixed number of linear
//! rounds is always correct, if not always minimal.

use super::Flags;
use crate::label::{Assembled, Label, UNBOUND};

const SHORT_JUMP_SIZE: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub(super) enum SiteKind {
    Jump(Label),
    Branch(Flags, Label),
    /// The last four bytes of an instruction: the distance from their end to the label.
    Relative(Label),
    /// Four bytes of data: the first label's offset less the second's.
    Distance(Label, Label),
    /// No-ops up to a multiple of this many bytes.
    Padding(u8),
}

impl SiteKind {
    #[inline]
    fn largest_size(self) -> u8 {
        match self {
            Self::Jump(_) => 5,
            Self::Branch(..) => 6,
            Self::Relative(_) | Self::Distance(..) => 4,
            Self::Padding(alignment) => alignment - 1,
        }
    }
}

#[derive(Debug)]
struct Site {
    kind: SiteKind,
    /// The offset as emitted.
    offset: u32,
    size: u8,
}

#[derive(Clone, Copy, Debug)]
struct Binding {
    /// The offset as emitted.
    offset: u32,
    sites_before: u32,
}

#[derive(Debug, Default)]
pub(super) struct Buffer {
    pub(super) bytes: Vec<u8>,
    sites: Vec<Site>,
    labels: Vec<Binding>,
}

impl Buffer {
    /// Appends the low `count` bytes of `bits`. Writing all eight is one store, whatever the count.
    #[inline(always)]
    pub(super) fn put(&mut self, bits: u64, count: usize) {
        let end = self.bytes.len() + count;
        self.bytes.extend_from_slice(&bits.to_le_bytes());
        self.bytes.truncate(end);
    }

    #[inline]
    pub(super) fn put_site(&mut self, kind: SiteKind) {
        let (offset, size) = (self.bytes.len(), kind.largest_size());
        self.sites.push(Site {
            kind,
            offset: offset as u32,
            size,
        });
        match kind {
            SiteKind::Padding(_) => self.bytes.resize(offset + usize::from(size), 0),
            _ => self.put(0, size.into()),
        }
    }

    #[inline]
    pub(super) fn new_label(&mut self) -> Label {
        self.labels.push(Binding {
            offset: UNBOUND,
            sites_before: 0,
        });
        Label(self.labels.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn bind(&mut self, label: Label) {
        debug_assert!(!self.is_bound(label), "{label:?} is bound twice");
        self.labels[label.0 as usize] = Binding {
            offset: self.bytes.len() as u32,
            sites_before: self.sites.len() as u32,
        };
    }

    #[inline]
    pub(super) fn is_bound(&self, label: Label) -> bool {
        self.labels[label.0 as usize].offset != UNBOUND
    }

    pub(super) fn finish(mut self, shortening_rounds: u32) -> Assembled {
        assert!(
            i32::try_from(self.bytes.len()).is_ok(),
            "the code exceeds 2 GiB"
        );
        // `saved[n]` is how many bytes the first `n` sites have lost.
        let mut saved = vec![0; self.sites.len() + 1];
        for round in 0..shortening_rounds {
            if round > 0 {
                self.sum_savings(&mut saved, false);
            }
            self.shorten_jumps(&saved);
        }
        self.sum_savings(&mut saved, true);
        let label_offsets: Vec<u32> = self
            .labels
            .iter()
            .map(|label| label.offset - saved[label.sites_before as usize])
            .collect();
        let bytes = self.write_out(&label_offsets);
        Assembled {
            bytes,
            label_offsets,
        }
    }

    /// Padding depends on all that precedes it, so it is settled only after the jumps are.
    fn sum_savings(&mut self, saved: &mut [u32], settle_padding: bool) {
        let mut total = 0;
        for (site, saved) in self.sites.iter_mut().zip(&mut saved[1..]) {
            if let (true, SiteKind::Padding(alignment)) = (settle_padding, site.kind) {
                let offset = site.offset - total;
                site.size = (offset.next_multiple_of(alignment.into()) - offset) as u8;
            }
            total += u32::from(site.kind.largest_size() - site.size);
            *saved = total;
        }
    }

    fn shorten_jumps(&mut self, saved: &[u32]) {
        for (index, site) in self.sites.iter_mut().enumerate() {
            let (SiteKind::Jump(label) | SiteKind::Branch(_, label)) = site.kind else {
                continue;
            };
            if site.size == 0 {
                continue;
            }
            let binding = self.labels[label.0 as usize];
            let target = i64::from(binding.offset - saved[binding.sites_before as usize]);
            let start = i64::from(site.offset - saved[index]);
            // A label ahead moves with the end of the jump; one behind stays put.
            let ahead = binding.sites_before as usize > index;
            let distance =
                target - start - i64::from(if ahead { site.size } else { SHORT_JUMP_SIZE });
            if distance == 0 {
                site.size = 0;
            } else if i8::try_from(distance).is_ok() {
                site.size = SHORT_JUMP_SIZE;
            }
        }
    }

    fn write_out(&self, label_offsets: &[u32]) -> Vec<u8> {
        let offset_of = |label: Label| {
            let offset = label_offsets[label.0 as usize];
            assert_ne!(offset, UNBOUND, "{label:?} is used but never bound");
            offset
        };
        let mut output = Buffer {
            bytes: Vec::with_capacity(self.bytes.len() + 8),
            ..Self::default()
        };
        let mut copied = 0;
        for site in &self.sites {
            output
                .bytes
                .extend_from_slice(&self.bytes[copied..site.offset as usize]);
            copied = site.offset as usize + usize::from(site.kind.largest_size());
            let end = output.bytes.len() as u32 + u32::from(site.size);
            let to = |label| u64::from(offset_of(label).wrapping_sub(end));
            let bits = match (site.kind, site.size) {
                (SiteKind::Jump(label), SHORT_JUMP_SIZE) => 0xEB | to(label) << 8,
                (SiteKind::Jump(label), _) => 0xE9 | to(label) << 8,
                (SiteKind::Branch(flags, label), SHORT_JUMP_SIZE) => {
                    0x70 | u64::from(flags.0) | to(label) << 8
                }
                (SiteKind::Branch(flags, label), _) => {
                    0x800F | u64::from(flags.0) << 8 | to(label) << 16
                }
                (SiteKind::Relative(label), _) => to(label),
                (SiteKind::Distance(label, base), _) => {
                    offset_of(label).wrapping_sub(offset_of(base)).into()
                }
                (SiteKind::Padding(_), size) => {
                    output.put_no_ops(size.into());
                    continue;
                }
            };
            output.put(bits, site.size.into());
        }
        output.bytes.extend_from_slice(&self.bytes[copied..]);
        output.bytes
    }

    fn put_no_ops(&mut self, mut size: usize) {
        /// The recommended no-op of each length from 1 to 8, first byte lowest.
        const NO_OPS: [u64; 8] = [
            0x90,
            0x9066,
            0x1F0F,
            0x40_1F0F,
            0x44_1F0F,
            0x441F_0F66,
            0x80_1F0F,
            0x84_1F0F,
        ];
        while size > 0 {
            let length = size.min(NO_OPS.len());
            self.put(NO_OPS[length - 1], length);
            size -= length;
        }
    }
}
