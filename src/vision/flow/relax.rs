//! Balances what each point's pixels say about its motion against what its neighbours do.

use fearless_simd::{f32x16, prelude::*};

use crate::vision::lanes::{LANES, load, ramp, store};
use crate::vision::{Plane, View};

/// The difference in pixels from which the tie between two neighbours loosens.
const SLACK: f32 = 0.1;

/// A grid stored with blank cells all around, so that whole vectors of neighbours can be read anywhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub width: usize,
    pub height: usize,
    pub stride: usize,
}

impl Layout {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, stride: width.next_multiple_of(LANES) }
    }

    pub fn zeros(self) -> Vec<f32> {
        vec![0.0; (self.height + 2) * self.stride + LANES]
    }

    /// A plane of this size, laid out.
    pub fn cells(self, plane: &Plane<f32>) -> Vec<f32> {
        let mut cells = self.zeros();
        for (y, row) in plane.view().rows().enumerate() {
            cells[self.index(0, y)..][..self.width].copy_from_slice(row);
        }
        cells
    }

    pub fn view(self, cells: &[f32]) -> View<'_, f32> {
        View::new(&cells[self.stride..], self.width, self.height, self.stride)
    }

    #[inline(always)]
    pub fn index(self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x
    }
}

/// Each point's own evidence `H · motion = b`, and how firmly it is tied to the points right of and below it.
pub(crate) struct System {
    layout: Layout,
    /// Per vector of cells: the solution with all neighbours at rest, and the inverse of H plus the ties.
    solved: Vec<[[f32; LANES]; 5]>,
    right: Vec<f32>,
    down: Vec<f32>,
}

impl System {
    pub fn new(layout: Layout) -> Self {
        let solved = vec![[[0.0; LANES]; 5]; layout.zeros().len() / LANES];
        Self { layout, solved, right: layout.zeros(), down: layout.zeros() }
    }

    /// Ties neighbours with `stiffness`, less where their motions already differ by more than [`SLACK`].
    #[inline(always)]
    pub fn tie<S: Simd>(&mut self, simd: S, [u, v]: &[Vec<f32>; 2], stiffness: f32) {
        let Layout { width, height, stride } = self.layout;
        let zero = f32x16::splat(simd, 0.0);
        for y in 0..height {
            for x in (0..width).step_by(LANES) {
                let at = self.layout.index(x, y);
                let below = if y + 1 < height { width } else { 0 };
                for (ties, step, end) in [(&mut self.right, 1, width - 1), (&mut self.down, stride, below)] {
                    let du = load(simd, u, at + step) - load(simd, u, at);
                    let dv = load(simd, v, at + step) - load(simd, v, at);
                    let squared = du * du + dv * dv;
                    // The second term lets go across the edge of a moving object.
                    let tie = f32x16::splat(simd, stiffness) / ((squared + SLACK * SLACK).sqrt() + squared * 0.5);
                    store(ramp(simd, x).simd_lt(end as f32).select(tie, zero), ties, at);
                }
            }
        }
    }

    /// Sets the evidence of the vector of cells at `at`, once they are tied: H as xx, xy and yy, and the gradient
    /// of the mismatch at `motion`.
    #[inline(always)]
    pub fn observe<S: Simd>(&mut self, at: usize, h: [f32x16<S>; 3], gradient: [f32x16<S>; 2], motion: [f32x16<S>; 2]) {
        /// Holds a point with no evidence and no neighbours where it is.
        const INERTIA: f32 = 1e-2;
        let simd = h[0].token();
        let ties = load(simd, &self.right, at - 1) + load(simd, &self.right, at);
        let ties = ties + load(simd, &self.down, at - self.layout.stride) + load(simd, &self.down, at);
        // Damping in proportion keeps rounding from making H indefinite along a straight edge.
        let damping = (h[0] + h[2]) * 1e-3 + INERTIA;
        let (xx, xy, yy) = (h[0] + damping, h[1], h[2] + damping);
        let bx = xx * motion[0] + xy * motion[1] - gradient[0];
        let by = xy * motion[0] + yy * motion[1] - gradient[1];
        let (xx, yy) = (xx + ties, yy + ties);
        let scale = (xx * yy - xy * xy).recip();
        let (xx, xy, yy) = (yy * scale, -xy * scale, xx * scale);
        self.solved[at / LANES] =
            [(xx * bx + xy * by).into(), (xy * bx + yy * by).into(), xx.into(), xy.into(), yy.into()];
    }

    /// Red-black over-relaxation.
    #[inline(always)]
    pub fn relax<S: Simd>(&self, simd: S, motion: &mut [Vec<f32>; 2], sweeps: usize) {
        const OVERSHOOT: f32 = 1.6;
        let Layout { height, stride, .. } = self.layout;
        let colours = [
            f32x16::from_fn(simd, |lane| if lane % 2 == 0 { OVERSHOOT } else { 0.0 }),
            f32x16::from_fn(simd, |lane| if lane % 2 == 0 { 0.0 } else { OVERSHOOT }),
        ];
        let [u, v] = motion;
        let (u, v) = (&mut u[..], &mut v[..]);
        // Each pass follows a row behind the one before, while that row is still in the cache.
        for front in 0..height + 2 * sweeps {
            for pass in (front + 1).saturating_sub(height)..(front + 1).min(2 * sweeps) {
                let y = front - pass;
                let colour = colours[(pass + y) % 2];
                let start = self.layout.index(0, y);
                // Carried in registers: loading across a vector just stored would stall.
                let mut before = [f32x16::splat(simd, 0.0); 2];
                for at in (start..start + stride).step_by(LANES) {
                    let (left, right) = (load(simd, &self.right, at - 1), load(simd, &self.right, at));
                    let (up, down) = (load(simd, &self.down, at - stride), load(simd, &self.down, at));
                    let here = [load(simd, u, at), load(simd, v, at)];
                    let mut pull = here;
                    for (axis, values) in [&*u, &*v].into_iter().enumerate() {
                        pull[axis] = (left * before[axis].slide::<15>(here[axis]) + right * load(simd, values, at + 1))
                            + (up * load(simd, values, at - stride) + down * load(simd, values, at + stride));
                    }
                    let [rest_u, rest_v, xx, xy, yy] = &self.solved[at / LANES];
                    let (xx, xy, yy) = (load(simd, xx, 0), load(simd, xy, 0), load(simd, yy, 0));
                    store(here[0] + (load(simd, rest_u, 0) - here[0] + xx * pull[0] + xy * pull[1]) * colour, u, at);
                    store(here[1] + (load(simd, rest_v, 0) - here[1] + xy * pull[0] + yy * pull[1]) * colour, v, at);
                    before = here;
                }
            }
        }
    }
}
