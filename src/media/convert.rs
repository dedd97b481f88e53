//! Changes a frame's size, layout, colours or orientation.

use std::cell::RefCell;

use ffmpeg_next::format::Pixel;
use ffmpeg_next::frame::Video;
use ffmpeg_next::software::scaling::{self, Flags};
use ffmpeg_next::{color, ffi};

use super::format::{Colour, Family, Layout, is_jpeg_format};
use super::frame::{Frame, with_sample};
use super::repack::{is_repackable, repack};
use crate::vision::{Area, Orientation};

/// One end of a conversion.
#[derive(Clone, Copy, PartialEq)]
struct End {
    pixel: Pixel,
    size: (usize, usize),
    colour: Colour,
}

/// Enough for each render of a large run to need its own.
const CACHED_SCALERS: usize = 24;

thread_local! {
    // Scalers are costly to build and cannot move between threads.
    static SCALERS: RefCell<Vec<([End; 2], scaling::Context)>> = const { RefCell::new(Vec::new()) };
}

fn new_scaler([from, to]: [End; 2]) -> Result<scaling::Context, ffmpeg_next::Error> {
    // Without accurate rounding and full chroma, a trip through RGB darkens luma by over a code.
    let flags = Flags::LANCZOS | Flags::ACCURATE_RND | Flags::FULL_CHR_H_INT | Flags::FULL_CHR_H_INP | Flags::BITEXACT;
    let [from_full, to_full] = [from, to].map(|end| i32::from(end.colour.full_range()));
    // SAFETY: the scaler is alive and the coefficient tables are static.
    unsafe {
        let [(from_width, from_height), (to_width, to_height)] =
            [from, to].map(|end| (end.size.0 as u32, end.size.1 as u32));
        let mut scaler =
            scaling::Context::get(from.pixel, from_width, from_height, to.pixel, to_width, to_height, flags)?;
        let [from_table, to_table] = [from, to]
            .map(|end| ffi::sws_getCoefficients(ffi::AVColorSpace::from(end.colour.effective_matrix()) as i32));
        ffi::sws_setColorspaceDetails(
            scaler.as_mut_ptr(),
            from_table,
            from_full,
            to_table,
            to_full,
            0,
            1 << 16,
            1 << 16,
        );
        Ok(scaler)
    }
}

fn scale(video: &Video, colour: Colour, to: End) -> Result<Video, ffmpeg_next::Error> {
    let ends = [End { pixel: video.format(), size: (video.width() as usize, video.height() as usize), colour }, to];
    SCALERS.with_borrow_mut(|scalers| {
        let cached = scalers.iter().position(|(known, _)| *known == ends);
        let mut scaler = cached.map_or_else(|| new_scaler(ends), |index| Ok(scalers.remove(index).1))?;
        let mut scaled = Video::empty();
        scaler.run(video, &mut scaled)?;
        scalers.truncate(CACHED_SCALERS);
        scalers.insert(0, (ends, scaler));
        Ok(scaled)
    })
}

impl Frame {
    /// Takes a decoder's frame, and makes it planar if it is not.
    pub(super) fn from_decoded(mut video: Video) -> Result<Self, ffmpeg_next::Error> {
        let pixel = video.format();
        let mut stored = Layout::of(pixel).ok_or(ffmpeg_next::Error::PatchWelcome)?;
        // FFmpeg's scaler and players take untagged grey as full range.
        let full = is_jpeg_format(pixel)
            || stored.family == Family::Rgb
            || (stored.family == Family::Grey && video.color_range() != color::Range::MPEG);
        let colour = Colour {
            matrix: if stored.family == Family::Rgb { color::Space::RGB } else { video.color_space() },
            range: if full { color::Range::JPEG } else { video.color_range() },
            primaries: video.color_primaries(),
            transfer: video.color_transfer_characteristic(),
            chroma_location: video.chroma_location().into(),
            high_definition: video.width() >= 1280 || video.height() > 576,
        };
        if pixel == Pixel::PAL8 {
            // SAFETY: a paletted frame's second plane is 256 ARGB words.
            let palette = unsafe { std::slice::from_raw_parts((*video.as_ptr()).data[1].cast::<u32>(), 256) };
            stored.alpha = video
                .data(0)
                .chunks(video.stride(0))
                .any(|row| row[..video.width() as usize].iter().any(|&entry| palette[usize::from(entry)] >> 24 != 255));
        }
        let layout = stored.storable();
        let planar = layout.planar().expect("the layout is storable");
        let size = (video.width() as usize, video.height() as usize);
        // SAFETY: only reads a field. Bottom-up bitmaps decode with a negative stride, which slices cannot express.
        let top_down = unsafe { (*video.as_ptr()).linesize[0] > 0 };
        if top_down && (pixel == planar || is_jpeg_format(pixel)) {
            video.set_format(planar);
        } else if top_down && is_repackable(pixel) && stored == layout {
            video = repack(&video, planar);
        } else if layout.family == Family::Rgb && layout.depth == 8 {
            let packed = if layout.alpha { Pixel::RGBA } else { Pixel::RGB24 };
            video = repack(&scale(&video, colour, End { pixel: packed, size, colour })?, planar);
        } else {
            video = scale(&video, colour, End { pixel: planar, size, colour })?;
        }
        Ok(Self::new(video, layout, colour.converted(stored.family, layout.family)))
    }

