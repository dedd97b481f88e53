//! Cuts, stills and motion.

use tweenpick::score::Kind::{self, Cut, Moving, Still};
use tweenpick::score::{Difficulty, Key, Metric, Scorer};
use tweenpick::vision::filter::soften;
use tweenpick::vision::flow::Flow;
use tweenpick::vision::{PictureBuf, Plane};

use super::damage::{noisy, repainted};
use super::{SOURCE, Slot, cropped, each_plane, scaled};
use crate::support::{Scratch, pictures};

/// The kind of each slot of a clip.
fn kinds(frames: &[PictureBuf]) -> Vec<Kind> {
    let scorer = Scorer::new(Metric::Coherence, Default::default());
    let prepared: Vec<_> = frames.iter().map(|frame| scorer.prepare(frame.picture())).collect();
    let key = |index: usize| Some(Key { picture: frames.get(index)?.picture(), prepared: &prepared[index] });
    let kind = |a| scorer.analyse(key(a).unwrap(), key(a + 1).unwrap(), [key(a.wrapping_sub(1)), key(a + 2)]).kind();
    (0..frames.len() - 1).map(kind).collect()
}

/// The picture faded towards `level`, with `gain` of its contrast left.
fn faded(picture: &PictureBuf, level: f32, gain: f32) -> PictureBuf {
    each_plane(picture, |index, plane| {
        let target = if index == 0 { level } else { 128.0 };
        plane.view().map(|code| (target + (f32::from(code) - target) * gain + 0.5) as u8)
    })
}

fn line_art(picture: &PictureBuf) -> PictureBuf {
    let luma = soften(picture.luma.view());
    PictureBuf::grey(Plane::from_fn(639, 359, |x, y| {
        let step = luma.at(x, y).abs_diff(luma.at(x + 1, y)).max(luma.at(x, y).abs_diff(luma.at(x, y + 1)));
        235 - 5 * step.saturating_sub(6).min(40)
    }))
}

fn letterboxed(picture: &PictureBuf) -> PictureBuf {
    each_plane(picture, |index, plane| {
        let (inside, bar) = (plane.height() / 7..plane.height() * 6 / 7, if index == 0 { 16 } else { 128 });
        Plane::from_fn(plane.width(), plane.height(), |x, y| if inside.contains(&y) { plane.at(x, y) } else { bar })
    })
}

fn subtitled(picture: &PictureBuf) -> PictureBuf {
    repainted(picture, |x, y, luma| {
        match ((80..560).contains(&x) && (290..340).contains(&y), (x / 5 * 7 + y / 6 * (x / 16)) % 5) {
            (true, 0) => 16.0,
            (true, 1 | 2) => 235.0,
            _ => luma,
        }
    })
}

#[test]
fn the_samples_slots_are_what_its_readme_says() {
    let expected = (0..47).map(|slot| match slot {
        16..=19 => Still,
        27 => Cut,
        _ => Moving,
    });
    assert_eq!(kinds(&SOURCE), expected.collect::<Vec<_>>());
}

#[test]
fn a_cut_is_found_however_it_is_dressed() {
    type Dress = fn(&PictureBuf) -> PictureBuf;
    let dresses: [(&str, Dress); 6] = [
        ("dark", |picture| noisy(&faded(picture, 16.0, 0.1), 0.6, 1)),
        ("line art", line_art),
        ("letterbox", letterboxed),
        ("subtitles", subtitled),
        ("all but line art", |picture| subtitled(&letterboxed(&faded(picture, 16.0, 0.2)))),
        ("1080p", |picture| scaled(picture, 1920, 1080)),
    ];
    for (name, dress) in dresses {
        assert_eq!(kinds(&[4, 5, 30, 31].map(|index| dress(&SOURCE[index]))), [Moving, Cut, Moving], "{name}");
    }
}

#[test]
fn other_shots_of_one_scene_are_cuts_even_five_in_a_row() {
    let close = |frame: usize, corner| scaled(&cropped(&SOURCE[frame], corner, [256, 144]), 640, 360);
    let frames =
        [SOURCE[5].clone(), close(6, [60, 170]), close(7, [370, 100]), SOURCE[30].clone(), close(31, [200, 140])];
    assert_eq!(kinds(&frames), [Cut; 4]);
}

