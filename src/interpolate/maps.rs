//! Arithmetic on planes of weights and motions.

use crate::vision::filter;
pub(super) use crate::vision::flow::Landings;
pub(super) use crate::vision::maps::{Map, combine, combine_views};

/// 0 at `low`, 1 at `high`, straight between them and flat beyond.
#[inline(always)]
pub(super) fn rise(value: f32, [low, high]: [f32; 2]) -> f32 {
    ((value - low) * (1.0 / (high - low))).clamp(0.0, 1.0)
}

pub(super) fn blur(map: &Map, sigma: f32) -> Map {
    filter::blur(map.view(), sigma)
}

/// The map at the size of `like`.
pub(super) fn fitted(map: &Map, like: &Map) -> Map {
    filter::resize(map.view(), like.width(), like.height(), 1.0)
}
