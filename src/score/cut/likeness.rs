//! Whether two frames belong to one shot: whether a plausible motion lays the one's structure on the other's.
//!
//! Brightness and contrast are taken out first, so dark scenes, flashes and fades count like any other.

use super::{Thumbnail, Window};
use crate::vision::filter::blur;
use crate::vision::flow::{Flow, Preset, Search};
use crate::vision::maps::{Map, cell_means, combine, mean, quantile, spread, square};
use crate::vision::{Plane, Pyramid, View};

/// A cell's side, in a thumbnail's pixels.
const CELL: usize = 4;
/// A cell with less energy than this, in both evened-out pictures together, shows no structure.
const VISIBLE: f32 = 400.0;
/// Subtitles and logos cover at most this share of a picture.
const LARGEST_OVERLAY: f32 = 0.2;
/// Frames are related if this share of their structure can be followed. Other shots of one scene reach 0.2.
const FOLLOWED: f32 = 0.3;
/// Blur and turning spoil structure sooner than colour, so that share plus half the colours' agreement may reach this.
const FOLLOWED_WITH_COLOUR: f32 = 0.42;
/// Frames that have this share of their colours in common are related on less evidence:...
const SAME_PALETTE: f32 = 0.85;
/// ...if this share of their structure can be followed...
const BARELY_FOLLOWED: f32 = 0.12;
/// ...or if what cannot be followed covers less than this share of the picture.
const SMALL_FIGURE: f32 = 0.15;

pub(super) fn related(a: &Thumbnail, c: &Thumbnail) -> bool {
    let window = Window::inside_bars([a, c].map(|frame| frame.colour[0].view()));
    let colours = [a, c].map(|frame| frame.colour.each_ref().map(|plane| window.of(plane.view())));
    let [a, c] = colours.map(|[luma, ..]| Pyramid::new(structure(luma).view(), 0));
    let same_palette = || {
        let [a, c] = colours.map(palette);
        a.iter().zip(c).map(|(a, c)| a.min(c)).sum::<f32>() > SAME_PALETTE
    };
    let links = |flow: Flow| {
        // A free flow makes any two pictures look alike; a stiff one does not.
        let stiff = Flow { x: spread(&flow.x, 9), y: spread(&flow.y, 9) };
        let Following { followed, lost, overlay } = follow(&a, &c, &stiff);
        followed > FOLLOWED
            || followed + 0.5 * colour_agreement(colours, &stiff, &overlay) > FOLLOWED_WITH_COLOUR
            || ((followed > BARELY_FOLLOWED || lost < SMALL_FIGURE) && same_palette())
    };
    let search = Search { preset: Preset::Balanced, level: 0 };
    // Most slots move little, and need no search.
    links(Flow::uniform(a.level(0).width(), a.level(0).height(), [0.0; 2]))
        || links(search.between(&a, &c))
        || links(search.refine(&a, &c, &best_shift(&a, &c), 2))
}

/// The luma less its surroundings, with contrast evened out, around 128.
fn structure(luma: View<u8>) -> Plane<u8> {
    let luma = luma.map(f32::from);
    let detail = combine([&luma, &blur(luma.view(), 2.5)], |[luma, around]| luma - around);
    let energy = blur(combine([&detail], |[detail]| square(detail)).view(), 2.5);
    let floor = (0.25 * quantile(&energy, 0.6)).clamp(0.5, 9.0);
    let even = combine([&detail, &energy], |[detail, energy]| 128.5 + 40.0 * detail / (energy + floor).sqrt());
    even.view().map(|value| value as u8)
}

/// How well a flow lays one picture's structure on another's.
struct Following {
    /// The share of the structure that it follows.
    followed: f32,
    /// The share of the picture where it fails to.
    lost: f32,
    /// Per cell, 1 where a subtitle or a logo may lie.
    overlay: Map,
}

