//! Arithmetic on whole planes, and their statistics over square cells.

use fearless_simd::dispatch;

use super::{Plane, View, filter, simd};

/// One figure per pixel or per cell.
pub(crate) type Map = Plane<f32>;

/// Adding this, 2²³, leaves a small positive value rounded in the low bits. That vectorises where a cast does not.
pub(crate) const ROUNDING: f32 = 8_388_608.0;

/// The mean over each cell of `SIDE` × `SIDE` pixels of each figure that `formula` makes of the planes' samples.
#[inline]
pub(crate) fn cell_means<const SIDE: usize, T: Copy + Into<f32>, const IN: usize, const OUT: usize>(
    planes: [View<T>; IN],
    formula: impl Fn([f32; IN]) -> [f32; OUT],
) -> [Map; OUT] {
    const RUN: usize = 32;
    let (width, height) = (planes[0].width(), planes[0].height());
    let mut means = std::array::from_fn(|_| Plane::filled(width.div_ceil(SIDE), height.div_ceil(SIDE), 0.0));
    let mut sums = vec![[[0.0; RUN]; OUT]; width.div_ceil(RUN)];
    dispatch!(simd::level(), _simd => {
        for top in (0..height).step_by(SIDE) {
            let rows = top..height.min(top + SIDE);
            let scale = 1.0 / (rows.len() * SIDE) as f32;
            sums.fill([[0.0; RUN]; OUT]);
            for y in rows {
                let rows = planes.map(|plane| plane.row(y).as_chunks::<RUN>());
                let mut add = |run: usize, inputs: [[T; RUN]; IN]| {
                    let sums = &mut sums[run];
                    for lane in 0..RUN {
                        let figures = formula(std::array::from_fn(|input| inputs[input][lane].into()));
                        for (sums, figure) in sums.iter_mut().zip(figures) {
                            sums[lane] += figure;
                        }
                    }
                };
                for run in 0..width / RUN {
                    add(run, std::array::from_fn(|input| rows[input].0[run]));
                }
                if width % RUN != 0 {
                    // The last column stands in for those that the last cell lacks.
                    add(width / RUN, rows.map(|(_, rest)| std::array::from_fn(|lane| rest[lane.min(rest.len() - 1)])));
                }
            }
            for (figure, means) in means.iter_mut().enumerate() {
                let means: &mut Map = means;
                for (means, sums) in means.row_mut(top / SIDE).chunks_mut(RUN / SIDE).zip(&sums) {
                    for (mean, cell) in means.iter_mut().zip(sums[figure].as_chunks::<SIDE>().0) {
                        *mean = cell.iter().sum::<f32>() * scale;
                    }
                }
            }
        }
    });
    means
}

/// `formula` of the values that several maps of one size have at each pixel.
pub(crate) fn combine<const N: usize>(maps: [&Map; N], formula: impl Fn([f32; N]) -> f32) -> Map {
    combine_views(maps.map(Map::view), formula)
}

/// [`combine`] for any samples.
pub(crate) fn combine_views<T: Copy, U: Copy + Default, const N: usize>(
    views: [View<T>; N],
    formula: impl Fn([T; N]) -> U,
) -> Plane<U> {
    let (width, height) = (views[0].width(), views[0].height());
    let mut values = Vec::with_capacity(width * height);
    dispatch!(simd::level(), _simd => {
        for y in 0..height {
            let inputs: [_; N] = std::array::from_fn(|input| &views[input].row(y)[..width]);
            values.resize((y + 1) * width, U::default());
            for (x, value) in values[y * width..][..width].iter_mut().enumerate() {
                *value = formula(std::array::from_fn(|input| inputs[input][x]));
            }
        }
    });
    Plane::from_vec(width, height, values)
}

/// The mean over the square of `side` places, an odd number, around each one.
pub(crate) fn spread(map: &Map, side: usize) -> Map {
    let taps = vec![1.0 / side as f32; side];
    filter::convolve(map.view(), &taps, &taps)
}

/// The mean of the whole map.
pub(crate) fn mean(map: &Map) -> f32 {
    // Independent running sums vectorise, and keep their order at every width of vector.
    let mut sums = [0.0; 16];
    for values in map.data().chunks(sums.len()) {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().sum::<f32>() / map.data().len() as f32
}

/// The value that `share` of the map lies under.
pub(crate) fn quantile(map: &Map, share: f32) -> f32 {
    let mut values = map.data().to_vec();
    let rank = ((values.len() - 1) as f32 * share) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

#[inline(always)]
pub(crate) fn square(value: f32) -> f32 {
    value * value
}
