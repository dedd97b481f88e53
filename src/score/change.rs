//! Whether A and C differ by more than noise, and whether a candidate follows that change.

use super::reduced::Reduced;
use crate::vision::View;
use crate::vision::maps::{Map, cell_means, combine, mean, quantile, spread, square};

/// A cell's side, in working pixels.
const CELL: usize = 4;
/// Grey levels by which a codec may change a flat cell.
const CODEC_NOISE: f32 = 4.5;
/// What it may change on top of that, as a share of the contrast nearby.
const RINGING: f32 = 0.2;
/// Grain or a new keyframe changes no cell by more than this many times what it does to 19 in 20.
const GRAIN_PEAK: f32 = 2.5;
/// Grey levels beyond which a change is never taken for grain.
const HEAVIEST_GRAIN: f32 = 13.0;
/// A tile's side, in pixels of half the working size. Changes too faint for a cell show over a tile.
const TILE: usize = 16;
/// A tile drifts when a shift explains this share of its change...
const DRIFT_SHARE: f32 = 0.3;
/// ...and this many squared grey levels.
const DRIFT_ENERGY: f32 = 0.5;
/// A tile also drifts when its mean changes by this many grey levels, as in a dim scene.
const DRIFT_LEVEL: f32 = 1.5;
/// A slot moves when this share of its tiles drift.
const DRIFT_AREA: f32 = 0.035;
/// Grey levels by which tiles must change on average to make a fade.
const FADE: f32 = 0.9;
/// A candidate is frozen if it has come less than this share of the way that its phase asks for.
const FROZEN_PROGRESS: f32 = 0.4;
/// A frozen candidate also differs from its end by no more than noise and this share of the squared change.
const COPY_SHARE: f32 = 0.05;

/// Where A and C differ.
#[derive(Debug)]
pub(super) struct Change {
    /// 1 in the cells that changed beyond noise, 0 in the rest. None if there is no such cell.
    cells: Option<Map>,
}

impl Change {
    pub fn new(a: &Reduced, c: &Reduced) -> Self {
        let [change, level, power] = cell_means::<CELL, _, _, _>([a.soft.view(), c.soft.view()], |[a, c]| {
            [square(a - c), 0.5 * (a + c), square(0.5 * (a + c))]
        });
        let [tint] = cell_means::<{ CELL / 2 }, _, _, _>(chroma([a, c]), |[a_blue, c_blue, a_red, c_red]| {
            [0.5 * (square(a_blue - c_blue) + square(a_red - c_red))]
        });
        let change = combine([&change, &tint], |[luma, chroma]| luma.max(0.5 * chroma).sqrt());
        let noise = (GRAIN_PEAK * quantile(&change, 0.95)).clamp(CODEC_NOISE, HEAVIEST_GRAIN);
        let cells = combine([&change, &spread(&level, 3), &spread(&power, 3)], |[change, level, power]| {
            f32::from(change > noise + RINGING * (power - square(level)).max(0.0).sqrt())
        });
        Self { cells: cells.data().contains(&1.0).then_some(cells) }
    }

    /// Whether A and C show the same picture.
    pub fn is_still(&self, a: &Reduced, c: &Reduced) -> bool {
        self.cells.is_none() && !creeps(a, c)
    }

    /// The share of the picture that changed beyond noise.
    pub fn area(&self) -> f32 {
        self.cells.as_ref().map_or(0.0, mean)
    }

    /// Whether `b` stays with A or with C where those two differ.
    pub fn is_frozen(&self, [a, b, c]: [&Reduced; 3], phase: f32) -> bool {
        let gaps = |[a, b, c]: [f32; 3]| [square(b - a), square(b - c), square(c - a)];
        let luma = cell_means::<CELL, _, _, _>([a, b, c].map(|frame| frame.soft.view()), gaps);
        let [blue, red] = [1, 2]
            .map(|plane| cell_means::<{ CELL / 2 }, _, _, _>([a, b, c].map(|frame| frame.colour[plane].view()), gaps));
        let [from_a, from_c, whole] = [0, 1, 2].map(|gap| {
            let all = combine([&luma[gap], &blue[gap], &red[gap]], |[luma, blue, red]| luma + 0.25 * (blue + red));
            match &self.cells {
                Some(cells) => mean(&combine([&all, cells], |[gap, changed]| gap * changed)),
                None => mean(&all),
            }
        });
        // Projected on the line from A to C, where a render's own noise cancels out.
        let progress = 0.5 + 0.5 * (from_a - from_c) / whole.max(f32::MIN_POSITIVE);
        let copies =
            from_a.min(from_c) < COPY_SHARE * whole + square(CODEC_NOISE) * self.cells.as_ref().map_or(1.0, mean);
        copies && (progress < FROZEN_PROGRESS * phase || 1.0 - progress < FROZEN_PROGRESS * (1.0 - phase))
    }
}

fn chroma([a, c]: [&Reduced; 2]) -> [View<'_, u8>; 4] {
    [&a.colour[1], &c.colour[1], &a.colour[2], &c.colour[2]].map(|plane| plane.view())
}

/// Whether a slow pan, zoom or fade lies under the noise. Unlike noise, a shift changes pixels in step with their slope.
fn creeps(a: &Reduced, c: &Reduced) -> bool {
    let (a, c) = (a.colour[0].view(), c.colour[0].view());
    let (Some(width @ 1..), Some(height @ 1..)) = (a.width().checked_sub(2), a.height().checked_sub(2)) else {
        return false;
    };
    let around = [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)];
    let views: [_; 10] = std::array::from_fn(|index| {
        let (x, y) = around[index / 2];
        [a, c][index % 2].crop(x, y, width, height)
    });
    let tiles = cell_means::<TILE, _, _, _>(views, |samples| {
        let both = |place: usize| samples[2 * place] + samples[2 * place + 1];
        let (change, across, down) = (samples[1] - samples[0], both(2) - both(1), both(4) - both(3));
        [change, square(change), change * across, change * down, square(across), across * down, square(down)]
    });
    // A codec shifts single tiles too, but not their neighbours along with them.
    let [energy, x, y, xx, xy, yy] = [1, 2, 3, 4, 5, 6].map(|figure| spread(&tiles[figure], 3));
    let drifting = combine([&tiles[0], &energy, &x, &y, &xx, &xy, &yy], |[level, energy, x, y, xx, xy, yy]| {
        let (xx, yy) = (1.01 * xx + 1.0, 1.01 * yy + 1.0);
        let explained = (yy * square(x) - 2.0 * xy * x * y + xx * square(y)) / (xx * yy - square(xy));
        f32::from(explained > DRIFT_ENERGY.max(DRIFT_SHARE * energy) || level.abs() > DRIFT_LEVEL)
    });
    mean(&drifting) > DRIFT_AREA || mean(&tiles[0]).abs() > FADE
}
