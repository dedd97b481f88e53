//! Frames in, frames out, other streams passed through. The only module that names FFmpeg.

mod codec_choice;
mod compat;
mod container;
mod convert;
mod demux;
mod encoder;
mod format;
mod frame;
mod hdr;
mod index;
mod log;
mod mux;
mod packet;
mod passthrough;
mod reader;
mod repack;
mod sequence;
mod y4m;

use std::ffi::{CString, c_int};
use std::path::Path;

pub use codec_choice::EncodeOptions;
pub(crate) use codec_choice::Encoding;
pub(crate) use container::{Container, Format};
pub(crate) use encoder::{Encoder, StreamParameters};
pub use ffmpeg_next::Rational;
pub use format::{Colour, Family, Layout};
pub use frame::Frame;
pub(crate) use frame::with_sample;
pub(crate) use index::FrameIndex;
pub(crate) use mux::Muxer;
pub(crate) use packet::{Packet, PacketTimes, VideoPackets};
pub(crate) use passthrough::{Excerpt, Passthrough};
pub use reader::{Decoded, ReadOptions, Reader, VideoInfo, read_still};
pub(crate) use sequence::{Pattern, files_of, is_image, is_pipe};
pub(crate) use y4m::Y4m;

use crate::error::{InFile, Result};

/// The longest side, in pixels, that a picture may have.
pub const MAX_SIDE: usize = 16384;

/// The most pixels that a picture may have: four times 8K.
pub const MAX_PIXELS: usize = 4 * 7680 * 4320;

/// Turns an FFmpeg return code into a result.
fn check(code: c_int) -> std::result::Result<c_int, ffmpeg_next::Error> {
    if code < 0 { Err(code.into()) } else { Ok(code) }
}

/// The prefix keeps FFmpeg from reading `take1:final.mp4` as a protocol.
fn file_url(path: &Path) -> Result<CString> {
    CString::new([b"file:", path.as_os_str().as_encoded_bytes()].concat()).in_file(path)
}

/// A time for messages, as `h:mm:ss.mmm`.
pub(crate) fn clock(seconds: f64) -> String {
    let millis = (seconds.max(0.0) * 1000.0).round() as u64;
    format!("{}:{:02}:{:02}.{:03}", millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60, millis % 1000)
}

/// Gives channels that are only counted the usual layout for their number.
fn name_channels(layout: &mut ffmpeg_next::ffi::AVChannelLayout) {
    if layout.order == ffmpeg_next::ffi::AVChannelOrder::AV_CHANNEL_ORDER_UNSPEC && layout.nb_channels > 0 {
        // SAFETY: the layout is live, and an unspecified one owns no memory.
        unsafe { ffmpeg_next::ffi::av_channel_layout_default(layout, layout.nb_channels) }
    }
}
