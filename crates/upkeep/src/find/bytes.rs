//! Searching the bytes of NBT, which is many times faster than walking its tags. These tests rule
//! data out. What passes them is then decoded.

use std::sync::LazyLock;

use chunkwright_blocks::{DataVersion, bare};
use memchr::memmem::Finder;

/// A set of ids, such as those of blocks or items.
pub(super) struct Ids<'a>(Vec<Finder<'a>>);

impl<'a> Ids<'a> {
    pub(super) fn new(ids: impl IntoIterator<Item = &'a str>) -> Self {
        Self(ids.into_iter().map(|id| Finder::new(bare(id))).collect())
    }

    /// Whether `nbt` may have a string that is one of the ids, with or without `minecraft:`.
    pub(super) fn occur_in(&self, nbt: &[u8]) -> bool {
        self.0.iter().any(|finder| {
            let is_whole_string = |start: usize| {
                let before = nbt[..start].strip_suffix(b"minecraft:").unwrap_or(&nbt[..start]);
                let length = start - before.len() + finder.needle().len();
                before.ends_with(&(length as u16).to_be_bytes())
            };
            finder.find_iter(nbt).any(is_whole_string)
        })
    }
}

/// The version of a record, if it is supported and the bytes leave no doubt about it.
pub(super) fn supported_version(nbt: &[u8]) -> Option<DataVersion> {
    static TAG: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(b"\x03\0\x0bDataVersion"));
    let mut starts = TAG.find_iter(nbt);
    let (Some(start), None) = (starts.next(), starts.next()) else { return None };
    let number = nbt[start + TAG.needle().len()..].first_chunk()?;
    Some(DataVersion(i32::from_be_bytes(*number))).filter(|version| version.is_supported())
}

/// False only for a chunk whose status is not `full`.
pub(super) fn may_be_finished(nbt: &[u8]) -> bool {
    static FULL: LazyLock<Ids<'static>> = LazyLock::new(|| Ids::new(["full"]));
    FULL.occur_in(nbt)
}
