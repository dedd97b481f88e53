//! What a run found, slot by slot.

use serde::{Deserialize, Serialize};

use crate::score::{Difficulty, Kind, Metric, Motion, NEEDS_A_LOOK_BELOW, Score};

/// What is known about a run before its first slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The original video.
    pub source: InputInfo,
    /// The renders, in the order of every [`InbetweenReport::candidates`].
    pub renders: Vec<InputInfo>,
    /// What the scores measure.
    pub metric: Metric,
    /// The source's width in pixels.
    pub width: usize,
    /// The source's height in pixels.
    pub height: usize,
    /// Whether inbetweens are built from regions of several candidates.
    pub fused: bool,
}

/// One input of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputInfo {
    /// Unique among the run's renders.
    pub name: String,
    /// As the user gave it; empty for the built-in inbetweener.
    pub path: String,
    /// A short hash of the content, which ties saved picks to it. A pipe has none.
    pub fingerprint: Option<String>,
    /// Whether it only fills in for the other renders. Reports show it only where it is scored or picked.
    #[serde(default)]
    pub standby: bool,
}

/// The gap between two source frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotReport {
    /// The index of A among the source's frames.
    pub slot: u64,
    /// Whether anything moves.
    pub kind: Kind,
    /// Measured in moving slots only.
    pub motion: Option<Motion>,
    /// The output's frames in this slot, by rising phase.
    pub inbetweens: Vec<InbetweenReport>,
}

/// One output frame between A and C.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InbetweenReport {
    /// Where it lies in the slot, between 0 and 1.
    pub phase: f64,
    /// Its time in the output, in seconds.
    pub time: f64,
    /// The index of the picked candidate; none where the output repeats A.
    pub picked: Option<usize>,
    /// One per render.
    pub candidates: Vec<CandidateReport>,
}

/// What one render offered for an inbetween.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CandidateReport {
    /// The index among the render's decoded frames; none where it has no frame here.
    pub render_frame: Option<u64>,
    /// None where nothing was scored.
    pub score: Option<Score>,
    /// Its share of a fused inbetween, from 0 to 1.
    pub share: Option<f32>,
}

impl InputInfo {
    /// The fingerprint as tables hold it. The prefix stops a spreadsheet from reading it as a number.
    pub(super) fn id(&self) -> Option<String> {
        self.fingerprint.as_ref().map(|fingerprint| format!("id-{}", fingerprint.to_lowercase()))
    }
}

impl InbetweenReport {
    /// The pick's score or, where A is repeated instead, the best that was offered.
    pub fn outcome(&self) -> Option<f32> {
        match self.picked {
            Some(picked) => Some(self.candidates.get(picked)?.score.as_ref()?.value),
            None => self.contenders().first().copied(),
        }
    }

    /// Whether the candidate with this index is scored or picked.
    pub(super) fn uses(&self, render: usize) -> bool {
        self.picked == Some(render) || self.candidates.get(render).is_some_and(|candidate| candidate.score.is_some())
    }

    /// The scores of the candidates that move, best first.
    pub(super) fn contenders(&self) -> Vec<f32> {
        let scores = self.candidates.iter().filter_map(|candidate| candidate.score.as_ref());
        let mut values: Vec<_> = scores.filter(|score| !score.frozen).map(|score| score.value).collect();
        values.sort_by(|a, b| b.total_cmp(a));
        values
    }

    /// Whether a moving slot got a poor inbetween here, a frozen one, or none.
    pub(super) fn needs_a_look(&self, metric: Metric) -> bool {
        let Some(pick) = self.picked.and_then(|picked| self.candidates.get(picked)) else { return true };
        pick.score.as_ref().is_some_and(|score| score.frozen || look_below(metric).is_some_and(|low| score.value < low))
    }
}

/// The score under which a pick needs a look. Only coherence has a fixed scale.
pub(super) fn look_below(metric: Metric) -> Option<f32> {
    (metric == Metric::Coherence).then_some(NEEDS_A_LOOK_BELOW)
}

/// The word for a kind in tables.
pub(crate) fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Moving => "moving",
        Kind::Still => "still",
        Kind::Cut => "cut",
    }
}

/// The word for a difficulty in tables.
pub(crate) fn difficulty_name(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "easy",
        Difficulty::Medium => "medium",
        Difficulty::Hard => "hard",
    }
}
