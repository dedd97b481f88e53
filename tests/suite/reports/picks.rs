//! Reading a person's picks.

use tweenpick::report::{Pick, Picks};
use tweenpick::score::Difficulty::Easy;
use tweenpick::score::Kind;

use super::formats::fixture;
use super::made_up::{self, moving};
use crate::support::Scratch;

/// Opens the stored report as a shell filter leaves it.
fn open(filter: &str, renders: &[&str]) -> tweenpick::Result<Picks> {
    let scratch = Scratch::new();
    std::fs::copy(fixture("version-1.csv"), scratch.path("stored.csv")).unwrap();
    scratch.run(&format!("< stored.csv {filter} > picks.csv"));
    Picks::open(&scratch.path("picks.csv"), &made_up::run(renders))
}

#[test]
fn a_version_1_report_opens_with_its_renders_in_any_order() {
    let picks = open("cat", &["extra", "two", "one"]).unwrap();
    let expected = Pick { line: 5, render: Some(1), render_frame: Some(23), kind: Some(Kind::Moving) };
    assert_eq!(picks.get(11, 0.5), Some(expected));
    assert_eq!(picks.get(13, 0.5), Some(Pick { line: 8, render: None, render_frame: None, kind: Some(Kind::Cut) }));
    assert_eq!((picks.get(9, 0.5), picks.get(11, 0.25), picks.last_slot()), (None, None, (15, 12)));
}

#[test]
fn a_spreadsheets_habits_change_nothing() {
    for filter in [
        r"sed 's/,/;/g; s/\./,/g; s/true/WAHR/; s/false/FALSCH/; s/$/\r/; 1s/^/\xef\xbb\xbfsep=;\n/'",
        r"tr ',a-z' '\tA-Z' | iconv -t UTF-16",
        r"sed '1s/_/ /g; 1s/^/My picks,,\n,,\n/; s/,false,/,,/; s/$/,/; 4G'",
        "cut -d, -f1,5,8",
        "awk 'NR == 1 { print; next } { rows = $0 \"\\n\" rows } END { print rows }'",
    ] {
        let picks = open(filter, &["one", "two"]).unwrap();
        let renders: Vec<_> = (10..16).map(|slot| picks.get(slot, 0.5).unwrap().render).collect();
        assert_eq!(renders, [Some(0), Some(1), None, None, Some(0), Some(0)], "{filter}");
    }
}

#[test]
fn wrong_picks_are_refused_with_the_line() {
    for (filter, cause) in [
        ("sed '5s/two/tow/'", "line 5: unknown render \"tow\"; this run has \"one\", \"two\""),
        ("sed '3s/false/true/'", "line 3: slot 10 has two picks, here and on line 2"),
        ("sed '4s/id-/id-0/'", "line 4: these picks were made for other inputs: `source_id`"),
        ("sed '6s/e5,1$/e6,1/'", "line 6: these picks were made for other inputs: `candidate_id`"),
        ("sed '12s/true/false/; 13s/false/true/'", "line 13: \"two\" is picked, but it has no frame here"),
        ("sed '5s/two/one/'", "line 5: these picks were made for other inputs: the row names \"one\""),
        ("sed '2s/true/maybe/'", "line 2: `picked` is \"maybe\""),
        ("sed '2s/,1$/,2/'", "line 2: version 2 needs a newer tweenpick"),
        ("sed '7s/^12/Total/'", "line 7: `slot` is \"Total\""),
        ("cut -d, -f1-7", "has no column named `picked`"),
        ("head -1", "has no rows"),
    ] {
        let message = open(filter, &["one", "two"]).unwrap_err().to_string();
        assert!(message.contains(&format!("picks.csv: {cause}")), "{filter}: {message}");
    }
}

#[test]
fn files_that_share_a_stem_may_swap_their_numbered_names() {
    let (scratch, mut run) = (Scratch::new(), made_up::run(&["rife", "rife-2"]));
    run.renders[1].path = "rife.mkv".to_owned();
    made_up::write(&[scratch.path("r.csv")], &run, [moving(0, Easy, &[9.0, 1.0])]);
    run.renders.reverse();
    (run.renders[0].name, run.renders[1].name) = ("rife".to_owned(), "rife-2".to_owned());
    assert_eq!(Picks::open(&scratch.path("r.csv"), &run).unwrap().get(0, 0.5).unwrap().render, Some(1));
}

#[test]
fn rounded_phases_and_names_that_became_numbers_are_understood() {
    let (scratch, run) = (Scratch::new(), made_up::run(&["007", "=x"]));
    let mut slot = moving(0, Easy, &[9.0, 1.0]);
    slot.inbetweens.extend(moving(0, Easy, &[1.0, 9.0]).inbetweens);
    (slot.inbetweens[0].phase, slot.inbetweens[1].phase) = (1.0 / 3.0, 2.0 / 3.0);
    made_up::write(&[scratch.path("r.csv")], &run, [slot]);
    scratch.run("sed -i 's/0.333333/0.33/; s/0.666667/0.67/; s/,007,/,7,/' r.csv");
    let picks = Picks::open(&scratch.path("r.csv"), &run).unwrap();
    assert_eq!([1.0, 2.0].map(|thirds| picks.get(0, thirds / 3.0).unwrap().render), [Some(0), Some(1)]);
}
