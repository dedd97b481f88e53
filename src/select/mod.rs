//! Picks and fusion.

mod fusion;
mod restore;
mod selector;

pub use fusion::Fusion;
pub use selector::{MEMORY, Selector};
