//! How a frame's samples are laid out, and what colours they mean.

use ffmpeg_next::format::Pixel;
use ffmpeg_next::{color, ffi};

use crate::vision::Orientation;

/// What a frame's planes hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Luma alone.
    Grey,
    /// Y, Cb, Cr.
    Yuv,
    /// Green, blue, red, in that order.
    Rgb,
}

/// A pixel format, apart from how its samples are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// What the planes hold.
    pub family: Family,
    /// Bits per sample.
    pub depth: u8,
    /// How many times the chroma planes are halved, across and down.
    pub chroma_shift: (u8, u8),
    /// Whether a last plane holds opacity.
    pub alpha: bool,
}

impl Layout {
    pub(super) const RGB8: Self = Self { family: Family::Rgb, depth: 8, chroma_shift: (0, 0), alpha: false };

    pub(super) fn of(pixel: Pixel) -> Option<Self> {
        let described = descriptor(pixel)?;
        let paletted = has_flag(described, ffi::AV_PIX_FMT_FLAG_PAL);
        let family = match described.nb_components {
            0 => return None,
            _ if paletted || has_flag(described, ffi::AV_PIX_FMT_FLAG_RGB) => Family::Rgb,
            1 | 2 => Family::Grey,
            _ => Family::Yuv,
        };
        Some(Self {
            family,
            depth: described.comp[0].depth as u8,
            chroma_shift: (described.log2_chroma_w, described.log2_chroma_h),
            alpha: has_flag(described, ffi::AV_PIX_FMT_FLAG_ALPHA),
        })
    }

    /// The planar, native-endian pixel format with exactly this layout.
    pub(super) fn planar(self) -> Option<Pixel> {
        let alpha = if self.alpha { "a" } else { "" };
        let stem = match (self.family, self.chroma_shift) {
            (Family::Grey, _) if self.alpha => return None,
            (Family::Grey, _) => "gray".to_owned(),
            (Family::Rgb, _) => format!("gbr{alpha}p"),
            (Family::Yuv, _) => format!("yuv{alpha}{}p", self.subsampling()?),
        };
        // FFmpeg completes a name without "le" or "be" to the machine's byte order.
        if self.depth == 8 { stem } else { format!("{stem}{}", self.depth) }.parse().ok()
    }

    /// The nearest layout that holds all of this one and has a planar pixel format.
    pub(super) fn storable(self) -> Self {
        let family = if self.family == Family::Grey && self.alpha { Family::Rgb } else { self.family };
        let wider = |chroma_shift| {
            (self.depth.clamp(8, 16)..=16).map(move |depth| Self { family, depth, chroma_shift, ..self })
        };
        let mut layouts = wider(self.chroma_shift).chain(wider((0, 0)));
        layouts.find(|layout| layout.planar().is_some()).expect("every family has a 16-bit planar format")
    }

    /// The layout after turning: chroma that is halved one way only cannot be transposed as it is.
    pub(super) fn turnable(self, orientation: Orientation) -> Self {
        let lopsided = orientation.transpose && self.chroma_shift.0 != self.chroma_shift.1;
        if lopsided { Self { chroma_shift: (0, 0), ..self } } else { self }
    }

    /// The usual three digits for the chroma format, such as 420.
    pub(super) fn subsampling(self) -> Option<u16> {
        let known = [((0, 0), 444), ((1, 0), 422), ((1, 1), 420), ((0, 1), 440), ((2, 0), 411), ((2, 2), 410)];
        known.into_iter().find(|(shift, _)| *shift == self.chroma_shift).map(|(_, digits)| digits)
    }

    /// Whether `other` fits in this layout with no less depth, chroma, colour or opacity.
    pub(super) fn holds(self, other: Self) -> bool {
        let chroma_fits = self.family != Family::Grey
            && self.chroma_shift.0 <= other.chroma_shift.0
            && self.chroma_shift.1 <= other.chroma_shift.1;
        self.depth >= other.depth && self.alpha >= other.alpha && (other.family == Family::Grey || chroma_fits)
    }

    /// The number of planes without the alpha plane.
    pub fn colour_planes(self) -> usize {
        if self.family == Family::Grey { 1 } else { 3 }
    }

    /// The number of planes.
    pub fn planes(self) -> usize {
        self.colour_planes() + usize::from(self.alpha)
    }

    /// How many times a plane is halved, across and down.
    pub fn shift(self, plane: usize) -> (u8, u8) {
        if matches!(plane, 1 | 2) { self.chroma_shift } else { (0, 0) }
    }

