//! Drawing on frames, and laying them out with captions.

use image::imageops::replace;
use image::{Rgb, RgbImage};
use imageproc::drawing::{draw_antialiased_line_segment_mut, draw_filled_circle_mut};
use imageproc::pixelops::interpolate;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::report::{Colours, reduce_to};
use crate::vision::{Picture, View, filter};

pub(super) type Colour = Rgb<u8>;
pub(super) type Point = [f32; 2];

pub(super) const WHITE: Colour = Rgb([240, 240, 240]);
pub(super) const GROUND: Colour = Rgb([18, 20, 25]);
pub(super) const GREEN: Colour = Rgb([60, 230, 130]);
pub(super) const AMBER: Colour = Rgb([255, 200, 40]);
pub(super) const RED: Colour = Rgb([255, 70, 90]);

/// Frames are drawn at their own size up to about 1080p. Larger ones are halved, after they are analysed.
const MOST_PIXELS: usize = 2_400_000;
const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);
const LETTER_WIDTH: u32 = get_raster_width(FONT.0, FONT.1) as u32;
const CAPTION_HEIGHT: u32 = 28;
pub(super) const GAP: u32 = 6;

/// A frame in RGB.
pub(super) fn show(picture: Picture, colours: Colours) -> RgbImage {
    show_within(picture, colours, MOST_PIXELS)
}

/// A frame in RGB, halved until it has at most `pixels`.
pub(super) fn show_within(picture: Picture, colours: Colours, pixels: usize) -> RgbImage {
    let planes = colours.to_rgb(reduce_to(picture, pixels).picture());
    let (width, height) = (planes[0].width() as u32, planes[0].height() as u32);
    RgbImage::from_fn(width, height, |x, y| Rgb(planes.each_ref().map(|plane| plane.at(x as usize, y as usize))))
}

/// A darker, colourless copy, on which marks stand out.
pub(super) fn dimmed(image: &RgbImage) -> RgbImage {
    let grey = |Rgb([red, green, blue]): Colour| (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 18;
    RgbImage::from_fn(image.width(), image.height(), |x, y| Rgb([grey(*image.get_pixel(x, y)) as u8; 3]))
}

/// Stretches `map` over a dimmed copy of `image`. `paint` gives a value's colour and opacity.
pub(super) fn overlaid(image: &RgbImage, map: View<f32>, paint: impl Fn(f32) -> (Colour, f32)) -> RgbImage {
    let map = filter::resize(map, image.width() as usize, image.height() as usize, 1.0);
    let mut result = dimmed(image);
    for (pixel, &value) in result.pixels_mut().zip(map.data()) {
        let (colour, opacity) = paint(value);
        *pixel = interpolate(colour, *pixel, opacity.clamp(0.0, 1.0));
    }
    result
}

/// The colour `turn` of the way round the colour wheel from red; white at a `saturation` of 0.
pub(super) fn hue(turn: f32, saturation: f32) -> Colour {
    Rgb([0.0, 4.0, 2.0].map(|offset| {
        let pure = (((6.0 * turn + offset).rem_euclid(6.0) - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        (255.0 * (1.0 - saturation.min(1.0) * (1.0 - pure))) as u8
    }))
}

/// A colour for each index, far from those of its neighbours.
pub(super) fn distinct(index: usize) -> Colour {
    hue(0.58 + (index % 987) as f32 * 0.618_034, [0.5, 0.35, 0.7][index % 3])
}

fn pixel([x, y]: Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

pub(super) fn line(image: &mut RgbImage, from: Point, to: Point, colour: Colour) {
    if pixel(from) != pixel(to) {
        draw_antialiased_line_segment_mut(image, pixel(from), pixel(to), colour, interpolate);
    }
}

/// A dot with a dark rim, sized to suit the picture's height.
pub(super) fn dot(image: &mut RgbImage, at: Point, colour: Colour) {
    let radius = 2 + image.height() as i32 / 400;
    draw_filled_circle_mut(image, pixel(at), radius + 1, GROUND);
    draw_filled_circle_mut(image, pixel(at), radius, colour);
}

/// The pictures in rows of `columns`, [`GAP`] apart.
pub(super) fn grid(images: &[RgbImage], columns: usize) -> RgbImage {
    let largest = |side: fn(&RgbImage) -> u32| images.iter().map(side).max().unwrap_or(1) + GAP;
    let (across, down) = (largest(RgbImage::width), largest(RgbImage::height));
    let (columns, rows) = (columns as u32, images.len().div_ceil(columns).max(1) as u32);
    let mut sheet = RgbImage::from_pixel(columns * across - GAP, rows * down - GAP, GROUND);
    for (image, index) in images.iter().zip(0..) {
        replace(&mut sheet, image, (index % columns * across).into(), (index / columns * down).into());
    }
    sheet
}

/// The picture above a caption of coloured phrases. A phrase that does not fit starts a new line.
pub(super) fn captioned(image: &RgbImage, phrases: &[(Colour, String)]) -> RgbImage {
    let length = |text: &str| text.chars().count() as u32 * LETTER_WIDTH;
    let width = phrases.iter().map(|(_, text)| length(text) + 2 * GAP).fold(image.width(), u32::max);
    let (mut left, mut top, mut places) = (GAP, image.height(), Vec::new());
    for (_, text) in phrases {
        if left + length(text) + GAP > width {
            (left, top) = (GAP, top + CAPTION_HEIGHT);
        }
        places.push((left, top + 4));
        left += length(text) + 2 * LETTER_WIDTH;
    }
    let mut result = RgbImage::from_pixel(width, top + CAPTION_HEIGHT, GROUND);
    replace(&mut result, image, 0, 0);
    for ((colour, text), (left, top)) in phrases.iter().zip(places) {
        let glyph = |letter| get_raster(letter, FONT.0, FONT.1);
        let glyphs = text.chars().filter_map(|letter| glyph(letter).or_else(|| glyph('?')));
        for (glyph, left) in glyphs.zip((left..).step_by(LETTER_WIDTH as usize)) {
            for (row, y) in glyph.rows().zip(top..) {
                for (&ink, x) in row.iter().zip(left..) {
                    result.put_pixel(x, y, interpolate(*colour, GROUND, f32::from(ink) / 255.0));
                }
            }
        }
    }
    result
}
