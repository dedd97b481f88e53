//! What inputs are called, and how to tell whether a file is one of them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::error::{Error, InFile, Result};
use crate::media::{Pattern, files_of, is_pipe};

/// The built-in inbetweener's name, which no render may take.
pub(super) const BUILTIN: &str = "builtin";

/// One interpolator's version of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Render {
    /// What reports call it. By default, its file's stem, or its folder's name for a sequence.
    pub name: Option<String>,
    /// A file, a pipe, a folder of images or a printf pattern.
    pub path: PathBuf,
}

impl<P: Into<PathBuf>> From<P> for Render {
    fn from(path: P) -> Self {
        Self { name: None, path: path.into() }
    }
}

impl Render {
    /// Reads `PATH` or `NAME=PATH`. A file whose own name has `=` in it wins.
    pub fn parse(argument: &OsStr) -> Self {
        use clap_lex::OsStrExt;
        let split = argument.split_once("=").filter(|_| !Path::new(argument).exists());
        match split.and_then(|(name, path)| Some((name.to_str()?, path))) {
            Some((name, path)) if !name.is_empty() && !name.contains('/') => {
                Self { name: Some(name.to_owned()), path: path.into() }
            }
            _ => Self::from(argument),
        }
    }
}

/// A path's own name, then that of the folder above.
pub(super) fn stem_and_folder(path: &Path) -> (String, String) {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let is_pattern = Pattern::parse(path).is_some() && !path.exists();
    let named = if is_pattern { whole.parent().unwrap_or(&whole) } else { &whole };
    let text = |part: Option<&OsStr>| part.unwrap_or_default().to_string_lossy().trim().to_owned();
    let stem = text(if named.is_dir() { named.file_name() } else { named.file_stem() });
    let anonymous = stem.is_empty()
        || (is_pipe(path) && (path == Path::new("-") || path.starts_with("/dev") || path.starts_with("/proc")));
    if anonymous { ("pipe".to_owned(), String::new()) } else { (stem, text(named.parent().and_then(Path::file_name))) }
}

/// A name for each render, no two alike in any letter case.
pub(crate) fn unique_names(renders: &[Render]) -> Result<Vec<String>> {
    let mut taken = HashSet::from([BUILTIN.to_owned()]);
    for name in renders.iter().filter_map(|render| render.name.as_ref()) {
        if !taken.insert(name.to_lowercase()) {
            return Err(Error::Settings(format!("the name {name} is taken; give each render its own")));
        }
    }
    let parts: Vec<_> = renders.iter().map(|render| stem_and_folder(&render.path)).collect();
    let name = |(render, (stem, folder)): (&Render, &(String, String))| {
        render.name.clone().unwrap_or_else(|| {
            let folder_tells = parts.iter().any(|other| other.0.eq_ignore_ascii_case(stem) && other.1 != *folder);
            let base = if folder_tells && !folder.is_empty() { format!("{folder}-{stem}") } else { stem.clone() };
            let mut tries = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}-{number}")));
            tries.find(|name| taken.insert(name.to_lowercase())).expect("numbers do not run out")
        })
    };
    Ok(renders.iter().zip(&parts).map(name).collect())
}

/// Refuses outputs that would replace an input, under any of its names, or each other.
pub(crate) fn check_not_inputs<'a>(outputs: &[&Path], inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let real = |path: &Path| {
        let in_folder = || Some(crate::pending::folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
    };
    let mut written = HashSet::new();
    if let Some(twice) = outputs.iter().find(|output| !written.insert(real(output))) {
        return Err(Error::Settings(format!("{} is named as an output twice", twice.display())));
    }
    if outputs.iter().any(|output| output.exists()) {
        let read: HashSet<_> =
            inputs.into_iter().flat_map(|input| files_of(input).unwrap_or_default()).map(|file| real(&file)).collect();
        if let Some(input) = outputs.iter().find(|output| read.contains(&real(output))) {
            return Err(Error::file(input, "is an input, and an input is never replaced"));
        }
    }
    Ok(())
}

/// A short hash of an input's size and of samples from all through it. None for a pipe.
///
/// Saved picks hold it, so the way it is made must never change.
pub(super) fn fingerprint(path: &Path) -> Result<Option<String>> {
    const SAMPLES: u64 = 16;
    const SAMPLE_BYTES: u64 = 16 << 10;
    if is_pipe(path) {
        return Ok(None);
    }
    let files = files_of(path)?;
    let mut hash = Xxh3::new();
    hash.update(&(files.len() as u64).to_le_bytes());
    for step in 0..SAMPLES {
        let file = &files[(step * (files.len() as u64 - 1) / (SAMPLES - 1)) as usize];
        let mut sample = || {
            let mut opened = File::open(file)?;
            let size = opened.metadata()?.len();
            opened.seek(SeekFrom::Start(step * size.saturating_sub(SAMPLE_BYTES) / (SAMPLES - 1)))?;
            hash.update(&size.to_le_bytes());
            let mut bytes = Vec::new();
            opened.take(SAMPLE_BYTES).read_to_end(&mut bytes).map(|_| hash.update(&bytes))
        };
        sample().in_file(file)?;
    }
    Ok(Some(format!("{:012x}", hash.digest() >> 16)))
}

/// A hash of the size and modification time of each of an input's files, which any edit changes.
pub(super) fn edit_stamp(path: &Path) -> Result<u64> {
    let mut hash = Xxh3::new();
    for file in files_of(path)? {
        let found = file.metadata().in_file(&file)?;
        hash.update(format!("{} {:?}", found.len(), found.modified().ok()).as_bytes());
    }
    Ok(hash.digest())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_stems_and_differ() {
        let arguments =
            ["a/out.mp4", "b/OUT.mkv", "c/rife.mp4", "c/rife.mkv", "film/%04d.png", "builtin.mp4", "film=x.mp4", "-"];
        let renders = arguments.map(|argument| Render::parse(argument.as_ref()));
        assert_eq!(
            unique_names(&renders).unwrap(),
            ["a-out", "b-OUT", "rife", "rife-2", "film-2", "builtin-2", "film", "pipe"]
        );
    }
}
