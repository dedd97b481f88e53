//! Dense optical flow: dense inverse search (Kroeger et al. 2016), regularised on its grid of patches.

mod borrow;
mod densify;
mod field;
mod landings;
mod patches;
pub(crate) mod relax;
mod search;

pub use field::Flow;
pub(crate) use landings::Landings;
pub(super) use patches::Patches;

use super::Pyramid;
use search::Grid;

/// How hard the search works at each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// For scoring many frames.
    Fast,
    /// About twice the work of `Fast`.
    Balanced,
    /// Also looks around for small things that moved far.
    Thorough,
}

/// A flow search between two pyramids of the same size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    /// How hard it works.
    pub preset: Preset,
    /// The finest level searched. The flow has that level's size, and is measured in its pixels.
    pub level: usize,
}

impl Search {
    /// Where each pixel of `from` lies in `to`.
    pub fn between(self, from: &Pyramid, to: &Pyramid) -> Flow {
        self.descend(from, to, from.coarsest(), None, None)
    }

    /// Like [`between`](Self::between), but follows `guide`, of any size, wherever that explains the picture better.
    pub fn guided(self, from: &Pyramid, to: &Pyramid, guide: &Flow) -> Flow {
        self.descend(from, to, from.coarsest(), None, Some(guide))
    }

    /// Improves `start`, of any size, beginning `coarser` levels above the finest one.
    pub fn refine(self, from: &Pyramid, to: &Pyramid, start: &Flow, coarser: usize) -> Flow {
        self.descend(from, to, self.level + coarser, Some(start), None)
    }

    fn descend(self, from: &Pyramid, to: &Pyramid, top: usize, start: Option<&Flow>, guide: Option<&Flow>) -> Flow {
        let [finest, top] = [self.level, top].map(|level| level.clamp(from.finest(), from.coarsest()));
        let mut grid = match start {
            Some(start) => Grid::sampled(from.patches(top), start),
            None => Grid::still(from.patches(top)),
        };
        for level in (finest..=top).rev() {
            let (from, to) = (from.patches(level), to.patches(level));
            if level < top {
                grid = grid.doubled(from);
            }
            let guide = guide.map(|guide| Grid::sampled(from, guide));
            grid.improve(from, to, self.preset.effort(level - finest), guide.as_ref());
        }
        densify::densify(&grid, from.patches(finest), to.patches(finest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::{Plane, simd::same_on_every_level};

    #[test]
    fn every_simd_level_gives_the_same_flow() {
        let picture =
            |shift: usize| Plane::from_fn(97, 65, |x, y| (((x + shift * (y / 30)) / 5 * 37 + y / 7 * 91) % 251) as u8);
        same_on_every_level(|| {
            let [from, to] = [0, 3].map(|shift| Pyramid::new(picture(shift).view(), 0));
            let flow = Search { preset: Preset::Thorough, level: 0 }.between(&from, &to);
            (flow.warp(to.level(0)), flow.coverage(), flow.resized(50, 31), flow)
        });
    }
}
