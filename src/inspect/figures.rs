//! Runs the analyses that the wanted pictures need, each at most once.

use std::cell::LazyCell;

use image::RgbImage;

use super::canvas::{self, WHITE};
use super::{Figure, Inspection, Subject, drawing, faults, keypoints, motion};
use crate::error::Result;
use crate::interpolate::{Inbetweener, Prepared};
use crate::score::fmis::{Described, Pair};
use crate::score::{Key, Metric, Motion, Scored, Scorer};
use crate::vision::PictureBuf;
use crate::vision::drawing::Drawing;
use crate::vision::flow::Flow;

/// The size of a contact sheet's frames.
const SHEET_PIXELS: usize = 600_000;

impl Inspection {
    fn wants(&self, figure: Figure) -> bool {
        self.figures.is_empty() || self.figures.contains(&figure)
    }

    /// Hands each wanted picture to `emit`, with its file's stem.
    pub(super) fn draw(&self, subject: &Subject, emit: &mut dyn FnMut(&str, RgbImage) -> Result<()>) -> Result<()> {
        let ends = [subject.a, subject.c];
        let images = ends.map(|picture| canvas::show(picture, subject.colours));
        let scale = images[0].width() as f32 / subject.a.luma.width() as f32;
        let coherence = LazyCell::new(|| self.judge(subject, Metric::Coherence));
        let described = LazyCell::new(|| ends.map(|picture| Described::new(picture.luma)));
        let pair = LazyCell::new(|| Pair::new(&described[0], &described[1]));
        let drawings = LazyCell::new(|| ends.map(Drawing::new));

        if self.wants(Figure::Sheet) {
            let other = (self.metric != Metric::Coherence).then(|| self.judge(subject, self.metric));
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

impl Inspection {
    fn judge(&self, subject: &Subject, metric: Metric) -> Judged {
        let scorer = Scorer::new(metric, self.params);
        let prepared = [subject.a, subject.c].map(|picture| scorer.prepare(picture));
        let (a, c) =
            (Key { picture: subject.a, prepared: &prepared[0] }, Key { picture: subject.c, prepared: &prepared[1] });
        let analysis = scorer.analyse_moving(a, c);
        let scores = subject.candidates.iter().map(|&(_, b)| scorer.score(&analysis, a, b, c, self.phase)).collect();
        Judged { motion: analysis.flow().zip(analysis.motion()), scores }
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

pub(super) fn builtin_frame(&Subject { a, c, .. }: &Subject, phase: f32) -> PictureBuf {
    let inbetweener = Inbetweener::new(&Prepared::new(a), &Prepared::new(c));
    let warp = inbetweener.at(phase);
    PictureBuf {
        luma: warp.apply(a.luma, c.luma, 255),
        chroma: [0, 1].map(|plane| warp.apply(a.chroma[plane], c.chroma[plane], 255)),
    }
}
