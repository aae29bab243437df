//! Why a command was refused or failed.

use std::error::Error;
use std::ops::Range;

pub(crate) type Result<T> = std::result::Result<T, CommandError>;

/// Why a command was refused or failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{}", help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
#[non_exhaustive]
pub struct CommandError {
    /// The cause.
    pub message: String,
    /// The bytes of the command's line that are at fault, if it is about particular words.
    pub span: Option<Range<usize>>,
    /// What to do about it.
    pub help: Option<String>,
    /// Whether a save has failed, which takes all edits since the last one with it.
    pub is_failed_save: bool,
}

impl CommandError {
    /// An error about no word in particular.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, help: None, is_failed_save: false }
    }

    /// An error of a lower crate, with each of its causes.
    pub fn caused_by(error: &dyn Error) -> Self {
        let causes = std::iter::successors(Some(error), |&error| error.source());
        Self::new(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }

    /// Points at these bytes, unless it already points at something.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }

    /// Adds a remedy, unless it already has one.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help.get_or_insert(help.into());
        self
    }

    /// Suggests the name that is nearest to what was typed, if any is near.
    pub(crate) fn suggest<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let bare = |name: &str| name.trim_start_matches(['/', '-']).to_lowercase();
        let typed = bare(typed);
        let distances = names.into_iter().map(|n| (strsim::osa_distance(&typed, &bare(n)), n));
        // A name that keeps nothing of what was typed is not near it.
        let most = typed.len().div_ceil(3).min(typed.len().saturating_sub(1));
        match distances.min_by_key(|&(distance, _)| distance) {
            Some((distance, name)) if distance <= most => {
                self.help(format!("did you mean `{name}`?"))
            }
            _ => self,
        }
    }
}

impl From<chunkwright_edit::Error> for CommandError {
    fn from(error: chunkwright_edit::Error) -> Self {
        use chunkwright_edit::Error::{NotRolledBack, RolledBack};
        let is_failed_save = matches!(error, RolledBack(_) | NotRolledBack { .. });
        Self { is_failed_save, ..Self::caused_by(&error) }
    }
}

macro_rules! caused_by {
    ($($error:ty),+) => {$(
        impl From<$error> for CommandError {
            fn from(error: $error) -> Self {
                Self::caused_by(&error)
            }
        }
    )+};
}

caused_by!(
    chunkwright_clip::schematic::Error,
    chunkwright_fs::Error,
    chunkwright_geom::ShapeError,
    chunkwright_parkour::BadHeading,
    chunkwright_parkour::BadId,
    chunkwright_parkour::FileError,
    chunkwright_parkour::Unknown,
    chunkwright_records::Error,
    chunkwright_render::Error,
    chunkwright_terrain::FootprintError,
    chunkwright_terrain::sites::BuildError,
    chunkwright_terrain::sites::SiteError,
    chunkwright_world::Error,
    chunkwright_world::folder::FolderError
);
