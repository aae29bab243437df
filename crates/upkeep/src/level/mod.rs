//! The settings of a world, and its players.
