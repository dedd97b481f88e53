//! Reads a container's packets, and notices when it is damaged or cut short.

use std::ffi::{CStr, CString};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use ffmpeg_next::format::context::Input;
use ffmpeg_next::{Dictionary, Packet, Rational, ffi};

use super::{MAX_PIXELS, MAX_SIDE, check, clock, file_url, log};
use crate::error::{Error, InFile, Result};

/// Matroska's declared duration may pass its last packet by this many seconds.
const DURATION_SLACK: f64 = 0.5;

/// An open local file or pipe.
pub(super) struct Demuxer {
    input: Input,
    path: PathBuf,
    /// The latest end of any packet so far, in seconds.
    reached: f64,
    /// Why data was skipped or is missing, until the reader takes it.
    pub damage: Option<String>,
}

impl Demuxer {
    /// Opens a file and reads its header only.
    pub fn open_header(path: &Path) -> Result<Self> {
        let from_stdin = path == Path::new("-");
        if !from_stdin {
            let found = path.metadata().map_err(|cause| Error::file(path, format!("cannot be read: {cause}")))?;
            if found.is_file() && found.len() == 0 {
                return Err(Error::file(path, "is empty"));
            }
        }
        let url = if from_stdin { CString::from(c"pipe:0") } else { file_url(path)? };
        let mut options = Dictionary::new();
        // Playlists inherit this list, so nothing in a file can make us open a network address.
        options.set("protocol_whitelist", if from_stdin { "pipe" } else { "file" });
        options.set("pattern_type", "none");
        let mut context = null_mut();
        // SAFETY: FFmpeg allocates the context, which `Input` then owns; the options go back to their owner.
        let (input, complaint) = log::listening(|| unsafe {
            let mut options = options.disown();
            let code = ffi::avformat_open_input(&mut context, url.as_ptr(), null(), &mut options);
            Dictionary::own(options);
            check(code).map(|_| Input::wrap(context))
        });
        let input = input.map_err(|error| {
            let cause = complaint.map_or_else(|| error.to_string(), |logged| logged.text);
            Error::file(path, format!("cannot be read as a video or an image ({cause})"))
        })?;
        let demuxer = Self { input, path: path.to_owned(), reached: 0.0, damage: None };
        demuxer.check_sizes()?;
        Ok(demuxer)
    }

    /// Opens a file and works out what its streams hold.
    pub fn open(path: &Path) -> Result<Self> {
        let mut demuxer = Self::open_header(path)?;
        let limited = || Dictionary::from_iter([("max_pixels", MAX_PIXELS.to_string().as_str())]);
        // SAFETY: there is one dictionary per stream, and each goes back to an owner.
        let (code, complaint) = log::listening(|| unsafe {
            let mut options: Vec<_> = demuxer.streams().map(|_| limited().disown()).collect();
            let code = ffi::avformat_find_stream_info(demuxer.input.as_mut_ptr(), options.as_mut_ptr());
            options.into_iter().for_each(|used| drop(Dictionary::own(used)));
            code
        });
        check(code).map_err(|error| Error::file(path, format!("cannot be read as a video ({error})")))?;
        demuxer.note(complaint);
        demuxer.check_sizes()?;
        Ok(demuxer)
    }

