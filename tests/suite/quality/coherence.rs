//! Every kind of damage must lose to the true frame, and lose by more as it grows.

use tweenpick::score::{MELTED_BELOW, Metric, NEEDS_A_LOOK_BELOW};
use tweenpick::vision::{PictureBuf, Plane};

use super::damage::{blurred, erased, noisy, repainted, sharpened, torn, wobbly};
use super::{SOURCE, Slot, TRUTH, cropped, each_plane, mixed, scaled};

/// A fast pan with a walk, a wave on a fixed background, and a slow pan.
const SLOTS: [usize; 3] = [5, 24, 35];

#[track_caller]
fn assert_falling(values: &[f32], what: &str) {
    assert!(values.is_sorted_by(|better, worse| better > worse), "{what}: {values:?}");
}

#[track_caller]
fn each_step_loses<T: Copy>(what: &str, steps: &[T], spoil: impl Fn(&Slot, &PictureBuf, T) -> PictureBuf) {
    for index in SLOTS {
        let (slot, truth) = Slot::of_sample(index);
        let spoilt = steps.iter().map(|&step| slot.value(&spoil(&slot, truth, step)));
        let values: Vec<_> = std::iter::once(slot.value(truth)).chain(spoilt).collect();
        assert_falling(&values, &format!("{what} in slot {index}"));
    }
}

/// The centre of the square that holds the most detail.
fn busiest(picture: &PictureBuf) -> [usize; 2] {
    let luma = &picture.luma;
    let places =
        (60..luma.height() - 60).step_by(8).flat_map(|y| (60..luma.width() - 60).step_by(8).map(move |x| [x, y]));
    let detail = |&[x, y]: &[usize; 2]| {
        let rows = luma.view().crop(x - 8, y - 8, 16, 16).rows();
        rows.flat_map(|row| row.windows(2)).map(|pair| u32::from(pair[0].abs_diff(pair[1]))).sum::<u32>()
    };
    places.max_by_key(detail).unwrap()
}

#[test]
fn blur_loses() {
    each_step_loses("blur", &[0.7, 1.5, 3.0], |_, truth, sigma| blurred(truth, sigma));
}

#[test]
fn a_blend_loses() {
    each_step_loses("blend", &[0.4, 1.0], |slot, truth, share| {
        mixed(truth, &mixed(slot.ends[0], slot.ends[1], 0.5), share)
    });
}

#[test]
fn tears_and_wobble_lose() {
    each_step_loses("tear", &[2, 6, 20], |_, truth, shift| torn(truth, shift));
    each_step_loses("wobble", &[0.5, 1.0, 1.5, 2.0, 4.0], |_, truth, reach| wobbly(truth, reach));
}

#[test]
fn a_missing_object_loses() {
    each_step_loses("missing", &[16, 40, 100], |_, truth, side| erased(truth, busiest(truth), side));
}

#[test]
fn wrong_colour_and_brightness_lose() {
    each_step_loses("tint", &[3, 10], |_, truth, shift| {
        each_plane(truth, |index, plane| plane.view().map(|code| code + shift * u8::from(index == 2)))
    });
    each_step_loses("darkness", &[3.0, 10.0], |_, truth, shift| repainted(truth, |_, _, luma| luma - shift));
}

#[test]
fn noise_grain_and_sharpening_buy_nothing() {
    each_step_loses("noise", &[1.0, 3.0, 8.0], |_, truth, strength| noisy(truth, strength, 1));
    each_step_loses("grain", &[1.0, 3.0, 8.0], |_, truth, strength| noisy(truth, strength, 3));
    each_step_loses("sharpening", &[0.3, 1.0, 2.0], |_, truth, amount| sharpened(truth, amount));
    for index in SLOTS {
        let (slot, truth) = Slot::of_sample(index);
        let (soft, blend) = (blurred(truth, 1.5), mixed(slot.ends[0], slot.ends[1], 0.5));
        for (what, poor) in [("blur", &soft), ("blend", &blend)] {
            let values = [slot.value(poor), slot.value(&noisy(poor, 2.0, 1)), slot.value(&noisy(poor, 6.0, 1))];
            assert_falling(&values, &format!("noise on a {what} in slot {index}"));
        }
        assert_falling(&[slot.value(&blend), slot.value(&sharpened(&blend, 1.0))], "a sharpened blend");
        assert!([1.0, 3.0].iter().all(|&amount| slot.value(&sharpened(&soft, amount)) < slot.value(truth)));
    }
}

