//! The bytes being emitted, and the places in them that depend on where labels end up.
//!
//! Such a *site* is emitted at its largest size and can only shrink. So a jump that is found to
//! reach its target in a short form keeps reaching it whatever else shrinks, and a fixed number of
//! linear rounds is always correct, if not always minimal. No distance is out of range.

use std::fmt::Debug;

use crate::label::{Assembled, Label, UNBOUND};

/// What a buffer needs to know of an instruction set.
pub trait Cpu: Copy + Debug + Default {
    /// Which optional instructions may be used.
    type Features: Copy + Debug;
    /// An instruction that names a label.
    type Reference: Copy + Debug;

    /// Every instruction's offset is a multiple of this.
    const INSTRUCTION_ALIGNMENT: u8;

    fn largest_size(reference: Self::Reference) -> u8;

    /// The size that will do if at most `gap` bytes lie between the site and its label.
    fn size_across(reference: Self::Reference, gap: i64, is_ahead: bool) -> u8;

    /// `distance` is from the start of the site to its label.
    fn put_reference(
        output: &mut Buffer<Self>,
        reference: Self::Reference,
        size: u8,
        distance: i32,
    );

    fn put_no_ops(output: &mut Buffer<Self>, size: usize);
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum SiteKind<C: Cpu> {
    Reference(C::Reference, Label),
    /// Four bytes of data: the first label's offset less the second's.
    Distance(Label, Label),
    /// No-ops up to a multiple of this many bytes.
    Padding(u8),
}

impl<C: Cpu> SiteKind<C> {
    #[inline]
    fn largest_size(self) -> u8 {
        match self {
            Self::Reference(reference, _) => C::largest_size(reference),
            Self::Distance(..) => 4,
            Self::Padding(alignment) => alignment.saturating_sub(C::INSTRUCTION_ALIGNMENT),
        }
    }
}

#[derive(Debug)]
struct Site<C: Cpu> {
    kind: SiteKind<C>,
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
pub struct Buffer<C: Cpu> {
    pub(crate) bytes: Vec<u8>,
    sites: Vec<Site<C>>,
    labels: Vec<Binding>,
}

impl<C: Cpu> Buffer<C> {
    /// Appends the low `count` bytes of `bits`. Writing all eight is one store, whatever the count.
    #[inline(always)]
    pub(crate) fn put(&mut self, bits: u64, count: usize) {
        let end = self.bytes.len() + count;
        self.bytes.extend_from_slice(&bits.to_le_bytes());
        self.bytes.truncate(end);
    }

    #[inline]
    pub(crate) fn put_site(&mut self, kind: SiteKind<C>) {
        let (offset, size) = (self.bytes.len(), kind.largest_size());
        self.sites.push(Site {
            kind,
            offset: offset as u32,
            size,
        });
        match size {
            ..=8 => self.put(0, size.into()),
            _ => self.bytes.resize(offset + usize::from(size), 0),
        }
    }

    #[inline]
    pub(crate) fn new_label(&mut self) -> Label {
        self.labels.push(Binding {
            offset: UNBOUND,
            sites_before: 0,
        });
        Label(self.labels.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn bind(&mut self, label: Label) {
        debug_assert!(!self.is_bound(label), "{label:?} is bound twice");
        self.labels[label.0 as usize] = Binding {
            offset: self.bytes.len() as u32,
            sites_before: self.sites.len() as u32,
        };
    }

    #[inline]
    pub(crate) fn is_bound(&self, label: Label) -> bool {
        self.labels[label.0 as usize].offset != UNBOUND
    }

    pub(crate) fn finish(mut self, shortening_rounds: u32) -> Assembled {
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
            let SiteKind::Reference(reference, label) = site.kind else {
                continue;
            };
            if site.size == 0 {
                continue;
            }
            let binding = self.labels[label.0 as usize];
            let target = i64::from(binding.offset - saved[binding.sites_before as usize]);
            let start = i64::from(site.offset - saved[index]);
            let is_ahead = binding.sites_before as usize > index;
            let gap = match is_ahead {
                true => target - start - i64::from(site.size),
                false => start - target,
            };
            site.size = C::size_across(reference, gap, is_ahead);
        }
    }

    fn write_out(&self, label_offsets: &[u32]) -> Vec<u8> {
        let offset_of = |label: Label| {
            let offset = label_offsets[label.0 as usize];
            assert_ne!(offset, UNBOUND, "{label:?} is used but never bound");
            offset
        };
        let mut output = Self {
            bytes: Vec::with_capacity(self.bytes.len() + 8),
            ..Self::default()
        };
        let mut copied = 0;
        for site in &self.sites {
            output
                .bytes
                .extend_from_slice(&self.bytes[copied..site.offset as usize]);
            copied = site.offset as usize + usize::from(site.kind.largest_size());
            match site.kind {
                SiteKind::Reference(reference, label) => {
                    let distance = offset_of(label) as i32 - output.bytes.len() as i32;
                    C::put_reference(&mut output, reference, site.size, distance);
                }
                SiteKind::Distance(label, base) => {
                    output.put(offset_of(label).wrapping_sub(offset_of(base)).into(), 4);
                }
                SiteKind::Padding(_) => C::put_no_ops(&mut output, site.size.into()),
            }
        }
        output.bytes.extend_from_slice(&self.bytes[copied..]);
        output.bytes
    }
}
