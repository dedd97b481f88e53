//! Where output frames go until the run is complete.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use super::workspace::{Appender, Checkpoint, Workspace};
use crate::error::{Error, InFile, Result};
use crate::media::{Container, Encoder, Encoding, Frame, Packet, Pattern, Y4m};
use crate::pipeline::timeline::Moment;

enum Store {
    /// Encoded packets, to be muxed at the end.
    Packets(Appender),
    Images {
        pattern: Pattern,
        count: u64,
        synced: u64,
    },
    Y4m(Appender),
    Stdout(BufWriter<Stdout>),
}

/// Encodes frames into a working file.
pub(super) struct Sink {
    store: Store,
    encoding: Encoding,
    /// Opened by the first frame after each checkpoint.
    encoder: Option<Encoder>,
    path: PathBuf,
    shown_as: PathBuf,
}

impl Sink {
    pub fn open(
        output: &Path,
        container: &Container,
        encoding: &Encoding,
        workspace: &Workspace,
        state: &Checkpoint,
    ) -> Result<Self> {
        const NAME: &str = "video";
        let (path, done, is_stdout) = (workspace.file(NAME), state.video_progress, output == Path::new("-"));
        let store = match container {
            Container::Muxed(_) => Store::Packets(workspace.append(NAME, done)?),
            Container::Y4m if is_stdout => Store::Stdout(BufWriter::with_capacity(1 << 18, io::stdout())),
            Container::Y4m => Store::Y4m(workspace.append(NAME, done)?),
            Container::Images { pattern, .. } => {
                fs::create_dir_all(&path).in_file(output)?;
                Store::Images { pattern: pattern.clone(), count: done, synced: done }
            }
        };
        let shown_as = if is_stdout { "standard output".into() } else { output.to_owned() };
        let mut sink = Self { store, encoding: encoding.clone(), encoder: None, path, shown_as };
        if let Some(mut out) = sink.store.raw().filter(|_| done == 0) {
            Y4m(encoding).write_header(&mut out).in_file(output)?;
        }
        Ok(sink)
    }

    /// The working file, or folder of images.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, frame: &Frame, moment: &Moment) -> Result<()> {
        if let Some(mut out) = self.store.raw() {
            return Y4m(&self.encoding).write_frame(frame, &mut out).map_err(|cause| self.failure(cause));
        }
        let encoder = self.encoder.take().map_or_else(|| Encoder::open(&self.encoding), Ok).in_file(&self.shown_as)?;
        let packets = self.encoder.insert(encoder).encode(frame, moment.time, moment.duration);
        self.keep(packets)
    }

    fn keep(&mut self, packets: std::result::Result<Vec<Packet>, String>) -> Result<()> {
        let packets = packets.map_err(|cause| Error::file(&self.shown_as, format!("encoding failed: {cause}")))?;
        let stored = packets.iter().try_for_each(|packet| match &mut self.store {
            Store::Packets(file) => packet.store(&mut file.0),
            Store::Images { pattern, count, .. } => {
                fs::write(self.path.join(pattern.name(*count)), packet.bytes()).map(|()| *count += 1)
            }
            Store::Y4m(_) | Store::Stdout(_) => unreachable!("Y4M has no encoder"),
        });
        stored.map_err(|cause| self.failure(cause))
    }

    /// Ends the current encode, and returns what [`Checkpoint::video_progress`] should say.
    pub fn checkpoint(&mut self, durable: bool) -> Result<u64> {
        if let Some(encoder) = self.encoder.take() {
            self.keep(encoder.finish())?;
        }
        let done = match &mut self.store {
            Store::Packets(file) | Store::Y4m(file) => file.checkpoint(durable),
            Store::Stdout(out) => out.flush().map(|()| 0),
            Store::Images { pattern, count, synced } => {
                let mut unsynced = std::mem::replace(synced, *count)..*count;
                unsynced
                    .try_for_each(|number| File::open(self.path.join(pattern.name(number)))?.sync_data())
                    .map(|()| *count)
            }
        };
        done.map_err(|cause| self.failure(cause))
    }

    /// The packets stored up to the last checkpoint.
    pub fn packets(&self) -> Result<impl Iterator<Item = Result<Packet>>> {
        let mut file = BufReader::new(File::open(&self.path).in_file(&self.path)?);
        Ok(std::iter::from_fn(move || Packet::load(&mut file).in_file(&self.path).transpose()))
    }

    fn failure(&self, cause: io::Error) -> Error {
        let is_closed = cause.kind() == io::ErrorKind::BrokenPipe;
        Error::file(
            &self.shown_as,
            if is_closed { "the pipe was closed before the video ended".to_owned() } else { cause.to_string() },
        )
    }
}

impl Store {
    /// Where frames go as they are, with no encoder.
    fn raw(&mut self) -> Option<&mut dyn Write> {
        match self {
            Self::Y4m(file) => Some(&mut file.0),
            Self::Stdout(out) => Some(out),
            Self::Packets(_) | Self::Images { .. } => None,
        }
    }
}
