//! Wires the stages together.

use super::holds::Tasks;
use super::judge::{Content, Judge, Judged};
use super::output::{Destinations, Writer};
use super::span::{Span, WARM_UP};
use super::timeline::Timeline;
use super::{Alignment, Builtin, Inputs, Job, Progress};
use crate::error::{Error, Result};
use crate::media::Frame;
use crate::report::{Gallery, Picks, Summary, wants_pictures};
use crate::score::Scorer;
use crate::select::Selector;

/// What a finished job found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Scores and wins, over all slots.
    pub summary: Summary,
    /// How each render lined up, in the slots that this run read.
    pub alignments: Vec<Alignment>,
    /// The slots that this run worked on, leaving out those that an interrupted one had finished.
    pub slots_done: u64,
}

impl Job {
    /// Aligns, scores and picks, and writes the output and the reports that the job names.
    ///
    /// Files appear under their names only when complete. If the job is interrupted, running it again goes on
    /// from where it was.
    pub fn run(&self, progress: &dyn Progress) -> Result<Outcome> {
        self.validate()?;
        let inputs = self.videos().chain(self.picks.as_deref());
        let destinations = Destinations::check(self.output.as_deref(), &self.reports, self.overwrite, inputs)?;
        let mut inputs = Inputs::open(self, progress)?;
        let run = inputs.run.clone();
        let picks = self.picks.as_deref().map(|path| Picks::open(path, &run).map(|picks| (picks, path))).transpose()?;
        let span = Span::of(self, &mut inputs)?;
        let timeline = Timeline::new(self.rate, &inputs.ratios(), inputs.source(), &span)?;
        let mut writer = Writer::open(self, destinations, &mut inputs, &timeline, &span, progress)?;
        let judge = Judge {
            job: self,
            run: &run,
            scorer: &Scorer::new(self.metric, self.fmis),
            timeline: &timeline,
            picks,
            gallery: wants_pictures(&self.reports).then(|| Gallery::new(&run)),
            turns: inputs.threads.turns.clone(),
            first_kept: writer.next_slot().max(span.frames.start),
        };
        let worked =
            if writer.is_finished() { Ok(0) } else { work_through(&judge, &span, &mut inputs, &mut writer, progress) };
        let slots_done = worked.inspect_err(|error| writer.give_up(error))?;
        inputs.warn_of_gaps();
        let alignments = inputs.alignments();
        // Decoders hold many frames, and muxing needs none of them.
        drop(inputs);
        Ok(Outcome { summary: writer.publish(&run)?, alignments, slots_done })
    }

    /// Finds how each render lines up with the source, without scoring.
    pub fn align(&self, progress: &dyn Progress) -> Result<Vec<Alignment>> {
        let mut inputs = Inputs::open_any(self, progress)?;
        if !inputs.ratios().is_empty() {
            let frames = Span::of(self, &mut inputs)?.frames;
            inputs.walk(frames, |_| Ok(()), Ok)?;
        }
        Ok(inputs.alignments())
    }
}

/// Judges and writes every slot that is left, and returns how many there were.
fn work_through(
    judge: &Judge,
    span: &Span,
    inputs: &mut Inputs,
    writer: &mut Writer,
    progress: &dyn Progress,
) -> Result<u64> {
    let (job, frames) = (judge.job, &span.frames);
    inputs.start_at(judge.first_kept.saturating_sub(WARM_UP))?;
    let total = inputs.expected_slots().map(|count| count.min(frames.end).saturating_sub(frames.start));
    let (threads, stop) = (inputs.threads.clone(), inputs.stop.clone());
    let in_flight = inputs.in_flight(judge.timeline.ratio.ceil() as usize - 1);
    let mut tasks = Tasks::new(job.smooth_holds.then_some(judge.scorer));
    let mut selector = Selector::new(judge.run.renders.len(), job.metric);
    let (mut last, mut done, mut undecided) = (None, 0, 0);
    progress.advanced(judge.first_kept - frames.start, total);

    let produce = || Ok(tasks.next(inputs)?.filter(|task| task.slot.index < frames.end));
    threads.in_order(
        in_flight,
        &stop,
        produce,
        |task| judge.judge(task),
        |mut judged| {
            let _turn = threads.turns.take();
            let (slot, shown) = (judged.report.slot, pick(&mut selector, &mut judged));
            last = Some((slot + 1, judged.c));
            if slot >= judge.first_kept {
                for ((moment, content), frame) in judged.frames.iter().zip(shown) {
                    undecided += u64::from(matches!(content, Content::Inbetween(choices) if !choices.decided));
                    writer.frame(&frame, moment)?;
                }
                writer.end_slot(judged.report, judged.pictures)?;
                done += 1;
                progress.advanced(slot + 1 - frames.start, total);
            }
            Ok(())
        },
    )?;

    // No slot follows the last frame, which is repeated to fill its duration.
    if let Some((index, (frame, time, duration))) = last.filter(|(index, _)| frames.contains(index)) {
        judge.timeline.moments(time, time + duration).iter().try_for_each(|moment| writer.frame(&frame, moment))?;
        if let Some(((slot, line), path)) =
            judge.picks.as_ref().map(|(picks, path)| (picks.last_slot(), path)).filter(|((slot, _), _)| *slot >= index)
        {
            return Err(Error::file(
                path,
                format!("line {line}: the source has no slot {slot}; these picks were made for other inputs"),
            ));
        }
    }
    if let Some((_, path)) = judge.picks.as_ref().filter(|_| undecided > 0) {
        progress.warning(&format!(
            "{}: has no row for {undecided} of the inbetweens, so those were scored",
            path.display()
        ));
    }
    if judge.first_kept == 0 && frames.end == u64::MAX {
        check_renders_were_used(job, inputs)?;
    }
    writer.finish().map(|()| done)
}

/// Fills in a slot's picks, and returns what each of its output frames shows.
fn pick(selector: &mut Selector, judged: &mut Judged) -> Vec<Frame> {
    let (slot, kind) = (judged.report.slot, judged.report.kind);
    let mut reports = judged.report.inbetweens.iter_mut();
    let shown = judged.frames.iter().map(|(_, content)| match content {
        Content::Source(frame) => frame,
        Content::Inbetween(choices) => {
            let report = reports.next().expect("each inbetween has a report");
            let scores = report
                .candidates
                .iter()
                .zip(&choices.eligible)
                .map(|(candidate, &eligible)| candidate.score.as_ref().filter(|_| eligible));
            let picked = selector.pick(slot, kind, &scores.collect::<Vec<_>>());
            if !choices.decided {
                report.picked = picked;
            }
            report
                .picked
                .and_then(|render| choices.fused.as_ref().or(choices.frames[render].as_ref()))
                .unwrap_or(&judged.a)
        }
    });
    shown.cloned().collect()
}

/// A source that starts with a very long still lets a wrong render through the probe.
fn check_renders_were_used(job: &Job, inputs: &Inputs) -> Result<()> {
    let alignments = inputs.alignments();
    let is_useless =
        |render: &Alignment| render.story.as_ref().map_or(true, |story| story.covered == 0 && story.missed > 2);
    match job.renders.first() {
        Some(render) if job.builtin != Builtin::Always && alignments.iter().all(is_useless) => {
            Err(Error::file(&render.path, "has no candidate in any slot; no usable render is left"))
        }
        _ => Ok(()),
    }
}
