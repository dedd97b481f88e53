//! The output keeps all that the source carried.

use super::*;

const TEXT: &str = "printf '1\\n00:00:00,100 --> 00:00:00,400\\nFirst <i>line</i>\\n\\n2\\n00:00:00,600 --> 00:00:00,900\\nSecond\\n' > subs.srt";

fn rich_source() -> Scratch {
    let scratch = Scratch::with_clip(12);
    scratch.run(TEXT);
    scratch.run("printf ';FFMETADATA1\\ntitle=Caf\\xe9\\n[CHAPTER]\\nTIMEBASE=1/10\\nSTART=0\\nEND=5\\ntitle=One\\n[CHAPTER]\\nTIMEBASE=1/10\\nSTART=5\\nEND=10\\ntitle=Two\\n' > meta.txt");
    scratch.run("head -c 500 source.y4m > font.ttf");
    scratch.ffmpeg("-i source.y4m -frames:v 1 cover.png");
    scratch.ffmpeg(
        "-i source.y4m -f lavfi -i sine=d=1 -f lavfi -i sine=880:d=1 -i subs.srt -i meta.txt -map 1 -map 0 -map 2 -map 3 \
         -map_metadata 4 -map_chapters 4 -c:v ffv1 -c:a flac -c:s ass -metadata:s:a:0 language=jpn -metadata:s:a:1 language=eng \
         -metadata:s:a:1 title=Commentary -metadata:s:v title=Main -disposition:a:0 0 -disposition:a:1 default+comment -disposition:s forced \
         -attach font.ttf -metadata:s:4 mimetype=font/ttf -attach cover.png -metadata:s:5 mimetype=image/png source.mkv",
    );
    scratch
}

#[test]
fn sound_subtitles_fonts_covers_chapters_and_tags_survive() {
    let scratch = rich_source();
    scratch.run("tweenpick assemble source.mkv truth.y4m -o out.mkv --codec ffv1");
    let entries = "stream=codec_name,codec_type:stream_disposition:stream_tags=language,title,filename,mimetype:chapter=start_time,end_time:chapter_tags";
    assert_eq!(scratch.probe("out.mkv", "", entries), scratch.probe("source.mkv", "", entries));
    for streams in ["0:a", "0:s", "0:v:1"] {
        let packets = |file: &str| scratch.ffmpeg(&format!("-i {file} -map {streams} -c copy -f framemd5 -"));
        assert_eq!(packets("out.mkv"), packets("source.mkv"));
    }
    scratch.ffmpeg("-dump_attachment:t:0 dumped.ttf -i out.mkv -t 0 -f null - && cmp dumped.ttf font.ttf");
    assert!(std::fs::read(scratch.path("out.mkv")).unwrap().windows(4).any(|bytes| bytes == b"Caf\xe9"));
}

#[test]
fn what_the_container_cannot_hold_is_refused_at_the_start() {
    let scratch = rich_source();
    scratch.refuses("tweenpick assemble source.mkv truth.y4m -o out.mp4", &["out.mp4", "ass subtitle", ".mkv"]);
    let said = scratch.run("tweenpick assemble source.mkv truth.y4m -o out.mp4 --drop-unsupported 2>&1");
    assert_eq!(said.matches("is left out").count(), 2, "{said}");
    assert_eq!(scratch.probe("out.mp4", "a", "stream_tags=language"), ["jpn", "eng"]);
    assert_eq!(scratch.probe("out.mp4", "", "chapter_tags=title"), ["One", "Two"]);
}

#[test]
fn plain_subtitles_and_raw_sound_are_converted_without_loss() {
    let scratch = Scratch::with_clip(12);
    scratch.run(TEXT);
    scratch.ffmpeg("-i source.y4m -f lavfi -i anoisesrc=d=1:seed=1 -i subs.srt -ac 2 -c:a pcm_s24be -c:s mov_text -timecode 01:00:00:00 source.mov");
    scratch.run("tweenpick assemble source.mov truth.y4m -o out.mkv; tweenpick assemble out.mkv -o again.mp4");
    let text = |file: &str| scratch.ffmpeg(&format!("-i {file} -map 0:s -f srt -"));
    let sound = |file: &str| scratch.ffmpeg(&format!("-i {file} -map 0:a -c:a pcm_s32le -f md5 -"));
    for file in ["out.mkv", "again.mp4"] {
        assert_eq!((text(file), sound(file)), (text("subs.srt"), sound("source.mov")), "{file}");
    }
}

