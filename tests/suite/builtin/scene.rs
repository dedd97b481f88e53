//! Pairs of pictures whose true motion is known. The benchmarks use them too.
#![allow(dead_code)]

use tweenpick::vision::flow::Flow;
use tweenpick::vision::{Plane, filter};

/// A seeded stream of numbers.
pub struct Dice(pub u64);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}

/// Overlapping discs of every size, which have the statistics of a photograph ("dead leaves").
pub fn leaves(dice: &mut Dice) -> Plane<u8> {
    const SIDE: usize = 384;
    let mut plane = Plane::filled(SIDE, SIDE, 128);
    for _ in 0..4000 {
        let radius = 2.0 / dice.between(0.001, 1.0).powf(0.65);
        let (x, y, grey) = (dice.between(0.0, SIDE as f32), dice.between(0.0, SIDE as f32), dice.between(40.0, 215.0));
        for row in (y - radius) as usize..SIDE.min((y + radius) as usize + 1) {
            let half = (radius * radius - (row as f32 - y).powi(2)).max(0.0).sqrt();
            plane.row_mut(row)[(x - half) as usize..SIDE.min((x + half) as usize)].fill(grey as u8);
        }
    }
    filter::soften(plane.view())
}

/// A textured ellipse that drifts, turns and grows steadily.
pub struct Layer {
    pub texture: Plane<u8>,
    pub centre: [f32; 2],
    pub radii: [f32; 2],
    pub shift: [f32; 2],
    /// How much of a point's offset from the centre is added to its motion, and how much of that offset's normal.
    pub twist: [f32; 2],
}

impl Layer {
    /// A layer that fills any picture and only drifts.
    pub fn pan(texture: Plane<u8>, shift: [f32; 2]) -> Self {
        Self { texture, centre: [0.0; 2], radii: [f32::INFINITY; 2], shift, twist: [0.0; 2] }
    }

    /// The point of the layer, from its centre, that lies at (`x`, `y`) at `time`.
    fn point(&self, x: f32, y: f32, time: f32) -> Option<[f32; 2]> {
        let (x, y) = (x - self.centre[0] - time * self.shift[0], y - self.centre[1] - time * self.shift[1]);
        let (a, b) = (1.0 + time * self.twist[0], time * self.twist[1]);
        let point = [(a * x + b * y) / (a * a + b * b), (a * y - b * x) / (a * a + b * b)];
        ((point[0] / self.radii[0]).powi(2) + (point[1] / self.radii[1]).powi(2) <= 1.0).then_some(point)
    }

    fn grey(&self, [x, y]: [f32; 2]) -> f32 {
        let mirror = |position: f32, length: usize| {
            let last = length as f32 - 1.001;
            last - ((position + last / 2.0).rem_euclid(2.0 * last) - last).abs()
        };
        let (x, y) = (mirror(x, self.texture.width()), mirror(y, self.texture.height()));
        let at = |right: usize, down: usize| f32::from(self.texture.at(x as usize + right, y as usize + down));
        let row = |down| at(0, down) + (at(1, down) - at(0, down)) * x.fract();
        row(0) + (row(1) - row(0)) * y.fract()
    }
}

/// Layers from back to front. The first must fill the picture.
pub struct Scene {
    pub width: usize,
    pub height: usize,
    pub layers: Vec<Layer>,
}

impl Scene {
    /// A moving background under `objects` objects, none much faster than `speed` pixels.
    pub fn random(
        [width, height]: [usize; 2],
        objects: usize,
        speed: f32,
        dice: &mut Dice,
        mut texture: impl FnMut(&mut Dice) -> Plane<u8>,
    ) -> Self {
        let layers = (0..=objects).map(|index| {
            let (size, pace) = if index == 0 { (f32::MAX / 4.0, speed / 2.0) } else { (height as f32, speed) };
            Layer {
                texture: texture(dice),
                centre: [width, height].map(|length| dice.between(0.1, 0.9) * length as f32),
                radii: [(); 2].map(|()| dice.between(0.06, 0.3) * size),
                shift: [(); 2].map(|()| dice.between(-pace, pace)),
                twist: [(); 2].map(|()| dice.between(-pace, pace) / height as f32),
            }
        });
        Self { width, height, layers: layers.collect() }
    }

    fn top(&self, x: usize, y: usize, time: f32) -> (&Layer, [f32; 2]) {
        self.layers.iter().rev().find_map(|layer| Some((layer, layer.point(x as f32, y as f32, time)?))).unwrap()
    }

    /// The picture at `time`, with uniform noise of up to `noise` grey levels.
    pub fn picture(&self, time: f32, noise: f32) -> Plane<u8> {
        let mut dice = Dice(time.to_bits().into());
        Plane::from_fn(self.width, self.height, |x, y| {
            let (layer, point) = self.top(x, y, time);
            (layer.grey(point) + dice.between(-noise, noise)).round() as u8
        })
    }

    /// The true flow from time 0 to time 1.
    pub fn flow(&self) -> Flow {
        let motion = Plane::from_fn(self.width, self.height, |x, y| {
            let (Layer { shift, twist: [a, b], .. }, [x, y]) = self.top(x, y, 0.0);
            [shift[0] + a * x - b * y, shift[1] + a * y + b * x]
        });
        Flow { x: motion.view().map(|[x, _]| x), y: motion.view().map(|[_, y]| y) }
    }
}

/// The mean distance between two flows, in the pixels of `truth`.
pub fn endpoint_error(found: &Flow, truth: &Flow) -> f32 {
    let found = found.resized(truth.width(), truth.height());
    let errors = Plane::from_fn(truth.width(), truth.height(), |x, y| {
        let ([a, b], [c, d]) = (found.at(x, y), truth.at(x, y));
        f64::from((a - c).hypot(b - d))
    });
    (errors.data().iter().sum::<f64>() / errors.data().len() as f64) as f32
}
