//! The integration tests, in one binary so that they link once.

mod builtin;
mod evaluate;
mod files;
mod fmis;
mod quality;
mod reports;
mod support;
