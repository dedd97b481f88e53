use std::path::{Path, PathBuf};

use ffmpeg_next::frame::Video;
use ffmpeg_next::{Packet, Rational};

use super::decoder::Decoder;
use super::{Decoded, ReadOptions};
use crate::error::{Error, InFile, Result};
use crate::media::demux::{Demuxer, check_size};
use crate::media::{Frame, FrameIndex, Layout, clock, compat};

pub(super) enum Packets {
    Container { demuxer: Demuxer, stream: usize },
    Images { files: Vec<PathBuf>, next: usize },
}

/// Turns packets into checked, numbered frames.
pub(super) struct FrameStream {
    path: PathBuf,
    pub packets: Packets,
    decoder: Decoder,
    options: ReadOptions,
    time_base: Rational,
    /// The nominal time between frames, for those without a usable timestamp.
    interval: i64,
    /// What every frame is brought to.
    pub model: Option<Frame>,
    next_index: u64,
    last_time: Option<i64>,
    /// Added to timestamps after they jumped back, as they do where recordings were joined.
    time_shift: i64,
    /// Set from damage until the next key frame after this time.
    damaged_until_after: Option<i64>,
    ended: bool,
    pub warnings: Vec<String>,
}

impl FrameStream {
    pub(super) fn new(
        path: &Path,
        packets: Packets,
        decoder: Decoder,
        options: &ReadOptions,
        time_base: Rational,
        interval: i64,
    ) -> Self {
        Self {
            path: path.to_owned(),
            packets,
            decoder,
            options: options.clone(),
            time_base,
            interval,
            model: None,
            next_index: 0,
            last_time: None,
            time_shift: 0,
            damaged_until_after: None,
            ended: false,
            warnings: Vec::new(),
        }
    }

    pub(super) fn first(&mut self) -> Result<Decoded> {
        self.next()?.ok_or_else(|| {
            let cause = self.decoder.last_error().map(|cause| format!(" ({cause})")).unwrap_or_default();
            Error::file(&self.path, format!("has no frame that can be decoded{cause}"))
        })
    }

    pub(super) fn next(&mut self) -> Result<Option<Decoded>> {
        loop {
            let turn = self.options.turns.take();
            let (received, fault) = self.decoder.receive();
            if let Some(cause) = fault {
                self.decoding_failed(&cause)?;
            }
            if let Some(video) = received {
                return self.accept(video).map(Some);
            }
            // A pipe may keep us waiting, and others can work meanwhile.
            drop(turn);
            if self.ended {
                return Ok(None);
            }
            let packet = self.next_packet()?;
            self.ended = packet.is_none();
            let _turn = self.options.turns.take();
            if let Some(cause) = self.decoder.send(packet.as_ref()) {
                self.decoding_failed(&cause)?;
            }
        }
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        match &mut self.packets {
            Packets::Images { files, next } => {
                let Some(file) = files.get(*next) else { return Ok(None) };
                // An empty packet would mean the end of the video.
                let bytes = std::fs::read(file).in_file(file)?;
                let mut packet = Packet::copy(if bytes.is_empty() { &[0] } else { &bytes });
                packet.set_pts(Some(*next as i64));
                // Without this flag, a PNG is added to the image before it.
                packet.set_flags(ffmpeg_next::packet::Flags::KEY);
                *next += 1;
                Ok(Some(packet))
            }
            Packets::Container { demuxer, stream } => {
                let packet = std::iter::from_fn(|| demuxer.read())
                    .find(|packet| packet.stream() == *stream && packet.size() > 0);
                let incomplete =
                    packet.as_ref().is_some_and(Packet::is_corrupt).then(|| "truncated or missing data".to_owned());
                if let Some(cause) = demuxer.damage.take().or(incomplete) {
                    self.damage(&cause)?;
                }
                Ok(packet)
            }
        }
    }

    fn decoding_failed(&mut self, cause: &str) -> Result<()> {
        // A recording may begin before its first key frame, which is not damage.
        let starting = self.last_time.is_none() && matches!(self.packets, Packets::Container { .. });
        if starting { Ok(()) } else { self.damage(cause) }
    }

    fn damage(&mut self, cause: &str) -> Result<()> {
        let known = self.damaged_until_after.is_some();
        self.damaged_until_after = Some(self.last_time.unwrap_or(i64::MIN));
        if known { Ok(()) } else { self.complain(format!("is damaged near {}: {cause}", self.place())) }
    }

    pub(super) fn complain(&mut self, cause: String) -> Result<()> {
        if !self.options.tolerate_damage {
            return Err(Error::file(&self.path, cause));
        }
        self.warnings.push(format!("{}: {cause}", self.path.display()));
        Ok(())
    }

