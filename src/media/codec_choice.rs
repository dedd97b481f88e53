//! Settles, before any work, on an encoder and pixel format that lose nothing of the source.

use std::collections::BTreeMap;
use std::path::Path;

use ffmpeg_next::ffi::{self, AVPacketSideDataType as Kind};
use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Codec, Rational, color, encoder};

use super::compat::{SideData, pixel_formats};
use super::encoder::{Encoder, OpenFailure};
use super::format::is_jpeg_format;
use super::repack::is_repackable;
use super::{Colour, Container, Family, Frame, Layout, VideoInfo, hdr};
use crate::error::{Error, Result};
use crate::vision::Orientation;

/// How to encode the output. The default is a visually lossless encode that suits the container.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EncodeOptions {
    /// An FFmpeg encoder (`libx265`) or codec (`hevc`).
    pub codec: Option<String>,
    /// An FFmpeg pixel format. Naming one permits losing depth, chroma or alpha.
    pub pixel_format: Option<String>,
    /// Passed to the encoder, as in `("crf", "18")`.
    pub options: Vec<(String, String)>,
}

/// The form in which frames are written.
#[derive(Clone)]
pub(crate) struct Encoding {
    /// None for Y4M, which takes the frames as they are.
    pub(super) codec: Option<Codec>,
    pub(super) pixel: Pixel,
    pub(super) layout: Layout,
    pub(super) colour: Colour,
    pub(super) size: (usize, usize),
    pub(super) sample_aspect: Rational,
    /// Applied to the pixels, where the container cannot say how to turn them.
    pub(super) turn: Orientation,
    pub(super) side_data: Vec<SideData>,
    pub(super) options: BTreeMap<String, String>,
    pub(super) global_header: bool,
    pub(super) threads: usize,
    pub time_base: Rational,
    pub rate: Rational,
}

impl Encoding {
    /// The source's own form, with no encoder yet.
    pub fn of_source(
        source: &VideoInfo,
        container: &Container,
        time_base: Rational,
        rate: Rational,
        threads: usize,
    ) -> Self {
        let turn = if container.holds_rotation() { Orientation::default() } else { source.orientation() };
        let layout = source.first.layout().turnable(turn);
        let mut side_data = source.side_data.clone();
        side_data.retain(|(kind, _)| container.holds_rotation() || *kind != Kind::AV_PKT_DATA_DISPLAYMATRIX);
        let aspect = source.sample_aspect;
        Self {
            codec: None,
            pixel: layout.planar().expect("the layout is storable"),
            layout,
            colour: source.first.colour(),
            size: turn.size(source.first.size()),
            sample_aspect: if turn.transpose && aspect.0 > 0 { aspect.invert() } else { aspect },
            turn,
            side_data,
            options: BTreeMap::new(),
            global_header: matches!(container, Container::Muxed(format) if *format != super::Format::Avi),
            threads,
            time_base,
            rate,
        }
    }

    /// Picks the encoder and its format. `is_opaque` is asked only if the source's alpha plane is in the way.
    pub fn choose(
        self,
        output: &Path,
        container: &Container,
        source: &VideoInfo,
        wanted: &EncodeOptions,
        is_opaque: impl FnOnce() -> Result<bool>,
    ) -> Result<Self> {
        let names =
            wanted.codec.as_deref().map_or_else(|| container.default_encoders(self.colour.is_hdr()), |name| vec![name]);
        let codecs: Vec<Option<Codec>> = match container {
            Container::Y4m if wanted.codec.is_some() || !wanted.options.is_empty() => {
                return Err(Error::Settings("Y4M is not encoded, so it takes no codec or encoder options".to_owned()));
            }
            Container::Y4m => vec![None],
            _ => names.iter().filter_map(|name| find_encoder(name)).map(Some).collect(),
        };
        if codecs.is_empty() {
            return Err(Error::Settings(format!(
                "this FFmpeg has no video encoder named {}; name another with --codec",
                names[0]
            )));
        }
        let forced = wanted.pixel_format.as_deref().map(|name| {
            let pixel = name.parse().ok().filter(|&pixel| is_repackable(pixel));
            pixel.ok_or_else(|| Error::Settings(format!("{name} is not a pixel format that can be written")))
        });
        let forced = forced.transpose()?;
        let mut refusal = None;
        let mut attempt = |needed: Layout| {
            for &codec in &codecs {
                for pixel in forced.map_or_else(|| self.formats_holding(needed, codec, container), |pixel| vec![pixel])
                {
                    let encoding = self.using(codec, pixel, source, wanted);
                    match encoding.check() {
                        Ok(()) => return Ok(Some(encoding)),
                        Err(OpenFailure::BadOption(cause)) => return Err(Error::Settings(cause)),
                        Err(OpenFailure::Refused(cause)) => drop(refusal.get_or_insert(cause)),
                    }
                }
            }
            Ok(None)
        };
        let mut found = attempt(self.layout)?;
        if found.is_none() && self.layout.alpha && is_opaque()? {
            found = attempt(Layout { alpha: false, ..self.layout })?;
        }
        found.ok_or_else(|| {
            let name = codecs[0].as_ref().map_or("Y4M", Codec::name);
            let advice = "write .mkv with --codec ffv1 to keep it, or accept the loss with --pix-fmt";
            match refusal {
                Some(cause) => Error::file(output, format!("{name} refuses these settings: {cause}")),
                None => Error::file(output, format!("{name} cannot hold the source's {}; {advice}", self.layout)),
            }
        })
    }

