//! Pure functions on planes of samples.

mod area;
pub(crate) mod cubic;
pub mod drawing;
pub mod filter;
pub mod flow;
pub(crate) mod lanes;
pub(crate) mod maps;
pub mod matching;
pub mod orb;
mod orientation;
mod plane;
mod pyramid;
pub(crate) mod resize;
pub mod simd;
#[cfg(test)]
pub(crate) mod testing;

pub use area::Area;
pub use orientation::Orientation;
pub use plane::{Picture, PictureBuf, Plane, Sample, View};
pub use pyramid::Pyramid;
