//! The two shots, as a function of time. Time is counted in source frames.

use crate::canvas::Canvas;
use crate::canvas::Shape::{self, Oval, Polygon, Stroke, Union};
use crate::cast::{self, Pose};

pub const SOURCE_FRAMES: usize = 48;
/// The slot between the two shots.
pub const CUT: usize = 27;
/// The fox stops and nothing moves.
const HOLD: f32 = 16.0;
/// Only the fox's mouth moves.
const SPEECH: f32 = 20.0;
/// The fox waves and the bird leaves.
const FAREWELL: f32 = 22.0;

/// The true picture at `time`, with or without the bird.
pub fn frame(time: f32, with_bird: bool) -> Canvas {
    let second_shot = (CUT + 1) as f32;
    if time < second_shot { village(time.min(CUT as f32), with_bird) } else { harbour(time - second_shot, with_bird) }
}

/// A fixed number from 0 to 1 for each `index` and `purpose`, so that no two houses are alike.
fn chance(index: i32, purpose: u8) -> f32 {
    (xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), purpose.into()) >> 48) as f32 / 65536.0
}

fn one_of(colours: &[u32], index: i32, purpose: u8) -> u32 {
    colours[(chance(index, purpose) * colours.len() as f32) as usize]
}

/// Calls `draw` for each thing in view of a row that is `spacing` apart and has slid left by `pan`.
fn row(canvas: &mut Canvas, pan: f32, spacing: f32, y: f32, draw: impl Fn(&mut Canvas, i32)) {
    for index in ((pan - 250.0) / spacing) as i32..=((pan + 890.0) / spacing) as i32 {
        canvas.place(((index as f32 + 0.3 * chance(index, y as u8)) * spacing - pan, y), 1.0, 0.0);
        draw(canvas, index);
    }
    canvas.place((0.0, 0.0), 1.0, 0.0);
}

fn clouds(canvas: &mut Canvas, pan: f32, colour: u32) {
    row(canvas, pan, 170.0, 36.0, |canvas, index| {
        let y = 44.0 * chance(index, 1);
        let puff = |step: i32| {
            let radius = 19.0 - 4.0 * step.abs() as f32 + 5.0 * chance(5 * index + step, 2);
            Shape::disc((17.0 * step as f32, y + 10.0 - radius), radius)
        };
        canvas.fill(
            Union((-2..=2).map(puff).chain([Stroke(vec![(-50.0, y + 5.0), (52.0, y + 5.0)], 6.0)]).collect()),
            colour,
        );
    });
}

fn house(canvas: &mut Canvas, index: i32, glass: u32) {
    let (width, floors) = (58.0 + 22.0 * chance(index, 3), 2 + (2.0 * chance(index, 4)) as i32);
    let (eaves, ridge) = (-27.0 * floors as f32 - 4.0, 20.0 + 14.0 * chance(index, 5));
    canvas.scenery(Shape::block((width * 0.68, eaves - ridge), 9.0, ridge), 0xa8766a);
    let wall = one_of(&[0xfdeccd, 0xf7c9b8, 0xcfe3ee, 0xf6dd8f, 0xe0d3f0], index, 6);
    canvas.scenery(Shape::block((0.0, eaves), width, -eaves), wall);
    let roof = vec![(-6.0, eaves), (width * 0.25, eaves - ridge), (width * 0.6, eaves - ridge), (width + 6.0, eaves)];
    canvas.scenery(Polygon(roof, 1.0), one_of(&[0xc9564b, 0x5b6fa8, 0x8c5a7c, 0x4c8a86], index, 7));
    for opening in 0..3 * floors {
        let (x, y) = (6.0 + (opening % 3) as f32 * (width - 23.0) / 2.0, -24.0 - 27.0 * (opening / 3) as f32);
        if opening == index.rem_euclid(3) {
            canvas.scenery(Shape::block((x - 1.0, y + 2.0), 13.0, 22.0), 0x8a5a44);
        } else if chance(16 * index + opening, 8) < 0.8 {
            canvas.scenery(Shape::block((x, y), 11.0, 14.0), glass);
            canvas.ink(Stroke(vec![(x, y + 6.0), (x + 11.0, y + 6.0)], 0.5));
        }
    }
}

