//! What can be wrong with a stored chunk.

use chunkwright_blocks::DataVersion;
use std::fmt;

/// Why a chunk can be neither read nor rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It is older than 1.14. Chunks of 1.8 and before carry no version.
    #[error(
        "is from {}, and the oldest supported version is {}",
        .0.map_or_else(|| "1.8 or before".into(), |version| version.to_string()),
        DataVersion::OLDEST
    )]
    TooOld(Option<DataVersion>),
    /// It is newer than this program.
    #[error("is from {0}, and the newest supported version is {newest}", newest = DataVersion::NEWEST)]
    TooNew(DataVersion),
    /// Its notes have a version that this program does not know.
    #[error("has notes in a newer format")]
    NewerNotes,
    /// It does not follow its format.
    #[error("is damaged: {0}")]
    Damaged(String),
}

impl Fault {
    /// Returns the version if it is supported, and otherwise the fault.
    pub fn check(version: Option<DataVersion>) -> Result<DataVersion, Self> {
        match version {
            Some(version) if version.is_supported() => Ok(version),
            Some(version) if version > DataVersion::NEWEST => Err(Self::TooNew(version)),
            version => Err(Self::TooOld(version)),
        }
    }

    /// A [`Fault::Damaged`] with this cause.
    pub fn damaged(cause: impl fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// What the user can do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::TooOld(_) => {
                "Upgrade it with Optimize World in the game, or --forceUpgrade on a server"
            }
            Self::TooNew(_) | Self::NewerNotes => "Use a newer Chunkwright",
            Self::Damaged(_) => "Run `chunkwright repair`; the game would generate it anew",
        }
    }
}

impl From<chunkwright_nbt::Error> for Fault {
    fn from(error: chunkwright_nbt::Error) -> Self {
        Self::damaged(error)
    }
}
