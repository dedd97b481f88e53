//! Dropping every other frame, to be put back by interpolators.

use std::path::Path;

use crate::error::{Error, Result};
use crate::media::{EncodeOptions, Family, ReadOptions, Reader, is_pipe};
use crate::pipeline::{Builtin, Job, Progress, Rate};

/// Writes frames 0, 2, 4 and so on of the job's source to its output, losslessly, and returns how many they are.
///
/// The job's renders, rate and encoding are not used.
pub fn split(job: &Job, progress: &dyn Progress) -> Result<u64> {
    let output = job.output.as_deref().ok_or_else(|| Error::Settings("splitting needs an output".to_owned()))?;
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    // What each kind of file holds exactly: RGB, YUV or both.
    let (codec, lacks) = match extension.to_str() {
        Some("mkv" | "nut" | "avi") => (Some("ffv1"), None),
        Some("mp4" | "mov" | "m4v") => (Some("libx264"), Some(Family::Rgb)),
        Some("y4m") => (None, Some(Family::Rgb)),
        _ if output == Path::new("-") => (None, Some(Family::Rgb)),
        Some("png" | "tif" | "tiff" | "") => (None, Some(Family::Yuv)),
        _ => {
            let kinds = ".mkv, .mp4, .mov, .y4m, or PNG or TIFF images";
            return Err(Error::Settings(format!("{}: would not be lossless; write {kinds}", output.display())));
        }
    };
    if lacks.is_some() && !is_pipe(&job.source) {
        let source =
            Reader::open(&job.source, &ReadOptions { progressive: job.progressive, ..ReadOptions::default() })?;
        if lacks == Some(source.info().first.layout().family) {
            let cause = "converting between RGB and YUV rounds the colours; an .mkv file would be exact";
            progress.warning(&format!("{}: {cause}", output.display()));
        }
    }
    let options = Vec::from_iter((codec == Some("libx264")).then(|| ("qp".to_owned(), "0".to_owned())));
    let encode = EncodeOptions { codec: codec.map(str::to_owned), options, ..EncodeOptions::default() };
    let halving = Job {
        renders: Vec::new(),
        rate: Rate::Factor(1),
        builtin: Builtin::Never,
        encode,
        drop_unsupported: true,
        even_frames: true,
        ..job.clone()
    };
    Ok(halving.run(progress)?.summary.slots + 1)
}
