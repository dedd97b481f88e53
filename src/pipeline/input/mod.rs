//! Opens a job's inputs and turns them into a stream of aligned slots.

mod feed;
mod frame;
mod slot;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use self::feed::{Feed, Tap};

pub(crate) use self::slot::{Candidate, Slot};
use super::names::{BUILTIN, fingerprint, stem_and_folder};
use super::stages::Threads;
use super::{Builtin, Cancel, Job, Progress, unique_names};
use crate::align::{BRIDGE, Hints, Mark, Opening, Story, Tracker, Unusable, Window, probe};
use crate::error::{Error, Result};
use crate::media::{FrameIndex, ReadOptions, VideoInfo};
use crate::report::{InputInfo, RunInfo};

/// The most renders that a job may have.
pub const MAX_RENDERS: usize = 64;

/// Slots in flight may hold about this many bytes of frames, unless two slots need more.
const IN_FLIGHT_BYTES: usize = 256 << 20;

/// How one render lined up with the source.
#[derive(Clone, Debug)]
pub struct Alignment {
    /// The render's name.
    pub name: String,
    /// What happened, or why it could not be used at all.
    pub story: std::result::Result<Story, Unusable>,
}

/// A job's inputs, open and calibrated.
pub(crate) struct Inputs<'a> {
    pub run: RunInfo,
    pub threads: Threads,
    /// Raised by the caller's cancelling, and by the first error.
    pub stop: Cancel,
    source: Window<Feed>,
    renders: Vec<std::result::Result<Tracker<Feed>, Unusable>>,
    next_slot: u64,
    progress: &'a dyn Progress,
}

impl<'a> Inputs<'a> {
    /// Opens all inputs at once, and fails if there were renders and none can be used.
    pub fn open(job: &Job, progress: &'a dyn Progress) -> Result<Self> {
        let inputs = Self::open_any(job, progress)?;
        let unusable = job
            .renders
            .iter()
            .zip(&inputs.renders)
            .filter_map(|(render, tracker)| Some(Error::file(&render.path, tracker.as_ref().err()?)));
        let mut unusable: Vec<_> = unusable.collect();
        let fatal =
            if unusable.len() == job.renders.len() && job.builtin != Builtin::Always { unusable.pop() } else { None };
        unusable.iter().for_each(|cause| progress.warning(&format!("{cause}; it is left out")));
        match fatal {
            Some(Error::File { path, cause }) => Err(Error::file(path, format!("{cause}; no usable render is left"))),
            _ => Ok(inputs),
        }
    }

    /// The same, however many renders are unusable.
    pub fn open_any(job: &Job, progress: &'a dyn Progress) -> Result<Self> {
        job.validate()?;
        let names = unique_names(&job.renders)?;
        let (threads, stop) = (Threads::for_job(job), job.cancel.child());
        let started = job.videos().enumerate().map(|(place, path)| {
            let options = ReadOptions {
                sequence_rate: job.sequence_rate,
                progressive: job.progressive,
                tolerate_damage: place > 0,
                threads: threads.per_decoder,
                turns: threads.turns.clone(),
            };
            let even_frames = job.even_frames && place == 0;
            Tap { path: path.to_owned(), options, even_frames, stop: stop.clone(), settled: Arc::default() }
                .start(0, None)
        });
        let mut started = started.collect::<Result<Vec<_>>>()?.into_iter();
        let mut source = Window::new(started.next().expect("there is a source").opened(None)?);
        let mut windows = started
            .map(|render| render.opened(Some(&source.footage.info)).map(Window::new))
            .collect::<Result<Vec<_>>>()?;
        // Reading the first frames in turn keeps every decoder busy.
        for frame in 0..8 {
            source.reach(frame / 2 + 1)?;
            windows.iter_mut().try_for_each(|window| window.reach(frame))?;
        }
        if source.frame(1).is_none() {
            return Err(Error::file(&job.source, "has only one frame, so there is nothing to put inbetweens between"));
        }
        let info = source.footage.info.clone();
        let mut opening = Opening::new(&mut source);
        let mut renders = Vec::new();
        for mut window in windows {
            let hints = hints(&window.footage.info, &info);
            let calibration = probe(&mut opening, &mut window, hints)?;
            window.footage.new_warnings().iter().for_each(|warning| progress.warning(warning));
            renders.push(calibration.map(|calibration| Tracker::new(window, calibration, info.first.size())));
        }
        Ok(Self { run: describe(job, names, &info)?, threads, stop, source, renders, next_slot: 0, progress })
    }

    pub fn source(&self) -> &VideoInfo {
        &self.source.footage.info
    }

    /// The times of all the source's frames; None for a pipe.
    pub fn source_index(&mut self) -> Result<Option<Arc<FrameIndex>>> {
        self.source.footage.index()
    }

    /// Frames per source frame, of each usable render.
    pub fn ratios(&self) -> Vec<f64> {
        self.renders.iter().flatten().map(|tracker| tracker.story().ratio).collect()
    }

    /// About how many slots the source has.
    pub fn expected_slots(&self) -> Option<u64> {
        self.source().expected_frames.map(|frames| frames.saturating_sub(1))
    }

    pub fn alignments(&self) -> Vec<Alignment> {
        let stories = self
            .renders
            .iter()
            .map(|tracker| tracker.as_ref().map(|tracker| tracker.story().clone()).map_err(|cause| *cause));
        self.run
            .renders
            .iter()
            .zip(stories)
            .map(|(render, story)| Alignment { name: render.name.clone(), story })
            .collect()
    }

