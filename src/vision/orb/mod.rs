//! ORB keypoints (Rublee et al. 2011), as OpenCV computes them with its default settings.
//!
//! Each pyramid level is made, searched and described while it is still in the cache.

mod corners;
mod patch;
mod pattern;
mod pyramid;

use std::cell::RefCell;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::View;
use corners::Corner;

/// Keypoints wanted from each pyramid level, 500 in all.
const QUOTAS: [usize; 8] = [109, 90, 75, 63, 52, 44, 36, 31];
/// Each level is this much smaller than the one before.
const LEVEL_RATIO: f32 = 1.2;
/// Keypoints keep this far from the edge of their level, which leaves room for every patch.
const MARGIN: usize = 31;
/// Quotas keep ties, and on a regular grid every corner ties. Matching is quadratic, so stop somewhere.
const MOST_PER_LEVEL: usize = 2048;

/// The outcomes of a keypoint's 256 intensity tests. Test `i` is bit `i % 32` of word `i / 32`.
pub type Descriptor = [u32; 8];

/// A corner with a size and a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keypoint {
    /// Its column in the full-size picture.
    pub x: f32,
    /// Its row in the full-size picture.
    pub y: f32,
    /// The pyramid level it was found on, from 0 (full size) to 7.
    pub level: u8,
    /// Where the patch is brighter, in degrees clockwise from the right.
    pub angle: f32,
}

/// A picture's keypoints, by level and then strongest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// About 500, fewer in a small or plain picture.
    pub keypoints: Vec<Keypoint>,
    /// One per keypoint.
    pub descriptors: Vec<Descriptor>,
}

/// Finds and describes the keypoints of a grey picture. One under 63 pixels wide or high has none.
pub fn detect(luma: View<u8>) -> Features {
    thread_local! {
        /// Kept between pictures: faulting in fresh pages would cost more than all the rest.
        static LEVELS: RefCell<[Vec<u8>; 2]> = RefCell::default();
    }
    LEVELS.with_borrow_mut(|buffers| dispatch!(super::simd::level(), simd => detect_levels(simd, luma, buffers)))
}

#[simd]
fn detect_levels<S: Simd>(simd: S, luma: View<u8>, [above, below]: &mut [Vec<u8>; 2]) -> Features {
    let mut features = Features::default();
    let (mut size_above, mut guess) = ((0, 0), 0);
    for (level, quota) in QUOTAS.into_iter().enumerate() {
        let shrunk = |length: usize| (length as f32 * scale(level).recip()).round_ties_even() as usize;
        let size = (shrunk(luma.width()), shrunk(luma.height()));
        if size.0.min(size.1) <= 2 * MARGIN {
            break;
        }
        let plane = match level {
            0 => luma,
            1 => pyramid::shrink(simd, luma, size, below),
            _ => pyramid::shrink(simd, pyramid::view(above, size_above), size, below),
        };
        let corners = corners::strongest(simd, plane, 2 * quota, guess);
        // A level's corners are about as strong as those of the level before.
        guess = corners.iter().map(|corner| corner.strength).min().map_or(0, |weakest| weakest - weakest / 6);
        add_level(simd, plane, level, corners, &mut features);
        std::mem::swap(above, below);
        size_above = size;
    }
    features
}

fn scale(level: usize) -> f32 {
    (0..level).fold(1.0, |scale, _| scale * f64::from(LEVEL_RATIO)) as f32
}

#[simd]
fn add_level<S: Simd>(simd: S, plane: View<u8>, level: usize, corners: Vec<Corner>, features: &mut Features) {
    let (quota, scale) = (QUOTAS[level], scale(level));
    let mut ranked = Vec::new();
    for corner in corners {
        ranked.push((patch::harris(simd, plane, corner), corner));
    }
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    if let Some(&(weakest, _)) = ranked.get(quota - 1) {
        ranked.truncate(ranked.partition_point(|&(response, _)| response >= weakest).min(MOST_PER_LEVEL));
    }
    let mut blur = patch::Blur::new();
    for (_, corner @ Corner { x, y, .. }) in ranked {
        let angle = patch::angle(simd, plane, corner);
        features.keypoints.push(Keypoint { x: x as f32 * scale, y: y as f32 * scale, level: level as u8, angle });
        features.descriptors.push(blur.describe(simd, plane, corner, angle));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::Plane;
    use crate::vision::{simd::same_on_every_level, testing::noise};

    #[test]
    fn every_level_and_size_agrees() {
        for (width, height) in [(1, 1), (62, 200), (63, 63), (97, 65), (76, 500), (127, 76), (513, 401)] {
            let plane = noise(width, height, 1);
            let found = same_on_every_level(|| detect(plane.view())).keypoints.len();
            assert!(width * height < 100_000 || found >= 500);
            assert!(width.min(height) > 62 || found == 0);
        }
    }

    #[test]
    fn what_lies_beside_a_view_changes_nothing() {
        let plane = noise(400, 300, 2);
        let inner = plane.view().crop(13, 7, 301, 293);
        assert_eq!(detect(inner), detect(inner.to_plane().view()));
    }

    #[test]
    fn ties_are_kept_up_to_a_limit() {
        let on_full_size = |side| {
            let dots = Plane::from_fn(side, side, |x, y| if x % 8 == 0 && y % 8 == 0 { 255 } else { 0 });
            detect(dots.view()).keypoints.iter().filter(|keypoint| keypoint.level == 0).count()
        };
        assert_eq!([on_full_size(220), on_full_size(600)], [20 * 20, MOST_PER_LEVEL]);
    }
}
