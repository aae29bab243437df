//! The queue of commands. The root package's tests run the commands.

mod queue;
