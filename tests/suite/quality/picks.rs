//! The selector, alone and in a whole run.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tweenpick::score::{Kind, Metric, Score};
use tweenpick::select::{MEMORY, Selector};

use crate::support::Scratch;

/// The picks for slots from `first` on. A negative value is a frozen candidate, and 0 is none.
fn picks<const N: usize>(metric: Metric, first: usize, slots: &[(Kind, [f32; N])]) -> Vec<Option<usize>> {
    let mut selector = Selector::new(N, metric);
    let score =
        |value: f32| (value != 0.0).then(|| Score { value: value.abs(), frozen: value < 0.0, parts: [].into() });
    let pick = |(slot, (kind, values)): (usize, &(Kind, [f32; N]))| {
        selector.pick(slot as u64, *kind, &values.map(score).each_ref().map(Option::as_ref))
    };
    slots.iter().enumerate().skip(first).map(pick).collect()
}

fn moving<const N: usize>(metric: Metric, slots: &[[f32; N]]) -> Vec<usize> {
    let slots: Vec<_> = slots.iter().map(|&values| (Kind::Moving, values)).collect();
    picks(metric, 0, &slots).into_iter().map(Option::unwrap).collect()
}

#[test]
fn near_ties_do_not_make_coherence_hop() {
    let slots = [[70.0, 69.7], [69.7, 70.0]].repeat(8);
    assert_eq!(moving(Metric::Coherence, &slots), [0; 16]);
    assert_eq!(moving(Metric::BdaFmis, &slots), [0, 1].repeat(8));
}

#[test]
fn one_ruined_frame_is_left_at_once_and_forgiven() {
    let mut slots = [[85.0, 78.0]; 23];
    slots[20][0] = 68.0;
    assert_eq!(moving(Metric::Coherence, &slots)[19..], [0, 1, 0, 0]);
}

#[test]
fn a_cut_clears_the_record() {
    let run = |between| {
        let slots = [vec![(Kind::Moving, [80.0, 60.0]); 9], vec![(between, [0.0; 2]), (Kind::Moving, [70.0, 70.5])]];
        picks(Metric::Coherence, 0, &slots.concat())[9..].to_vec()
    };
    assert_eq!(run(Kind::Cut), [None, Some(1)]);
    assert_eq!(run(Kind::Still), [None, Some(0)]);
}

#[test]
fn a_frozen_candidate_is_picked_only_when_none_moves() {
    for metric in Metric::ALL {
        assert_eq!(moving(metric, &[[-99.0, 1.0, 0.0], [-50.0, -60.0, 0.0]]), [1, 1]);
        assert_eq!(picks(metric, 0, &[(Kind::Moving, [0.0; 2])]), [None]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn picks_depend_only_on_the_last_slots_and_not_on_order(values in vec![[69.0..71.0_f32, 69.0..71.0, 69.0..71.0]; 70]) {
        let slots: Vec<_> = values.iter().map(|&values| (Kind::Moving, values)).collect();
        let whole = picks(Metric::Coherence, 0, &slots);
        prop_assert_eq!(&picks(Metric::Coherence, 20, &slots)[MEMORY..], &whole[20 + MEMORY..]);
        let reversed: Vec<_> = values.iter().map(|&[x, y, z]| [z, y, x]).collect();
        let mirrored: Vec<_> = moving(Metric::Coherence, &reversed).into_iter().map(|pick| Some(2 - pick)).collect();
        prop_assert_eq!(mirrored, whole);
    }
}

#[test]
fn no_pick_on_the_sample_is_a_ruined_frame() {
    let scratch = Scratch::new();
    scratch.run("tweenpick score samples/source.mp4 samples/renders/*.mp4 --report scores.csv");
    let rows = scratch.csv("scores.csv");
    for fault in scratch.csv("samples/faults.csv") {
        let row = rows.iter().find(|row| row["slot"] == fault["slot"] && row["candidate"] == fault["render"]).unwrap();
        assert_eq!(row["picked"], "false", "{fault:?}");
    }
    assert_eq!(rows.iter().filter(|row| row["picked"] == "true").count(), 42);
}
