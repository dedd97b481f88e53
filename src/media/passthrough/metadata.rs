//! Copies tags, dispositions and chapters. Tags stay bytes, since they may be in any encoding.

use std::ffi::{CStr, CString};
use std::ptr::null;

use ffmpeg_next::codec::Id;
use ffmpeg_next::ffi;

use super::{Excerpt, hand_over};
use crate::media::demux::{Demuxer, is_cover, parameters};
use crate::media::mux::OutputFile;

/// Beginnings of the tags that describe an old encode, and would be false of the new one.
const STALE_IN_STREAM: [&str; 7] = ["bps", "duration", "number_of_", "_statistics_", "encoder", "alpha_mode", "rotate"];
const STALE_IN_FILE: [&str; 4] = ["encoder", "major_brand", "minor_version", "compatible_brands"];

/// The tags that MP4 has places of its own for.
const USUAL_IN_MP4: &str = "title artist album_artist composer album date comment genre copyright grouping lyrics \
                            description synopsis show episode_id network keywords track disc creation_time location";

/// Copies the tags that are not `stale`, and returns their names in lower case.
fn copy_tags(from: *const ffi::AVDictionary, to: &mut *mut ffi::AVDictionary, stale: &[&str]) -> Vec<String> {
    let (mut entry, mut copied) = (null(), Vec::new());
    loop {
        // SAFETY: `from` is null or a live dictionary that nothing changes meanwhile; its entries hold C strings.
        unsafe {
            entry = ffi::av_dict_get(from, c"".as_ptr(), entry, ffi::AV_DICT_IGNORE_SUFFIX);
            let Some(tag) = entry.as_ref() else { return copied };
            let name = CStr::from_ptr(tag.key).to_string_lossy().to_lowercase();
            if !stale.iter().any(|prefix| name.starts_with(prefix)) {
                ffi::av_dict_set(to, tag.key, tag.value, 0);
                copied.push(name);
            }
        }
    }
}

pub(super) fn copy_to_stream(from: &ffi::AVStream, to: &mut ffi::AVStream, encoded_anew: bool) {
    to.disposition = from.disposition;
    copy_tags(from.metadata, &mut to.metadata, if encoded_anew { &STALE_IN_STREAM } else { &[] });
}

pub(super) fn copy_to_file(source: &Demuxer, file: &mut OutputFile, excerpt: Excerpt) {
    let names = copy_tags(source.context().metadata, &mut file.context().metadata, &STALE_IN_FILE);
    let unusual = names.iter().any(|name| !USUAL_IN_MP4.split(' ').any(|usual| usual == name));
    // This other form of tags holds any name, but no cover art, and fewer players read it.
    if unusual && file.format.is_quicktime() && !source.streams().any(is_cover) {
        file.options.set("movflags", "+use_metadata_tags");
    }
    for chapter in source.input().chapters() {
        let ticks = |seconds: f64| (seconds / f64::from(chapter.time_base())).round() as i64;
        let (start, end) = (excerpt.start.map_or(0, ticks), excerpt.end.map_or(i64::MAX, ticks));
        if chapter.start() >= end || (chapter.end() <= start && excerpt.start.is_some()) {
            continue;
        }
        // SAFETY: the chapter is allocated as FFmpeg frees it, and joins the context's list.
        unsafe {
            let copy =
                ffi::av_mallocz(size_of::<ffi::AVChapter>()).cast::<ffi::AVChapter>().as_mut().expect("out of memory");
            (copy.id, copy.time_base) = (chapter.id(), chapter.time_base().into());
            (copy.start, copy.end) = (chapter.start().max(start) - start, chapter.end().min(end) - start);
            copy_tags((*chapter.as_ptr()).metadata, &mut copy.metadata, &[]);
            let context = file.context();
            ffi::av_dynarray_add(
                (&raw mut context.chapters).cast(),
                (&raw mut context.nb_chapters).cast(),
                std::ptr::from_mut(copy).cast(),
            );
        }
    }
}

/// Makes `to`, a copy of the cover art stream `from`, an attached image file.
pub(super) fn turn_into_attachment(from: &ffi::AVStream, to: &mut ffi::AVStream) {
    let kind = match Id::from(parameters(from).codec_id) {
        Id::MJPEG => "jpeg",
        other => other.name(),
    };
    to.disposition = 0;
    // SAFETY: `to` owns its parameters and tags, and `from` its picture.
    unsafe {
        for (key, value) in [(c"filename", format!("cover.{kind}")), (c"mimetype", format!("image/{kind}"))] {
            let value = CString::new(value).expect("codec names have no NUL");
            ffi::av_dict_set(&mut to.metadata, key.as_ptr(), value.as_ptr(), ffi::AV_DICT_DONT_OVERWRITE);
        }
        let codec = &mut *to.codecpar;
        ffi::av_free(codec.extradata.cast());
        codec.codec_type = ffi::AVMediaType::AVMEDIA_TYPE_ATTACHMENT;
        (codec.extradata, codec.extradata_size) =
            (hand_over(from.attached_pic.data, from.attached_pic.size), from.attached_pic.size);
    }
}