    fn check_sizes(&self) -> Result<()> {
        self.streams()
            .map(parameters)
            .try_for_each(|found| check_size(&self.path, found.width as usize, found.height as usize))
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    pub fn context(&self) -> &ffi::AVFormatContext {
        // SAFETY: `input` owns a live context.
        unsafe { &*self.input.as_ptr() }
    }

    pub fn streams(&self) -> impl Iterator<Item = &ffi::AVStream> {
        (0..self.context().nb_streams as usize).map(|index| self.stream(index))
    }

    pub fn stream(&self, index: usize) -> &ffi::AVStream {
        assert!(index < self.context().nb_streams as usize);
        // SAFETY: the index is in range, and the context owns its streams.
        unsafe { &**self.context().streams.add(index) }
    }

    pub fn is_format(&self, name: &str) -> bool {
        self.input.format().name().split(',').any(|known| known == name)
    }

    /// The first video stream that is not cover art.
    pub fn video_stream(&self) -> Result<usize> {
        let is_video = |stream: &ffi::AVStream| {
            parameters(stream).codec_type == ffi::AVMediaType::AVMEDIA_TYPE_VIDEO && !is_cover(stream)
        };
        self.streams().position(is_video).ok_or_else(|| Error::file(&self.path, "has no video stream"))
    }

    /// When the earliest stream starts, in seconds.
    pub fn start(&self) -> f64 {
        Some(self.context().start_time)
            .filter(|&start| start != ffi::AV_NOPTS_VALUE)
            .map_or(0.0, |start| start as f64 / 1e6)
    }

    /// The frame rate that the container suggests.
    pub fn rate(&self, stream: usize) -> Option<Rational> {
        // SAFETY: both pointers are live, and the call only reads them.
        let rate = unsafe {
            ffi::av_guess_frame_rate(
                self.input.as_ptr().cast_mut(),
                std::ptr::from_ref(self.stream(stream)).cast_mut(),
                null_mut(),
            )
        };
        (rate.num > 0 && rate.den > 0).then_some(rate.into())
    }

    /// Says so if the file's own index points past its end, which shows truncation without reading it.
    pub fn truncation(&self, stream: usize) -> Option<String> {
        let size = self.path.metadata().ok().filter(|found| found.is_file() && self.is_format("mp4"))?.len() as i64;
        let stream = self.stream(stream);
        let pointer = std::ptr::from_ref(stream).cast_mut();
        // SAFETY: the indices are in range, and each entry is copied before the next call.
        let mut entries = unsafe {
            (0..ffi::avformat_index_get_entries_count(pointer))
                .map(|index| *ffi::avformat_index_get_entry(pointer, index))
        };
        let (frame, entry) =
            entries.by_ref().enumerate().find(|(_, entry)| entry.pos + i64::from(entry.size()) > size)?;
        Some(format!("is truncated at frame {frame} ({})", clock(seconds(entry.timestamp, stream.time_base))))
    }

    /// The next packet of any stream. Trouble ends up in `damage`.
    pub fn read(&mut self) -> Option<Packet> {
        let mut packet = Packet::empty();
        let before = self.position();
        let (outcome, complaint) = log::listening(|| packet.read(&mut self.input));
        self.note(complaint);
        match outcome {
            Ok(()) => {
                let end = packet.pts().or(packet.dts()).unwrap_or(0).saturating_add(packet.duration());
                self.reached = self.reached.max(seconds(end, self.stream(packet.stream()).time_base));
                return Some(packet);
            }
            Err(ffmpeg_next::Error::Eof) if self.is_format("yuv4mpegpipe") && self.position() > before => {
                self.damage = Some("truncated inside a frame".to_owned());
            }
            Err(ffmpeg_next::Error::Eof) => self.check_duration(),
            Err(error) => self.damage = Some(error.to_string()),
        }
        None
    }

    /// Matroska skips damage and ends cleanly when cut short, saying so only in the log.
    fn note(&mut self, complaint: Option<log::Complaint>) {
        let own = std::ptr::from_ref(self.context()).addr();
        if let Some(complaint) = complaint.filter(|logged| logged.sender == own && self.is_format("matroska")) {
            let truncated = complaint.text.contains("prematurely");
            self.damage.get_or_insert(if truncated { "truncated".to_owned() } else { complaint.text });
        }
    }

    fn check_duration(&mut self) {
        let declared = if self.is_format("matroska") {
            self.context().duration as f64 / 1e6
        } else if self.is_format("avi") {
            self.video_stream().map_or(0.0, |video| seconds(self.stream(video).nb_frames, self.stream(video).time_base))
        } else {
            return;
        };
        let guessed =
            self.context().duration_estimation_method != ffi::AVDurationEstimationMethod::AVFMT_DURATION_FROM_STREAM;
        if !guessed && self.reached + DURATION_SLACK < declared {
            self.damage = Some(format!("truncated: it should last {}", clock(declared)));
        }
    }

    fn position(&self) -> i64 {
        let io = self.context().pb;
        // SAFETY: a seek of 0 from the current position (whence 1) only reports it.
        if io.is_null() { 0 } else { unsafe { ffi::avio_seek(io, 0, 1) } }
    }

    /// Moves to a key frame of `stream` at or before `time`, in its time base.
    pub fn seek(&mut self, stream: usize, time: i64) -> Result<()> {
        // SAFETY: the context is live.
        let code =
            unsafe { ffi::av_seek_frame(self.input.as_mut_ptr(), stream as i32, time, ffi::AVSEEK_FLAG_BACKWARD) };
        check(code).map(drop).in_file(&self.path)
    }
}

pub(super) fn check_size(path: &Path, width: usize, height: usize) -> Result<()> {
    if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        let limit = format!("{MAX_SIDE} pixels a side and {} megapixels", MAX_PIXELS / 1_000_000);
        return Err(Error::file(path, format!("is {width}x{height}, over the limit of {limit}")));
    }
    Ok(())
}

pub(super) fn parameters(stream: &ffi::AVStream) -> &ffi::AVCodecParameters {
    // SAFETY: a stream always owns its parameters.
    unsafe { &*stream.codecpar }
}

pub(super) fn is_cover(stream: &ffi::AVStream) -> bool {
    stream.disposition & ffi::AV_DISPOSITION_ATTACHED_PIC != 0
}

/// A stream's tag, as bytes since it may be in any encoding.
pub(super) fn tag<'a>(stream: &'a ffi::AVStream, key: &CStr) -> Option<&'a [u8]> {
    // SAFETY: an entry is null or lives as long as the stream's dictionary.
    unsafe {
        ffi::av_dict_get(stream.metadata, key.as_ptr(), null(), 0)
            .as_ref()
            .map(|entry| CStr::from_ptr(entry.value).to_bytes())
    }
}

pub(super) fn seconds(ticks: i64, time_base: ffi::AVRational) -> f64 {
    ticks as f64 * f64::from(time_base.num) / f64::from(time_base.den)
}
