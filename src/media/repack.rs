//! Moves samples between packed and planar formats exactly. The scaler would take some of them through YUV.

use ffmpeg_next::ffi;
use ffmpeg_next::format::Pixel;
use ffmpeg_next::frame::Video;

use super::format::{Layout, descriptor, has_flag};
use crate::vision::simd::vectorised;

/// Whether every sample of `pixel` is a plain integer that [`repack`] can move.
pub(super) fn is_repackable(pixel: Pixel) -> bool {
    let special = ffi::AV_PIX_FMT_FLAG_PAL
        | ffi::AV_PIX_FMT_FLAG_BITSTREAM
        | ffi::AV_PIX_FMT_FLAG_HWACCEL
        | ffi::AV_PIX_FMT_FLAG_BAYER
        | ffi::AV_PIX_FMT_FLAG_FLOAT;
    descriptor(pixel).is_some_and(|described| {
        let depth = described.comp[0].depth;
        let even = described.comp[..described.nb_components.into()].iter().all(|component| component.depth == depth);
        even && (8..=16).contains(&depth)
            && !has_flag(described, special)
            && !pixel.descriptor().is_some_and(|d| d.name().starts_with("xyz"))
    })
}

/// Copies `from` into a new frame of `pixel`. Both formats are repackable and have the same layout.
pub(super) fn repack(from: &Video, pixel: Pixel) -> Video {
    let layout = Layout::of(pixel).expect("a repackable format has a layout");
    assert_eq!(Some(layout), Layout::of(from.format()));
    let [read, written] = [from.format(), pixel].map(|pixel| descriptor(pixel).expect("it has a layout"));
    let mut to = Video::new(pixel, from.width(), from.height());
    // FFmpeg's line writer ORs into what is there, and padding bytes must not be left undefined.
    (0..to.planes()).for_each(|plane| to.data_mut(plane).fill(0));
    let mut line = vec![0_u16; from.width() as usize];
    for component in 0..layout.planes() {
        let (width, height) = layout.plane_size(component, (from.width() as usize, from.height() as usize));
        let (source, target) = (read.comp[component], written.comp[component]);
        let (from_stride, to_stride) = (from.stride(source.plane as usize), to.stride(target.plane as usize));
        for y in 0..height {
            if layout.depth == 8 {
                let input = &from.data(source.plane as usize)[y * from_stride + source.offset as usize..];
                let output = &mut to.data_mut(target.plane as usize)[y * to_stride + target.offset as usize..];
                match (source.step, target.step) {
                    (3, 1) => gather::<3>(input, &mut output[..width]),
                    (4, 1) => gather::<4>(input, &mut output[..width]),
                    (read, written) => {
                        let pairs =
                            input.iter().step_by(read as usize).zip(output.iter_mut().step_by(written as usize));
                        pairs.take(width).for_each(|(sample, stored)| *stored = *sample);
                    }
                }
                continue;
            }
            let (y, component, width) = (y as i32, component as i32, width as i32);
            // SAFETY: both frames have this row and component, and `line` holds a whole row.
            unsafe {
                let (input, output) = (&*from.as_ptr(), &mut *to.as_mut_ptr());
                let (planes, strides) = (input.data.as_ptr().cast_mut().cast(), input.linesize.as_ptr());
                ffi::av_read_image_line(line.as_mut_ptr(), planes, strides, read, 0, y, component, width, 0);
                let (planes, strides) = (output.data.as_mut_ptr(), output.linesize.as_ptr());
                ffi::av_write_image_line(line.as_ptr(), planes, strides, written, 0, y, component, width);
            }
        }
    }
    to
}

/// Takes every `STEP`th byte. With the step known, this is vectorised; image sequences spend much time here.
fn gather<const STEP: usize>(packed: &[u8], plane: &mut [u8]) {
    let (last, rest) = plane.split_last_mut().expect("a frame has columns");
    *last = packed[rest.len() * STEP];
    vectorised(
        #[inline(always)]
        || {
            for (stored, pixel) in rest.iter_mut().zip(packed.as_chunks::<STEP>().0) {
                *stored = pixel[0];
            }
        },
    );
}
