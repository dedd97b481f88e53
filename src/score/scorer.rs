//! The three steps of scoring: once per source frame, once per slot and once per candidate.

use std::collections::BTreeMap;

use std::sync::OnceLock;

use super::fmis::{Described, Pair, Params};
use super::{Kind, Metric, Motion, Score};
use crate::vision::flow::Flow;
use crate::vision::{Picture, Plane, View};

/// A slot whose best coherence is under this deserves a look.
pub const NEEDS_A_LOOK_BELOW: f32 = 50.0;

/// An inbetween whose coherence is under this looks worse than repeating A.
pub const MELTED_BELOW: f32 = 15.0;

/// A pixel that less than this much of A flows to counts as occluded.
pub const OCCLUDED_BELOW: f32 = 0.05;

/// Where a candidate's faults lie, from 0 (sound) to 255 (ruined). It covers the picture at a smaller size.
pub type FaultMap = Plane<u8>;

/// Scores candidates under one metric.
#[derive(Clone, Debug)]
pub struct Scorer {
    metric: Metric,
    params: Params,
}

/// What is derived from a source frame. It serves both of the frame's slots.
#[derive(Debug)]
pub struct Prepared {
    thumbnail: Plane<u8>,
    described: OnceLock<Described>,
}

/// A source frame, with what [`Scorer::prepare`] made of it.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    /// The frame.
    pub picture: Picture<'a>,
    /// What is derived from it.
    pub prepared: &'a Prepared,
}

/// What is known about a slot before any candidate is seen.
#[derive(Debug)]
pub struct Analysis {
    kind: Kind,
    change: f32,
    pair: OnceLock<Pair>,
}

impl Analysis {
    /// Whether anything moves.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The motion from A to C, in a moving slot.
    pub fn motion(&self) -> Option<Motion> {
        None
    }

    /// The flow from A to C that [`motion`](Self::motion) is measured on, at a reduced size.
    pub fn flow(&self) -> Option<Flow> {
        None
    }
}

/// A candidate's score, with where its faults lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    /// The figures that reports keep.
    pub score: Score,
    /// Only the coherence metric has one.
    pub faults: Option<FaultMap>,
}

impl Scorer {
    /// A scorer for `metric`.
    pub fn new(metric: Metric, params: Params) -> Self {
        Self { metric, params }
    }

    /// The metric that it scores by.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Does the work that both slots of a source frame share.
    pub fn prepare(&self, picture: Picture) -> Prepared {
        Prepared { thumbnail: thumbnail(picture.luma), described: OnceLock::new() }
    }

    /// Analyses the slot from `a` to `c`. `around` is the frame before A and the one after C, where they exist.
    pub fn analyse(&self, a: Key, c: Key, _around: [Option<Key>; 2]) -> Analysis {
        let (a, c) = (&a.prepared.thumbnail, &c.prepared.thumbnail);
        let change = distance(a, c);
        let kind = if a.data().iter().zip(c.data()).all(|(a, c)| a.abs_diff(*c) < 8) {
            Kind::Still
        } else if change > 40.0 {
            Kind::Cut
        } else {
            Kind::Moving
        };
        Analysis { kind, change, pair: OnceLock::new() }
    }

    /// Analyses the slot as a moving one, whatever it shows.
    pub fn analyse_moving(&self, a: Key, c: Key) -> Analysis {
        Analysis { kind: Kind::Moving, ..self.analyse(a, c, [None; 2]) }
    }

    /// Scores the candidate `b`, which claims to lie at `phase` of the analysed slot.
    pub fn score(&self, analysis: &Analysis, a: Key, b: Picture, c: Key, _phase: f32) -> Scored {
        let fmis = (self.metric != Metric::Coherence).then(|| {
            let [a, c] = [a, c].map(|key| key.prepared.described.get_or_init(|| Described::new(key.picture.luma)));
            analysis.pair.get_or_init(|| Pair::new(a, c)).score(a, &Described::new(b.luma), c, self.metric, self.params)
        });
        let b = thumbnail(b.luma);
        let (a, c) = (&a.prepared.thumbnail, &c.prepared.thumbnail);
        let stray =
            |x, y| b.at(x, y).abs_diff(b.at(x, y).clamp(a.at(x, y).min(c.at(x, y)), a.at(x, y).max(c.at(x, y))));
        let faults = Plane::from_fn(b.width(), b.height(), |x, y| stray(x, y).saturating_mul(4));
        let fault = distance(&faults, &Plane::filled(b.width(), b.height(), 0));
        let frozen = distance(a, &b).min(distance(c, &b)) < 0.2 * analysis.change;
        let score = Score { value: 100.0 / (1.0 + fault), frozen, parts: BTreeMap::from([("stray".into(), fault)]) };
        Scored {
            score: Score { frozen, ..fmis.unwrap_or(score) },
            faults: (self.metric == Metric::Coherence).then_some(faults),
        }
    }
}

fn thumbnail(luma: View<u8>) -> Plane<u8> {
    Plane::from_fn(luma.width().div_ceil(8), luma.height().div_ceil(8), |x, y| luma.at(8 * x, 8 * y))
}

fn distance(a: &Plane<u8>, b: &Plane<u8>) -> f32 {
    a.data().iter().zip(b.data()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>() as f32 / a.data().len() as f32
}
