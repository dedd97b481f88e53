//! Chamfer line distance (Chen and Zwicker 2022).
//!
//! Distances are needed only at line pixels, and nearly all are short. So a search along the row from each is exact
//! and several times cheaper than a whole distance transform.

use crate::vision::drawing::{LARGEST_AREA, contours};
use crate::vision::{Picture, Plane, Pyramid, View, filter};

/// A picture's lines, ready to be compared with many others.
#[derive(Clone, Debug)]
pub struct Lines {
    /// Each pixel's distance to the nearest line in its column: 0 on one, and `u16::MAX` if there is none.
    upright: Plane<u16>,
}

impl Lines {
    /// The picture's contours, at the size that they are made for.
    pub fn of(picture: Picture) -> Self {
        let level = Pyramid::level_within(picture.luma.width(), picture.luma.height(), LARGEST_AREA);
        Self::from_mask(contours(filter::channels(picture, level).each_ref().map(Plane::view)).view())
    }

    /// Lines wherever `mask` is not 0.
    pub fn from_mask(mask: View<u8>) -> Self {
        let mut upright = mask.map(|sample| if sample == 0 { u16::MAX } else { 0 });
        let mut last = vec![u16::MAX; mask.width()];
        for y in (0..mask.height()).chain((0..mask.height()).rev()) {
            for (distance, last) in upright.row_mut(y).iter_mut().zip(&mut last) {
                *distance = last.saturating_add(1).min(*distance);
                *last = *distance;
            }
        }
        Self { upright }
    }

    /// The distances from each picture's line pixels to the other's nearest, summed, over 2 × area × diagonal.
    ///
    /// Lines with none to go to count a whole diagonal each. Both pictures must be of one size.
    pub fn distance(&self, other: &Self) -> f64 {
        let (width, height) = (self.upright.width() as f64, self.upright.height() as f64);
        let diagonal = width.hypot(height);
        (self.total_to(other, diagonal) + other.total_to(self, diagonal)) / (2.0 * width * height * diagonal)
    }

    fn total_to(&self, other: &Self, diagonal: f64) -> f64 {
        let mut total = 0.0;
        for (own, other) in self.upright.view().rows().zip(other.upright.view().rows()) {
            let is_blank = other.iter().all(|&distance| distance == u16::MAX);
            for x in (0..own.len()).filter(|&x| own[x] == 0) {
                total += if is_blank { diagonal } else { (least_squared(other, x) as f64).sqrt() };
            }
        }
        total
    }
}

/// The squared distance from column `x` of a row to the nearest line, given the row's upright distances.
fn least_squared(upright: &[u16], x: usize) -> usize {
    let mut least = usize::from(upright[x]).pow(2);
    let mut step = 1;
    while step * step < least && step < upright.len() {
        let at = |x: usize| upright.get(x).copied().unwrap_or(u16::MAX);
        least = least.min(step * step + usize::from(at(x.wrapping_sub(step)).min(at(x + step))).pow(2));
        step += 1;
    }
    least
}