    /// The encoder's formats that lose nothing of `needed`, the most fitting first.
    fn formats_holding(&self, needed: Layout, codec: Option<Codec>, container: &Container) -> Vec<Pixel> {
        let mut formats = codec.map(pixel_formats).unwrap_or_default();
        if formats.is_empty() {
            let yuv = Layout { family: Family::Yuv, ..needed }.storable();
            formats =
                [needed, yuv, Layout { chroma_shift: (0, 0), ..yuv }].into_iter().filter_map(Layout::planar).collect();
        }
        let is_jpeg = codec.is_some_and(|codec| codec.name() == "mjpeg");
        let as_images = matches!(container, Container::Images { .. }) && needed.family == Family::Yuv;
        let family = if as_images { Family::Rgb } else { needed.family };
        let mut fitting: Vec<_> = formats.into_iter().filter_map(|pixel| Some((Layout::of(pixel)?, pixel))).collect();
        fitting.retain(|&(layout, pixel)| {
            is_repackable(pixel)
                && layout.storable() == layout
                && layout.holds(needed)
                && is_jpeg_format(pixel) == is_jpeg
        });
        fitting.sort_by_key(|&(layout, pixel)| {
            (layout.family != family, layout.bytes((8, 8)), layout.depth, layout.planar() != Some(pixel))
        });
        fitting.into_iter().map(|(_, pixel)| pixel).collect()
    }

    fn using(&self, codec: Option<Codec>, pixel: Pixel, source: &VideoInfo, wanted: &EncodeOptions) -> Self {
        let layout = Layout::of(pixel).expect("it is repackable");
        let name = codec.as_ref().map_or("", Codec::name);
        let mut colour = self.colour.converted(self.layout.family, layout.family);
        if is_jpeg_format(pixel) {
            colour.range = color::Range::JPEG;
        }
        if name == "mjpeg" {
            colour.matrix = color::Space::BT470BG;
        }
        let sets_rate =
            wanted.options.iter().any(|(key, _)| matches!(key.as_str(), "b" | "qp" | "q" | "global_quality"));
        let defaults =
            default_options(name).iter().filter(|(key, _)| !(sets_rate && matches!(*key, "crf" | "qmax" | "qmin")));
        let mut options: BTreeMap<_, _> = defaults.map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        options.extend(wanted.options.iter().cloned());
        // x264 spends 30 MB on each 4K frame that it looks ahead, and by default looks 40 ahead.
        if name == "libx264" && self.size.0 * self.size.1 > 4_000_000 && !options.contains_key("preset") {
            options.entry("rc-lookahead".to_owned()).or_insert("8".to_owned());
            options.entry("x264-params".to_owned()).or_insert("sync-lookahead=0".to_owned());
        }
        if name == "libx265" {
            // Its info message names the thread count, which would make shards from unlike machines differ.
            let mut parameters = vec!["log-level=none:info=0".to_owned(), format!("pools={}", self.threads)];
            parameters.extend(hdr::x265_parameters(source));
            parameters.extend(options.remove("x265-params"));
            options.insert("x265-params".to_owned(), parameters.join(":"));
        }
        // FFV1's slices can leave out the last chroma samples of an odd size; its first version has none.
        if name == "ffv1" && layout.chroma_shift != (0, 0) && (self.size.0 % 2 == 1 || self.size.1 % 2 == 1) {
            options.insert("level".to_owned(), "1".to_owned());
        }
        Self { codec, pixel, layout, colour, options, ..self.clone() }
    }

    fn check(&self) -> std::result::Result<(), OpenFailure> {
        match self.codec {
            Some(_) => Encoder::try_open(self).map(drop),
            None if super::y4m::colour_space(self).is_some() => Ok(()),
            None => Err(OpenFailure::Refused(format!("it has no {} format; choose one with --pix-fmt", self.layout))),
        }
    }

    /// A frame of the source's form in this one, still planar.
    pub(super) fn prepare(&self, frame: &Frame) -> Frame {
        frame.oriented(self.turn).converted(self.size, self.layout, self.colour)
    }
}

/// Settings under which each encoder is visually lossless.
fn default_options(encoder: &str) -> &'static [(&'static str, &'static str)] {
    match encoder {
        "libx264" | "libx264rgb" | "libx265" => &[("crf", "16")],
        "libvpx-vp9" => &[("crf", "18"), ("b", "0"), ("row-mt", "1"), ("cpu-used", "3")],
        "libvpx" => &[("crf", "6"), ("b", "50M"), ("auto-alt-ref", "0")],
        "libaom-av1" => &[("crf", "18"), ("b", "0"), ("row-mt", "1"), ("cpu-used", "6")],
        "libsvtav1" => &[("crf", "18")],
        "mjpeg" | "mpeg4" | "mpeg2video" => &[("qmin", "1"), ("qmax", "2")],
        "libwebp" => &[("lossless", "1")],
        "ffv1" => &[("level", "3"), ("g", "1")],
        _ => &[],
    }
}

fn find_encoder(name: &str) -> Option<Codec> {
    let by_codec_name = || {
        let name = std::ffi::CString::new(name).ok()?;
        // SAFETY: the name is a C string, and descriptors are static.
        encoder::find(unsafe { ffi::avcodec_descriptor_get_by_name(name.as_ptr()).as_ref() }?.id.into())
    };
    encoder::find_by_name(name).or_else(by_codec_name).filter(Codec::is_video)
}
