//! Where the source's picture lies in a render's frames.

use crate::vision::{Area, Orientation};

/// The part of a render's frame that shows the source's picture, and how to turn it to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// The rest is padding.
    pub area: Area,
    /// Applied after cropping.
    pub orientation: Orientation,
}

impl Geometry {
    /// All of a frame, as it is.
    pub(crate) fn whole(size: (usize, usize)) -> Self {
        Self { area: Area::whole(size), orientation: Orientation::default() }
    }

    /// The ways in which tools scale, pad and turn a picture of `source` size into a frame of `render` size,
    /// the plainest first. `pixel_aspect` is the source's.
    pub(super) fn plausible(render: (usize, usize), source: (usize, usize), pixel_aspect: f64) -> Vec<Self> {
        let mut found = Vec::new();
        for orientation in Orientation::all() {
            let (width, height) = orientation.size(source);
            let stretch = if orientation.transpose { 1.0 / pixel_aspect } else { pixel_aspect };
            let fitted = |aspect: f64| {
                let even = |length: f64| ((length / 2.0).round() as usize * 2).max(1);
                (render.0.min(even(render.1 as f64 * aspect)), render.1.min(even(render.0 as f64 / aspect)))
            };
            let (aspect, times) = (width as f64 / height as f64, (render.0 / width).min(render.1 / height));
            let sizes =
                [render, (width, height), (times * width, times * height), fitted(aspect), fitted(aspect * stretch)];
            for size in
                sizes.into_iter().filter(|size| (1..=render.0).contains(&size.0) && (1..=render.1).contains(&size.1))
            {
                let (x, y) = ((render.0 - size.0) / 2, (render.1 - size.1) / 2);
                for (x, y) in [(0, 0), (x & !1, y & !1), (x, y)] {
                    let geometry = Self { area: Area { x, y, size }, orientation };
                    if !found.contains(&geometry) {
                        found.push(geometry);
                    }
                }
            }
        }
        found
    }
}
