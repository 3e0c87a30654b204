//! What the assemblers of all CPUs have in common: labels, alignment and data.

use crate::buffer::{Buffer, Cpu, SiteKind};
use crate::{Assembled, CODE_ALIGNMENT, Label};

/// Encodes instructions exactly as asked. Each CPU's module adds a method for each form.
#[derive(Debug, Default)]
pub struct Encoder<C: Cpu> {
    pub(crate) buffer: Buffer<C>,
}

impl<C: Cpu> Encoder<C> {
    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.buffer.new_label()
    }

    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.buffer.bind(label);
    }

    /// Resolves labels and shortens jumps. A third round would find next to nothing.
    pub fn finish(self) -> Assembled {
        self.buffer.finish(2)
    }
}

/// A macro assembler. Each CPU's module adds the same operations to it.
#[derive(Debug)]
pub struct Assembler<C: Cpu> {
    pub(crate) encoder: Encoder<C>,
    pub(crate) features: C::Features,
    /// Whether a push or a pop is waiting for its partner.
    pub(crate) is_pair_open: bool,
}

impl<C: Cpu> Assembler<C> {
    pub fn new(features: C::Features) -> Self {
        Self::with_capacity(features, 1024)
    }

    /// Starts with room for `bytes` of code.
    pub fn with_capacity(features: C::Features, bytes: usize) -> Self {
        let mut encoder = Encoder::default();
        encoder.buffer.bytes.reserve(bytes);
        Self {
            encoder,
            features,
            is_pair_open: false,
        }
    }

    pub fn features(&self) -> C::Features {
        self.features
    }

    /// An upper bound on the size so far. It is no position: those are labels.
    #[inline]
    pub fn size_bound(&self) -> usize {
        self.encoder.buffer.bytes.len()
    }

    /// Resolves labels, shortens jumps, and drops jumps to the next instruction.
    ///
    /// # Panics
    /// If a label was used but never bound.
    pub fn finish(self) -> Assembled {
        self.encoder.finish()
    }

    /// As [`Self::finish`], but every jump keeps its full size.
    pub fn finish_without_shortening(self) -> Assembled {
        self.encoder.buffer.finish(0)
    }

    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.encoder.new_label()
    }

    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.check_pairs();
        self.encoder.bind(label);
    }

    /// A new label, bound here. Right after a call, it is the return address.
    #[inline]
    pub fn here(&mut self) -> Label {
        let label = self.new_label();
        self.bind(label);
        label
    }

    #[inline]
    pub fn is_bound(&self, label: Label) -> bool {
        self.encoder.buffer.is_bound(label)
    }

    /// Pads with no-ops to a power of two, at most 128, from the start of the code. Installed code
    /// starts at a multiple of [`CODE_ALIGNMENT`].
    pub fn align(&mut self, alignment: usize) {
        assert!(alignment.is_power_of_two() && alignment <= 4 * CODE_ALIGNMENT);
        self.encoder
            .buffer
            .put_site(SiteKind::Padding(alignment as u8));
    }

    /// Emits bytes, and then zeros up to where an instruction may start.
    pub fn data(&mut self, bytes: &[u8]) {
        let code = &mut self.encoder.buffer.bytes;
        code.extend_from_slice(bytes);
        code.resize(
            code.len().next_multiple_of(C::INSTRUCTION_ALIGNMENT.into()),
            0,
        );
    }

    /// Emits `label - base` as 32 bits of data.
    pub fn data_distance(&mut self, label: Label, base: Label) {
        self.encoder
            .buffer
            .put_site(SiteKind::Distance(label, base));
    }

    /// Emits the data of a table for `jump_through_table`, and binds `table` to it.
    pub fn jump_table(&mut self, table: Label, targets: &[Label]) {
        self.align(4);
        self.bind(table);
        for &target in targets {
            self.data_distance(target, table);
        }
    }

    /// Even a CPU that could push singly checks this, so that its tests speak for the others.
    #[inline]
    #[track_caller]
    pub(crate) fn check_pairs(&self) {
        debug_assert!(!self.is_pair_open, "pushes and pops come in pairs");
    }
}
