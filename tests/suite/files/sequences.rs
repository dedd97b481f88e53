//! Image sequences and pipes.

use super::*;

#[test]
fn a_folder_or_pattern_in_any_format_and_numbering() {
    let scratch = Scratch::with_clip(8);
    scratch.run("mkdir png deep jpeg tiff webp film");
    for arguments in [
        "-start_number 0 png/%07d.png",
        "-pix_fmt rgb48be -start_number 7 deep/%d.png",
        "-q:v 2 -f image2 jpeg/img%08d.JPG",
        "-pix_fmt rgb24 tiff/v2_%03d.tif",
        "-c:v libwebp -lossless 1 webp/%03d.webp",
        "-start_number 995 film/frame_%03d.png",
    ] {
        scratch.ffmpeg(&format!("-i truth.y4m {arguments}"));
    }
    scratch.run("cp png/0000003.png png/cover.png; cp png/0000003.png png/thumb1.png; touch png/Thumbs.db png/._0000001.png png/notes1.txt");
    for (render, name) in [
        ("png", "png"),
        ("deep/", "deep"),
        ("jpeg", "jpeg"),
        ("tiff", "tiff"),
        ("webp", "webp"),
        ("film/frame_%03d.png", "film"),
    ] {
        let offers = scratch.offers(&format!("source.y4m {render}"), name);
        assert!((0..7).all(|slot| offers[&slot] == [2 * slot + 1]), "{render}: {offers:?}");
    }
}

#[test]
fn gaps_and_rival_sequences_are_reported() {
    let scratch = Scratch::with_clip(8);
    scratch.run("mkdir frames");
    scratch.ffmpeg("-i truth.y4m -start_number 0 frames/%03d.png && rm frames/005.png");
    let said = scratch.run("tweenpick score source.y4m frames 2>&1");
    assert!(
        said.contains("frames: has a gap: image 5 is missing") && said.contains("no candidate in slot 2"),
        "{said}"
    );
    scratch.refuses("tweenpick assemble frames -o out.mkv", &["frames", "image 5 is missing"]);
    scratch.ffmpeg("-i truth.y4m frames/other%03d.png");
    scratch.refuses("tweenpick score source.y4m frames", &["frames", "two sequences"]);
}

#[test]
fn images_in_and_out_keep_every_bit_and_their_alpha() {
    let scratch = Scratch::with_clip(5);
    for (format, extension) in [("rgba", "png"), ("rgb48be", "png"), ("rgba64le", "tiff"), ("gray16be", "png")] {
        scratch.run("rm -rf source truth out; mkdir source truth");
        for name in ["source", "truth"] {
            let graph =
                "split[colour][mask];[mask]format=gray[alpha];[colour]format=rgba[rgba];[rgba][alpha]alphamerge";
            scratch
                .ffmpeg(&format!("-i {name}.y4m -filter_complex '{graph}' -pix_fmt {format} {name}/%02d.{extension}"));
        }
        scratch.run(&format!("tweenpick assemble source truth -o out/f%04d.{extension}"));
        let made = scratch.hashes(&format!("-i out/f%04d.{extension}"));
        assert_eq!(
            (made.len(), &made[..9]),
            (10, &scratch.hashes(&format!("-i truth/%02d.{extension}"))[..]),
            "{format}"
        );
    }
}

#[test]
fn alpha_is_drawn_where_a_render_lost_it_and_never_dropped_silently() {
    let scratch = Scratch::with_clip(5);
    scratch.run("mkdir source opaque");
    scratch.ffmpeg("-i source.y4m -filter_complex 'split[a][b];[b]format=gray[m];[a]format=rgba[c];[c][m]alphamerge' source/%d.png");
    scratch.run("tweenpick assemble source truth.y4m --source-fps 12 -o out.mkv");
    scratch.ffmpeg("-i out.mkv -vf format=rgba,alphaextract,scale=in_range=pc:out_range=tv,format=yuv420p alpha.y4m");
    assert!(difference(&pictures(&scratch.path("alpha.y4m"))[3].luma, &TRUTH[3].luma).1 < 4.0);
    assert_eq!(scratch.probe("out.mkv", "v", "stream=r_frame_rate"), ["24/1"]);
    scratch.refuses("tweenpick assemble source truth.y4m -o out.mp4", &["out.mp4", "alpha", "--pix-fmt"]);
    scratch.run("tweenpick assemble source truth.y4m -o out.mp4 --pix-fmt yuv420p");
    scratch.ffmpeg("-i source.y4m -pix_fmt rgba opaque/%d.png");
    scratch.run("tweenpick assemble opaque truth.y4m -y -o out.mp4");
    assert_eq!(scratch.probe("out.mp4", "v", "stream=color_range,color_space"), ["tv,bt709"]);
}

#[test]
fn video_becomes_images_in_its_true_colours() {
    let scratch = Scratch::new();
    scratch.ffmpeg(&format!("-f lavfi -i color=0x20C040:64x64:d=0.1,format=rgb24 -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p {BT709} -c:v ffv1 green.mkv"));
    for (output, first) in [("png", "png/00000000.png"), ("jpeg/%d.jpg", "jpeg/0.jpg"), ("webp/%d.webp", "webp/0.webp")]
    {
        scratch.run(&format!("tweenpick assemble green.mkv -o {output}"));
        let pixel = scratch
            .output(&format!(
                "ffmpeg -v error -i {first} -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -"
            ))
            .stdout;
        assert!(
            pixel.iter().zip([0x20, 0xC0, 0x40]).all(|(made, wanted)| made.abs_diff(wanted) <= 3) && !pixel.is_empty(),
            "{output}: {:?}",
            &pixel[..3]
        );
    }
}

#[test]
fn an_old_sequence_is_replaced_whole_and_only_on_request() {
    let scratch = Scratch::with_clip(6);
    scratch.run("tweenpick assemble source.y4m truth.y4m -o out; touch out/notes.txt");
    scratch.refuses("tweenpick assemble source.y4m truth.y4m -o out", &["out/00000000.png", "--overwrite"]);
    scratch.refuses("tweenpick assemble out -y -o out", &["is an input"]);
    scratch.run("tweenpick assemble source.y4m truth.y4m -y -o out --end 2f");
    assert_eq!(
        scratch.run("ls -A out").split_whitespace().collect::<Vec<_>>(),
        ["00000000.png", "00000001.png", "00000002.png", "00000003.png", "notes.txt"]
    );
}

#[test]
fn pipes_in_and_a_pipe_out() {
    let scratch = Scratch::with_clip(12);
    let render = "<(ffmpeg -v error -nostdin -i truth.y4m -f yuv4mpegpipe -)";
    scratch.run(&format!(
        "cat source.y4m | tweenpick assemble - {render} <(cat truth.y4m) --report out.csv -o - | cat > out.y4m"
    ));
    assert!(pictures(&scratch.path("out.y4m"))[..23] == TRUTH[..23]);
    assert_eq!(
        scratch.csv("out.csv")[..2].iter().map(|row| row["candidate"].as_str()).collect::<Vec<_>>(),
        ["pipe", "pipe-2"]
    );
}
