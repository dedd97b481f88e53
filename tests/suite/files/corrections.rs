//! Renders whose geometry or colours differ from the source's.

use super::*;

/// Assembles a render made from the truth with `arguments`, and asserts that every inbetween is the truth's within
/// `error` codes on average, with no shift in any plane.
#[track_caller]
fn comes_out_right(scratch: &Scratch, arguments: &str, render: &str, error: f64) {
    scratch.ffmpeg(&format!("-i truth.y4m {arguments} {render}"));
    scratch.run(&format!("tweenpick assemble source.mkv {render} --no-builtin -y -o out.mkv --codec ffv1"));
    let made = pictures(&scratch.path("out.mkv"));
    for frame in (1..made.len() - 1).step_by(2) {
        let planes =
            |picture: &PictureBuf| [picture.luma.clone(), picture.chroma[0].clone(), picture.chroma[1].clone()];
        for (made, truth) in planes(&made[frame]).iter().zip(planes(&TRUTH[frame])) {
            let (shift, distance) = difference(made, &truth);
            assert!(
                shift.abs() < 0.6 && distance <= error,
                "{arguments}: frame {frame} is off by {shift:.2}, {distance:.2}"
            );
        }
    }
}

fn tagged_clip() -> Scratch {
    let scratch = Scratch::with_clip(12);
    scratch.ffmpeg(&format!("-i source.y4m {BT709} -c:v ffv1 source.mkv"));
    scratch
}

#[test]
fn scaled_padded_or_turned() {
    let scratch = tagged_clip();
    // Scaling there and back costs this detailed picture about 2 codes.
    for (filter, error) in [
        ("scale=512:288:flags=lanczos", 2.5),
        ("scale=300:144:flags=lanczos", 2.5),
        ("pad=288:160:0:0", 0.0),
        ("pad=256:192:0:24", 0.0),
        ("scale=384:216:flags=lanczos,pad=384:224", 2.5),
        ("scale=384:216:flags=lanczos,pad=416:224", 2.5),
        ("transpose=clock", 0.0),
        ("transpose=cclock,pad=160:256", 0.0),
        ("hflip,vflip", 0.0),
    ] {
        comes_out_right(&scratch, &format!("-vf {filter} -c:v ffv1"), "render.mkv", error);
    }
}

#[test]
fn another_matrix_range_or_depth() {
    let scratch = tagged_clip();
    let exact = "flags=accurate_rnd+full_chroma_int";
    for (arguments, error) in [
        ("-vf colormatrix=bt709:bt601 -c:v ffv1".to_owned(), 0.8),
        (format!("-vf colormatrix=bt709:bt601 {BT709} -c:v ffv1"), 0.8),
        (format!("-vf scale=in_range=tv:out_range=pc:{exact} -c:v ffv1"), 0.5),
        ("-pix_fmt yuv420p10le -c:v ffv1".to_owned(), 0.2),
        (format!("-vf scale=in_color_matrix=bt709:{exact} -pix_fmt bgr0 -c:v ffv1"), 1.2),
        (format!("-vf scale=in_color_matrix=bt601:{exact} -pix_fmt bgr0 -c:v ffv1"), 1.5),
    ] {
        comes_out_right(&scratch, &arguments, "render.mkv", error);
    }
    // As Flowframes does.
    comes_out_right(&scratch, "-vf colormatrix=bt709:bt601,pad=288:160 -qmin 1 -q:v 1", "%04d.jpg", 1.6);
}

#[test]
fn inbetweens_that_alone_are_darker() {
    comes_out_right(&tagged_clip(), "-vf \"lutyuv=y=val-2:enable='mod(n,2)'\" -c:v ffv1", "render.mkv", 0.3);
}

#[test]
fn wrong_tags_on_right_pixels_change_nothing() {
    comes_out_right(
        &tagged_clip(),
        "-vf setparams=range=pc:colorspace=bt470bg -color_range pc -colorspace bt470bg -c:v ffv1",
        "render.mkv",
        0.0,
    );
}

#[test]
fn heavy_compression_is_not_taken_for_a_colour_fault() {
    let scratch = Scratch::with_clip(48);
    scratch.ffmpeg("-i truth.y4m -c:v libx264 -preset veryfast -crf 30 h264.mkv -c:v mpeg4 -q:v 8 mpeg4.avi");
    let told = scratch.run("tweenpick align source.y4m h264.mkv mpeg4.avi");
    assert_eq!((told.matches("corrections  none").count(), told.matches("47 of 47").count()), (2, 2), "{told}");
}

#[test]
fn the_matrix_is_followed_from_a_grey_opening_into_colour() {
    let scratch = Scratch::with_clip(24);
    let grey_until = |frame: usize| format!("hue=s=0:enable='lt(n,{frame})'");
    scratch.ffmpeg(&format!("-i source.y4m -vf \"{}\" {BT709} -c:v ffv1 source.mkv", grey_until(12)));
    scratch.ffmpeg(&format!("-i truth.y4m -vf \"{},colormatrix=bt709:bt601\" -c:v ffv1 render.mkv", grey_until(24)));
    scratch.run("tweenpick assemble source.mkv render.mkv --no-builtin -o out.mkv --codec ffv1");
    let made = pictures(&scratch.path("out.mkv"));
    for frame in [25, 27, 29, 31, 45] {
        assert!(difference(&made[frame].luma, &TRUTH[frame].luma).1 < 0.8, "frame {frame}");
    }
}
