//! Gathers, scores and fuses the candidates for one output frame.

use rayon::prelude::*;

use super::{Choices, Judge, Step};
use crate::error::{Error, Result};
use crate::media::{Frame, with_sample};
use crate::pipeline::input::Candidate;
use crate::pipeline::timeline::Moment;
use crate::report::{CandidateReport, InbetweenReport, Pick};
use crate::score::{FaultMap, Key, Kind, MELTED_BELOW, Metric, Scored, Scorer};
use crate::select::Fusion;

/// An inbetween's frames, beside its report.
pub(super) struct Made {
    pub choices: Choices,
    pub faults: Vec<Option<FaultMap>>,
}

/// One output frame that is not a source frame.
pub(super) struct Inbetween<'a> {
    pub judge: &'a Judge<'a>,
    pub step: &'a Step<'a>,
    pub slot: u64,
    pub moment: &'a Moment,
    /// Where it lies in the step, which is longer than the slot if a hold is smoothed.
    pub phase: f64,
    pub tolerance: f64,
}

/// What one render has for the inbetween.
#[derive(Default)]
struct Entry {
    report: CandidateReport,
    frame: Option<Frame>,
    scored: Option<Scored>,
    melted: bool,
}

impl Entry {
    fn moves(&self) -> bool {
        !self.melted && self.scored.as_ref().is_some_and(|scored| !scored.score.frozen)
    }
}

