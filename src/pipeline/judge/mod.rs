//! The work on one slot that needs no other slot: scoring, drawing and fusing.

mod inbetween;

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use self::inbetween::Inbetween;
use super::holds::Task;
use super::timeline::{Moment, Timeline};
use super::{Job, Slot};
use crate::error::Result;
use crate::interpolate::Inbetweener;
use crate::media::Frame;
use crate::report::{CandidateFrame, Colours, Gallery, Picks, RunInfo, SlotFrames, SlotPictures, SlotReport};
use crate::score::{Analysis, Kind, Scorer};
use crate::threads::Turns;

/// What an output frame shows.
pub(super) enum Content {
    Source(Frame),
    /// The next of the slot's inbetweens.
    Inbetween(Choices),
}

/// What the selector chooses from.
pub(super) struct Choices {
    /// Per render. Empty if no video is written.
    pub frames: Vec<Option<Frame>>,
    /// Per render, whether its score counts.
    pub eligible: Vec<bool>,
    /// Takes the place of whichever candidate is picked.
    pub fused: Option<Frame>,
    /// Whether a file of picks has already decided.
    pub decided: bool,
}

/// A slot that lacks only its picks.
pub(super) struct Judged {
    pub report: SlotReport,
    pub frames: Vec<(Moment, Content)>,
    pub pictures: Option<SlotPictures>,
    /// Shown where nothing is picked.
    pub a: Frame,
    /// C with its time and duration, in case it is the last frame.
    pub c: (Frame, i64, i64),
}

/// What is the same for every slot of a run.
pub(super) struct Judge<'a> {
    pub job: &'a Job,
    pub run: &'a RunInfo,
    pub scorer: &'a Scorer,
    pub timeline: &'a Timeline,
    pub picks: Option<(Picks, &'a Path)>,
    pub gallery: Option<Gallery>,
    pub turns: Turns,
    /// Slots before this one only warm up the selector.
    pub first_kept: u64,
}

/// A step from A to C, and what is worked out about it on demand.
struct Step<'a> {
    slot: &'a Slot,
    analysis: OnceLock<Analysis>,
    inbetweener: OnceLock<Inbetweener>,
}

impl Step<'_> {
    fn analysis(&self, scorer: &Scorer) -> &Analysis {
        self.analysis.get_or_init(|| self.slot.analyse(scorer))
    }

    fn inbetweener(&self) -> &Inbetweener {
        self.inbetweener.get_or_init(|| Inbetweener::new(self.slot.a.for_drawing(), self.slot.c.for_drawing()))
    }
}

impl Judge<'_> {
    pub fn judge(&self, Task { slot, hold }: Task) -> Result<Judged> {
        let step = Step {
            slot: hold.as_ref().map_or(&slot, |hold| &hold.step),
            analysis: OnceLock::new(),
            inbetweener: OnceLock::new(),
        };
        let (place, length) = hold.as_ref().map_or((0.0, 1.0), |hold| (hold.place as f64, hold.length as f64));
        let in_step = |moment: &Moment| (place + moment.phase) / length;
        let is_inbetween = |moment: &&Moment| in_step(moment) > 0.0 && in_step(moment) < 1.0;
        let moments = self.timeline.moments(slot.a.time, slot.c.time);
        let wanted: Vec<_> = moments.iter().filter(is_inbetween).collect();

        let picks: Vec<_> = wanted
            .iter()
            .map(|moment| self.picks.as_ref().and_then(|(picks, _)| picks.get(slot.index, moment.phase)))
            .collect();
        let given_kind = picks.iter().map(|pick| pick.as_ref()?.kind).reduce(|one, other| one.and(other)).flatten();
        let (kind, motion) = self.in_turn(|| match given_kind {
            Some(kind) => (kind, None),
            // Only `evaluate split` writes a video without making any inbetweens.
            None if self.run.renders.is_empty() => (Kind::Moving, None),
            None => (step.analysis(self.scorer).kind(), step.analysis(self.scorer).motion()),
        });
        let inbetweens = wanted.par_iter().zip(picks).map(|(moment, pick)| {
            let inbetween = Inbetween {
                judge: self,
                step: &step,
                slot: slot.index,
                moment,
                phase: in_step(moment),
                tolerance: self.timeline.tolerance() / length,
            };
            pick.map_or_else(|| Ok(inbetween.scored(kind)), |pick| inbetween.as_picked(pick))
        });
        let (reports, made): (Vec<_>, Vec<_>) = inbetweens.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let report = SlotReport { slot: slot.index, kind, motion, inbetweens: reports };

        let pictures = self.gallery.as_ref().filter(|_| slot.index >= self.first_kept).and_then(|gallery| {
            let _turn = self.turns.take();
            let candidates = made.iter().map(|made| {
                let pairs = made.choices.frames.iter().zip(&made.faults);
                pairs
                    .map(|(frame, faults)| {
                        Some(CandidateFrame { picture: frame.as_ref()?.picture(), faults: faults.as_ref() })
                    })
                    .collect()
            });
            let fused = made.iter().map(|made| made.choices.fused.as_ref().map(Frame::picture)).collect();
            let (a, c) = (step.slot.a.frame.picture(), step.slot.c.frame.picture());
            gallery.capture(
                &report,
                SlotFrames { a, c, candidates: candidates.collect(), fused, colours: Colours::of(&slot.a.frame) },
            )
        });
        let mut made = made.into_iter();
        let frames = moments.iter().map(|moment| {
            let content = match is_inbetween(&moment).then(|| made.next()).flatten() {
                Some(made) => Content::Inbetween(made.choices),
                None => Content::Source(if moment.phase < 0.5 { &slot.a } else { &slot.c }.frame.clone()),
            };
            (*moment, content)
        });
        Ok(Judged {
            report,
            frames: frames.collect(),
            pictures,
            a: slot.a.frame.clone(),
            c: (slot.c.frame.clone(), slot.c.time, slot.c.duration),
        })
    }

    /// Runs `work`, which must not wait for other workers, within the thread limit.
    fn in_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.turns.take();
        work()
    }
}

impl Colours {
    /// What the samples of a frame's picture mean.
    pub(crate) fn of(frame: &Frame) -> Self {
        let colour = frame.picture_colour();
        let (red, blue) = colour.weights();
        Self { red, blue, full_range: colour.full_range() }
    }
}
