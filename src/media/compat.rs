//! The parts of FFmpeg's API that differ between the versions we build against.

use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Codec, ffi};

/// Data that describes a whole stream, such as its rotation or mastering display.
pub(super) type SideData = (ffi::AVPacketSideDataType, Vec<u8>);

/// Copies a C array of side data.
///
/// # Safety
/// `entries` points to `count` valid entries, unless `count` is 0.
pub(super) unsafe fn copy_side_data(entries: *const ffi::AVPacketSideData, count: i32) -> Vec<SideData> {
    // SAFETY: as the caller promises.
    let copy = |index| unsafe {
        let entry = &*entries.add(index);
        (
            entry.type_,
            if entry.size == 0 { Vec::new() } else { std::slice::from_raw_parts(entry.data, entry.size).to_vec() },
        )
    };
    (0..count as usize).map(copy).collect()
}

pub(super) fn stream_side_data(stream: &ffi::AVStream) -> Vec<SideData> {
    // SAFETY: a stream owns its parameters and side data.
    unsafe {
        #[cfg(ffmpeg_6_1)]
        return copy_side_data((*stream.codecpar).coded_side_data, (*stream.codecpar).nb_coded_side_data);
        #[cfg(not(ffmpeg_6_1))]
        return copy_side_data(stream.side_data, stream.nb_side_data);
    }
}

/// Adds side data to a stream, replacing any of the same type.
pub(super) fn set_stream_side_data(stream: &mut ffi::AVStream, (kind, bytes): &SideData) {
    // SAFETY: FFmpeg allocates `bytes.len()` bytes, which we fill only if that succeeded.
    unsafe {
        #[cfg(ffmpeg_6_1)]
        let data = {
            let parameters = &mut *stream.codecpar;
            let (entries, count) = (&mut parameters.coded_side_data, &mut parameters.nb_coded_side_data);
            ffi::av_packet_side_data_new(entries, count, *kind, bytes.len(), 0)
                .as_ref()
                .map_or(std::ptr::null_mut(), |entry| entry.data)
        };
        #[cfg(not(ffmpeg_6_1))]
        let data = ffi::av_stream_new_side_data(stream, *kind, bytes.len());
        if !data.is_null() {
            data.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }
}

/// The pixel formats that an encoder takes; empty if it takes any.
pub(super) fn pixel_formats(codec: Codec) -> Vec<Pixel> {
    // SAFETY: the list is static, and is null or ends with NONE.
    unsafe {
        #[cfg(ffmpeg_7_1)]
        let mut next = {
            let (mut list, wanted) = (std::ptr::null(), ffi::AVCodecConfig::AV_CODEC_CONFIG_PIX_FORMAT);
            ffi::avcodec_get_supported_config(std::ptr::null(), codec.as_ptr(), wanted, 0, &mut list, &mut 0);
            list.cast::<ffi::AVPixelFormat>()
        };
        #[cfg(not(ffmpeg_7_1))]
        let mut next = (*codec.as_ptr()).pix_fmts;
        let mut formats = Vec::new();
        while !next.is_null() && *next != ffi::AVPixelFormat::AV_PIX_FMT_NONE {
            formats.push((*next).into());
            next = next.add(1);
        }
        formats
    }
}

/// How long a decoded frame lasts, in its stream's time base; 0 if unknown.
pub(super) fn frame_duration(frame: &ffi::AVFrame) -> i64 {
    #[cfg(ffmpeg_6_1)]
    return frame.duration;
    #[cfg(not(ffmpeg_6_1))]
    return frame.pkt_duration;
}

/// Clears what a decoder said about a frame's duration, quality and fields.
pub(super) fn make_plain(frame: &mut ffi::AVFrame) {
    (frame.flags, frame.quality, frame.repeat_pict) = (0, 0, 0);
    #[cfg(ffmpeg_6_1)]
    let stale = &mut frame.duration;
    #[cfg(not(ffmpeg_6_1))]
    let stale = &mut frame.interlaced_frame;
    *stale = 0;
}
