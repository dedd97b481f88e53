//! Picks that a person has made, read from an edited CSV report or from the file that the page saves.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use super::model::kind_name;
use super::table::{Row, Table};
use super::{InputInfo, RunInfo, VERSION};
use crate::error::{Error, Result};
use crate::score::Kind;

/// Phases are compared in steps of this size.
const PHASE_STEP: f64 = 1e-4;
/// How many steps a phase may be off, after a spreadsheet has rounded it to two decimals.
const PHASE_TOLERANCE: u32 = 51;

/// What a file says about one inbetween.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick {
    /// The line that says so, from 1.
    pub line: u64,
    /// The picked render's index in the run; none where the output repeats A.
    pub render: Option<usize>,
    /// Its frame that was picked, if the file says.
    pub render_frame: Option<u64>,
    /// The slot's kind, if the file says.
    pub kind: Option<Kind>,
}

/// A file of picks that fits a run.
#[derive(Clone, Debug)]
pub struct Picks {
    by_slot_and_phase: BTreeMap<(u64, u32), Pick>,
}

impl Picks {
    /// Reads the file, and refuses it unless it was made for the inputs of `run`, in any order.
    pub fn open(path: &Path, run: &RunInfo) -> Result<Self> {
        let table = Table::open(path, &["slot", "candidate", "picked"])?;
        let (source_id, render_ids) = (run.source.id(), run.renders.iter().map(InputInfo::id).collect::<Vec<_>>());
        let mut by_slot_and_phase = BTreeMap::new();
        for row in table.rows() {
            let row = row?;
            if let Some(version) = row.count("version")?.filter(|&version| version > VERSION) {
                return Err(row.error(format!("version {version} needs a newer tweenpick; this one reads {VERSION}")));
            }
            let slot = row.count("slot")?.ok_or_else(|| row.error("`slot` is empty"))?;
            let phase = row.number("phase")?.unwrap_or(0.5);
            if !(0.0..=1.0).contains(&phase) {
                return Err(row.error(format!("`phase` is {phase}, but must lie between 0 and 1")));
            }
            check_id(&row, "source_id", &source_id, &run.source)?;
            let render = find_render(&row, run, &render_ids)?;
            let pick = read_pick(&table, &row, run, render)?;
            match by_slot_and_phase.entry((slot, steps(phase))) {
                Entry::Vacant(place) => drop(place.insert(pick)),
                Entry::Occupied(_) if pick.render.is_none() => {}
                Entry::Occupied(mut place) if place.get().render.is_none() => drop(place.insert(pick)),
                Entry::Occupied(place) => {
                    let other = place.get().line;
                    return Err(row.error(format!("slot {slot} has two picks, here and on line {other}; keep one")));
                }
            }
        }
        if by_slot_and_phase.is_empty() {
            return Err(Error::file(path, "has no rows below its header"));
        }
        Ok(Self { by_slot_and_phase })
    }

    /// What the file says about an inbetween; none if it has no row for it.
    pub fn get(&self, slot: u64, phase: f64) -> Option<Pick> {
        let wanted = steps(phase);
        let near = (slot, wanted.saturating_sub(PHASE_TOLERANCE))..=(slot, wanted.saturating_add(PHASE_TOLERANCE));
        self.by_slot_and_phase.range(near).min_by_key(|((_, phase), _)| phase.abs_diff(wanted)).map(|(_, &pick)| pick)
    }

    /// The last slot that the file names, and a line that names it.
    pub fn last_slot(&self) -> (u64, u64) {
        self.by_slot_and_phase.last_key_value().map_or((0, 0), |(&(slot, _), pick)| (slot, pick.line))
    }
}

fn steps(phase: f64) -> u32 {
    (phase / PHASE_STEP).round() as u32
}

fn read_pick(table: &Table, row: &Row, run: &RunInfo, render: Option<usize>) -> Result<Pick> {
    let kind = row.read("kind", "moving, still or cut", |cell| {
        [Kind::Moving, Kind::Still, Kind::Cut].into_iter().find(|&kind| kind_name(kind).eq_ignore_ascii_case(cell))
    })?;
    if row.flag("picked")? != Some(true) {
        return Ok(Pick { line: row.line, render: None, render_frame: None, kind });
    }
    let render = render.ok_or_else(|| row.error("this row is picked, but its `candidate` is empty"))?;
    let (render_frame, input) = (row.count("render_frame")?, &run.renders[render]);
    if table.has("render_frame") && render_frame.is_none() && !input.path.is_empty() {
        return Err(row.error(format!("{:?} is picked, but it has no frame here", input.name)));
    }
    Ok(Pick { line: row.line, render: Some(render), render_frame, kind })
}

/// The render that a row names; none if it names none.
fn find_render(row: &Row, run: &RunInfo, ids: &[Option<String>]) -> Result<Option<usize>> {
    let name = row.text("candidate");
    if name.is_empty() {
        return Ok(None);
    }
    let the_only = |fits: &dyn Fn(usize, &str) -> bool| {
        let mut found = (0..ids.len()).filter(|&index| fits(index, run.renders[index].name.trim()));
        found.next().filter(|_| found.next().is_none())
    };
    // A spreadsheet turns `007` into 7 and `1-2` into a date, so such a name is known by the id beside it.
    let numeric = |name: &str| name.starts_with(|first: char| first.is_ascii_digit());
    let has_id = |index: usize| ids[index].as_ref().is_some_and(|id| id.eq_ignore_ascii_case(row.text("candidate_id")));
    let rewritable =
        |known: &str| numeric(known) && !known.contains(|letter: char| letter.is_alphabetic() && letter != 'e');
    let index = the_only(&|_, known| known == name)
        .or_else(|| the_only(&|_, known| known.to_lowercase() == name.to_lowercase()))
        .or_else(|| the_only(&|index, known| has_id(index) && rewritable(known) && numeric(name)))
        .ok_or_else(|| {
            let known: Vec<_> = run.renders.iter().map(|render| format!("{:?}", render.name)).collect();
            row.error(format!("unknown render {name:?}; this run has {}", known.join(", ")))
        })?;
    if let Some(owner) = the_only(&|other, _| has_id(other)).filter(|_| ids[index].is_some() && !has_id(index)) {
        // Files that share a stem are numbered in the order given, so another order swaps their names.
        let stem = |index: usize| Path::new(&run.renders[index].path).file_stem();
        if stem(owner) == stem(index) {
            return Ok(Some(owner));
        }
        return Err(row.error(format!(
            "these picks were made for other inputs: the row names {name:?}, but its `candidate_id` and frame are those of {:?}. \
             To change a pick, edit `picked` in a CSV report, not `candidate`",
            run.renders[owner].name
        )));
    }
    check_id(row, "candidate_id", &ids[index], &run.renders[index])?;
    Ok(Some(index))
}

fn check_id(row: &Row, column: &str, id: &Option<String>, input: &InputInfo) -> Result<()> {
    match (row.text(column), id) {
        (found, Some(id)) if !found.is_empty() && !found.eq_ignore_ascii_case(id) => Err(row.error(format!(
            "these picks were made for other inputs: `{column}` is {found:?}, but {} has {id:?}",
            input.path
        ))),
        _ => Ok(()),
    }
}