    fn place(&self) -> String {
        match &self.packets {
            Packets::Images { files, .. } => {
                let file = files.get(self.last_time.map_or(0, |time| time as usize + 1)).or(files.last());
                file.and_then(|file| file.file_name()).unwrap_or_default().display().to_string()
            }
            Packets::Container { .. } => {
                let time = self.last_time.map_or(0, |time| time + self.interval);
                format!("frame {} ({})", self.next_index, clock(time as f64 * f64::from(self.time_base)))
            }
        }
    }

    fn accept(&mut self, video: Video) -> Result<Decoded> {
        check_size(&self.path, video.width() as usize, video.height() as usize)?;
        if video.is_interlaced() && !self.options.progressive {
            let advice = "deinterlace it first, or pass --progressive if only the flag is wrong";
            return Err(Error::file(&self.path, format!("is interlaced at {}; {advice}", self.place())));
        }
        let time = self.time_of(&video);
        if video.is_corrupt() || video.has_decode_errors() {
            self.damage("the picture has errors")?;
        } else if video.is_key() && self.damaged_until_after.is_some_and(|after| time > after) {
            self.damaged_until_after = None;
        }
        // SAFETY: the frame is live.
        let duration = Some(compat::frame_duration(unsafe { &*video.as_ptr() })).filter(|&ticks| ticks > 0);
        let duration = duration.unwrap_or(self.interval);
        let frame = Frame::from_decoded(video)
            .map_err(|_| Error::file(&self.path, "has a pixel format that cannot be read"))?;
        let frame = self.like_model(frame)?;
        let decoded =
            Decoded { frame, index: self.next_index, time, duration, damaged: self.damaged_until_after.is_some() };
        self.next_index += 1;
        self.last_time = Some(time);
        Ok(decoded)
    }

    fn time_of(&mut self, video: &Video) -> i64 {
        let stamped = video.timestamp().map(|time| time.saturating_add(self.time_shift));
        match (stamped, self.last_time) {
            (stamped, None) => stamped.unwrap_or(0),
            (Some(time), Some(last)) if time > last => time,
            (Some(time), Some(last)) if last - time > 2 * self.interval => {
                self.time_shift += last + self.interval - time;
                last + self.interval
            }
            (Some(_), Some(last)) => last + (self.interval / 2).max(1),
            (None, Some(last)) => last + self.interval,
        }
    }

    fn like_model(&self, frame: Frame) -> Result<Frame> {
        let Some(model) = &self.model else { return Ok(frame) };
        let changed = |what: String| {
            Err(Error::file(&self.path, format!("changes {what} at {}; make it uniform first", self.place())))
        };
        if frame.size() != model.size() {
            return changed(format!(
                "resolution from {}x{} to {}x{}",
                model.width(),
                model.height(),
                frame.width(),
                frame.height()
            ));
        }
        if frame.layout() == model.layout() {
            return Ok(frame);
        }
        if !model.layout().holds(Layout { alpha: !frame.is_opaque(), ..frame.layout() }) {
            return changed(format!("from {} to {}", model.layout(), frame.layout()));
        }
        Ok(frame.converted(model.size(), model.layout(), model.colour()))
    }

    /// Jumps to `frame` or shortly before it, if that is possible and saves work, and returns the frame there.
    pub(super) fn seek(&mut self, frame: u64, index: Option<&FrameIndex>) -> Result<Option<Decoded>> {
        let key_time = match (&mut self.packets, index.and_then(|index| index.key_before(frame))) {
            (Packets::Images { files, next }, _) => {
                *next = (frame as usize).min(files.len() - 1);
                *next as i64
            }
            (Packets::Container { demuxer, stream }, Some((time, decoding_time))) => {
                // Containers differ in which of the two times they seek by, so take the earlier.
                demuxer.seek(*stream, decoding_time.min(time))?;
                time
            }
            (Packets::Container { .. }, None) => return Ok(None),
        };
        self.decoder.flush();
        self.ended = false;
        let mut landed = loop {
            // Frames before the key frame may lack their references.
            self.last_time = None;
            match self.first()? {
                early if early.time < key_time => {}
                landed => break landed,
            }
        };
        let found = index.map_or(Some(key_time as u64), |index| index.frame_at(landed.time));
        landed.index = found.filter(|&found| found <= frame).ok_or_else(|| {
            Error::file(&self.path, format!("cannot be sought to frame {frame}; remux it to Matroska or MP4 first"))
        })?;
        self.next_index = landed.index + 1;
        Ok(Some(landed))
    }
}
