//! The time of every frame of a video, found without decoding it.

use std::path::Path;

use ffmpeg_next::ffi;
use ffmpeg_next::packet::Ref;

use super::demux::Demuxer;
use super::sequence::{Sequence, is_pipe};
use crate::error::Result;

/// Maps between frame numbers and timestamps.
#[derive(Debug)]
pub(crate) struct FrameIndex {
    /// Each frame's timestamp, rising.
    times: Vec<i64>,
    /// The presentation and decoding time of each key frame; empty if the file cannot be sought in.
    keys: Vec<(i64, i64)>,
}

impl FrameIndex {
    /// None for a pipe. An error from `go_on` stops the scan.
    pub fn scan(path: &Path, go_on: impl Fn() -> Result<()>) -> Result<Option<Self>> {
        if is_pipe(path) {
            return Ok(None);
        }
        if let Some(sequence) = Sequence::find(path)? {
            return Ok(Some(Self { times: (0..sequence.files.len() as i64).collect(), keys: Vec::new() }));
        }
        let mut demuxer = Demuxer::open(path)?;
        let video = demuxer.video_stream()?;
        let (mut times, mut keys, mut timed) = (Vec::new(), Vec::<(i64, i64)>::new(), true);
        while let Some(packet) = demuxer.read() {
            go_on()?;
            if packet.stream() != video {
                continue;
            }
            timed &= packet.pts().is_some();
            let time = packet
                .pts()
                .or(packet.dts())
                .unwrap_or_else(|| times.last().map_or(0, |last| last + packet.duration().max(1)));
            if packet.is_key() {
                keys.push((time, packet.dts().unwrap_or(time)));
            }
            // SAFETY: only reads a field. An edit list hides the packets with this flag.
            let hidden = unsafe { (*packet.as_ptr()).flags & ffi::AV_PKT_FLAG_DISCARD != 0 };
            // Frames before the first key frame cannot be decoded.
            if !hidden && keys.first().is_some_and(|first| time >= first.0) {
                times.push(time);
            }
        }
        times.sort_unstable();
        if !timed || times.windows(2).any(|pair| pair[0] == pair[1]) {
            keys.clear();
        }
        Ok(Some(Self { times, keys }))
    }

    pub fn times(&self) -> &[i64] {
        &self.times
    }

    pub(super) fn frame_at(&self, time: i64) -> Option<u64> {
        self.times.binary_search(&time).ok().map(|frame| frame as u64)
    }

    /// The presentation and decoding time of the last key frame up to `frame`, unless that is the first one.
    pub(super) fn key_before(&self, frame: u64) -> Option<(i64, i64)> {
        let time = *self.times.get(frame as usize).or(self.times.last())?;
        self.keys.iter().skip(1).rfind(|key| key.0 <= time).copied()
    }
}
