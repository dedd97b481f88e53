//! Pictures of what the scorer sees.

mod canvas;
mod drawing;
mod faults;
mod keypoints;
mod motion;

use std::cell::LazyCell;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use image::{ImageFormat, RgbImage};

use crate::error::{Error, InFile, Result};
use crate::pending::{PendingFile, check_free};
use crate::report::Colours;
use crate::score::fmis::{Described, Pair, Params};
use crate::score::{Key, Metric, Motion, Scored, Scorer};
use crate::vision::Picture;
use crate::vision::drawing::Drawing;
use crate::vision::flow::Flow;
use canvas::WHITE;

/// The size of a contact sheet's frames.
const SHEET_PIXELS: usize = 600_000;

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

/// The frames to inspect, all of one size.
#[derive(Clone, Debug)]
pub struct Subject<'a> {
    /// The frame before.
    pub a: Picture<'a>,
    /// The frame after.
    pub c: Picture<'a>,
    /// The candidates, each with its name. There may be none.
    pub candidates: Vec<(&'a str, Picture<'a>)>,
    /// Where the candidates claim to lie between A and C.
    pub phase: f32,
    /// What the samples of all these pictures mean.
    pub colours: Colours,
}

/// What to draw, and where.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// The folder for the PNG files. It is made if need be.
    pub folder: PathBuf,
    /// The kinds of picture; all of them if empty.
    pub figures: Vec<Figure>,
    /// The metric of the sheet's scores. Fault maps are always coherence's.
    pub metric: Metric,
    /// The constants of FMIS.
    pub params: Params,
    /// Whether to replace files that exist.
    pub overwrite: bool,
}

impl Inspection {
    /// Draws the pictures and returns their paths. If a name is taken, by an input or otherwise, none is written.
    pub fn write(&self, subject: &Subject, inputs: &[&Path]) -> Result<Vec<PathBuf>> {
        let size = |picture: Picture| (picture.luma.width(), picture.luma.height());
        let others = subject.candidates.iter().map(|&(_, picture)| picture).chain([subject.c]);
        if size(subject.a).0 * size(subject.a).1 == 0 || others.map(size).any(|other| other != size(subject.a)) {
            return Err(Error::Settings("the pictures to inspect must all have one size, and not be empty".to_owned()));
        }
        let mut files = Vec::new();
        self.draw(subject, &mut |name, image| {
            let path = self.folder.join(format!("{name}.png"));
            check_free(&path, self.overwrite)?;
            if path
                .canonicalize()
                .is_ok_and(|path| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path)))
            {
                return Err(Error::file(&path, "is an input, and is never replaced"));
            }
            let mut png = Cursor::new(Vec::new());
            image.write_to(&mut png, ImageFormat::Png).in_file(&path)?;
            files.push((path, png.into_inner()));
            Ok(())
        })?;
        std::fs::create_dir_all(&self.folder).in_file(&self.folder)?;
        files.into_iter().map(|(path, png)| PendingFile::save(&path, self.overwrite, &png).map(|()| path)).collect()
    }

    fn wants(&self, figure: Figure) -> bool {
        self.figures.is_empty() || self.figures.contains(&figure)
    }

    fn draw(&self, subject: &Subject, emit: &mut dyn FnMut(&str, RgbImage) -> Result<()>) -> Result<()> {
        let ends = [subject.a, subject.c];
        let images = ends.map(|picture| canvas::show(picture, subject.colours));
        let scale = images[0].width() as f32 / subject.a.luma.width() as f32;
        let coherence = LazyCell::new(|| Judged::new(subject, Metric::Coherence, self.params));
        let described = LazyCell::new(|| ends.map(|picture| Described::new(picture.luma)));
        let pair = LazyCell::new(|| Pair::new(&described[0], &described[1]));
        let drawings = LazyCell::new(|| ends.map(Drawing::new));

        if self.wants(Figure::Sheet) {
            let other = (self.metric != Metric::Coherence).then(|| Judged::new(subject, self.metric, self.params));
            emit(
                "sheet",
                sheet(subject, self.metric, &other.as_ref().unwrap_or(&coherence).scores, &coherence.scores),
            )?;
        }
        // The filter is the metric's own, or bda-fmis's where the metric has none.
        let filtering = if self.metric == Metric::DaFmis { Metric::DaFmis } else { Metric::BdaFmis };
        if self.wants(Figure::Matches) {
            for (name, longest) in
                [("matches-all", f32::INFINITY), ("matches-filtered", self.params.longest_match(filtering))]
            {
                emit(name, keypoints::matches(&images, scale, &described, &pair, longest))?;
            }
        }
        if self.wants(Figure::Flow)
            && let Some((flow, _)) = &coherence.motion
        {
            emit("flow", motion::flow(&images[0], scale, flow))?;
        }
        if self.wants(Figure::Occlusion)
            && let Some((flow, motion)) = &coherence.motion
        {
            emit("occlusion", motion::occlusion(&images[1], flow, *motion))?;
        }
        if self.wants(Figure::Contours) {
            emit("contours", drawing::contours(&drawings))?;
        }
        if self.wants(Figure::Pieces) {
            emit("pieces", drawing::pieces(&drawings))?;
            emit("piece-matches", drawing::matches(&drawings))?;
        }
        for (index, &(name, picture)) in subject.candidates.iter().enumerate() {
            let (image, name) = (canvas::show(picture, subject.colours), faults::short(name));
            let stem = format!(
                "{}-{}",
                index + 1,
                name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")
            );
            if self.wants(Figure::Keypoints) {
                let b = Described::new(picture.luma);
                let triplet = pair.triplet(&described[0], &b, &described[1]);
                let longest =
                    self.params.longest_match(if self.metric == Metric::Coherence { filtering } else { self.metric });
                emit(
                    &format!("keypoints-{stem}"),
                    keypoints::classes(&image, scale, &name, &b, triplet.links(), longest),
                )?;
            }
            if self.wants(Figure::Faults)
                && let Some(map) = &coherence.scores[index].faults
            {
                emit(&format!("faults-{stem}"), faults::map(&image, &name, &coherence.scores[index].score, map))?;
            }
        }
        Ok(())
    }
}

