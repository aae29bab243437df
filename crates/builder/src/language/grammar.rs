//! The types with which the editor's commands use `chunkwright_command`.

use super::command::EditorLanguage;

/// Commands that are listed together in the help, and declared in one file.
pub type Group = chunkwright_command::Group<EditorLanguage>;

/// A command whose syntax is right, ready to run once.
pub type Invocation = chunkwright_command::Invocation<EditorLanguage>;

/// How to read a `T` from one or more words.
pub type Kind<T> = chunkwright_command::kind::Kind<EditorLanguage, T>;
