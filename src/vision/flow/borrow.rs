//! Lets each patch take another's motion where that fits it better. This keeps the edges of moving things crisp,
//! and finds motions that descent cannot reach.

use fearless_simd::{f32x16, i16x32, mask32x16, prelude::*};
use fearless_simd_macros::simd;

use super::patches::{Patches, Sums, dot};
use super::search::{Grid, Motions, corners, inside, mean_square};
use crate::vision::lanes::{LANES, ramp, store};

/// An offer this close to a patch's own motion, in pixels, is left to descent.
const SAME: f32 = 0.8;
/// Grey levels that an offer pays for each pixel it differs from a neighbour's motion, up to [`ODDEST`].
const CONFORMITY: f32 = 0.06;
const ODDEST: f32 = 6.0;
/// A patch that is off by more grey levels than this looks around.
const LOST: f32 = 5.0;
/// The guide is followed where it fits this many times better.
const GUIDE_HANDICAP: f32 = 2.0;
/// How many patches to the left and right offers come from, by row. Scanning carries a good one on to the next rows.
const SIDESTEPS: [usize; 4] = [2, 6, 3, 10];
/// How many rows ahead of the scan offers come from, by row.
const LEADS: [usize; 3] = [2, 4, 8];

/// One scan, down or `upward`. Lost patches also try every other pixel within `reach`.
#[simd]
pub(super) fn borrow<S: Simd>(
    simd: S,
    grid: &mut Grid,
    from: &Patches,
    to: &Patches,
    upward: bool,
    reach: i32,
    guide: Option<&Grid>,
) {
    let layout = grid.layout;
    for turn in 0..layout.height {
        let row_at =
            |turn: usize| if upward { (layout.height - 1).saturating_sub(turn) } else { turn.min(layout.height - 1) };
        let (row, behind, ahead) =
            (row_at(turn), row_at(turn.saturating_sub(1)), row_at(turn + LEADS[turn % LEADS.len()]));
        let sidestep = SIDESTEPS[turn % SIDESTEPS.len()];
        for first in (0..layout.width).step_by(LANES) {
            let at = layout.index(first, row);
            let (columns, own) = (ramp(simd, first), grid.vector(simd, at));
            let around = [
                grid.vector(simd, layout.index(first, behind)),
                choose(columns.simd_ge(sidestep as f32), grid.vector(simd, at - sidestep), own),
                choose((columns + sidestep as f32).simd_lt(layout.width as f32), grid.vector(simd, at + sidestep), own),
                grid.vector(simd, layout.index(first, ahead)),
            ];
            let mut contest = Contest { from, to, first, row, around, best: own, cost: f32x16::splat(simd, 0.0) };
            let guided = if let Some(guide) = guide { guide.vector(simd, at) } else { own };
            let offers = [around[0], around[1], around[2], around[3], guided];
            let mut open = mask32x16::splat(simd, reach > 0);
            for offer in offers {
                open |= distance(offer, own).simd_ge(SAME);
            }
            open &= columns.simd_lt(layout.width as f32);
            // A patch that has left the picture would only be lured back by a chance likeness.
            open &= inside(to, corners(own, first, row)).simd_gt(0.0);
            if !open.any_true() {
                continue;
            }
            contest.cost = contest.price(own, open, 1.0);
            for (offer, handicap) in offers.into_iter().zip([1.0, 1.0, 1.0, 1.0, GUIDE_HANDICAP]) {
                contest.offer(offer, open & distance(offer, contest.best).simd_ge(SAME), handicap);
            }
            if reach > 0 {
                let ([u, v], lost) = (contest.best, open & contest.cost.simd_gt(LOST));
                for down in (-reach..=reach).step_by(2) {
                    for across in (-reach..=reach).step_by(2) {
                        // Among so many offers some fit by chance, so these have to win clearly.
                        contest.offer([u + across as f32, v + down as f32], lost, 1.25);
                    }
                }
            }
            store(contest.best[0], &mut grid.motion[0], at);
            store(contest.best[1], &mut grid.motion[1], at);
        }
    }
}

/// The best motions so far for one vector of patches.
struct Contest<'a, S: Simd> {
    from: &'a Patches,
    to: &'a Patches,
    first: usize,
    row: usize,
    around: [Motions<S>; 4],
    best: Motions<S>,
    cost: f32x16<S>,
}

impl<S: Simd> Contest<'_, S> {
    #[inline(always)]
    fn offer(&mut self, motions: Motions<S>, lanes: mask32x16<S>, handicap: f32) {
        if lanes.any_true() {
            let cost = self.price(motions, lanes, handicap);
            let better = lanes & cost.simd_lt(self.cost);
            (self.best, self.cost) = (choose(better, motions, self.best), better.select(cost, self.cost));
        }
    }

    #[inline(always)]
    fn price(&self, motions: Motions<S>, lanes: mask32x16<S>, handicap: f32) -> f32x16<S> {
        let simd = lanes.token();
        let [x, y] = corners(motions, self.first, self.row);
        let (mut sums, mut left) = (Sums::default(), lanes.to_bitmask());
        while left != 0 {
            let lane = left.trailing_zeros() as usize % LANES;
            left &= left - 1;
            let difference =
                self.to.difference(self.from.template(simd, self.first + lane, self.row), x[lane], y[lane]);
            let (squares, sum) = (dot(difference, difference), dot(difference, [i16x32::splat(simd, 1); 2]));
            sums.set(lane, [squares, sum, squares, sum]);
        }
        let [squares, sum, ..] = sums.vectors(simd);
        let mut cost = mean_square(squares, sum).sqrt() * handicap;
        for other in self.around {
            cost += distance(other, motions).min(ODDEST) * CONFORMITY;
        }
        cost
    }
}

#[inline(always)]
fn choose<S: Simd>(lanes: mask32x16<S>, these: Motions<S>, others: Motions<S>) -> Motions<S> {
    [lanes.select(these[0], others[0]), lanes.select(these[1], others[1])]
}

#[inline(always)]
fn distance<S: Simd>(a: Motions<S>, b: Motions<S>) -> f32x16<S> {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}
