use ffmpeg_next::ffi::{self, AVPacketSideDataType as Kind};
use ffmpeg_next::{Rational, frame};

use super::Decoded;
use crate::media::Frame;
use crate::media::compat::{SideData, stream_side_data};
use crate::media::demux::{Demuxer, parameters, seconds};
use crate::vision::Orientation;

/// What a video is, as far as its header and first frame tell.
#[derive(Clone, Debug)]
pub struct VideoInfo {
    /// The first frame, whose size, layout and colour all frames share.
    pub first: Frame,
    /// When the first frame is shown, in `time_base`.
    pub first_time: i64,
    /// The unit of its timestamps, in seconds.
    pub time_base: Rational,
    /// The nominal frame rate.
    pub rate: Rational,
    /// The number of frames that it declares or its duration suggests.
    pub expected_frames: Option<u64>,
    /// A pixel's width over its height; 0 if unknown.
    pub sample_aspect: Rational,
    /// When the file's earliest stream starts, in seconds.
    pub file_start: f64,
    /// How many other streams the file has.
    pub other_streams: usize,
    /// Rotation, HDR metadata and the like.
    pub(in crate::media) side_data: Vec<SideData>,
}

impl VideoInfo {
    pub(super) fn of_images(count: u64, rate: Rational, first: &Decoded) -> Self {
        Self {
            first: first.frame.clone(),
            first_time: first.time,
            time_base: rate.invert(),
            rate,
            expected_frames: Some(count),
            sample_aspect: first.frame.video().aspect_ratio(),
            file_start: 0.0,
            other_streams: 0,
            side_data: Vec::new(),
        }
    }

    pub(super) fn of_stream(demuxer: &Demuxer, index: usize, rate: Rational, first: &Decoded) -> Self {
        let stream = demuxer.stream(index);
        let durations = [seconds(stream.duration, stream.time_base), demuxer.context().duration as f64 / 1e6];
        let by_duration = durations
            .into_iter()
            .find(|&duration| duration > 0.0)
            .map(|duration| (duration * f64::from(rate)).round() as u64);
        let aspects = [stream.sample_aspect_ratio, parameters(stream).sample_aspect_ratio];
        let mut side_data = stream_side_data(stream);
        // These describe the source's own bitstream, and would be false of ours.
        side_data.retain(|(kind, _)| !matches!(kind, Kind::AV_PKT_DATA_CPB_PROPERTIES | Kind::AV_PKT_DATA_DOVI_CONF));
        for (in_frame, kind) in [
            (frame::side_data::Type::MasteringDisplayMetadata, Kind::AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
            (frame::side_data::Type::ContentLightLevel, Kind::AV_PKT_DATA_CONTENT_LIGHT_LEVEL),
            (frame::side_data::Type::DisplayMatrix, Kind::AV_PKT_DATA_DISPLAYMATRIX),
        ] {
            if let Some(found) =
                first.frame.video().side_data(in_frame).filter(|_| side_data.iter().all(|known| known.0 != kind))
            {
                side_data.push((kind, found.data().to_vec()));
            }
        }
        Self {
            time_base: stream.time_base.into(),
            expected_frames: u64::try_from(stream.nb_frames).ok().filter(|&count| count > 0).or(by_duration),
            sample_aspect: aspects.into_iter().find(|aspect| aspect.num > 0).map_or(Rational(0, 1), Rational::from),
            file_start: demuxer.start(),
            other_streams: demuxer.streams().count() - 1,
            side_data,
            ..Self::of_images(0, rate, first)
        }
    }

    pub(in crate::media) fn side_data(&self, kind: ffi::AVPacketSideDataType) -> Option<&[u8]> {
        self.side_data.iter().find(|known| known.0 == kind).map(|known| known.1.as_slice())
    }

    /// How a player turns the stored picture.
    pub fn orientation(&self) -> Orientation {
        let Some(bytes) = self.side_data(Kind::AV_PKT_DATA_DISPLAYMATRIX).and_then(|bytes| bytes.get(..36)) else {
            return Orientation::default();
        };
        // A stored point (x, y) is shown at (a·x + c·y, b·x + d·y).
        let [a, b, _, c, d, ..] = bytemuck::pod_read_unaligned::<[i32; 9]>(bytes);
        let transpose = b.unsigned_abs() > a.unsigned_abs();
        Orientation { transpose, flip_x: if transpose { c } else { a } < 0, flip_y: if transpose { b } else { d } < 0 }
    }

    /// A timestamp in seconds.
    pub fn seconds(&self, time: i64) -> f64 {
        seconds(time, self.time_base.into())
    }
}
