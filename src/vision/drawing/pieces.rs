//! Trapped-ball filling: a ball cannot leak through a gap in a line that is narrower than itself.

use fearless_simd::dispatch;

use super::regions::{Regions, Sets};
use super::stretches::{Stretch, borders, stretches};
use crate::vision::filter::pad;
use crate::vision::{Plane, View, simd::level};

/// The last is a plain flood.
const RADII: [usize; 4] = [3, 2, 1, 0];
/// A piece under this share of the picture, 500 pixels at 960×540, joins a neighbour.
const SMALLEST_SHARE: f32 = 500.0 / (960.0 * 540.0);

/// An area of one colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Its pixels, with its share of the lines around it.
    pub area: usize,
    /// The mean of their positions.
    pub centre: [f32; 2],
    /// The standard deviations of their positions.
    pub spread: [f32; 2],
}

/// A picture cut into pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct Pieces {
    /// Each pixel's index into `list`.
    pub labels: Plane<u32>,
    /// At least one piece.
    pub list: Vec<Piece>,
    pub(super) stretches: Vec<Stretch>,
}

impl Pieces {
    /// Fills the areas between `lines` (not zero on a line). `channels` say which neighbours are alike.
    pub fn new(lines: View<u8>, channels: [View<u8>; 3]) -> Self {
        let (width, height) = (lines.width(), lines.height());
        let mut open = lines.map(|line| u8::from(line == 0));
        // Until the end, 0 is a pixel without a piece.
        let mut labels = Plane::filled(width, height, 0_u32);
        let mut count = 1;
        for radius in RADII {
            let regions = Regions::new((0..radius).fold(open.clone(), |room, step| erode(&room, step == 1)).view());
            let mut filled = Plane::filled(width, height, 0);
            for run in regions.runs {
                filled.data_mut()[run.span].fill((count + run.region) as u32);
            }
            count += regions.count;
            (0..radius).for_each(|step| grow(&mut filled, step == 1));
            dispatch!(level(), _simd => {
                for ((label, open), &filled) in labels.data_mut().iter_mut().zip(open.data_mut()).zip(filled.data()) {
                    *label |= filled * u32::from(*open);
                    *open &= u8::from(filled == 0);
                }
            });
        }
        let colours = mean_colours(&labels, count, channels);
        absorb_lines(&mut labels);
        let count = merge_small(&mut labels, &colours);
        let stretches = stretches(&labels);
        Self { list: measure(&stretches, count), labels, stretches }
    }
}

/// Replaces each sample by `update` of it and of `combine` over its cross, or its 3×3 square.
/// A cross, a square and a cross in turn make a ball.
#[inline(always)]
fn sweep<T: Copy>(plane: &mut Plane<T>, square: bool, combine: impl Fn(T, T) -> T, update: impl Fn(T, T) -> T) {
    let (padded, width) = (pad(plane.view(), 1, 0), plane.width());
    for y in 0..plane.height() {
        let (above, middle, below) =
            (&padded.row(y)[..width + 2], &padded.row(y + 1)[..width + 2], &padded.row(y + 2)[..width + 2]);
        for (x, sample) in plane.row_mut(y).iter_mut().enumerate() {
            let mut around = combine(combine(above[x + 1], below[x + 1]), combine(middle[x], middle[x + 2]));
            if square {
                around = combine(around, combine(combine(above[x], above[x + 2]), combine(below[x], below[x + 2])));
            }
            *sample = update(*sample, around);
        }
    }
}

fn erode(mask: &Plane<u8>, square: bool) -> Plane<u8> {
    let mut eroded = mask.clone();
    dispatch!(level(), _simd => sweep(&mut eroded, square, u8::min, u8::min));
    eroded
}

fn grow(labels: &mut Plane<u32>, square: bool) {
    dispatch!(level(), _simd => sweep(labels, square, u32::max, |own, around| if own == 0 { around } else { own }));
}

fn absorb_lines(labels: &mut Plane<u32>) {
    (0..3).for_each(|step| grow(labels, step == 1));
    // What is left is the inside of thick strokes, which may as well go to the piece before it.
    let mut last = labels.data().iter().copied().find(|&label| label != 0).unwrap_or(0);
    for label in labels.data_mut() {
        last = if *label == 0 { last } else { *label };
        *label = last;
    }
}

fn mean_colours(labels: &Plane<u32>, count: usize, channels: [View<u8>; 3]) -> Vec<[i32; 3]> {
    let mut sums = vec![([0_u64; 3], 0); count];
    for Stretch { y, columns, label } in stretches(labels) {
        for (sum, channel) in sums[label].0.iter_mut().zip(channels) {
            *sum += u64::from(channel.row(y)[columns.clone()].iter().map(|&sample| u32::from(sample)).sum::<u32>());
        }
        sums[label].1 += columns.len() as u64;
    }
    sums.into_iter().map(|(sums, area)| sums.map(|sum| (sum / area.max(1)) as i32)).collect()
}

/// Joins each small piece to its most similar neighbour, and numbers the rest from 0. Returns how many there are.
fn merge_small(labels: &mut Plane<u32>, colours: &[[i32; 3]]) -> usize {
    let smallest = (SMALLEST_SHARE * labels.data().len() as f32) as usize;
    let mut areas = vec![0; colours.len()];
    let stretches = stretches(labels);
    stretches.iter().for_each(|stretch| areas[stretch.label] += stretch.columns.len());
    // Unlikeness and both labels share a word, which sorts fast.
    let mut links = Vec::new();
    borders(&stretches, |a, b, _| {
        if areas[a].min(areas[b]) < smallest {
            let unlikeness: u32 = colours[a].iter().zip(colours[b]).map(|(a, b)| a.abs_diff(b)).sum();
            links.push(u64::from(unlikeness) << 54 | (a.min(b) as u64) << 27 | a.max(b) as u64);
        }
    });
    links.sort_unstable();
    let mut sets = Sets::singles(colours.len());
    // Labels that no pixel has, such as 0, must not become pieces.
    (0..colours.len()).filter(|&label| areas[label] == 0).for_each(|label| sets.join(label, labels.data()[0] as usize));
    areas[sets.root(0)] = areas[labels.data()[0] as usize];
    for link in links {
        let [a, b] = [link >> 27, link].map(|label| sets.root(label as usize % (1 << 27)));
        if a != b && areas[a].min(areas[b]) < smallest {
            sets.join(a, b);
            areas[a.min(b)] = areas[a] + areas[b];
        }
    }
    let (numbers, count) = sets.numbered();
    for Stretch { y, columns, label } in stretches {
        labels.row_mut(y)[columns].fill(numbers[label] as u32);
    }
    count
}

fn measure(stretches: &[Stretch], count: usize) -> Vec<Piece> {
    let mut moments = vec![[0.0_f64; 5]; count];
    for &Stretch { y, ref columns, label } in stretches {
        let (length, x, y) = (columns.len() as f64, (columns.start + columns.end - 1) as f64 / 2.0, y as f64);
        let means = [1.0, x, y, x * x + (length * length - 1.0) / 12.0, y * y];
        moments[label].iter_mut().zip(means).for_each(|(moment, mean)| *moment += mean * length);
    }
    let piece = |[area, x, y, xx, yy]: [f64; 5]| Piece {
        area: area as usize,
        centre: [x, y].map(|sum| (sum / area) as f32),
        spread: [(x, xx), (y, yy)]
            .map(|(sum, squares)| (squares / area - sum * sum / (area * area)).max(0.0).sqrt() as f32),
    };
    moments.into_iter().map(piece).collect()
}
