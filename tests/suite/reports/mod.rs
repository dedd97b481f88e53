//! The reports, overruling, and `inspect`.

pub mod browser;
mod formats;
mod made_up;
mod page;
mod picks;
