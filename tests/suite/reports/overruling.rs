//! From a real run's reports, through a person's changes, to a video.

use serde_json::json;

use super::browser::Browser;
use super::page::selected;
use crate::support::{Scratch, pictures, sample};

const INPUTS: &str = "samples/source.mp4 samples/renders/{alpha,beta,gamma}.mp4";

/// Assembles with the renders in another order, and checks which video and frame some slots' inbetweens come from.
#[track_caller]
fn assert_assembles(scratch: &Scratch, picks: &str, expected: &[(usize, &str, usize)]) {
    let inputs = "samples/source.mp4 samples/renders/{gamma,alpha,beta}.mp4";
    scratch.run(&format!("tweenpick assemble {inputs} --picks {picks} --codec ffv1 -o out.mkv --report again.csv"));
    assert!(scratch.csv("again.csv").iter().all(|row| row["score"].is_empty()), "nothing is scored again");
    let output = pictures(&scratch.path("out.mkv"));
    for &(slot, video, frame) in expected {
        assert!(output[2 * slot + 1] == pictures(&sample(video))[frame], "slot {slot} is not from {video}");
    }
}

/// The label of the picture that is on top in the close-up.
fn on_top(browser: &mut Browser) -> serde_json::Value {
    browser.eval("$$('#panes .whole img').findLast((image) => image.checkVisibility({ visibilityProperty: true })).alt")
}

#[test]
fn select_flip_override_save_and_assemble() {
    let scratch = Scratch::new();
    scratch.run(&format!("tweenpick score {INPUTS} --report r.html --report r.json"));
    let report = scratch.json("r.json");
    let name =
        |render: &serde_json::Value| report["summary"]["renders"][render.as_u64().unwrap() as usize].as_str().unwrap();
    let run_pick = |slot: usize| name(&report["slots"][slot]["inbetweens"][0]["picked"]);
    let mut browser = Browser::open(&scratch.path("r.html"));
    assert_eq!(browser.text("#answer .headline"), name(&report["summary"]["best"]["render"]));
    assert_eq!(selected(&mut browser), report["summary"]["lowest"]["slot"].to_string());
    assert_eq!(browser.eval("JSON.parse($('#data-about').text).pictured.length"), 47);

    browser.press("g 5 Enter ArrowRight");
    assert_eq!((selected(&mut browser), on_top(&mut browser)), ("6".to_owned(), json!(run_pick(6))));
    let decoded = "Promise.all($$('#tiles img.step-b').map((image) => image.decode().then(() => [image.alt, image.naturalWidth])))";
    assert_eq!(
        browser.eval(decoded),
        json!(["A, before", "alpha", "beta", "gamma", "C, after"].map(|label| (label, 640)))
    );
    for (key, label) in [("a", "A"), ("c", "C"), ("b", run_pick(6))] {
        browser.press(key);
        assert_eq!(on_top(&mut browser), label);
    }
    browser.eval("steps = []; new MutationObserver(() => steps.push(viewer.dataset.step)).observe(viewer, { attributeFilter: ['data-step'] })");
    browser.press("f");
    let steps = "new Promise((done) => setInterval(() => steps.length > 3 && done(steps.slice(0, 4).join('')), 50))";
    assert_eq!(browser.eval(steps), "abcb");
    browser.press("f m x");
    assert_eq!(browser.eval("[$$('#tiles .heat').length, $('#tiles .view').offsetWidth]"), json!([3, 320]));

    // The torn frame, by key; a morph at the cut, by mouse; a repeat; a change undone; and a frame that is not there.
    browser.press("1 g 2 7 Enter");
    browser.click("#pick-2");
    browser.press("Home 0 ArrowRight 2 u End 3");
    assert_eq!(browser.text("#save"), "Save picks (3 changed)");
    browser.press("s");
    browser.download(&scratch.path("picks.csv"));
    let unchanged = format!("renders/{}.mp4", run_pick(1));
    let expected =
        [(6, "renders/alpha.mp4", 13), (27, "renders/beta.mp4", 55), (0, "source.mp4", 0), (1, &unchanged, 3)];
    assert_assembles(&scratch, "picks.csv", &expected);

    // With $SCREENSHOTS set, this leaves pictures to look at. docs/report.png is wide-light.png.
    browser.press("m x g 6 Enter u g 2 7 Enter u Home u s");
    browser.press("g 6 Enter");
    browser.click("#tiles .offered");
    for (layout, width, height) in [("wide", 1400, 1066), ("narrow", 390, 2400)] {
        let corners = [("light", false), ("dark", true)].map(|(theme, dark)| {
            browser.resize(width, height, dark);
            assert_eq!(
                browser.eval("scrollTo(0, 0), document.documentElement.scrollWidth"),
                width,
                "nothing overflows"
            );
            image::load_from_memory(&browser.screenshot(&format!("{layout}-{theme}")))
                .unwrap()
                .to_rgb8()
                .get_pixel(1, 1)[0]
        });
        assert!(corners[0] > 200 && corners[1] < 50);
    }
}

#[test]
fn a_report_edited_in_a_spreadsheet_is_assembled() {
    let scratch = Scratch::new();
    scratch.run(&format!("tweenpick score {INPUTS} --metric bda-fmis --report r.csv"));
    scratch.run(r#"awk -F, -v OFS=';' '$1 == 3 { $8 = $5 == "gamma" ? "TRUE" : "FALSE" } { $1 = $1; gsub(/\./, ","); print $0 "\r" }' r.csv > edited.csv"#);
    assert_assembles(&scratch, "edited.csv", &[(3, "renders/gamma.mp4", 7), (27, "source.mp4", 27)]);

    let swapped = "samples/source.mp4 alpha=samples/truth.mp4 samples/renders/{beta,gamma}.mp4";
    scratch.fails(&format!("tweenpick assemble {swapped} --picks edited.csv -o x.mkv"), 1, &["line 2", "other inputs"]);
}

#[test]
fn a_fused_run_shows_its_fused_frames_and_shares() {
    let scratch = Scratch::new();
    scratch.run(&format!("tweenpick assemble {INPUTS} --fuse --end 3f -o out.y4m -r r.html -r r.csv"));
    let shares = scratch.csv("r.csv").into_iter().take(3).map(|row| row["share"].parse::<f64>().unwrap());
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-3);
    let mut browser = Browser::open(&scratch.path("r.html"));
    browser.press("Home");
    assert_eq!(browser.eval("$$('#tiles img.step-b').at(-2).alt"), "Fused");
    assert!(browser.text("#tiles .offered .tag").ends_with('%') && browser.text("#groups").contains("fused share"));
    browser.screenshot("fused");
}

#[test]
fn the_same_run_gives_the_same_page_at_any_thread_count() {
    let scratch = Scratch::new();
    scratch.run(&format!("for n in 1 2; do tweenpick score {INPUTS} --start 10f --end 30f --smooth-holds -j $n -r $n.html; done; cmp 1.html 2.html"));
}
