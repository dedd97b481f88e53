//! Excerpts, shards, and runs that are interrupted.

use super::*;

const JOB: &str = "tweenpick assemble source.mp4 one.mp4 two.mkv";

/// 281 source frames that go back and forth, with sound. Each render is blurred now and then; the second slips.
fn long_clip() -> Scratch {
    let scratch = Scratch::new();
    let frames = || (0..561_usize).map(|frame| (frame % 188).min(188 - frame % 188));
    scratch.write_clip("source.y4m", 12, frames().step_by(2));
    scratch.write_clip("one.y4m", 24, frames());
    scratch.write_clip(
        "two.y4m",
        24,
        frames().enumerate().filter(|(place, _)| ![21, 250].contains(place)).map(|(_, frame)| frame),
    );
    let small = "-s 128x72 -c:v libx264 -preset veryfast -crf 15 -g 30";
    scratch.ffmpeg(&format!("-i source.y4m -f lavfi -i sine=d=23.4 {small} source.mp4"));
    scratch.ffmpeg(&format!("-i one.y4m -vf \"gblur=3:enable='eq(mod(n,14),3)'\" {small} one.mp4"));
    scratch.ffmpeg(&format!("-i two.y4m -vf \"gblur=1:enable='eq(mod(n,10),5)'\" {small} two.mkv && rm *.y4m"));
    scratch
}

impl Scratch {
    /// Every decoded frame and its timestamp, and the sound.
    fn contents(&self, file: &str) -> String {
        self.ffmpeg(&format!("-copyts -i {file} -map 0:v -vsync passthrough -f framemd5 -"))
            + &self.ffmpeg(&format!("-copyts -i {file} -map 0:a? -map 0:v -c copy -vn -f framemd5 -"))
    }

    /// Starts `line`, and kills it once it has saved a checkpoint.
    fn kill_midway(&self, line: &str) {
        self.run(&format!("{line} & until ls *.tweenpick/*/checkpoint.json 2> /dev/null; do kill -0 $!; sleep 0.002; done; kill -KILL $!; ! wait $!"));
    }
}

#[test]
fn shards_merge_into_what_one_run_gives() {
    let scratch = long_clip();
    for (kind, lossless) in [("mkv", "--codec ffv1"), ("mp4", "--crf 0 --preset ultrafast")] {
        scratch.run(&format!("{JOB} {lossless} -o plain.{kind} -y -r plain.csv -r plain.json"));
        scratch.run(&format!("for i in 1 2 3; do {JOB} {lossless} --shard $i/3 -o part$i.{kind}; done"));
        assert_eq!(scratch.hashes(&format!("-xerror -i part2.{kind}")).len(), 188);
        scratch.run(&format!("tweenpick merge part{{3,1,2}}.{kind} -o merged.{kind} -y -r merged.csv -r merged.json"));
        scratch.run("diff plain.csv merged.csv >&2; cmp plain.json merged.json");
        assert_eq!(scratch.contents(&format!("merged.{kind}")), scratch.contents(&format!("plain.{kind}")));
    }
}

#[test]
fn gnu_parallel_drives_shards_of_a_lossy_encode() {
    let scratch = Scratch::with_clip(12);
    scratch.run(&format!("{}/examples/shards_parallel.sh 3 out.mp4 source.y4m truth.y4m", env!("CARGO_MANIFEST_DIR")));
    let (made, times) = (pictures(&scratch.path("out.mp4")), scratch.times("out.mp4"));
    assert!((0..23).all(|frame| difference(&made[frame].luma, &TRUTH[frame].luma).1 < 2.0
        && (times[frame] - frame as f64 / 24.0).abs() < 1e-5));
    assert_eq!(scratch.listing(), ["out.mp4", "samples", "source.y4m", "truth.y4m"]);
}

#[test]
fn merge_refuses_a_missing_repeated_or_foreign_shard() {
    let scratch = Scratch::with_clip(3);
    let shard = |flags: &str| scratch.run(&format!("tweenpick assemble source.y4m truth.y4m {flags}"));
    (1..=4).for_each(|index| drop(shard(&format!("--shard {index}/4 -o part{index}.mkv"))));
    shard("--shard 2/4 --crf 30 -o foreign.mkv");
    shard("-o plain.mkv");
    scratch.refuses("tweenpick merge -o out.mkv part{1,2,4}.mkv", &["shard 3/4 is missing"]);
    scratch.refuses("tweenpick merge -o out.mkv part{1,2,2,3,4}.mkv", &["part2.mkv", "repeats shard 2/4"]);
    scratch
        .refuses("tweenpick merge -o out.mkv foreign.mkv part{1,3,4}.mkv", &["foreign.mkv: is a shard of another job"]);
    scratch.refuses("tweenpick merge -o out.mkv plain.mkv", &["plain.mkv", "not a shard"]);
    scratch.run("mv source.y4m moved.y4m");
    scratch.refuses("tweenpick merge -o out.mkv part?.mkv", &["source.y4m", "--source"]);
    // There are more shards than frames, so one is empty.
    scratch.run("tweenpick merge -o out.mkv part?.mkv --source moved.y4m");
    assert_eq!(scratch.times("out.mkv"), scratch.times("plain.mkv"));
}

