//! `evaluate truth` on folders in the layout of ATD-12K.

use super::{TRUTH, assert_near, number, save, still};
use crate::reports::browser::Browser;
use crate::support::Scratch;

const ANNOTATION: &str = r#"{"level": 2, "image_size": [640, 480], "motion_RoI": {"x": 40, "y": 80, "width": 200, "height": 100},
    "general_motion_type": "Translation", "behavior": "walking"}"#;

/// Two triplets. `exact` has the true frames, and `stained` is 10 codes off in their region of interest.
fn triplets() -> Scratch {
    let scratch = Scratch::new();
    for (name, first) in [("walk", 8), ("wave", 46)] {
        let frames = [0, 1, 2].map(|step| still(&TRUTH[first + step]));
        (1..).zip(&frames).for_each(|(number, frame)| save(&scratch, &format!("test/{name}/frame{number}.png"), frame));
        let stained = image::RgbImage::from_fn(320, 240, |x, y| {
            let stain = if (20..120).contains(&x) && (40..90).contains(&y) { 10 } else { 0 };
            frames[1].get_pixel(x, y).0.map(|value| value.checked_add(stain).unwrap_or_else(|| value - stain)).into()
        });
        save(&scratch, &format!("exact/{name}/frame2.png"), &frames[1]);
        save(&scratch, &format!("stained/{name}.png"), &stained);
    }
    scratch.run("mkdir -p notes/walk notes/wave");
    std::fs::write(scratch.path("notes/walk/walk.json"), ANNOTATION).unwrap();
    std::fs::write(
        scratch.path("notes/wave/wave.json"),
        ANNOTATION.replace("walking", "<i>waving").replace(": 2,", ": 0,"),
    )
    .unwrap();
    scratch
}

#[test]
fn results_are_given_whole_in_the_region_per_level_and_per_tag() {
    let scratch = triplets();
    scratch.run("tweenpick evaluate truth test exact stained --annotations notes --report r.csv --report r.json --report r.html");
    let (rows, in_region) = (scratch.csv("r.csv"), 20.0 * 25.5_f64.log10());
    assert_eq!(
        ["case", "candidate", "difficulty", "tags"].map(|column| &rows[1][column][..]),
        ["walk", "stained", "hard", "translation|walking"]
    );
    assert_eq!(
        ["psnr_y", "psnr_rgb", "ssim", "chamfer"].map(|column| number(&rows[0], column)),
        [100.0, 100.0, 1.0, 0.0]
    );
    assert_near(number(&rows[1], "roi_psnr_rgb"), in_region, 1e-4);
    assert_near(number(&rows[1], "psnr_rgb"), in_region + 10.0 * (320.0 * 240.0 / 5000.0_f64).log10(), 1e-4);
    assert!(number(&rows[1], "roi_ssim") < number(&rows[1], "ssim"));

    let summary = &scratch.json("r.json")["summary"];
    let groups = summary["groups"].as_array().unwrap();
    let names = groups
        .iter()
        .map(|group| format!("{} {}", group["name"].as_str().or(group["by"].as_str()).unwrap(), group["count"]));
    assert_eq!(
        Vec::from_iter(names),
        ["overall 2", "roi 2", "easy 1", "hard 1", "<i>waving 1", "translation 2", "walking 1"]
    );
    assert_near(groups[1]["renders"][1]["psnr_rgb"].as_f64(), in_region, 1e-9);

    let mut browser = Browser::open(&scratch.path("r.html"));
    assert!(browser.eval("document.querySelector('svg').textContent").to_string().contains("<i>waving"));
    assert_eq!(browser.eval("document.querySelector('svg').querySelectorAll('.mark').length"), 6);
}

#[test]
fn without_annotations_the_level_is_computed() {
    let scratch = triplets();
    scratch.ffmpeg("-i exact/wave/frame2.png -q:v 2 exact/wave/frame2.jpg");
    scratch.run(
        "rm exact/wave/frame2.png; tweenpick evaluate truth test exact --measures psnr --metrics none --report r.csv",
    );
    let wave = &scratch.csv("r.csv")[1];
    assert_eq!(wave["difficulty"], "easy");
    assert!((35.0..60.0).contains(&number(wave, "psnr_y")) && !wave.contains_key("ssim"));
}

#[test]
fn what_is_missing_mismatched_or_malformed_is_named() {
    let scratch = triplets();
    let line = "tweenpick evaluate truth test exact stained --annotations notes --report r.csv";
    for (from, to, cause) in [
        ("}", "", "line 2"),
        (": 2,", ": 3,", "`level` is 3"),
        ("\"x\": 40", "\"x\": 700", "covers nothing"),
        ("\"width\": 200,", "", "width"),
        ("image_size", "size", "image_size"),
        ("\"walking\"", "7", "tag"),
        (ANNOTATION, "{}", "no `level`"),
    ] {
        std::fs::write(scratch.path("notes/wave/wave.json"), ANNOTATION.replace(from, to)).unwrap();
        scratch.fails(line, 1, &["notes/wave/wave.json", cause]);
    }
    scratch.fails(&format!("rm notes/wave/wave.json; {line}"), 1, &["notes/wave/wave.json"]);

    let line = line.replace("--annotations notes", "");
    scratch.ffmpeg("-i test/wave/frame2.png -s 160x120 stained/wave.png");
    scratch.fails(&line, 1, &["stained/wave.png", "160x120", "320x240"]);
    scratch.fails(&format!("rm stained/wave.png; {line}"), 1, &["stained", "wave", "--allow-gaps"]);
    assert!(!scratch.path("r.csv").exists());
    assert!(scratch.run(&format!("{line} --allow-gaps")).contains("1 of 2"));
    scratch.fails(&format!("rm test/wave/frame2.png r.csv; {line}"), 1, &["test/wave", "frame2"]);
}
