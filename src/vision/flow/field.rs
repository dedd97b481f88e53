//! A motion per pixel, and what can be done with one.

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use crate::vision::cubic::Cubic;
use crate::vision::filter::resize;
use crate::vision::lanes::{LANES, Squares, load, ramp};
use crate::vision::resize::{Columns, Rows};
use crate::vision::{Plane, Sample, View, simd::level};

/// For each pixel of one picture, how far away it lies in another, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// Motion to the right.
    pub x: Plane<f32>,
    /// Motion downward.
    pub y: Plane<f32>,
}

impl Flow {
    /// The same motion everywhere.
    pub fn uniform(width: usize, height: usize, [x, y]: [f32; 2]) -> Self {
        Self { x: Plane::filled(width, height, x), y: Plane::filled(width, height, y) }
    }

    /// Pixels in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.x.width()
    }

    /// Number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.x.height()
    }

    /// The motion of one pixel.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> [f32; 2] {
        [self.x.at(x, y), self.y.at(x, y)]
    }

    /// Every motion multiplied by `factor`.
    pub fn scaled(&self, factor: f32) -> Self {
        Self { x: self.x.view().map(|x| x * factor), y: self.y.view().map(|y| y * factor) }
    }

    /// The same motion for the pictures at another size.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        Self {
            x: resize(self.x.view(), width, height, width as f32 / self.width() as f32),
            y: resize(self.y.view(), width, height, height as f32 / self.height() as f32),
        }
    }

    /// Pulls `to`, the picture that the flow points into, back onto the one it starts from. Bilinear.
    pub fn warp(&self, to: View<u8>) -> Plane<u8> {
        if to.width() < 2 || to.height() < 2 {
            let padded = Plane::from_fn(to.width() + 1, to.height() + 1, |x, y| {
                to.at(x.min(to.width() - 1), y.min(to.height() - 1))
            });
            return self.warp(padded.view());
        }
        dispatch!(level(), simd => pull(simd, self, to))
    }

    /// Like [`warp`](Self::warp) but bicubic, for a plane of any size and depth. The result has that plane's size, and
    /// may overshoot its range.
    pub fn warp_sharp<T: Sample>(&self, to: View<T>) -> Plane<f32> {
        dispatch!(level(), simd => pull_sharp(simd, self, &Cubic::new(to)))
    }

    /// How much lands on each pixel when a picture of ones is pushed along the flow: 0 where something is uncovered.
    pub fn coverage(&self) -> Plane<f32> {
        let (width, height) = (self.width(), self.height());
        // A rim of one cell, and another behind it, takes whatever leaves the picture.
        let stride = width + 3;
        let mut cells = vec![0.0; stride * (height + 3)];
        for row in 0..height {
            for (column, (u, v)) in self.x.row(row).iter().zip(self.y.row(row)).enumerate() {
                let x = ((column + 1) as f32 + u).max(0.0).min((width + 1) as f32);
                let y = ((row + 1) as f32 + v).max(0.0).min((height + 1) as f32);
                let (left, top) = (x as u32, y as u32);
                let (across, down) = (x - left as f32, y - top as f32);
                let square = &mut cells[top as usize * stride + left as usize..][..stride + 2];
                for (start, share) in [(0, 1.0 - down), (stride, down)] {
                    square[start] += share * (1.0 - across);
                    square[start + 1] += share * across;
                }
            }
        }
        View::new(&cells[stride + 1..], width, height, stride).to_plane()
    }
}

/// The vector at `index` of `values`, with zeros past their end.
#[inline(always)]
fn load_padded<S: Simd>(simd: S, values: &[f32], index: usize) -> f32x16<S> {
    if index + LANES <= values.len() {
        return load(simd, values, index);
    }
    let mut padded = [0.0; LANES];
    padded[..values.len() - index].copy_from_slice(&values[index..]);
    load(simd, &padded, 0)
}

#[simd]
fn pull<S: Simd>(simd: S, flow: &Flow, to: View<u8>) -> Plane<u8> {
    let (width, height) = (flow.width(), flow.height());
    let mut warped = Vec::with_capacity(width * height + LANES);
    for row in 0..height {
        for column in (0..width).step_by(LANES) {
            let x = ramp(simd, column) + load_padded(simd, flow.x.data(), row * width + column);
            let y = load_padded(simd, flow.y.data(), row * width + column) + row as f32;
            let ((left, across), (top, down)) = (split(x, to.width()), split(y, to.height()));
            let corners = (top * to.stride() as u32 + left).cast_signed();
            let rows = Squares::<u8, 2>::new(to.data(), to.stride(), corners).by_row();
            let mut mixed = [across; 2];
            for (mixed, pairs) in mixed.iter_mut().zip(&rows) {
                let pairs = u32x16::from_fn(simd, |lane| u16::from_le_bytes(pairs[lane]).into());
                *mixed = mix(pairs & 255, pairs >> 8, across);
            }
            warped
                .extend_from_slice(&((mix(mixed[0], mixed[1], down) + 32768) >> 16).to_array().map(|grey| grey as u8));
        }
        warped.truncate((row + 1) * width);
    }
    Plane::from_vec(width, height, warped)
}

/// 256 times the value `share` 256ths of the way between two others. Wrapping on the way cancels out.
#[inline(always)]
fn mix<S: Simd>(first: u32x16<S>, second: u32x16<S>, share: u32x16<S>) -> u32x16<S> {
    (first << 8) + (second - first) * share
}

#[simd]
fn pull_sharp<S: Simd, T: Sample>(simd: S, flow: &Flow, to: &Cubic<T>) -> Plane<f32> {
    let [width, height] = to.size;
    let columns = Columns::new(flow.width(), width);
    let [mut across, mut down] = [&flow.x, &flow.y].map(|motion| Rows::new(motion.view(), &columns, height));
    let scale = [width as f32 / flow.width() as f32, height as f32 / flow.height() as f32];
    let mut warped = Vec::with_capacity(width * height + LANES);
    let mut places = Vec::with_capacity(width.div_ceil(LANES));
    for row in 0..height {
        across.seek(simd, row);
        down.seek(simd, row);
        for column in (0..width).step_by(LANES) {
            let x = ramp(simd, column) + across.vector(simd, column) * scale[0];
            places.push(to.locate(x, down.vector(simd, column) * scale[1] + row as f32));
        }
        warped.resize(row * width + places.len() * LANES, 0.0);
        for (places, values) in places.iter().zip(warped[row * width..].as_chunks_mut().0) {
            places.read(simd, values);
        }
        places.clear();
        warped.truncate((row + 1) * width);
    }
    Plane::from_vec(width, height, warped)
}

/// The first of the two samples around `position`, and the second one's share in 256ths.
#[inline(always)]
fn split<S: Simd>(position: f32x16<S>, length: usize) -> (u32x16<S>, u32x16<S>) {
    let fixed = (position * 256.0 + 0.5).to_int::<i32x16<S>>().max(0).min(256 * (length as i32 - 1));
    let first = (fixed >> 8).min(length as i32 - 2);
    (first.bitcast(), (fixed - (first << 8)).bitcast())
}
