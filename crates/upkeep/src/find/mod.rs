//! Searching a world for blocks, items, entities, text and builds.
