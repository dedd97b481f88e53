//! The HTML report of made-up runs, in a browser.

use serde_json::json;
use tweenpick::report::{
    CandidateFrame, Colours, Gallery, InbetweenReport, Picks, Reports, RunInfo, SlotFrames, SlotReport,
};
use tweenpick::score::Difficulty::Easy;
use tweenpick::score::Kind;
use tweenpick::vision::{PictureBuf, Plane};

use super::browser::Browser;
use super::formats::short_clip;
use super::made_up::{self, moving, unscored};
use crate::support::Scratch;

pub fn selected(browser: &mut Browser) -> String {
    browser.eval("$('#go').value").as_str().unwrap().to_owned()
}

#[test]
fn file_names_stay_text() {
    let names = ["</script><img src=x onerror=alert(1)><!--", "=cmd|' /c \"x\", $(y)'!A1"];
    let (scratch, mut run) = (Scratch::new(), made_up::run(&names));
    run.source.name = "</title><b>&amp;".to_owned();
    made_up::write(&[scratch.path("r.html")], &run, short_clip());

    let mut browser = Browser::open(&scratch.path("r.html"));
    assert_eq!(browser.eval("[document.title, $$('img').length]"), json!(["</title><b>&amp; · tweenpick", 0]));
    assert_eq!(browser.eval("$$('#legend button').map((button) => button.textContent)"), json!(names));
    browser.press("s");
    browser.download(&scratch.path("picks.csv"));
    assert_eq!(scratch.csv("picks.csv")[1]["candidate"], format!("'{}", names[1]));
    assert_eq!(Picks::open(&scratch.path("picks.csv"), &run).unwrap().get(11, 0.5).unwrap().render, Some(1));

    let words = scratch.run(&format!("tweenpick() {{ printf '%s\\n' \"$@\"; }}; {}", browser.text("#saved code")));
    assert_eq!(words.lines().skip(6).collect::<Vec<_>>(), names.map(|name| format!("{name}={name}.mp4")));
}

#[test]
fn the_timeline_zooms_pans_and_selects_in_a_long_film() {
    let scratch = Scratch::new();
    let slots = (0..20_000).map(|slot| made_up::film_slot(slot, 3));
    let summary = made_up::write(&[scratch.path("r.html")], &made_up::run(&["one", "two", "three"]), slots);
    let mut browser = Browser::open(&scratch.path("r.html"));
    assert_eq!(selected(&mut browser), summary.lowest.unwrap().slot.to_string());
    assert!(browser.text("#answer").contains(&format!("{} slots", summary.need_a_look)));

    let in_view = |browser: &mut Browser| -> [u64; 2] {
        serde_json::from_value(browser.eval("$('#timeline').dataset.rows.split(' ').map(Number)")).unwrap()
    };
    browser.press("g 9 7 0 0 Enter + + +");
    let [start, span] = in_view(&mut browser);
    assert!(selected(&mut browser) == "9700" && span == 2500 && (start..start + span).contains(&9700));
    browser.mouse("#timeline", &[("mousePressed", 0.7), ("mouseMoved", 0.3), ("mouseReleased", 0.3)]);
    assert!(in_view(&mut browser)[0] > start + 900 && selected(&mut browser) == "9700");
    browser.mouse("#timeline", &[("mouseWheel", 0.5)]);
    browser.click("#timeline");
    let [start, span] = in_view(&mut browser);
    assert!(span < 2500 && (start + span / 3..start + 2 * span / 3).contains(&selected(&mut browser).parse().unwrap()));
    browser.press("End");
    assert_eq!((selected(&mut browser), in_view(&mut browser)), ("19999".to_owned(), [20_000 - span, span]));
    browser.press("z l l l j");
    assert_eq!((selected(&mut browser), in_view(&mut browser)), ("193".to_owned(), [0, 20_000]));

    browser.click("#more-shots");
    assert_eq!(browser.eval("$$('#groups tbody button').length"), 100);
}

