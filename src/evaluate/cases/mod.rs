//! Still cases: A, C and each method's candidate.

mod find;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::panel::{Marks, Panel};
use crate::error::{Error, Result};
use crate::media::{Frame, read_still};
use crate::pipeline::{Cancel, Progress, Render, Threads, unique_names};
use crate::score::{Key, Metric, Motion, Scorer};
use crate::threads::Turns;

/// Still cases, and the methods that have a candidate in them.
#[derive(Clone, Debug)]
pub struct Cases {
    /// Stops any work on them.
    pub cancel: Cancel,
    pub(super) root: PathBuf,
    pub(super) methods: Vec<String>,
    /// One per method, or none if the candidates lie in the cases' own folders.
    method_folders: Vec<PathBuf>,
    pub(super) list: Vec<Case>,
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub name: String,
    pub a: PathBuf,
    pub c: PathBuf,
    pub truth: Option<PathBuf>,
    /// One per method.
    pub candidates: Vec<Option<PathBuf>>,
}

impl Cases {
    /// One case, of these files.
    pub fn single(a: &Path, c: &Path, candidates: &[Render]) -> Result<Self> {
        let paths = candidates.iter().map(|candidate| Some(candidate.path.clone())).collect();
        let case = Case { name: stem(a), a: a.to_owned(), c: c.to_owned(), truth: None, candidates: paths };
        Ok(Self::new(a, unique_names(candidates)?, Vec::new(), vec![case]))
    }

    fn new(root: &Path, methods: Vec<String>, method_folders: Vec<PathBuf>, list: Vec<Case>) -> Self {
        Self { cancel: Cancel::default(), root: root.to_owned(), methods, method_folders, list }
    }

    /// Every image of every case.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.list
            .iter()
            .flat_map(|case| [&case.a, &case.c].into_iter().chain(&case.truth).chain(case.candidates.iter().flatten()))
            .map(PathBuf::as_path)
    }

    /// The first gap, as an error that names where the result should be.
    pub(super) fn first_gap(&self) -> Option<(PathBuf, String)> {
        self.list.iter().find_map(|case| {
            let method = case.candidates.iter().position(Option::is_none)?;
            Some(match self.method_folders.get(method) {
                Some(folder) => (folder.clone(), format!("has no result for {}", case.name)),
                None => (self.root.join(&case.name), format!("has no image named {}", self.methods[method])),
            })
        })
    }

    /// Runs `work` on several cases at once, and hands its results to `take` in order.
    pub(super) fn each<T: Send>(
        &self,
        progress: &dyn Progress,
        work: impl Fn(usize, &Case) -> Result<T> + Sync,
        mut take: impl FnMut(&Case, T) -> Result<()>,
    ) -> Result<()> {
        let threads =
            Threads { workers: rayon::current_num_threads(), per_decoder: 1, encoder: 1, turns: Turns::default() };
        let mut cases = self.list.iter().enumerate();
        let work = |(index, case)| Ok((index, work(index, case)?));
        threads.in_order(
            threads.workers + 2,
            &self.cancel.child(),
            || Ok(cases.next()),
            work,
            |(index, result)| {
                take(&self.list[index], result)
                    .inspect(|()| progress.advanced(index as u64 + 1, Some(self.list.len() as u64)))
            },
        )
    }
}

/// A case's pictures, as 8-bit RGB so that files of any format compare.
pub(super) struct Stills {
    pub a: Frame,
    pub c: Frame,
    pub candidates: Vec<Option<Frame>>,
}

impl Case {
    pub fn load(&self) -> Result<Stills> {
        let a = read_still(&self.a)?.to_rgb8();
        let c = self.read_like(&a, &self.c)?;
        let read = |path: &Option<PathBuf>| path.as_ref().map(|path| self.read_like(&a, path)).transpose();
        let candidates: Vec<_> = self.candidates.par_iter().map(read).collect();
        Ok(Stills { c, candidates: candidates.into_iter().collect::<Result<_>>()?, a })
    }

    /// Reads an image that must have the size of this case's `a`.
    pub fn read_like(&self, a: &Frame, path: &Path) -> Result<Frame> {
        let frame = read_still(path)?;
        if frame.size() != a.size() {
            let [size, wanted] = [&frame, a].map(|frame| format!("{}x{}", frame.width(), frame.height()));
            return Err(Error::file(path, format!("is {size}, but {} is {wanted}", self.a.display())));
        }
        Ok(frame.to_rgb8())
    }
}

impl Stills {
    /// The motion from A to C, and each candidate's marks if any metric is wanted.
    pub fn mark(&self, scorer: &Scorer, metrics: &[Metric]) -> (Option<Motion>, Vec<Option<Marks>>) {
        let (a, c) = (self.a.picture(), self.c.picture());
        let prepared = rayon::join(|| scorer.prepare(a), || scorer.prepare(c));
        let keys = [Key { picture: a, prepared: &prepared.0 }, Key { picture: c, prepared: &prepared.1 }];
        let analysis = scorer.analyse_moving(keys[0], keys[1]);
        let panel = Panel::new(scorer, &analysis, keys, metrics);
        let mark = |frame: &Option<Frame>| Some(panel.mark(frame.as_ref().filter(|_| !metrics.is_empty())?.picture()));
        (analysis.motion(), self.candidates.par_iter().map(mark).collect())
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}
