//! What the built-in inbetweener sees: contours, pieces and their matches.

use image::{Rgb, RgbImage};
use imageproc::pixelops::interpolate;

use super::canvas::{self, Colour, GROUND, WHITE};
use super::keypoints::joined;
use crate::vision::drawing::Drawing;

/// The drawing's lines over a colour for each piece.
fn painted(drawing: &Drawing, colour: impl Fn(usize) -> Colour) -> RgbImage {
    RgbImage::from_fn(drawing.lines.width() as u32, drawing.lines.height() as u32, |x, y| {
        let (x, y) = (x as usize, y as usize);
        if drawing.lines.at(x, y) > 0 { GROUND } else { colour(drawing.pieces.labels.at(x, y) as usize) }
    })
}

pub(super) fn contours(drawings: &[Drawing; 2]) -> RgbImage {
    let images = drawings.each_ref().map(|drawing| painted(drawing, |_| WHITE));
    canvas::captioned(&canvas::grid(&images, 2), &[(WHITE, "contours of A and C".to_owned())])
}

pub(super) fn pieces(drawings: &[Drawing; 2]) -> RgbImage {
    let images = drawings.each_ref().map(|drawing| painted(drawing, canvas::distinct));
    let [in_a, in_c] = drawings.each_ref().map(|drawing| drawing.pieces.list.len());
    canvas::captioned(&canvas::grid(&images, 2), &[(WHITE, format!("pieces: {in_a} in A, {in_c} in C"))])
}

/// Partners share a colour, and a line joins their centres. Unmatched pieces are grey.
pub(super) fn matches([a, c]: &[Drawing; 2]) -> RgbImage {
    let found = a.matches(c);
    let mut colours = [a, c].map(|drawing| vec![Rgb([64; 3]); drawing.pieces.list.len()]);
    for found in &found {
        let colour = interpolate(canvas::distinct(found.from), GROUND, 0.7);
        (colours[0][found.from], colours[1][found.to]) = (colour, colour);
    }
    let images = [painted(a, |piece| colours[0][piece]), painted(c, |piece| colours[1][piece])];
    let links =
        found.iter().map(|found| (found.from, a.pieces.list[found.from].centre, c.pieces.list[found.to].centre));
    let caption = format!("{} of A's {} pieces are matched in C; grey ones are not", found.len(), a.pieces.list.len());
    canvas::captioned(&joined(&images, links), &[(WHITE, caption)])
}
