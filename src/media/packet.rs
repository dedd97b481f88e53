//! Encoded video: kept in working files, or read back from a shard.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use ffmpeg_next::packet::{Flags, Mut, Ref};
use ffmpeg_next::{Rational, ffi};

use super::compat::{copy_side_data, stream_side_data};
use super::demux::Demuxer;
use super::encoder::StreamParameters;
use crate::error::{Error, Result};

/// Where WebM keeps a frame's alpha plane, the one kind of side data that a packet cannot do without.
const ALPHA: ffi::AVPacketSideDataType = ffi::AVPacketSideDataType::AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL;

/// One encoded frame.
pub(crate) struct Packet(pub(super) ffmpeg_next::Packet);

/// A packet's presentation time, decoding time and duration.
pub(crate) type PacketTimes = [i64; 3];

impl Packet {
    pub fn bytes(&self) -> &[u8] {
        self.0.data().unwrap_or_default()
    }

    pub fn times(&self) -> PacketTimes {
        let time = self.0.pts().unwrap_or(0);
        [time, self.0.dts().unwrap_or(time), self.0.duration()]
    }

    pub fn set_times(&mut self, [time, decoding_time, duration]: PacketTimes) {
        self.0.set_pts(Some(time));
        self.0.set_dts(Some(decoding_time));
        self.0.set_duration(duration);
    }

    /// Writes it in a form that only [`Self::load`] reads.
    pub fn store(&self, out: &mut impl Write) -> io::Result<()> {
        // SAFETY: the packet owns that many entries.
        let side_data = unsafe { copy_side_data((*self.0.as_ptr()).side_data, (*self.0.as_ptr()).side_data_elems) };
        let alpha = side_data.into_iter().find(|(kind, _)| *kind == ALPHA).map(|(_, bytes)| bytes).unwrap_or_default();
        let [time, decoding_time, duration] = self.times();
        let header =
            [time, decoding_time, duration, self.0.is_key().into(), self.bytes().len() as i64, alpha.len() as i64];
        [bytemuck::bytes_of(&header), self.bytes(), &alpha].into_iter().try_for_each(|part| out.write_all(part))
    }

    /// None at the end of the input.
    pub fn load(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        if input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut header = [0_i64; 6];
        input.read_exact(bytemuck::bytes_of_mut(&mut header))?;
        let [time, decoding_time, duration, key, length, alpha_length] = header;
        let mut part = |length: i64| {
            let mut bytes = Vec::new();
            let read = input.take(length as u64).read_to_end(&mut bytes)?;
            if read as i64 == length { Ok(bytes) } else { Err(io::Error::from(io::ErrorKind::UnexpectedEof)) }
        };
        let mut packet = Self(ffmpeg_next::Packet::copy(&part(length)?));
        packet.set_times([time, decoding_time, duration]);
        packet.0.set_flags(if key == 0 { Flags::empty() } else { Flags::KEY });
        let alpha = part(alpha_length)?;
        if !alpha.is_empty() {
            // SAFETY: FFmpeg allocates that many bytes, which we fill only if that succeeded.
            unsafe {
                let data = ffi::av_packet_new_side_data(packet.0.as_mut_ptr(), ALPHA, alpha.len());
                if data.is_null() {
                    return Err(io::ErrorKind::OutOfMemory.into());
                }
                data.copy_from_nonoverlapping(alpha.as_ptr(), alpha.len());
            }
        }
        Ok(Some(packet))
    }
}

/// The video packets of a file, in decoding order.
pub(crate) struct VideoPackets {
    demuxer: Demuxer,
    stream: usize,
    path: PathBuf,
}

impl VideoPackets {
    pub fn open(path: &Path) -> Result<Self> {
        let demuxer = Demuxer::open(path)?;
        Ok(Self { stream: demuxer.video_stream()?, demuxer, path: path.to_owned() })
    }

    /// The stream's description, with the timing that its container may have rounded put back.
    pub fn parameters(&self, time_base: Rational, rate: Rational) -> StreamParameters {
        let stream = self.demuxer.stream(self.stream);
        let codec = self.demuxer.input().stream(self.stream).expect("it was found on opening").parameters().clone();
        StreamParameters {
            codec,
            side_data: stream_side_data(stream),
            sample_aspect: stream.sample_aspect_ratio.into(),
            time_base,
            rate,
        }
    }

    /// The codec's headers. Streams can be joined only if theirs are equal.
    pub fn headers(&self) -> Vec<u8> {
        let found = super::demux::parameters(self.demuxer.stream(self.stream));
        if found.extradata.is_null() {
            return Vec::new();
        }
        // SAFETY: the parameters own that many bytes.
        unsafe { std::slice::from_raw_parts(found.extradata, found.extradata_size as usize) }.to_vec()
    }

    /// The next packet, which must exist and be whole.
    pub fn expect_next(&mut self) -> Result<Packet> {
        let packet = std::iter::from_fn(|| self.demuxer.read()).find(|packet| packet.stream() == self.stream);
        packet
            .filter(|packet| !packet.is_corrupt())
            .map(Packet)
            .ok_or_else(|| Error::file(&self.path, "is damaged: frames are missing"))
    }
}