#[test]
fn a_killed_run_goes_on_and_gives_the_same_result() {
    let scratch = long_clip();
    for (output, read_as) in [("out.mp4", "out.mp4"), ("out.y4m", "out.y4m"), ("out", "out/%08d.png")] {
        let line = format!("{JOB} -j 1 -o {output} -r out.csv -r out.html");
        let result = || {
            (
                scratch.hashes(&format!("-i {read_as} -an")),
                scratch.run("cat out.csv; md5sum out.html; ls -A; rm -r out*"),
            )
        };
        scratch.run(&line);
        let unbroken = result();
        scratch.kill_midway(&line);
        assert!(!scratch.path(output).exists() && !scratch.path("out.csv").exists());
        let said = scratch.run(&format!("{line} 2>&1"));
        assert!(said.contains("going on from slot"), "{said}");
        assert!(result() == unbroken, "{output}");
    }
}

#[test]
fn a_full_disk_keeps_the_work() {
    let scratch = long_clip();
    scratch.fails(&format!("ulimit -f 5000; {JOB} -o out.y4m"), 1, &["out.y4m", "run the same command again"]);
    assert!(scratch.run(&format!("{JOB} -o out.y4m 2>&1")).contains("going on from slot 128"));
    assert_eq!(scratch.hashes("-i out.y4m").len(), 562);
}

#[test]
fn other_flags_or_changed_inputs_never_mix_with_old_work() {
    let scratch = long_clip();
    let line = format!("{JOB} -j 1 -y -o out.mkv --codec ffv1");
    scratch.kill_midway(&line);
    // A short trial under the same name leaves the long run's work alone.
    let said = scratch.run(&format!("{line} --end 1 2>&1"));
    assert!(
        said.contains("other inputs or options")
            && !said.contains("going on")
            && scratch.path("out.mkv.tweenpick").exists(),
        "{said}"
    );
    let said = scratch.run(&format!("touch -d yesterday one.mp4; {line} 2>&1"));
    assert!(said.contains("other inputs or options") && !said.contains("going on"), "{said}");
    assert_eq!(scratch.listing(), ["one.mp4", "out.mkv", "samples", "source.mp4", "two.mkv"]);
}

#[test]
fn two_runs_cannot_share_an_output() {
    let scratch = Scratch::with_clip(24);
    let first = "mkfifo slow.y4m; tweenpick assemble source.y4m slow.y4m -o out.mkv & exec 3> slow.y4m; head -c 1500000 truth.y4m >&3";
    let second = "until ls out.mkv.tweenpick/run-*; do sleep 0.05; done; ! tweenpick assemble source.y4m -o out.mkv 2> refusal.txt";
    scratch.run(&format!("{first}; {second}; tail -c +1500001 truth.y4m >&3; exec 3>&-; wait $!"));
    assert!(scratch.run("cat refusal.txt").contains("out.mkv: another run is writing it"));
    assert_eq!(scratch.hashes("-i out.mkv").len(), 48);
}

#[test]
fn an_excerpt_has_the_frames_of_the_whole_and_starts_at_zero() {
    let scratch = long_clip();
    scratch.run(&format!(
        "{JOB} --codec ffv1 -o whole.mkv; {JOB} --crf 0 --start 0:15 --end 204f -o scene.mp4 -r scene.csv"
    ));
    assert_eq!(scratch.hashes("-i scene.mp4 -an"), scratch.hashes("-i whole.mkv -an")[360..408]);
    for (start, duration) in
        scratch.probe("scene.mp4", "", "stream=start_time,duration").iter().map(|line| line.split_once(',').unwrap())
    {
        assert!(start == "0.000000" && (duration.parse::<f64>().unwrap() - 2.0).abs() < 0.05, "{start} {duration}");
    }
    assert_eq!(scratch.csv("scene.csv")[0]["slot"], "180");
    scratch.refuses(&format!("{JOB} --start 1:00 -o late.mkv"), &["source.mp4", "no frame between"]);
}

#[test]
fn a_shard_seeks_instead_of_decoding_what_comes_before() {
    let scratch = long_clip();
    let mut bytes = std::fs::read(scratch.path("source.mp4")).unwrap();
    let at = bytes.len() / 4;
    bytes[at..at + 8000].fill(0x55);
    std::fs::write(scratch.path("source.mp4"), bytes).unwrap();
    scratch.refuses(&format!("{JOB} --shard 1/2 -o first.mkv"), &["source.mp4", "damaged"]);
    scratch.run(&format!("{JOB} --shard 4/4 -o last.mkv"));
    assert_eq!(scratch.hashes("-i last.mkv").len(), 142);
}