    /// Makes `slot` the next one, seeking where the inputs allow. Call it once, before [`Self::next_slot`].
    pub fn start_at(&mut self, slot: u64) -> Result<()> {
        self.next_slot = slot;
        self.source.start_at(slot.saturating_sub(1))?;
        self.source.reach(slot as i64 + 1)?;
        let Some(first) = Mark::at(&self.source, slot) else { return Ok(()) };
        let length =
            |feed: &mut Feed| Ok(if slot > 0 { feed.index()?.map(|index| index.times().len() as u64) } else { None });
        let source_length = length(&mut self.source.footage)?;
        for tracker in self.renders.iter_mut().flatten() {
            let own_length = length(tracker.footage())?;
            tracker.start(&first, own_length.zip(source_length))?;
        }
        Ok(())
    }

    /// None after the last slot.
    pub fn next_slot(&mut self) -> Result<Option<Slot>> {
        let (index, at) = (self.next_slot, self.next_slot as i64);
        self.source.reach(at + BRIDGE as i64 + 1)?;
        self.source.forget_before(at - 1);
        let [before, a, c, after] = [-1, 0, 1, 2].map(|offset| self.source.frame(at + offset).cloned());
        let (Some(a), Some(c)) = (a, c) else { return Ok(None) };
        let marks: Vec<_> = (index..=index + BRIDGE as u64).map_while(|index| Mark::at(&self.source, index)).collect();
        let mut offers = Vec::new();
        for tracker in &mut self.renders {
            let Ok(tracker) = tracker else {
                offers.push(None);
                continue;
            };
            offers.push(Some((tracker.next(&marks)?, tracker.geometry())));
            tracker.footage().new_warnings().iter().for_each(|warning| self.progress.warning(warning));
        }
        self.next_slot += 1;
        Ok(Some(Slot { index, a, c, around: [before, after], offers }))
    }

    /// How many slots may wait behind the one being consumed: enough for every worker, as far as memory allows.
    pub fn in_flight(&self, frames_made: usize) -> usize {
        let frame = &self.source().first;
        let frames = 1 + frames_made + self.ratios().iter().map(|ratio| ratio.ceil() as usize - 1).sum::<usize>();
        (IN_FLIGHT_BYTES / (frames * frame.layout().bytes(frame.size())))
            .saturating_sub(1)
            .clamp(1, self.threads.workers + 2)
    }

    /// Runs `work` on the `slots` in parallel, and hands the results to `consume` in order.
    pub fn walk<T: Send>(
        &mut self,
        slots: Range<u64>,
        work: impl Fn(Slot) -> Result<T> + Sync,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.start_at(slots.start.saturating_sub(super::span::WARM_UP))?;
        let (threads, stop, progress, in_flight) =
            (self.threads.clone(), self.stop.clone(), self.progress, self.in_flight(1));
        let total = self.expected_slots().map(|count| count.min(slots.end).saturating_sub(slots.start));
        let produce = || loop {
            match if self.next_slot < slots.end { self.next_slot()? } else { None } {
                Some(slot) if slot.index < slots.start => {}
                slot => return Ok(slot),
            }
        };
        let work = |slot| {
            let _turn = threads.turns.take();
            work(slot)
        };
        let mut done = 0;
        threads.in_order(in_flight, &stop, produce, work, |result| {
            done += 1;
            consume(result).inspect(|()| progress.advanced(done, total))
        })
    }

    /// Warns of the slots in which renders had nothing to offer.
    pub fn warn_of_gaps(&self) {
        for (tracker, render) in self.renders.iter().zip(&self.run.renders) {
            if let Some(gaps) = tracker.as_ref().ok().and_then(|tracker| tracker.story().gaps_in_words()) {
                self.progress.warning(&format!("{}: {gaps}", render.path));
            }
        }
    }
}

fn hints(render: &VideoInfo, source: &VideoInfo) -> Hints {
    let counts = render.expected_frames.zip(source.expected_frames).filter(|&(_, source)| source > 1);
    Hints {
        by_rate: f64::from(render.rate) / f64::from(source.rate),
        by_count: counts.map(|(render, source)| render.saturating_sub(1) as f64 / (source - 1) as f64),
        pixel_aspect: if source.sample_aspect.0 > 0 { source.sample_aspect.into() } else { 1.0 },
    }
}

/// The built-in inbetweener comes after the renders.
fn describe(job: &Job, names: Vec<String>, source: &VideoInfo) -> Result<RunInfo> {
    let input = |name, path: &Path| {
        Ok(InputInfo { name, path: path.display().to_string(), fingerprint: fingerprint(path)?, standby: false })
    };
    let mut renders = names
        .into_iter()
        .zip(&job.renders)
        .map(|(name, render)| input(name, &render.path))
        .collect::<Result<Vec<_>>>()?;
    let standby = job.builtin == Builtin::Standby && !renders.is_empty();
    // Scoring alone is about the renders, and filling in for them would hide their faults.
    let has_work = !standby || job.output.is_some() || job.smooth_holds;
    if job.builtin != Builtin::Never && has_work {
        renders.push(InputInfo { name: BUILTIN.to_owned(), path: String::new(), fingerprint: None, standby });
    }
    let (width, height) = source.first.size();
    Ok(RunInfo {
        source: input(stem_and_folder(&job.source).0, &job.source)?,
        renders,
        metric: job.metric,
        width,
        height,
        fused: job.fuse,
    })
}
