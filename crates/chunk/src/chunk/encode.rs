//! Writing a chunk again: changed parts are encoded, and all others copied byte for byte.

use super::layout::{self, EXTERNAL_FILES};
use super::outline::{self, Outline, SectionOutline, Tag};
use super::states::StatesWriter;
use super::{Chunk, Unusable};
use crate::record::INFLATED_LIMIT;
use crate::{Record, Section};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Kind, Text, Value, Writer};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The parts that replace the stored ones in a new copy of a chunk.
#[derive(Debug, Default)]
pub(super) struct Changes {
    /// The new sections, without unused palette entries.
    pub(super) sections: BTreeMap<i32, Section>,
    /// From 1.18, the `biomes` of sections.
    pub(super) biomes: BTreeMap<i32, Value>,
    pub(super) tags: BTreeMap<&'static str, Value>,
    pub(super) block_entities: Option<BlockEntities>,
    /// Leaves out all light, which the game then works out again.
    pub(super) unlit: bool,
    /// The new light tags of sections, which replace the stored light.
    pub(super) light: BTreeMap<i32, Compound>,
}

/// A chunk's new list of block entities.
#[derive(Debug)]
pub(super) struct BlockEntities {
    pub(super) kept: Vec<Compound>,
    /// Each with its position and id, which override any in its data.
    pub(super) added: Vec<(BlockPos, Value, Arc<Compound>)>,
}

impl Chunk {
    /// The chunk as a record, unchanged.
    pub fn to_record(&self) -> Record {
        Record::deflate(&self.nbt)
    }

    /// The chunk without its light, or `None` if it has none.
    pub fn without_light(&self) -> Result<Option<Record>, Unusable> {
        let changes = Changes { unlit: true, ..Changes::default() };
        self.is_lit().then(|| self.encode(&changes)).transpose()
    }

    /// The chunk with these tags, and these tags of sections, in place of its light.
    pub(crate) fn with_light(
        &self,
        tags: BTreeMap<&'static str, Value>,
        light: BTreeMap<i32, Compound>,
    ) -> Result<Record, Unusable> {
        self.encode(&Changes { tags, light, unlit: true, ..Changes::default() })
    }

    pub(super) fn encode(&self, changes: &Changes) -> Result<Record, Unusable> {
        let mut nbt = Vec::with_capacity(self.nbt.len() + 2048 * changes.sections.len());
        let out = &mut Writer::new(&mut nbt);
        out.field(Kind::Compound, "");
        if let Some(wrapper) = &self.wrapper {
            self.copy(wrapper, |_| true, out);
            out.field(Kind::Compound, "Level");
        }
        // The game trusts the heightmaps that it finds, and rebuilds those that it misses.
        let stale = |name: &[u8]| {
            changes.unlit && layout::is_light(name)
                || !changes.sections.is_empty() && name == b"Heightmaps"
                || changes.block_entities.is_some() && name == self.keys().block_entities.as_bytes()
                || changes.tags.keys().any(|key| key.as_bytes() == name)
        };
        self.copy(&self.tags, |name| !stale(name), out);
        changes.tags.iter().for_each(|(name, value)| out.entry(name, value));
        if let Some(list) = &changes.block_entities {
            out.field(Kind::List, self.keys().block_entities);
            list.write(out);
        }
        self.write_sections(changes, out)?;
        out.end();
        if self.wrapper.is_some() {
            out.end();
        }

        if nbt.len() > INFLATED_LIMIT {
            return Err(Unusable::TooLarge("256 MiB for one chunk"));
        }
        // Only these parts can hold data from outside this chunk.
        if changes.block_entities.is_some() || changes.tags.contains_key(self.keys().entities) {
            Outline::of(&nbt)
                .map_err(|_| Unusable::TooLarge("512 levels or 16777216 tags for NBT"))?;
        }
        let record = Record::deflate(&nbt);
        if self.version < EXTERNAL_FILES && record.is_oversized() {
            return Err(Unusable::TooLarge("1 MiB that 1.14 can read for one chunk"));
        }
        Ok(record)
    }

