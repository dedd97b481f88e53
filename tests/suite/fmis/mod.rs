//! Tests: fmis.
