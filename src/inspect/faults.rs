//! The candidates with their scores and fault maps.

use image::{Rgb, RgbImage};

use super::canvas::{self, Colour, RED, WHITE};
use crate::score::{FaultMap, Score};

/// A name, cut short enough for a caption.
pub(super) fn short(name: &str) -> String {
    name.chars().take(40).collect()
}

pub(super) fn verdict(name: &str, score: &Score) -> Vec<(Colour, String)> {
    let frozen = score.frozen.then(|| (RED, "frozen".to_owned()));
    [(WHITE, short(name)), (WHITE, format!("{:.1}", score.value))].into_iter().chain(frozen).collect()
}

/// The map over its candidate, in the page's colours: from clear through red to yellow.
pub(super) fn heat(image: &RgbImage, faults: &FaultMap) -> RgbImage {
    canvas::overlaid(image, faults.view().map(|fault| f32::from(fault) / 255.0).view(), |fault| {
        (Rgb([1.0, 1.2 * fault - 0.3, 0.45 - 0.5 * fault].map(|level| (255.0 * level) as u8)), fault - 0.2)
    })
}

/// The fault map, with the score and its parts.
pub(super) fn map(image: &RgbImage, name: &str, score: &Score, faults: &FaultMap) -> RgbImage {
    let mut caption = verdict(name, score);
    caption.push((WHITE, "penalties:".to_owned()));
    caption.extend(score.parts.iter().map(|(part, value)| (Rgb([160; 3]), format!("{part} {value:.2}"))));
    canvas::captioned(&heat(image, faults), &caption)
}
