//! Files that appear under their name only when complete.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, InFile, Result};

/// A file being written beside its destination. Dropping it removes it.
#[derive(Debug)]
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: PathBuf,
    overwrite: bool,
}

impl PendingFile {
    /// Starts the file, or refuses at once if the name is taken and `overwrite` is off.
    pub fn create(destination: &Path, overwrite: bool) -> Result<Self> {
        check_free(destination, overwrite)?;
        // `make_in` leaves the mode to the umask, where `tempfile_in` would force 0600.
        let temporary = tempfile::Builder::new()
            .prefix(".tweenpick-")
            .make_in(folder_of(destination), |path| File::create_new(path))
            .map_err(|cause| Error::file(destination, format!("cannot be written: {}", cause.kind())))?;
        Ok(Self { temporary, destination: destination.to_owned(), overwrite })
    }

    /// Writes a whole file in one step.
    pub fn save(destination: &Path, overwrite: bool, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(destination, overwrite)?;
        file.write_all(bytes).in_file(destination)?;
        file.commit()
    }

    /// The name the file will have.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Flushes the file to the disk and gives it its name.
    pub fn commit(self) -> Result<()> {
        give_name(self.temporary.into_temp_path(), &self.destination, self.overwrite)
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Flushes a finished file to the disk and moves it to `destination`, on the same disk.
pub(crate) fn publish(finished: &Path, destination: &Path, overwrite: bool) -> Result<()> {
    let mut path = TempPath::try_from_path(finished).in_file(destination)?;
    // If the name cannot be had, the work must survive.
    path.disable_cleanup(true);
    give_name(path, destination, overwrite)
}

fn give_name(path: TempPath, destination: &Path, overwrite: bool) -> Result<()> {
    File::open(&path).and_then(|file| file.sync_all()).in_file(destination)?;
    let named = if overwrite { path.persist(destination) } else { path.persist_noclobber(destination) };
    named.map_err(|failure| Error::file(destination, failure.error))
}

/// Refuses a destination that is taken, unless it is a plain file and `overwrite` is on.
pub fn check_free(destination: &Path, overwrite: bool) -> Result<()> {
    match destination.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(_) if destination.metadata().is_ok_and(|found| !found.is_file()) => {
            Err(Error::file(destination, "already exists and is not a plain file"))
        }
        Ok(_) if overwrite => Ok(()),
        Ok(_) => Err(Error::file(destination, "already exists; --overwrite replaces it")),
    }
}

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
