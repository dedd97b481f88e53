//! Which candidate goes into the output.

use crate::score::{Kind, Metric, Score};

/// A pick depends on its own slot and on at most this many slots before it.
pub const MEMORY: usize = 32;

/// Picks a candidate for each inbetween, fed in order.
#[derive(Clone, Debug)]
pub struct Selector {}

impl Selector {
    /// A selector among `renders` renders that are scored by `metric`.
    pub fn new(_renders: usize, _metric: Metric) -> Self {
        Self {}
    }

    /// The index of the pick among `scores`, which has an entry per render. None means that A is repeated.
    ///
    /// Call it once per inbetween, in cuts and still slots too.
    pub fn pick(&mut self, _slot: u64, kind: Kind, scores: &[Option<&Score>]) -> Option<usize> {
        let offered = scores.iter().enumerate().filter_map(|(index, score)| Some((index, (*score)?)));
        let best = offered.max_by(|(_, x), (_, y)| y.frozen.cmp(&x.frozen).then(x.value.total_cmp(&y.value)));
        best.filter(|_| kind == Kind::Moving).map(|(index, _)| index)
    }
}