#[test]
fn the_right_moment_wins_at_any_phase() {
    for first in [8, 64] {
        let slot = Slot::new(&TRUTH[first], &TRUTH[first + 6]);
        for right in 1..6 {
            let values = [0, 1, 2, 3, 4, 5, 6].map(|at| slot.scored(&TRUTH[first + at], right as f32 / 6.0).score);
            let moving: Vec<_> = values[1..6].iter().map(|score| score.value).collect();
            let earlier: Vec<_> = moving[..right].iter().rev().copied().collect();
            assert_falling(&earlier, "too early");
            assert_falling(&moving[right - 1..], "too late");
            assert!(values[0].value.max(values[6].value) < values[right].value && !values[right].frozen);
        }
    }
}

#[test]
fn an_eased_drawing_beats_a_ghost_on_time() {
    let slot = Slot::new(&TRUTH[64], &TRUTH[69]);
    assert!(slot.value(&TRUTH[66]) > slot.value(&mixed(&TRUTH[65], &TRUTH[68], 0.5)));
}

#[test]
fn a_freeze_is_named_under_every_metric_and_loses_under_coherence() {
    // In slot 20 only the mouth moves.
    for (index, metric) in [5, 20, 24, 35].into_iter().flat_map(|index| Metric::ALL.map(|metric| (index, metric))) {
        let slot = Slot::under(metric, [&SOURCE[index], &SOURCE[index + 1]]);
        // The true video's copies of A and C have been through another encode.
        let [a, truth, c] = [0, 1, 2].map(|at| slot.scored(&TRUTH[2 * index + at], 0.5).score);
        assert_eq!([a.frozen, truth.frozen, c.frozen], [true, false, true], "slot {index}");
        if metric == Metric::Coherence {
            assert!(a.value.max(c.value).max(slot.value(&SOURCE[index])) < truth.value, "slot {index}");
        }
    }
}

#[test]
fn the_scale_is_the_same_at_any_resolution() {
    let frames = [&SOURCE[5], &TRUTH[11], &mixed(&SOURCE[5], &SOURCE[6], 0.5), &SOURCE[6]];
    let [small, large] = [(1280, 720), (1920, 1080)].map(|(width, height)| {
        let [a, truth, blend, c] = frames.map(|frame| scaled(frame, width, height));
        [truth, blend].map(|b| Slot::new(&a, &c).value(&b))
    });
    assert!(small.iter().zip(large).all(|(small, large)| (small - large).abs() < 5.0), "{small:?} {large:?}");
    assert!(large[0] > 75.0 && large[1] < NEEDS_A_LOOK_BELOW, "{large:?}");
    assert!(Slot::of_sample(5).0.value(&SOURCE[40]) < MELTED_BELOW);
}

#[test]
fn a_small_fault_matters_at_1080p_and_the_map_shows_where() {
    let [x, y] = busiest(&TRUTH[49]).map(|place| 3 * place);
    let [a, truth, c] = [&SOURCE[24], &TRUTH[49], &SOURCE[25]].map(|frame| scaled(frame, 1920, 1080));
    let slot = Slot::new(&a, &c);
    let spoilt = slot.scored(&erased(&truth, [x, y], 48), 0.5);
    assert!(spoilt.score.value < slot.value(&noisy(&truth, 1.0, 1)), "{:?}", spoilt.score);
    assert!(spoilt.score.parts["blemish"] > 4.0, "{:?}", spoilt.score);
    let map = spoilt.faults.unwrap();
    assert!(map.at(x * map.width() / 1920, y * map.height() / 1080) > 128);
    assert!(map.data().iter().filter(|&&fault| fault > 64).count() < map.data().len() / 30);
}

#[test]
fn tiny_odd_and_flat_pictures_get_a_score() {
    for (width, height) in [(1, 1), (2, 1), (1, 9), (3, 3), (17, 5), (97, 65), (4000, 3), (5, 3000)] {
        let patch = |index: usize| scaled(&cropped(&TRUTH[index], [200, 150], [96, 64]), width, height);
        let flat = PictureBuf::grey(Plane::filled(width, height, 16));
        for [a, b, c] in [[&patch(8), &patch(9), &patch(10)], [&flat; 3], [&flat, &patch(9), &flat]] {
            let slot = Slot::new(a, c);
            let ([a, c], score) = (slot.keys(), slot.scored(b, 0.25).score);
            assert!((0.0..=100.0).contains(&score.value), "{width}x{height}: {score:?}");
            let kind = slot.scorer.analyse(a, c, [Some(c), Some(a)]);
            assert!(kind.motion().is_none_or(|motion| motion.mean.is_finite()));
        }
    }
}
