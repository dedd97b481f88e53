//! Draws the sample animation, its true inbetweens and three faulty renders.
//!
//! `cargo run --example draw_sample [FOLDER]` needs the `ffmpeg` command, and writes to sample_videos/ by default.

mod canvas;
mod cast;
mod faults;
mod film;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use canvas::{Canvas, HEIGHT, WIDTH};
use faults::RENDERS;
use film::SOURCE_FRAMES;
use rayon::prelude::*;

/// Plucked notes that climb a pentatonic scale, four to the second.
const TUNE: &str = "aevalsrc='0.3*exp(-9*mod(t,0.25))*sin(2*PI*t*330*pow(2,floor(2.4*mod(floor(4*t),6))/12))':s=48000";

fn main() -> io::Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("sample_videos"), PathBuf::from);
    std::fs::create_dir_all(folder.join("renders"))?;

    let truth: Vec<_> =
        (0..2 * SOURCE_FRAMES - 1).into_par_iter().map(|index| film::frame(index as f32 / 2.0, true)).collect();
    let tune = format!("{TUNE}:d={}", SOURCE_FRAMES / 12);
    let sound = ["-f", "lavfi", "-i", &tune, "-c:a", "aac", "-b:a", "48k"];
    encode(&folder.join("source.mp4"), truth.iter().step_by(2), "12", 15, &sound)?;
    encode(&folder.join("truth.mp4"), truth.iter(), "24", 15, &[])?;

    let mut table = String::from("render,slot,fault\n");
    for render in &RENDERS {
        let frames: Vec<_> = (0..render.frames).into_par_iter().map(|index| render.frame(index, &truth)).collect();
        encode(&folder.join(format!("renders/{}.mp4", render.name)), frames.iter(), render.rate, render.crf, &[])?;
        for (slot, fault) in render.faults {
            table += &format!("{},{slot},{fault:?}\n", render.name).to_lowercase();
        }
    }
    std::fs::write(folder.join("faults.csv"), table)
}

fn encode<'a>(
    path: &Path,
    frames: impl Iterator<Item = &'a Canvas>,
    rate: &str,
    crf: u8,
    sound: &[&str],
) -> io::Result<()> {
    let input = format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {rate} -i -");
    let output = format!(
        "-vf scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,format=yuv420p,setsar=1 \
         -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv \
         -c:v libx264 -tune animation -crf {crf} -movflags +faststart -fflags +bitexact"
    );
    let mut ffmpeg = Command::new("ffmpeg")
        .args(input.split(' '))
        .args(sound)
        .args(output.split(' '))
        .arg(std::path::absolute(path)?)
        .stdin(Stdio::piped())
        .spawn()?;
    if let Some(mut pipe) = ffmpeg.stdin.take() {
        for frame in frames {
            pipe.write_all(&frame.to_bytes())?;
        }
    }
    if ffmpeg.wait()?.success() { Ok(()) } else { Err(io::Error::other("ffmpeg failed")) }
}
