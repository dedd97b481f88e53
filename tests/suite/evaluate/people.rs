//! The survey and the rankings that it saves.

use tweenpick::evaluate::Calibration;

use super::{TRUTH, assert_near, cases, number, save, still};
use crate::reports::browser::Browser;
use crate::support::Scratch;

const SYNTHETIC: &str = "participant,case,candidate,rank
one,slot 4,real,1\none,slot 4,soft,2\none,slot 4,ghost,3
two,slot 4,real,2\ntwo,slot 4,soft,1\ntwo,slot 4,ghost,3
three,slot 4,real,1\nthree,slot 4,soft,1\nthree,slot 4,ghost,3
one,slot 10,real,3\none,slot 10,soft,2\none,slot 10,ghost,1
";

fn write(scratch: &Scratch, name: &str, text: &str) {
    std::fs::write(scratch.path(name), text).unwrap();
}

#[test]
fn taus_are_taken_among_people_and_with_each_metric() {
    let scratch = cases(&[4, 10, 12]);
    write(&scratch, "people.csv", SYNTHETIC);
    scratch.run("tweenpick evaluate rankings cases people.csv --report r.csv --report r.json --report r.html");
    let (rows, tied) = (scratch.csv("r.csv"), (2.0_f64 / 3.0).sqrt());
    assert_eq!(rows.len(), 2);
    assert_near(number(&rows[0], "people"), (1.0 / 3.0 + 2.0 * tied) / 3.0, 1e-6);
    for metric in ["coherence", "fmis", "bda-fmis"] {
        assert_near(number(&rows[0], metric), (1.0 + 1.0 / 3.0 + tied) / 3.0, 1e-6);
        assert_eq!(number(&rows[1], metric), -1.0, "{metric}");
    }
    assert_eq!(rows[1]["people"], "");
    assert_eq!(scratch.json("r.json")["summary"]["participants"], 3);

    let mut browser = Browser::open(&scratch.path("r.html"));
    assert_eq!(browser.eval("['.box', '.mark'].map((kind) => document.querySelectorAll(kind).length).join()"), "1,10");
}

#[test]
fn a_file_that_a_spreadsheet_saved_gives_the_same() {
    let scratch = cases(&[4, 10]);
    scratch.run("cd cases; mv 'slot 4' 004; mv 'slot 10' 'Slot 10'");
    write(&scratch, "clean.csv", &SYNTHETIC.replace("slot 4", "004").replace("slot", "Slot"));
    let messy = SYNTHETIC.replace("slot 4", "4").replace(',', "; ").replace("1\nthree", "1,5\nthree").to_uppercase();
    write(
        &scratch,
        "messy.csv",
        &format!(
            "\u{feff}Synthetic rankings;;;\r\n\r\n{}",
            messy.replace("; 2\n", "; 2nd\n").replace('\n', "\r\n;;;\r\n")
        ),
    );
    let [clean, messy] =
        ["clean", "messy"].map(|name| scratch.run(&format!("tweenpick evaluate rankings cases {name}.csv")));
    assert_eq!(clean, messy);
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    let scratch = cases(&[4, 10]);
    scratch.run("rm 'cases/slot 10/ghost.png'");
    for (row, cause) in [
        ("one,slot 5,real,1", "\"slot 5\" is not a case"),
        ("one,slot 4,rife,1", "\"rife\" is not a candidate"),
        ("one,slot 10,ghost,1", "has no image"),
        ("one,slot 4,soft,best", "must be a number"),
        ("one,slot 4,soft,", "no rank"),
        (",slot 4,soft,2", "`participant` is empty"),
        ("ONE,slot 4,real,2", "on line 2"),
    ] {
        write(&scratch, "bad.csv", &format!("participant,case,candidate,rank\none,slot 4,real,1\n{row}\n"));
        scratch.fails("tweenpick evaluate rankings cases bad.csv", 1, &["bad.csv", "line 3", cause]);
    }
    write(&scratch, "few.csv", "case,candidate,rank\nslot 4,real,1\nslot 4,soft,2\n");
    scratch.fails(
        "tweenpick evaluate rankings cases few.csv --calibrate",
        1,
        &["left candidates out", "at least 5 cases"],
    );
    scratch.fails("tweenpick evaluate rankings cases few.csv --report few.csv --overwrite", 1, &["few.csv", "input"]);
}

