//! Dropping every other frame, to be put back by interpolators.

use crate::error::{Error, Result};
use crate::media::EncodeOptions;
use crate::pipeline::{Builtin, Job, Progress, Rate};

/// Writes frames 0, 2, 4 and so on of the job's source to its output, losslessly, and returns how many they are.
///
/// The job's renders, rate and encoding are not used.
pub fn split(job: &Job, progress: &dyn Progress) -> Result<u64> {
    let output = job.output.as_deref().ok_or_else(|| Error::Settings("splitting needs an output".to_owned()))?;
    let (codec, option) = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("mkv" | "nut" | "avi") => (Some("ffv1"), None),
        Some("mp4" | "mov" | "m4v") => (Some("libx264"), Some(("crf", "0"))),
        Some("y4m" | "png" | "tif" | "tiff" | "bmp" | "") => (None, None),
        _ => {
            let kinds = ".mkv, .mp4, .mov, .y4m, or PNG or TIFF images";
            return Err(Error::Settings(format!("{}: would not be lossless; write {kinds}", output.display())));
        }
    };
    let options = Vec::from_iter(option.map(|(name, value)| (name.to_owned(), value.to_owned())));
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
