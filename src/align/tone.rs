//! Colour differences between a render and its source. A wrong matrix, a wrong range and a shift in
//! brightness are all affine, so one fit covers them.

use super::Signature;
use super::signature::CODE;
use crate::vision::simd::vectorised;
use crate::vision::{Plane, Sample, View};

/// Corrections under this many codes would be lost in rounding, and a matching render stays bit-exact.
pub(super) const LEAST_CORRECTION: f32 = 0.55;

/// Each output plane as a mix of the three input planes plus an offset, in 8-bit codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tone(pub [[f32; 4]; 3]);

impl Tone {
    pub const SAME: Self = Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// From green, blue and red to Y, Cb and Cr.
    pub fn rgb_to_yuv((red, blue): (f32, f32), full_range: bool) -> Self {
        let (luma, chroma, black) = ranges(full_range);
        let green = 1.0 - red - blue;
        let (to_cb, to_cr) = (0.5 * chroma / (1.0 - blue), 0.5 * chroma / (1.0 - red));
        Self([
            [luma * green, luma * blue, luma * red, black],
            [-to_cb * green, to_cb * (1.0 - blue), -to_cb * red, 128.0],
            [-to_cr * green, -to_cr * blue, to_cr * (1.0 - red), 128.0],
        ])
    }

    /// The inverse of [`Self::rgb_to_yuv`].
    pub fn yuv_to_rgb((red, blue): (f32, f32), full_range: bool) -> Self {
        let (luma, chroma, black) = ranges(full_range);
        let green = 1.0 - red - blue;
        let (from_cb, from_cr) = (2.0 * (1.0 - blue) / chroma, 2.0 * (1.0 - red) / chroma);
        let rows = [(-from_cb * blue / green, -from_cr * red / green), (from_cb, 0.0), (0.0, from_cr)];
        Self(rows.map(|(cb, cr)| [1.0 / luma, cb, cr, -black / luma - 128.0 * (cb + cr)]))
    }

    /// The tone that takes each pair's first picture to its second. None if no mix-up of colours could explain it.
    pub(super) fn fit(pairs: &[(&Signature, &Signature)]) -> Option<Self> {
        let moments = Moments::of(pairs);
        let mut tone = Self::SAME;
        for plane in 0..3 {
            // Fitting the change, with a slight pull towards none, keeps a scene of few colours from deciding on others.
            let spread =
                [0, 1, 2].map(|row| [0, 1, 2].map(|column| moments.covariance(row, column) + f64::from(row == column)));
            let shared = [0, 1, 2].map(|input| moments.covariance(input, 3 + plane));
            let (mut gains, shift) = (solve(spread, shared), moments.mean(3 + plane));
            let explained: f64 = gains.iter().zip(shared).map(|(gain, shared)| gain * shared).sum();
            let noise = moments.covariance(3 + plane, 3 + plane) - explained;
            // Compression pales thin coloured lines, while a wrong matrix or range shows in luma too.
            let least = f64::from(if plane > 0 && tone == Self::SAME { 4.0 } else { 1.0 } * LEAST_CORRECTION);
            if explained + shift * shift < (least * least).max(noise) {
                if shift.abs() < f64::from(LEAST_CORRECTION).max(noise.sqrt() / 4.0) {
                    continue;
                }
                gains = [0.0; 3];
            }
            if shift.abs() > 32.0 || gains.iter().any(|gain| gain.abs() > 0.4) {
                return None;
            }
            for (input, gain) in gains.into_iter().enumerate() {
                tone.0[plane][input] += gain as f32;
                tone.0[plane][3] -= (gain * moments.mean(input)) as f32;
            }
            tone.0[plane][3] += shift as f32;
        }
        Some(tone)
    }

    /// The same, for input that is off by `shift`.
    pub(super) fn undoing(mut self, shift: [f32; 3]) -> Self {
        for row in &mut self.0 {
            row[3] -= (0..3).map(|plane| row[plane] * shift[plane]).sum::<f32>();
        }
        self
    }

    pub fn apply(&self, signature: &Signature) -> Signature {
        let [first, second, third] = signature.planes();
        let mut cells = Vec::with_capacity(signature.0.len());
        for [a, b, c, offset] in self.0 {
            cells.extend(first.iter().zip(second).zip(third).map(|((&x, &y), &z)| {
                (a * f32::from(x) + b * f32::from(y) + c * f32::from(z) + offset * CODE + 0.5).clamp(0.0, 4095.0) as i16
            }));
        }
        Signature(cells)
    }

