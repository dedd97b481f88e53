//! What FMIS sees: keypoints and their matches.

use image::RgbImage;

use super::canvas::{self, AMBER, GAP, GREEN, Point, RED, WHITE};
use crate::score::fmis::{Class, Described, Links, Pair};
use crate::vision::orb::Keypoint;

fn place(keypoint: &Keypoint, scale: f32) -> Point {
    [keypoint.x * scale, keypoint.y * scale]
}

/// A candidate's keypoints, coloured by class. `scale` is the size of `image` over that of the frame.
pub(super) fn classes(
    image: &RgbImage,
    scale: f32,
    name: &str,
    b: &Described,
    links: &[Links],
    longest: f32,
) -> RgbImage {
    let mut image = canvas::dimmed(image);
    let mut caption = vec![(WHITE, name.to_owned())];
    let key = [
        (Class::Consistent, GREEN, "consistent (+2)"),
        (Class::Matched, AMBER, "matched (+1)"),
        (Class::Unmatched, RED, "unmatched (-1)"),
    ];
    for (class, colour, meaning) in key {
        let members = b.keypoints().iter().zip(links).filter(|(_, links)| links.class(longest) == class);
        caption.push((colour, format!("{} {meaning}", members.clone().count())));
        members.for_each(|(keypoint, _)| canvas::dot(&mut image, place(keypoint, scale), colour));
    }
    canvas::captioned(&image, &caption)
}

/// A beside C, with a line for each match of at most `longest` diagonals.
pub(super) fn matches(
    images: &[RgbImage; 2],
    scale: f32,
    [a, c]: &[Described; 2],
    pair: &Pair,
    longest: f32,
) -> RgbImage {
    let found = pair.matches().iter().enumerate().filter_map(|(from, found)| Some((from, (*found)?)));
    let kept = found.clone().filter(|(_, found)| found.length <= longest);
    let ends =
        kept.map(|(from, found)| (from, place(&a.keypoints()[from], scale), place(&c.keypoints()[found.to], scale)));
    let count = ends.clone().count();
    let caption = if longest.is_finite() {
        format!("A and C: {count} of {} matches are within p = {longest} diagonals", found.count())
    } else {
        format!("A and C: all {count} matches")
    };
    canvas::captioned(&joined(&images.each_ref().map(canvas::dimmed), ends), &[(WHITE, caption)])
}

/// Two pictures side by side, with a line from a point of the first to a point of the second for each numbered link.
pub(super) fn joined(images: &[RgbImage; 2], links: impl Iterator<Item = (usize, Point, Point)>) -> RgbImage {
    let (mut both, shift) = (canvas::grid(images, 2), (images[0].width() + GAP) as f32);
    let links: Vec<_> = links.map(|(index, from, [x, y])| (canvas::distinct(index), [from, [x + shift, y]])).collect();
    links.iter().for_each(|&(colour, [from, to])| canvas::line(&mut both, from, to, colour));
    links.iter().for_each(|&(colour, ends)| ends.into_iter().for_each(|end| canvas::dot(&mut both, end, colour)));
    both
}
