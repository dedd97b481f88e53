//! The evaluations and `rank`. Every ranking here is synthetic: no person made it.

mod measures;
mod people;
mod rank;
mod triplets;
mod video;

use std::collections::HashMap;
use std::sync::LazyLock;

use tweenpick::report::Colours;
use tweenpick::vision::PictureBuf;

use crate::support::{Scratch, pictures, sample};

static TRUTH: LazyLock<Vec<PictureBuf>> = LazyLock::new(|| pictures(&sample("truth.mp4")));
static ALPHA: LazyLock<Vec<PictureBuf>> = LazyLock::new(|| pictures(&sample("renders/alpha.mp4")));

/// The lower middle 320×240 of a sample frame, where the characters are.
fn still(frame: &PictureBuf) -> image::RgbImage {
    let planes = Colours::BT709.to_rgb(frame.picture());
    image::RgbImage::from_fn(320, 240, |x, y| {
        planes.each_ref().map(|plane| plane.at(x as usize + 100, y as usize + 100)).into()
    })
}

fn save(scratch: &Scratch, name: &str, image: &image::RgbImage) {
    let path = scratch.path(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    image.save(path).unwrap();
}

/// A folder `cases/` with these slots of the sample, whose candidates are `real`, `soft` and `ghost`, best first.
fn cases(slots: &[usize]) -> Scratch {
    let scratch = Scratch::new();
    for slot in slots {
        let [a, real, c] = [0, 1, 2].map(|step| still(&TRUTH[2 * slot + step]));
        let soft = image::imageops::blur(&real, 1.5);
        let ghost = image::imageops::blur(
            &imageproc::map::map_pixels2(&a, &c, |a, c| image::Rgb([0, 1, 2].map(|i| a[i].midpoint(c[i])))),
            3.0,
        );
        for (name, image) in [("a", a), ("c", c), ("real", real), ("soft", soft), ("ghost", ghost)] {
            save(&scratch, &format!("cases/slot {slot}/{name}.png"), &image);
        }
    }
    scratch
}

#[track_caller]
fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("no {column} in {row:?}"))
}

#[track_caller]
fn assert_near(value: impl Into<Option<f64>>, wanted: f64, tolerance: f64) {
    let value = value.into().unwrap();
    assert!((value - wanted).abs() <= tolerance, "{value} is not {wanted}");
}
