//! The main job.

use tweenpick::Job;

use super::*;
use crate::support::sample;

const SAMPLE: &str = "samples/source.mp4 samples/renders/{alpha,beta,gamma}.mp4";

#[test]
fn every_lossless_frame_is_exactly_the_one_that_the_report_names() {
    let scratch = Scratch::new();
    let summary = scratch.run(&format!("tweenpick assemble {SAMPLE} -o out.mkv --codec ffv1 --report out.csv"));
    assert!(["4 still", "1 cut", "alpha", "slots/s"].iter().all(|words| summary.contains(words)), "{summary}");
    let frames_of = |file: &str| scratch.hashes(&format!("-i {file} -an"));
    let renders = BTreeMap::from(
        ["alpha", "beta", "gamma"].map(|name| (name, frames_of(&format!("samples/renders/{name}.mp4")))),
    );
    let mut expected: Vec<_> =
        frames_of("samples/source.mp4").into_iter().flat_map(|frame| [frame.clone(), frame]).collect();
    let picks: Vec<_> = scratch.csv("out.csv").into_iter().filter(|row| row["picked"] == "true").collect();
    for row in &picks {
        let number = |column: &str| row[column].parse::<usize>().unwrap();
        assert_eq!(number("render_frame"), 2 * number("slot") + 1);
        expected[2 * number("slot") + 1] = renders[row["candidate"].as_str()][number("render_frame")].clone();
    }
    assert_eq!(
        picks.iter().map(|row| row["slot"].parse().unwrap()).collect::<Vec<usize>>(),
        moving_slots().collect::<Vec<_>>()
    );
    assert_eq!(frames_of("out.mkv"), expected);
    assert_eq!(scratch.listing(), ["out.csv", "out.mkv", "samples"]);
}

#[test]
fn the_default_output_is_close_to_lossless_and_lasts_as_long_as_the_source() {
    let scratch = Scratch::with_clip(12);
    scratch.ffmpeg(&format!("-i source.y4m -f lavfi -i sine=d=1 {BT709} -crf 8 source.mp4"));
    for (output, codec) in [("out.mp4", "h264"), ("out.mkv", "h264"), ("out.mov", "h264"), ("out.avi", "ffv1")] {
        scratch.run(&format!("tweenpick assemble source.mp4 truth.y4m -o {output}"));
        assert_eq!(scratch.probe(output, "v", "stream=codec_name,pix_fmt"), [format!("{codec},yuv420p")]);
        let made = pictures(&scratch.path(output));
        assert!(
            made.len() == 24 && (0..23).all(|frame| difference(&made[frame].luma, &TRUTH[frame].luma).1 < 2.0),
            "{output}"
        );
        let sound = |file: &str| scratch.hashes(&format!("-i {file} -vn -c:a copy"));
        assert_eq!(sound(output), sound("source.mp4"), "{output}");
    }
    assert_eq!(
        scratch.probe("out.mp4", "", "stream=duration,start_time"),
        scratch.probe("source.mp4", "", "stream=duration,start_time")
    );
    scratch.run("tweenpick assemble source.y4m truth.y4m -o out.webm -x deadline=realtime");
    assert_eq!(scratch.probe("out.webm", "", "stream=codec_name:format=duration"), ["vp9", "1.000000"]);
}

#[test]
fn encoder_options_reach_the_encoder() {
    let scratch = Scratch::with_clip(4);
    scratch.run(
        "tweenpick assemble source.y4m truth.y4m -o out.mp4 --crf 31 --preset ultrafast -x tune=fastdecode -x g=7",
    );
    let settings = String::from_utf8_lossy(&std::fs::read(scratch.path("out.mp4")).unwrap()).into_owned();
    assert!(["crf=31.0", "subme=0", "keyint=7"].iter().all(|setting| settings.contains(setting)));
    scratch.fails(
        "tweenpick assemble source.y4m truth.y4m -o b.mp4 -x colour=loud",
        2,
        &["libx264 has no option colour"],
    );
    scratch.fails("tweenpick assemble source.y4m truth.y4m -o b.mp4 --codec nonesuch", 2, &["nonesuch"]);
    scratch.fails("tweenpick assemble source.y4m truth.y4m -o b.mp4 --preset warp", 2, &["refuses an option", "warp"]);
    scratch.refuses("tweenpick assemble source.y4m truth.y4m -o b.webm --codec libx264", &["b.webm", "WebM"]);
}

