//! A thread that decodes one input a few frames ahead.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::frame::{InputFrame, Signer};
use crate::align::{Arrival, Footage, Geometry, Signature};
use crate::error::{Error, InFile, Result};
use crate::media::{FrameIndex, ReadOptions, Reader, VideoInfo, is_pipe};
use crate::pipeline::Cancel;
use crate::vision::Area;

/// Frames decoded ahead of alignment.
const AHEAD: usize = 2;

enum Message {
    Opened(VideoInfo),
    Frame(Arrival<Arc<InputFrame>>),
    Warning(String),
    End,
}

/// What a decoding thread needs.
#[derive(Clone)]
pub(super) struct Tap {
    pub path: PathBuf,
    pub options: ReadOptions,
    /// Pass on the even frames only, each with the odd one after it.
    pub even_frames: bool,
    pub stop: Cancel,
    /// Once set, frames are signed here, in parallel and while they are in the cache.
    pub settled: Arc<OnceLock<(Signer, Geometry)>>,
}

/// An input whose thread has started.
pub(super) struct Started(Tap, Receiver<Result<Message>>);

impl Tap {
    /// The thread is never joined: it may be stuck reading a pipe, and it ends when nobody listens.
    pub fn start(self, from: u64, index: Option<Arc<FrameIndex>>) -> Result<Started> {
        let (sender, receiver) = bounded(AHEAD);
        let tap = self.clone();
        let decode = move || {
            if let Err(error) = tap.decode(from, index.as_deref(), &sender) {
                let _ = sender.send(Err(error));
            }
        };
        std::thread::Builder::new().name("decode".to_owned()).spawn(decode).in_file(&self.path)?;
        Ok(Started(self, receiver))
    }

    fn decode(&self, from: u64, index: Option<&FrameIndex>, sender: &Sender<Result<Message>>) -> Result<()> {
        let send = |message| sender.send(Ok(message)).map_err(|_| Error::Cancelled);
        let step = if self.even_frames { 2 } else { 1 };
        let mut reader = Reader::open(&self.path, &self.options)?;
        let mut info = reader.info().clone();
        info.rate = info.rate / (step as i32, 1).into();
        info.expected_frames = info.expected_frames.map(|count| count.div_ceil(step));
        send(Message::Opened(info))?;
        if from > 0 {
            reader.skip_to(from * step, index)?;
        }
        loop {
            let decoded = reader.next_frame()?;
            let following = if self.even_frames { reader.next_frame()? } else { None };
            reader.take_warnings().into_iter().try_for_each(|warning| send(Message::Warning(warning)))?;
            let Some(decoded) = decoded else { return send(Message::End) };
            let signature = self.settled.get().map(|(signer, geometry)| {
                let _turn = self.options.turns.take();
                signer.sign(&decoded.frame, geometry)
            });
            let frame = InputFrame::new(
                decoded.frame,
                decoded.time,
                decoded.duration * step as i64,
                following.map(|odd| odd.frame),
            );
            send(Message::Frame(Arrival {
                frame: Arc::new(frame),
                index: decoded.index / step,
                damaged: decoded.damaged,
                signature,
            }))?;
        }
    }
}

impl Started {
    fn receive(&self) -> Result<Message> {
        loop {
            self.0.stop.check()?;
            match self.1.recv_timeout(Duration::from_millis(50)) {
                Ok(message) => return message,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::file(&self.0.path, "its decoder stopped unexpectedly"));
                }
            }
        }
    }

    /// Waits for the input to open. Signatures are made in the form of `source`, or in its own if it is the source.
    pub fn opened(self, source: Option<&VideoInfo>) -> Result<Feed> {
        let Message::Opened(info) = self.receive()? else { unreachable!("a thread first says what it opened") };
        let signer = Signer::like(&source.unwrap_or(&info).first);
        Ok(Feed { thread: self, info, signer, index: None, skip_to: 0, warnings: Vec::new(), told: 0 })
    }
}

/// An open input.
pub(super) struct Feed {
    thread: Started,
    pub info: VideoInfo,
    signer: Signer,
    index: Option<Arc<FrameIndex>>,
    /// A pipe gets to a later frame by reading up to it.
    skip_to: u64,
    /// Kept after they are told, so that reading a part twice does not tell them twice.
    warnings: Vec<String>,
    told: usize,
}

/// A file that is damaged all through would otherwise bury everything else.
const MOST_WARNINGS: usize = 10;

impl Feed {
    pub fn path(&self) -> &Path {
        &self.thread.0.path
    }

    /// The times of all its frames, scanned on first use. None for a pipe.
    pub fn index(&mut self) -> Result<Option<Arc<FrameIndex>>> {
        if self.index.is_none() {
            let stop = &self.thread.0.stop;
            self.index = FrameIndex::scan(self.path(), || stop.check())?.map(Arc::new);
        }
        Ok(self.index.clone())
    }

    pub fn new_warnings(&mut self) -> &[String] {
        let from = std::mem::replace(&mut self.told, self.warnings.len());
        &self.warnings[from..]
    }
}

impl Footage for Feed {
    type Frame = Arc<InputFrame>;

    fn size(&self) -> (usize, usize) {
        self.info.first.size()
    }

    fn next(&mut self) -> Result<Option<Arrival<Self::Frame>>> {
        loop {
            match self.thread.receive()? {
                Message::Frame(arrival) if arrival.index >= self.skip_to => return Ok(Some(arrival)),
                Message::Warning(warning)
                    if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) =>
                {
                    self.warnings.push(warning)
                }
                Message::End => return Ok(None),
                _ => {}
            }
        }
    }

    fn can_restart(&self) -> bool {
        !is_pipe(self.path())
    }

    fn restart(&mut self, index: u64) -> Result<()> {
        self.skip_to = index;
        if self.can_restart() {
            let times = if index > 0 { self.index()? } else { None };
            self.thread = self.thread.0.clone().start(index, times)?;
        }
        Ok(())
    }

    fn sign(&self, frame: &Self::Frame, geometry: &Geometry) -> Signature {
        self.signer.sign(&frame.frame, geometry)
    }

    fn lit_area(&self, frame: &Self::Frame) -> Option<Area> {
        Area::lit(frame.frame.picture().luma)
    }

    fn settle(&mut self, geometry: Geometry) {
        self.thread.0.settled.get_or_init(|| (self.signer, geometry));
    }
}
