//! Why a pack is refused, and the limits that it is held to.

use std::path::PathBuf;

/// The files under `assets/` in one pack.
pub(super) const FILES: Limit = Limit { most: 500_000, of: "files" };
pub(super) const JSON_BYTES: Limit = Limit { most: 4 << 20, of: "bytes" };
pub(super) const PNG_BYTES: Limit = Limit { most: 32 << 20, of: "bytes" };
/// The elements that one state can have.
pub(super) const STATE_ELEMENTS: Limit = Limit { most: 10_000, of: "elements for one state" };

/// These count what blocks use of all packs together.
pub(super) const ALL_JSON_BYTES: Limit = Limit { most: 128 << 20, of: "bytes of JSON" };
pub(super) const ALL_PNG_BYTES: Limit = Limit { most: 1 << 30, of: "bytes of textures" };
pub(super) const ALL_PIXELS: Limit = Limit { most: 1 << 30, of: "pixels of textures" };
pub(super) const ALL_TEXTURES: Limit = Limit { most: 30_000, of: "textures" };
pub(super) const ALL_ELEMENTS: Limit = Limit { most: 500_000, of: "elements" };

/// A client jar, resource pack or mod jar that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the assets in {}: {reason}", path.display())]
pub struct PackError {
    /// The zip file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub reason: String,
}

pub(super) type Result<T> = std::result::Result<T, PackError>;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub(super) most: u64,
    pub(super) of: &'static str,
}

impl Limit {
    /// The end of a sentence that says what has too much.
    pub(super) fn check(self, amount: u64) -> std::result::Result<(), String> {
        match amount <= self.most {
            true => Ok(()),
            false => Err(format!("has more than the limit of {} {}", self.most, self.of)),
        }
    }
}

/// A running total with a limit.
pub(super) struct Budget {
    limit: Limit,
    used: u64,
}

impl Budget {
    pub(super) fn new(limit: Limit) -> Self {
        Self { limit, used: 0 }
    }

    /// The error is the end of a sentence about the file that needs this amount.
    pub(super) fn spend(&mut self, amount: u64) -> std::result::Result<(), String> {
        self.used = self.used.saturating_add(amount);
        let Limit { most, of } = self.limit;
        let passed = |_| format!("takes the packs together past the limit of {most} {of}");
        self.limit.check(self.used).map_err(passed)
    }
}
