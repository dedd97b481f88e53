//! Accuracy and time of the flow search on scenes of known motion.
//!
//! `cargo bench --bench flow [-- TEXTURE.png...]`. The scenes are left on disk for `flow_opencv.py`.

#[path = "../tests/suite/builtin/scene.rs"]
mod scene;

use std::path::Path;
use std::time::{Duration, Instant};

use scene::{Dice, Scene, endpoint_error, leaves};
use tweenpick::vision::flow::{Preset, Search};
use tweenpick::vision::{Plane, Pyramid};

const SIZE: [usize; 2] = [480, 270];
const SPEEDS: [f32; 3] = [3.0, 10.0, 30.0];
const SCENES_PER_SPEED: usize = 8;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut textures = Vec::new();
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let image = image::open(path)?.into_luma8();
        textures.push(Plane::from_vec(image.width() as usize, image.height() as usize, image.into_raw()));
    }
    let texture = |dice: &mut Dice| match textures.len() {
        0 => leaves(dice),
        count => textures[dice.between(0.0, count as f32) as usize].clone(),
    };

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("flow");
    std::fs::create_dir_all(&folder)?;
    let mut dice = Dice(1);
    let mut cases = Vec::new();
    for index in 0..SPEEDS.len() * SCENES_PER_SPEED {
        let scene = Scene::random(SIZE, 4, SPEEDS[index / SCENES_PER_SPEED], &mut dice, texture);
        let (from, to, truth) = (scene.picture(0.0, 2.0), scene.picture(1.0, 2.0), scene.flow());
        let [x, y] = [&truth.x, &truth.y].map(|plane| bytemuck::cast_slice(plane.data()));
        std::fs::write(folder.join(format!("{index:02}.bin")), [from.data(), to.data(), x, y].concat())?;
        cases.push((from, to, truth));
    }

    println!("{:20}{:>8}{:>8}{:>8}{:>8}{:>8}", "search", "slow", "medium", "fast", "error", "ms");
    for level in [2, 1, 0] {
        for preset in [Preset::Fast, Preset::Balanced, Preset::Thorough] {
            let (mut errors, mut time) = (Vec::new(), Duration::ZERO);
            for (from, to, truth) in &cases {
                // Like OpenCV's call, this includes the pyramids and a flow at full size.
                let run = || {
                    let start = Instant::now();
                    let [from, to] = [from, to].map(|plane| Pyramid::new(plane.view(), level));
                    let flow = Search { preset, level }.between(&from, &to);
                    let flow = if level == 0 { flow } else { flow.resized(SIZE[0], SIZE[1]) };
                    (start.elapsed(), flow)
                };
                let (best, flow) = (0..3).map(|_| run()).min_by_key(|run| run.0).expect("it ran");
                errors.push(endpoint_error(&flow, truth));
                time += best;
            }
            print!("{:20}", format!("{preset:?}, level {level}"));
            for errors in errors.chunks(SCENES_PER_SPEED).chain([&errors[..]]) {
                print!("{:8.3}", errors.iter().sum::<f32>() / errors.len() as f32);
            }
            println!("{:8.2}", time.as_secs_f64() * 1e3 / cases.len() as f64);
        }
    }
    Ok(())
}
