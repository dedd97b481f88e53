//! Reading the files that the survey saves, or that someone typed.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::evaluate::Cases;
use crate::report::table::{Row, Table};

/// Every participant is compared with every other.
const MOST_PARTICIPANTS: usize = 2000;

/// One person's rank for each method in one case; none for a method that they did not rank. Lower is better.
pub(super) type Ranks = Vec<Option<f64>>;

/// What the people said.
pub(super) struct Rankings {
    pub participants: Vec<String>,
    /// Per case, by the index of the participant.
    pub by_case: Vec<BTreeMap<usize, Ranks>>,
}

impl Rankings {
    /// A file with no `participant` column is one person's.
    pub fn read(files: &[PathBuf], cases: &Cases) -> Result<Self> {
        let case_names = Names::new(cases.list.iter().map(|case| &case.name));
        let method_names = Names::new(&cases.methods);
        let mut rankings = Self { participants: Vec::new(), by_case: vec![BTreeMap::new(); cases.list.len()] };
        let mut people = HashMap::new();
        let mut first_said: HashMap<_, (&Path, u64)> = HashMap::new();
        for path in files {
            let table = Table::open(path, &["case", "candidate", "rank"])?;
            let before = first_said.len();
            for row in table.rows() {
                let row = row?;
                let case = case_names.find(&row, "case", &cases.root)?;
                let method = method_names.find(&row, "candidate", &cases.root)?;
                let who =
                    if table.has("participant") { filled(&row, "participant")?.into() } else { path.to_string_lossy() };
                let what = format!("{:?} in case {:?}", cases.methods[method], cases.list[case].name);
                let rank = match (rank_of(&row)?, &cases.list[case].candidates[method]) {
                    (Some(rank), Some(_)) => rank,
                    (None, None) => continue,
                    (Some(_), None) => return Err(row.error(format!("ranks {what}, which has no image"))),
                    (None, Some(_)) => {
                        return Err(row.error(format!("gives no rank for {what}; give one or remove the row")));
                    }
                };
                let person = *people.entry(loose(&who)).or_insert_with(|| {
                    rankings.participants.push(who.to_string());
                    rankings.participants.len() - 1
                });
                if person >= MOST_PARTICIPANTS {
                    return Err(row.error(format!("passes the limit of {MOST_PARTICIPANTS} participants")));
                }
                if let Some((file, line)) = first_said.insert((person, case, method), (path, row.line)) {
                    return Err(
                        row.error(format!("{who:?} already ranked {what}, on line {line} of {}", file.display()))
                    );
                }
                rankings.by_case[case].entry(person).or_insert_with(|| vec![None; cases.methods.len()])[method] =
                    Some(rank);
            }
            if first_said.len() == before {
                return Err(Error::file(path, "has no rankings below its header"));
            }
        }
        Ok(rankings)
    }
}

fn filled<'a>(row: &'a Row, column: &str) -> Result<&'a str> {
    Some(row.text(column)).filter(|text| !text.is_empty()).ok_or_else(|| row.error(format!("`{column}` is empty")))
}

/// A number, which may be written `2nd`. Only the order matters, so ties may be 1, 1, 3 or 1.5, 1.5, 3.
fn rank_of(row: &Row) -> Result<Option<f64>> {
    if row.text("rank") == "-" {
        return Ok(None);
    }
    row.read("rank", "a number, 1 for the best", |cell| {
        let cell = cell.to_lowercase().replace(',', ".");
        let number = ["st", "nd", "rd", "th"].iter().find_map(|ending| cell.strip_suffix(ending)).unwrap_or(&cell);
        number.parse().ok().filter(|rank| (0.0..f64::INFINITY).contains(rank))
    })
}

/// A name without what a spreadsheet or a typist changes: letter case, spacing, and how a number is spelt.
fn loose(name: &str) -> String {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    name.replace(',', ".").parse::<f64>().map_or(name, |number| number.to_string())
}

/// Looks up names as they are spelt or, failing that, loosely.
struct Names<'a> {
    exact: HashMap<&'a str, usize>,
    loose: HashMap<String, Vec<usize>>,
}

impl<'a> Names<'a> {
    fn new(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut known = Self { exact: HashMap::new(), loose: HashMap::new() };
        for (index, name) in names.into_iter().enumerate() {
            known.exact.insert(name, index);
            known.loose.entry(loose(name)).or_default().push(index);
        }
        known
    }

    fn find(&self, row: &Row, column: &str, root: &Path) -> Result<usize> {
        let name = filled(row, column)?;
        match (self.exact.get(name), self.loose.get(&loose(name)).map(Vec::as_slice)) {
            (Some(&index), _) | (_, Some(&[index])) => Ok(index),
            (_, Some(_)) => Err(row.error(format!("{name:?} could be more than one {column} of {}", root.display()))),
            _ => Err(row.error(format!("{name:?} is not a {column} of {}", root.display()))),
        }
    }
}
