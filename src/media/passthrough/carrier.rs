//! Moves the packets of the source's other streams.

use std::path::{Path, PathBuf};

use ffmpeg_next::{Packet, ffi};

use super::{Converter, Excerpt};
use crate::error::{InFile, Result};
use crate::media::demux::{Demuxer, is_cover, parameters, seconds};
use crate::media::mux::OutputFile;

/// How far apart, in seconds, a file may store packets of the same moment.
const INTERLEAVE_SLACK: f64 = 30.0;

/// Where one of the source's streams goes.
pub(super) struct Lane {
    pub index: usize,
    pub converter: Option<Box<dyn Converter>>,
}

/// Reads the source a second time, in step with the video being muxed.
pub(in crate::media) struct Carrier {
    demuxer: Demuxer,
    source: PathBuf,
    lanes: Vec<Option<Lane>>,
    excerpt: Excerpt,
    /// The output time of the last packet read.
    reached: f64,
}

impl Carrier {
    pub(super) fn new(demuxer: Demuxer, source: &Path, lanes: Vec<Option<Lane>>, excerpt: Excerpt) -> Self {
        let reached = if lanes.iter().any(Option::is_some) { f64::NEG_INFINITY } else { f64::INFINITY };
        Self { demuxer, source: source.to_owned(), lanes, excerpt, reached }
    }

    /// Writes packets until the source has been read up to `time` in the output.
    pub fn carry_until(&mut self, time: f64, file: &mut OutputFile, output: &Path) -> Result<()> {
        let start = self.excerpt.start.unwrap_or(0.0);
        while self.reached < time {
            let past_end = self.excerpt.end.is_some_and(|end| self.reached + start > end + INTERLEAVE_SLACK);
            let Some(packet) = self.demuxer.read().filter(|_| !past_end) else {
                self.reached = f64::INFINITY;
                return (0..self.lanes.len()).try_for_each(|stream| self.write(stream, None, file, output));
            };
            let stream = self.demuxer.stream(packet.stream());
            if let Some(stamp) = packet.dts().or(packet.pts()) {
                self.reached = seconds(stamp, stream.time_base) - start;
            }
            if let Some(packet) = self.trimmed(packet, stream, file.format.is_quicktime()) {
                self.write(packet.stream(), Some(packet), file, output)?;
            }
        }
        Ok(())
    }

    /// The packet on the output's clock, unless it lies outside the excerpt.
    fn trimmed(&self, mut packet: Packet, stream: &ffi::AVStream, has_edit_lists: bool) -> Option<Packet> {
        let Some(time) = packet.pts().or(packet.dts()).filter(|_| !is_cover(stream)) else { return Some(packet) };
        let ticks =
            |seconds: f64| (seconds * f64::from(stream.time_base.den) / f64::from(stream.time_base.num)).round() as i64;
        let (start, end) = (self.excerpt.start.map_or(0, ticks), self.excerpt.end.map_or(i64::MAX, ticks));
        let (mut from, mut to) = (time, time.saturating_add(packet.duration()));
        if parameters(stream).codec_type == ffi::AVMediaType::AVMEDIA_TYPE_SUBTITLE
            && self.excerpt != Excerpt::default()
        {
            (from, to) = (from.max(start), to.min(end));
        }
        // Sound before 0 is hidden by an edit list, where there is one. The packet that ends at 0 primes the decoder.
        let too_early = to < start && (self.excerpt.start.is_some() || !has_edit_lists);
        if too_early || from >= end || (from > time && to <= from) {
            return None;
        }
        packet.set_dts(packet.dts().map(|decoding_time| decoding_time + from - time - start));
        packet.set_pts(Some(from - start));
        packet.set_duration(to - from);
        Some(packet)
    }

    /// None drains the stream's converter.
    fn write(&mut self, stream: usize, packet: Option<Packet>, file: &mut OutputFile, output: &Path) -> Result<()> {
        let Some(Some(lane)) = self.lanes.get_mut(stream) else { return Ok(()) };
        let packets = match &mut lane.converter {
            Some(converter) => converter
                .convert(packet.as_ref())
                .map_err(|cause| format!("stream {stream} cannot be converted: {cause}")),
            None => Ok(Vec::from_iter(packet)),
        };
        let time_base = self.demuxer.stream(stream).time_base.into();
        packets
            .in_file(&self.source)?
            .into_iter()
            .try_for_each(|packet| file.write(packet, lane.index, time_base))
            .in_file(output)
    }
}
