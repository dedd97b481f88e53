//! Scoring a slot's candidates under several metrics at once.

use crate::score::fmis::{Described, Pair, Params, Triplet};
use crate::score::{Analysis, Key, Metric, Score, Scorer};
use crate::vision::Picture;

/// The scorer that a [`Panel`] for these metrics needs.
pub(super) fn scorer_for(metrics: &[Metric], params: Params) -> Scorer {
    Scorer::new(if let [only] = metrics { *only } else { Metric::Coherence }, params)
}

/// Judges the candidates of one slot. The whole FMIS family shares one description of each picture.
pub(super) struct Panel<'a> {
    scorer: &'a Scorer,
    analysis: &'a Analysis,
    keys: [Key<'a>; 2],
    /// A and C and their matches, unless the scorer's own metric is the only one wanted.
    family: Option<([Described; 2], Pair)>,
}

/// What a [`Panel`] made of one candidate.
pub(super) struct Marks {
    metric: Metric,
    score: Score,
    triplet: Option<Triplet>,
}

impl<'a> Panel<'a> {
    /// `scorer` comes from [`scorer_for`] with the same `metrics`.
    pub fn new(scorer: &'a Scorer, analysis: &'a Analysis, keys: [Key<'a>; 2], metrics: &[Metric]) -> Self {
        let family = metrics.iter().any(|&metric| metric != scorer.metric()).then(|| {
            let [a, c] = keys.map(|key| Described::new(key.picture.luma));
            let pair = Pair::new(&a, &c);
            ([a, c], pair)
        });
        Self { scorer, analysis, keys, family }
    }

    pub fn mark(&self, b: Picture) -> Marks {
        Marks {
            metric: self.scorer.metric(),
            score: self.scorer.score(self.analysis, self.keys[0], b, self.keys[1], 0.5).score,
            triplet: self.family.as_ref().map(|([a, c], pair)| pair.triplet(a, &Described::new(b.luma), c)),
        }
    }
}

impl Marks {
    /// The score under one of the panel's metrics.
    pub fn under(&self, metric: Metric, params: Params) -> Score {
        match &self.triplet {
            Some(triplet) if metric != self.metric => {
                Score { frozen: self.score.frozen, ..triplet.score(metric, params) }
            }
            _ => self.score.clone(),
        }
    }
}
