//! Which of the source's frames a run covers.

use std::ops::Range;

use super::{Inputs, Job, Position};
use crate::error::{Error, Result};
use crate::media::{Excerpt, clock};
use crate::select;

/// A run that starts mid-clip first works through this many slots and throws the results away, so that
/// alignment has settled and picks know their past, just as in a run from the start.
pub(super) const WARM_UP: u64 = select::MEMORY as u64 + 16;

/// The part of the source between `--start` and `--end`, and this shard's share of it.
#[derive(Clone, Debug)]
pub(super) struct Span {
    /// The source frames to write, each with the slot after it. The end is `u64::MAX` for "all the rest".
    pub frames: Range<u64>,
    /// The timestamp of the excerpt's first frame.
    pub first_time: i64,
    pub excerpt: Excerpt,
}

impl Span {
    pub fn of(job: &Job, inputs: &mut Inputs) -> Result<Self> {
        let source = inputs.source().clone();
        let is_part = job.start.is_some() || job.end.is_some() || job.shard.is_some();
        let Some(index) = (if is_part { inputs.source_index()? } else { None }) else {
            return Ok(Self { frames: 0..u64::MAX, first_time: source.first_time, excerpt: Excerpt::default() });
        };
        let times: Vec<_> = index.times().iter().copied().step_by(if job.even_frames { 2 } else { 1 }).collect();
        let count = times.len() as u64;
        let frame_at = |position| match position {
            Position::Frame(frame) => frame.min(count),
            // Matroska rounds timestamps to the millisecond.
            Position::Seconds(wanted) => {
                times.partition_point(|&time| source.seconds(time) - source.file_start < wanted - 6e-4) as u64
            }
        };
        let (start, end) = (job.start.map_or(0, frame_at), job.end.map_or(count, frame_at));
        if start >= end {
            let length = clock(times.last().map_or(0.0, |&last| source.seconds(last) - source.file_start));
            return Err(Error::file(
                &job.source,
                format!("has no frame between --start and --end; its {count} frames run to {length}"),
            ));
        }
        let moment = |frame: u64| times.get(frame as usize).filter(|_| frame > 0).map(|&time| source.seconds(time));
        let edge = |part: u32, parts: u32| start + (end - start) * u64::from(part) / u64::from(parts);
        let frames =
            job.shard.map_or(start..end, |shard| edge(shard.index - 1, shard.count)..edge(shard.index, shard.count));
        Ok(Self {
            // The index counts packets, and the decoder has the last word on how many frames there are.
            frames: frames.start..if frames.end == count { u64::MAX } else { frames.end },
            first_time: if start == 0 { source.first_time } else { times[start as usize] },
            excerpt: Excerpt { start: moment(start), end: moment(end) },
        })
    }
}
