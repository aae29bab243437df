//! The home folder in paths that no shell has expanded.

use std::path::{Path, PathBuf};

/// Replaces a first component of `~` with the user's home folder.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let (path, home) = (path.as_ref(), std::env::home_dir());
    home.zip(path.strip_prefix("~").ok()).map_or(path.into(), |(home, rest)| home.join(rest))
}
