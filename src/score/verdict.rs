//! What scoring says. Reports store these types, so their serialised form is part of the format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// How candidates are scored. Higher is better under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// Agreement with both neighbours along the motion, from 0 to 100
    #[default]
    Coherence,
    /// Keypoints that match the neighbours' keypoints
    Fmis,
    /// FMIS without matches that lie far apart
    DaFmis,
    /// FMIS with a bonus for sharpness
    BaFmis,
    /// FMIS with both the distance filter and the sharpness bonus
    BdaFmis,
}

impl Metric {
    /// Every metric, the default first.
    pub const ALL: [Self; 5] = [Self::Coherence, Self::Fmis, Self::DaFmis, Self::BaFmis, Self::BdaFmis];

    /// The name used on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Coherence => "coherence",
            Self::Fmis => "fmis",
            Self::DaFmis => "da-fmis",
            Self::BaFmis => "ba-fmis",
            Self::BdaFmis => "bda-fmis",
        }
    }
}

/// What a slot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Something moves between A and C.
    Moving,
    /// A and C show the same picture.
    Still,
    /// A and C belong to different shots.
    Cut,
}

/// How hard a slot is to interpolate, by the rule of the ATD-12K data set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    /// Little motion, or even motion that hides little.
    Easy,
    /// Between the two.
    Medium,
    /// Large motion that hides much.
    Hard,
}

/// The flow from A to C, in pixels of a 960×540 picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// Mean length of the flow.
    pub mean: f32,
    /// Standard deviation of its length.
    pub deviation: f32,
    /// Share of the picture that nothing in A flows to.
    pub occlusion: f32,
    /// The level that these figures give.
    pub difficulty: Difficulty,
}

/// One candidate's score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The metric's value.
    pub value: f32,
    /// Whether the candidate merely copies A or C.
    pub frozen: bool,
    /// The named figures that `value` is made of.
    pub parts: BTreeMap<Cow<'static, str>, f32>,
}
