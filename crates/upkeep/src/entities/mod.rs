//! Filtering, counting and removing entities.
