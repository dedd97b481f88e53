//! Carries everything but the picture from the source to the output.

mod carrier;
mod metadata;
mod pcm;
mod subtitles;

use std::path::{Path, PathBuf};

use ffmpeg_next::codec::{Context, Id};
use ffmpeg_next::ffi::{self, AVMediaType as Medium};
use ffmpeg_next::{Codec, Packet};
use serde::{Deserialize, Serialize};

pub(super) use self::carrier::Carrier;
use super::compat::{set_stream_side_data, stream_side_data};
use super::demux::{Demuxer, is_cover, parameters};
use super::encoder::parameters_of;
use super::mux::OutputFile;
use super::sequence::Sequence;
use super::{Format, log};
use crate::error::{Error, InFile, Result};

/// The part of the source that the output covers, in seconds of the source's timestamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// This moment becomes the output's 0.
    pub start: Option<f64>,
    pub end: Option<f64>,
}

/// What becomes of one of the source's streams.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    /// The picture, which we replace.
    Video,
    Copy,
    /// Re-encoded without loss into a codec that the container holds.
    Convert(Id),
    /// Cover art, which Matroska keeps as an attachment.
    Attach,
    Leave,
}

/// Re-encodes one stream's packets, keeping their time base.
trait Converter {
    fn encoder(&self) -> &Context;
    /// None drains it.
    fn convert(&mut self, packet: Option<&Packet>) -> std::result::Result<Vec<Packet>, String>;
}

/// A plan for each of the source's streams, checked against the output's container.
#[derive(Clone, Debug)]
pub(crate) struct Passthrough {
    source: PathBuf,
    routes: Vec<Route>,
    excerpt: Excerpt,
    /// What the plan leaves out.
    pub warnings: Vec<String>,
}

impl Passthrough {
    /// Tries each stream in a file at `scratch`. What does not fit is refused, unless `may_drop`.
    /// None for an image sequence, which has nothing to carry.
    pub fn plan(
        source: &Path,
        output: &Path,
        format: Format,
        excerpt: Excerpt,
        may_drop: bool,
        scratch: &Path,
    ) -> Result<Option<Self>> {
        if Sequence::find(source)?.is_some() {
            return Ok(None);
        }
        let demuxer = Demuxer::open(source)?;
        let video = demuxer.video_stream()?;
        let mut warnings = Vec::new();
        let mut give_up = |what: String, dispensable: bool| {
            if may_drop || dispensable {
                warnings.push(format!("{}: {format} cannot hold {what}, so it is left out", source.display()));
                return Ok(Route::Leave);
            }
            let advice = if format == Format::Matroska { "try .mov" } else { "write .mkv to keep it" };
            Err(Error::file(
                output,
                format!("{format} cannot hold the source's {what}; {advice}, or pass --drop-unsupported"),
            ))
        };
        let mut routes = Vec::new();
        for (index, stream) in demuxer.streams().enumerate() {
            let codec = parameters(stream);
            let id = Id::from(codec.codec_id);
            let fits = |route: &Route| {
                let trial = OutputFile::create(scratch, format);
                trial
                    .and_then(|mut file| add_stream(&mut file, stream, *route).and_then(|_| file.write_header()))
                    .is_ok()
            };
            let options = match codec.codec_type {
                Medium::AVMEDIA_TYPE_VIDEO if is_cover(stream) && format == Format::Matroska => vec![Route::Attach],
                Medium::AVMEDIA_TYPE_ATTACHMENT if format != Format::Matroska => Vec::new(),
                Medium::AVMEDIA_TYPE_SUBTITLE => [Route::Copy]
                    .into_iter()
                    .chain(subtitles::stand_ins(id).iter().map(|&id| Route::Convert(id)))
                    .collect(),
                // Newer FFmpeg can put raw sound in MP4, but few players read it.
                Medium::AVMEDIA_TYPE_AUDIO if pcm::is_plain(id) && format == Format::Mp4 => {
                    vec![Route::Convert(Id::ALAC), Route::Copy]
                }
                Medium::AVMEDIA_TYPE_AUDIO if pcm::is_plain(id) => vec![Route::Copy, Route::Convert(Id::ALAC)],
                _ => vec![Route::Copy],
            };
            // QuickTime's chapter and timecode tracks are written anew from the chapters and tags.
            let regenerated = codec.codec_type == Medium::AVMEDIA_TYPE_DATA
                && [*b"text", *b"tmcd"].contains(&codec.codec_tag.to_le_bytes());
            routes.push(match options.into_iter().filter(|_| index != video && !regenerated).find(fits) {
                Some(route) => route,
                None if index == video => Route::Video,
                None if regenerated => Route::Leave,
                None => {
                    let medium = format!("{:?}", ffmpeg_next::media::Type::from(codec.codec_type)).to_lowercase();
                    give_up(
                        format!("stream {index} ({} {medium})", id.name()),
                        codec.codec_type == Medium::AVMEDIA_TYPE_DATA,
                    )?
                }
            });
        }
        if format == Format::Avi && demuxer.context().nb_chapters > 0 {
            give_up("chapters".to_owned(), false)?;
        }
        Ok(Some(Self { source: source.to_owned(), routes, excerpt, warnings }))
    }

