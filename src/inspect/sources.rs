//! Getting the frames to inspect, from videos or from still images.

use std::path::{Path, PathBuf};

use super::{Inspection, Subject};
use crate::error::{Error, Result};
use crate::media::{Frame, is_image, is_pipe, read_still};
use crate::pipeline::{Inputs, Job, PHASE_TOLERANCE, Progress, Render, Slot, unique_names};
use crate::report::Colours;

impl Inspection {
    /// Draws one slot of a job's inputs, with the candidates aligned and corrected as a run would have them.
    pub fn write_slot(&self, job: &Job, slot: u64, progress: &dyn Progress) -> Result<Vec<PathBuf>> {
        let mut inputs = Inputs::open(job, progress)?;
        let no_such_slot = |more: String| Error::file(&job.source, format!("has no slot {slot}{more}"));
        let frames = inputs.source_index()?.map(|index| index.times().len() as u64);
        if let Some(last) = frames.map(|frames| frames.saturating_sub(2)).filter(|&last| slot > last) {
            return Err(no_such_slot(format!("; its slots run from 0 to {last}")));
        }
        let mut found: Option<Slot> = None;
        inputs.walk(slot..slot.saturating_add(1), Ok, |slot| {
            found = Some(slot);
            Ok(())
        })?;
        let found = found.ok_or_else(|| no_such_slot(String::new()))?;

        let mut candidates = Vec::new();
        for (render, candidate) in inputs.run.renders.iter().zip(found.candidates(self.phase.into(), PHASE_TOLERANCE)) {
            match candidate {
                Some(candidate) => candidates.push((render.name.clone(), candidate.conformed())),
                None => progress
                    .warning(&format!("{}: has no candidate in slot {slot} at phase {}", render.path, self.phase)),
            }
        }
        self.write_frames([&found.a.frame, &found.c.frame], &candidates, &job.videos().collect::<Vec<_>>())
    }

    /// Draws the still images `a` and `c`, and any candidates between them.
    pub fn write_stills(&self, a: &Path, c: &Path, candidates: &[Render]) -> Result<Vec<PathBuf>> {
        let names = unique_names(candidates)?;
        let first = read_still(a)?.to_rgb8();
        if !is_image(&a.to_string_lossy()) && !is_pipe(a) {
            return Err(Error::Settings(format!(
                "{} is not a still image; to inspect a video, give --slot N",
                a.display()
            )));
        }
        let read = |path: &Path| match read_still(path)? {
            frame if frame.size() == first.size() => Ok(frame.to_rgb8()),
            frame => {
                let [own, wanted] = [&frame, &first].map(|frame| format!("{}x{}", frame.width(), frame.height()));
                Err(Error::file(path, format!("is {own}, but {} is {wanted}", a.display())))
            }
        };
        let (last, paths) = (read(c)?, candidates.iter().map(|candidate| candidate.path.as_path()));
        let frames = names.into_iter().zip(paths.clone()).map(|(name, path)| Ok((name, read(path)?)));
        self.write_frames(
            [&first, &last],
            &frames.collect::<Result<Vec<_>>>()?,
            &paths.chain([a, c]).collect::<Vec<_>>(),
        )
    }

    fn write_frames(
        &self,
        [a, c]: [&Frame; 2],
        candidates: &[(String, Frame)],
        inputs: &[&Path],
    ) -> Result<Vec<PathBuf>> {
        let candidates = candidates.iter().map(|(name, frame)| (name.as_str(), frame.picture())).collect();
        self.write(Subject { a: a.picture(), c: c.picture(), candidates, colours: Colours::of(a) }, inputs)
    }
}
