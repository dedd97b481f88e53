//! The three steps of scoring: once per source frame, once per slot and once per candidate.

use std::collections::BTreeMap;

use std::sync::OnceLock;

use super::change::Change;
use super::cut::is_cut;
use super::fmis::{Described, Pair, Params};
use super::reduced::Reduced;
use super::{Kind, Metric, Motion, Score};
use crate::vision::flow::{Flow, Preset, Search};
use crate::vision::{Picture, Plane};

/// A slot whose best coherence is under this deserves a look.
pub const NEEDS_A_LOOK_BELOW: f32 = 50.0;

/// An inbetween whose coherence is under this looks worse than repeating A.
pub const MELTED_BELOW: f32 = 15.0;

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
    reduced: Reduced,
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
    change: Change,
    flow: Option<(Flow, Motion)>,
    pair: OnceLock<Pair>,
}

impl Analysis {
    /// Whether anything moves.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The motion from A to C, in a moving slot.
    pub fn motion(&self) -> Option<Motion> {
        self.flow.as_ref().map(|(_, motion)| *motion)
    }

    /// The flow from A to C that [`motion`](Self::motion) is measured on, at a reduced size.
    pub fn flow(&self) -> Option<Flow> {
        self.flow.as_ref().map(|(flow, _)| flow.clone())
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
        Prepared { reduced: Reduced::new(picture), described: OnceLock::new() }
    }

    /// Analyses the slot from `a` to `c`. `around` is the frame before A and the one after C, where they exist.
    pub fn analyse(&self, a: Key, c: Key, around: [Option<Key>; 2]) -> Analysis {
        let (from, to) = (&a.prepared.reduced, &c.prepared.reduced);
        let change = Change::new(from, to);
        let kind = if change.is_still(from, to) {
            Kind::Still
        } else if change.area() > 0.02 && is_cut(from, to, around.map(|key| Some(&key?.prepared.reduced))) {
            Kind::Cut
        } else {
            Kind::Moving
        };
        self.analysis(kind, change, a, c)
    }

    /// Analyses the slot as a moving one, whatever it shows.
    pub fn analyse_moving(&self, a: Key, c: Key) -> Analysis {
        self.analysis(Kind::Moving, Change::new(&a.prepared.reduced, &c.prepared.reduced), a, c)
    }

    fn analysis(&self, kind: Kind, change: Change, a: Key, c: Key) -> Analysis {
        let flow = (kind == Kind::Moving).then(|| {
            let flow = Search { preset: Preset::Thorough, level: 2 }
                .between(&a.prepared.reduced.pyramid, &c.prepared.reduced.pyramid);
            let motion = Motion::of(&flow);
            (flow, motion)
        });
        Analysis { kind, change, flow, pair: OnceLock::new() }
    }

    /// Scores the candidate `b`, which claims to lie at `phase` of the analysed slot.
    pub fn score(&self, analysis: &Analysis, a: Key, b: Picture, c: Key, phase: f32) -> Scored {
        let fmis = (self.metric != Metric::Coherence).then(|| {
            let [a, c] = [a, c].map(|key| key.prepared.described.get_or_init(|| Described::new(key.picture.luma)));
            analysis.pair.get_or_init(|| Pair::new(a, c)).score(a, &Described::new(b.luma), c, self.metric, self.params)
        });
        let (a, b, c) = (&a.prepared.reduced, &Reduced::new(b), &c.prepared.reduced);
        let frozen = analysis.change.is_frozen([a, b, c], phase);
        let search = Search { preset: Preset::Fast, level: 1 };
        let [a, c] = [a, c].map(|end| search.between(&b.pyramid, &end.pyramid).warp(end.pyramid.level(1)));
        let [error] = super::maps::cell_means::<4, _, _, _>([a.view(), b.pyramid.level(1), c.view()], |[a, b, c]| {
            [(a - b).abs() + (c - b).abs()]
        });
        let fault = super::maps::mean(&error);
        let score = Score { value: 1000.0 / (10.0 + fault), frozen, parts: BTreeMap::from([("stray".into(), fault)]) };
        let faults = (self.metric == Metric::Coherence).then(|| error.view().map(|error| (4.0 * error) as u8));
        Scored { score: Score { frozen, ..fmis.unwrap_or(score) }, faults }
    }
}