#[test]
fn depth_chroma_and_odd_sizes_come_out_bit_exact() {
    let scratch = Scratch::with_clip(4);
    for (format, size) in [
        ("yuv420p", "97:65"),
        ("yuv422p10le", "256:144"),
        ("yuv444p16le", "97:65"),
        ("gray", "97:65"),
        ("bgra", "97:65"),
        ("gbrp12le", "64:36"),
    ] {
        for name in ["source", "truth"] {
            scratch.ffmpeg(&format!("-i {name}.y4m -vf scale={size} -pix_fmt {format} -c:v ffv1 {name}.mkv"));
        }
        scratch.run("tweenpick assemble source.mkv truth.mkv -y -o out.mkv --codec ffv1");
        assert_eq!(scratch.probe("out.mkv", "v", "stream=pix_fmt"), [format]);
        assert_eq!(scratch.hashes("-i out.mkv")[..7], scratch.hashes("-i truth.mkv"), "{format}");
        scratch.run("tweenpick assemble source.mkv -y -o out.mkv");
        assert_eq!(scratch.probe("out.mkv", "v", "stream=width,height"), [size.replace(':', ",")]);
    }
}

#[test]
fn hdr_survives_an_eight_bit_render() {
    let scratch = Scratch::with_clip(6);
    let mastering =
        "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=1000,400";
    scratch.ffmpeg(&format!(
        "-i source.y4m -pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 -c:v libx265 \
         -preset ultrafast -crf 12 -x265-params 'log-level=none:{mastering}' source.mkv"
    ));
    for (output, flags) in [("out.mp4", ""), ("out.mkv", ""), ("lossless.mkv", "--codec ffv1")] {
        scratch.run(&format!("tweenpick assemble source.mkv truth.y4m --no-builtin -o {output} {flags}"));
        let told = scratch.run(&format!("ffprobe -v error -show_streams -show_frames -read_intervals %+#3 {output}"));
        let kept = [
            "pix_fmt=yuv420p10le",
            "color_space=bt2020nc",
            "color_transfer=smpte2084",
            "color_primaries=bt2020",
            "max_luminance=1000",
            "max_content=1000",
        ];
        assert!(kept.iter().all(|line| told.contains(line)), "{output}: {told}");
        assert!(difference(&pictures(&scratch.path(output))[3].luma, &TRUTH[3].luma).1 < 2.0);
    }
}

#[test]
fn rotation_and_pixel_shape_are_kept_or_baked_in() {
    let scratch = Scratch::with_clip(6);
    scratch.ffmpeg("-i source.y4m -vf setsar=32/27 -crf 0 plain.mp4");
    // FFmpeg 6 replaced the tag with an option.
    scratch.run("ffmpeg -v quiet -display_rotation 90 -i plain.mp4 -c copy source.mp4 || ffmpeg -v error -i plain.mp4 -c copy -metadata:s:v rotate=90 source.mp4");
    scratch.ffmpeg("-i truth.y4m -vf transpose=cclock baked.y4m");
    let shown = scratch.hashes("-i baked.y4m");
    assert_eq!(scratch.hashes("-i source.mp4")[0], shown[0]);
    for (output, flags) in [("out.mp4", "--crf 0"), ("out.mkv", "--codec ffv1"), ("out.y4m", "")] {
        scratch.run(&format!("tweenpick assemble source.mp4 baked.y4m -o {output} {flags}"));
        assert_eq!(scratch.hashes(&format!("-i {output}"))[..11], shown, "{output}");
    }
    assert_eq!(
        scratch.probe("out.mp4", "v", "stream=width,sample_aspect_ratio:stream_side_data=rotation"),
        ["256,32:27,90"]
    );
    assert_eq!(scratch.probe("out.y4m", "v", "stream=width,sample_aspect_ratio"), ["144,27:32"]);
}
