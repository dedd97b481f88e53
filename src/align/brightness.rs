//! Notices inbetweens that are brighter or darker than the render's own source frames.

use std::collections::VecDeque;

use super::Signature;
use super::signature::CODE;
use super::tone::{LEAST_CORRECTION, sampled_cells};

/// A shift must persist over this many slots, so that one odd inbetween is left as it is.
const REMEMBERED: usize = 7;

/// A larger shift, in codes, is a fault in the picture and not a rounding error.
const LARGEST: f32 = 8.0;

/// How far the recent inbetweens were off, per plane.
#[derive(Clone, Debug, Default)]
pub(super) struct Brightness(VecDeque<[f32; 3]>);

impl Brightness {
    /// Records the inbetween `b`, which lies at `phase` between the render's frames `a` and `c`.
    pub fn observe(&mut self, [a, b, c]: [&Signature; 3], phase: f32) {
        let shift = [0, 1, 2].map(|plane| {
            let [a, b, c] = [a, b, c].map(|signature| signature.planes()[plane]);
            let mut cells: Vec<_> = sampled_cells(a.len()).map(|cell| ((c[cell] - a[cell]).abs(), cell)).collect();
            let middle = cells.len() / 2;
            cells.select_nth_unstable(middle);
            // Only where little moves do A and C say what B should be.
            median(
                cells[..=middle]
                    .iter()
                    .map(|&(_, cell)| f32::from(b[cell] - a[cell]) - phase * f32::from(c[cell] - a[cell])),
            ) / CODE
        });
        self.0.push_front(shift);
        self.0.truncate(REMEMBERED);
    }

    /// The shift that nearly all recent inbetweens share; 0 in a plane where they share none.
    pub fn shift(&self) -> [f32; 3] {
        [0, 1, 2].map(|plane| {
            if self.0.len() < 3 {
                return 0.0;
            }
            let usual = median(self.0.iter().map(|shift| shift[plane]));
            let strays = self.0.iter().filter(|shift| (shift[plane] - usual).abs() > usual.abs() / 2.0).count();
            if (LEAST_CORRECTION..LARGEST).contains(&usual.abs()) && 3 * strays < self.0.len() { usual } else { 0.0 }
        })
    }
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}
