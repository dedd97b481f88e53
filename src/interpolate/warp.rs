//! Draws the inbetween's planes at their own size and depth.

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::colour::holds;
use super::exposure::Exposure;
use super::maps::Map;
use crate::vision::cubic::Cubic;
use crate::vision::flow::Flow;
use crate::vision::lanes::{LANES, ramp};
use crate::vision::resize::{Columns, Rows};
use crate::vision::{Plane, Sample, View, simd::level};

/// Layers whose motions are this close, in pixels of the size at which motion is found, are drawn as one.
const ALIKE: f32 = 1.0;
/// A layer with less than this share of a pixel is not worth drawing.
const FAINT: f32 = 0.04;

/// One opinion on the motion through each pixel, and how much of the pixel it draws from A and from C.
#[derive(Debug)]
pub(super) struct Layer {
    pub motion: Flow,
    pub shares: [Map; 2],
}

/// Where each pixel of one inbetween comes from.
#[derive(Debug)]
pub struct Warp {
    pub(super) layers: Vec<Layer>,
    /// How much of each pixel stays put, in front of all layers.
    pub(super) overlay: std::sync::Arc<Map>,
    pub(super) phase: f32,
    /// Whether the exposure changes from A to C.
    pub(super) fading: bool,
}

impl Warp {
    /// Draws one plane of the inbetween from that plane of A and of C. `max` is the largest legal code.
    ///
    /// The planes may have any size, the same for both, as long as they cover the whole picture.
    pub fn apply<T: Sample>(&self, a: View<T>, c: View<T>, max: u32) -> Plane<T> {
        match self.phase {
            ..=0.0 => a.to_plane(),
            1.0.. => c.to_plane(),
            _ => dispatch!(level(), simd => draw(simd, self, [&Cubic::new(a), &Cubic::new(c)], self.fade(a, c), max)),
        }
    }

    /// The offset and the slope that give, from a sample of the inbetween, how much it grows from A to C.
    fn fade<T: Sample>(&self, a: View<T>, c: View<T>) -> [f32; 2] {
        if !self.fading {
            return [0.0; 2];
        }
        let (a, c) = (Exposure::of(a), Exposure::of(c));
        let (brighter, wider) = (c.mean - a.mean, c.spread - a.spread);
        let slope = (wider / (a.spread + wider * self.phase + 0.1)).clamp(-1.0, 1.0);
        [brighter - slope * (a.mean + brighter * self.phase), slope]
    }
}

/// A layer over one vector of pixels.
#[derive(Clone, Copy)]
struct Stroke<S: Simd> {
    motion: [f32x16<S>; 2],
    shares: [f32x16<S>; 2],
}

impl<S: Simd> Stroke<S> {
    /// Takes `other` in if they move alike. Most do, and one look-up is both cheaper and sharper than two.
    #[inline(always)]
    fn absorb(&mut self, other: &Self, alike: f32) -> bool {
        let apart = [other.motion[0] - self.motion[0], other.motion[1] - self.motion[1]];
        let (ours, theirs) = (self.shares[0] + self.shares[1], other.shares[0] + other.shares[1]);
        if ((apart[0].abs() + apart[1].abs()).simd_gt(alike) & theirs.simd_gt(FAINT)).any_true() {
            return false;
        }
        let pull = theirs / (ours + theirs + 1e-9);
        self.motion = [self.motion[0] + apart[0] * pull, self.motion[1] + apart[1] * pull];
        self.shares = [self.shares[0] + other.shares[0], self.shares[1] + other.shares[1]];
        true
    }
}

#[simd]
fn draw<S: Simd, T: Sample>(simd: S, warp: &Warp, ends: [&Cubic<T>; 2], fade: [f32; 2], max: u32) -> Plane<T> {
    let [width, height] = ends[0].size;
    let alike = ALIKE * (width as f32 / warp.overlay.width() as f32).max(1.0);
    let columns = [&warp.overlay, &warp.layers[0].shares[0]].map(|map| Columns::new(map.width(), width));
    // Every map is as wide as one of those two.
    let rows = |map| Rows::new(Map::view(map), &columns[usize::from(map.width() != warp.overlay.width())], height);
    let mut overlay = rows(&warp.overlay);
    let mut layers = Vec::new();
    for Layer { motion, shares } in &warp.layers {
        let scale = [width as f32 / motion.width() as f32, height as f32 / motion.height() as f32];
        layers.push(([&motion.x, &motion.y].map(rows), scale, shares.each_ref().map(rows)));
    }

    let zero = f32x16::splat(simd, 0.0);
    let mut strokes = Vec::with_capacity(layers.len());
    let mut drawn = Vec::with_capacity(width * height + LANES);
    for y in 0..height {
        overlay.seek(simd, y);
        for (motion, _, shares) in &mut layers {
            for rows in motion.iter_mut().chain(shares) {
                rows.seek(simd, y);
            }
        }
        for x in (0..width).step_by(LANES) {
            strokes.clear();
            'layers: for (motion, scale, shares) in &layers {
                let shares = [shares[0].vector(simd, x), shares[1].vector(simd, x)];
                if (shares[0] + shares[1]).simd_gt(FAINT).any_true() {
                    let motion = [motion[0].vector(simd, x) * scale[0], motion[1].vector(simd, x) * scale[1]];
                    let stroke = Stroke { motion, shares };
                    for earlier in &mut strokes {
                        if Stroke::absorb(earlier, &stroke, alike) {
                            continue 'layers;
                        }
                    }
                    strokes.push(stroke);
                }
            }
            let (mut sum, mut totals) = (zero, [zero; 2]);
            for &Stroke { motion: [u, v], shares } in &strokes {
                let (x, y) = (ramp(simd, x), y as f32);
                let (back, on) = (-warp.phase, 1.0 - warp.phase);
                let places = [[x + u * back, v * back + y], [x + u * on, v * on + y]];
                for (end, samples) in Cubic::sample_both(ends, places).into_iter().enumerate() {
                    let weight = shares[end] * (holds([width, height], places[end][0], places[end][1]) + 1e-3);
                    sum += samples * weight;
                    totals[end] += weight;
                }
            }
            let scale = (totals[0] + totals[1]).max(1e-20).recip();
            // What comes from one frame alone still has that frame's exposure.
            let (mut value, late) = (sum * scale, totals[1] * scale - warp.phase);
            value -= late * (value * fade[1] + fade[0]) / (late * fade[1] + 1.0).max(0.25);
            let put = overlay.vector(simd, x);
            if put.simd_gt(0.0).any_true() {
                let (a, c) = (ends[0].exact(simd, x, y), ends[1].exact(simd, x, y));
                value += (a + (c - a) * warp.phase - value) * put;
            }
            let codes = (value + 0.5).to_int::<i32x16<S>>().max(0).min(max as i32);
            drawn.extend_from_slice(&codes.to_array().map(|code| T::narrow(code as u32)));
        }
        drawn.truncate((y + 1) * width);
    }
    Plane::from_vec(width, height, drawn)
}