    fn write_sections(&self, changes: &Changes, out: &mut Writer<'_>) -> Result<(), Unusable> {
        let stays = |name: &[u8]| !(changes.unlit && layout::is_light(name));
        let has_contents = |tag: &Tag| stays(tag.name(&self.nbt)) && tag.name(&self.nbt) != b"Y";
        let stored = self
            .sections
            .iter()
            .filter(|it| !changes.unlit || it.outline.tags.iter().any(has_contents));
        let changed =
            changes.sections.keys().chain(changes.biomes.keys()).chain(changes.light.keys());
        let heights: BTreeSet<_> = stored.map(|it| it.y).chain(changed.copied()).collect();

        out.field(Kind::List, self.keys().sections);
        out.list(if heights.is_empty() { Kind::End } else { Kind::Compound }, heights.len());
        let missing = SectionOutline::default();
        for y in heights {
            let SectionOutline { tags, states } = self.stored(y).map_or(&missing, |it| &it.outline);
            let (blocks, biomes) = (changes.sections.get(&y), changes.biomes.get(&y));
            let is_replaced = |name: &[u8]| {
                blocks.is_some() && layout::is_blocks(name) || biomes.is_some() && name == b"biomes"
            };
            self.copy(tags, |name| stays(name) && !is_replaced(name), out);
            if tags.is_empty() {
                out.entry("Y", &Value::Byte(y as i8));
            }
            match biomes {
                Some(biomes) => out.entry("biomes", biomes),
                None if blocks.is_some() => self.copy_nearest_biomes(y, tags, out),
                None => {}
            }
            for (name, array) in changes.light.get(&y).into_iter().flat_map(Compound::iter) {
                out.entry(&name.to_str(), array);
            }
            if let Some(blocks) = blocks {
                let (nbt, version, stored) = (&self.nbt, self.version, self.unpacked(y)?);
                let writer = StatesWriter { nbt, version, stored, tags: states };
                writer.write(blocks, out).map_err(Unusable::Lacks)?;
            }
            out.end();
        }
        Ok(())
    }

    /// From 1.18, gives a section that gets its first blocks the biomes of the nearest section.
    fn copy_nearest_biomes(&self, y: i32, tags: &[Tag], out: &mut Writer<'_>) {
        let biomes = |tags| outline::find(tags, &self.nbt, "biomes");
        if biomes(tags).is_none() {
            let all = self.sections.iter().filter_map(|it| Some((it.y, biomes(&it.outline.tags)?)));
            if let Some((_, nearest)) = all.min_by_key(|(other, _)| other.abs_diff(y)) {
                out.raw(&self.nbt[nearest.bytes.clone()]);
            }
        }
    }

    fn copy(&self, tags: &[Tag], wanted: impl Fn(&[u8]) -> bool, out: &mut Writer<'_>) {
        for tag in tags.iter().filter(|tag| wanted(tag.name(&self.nbt))) {
            out.raw(&self.nbt[tag.bytes.clone()]);
        }
    }
}

impl BlockEntities {
    fn write(&self, out: &mut Writer<'_>) {
        let len = self.kept.len() + self.added.len();
        out.list(if len == 0 { Kind::End } else { Kind::Compound }, len);
        self.kept.iter().for_each(|entry| out.compound(entry));
        for (pos, id, data) in &self.added {
            out.entry("id", id);
            for (key, along) in [("x", pos.x), ("y", pos.y), ("z", pos.z)] {
                out.entry(key, &along.into());
            }
            let is_own = |key: &Text| !matches!(key.as_bytes(), b"id" | b"x" | b"y" | b"z");
            out.entries(data.iter().filter(|(key, _)| is_own(key)));
            out.end();
        }
    }
}
