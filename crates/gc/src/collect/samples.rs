//! Samples of what was allocated, from which the embedder learns which objects live long.

use super::Liveness;
use crate::cage::Cage;
use crate::space::{Span, objects_in};
use crate::{Generation, ObjectModel, Roots};

const MOST_SPANS: usize = 64;
const OBJECTS_PER_SPAN: usize = 16;

/// Objects, each with its shape, which a collection may overwrite.
#[derive(Default)]
pub(super) struct Samples(Vec<(u32, u32)>);

impl Samples {
    pub fn take<'a, M: ObjectModel>(cage: Cage, spans: impl Iterator<Item = &'a Span>) -> Self {
        let (count, _) = spans.size_hint();
        let spans = spans.step_by(1 + count / MOST_SPANS);
        let objects =
            spans.flat_map(|span| objects_in::<M>(cage, span.clone()).take(OBJECTS_PER_SPAN));
        Self(
            objects
                .map(|object| (object.start, cage.load(object.start)))
                .collect(),
        )
    }

    pub fn report(self, generation: Generation, liveness: &Liveness, roots: &mut impl Roots) {
        for (object, shape) in self.0 {
            roots.sampled(shape, generation, liveness.locate(object).is_some());
        }
    }
}
