//! Occlusion. What is being covered or uncovered has no match, so its own flow is a guess. It is taken to move with
//! the backdrop, and is drawn from the one frame that shows it.

use std::ops::Add;

use super::maps::{Landings, Map, blur, combine, rise};
use super::track::{Track, agreement};
use crate::vision::flow::Flow;
use crate::vision::{Plane, filter};

/// The backdrop's motion is sampled on a grid of this size, and is the median within [`REACH`] cells.
const GRID: [usize; 2] = [32, 18];
const REACH: usize = 6;
/// Where the best motion is off by this many grey levels, an occlusion is half believed.
const TELLING_MISMATCH: f32 = 4.0;

/// The prevailing motion around each pixel.
pub(super) fn prevailing(Track { motion: flow, trust, .. }: &Track) -> Flow {
    let (width, height) = (flow.width(), flow.height());
    let around = |cell: usize, cells: usize| {
        // A window that is cut on one side only would bend the motion of a zoom.
        let reach = cell.min(cells - 1 - cell).clamp(REACH / 2, REACH);
        cell.saturating_sub(reach)..cells.min(cell + reach + 1)
    };
    let [x, y] = [&flow.x, &flow.y].map(|motion| {
        let samples = Plane::from_fn(GRID[0], GRID[1], |column, row| {
            let (x, y) = ((2 * column + 1) * width / (2 * GRID[0]), (2 * row + 1) * height / (2 * GRID[1]));
            (motion.at(x, y), trust.at(x, y) > 0.5)
        });
        let mut window = Vec::new();
        let medians = Plane::from_fn(GRID[0] / 2, GRID[1] / 2, |column, row| {
            window.clear();
            for row in around(2 * row, GRID[1]) {
                window.extend_from_slice(&samples.row(row)[around(2 * column, GRID[0])]);
            }
            // A featureless backdrop is never trusted, and must not be outvoted by one small thing that is.
            if 4 * window.iter().filter(|sample| sample.1).count() > window.len() {
                window.retain(|sample| sample.1);
            }
            let middle = window.len() / 2;
            window.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0)).1.0
        });
        filter::resize(medians.view(), width, height, 1.0)
    });
    Flow { x, y }
}

/// How much of each pixel of the inbetween is backdrop that only A shows, and that only C shows. Together at most 1.
///
/// `mismatch` is how badly the best two-sided motion fits; where one fits well, nothing is occluded.
pub(super) fn exposed(backdrop: &Flow, tracks: &[Track; 2], phase: f32, mismatch: &Map) -> [Map; 2] {
    let [(trust_a, agrees_a), (trust_c, agrees_c)] = tracks.each_ref().map(|track| {
        let landings = Landings::new(backdrop, track.end.phase() - phase);
        (landings.fetch(&track.trust), agreement(backdrop, &landings, &track.motion))
    });
    let [from_a, from_c] = tracks.each_ref().map(|track| track.landings(phase).push(&track.trust, f32::add));
    let taken = blur(&combine([&from_a, &from_c], |[a, c]| (a + c) * 0.5), 1.0);
    // Unmatched at this end, behind something with a motion of its own at the other, and with nothing in front now.
    let shown = |here, there, agrees| {
        let shown = combine([here, there, agrees, &taken], |[here, there, agrees, taken]| {
            (1.0 - here) * there * (1.0 - agrees) * rise(taken, [0.7, 0.0])
        });
        blur(&shown, 1.25)
    };
    let (a, c) = (shown(&trust_a, &trust_c, &agrees_c), shown(&trust_c, &trust_a, &agrees_a));
    let scale = combine([&a, &c, mismatch], |[a, c, mismatch]| {
        rise(a + c, [0.15, 0.5]) * mismatch / ((mismatch + TELLING_MISMATCH) * (a + c + 1e-6))
    });
    [a, c].map(|shown| combine([&shown, &scale], |[shown, scale]| shown * scale))
}
