//! Gives a fused inbetween back the detail that A and C have.
//!
//! Every render has been warped and encoded once more than the source. Where A and C, laid on the mix, both agree
//! with it, they show the same thing with less of that loss.

use crate::score::Key;
use crate::score::coherence::CANDIDATE_SEARCH;
use crate::vision::filter::resize;
use crate::vision::flow::Flow;
use crate::vision::maps::{Map, cell_means, combine, spread, square};
use crate::vision::{Pyramid, Sample, View};

/// The most of a pixel that comes from A and C.
const STRENGTH: f32 = 0.75;
/// A and C give half of that where their squared differences to the mix add up to this, in 8-bit codes.
const AGREEMENT: f32 = 60.0;
/// Candidates that differ by a mean square well under this are the same picture, which is left as it is.
const IDENTICAL: f32 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct Restorer {
    /// From the inbetween to A and to C.
    flows: [Flow; 2],
    /// From 0 where all candidates are identical to [`STRENGTH`].
    strength: Map,
    phase: f32,
}

impl Restorer {
    /// `draft` is the mix of `candidates`. All are lumas at the working size.
    pub fn new(draft: View<u8>, candidates: &[View<u8>], ends: [Key; 2], phase: f32) -> Self {
        let pyramid = Pyramid::new(draft, 0);
        let flows = ends.map(|end| CANDIDATE_SEARCH.between(&pyramid, &end.prepared.reduced.pyramid));
        let differences = candidates.iter().map(|&candidate| {
            let [difference] = cell_means::<8, _, _, _>([draft, candidate], |[draft, own]| [square(draft - own)]);
            difference
        });
        let widest = differences.reduce(|x, y| combine([&x, &y], |[x, y]| x.max(y))).expect("there is a candidate");
        let strength = combine([&spread(&widest, 3)], |[difference]| STRENGTH * difference / (difference + IDENTICAL));
        Self { flows, strength, phase }
    }

    /// Each plane is judged by itself: colour or alpha may move where the luma shows nothing.
    pub fn restore<T: Sample>(&self, mix: &Map, ends: [View<T>; 2], max: u32) -> Map {
        let [a, c] = [0, 1].map(|end| self.flows[end].warp_sharp(ends[end]));
        let [error] =
            cell_means::<4, _, _, _>([&a, mix, &c].map(Map::view), |[a, b, c]| [square(a - b) + square(c - b)]);
        let agreement = AGREEMENT * square(max as f32 / 255.0);
        let strength = resize(self.strength.view(), error.width(), error.height(), 1.0);
        let trust =
            combine([&spread(&error, 3), &strength], |[error, strength]| strength / (1.0 + square(error / agreement)));
        let trust = resize(trust.view(), mix.width(), mix.height(), 1.0);
        combine([&a, mix, &c, &trust], |[a, b, c, trust]| b + trust * (a + (c - a) * self.phase - b))
    }
}
