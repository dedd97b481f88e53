//! Finding the part of a frame that most needs a close look.

use crate::vision::{Picture, Plane, View};

/// The size of a 1:1 crop.
const CROP: [usize; 2] = [320, 192];
/// Trouble is added up on a grid of this many cells each way.
const GRID: usize = 32;

/// A rectangle of the frame: left, top, width and height.
pub(super) type Region = [usize; 4];

/// How much is wrong in each part of a frame.
pub(super) struct Trouble(Plane<u64>);

impl Trouble {
    pub fn new() -> Self {
        Self(Plane::filled(GRID, GRID, 0))
    }

    /// Adds a map that covers the frame. Squaring makes one bad spot outweigh a wide, faint haze.
    pub fn add(&mut self, map: View<u8>, weight: u64) {
        let span = |cell: usize, size: usize| cell * size / GRID..((cell + 1) * size).div_ceil(GRID);
        for y in 0..GRID {
            for row in span(y, map.height()).map(|row| map.row(row)) {
                for (x, cell) in self.0.row_mut(y).iter_mut().enumerate() {
                    let samples = &row[span(x, map.width())];
                    let sum: u32 = samples.iter().map(|&sample| u32::from(sample).pow(2)).sum();
                    *cell += weight * u64::from(sum) / (samples.len() * span(y, map.height()).len()).max(1) as u64;
                }
            }
        }
    }

    /// Adds the difference between two pictures of one size, for metrics that have no fault map.
    pub fn add_difference(&mut self, one: View<u8>, other: View<u8>) {
        if (one.width(), one.height()) == (other.width(), other.height()) {
            self.add(Plane::from_fn(one.width(), one.height(), |x, y| one.at(x, y).abs_diff(other.at(x, y))).view(), 1);
        }
    }

    /// The crop of a `width` × `height` frame that is centred on the most trouble.
    pub fn worst_region(&self, width: usize, height: usize) -> Region {
        let around = |(x, y): (usize, usize)| -> u64 {
            let near =
                |cell: usize| (cell.saturating_sub(2)..(cell + 3).min(GRID)).map(move |at| (at, 3 - at.abs_diff(cell)));
            let rows = near(y).flat_map(|(y, down)| near(x).map(move |(x, across)| (x, y, (down * across) as u64)));
            rows.map(|(x, y, weight)| weight * self.0.at(x, y)).sum()
        };
        let (x, y) =
            (0..GRID * GRID).map(|cell| (cell % GRID, cell / GRID)).max_by_key(|&cell| around(cell)).unwrap_or((0, 0));
        // A multiple of 4 keeps subsampled chroma in step with luma.
        let place = |cell: usize, size: usize, crop: usize| {
            let crop = crop.min(size / 2).max(size.min(16));
            (((2 * cell + 1) * size / (2 * GRID)).saturating_sub(crop / 2).min(size - crop) / 4 * 4, crop)
        };
        let ((left, width), (top, height)) = (place(x, width, CROP[0]), place(y, height, CROP[1]));
        [left, top, width, height]
    }
}

/// The part of `picture` in `region`; none if it reaches outside.
pub(super) fn crop(picture: Picture, [left, top, width, height]: Region) -> Option<Picture> {
    let (full_width, full_height) = (picture.luma.width(), picture.luma.height());
    if width == 0 || height == 0 || left + width > full_width || top + height > full_height {
        return None;
    }
    let chroma = picture.chroma.map(|plane| {
        let (x, y) = (left * plane.width() / full_width, top * plane.height() / full_height);
        let across = (width * plane.width()).div_ceil(full_width).min(plane.width() - x);
        plane.crop(x, y, across, (height * plane.height()).div_ceil(full_height).min(plane.height() - y))
    });
    Some(Picture { luma: picture.luma.crop(left, top, width, height), chroma })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_bad_spot_beats_a_wide_haze() {
        let spot = |x: usize, y: usize| x.abs_diff(200) < 4 && y.abs_diff(100) < 4;
        let mut trouble = Trouble::new();
        trouble.add(Plane::from_fn(240, 135, |x, y| if spot(x, y) { 255 } else { 30 * u8::from(x < 100) }).view(), 1);
        let [left, top, width, height] = trouble.worst_region(1920, 1080);
        assert!((left + width / 2).abs_diff(1600) < 60 && (top + height / 2).abs_diff(800) < 40, "{left} {top}");
    }
}
