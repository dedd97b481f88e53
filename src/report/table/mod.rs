//! Tables that survive a trip through a spreadsheet.

mod read;
mod write;

pub(crate) use read::{Row, Table};
pub(crate) use write::{TableWriter, as_text};
