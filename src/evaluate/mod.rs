//! Judging interpolators against the truth, and metrics against people.
