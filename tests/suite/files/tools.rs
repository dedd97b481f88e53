//! Renders as the popular interpolators write them.

use super::*;

const NONE: [usize; 0] = [];

#[test]
fn any_count_of_frames_under_any_rate_tag() {
    let scratch = Scratch::with_clip(48);
    // Practical-RIFE, GMFSS, mvtools; then FILM's and AMT's fixed tags.
    for rate in [24, 30, 12] {
        assert_eq!(uncovered(&scratch, &truth_where(|_| true), rate), NONE);
    }
    // rife-ncnn-vulkan and vs-rife double the last frame; minterpolate and Video2X stop early.
    assert_eq!(uncovered(&scratch, &[truth_where(|_| true), vec![94]].concat(), 24), NONE);
    assert_eq!(uncovered(&scratch, &truth_where(|frame| frame < 93), 24), [46]);
    assert_eq!(uncovered(&scratch, &truth_where(|frame| frame < 91), 24), [45, 46]);
}

#[test]
fn source_frames_on_odd_indices() {
    // ComfyUI's FLAVR and ST-MFNet have no inbetween in the first and last slot.
    assert_eq!(uncovered(&Scratch::with_clip(48), &truth_where(|frame| frame != 1 && frame != 93), 24), [0, 46]);
}

#[test]
fn black_frames_and_a_blend_from_black_at_the_ends() {
    let scratch = Scratch::with_clip(48);
    assert_eq!(uncovered(&scratch, &[vec![BLACK; 3], truth_where(|_| true), vec![BLACK; 5]].concat(), 24), NONE);
    assert_eq!(
        uncovered(&scratch, &[vec![BLACK; 200], truth_where(|frame| frame < 89), vec![BLACK; 6]].concat(), 24),
        [44, 45, 46]
    );
    // enhancr.
    scratch.write_clip("padded.y4m", 24, [0, 0].into_iter().chain(0..94));
    scratch.ffmpeg(&format!("-i padded.y4m -vf fade=in:0:2 {LOSSY} faded.mkv"));
    let offers = scratch.offers("source.y4m faded.mkv", "faded");
    assert!((0..46).all(|slot| offers[&slot] == [2 * slot + 3]), "{offers:?}");
}

#[test]
fn source_frames_replaced_by_synthesised_ones() {
    let scratch = Scratch::with_clip(48);
    let blend = "tmix=3:weights='1 0 1',trim=start_frame=1,setpts=PTS-STARTPTS";
    let replace = "overlay=enable='eq(n,8)+eq(n,20)+eq(n,22)+eq(n,70)'";
    scratch.ffmpeg(&format!(
        "-i truth.y4m -filter_complex \"split[all][x];[x]{blend}[made];[all][made]{replace}\" {LOSSY} rife.mkv"
    ));
    let offers = scratch.offers("source.y4m rife.mkv", "rife");
    assert!((0..47).all(|slot| offers.get(&slot) == Some(&vec![2 * slot + 1])), "{offers:?}");
}

#[test]
fn a_repeat_of_either_frame_in_place_of_an_inbetween() {
    // REAL-Video-Enhancer repeats C at a cut and most others A; some do so in any fast motion.
    let frames: Vec<_> = (0..95)
        .map(|frame| [(55, 56), (9, 8), (13, 14)].iter().find(|swap| swap.0 == frame).map_or(frame, |swap| swap.1))
        .collect();
    assert_eq!(uncovered(&Scratch::with_clip(48), &frames, 24), [4, 6]);
}

#[test]
fn real_minterpolate_from_ntsc_matroska() {
    let scratch = Scratch::with_clip(14);
    scratch.ffmpeg("-r 24000/1001 -i source.y4m -c:v ffv1 source.mkv");
    scratch.ffmpeg(&format!("-i source.mkv -vf minterpolate=fps=48000/1001:me=ds {LOSSY} mi.mkv"));
    let offers = scratch.offers("source.mkv mi.mkv", "mi");
    assert!((0..12).all(|slot| offers[&slot] == [2 * slot + 1]) && !offers.contains_key(&12), "{offers:?}");
}

