//! How hard a slot is, by the rule of the ATD-12K data set.

use super::{Difficulty, Motion};
use crate::vision::flow::Flow;
use crate::vision::maps::{combine, mean, square};

/// A pixel that less than this much of A flows to counts as occluded.
pub const OCCLUDED_BELOW: f32 = 0.05;

/// The rule's lengths are in pixels of a picture of this size.
const RULE_SIZE: [f32; 2] = [960.0, 540.0];

impl Motion {
    /// The figures of a flow from A to C, of any size.
    pub fn of(flow: &Flow) -> Self {
        let diagonal = |[width, height]: [f32; 2]| (square(width) + square(height)).sqrt();
        let scale = diagonal(RULE_SIZE) / diagonal([flow.width() as f32, flow.height() as f32]);
        let lengths = combine([&flow.x, &flow.y], |[x, y]| scale * (square(x) + square(y)).sqrt());
        let length = mean(&lengths);
        let deviation = mean(&combine([&lengths], |[each]| square(each - length))).sqrt();
        let occlusion = mean(&combine([&flow.coverage()], |[covered]| f32::from(covered < OCCLUDED_BELOW)));
        Self { mean: length, deviation, occlusion, difficulty: difficulty(length, deviation, occlusion) }
    }
}

fn difficulty(mean: f32, deviation: f32, occlusion: f32) -> Difficulty {
    let motion = if mean > 10.0 { 1 + usize::from(deviation > 10.0) } else { 0 };
    match motion + usize::from(occlusion >= 0.05) + usize::from(occlusion >= 0.2) {
        0 | 1 => Difficulty::Easy,
        2 => Difficulty::Medium,
        _ => Difficulty::Hard,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Difficulty::{Easy, Hard, Medium};

    #[test]
    fn the_levels_are_the_published_table() {
        let row = |mean, deviation| [0.049, 0.05, 0.2].map(|occlusion| difficulty(mean, deviation, occlusion));
        assert_eq!(row(10.1, 10.1), [Medium, Hard, Hard]);
        assert_eq!(row(10.1, 10.0), [Easy, Medium, Hard]);
        assert_eq!(row(10.0, 30.0), [Easy, Easy, Medium]);
    }

    #[test]
    fn lengths_are_scaled_to_the_rules_size() {
        let motion = Motion::of(&Flow::uniform(240, 135, [24.0, 0.0]));
        assert!((motion.mean - 96.0).abs() < 0.01 && motion.deviation < 0.01);
        assert!((motion.occlusion - 0.1).abs() < 1e-4);
        assert_eq!(motion.difficulty, Medium);
    }
}
