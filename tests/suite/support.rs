//! Running the binary and FFmpeg in scratch folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tweenpick::vision::{PictureBuf, Plane};

/// A file of the sample animation.
pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_videos").join(name)
}

/// Every frame of a video, decoded by FFmpeg itself to 8-bit 4:2:0.
pub fn pictures(path: &Path) -> Vec<PictureBuf> {
    let output = Command::new("ffmpeg")
        .args(["-v", "error", "-i"])
        .arg(path)
        .args(["-vsync", "passthrough", "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe", "-"])
        .output()
        .unwrap();
    let mut parts = output.stdout.splitn(2, |&byte| byte == b'\n');
    let header = String::from_utf8_lossy(parts.next().unwrap()).into_owned();
    let field = |tag| header.split(' ').find_map(|word| word.strip_prefix(tag)?.parse::<usize>().ok()).unwrap();
    let (width, height) = (field('W'), field('H'));
    let (half_width, half_height) = (width.div_ceil(2), height.div_ceil(2));
    let frames = parts.next().unwrap().chunks("FRAME\n".len() + width * height + 2 * half_width * half_height);
    frames
        .map(|frame| {
            let (luma, chroma) = frame["FRAME\n".len()..].split_at(width * height);
            let chroma = <[_; 2]>::from(chroma.split_at(half_width * half_height));
            PictureBuf {
                luma: Plane::from_vec(width, height, luma.to_vec()),
                chroma: chroma.map(|plane| Plane::from_vec(half_width, half_height, plane.to_vec())),
            }
        })
        .collect()
}

/// A temporary working folder. `samples/` in it is the sample animation.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(sample(""), scratch.path("samples")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A bash command line that runs in the folder, with the built `tweenpick` on its path.
    pub fn command(&self, line: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_tweenpick")).parent().unwrap();
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-ec", line]).current_dir(self.0.path());
        command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        command
    }

    pub fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Runs a line that must succeed, and returns its standard output.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Runs a line that must exit with `code` and say each of `words` on standard error.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, words: &[&str]) {
        let output = self.output(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{line}\n{said}");
        assert!(words.iter().all(|word| said.contains(word)), "{line}\nexpected {words:?} in: {said}");
    }

    #[track_caller]
    pub fn ffmpeg(&self, arguments: &str) -> String {
        self.run(&format!("ffmpeg -v error -nostdin -y {arguments}"))
    }

    /// The rows of a CSV file, by column name.
    pub fn csv(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }
}