fn tree(canvas: &mut Canvas, index: i32) {
    let top = -52.0 - 22.0 * chance(index, 9);
    canvas.scenery(Polygon(vec![(-5.0, 0.0), (-2.0, top), (2.0, top), (5.0, 0.0)], 1.0), 0x8a5a44);
    let scatter = |leaf: i32, reach: f32| {
        let angle = 2.4 * leaf as f32 + index as f32;
        (reach * angle.cos(), top + 0.8 * reach * angle.sin())
    };
    let crown = (0..8).map(|leaf| Shape::disc(scatter(leaf, 17.0), 12.0 + 5.0 * chance(8 * index + leaf, 10)));
    canvas.cel(Union(crown.collect()), one_of(&[0x62b857, 0x8ccb5e, 0xf5a9c4], index, 11));
    for fruit in 0..5 {
        canvas.scenery(Shape::disc(scatter(fruit, 7.0 + 3.5 * fruit as f32), 2.6), 0xf04e4e);
    }
}

fn village(time: f32, with_bird: bool) -> Canvas {
    let (walked, waved) = (time.min(HOLD), (time - FAREWELL).max(0.0));
    let pan = 9.0 * walked;
    let mut canvas = Canvas::sky(0x62b6f0, 0xe3f5fb);
    clouds(&mut canvas, 0.2 * pan, 0xffffff);
    row(&mut canvas, 0.4 * pan, 190.0, 230.0, |canvas, index| {
        let peak = -120.0 - 50.0 * chance(index, 12);
        canvas.fill(
            Polygon(vec![(-170.0, 0.0), (0.0, peak), (170.0, 0.0)], 3.0),
            one_of(&[0x8fa9d6, 0x9db8de], index, 13),
        );
        let snow = [(0.0, 1.0), (34.0, 0.8), (15.0, 0.84), (4.0, 0.76), (-12.0, 0.84), (-34.0, 0.8)];
        canvas.fill(Polygon(snow.map(|(x, height)| (x, height * peak)).to_vec(), 3.0), 0xf4f8ff);
    });
    canvas.scenery(Shape::block((-9.0, 222.0), 660.0, 150.0), 0x93cf6b);
    row(&mut canvas, pan, 112.0, 238.0, |canvas, index| house(canvas, index, 0x8fd3ef));
    row(&mut canvas, pan, 168.0, 256.0, tree);
    canvas.scenery(Shape::block((-9.0, 258.0), 660.0, 4.0), 0xe8d9c0);
    row(&mut canvas, pan, 27.0, 274.0, |canvas, index| {
        let top = -22.0 - 7.0 * chance(index, 14);
        canvas.scenery(Polygon(vec![(0.0, 0.0), (0.0, top), (3.5, top - 5.0), (7.0, top), (7.0, 0.0)], 0.5), 0xfffaf0);
    });
    canvas.scenery(Shape::block((-9.0, 284.0), 660.0, 46.0), 0xecd3a0);
    row(&mut canvas, pan, 23.0, 291.0, |canvas, index| {
        canvas.scenery(Oval((0.0, 32.0 * chance(index, 15)), 3.0 + 5.0 * chance(index, 16), 2.6), 0xcdb48a);
    });
    row(&mut canvas, pan, 31.0, 340.0, |canvas, index| {
        let y = 11.0 * chance(index, 17);
        canvas.fill(Stroke(vec![(-5.0, y + 6.0), (0.0, y + 12.0), (0.0, y)], 0.9), 0x3d8a4a);
        let petals = (0..5).map(|petal| (1.257 * petal as f32).sin_cos());
        let petals = petals.map(|(sin, cos)| Shape::disc((3.6 * cos, y + 3.6 * sin), 2.8));
        canvas.scenery(Union(petals.collect()), one_of(&[0xffffff, 0xff9ec2, 0xb9a4ff], index, 18));
        canvas.fill(Shape::disc((0.0, y), 2.0), 0xffc83d);
    });

    let step = (walked * std::f32::consts::TAU / HOLD * 1.5).sin();
    let x = 170.0 + 7.0 * walked;
    canvas.fill(Oval((x, 315.0), 38.0, 6.0), 0xc9ac7c);
    canvas.place((x, 269.0 + 5.0 * step * step), 1.1, 0.04 * step);
    let mouth = (time - SPEECH).clamp(0.0, 2.0) / 2.0;
    let pose = Pose { stride: 0.65 * step, wave: 0.38 * waved, sway: 0.5 * step + 0.6 * (0.6 * waved).sin(), mouth };
    cast::fox(&mut canvas, &pose);
    if with_bird {
        // It lands on the fence as the fox stops.
        let to_go = 1.0 - walked / HOLD;
        canvas.place((450.0 - 130.0 * to_go + 17.0 * waved, 232.0 - 190.0 * to_go - 20.0 * waved), 1.0, 0.0);
        cast::bird(&mut canvas, (0.8 * (walked - HOLD + waved)).sin());
    }
    canvas
}

