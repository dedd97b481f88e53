//! Runs with invented scores, for the cases that no short video gives.
#![allow(dead_code)]

use std::path::PathBuf;

use tweenpick::report::{CandidateReport, InbetweenReport, InputInfo, Reports, RunInfo, SlotReport, Summary};
use tweenpick::score::{Difficulty, Kind, Metric, Motion, Score};

/// A run whose inputs' fingerprints follow their names, and look like numbers.
pub fn run(renders: &[&str]) -> RunInfo {
    let input = |name: &str| InputInfo {
        name: name.to_owned(),
        path: format!("{name}.mp4"),
        fingerprint: Some(format!("{}e5", name.bytes().map(u32::from).sum::<u32>())),
        standby: false,
    };
    let renders = renders.iter().map(|name| input(name)).collect();
    RunInfo { source: input("source"), renders, metric: Metric::Coherence, width: 1920, height: 1080, fused: false }
}

/// A doubled slot in which the best score is picked. NaN stands for no candidate.
pub fn moving(slot: u64, difficulty: Difficulty, scores: &[f32]) -> SlotReport {
    let candidate = |&value: &f32| CandidateReport {
        render_frame: (!value.is_nan()).then_some(2 * slot + 1),
        score: (!value.is_nan()).then(|| Score { value, frozen: false, parts: [("stray".into(), 0.25)].into() }),
        share: None,
    };
    let picked =
        (0..scores.len()).filter(|&index| !scores[index].is_nan()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let candidates = scores.iter().map(candidate).collect();
    let inbetweens = vec![InbetweenReport { phase: 0.5, time: (slot as f64 + 0.5) / 24.0, picked, candidates }];
    let motion = Some(Motion { mean: 12.5, deviation: 3.25, occlusion: 0.0625, difficulty });
    SlotReport { slot, kind: Kind::Moving, motion, inbetweens }
}

/// A cut or a still slot, in which every render has a frame.
pub fn unscored(slot: u64, kind: Kind, renders: usize) -> SlotReport {
    let mut report = SlotReport { kind, motion: None, ..moving(slot, Difficulty::Easy, &vec![0.0; renders]) };
    report.inbetweens[0].picked = None;
    report.inbetweens[0].candidates.iter_mut().for_each(|candidate| candidate.score = None);
    report
}

/// A slot of a long film, with shots, holds, and now and then a ruined candidate.
pub fn film_slot(slot: u64, renders: usize) -> SlotReport {
    let chance = |of: u64, salt: usize| {
        xxhash_rust::xxh3::xxh3_64_with_seed(&of.to_le_bytes(), salt as u64) as u16 as f32 / 65536.0
    };
    let ease = chance(slot / 97, 0).sqrt() * (0.8 + 0.2 * (slot as f32 / 9000.0).cos());
    let score = |render| {
        (45.0 + 45.0 * ease + 9.0 * chance(slot, render) - render as f32)
            * (1.0 - 0.7 * chance(slot + 7, render).powi(30))
    };
    let difficulty = [Difficulty::Hard, Difficulty::Medium, Difficulty::Easy][((4.0 * ease) as usize).min(2)];
    match slot % 97 {
        96 => unscored(slot, Kind::Cut, renders),
        0..10 => unscored(slot, Kind::Still, renders),
        _ => moving(slot, difficulty, &(1..=renders).map(score).collect::<Vec<_>>()),
    }
}

/// Writes reports with no pictures.
pub fn write(paths: &[PathBuf], run: &RunInfo, slots: impl IntoIterator<Item = SlotReport>) -> Summary {
    let mut reports = Reports::create(paths, run, true).unwrap();
    slots.into_iter().for_each(|slot| reports.push(&slot, None).unwrap());
    reports.finish().unwrap()
}
