//! Moving maps along a flow by whole pixels, where speed matters more than smoothness.

use fearless_simd::dispatch;

use super::Flow;
use crate::vision::maps::Map;
use crate::vision::{Plane, simd::level};

/// For each pixel, the pixel nearest to where some fraction of a flow takes it.
pub(crate) struct Landings(Plane<u32>);

impl Landings {
    /// Marks the landings that were outside the picture, and were moved to its edge.
    const OUTSIDE: u32 = 1 << 31;

    pub fn new(flow: &Flow, fraction: f32) -> Self {
        let (width, height) = (flow.width() as i32, flow.height() as i32);
        let mut places = Plane::filled(flow.width(), flow.height(), 0);
        // Adding 1.5 × 2²³ leaves the rounded value in the low bits, which vectorises where a cast does not.
        let round = |value: f32| ((value + 12_582_912.0).to_bits() as i32).wrapping_sub(0x4b40_0000);
        dispatch!(level(), _simd => {
            for row in 0..flow.height() {
                let motions = flow.x.row(row).iter().zip(flow.y.row(row));
                for (column, (place, (u, v))) in places.row_mut(row).iter_mut().zip(motions).enumerate() {
                    let wanted = (round(column as i32 as f32 + u * fraction), round(row as f32 + v * fraction));
                    let (x, y) = (wanted.0.min(width - 1).max(0), wanted.1.min(height - 1).max(0));
                    *place = y.wrapping_mul(width).wrapping_add(x) as u32 | if (x, y) == wanted { 0 } else { Self::OUTSIDE };
                }
            }
        });
        Self(places)
    }

    /// What `map` holds where each pixel lands.
    pub fn fetch(&self, map: &Map) -> Map {
        self.0.view().map(|place| map.data()[(place & !Self::OUTSIDE) as usize])
    }

    /// The values of `map` that land on each pixel, merged into a zero.
    pub fn push(&self, map: &Map, merge: impl Fn(f32, f32) -> f32) -> Map {
        let mut sums = Plane::filled(map.width(), map.height(), 0.0);
        for (&place, value) in self.0.data().iter().zip(map.data()) {
            if let Some(sum) = sums.data_mut().get_mut(place as usize) {
                *sum = merge(*sum, *value);
            }
        }
        sums
    }
}
