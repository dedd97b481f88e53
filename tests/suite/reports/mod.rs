//! The reports, overruling, and `inspect`.

pub mod browser;
mod formats;
mod inspect;
mod made_up;
mod overruling;
mod page;
mod picks;
