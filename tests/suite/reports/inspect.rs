//! `tweenpick inspect`.

use image::RgbImage;

use crate::support::Scratch;

fn picture(scratch: &Scratch, name: &str) -> RgbImage {
    image::open(scratch.path(name)).unwrap().to_rgb8()
}

/// The share of a rectangle's pixels that are not grey, and so are marks on a dimmed frame.
fn marked(image: &RgbImage, [left, top, width, height]: [u32; 4]) -> f64 {
    let pixels = (top..top + height).flat_map(|y| (left..left + width).map(move |x| image.get_pixel(x, y).0));
    pixels.filter(|[red, green, blue]| red.abs_diff(*green).max(red.abs_diff(*blue)) > 40).count() as f64
        / f64::from(width * height)
}

#[test]
fn a_slot_shows_its_tear_its_pan_and_what_the_pan_uncovers() {
    let scratch = Scratch::new();
    let listed = scratch.run("tweenpick inspect samples/source.mp4 samples/renders/alpha.mp4 'b:?'=samples/renders/beta.mp4 --slot 6 -p 0.01 -o out");
    let names = "sheet matches-all matches-filtered flow occlusion contours pieces piece-matches \
                 keypoints-1-alpha faults-1-alpha keypoints-2-b__ faults-2-b__";
    assert_eq!(listed, names.split(' ').map(|name| format!("out/{name}.png\n")).collect::<String>());
    let open = |name: &str| picture(&scratch, &format!("out/{name}.png"));

    let (tear, road) = ([190, 160, 200, 100], [400, 290, 200, 35]);
    assert!(marked(&open("faults-1-alpha"), tear) > 2.0 * marked(&open("faults-2-b__"), tear));
    let consistent = |name| open(name).pixels().filter(|pixel| pixel.0 == [60, 230, 130]).count();
    assert!(consistent("keypoints-2-b__") > consistent("keypoints-1-alpha"));
    let between_frames = [640, 0, 6, 360];
    assert!(marked(&open("matches-filtered"), between_frames) < marked(&open("matches-all"), between_frames) / 2.0);

    let [red, green, blue] = open("flow").get_pixel(545, 240).0;
    assert!(red < 150 && green > 180 && blue > 180, "motion to the left is cyan");
    assert!(marked(&open("occlusion"), [636, 230, 4, 100]) > 0.8 && marked(&open("occlusion"), road) < 0.05);
}

#[test]
fn stills_of_any_size_are_drawn_in_their_own_colours() {
    let scratch = Scratch::new();
    for size in ["1x1", "97x65"] {
        scratch.ffmpeg(&format!("-f lavfi -i color=0x20c040:s={size},format=rgb24 -frames:v 1 a.png"));
        let listed = scratch.run("tweenpick inspect a.png a.png a.png --builtin --metric bda-fmis -y");
        assert!(listed.contains("inspect/faults-2-builtin.png"));
        let (drawn, own) = (picture(&scratch, "inspect/sheet.png"), picture(&scratch, "a.png"));
        assert!(drawn.get_pixel(0, 0).0.iter().zip(own.get_pixel(0, 0).0).all(|(drawn, own)| drawn.abs_diff(own) <= 1));
    }
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-i samples/source.mp4 -frames:v 1 -s 64x36 flow.png -frames:v 1 -s 32x18 small.png");
    scratch.fails("tweenpick inspect samples/source.mp4", 2, &["--slot"]);
    scratch.fails("tweenpick inspect samples/source.mp4 samples/truth.mp4", 2, &["source.mp4", "--slot"]);
    scratch.fails("tweenpick inspect samples/source.mp4 --slot 47", 1, &["source.mp4", "from 0 to 46"]);
    scratch.fails("tweenpick inspect flow.png small.png", 1, &["small.png: is 32x18"]);
    scratch.fails("tweenpick inspect flow.png flow.png --phase 1", 2, &["phase"]);
    scratch.fails("tweenpick inspect flow.png flow.png --only faults", 1, &["need a candidate"]);
    scratch.fails("tweenpick inspect flow.png flow.png -o . -y", 1, &["flow.png", "never replaced"]);
    scratch.fails("tweenpick inspect small.png small.png -o .", 1, &["flow.png", "already exists"]);
    assert_eq!(scratch.run("ls -A"), "flow.png\nsamples\nsmall.png\n");
}