#[test]
fn large_motion_is_no_cut() {
    assert_eq!(kinds(&[0, 8, 15].map(|index| SOURCE[index].clone())), [Moving; 2]);
    assert_eq!(kinds(&[0, 120, 240].map(|x| cropped(&SOURCE[5], [x, 80], [400, 240]))), [Moving; 2]);
    let shape =
        |x0: usize| Plane::from_fn(640, 360, |x, y| if x.abs_diff(x0).max(y.abs_diff(180)) < 40 { 60 } else { 200 });
    assert_eq!(kinds(&[80, 560].map(|x| PictureBuf::grey(shape(x)))), [Moving]);
}

#[test]
fn a_blurred_close_up_that_turns_is_no_cut() {
    let scratch = Scratch::new();
    // The last two keep too little structure, and are told by their colours.
    for (corner, radians, blur) in [("60:170", 0.15, 4), ("370:100", 0.3, 4), ("200:40", 0.3, 8)] {
        let close_up = format!("trim=start_frame=5:end_frame=7,crop=256:144:{corner},scale=960:540");
        let turned = format!("rotate={radians}*n,crop=640:360,gblur={blur}");
        let filmed = "noise=c0s=6:c0f=t,eq=brightness=0.04*n:eval=frame";
        scratch.ffmpeg(&format!("-y -i samples/source.mp4 -an -vf {close_up},{turned},{filmed} -c:v ffv1 turn.mkv"));
        assert_eq!(kinds(&pictures(&scratch.path("turn.mkv"))), [Moving], "{corner}");
    }
}

#[test]
fn flashes_and_fades_are_no_cuts_but_a_cut_to_black_is() {
    let through = |level, gains: &[f32]| {
        kinds(&gains.iter().enumerate().map(|(index, &gain)| faded(&SOURCE[index], level, gain)).collect::<Vec<_>>())
    };
    assert_eq!(through(235.0, &[1.0, 0.3, 1.0, 0.0, 1.0]), [Moving; 4]);
    assert_eq!(through(235.0, &[1.0, 0.0, 0.0, 1.0]), [Moving, Still, Moving]);
    assert_eq!(through(16.0, &[1.0, 0.6, 0.3, 0.0, 0.0, 0.3, 0.6]), [Moving, Moving, Moving, Still, Moving, Moving]);
    assert_eq!(through(16.0, &[1.0, 1.0, 0.0, 0.0]), [Moving, Cut, Still]);
}

#[test]
fn a_held_drawing_stays_still_through_keyframes_and_grain() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-i samples/source.mp4 -an -vf trim=start_frame=15:end_frame=21,setpts=PTS-STARTPTS -crf 25 -g 3 -threads 1 held.mp4");
    assert_eq!(kinds(&pictures(&scratch.path("held.mp4"))), [Moving, Still, Still, Still, Still]);
    assert_eq!(kinds(&[SOURCE[17].clone(), noisy(&SOURCE[18], 4.0, 1)]), [Still]);
}

#[test]
fn the_slightest_motion_is_not_still() {
    let held = &SOURCE[17];
    let shifted = Flow::uniform(1, 1, [0.15, 0.0]).warp_sharp(held.luma.view());
    assert_eq!(kinds(&[held.clone(), repainted(held, |x, y, _| shifted.at(x, y))]), [Moving]);
    let large = scaled(held, 1920, 1080);
    let mouth =
        repainted(&large, |x, y, luma| if (20..36).contains(&x) && (20..24).contains(&y) { luma - 70.0 } else { luma });
    assert_eq!(kinds(&[large, mouth]), [Moving]);
}

#[test]
fn difficulty_follows_the_motion() {
    // The harbour pans by 4 pixels of 640 a slot, which is 6 of 960.
    let slow = Slot::of_sample(35).0.analysis.motion().unwrap();
    assert!((4.0..8.0).contains(&slow.mean) && slow.difficulty == Difficulty::Easy, "{slow:?}");
    let [a, c] = [0, 48].map(|x| cropped(&SOURCE[5], [x, 80], [480, 270]));
    let fast = Slot::new(&a, &c).analysis.motion().unwrap();
    assert!((85.0..100.0).contains(&fast.mean) && (0.07..0.15).contains(&fast.occlusion), "{fast:?}");
    assert!(fast.difficulty > Difficulty::Easy);
}
