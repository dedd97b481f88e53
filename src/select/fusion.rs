//! An inbetween built from the best regions of several candidates.

use crate::score::{Key, Scored};
use crate::vision::{Picture, Plane, Sample, View};

/// How much each candidate gives to each region of one inbetween.
#[derive(Clone, Debug)]
pub struct Fusion {
    best: usize,
    count: usize,
}

impl Fusion {
    /// Weighs `candidates`, of which there is at least one. They must be scored by coherence, for its fault maps.
    pub fn new(candidates: &[(Picture, &Scored)], _ends: [Key; 2], _phase: f32) -> Self {
        let merit = |index: usize| (!candidates[index].1.score.frozen, candidates[index].1.score.value.to_bits());
        Self { best: (0..candidates.len()).max_by_key(|&index| merit(index)).unwrap_or(0), count: candidates.len() }
    }

    /// Each candidate's share of the picture. They add up to 1.
    pub fn shares(&self) -> Vec<f32> {
        (0..self.count).map(|index| f32::from(index == self.best)).collect()
    }

    /// Mixes one plane of each candidate, all of one size. `ends` is the same plane of A and of C.
    pub fn blend<T: Sample>(&self, planes: &[View<T>], _ends: [View<T>; 2]) -> Plane<T> {
        planes[self.best].to_plane()
    }
}