fn follow(a: &Pyramid, c: &Pyramid, flow: &Flow) -> Following {
    let (a, c, moved) = (a.level(0), c.level(0), flow.warp(c.level(0)));
    let cells: [Map; 4] = cell_means::<CELL, _, _, _>([a, c, moved.view()], |[a, c, moved]| {
        let energy = square(a - 128.0);
        [energy + square(moved - 128.0), square(a - moved), energy + square(c - 128.0), square(a - c)]
    });
    let [energy, mismatch] = [0, 1].map(|index| spread(&cells[index], 3));
    let fixed =
        combine([&cells[2], &cells[3]], |[energy, change]| f32::from(energy > VISIBLE && change < 0.15 * energy));
    let seen = combine([&energy, &cells[2]], |[energy, here]| f32::from(energy.max(here) > VISIBLE));
    // Unrelated structure has a mismatch as large as its energy. Under half of that is no longer chance.
    let lost = combine([&seen, &energy, &mismatch], |[seen, energy, mismatch]| {
        seen * (((mismatch + 30.0) / (energy + 30.0) - 0.25) * 4.0).clamp(0.0, 1.0)
    });
    // Subtitles and logos stay across a cut, so a little of the picture standing still proves nothing.
    let overlay = if mean(&fixed) < LARGEST_OVERLAY { fixed } else { combine([&fixed], |_| 0.0) };
    let (free, lost) = (mean(&seen) - mean(&overlay), mean(&lost));
    Following { followed: ((free - lost) / free.max(1e-3)).max(0.0), lost, overlay }
}

/// How much nearer the colours lie along `flow` than to the other picture's mean colour: at most 1, and 0 or less by chance.
fn colour_agreement([a, c]: [[View<u8>; 3]; 2], flow: &Flow, overlay: &Map) -> f32 {
    let counts = combine([&spread(overlay, 3)], |[overlay]| f32::from(overlay < 0.05));
    let average =
        |map: &Map| mean(&combine([map, &counts], |[value, counts]| value * counts)) / mean(&counts).max(1e-3);
    let (mut apart, mut by_chance) = (0.0, 0.0);
    for (a, c) in a.into_iter().zip(c) {
        let [a, c, error] = cell_means::<CELL, _, _, _>([a, flow.warp(c).view()], |[a, c]| [a, c, (a - c).abs()]);
        let (mean_a, mean_c) = (average(&a), average(&c));
        apart += average(&error);
        by_chance += average(&combine([&a, &c], |[a, c]| 0.5 * ((a - mean_c).abs() + (c - mean_a).abs())));
    }
    1.0 - (apart + 1.0) / (by_chance + 1.0)
}

/// The shift of the whole picture, up to half its size, that fits best. It finds pans too fast for the flow.
fn best_shift(a: &Pyramid, c: &Pyramid) -> Flow {
    let [a, c] = [a, c].map(|pyramid| pyramid.level(2).map(|sample| i16::from(sample) - 128));
    let (width, height) = (a.width() as isize, a.height() as isize);
    let mut best = (0, [0.0; 2]);
    for down in -height / 2..=height / 2 {
        for across in -width / 2..=width / 2 {
            let rows = (0.max(-down)..height.min(height - down)).map(|y| {
                let (a, c) = (a.row(y as usize), c.row((y + down) as usize));
                let pairs = a[0.max(-across) as usize..].iter().zip(&c[0.max(across) as usize..]);
                pairs.map(|(&a, &c)| i32::from(a) * i32::from(c)).sum::<i32>()
            });
            let fit = rows.map(i64::from).sum();
            if fit > best.0 {
                best = (fit, [across as f32, down as f32]);
            }
        }
    }
    Flow::uniform(a.width(), a.height(), best.1)
}

/// A histogram of the colours that adds up to 1.
fn palette([luma, blue, red]: [View<u8>; 3]) -> Vec<f32> {
    let mut bins = vec![0.0; 16 * 16 * 16];
    let share = 1.0 / (luma.width() * luma.height()) as f32;
    let tint = |sample: u8| usize::from(sample.clamp(68, 188) - 68) / 8;
    for ((luma, blue), red) in luma.rows().zip(blue.rows()).zip(red.rows()) {
        for ((&luma, &blue), &red) in luma.iter().zip(blue).zip(red) {
            bins[(usize::from(luma / 16) * 16 + tint(blue)) * 16 + tint(red)] += share;
        }
    }
    bins
}
