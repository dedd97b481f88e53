//! Settles how the video will be written, so that nothing is refused after hours of scoring.

use std::path::Path;

use crate::error::{Error, InFile, Result};
use crate::media::{
    Container, Encoder, Encoding, Excerpt, Muxer, Passthrough, ReadOptions, Reader, StreamParameters, clock, is_pipe,
};
use crate::pipeline::timeline::Timeline;
use crate::pipeline::{Inputs, Job, Progress};

/// An encoding and a route for each other stream, all known to work.
pub(super) struct Plan {
    pub encoding: Encoding,
    pub others: Option<Passthrough>,
    pub is_muxed: bool,
}

impl Plan {
    /// Trial files are written at `scratch`.
    pub fn new(
        job: &Job,
        (path, container): (&Path, &Container),
        inputs: &mut Inputs,
        timeline: &Timeline,
        excerpt: Excerpt,
        scratch: &Path,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if !container.holds_timestamps() && !timeline.is_constant() {
            check_constant_rate(path, inputs, timeline, job.even_frames)?;
        }
        let source = inputs.source();
        let plain = Encoding::of_source(source, container, timeline.time_base, timeline.rate, inputs.threads.encoder);
        let encoding = plain.choose(path, container, source, &job.encode, || is_opaque(job))?;
        let mut plan = Self { encoding, others: None, is_muxed: matches!(container, Container::Muxed(_)) };
        let left_out =
            |reason: &str| format!("{}: {reason}, so its sound and other streams are left out", job.source.display());
        match container {
            Container::Muxed(format) => {
                Muxer::create(scratch, path, *format, &plan.parameters()?, None)?;
                if !is_pipe(&job.source) {
                    plan.others =
                        Passthrough::plan(&job.source, path, *format, excerpt, job.drop_unsupported, scratch)?;
                    plan.others
                        .iter()
                        .flat_map(|others| &others.warnings)
                        .for_each(|warning| progress.warning(warning));
                } else if source.other_streams > 0 && job.drop_unsupported {
                    progress.warning(&left_out("is a pipe"));
                } else if source.other_streams > 0 {
                    let advice = "save it as a file first, or pass --drop-unsupported to leave them out";
                    return Err(Error::file(
                        &job.source,
                        format!("is a pipe, and copying its other streams means reading it twice; {advice}"),
                    ));
                }
            }
            _ if source.other_streams > 0 => progress.warning(&left_out("goes to an output that holds only pictures")),
            _ => {}
        }
        Ok(plan)
    }

    pub fn parameters(&self) -> Result<StreamParameters> {
        Encoder::open(&self.encoding).map(|encoder| encoder.parameters()).map_err(Error::Job)
    }
}

/// Refuses a source whose frames would drift from the sound in an output that has no timestamps.
fn check_constant_rate(output: &Path, inputs: &mut Inputs, timeline: &Timeline, even_frames: bool) -> Result<()> {
    let Some(index) = inputs.source_index()? else { return Ok(()) };
    let (source, times) = (inputs.source(), index.times());
    let rate = f64::from(source.rate) * if even_frames { 2.0 } else { 1.0 };
    let drifts = |&(frame, &time): &(usize, &i64)| (source.seconds(time - times[0]) * rate - frame as f64).abs() > 0.5;
    let Some((_, &time)) = times.iter().enumerate().find(drifts) else { return Ok(()) };
    let (place, fps) = (clock(source.seconds(time)), (f64::from(timeline.rate) * 1e3).round() / 1e3);
    Err(format!("cannot hold the source's variable frame rate (see {place}); write .mkv or .mp4, or make it constant with --fps {fps}")).in_file(output)
}

/// Many programs write an alpha plane that they never use. Finding out takes a pass over the source.
fn is_opaque(job: &Job) -> Result<bool> {
    if is_pipe(&job.source) {
        return Ok(false);
    }
    let mut reader =
        Reader::open(&job.source, &ReadOptions { progressive: job.progressive, ..ReadOptions::default() })?;
    while let Some(decoded) = job.cancel.check().and_then(|()| reader.next_frame())? {
        if !decoded.frame.is_opaque() {
            return Ok(false);
        }
    }
    Ok(true)
}
