use tweenpick::vision::flow::{Flow, Preset, Search};
use tweenpick::vision::{Plane, Pyramid};

use super::scene::{Dice, Layer, Scene, endpoint_error, leaves};

const PRESETS: [Preset; 3] = [Preset::Fast, Preset::Balanced, Preset::Thorough];
const SEARCH: Search = Search { preset: Preset::Balanced, level: 0 };

fn pyramids(scene: &Scene) -> [Pyramid; 2] {
    [0.0, 1.0].map(|time| Pyramid::new(scene.picture(time, 1.0).view(), 0))
}

fn pan(shift: [f32; 2]) -> Scene {
    Scene { width: 320, height: 180, layers: vec![Layer::pan(leaves(&mut Dice(1)), shift)] }
}

#[test]
fn a_pan_is_found_to_a_fraction_of_a_pixel() {
    for shift in [[0.0, 0.0], [0.4, -0.3], [-5.25, 2.5], [21.0, -9.5]] {
        let scene = pan(shift);
        let [from, to] = pyramids(&scene);
        for preset in PRESETS {
            for (level, limit) in [(0, 0.15), (1, 0.3)] {
                let error = endpoint_error(&Search { preset, level }.between(&from, &to), &scene.flow());
                assert!(error < limit, "{shift:?}, {preset:?}, level {level}: {error}");
            }
        }
    }
}

#[test]
fn objects_that_turn_and_cross_are_told_apart() {
    let scene = Scene::random([320, 180], 3, 8.0, &mut Dice(2), leaves);
    let [from, to] = pyramids(&scene);
    for preset in PRESETS {
        let error = endpoint_error(&Search { preset, level: 0 }.between(&from, &to), &scene.flow());
        assert!(error < 0.6, "{preset:?}: {error}");
    }
}

#[test]
fn a_change_of_brightness_is_not_motion() {
    let scene = pan([3.0, 1.0]);
    let brighter = scene.picture(1.0, 1.0).view().map(|grey| grey + 15);
    let flow = SEARCH.between(&pyramids(&scene)[0], &Pyramid::new(brighter.view(), 0));
    assert!(endpoint_error(&flow, &scene.flow()) < 0.4);
}

#[test]
fn a_rough_start_of_any_size_is_refined() {
    let scene = pan([30.0, 0.0]);
    let [from, to] = pyramids(&scene);
    let error = |start| endpoint_error(&SEARCH.refine(&from, &to, &Flow::uniform(80, 45, start), 1), &scene.flow());
    assert!(error([7.0, 0.3]) < 0.3);
    assert!(error([0.0, 0.0]) > 10.0, "two levels alone cannot reach that far");
}

#[test]
fn a_wrong_guide_is_ignored() {
    let scene = pan([2.0, 1.0]);
    let [from, to] = pyramids(&scene);
    let flow = SEARCH.guided(&from, &to, &Flow::uniform(320, 180, [-40.0, 12.0]));
    assert!(endpoint_error(&flow, &scene.flow()) < 0.15);
}

#[test]
fn warping_interpolates_and_repeats_the_edge() {
    let ramp = Plane::from_fn(19, 3, |x, y| (10 * x + 20 * y) as u8);
    let expected = Plane::from_fn(19, 3, |x, y| ((10 * x + 15).min(180) + (20 * y).saturating_sub(5)) as u8);
    assert_eq!(Flow::uniform(19, 3, [1.5, -0.25]).warp(ramp.view()), expected);
}

#[test]
fn a_sharp_warp_scales_the_flow_to_the_plane() {
    let plane = Plane::from_fn(40, 6, |x, y| (x * x * 30 + y) as u16);
    let expected = Plane::from_fn(40, 6, |x, y| f32::from(plane.at((x + 3).min(39), y.saturating_sub(1))));
    assert_eq!(Flow::uniform(20, 3, [1.5, -0.5]).warp_sharp(plane.view()), expected);
}

#[test]
fn coverage_is_empty_where_something_moved_away() {
    let flow = Flow { x: Plane::from_vec(6, 1, vec![0.0, 0.0, 1.5, 1.5, 0.0, 9.0]), y: Plane::filled(6, 1, 0.0) };
    assert_eq!(flow.coverage().data(), [1.0, 1.0, 0.0, 0.5, 2.0, 0.5]);
}

#[test]
fn any_size_gives_a_finite_flow_and_flat_pictures_stand_still() {
    for (width, height) in [(1, 1), (2, 1), (1, 50), (7, 9), (68, 68), (69, 3), (97, 65), (700, 2)] {
        let mut dice = Dice(3);
        let mut noise = || Pyramid::new(Plane::from_fn(width, height, |_, _| dice.between(0.0, 255.0) as u8).view(), 0);
        let (from, to, flat) = (noise(), noise(), Pyramid::new(Plane::filled(width, height, 77).view(), 0));
        for preset in PRESETS {
            let flow = Search { preset, level: 0 }.between(&from, &to);
            assert!(flow.x.data().iter().chain(flow.y.data()).all(|motion| motion.is_finite()));
            assert_eq!(flow.warp(flat.level(0)), flat.level(0).to_plane());
            assert_eq!(Search { preset, level: 0 }.between(&flat, &flat), Flow::uniform(width, height, [0.0; 2]));
        }
    }
}
