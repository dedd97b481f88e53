//! Renders that have lost or gained frames.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn one_lost_or_doubled_frame_costs_at_most_its_own_slot() {
    let scratch = Scratch::with_clip(48);
    let doubled = |twice: usize| (0..=twice).chain(twice..95).collect::<Vec<_>>();
    assert_eq!(uncovered(&scratch, &truth_where(|frame| frame != 21), 24), [10]);
    assert!(uncovered(&scratch, &truth_where(|frame| frame != 22), 24).iter().all(|slot| [10, 11].contains(slot)));
    // The last is inside the held pose.
    for frames in [doubled(21), doubled(22), doubled(65), doubled(36), truth_where(|frame| frame != 36)] {
        assert_eq!(uncovered(&scratch, &frames, 24), [0; 0], "{frames:?}");
    }
}

#[test]
fn a_render_may_start_anywhere() {
    let scratch = Scratch::with_clip(48);
    assert_eq!(uncovered(&scratch, &truth_where(|frame| frame >= 4), 24), [0, 1]);
    let late = uncovered(&scratch, &truth_where(|frame| frame >= 59), 24);
    assert!(late.ends_with(&[28]) || late.ends_with(&[29]), "{late:?}");
    scratch.write_clip("tail.y4m", 12, (41..48).map(|frame| 2 * frame));
    let offers = scratch.offers("tail.y4m truth.y4m", "truth");
    assert!((0..6).all(|slot| offers[&slot] == [2 * (slot + 41) + 1]), "{offers:?}");
}

#[test]
fn it_is_found_again_after_a_long_loss_or_a_long_insert() {
    let scratch = Scratch::with_clip(48);
    let lost = uncovered(&scratch, &truth_where(|frame| !(21..70).contains(&frame)), 24);
    assert_eq!(lost, moving_slots().filter(|slot| (10..35).contains(slot)).collect::<Vec<_>>());
    let inserted =
        [truth_where(|frame| frame <= 60), (0..12).rev().collect(), truth_where(|frame| frame > 60)].concat();
    assert!(uncovered(&scratch, &inserted, 24).iter().all(|&slot| slot == 30));
}

#[test]
fn a_drawing_that_comes_round_again_is_not_taken_for_a_lost_one() {
    let scratch = Scratch::new();
    // Back and forth, as a mouth goes.
    let frames: Vec<_> = (0..61).map(|frame: usize| (frame % 12).min(12 - frame % 12)).collect();
    scratch.write_clip("source.y4m", 12, frames.iter().copied().step_by(2));
    scratch.write_clip("render.y4m", 24, [&frames[..27], &frames[29..]].concat());
    let offers = scratch.offers("source.y4m render.y4m", "render");
    assert!((15..30).all(|slot| offers.get(&slot) == Some(&vec![2 * slot - 1])), "{offers:?}");
}

#[test]
fn a_long_still_may_be_any_length_in_the_render() {
    let scratch = Scratch::new();
    let held = |frame: usize, times: usize| std::iter::repeat_n(frame, times);
    scratch.write_clip(
        "source.y4m",
        12,
        held(0, 100).chain((1..8).map(|frame| 2 * frame)).chain(held(14, 60)).chain((8..14).map(|frame| 2 * frame)),
    );
    for (first, second) in [(199, 120), (150, 7), (260, 301)] {
        let frames: Vec<_> = held(0, first).chain(1..15).chain(held(14, second)).chain(15..27).collect();
        scratch.write_clip("render.y4m", 30, frames.iter().copied());
        for input in ["render.y4m", "render=<(cat render.y4m)"] {
            let offers = scratch.offers(&format!("source.y4m {input}"), "render");
            let offered: Vec<_> =
                (99..106).chain(166..172).map(|slot| offers.get(&slot).map(|offered| frames[offered[0]])).collect();
            assert_eq!(
                offered,
                (0..13).map(|step| Some(2 * step + 1)).collect::<Vec<_>>(),
                "{input} holding for {first} and {second}"
            );
        }
    }
}

#[test]
fn align_tells_the_story() {
    let scratch = Scratch::with_clip(48);
    scratch.write_clip("edited.y4m", 24, [BLACK, BLACK].into_iter().chain(truth_where(|frame| frame != 21)));
    scratch.ffmpeg("-i edited.y4m -vf scale=512:288,lutyuv=y=val+5 big.y4m");
    let told = scratch.run("tweenpick align source.y4m big.y4m");
    let expected = [
        "factor       2x",
        "offset       +2",
        "1 frame lost at slot 10",
        "scaled from 512x288 to 256x144",
        "colours matched",
        "46 of 47 slots",
    ];
    assert!(expected.iter().all(|words| told.contains(words)), "{told}");
}

#[derive(Clone, Debug)]
enum Edit {
    Drop { at: usize, count: usize },
    Double { at: usize, times: usize },
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        (0..95_usize, 1..5_usize).prop_map(|(at, count)| Edit::Drop { at, count }),
        (0..95_usize, 1..4_usize).prop_map(|(at, times)| Edit::Double { at, times }),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, max_shrink_iters: 40, ..Config::default() })]

    #[test]
    fn no_candidate_lands_in_a_wrong_slot(edits in prop::collection::vec(edit(), 1..6), trim in [0..7_usize, 0..7], pad in [0..5_usize, 0..5]) {
        let mut frames: Vec<_> = (trim[0]..95 - trim[1]).collect();
        for edit in &edits {
            match *edit {
                Edit::Drop { at, count } => frames.retain(|frame| !(at..at + count).contains(frame)),
                Edit::Double { at, times } => frames = frames.iter().flat_map(|&frame| vec![frame; if frame == at { 1 + times } else { 1 }]).collect(),
            }
        }
        let frames = [vec![BLACK; pad[0]], frames, vec![BLACK; pad[1]]].concat();
        // A slot that still has its three frames, once each and in order, must be covered too.
        let is_intact = |slot: &usize| frames.windows(3).any(|three| three == [2 * slot, 2 * slot + 1, 2 * slot + 2]);
        let missed: Vec<_> = uncovered(&Scratch::with_clip(48), &frames, 24).into_iter().filter(is_intact).collect();
        prop_assert!(missed.is_empty(), "{missed:?} of {frames:?}");
    }
}
