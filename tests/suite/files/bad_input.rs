//! Every failure is one clear line, and leaves nothing behind.

use super::*;

/// Overwrites some bytes at `share` of the way through a file.
fn damage(scratch: &Scratch, name: &str, share: f64) {
    let mut bytes = std::fs::read(scratch.path(name)).unwrap();
    let at = (bytes.len() as f64 * share) as usize;
    // Zeros, as a failed download leaves them. Noise can happen to decode without complaint.
    bytes[at..at + 1500].fill(0);
    std::fs::write(scratch.path(name), bytes).unwrap();
}

#[test]
fn a_missing_empty_or_undecodable_file_is_named() {
    let scratch = Scratch::with_clip(4);
    scratch.run("touch empty.mp4; echo not a video > text.mkv; mkdir hollow");
    scratch.ffmpeg("-f lavfi -i sine=d=1 sound.m4a");
    for (file, cause) in [
        ("gone.mp4", "No such file"),
        ("empty.mp4", "is empty"),
        ("text.mkv", "cannot be read"),
        ("sound.m4a", "no video"),
        ("hollow", "no numbered"),
    ] {
        scratch.refuses(&format!("tweenpick assemble {file} truth.y4m -o out.mkv"), &[file, cause]);
        scratch.refuses(
            &format!("tweenpick assemble source.y4m truth.y4m {file} -o out.mkv --report out.csv"),
            &[file, cause],
        );
    }
    scratch.refuses("tweenpick assemble source.y4m -o nowhere/out.mkv", &["nowhere/out.mkv", "cannot be written"]);
}

#[test]
fn a_truncated_or_corrupt_source_fails_and_says_where() {
    let scratch = Scratch::with_clip(48);
    scratch.ffmpeg(&format!(
        "-i source.y4m {LOSSY} whole.mkv {LOSSY} -movflags faststart whole.mp4 -c:v mpeg4 -q:v 2 whole.avi whole.y4m"
    ));
    for kind in ["mkv", "mp4", "avi", "y4m"] {
        scratch.run(&format!("head -c $(($(stat -c %s whole.{kind}) * 3 / 5)) whole.{kind} > cut.{kind}"));
        scratch.refuses(
            &format!("tweenpick assemble cut.{kind} truth.y4m -o out.mkv --report out.csv"),
            &[&format!("cut.{kind}"), "frame ", "0:00:0"],
        );
    }
    for name in ["whole.mkv", "whole.mp4", "whole.avi"] {
        damage(&scratch, name, 0.5);
        scratch.refuses(&format!("tweenpick assemble {name} -o out.y4m"), &[name, "damaged near frame "]);
    }
}

#[test]
fn a_damaged_render_is_not_offered_where_it_is_damaged() {
    let scratch = Scratch::with_clip(48);
    for name in ["render.mp4", "render.mkv"] {
        scratch.ffmpeg(&format!("-i truth.y4m -c:v libx264 -preset ultrafast -bf 2 -crf 12 -g 12 {name}"));
        damage(&scratch, name, 0.3);
        let said = scratch
            .run(&format!("tweenpick assemble source.y4m {name} --no-builtin -y -o out.y4m --report out.csv 2>&1"));
        assert!(said.contains(&format!("warning: {name}: is damaged")), "{said}");
        let made = pictures(&scratch.path("out.y4m"));
        let picked: Vec<usize> = scratch
            .csv("out.csv")
            .iter()
            .filter(|row| row["picked"] == "true")
            .map(|row| row["slot"].parse().unwrap())
            .collect();
        assert!((20..42).contains(&picked.len()) && picked.contains(&46), "{picked:?}");
        assert!(picked.iter().all(|slot| difference(&made[2 * slot + 1].luma, &TRUTH[2 * slot + 1].luma).1 < 1.2));
    }
}

#[test]
fn interlacing_a_change_of_size_and_a_single_frame_are_refused() {
    let scratch = Scratch::with_clip(12);
    scratch.ffmpeg("-i truth.y4m -vf interlace -flags +ildct+ilme interlaced.mp4");
    scratch
        .refuses("tweenpick assemble interlaced.mp4 -o out.mkv", &["interlaced.mp4", "is interlaced", "deinterlace"]);
    scratch.ffmpeg("-i source.y4m large.h264 -s 128x72 small.h264 && cat large.h264 small.h264 > changing.h264");
    scratch.refuses("tweenpick assemble changing.h264 -o out.mkv", &["changing.h264", "256x144 to 128x72", "frame 12"]);
    scratch.write_clip("single.y4m", 12, [0]);
    scratch.refuses("tweenpick assemble single.y4m -o out.mkv", &["single.y4m", "only one frame"]);
    scratch.run("tweenpick assemble interlaced.mp4 --progressive -o out.y4m");
}

