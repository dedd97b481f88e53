use std::sync::OnceLock;

use super::filter::{halve, shrink};
use super::flow::Patches;
use super::{Plane, View};

/// Halving stops before the longer side would fall under this.
const SHORTEST: usize = 20;

/// A plane at ever smaller sizes: level 0 is the plane itself, and each level halves the one before.
///
/// Build it once per frame. What the flow search derives from a level is kept for the next search.
#[derive(Debug)]
pub struct Pyramid {
    finest: usize,
    levels: Vec<(Plane<u8>, OnceLock<Patches>)>,
}

impl Pyramid {
    /// Keeps the levels from `finest` down.
    pub fn new(plane: View<u8>, finest: usize) -> Self {
        let planes = std::iter::successors(Some(shrink(plane, finest)), |last| {
            (last.width().max(last.height()) >= 2 * SHORTEST).then(|| halve(last.view()))
        });
        Self { finest, levels: planes.map(|plane| (plane, OnceLock::new())).collect() }
    }

    /// The first level at which a `width` × `height` picture has at most `pixels` pixels.
    pub fn level_within(width: usize, height: usize, pixels: usize) -> usize {
        (0..).find(|level| width.div_ceil(1 << level) * height.div_ceil(1 << level) <= pixels.max(1)).unwrap_or(0)
    }

    /// The largest level kept.
    pub fn finest(&self) -> usize {
        self.finest
    }

    /// The smallest level.
    pub fn coarsest(&self) -> usize {
        self.finest + self.levels.len() - 1
    }

    /// The plane at `level`, or at the nearest level that is kept.
    pub fn level(&self, level: usize) -> View<'_, u8> {
        self.nearest(level).0.view()
    }

    pub(super) fn patches(&self, level: usize) -> &Patches {
        let (plane, patches) = self.nearest(level);
        patches.get_or_init(|| Patches::new(plane.view()))
    }

    fn nearest(&self, level: usize) -> &(Plane<u8>, OnceLock<Patches>) {
        &self.levels[level.clamp(self.finest, self.coarsest()) - self.finest]
    }
}
