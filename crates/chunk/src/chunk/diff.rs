//! Comparing two chunks, which may be of different versions.

use super::{Chunk, ChunkMask};
use crate::Fault;
use chunkwright_convert::{Converter, Losses, are_equivalent, is_blank_tag};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;

impl Chunk {
    /// The positions at which `other` holds another block or block entity.
    pub fn differences(&self, other: &Self) -> Result<ChunkMask, Fault> {
        let mut differences = ChunkMask::default();
        let (ours, theirs) = (self.height.sections(), other.height.sections());
        for y in *ours.start().min(theirs.start())..=*ours.end().max(theirs.end()) {
            differences.add(y, &self.section(y)?.differences(other.section(y)?));
        }
        let (ours, theirs) = (self.block_entities(), other.block_entities());
        for pos in ours.keys().chain(theirs.keys()) {
            if !same_contents(ours.get(pos), theirs.get(pos))
                && !self.differs_by_upgrade(other, *pos)?
            {
                differences.insert(*pos);
            }
        }
        Ok(differences)
    }

    /// Whether the newer chunk's block entity equals the older one's after the game's upgrade.
    fn differs_by_upgrade(&self, other: &Self, pos: BlockPos) -> Result<bool, Fault> {
        let (old, new) = if self.version < other.version { (self, other) } else { (other, self) };
        let data = old.block_entities().get(&pos).filter(|_| old.version < new.version);
        let Some(data) = data else { return Ok(false) };
        let converter = Converter::new(old.version, new.version);
        let ours = converter.block_entity(old.block(pos)?, data.clone(), &mut Losses::default());
        let games = new.block_entities().get(&pos);
        Ok(same_contents(ours.as_ref(), games)
            || ours.as_ref().zip(games).is_some_and(|(ours, games)| are_equivalent(ours, games)))
    }
}

/// Whether two block entities have the same contents. Zeros, empty lists and blank lines are
/// ignored, because the game adds them when it loads an empty block entity.
pub(super) fn same_contents(a: Option<&Compound>, b: Option<&Compound>) -> bool {
    let covers = |a: Option<&Compound>, b: Option<&Compound>| {
        a.into_iter().flat_map(Compound::iter).all(|(key, value)| {
            let other = b.and_then(|b| b.get(&key.to_str()));
            other == Some(value)
                || matches!(key.as_bytes(), b"id" | b"x" | b"y" | b"z")
                || is_blank_tag(key, value) && other.is_none_or(|other| is_blank_tag(key, other))
        })
    };
    covers(a, b) && covers(b, a)
}
