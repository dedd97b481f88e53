//! The three steps of scoring: once per source frame, once per slot and once per candidate.

use std::sync::OnceLock;

use super::change::Change;
use super::coherence::{self, Terms};
use super::cut::is_cut;
use super::fmis::{Described, Pair, Params};
use super::reduced::Reduced;
use super::{Kind, Metric, Motion, Score};
use crate::vision::flow::{Flow, Preset, Search};
use crate::vision::maps::Map;
use crate::vision::{Picture, Plane};

/// A slot in which less than this share of the picture changes is never a cut.
const SMALLEST_CUT: f32 = 0.02;
/// Difficulty is measured on this flow under every metric.
const MOTION_SEARCH: Search = Search { preset: Preset::Balanced, level: 2 };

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
    pub(crate) reduced: Reduced,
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

impl<'a> Key<'a> {
    fn reduced(self) -> &'a Reduced {
        &self.prepared.reduced
    }

    fn described(self) -> &'a Described {
        self.prepared.described.get_or_init(|| Described::new(self.picture.luma))
    }
}

/// What is known about a slot before any candidate is seen.
#[derive(Debug)]
pub struct Analysis {
    kind: Kind,
    change: Change,
    flow: Option<Flow>,
    coherence: coherence::Slot,
    pair: OnceLock<Pair>,
}

impl Analysis {
    fn new(kind: Kind, change: Change, a: Key, c: Key) -> Self {
        let flow = (kind == Kind::Moving).then(|| MOTION_SEARCH.between(&a.reduced().pyramid, &c.reduced().pyramid));
        Self { kind, change, flow, coherence: coherence::Slot::default(), pair: OnceLock::new() }
    }

    /// Whether anything moves.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The motion from A to C, in a moving slot.
    pub fn motion(&self) -> Option<Motion> {
        self.flow.as_ref().map(Motion::of)
    }

    /// The flow from A to C that [`motion`](Self::motion) is measured on, at a reduced size.
    pub fn flow(&self) -> Option<Flow> {
        self.flow.clone()
    }
}

/// A candidate's score, with where its faults lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    /// The figures that reports keep.
    pub score: Score,
    /// Only the coherence metric has one.
    pub faults: Option<FaultMap>,
    /// The measures behind a coherence score, before they are weighed.
    pub terms: Option<Terms>,
    /// What fusion weighs its regions by.
    pub(crate) doubt: Option<Map>,
}

impl Scorer {
    /// A scorer for `metric`. Only the FMIS metrics use `params`.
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
        let (from, to) = (a.reduced(), c.reduced());
        let change = Change::new(from, to);
        let kind = if change.is_still(from, to) {
            Kind::Still
        } else if change.area() >= SMALLEST_CUT && is_cut(from, to, around.map(|key| key.map(Key::reduced))) {
            Kind::Cut
        } else {
            Kind::Moving
        };
        Analysis::new(kind, change, a, c)
    }

    /// Analyses the slot as a moving one, whatever it shows.
    pub fn analyse_moving(&self, a: Key, c: Key) -> Analysis {
        Analysis::new(Kind::Moving, Change::new(a.reduced(), c.reduced()), a, c)
    }

    /// Scores the candidate `b`, which has the source's size and claims to lie at `phase` of the analysed slot.
    pub fn score(&self, analysis: &Analysis, a: Key, b: Picture, c: Key, phase: f32) -> Scored {
        let frames = [a.reduced(), &Reduced::new(b), c.reduced()];
        let frozen = analysis.change.is_frozen(frames, phase);
        if self.metric == Metric::Coherence {
            let findings = analysis.coherence.measure(frames, phase);
            let (terms, faults, doubt) = (findings.terms(), findings.fault_map(), findings.doubt());
            return Scored { score: terms.score(frozen), faults: Some(faults), terms: Some(terms), doubt: Some(doubt) };
        }
        let (b, a, c) = (Described::new(b.luma), a.described(), c.described());
        let score = analysis.pair.get_or_init(|| Pair::new(a, c)).score(a, &b, c, self.metric, self.params);
        Scored { score: Score { frozen, ..score }, faults: None, terms: None, doubt: None }
    }
}
