//! Three made-up interpolators, and where each goes wrong.

use crate::canvas::{Canvas, mix};
use crate::film::{self, CUT, SOURCE_FRAMES};

/// A way to ruin an inbetween.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Repeats A.
    Freeze,
    /// Averages A and C.
    Blend,
    /// Loses all fine detail.
    Blur,
    /// Rips the middle of the picture into shifted bands.
    Tear,
    /// Loses the bird.
    Missing,
    /// Shows a moment far from the middle of the slot.
    Mistimed,
    /// Melts one shot into the next.
    Morph,
}
use Fault::*;

/// One interpolator's habits.
pub struct Render {
    pub name: &'static str,
    pub frames: usize,
    /// The frame rate that its file claims.
    pub rate: &'static str,
    pub crf: u8,
    /// Where its good inbetweens really lie, so that none is exactly the truth.
    phase: f32,
    pub faults: &'static [(usize, Fault)],
}

#[rustfmt::skip]
pub const RENDERS: [Render; 3] = [
    Render { name: "alpha", frames: 2 * SOURCE_FRAMES, rate: "24", crf: 21, phase: 0.49, faults: &[
        (2, Freeze), (6, Tear), (10, Blur), (13, Blend), (CUT, Morph), (31, Missing), (36, Mistimed), (41, Tear),
    ] },
    Render { name: "beta", frames: 2 * SOURCE_FRAMES - 1, rate: "24000/1001", crf: 22, phase: 0.51, faults: &[
        (1, Blend), (4, Missing), (8, Mistimed), (13, Tear), (24, Freeze), (CUT, Morph), (30, Blur), (34, Blend),
        (39, Freeze), (43, Tear),
    ] },
    Render { name: "gamma", frames: 2 * SOURCE_FRAMES - 3, rate: "30", crf: 22, phase: 0.52, faults: &[
        (3, Blur), (7, Blend), (9, Freeze), (11, Missing), (14, Mistimed), (25, Blend), (29, Tear), (33, Freeze),
        (36, Blur), (38, Missing), (44, Blend),
    ] },
];

impl Render {
    /// Its frame number `index`, given the true frames.
    pub fn frame(&self, index: usize, truth: &[Canvas]) -> Canvas {
        let slot = index / 2;
        let a = &truth[2 * slot];
        let Some(c) = truth.get(2 * slot + 2).filter(|_| index % 2 == 1) else { return a.clone() };
        let at_phase = |phase: f32, with_bird| film::frame(slot as f32 + phase, with_bird);
        let remap = |pixel: &dyn Fn(isize, isize) -> [f32; 3]| Canvas::from_fn(|x, y| pixel(x as isize, y as isize));
        let true_frame = &truth[index];
        match self.faults.iter().find(|&&(ruined, _)| ruined == slot).map(|&(_, fault)| fault) {
            None => at_phase(self.phase, true),
            Some(Freeze) => a.clone(),
            Some(Blend) => remap(&|x, y| mix(a.at(x, y), c.at(x, y), 0.5)),
            Some(Blur) => remap(&|x, y| {
                let around = (0..49).map(|tap| true_frame.at(x + tap % 7 - 3, y + tap / 7 - 3));
                around.zip(1..).fold([0.0; 3], |mean, (pixel, count)| mix(mean, pixel, 1.0 / count as f32))
            }),
            Some(Tear) => remap(&|x, y| {
                let strength = (1.0 - ((x - 290) as f32 / 190.0).hypot((y - 210) as f32 / 110.0)).clamp(0.0, 0.5);
                true_frame.at(x + (strength * [34.0, -22.0, 12.0, -38.0][(y / 17 % 4) as usize]) as isize, y)
            }),
            Some(Missing) => at_phase(self.phase, false),
            Some(Mistimed) => at_phase(0.82, true),
            Some(Morph) => remap(&|x, y| {
                let (dx, dy) = ((14.0 * (y as f32 / 31.0).sin()) as isize, (9.0 * (x as f32 / 47.0).sin()) as isize);
                mix(a.at(x + dx, y + dy), c.at(x - dx, y - dy), 0.5)
            }),
        }
    }
}
