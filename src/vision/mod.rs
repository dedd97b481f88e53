//! Pure functions on planes of samples.

pub mod matching;
pub mod orb;
mod plane;
pub mod simd;

pub use plane::{Picture, PictureBuf, Plane, Sample, View};
