//! The built-in inbetweener.
//!
//! Motion is searched from both ends of a slot and at two sizes, guided by matched pieces. Each of the four results
//! is carried to the phase wanted and refined there, and each pixel is drawn mostly by those that fit it best.

mod backdrop;
mod colour;
mod exposure;
mod maps;
mod overlay;
mod refine;
mod track;
mod warp;

use std::sync::Arc;

pub use warp::Warp;

use crate::vision::drawing::{Drawing, LARGEST_AREA};
use crate::vision::flow::{Flow, Preset, Search};
use crate::vision::{Picture, Plane, Pyramid, filter};
use colour::Packed;
use maps::{Landings, Map, blur, combine, fitted, rise};
use refine::Ends;
use track::{End, Track};
use warp::Layer;

/// The two sizes at which motion is found: the frame halved to within [`LARGEST_AREA`], and half of that.
const FINE: usize = 0;
const COARSE: usize = 1;
/// The σ, in coarse pixels, of the window over which a motion's fit is judged.
const FIT_WINDOW: f32 = 2.5;

/// What is derived from one source frame. It serves both of the frame's slots.
#[derive(Debug)]
pub struct Prepared {
    sizes: Sizes,
    drawing: Option<Drawing>,
}

impl Prepared {
    /// Analyses a source frame.
    pub fn new(picture: Picture) -> Self {
        Self::with_guidance(picture, true)
    }

    /// Like [`new`](Self::new), with the choice to leave segment guidance out, which is how its worth is measured.
    pub fn with_guidance(picture: Picture, guided: bool) -> Self {
        let level = Pyramid::level_within(picture.luma.width(), picture.luma.height(), LARGEST_AREA);
        let fine = filter::channels(picture, level);
        Self {
            sizes: Sizes::new(&fine),
            drawing: guided.then(|| Drawing::from_channels(fine.each_ref().map(Plane::view))),
        }
    }
}

/// A frame at the sizes at which it is compared.
#[derive(Debug)]
struct Sizes {
    pyramid: Pyramid,
    colours: Arc<[Packed; 2]>,
}

impl Sizes {
    fn new(fine: &[Plane<u8>; 3]) -> Self {
        let coarse = fine.each_ref().map(|channel| filter::halve(channel.view()));
        Self { pyramid: Pyramid::new(fine[0].view(), 0), colours: Arc::new([Packed::new(fine), Packed::new(&coarse)]) }
    }

    /// The flows searched at the fine and at the coarse size, both kept at the coarse one.
    fn flows_to(&self, other: &Self, guide: Option<Flow>) -> [Flow; 2] {
        let Packed { width, height, .. } = self.colours[COARSE];
        [(FINE, Preset::Balanced), (COARSE, Preset::Thorough)].map(|(level, preset)| {
            let search = Search { preset, level };
            let flow = match &guide {
                Some(guide) => search.guided(&self.pyramid, &other.pyramid, guide),
                None => search.between(&self.pyramid, &other.pyramid),
            };
            flow.resized(width, height)
        })
    }
}

/// The motion in one slot. It serves every phase.
#[derive(Debug)]
pub struct Inbetweener {
    colours: [Arc<[Packed; 2]>; 2],
    /// By the size searched, then by end. All are kept at the coarse size.
    tracks: [[Track; 2]; 2],
    backdrop: Flow,
    /// For each end, 1 where the backdrop's motion does not explain its pixels.
    foreground: [Map; 2],
    overlay: Arc<Map>,
    /// The overlay at the coarse size, widened to take in its soft edges.
    covered: Map,
    fading: bool,
}

