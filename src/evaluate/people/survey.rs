//! The page on which a person ranks candidates.

use std::borrow::Cow;
use std::path::Path;

use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use crate::error::{Error, Result};
use crate::evaluate::Cases;
use crate::media::Frame;
use crate::pipeline::{Progress, check_not_inputs};
use crate::report::Colours;
use crate::report::page::{Jpeg, Page};
use crate::report::table::as_text;

/// High enough that what people judge is the candidate, not its compression.
const QUALITY: u8 = 97;

/// Writes an offline survey of the cases that have two or more candidates, and returns how many those are.
pub fn survey(cases: &Cases, path: &Path, overwrite: bool, progress: &dyn Progress) -> Result<usize> {
    check_not_inputs(&[path], cases.files())?;
    let mut cases = cases.clone();
    cases.list.retain(|case| case.candidates.iter().flatten().count() > 1);
    if cases.list.is_empty() {
        return Err(Error::file(&cases.root, "no case has two candidates to rank"));
    }
    let (style, body) = (include_str!("../page/survey.css"), include_str!("../page/survey.html"));
    let mut page = Page::create(path, overwrite, "Rank the inbetweens", style, body)?;
    // Keeps the half-done answers that a browser stores for one survey from turning up in another.
    let mut id = Xxh3::new();
    let mut listed = Vec::new();
    let encode = |frame: &Frame| Jpeg::of_picture(frame.picture(), Colours::JPEG, QUALITY);
    cases.each(
        progress,
        |_, case| {
            let stills = case.load()?;
            let candidates: Vec<_> = stills.candidates.iter().flatten().map(encode).collect();
            Ok((encode(&stills.a), encode(&stills.c), candidates))
        },
        |case, (a, c, candidates)| {
            candidates.iter().for_each(|candidate| id.update(candidate.url().as_bytes()));
            page.data(&format!("case-{}", listed.len()), &json!({ "a": a, "c": c, "candidates": candidates }))?;
            let present = cases.methods.iter().zip(&case.candidates).filter(|(_, path)| path.is_some());
            let names: Vec<Cow<str>> = present.map(|(name, _)| as_text(name)).collect();
            listed.push(json!({ "name": as_text(&case.name), "candidates": names }));
            Ok(())
        },
    )?;
    page.data("survey", &json!({ "id": format!("{:x}", id.digest()), "cases": listed }))?;
    page.finish(&[include_str!("../page/survey.js")])?;
    Ok(listed.len())
}
