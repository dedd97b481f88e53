use tweenpick::interpolate::{Inbetweener, Prepared};
use tweenpick::vision::{PictureBuf, Plane, filter};

use super::scene::{Dice, Layer, Scene, leaves};
use crate::support::{pictures, sample};

fn inbetweener(a: &PictureBuf, c: &PictureBuf, guided: bool) -> Inbetweener {
    let prepared = [a, c].map(|frame| Prepared::with_guidance(frame.picture(), guided));
    Inbetweener::new(&prepared[0], &prepared[1])
}

/// The inbetween at `phase` of the pictures that `draw` gives for the times 0 and 1.
fn between(draw: impl Fn(f32) -> Plane<u8>, phase: f32, guided: bool) -> Plane<u8> {
    let [a, c] = [0.0, 1.0].map(|time| PictureBuf::grey(draw(time)));
    inbetweener(&a, &c, guided).at(phase).apply(a.luma.view(), c.luma.view(), 255)
}

/// The mean absolute difference over the pixels that `counts`.
fn error_where(made: &Plane<u8>, truth: &Plane<u8>, counts: impl Fn(usize, usize) -> bool) -> f32 {
    let pixels = (0..made.height()).flat_map(|y| (0..made.width()).map(move |x| (x, y)));
    let errors: Vec<_> =
        pixels.filter(|&(x, y)| counts(x, y)).map(|(x, y)| made.at(x, y).abs_diff(truth.at(x, y))).collect();
    errors.iter().map(|&error| f32::from(error)).sum::<f32>() / errors.len() as f32
}

fn error(made: &Plane<u8>, truth: &Plane<u8>) -> f32 {
    error_where(made, truth, |_, _| true)
}

fn pan(width: usize, height: usize, shift: [f32; 2]) -> Scene {
    Scene { width, height, layers: vec![Layer::pan(leaves(&mut Dice(1)), shift)] }
}

#[test]
fn a_pan_is_right_at_every_phase_and_up_to_the_edges() {
    let scene = pan(320, 180, [20.0, 0.0]);
    for (phase, limit) in [(0.0, 0.0), (0.1, 0.3), (0.25, 0.3), (0.5, 0.3), (0.8, 0.3), (1.0, 0.0)] {
        let (made, truth) = (between(|time| scene.picture(time, 0.0), phase, true), scene.picture(phase, 0.0));
        let errors = [error(&made, &truth), error_where(&made, &truth, |x, _| !(10..310).contains(&x)) / 10.0];
        assert!(errors.iter().all(|&error| error <= limit), "{phase}: {errors:?}");
    }
}

#[test]
fn a_large_picture_is_drawn_at_its_own_sharpness() {
    let scene = pan(1920, 1080, [14.0, -6.0]);
    let error = error(&between(|time| scene.picture(time, 0.0), 0.5, true), &scene.picture(0.5, 0.0));
    assert!(error < 0.5, "{error}");
}

#[test]
fn a_flat_shape_that_jumps_far_lands_rightly_only_with_guidance() {
    let draw = |time: f32| {
        let distance = |x: usize, y: usize| (x as f32 - 70.0 - 240.0 * time).hypot(y as f32 - 80.0 - 60.0 * time);
        Plane::from_fn(480, 270, |x, y| match distance(x, y) {
            ..14.0 => 110,
            ..16.0 => 20,
            _ => 210,
        })
    };
    let truth = draw(0.5);
    let [plain, guided] = [false, true].map(|guided| between(draw, 0.5, guided));
    let on_shape = |made| error_where(made, &truth, |x, y| truth.at(x, y) != 210);
    assert!(on_shape(&plain) > 80.0, "{}", on_shape(&plain));
    assert!(on_shape(&guided) < 5.0, "{}", on_shape(&guided));
    for (left, top) in [(54, 64), (294, 124)] {
        let ghost = error_where(&guided, &truth, |x, y| x.wrapping_sub(left) < 32 && y.wrapping_sub(top) < 32);
        assert!(ghost < 3.0, "{ghost} is left where the shape is in A or C");
    }
}

