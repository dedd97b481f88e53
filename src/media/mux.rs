//! Writes encoded video, and the source's other streams, into one file.

use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use ffmpeg_next::format::context::Output;
use ffmpeg_next::packet::Mut;
use ffmpeg_next::{Dictionary, Rational, ffi};

use super::compat::set_stream_side_data;
use super::demux::seconds;
use super::passthrough::{Carrier, Passthrough};
use super::{Container, Format, Packet, StreamParameters, check, file_url, log};
use crate::error::{Error, InFile, Result};

/// An open output file. Its errors are bare causes, since it is written under a temporary name.
pub(super) struct OutputFile {
    output: Output,
    pub format: Format,
    pub options: Dictionary<'static>,
    /// The last decoding time of each stream.
    written: Vec<Option<i64>>,
}

impl OutputFile {
    pub fn create(path: &Path, format: Format) -> std::result::Result<Self, String> {
        let url = file_url(path).map_err(|error| error.to_string())?;
        let mut context = null_mut();
        // SAFETY: FFmpeg allocates the context, which `Output` then owns along with its file.
        let output = unsafe {
            log::explained(|| {
                ffi::avformat_alloc_output_context2(&mut context, null(), format.muxer().as_ptr(), url.as_ptr())
            })?;
            let output = Output::wrap(context);
            log::explained(|| ffi::avio_open(&mut (*context).pb, url.as_ptr(), ffi::AVIO_FLAG_WRITE))?;
            output
        };
        let mut file = Self { output, format, options: Dictionary::new(), written: Vec::new() };
        let context = file.context();
        // FLAC and TrueHD in MP4 are standard, though older FFmpeg calls them experimental.
        context.strict_std_compliance = ffi::FF_COMPLIANCE_EXPERIMENTAL;
        // We interleave packets ourselves, so a silent subtitle stream need not hold the others in memory.
        context.max_interleave_delta = 500_000;
        if matches!(format, Format::Matroska | Format::Webm) {
            // Else audio that starts just before 0, as AAC does, would delay every frame.
            context.avoid_negative_ts = 0;
            file.options.set("default_mode", "passthrough");
        }
        Ok(file)
    }

    pub fn context(&mut self) -> &mut ffi::AVFormatContext {
        // SAFETY: `output` owns a live context.
        unsafe { &mut *self.output.as_mut_ptr() }
    }

    pub fn add_stream(&mut self, codec: &ffi::AVCodecParameters, time_base: ffi::AVRational) -> &mut ffi::AVStream {
        self.written.push(None);
        // SAFETY: the context owns the new stream and its parameters.
        unsafe {
            let stream = ffi::avformat_new_stream(self.context(), null()).as_mut().expect("out of memory");
            check(ffi::avcodec_parameters_copy(stream.codecpar, codec)).expect("out of memory");
            // Tags belong to the container that they came from.
            (*stream.codecpar).codec_tag = 0;
            // Matroska stores only the number of channels. MP4 needs their layout, and says so only at the very end.
            if self.format == Format::Mp4 {
                super::name_channels(&mut (*stream.codecpar).ch_layout);
            }
            stream.time_base = time_base;
            stream
        }
    }

    pub fn write_header(&mut self) -> std::result::Result<(), String> {
        // SAFETY: the context is ready, and the options that it leaves go to an owner.
        log::explained(|| unsafe {
            let mut options = std::mem::take(&mut self.options).disown();
            let code = ffi::avformat_write_header(self.context(), &mut options);
            Dictionary::own(options);
            code
        })
    }

    /// Writes a packet whose times are in `time_base`.
    pub fn write(
        &mut self,
        mut packet: ffmpeg_next::Packet,
        stream: usize,
        time_base: Rational,
    ) -> std::result::Result<(), String> {
        let own_base = self.output.stream(stream).expect("it was added").time_base();
        packet.rescale_ts(time_base, own_base);
        packet.set_stream(stream);
        packet.set_position(-1);
        // Decoding times must rise, also where two encodes meet or a source's own stumble.
        if let Some(time) = packet.dts().or(packet.pts()) {
            let step = i64::from(!matches!(self.format, Format::Matroska | Format::Webm));
            let time = self.written[stream].map_or(time, |last| time.max(last + step));
            self.written[stream] = Some(time);
            packet.set_dts(Some(time));
            packet.set_pts(packet.pts().max(Some(time)));
        }
        // SAFETY: both are live, and the muxer takes the packet's contents.
        log::explained(|| unsafe { ffi::av_interleaved_write_frame(self.context(), packet.as_mut_ptr()) })
    }

