//! The command language without a world. The root package's tests run the commands.

mod cancelling;
mod completion;
mod hints;
mod mangled_lines;
mod queue;
