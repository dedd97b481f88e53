//! The HTML report's data. The scripts in app/ draw it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::Page;
use crate::error::Result;
use crate::report::gallery::{BUDGET, Need, Shelves};
use crate::report::model::look_below;
use crate::report::table::as_text;
use crate::report::{InputInfo, RunInfo, SlotPictures, SlotReport, Summary, VERSION, round};
use crate::score::{Difficulty, Kind, Metric};

const SCRIPTS: &[&str] = &[
    include_str!("app/clip.js"),
    include_str!("app/state.js"),
    include_str!("app/words.js"),
    include_str!("app/lists.js"),
    include_str!("app/answer.js"),
    include_str!("app/buckets.js"),
    include_str!("app/chart.js"),
    include_str!("app/timeline.js"),
    include_str!("app/frames.js"),
    include_str!("app/flip.js"),
    include_str!("app/viewer.js"),
    include_str!("app/groups.js"),
    include_str!("app/save.js"),
    include_str!("app/keys.js"),
    include_str!("app/main.js"),
];

/// The rows go into the page in blocks of about this many numbers.
const BLOCK: usize = 1 << 16;

pub(in crate::report) struct PageReport {
    page: Page,
    metric: Metric,
    block: Vec<Number>,
    blocks: usize,
    kept: Shelves<(SlotReport, SlotPictures)>,
}

impl PageReport {
    pub fn create(path: &Path, run: &RunInfo, overwrite: bool) -> Result<Self> {
        let (style, body) = (include_str!("app/report.css"), include_str!("app/report.html"));
        let page = Page::create(path, overwrite, &run.source.name, style, body)?;
        Ok(Self { page, metric: run.metric, block: Vec::new(), blocks: 0, kept: Shelves::new(BUDGET) })
    }

    /// Adds a row of numbers per inbetween, in the order that app/clip.js reads them. −1 stands for none.
    pub fn push(&mut self, slot: &SlotReport, pictures: Option<&SlotPictures>) -> Result<()> {
        let kind = match slot.kind {
            Kind::Moving => 0.0,
            Kind::Still => 1.0,
            Kind::Cut => 2.0,
        };
        let motion = slot.motion.map_or([-1.0, 0.0, 0.0, 0.0], |motion| {
            let level = match motion.difficulty {
                Difficulty::Easy => 0.0,
                Difficulty::Medium => 1.0,
                Difficulty::Hard => 2.0,
            };
            [level, round(motion.mean.into(), 1), round(motion.deviation.into(), 1), round(motion.occlusion.into(), 3)]
        });
        for inbetween in &slot.inbetweens {
            let picked = inbetween.picked.map_or(-1.0, |picked| picked as f64);
            let look = f64::from(slot.kind == Kind::Moving && inbetween.needs_a_look(self.metric));
            let head = [slot.slot as f64, round(inbetween.phase, 6), round(inbetween.time, 3), kind, picked, look];
            self.block.extend(head.into_iter().chain(motion).map(Number));
            for candidate in &inbetween.candidates {
                let score = candidate.score.as_ref();
                let cells = [
                    candidate.render_frame.map_or(-1.0, |frame| frame as f64),
                    score.map_or(-1.0, |score| score.frozen.into()),
                    score.map_or(0.0, |score| round(score.value.into(), 2)),
                ];
                self.block.extend(cells.map(Number));
            }
        }
        if let Some(pictures) = pictures {
            self.kept.insert(Need::of(slot), pictures.size(), || (slot.clone(), pictures.clone()));
        }
        if self.block.len() >= BLOCK { self.write_block() } else { Ok(()) }
    }

    fn write_block(&mut self) -> Result<()> {
        self.page.data(&format!("rows-{}", self.blocks), &self.block)?;
        self.block.clear();
        self.blocks += 1;
        Ok(())
    }

    pub fn finish(mut self, run: &RunInfo, summary: &Summary) -> Result<()> {
        self.write_block()?;
        let kept: BTreeMap<_, _> = self.kept.iter().map(|(slot, pictures)| (slot.slot, (slot, pictures))).collect();
        // Each picture is an element of its own, which is parsed only when shown. Neighbouring slots share one.
        let mut numbers = BTreeMap::new();
        for (number, (slot, pictures)) in &kept {
            let numbered = pictures.0.map(&mut |jpeg| {
                let next = numbers.len();
                *numbers.entry(jpeg.clone()).or_insert(next)
            });
            self.page.data(&format!("slot-{number}"), &json!({ "report": slot, "pictures": numbered }))?;
        }
        numbers.iter().try_for_each(|(jpeg, number)| self.page.data(&format!("picture-{number}"), jpeg))?;
        let input = |input: &InputInfo| json!({ "name": input.name, "path": input.path, "cell": as_text(&input.name), "id": input.id(), "standby": input.standby });
        let about = json!({
            "version": VERSION,
            "source": input(&run.source),
            "renders": run.renders.iter().map(input).collect::<Vec<_>>(),
            "width": run.width,
            "height": run.height,
            "fused": run.fused,
            "lookBelow": look_below(run.metric),
            "budget": BUDGET,
            "blocks": self.blocks,
            "pictured": kept.keys().collect::<Vec<_>>(),
        });
        self.page.data("about", &about)?;
        self.page.data("summary", summary)?;
        self.page.finish(SCRIPTS)
    }
}

/// Serialises a whole number without its `.0`.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_i64(self.0 as i64) } else { serializer.serialize_f64(self.0) }
    }
}
