//! A thumbnail that is cheap to compare. Averaging over cells removes most compression noise.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::Geometry;
use super::cells::{cell_means, edges};
use crate::vision::simd::level;
use crate::vision::{Sample, View};

/// Signature units per 8-bit code.
pub(super) const CODE: f32 = 16.0;

/// Cells that differ by no more than this show the same thing, even in a clean encode.
pub(super) const LEAST_NOISE: i16 = 24;

/// How many cells a signature has across and down. One grid, the source's, serves a whole run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid(usize, usize);

impl Grid {
    pub fn over((width, height): (usize, usize)) -> Self {
        let cell = width.max(height).div_ceil(128).max(2);
        Self(width.div_ceil(cell), height.div_ceil(cell))
    }
}

/// The mean of each cell in three planes, one plane after another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature(pub(super) Vec<i16>);

/// Where a picture lies on the way from one source frame to its neighbour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// 0 at the frame and 1 at the neighbour.
    pub along: f32,
    /// How far from the frame in any direction, on the same scale.
    pub away: f32,
    /// From 0, if the two differ by little more than noise, towards 1.
    pub certainty: f32,
}

impl Signature {
    /// Each plane comes with how many times it is halved; grey has one plane. `unit` is the size of an 8-bit code.
    pub fn new<T: Sample>(planes: &[(View<T>, (u8, u8))], unit: f32, geometry: &Geometry, grid: Grid) -> Self {
        let (columns, rows) = geometry.orientation.size((grid.0, grid.1));
        let mut cells = Vec::with_capacity(3 * columns * rows);
        for &(plane, (across, down)) in planes {
            let area = geometry.area;
            let xs = edges(area.x, area.size.0, across, columns);
            let ys = edges(area.y, area.size.1, down, rows);
            let means = dispatch!(level(), simd => cell_means(simd, plane, &xs, &ys, CODE / unit));
            cells.extend(geometry.orientation.apply(means.view()).data());
        }
        cells.resize(3 * columns * rows, 128 * CODE as i16);
        Self(cells)
    }

    pub(super) fn planes(&self) -> [&[i16]; 3] {
        let cells = self.0.len() / 3;
        [0, 1, 2].map(|plane| &self.0[plane * cells..][..cells])
    }

    /// Whether any cell differs by more than `noise`.
    pub(super) fn differs(&self, other: &Self, noise: i16) -> bool {
        self.0.chunks(512).zip(other.0.chunks(512)).any(|(own, other)| largest_difference(own, other) > noise)
    }

    pub(super) fn largest_difference(&self, other: &Self) -> i16 {
        largest_difference(&self.0, &other.0)
    }

    /// The sum of squared differences.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        self.sums(other, other, |own, other, _| [(own - other).pow(2)])[0] as f32
    }

    /// The mean absolute difference.
    pub(super) fn deviation(&self, other: &Self) -> f32 {
        self.sums(other, other, |own, other, _| [(own - other).abs()])[0] as f32 / self.0.len() as f32
    }

    /// Projects onto the cells where `from` and `to` differ by more than `noise`; None if there are none.
    ///
    /// Noise elsewhere cannot sway this, so a moving mouth tells as much as a pan.
    pub(super) fn progress(&self, from: &Self, to: &Self, noise: i16) -> Option<Progress> {
        let [along, away, energy, count] = self.sums(from, to, |own, from, to| {
            let counts = i32::from((to - from).abs() > i32::from(noise));
            let (offset, step) = (counts * (own - from), counts * (to - from));
            [offset * step, offset * offset, step * step, counts]
        });
        (count > 0).then(|| Progress {
            along: along as f32 / energy as f32,
            away: (away as f32 / energy as f32).sqrt(),
            certainty: 1.0 - f32::from(noise) / (energy as f32 / count as f32).sqrt(),
        })
    }

    /// One minus the correlation of the two pictures, which gain and offset do not change. 1 if either is flat.
    pub(super) fn unlikeness(&self, other: &Self) -> f32 {
        let (mut shared, mut own_spread, mut other_spread) = (0.0, 0.0, 0.0);
        for (own, other) in self.planes().into_iter().zip(other.planes()) {
            let [x, y, xx, yy, xy] =
                sums(own, other, other, |x, y, _| [x, y, x * x, y * y, x * y]).map(|sum| sum as f64 / own.len() as f64);
            shared += xy - x * y;
            own_spread += xx - x * x;
            other_spread += yy - y * y;
        }
        let flat = own_spread.min(other_spread) < f64::from(CODE * CODE);
        if flat { 1.0 } else { (1.0 - shared / (own_spread * other_spread).sqrt()) as f32 }
    }

    fn sums<const N: usize>(&self, second: &Self, third: &Self, terms: impl Fn(i32, i32, i32) -> [i32; N]) -> [i64; N] {
        sums(&self.0, &second.0, &third.0, terms)
    }
}

fn largest_difference(one: &[i16], other: &[i16]) -> i16 {
    one.iter().zip(other).fold(0, |most, (one, other)| one.wrapping_sub(*other).wrapping_abs().max(most))
}

fn sums<const N: usize>(x: &[i16], y: &[i16], z: &[i16], terms: impl Fn(i32, i32, i32) -> [i32; N]) -> [i64; N] {
    dispatch!(level(), simd => sum_terms(simd, [x, y, z], &terms))
}

#[simd]
fn sum_terms<S: Simd, const N: usize, F: Fn(i32, i32, i32) -> [i32; N]>(
    _: S,
    [x, y, z]: [&[i16]; 3],
    terms: &F,
) -> [i64; N] {
    // This many products of 12-bit values fit in 32 bits.
    const RUN: usize = 128;
    let mut totals = [0; N];
    for ((x, y), z) in x.chunks(RUN).zip(y.chunks(RUN)).zip(z.chunks(RUN)) {
        let mut run = [0_i32; N];
        for ((&x, &y), &z) in x.iter().zip(y).zip(z) {
            let terms = terms(x.into(), y.into(), z.into());
            run = std::array::from_fn(|index| run[index].wrapping_add(terms[index]));
        }
        totals = std::array::from_fn(|index| totals[index] + i64::from(run[index]));
    }
    totals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::{Plane, simd::same_on_every_level};

    fn signature(plane: &Plane<u8>, grid: Grid) -> Signature {
        Signature::new(&[(plane.view(), (0, 0))], 1.0, &Geometry::whole((plane.width(), plane.height())), grid)
    }

    #[test]
    fn an_enlarged_picture_has_the_same_signature() {
        let small = Plane::from_fn(97, 65, |x, y| (x * x + 7 * y) as u8);
        let large = Plane::from_fn(3 * 97, 3 * 65, |x, y| small.at(x / 3, y / 3));
        let grid = Grid::over((97, 65));
        let (small, large) = same_on_every_level(|| (signature(&small, grid), signature(&large, grid)));
        assert!(!small.differs(&large, LEAST_NOISE));
    }

    #[test]
    fn progress_counts_only_the_cells_that_change() {
        let grid = Grid::over((64, 64));
        let with_spot =
            |spot, rest| signature(&Plane::from_fn(64, 64, |x, y| if x < 4 && y < 4 { spot } else { rest }), grid);
        let progress = with_spot(125, 90).progress(&with_spot(100, 50), &with_spot(200, 51), LEAST_NOISE).unwrap();
        assert_eq!(progress.along, 0.25);
        assert!(with_spot(0, 0).progress(&with_spot(100, 50), &with_spot(101, 51), LEAST_NOISE).is_none());
    }
}
