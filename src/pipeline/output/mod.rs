//! Everything that a run writes: first into working files, then under the names asked for.

mod destinations;
mod journal;
mod merge;
mod plan;
mod shard;
mod sink;
mod workspace;

use std::fs::File;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

pub(super) use self::destinations::Destinations;
use self::journal::{Journal, Record};
pub use self::merge::Merge;
use self::plan::Plan;
use self::shard::Manifest;
use self::sink::Sink;
use self::workspace::{Checkpoint, Workspace};
use super::names::{edit_stamp, fingerprint};
use super::span::Span;
use super::timeline::{Moment, Timeline};
use super::{Inputs, Job, Progress};
use crate::error::{Error, InFile, Result};
use crate::media::{Container, Frame, Muxer, is_pipe};
use crate::report::{RunInfo, SlotPictures, SlotReport, Summary, wants_pictures};

/// About how many output frames lie between checkpoints. Each starts a new encoder, on a key frame,
/// so that a resumed run encodes just as an unbroken one does.
const CHECKPOINT_FRAMES: f64 = 256.0;

/// Takes a run's frames and reports in order.
pub(super) struct Writer<'a> {
    job: &'a Job,
    destinations: Destinations<'a>,
    /// None where no video is written.
    video: Option<(Plan, Sink)>,
    journal: Journal,
    manifest: Option<Manifest>,
    checkpoint_slots: u64,
    state: Checkpoint,
    progress: &'a dyn Progress,
    // Declared last, so that the files in it are closed before it is removed.
    workspace: Workspace,
}

impl<'a> Writer<'a> {
    /// Settles whatever could make the output fail later, then takes up any work that an earlier run left.
    pub fn open(
        job: &'a Job,
        destinations: Destinations<'a>,
        inputs: &mut Inputs,
        timeline: &Timeline,
        span: &Span,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let contents: Vec<_> =
            [&inputs.run.source].into_iter().chain(&inputs.run.renders).map(|input| &input.fingerprint).collect();
        let names: Vec<_> = inputs.run.renders.iter().map(|render| &render.name).collect();
        let picks = job
            .picks
            .as_deref()
            .filter(|path| !is_pipe(path))
            .map(|path| std::fs::read(path).in_file(path).map(|bytes| xxh3_128(&bytes)));
        let job_id = hashed(format!("{} {contents:?} {names:?} {:?}", job.recipe(), picks.transpose()?));
        // Nothing can show that a pipe brings what it brought last time.
        let files = job.videos().chain(job.picks.as_deref());
        let resumable = !files.clone().any(is_pipe) && !destinations.is_stdout();
        let stamps = job.videos().filter(|_| resumable).map(edit_stamp).collect::<Result<Vec<_>>>()?;
        let run_id = hashed(format!("{job_id} {stamps:?} {:?} {}", job.shard, wants_pictures(&job.reports)));

        let (workspace, state) =
            Workspace::open(destinations.workspace(), destinations.main(), &run_id, resumable, progress)?;
        let video = destinations.video.as_ref().map(|(path, container)| {
            let plan =
                Plan::new(job, (path, container), inputs, timeline, span.excerpt, &workspace.file("trial"), progress)?;
            let sink = Sink::open(path, container, &plan.encoding, &workspace, &state)?;
            Ok((plan, sink))
        });
        let manifest = job.shard.map(|shard| Manifest::new(job, shard, job_id, &inputs.run, timeline, span.excerpt));
        Ok(Self {
            job,
            video: video.transpose()?,
            journal: Journal::open(&workspace, state.journal_bytes)?,
            destinations,
            manifest,
            checkpoint_slots: (CHECKPOINT_FRAMES / timeline.ratio.max(1.0)).ceil() as u64,
            state,
            progress,
            workspace,
        })
    }

    /// The first slot that no earlier run has finished.
    pub fn next_slot(&self) -> u64 {
        self.state.next_slot
    }

    /// Whether only publishing is left.
    pub fn is_finished(&self) -> bool {
        self.state.finished
    }

    pub fn frame(&mut self, frame: &Frame, moment: &Moment) -> Result<()> {
        self.video.as_mut().map_or(Ok(()), |(_, sink)| sink.write(frame, moment))
    }

    /// Follows the slot's frames.
    pub fn end_slot(&mut self, report: SlotReport, pictures: Option<SlotPictures>) -> Result<()> {
        self.state.next_slot = report.slot + 1;
        self.state.slots += 1;
        self.journal.append(&Record { report, pictures })?;
        if self.state.next_slot.is_multiple_of(self.checkpoint_slots) { self.checkpoint() } else { Ok(()) }
    }

    /// Follows the last frame.
    pub fn finish(&mut self) -> Result<()> {
        self.state.finished = true;
        self.checkpoint()
    }

    fn checkpoint(&mut self) -> Result<()> {
        let durable = self.workspace.is_resumable();
        if let Some((_, sink)) = &mut self.video {
            self.state.video_progress = sink.checkpoint(durable)?;
        }
        self.state.journal_bytes = self.journal.checkpoint(durable)?;
        self.workspace.save(&self.state)
    }

    /// Keeps the work so far, unless an input is at fault: the same command would only fail again.
    pub fn give_up(&mut self, error: &Error) {
        let is_input = |blamed: &PathBuf| {
            self.job.videos().chain(self.job.picks.as_deref()).any(|input| blamed.starts_with(input))
        };
        if matches!(error, Error::File { path, .. } if is_input(path)) {
            self.workspace.discard();
        } else if let Some(kept) = self.workspace.kept() {
            self.progress
                .note(&format!("the work so far is kept in {}; run the same command again to go on", kept.display()));
        }
    }

    /// Gives the video and the reports their names.
    pub fn publish(mut self, run: &RunInfo) -> Result<Summary> {
        self.try_publish(run).inspect_err(|error| self.give_up(error))
    }

    fn try_publish(&mut self, run: &RunInfo) -> Result<Summary> {
        let muxed = self.workspace.file("muxed");
        if let (Some((plan, sink)), Some((path, Container::Muxed(format)))) = (&self.video, &self.destinations.video) {
            let others = plan.others.as_ref().filter(|_| self.manifest.is_none());
            let mut muxer = Muxer::create(&muxed, path, *format, &plan.parameters()?, others)?;
            sink.packets()?.try_for_each(|packet| self.job.cancel.check().and_then(|()| muxer.write(packet?)))?;
            muxer.finish()?;
            if let Some(manifest) = &self.manifest {
                let file = File::options().append(true).open(&muxed).in_file(path)?;
                shard::append_trailer(file, *format, manifest, sink.packets()?, self.journal.reader()?, path)?;
            }
        }
        let summary = self.destinations.write_reports(run, self.journal.records()?, &self.job.cancel)?;
        let finished =
            self.video.as_ref().map(|(plan, sink)| if plan.is_muxed { muxed } else { sink.path().to_owned() });
        finished.map_or(Ok(()), |finished| self.destinations.publish_video(&finished))?;
        self.workspace.complete(self.state.slots);
        Ok(summary)
    }
}

fn hashed(text: String) -> String {
    format!("{:016x}", xxh3_128(text.as_bytes()) as u64)
}