#[test]
fn a_moving_line_stays_one_whole_dark_stroke() {
    let draw = |time: f32| {
        Plane::from_fn(320, 180, |x, y| {
            let centre = 120.0 + 9.0 * time + (25.0 + 8.0 * time) * (y as f32 / 30.0).sin();
            (30.0 + 200.0 * ((x as f32 - centre).abs() - 0.8).clamp(0.0, 1.0)) as u8
        })
    };
    for row in between(draw, 0.5, true).view().rows() {
        assert_eq!(row.chunk_by(|a, b| (*a < 200) == (*b < 200)).count(), 3, "one stroke on paper");
        assert!(row.iter().any(|&grey| grey < 70), "{:?}", row.iter().min());
    }
}

#[test]
fn what_is_covered_or_uncovered_comes_from_the_frame_that_shows_it() {
    let mut scene = pan(320, 180, [0.0, 0.0]);
    scene.layers.push(Layer {
        centre: [140.0, 90.0],
        radii: [40.0, 50.0],
        ..Layer::pan(leaves(&mut Dice(2)), [32.0, 0.0])
    });
    let (made, truth) = (between(|time| scene.picture(time, 0.0), 0.5, true), scene.picture(0.5, 0.0));
    let blend = Plane::from_fn(320, 180, {
        let [a, c] = [0.0, 1.0].map(|time| scene.picture(time, 0.0));
        move |x, y| a.at(x, y).midpoint(c.at(x, y))
    });
    for strip in [102..114, 198..210] {
        let [made, blend] =
            [&made, &blend].map(|made| error_where(made, &truth, |x, y| strip.contains(&x) && (75..105).contains(&y)));
        assert!(made < blend / 3.0, "{strip:?}: {made} against {blend} for a double image");
    }
}

#[test]
fn a_subtitle_over_a_pan_stays_put() {
    // Letters of two stems and a bar at a height of their own.
    let ink = |x: usize, y: usize| {
        (60..260).contains(&x)
            && (140..156).contains(&y)
            && (x % 13 < 9 && (y - 140) / 2 == x / 13 * 5 % 8 || x % 13 < 2 || x % 39 / 2 == 4)
    };
    for (grey, shift) in [(235, [18.0, 0.0]), (235, [-6.0, 14.0]), (16, [10.0, 4.0])] {
        let scene = pan(320, 180, shift);
        let draw = |time: f32| {
            let picture = scene.picture(time, 1.0);
            Plane::from_fn(320, 180, |x, y| if ink(x, y) { grey } else { picture.at(x, y) })
        };
        let (made, truth) = (between(draw, 0.5, true), draw(0.5));
        let errors = [error_where(&made, &truth, ink), error_where(&made, &truth, |x, y| !ink(x, y))];
        assert!(errors[0] < 3.0 && errors[1] < 2.0, "{grey} over {shift:?}: {errors:?}");
    }
}

#[test]
fn nothing_leaks_into_the_bars_around_a_picture() {
    let scene = pan(320, 180, [14.0, -12.0]);
    let is_bar = |x: usize, y: usize| !(30..290).contains(&x) || !(20..160).contains(&y);
    let draw = |time: f32| {
        let picture = scene.picture(time, 0.0);
        Plane::from_fn(320, 180, |x, y| if is_bar(x, y) { 16 } else { picture.at(x, y) })
    };
    let (made, truth) = (between(draw, 0.5, true), draw(0.5));
    assert_eq!(error_where(&made, &truth, is_bar), 0.0);
    assert!(error(&made, &truth) < 1.5, "{}", error(&made, &truth));
}

#[test]
fn motion_is_followed_through_a_fade() {
    let scene = pan(320, 180, [16.0, 6.0]);
    for (gain, towards) in [(0.9, 16.0), (0.6, 16.0), (0.5, 235.0)] {
        for backward in [false, true] {
            let draw = |time: f32| {
                let time = if backward { 1.0 - time } else { time };
                let gain = 1.0 + (gain - 1.0) * time;
                scene.picture(time, 1.0).view().map(|grey| (towards + (f32::from(grey) - towards) * gain).round() as u8)
            };
            let (made, truth) = (between(draw, 0.5, true), draw(0.5));
            let errors = [error(&made, &truth), error_where(&made, &truth, |x, _| !(8..312).contains(&x))];
            assert!(errors[0] < 1.0 && errors[1] < 3.0, "{gain} towards {towards}: {errors:?}");
        }
    }
}