    /// One corrected plane. Each of `planes` comes with how many times it is halved; `unit` is an 8-bit code.
    pub fn correct<T: Sample>(&self, index: usize, planes: &[(View<T>, (u8, u8))], unit: f32, max: u32) -> Plane<T> {
        let (row, (own, (across, down))) = (self.0[index], planes[index]);
        // A grey frame's signature has neutral chroma.
        let offset = (row[3] + 128.0 * row[planes.len()..3].iter().sum::<f32>()) * unit;
        let mut sums = vec![0.0; own.width()];
        let mut corrected = Plane::filled(own.width(), own.height(), T::default());
        vectorised(
            #[inline(always)]
            || {
                for y in 0..own.height() {
                    sums.fill(offset);
                    for (&(plane, shift), gain) in planes.iter().zip(row).filter(|(_, gain)| *gain != 0.0) {
                        add_row(
                            &mut sums,
                            plane.row(y << down >> shift.1),
                            gain,
                            i32::from(shift.0) - i32::from(across),
                        );
                    }
                    for (stored, sum) in corrected.row_mut(y).iter_mut().zip(&sums) {
                        // Adding 2^23 leaves the rounded value in the low bits.
                        *stored = T::narrow((sum.max(0.0).min(max as f32) + 8_388_608.0).to_bits() & 0xFFFF);
                    }
                }
            },
        );
        corrected
    }
}

/// Adds `samples`, which are halved `coarser` more times than `sums`.
#[inline(always)]
fn add_row<T: Sample>(sums: &mut [f32], samples: &[T], gain: f32, coarser: i32) {
    let weighed = |sample: T| gain * Into::<f32>::into(sample);
    match coarser {
        0 => sums.iter_mut().zip(samples).for_each(|(sum, &sample)| *sum += weighed(sample)),
        1 => {
            let (pairs, odd) = sums.as_chunks_mut::<2>();
            pairs.iter_mut().zip(samples).for_each(|(pair, &sample)| *pair = pair.map(|sum| sum + weighed(sample)));
            odd.iter_mut().for_each(|sum| *sum += weighed(samples[samples.len() - 1]));
        }
        _ => sums
            .iter_mut()
            .enumerate()
            .for_each(|(x, sum)| *sum += weighed(samples[x << (-coarser).max(0) >> coarser.max(0)])),
    }
}

/// The spans of luma and chroma as shares of 255 codes, and black.
fn ranges(full_range: bool) -> (f32, f32, f32) {
    if full_range { (1.0, 1.0, 0.0) } else { (219.0 / 255.0, 224.0 / 255.0, 16.0) }
}

/// Sums over cells of the three input planes and of the three changes that they need.
#[derive(Default)]
struct Moments {
    count: i64,
    sums: [i64; 6],
    products: [[i64; 6]; 6],
}

impl Moments {
    fn of(pairs: &[(&Signature, &Signature)]) -> Self {
        let mut moments = Self::default();
        for (from, to) in pairs {
            let (from, to) = (from.planes(), to.planes());
            for cell in sampled_cells(from[0].len()) {
                let [x, y] = [from, to].map(|planes| planes.map(|plane| i64::from(plane[cell])));
                let values = [x[0], x[1], x[2], y[0] - x[0], y[1] - x[1], y[2] - x[2]];
                moments.count += 1;
                for row in 0..6 {
                    moments.sums[row] += values[row];
                    (0..6).for_each(|column| moments.products[row][column] += values[row] * values[column]);
                }
            }
        }
        moments
    }

    fn mean(&self, index: usize) -> f64 {
        self.sums[index] as f64 / self.count as f64 / f64::from(CODE)
    }

    fn covariance(&self, row: usize, column: usize) -> f64 {
        self.products[row][column] as f64 / self.count as f64 / f64::from(CODE * CODE)
            - self.mean(row) * self.mean(column)
    }
}

/// A thousand or so cells say as much about colour as all of them. An odd step avoids following columns.
pub(super) fn sampled_cells(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by((count / 1400) | 1)
}

/// Solves three linear equations by Cramer's rule.
fn solve(matrix: [[f64; 3]; 3], wanted: [f64; 3]) -> [f64; 3] {
    let determinant = |[a, b, c]: [[f64; 3]; 3]| {
        a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0])
    };
    // The matrix is symmetric, so replacing a row serves as well as replacing a column.
    [0, 1, 2].map(|unknown| {
        determinant([0, 1, 2].map(|row| if row == unknown { wanted } else { matrix[row] })) / determinant(matrix)
    })
}
