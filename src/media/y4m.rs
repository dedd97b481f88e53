//! Writes YUV4MPEG2, which an outside encoder can read from a pipe and a resumed run can append to.

use std::io::{self, Write};

use ffmpeg_next::color::Range;
use ffmpeg_next::ffi::AVChromaLocation;

use super::codec_choice::Encoding;
use super::{Family, Frame, with_sample};

/// The header's name for the pixel format, if it has one.
pub(super) fn colour_space(encoding: &Encoding) -> Option<String> {
    let layout = encoding.layout;
    let name = match (layout.family, layout.subsampling()?, layout.depth, layout.alpha) {
        (Family::Grey, _, 8, false) => "mono".to_owned(),
        (Family::Grey, _, depth @ (9 | 10 | 12 | 16), false) => format!("mono{depth}"),
        (Family::Yuv, 444, 8, true) => "444alpha".to_owned(),
        (Family::Yuv, 420, 8, false) => match encoding.colour.chroma_location {
            AVChromaLocation::AVCHROMA_LOC_LEFT => "420mpeg2".to_owned(),
            AVChromaLocation::AVCHROMA_LOC_TOPLEFT => "420paldv".to_owned(),
            _ => "420jpeg".to_owned(),
        },
        (Family::Yuv, digits @ (411 | 422 | 444), 8, false) => digits.to_string(),
        (Family::Yuv, digits @ (420 | 422 | 444), depth, false) => format!("{digits}p{depth}"),
        _ => return None,
    };
    Some(name)
}

/// Writes frames in an [`Encoding`] that was chosen for Y4M.
pub(crate) struct Y4m<'a>(pub &'a Encoding);

impl Y4m<'_> {
    pub fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        let Encoding { size: (width, height), rate, sample_aspect, colour, .. } = *self.0;
        let aspect =
            if sample_aspect.0 > 0 { format!("{}:{}", sample_aspect.0, sample_aspect.1) } else { "0:0".to_owned() };
        let range = match colour.range {
            Range::JPEG => " XCOLORRANGE=FULL",
            Range::MPEG => " XCOLORRANGE=LIMITED",
            Range::Unspecified => "",
        };
        let space = colour_space(self.0).expect("it was checked on choosing");
        writeln!(out, "YUV4MPEG2 W{width} H{height} F{}:{} Ip A{aspect} C{space}{range}", rate.0, rate.1)
    }

    pub fn write_frame(&self, frame: &Frame, out: &mut impl Write) -> io::Result<()> {
        let frame = self.0.prepare(frame);
        out.write_all(b"FRAME\n")?;
        with_sample!(frame.layout(), T => {
            let mut rows = (0..frame.layout().planes()).flat_map(|plane| frame.plane::<T>(plane).rows());
            rows.try_for_each(|row| out.write_all(bytemuck::cast_slice(row)))
        })
    }
}
