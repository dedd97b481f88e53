//! Kernel timings.

fn main() {}
