//! Pages: the parts that they all share, and the report's own.

mod jpeg;
mod report;
mod shell;

pub(crate) use jpeg::Jpeg;
pub(super) use report::PageReport;
pub(crate) use shell::Page;
