//! Subtitles and logos: strokes that stay put while the picture around them changes.

use super::maps::{Map, blur, combine, combine_views, fitted, rise};
use crate::vision::{Plane, View, filter};

/// Slopes under this many grey levels per two pixels belong to no overlay.
const FAINT_SLOPE: i16 = 20;
/// The share of the edge strength around a pixel that both frames have in the same place: none, and enough.
const KEPT_EDGES: [f32; 2] = [0.24, 0.34];
/// The share of changed pixels farther around. Without any, still edges are scenery, which things may pass over.
const CHANGED_PIXELS: [f32; 2] = [0.1, 0.2];
/// A thin stroke this bright, and this much brighter than its surround, is lettering whatever lies around it.
const BRIGHT: [f32; 2] = [205.0, 220.0];
const BRIGHTER: [f32; 2] = [15.0, 30.0];
/// A pixel that differs by twice this between the frames has changed.
const STEADY: u8 = 6;

/// From 1 on an overlay's own pixels to 0 elsewhere, given the luma of A and C.
pub(super) fn find([a, c]: [View<u8>; 2]) -> Map {
    let around = |plane: Plane<u8>, sigma| blur(&filter::halve(plane.view()).view().map(f32::from), sigma);
    let ([ax, ay], [cx, cy]) = (slopes(a), slopes(c));
    let slopes = [&ax, &ay, &cx, &cy].map(Plane::view);
    let strength = |slope: i16| (slope - FAINT_SLOPE).clamp(0, 255) as u8;
    let kept = combine_views(slopes, |[ax, ay, cx, cy]| {
        let shared = |a: i16, c: i16| ((a + c).abs() - (a - c).abs()).max(0) / 2;
        strength(shared(ax, cx) + shared(ay, cy))
    });
    let all = combine_views(slopes, |[ax, ay, cx, cy]| strength((ax.abs() + ay.abs()).max(cx.abs() + cy.abs())));
    let changed = combine_views([a, c], |[a, c]| if a.abs_diff(c) > STEADY { 255 } else { 0 });
    let near = combine([&around(kept, 2.0), &around(all, 2.0), &around(changed, 3.0)], |[kept, all, changed]| {
        rise(kept / (all + 10.0), KEPT_EDGES) * rise(changed / 255.0, CHANGED_PIXELS)
    });

    let dimmer = combine_views([a, c], |[a, c]| f32::from(a.min(c)));
    let apart = combine_views([a, c], |[a, c]| f32::from(a.abs_diff(c)));
    let surround = around(combine_views([a, c], |[a, c]| a.max(c)), 1.0);
    let [near, surround] = [near, surround].map(|map| fitted(&map, &dimmer));
    let mut overlay = combine([&near, &dimmer, &surround, &apart], |[near, grey, surround, apart]| {
        near.max(rise(grey, BRIGHT) * rise(grey - surround, BRIGHTER)) * rise(apart / f32::from(STEADY), [2.0, 1.0])
    });
    mark_bars(&mut overlay, [a, c]);
    overlay
}

/// Central differences across and down.
fn slopes(luma: View<u8>) -> [Plane<i16>; 2] {
    let padded = filter::pad(luma, 1, 0);
    [[(0, 1), (2, 1)], [(1, 0), (1, 2)]].map(|sides| {
        let sides = sides.map(|(x, y)| padded.view().crop(x, y, luma.width(), luma.height()));
        combine_views(sides, |[before, after]| i16::from(after) - i16::from(before))
    })
}

/// Letterbox and pillarbox bars stay put too: the rows and columns at the edges that have the corner's grey throughout.
fn mark_bars(overlay: &mut Map, frames: [View<u8>; 2]) {
    let (width, height, corner) = (overlay.width(), overlay.height(), frames[0].at(0, 0));
    let blank = |x, y| frames.iter().all(|luma| luma.at(x, y).abs_diff(corner) <= STEADY / 2);
    let between_bars = |length: usize, is_bar: &dyn Fn(&usize) -> bool| {
        (0..length).take_while(is_bar).count()..length - (0..length).rev().take_while(is_bar).count()
    };
    let rows = between_bars(height, &|&y| (0..width).all(|x| blank(x, y)));
    let columns = between_bars(width, &|&x| rows.clone().all(|y| blank(x, y)));
    for y in 0..height {
        let shown = if rows.contains(&y) { columns.clone() } else { 0..0 };
        overlay.row_mut(y)[..shown.start].fill(1.0);
        overlay.row_mut(y)[shown.end..].fill(1.0);
    }
}
