//! The built-in inbetweener.
