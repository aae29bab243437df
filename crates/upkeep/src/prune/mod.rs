//! Choosing the chunks that a world can do without.
