use std::sync::atomic::Ordering;

use ffmpeg_next::codec::{Context, Id};
use ffmpeg_next::frame::Video;
use ffmpeg_next::packet::Ref;
use ffmpeg_next::{Packet, decoder, ffi};

use crate::media::demux::{parameters, tag};
use crate::media::log::{self, Concealed};
use crate::media::{MAX_PIXELS, check};

/// A video decoder that reports damage instead of hiding it.
pub(super) struct Decoder {
    // Declared first, so that its threads stop before `concealed` is freed.
    context: Context,
    concealed: Box<Concealed>,
    last_error: Option<String>,
}

impl Decoder {
    pub fn open(stream: &ffi::AVStream, threads: usize) -> Result<Self, String> {
        let id = Id::from(parameters(stream).codec_id);
        // Only libvpx decodes the alpha plane of a WebM file.
        let with_alpha = match id {
            _ if tag(stream, c"alpha_mode") != Some(b"1") => None,
            Id::VP8 => decoder::find_by_name("libvpx"),
            Id::VP9 => decoder::find_by_name("libvpx-vp9"),
            _ => None,
        };
        let codec =
            with_alpha.or_else(|| decoder::find(id)).ok_or(format!("this FFmpeg cannot decode {}", id.name()))?;
        let mut decoder = Self { context: Context::new_with_codec(codec), concealed: Box::default(), last_error: None };
        // SAFETY: the context is live and not yet open, and `concealed` outlives it.
        log::explained(|| unsafe {
            let context = decoder.context.as_mut_ptr();
            let copied = ffi::avcodec_parameters_to_context(context, stream.codecpar);
            (*context).pkt_timebase = stream.time_base;
            (*context).max_pixels = MAX_PIXELS as i64;
            (*context).thread_count = threads as i32;
            (*context).thread_type = ffi::FF_THREAD_FRAME;
            (*context).opaque = (&raw mut *decoder.concealed).cast();
            // These hide damage unless told to stop. Others flag it, and would also stop at harmless faults in metadata.
            let must_stop = matches!(id, Id::HEVC | Id::MJPEG | Id::PNG);
            (*context).err_recognition = ffi::AV_EF_CRCCHECK | if must_stop { ffi::AV_EF_EXPLODE } else { 0 };
            if copied < 0 { copied } else { ffi::avcodec_open2(context, codec.as_ptr(), std::ptr::null_mut()) }
        })
        .map_err(|cause| format!("cannot be decoded ({cause})"))?;
        Ok(decoder)
    }

    /// Gives it a packet, or None at the end. Returns what went wrong, if anything.
    pub fn send(&mut self, packet: Option<&Packet>) -> Option<String> {
        // SAFETY: the context is open, and null asks it to drain.
        let (code, complaint) = log::listening(|| unsafe {
            ffi::avcodec_send_packet(self.context.as_mut_ptr(), packet.map_or(std::ptr::null(), Ref::as_ptr))
        });
        self.fault(code, complaint)
    }

    /// A frame if one is ready, and what went wrong on the way to it.
    pub fn receive(&mut self) -> (Option<Video>, Option<String>) {
        let (mut video, mut first_fault) = (Video::empty(), None);
        // Each of a decoder's threads can hold one failed packet.
        for _ in 0..64 {
            // SAFETY: the context is open and the frame is allocated.
            let (code, complaint) =
                log::listening(|| unsafe { ffi::avcodec_receive_frame(self.context.as_mut_ptr(), video.as_mut_ptr()) });
            let fault = self.fault(code, complaint);
            let failed = fault.is_some();
            first_fault = first_fault.or(fault);
            if code >= 0 || !failed {
                return ((code >= 0).then_some(video), first_fault);
            }
        }
        (None, first_fault)
    }

    fn fault(&mut self, code: i32, complaint: Option<log::Complaint>) -> Option<String> {
        let logged = complaint.map(|logged| logged.text);
        let fault = match check(code) {
            Ok(_) | Err(ffmpeg_next::Error::Eof | ffmpeg_next::Error::Other { errno: ffmpeg_next::error::EAGAIN }) => {
                let concealed = self.concealed.0.swap(false, Ordering::Relaxed);
                // FFV1 hides a slice that fails its checksum, and only logs it.
                logged
                    .filter(|text| text.contains("CRC mismatch"))
                    .or(concealed.then(|| "the picture has errors".to_owned()))
            }
            Err(error) => Some(logged.unwrap_or_else(|| error.to_string())),
        };
        self.last_error = fault.clone().or(self.last_error.take());
        fault
    }

    pub fn last_error(&self) -> Option<&str> {
        self.last_error.as_deref()
    }

    pub fn flush(&mut self) {
        // SAFETY: the context is open.
        unsafe { ffi::avcodec_flush_buffers(self.context.as_mut_ptr()) }
    }
}
