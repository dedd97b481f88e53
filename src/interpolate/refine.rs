//! Compares A and C along the motion through each pixel of the inbetween, and adjusts it until their lines meet.

use fearless_simd::{dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::colour::{Colours, Packed, holds};
use super::maps::Map;
use crate::vision::flow::Flow;
use crate::vision::flow::relax::{Layout, System};
use crate::vision::lanes::{LANES, load, ramp, store};
use crate::vision::simd::level;

/// How firmly neighbouring pixels are tied.
const STIFFNESS: f32 = 3.0;
const SWEEPS: usize = 4;
/// The most that a motion is off by, in grey levels, where it leaves a frame and cannot be checked.
const UNSEEN: f32 = 8.0;

/// A and C at one size, seen from the inbetween at `phase`.
#[derive(Clone, Copy)]
pub(super) struct Ends<'a> {
    pub frames: [&'a Packed; 2],
    pub phase: f32,
}

type Motion = [Vec<f32>; 2];

impl Ends<'_> {
    /// `start`, of any size, at the frames' size and after a step of variational refinement.
    pub fn refine(self, start: &Flow) -> Flow {
        let (layout, mut motion) = self.lay_out(start);
        dispatch!(level(), simd => step(simd, self, layout, &mut motion));
        let [x, y] = motion.map(|cells| layout.view(&cells).to_plane());
        Flow { x, y }
    }

    /// How far apart the colours are that `motion`, of any size, brings together at each pixel.
    pub fn mismatch(self, motion: &Flow) -> Map {
        let (layout, motion) = self.lay_out(motion);
        let mut errors = layout.zeros();
        dispatch!(level(), simd => {
            for y in 0..layout.height {
                for x in (0..layout.width).step_by(LANES) {
                    let ([a, c], seen) = self.look(simd, layout, &motion, x, y);
                    let error = (a[0] - c[0]).abs() + (a[1] - c[1]).abs() + (a[2] - c[2]).abs();
                    store(error * seen + (-seen + 1.0) * error.min(UNSEEN), &mut errors, layout.index(x, y));
                }
            }
        });
        layout.view(&errors).to_plane()
    }

    fn lay_out(self, flow: &Flow) -> (Layout, Motion) {
        let layout = Layout::new(self.frames[0].width, self.frames[0].height);
        let resized = (flow.width() != layout.width || flow.height() != layout.height)
            .then(|| flow.resized(layout.width, layout.height));
        let flow = resized.as_ref().unwrap_or(flow);
        (layout, [layout.cells(&flow.x), layout.cells(&flow.y)])
    }

    /// The colours of A and C that pass through a vector of pixels, and whether both lie within their frames.
    #[inline(always)]
    fn look<S: Simd>(
        self,
        simd: S,
        layout: Layout,
        motion: &Motion,
        x: usize,
        y: usize,
    ) -> ([Colours<S>; 2], f32x16<S>) {
        let (u, v) = (load(simd, &motion[0], layout.index(x, y)), load(simd, &motion[1], layout.index(x, y)));
        let (x, y) = (ramp(simd, x) - u * self.phase, v * -self.phase + y as f32);
        let size = [layout.width, layout.height];
        (
            [self.frames[0].sample(x, y), self.frames[1].sample(x + u, y + v)],
            holds(size, x, y) * holds(size, x + u, y + v),
        )
    }
}

/// One row of the two warped frames, with a spare cell on each side.
struct Warped {
    means: [Vec<f32>; 3],
    differences: [Vec<f32>; 3],
    seen: Vec<f32>,
}

impl Warped {
    fn new(layout: Layout) -> Self {
        let row = || vec![0.0; layout.stride + 2];
        Self { means: [row(), row(), row()], differences: [row(), row(), row()], seen: row() }
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, ends: Ends, layout: Layout, motion: &Motion, y: usize) {
        for x in (0..layout.width).step_by(LANES) {
            let ([a, c], seen) = ends.look(simd, layout, motion, x, y);
            for channel in 0..3 {
                store((a[channel] + c[channel]) * 0.5, &mut self.means[channel], x + 1);
                store(c[channel] - a[channel], &mut self.differences[channel], x + 1);
            }
            store(seen, &mut self.seen, x + 1);
        }
        // The outermost pixels have no gradient.
        (self.seen[1], self.seen[layout.width]) = (0.0, 0.0);
        self.seen[layout.width..].fill(0.0);
    }
}

#[simd]
fn step<S: Simd>(simd: S, ends: Ends, layout: Layout, motion: &mut Motion) {
    let mut system = System::new(layout);
    system.tie(simd, motion, STIFFNESS);
    let mut rows = [(); 3].map(|()| Warped::new(layout));
    rows[0].fill(simd, ends, layout, motion, 0);
    for y in 0..layout.height {
        let last = layout.height - 1;
        if y < last {
            rows[(y + 1) % 3].fill(simd, ends, layout, motion, y + 1);
        }
        let [above, here, below] = [y.saturating_sub(1), y, last.min(y + 1)].map(|y| &rows[y % 3]);
        for x in (0..layout.width).step_by(LANES) {
            let [mut xx, mut xy, mut yy, mut xd, mut yd, mut dd] = [f32x16::splat(simd, 0.0); 6];
            for channel in 0..3 {
                let gx = (load(simd, &here.means[channel], x + 2) - load(simd, &here.means[channel], x)) * 0.5;
                let gy = (load(simd, &below.means[channel], x + 1) - load(simd, &above.means[channel], x + 1)) * 0.5;
                let d = load(simd, &here.differences[channel], x + 1);
                (xx, xy, yy, xd, yd, dd) =
                    (xx + gx * gx, xy + gx * gy, yy + gy * gy, xd + gx * d, yd + gy * d, dd + d * d);
            }
            // Robust to large differences, and normalised so that strong edges do not drown out faint ones.
            let weight = load(simd, &here.seen, x + 1) / ((dd + 1.0) * ((xx + yy) * 0.1 + 1.0)).sqrt();
            let at = layout.index(x, y);
            let now = [load(simd, &motion[0], at), load(simd, &motion[1], at)];
            system.observe(at, [xx * weight, xy * weight, yy * weight], [xd * weight, yd * weight], now);
        }
    }
    system.relax(simd, motion, SWEEPS);
}