#[test]
fn each_phase_of_a_slot_is_picked_by_itself() {
    let (scratch, run) = (Scratch::new(), made_up::run(&["one", "two"]));
    let slots = [(0, &[0.4, 0.8][..]), (1, &[]), (2, &[0.2, 0.6])].map(|(slot, phases)| {
        let report = moving(slot, Easy, &[90.0, 80.0]);
        let inbetweens =
            phases.iter().map(|&phase| InbetweenReport { phase, ..report.inbetweens[0].clone() }).collect();
        SlotReport { inbetweens, ..report }
    });
    made_up::write(&[scratch.path("r.html")], &run, slots);
    let mut browser = Browser::open(&scratch.path("r.html"));
    browser.press("g 1 Enter ArrowRight ArrowDown p s");
    assert!(selected(&mut browser) == "2" && browser.text("#slot-facts").contains("phase 0.6"));
    browser.download(&scratch.path("picks.csv"));
    let picks = Picks::open(&scratch.path("picks.csv"), &run).unwrap();
    let renders = [(0, 0.8), (2, 0.2), (2, 0.6)].map(|(slot, phase)| picks.get(slot, phase).unwrap().render);
    assert_eq!(renders, [Some(0), Some(0), Some(1)]);
}

#[test]
fn runs_with_little_to_show_still_open() {
    let (scratch, run) = (Scratch::new(), made_up::run(&["one"]));
    let page = [scratch.path("r.html")];
    made_up::write(&page, &run, []);
    let mut browser = Browser::open(&page[0]);
    for (slots, answer) in [
        (vec![unscored(0, Kind::Still, 1)], "Nothing moves"),
        (vec![moving(0, Easy, &[f32::NAN])], "no scored picks"),
        (vec![moving(0, Easy, &[0.0])], "The only render"),
    ] {
        made_up::write(&page, &run, slots);
        browser.visit(&page[0]);
        browser.press("ArrowRight ArrowDown j l f a + - ] 9 ? Escape");
        assert!(browser.text("#answer").contains(answer));
    }
}

#[test]
fn a_large_frame_gets_a_true_coloured_crop_of_its_fault() {
    let (scratch, run) = (Scratch::new(), made_up::run(&["one"]));
    // BT.709 green, with a patch of one-pixel stripes that no reduced picture could show.
    let in_patch = |x: usize, y: usize| (1400..1600).contains(&x) && (700..860).contains(&y);
    let green = |stripes: bool| PictureBuf {
        luma: Plane::from_fn(1920, 1080, |x, y| if stripes && in_patch(x, y) { [60, 220][x % 2] } else { 144 }),
        chroma: [88, 63].map(|level| Plane::filled(960, 540, level)),
    };
    let (plain, striped, slot) = (green(false), green(true), moving(0, Easy, &[30.0]));
    let faults = Plane::from_fn(240, 135, |x, y| 255 * u8::from(in_patch(8 * x, 8 * y)));
    let candidates = vec![vec![Some(CandidateFrame { picture: striped.picture(), faults: Some(&faults) })]];
    let frames =
        SlotFrames { a: plain.picture(), c: plain.picture(), candidates, fused: Vec::new(), colours: Colours::BT709 };
    let mut reports = Reports::create(&[scratch.path("r.html")], &run, false).unwrap();
    reports.push(&slot, Gallery::new(&run).capture(&slot, frames)).unwrap();
    reports.finish().unwrap();

    let script = "(async (pen) => {
      const read = async (image, x) => (await image.decode(), pen.drawImage(image, 0, 0), [...pen.getImageData(x, 96, 1, 1).data]);
      const [a, b] = [$('.crop img.step-a'), $('.crop img.step-b')];
      return [await read(a, 160), await read(b, 160), await read(b, 161), [b.naturalWidth, b.width]];
    })(new OffscreenCanvas(320, 192).getContext('2d'))";
    let found: [Vec<i32>; 4] = serde_json::from_value(Browser::open(&scratch.path("r.html")).eval(script)).unwrap();
    assert!(found[0].iter().zip([32, 192, 64]).all(|(found, expected)| (found - expected).abs() <= 3), "{found:?}");
    assert!((found[1][1] - found[2][1]).abs() > 100 && found[3] == [320, 320], "{found:?}");
}

#[test]
fn pictures_of_any_size_can_be_captured() {
    for (width, height) in [(1, 1), (3, 2), (97, 65), (16_384, 30), (9, 16_384)] {
        let run = RunInfo { width, height, ..made_up::run(&["one", "two"]) };
        let frame = PictureBuf::grey(Plane::from_fn(width, height, |x, y| (x + y) as u8));
        let candidates = vec![vec![Some(CandidateFrame { picture: frame.picture(), faults: None }), None]];
        let frames = SlotFrames {
            a: frame.picture(),
            c: frame.picture(),
            candidates,
            fused: Vec::new(),
            colours: Colours::BT601,
        };
        let pictures = Gallery::new(&run).capture(&moving(0, Easy, &[1.0, f32::NAN]), frames).unwrap();
        assert!(pictures.size() > 3 * 500, "{width}×{height}");
    }
}
