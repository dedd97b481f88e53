//! `evaluate split`, and `evaluate truth` on videos.

use std::collections::HashMap;

use super::measures::PINNED;
use super::{TRUTH, assert_near, number};
use crate::reports::browser::Browser;
use crate::support::{Scratch, pictures};

#[test]
fn split_keeps_the_even_frames_exactly_at_half_the_rate() {
    let scratch = Scratch::new();
    for (frames, kept) in [(9, 5), (8, 4)] {
        scratch.ffmpeg(&format!("-i samples/truth.mp4 -frames:v {frames} -c:v ffv1 clip.mkv"));
        scratch.run("tweenpick evaluate split clip.mkv --overwrite");
        assert!(pictures(&scratch.path("clip.half.mkv")).iter().eq(TRUTH.iter().step_by(2).take(kept)));
    }
    let rate =
        scratch.run("ffprobe -v error -select_streams v -show_entries stream=avg_frame_rate -of csv=p=0 clip.half.mkv");
    assert_eq!(rate.trim(), "12/1");
    scratch.run("tweenpick evaluate split clip.mkv -o half.mp4");
    assert!(pictures(&scratch.path("half.mp4")).iter().eq(TRUTH.iter().step_by(2).take(4)));
    scratch.ffmpeg("-i clip.mkv -s 97x65 -pix_fmt yuv444p10le -c:v ffv1 deep.mkv");
    scratch.run("tweenpick evaluate split deep.mkv -o deep.mp4");
    let hash = |input: &str| scratch.ffmpeg(&format!("-i {input} -vsync passthrough -f md5 -"));
    assert_eq!(hash("deep.mp4"), hash("deep.mkv -vf framestep=2"));
    scratch.fails("tweenpick evaluate split deep.mkv -o %d.png", 0, &["rounds the colours"]);
    scratch.fails("tweenpick evaluate split deep.mkv -o %d.jpg", 2, &["not be lossless"]);
    scratch.fails("tweenpick evaluate split clip.mkv", 1, &["clip.half.mkv", "--overwrite"]);
    scratch.fails("tweenpick evaluate split clip.mkv -o clip.mkv --overwrite", 1, &["clip.mkv", "input"]);
}

#[test]
fn renders_and_picks_are_measured_against_the_dropped_frames() {
    let scratch = Scratch::new();
    let output = scratch.output(
        "tweenpick evaluate truth samples/truth.mp4 samples/renders/* --report r.csv --report r.json --report r.html",
    );
    let warned = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && warned.contains("gamma") && warned.contains("slot 46"), "{warned}");
    let rows = scratch.csv("r.csv");
    assert_eq!((rows.len(), &rows[3 * 46 + 2]["psnr_y"][..]), (3 * 47, ""));
    for (slot, psnr, ssim) in PINNED {
        assert_near(number(&rows[3 * slot], "psnr_y"), psnr, 1e-4);
        assert_near(number(&rows[3 * slot], "ssim"), ssim, 1e-5);
    }
    assert!(number(&rows[3 * 13], "chamfer") > 2.0 * number(&rows[3 * 7], "chamfer"));

    let summary = &scratch.json("r.json")["summary"];
    let mean = |keep: &dyn Fn(&HashMap<String, String>) -> bool| {
        let values: Vec<_> = rows.iter().filter(|row| keep(row)).map(|row| number(row, "psnr_y")).collect();
        values.iter().sum::<f64>() / values.len() as f64
    };
    let overall = mean(&|row| row["candidate"] == "alpha" && row["slot"] != "27");
    assert_near(summary["groups"][0]["renders"][0]["psnr_y"].as_f64(), overall, 1e-3);
    let picking = &summary["picking"];
    let [picked, single, perfect] = [&picking["metrics"]["coherence"], &picking["best_single"], &picking["perfect"]]
        .map(|means| means["psnr_y"].as_f64().unwrap());
    assert_near(picked, mean(&|row| row["picked_by"].contains("coherence")), 1e-3);
    assert_near(
        single,
        mean(&|row| row["candidate"] == picking["best_render"]["psnr_y"] && row["kind"] == "moving"),
        1e-3,
    );
    assert!(single < picked && picked <= perfect, "{picking}");
    assert_eq!(Browser::open(&scratch.path("r.html")).eval("document.querySelectorAll('.line').length"), 4 * 3);
}

#[test]
fn psnr_is_ffmpegs_at_ten_bits_and_in_rgb() {
    let scratch = Scratch::new();
    for (from, to) in [("truth", "truth"), ("renders/beta", "beta")] {
        scratch.ffmpeg(&format!(
            "-i samples/{from}.mp4 -frames:v 7 -s 321x181 -pix_fmt yuv444p10le -colorspace bt709 -c:v ffv1 {to}.mkv"
        ));
    }
    scratch.run("tweenpick evaluate truth truth.mkv beta.mkv --measures psnr --metrics none --report r.csv");
    let rgb = "scale=flags=accurate_rnd+full_chroma_int,format=gbrp";
    for (column, convert, key, tolerance) in [("psnr_y", "null", "psnr.y", 1e-4), ("psnr_rgb", rgb, "psnr_avg", 0.05)] {
        let [a, b] = [0, 1].map(|input| format!("[{input}]settb=1,setpts=N,{convert}[{input}v]"));
        let said = scratch.ffmpeg(&format!("-i truth.mkv -i beta.mkv -lavfi '{a};{b};[0v][1v]psnr,metadata=print:key=lavfi.psnr.{key}:file=-' -f null -"));
        let wanted: Vec<f64> = said.lines().filter_map(|line| line.split_once('=')?.1.parse().ok()).collect();
        let rows = scratch.csv("r.csv");
        assert_eq!(rows.len(), 3);
        rows.iter()
            .enumerate()
            .for_each(|(slot, row)| assert_near(number(row, column), wanted[2 * slot + 1], tolerance));
    }
}

#[test]
fn a_truth_too_short_or_a_render_of_another_size_is_named() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-i samples/truth.mp4 -frames:v 2 two.mkv -frames:v 9 nine.mkv -frames:v 9 -s 320x180 small.mkv");
    let halved = "tweenpick evaluate split nine.mkv; tweenpick evaluate truth nine.half.mkv nine.mkv --measures psnr";
    scratch.fails(halved, 0, &["nine.half.mkv", "full-rate original"]);
    scratch.fails("tweenpick evaluate truth two.mkv nine.mkv", 1, &["two.mkv"]);
    scratch.fails("tweenpick evaluate truth nine.mkv small.mkv --measures psnr", 0, &["small", "320x180"]);
}