    /// Adds the streams in the source's order, `add_video` making the picture's. Returns that one's index too.
    pub(super) fn attach(
        &self,
        file: &mut OutputFile,
        add_video: impl Fn(&mut OutputFile) -> &mut ffi::AVStream,
    ) -> Result<(Carrier, usize)> {
        let demuxer = Demuxer::open(&self.source)?;
        let (mut lanes, mut video_index) = (Vec::new(), 0);
        for (stream, &route) in demuxer.streams().zip(&self.routes) {
            let index = file.context().nb_streams as usize;
            lanes.push(match route {
                Route::Leave => None,
                Route::Video => {
                    metadata::copy_to_stream(stream, add_video(file), true);
                    video_index = index;
                    None
                }
                _ => {
                    let converter = add_stream(file, stream, route).in_file(&self.source)?;
                    (route != Route::Attach).then_some(carrier::Lane { index, converter })
                }
            });
        }
        metadata::copy_to_file(&demuxer, file, self.excerpt);
        Ok((Carrier::new(demuxer, &self.source, lanes, self.excerpt), video_index))
    }
}

fn add_stream(
    file: &mut OutputFile,
    from: &ffi::AVStream,
    route: Route,
) -> std::result::Result<Option<Box<dyn Converter>>, String> {
    let converter: Option<Box<dyn Converter>> = match route {
        Route::Convert(Id::ALAC) => Some(Box::new(pcm::ToAlac::new(from)?)),
        Route::Convert(id) => Some(Box::new(subtitles::Rewriter::new(from, id)?)),
        _ => None,
    };
    let converted = converter.as_ref().map(|converter| parameters_of(converter.encoder()));
    // SAFETY: the converted parameters live to the end of this function.
    let codec = converted.as_ref().map_or(parameters(from), |converted| unsafe { &*converted.as_ptr() });
    let to = file.add_stream(codec, from.time_base);
    (to.avg_frame_rate, to.sample_aspect_ratio) = (from.avg_frame_rate, from.sample_aspect_ratio);
    stream_side_data(from).iter().for_each(|entry| set_stream_side_data(to, entry));
    metadata::copy_to_stream(from, to, converter.is_some());
    if route == Route::Attach {
        metadata::turn_into_attachment(from, to);
    }
    Ok(converter)
}

/// Opens `codec` once `set_up` has filled in its context.
fn open_codec(
    codec: Option<Codec>,
    set_up: impl FnOnce(&mut ffi::AVCodecContext),
) -> std::result::Result<Context, String> {
    let codec = codec.ok_or("this FFmpeg lacks the codec")?;
    let mut context = Context::new_with_codec(codec);
    // SAFETY: the context is live and not yet open.
    log::explained(|| unsafe {
        set_up(&mut *context.as_mut_ptr());
        ffi::avcodec_open2(context.as_mut_ptr(), codec.as_ptr(), std::ptr::null_mut())
    })?;
    Ok(context)
}

/// A padded copy of `length` bytes, for FFmpeg to own.
///
/// # Safety
/// `bytes` points to that many bytes, unless there are none.
unsafe fn hand_over(bytes: *const u8, length: i32) -> *mut u8 {
    // SAFETY: the new block is large enough, and the caller vouches for the old one.
    unsafe {
        let copy = ffi::av_mallocz(length as usize + ffi::AV_INPUT_BUFFER_PADDING_SIZE as usize).cast::<u8>();
        assert!(!copy.is_null(), "out of memory");
        if length > 0 {
            copy.copy_from_nonoverlapping(bytes, length as usize);
        }
        copy
    }
}
