//! The truth as a video, whose even frames were interpolated.

use super::judged::{Judged, Offer, Place, Truth};
use super::ledger::Ledger;
use super::{TruthOptions, TruthSummary};
use crate::error::Result;
use crate::evaluate::panel::{Panel, scorer_for};
use crate::pipeline::{Builtin, Inputs, Job, PHASE_TOLERANCE, Progress, Slot};
use crate::score::{Kind, Scorer};

/// Measures the job's renders against the odd frames of its source, and writes the reports of `options`.
///
/// Of the job, only the inputs, how they are read, the threads and the cancel flag are used.
pub fn judge_video(job: &Job, options: &TruthOptions, progress: &dyn Progress) -> Result<TruthSummary> {
    let job = Job { even_frames: true, builtin: Builtin::Never, fmis: options.params, ..job.clone() };
    let mut inputs = Inputs::open(&job, progress)?;
    if inputs.ratios().iter().all(|&ratio| ratio >= 4.0) {
        let doubt =
            "every render has more frames than it; give the full-rate original, not the file that was interpolated";
        progress.warning(&format!("{}: {doubt}", job.source.display()));
    }
    let names = inputs.run.renders.iter().map(|render| render.name.clone()).collect();
    let mut ledger = Ledger::create(&job.source, job.videos(), false, names, options)?;
    let scorer = scorer_for(&options.metrics, options.params);
    inputs.walk(0..u64::MAX, |slot| Ok(judge_slot(&slot, &scorer, options)), |judged| ledger.push(judged))?;
    inputs.warn_of_gaps();
    for (render, alignment) in job.renders.iter().zip(inputs.alignments()) {
        let corrections = alignment.story.map(|story| story.corrections()).unwrap_or_default();
        if !corrections.is_empty() {
            progress.warning(&format!(
                "{}: is measured as corrected: {}",
                render.path.display(),
                corrections.join(", ")
            ));
        }
    }
    ledger.finish()
}

fn judge_slot(slot: &Slot, scorer: &Scorer, options: &TruthOptions) -> Judged {
    let analysis = slot.analyse(scorer);
    let picking = analysis.kind() == Kind::Moving && !options.metrics.is_empty();
    let panel =
        picking.then(|| Panel::new(scorer, &analysis, [slot.a.key(scorer), slot.c.key(scorer)], &options.metrics));
    let offers = slot.candidates(0.5, PHASE_TOLERANCE).into_iter().map(|candidate| {
        let (frame, render_frame) = candidate.map(|found| (found.conformed(), Some(found.render_frame)))?;
        Some(Offer { marks: panel.as_ref().map(|panel| panel.mark(frame.picture())), frame, render_frame })
    });
    let b = slot.a.following.as_ref().expect("an odd frame lies between two even ones");
    let place = Place::Slot { slot: slot.index, kind: analysis.kind() };
    let difficulty = analysis.motion().map(|motion| motion.difficulty);
    Judged::measure(place, difficulty, Truth { a: &slot.a.frame, b, region: None }, offers, options)
}
