//! A picture at the working size, so that every measure means the same at any resolution.

use std::sync::OnceLock;

use fearless_simd::dispatch;

use super::coherence::Bands;
use crate::vision::filter::{channels, halve, soften};
use crate::vision::{Picture, Plane, Pyramid, View, simd};

/// The area that pictures are brought near, by a whole factor.
const WORKING_AREA: f32 = 640.0 * 360.0;

/// A picture at the working size.
#[derive(Debug)]
pub(crate) struct Reduced {
    /// The luma, from the working size down.
    pub pyramid: Pyramid,
    /// The luma with most of a codec's noise smoothed away.
    pub soft: Plane<u8>,
    /// Y, Cb and Cr at half the working size.
    pub colour: [Plane<u8>; 3],
    bands: OnceLock<Bands>,
}

impl Reduced {
    pub fn new(picture: Picture) -> Self {
        let area = (picture.luma.width() * picture.luma.height()) as f32;
        let factor = ((area / WORKING_AREA).sqrt().round() as usize).max(1);
        let (luma, chroma) = (reduce(picture.luma, factor), picture.chroma.map(|plane| reduce(plane, factor)));
        let colour = channels(Picture { luma: luma.view(), chroma: chroma.each_ref().map(Plane::view) }, 1);
        Self { pyramid: Pyramid::new(luma.view(), 0), soft: soften(luma.view()), colour, bands: OnceLock::new() }
    }

    pub(super) fn bands(&self) -> &Bands {
        self.bands.get_or_init(|| Bands::new(self))
    }
}

/// The mean of each block of `factor` × `factor` samples. The edge samples fill out the last blocks.
fn reduce(source: View<u8>, factor: usize) -> Plane<u8> {
    match factor {
        1 => source.to_plane(),
        2 => halve(source),
        _ if factor.is_multiple_of(2) => reduce(halve(source).view(), factor / 2),
        // Knowing the factor of 1080p and 4K lets the compiler vectorise the sums along a row.
        3 => dispatch!(simd::level(), _simd => block_means(source, 3)),
        _ => dispatch!(simd::level(), _simd => block_means(source, factor)),
    }
}

#[inline(always)]
fn block_means(source: View<u8>, factor: usize) -> Plane<u8> {
    let (width, height) = (source.width(), source.height());
    let mut reduced = Plane::filled(width.div_ceil(factor), height.div_ceil(factor), 0);
    let mut columns = vec![0_u16; reduced.width() * factor];
    let share = 65536 / (factor * factor) as u32;
    for y in 0..reduced.height() {
        let row = |offset: usize| source.row((y * factor + offset).min(height - 1));
        for (((sum, &a), &b), &c) in columns.iter_mut().zip(row(0)).zip(row(1)).zip(row(2)) {
            *sum = u16::from(a) + u16::from(b) + u16::from(c);
        }
        for offset in 3..factor {
            columns.iter_mut().zip(row(offset)).for_each(|(sum, &sample)| *sum += u16::from(sample));
        }
        let last = columns[width - 1];
        columns[width..].fill(last);
        for (mean, block) in reduced.row_mut(y).iter_mut().zip(columns.chunks_exact(factor)) {
            *mean = ((block.iter().map(|&sum| u32::from(sum)).sum::<u32>() * share + 32768) >> 16) as u8;
        }
    }
    reduced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::testing::noise;

    #[test]
    fn reducing_gives_block_means() {
        let source = noise(50, 31, 1);
        for factor in [3, 5, 9] {
            let reduced = simd::same_on_every_level(|| reduce(source.view(), factor));
            let exact = Plane::from_fn(reduced.width(), reduced.height(), |x, y| {
                let at = |index: usize| {
                    source.at((x * factor + index % factor).min(49), (y * factor + index / factor).min(30))
                };
                (0..factor * factor).map(|index| f32::from(at(index))).sum::<f32>() / (factor * factor) as f32
            });
            assert!(reduced.data().iter().zip(exact.data()).all(|(&got, exact)| (f32::from(got) - exact).abs() < 0.7));
        }
    }
}
