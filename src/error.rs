use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What stopped a job. Each variant displays as one line for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, used or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, as the user named it.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The settings are impossible whatever the files hold.
    #[error("{0}")]
    Settings(String),
    /// The job cannot go on, and no single file is to blame.
    #[error("{0}")]
    Job(String),
    /// The caller asked the job to stop.
    #[error("interrupted")]
    Cancelled,
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Blames `path` for `cause`.
    pub fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }

    /// The same error about the file that the user knows, where it arose in a working file.
    pub(crate) fn blaming(self, path: &Path) -> Self {
        match self {
            Self::File { cause, .. } => Self::file(path, cause),
            other => other,
        }
    }
}

/// Names the file in another library's error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Display> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::file(path, cause))
    }
}