/// What a metric makes of the subject, taken as a moving slot whatever its kind.
struct Judged {
    motion: Option<(Flow, Motion)>,
    scores: Vec<Scored>,
}

impl Judged {
    fn new(subject: &Subject, metric: Metric, params: Params) -> Self {
        let scorer = Scorer::new(metric, params);
        let prepared = [subject.a, subject.c].map(|picture| scorer.prepare(picture));
        let (a, c) =
            (Key { picture: subject.a, prepared: &prepared[0] }, Key { picture: subject.c, prepared: &prepared[1] });
        let analysis = scorer.analyse_moving(a, c);
        let scores = subject.candidates.iter().map(|&(_, b)| scorer.score(&analysis, a, b, c, subject.phase)).collect();
        Self { motion: analysis.flow().zip(analysis.motion()), scores }
    }
}

/// A and C in the first row, then each candidate beside its fault map.
fn sheet(subject: &Subject, metric: Metric, scores: &[Scored], coherence: &[Scored]) -> RgbImage {
    let show = |picture| canvas::show_within(picture, subject.colours, SHEET_PIXELS);
    let plain = |image: &RgbImage, caption: &str| canvas::captioned(image, &[(WHITE, caption.to_owned())]);
    let mut tiles = vec![plain(&show(subject.a), "A"), plain(&show(subject.c), "C")];
    for ((&(name, picture), scored), coherence) in subject.candidates.iter().zip(scores).zip(coherence) {
        let image = show(picture);
        let mut caption = faults::verdict(name, &scored.score);
        caption[1].1.insert_str(0, &format!("{} ", metric.name()));
        tiles.push(canvas::captioned(&image, &caption));
        tiles.push(plain(
            &coherence.faults.as_ref().map_or(image.clone(), |map| faults::heat(&image, map)),
            "its faults",
        ));
    }
    canvas::grid(&tiles, if tiles.len() > 8 { 4 } else { 2 })
}
