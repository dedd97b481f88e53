//! The CSV report: one row per slot, phase and render.

use std::path::Path;

use super::model::kind_name;
use super::table::TableWriter;
use super::{InputInfo, RunInfo, SlotReport, VERSION, difficulty_name};
use crate::error::Result;

const COLUMNS: &str = "slot,phase,kind,time,candidate,render_frame,score,picked,frozen,share,shot,\
                       difficulty,motion_mean,motion_deviation,occlusion,metric,source_id,candidate_id,version";

pub(super) struct CsvReport {
    table: TableWriter,
    source_id: Option<String>,
    render_ids: Vec<Option<String>>,
}

impl CsvReport {
    pub fn create(path: &Path, run: &RunInfo, overwrite: bool) -> Result<Self> {
        Ok(Self {
            table: TableWriter::create(path, overwrite, COLUMNS.split(','))?,
            source_id: run.source.id(),
            render_ids: run.renders.iter().map(InputInfo::id).collect(),
        })
    }

    pub fn push(&mut self, run: &RunInfo, slot: &SlotReport, shot: usize) -> Result<()> {
        for inbetween in &slot.inbetweens {
            for (index, (candidate, render)) in inbetween.candidates.iter().zip(&run.renders).enumerate() {
                if render.standby && !inbetween.uses(index) {
                    continue;
                }
                let score = candidate.score.as_ref();
                self.table
                    .value(slot.slot)
                    .rounded(Some(inbetween.phase), 6)
                    .value(kind_name(slot.kind))
                    .rounded(Some(inbetween.time), 6)
                    .text(&render.name)
                    .optional(candidate.render_frame)
                    .optional(score.map(|score| score.value))
                    .value(inbetween.picked == Some(index))
                    .optional(score.map(|score| score.frozen))
                    .rounded(candidate.share, 4)
                    .value(shot)
                    .optional(slot.motion.map(|motion| difficulty_name(motion.difficulty)))
                    .rounded(slot.motion.map(|motion| motion.mean), 2)
                    .rounded(slot.motion.map(|motion| motion.deviation), 2)
                    .rounded(slot.motion.map(|motion| motion.occlusion), 4)
                    .value(run.metric.name())
                    .optional(self.source_id.as_ref())
                    .optional(self.render_ids[index].as_ref())
                    .value(VERSION)
                    .end_row()?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.table.commit()
    }
}