#[test]
fn the_smallest_videos_work() {
    let scratch = Scratch::with_clip(2);
    scratch.run("tweenpick assemble source.y4m truth.y4m -o out.y4m");
    assert!(pictures(&scratch.path("out.y4m")) == [0, 1, 2, 2].map(|frame| TRUTH[frame].clone()));
    for size in ["1x1", "2x2", "3x200", "200x3"] {
        scratch.ffmpeg(&format!("-i source.y4m -s {size} tiny.y4m"));
        scratch.run("tweenpick assemble tiny.y4m -y -o out.mkv --report out.html");
        assert_eq!(scratch.hashes("-i out.mkv").len(), 4);
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    let scratch = Scratch::with_clip(2);
    scratch.run("printf 'YUV4MPEG2 W16000 H16000 F24:1 Ip C420\\nFRAME\\n' > huge.y4m; printf 'YUV4MPEG2 W20000 H8 F24:1 Ip C420\\nFRAME\\n' > wide.y4m");
    scratch.refuses("tweenpick assemble huge.y4m -o out.mkv", &["huge.y4m", "16000x16000", "limit"]);
    scratch.refuses("tweenpick score source.y4m wide.y4m", &["wide.y4m", "20000x8", "limit"]);
    scratch.fails(
        &format!("tweenpick score source.y4m {}", "truth.y4m ".repeat(65)),
        2,
        &["65 renders", "limit of 64"],
    );
}

#[test]
fn nothing_is_replaced_unasked_and_an_input_never() {
    let scratch = Scratch::with_clip(3);
    scratch.run("echo precious > out.mkv; echo precious > out.csv; ln -s truth.y4m link.y4m");
    scratch.refuses("tweenpick assemble source.y4m -o out.mkv", &["out.mkv", "--overwrite"]);
    scratch.refuses("tweenpick assemble source.y4m -o new.mkv --report out.csv", &["out.csv", "--overwrite"]);
    for output in ["source.y4m", "./truth.y4m", "link.y4m"] {
        scratch.refuses(
            &format!("tweenpick assemble source.y4m truth.y4m --overwrite -o {output}"),
            &[output, "is an input"],
        );
    }
    assert_eq!(scratch.run("cat out.mkv out.csv"), "precious\nprecious\n");
    scratch.run("umask 022; tweenpick assemble source.y4m -o out.mkv --report out.csv --overwrite");
    assert_eq!(scratch.run("stat -c %a out.mkv out.csv"), "644\n644\n");
    assert_eq!(scratch.hashes("-i out.mkv").len(), 6);
}

#[test]
fn any_file_name_opens() {
    let scratch = Scratch::with_clip(3);
    for name in [r#""[組] it's 100%d: テスト""#, "take1:final", r"$'caf\xe9'", "a=b"] {
        scratch.run(&format!("cp source.y4m {name}.y4m; cp truth.y4m {name}-2x.y4m"));
        scratch.run(&format!("tweenpick assemble {name}.y4m {name}-2x.y4m --codec ffv1 -o {name}.mkv --report {name}.json; mv {name}.mkv out.mkv"));
        assert!(pictures(&scratch.path("out.mkv"))[..5] == TRUTH[..5]);
    }
}

#[test]
fn no_input_opens_a_network_address() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/clip.ts", server.local_addr().unwrap());
    let scratch = Scratch::new();
    std::fs::write(
        scratch.path("list.m3u8"),
        format!("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"),
    )
    .unwrap();
    std::fs::write(scratch.path("list.ffconcat"), format!("ffconcat version 1.0\nfile {url}\n")).unwrap();
    for input in [url.as_str(), "list.m3u8", "list.ffconcat"] {
        scratch.refuses(&format!("timeout 60 tweenpick assemble {input} -o out.mkv"), &[input]);
    }
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}

#[test]
fn a_full_disk_or_a_closed_pipe_ends_clearly() {
    let scratch = Scratch::with_clip(24);
    for output in ["out.y4m", "out.mkv --codec ffv1"] {
        scratch.refuses(
            &format!("ulimit -f 200; tweenpick assemble source.y4m truth.y4m -o {output}"),
            &["out.", "too large"],
        );
    }
    scratch.refuses("tweenpick assemble source.y4m truth.y4m -o - > /dev/full", &["standard output", "No space left"]);
    scratch.refuses(
        "tweenpick assemble source.y4m truth.y4m -o - | head -c 100 > /dev/null",
        &["standard output", "closed"],
    );
}

#[test]
fn ctrl_c_ends_a_run_that_waits_on_a_pipe() {
    let scratch = Scratch::with_clip(24);
    scratch.run("mkfifo stuck.y4m");
    let feed = "exec 3<> stuck.y4m; head -c 1500000 truth.y4m >&3; until [ -d out.mkv.tweenpick ]; do sleep 0.05; done";
    scratch.refuses(
        &format!("tweenpick assemble source.y4m stuck.y4m -o out.mkv & {feed}; kill -INT $!; wait $!"),
        &["interrupted"],
    );
}