fn harbour(time: f32, with_bird: bool) -> Canvas {
    let pan = 4.0 * time;
    let mut canvas = Canvas::sky(0x2a2466, 0xff9a6b);
    row(&mut canvas, 0.3 * pan, 19.0, 6.0, |canvas, index| {
        canvas.fill(Shape::disc((0.0, 110.0 * chance(index, 19)), 0.8 + chance(index, 20)), 0xfff6d6);
    });
    canvas.fill(Shape::disc((520.0 - 0.3 * pan, 92.0), 30.0), 0xfff0b8);
    clouds(&mut canvas, 0.5 * pan + 900.0, 0xb573a6);
    row(&mut canvas, pan, 150.0, 215.0, |canvas, index| {
        canvas.fill(Oval((0.0, 0.0), 130.0, 50.0 + 40.0 * chance(index, 21)), one_of(&[0x5c4685, 0x6b4f8f], index, 22));
    });
    row(&mut canvas, pan + 4000.0, 104.0, 214.0, |canvas, index| house(canvas, index, 0xffd95e));
    canvas.scenery(Shape::block((-9.0, 226.0), 660.0, 150.0), 0x2f4a8c);
    canvas.scenery(Shape::block((-9.0, 213.0), 660.0, 15.0), 0x7d7391);
    row(&mut canvas, pan, 24.0, 213.0, |canvas, index| {
        canvas.scenery(Shape::block((0.0, 7.0 * chance(index, 23).round()), 15.0, 7.0), 0x9c91ad);
    });
    row(&mut canvas, 1.5 * pan, 9.0, 236.0, |canvas, index| {
        let (y, length) = (120.0 * chance(index, 24), 8.0 + 26.0 * chance(index, 25));
        canvas.fill(Stroke(vec![(0.0, y), (length, y)], 1.2), one_of(&[0x5877bd, 0x5877bd, 0xffc27a], index, 26));
    });

    let swell = (0.45 * time).sin();
    canvas.place((170.0 + 9.0 * time, 285.0 + 5.0 * swell), 1.25, 0.06 * (0.45 * time).cos());
    canvas.cel(Stroke(vec![(72.0, 0.0), (72.0, -84.0), (92.0, -84.0)], 2.5), 0x8a5a44);
    canvas.cel(Oval((92.0, -68.0), 10.0, 13.0), 0xffe066);
    cast::fox(&mut canvas, &Pose { stride: 0.0, wave: 1.3 + 0.6 * (0.6 * time).sin(), sway: swell, mouth: 0.6 });
    canvas.cel(Polygon(vec![(-92.0, -2.0), (108.0, -8.0), (76.0, 40.0), (-70.0, 40.0)], 4.0), 0xd9534f);
    canvas.cel(Stroke(vec![(-94.0, -2.0), (110.0, -8.0)], 4.5), 0xfff4e0);
    for x in [-44.0, 2.0, 48.0] {
        canvas.cel(Shape::disc((x, 19.0), 7.5), 0x8fd3ef);
    }
    if with_bird {
        canvas.place((90.0 + 24.0 * time, 62.0 + 18.0 * (0.4 * time).sin()), 1.1, 0.2 * (0.4 * time).cos());
        cast::bird(&mut canvas, (0.8 * time).sin());
    }
    canvas
}
