//! An input's frames, and what is derived from them.

use std::sync::OnceLock;

use crate::align::{Geometry, Grid, Signature, Tone};
use crate::interpolate;
use crate::media::{Colour, Family, Frame, with_sample};
use crate::score::{Key, Prepared, Scorer};
use crate::vision::{Sample, View};

/// A decoded frame. What is derived from a source frame is made once, and serves both its slots.
pub(crate) struct InputFrame {
    pub frame: Frame,
    /// In the input's time base.
    pub time: i64,
    pub duration: i64,
    /// The dropped frame after it, where the source is a video's even frames.
    pub following: Option<Frame>,
    for_scoring: OnceLock<Prepared>,
    for_drawing: OnceLock<interpolate::Prepared>,
}

impl InputFrame {
    pub(super) fn new(frame: Frame, time: i64, duration: i64, following: Option<Frame>) -> Self {
        Self { frame, time, duration, following, for_scoring: OnceLock::new(), for_drawing: OnceLock::new() }
    }

    /// The frame as `scorer` needs it. A run must always pass the same scorer.
    pub fn key(&self, scorer: &Scorer) -> Key<'_> {
        let picture = self.frame.picture();
        Key { picture, prepared: self.for_scoring.get_or_init(|| scorer.prepare(picture)) }
    }

    /// The frame as the built-in inbetweener needs it.
    pub fn for_drawing(&self) -> &interpolate::Prepared {
        self.for_drawing.get_or_init(|| interpolate::Prepared::new(self.frame.picture()))
    }
}

/// Makes signatures in the source's planes and grid.
#[derive(Clone, Copy)]
pub(super) struct Signer {
    grid: Grid,
    family: Family,
    colour: Colour,
}

impl Signer {
    pub fn like(source: &Frame) -> Self {
        Self { grid: Grid::over(source.size()), family: source.layout().family, colour: source.colour() }
    }

    pub fn sign(&self, frame: &Frame, geometry: &Geometry) -> Signature {
        let layout = frame.layout();
        let own = with_sample!(layout, T => Signature::new(&colour_planes::<T>(frame), layout.codes_per_8bit(), geometry, self.grid));
        // These mirror what `Frame::fitted_to` does to the pixels.
        match (layout.family == Family::Rgb, self.family == Family::Rgb) {
            (true, false) => Tone::rgb_to_yuv(self.colour.weights(), self.colour.full_range()).apply(&own),
            (false, true) => Tone::yuv_to_rgb(frame.colour().weights(), frame.colour().full_range()).apply(&own),
            _ => own,
        }
    }
}

fn colour_planes<T: Sample>(frame: &Frame) -> Vec<(View<'_, T>, (u8, u8))> {
    (0..frame.layout().colour_planes()).map(|index| (frame.plane(index), frame.layout().shift(index))).collect()
}

/// A render's frame in the geometry, format and colours of `source`. One that has them already is shared as it is.
pub(super) fn conform(frame: &Frame, source: &Frame, geometry: &Geometry, tone: &Tone) -> Frame {
    let fitted = frame.fitted_to(source, geometry.area, geometry.orientation);
    if *tone == Tone::SAME {
        return fitted;
    }
    let layout = fitted.layout();
    with_sample!(layout, T => {
        let planes = colour_planes::<T>(&fitted);
        fitted.with_planes(|index| {
            if index < planes.len() { tone.correct(index, &planes, layout.codes_per_8bit(), layout.max()) } else { fitted.plane(index).to_plane() }
        })
    })
}
