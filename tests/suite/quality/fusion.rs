//! Inbetweens built from regions of several candidates.

use tweenpick::evaluate::psnr;
use tweenpick::select::Fusion;
use tweenpick::vision::{PictureBuf, Plane};

use super::damage::{blurred, erased, noisy};
use super::{Slot, TRUTH, each_plane, mixed, planes, scaled};

fn fusion(slot: &Slot, candidates: &[&PictureBuf]) -> Fusion {
    let scored: Vec<_> = candidates.iter().map(|candidate| slot.scored(candidate, 0.5)).collect();
    let pairs: Vec<_> = candidates.iter().map(|candidate| candidate.picture()).zip(&scored).collect();
    Fusion::new(&pairs, slot.keys(), 0.5)
}

fn fused(slot: &Slot, candidates: &[&PictureBuf]) -> PictureBuf {
    let fusion = fusion(slot, candidates);
    each_plane(candidates[0], |index, _| {
        let views: Vec<_> = candidates.iter().map(|candidate| planes(candidate)[index].view()).collect();
        fusion.blend(&views, slot.ends.map(|end| planes(end)[index].view()), 255)
    })
}

/// One picture up to `tenths` of the width, and another from there on.
fn joined(left: &PictureBuf, right: &PictureBuf, tenths: usize) -> PictureBuf {
    each_plane(left, |index, plane| {
        let side = |x| if 10 * x < tenths * plane.width() { plane } else { planes(right)[index] };
        Plane::from_fn(plane.width(), plane.height(), |x, y| side(x).at(x, y))
    })
}

fn closeness(made: &PictureBuf, truth: &PictureBuf) -> f64 {
    psnr(&[(made.luma.view(), truth.luma.view())], 255)
}

#[test]
fn two_half_ruined_candidates_make_a_sound_one() {
    for index in [5, 35] {
        let (slot, truth) = Slot::of_sample(index);
        let left = joined(truth, &blurred(truth, 2.0), 6);
        let right = joined(&mixed(slot.ends[0], slot.ends[1], 0.5), truth, 4);
        let made = closeness(&fused(&slot, &[&left, &right]), truth);
        assert!(made > 42.0 && made > closeness(&left, truth).max(closeness(&right, truth)) + 10.0, "{made}");
        let shares = fusion(&slot, &[&left, &right]).shares();
        assert!((shares[0] + shares[1] - 1.0).abs() < 1e-4 && (0.25..0.75).contains(&shares[0]), "{shares:?}");
    }
}

#[test]
fn a_hole_in_the_best_candidate_is_filled_from_a_worse_one() {
    let (slot, truth) = Slot::of_sample(35);
    let made = fused(&slot, &[&erased(truth, [320, 220], 48), &noisy(truth, 2.0, 1)]);
    let worst = made.luma.data().iter().zip(truth.luma.data()).map(|(made, truth)| made.abs_diff(*truth)).max();
    assert!(worst < Some(30), "{worst:?}");
}

#[test]
fn candidates_at_different_moments_leave_no_double_image() {
    let (slot, early, late) = (Slot::new(&TRUTH[64], &TRUTH[70]), &TRUTH[66], &TRUTH[68]);
    let edges = |picture: &PictureBuf| {
        picture.luma.data().windows(2).map(|pair| f64::from(pair[0].abs_diff(pair[1])).powi(2)).sum::<f64>()
    };
    let (made, average) = (edges(&fused(&slot, &[early, late])), edges(&mixed(early, late, 0.5)));
    assert!(made > 0.8 * edges(early) && average < 0.65 * edges(early), "{made} {average} {}", edges(early));
}

#[test]
fn identical_candidates_come_through_unchanged() {
    let (slot, truth) = Slot::of_sample(5);
    assert!(fused(&slot, &[truth; 3]) == *truth && fused(&slot, &[truth]) == *truth);
}

#[test]
fn deep_samples_fuse_like_shallow_ones_at_any_size() {
    for (width, height) in [(1, 1), (3, 2), (97, 65), (640, 360)] {
        let [a, truth, c] = [10, 11, 12].map(|index| scaled(&TRUTH[index], width, height));
        let (slot, candidates) = (Slot::new(&a, &c), [&blurred(&truth, 1.0), &noisy(&truth, 2.0, 1)]);
        let [first, second, a, c] =
            [candidates[0], candidates[1], &a, &c].map(|picture| picture.luma.view().map(|code| 257 * u16::from(code)));
        let deep = fusion(&slot, &candidates).blend(&[first.view(), second.view()], [a.view(), c.view()], 65535);
        let shallow = fused(&slot, &candidates).luma;
        assert!(
            deep.data()
                .iter()
                .zip(shallow.data())
                .all(|(deep, &shallow)| deep.abs_diff(257 * u16::from(shallow)) <= 130)
        );
    }
}
