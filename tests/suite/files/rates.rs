//! Factors, frame rates and timestamps.

use super::*;

/// A clip that pans across a still, `step` pixels a frame.
fn pan(scratch: &Scratch, name: &str, rate: &str, step: usize, frames: usize) {
    let graph = format!(
        "trim=end_frame=1,scale=2560:1440,format=yuv444p,loop=-1:1,crop=1280:720:n*{step}:600,scale=256:144:flags=area,settb=1/({rate}),setpts=N"
    );
    scratch.ffmpeg(&format!("-i samples/truth.mp4 -vf '{graph}' -r {rate} -frames:v {frames} -pix_fmt yuv420p {name}"));
}

#[test]
fn the_output_follows_the_renders_factor_or_the_flag() {
    let scratch = Scratch::new();
    pan(&scratch, "source.y4m", "12", 48, 8);
    for factor in [3, 4, 8] {
        pan(&scratch, &format!("x{factor}.y4m"), "30", 48 / factor, 7 * factor + 1);
    }
    for (inputs, factor) in [("x3.y4m", 3), ("x8.y4m", 8), ("x8.y4m x4.y4m", 4), ("x8.y4m --factor 2", 2)] {
        scratch.run(&format!("tweenpick assemble source.y4m {inputs} -y -o out.y4m --report out.csv"));
        let fine = if factor == 3 { 3 } else { 8 };
        let expected: Vec<_> = scratch.hashes(&format!("-i x{fine}.y4m")).into_iter().step_by(fine / factor).collect();
        let made = scratch.hashes("-i out.y4m");
        assert_eq!((made.len(), &made[..expected.len()]), (8 * factor, &expected[..]), "{inputs}");
        assert_eq!(scratch.probe("out.y4m", "v", "stream=r_frame_rate"), [format!("{}/1", 12 * factor)]);
        assert!((scratch.csv("out.csv")[0]["phase"].parse::<f64>().unwrap() - 1.0 / factor as f64).abs() < 1e-3);
    }
}

#[test]
fn sixty_frames_a_second_uses_the_renders_that_have_a_frame_there() {
    let scratch = Scratch::new();
    pan(&scratch, "source.y4m", "24000/1001", 40, 21);
    pan(&scratch, "svp.y4m", "60000/1001", 16, 51);
    pan(&scratch, "x8.y4m", "24", 5, 161);
    pan(&scratch, "x2.y4m", "24", 20, 41);
    scratch.run(
        "tweenpick assemble source.y4m svp.y4m x8.y4m x2.y4m --fps 60 -o out.mp4 --report out.csv --preset ultrafast",
    );
    let times = scratch.times("out.mp4");
    assert!(
        times.len() == 53 && times.iter().enumerate().all(|(frame, time)| (time - frame as f64 / 60.0).abs() < 1e-5),
        "{times:?}"
    );
    for row in scratch.csv("out.csv") {
        let place = row["time"].parse::<f64>().unwrap() * 24000.0 / 1001.0;
        let nearest = |ratio: f64| (place * ratio).round().to_string();
        let expected = BTreeMap::from([("svp", nearest(2.5)), ("x8", nearest(8.0)), ("x2", String::new())]);
        assert_eq!(row["render_frame"], expected[row["candidate"].as_str()], "{row:?}");
    }
    // Alone, it sets the output's rate.
    scratch.run("tweenpick assemble source.y4m svp.y4m -o out.y4m");
    assert_eq!(scratch.hashes("-i out.y4m")[..51], scratch.hashes("-i svp.y4m"));
}

#[test]
fn an_uneven_render_is_followed_through_holds_and_cuts() {
    let scratch = Scratch::with_clip(48);
    scratch.ffmpeg("-r 24000/1001 -i source.y4m -c:v ffv1 source.mkv");
    scratch
        .ffmpeg(&format!("-i source.mkv -vf framerate=60:scene=100:interp_start=0:interp_end=255 {LOSSY} sixty.mp4"));
    let offers = scratch.offers("source.mkv sixty.mp4 --fps 60", "sixty");
    for slot in moving_slots().filter(|&slot| slot < 46) {
        assert!(offers[&slot].iter().all(|&frame| (frame as f64 / 2.5025) as usize == slot), "{offers:?}");
    }
}

