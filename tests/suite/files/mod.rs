//! The whole program on the files that people really have. Every input is generated from the sample animation.

mod assemble;
mod bad_input;
mod command_line;
mod corrections;
mod edits;
mod long_jobs;
mod rates;
mod sequences;
mod streams;
mod tools;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::LazyLock;

use tweenpick::vision::{PictureBuf, Plane};

use crate::support::{Scratch, pictures};

const SIZE: (usize, usize) = (256, 144);

/// The sample's 95 true frames, small. Slots 16 to 19 are still and slot 27 is a cut.
static TRUTH: LazyLock<Vec<PictureBuf>> = LazyLock::new(|| {
    let scratch = Scratch::new();
    scratch.ffmpeg(&format!("-i samples/truth.mp4 -vf scale={}:{}:flags=area truth.y4m", SIZE.0, SIZE.1));
    pictures(&scratch.path("truth.y4m"))
});

/// Stands for a black frame in a list of frames.
const BLACK: usize = usize::MAX;

const LOSSY: &str = "-c:v libx264 -preset ultrafast -crf 20";
const BT709: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

/// The slots of the sample that have something to pick.
fn moving_slots() -> impl Iterator<Item = usize> {
    (0..47).filter(|slot| !(16..20).contains(slot) && *slot != 27)
}

impl Scratch {
    /// Holds `source.y4m`, the first `frames` even frames of the truth, and `truth.y4m`, a perfect 2x render of it.
    fn with_clip(frames: usize) -> Self {
        let scratch = Self::new();
        scratch.write_clip("source.y4m", 12, (0..frames).map(|frame| 2 * frame));
        scratch.write_clip("truth.y4m", 24, 0..2 * frames - 1);
        scratch
    }

    /// Writes these frames of the truth as Y4M.
    fn write_clip(&self, name: &str, rate: u32, frames: impl IntoIterator<Item = usize>) {
        let black = PictureBuf::grey(Plane::filled(SIZE.0, SIZE.1, 16));
        self.write_pictures(
            name,
            rate,
            frames.into_iter().map(|frame| if frame == BLACK { &black } else { &TRUTH[frame] }),
        );
    }

    fn write_pictures<'a>(&self, name: &str, rate: u32, pictures: impl IntoIterator<Item = &'a PictureBuf>) {
        let mut file = std::io::BufWriter::new(std::fs::File::create(self.path(name)).unwrap());
        writeln!(file, "YUV4MPEG2 W{} H{} F{rate}:1 Ip A1:1 C420mpeg2", SIZE.0, SIZE.1).unwrap();
        for picture in pictures {
            let parts = [b"FRAME\n", picture.luma.data(), picture.chroma[0].data(), picture.chroma[1].data()];
            file.write_all(&parts.concat()).unwrap();
        }
    }

    /// Scores `inputs`, and returns the frames that the render `name` offered, by slot.
    #[track_caller]
    fn offers(&self, inputs: &str, name: &str) -> BTreeMap<usize, Vec<usize>> {
        self.run(&format!("tweenpick score {inputs} --metric fmis -y --report offers.csv"));
        let mut offers = BTreeMap::<_, Vec<_>>::new();
        for row in
            self.csv("offers.csv").iter().filter(|row| row["candidate"] == name && !row["render_frame"].is_empty())
        {
            offers.entry(row["slot"].parse().unwrap()).or_default().push(row["render_frame"].parse().unwrap());
        }
        offers
    }

    /// What ffprobe prints for `entries`, a line each.
    fn probe(&self, file: &str, streams: &str, entries: &str) -> Vec<String> {
        let streams = if streams.is_empty() { String::new() } else { format!("-select_streams {streams}") };
        let printed = self.run(&format!("ffprobe -v error {streams} -show_entries {entries} -of csv=p=0 {file}"));
        printed.lines().map(|line| line.trim_end_matches(',').to_owned()).filter(|line| !line.is_empty()).collect()
    }

    /// When each frame is shown.
    fn times(&self, file: &str) -> Vec<f64> {
        let packets = self.probe(file, "v:0", "packet=pts_time");
        let mut times: Vec<f64> = packets.iter().map(|time| time.parse().unwrap()).collect();
        times.sort_by(f64::total_cmp);
        times
    }

    /// A hash of each frame that FFmpeg makes of `arguments`.
    fn hashes(&self, arguments: &str) -> Vec<String> {
        let printed = self.ffmpeg(&format!("{arguments} -vsync passthrough -f framemd5 -"));
        printed
            .lines()
            .filter(|line| !line.starts_with('#'))
            .map(|line| line.split(", ").nth(5).unwrap().to_owned())
            .collect()
    }

    /// The names in the folder, hidden ones too.
    fn listing(&self) -> Vec<String> {
        self.run("ls -A").lines().map(str::to_owned).collect()
    }

    /// Runs a line that must fail with one line that has all of `words`, and leave nothing behind.
    #[track_caller]
    fn refuses(&self, line: &str, words: &[&str]) {
        let before = self.listing();
        let output = self.output(line);
        let said = String::from_utf8_lossy(&output.stderr);
        let errors: Vec<_> = said.lines().filter(|line| !line.starts_with("warning: ")).collect();
        assert_eq!((output.status.code(), errors.len()), (Some(1), 1), "{line}\n{said}");
        assert!(words.iter().all(|word| errors[0].contains(word)), "{line}\nexpected {words:?} in: {said}");
        assert_eq!(self.listing(), before, "{line}");
    }
}

/// The mean difference and the mean absolute difference.
fn difference(one: &Plane<u8>, other: &Plane<u8>) -> (f64, f64) {
    assert_eq!((one.width(), one.height()), (other.width(), other.height()));
    let differences = one.data().iter().zip(other.data()).map(|(&one, &other)| f64::from(one) - f64::from(other));
    let count = one.data().len() as f64;
    (differences.clone().sum::<f64>() / count, differences.map(f64::abs).sum::<f64>() / count)
}

/// The truth's frames in `0..95` that `keep` accepts.
fn truth_where(keep: impl Fn(usize) -> bool) -> Vec<usize> {
    (0..95).filter(|&frame| keep(frame)).collect()
}

/// Makes a lossy render of these frames of the truth, and returns the moving slots for which it offers nothing.
/// Panics if it offers a frame in a slot that the frame does not belong to.
#[track_caller]
fn uncovered(scratch: &Scratch, frames: &[usize], rate: u32) -> Vec<usize> {
    scratch.write_clip("edited.y4m", rate, frames.iter().copied());
    scratch.ffmpeg(&format!("-i edited.y4m {LOSSY} render.mkv"));
    let offers = scratch.offers("source.y4m render.mkv --factor 2", "render");
    // A frame counts as its slot's if it shows the slot's A, B or C: a hold has many such frames.
    let shows =
        |frame: usize, wanted: usize| frame == wanted || ((32..=40).contains(&frame) && (32..=40).contains(&wanted));
    for (slot, offered) in moving_slots().filter_map(|slot| Some((slot, frames[offers.get(&slot)?[0]]))) {
        let belongs = offered == BLACK || (0..3).any(|step| shows(offered, 2 * slot + step));
        assert!(belongs, "slot {slot} got the truth's frame {offered}, from {frames:?}");
    }
    moving_slots().filter(|slot| offers.get(slot).is_none_or(|offered| frames[offered[0]] != 2 * slot + 1)).collect()
}
