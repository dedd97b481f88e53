//! The flow from A to C, and what it uncovers.

use std::f32::consts::TAU;

use image::{Rgb, RgbImage};

use super::canvas::{self, GROUND, RED, WHITE};
use crate::report::difficulty_name;
use crate::score::{Motion, OCCLUDED_BELOW};
use crate::vision::flow::Flow;

/// Hue for direction, strength for length, and a grid of arrows to scale. `scale` is `image`'s size over the frame's.
pub(super) fn flow(image: &RgbImage, scale: f32, flow: &Flow) -> RgbImage {
    let flow = flow.resized(image.width() as usize, image.height() as usize);
    let mut lengths: Vec<_> = flow.x.data().iter().zip(flow.y.data()).map(|(x, y)| x.hypot(*y)).collect();
    // A few wild vectors must not wash out the rest.
    let nearly_all = lengths.len() * 99 / 100;
    let full = lengths.select_nth_unstable_by(nearly_all, f32::total_cmp).1.max(1.0);

    let mut result = RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [right, down] = flow.at(x as usize, y as usize);
        let shade = 0.75 + f32::from(image.get_pixel(x, y)[1]) / 1020.0;
        Rgb(canvas::hue(down.atan2(right) / TAU, right.hypot(down) / full)
            .0
            .map(|level| (f32::from(level) * shade) as u8))
    });
    let step = (flow.width() / 32).max(16);
    for y in (step / 2..flow.height()).step_by(step) {
        for x in (step / 2..flow.width()).step_by(step) {
            let [right, down] = flow.at(x, y);
            let tip = [x as f32 + right, y as f32 + down];
            canvas::line(&mut result, [x as f32, y as f32], tip, GROUND);
            for barb in [-0.5, 0.5] {
                let ((sin, cos), length) = ((down.atan2(right) + barb).sin_cos(), right.hypot(down).min(8.0) / 2.0);
                canvas::line(&mut result, tip, [tip[0] - length * cos, tip[1] - length * sin], GROUND);
            }
        }
    }
    let directions = ["right", "down", "left", "up"].into_iter().zip([0.0, 0.25, 0.5, 0.75]);
    let mut caption = vec![(WHITE, format!("flow from A to C, full colour at {:.1} px:", full / scale))];
    caption.extend(directions.map(|(name, turn)| (canvas::hue(turn, 0.7), name.to_owned())));
    canvas::captioned(&result, &caption)
}

/// The parts of C that nothing in A flows to.
pub(super) fn occlusion(c: &RgbImage, flow: &Flow, motion: Motion) -> RgbImage {
    let uncovered = flow.coverage().view().map(|cover| f32::from(cover < OCCLUDED_BELOW));
    let caption = [
        (RED, format!("{:.1}% of C is uncovered", 100.0 * motion.occlusion)),
        (WHITE, format!("motion {:.1} ± {:.1} px at 960×540", motion.mean, motion.deviation)),
        (WHITE, difficulty_name(motion.difficulty).to_owned()),
    ];
    canvas::captioned(&canvas::overlaid(c, uncovered.view(), |share| (RED, share)), &caption)
}