#[test]
fn drawings_on_twos_with_and_without_deduplication() {
    let scratch = Scratch::new();
    scratch.write_clip("source.y4m", 24, (0..14).flat_map(|drawing| [2 * drawing; 2]));
    let plain: Vec<_> = (0..14).flat_map(|drawing| [0, 0, 0, 1].map(|step| 2 * drawing + step)).collect();
    // Flowframes drops the repeats, interpolates, and then repeats every frame; other tools leave them out.
    let repeated: Vec<_> = (0..27).flat_map(|frame| [frame; 2]).collect();
    for frames in [plain, repeated, (0..27).collect()] {
        scratch.write_clip("edited.y4m", 48, frames.iter().copied());
        scratch.ffmpeg(&format!("-i edited.y4m {LOSSY} render.mkv"));
        let offers = scratch.offers("source.y4m render.mkv", "render");
        for drawing in 0..13 {
            let offered = offers.get(&(2 * drawing + 1)).map(|offered| frames[offered[0]]);
            assert_eq!(offered, Some(2 * drawing + 1), "{frames:?} {offers:?}");
        }
    }
}

#[test]
fn frames_gained_where_a_raw_pipe_filled_a_gap() {
    let frames =
        [vec![0; 12], truth_where(|frame| frame <= 20), vec![20; 18], truth_where(|frame| frame > 20)].concat();
    assert_eq!(uncovered(&Scratch::with_clip(48), &frames, 24), NONE);
}

#[test]
fn a_stream_copied_cut_that_declares_more_frames_than_it_shows() {
    let scratch = Scratch::with_clip(48);
    scratch.ffmpeg("-i source.y4m -c:v libx264 -preset veryfast -g 100 -sc_threshold 0 whole.mp4");
    scratch.ffmpeg("-ss 1 -i whole.mp4 -c copy cut.mp4");
    assert_eq!(scratch.probe("cut.mp4", "v", "stream=nb_frames"), ["48"]);
    let offers = scratch.offers("cut.mp4 truth.y4m", "truth");
    assert!(offers.len() == 35 && offers.iter().all(|(slot, offered)| *offered == [2 * (slot + 12) + 1]), "{offers:?}");
}

#[test]
fn a_retimed_render_or_one_of_another_video_is_named() {
    let scratch = Scratch::new();
    scratch.write_clip("source.y4m", 12, (0..8).map(|frame| 4 * frame));
    scratch.write_clip("retimed.y4m", 24, (0..15).map(|frame| 2 * frame + 1));
    scratch.write_clip("good.y4m", 24, (0..15).map(|frame| 2 * frame));
    scratch.ffmpeg("-f lavfi -i testsrc2=256x144:d=2 -pix_fmt yuv420p other.y4m");
    scratch.refuses(
        "tweenpick assemble source.y4m retimed.y4m -o out.mkv",
        &["retimed.y4m", "is retimed", "no usable render"],
    );
    scratch.refuses("tweenpick score source.y4m other.y4m", &["other.y4m", "another video"]);
    scratch.refuses("tweenpick score source.y4m copy=source.y4m", &["source.y4m", "no inbetweens"]);
    let said = scratch.run("tweenpick score source.y4m other.y4m good.y4m --report out.csv 2>&1");
    assert!(said.contains("warning: other.y4m: is a render of another video"), "{said}");
    assert!(scratch.csv("out.csv").iter().all(|row| (row["candidate"] == "good") != row["render_frame"].is_empty()));
}

#[test]
fn a_remux_changes_no_score() {
    let scratch = Scratch::with_clip(10);
    scratch.ffmpeg(&format!("-i truth.y4m {LOSSY} render.mp4"));
    scratch.ffmpeg("-i render.mp4 -c copy render.mkv -c copy render.ts");
    let scores = ["mp4", "mkv", "ts"].map(|kind| {
        scratch.run(&format!("tweenpick score source.y4m render.{kind} -y --report out.csv"));
        scratch
            .csv("out.csv")
            .iter()
            .map(|row| (row["render_frame"].clone(), row["score"].parse::<f64>().unwrap()))
            .collect::<Vec<_>>()
    });
    assert!(scores[0].len() == 9 && scores[0] == scores[1] && scores[0] == scores[2]);
}
