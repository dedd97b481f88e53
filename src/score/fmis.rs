//! The FMIS family.
