//! Decodes a video file, a pipe or an image sequence into frames.

mod decoder;
mod info;
mod stream;

use std::path::Path;

use ffmpeg_next::Rational;

use self::decoder::Decoder;
pub use self::info::VideoInfo;
use self::stream::{FrameStream, Packets};
use super::demux::Demuxer;
use super::format::{Family, Layout};
use super::frame::Frame;
use super::index::FrameIndex;
use super::sequence::Sequence;
use crate::error::{Error, InFile, Result};
use crate::threads::Turns;

/// How to read a video.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// The frame rate of an image sequence, which has none of its own.
    pub sequence_rate: Rational,
    /// Accept frames that are flagged as interlaced.
    pub progressive: bool,
    /// Flag damaged frames and read on, instead of failing.
    pub tolerate_damage: bool,
    /// Decoding threads.
    pub threads: usize,
    /// Limits how many threads work at once.
    pub turns: Turns,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            sequence_rate: Rational(24, 1),
            progressive: false,
            tolerate_damage: false,
            threads: 1,
            turns: Turns::default(),
        }
    }
}

/// A frame with its place in the video.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// The picture.
    pub frame: Frame,
    /// Its number among the decoded frames, from 0.
    pub index: u64,
    /// When it is shown, in [`VideoInfo::time_base`]. Always later than the frame before.
    pub time: i64,
    /// For how long, as far as the file says.
    pub duration: i64,
    /// Whether it follows damage with no key frame between.
    pub damaged: bool,
}

/// An open video. All its frames have the size and layout of [`VideoInfo::first`].
pub struct Reader {
    stream: FrameStream,
    info: VideoInfo,
    waiting: Option<Decoded>,
}

/// Reads one still image, or the first frame of a video.
pub fn read_still(path: &Path) -> Result<Frame> {
    let demuxer = Demuxer::open_header(path)?;
    let options = ReadOptions { progressive: true, ..ReadOptions::default() };
    let stream = demuxer.video_stream()?;
    let decoder = Decoder::open(demuxer.stream(stream), 1).in_file(path)?;
    let mut frames =
        FrameStream::new(path, Packets::Container { demuxer, stream }, decoder, &options, Rational(1, 1), 1);
    Ok(frames.first()?.frame)
}

impl Reader {
    /// Opens `path` (`-` for standard input) and decodes its first frame.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let (mut stream, info, first) = match Sequence::find(path)? {
            Some(sequence) => Self::open_images(path, sequence, options)?,
            None => Self::open_container(path, options)?,
        };
        stream.model = Some(info.first.clone());
        let waiting = Some(Decoded { frame: info.first.clone(), ..first });
        Ok(Self { stream, info, waiting })
    }

    fn open_container(path: &Path, options: &ReadOptions) -> Result<(FrameStream, VideoInfo, Decoded)> {
        let demuxer = Demuxer::open(path)?;
        let index = demuxer.video_stream()?;
        if let Some(cause) = demuxer.truncation(index).filter(|_| !options.tolerate_damage) {
            return Err(Error::file(path, cause));
        }
        let decoder = Decoder::open(demuxer.stream(index), options.threads).in_file(path)?;
        let time_base = Rational::from(demuxer.stream(index).time_base);
        let rate = demuxer.rate(index).unwrap_or(options.sequence_rate);
        let interval = (1.0 / f64::from(rate) / f64::from(time_base)).round().max(1.0) as i64;
        let mut stream = FrameStream::new(
            path,
            Packets::Container { demuxer, stream: index },
            decoder,
            options,
            time_base,
            interval,
        );
        let first = stream.first()?;
        let Packets::Container { demuxer, .. } = &stream.packets else { unreachable!("it was made just above") };
        let info = VideoInfo::of_stream(demuxer, index, rate, &first);
        Ok((stream, info, first))
    }

    fn open_images(
        path: &Path,
        sequence: Sequence,
        options: &ReadOptions,
    ) -> Result<(FrameStream, VideoInfo, Decoded)> {
        let Sequence { files, gaps } = sequence;
        let header = Demuxer::open_header(&files[0])?;
        let decoder = Decoder::open(header.stream(header.video_stream()?), options.threads).in_file(&files[0])?;
        // Optimisers store a plain first image with fewer bits or colours than the rest.
        let later = [files.len() / 2, files.len() - 1].map(|index| read_still(&files[index]).ok());
        let (count, rate) = (files.len() as u64, options.sequence_rate);
        let mut stream = FrameStream::new(path, Packets::Images { files, next: 0 }, decoder, options, rate.invert(), 1);
        if let Some(gaps) = gaps {
            stream.complain(gaps)?;
        }
        let mut first = stream.first()?;
        for frame in later.iter().flatten() {
            let (own, other) = (first.frame.layout(), frame.layout());
            if !own.holds(other) {
                let layout = Layout { depth: own.depth.max(other.depth), alpha: own.alpha || other.alpha, ..other };
                let layout =
                    if other.family == Family::Grey { Layout { family: own.family, ..layout } } else { layout };
                first.frame = first.frame.converted(first.frame.size(), layout.storable(), frame.colour());
            }
        }
        let info = VideoInfo::of_images(count, rate, &first);
        Ok((stream, info, first))
    }

    /// What the video is.
    pub fn info(&self) -> &VideoInfo {
        &self.info
    }

    /// The next frame, or None at the end.
    pub fn next_frame(&mut self) -> Result<Option<Decoded>> {
        self.waiting.take().map_or_else(|| self.stream.next(), |frame| Ok(Some(frame)))
    }

    /// What was wrong with the file since the last call, where damage is tolerated.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.stream.warnings)
    }

    /// Makes `frame` the next frame, seeking where `index` allows and decoding the rest of the way.
    pub(crate) fn skip_to(&mut self, frame: u64, index: Option<&FrameIndex>) -> Result<()> {
        if let Some(landed) = self.stream.seek(frame, index)? {
            self.waiting = Some(landed);
        }
        while let Some(next) = self.next_frame()? {
            if next.index >= frame {
                self.waiting = Some(next);
                break;
            }
        }
        Ok(())
    }
}
