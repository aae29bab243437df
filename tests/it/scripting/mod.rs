//! What the shell offers to programs: conversations, atomic runs, entries and saved selections.

mod atomic;
mod entries;
mod saved_selections;
mod stream;
