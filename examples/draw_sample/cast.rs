//! The fox and the bird.

use crate::canvas::Shape::{self, Oval, Polygon, Stroke, Union};
use crate::canvas::{Canvas, Point};

const FUR: u32 = 0xf58a3c;
const CREAM: u32 = 0xfff4e0;
const PAWS: u32 = 0x7a4638;
const SCARF: u32 = 0x1fb5a8;

/// How the fox stands. Angles are in radians.
pub struct Pose {
    /// The swing of the legs and arms.
    pub stride: f32,
    /// How far the near arm is raised.
    pub wave: f32,
    /// The swing of the tail and the scarf.
    pub sway: f32,
    /// From 0, shut, to 1.
    pub mouth: f32,
}

fn limb(from: Point, length: f32, angle: f32) -> Shape {
    Stroke(vec![from, (from.0 + length * angle.sin(), from.1 + length * angle.cos())], 6.5)
}

/// Draws the fox with its hips at the canvas's placement.
pub fn fox(canvas: &mut Canvas, pose: &Pose) {
    let tip = (-66.0, -34.0 + 22.0 * pose.sway);
    let middle = (-46.0, -10.0 + 10.0 * pose.sway);
    canvas.cel(Union(vec![Stroke(vec![(-14.0, -2.0), middle], 9.0), Stroke(vec![middle, tip], 15.0)]), FUR);
    canvas.cel(
        Polygon(vec![(tip.0 - 7.0, tip.1 + 5.0), (tip.0 + 8.0, tip.1 - 5.0), (tip.0 - 13.0, tip.1 - 17.0)], 6.0),
        CREAM,
    );
    canvas.cel(limb((12.0, -36.0), 26.0, 0.5 + pose.stride), PAWS);
    canvas.cel(limb((8.0, 6.0), 28.0, -pose.stride), PAWS);
    canvas.cel(limb((-8.0, 6.0), 28.0, pose.stride), PAWS);
    canvas.cel(Oval((0.0, -18.0), 25.0, 33.0), FUR);
    canvas.fill(Oval((6.0, -14.0), 14.0, 21.0), CREAM);
    let loose_end = (-48.0, -46.0 - 12.0 * pose.sway);
    canvas.cel(
        Polygon(vec![(-14.0, -47.0), (loose_end.0, loose_end.1 - 7.0), (loose_end.0 + 3.0, loose_end.1 + 6.0)], 2.0),
        SCARF,
    );
    canvas.cel(Stroke(vec![(-17.0, -45.0), (2.0, -41.0), (19.0, -45.0)], 6.5), SCARF);
    head(canvas, pose.mouth);
    canvas.cel(limb((-14.0, -30.0), 27.0, -0.3 - pose.stride - pose.wave), PAWS);
}

fn head(canvas: &mut Canvas, mouth: f32) {
    for side in [-1.0, 1.0] {
        let x = |offset: f32| 4.0 + side * offset;
        canvas.cel(Polygon(vec![(x(9.0), -104.0), (x(33.0), -131.0), (x(35.0), -92.0)], 3.0), FUR);
        canvas.fill(Polygon(vec![(x(20.0), -105.0), (x(30.0), -119.0), (x(31.0), -100.0)], 1.0), PAWS);
    }
    let cheeks = Polygon(vec![(-43.0, -67.0), (-26.0, -92.0), (34.0, -92.0), (51.0, -67.0), (6.0, -52.0)], 2.0);
    canvas.cel(Union(vec![Oval((4.0, -79.0), 38.0, 31.0), cheeks]), FUR);
    canvas.fill(Oval((9.0, -64.0), 25.0, 13.5), CREAM);
    for x in [-8.0, 24.0] {
        canvas.scenery(Oval((x, -83.0), 8.0, 10.5), 0xffffff);
        canvas.fill(Oval((x + 1.5, -82.5), 5.6, 8.2), 0x2f7d5b);
        canvas.ink(Oval((x + 2.0, -82.0), 3.2, 5.2));
        canvas.fill(Shape::disc((x - 0.5, -86.5), 2.4), 0xffffff);
        canvas.ink(Shape::arc((x, -87.0), 12.0, 0.66, 0.84, 1.0));
    }
    canvas.ink(Oval((10.0, -71.0), 4.5, 3.2));
    if mouth > 0.0 {
        canvas.scenery(Oval((10.0, -63.0 + 3.5 * mouth), 4.0 + 4.0 * mouth, 1.0 + 6.0 * mouth), 0xb8324f);
    }
    for x in [4.5, 15.5] {
        canvas.ink(Shape::arc((x, -68.5), 5.5, 0.04, 0.44, 0.9));
    }
}

/// Draws the bird at the canvas's placement. `flap` runs from -1 to 1.
pub fn bird(canvas: &mut Canvas, flap: f32) {
    canvas.cel(Polygon(vec![(-14.0, 0.0), (-38.0, -9.0), (-32.0, 2.0), (-37.0, 10.0)], 1.5), 0x3566c9);
    canvas.scenery(Polygon(vec![(25.0, -13.0), (38.0, -7.0), (25.0, -3.0)], 0.8), 0xffc83d);
    canvas.cel(Union(vec![Oval((0.0, 2.0), 21.0, 14.0), Shape::disc((16.0, -8.0), 12.0)]), 0x5c9dff);
    canvas.fill(Oval((7.0, 7.0), 10.0, 6.0), CREAM);
    canvas.cel(Polygon(vec![(5.0, -2.0), (-10.0, 0.0), (-19.0, -6.0 - 24.0 * flap)], 3.0), 0x3f7be8);
    canvas.scenery(Shape::disc((19.0, -10.0), 4.2), 0xffffff);
    canvas.ink(Shape::disc((20.0, -10.0), 2.3));
}
