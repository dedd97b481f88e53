//! The CSV and JSON reports, and the summary.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tweenpick::Error;
use tweenpick::report::{Best, Lowest, Reports, RunInfo, SlotReport, Stats, Summary};
use tweenpick::score::Difficulty::{Easy, Hard};
use tweenpick::score::{Kind, Metric};

use super::made_up::{self, moving, unscored};
use crate::support::Scratch;

const NONE: f32 = f32::NAN;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/reports").join(name)
}

/// Two shots of the renders `one` and `two`.
pub fn short_clip() -> Vec<SlotReport> {
    vec![
        moving(10, Easy, &[90.0, 80.0]),
        moving(11, Hard, &[20.0, 40.0]),
        unscored(12, Kind::Still, 2),
        unscored(13, Kind::Cut, 2),
        moving(14, Easy, &[70.0, 66.0]),
        moving(15, Easy, &[80.0, NONE]),
    ]
}

#[derive(Debug, PartialEq, Deserialize)]
struct JsonReport {
    version: u64,
    run: RunInfo,
    slots: Vec<SlotReport>,
    summary: Summary,
}

#[test]
fn the_summary_has_each_renders_figures_overall_by_difficulty_and_by_shot() {
    let summary = made_up::write(&[], &made_up::run(&["one", "two"]), short_clip());
    assert_eq!((summary.slots, summary.cuts, summary.stills, summary.need_a_look), (6, 1, 1, 1));
    assert_eq!(summary.lowest, Some(Lowest { slot: 11, score: 40.0 }));
    assert_eq!(summary.best, Some(Best { render: 0, gain: 5.0 }));
    assert_eq!(summary.overall.renders[1].scores, Some(Stats { count: 3, mean: 62.0, low: 40.0 }));
    assert_eq!(summary.by_difficulty[&Hard].renders[1].wins, 1);
    let shots = summary.by_shot.iter().map(|shot| (shot.first_slot, shot.last_slot, shot.group.picks.unwrap().mean));
    assert_eq!(shots.collect::<Vec<_>>(), [(10, 13, 65.0), (14, 15, 75.0)]);
    let expected = "6 slots: 4 moving, 1 still, 1 cut
  render   wins  mean  low 5%  easy  hard
  one         3  65.0    20.0  80.0  20.0
  two         1  62.0    40.0  73.0  40.0
  (picks)     4  70.0    40.0  80.0  40.0
Best single render: one. Picking scores +5.0 against it (coherence).
Lowest score: 40.0, in slot 11. 1 slot needs a look.";
    assert_eq!(summary.to_string(), expected);
}

#[test]
fn the_low_figure_is_the_fifth_percentile() {
    let slots = (0..200).map(|slot| moving(slot, Easy, &[(slot * 7 % 200) as f32 - 50.0]));
    assert_eq!(made_up::write(&[], &made_up::run(&["one"]), slots).overall.picks.unwrap().low, -41.0);
}

#[test]
fn neither_a_frozen_render_nor_one_that_covers_little_is_the_best() {
    let run = RunInfo { metric: Metric::BdaFmis, ..made_up::run(&["hold", "short", "whole"]) };
    let slots = (0..10).map(|slot| {
        let mut report = moving(slot, Easy, &[1200.0, if slot < 2 { 900.0 } else { NONE }, 700.0]);
        report.inbetweens[0].candidates[0].score.as_mut().unwrap().frozen = true;
        report.inbetweens[0].picked = Some(if slot < 2 { 1 } else { 2 });
        report
    });
    assert_eq!(made_up::write(&[], &run, slots).best, Some(Best { render: 2, gain: 40.0 }));
}

#[test]
fn a_standby_appears_only_where_it_is_used() {
    let (scratch, mut run) = (Scratch::new(), made_up::run(&["one", "builtin"]));
    run.renders[1].standby = true;
    let slots = [moving(0, Easy, &[60.0, NONE]), moving(1, Easy, &[NONE, 99.0])];
    assert_eq!(made_up::write(&[], &run, slots[..1].to_vec()).renders, ["one"]);
    let summary = made_up::write(&[scratch.path("r.csv")], &run, slots);
    assert_eq!((summary.overall.renders[1].wins, summary.best.unwrap().render), (1, 0));
    let rows = scratch.csv("r.csv");
    assert_eq!(rows.iter().map(|row| &row["candidate"]).collect::<Vec<_>>(), ["one", "one", "builtin"]);
}

#[test]
fn every_column_and_key_of_version_1_keeps_its_value() {
    let scratch = Scratch::new();
    made_up::write(&["r.CSV", "r.Json"].map(|name| scratch.path(name)), &made_up::run(&["one", "two"]), short_clip());
    let (stored, written) = (scratch.csv(fixture("version-1.csv").to_str().unwrap()), scratch.csv("r.CSV"));
    assert_eq!((stored.len(), written.len()), (12, 12));
    for (stored, written) in stored.iter().zip(&written) {
        stored.iter().for_each(|(column, value)| assert_eq!(&written[column], value, "{column}"));
    }
    let read = |path| serde_json::from_slice::<JsonReport>(&std::fs::read(path).unwrap()).unwrap();
    let stored = read(fixture("version-1.json"));
    assert_eq!((stored.version, &stored.slots), (1, &short_clip()));
    assert_eq!(stored, read(scratch.path("r.Json")));
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text() {
    let scratch = Scratch::new();
    made_up::write(
        &[scratch.path("r.csv")],
        &made_up::run(&["=SUM(1,2)", "a \"b\"\nc"]),
        [moving(0, Easy, &[-5.0, 2.0])],
    );
    let rows = scratch.csv("r.csv");
    assert_eq!([&rows[0]["candidate"], &rows[0]["score"], &rows[1]["candidate"]], ["'=SUM(1,2)", "-5", "a \"b\"\nc"]);
}

#[test]
fn reports_are_complete_or_absent() {
    let (scratch, run) = (Scratch::new(), made_up::run(&["one", "two"]));
    let paths = ["r.csv", "r.json", "r.html"].map(|name| scratch.path(name));
    Reports::create(&paths, &run, false).unwrap().push(&short_clip()[0], None).unwrap();
    assert!(matches!(Reports::create(&[scratch.path("r.txt")], &run, false), Err(Error::Settings(_))));
    assert_eq!(scratch.run("ls -A"), "samples\n");

    made_up::write(&paths, &run, []);
    assert_eq!(scratch.json("r.json")["slots"], serde_json::json!([]));
    assert!(matches!(Reports::create(&paths, &run, false), Err(Error::File { .. })));
}
