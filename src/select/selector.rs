//! Which candidate goes into the output.
//!
//! Renders differ in texture, so hopping between them on near ties flickers. Under coherence a candidate therefore
//! gains a little for its render's record in the shot, and for being the render in use. Both gains are bounded, so
//! one ruined frame loses at once.

use std::collections::VecDeque;

use crate::score::coherence::penalty;
use crate::score::{Kind, Metric, Score};

/// A pick depends on its own slot and on at most this many slots before it.
pub const MEMORY: usize = 24;

/// Each inbetween counts this much less in a render's record than the next.
const FORGETTING: f32 = 0.8;
/// In penalty, as all below: no single inbetween weighs more than this on a record.
const GRUDGE: f32 = 3.0;
/// How much a render's record counts beside its present candidate.
const RECORD: f32 = 0.25;
/// The head start of the render in use.
const LOYALTY: f32 = 0.35;

/// Picks a candidate for each inbetween, fed in order.
#[derive(Clone, Debug)]
pub struct Selector {
    renders: usize,
    steady: bool,
    /// The shot's latest inbetweens: their slot, and the penalty of each render that could be picked.
    history: VecDeque<(u64, Vec<Option<f32>>)>,
}

impl Selector {
    /// A selector among `renders` renders that are scored by `metric`.
    pub fn new(renders: usize, metric: Metric) -> Self {
        Self { renders, steady: metric == Metric::Coherence, history: VecDeque::new() }
    }

    /// The index of the pick among `scores`, which has an entry per render. None means that A is repeated.
    ///
    /// Call it once per inbetween, in cuts and still slots too.
    pub fn pick(&mut self, slot: u64, kind: Kind, scores: &[Option<&Score>]) -> Option<usize> {
        match kind {
            Kind::Moving => {}
            Kind::Still => return None,
            Kind::Cut => {
                self.history.clear();
                return None;
            }
        }
        let any_moves = scores.iter().flatten().any(|score| !score.frozen);
        let values =
            scores.iter().map(|score| score.filter(|score| !(score.frozen && any_moves)).map(|score| score.value));
        if !self.steady {
            return lowest(values.map(|value| Some(-value?)));
        }
        self.history.retain(|&(earlier, _)| earlier + MEMORY as u64 >= slot);
        self.history.push_back((slot, values.map(|value| value.map(penalty)).collect()));
        self.replay()
    }

    /// Picks through the whole history from a blank start, so that nothing older can reach the last pick.
    fn replay(&self) -> Option<usize> {
        let mut records = vec![0.0; self.renders];
        let (mut in_use, mut pick) = (None, None);
        for (_, penalties) in &self.history {
            pick = lowest(penalties.iter().zip(&records).enumerate().map(|(render, (penalty, record))| {
                Some((*penalty)? + RECORD * record - if in_use == Some(render) { LOYALTY } else { 0.0 })
            }));
            in_use = pick.or(in_use);
            let best = penalties.iter().flatten().copied().fold(f32::INFINITY, f32::min);
            for (record, penalty) in records.iter_mut().zip(penalties) {
                if let Some(penalty) = penalty {
                    *record = FORGETTING * *record + (1.0 - FORGETTING) * (penalty - best).min(GRUDGE);
                }
            }
        }
        pick
    }
}

/// The index of the lowest cost, the first of equals.
fn lowest(costs: impl Iterator<Item = Option<f32>>) -> Option<usize> {
    let offered = costs.enumerate().filter_map(|(index, cost)| Some((index, cost?)));
    offered.min_by(|(_, x), (_, y)| x.total_cmp(y)).map(|(index, _)| index)
}