    /// The same colours in another size, layout or colour encoding. `layout` must be storable.
    pub(super) fn converted(&self, size: (usize, usize), layout: Layout, colour: Colour) -> Self {
        self.converted_from(self.colour(), size, layout, colour)
    }

    fn converted_from(&self, own: Colour, size: (usize, usize), layout: Layout, colour: Colour) -> Self {
        let same_codes = own.full_range() == colour.full_range() && own.effective_matrix() == colour.effective_matrix();
        if (size, layout) == (self.size(), self.layout()) && same_codes {
            return self.relabelled(colour);
        }
        // The scaler takes RGB to RGB through YUV, which would move codes that need not move.
        if size == self.size() && self.layout().family == Family::Rgb && layout.family == Family::Rgb {
            return self.requantised(layout);
        }
        let to = End { pixel: layout.planar().expect("the layout is storable"), size, colour };
        Self::new(scale(self.video(), own, to).expect("the scaler handles all planar formats"), layout, colour)
    }

    /// An RGB frame at another depth, with its alpha plane dropped or an opaque one added.
    fn requantised(&self, layout: Layout) -> Self {
        let own = self.layout();
        with_sample!(own, From => with_sample!(layout, To => Self::from_planes(self.size(), layout, self.colour(), |index| {
            if index < own.planes() {
                self.plane::<From>(index).map(|code| ((u32::from(code) * layout.max() + own.max() / 2) / own.max()) as To)
            } else {
                self.plane::<From>(0).map(|_| layout.max() as To)
            }
        })))
    }

    /// `area` of this frame, turned and brought to the size and layout of `model`.
    ///
    /// Between two YUV frames the codes keep their values whatever the tags say: renders are often
    /// mistagged, so their colours are judged from the pictures instead.
    pub(crate) fn fitted_to(&self, model: &Self, area: Area, orientation: Orientation) -> Self {
        let turned = self.cropped(area).oriented(orientation);
        let same_family = (self.layout().family == Family::Rgb) == (model.layout().family == Family::Rgb);
        let own = if same_family { model.colour() } else { self.colour() };
        turned.converted_from(own, model.size(), model.layout(), model.colour())
    }

    fn cropped(&self, area: Area) -> Self {
        if area == Area::whole(self.size()) {
            return self.clone();
        }
        let layout = self.layout();
        with_sample!(layout, T => Self::from_planes(area.size, layout, self.colour(), |index| {
            let ((across, down), (width, height)) = (layout.shift(index), layout.plane_size(index, area.size));
            self.plane::<T>(index).crop(area.x >> across, area.y >> down, width, height).to_plane()
        }))
    }

    pub(super) fn oriented(&self, orientation: Orientation) -> Self {
        if orientation.is_upright() {
            return self.clone();
        }
        let layout = self.layout().turnable(orientation);
        let frame = self.converted(self.size(), layout, self.colour());
        let size = orientation.size(self.size());
        with_sample!(layout, T => Self::from_planes(size, layout, self.colour(), |index| orientation.apply(frame.plane::<T>(index))))
    }

    /// The frame as 8-bit green, blue and red planes, by its colour tags.
    pub fn to_rgb8(&self) -> Self {
        self.converted(self.size(), Layout::RGB8, self.colour().converted(self.layout().family, Family::Rgb))
    }

    /// The frame as an image, by its colour tags.
    pub fn to_rgb(&self) -> image::RgbImage {
        let rgb = self.to_rgb8();
        let [green, blue, red] = [0, 1, 2].map(|index| rgb.plane::<u8>(index));
        image::RgbImage::from_fn(self.width() as u32, self.height() as u32, |x, y| {
            image::Rgb([red, green, blue].map(|plane| plane.at(x as usize, y as usize)))
        })
    }
}
