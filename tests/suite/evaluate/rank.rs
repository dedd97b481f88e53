//! `rank`, on one triplet and on a folder of cases.

use tweenpick::evaluate::Ranking;
use tweenpick::score::Score;

use super::{cases, number};
use crate::reports::browser::Browser;

#[test]
fn stills_come_best_first_with_a_copy_of_a_last() {
    let scratch = cases(&[4]);
    for metric in ["coherence", "bda-fmis"] {
        let said = scratch.run(&format!(
            "cd cases/*; tweenpick rank a.png c.png ghost.png copy=a.png real.png soft.png --metric {metric}"
        ));
        let names: Vec<_> = said.lines().skip(1).map(|line| line.split_whitespace().next().unwrap()).collect();
        assert_eq!(names, ["real", "soft", "ghost", "copy"], "{said}");
    }
}

#[test]
fn a_folder_gives_scores_and_rankings_with_gaps() {
    let scratch = cases(&[4, 10]);
    scratch.run("cd cases; rm 'slot 4/soft.png'; mv 'slot 4/a.png' 'slot 4/A.PNG'; touch 'slot 4/notes.txt'; mv 'slot 10' '=<b>10'");
    let said = scratch.run("tweenpick rank cases --metric bda-fmis --report r.csv --report r.json --report r.html");
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(said.lines().any(|line| words(line) == "slot 4 real ghost"), "{said}");
    assert!(said.lines().any(|line| words(line).starts_with("slot 4") && line.ends_with(" -")), "{said}");

    let rows = scratch.csv("r.csv");
    let cells = |column: &str| rows.iter().map(|row| row[column].as_str()).collect::<Vec<_>>();
    assert_eq!(cells("rank"), ["3", "1", "2", "2", "1", ""]);
    assert_eq!(cells("case")[0], "'=<b>10");
    assert!(number(&rows[1], "score") > number(&rows[2], "score"));
    assert_eq!(scratch.json("r.json")["cases"][1]["candidates"][0]["candidate"], "real");
    assert_eq!(Browser::open(&scratch.path("r.html")).text("tbody td"), "=<b>10");
}

#[test]
fn bad_stills_are_named() {
    let scratch = cases(&[4]);
    scratch.run("mv cases/* cases/one; cp cases/one/* .; echo text > broken.png");
    scratch.ffmpeg("-i a.png -s 97x65 small.png");
    scratch.fails("tweenpick rank a.png c.png small.png", 1, &["small.png", "97x65", "320x240"]);
    scratch.fails("tweenpick rank a.png c.png broken.png", 1, &["broken.png"]);
    scratch.fails("tweenpick rank a.png c.png", 2, &["A C B"]);
    scratch.fails("tweenpick rank nowhere", 1, &["nowhere"]);
    scratch.fails("rm cases/one/c.png; tweenpick rank cases", 1, &["cases/one", "c or frame3"]);
    scratch.ffmpeg("-i a.png -s 1x1 dot.png");
    scratch.run("tweenpick rank dot.png dot.png dot.png; tweenpick rank small.png small.png small.png --metric fmis");
}

/// Rows of the FMIS thesis's table 5.1, and the orders that its table 5.2 gives them.
#[test]
fn the_published_scores_sort_into_the_published_rankings() {
    let methods = ["AMT", "FILM", "GMFSS", "RIFE", "sepconv"];
    let gap = f32::NAN;
    for (scores, order) in [
        ([492.69, 538.14, 433.56, 527.31, 252.58], "FILM RIFE AMT GMFSS sepconv"),
        ([gap, -71.27, gap, -18.63, gap], "RIFE FILM"),
        ([206.32, 258.21, 118.05, 294.84, 221.54], "RIFE FILM sepconv AMT GMFSS"),
        ([-139.03, -112.30, -233.23, -220.24, -223.89], "FILM AMT RIFE sepconv GMFSS"),
        ([97.82, 34.72, 25.38, 11.91, -13.75], "AMT FILM GMFSS RIFE sepconv"),
        ([gap, 624.10, 460.97, 576.26, 351.29], "FILM RIFE GMFSS sepconv"),
    ] {
        let present = methods.into_iter().zip(scores).filter(|(_, value)| !value.is_nan());
        let scores = present.map(|(name, value)| (name.to_owned(), Score { value, frozen: false, parts: [].into() }));
        let names: Vec<_> = Ranking::new("", scores).candidates.into_iter().map(|ranked| ranked.candidate).collect();
        assert_eq!(names.join(" "), order);
    }
}
