//! Plain means over groups of slots, and over each way of picking.

use std::collections::BTreeMap;

use serde::Serialize;

use super::judged::{Candidate, Judged, Place};
use crate::evaluate::measure::{Measure, Measures};
use crate::score::{Difficulty, Kind};

/// How renders and picks compare with the truth. It displays as tables.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TruthSummary {
    /// The renders' names, in the order of every list of them here.
    pub renders: Vec<String>,
    /// What was measured.
    pub measures: Vec<Measure>,
    /// The groups that have any slot.
    pub groups: Vec<Group>,
    /// None if no metric was asked for or nothing moves.
    pub picking: Option<Picking>,
}

/// Which slots a [`Group`] holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "by", content = "name", rename_all = "lowercase")]
pub enum Grouping {
    /// All but the cuts.
    Overall,
    /// The triplets that have a region of interest, measured within it.
    Roi,
    /// Moving slots of one difficulty.
    Difficulty(Difficulty),
    /// The still slots.
    Still,
    /// The cuts.
    Cut,
    /// Triplets with one motion tag.
    Tag(String),
}

/// Each render's means over some slots.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// Which slots.
    #[serde(flatten)]
    pub grouping: Grouping,
    /// How many.
    pub count: u64,
    /// One per render.
    pub renders: Vec<RenderMeans>,
}

/// One render's means over a group.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RenderMeans {
    /// The slots of the group in which it has a candidate.
    pub count: u64,
    /// Its means over those.
    #[serde(flatten)]
    pub means: Measures,
}

/// The means that each way of picking gives over the moving slots. Where it has no candidate, A is repeated.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Picking {
    /// How many slots move.
    pub count: u64,
    /// By the metric that picks.
    pub metrics: BTreeMap<&'static str, Measures>,
    /// For each measure, the render that is best by it.
    pub best_render: BTreeMap<Measure, String>,
    /// Always that render.
    pub best_single: Measures,
    /// For each measure, the candidate that is best by it in every slot.
    pub perfect: Measures,
    /// No interpolation at all.
    pub repeat: Measures,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sums {
    count: u64,
    /// Each with its own count, since a small region has no SSIM.
    totals: BTreeMap<Measure, (f64, f64)>,
}

impl Sums {
    pub fn add(&mut self, measures: &Measures) {
        self.count += 1;
        for (&measure, value) in measures {
            let (total, count) = self.totals.entry(measure).or_default();
            (*total, *count) = (*total + value, *count + 1.0);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        for (&measure, more) in &other.totals {
            let (total, count) = self.totals.entry(measure).or_default();
            (*total, *count) = (*total + more.0, *count + more.1);
        }
    }

    pub fn means(&self) -> Measures {
        self.totals.iter().map(|(&measure, (total, count))| (measure, total / count)).collect()
    }
}

/// Adds each render's measures, if it has any, to its sums.
pub(super) fn add_each<'a>(
    sums: &mut Vec<Sums>,
    judged: &'a Judged,
    part: impl Fn(Option<&'a Candidate>) -> Option<&'a Measures>,
) {
    sums.resize(judged.candidates.len(), Sums::default());
    for (sums, candidate) in sums.iter_mut().zip(&judged.candidates) {
        part(candidate.as_ref()).into_iter().for_each(|measures| sums.add(measures));
    }
}

#[derive(Default)]
pub(super) struct Tally {
    groups: BTreeMap<Grouping, (u64, Vec<Sums>)>,
    always: Vec<Sums>,
    by_metric: BTreeMap<&'static str, Sums>,
    perfect: Sums,
    repeat: Sums,
}

impl Tally {
    pub fn add(&mut self, judged: &Judged) {
        let kind = judged.place.kind();
        let tags = if let Place::Triplet { tags, .. } = &judged.place { &tags[..] } else { &[] };
        let groupings = [
            (kind != Kind::Cut).then_some(Grouping::Overall),
            judged.candidates.iter().flatten().any(|candidate| candidate.region.is_some()).then_some(Grouping::Roi),
            match kind {
                Kind::Moving => judged.difficulty.map(Grouping::Difficulty),
                Kind::Still => Some(Grouping::Still),
                Kind::Cut => Some(Grouping::Cut),
            },
        ];
        for grouping in groupings.into_iter().flatten().chain(tags.iter().cloned().map(Grouping::Tag)) {
            let in_region = grouping == Grouping::Roi;
            let (count, sums) = self.groups.entry(grouping).or_default();
            *count += 1;
            add_each(
                sums,
                judged,
                |candidate| if in_region { candidate?.region.as_ref() } else { Some(&candidate?.whole) },
            );
        }

        let Some(repeat) = &judged.repeat else { return };
        self.repeat.add(repeat);
        add_each(&mut self.always, judged, |candidate| Some(candidate.map_or(repeat, |candidate| &candidate.whole)));
        let shown = |render: Option<usize>| {
            render.and_then(|render| judged.candidates[render].as_ref()).map_or(repeat, |found| &found.whole)
        };
        for (name, &pick) in &judged.picks {
            self.by_metric.entry(name).or_default().add(shown(pick));
        }
        let offered: Vec<_> = (0..judged.candidates.len()).map(|render| shown(Some(render))).collect();
        self.perfect.add(
            &repeat.keys().filter_map(|&measure| Some((measure, best(measure, offered.iter().copied())?.1))).collect(),
        );
    }

    pub fn finish(self, renders: Vec<String>, measures: &[Measure]) -> TruthSummary {
        let group = |(grouping, (count, sums)): (Grouping, (u64, Vec<Sums>))| {
            let renders = sums.iter().map(|sums| RenderMeans { count: sums.count, means: sums.means() });
            Group { grouping, count, renders: renders.collect() }
        };
        let always: Vec<_> = self.always.iter().map(Sums::means).collect();
        let winners = || measures.iter().filter_map(|&measure| Some((measure, best(measure, &always)?)));
        let picking = (self.repeat.count > 0).then(|| Picking {
            count: self.repeat.count,
            metrics: self.by_metric.iter().map(|(&name, sums)| (name, sums.means())).collect(),
            best_render: winners().map(|(measure, (render, _))| (measure, renders[render].clone())).collect(),
            best_single: winners().map(|(measure, (_, value))| (measure, value)).collect(),
            perfect: self.perfect.means(),
            repeat: self.repeat.means(),
        });
        TruthSummary {
            renders,
            measures: measures.into(),
            groups: self.groups.into_iter().map(group).collect(),
            picking,
        }
    }
}

/// The index and value of the first that is best by `measure`.
fn best<'a>(measure: Measure, among: impl IntoIterator<Item = &'a Measures>) -> Option<(usize, f64)> {
    let values = among.into_iter().enumerate().filter_map(|(index, measures)| Some((index, *measures.get(&measure)?)));
    values.min_by(|one, other| measure.merit(other.1).total_cmp(&measure.merit(one.1)))
}