#[test]
fn each_search_is_tested_on_the_folds_that_it_left_out() {
    // The cases of fold 0 want 0.8; the others want 0.3 and outvote them in every search.
    let found =
        Calibration::search(15, |case, p| 1.0 - f64::from(p - if case % 5 == 0 { 0.8 } else { 0.3 }).abs()).unwrap();
    assert_eq!((found.p, found.trials.len()), (0.3, 10));
    for trial in &found.trials {
        assert_near(trial.test_tau, if trial.tested_on.contains(&0) { 0.75 } else { 1.0 }, 1e-6);
    }
    assert_near(found.test_tau, 0.9, 1e-6);
}

#[test]
fn calibration_recovers_a_planted_p() {
    // Candidates are displaced by 6% to 30% of the diagonal, and the farther the sharper, so their order depends on p.
    let scratch = Scratch::new();
    for case in 0..5 {
        let [a, b, c] = [0, 1, 2].map(|step| still(&TRUTH[44 + 2 * case + step]));
        for step in 0..7 {
            let (shift, soft) = (24 + 16 * step + 2 * case as u32, image::imageops::blur(&b, 1.2 - 0.15 * step as f32));
            let moved = image::RgbImage::from_fn(320, 240, |x, y| *soft.get_pixel((x + shift) % 320, y));
            save(&scratch, &format!("cases/{case}/moved{step}.png"), &moved);
        }
        save(&scratch, &format!("cases/{case}/a.png"), &a);
        save(&scratch, &format!("cases/{case}/c.png"), &c);
    }
    for planted in [0.12, 0.22] {
        scratch.run(&format!(
            "tweenpick rank cases --metric da-fmis --fmis-p {planted} --report synthetic.csv --overwrite"
        ));
        scratch.run("tweenpick evaluate rankings cases synthetic.csv --calibrate --report r.json --overwrite");
        let found = &scratch.json("r.json")["summary"]["calibration"]["da-fmis"];
        assert_near(found["p"].as_f64(), planted, 0.011);
        assert!(found["test_tau"].as_f64().unwrap() > 0.9);
    }
}

#[test]
fn the_survey_is_blind_shuffled_and_saves_what_was_ranked() {
    let scratch = cases(&[4, 10]);
    scratch.run("mv 'cases/slot 10' 'cases/=1,<b>'; tweenpick evaluate survey cases -o survey.html");
    let mut browser = Browser::open(&scratch.path("survey.html"));
    let shown = browser.eval("document.body.innerText").to_string();
    assert!(["real", "soft", "ghost", "slot"].iter().all(|name| !shown.contains(name)), "{shown}");

    // The sharper a picture, the longer its JPEG, which tells the candidates apart without their names.
    let ranks = "[...document.querySelectorAll('#candidates img')].map((one, _, all) => all.filter((other) => other.src.length >= one.src.length).length)";
    let orders = format!(
        "confirm = () => true; new Set(Array.from({{ length: 200 }}, () => (restart.click(), {ranks}.join()))).size"
    );
    assert_eq!(browser.eval(&orders), 6);
    for _ in 0..2 {
        let keys = browser.eval(&format!("{ranks}.join(' ArrowRight ')"));
        browser.press(&format!("{} z p p z n", keys.as_str().unwrap()));
    }
    browser.click("#save");
    assert_eq!(browser.text("#status"), "Enter your name first.");
    browser.press("= b o t");
    browser.visit(&scratch.path("survey.html"));
    browser.click("#save");
    browser.download(&scratch.path("saved.csv"));

    let rows = scratch.csv("saved.csv");
    assert_eq!((rows.len(), &rows[0]["case"][..]), (6, "'=1,<b>"));
    assert!(rows.iter().all(|row| row["participant"] == "bot"
        && row["candidate"] == ["", "real", "soft", "ghost"][number(row, "rank") as usize]));
    scratch.run("tweenpick evaluate rankings cases saved.csv --report r.json");
    assert_eq!(scratch.json("r.json")["summary"]["metrics"]["bda-fmis"], 1.0);
}
