//! The `tweenpick` command.

fn main() {}
