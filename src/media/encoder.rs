//! Turns frames into packets.

use std::collections::BTreeMap;

use ffmpeg_next::codec::{Context, Parameters};
use ffmpeg_next::frame::Video;
use ffmpeg_next::packet::Mut;
use ffmpeg_next::{Dictionary, Rational, ffi};

use super::codec_choice::Encoding;
use super::compat::SideData;
use super::repack::repack;
use super::{Frame, Packet, check, log};

/// Why an encoder did not open.
pub(super) enum OpenFailure {
    /// No other pixel format would help.
    BadOption(String),
    Refused(String),
}

/// What a muxer must know about a video stream.
pub(crate) struct StreamParameters {
    pub(super) codec: Parameters,
    pub(super) side_data: Vec<SideData>,
    pub(super) sample_aspect: Rational,
    pub(super) time_base: Rational,
    pub(super) rate: Rational,
}

impl StreamParameters {
    pub(super) fn is_rotated(&self) -> bool {
        self.side_data.iter().any(|(kind, _)| *kind == ffi::AVPacketSideDataType::AV_PKT_DATA_DISPLAYMATRIX)
    }
}

/// An open video encoder.
pub(crate) struct Encoder {
    context: Context,
    encoding: Encoding,
    /// Of the frames inside it, by timestamp: most encoders do not pass durations on.
    durations: BTreeMap<i64, i64>,
}

impl Encoder {
    pub fn open(encoding: &Encoding) -> Result<Self, String> {
        Self::try_open(encoding).map_err(|(OpenFailure::BadOption(cause) | OpenFailure::Refused(cause))| cause)
    }

    pub(super) fn try_open(encoding: &Encoding) -> Result<Self, OpenFailure> {
        let codec = encoding.codec.expect("only Y4M has no codec, and it needs no encoder");
        let mut context = Context::new_with_codec(codec);
        let mut options: Dictionary =
            encoding.options.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        // SAFETY: the context is live and not yet open; the options that it leaves go back to their owner.
        log::explained(|| unsafe {
            let raw = &mut *context.as_mut_ptr();
            (raw.width, raw.height) = (encoding.size.0 as i32, encoding.size.1 as i32);
            raw.pix_fmt = encoding.pixel.into();
            raw.time_base = encoding.time_base.into();
            raw.framerate = encoding.rate.into();
            raw.sample_aspect_ratio = encoding.sample_aspect.into();
            raw.colorspace = encoding.colour.matrix.into();
            raw.color_range = encoding.colour.range.into();
            raw.color_primaries = encoding.colour.primaries.into();
            raw.color_trc = encoding.colour.transfer.into();
            raw.chroma_sample_location = encoding.colour.chroma_location;
            raw.field_order = ffi::AVFieldOrder::AV_FIELD_PROGRESSIVE;
            raw.thread_count = encoding.threads as i32;
            if encoding.global_header {
                raw.flags |= ffi::AV_CODEC_FLAG_GLOBAL_HEADER as i32;
            }
            let mut left = std::mem::take(&mut options).disown();
            let code = ffi::avcodec_open2(raw, codec.as_ptr(), &mut left);
            options = Dictionary::own(left);
            code
        })
        .map_err(|cause| {
            if ["Error setting", "Unable to parse", "Undefined constant", "out of range"]
                .iter()
                .any(|words| cause.contains(words))
            {
                OpenFailure::BadOption(format!("the encoder {} refuses an option: {cause}", codec.name()))
            } else {
                OpenFailure::Refused(cause)
            }
        })?;
        if let Some((key, _)) = options.iter().next() {
            return Err(OpenFailure::BadOption(format!("the encoder {} has no option {key}", codec.name())));
        }
        Ok(Self { context, encoding: encoding.clone(), durations: BTreeMap::new() })
    }

    pub fn parameters(&self) -> StreamParameters {
        let Encoding { time_base, rate, sample_aspect, .. } = self.encoding;
        let (codec, side_data) = (parameters_of(&self.context), self.encoding.side_data.clone());
        StreamParameters { codec, side_data, sample_aspect, time_base, rate }
    }

    /// Encodes a frame of the source's form, and returns the packets that are ready.
    pub fn encode(&mut self, frame: &Frame, time: i64, duration: i64) -> Result<Vec<Packet>, String> {
        let prepared = self.encoding.prepare(frame);
        let is_planar = prepared.video().format() == self.encoding.pixel;
        let mut video = if is_planar { prepared.share_video() } else { repack(prepared.video(), self.encoding.pixel) };
        self.stamp(&mut video, time);
        self.durations.insert(time, duration);
        self.send(Some(&video))
    }

    /// Replaces whatever the frame's decoder said about it.
    fn stamp(&self, video: &mut Video, time: i64) {
        let colour = self.encoding.colour;
        video.set_pts(Some(time));
        video.set_kind(ffmpeg_next::picture::Type::None);
        video.set_color_space(colour.matrix);
        video.set_color_range(colour.range);
        video.set_color_primaries(colour.primaries);
        video.set_color_transfer_characteristic(colour.transfer);
        // SAFETY: the frame is live and ours alone; each removal shortens its side data.
        unsafe {
            let raw = &mut *video.as_mut_ptr();
            super::compat::make_plain(raw);
            raw.sample_aspect_ratio = self.encoding.sample_aspect.into();
            while raw.nb_side_data > 0 {
                ffi::av_frame_remove_side_data(raw, (**raw.side_data).type_);
            }
        }
    }

    /// Returns the packets that were still inside.
    pub fn finish(mut self) -> Result<Vec<Packet>, String> {
        self.send(None)
    }

    fn send(&mut self, video: Option<&Video>) -> Result<Vec<Packet>, String> {
        // SAFETY: the context is open, and null asks it to drain.
        log::explained(|| unsafe {
            ffi::avcodec_send_frame(self.context.as_mut_ptr(), video.map_or(std::ptr::null(), |video| video.as_ptr()))
        })?;
        let mut packets = receive_packets(&mut self.context).map_err(|error| error.to_string())?;
        for packet in &mut packets {
            packet.set_duration(packet.pts().and_then(|time| self.durations.remove(&time)).unwrap_or(0));
        }
        Ok(packets.into_iter().map(Packet).collect())
    }
}

/// All that an open encoder has ready.
pub(super) fn receive_packets(context: &mut Context) -> Result<Vec<ffmpeg_next::Packet>, ffmpeg_next::Error> {
    let mut packets = Vec::new();
    loop {
        let mut packet = ffmpeg_next::Packet::empty();
        // SAFETY: both are live; a context that is not an open encoder gives an error.
        match check(unsafe { ffi::avcodec_receive_packet(context.as_mut_ptr(), packet.as_mut_ptr()) }) {
            Ok(_) => packets.push(packet),
            Err(ffmpeg_next::Error::Eof | ffmpeg_next::Error::Other { errno: ffmpeg_next::error::EAGAIN }) => {
                return Ok(packets);
            }
            Err(error) => return Err(error),
        }
    }
}

pub(super) fn parameters_of(encoder: &Context) -> Parameters {
    let mut parameters = Parameters::new();
    // SAFETY: both are live.
    check(unsafe { ffi::avcodec_parameters_from_context(parameters.as_mut_ptr(), encoder.as_ptr()) })
        .expect("out of memory");
    parameters
}
