//! Pictures of what the scorer sees.

mod canvas;
mod drawing;
mod faults;
mod figures;
mod keypoints;
mod motion;
mod sources;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use image::ImageFormat;

use crate::error::{Error, InFile, Result};
use crate::pending::{PendingFile, check_free};
use crate::pipeline::{Cancel, check_not_inputs};
use crate::report::Colours;
use crate::score::Metric;
use crate::score::fmis::Params;
use crate::vision::Picture;

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Figure {
    /// A, C and every candidate with its score and fault map
    Sheet,
    /// Each candidate's keypoints, by their FMIS class
    Keypoints,
    /// The keypoint matches from A to C, with and without the distance filter
    Matches,
    /// The motion from A to C
    Flow,
    /// What that motion uncovers
    Occlusion,
    /// Each candidate's fault map
    Faults,
    /// The drawn lines of A and C
    Contours,
    /// The areas between those lines, and which is which in A and C
    Pieces,
}

/// The frames to inspect, all of one size and format.
struct Subject<'a> {
    a: Picture<'a>,
    c: Picture<'a>,
    candidates: Vec<(&'a str, Picture<'a>)>,
    colours: Colours,
}

/// What to draw, and where.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// The folder for the PNG files. It is made if need be.
    pub folder: PathBuf,
    /// The kinds of picture; all of them if empty.
    pub figures: Vec<Figure>,
    /// Where between A and C the candidates lie.
    pub phase: f32,
    /// Whether the built-in inbetweener's frame joins them.
    pub builtin: bool,
    /// The metric of the sheet's scores. Fault maps are always coherence's.
    pub metric: Metric,
    /// The constants of FMIS.
    pub params: Params,
    /// Whether to replace files that exist.
    pub overwrite: bool,
    /// Stops the drawing.
    pub cancel: Cancel,
}

impl Inspection {
    /// Draws the pictures and returns their paths. If a name is taken, none is written.
    fn write(&self, subject: Subject, inputs: &[&Path]) -> Result<Vec<PathBuf>> {
        if !(self.phase > 0.0 && self.phase < 1.0) {
            return Err(Error::Settings("the phase must lie between 0 and 1".to_owned()));
        }
        let drawn = self.builtin.then(|| figures::builtin_frame(&subject, self.phase));
        let mut subject = subject;
        subject.candidates.extend(drawn.as_ref().map(|frame| ("builtin", frame.picture())));

        let mut files = Vec::new();
        self.draw(&subject, &mut |name, image| {
            self.cancel.check()?;
            let path = self.folder.join(format!("{name}.png"));
            check_not_inputs(&[&path], inputs.iter().copied())?;
            check_free(&path, self.overwrite)?;
            let mut png = Cursor::new(Vec::new());
            image.write_to(&mut png, ImageFormat::Png).in_file(&path)?;
            files.push((path, png.into_inner()));
            Ok(())
        })?;
        if files.is_empty() {
            return Err(Error::Job("there is nothing to draw: keypoints and faults need a candidate".to_owned()));
        }
        std::fs::create_dir_all(&self.folder).in_file(&self.folder)?;
        files.into_iter().map(|(path, png)| PendingFile::save(&path, self.overwrite, &png).map(|()| path)).collect()
    }
}