    fn finish(mut self) -> std::result::Result<(), String> {
        // SAFETY: the header was written. Closing nulls the file pointer, so it is not closed twice.
        unsafe {
            log::explained(|| ffi::av_write_trailer(self.context()))?;
            log::explained(|| ffi::avio_closep(&mut self.context().pb))
        }
    }

    fn add_video(&mut self, video: &StreamParameters) -> &mut ffi::AVStream {
        let format = self.format;
        if format.is_quicktime() {
            // Start offsets are stored in the movie's time scale, which is otherwise milliseconds.
            let scale = video.time_base.1 * (1000_u32.div_ceil(video.time_base.1 as u32) as i32);
            self.options.set("movie_timescale", &scale.to_string());
        }
        let time_base = if format == Format::Avi { video.rate.invert() } else { video.time_base };
        // SAFETY: the parameters are live.
        let stream = self.add_stream(unsafe { &*video.codec.as_ptr() }, time_base.into());
        stream.avg_frame_rate = video.rate.into();
        stream.sample_aspect_ratio = video.sample_aspect.into();
        stream.disposition = ffi::AV_DISPOSITION_DEFAULT;
        // SAFETY: the stream owns its parameters.
        let codec = unsafe { &mut *stream.codecpar };
        if format.is_quicktime() && codec.codec_id == ffi::AVCodecID::AV_CODEC_ID_HEVC {
            // Apple's players open HEVC under this tag only.
            codec.codec_tag = u32::from_le_bytes(*b"hvc1");
        }
        video.side_data.iter().for_each(|entry| set_stream_side_data(stream, entry));
        stream
    }
}

/// Builds a finished video file.
pub(crate) struct Muxer {
    file: OutputFile,
    /// The name that errors give.
    shown_as: PathBuf,
    video_stream: usize,
    time_base: Rational,
    others: Option<Carrier>,
}

impl Muxer {
    /// Starts the file at `path`, which will later be named `shown_as`.
    pub fn create(
        path: &Path,
        shown_as: &Path,
        format: Format,
        video: &StreamParameters,
        others: Option<&Passthrough>,
    ) -> Result<Self> {
        if video.is_rotated() && !Container::Muxed(format).holds_rotation() {
            return Err(Error::file(
                shown_as,
                format!("{format} cannot hold the video's rotation; write .mp4 or .mov"),
            ));
        }
        let mut file = OutputFile::create(path, format).in_file(shown_as)?;
        let (others, video_stream) = match others {
            Some(plan) => {
                plan.attach(&mut file, |file| file.add_video(video)).map(|(carrier, index)| (Some(carrier), index))?
            }
            None => (None, file.add_video(video).index as usize),
        };
        file.write_header().map_err(|cause| {
            let codec = video.codec.id().name();
            Error::file(
                shown_as,
                format!("cannot be written as {format} with {codec} video ({cause}); .mkv holds every codec"),
            )
        })?;
        Ok(Self { file, shown_as: shown_as.to_owned(), video_stream, time_base: video.time_base, others })
    }

    /// Adds the next video packet, after what the other streams have before it.
    pub fn write(&mut self, Packet(packet): Packet) -> Result<()> {
        if let Some(others) = &mut self.others {
            others.carry_until(
                seconds(packet.dts().unwrap_or(0), self.time_base.into()),
                &mut self.file,
                &self.shown_as,
            )?;
        }
        self.file.write(packet, self.video_stream, self.time_base).in_file(&self.shown_as)
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some(others) = &mut self.others {
            others.carry_until(f64::INFINITY, &mut self.file, &self.shown_as)?;
        }
        self.file.finish().in_file(&self.shown_as)
    }
}
