//! Operations on whole chunks.
