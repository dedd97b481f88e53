//! Packs uncompressed sound as ALAC, which is lossless, for containers that do not take it raw.

use ffmpeg_next::codec::{Context, Id};
use ffmpeg_next::frame::Audio;
use ffmpeg_next::{Packet, Rational, Rescale, encoder, ffi};

use super::{Converter, open_codec};
use crate::media::demux::parameters;
use crate::media::encoder::receive_packets;
use crate::media::{check, log, name_channels};

/// A sample's width in bytes and whether it is big-endian.
fn sample_form(id: Id) -> Option<(usize, bool)> {
    match id {
        Id::PCM_S16LE => Some((2, false)),
        Id::PCM_S16BE => Some((2, true)),
        Id::PCM_S24LE => Some((3, false)),
        Id::PCM_S24BE => Some((3, true)),
        _ => None,
    }
}

/// Whether ALAC holds every bit of such sound.
pub(super) fn is_plain(id: Id) -> bool {
    sample_form(id).is_some()
}

pub(super) struct ToAlac {
    encoder: Context,
    width: usize,
    big_endian: bool,
    channels: usize,
    stream_base: Rational,
    /// Interleaved samples that do not yet fill a frame.
    waiting: Vec<u8>,
    /// The time of the first waiting sample, in samples.
    time: i64,
}

impl ToAlac {
    pub fn new(from: &ffi::AVStream) -> Result<Self, String> {
        let sound = parameters(from);
        let (width, big_endian) = sample_form(sound.codec_id.into()).ok_or("it is not plain PCM")?;
        let encoder = open_codec(encoder::find(Id::ALAC), |context| {
            context.sample_fmt = if width == 2 {
                ffi::AVSampleFormat::AV_SAMPLE_FMT_S16P
            } else {
                ffi::AVSampleFormat::AV_SAMPLE_FMT_S32P
            };
            context.sample_rate = sound.sample_rate;
            context.time_base = ffi::AVRational { num: 1, den: sound.sample_rate };
            // SAFETY: both layouts are live.
            unsafe { ffi::av_channel_layout_copy(&mut context.ch_layout, &sound.ch_layout) };
            name_channels(&mut context.ch_layout);
        })?;
        let channels = sound.ch_layout.nb_channels as usize;
        Ok(Self {
            encoder,
            width,
            big_endian,
            channels,
            stream_base: from.time_base.into(),
            waiting: Vec::new(),
            time: 0,
        })
    }

    /// Encodes the first `count` waiting samples of each channel.
    fn encode(&mut self, count: usize) -> Result<Vec<Packet>, String> {
        let bytes: Vec<u8> = self.waiting.drain(..count * self.channels * self.width).collect();
        let samples = bytes.chunks(self.width).map(|sample| {
            let add = |value: i32, &byte: &u8| value << 8 | i32::from(byte);
            if self.big_endian { sample.iter().fold(0, add) } else { sample.iter().rev().fold(0, add) }
        });
        let mut frame = Audio::empty();
        // SAFETY: the frame gets a buffer of `count` samples for each channel before any is written.
        unsafe {
            let (raw, context) = (&mut *frame.as_mut_ptr(), self.encoder.as_mut_ptr());
            (raw.nb_samples, raw.format, raw.pts) = (count as i32, (*context).sample_fmt as i32, self.time);
            ffi::av_channel_layout_copy(&mut raw.ch_layout, &(*context).ch_layout);
            check(ffi::av_frame_get_buffer(raw, 0)).map_err(|error| error.to_string())?;
            for (index, sample) in samples.enumerate() {
                let (plane, place) = (*raw.extended_data.add(index % self.channels), index / self.channels);
                if self.width == 2 {
                    *plane.cast::<i16>().add(place) = sample as i16
                } else {
                    *plane.cast::<i32>().add(place) = sample << 8
                }
            }
            log::explained(|| ffi::avcodec_send_frame(context, raw))?;
        }
        self.time += count as i64;
        let mut packets = receive_packets(&mut self.encoder).map_err(|error| error.to_string())?;
        packets.iter_mut().for_each(|packet| packet.rescale_ts(self.encoder.time_base(), self.stream_base));
        Ok(packets)
    }
}

impl Converter for ToAlac {
    fn encoder(&self) -> &Context {
        &self.encoder
    }

    fn convert(&mut self, packet: Option<&Packet>) -> Result<Vec<Packet>, String> {
        // SAFETY: the context is open.
        let frame_size = unsafe { (*self.encoder.as_ptr()).frame_size } as usize;
        if let Some(packet) = packet {
            if let Some(time) = packet.pts().filter(|_| self.waiting.is_empty()) {
                self.time = time.rescale(self.stream_base, self.encoder.time_base());
            }
            self.waiting.extend(packet.data().unwrap_or_default());
        }
        let mut packets = Vec::new();
        loop {
            let count = (self.waiting.len() / (self.width * self.channels)).min(frame_size);
            if count == 0 || (count < frame_size && packet.is_some()) {
                return Ok(packets);
            }
            packets.extend(self.encode(count)?);
        }
    }
}
