//! Halving, small blurs and resizing. Pictures are taken to continue with their edge samples.

use fearless_simd::dispatch;

pub use super::resize::resize;
use super::{Picture, Plane, View, simd};

/// The mean of each 2×2 block. An odd size rounds up.
pub fn halve(source: View<u8>) -> Plane<u8> {
    let mut half = Plane::filled(source.width().div_ceil(2), source.height().div_ceil(2), 0);
    dispatch!(simd::level(), _simd => {
        for y in 0..half.height() {
            let (top, bottom) = (source.row(2 * y), source.row((2 * y + 1).min(source.height() - 1)));
            let ((top_pairs, top_rest), (bottom_pairs, bottom_rest)) = (top.as_chunks(), bottom.as_chunks());
            let row = half.row_mut(y);
            for ((mean, &top), &bottom) in row.iter_mut().zip(top_pairs).zip(bottom_pairs) {
                let (top, bottom) = (u16::from_le_bytes(top), u16::from_le_bytes(bottom));
                *mean = (((top & 255) + (top >> 8) + (bottom & 255) + (bottom >> 8) + 2) >> 2) as u8;
            }
            if let ([top], [bottom]) = (top_rest, bottom_rest) {
                row[top_pairs.len()] = (u16::from(*top) + u16::from(*bottom)).div_ceil(2) as u8;
            }
        }
    });
    half
}

/// [`halve`], `times` over.
pub fn shrink(source: View<u8>, times: usize) -> Plane<u8> {
    if times == 0 { source.to_plane() } else { (1..times).fold(halve(source), |plane, _| halve(plane.view())) }
}

/// Luma, Cb and Cr, all at the size of the luma halved `level` times.
pub fn channels(picture: Picture, level: usize) -> [Plane<u8>; 3] {
    let luma = shrink(picture.luma, level);
    let (width, height) = (luma.width(), luma.height());
    let [blue, red] = picture.chroma.map(|chroma| {
        let fits = |times: &usize| {
            chroma.width().div_ceil(1 << times) >= width && chroma.height().div_ceil(1 << times) >= height
        };
        let chroma = shrink(chroma, (1..=level).take_while(fits).count());
        if (chroma.width(), chroma.height()) == (width, height) {
            return chroma;
        }
        resize(chroma.view().map(f32::from).view(), width, height, 1.0).view().map(|sample| (sample + 0.5) as u8)
    });
    [luma, blue, red]
}

/// A copy with the edge samples repeated `margin` times all around, and `spare` more times on the right.
pub(crate) fn pad<T: Copy>(source: View<T>, margin: usize, spare: usize) -> Plane<T> {
    let (width, height) = (source.width() + 2 * margin + spare, source.height() + 2 * margin);
    let mut samples = Vec::with_capacity(width * height);
    for y in 0..height {
        let row = source.row(y.saturating_sub(margin).min(source.height() - 1));
        samples.extend(std::iter::repeat_n(row[0], margin));
        samples.extend_from_slice(row);
        samples.extend(std::iter::repeat_n(row[row.len() - 1], margin + spare));
    }
    Plane::from_vec(width, height, samples)
}

/// The 3×3 binomial blur (σ ≈ 0.7).
pub fn soften(source: View<u8>) -> Plane<u8> {
    let (width, height) = (source.width(), source.height());
    let mut soft = Plane::filled(width, height, 0);
    let mut sums = vec![0; width + 2];
    dispatch!(simd::level(), _simd => {
        for y in 0..height {
            let (above, below) = (source.row(y.saturating_sub(1)), source.row((y + 1).min(height - 1)));
            for (((sum, &above), &middle), &below) in sums[1..].iter_mut().zip(above).zip(source.row(y)).zip(below) {
                *sum = u16::from(above) + 2 * u16::from(middle) + u16::from(below);
            }
            extend_edges(&mut sums, 1);
            for (((out, left), middle), right) in soft.row_mut(y).iter_mut().zip(&sums).zip(&sums[1..]).zip(&sums[2..]) {
                *out = ((left + 2 * middle + right + 8) >> 4) as u8;
            }
        }
    });
    soft
}

/// A Gaussian blur. Its cost grows with `sigma`, so shrink first for a wide one.
pub fn blur(source: View<f32>, sigma: f32) -> Plane<f32> {
    // Binomial weights need no `exp`, whose last bit differs between platforms.
    let order = 2 * (2.0 * sigma * sigma).round() as usize;
    let radius = (order / 2).min((2.5 * sigma).ceil() as usize);
    let mut taps = vec![1.0; 2 * radius + 1];
    for step in 1..=radius {
        let tap = taps[radius + step - 1] * (order / 2 + 1 - step) as f32 / (order / 2 + step) as f32;
        (taps[radius - step], taps[radius + step]) = (tap, tap);
    }
    let total: f32 = taps.iter().sum();
    taps.iter_mut().for_each(|tap| *tap /= total);
    convolve(source, &taps, &taps)
}

/// Filters with the odd-length kernel `across` along rows and `down` along columns.
pub fn convolve(source: View<f32>, across: &[f32], down: &[f32]) -> Plane<f32> {
    let (width, height) = (source.width(), source.height());
    let margin = across.len() / 2;
    let mut filtered = Vec::with_capacity(width * height);
    let mut sums = Vec::with_capacity(width + 2 * margin);
    dispatch!(simd::level(), _simd => {
        for y in 0..height {
            sums.clear();
            sums.resize(margin, 0.0);
            push_weighted(&mut sums, width, down, |index| source.row((y + index).saturating_sub(down.len() / 2).min(height - 1)));
            sums.resize(width + 2 * margin, 0.0);
            extend_edges(&mut sums, margin);
            push_weighted(&mut filtered, width, across, |index| &sums[index..]);
        }
    });
    Plane::from_vec(width, height, filtered)
}

/// Fills `margin` samples at each end of `row` with the nearest sample between them.
#[inline(always)]
pub(crate) fn extend_edges<T: Copy>(row: &mut [T], margin: usize) {
    let end = row.len() - margin;
    let (first, last) = (row[margin], row[end - 1]);
    row[..margin].fill(first);
    row[end..].fill(last);
}

/// Appends `width` sums of each tap times its `line`.
#[inline(always)]
fn push_weighted<'a>(out: &mut Vec<f32>, width: usize, taps: &[f32], line: impl Fn(usize) -> &'a [f32]) {
    let mut x = push_runs::<64>(out, 0, width, taps, &line);
    x = push_runs::<16>(out, x, width, taps, &line);
    x = push_runs::<4>(out, x, width, taps, &line);
    push_runs::<1>(out, x, width, taps, &line);
}

/// Goes on from `x` in runs whose sums stay in registers, and returns where no whole run is left.
#[inline(always)]
fn push_runs<'a, const RUN: usize>(
    out: &mut Vec<f32>,
    mut x: usize,
    width: usize,
    taps: &[f32],
    line: &impl Fn(usize) -> &'a [f32],
) -> usize {
    while x + RUN <= width {
        let mut sums = [0.0; RUN];
        for (index, &tap) in taps.iter().enumerate() {
            sums.iter_mut().zip(&line(index)[x..x + RUN]).for_each(|(sum, sample)| *sum += sample * tap);
        }
        out.extend_from_slice(&sums);
        x += RUN;
    }
    x
}