impl Inbetweener {
    /// Finds the motion between two frames of the same size.
    pub fn new(a: &Prepared, c: &Prepared) -> Self {
        let guides = a.drawing.as_ref().zip(c.drawing.as_ref()).map(|(a, c)| {
            let matches = a.matches(c);
            (a.guide(&matches), c.guide(&matches.iter().map(|found| found.reversed()).collect::<Vec<_>>()))
        });
        let (forward_guide, backward_guide) = guides.unzip();
        let stored = [&a.sizes, &c.sizes];
        let toned = exposure::equalise(stored.map(|frame| (&frame.pyramid, &*frame.colours)));
        let toned = toned.map(|(end, channels)| (end, Sizes::new(&channels)));
        let [a, c] =
            [0, 1].map(|end| toned.as_ref().filter(|toned| toned.0 == end).map_or(stored[end], |toned| &toned.1));

        let ([fine, coarse], backward) = (a.flows_to(c, forward_guide), c.flows_to(a, backward_guide));
        let tracks = [Track::pair(fine, &backward[FINE]), Track::pair(coarse, &backward[COARSE])];
        let backdrop = backdrop::prevailing(&tracks[FINE][0]);
        let foreground = End::BOTH.map(|end| {
            let ends = Ends { frames: [a, c].map(|frame| &frame.colours[COARSE]), phase: end.phase() };
            combine([&blur(&ends.mismatch(&backdrop), 1.0)], |[mismatch]| rise(mismatch, [8.0, 25.0]))
        });
        let overlay = overlay::find(stored.map(|frame| frame.pyramid.level(FINE)));
        let covered = combine([&blur(&fitted(&overlay, &backdrop.x), 0.7)], |[share]| (3.0 * share).min(1.0));
        Self {
            foreground,
            covered,
            colours: [a, c].map(|frame| Arc::clone(&frame.colours)),
            tracks,
            backdrop,
            overlay: Arc::new(overlay),
            fading: toned.is_some(),
        }
    }

    /// How to draw the inbetween at `phase`, from 0 (A) to 1 (C).
    pub fn at(&self, phase: f32) -> Warp {
        let ends = |size: usize| Ends { frames: self.colours.each_ref().map(|sizes| &sizes[size]), phase };
        let motions: [Flow; 4] = std::array::from_fn(|index| {
            let (size, end) = (index / 2, index % 2);
            ends(COARSE).refine(&self.tracks[size][end].carried(phase, &self.foreground[end]))
        });
        let mismatches = motions.each_ref().map(|motion| blur(&ends(COARSE).mismatch(motion), FIT_WINDOW));
        let least = combine(mismatches.each_ref(), |all| all.into_iter().fold(f32::MAX, f32::min));
        let exposed = backdrop::exposed(&self.backdrop, &self.tracks[FINE], phase, &least);

        let fits = mismatches.map(|map| combine([&map], |[mismatch]| 1.0 / ((mismatch + 1.0) * (mismatch + 1.0))));
        let total = combine(fits.each_ref(), |all| all.into_iter().sum());
        let scale = combine([&total, &exposed[0], &exposed[1]], |[total, a, c]| (1.0 - a - c) / total);
        let mut layers = Vec::new();
        for (index, (motion, fit)) in motions.into_iter().zip(&fits).enumerate() {
            let late = self.share_of_c(&motion, phase);
            let shares = [
                combine([fit, &scale, &late], |[fit, scale, late]| fit * scale * (1.0 - late)),
                combine([fit, &scale, &late], |[fit, scale, late]| fit * scale * late),
            ];
            layers.push(Layer { motion: if index / 2 == FINE { ends(FINE).refine(&motion) } else { motion }, shares });
        }
        layers.push(Layer { motion: self.backdrop.clone(), shares: exposed });
        Warp { layers, overlay: Arc::clone(&self.overlay), phase, fading: self.fading }
    }

    /// C's share of what moves along `motion`: the phase, unless an overlay covers it at one end.
    fn share_of_c(&self, motion: &Flow, phase: f32) -> Map {
        let [a, c] = End::BOTH.map(|end| Landings::new(motion, end.phase() - phase).fetch(&self.covered));
        combine([&a, &c], |[a, c]| {
            let (a, c) = ((1.0 - 0.9 * a) * (1.0 - phase), (1.0 - 0.9 * c) * phase);
            c / (a + c)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::PictureBuf;
    use crate::vision::simd::same_on_every_level;

    #[test]
    fn every_simd_level_draws_the_same_inbetween() {
        let [a, c] = [0, 5].map(|shift| {
            PictureBuf::grey(Plane::from_fn(97, 65, |x, y| {
                (((x + shift * (y / 30)) / 11 * 37 + y / 9 * 91) % 251) as u8
            }))
        });
        same_on_every_level(|| {
            let prepared = [&a, &c].map(|frame| Prepared::new(frame.picture()));
            let warp = Inbetweener::new(&prepared[0], &prepared[1]).at(0.4);
            let deep = [&a, &c].map(|frame| frame.luma.view().map(|grey| u16::from(grey) * 257));
            (warp.apply(a.luma.view(), c.luma.view(), 255), warp.apply(deep[0].view(), deep[1].view(), 65535))
        });
    }
}
