//! Anti-aliased shapes, drawn from their signed distances.

use std::f32::consts::TAU;

pub const WIDTH: usize = 640;
pub const HEIGHT: usize = 360;

const INK: u32 = 0x2b2033;

pub type Point = (f32, f32);

/// An outline that knows how far each point is from it.
pub enum Shape {
    /// A centre and two radii.
    Oval(Point, f32, f32),
    /// A polyline with round ends, and half its thickness.
    Stroke(Vec<Point>, f32),
    /// Corners, and the radius that rounds them outwards.
    Polygon(Vec<Point>, f32),
    /// Everything inside any of the parts.
    Union(Vec<Shape>),
}

impl Shape {
    pub fn disc(centre: Point, radius: f32) -> Self {
        Self::Oval(centre, radius, radius)
    }

    pub fn block((x, y): Point, width: f32, height: f32) -> Self {
        Self::Polygon(vec![(x, y), (x + width, y), (x + width, y + height), (x, y + height)], 0.5)
    }

    /// A stroke along a circle, between two angles given in turns.
    pub fn arc((x, y): Point, radius: f32, from: f32, to: f32, half_width: f32) -> Self {
        let angles = (0..=10).map(|step| TAU * (from + (to - from) * step as f32 / 10.0));
        Self::Stroke(angles.map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).collect(), half_width)
    }

    /// Negative inside.
    fn distance(&self, at: Point) -> f32 {
        match self {
            Self::Oval(centre, rx, ry) => {
                let (x, y) = ((at.0 - centre.0) / rx, (at.1 - centre.1) / ry);
                let reach = x.hypot(y).max(1e-3);
                (reach - 1.0) * reach / (x / rx).hypot(y / ry).max(1e-6)
            }
            Self::Stroke(points, half_width) => {
                points.windows(2).map(|ends| to_segment(at, ends[0], ends[1])).fold(f32::MAX, f32::min) - half_width
            }
            Self::Polygon(corners, rounding) => {
                let (mut nearest, mut inside) = (f32::MAX, false);
                for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    nearest = nearest.min(to_segment(at, a, b));
                    inside ^= (a.1 > at.1) != (b.1 > at.1) && at.0 < a.0 + (at.1 - a.1) / (b.1 - a.1) * (b.0 - a.0);
                }
                (if inside { -nearest } else { nearest }) - rounding
            }
            Self::Union(parts) => parts.iter().map(|part| part.distance(at)).fold(f32::MAX, f32::min),
        }
    }

    /// Points whose bounding box holds the shape.
    fn extremes(&self) -> Vec<Point> {
        let around = |(x, y): Point, rx: f32, ry: f32| [(x - rx, y - ry), (x + rx, y + ry)];
        match self {
            Self::Oval(centre, rx, ry) => around(*centre, *rx, *ry).to_vec(),
            Self::Stroke(points, radius) | Self::Polygon(points, radius) => {
                points.iter().flat_map(|&point| around(point, *radius, *radius)).collect()
            }
            Self::Union(parts) => parts.iter().flat_map(Self::extremes).collect(),
        }
    }
}

fn to_segment(at: Point, a: Point, b: Point) -> f32 {
    let (along, from_a) = ((b.0 - a.0, b.1 - a.1), (at.0 - a.0, at.1 - a.1));
    let length_squared = (along.0 * along.0 + along.1 * along.1).max(1e-6);
    let share = ((from_a.0 * along.0 + from_a.1 * along.1) / length_squared).clamp(0.0, 1.0);
    (from_a.0 - share * along.0).hypot(from_a.1 - share * along.1)
}

fn rgb(colour: u32) -> [f32; 3] {
    [16, 8, 0].map(|shift| f32::from((colour >> shift) as u8))
}

