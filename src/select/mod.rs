//! Picks and fusion.
