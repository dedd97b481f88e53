//! Adds slots up in memory that depends on the range of the scores, not on their number.

use std::collections::BTreeMap;

use super::{Best, Group, Lowest, RenderStats, Shot, Stats, Summary};
use crate::report::{InbetweenReport, RunInfo, SlotReport, round};
use crate::score::{Difficulty, Kind};

/// To be called best, a render needs this share of the scores that the fullest render has.
const LEAST_COVERAGE: f64 = 0.8;

pub(in crate::report) struct Tally {
    /// The counts so far. Its groups are filled in at the end.
    summary: Summary,
    standby: Vec<bool>,
    /// How many renders are listed: standby ones at the end are left out until they are used.
    listed: usize,
    overall: GroupTally,
    by_difficulty: BTreeMap<Difficulty, GroupTally>,
    /// The open shot, with its first and last slots.
    shot: Option<(u64, u64, GroupTally)>,
}

impl Tally {
    pub fn new(run: &RunInfo) -> Self {
        let overall = GroupTally::new(run.renders.len());
        let summary = Summary {
            metric: run.metric,
            renders: run.renders.iter().map(|render| render.name.clone()).collect(),
            slots: 0,
            cuts: 0,
            stills: 0,
            need_a_look: 0,
            lowest: None,
            best: None,
            overall: overall.group(),
            by_difficulty: BTreeMap::new(),
            by_shot: Vec::new(),
        };
        let standby: Vec<_> = run.renders.iter().map(|render| render.standby).collect();
        let listed = standby.iter().rposition(|standby| !standby).map_or(0, |last| last + 1);
        Self { summary, standby, listed, overall, by_difficulty: BTreeMap::new(), shot: None }
    }

    /// Returns the number of the slot's shot, from 0.
    pub fn add(&mut self, slot: &SlotReport) -> usize {
        let summary = &mut self.summary;
        let empty = || GroupTally::new(summary.renders.len());
        let (_, last_slot, shot) = self.shot.get_or_insert_with(|| (slot.slot, slot.slot, empty()));
        *last_slot = slot.slot;
        let number = summary.by_shot.len();
        summary.slots += 1;
        let is_used = |&render: &usize| slot.inbetweens.iter().any(|inbetween| inbetween.uses(render));
        self.listed = (self.listed..self.standby.len()).rfind(is_used).map_or(self.listed, |last| last + 1);
        match slot.kind {
            Kind::Still => summary.stills += 1,
            Kind::Cut => {
                summary.cuts += 1;
                self.close_shot();
            }
            Kind::Moving => {
                for inbetween in &slot.inbetweens {
                    self.overall.add(inbetween);
                    shot.add(inbetween);
                    if let Some(motion) = slot.motion {
                        self.by_difficulty.entry(motion.difficulty).or_insert_with(empty).add(inbetween);
                    }
                    let is_lowest = |score: &f32| summary.lowest.is_none_or(|lowest| *score < lowest.score);
                    if let Some(score) = inbetween.outcome().filter(is_lowest) {
                        summary.lowest = Some(Lowest { slot: slot.slot, score });
                    }
                }
                summary.need_a_look += u64::from(slot.inbetweens.iter().any(|each| each.needs_a_look(summary.metric)));
            }
        }
        number
    }

    fn close_shot(&mut self) {
        if let Some((first_slot, last_slot, tally)) = self.shot.take() {
            self.summary.by_shot.push(Shot { first_slot, last_slot, group: tally.group() });
        }
    }

    pub fn finish(mut self) -> Summary {
        self.close_shot();
        let mut summary = Summary {
            best: self.overall.best(&self.standby),
            overall: self.overall.group(),
            by_difficulty: self.by_difficulty.iter().map(|(&level, tally)| (level, tally.group())).collect(),
            ..self.summary
        };
        summary.renders.truncate(self.listed);
        let shots = summary.by_shot.iter_mut().map(|shot| &mut shot.group);
        for group in shots.chain(summary.by_difficulty.values_mut()).chain([&mut summary.overall]) {
            group.renders.truncate(self.listed);
        }
        summary
    }
}

struct GroupTally {
    inbetweens: u64,
    repeats: u64,
    fused: u64,
    picks: Scores,
    renders: Vec<RenderTally>,
}

#[derive(Clone, Default)]
struct RenderTally {
    wins: u64,
    frozen: u64,
    share: f64,
    scores: Scores,
    /// How often it was compared with a pick, and by how much in all the picks won.
    compared: u64,
    shortfall: f64,
}

impl GroupTally {
    fn new(renders: usize) -> Self {
        let renders = vec![RenderTally::default(); renders];
        Self { inbetweens: 0, repeats: 0, fused: 0, picks: Scores::default(), renders }
    }

    fn add(&mut self, inbetween: &InbetweenReport) {
        self.inbetweens += 1;
        self.repeats += u64::from(inbetween.picked.is_none());
        self.fused += u64::from(inbetween.candidates.iter().any(|candidate| candidate.share.is_some()));
        let pick = inbetween.picked.and(inbetween.outcome());
        if let Some(pick) = pick {
            self.picks.add(pick);
        }
        for (index, (candidate, tally)) in inbetween.candidates.iter().zip(&mut self.renders).enumerate() {
            tally.wins += u64::from(inbetween.picked == Some(index));
            tally.share += f64::from(candidate.share.unwrap_or(0.0));
            let Some(score) = &candidate.score else { continue };
            tally.frozen += u64::from(score.frozen);
            tally.scores.add(score.value);
            // FMIS gives its top marks to a frozen frame, which must not make that render the best.
            if let Some(pick) = pick.filter(|&pick| !(score.frozen && score.value > pick)) {
                tally.compared += 1;
                tally.shortfall += f64::from(pick) - f64::from(score.value);
            }
        }
    }

    fn best(&self, standby: &[bool]) -> Option<Best> {
        let eligible = self.renders.iter().enumerate().filter(|&(render, _)| !standby[render]);
        let fullest = eligible.clone().map(|(_, tally)| tally.compared).max().filter(|&compared| compared > 0)?;
        eligible
            .filter(|(_, tally)| tally.compared as f64 >= LEAST_COVERAGE * fullest as f64)
            .map(|(render, tally)| Best { render, gain: round(tally.shortfall / tally.compared as f64, 3) })
            .min_by(|a, b| a.gain.total_cmp(&b.gain))
    }

    fn group(&self) -> Group {
        let stats = |tally: &RenderTally| RenderStats {
            wins: tally.wins,
            frozen: tally.frozen,
            scores: tally.scores.stats(),
            share: (self.fused > 0).then(|| round(tally.share / self.fused as f64, 4)),
        };
        Group {
            inbetweens: self.inbetweens,
            repeats: self.repeats,
            picks: self.picks.stats(),
            renders: self.renders.iter().map(stats).collect(),
        }
    }
}

#[derive(Clone, Default)]
struct Scores {
    sum: f64,
    /// How often each score occurs, in tenths.
    histogram: BTreeMap<i32, u64>,
}

impl Scores {
    fn add(&mut self, score: f32) {
        self.sum += f64::from(score);
        *self.histogram.entry((score * 10.0).round() as i32).or_default() += 1;
    }

    fn stats(&self) -> Option<Stats> {
        let count: u64 = self.histogram.values().sum();
        let mut seen = 0;
        let (&tenths, _) = self.histogram.iter().find(|&(_, times)| {
            seen += times;
            seen >= count.div_ceil(20)
        })?;
        Some(Stats { count, mean: round(self.sum / count as f64, 3), low: f64::from(tenths) / 10.0 })
    }
}