#[test]
fn a_picture_fades_in_from_black_without_moving() {
    let picture = pan(320, 180, [0.0; 2]).picture(0.0, 0.0);
    let draw = |time: f32| picture.view().map(|grey| (f32::from(grey) * time).round() as u8);
    let error = error(&between(draw, 0.5, true), &draw(0.5));
    assert!(error < 0.6, "{error}");
}

#[test]
fn deep_and_subsampled_planes_keep_their_precision_and_range() {
    let scene = pan(320, 180, [8.0, 0.0]);
    let [a, c] = [0.0, 1.0].map(|time| PictureBuf::grey(scene.picture(time, 0.0)));
    let warp = inbetweener(&a, &c, true).at(0.5);
    for (width, height) in [(320, 180), (160, 180), (160, 90), (80, 45)] {
        // Steps far finer than an 8-bit code, at the top of the range.
        let ramp = |time: f32| {
            Plane::from_fn(width, height, |x, _| {
                (64_000.0 + 3.0 * (x as f32 * 320.0 / width as f32 - 8.0 * time)) as u16
            })
        };
        let (made, truth) = (warp.apply(ramp(0.0).view(), ramp(1.0).view(), 65_535), ramp(0.5));
        assert!((width / 16..width * 15 / 16).all(|x| made.at(x, height / 2).abs_diff(truth.at(x, height / 2)) <= 1));
    }
    let bars = |first: usize| Plane::from_fn(320, 180, |x, _| if (x + first) % 10 < 5 { 0_u16 } else { 1023 });
    let made = inbetweener(&a, &c, true).at(0.3).apply(bars(8).view(), bars(0).view(), 1023);
    assert_eq!(made.data().iter().max(), Some(&1023), "overshoot is clipped to the largest code");
}

#[test]
fn any_size_works_and_flat_pictures_cross_fade() {
    for (width, height) in [(1, 1), (2, 1), (1, 50), (5, 5), (16, 16), (97, 65), (700, 2)] {
        let flat = between(|time| Plane::filled(width, height, 100 + (40.0 * time) as u8), 0.25, true);
        assert_eq!(flat, Plane::filled(width, height, 110));
        let noise = |time: f32| {
            let mut dice = Dice(time as u64);
            filter::soften(Plane::from_fn(width, height, |_, _| dice.between(100.0, 200.0) as u8).view())
        };
        assert!(between(noise, 0.5, true).data().iter().all(|grey| (90..210).contains(grey)), "{width}×{height}");
    }
}

#[test]
fn the_sample_is_far_nearer_the_truth_than_a_blend() {
    let truth = pictures(&sample("truth.mp4"));
    for slot in [4, 23, 36] {
        let [a, b, c] = [0, 1, 2].map(|index| &truth[2 * slot + index]);
        let warp = inbetweener(a, c, true).at(0.5);
        for [a, b, c] in [[a, b, c].map(|frame| &frame.luma), [a, b, c].map(|frame| &frame.chroma[1])] {
            let blend = Plane::from_fn(a.width(), a.height(), |x, y| a.at(x, y).midpoint(c.at(x, y)));
            let errors = [error(&warp.apply(a.view(), c.view(), 255), b), error(&blend, b)];
            assert!(errors[0] < 0.7 * errors[1], "slot {slot}: {errors:?}");
        }
    }
}

#[test]
fn unrelated_pictures_of_odd_shapes_stay_within_their_range() {
    let mut dice = Dice(9);
    let mut sizes = vec![[8192, 2], [3, 4500], [1283, 471]];
    sizes.extend((0..60).map(|_| [(); 2].map(|()| dice.between(1.0, 11.0).powi(2) as usize)));
    for [width, height] in sizes {
        let [a, c] = [(); 2].map(|()| {
            let (block, contrast) = (dice.between(1.0, 12.0) as usize, dice.between(0.0, 60.0));
            let greys = Plane::from_fn(width, height, |_, _| (128.0 + dice.between(-contrast, contrast)) as u8);
            let plane = Plane::from_fn(width, height, |x, y| greys.at(x / block, y / block));
            PictureBuf::from_rgb([plane.view(), greys.view(), plane.view()])
        });
        let made = inbetweener(&a, &c, true).at(dice.between(0.0, 1.0)).apply(a.luma.view(), c.luma.view(), 255);
        assert!(made.data().iter().all(|grey| (20..236).contains(grey)), "{width}×{height}");
    }
}