    /// The size of a plane in a picture of `size`.
    pub fn plane_size(self, plane: usize, (width, height): (usize, usize)) -> (usize, usize) {
        let (across, down) = self.shift(plane);
        (width.div_ceil(1 << across), height.div_ceil(1 << down))
    }

    /// The largest legal sample.
    pub fn max(self) -> u32 {
        (1 << self.depth) - 1
    }

    /// How many of its codes make one 8-bit code.
    pub fn codes_per_8bit(self) -> f32 {
        if self.family == Family::Yuv { (1 << (self.depth - 8)) as f32 } else { self.max() as f32 / 255.0 }
    }

    /// The memory that a picture of `size` takes.
    pub fn bytes(self, size: (usize, usize)) -> usize {
        let samples =
            (0..self.planes()).map(|plane| self.plane_size(plane, size)).map(|(width, height)| width * height);
        samples.sum::<usize>() * usize::from(self.depth.div_ceil(8))
    }
}

impl std::fmt::Display for Layout {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}-bit ", self.depth)?;
        match (self.family, self.subsampling().unwrap_or(0)) {
            (Family::Grey, _) => write!(out, "grey"),
            (Family::Rgb, _) => write!(out, "RGB"),
            (Family::Yuv, digits) => write!(out, "4:{}:{}", digits / 10 % 10, digits % 10),
        }?;
        write!(out, "{}", if self.alpha { " with alpha" } else { "" })
    }
}

/// A video's colour tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub(super) matrix: color::Space,
    pub(super) range: color::Range,
    pub(super) primaries: color::Primaries,
    pub(super) transfer: color::TransferCharacteristic,
    pub(super) chroma_location: ffi::AVChromaLocation,
    /// Players take untagged video as BT.709 above standard definition, and as BT.601 up to it.
    pub(super) high_definition: bool,
}

impl Colour {
    /// The weights of red and blue in luma.
    pub fn weights(&self) -> (f32, f32) {
        match self.effective_matrix() {
            color::Space::BT709 => (0.2126, 0.0722),
            color::Space::BT2020NCL | color::Space::BT2020CL => (0.2627, 0.0593),
            color::Space::SMPTE240M => (0.212, 0.087),
            _ => (0.299, 0.114),
        }
    }

    /// Whether black and white are the lowest and highest codes.
    pub fn full_range(&self) -> bool {
        self.range == color::Range::JPEG
    }

    pub(super) fn effective_matrix(&self) -> color::Space {
        match self.matrix {
            color::Space::Unspecified | color::Space::Reserved | color::Space::RGB if self.high_definition => {
                color::Space::BT709
            }
            color::Space::Unspecified | color::Space::Reserved | color::Space::RGB => color::Space::SMPTE170M,
            tagged => tagged,
        }
    }

    pub(super) fn is_hdr(&self) -> bool {
        use color::TransferCharacteristic::{ARIB_STD_B67, SMPTE2084};
        matches!(self.transfer, SMPTE2084 | ARIB_STD_B67)
    }

    /// The tags of the same colours after converting from one family to another.
    pub(super) fn converted(self, from: Family, to: Family) -> Self {
        match (from, to) {
            (Family::Rgb, Family::Yuv) => {
                let wide = self.primaries == color::Primaries::BT2020;
                let matrix = if wide { color::Space::BT2020NCL } else { color::Space::BT709 };
                Self { matrix, range: color::Range::MPEG, ..self }
            }
            (Family::Yuv | Family::Grey, Family::Rgb) => {
                Self { matrix: color::Space::RGB, range: color::Range::JPEG, ..self }
            }
            (Family::Grey, Family::Yuv) => Self { matrix: self.effective_matrix(), ..self },
            _ => self,
        }
    }
}

pub(super) fn descriptor(pixel: Pixel) -> Option<&'static ffi::AVPixFmtDescriptor> {
    // SAFETY: descriptors are static, and an unknown format gives null.
    unsafe { ffi::av_pix_fmt_desc_get(pixel.into()).as_ref() }
}

pub(super) fn has_flag(described: &ffi::AVPixFmtDescriptor, flag: i32) -> bool {
    described.flags & flag as u64 != 0
}

/// Whether this is one of the old formats that imply full range.
pub(super) fn is_jpeg_format(pixel: Pixel) -> bool {
    pixel.descriptor().is_some_and(|described| described.name().starts_with("yuvj"))
}
