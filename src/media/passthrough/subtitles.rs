//! Rewrites plain text subtitles in the format that a container takes.

use ffmpeg_next::codec::{Context, Id};
use ffmpeg_next::packet::Ref;
use ffmpeg_next::{Packet, decoder, encoder, ffi};

use super::{Converter, hand_over, open_codec};
use crate::media::check;
use crate::media::demux::parameters;

/// The formats that can say all that `id` can, best first. Only ASS can say all that ASS can.
pub(super) fn stand_ins(id: Id) -> &'static [Id] {
    match id {
        Id::MOV_TEXT | Id::SUBRIP | Id::TEXT | Id::WEBVTT => &[Id::SUBRIP, Id::MOV_TEXT, Id::WEBVTT],
        _ => &[],
    }
}

pub(super) struct Rewriter {
    decoder: Context,
    encoder: Context,
}

impl Rewriter {
    pub fn new(from: &ffi::AVStream, to: Id) -> Result<Self, String> {
        let decoder = open_codec(decoder::find(parameters(from).codec_id.into()), |context| {
            // SAFETY: both are live.
            unsafe { ffi::avcodec_parameters_to_context(context, from.codecpar) };
            context.pkt_timebase = from.time_base;
        })?;
        let encoder = open_codec(encoder::find(to), |context| {
            context.time_base = from.time_base;
            // SAFETY: the open decoder owns a header of that size.
            unsafe {
                let styles = &*decoder.as_ptr();
                context.subtitle_header = hand_over(styles.subtitle_header, styles.subtitle_header_size);
                context.subtitle_header_size = styles.subtitle_header_size;
            }
        })?;
        Ok(Self { decoder, encoder })
    }
}

impl Converter for Rewriter {
    fn encoder(&self) -> &Context {
        &self.encoder
    }

    fn convert(&mut self, packet: Option<&Packet>) -> Result<Vec<Packet>, String> {
        let Some(packet) = packet else { return Ok(Vec::new()) };
        // Markup can grow, but not this much.
        let mut text = vec![0; 16 * packet.size() + 4096];
        // SAFETY: both contexts are open, a zeroed subtitle is a valid empty one, and it is freed after use.
        let length = unsafe {
            let (mut subtitle, mut found) = (std::mem::zeroed::<ffi::AVSubtitle>(), 0);
            let mut code = ffi::avcodec_decode_subtitle2(
                self.decoder.as_mut_ptr(),
                &mut subtitle,
                &mut found,
                packet.as_ptr().cast_mut(),
            );
            if code >= 0 {
                subtitle.start_display_time = 0;
                let shown = found != 0 && subtitle.num_rects > 0;
                code = if shown {
                    ffi::avcodec_encode_subtitle(
                        self.encoder.as_mut_ptr(),
                        text.as_mut_ptr(),
                        text.len() as i32,
                        &subtitle,
                    )
                } else {
                    0
                };
            }
            ffi::avsubtitle_free(&mut subtitle);
            check(code).map_err(|error| error.to_string())? as usize
        };
        // MP4 fills the pauses with empty subtitles, which other containers have no use for.
        if length == 0 {
            return Ok(Vec::new());
        }
        let mut rewritten = Packet::copy(&text[..length]);
        rewritten.set_pts(packet.pts());
        rewritten.set_duration(packet.duration());
        rewritten.set_flags(packet.flags());
        Ok(vec![rewritten])
    }
}
