//! Pictures of what the scorer sees.