#[test]
fn the_builtin_alone_gives_any_rate() {
    let scratch = Scratch::new();
    pan(&scratch, "source.y4m", "24", 30, 7);
    for (flags, step, frames) in [("", 15, 14), ("--factor 5", 6, 35), ("--fps 60", 12, 18)] {
        pan(&scratch, "truth.y4m", "24", step, frames);
        scratch.run(&format!("tweenpick assemble source.y4m {flags} -y -o out.y4m"));
        let [made, truth] = ["out.y4m", "truth.y4m"].map(|name| pictures(&scratch.path(name)));
        let one_step = difference(&truth[0].luma, &truth[1].luma).1;
        assert_eq!(made.len(), frames);
        assert!(
            (0..=180 / step).all(|frame| difference(&made[frame].luma, &truth[frame].luma).1 < 0.5 * one_step),
            "{flags}"
        );
    }
}

#[test]
fn smoothing_spreads_a_step_over_twos_and_threes_but_leaves_a_pose() {
    let scratch = Scratch::new();
    pan(&scratch, "fine.y4m", "24", 5, 49);
    let fine = pictures(&scratch.path("fine.y4m"));

    scratch.write_pictures("source.y4m", 24, [0, 0, 12, 12, 12, 24, 24, 24, 24, 24, 36].map(|frame| &fine[frame]));
    scratch
        .run("tweenpick assemble source.y4m --smooth-holds -o smooth.y4m; tweenpick assemble source.y4m -o plain.y4m");
    let nearest = |name: &str| {
        let place = |made: &PictureBuf| {
            (0..49).min_by_key(|&frame| (difference(&made.luma, &fine[frame].luma).1 * 1e3) as u32).unwrap()
        };
        pictures(&scratch.path(name)).iter().map(place).collect::<Vec<_>>()
    };
    assert_eq!(nearest("plain.y4m")[..11], [0, 0, 0, 6, 12, 12, 12, 12, 12, 18, 24]);
    assert_eq!(
        nearest("smooth.y4m"),
        [0, 3, 6, 9, 12, 14, 16, 18, 20, 22, 24, 24, 24, 24, 24, 24, 24, 24, 24, 30, 36, 36]
    );
}

#[test]
fn source_frames_keep_their_exact_timestamps() {
    let scratch = Scratch::with_clip(12);
    let sound = "-f lavfi -i sine=d=3 -vsync passthrough";
    let gap = "-vf \"settb=1/1200,setpts='N*100+1500*gt(N,5)'\" -enc_time_base 1/1200";
    scratch.ffmpeg(&format!("-r 24000/1001 -i source.y4m {sound} ntsc.mp4"));
    scratch.ffmpeg(&format!("-r 24000/1001 -i source.y4m {sound} -c:a flac ntsc.mkv"));
    scratch.ffmpeg(&format!("-i source.y4m {sound} {gap} gap.mp4"));
    scratch.ffmpeg(&format!("-itsoffset 0.5 -i source.y4m {sound} late.mp4"));
    scratch.ffmpeg(&format!("-itsoffset 0.5 -i source.y4m {sound} -c:a flac late.mkv"));
    for source in ["ntsc.mp4", "ntsc.mkv", "gap.mp4", "late.mp4", "late.mkv"] {
        for (output, tolerance) in [("out.mp4", 2e-6), ("out.mkv", 1.01e-3)] {
            scratch.run(&format!("tweenpick assemble {source} truth.y4m -y -o {output} --report out.csv"));
            let (given, made) = (scratch.times(source), scratch.times(output));
            assert_eq!(made.len(), 24);
            for (slot, row) in scratch.csv("out.csv").iter().enumerate() {
                let middle = (given[slot] + given[slot + 1]) / 2.0;
                let errors = [
                    made[2 * slot] - given[slot],
                    made[2 * slot + 1] - middle,
                    row["time"].parse::<f64>().unwrap() - middle,
                ];
                assert!(
                    errors.iter().all(|error| error.abs() <= tolerance),
                    "{source} to {output}, slot {slot}: {errors:?}"
                );
            }
            // The last packets, since containers differ in how they show the one that primes the decoder.
            let [given, made] = [source, output].map(|file| {
                scratch.probe(file, "a", "packet=pts_time").iter().rev().nth(3).unwrap().parse::<f64>().unwrap()
            });
            assert!((given - made).abs() < 1.01e-3, "{source} to {output}: the sound moved from {given} to {made}");
        }
    }
    scratch.refuses("tweenpick assemble gap.mp4 truth.y4m -o out.y4m", &["out.y4m", "variable frame rate", "--fps"]);
    scratch.run("tweenpick assemble gap.mp4 truth.y4m --fps 24 -o out.y4m");
    assert_eq!(scratch.hashes("-i out.y4m").len(), 54);
}
