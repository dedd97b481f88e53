//! The folder of working files beside an output, from which an interrupted run goes on.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, InFile, Result};
use crate::pending::PendingFile;
use crate::pipeline::Progress;

const CHECKPOINT: &str = "checkpoint.json";
const LOCK: &str = "lock";

/// How far the working files are known to be whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub next_slot: u64,
    /// How many slots are done.
    pub slots: u64,
    pub journal_bytes: u64,
    /// Bytes of video, or images for a sequence.
    pub video_progress: u64,
    pub finished: bool,
}

impl Checkpoint {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(CHECKPOINT)).ok()?).ok()
    }
}

/// A locked folder. Each combination of inputs and options has a folder of its own in it, so their work never mixes.
pub(super) struct Workspace {
    root: PathBuf,
    own: PathBuf,
    /// The name that errors give.
    shown_as: PathBuf,
    resumable: bool,
    /// Whether there is work worth keeping if the run fails.
    saved: bool,
    _lock: File,
}

impl Workspace {
    /// Without a `root`, the files go where temporary files do, and are never resumed.
    pub fn open(
        root: Option<PathBuf>,
        shown_as: Option<&Path>,
        run_id: &str,
        resumable: bool,
        progress: &dyn Progress,
    ) -> Result<(Self, Checkpoint)> {
        let resumable = resumable && root.is_some();
        let root =
            root.map_or_else(|| tempfile::tempdir().map(tempfile::TempDir::keep).in_file(std::env::temp_dir()), Ok)?;
        let shown_as = shown_as.unwrap_or(&root).to_owned();
        let lock = lock(&root).map_err(|cause| match cause {
            TryLockError::WouldBlock => Error::file(&shown_as, "another run is writing it"),
            TryLockError::Error(cause) => Error::file(&shown_as, format!("cannot be written: {cause}")),
        })?;
        let own = root.join(format!("run-{run_id}"));
        let found = Checkpoint::read(&own).filter(|_| resumable);
        match &found {
            Some(state) => {
                progress.note(&format!("going on from slot {}, where an earlier run stopped", state.next_slot))
            }
            None => {
                let _ = fs::remove_dir_all(&own);
                fs::create_dir(&own).in_file(&shown_as)?;
            }
        }
        let this = Self { root, own, shown_as, resumable, saved: found.is_some(), _lock: lock };
        if found.is_none() && this.others().any(|(_, slots)| slots > 0) {
            progress.warning(&format!(
                "{}: holds work done with other inputs or options, which this run does not use; stop now and run the old command to go on with it",
                this.root.display()
            ));
        }
        Ok((this, found.unwrap_or_default()))
    }

    /// The folders of other runs, with how many slots each has done.
    fn others(&self) -> impl Iterator<Item = (PathBuf, u64)> {
        let entries = self.root.read_dir().into_iter().flatten().flatten();
        let runs =
            entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"run-")).map(|entry| entry.path());
        runs.filter(|folder| *folder != self.own)
            .map(|folder| (folder.clone(), Checkpoint::read(&folder).map_or(0, |state| state.slots)))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.own.join(name)
    }

    pub fn shown_as(&self) -> &Path {
        &self.shown_as
    }

    /// Opens a working file to add to its first `length` bytes.
    pub fn append(&self, name: &str, length: u64) -> Result<Appender> {
        let path = self.file(name);
        let mut file = File::options().create(true).truncate(false).write(true).open(&path).in_file(&self.shown_as)?;
        if file.metadata().in_file(&path)?.len() < length {
            return Err(Error::file(&self.root, "has lost some of its working files; delete it to start again"));
        }
        file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0))).in_file(&self.shown_as)?;
        Ok(Appender(BufWriter::with_capacity(1 << 18, file)))
    }

    pub fn is_resumable(&self) -> bool {
        self.resumable
    }

    pub fn save(&mut self, state: &Checkpoint) -> Result<()> {
        if self.resumable {
            let saved =
                PendingFile::save(&self.file(CHECKPOINT), true, &serde_json::to_vec(state).expect("it is plain data"));
            saved.map_err(|error| error.blaming(&self.shown_as))?;
            self.saved = true;
        }
        Ok(())
    }

    /// The folder, if it will outlast this run.
    pub fn kept(&self) -> Option<&Path> {
        self.saved.then_some(&self.root)
    }

    pub fn discard(&mut self) {
        self.saved = false;
    }

    /// The output exists now, so other work towards it goes too, unless there is more of that than this run did.
    pub fn complete(&mut self, slots: u64) {
        self.discard();
        self.others().filter(|(_, done)| *done <= slots).for_each(|(folder, _)| drop(fs::remove_dir_all(folder)));
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if !self.saved {
            let _ = fs::remove_dir_all(&self.own);
            if self.others().next().is_none() {
                let _ = fs::remove_file(self.root.join(LOCK)).and_then(|()| fs::remove_dir(&self.root));
            }
        }
    }
}

/// The system releases the lock when its process dies, however that happens.
fn lock(root: &Path) -> std::result::Result<File, TryLockError> {
    let made = fs::create_dir(root).or_else(|cause| if root.is_dir() { Ok(()) } else { Err(cause) });
    let file = made.and_then(|()| File::create(root.join(LOCK))).map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

/// A working file that only grows.
pub(super) struct Appender(pub BufWriter<File>);

impl Appender {
    /// Writes out what is buffered, as far as the disk if `durable`, and returns the file's length.
    pub fn checkpoint(&mut self, durable: bool) -> io::Result<u64> {
        self.0.flush()?;
        if durable {
            self.0.get_ref().sync_data()?;
        }
        self.0.stream_position()
    }
}
