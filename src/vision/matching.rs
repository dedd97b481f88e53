//! Matching ORB descriptors.
