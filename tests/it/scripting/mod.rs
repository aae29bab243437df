//! What the shell offers to programs: conversations, atomic runs and the history's entries.

mod atomic;
mod entries;
mod stream;
