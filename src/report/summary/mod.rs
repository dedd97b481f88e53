//! What a whole run comes to.

pub(super) mod display;
mod tally;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::score::{Difficulty, Metric};

pub(super) use tally::Tally;

/// The totals of a run. It displays as the terminal's closing summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// What the scores measure.
    pub metric: Metric,
    /// The renders' names, in the order of every [`Group::renders`]. A standby that was never used is left out.
    pub renders: Vec<String>,
    /// The number of slots.
    pub slots: u64,
    /// How many are cuts.
    pub cuts: u64,
    /// How many are still.
    pub stills: u64,
    /// The number of moving slots with a poor pick, a frozen one, or none.
    pub need_a_look: u64,
    /// The worst inbetween of a moving slot; none where nothing was scored.
    pub lowest: Option<Lowest>,
    /// The render to keep if there could be only one; none where nothing was scored.
    pub best: Option<Best>,
    /// Every moving slot.
    pub overall: Group,
    /// The moving slots of each difficulty that occurs.
    pub by_difficulty: BTreeMap<Difficulty, Group>,
    /// The moving slots of each shot.
    pub by_shot: Vec<Shot>,
}

/// The lowest [`super::InbetweenReport::outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lowest {
    /// The first slot that has it.
    pub slot: u64,
    /// The score.
    pub score: f32,
}

/// The render that falls least short of the picks, among those that cover most of the clip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    /// Its index.
    pub render: usize,
    /// How much higher the picks score on average, where it has a score.
    pub gain: f64,
}

/// The figures of a set of inbetweens in moving slots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The size of the set.
    pub inbetweens: u64,
    /// How many of them repeat A, because nothing was picked.
    pub repeats: u64,
    /// The picks' scores.
    pub picks: Option<Stats>,
    /// One per render.
    pub renders: Vec<RenderStats>,
}

/// How one render did in a [`Group`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenderStats {
    /// How often it was picked.
    pub wins: u64,
    /// How often it merely copied A or C.
    pub frozen: u64,
    /// Its scores; none where it has none.
    pub scores: Option<Stats>,
    /// Its mean share of the fused inbetweens; none without fusion.
    pub share: Option<f64>,
}

/// Some scores in brief.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    /// How many there are.
    pub count: u64,
    /// Their mean.
    pub mean: f64,
    /// Their 5th percentile, by nearest rank, to one decimal.
    pub low: f64,
}

/// The slots up to and including a cut, or the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// Its first slot.
    pub first_slot: u64,
    /// Its last slot.
    pub last_slot: u64,
    /// Its moving slots.
    #[serde(flatten)]
    pub group: Group,
}
