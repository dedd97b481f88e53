//! Builds one video from the best inbetweens of several frame interpolators.

mod error;
pub mod evaluate;
pub mod inspect;
pub mod interpolate;
pub mod media;
pub mod pending;
pub mod report;
pub mod score;
pub mod select;
pub mod threads;
pub mod vision;

pub use error::{Error, Result};
