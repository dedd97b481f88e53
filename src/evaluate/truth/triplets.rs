//! The truth as a folder of triplets.

use std::path::Path;

use super::annotation::Annotation;
use super::judged::{Judged, Offer, Place, Truth};
use super::ledger::Ledger;
use super::{TruthOptions, TruthSummary};
use crate::error::{Error, Result};
use crate::evaluate::Cases;
use crate::evaluate::panel::scorer_for;
use crate::pipeline::Progress;

/// Measures each method's results against the cases' true frames, and writes the reports.
///
/// `annotations` is a tree of `NAME/NAME.json`. A missing result is an error unless `allow_gaps` is on, since means
/// over different triplets do not compare.
pub fn judge_triplets(
    cases: &Cases,
    annotations: Option<&Path>,
    allow_gaps: bool,
    options: &TruthOptions,
    progress: &dyn Progress,
) -> Result<TruthSummary> {
    let mut given = Vec::new();
    for case in &cases.list {
        let missing = || Error::file(cases.root.join(&case.name), "has no image named frame2 or truth");
        let truth = case.truth.as_ref().ok_or_else(missing)?;
        given
            .push((truth, annotations.map(|tree| Annotation::read(tree, &case.name)).transpose()?.unwrap_or_default()));
    }
    if let Some((path, cause)) = cases.first_gap().filter(|_| !allow_gaps) {
        return Err(Error::file(path, format!("{cause}; --allow-gaps goes on without it")));
    }

    let scorer = scorer_for(&options.metrics, options.params);
    let mut ledger = Ledger::create(&cases.root, cases.files(), true, cases.methods.clone(), options)?;
    cases.each(
        progress,
        |index, case| {
            let ((truth, annotation), stills) = (&given[index], case.load()?);
            let b = case.read_like(&stills.a, truth)?;
            let needs_analysis = annotation.level.is_none() || !options.metrics.is_empty();
            let (motion, marks) =
                if needs_analysis { stills.mark(&scorer, &options.metrics) } else { Default::default() };
            let mut marks = marks.into_iter();
            let offers = stills.candidates.iter().map(|frame| {
                let marks = marks.next().flatten();
                Some(Offer { frame: frame.clone()?, render_frame: None, marks })
            });
            let place = Place::Triplet { case: case.name.clone(), tags: annotation.tags.clone() };
            let level = annotation.level.or(motion.map(|motion| motion.difficulty));
            let truth = Truth { a: &stills.a, b: &b, region: annotation.region(b.size()) };
            Ok(Judged::measure(place, level, truth, offers, options))
        },
        |_, judged| ledger.push(judged),
    )?;
    ledger.finish()
}
