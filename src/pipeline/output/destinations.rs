//! The names that a run writes to.

use std::fs;
use std::path::{Path, PathBuf};

use super::journal::Record;
use crate::error::{Error, InFile, Result};
use crate::media::{Container, Pattern};
use crate::pending::{PendingFile, publish};
use crate::pipeline::{Cancel, check_not_inputs};
use crate::report::{Reports, RunInfo, Summary, check_extension};

/// A video and reports that are free to be written.
pub(in crate::pipeline) struct Destinations<'a> {
    pub(super) video: Option<(&'a Path, Container)>,
    reports: &'a [PathBuf],
    overwrite: bool,
}

impl<'a> Destinations<'a> {
    /// Refuses names that are taken, are inputs, or cannot be written.
    pub fn check<'b>(
        video: Option<&'a Path>,
        reports: &'a [PathBuf],
        overwrite: bool,
        inputs: impl IntoIterator<Item = &'b Path>,
    ) -> Result<Self> {
        reports.iter().try_for_each(|path| check_extension(path))?;
        let this = Self {
            video: video.map(|path| Container::of(path).map(|container| (path, container))).transpose()?,
            reports,
            overwrite,
        };
        let (mut files, mut images): (Vec<&Path>, _) = (reports.iter().map(PathBuf::as_path).collect(), Vec::new());
        match &this.video {
            Some((_, Container::Images { folder, pattern })) => images = images_in(folder, pattern)?,
            Some((path, _)) if !this.is_stdout() => files.insert(0, path),
            _ => {}
        }
        check_not_inputs(
            &files.iter().copied().chain(images.iter().map(PathBuf::as_path)).collect::<Vec<_>>(),
            inputs,
        )?;
        for file in files.into_iter().chain(images.first().map(PathBuf::as_path)) {
            PendingFile::create(file, overwrite)?;
        }
        Ok(this)
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.video.as_ref().is_some_and(|(path, _)| *path == Path::new("-"))
    }

    /// The file that the run is mainly about.
    pub(super) fn main(&self) -> Option<&'a Path> {
        self.video
            .as_ref()
            .filter(|_| !self.is_stdout())
            .map(|(path, _)| *path)
            .or(self.reports.first().map(PathBuf::as_path))
    }

    /// The folder for working files, on the same disk as the main file.
    pub(super) fn workspace(&self) -> Option<PathBuf> {
        let beside = match &self.video {
            Some((_, Container::Images { folder, pattern })) if folder.is_dir() => folder.join(pattern.name(0)),
            Some((_, Container::Images { folder, .. })) => folder.clone(),
            _ => self.main()?.to_owned(),
        };
        let mut name = beside.into_os_string();
        name.push(".tweenpick");
        Some(name.into())
    }

    pub(super) fn write_reports(
        &self,
        run: &RunInfo,
        records: impl Iterator<Item = Result<Record>>,
        cancel: &Cancel,
    ) -> Result<Summary> {
        let mut reports = Reports::create(self.reports, run, self.overwrite)?;
        for record in records {
            let Record { report, pictures } = cancel.check().and(record)?;
            reports.push(&report, pictures)?;
        }
        reports.finish()
    }

    /// Moves a finished file, or folder of images, into place.
    pub(super) fn publish_video(&self, finished: &Path) -> Result<()> {
        match &self.video {
            Some((_, Container::Images { folder, .. })) if !folder.exists() => {
                fs::rename(finished, folder).in_file(folder)
            }
            Some((_, Container::Images { folder, pattern })) => {
                // What is left of a longer old sequence would pass for part of the new one.
                for old in images_in(folder, pattern)?.iter().filter(|_| self.overwrite) {
                    fs::remove_file(old).in_file(old)?;
                }
                let new = images_in(finished, pattern)?;
                new.iter().try_for_each(|image| {
                    publish(image, &folder.join(image.file_name().unwrap_or_default()), self.overwrite)
                })
            }
            Some((path, _)) if !self.is_stdout() => publish(finished, path, self.overwrite),
            _ => Ok(()),
        }
    }
}

fn images_in(folder: &Path, pattern: &Pattern) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = folder.read_dir().map_err(|cause| Error::file(folder, format!("cannot hold images: {cause}")))?;
    let mut images: Vec<_> = entries
        .flatten()
        .filter(|entry| pattern.number(&entry.file_name().to_string_lossy()).is_some())
        .map(|entry| entry.path())
        .collect();
    images.sort();
    Ok(images)
}
