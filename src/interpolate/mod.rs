//! The built-in inbetweener.

use crate::vision::flow::{Flow, Preset, Search};
use crate::vision::{Picture, Plane, Pyramid, Sample, View};

/// What is derived from one source frame. It serves both of the frame's slots.
#[derive(Debug)]
pub struct Prepared {
    pyramid: Pyramid,
}

impl Prepared {
    /// Analyses a source frame.
    pub fn new(picture: Picture) -> Self {
        let finest = Pyramid::level_within(picture.luma.width(), picture.luma.height(), 600_000);
        Self { pyramid: Pyramid::new(picture.luma, finest) }
    }
}

/// The motion in one slot. It serves every phase.
#[derive(Debug)]
pub struct Inbetweener {
    forward: Flow,
}

impl Inbetweener {
    /// Finds the motion between two frames of the same size.
    pub fn new(a: (Picture, &Prepared), c: (Picture, &Prepared)) -> Self {
        Self { forward: Search { preset: Preset::Balanced, level: 0 }.between(&a.1.pyramid, &c.1.pyramid) }
    }

    /// How to draw the inbetween at `phase`, from 0 (A) to 1 (C).
    pub fn at(&self, phase: f32) -> Warp {
        Warp { motion: self.forward.clone(), phase }
    }
}

/// Where each pixel of one inbetween comes from.
#[derive(Debug)]
pub struct Warp {
    motion: Flow,
    phase: f32,
}

impl Warp {
    /// Draws one plane of the inbetween from that plane of A and of C. `max` is the largest legal code.
    pub fn apply<T: Sample>(&self, a: View<T>, c: View<T>, max: u32) -> Plane<T> {
        let motion = self.motion.resized(a.width(), a.height());
        Plane::from_fn(a.width(), a.height(), |x, y| {
            let [u, v] = motion.at(x, y);
            let sample = |plane: View<T>, time: f32| -> f32 {
                let (x, y) = ((x as f32 + time * u + 0.5) as usize, (y as f32 + time * v + 0.5) as usize);
                plane.at(x.min(plane.width() - 1), y.min(plane.height() - 1)).into()
            };
            let mixed = sample(a, -self.phase) * (1.0 - self.phase) + sample(c, 1.0 - self.phase) * self.phase;
            T::narrow(((mixed + 0.5) as u32).min(max))
        })
    }
}