#[test]
fn reports_are_the_same_at_every_thread_count_and_simd_level() {
    let scratch = Scratch::with_clip(10);
    scratch.ffmpeg(&format!("-i truth.y4m {LOSSY} one.mkv -vf gblur=0.7 {LOSSY} two.mkv"));
    let levels = tweenpick::vision::simd::supported().iter().map(|(name, _)| format!("--simd {name}"));
    let variants: Vec<_> = levels.chain(["-j 1".to_owned(), "-j 5".to_owned()]).collect();
    for metric in ["coherence", "bda-fmis"] {
        let report = |flags| {
            scratch.run(&format!("tweenpick -q score source.y4m one.mkv two.mkv --builtin --metric {metric} {flags} -y -r out.json; cat out.json"))
        };
        let reports: Vec<_> = variants.iter().map(report).collect();
        assert!(reports[0].contains("builtin") && reports.iter().all(|report| *report == reports[0]), "{metric}");
    }
}

#[test]
fn the_builtin_fills_in_where_no_render_moves() {
    let scratch = Scratch::with_clip(10);
    // Frozen in slot 2, and ending after slot 6.
    scratch.write_clip("short.y4m", 24, (0..15).map(|frame| if frame == 5 { 4 } else { frame }));
    scratch.run("tweenpick assemble source.y4m short.y4m -o out.y4m --report out.csv");
    let rows = scratch.csv("out.csv");
    let builtin =
        rows.iter().filter(|row| row["candidate"] == "builtin").map(|row| format!("{} {}", row["slot"], row["picked"]));
    assert_eq!(builtin.collect::<Vec<_>>(), ["2 true", "7 true", "8 true"]);
    let made = pictures(&scratch.path("out.y4m"));
    for frame in [5, 15, 17] {
        assert!(
            difference(&made[frame].luma, &TRUTH[frame].luma).1
                < 0.6 * difference(&TRUTH[frame - 1].luma, &TRUTH[frame].luma).1
        );
    }
    scratch.run("tweenpick assemble source.y4m short.y4m --no-builtin -y -o out.y4m");
    assert!(pictures(&scratch.path("out.y4m"))[15] == TRUTH[14]);
}

#[test]
fn unrelated_frames_in_a_row_are_repeated_and_never_morphed() {
    let scratch = Scratch::new();
    let shots = ["testsrc2", "mandelbrot", "smptebars", "life=seed=1:ratio=0.5", "rgbtestsrc"]
        .map(|name| format!("-f lavfi -i {name}"))
        .join(" ");
    let graph: String =
        (0..5).map(|shot| format!("[{shot}]trim=end_frame=1,scale=256:144,setsar=1[s{shot}];")).collect();
    scratch.ffmpeg(&format!("{shots} -filter_complex '{graph}[s0][s1][s2][s3][s4]concat=5,settb=1/12,setpts=N' -r 12 -pix_fmt yuv420p source.y4m"));
    scratch.run("tweenpick assemble source.y4m -o out.y4m");
    let doubled: Vec<_> =
        scratch.hashes("-i source.y4m").into_iter().flat_map(|frame| [frame.clone(), frame]).collect();
    assert_eq!((doubled.len(), scratch.hashes("-i out.y4m")), (10, doubled));
}

#[test]
fn the_library_runs_a_job_and_can_be_cancelled() {
    let scratch = Scratch::new();
    let mut job = Job::new(sample("source.mp4"), [sample("renders/beta.mp4")]);
    job.reports.push(scratch.path("out.csv"));
    job.end = Some(tweenpick::Position::Frame(5));
    let outcome = job.run(&()).unwrap();
    assert_eq!(
        (outcome.slots_done, outcome.alignments[0].story.as_ref().unwrap().ratio, scratch.csv("out.csv").len()),
        (5, 2.0, 5)
    );
    job.overwrite = true;
    job.cancel.cancel();
    assert!(matches!(job.run(&()), Err(tweenpick::Error::Cancelled)));
}