/// The colour `share` of the way from `from` to `to`.
pub fn mix(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// An RGB frame, and the placement of whatever is drawn next.
#[derive(Clone)]
pub struct Canvas {
    pub pixels: Vec<[f32; 3]>,
    origin: Point,
    scale: f32,
    angle: f32,
}

impl Canvas {
    /// A vertical gradient that reaches `horizon` two thirds of the way down.
    pub fn sky(top: u32, horizon: u32) -> Self {
        Self::from_fn(|_, y| mix(rgb(top), rgb(horizon), (1.5 * y as f32 / HEIGHT as f32).min(1.0)))
    }

    pub fn from_fn(pixel: impl Fn(usize, usize) -> [f32; 3]) -> Self {
        let pixels = (0..WIDTH * HEIGHT).map(|index| pixel(index % WIDTH, index / WIDTH)).collect();
        Self { pixels, origin: (0.0, 0.0), scale: 1.0, angle: 0.0 }
    }

    /// The pixel at a place, or the nearest one inside the frame.
    pub fn at(&self, x: isize, y: isize) -> [f32; 3] {
        self.pixels[y.clamp(0, HEIGHT as isize - 1) as usize * WIDTH + x.clamp(0, WIDTH as isize - 1) as usize]
    }

    /// Moves, scales and turns the shapes that follow.
    pub fn place(&mut self, origin: Point, scale: f32, angle: f32) {
        (self.origin, self.scale, self.angle) = (origin, scale, angle);
    }

    /// Flat colour with no outline.
    pub fn fill(&mut self, shape: Shape, colour: u32) {
        self.paint(&shape, 0.0, |_| rgb(colour));
    }

    /// A shape in the colour of the outlines.
    pub fn ink(&mut self, shape: Shape) {
        self.fill(shape, INK);
    }

    /// Flat colour inside a thin outline.
    pub fn scenery(&mut self, shape: Shape, colour: u32) {
        self.paint(&shape, 1.1, |_| rgb(colour));
    }

    /// A bold outline, and a hard shadow on the side away from the light.
    pub fn cel(&mut self, shape: Shape, colour: u32) {
        let shadow = mix(rgb(colour), rgb(0x5a2d6e), 0.25);
        self.paint(&shape, 2.0, |(x, y)| {
            mix(rgb(colour), shadow, (shape.distance((x - 3.0, y + 5.0)) + 0.5).clamp(0.0, 1.0))
        });
    }

    fn paint(&mut self, shape: &Shape, outline: f32, colour: impl Fn(Point) -> [f32; 3]) {
        let (origin, scale, (sin, cos)) = (self.origin, self.scale, self.angle.sin_cos());
        let (low, high) = bounds(shape.extremes());
        let corners = [low, (high.0, low.1), high, (low.0, high.1)]
            .map(|(x, y)| (origin.0 + scale * (x * cos - y * sin), origin.1 + scale * (x * sin + y * cos)));
        let (low, high) = bounds(corners);
        for y in (low.1 - 4.0) as usize..((high.1 + 4.0) as usize).min(HEIGHT) {
            for x in (low.0 - 4.0) as usize..((high.0 + 4.0) as usize).min(WIDTH) {
                let (dx, dy) = ((x as f32 - origin.0) / scale, (y as f32 - origin.1) / scale);
                let local = (dx * cos + dy * sin, dy * cos - dx * sin);
                let distance = shape.distance(local) * scale;
                let cover = |grown: f32| (0.5 + grown - distance).clamp(0.0, 1.0);
                if cover(outline / 2.0) > 0.0 {
                    let inside = if outline > 0.0 { cover(-outline / 2.0) } else { 1.0 };
                    let pixel = &mut self.pixels[y * WIDTH + x];
                    *pixel = mix(*pixel, mix(rgb(INK), colour(local), inside), cover(outline / 2.0));
                }
            }
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.pixels.iter().flatten().map(|value| value.round() as u8).collect()
    }
}

fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    points.into_iter().fold(((f32::MAX, f32::MAX), (f32::MIN, f32::MIN)), |(low, high), (x, y)| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    })
}
