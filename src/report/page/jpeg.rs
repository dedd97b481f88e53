//! Pictures inside a page.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jpeg_encoder::{ColorType, Encoder, ImageBuffer, JpegColorType, SamplingFactor};
use serde::{Deserialize, Serialize};

use crate::report::Colours;
use crate::vision::{Picture, PictureBuf, View};

/// A JPEG file as a `data:` URL. It is cheap to clone, and serialises as that URL.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Jpeg(Arc<str>);

impl Jpeg {
    /// Encodes a picture at its own size. `quality` runs from 1 to 100.
    pub fn of_picture(picture: Picture, colours: Colours, quality: u8) -> Self {
        Self::encode(quality, |encoder| encoder.encode_image(Planes(colours.to_jpeg(picture))))
    }

    /// Encodes one plane as grey.
    pub fn of_plane(plane: View<u8>, quality: u8) -> Self {
        let (width, height) = (side(plane.width()), side(plane.height()));
        Self::encode(quality, |encoder| encoder.encode(plane.to_plane().data(), width, height, ColorType::Luma))
    }

    /// A picture that JPEG cannot hold, being empty or over 65,535 pixels across, gives a URL that shows nothing.
    fn encode<E>(quality: u8, work: impl FnOnce(Encoder<&mut Vec<u8>>) -> Result<(), E>) -> Self {
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, quality);
        encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
        let mut url = String::from("data:image/jpeg;base64,");
        if work(encoder).is_ok() {
            BASE64_STANDARD.encode_string(bytes, &mut url);
        }
        url.into()
    }

    pub fn url(&self) -> &str {
        &self.0
    }
}

impl From<String> for Jpeg {
    fn from(url: String) -> Self {
        Self(url.into())
    }
}

impl Serialize for Jpeg {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.url())
    }
}

/// The encoder refuses a side of 0.
fn side(pixels: usize) -> u16 {
    pixels.try_into().unwrap_or(0)
}

struct Planes(PictureBuf);

impl ImageBuffer for Planes {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        side(self.0.luma.width())
    }

    fn height(&self) -> u16 {
        side(self.0.luma.height())
    }

    fn fill_buffers(&self, y: u16, buffers: &mut [Vec<u8>; 4]) {
        for (buffer, plane) in buffers.iter_mut().zip([&self.0.luma, &self.0.chroma[0], &self.0.chroma[1]]) {
            buffer.extend_from_slice(plane.row(y.into()));
        }
    }
}
