//! Typed arguments and flags, for the editor's commands.

use chunkwright_command::args;
pub use chunkwright_command::args::{
    Signature, Value, defaulted, flag, located, optional, required,
};

use super::command::EditorLanguage;

/// Some arguments and flags, which give a `T`.
pub type Args<T> = args::Args<EditorLanguage, T>;

/// A value that may depend on the session.
pub type Late<T> = args::Late<EditorLanguage, T>;

/// A flag without a value: `-a`, which combines with others as in `-ae`, or `--force`.
pub fn switch(name: &'static str, about: &'static str) -> Args<bool> {
    args::switch(name, about)
}

/// A [`Late`] value that is already known.
pub fn ready<T: Value>(value: T) -> Late<T> {
    args::ready::<EditorLanguage, T>(value)
}

/// A value with the names of blocks or biomes in it, whose namespaces are checked when it is used.
pub(super) fn ready_and_checked<T: Value>(value: T, names: Vec<String>) -> Late<T> {
    Box::new(move |cx| names.iter().try_for_each(|name| cx.check_namespace(name)).map(|()| value))
}
