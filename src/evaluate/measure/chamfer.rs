//! Chamfer line distance (Chen and Zwicker 2022).

use image::GrayImage;
use imageproc::distance_transform::euclidean_squared_distance_transform;

use crate::vision::drawing::{LARGEST_AREA, contours};
use crate::vision::{Picture, Plane, Pyramid, View, filter};

/// A picture's lines, ready to be compared with many others.
#[derive(Clone, Debug)]
pub struct Lines {
    /// Each pixel's squared distance to the nearest line: 0 on one, and infinite if there is none.
    squared: Plane<f64>,
}

impl Lines {
    /// The picture's contours, at the size that they are made for.
    pub fn of(picture: Picture) -> Self {
        let level = Pyramid::level_within(picture.luma.width(), picture.luma.height(), LARGEST_AREA);
        Self::from_mask(contours(filter::channels(picture, level).each_ref().map(Plane::view)).view())
    }

    /// Lines wherever `mask` is not 0.
    pub fn from_mask(mask: View<u8>) -> Self {
        let image = GrayImage::from_raw(mask.width() as u32, mask.height() as u32, mask.to_plane().into_vec());
        let squared = euclidean_squared_distance_transform(&image.expect("a plane has width × height samples"));
        Self { squared: Plane::from_vec(mask.width(), mask.height(), squared.into_raw()) }
    }

    /// The distances from each picture's line pixels to the other's nearest, summed, over 2 × area × diagonal.
    ///
    /// Lines with none to go to count a whole diagonal each. Both pictures must be of one size.
    pub fn distance(&self, other: &Self) -> f64 {
        let (width, height) = (self.squared.width() as f64, self.squared.height() as f64);
        let diagonal = width.hypot(height);
        let pixels = self.squared.data().iter().zip(other.squared.data());
        let on_a_line = pixels.filter(|&(&one, &other)| one == 0.0 || other == 0.0);
        on_a_line.map(|(one, other)| (one + other).sqrt().min(diagonal)).fold(0.0, |sum, distance| sum + distance)
            / (2.0 * width * height * diagonal)
    }
}