impl Inbetween<'_> {
    pub fn scored(&self, kind: Kind) -> (InbetweenReport, Made) {
        let judge = self.judge;
        let candidates = self.step.slot.candidates(self.phase, self.tolerance);
        // The page shows a cut's candidates, so that people can overrule it.
        let wants_frames = kind == Kind::Moving || (kind == Kind::Cut && judge.gallery.is_some());
        let entry = |candidate: &Option<Candidate>| {
            let frame = candidate.as_ref().filter(|_| wants_frames).map(|candidate| self.conformed(candidate));
            let scored = frame.as_ref().filter(|_| kind == Kind::Moving).map(|frame| self.score(frame));
            Entry { frame, scored, ..listed(candidate) }
        };
        let mut entries: Vec<_> = candidates.par_iter().map(|candidate| judge.in_turn(|| entry(candidate))).collect();
        if let Some(builtin) = judge.run.renders.get(entries.len()) {
            let is_needed = kind == Kind::Moving && !(builtin.standby && entries.iter().any(Entry::moves));
            entries.push(if is_needed { judge.in_turn(|| self.builtin_entry()) } else { Entry::default() });
        }
        let fused = if judge.job.fuse && self.slot >= judge.first_kept {
            judge.in_turn(|| self.fuse(&mut entries))
        } else {
            None
        };
        self.finish(entries, fused, None)
    }

    /// Follows a line of a file of picks, with no scoring.
    pub fn as_picked(&self, pick: Pick) -> Result<(InbetweenReport, Made)> {
        let candidates = self.step.slot.candidates(self.phase, self.tolerance);
        let mut entries: Vec<_> = candidates.iter().map(listed).collect();
        entries.resize_with(self.judge.run.renders.len(), Entry::default);
        // Alignment has not settled yet in the slots that only warm up.
        let picked = pick.render.filter(|_| self.slot >= self.judge.first_kept);
        if let Some(render) = picked {
            let refuse = |cause: String| {
                let (_, path) = self.judge.picks.as_ref().expect("a pick comes from a file");
                Err(Error::file(path, format!("line {}: {} {cause}", pick.line, self.judge.run.renders[render].name)))
            };
            entries[render].frame = Some(match candidates.get(render) {
                None => self.judge.in_turn(|| self.draw()),
                Some(None) => return refuse(format!("has no candidate in slot {}", self.slot)),
                Some(Some(found)) => match pick.render_frame.filter(|&named| named != found.render_frame) {
                    Some(named) => {
                        return refuse(format!(
                            "has frame {} there, not {named}; these picks were made for other inputs",
                            found.render_frame
                        ));
                    }
                    None => self.judge.in_turn(|| self.conformed(found)),
                },
            });
        }
        Ok(self.finish(entries, None, Some(picked)))
    }

    fn finish(
        &self,
        entries: Vec<Entry>,
        fused: Option<Frame>,
        decided: Option<Option<usize>>,
    ) -> (InbetweenReport, Made) {
        let time = self.judge.timeline.seconds(self.moment.time);
        let mut report =
            InbetweenReport { phase: self.moment.phase, time, picked: decided.flatten(), candidates: Vec::new() };
        let choices = Choices { frames: Vec::new(), eligible: Vec::new(), fused, decided: decided.is_some() };
        let mut made = Made { choices, faults: Vec::new() };
        for entry in entries {
            let (score, faults) = entry.scored.map_or((None, None), |scored| (Some(scored.score), scored.faults));
            report.candidates.push(CandidateReport { score, ..entry.report });
            made.choices.frames.push(entry.frame);
            made.choices.eligible.push(!entry.melted);
            made.faults.push(faults);
        }
        (report, made)
    }

    fn ends(&self) -> [Key<'_>; 2] {
        [&self.step.slot.a, &self.step.slot.c].map(|end| end.key(self.judge.scorer))
    }

    fn score(&self, frame: &Frame) -> Scored {
        let ([a, c], scorer) = (self.ends(), self.judge.scorer);
        scorer.score(self.step.analysis(scorer), a, frame.picture(), c, self.phase as f32)
    }

    /// A render's frame in the source's form. Where the render lost the alpha plane, we draw that ourselves.
    fn conformed(&self, candidate: &Candidate) -> Frame {
        let frame = candidate.conformed();
        if self.judge.job.output.is_none() || !candidate.lacks_alpha() {
            return frame;
        }
        let (a, c, layout) = (&self.step.slot.a.frame, &self.step.slot.c.frame, frame.layout());
        with_sample!(layout, T => frame.with_planes::<T>(|index| {
            if index < layout.colour_planes() {
                frame.plane(index).to_plane()
            } else if a.plane::<T>(index).rows().eq(c.plane::<T>(index).rows()) {
                a.plane(index).to_plane()
            } else {
                self.step.inbetweener().at(self.phase as f32).apply(a.plane(index), c.plane(index), layout.max())
            }
        }))
    }

    fn draw(&self) -> Frame {
        let (a, c) = (&self.step.slot.a.frame, &self.step.slot.c.frame);
        let warp = self.step.inbetweener().at(self.phase as f32);
        with_sample!(a.layout(), T => a.with_planes::<T>(|index| warp.apply(a.plane(index), c.plane(index), a.layout().max())))
    }

    fn builtin_entry(&self) -> Entry {
        let frame = self.draw();
        let scored = self.score(&frame);
        // Only coherence has a scale on which "melted" means something.
        let coherence =
            if self.judge.scorer.metric() == Metric::Coherence { scored.score.value } else { self.coherence(&frame) };
        Entry { frame: Some(frame), scored: Some(scored), melted: coherence < MELTED_BELOW, ..Entry::default() }
    }

    fn coherence(&self, frame: &Frame) -> f32 {
        let scorer = Scorer::new(Metric::Coherence, self.judge.job.fmis);
        let prepared = self.ends().map(|end| (end.picture, scorer.prepare(end.picture)));
        let [a, c] = prepared.each_ref().map(|(picture, prepared)| Key { picture: *picture, prepared });
        scorer.score(&scorer.analyse_moving(a, c), a, frame.picture(), c, self.phase as f32).score.value
    }

    /// Mixes the candidates that move, and notes their shares. One alone is used as it is.
    fn fuse(&self, entries: &mut [Entry]) -> Option<Frame> {
        let mut moving: Vec<_> = entries.iter_mut().filter(|entry| entry.moves()).collect();
        if let [only] = &mut moving[..] {
            only.report.share = Some(1.0);
        }
        if moving.len() < 2 {
            return None;
        }
        let parts: Vec<_> = moving.iter().filter_map(|entry| entry.frame.as_ref().zip(entry.scored.as_ref())).collect();
        let pictures: Vec<_> = parts.iter().map(|(frame, scored)| (frame.picture(), *scored)).collect();
        let fusion = Fusion::new(&pictures, self.ends(), self.phase as f32);
        let (a, c) = (&self.step.slot.a.frame, &self.step.slot.c.frame);
        let fused = with_sample!(a.layout(), T => a.with_planes::<T>(|index| {
            let planes: Vec<_> = parts.iter().map(|(frame, _)| frame.plane(index)).collect();
            fusion.blend(&planes, [a.plane(index), c.plane(index)], a.layout().max())
        }));
        moving.iter_mut().zip(fusion.shares()).for_each(|(entry, share)| entry.report.share = Some(share));
        Some(fused)
    }
}

fn listed(candidate: &Option<Candidate>) -> Entry {
    let render_frame = candidate.as_ref().map(|candidate| candidate.render_frame);
    Entry { report: CandidateReport { render_frame, ..CandidateReport::default() }, ..Entry::default() }
}
