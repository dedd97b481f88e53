//! A decoded picture, shared between stages without copying.

use std::sync::{Arc, OnceLock};

use ffmpeg_next::frame::Video;

use super::format::{Colour, Family, Layout};
use crate::vision::{Picture, PictureBuf, Plane, Sample, View};

/// A picture in a planar format. Cloning shares the pixels.
#[derive(Clone)]
pub struct Frame(Arc<Shared>);

struct Shared {
    video: Video,
    layout: Layout,
    colour: Colour,
    /// Made on demand for frames that are not 8-bit YUV already.
    picture: OnceLock<PictureBuf>,
}

/// Evaluates `$body` with `$sample` as the type that `$layout` stores its samples in.
macro_rules! with_sample {
    ($layout:expr, $sample:ident => $body:expr) => {
        if $layout.depth > 8 {
            type $sample = u16;
            $body
        } else {
            type $sample = u8;
            $body
        }
    };
}
pub(crate) use with_sample;

impl Frame {
    /// `video` must be in `layout`'s planar format.
    pub(super) fn new(video: Video, layout: Layout, colour: Colour) -> Self {
        Self(Arc::new(Shared { video, layout, colour, picture: OnceLock::new() }))
    }

    pub(super) fn video(&self) -> &Video {
        &self.0.video
    }

    /// The same pixels under other colour tags.
    pub(super) fn relabelled(&self, colour: Colour) -> Self {
        if colour == self.colour() { self.clone() } else { Self::new(self.share_video(), self.layout(), colour) }
    }

    /// A second FFmpeg frame on the same pixels, which must not be written to.
    pub(super) fn share_video(&self) -> Video {
        let mut video = Video::empty();
        // SAFETY: both frames are live.
        super::check(unsafe { ffmpeg_next::ffi::av_frame_ref(video.as_mut_ptr(), self.0.video.as_ptr()) })
            .expect("out of memory");
        video
    }

    /// Width in pixels.
    pub fn width(&self) -> usize {
        self.0.video.width() as usize
    }

    /// Height in pixels.
    pub fn height(&self) -> usize {
        self.0.video.height() as usize
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.width(), self.height())
    }

    /// What its planes are.
    pub fn layout(&self) -> Layout {
        self.0.layout
    }

    /// What its samples mean.
    pub fn colour(&self) -> Colour {
        self.0.colour
    }

    /// One stored plane.
    ///
    /// # Panics
    /// If there is no such plane, or `T` is not `u8` for 8 bits and `u16` for more.
    pub fn plane<T: Sample>(&self, index: usize) -> View<'_, T> {
        assert_eq!(size_of::<T>() == 2, self.layout().depth > 8);
        let (width, height) = self.layout().plane_size(index, self.size());
        let stride = self.0.video.stride(index) / size_of::<T>();
        View::new(bytemuck::cast_slice(self.0.video.data(index)), width, height, stride)
    }

    /// A frame of this one's format whose planes are `make(index)`.
    ///
    /// # Panics
    /// If a plane has the wrong size or sample type.
    pub fn with_planes<T: Sample>(&self, make: impl FnMut(usize) -> Plane<T>) -> Self {
        Self::from_planes(self.size(), self.layout(), self.colour(), make)
    }

    pub(super) fn from_planes<T: Sample>(
        size: (usize, usize),
        layout: Layout,
        colour: Colour,
        mut make: impl FnMut(usize) -> Plane<T>,
    ) -> Self {
        let mut video = Video::new(layout.planar().expect("the layout is storable"), size.0 as u32, size.1 as u32);
        for index in 0..layout.planes() {
            let (plane, stride) = (make(index), video.stride(index));
            assert_eq!((plane.width(), plane.height()), layout.plane_size(index, size));
            for (stored, row) in video.data_mut(index).chunks_mut(stride).zip(plane.view().rows()) {
                stored[..size_of_val(row)].copy_from_slice(bytemuck::cast_slice(row));
            }
        }
        Self::new(video, layout, colour)
    }

    /// The frame as the analyses see it.
    pub fn picture(&self) -> Picture<'_> {
        let layout = self.layout();
        if layout.family == Family::Yuv && layout.depth == 8 {
            return Picture { luma: self.plane(0), chroma: [self.plane(1), self.plane(2)] };
        }
        let made = self.0.picture.get_or_init(|| match layout.family {
            Family::Grey => PictureBuf::grey(self.narrowed(0)),
            Family::Yuv => PictureBuf { luma: self.narrowed(0), chroma: [self.narrowed(1), self.narrowed(2)] },
            Family::Rgb if layout.depth == 8 => PictureBuf::from_rgb([2, 0, 1].map(|index| self.plane(index))),
            Family::Rgb => {
                PictureBuf::from_rgb([2, 0, 1].map(|index| self.narrowed(index)).each_ref().map(Plane::view))
            }
        });
        made.picture()
    }

    /// What the samples of [`Self::picture`] mean.
    pub fn picture_colour(&self) -> Colour {
        use ffmpeg_next::color::{Range, Space};
        match self.layout().family {
            Family::Rgb => Colour { matrix: Space::SMPTE170M, range: Range::JPEG, ..self.colour() },
            _ => self.colour(),
        }
    }

    /// Whether nothing in it is transparent.
    pub fn is_opaque(&self) -> bool {
        let layout = self.layout();
        !layout.alpha
            || with_sample!(layout, T => self.plane::<T>(3).rows().flatten().all(|&alpha| u32::from(alpha) == layout.max()))
    }

    fn narrowed(&self, index: usize) -> Plane<u8> {
        match self.layout().depth - 8 {
            0 => self.plane::<u8>(index).to_plane(),
            extra => {
                // Rounding would brighten full-scale samples, whose low bits repeat the high ones.
                let half = if self.layout().family == Family::Yuv { 1 << (extra - 1) } else { 0 };
                self.plane::<u16>(index).map(|sample| (sample.saturating_add(half) >> extra).min(255) as u8)
            }
        }
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Frame({}x{}, {})", self.width(), self.height(), self.layout())
    }
}
