//! What the HTML report costs: its pictures per 1080p slot, and opening and panning a page of 200,000 slots.
//!
//! `cargo bench --bench page` needs the `ffmpeg` command and Chromium.

#[path = "../tests/suite/reports/browser.rs"]
mod browser;
#[path = "../tests/suite/reports/made_up.rs"]
mod made_up;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support.rs"]
mod support;

use std::time::Instant;

use tweenpick::report::{CandidateFrame, Colours, Gallery, Reports, SlotFrames};
use tweenpick::vision::filter::shrink;

const SLOTS: u64 = 200_000;

/// Pans by a wheel notch on every frame, and gives the median and the longest time between frames.
const PAN: &str = "(async (timeline) => {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 120; ) {
    timeline.dispatchEvent(new WheelEvent('wheel', { deltaX: gaps.length % 40 < 20 ? 9 : -9, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  gaps.sort((a, b) => a - b);
  return `median ${gaps[60].toFixed(0)} ms a frame, longest ${gaps[119].toFixed(0)} ms`;
})($('#timeline'))";

fn main() {
    let scratch = support::Scratch::new();
    scratch.ffmpeg("-i samples/truth.mp4 -frames:v 3 -s 1920x1080 large.y4m");
    let frames = support::pictures(&scratch.path("large.y4m"));
    let faults = shrink(frames[1].luma.view(), 3);
    let candidate = Some(CandidateFrame { picture: frames[1].picture(), faults: Some(&faults) });

    let (run, page) = (made_up::run(&["one", "two", "three"]), scratch.path("film.html"));
    let (gallery, mut reports) =
        (Gallery::new(&run), Reports::create(std::slice::from_ref(&page), &run, true).unwrap());
    let mut times = Vec::new();
    for slot in (0..SLOTS).map(|slot| made_up::film_slot(slot, 3)) {
        let (a, c, start) = (frames[0].picture(), frames[2].picture(), Instant::now());
        let pictures = gallery.capture(
            &slot,
            SlotFrames { a, c, candidates: vec![vec![candidate; 3]], fused: Vec::new(), colours: Colours::BT709 },
        );
        times.extend(pictures.is_some().then(|| start.elapsed()));
        // The page stores equal pictures once. Real ones all differ, so these get a tag that decoders ignore.
        let pictures = pictures.map(|pictures| {
            let parts = serde_json::to_string(&pictures).unwrap();
            let tagged =
                parts.split("jpeg;").enumerate().map(|(index, part)| format!("{part}jpeg;n={}-{index};", slot.slot));
            serde_json::Deserializer::from_str(&tagged.collect::<String>()).into_iter().next().unwrap().unwrap()
        });
        reports.push(&slot, pictures).unwrap();
    }
    reports.finish().unwrap();
    let mut opening = times[10..90].to_vec();
    opening.sort();
    println!(
        "pictures of a 1080p slot with three renders: {:.1?} (median); made for {} slots",
        opening[40],
        times.len()
    );
    println!("page of {SLOTS} slots: {:.0} MB", page.metadata().unwrap().len() as f64 / 1e6);

    let mut browser = browser::Browser::open(&page);
    for _ in 0..3 {
        let start = Instant::now();
        browser.visit(&page);
        println!("opened and drawn in {:.2?}", start.elapsed());
    }
    browser.screenshot("film");
    browser.press("+");
    println!("panning with half the film in view: {}", browser.eval(PAN));
    browser.press("+ + + + + + + +");
    println!("panning with 400 slots in view: {}", browser.eval(PAN));
    browser.screenshot("film-zoomed");
}
