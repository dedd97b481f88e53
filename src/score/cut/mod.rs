//! Tells a cut from large motion, a flash and a fade.

mod likeness;
mod window;

use likeness::related;
use window::Window;

use super::reduced::Reduced;
use crate::vision::Plane;
use crate::vision::filter::halve;
use crate::vision::maps::{combine, mean, square};

/// A picture that spans fewer grey levels than this shows nothing to follow.
const BLANK: u8 = 12;
/// A flash brightens a picture by at least this many grey levels...
const FLASH: f32 = 30.0;
/// ...to at least this level.
const BRIGHT: f32 = 170.0;
/// A blank picture this bright is a flash even if the shot does not come back at once.
const WHITE: f32 = 215.0;
/// A picture is fading if the one before had this many times its contrast, and another brightness.
const FADING: f32 = 1.15;

/// Whether the slot from `a` to `c` crosses a cut. `around` is the frame before A and the one after C.
pub(super) fn is_cut(a: &Reduced, c: &Reduced, around: [Option<&Reduced>; 2]) -> bool {
    let [a, c] = [a, c].map(Thumbnail::new);
    if related(&a, &c) {
        return false;
    }
    let [before, after] = around.map(|frame| frame.map(Thumbnail::new));
    !(washes_out(before.as_ref(), &a, &c, after.as_ref()) || washes_out(after.as_ref(), &c, &a, before.as_ref()))
}

/// Whether `faint` is `clear`'s own shot with its structure lost to a flash or a fade. `earlier` lies on the far side
/// of `clear`, and `later` on that of `faint`.
fn washes_out(earlier: Option<&Thumbnail>, clear: &Thumbnail, faint: &Thumbnail, later: Option<&Thumbnail>) -> bool {
    let step = faint.level - clear.level;
    let returns = || later.is_some_and(|later| related(clear, later));
    if !faint.blank {
        return step > FLASH && faint.level > BRIGHT && returns();
    }
    let fades_from = |earlier: &Thumbnail| {
        earlier.contrast > FADING * clear.contrast
            && (clear.level - earlier.level) * step.signum() > 1.0
            && related(earlier, clear)
    };
    (step > FLASH && faint.level > WHITE) || earlier.is_some_and(fades_from) || returns()
}

/// A frame at a quarter of the working size. Its figures leave out letterbox bars.
struct Thumbnail {
    colour: [Plane<u8>; 3],
    /// The mean of the luma.
    level: f32,
    /// Its standard deviation.
    contrast: f32,
    blank: bool,
}

impl Thumbnail {
    fn new(frame: &Reduced) -> Self {
        let colour = frame.colour.each_ref().map(|plane| halve(plane.view()));
        let luma = Window::inside_bars([colour[0].view(); 2]).of(colour[0].view());
        let (darkest, brightest) =
            luma.rows().flatten().fold((u8::MAX, 0), |(low, high), &sample| (low.min(sample), high.max(sample)));
        let luma = luma.map(f32::from);
        let level = mean(&luma);
        let contrast = mean(&combine([&luma], |[luma]| square(luma - level))).sqrt();
        Self { colour, level, contrast, blank: brightest - darkest < BLANK }
    }
}
