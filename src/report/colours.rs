//! From a video's colours to those of JPEG and PNG.

use crate::vision::{Picture, PictureBuf, Plane};

/// What the samples of a [`Picture`] mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colours {
    /// Red's weight in luma.
    pub red: f32,
    /// Blue's weight in luma.
    pub blue: f32,
    /// Whether black and white are 0 and 255, not 16 and 235.
    pub full_range: bool,
}

impl Colours {
    /// Standard-definition video.
    pub const BT601: Self = Self { red: 0.299, blue: 0.114, full_range: false };
    /// High-definition video.
    pub const BT709: Self = Self { red: 0.2126, blue: 0.0722, full_range: false };
    /// Ultra-high-definition video.
    pub const BT2020: Self = Self { red: 0.2627, blue: 0.0593, full_range: false };
    /// JPEG's own, and what [`PictureBuf::from_rgb`] makes.
    pub const JPEG: Self = Self { full_range: true, ..Self::BT601 };

    /// The red, green and blue of a sample, unclipped.
    fn rgb(self, [luma, cb, cr]: [f32; 3]) -> [f32; 3] {
        let (luma, gain) = if self.full_range { (luma, 2.0) } else { ((luma - 16.0) * 255.0 / 219.0, 510.0 / 224.0) };
        let red = luma + gain * (1.0 - self.red) * (cr - 128.0);
        let blue = luma + gain * (1.0 - self.blue) * (cb - 128.0);
        [red, (luma - self.red * red - self.blue * blue) / (1.0 - self.red - self.blue), blue]
    }

    /// The picture's red, green and blue, at the size of its luma.
    pub fn to_rgb(self, picture: Picture) -> [Plane<u8>; 3] {
        convert(picture, |sample| self.rgb(sample))
    }

    /// The picture in JPEG's colours, with all planes at the size of its luma.
    pub(crate) fn to_jpeg(self, picture: Picture) -> PictureBuf {
        let [luma, cb, cr] = convert(picture, |sample| {
            let ([red, green, blue], to) = (self.rgb(sample), Self::JPEG);
            let luma = to.red * red + (1.0 - to.red - to.blue) * green + to.blue * blue;
            [luma, 128.0 + (blue - luma) / (2.0 - 2.0 * to.blue), 128.0 + (red - luma) / (2.0 - 2.0 * to.red)]
        });
        PictureBuf { luma, chroma: [cb, cr] }
    }
}

/// Applies an affine map to every pixel, in fixed point.
fn convert(picture: Picture, map: impl Fn([f32; 3]) -> [f32; 3]) -> [Plane<u8>; 3] {
    let (width, height) = (picture.luma.width(), picture.luma.height());
    let origin = map([0.0; 3]);
    let ends = [[256.0, 0.0, 0.0], [0.0, 256.0, 0.0], [0.0, 0.0, 256.0]].map(&map);
    let weights = [0, 1, 2].map(|out| ends.map(|end| ((end[out] - origin[out]) * 16.0).round() as i16));
    let offsets = origin.map(|offset| ((offset + 0.5) * 4096.0) as i32);

    let columns: Vec<_> = (0..width).map(|x| x * picture.chroma[0].width() / width).collect();
    let mut chroma = [vec![0; width], vec![0; width]];
    let mut planes = [0; 3].map(|zero| Plane::filled(width, height, zero));
    let mut chroma_row = None;
    for y in 0..height {
        let row = y * picture.chroma[0].height() / height;
        if chroma_row.replace(row) != Some(row) {
            for (wide, plane) in chroma.iter_mut().zip(picture.chroma) {
                let narrow = plane.row(row);
                if width == 2 * narrow.len() {
                    // The usual case, which vectorises.
                    wide.as_chunks_mut().0.iter_mut().zip(narrow).for_each(|(pair, &sample)| *pair = [sample; 2]);
                } else {
                    wide.iter_mut().zip(&columns).for_each(|(sample, &column)| *sample = narrow[column]);
                }
            }
        }
        fearless_simd::dispatch!(crate::vision::simd::level(), _simd => {
            for ((plane, weights), offset) in planes.iter_mut().zip(weights).zip(offsets) {
                let samples = picture.luma.row(y).iter().zip(&chroma[0]).zip(&chroma[1]);
                for (out, ((&luma, &cb), &cr)) in plane.row_mut(y).iter_mut().zip(samples) {
                    let term = |index: usize, sample: u8| i32::from(weights[index]) * i32::from(sample);
                    let sum = term(0, luma).wrapping_add(term(1, cb)).wrapping_add(term(2, cr)).wrapping_add(offset);
                    *out = (sum >> 12).clamp(0, 255) as u8;
                }
            }
        });
    }
    planes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_green_survives_every_conversion() {
        let flat = |value, size| Plane::filled(size, size, value);
        let green = PictureBuf { luma: flat(144, 3), chroma: [flat(88, 2), flat(63, 2)] };
        let direct = Colours::BT709.to_rgb(green.picture());
        let through_jpeg = Colours::JPEG.to_rgb(Colours::BT709.to_jpeg(green.picture()).picture());
        for planes in [direct, through_jpeg] {
            for (plane, expected) in planes.iter().zip([32, 192, 64]) {
                assert!(plane.at(2, 2).abs_diff(expected) <= 1, "{planes:?}");
            }
        }
    }
}
