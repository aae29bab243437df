//! Changing a chunk's blocks, and updating its block entities, ticks and light to match.

use super::biomes::BiomeWriter;
use super::diff::same_contents;
use super::encode::{BlockEntities, Changes};
use super::{Chunk, ChunkMask, Ticks, position_of};
use crate::{Fault, Record, Section};
use chunkwright_blocks::{Biome, BlockState};
use chunkwright_convert::{Losses, retype_block_entity};
use chunkwright_geom::{BlockPos, SectionMask};
use chunkwright_nbt::{Compound, List, Value};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

/// Collects changes to a [`Chunk`], and writes a changed copy in the chunk's own version.
///
/// Only the final state of each position matters. A position that ends as another block loses its
/// block entity and its scheduled ticks; one whose properties alone change keeps them. A new block
/// that needs a block entity gets an empty one. Positions outside the chunk's height are ignored.
#[derive(Debug)]
pub struct ChunkWriter<'a> {
    chunk: &'a Chunk,
    sections: BTreeMap<i32, Section>,
    block_entities: BTreeMap<BlockPos, Arc<Compound>>,
    /// The positions written by [`Self::retype`].
    retyped: ChunkMask,
    biomes: BiomeWriter,
    ticks: Vec<(Ticks, Compound)>,
    tags: BTreeMap<&'static str, Value>,
}

/// A changed copy of a chunk.
#[derive(Debug)]
pub struct Rewritten {
    /// The copy. If any block changed, it has no light and no heightmaps.
    pub record: Record,
    /// The positions that hold another block or block entity.
    pub changed: ChunkMask,
    /// How many positions lie in another biome.
    pub changed_biomes: u32,
    /// Whether anything else differs too, such as its entities.
    pub changed_otherwise: bool,
}

/// Why a chunk cannot take a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    /// It turned out to be damaged.
    Fault(Fault),
    /// Its version has no such block.
    Lacks(BlockState),
    /// Its version has no such biome.
    LacksBiome(Biome),
    /// It would grow past this limit.
    TooLarge(&'static str),
}

impl From<Fault> for Unusable {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl<'a> ChunkWriter<'a> {
    /// Starts with no changes.
    pub fn new(chunk: &'a Chunk) -> Self {
        let (sections, block_entities, retyped, biomes, ticks, tags) = Default::default();
        Self { chunk, sections, block_entities, retyped, biomes, ticks, tags }
    }

    /// The chunk as it was.
    pub fn chunk(&self) -> &'a Chunk {
        self.chunk
    }

    /// The blocks of section `y`, with the changes so far.
    pub fn section(&self, y: i32) -> Result<&Section, Fault> {
        self.sections.get(&y).map_or_else(|| self.chunk.section(y), Ok)
    }

    /// Gives the cells in `mask` of section `y` the blocks that they have in `source`.
    pub fn write(&mut self, y: i32, source: &Section, mask: &SectionMask) -> Result<(), Fault> {
        if mask.is_empty() || !self.chunk.height.sections().contains(&y) {
            return Ok(());
        }
        // An old version may store two states under the same name, so they count as one block here.
        let release = self.chunk.version.release();
        let nearest = |state| release.nearest(state).unwrap_or(state);
        let exact = source.palette().iter().all(|&state| nearest(state) == state);
        let source = if exact { source } else { &source.map(nearest) };
        match self.sections.entry(y) {
            Entry::Vacant(entry) if mask.is_full() => drop(entry.insert(source.clone())),
            Entry::Vacant(entry) => {
                entry.insert(self.chunk.section(y)?.clone()).overlay(source, mask);
            }
            Entry::Occupied(entry) => entry.into_mut().overlay(source, mask),
        }
        if !self.block_entities.is_empty() {
            self.block_entities.retain(|pos, _| pos.y >> 4 != y || !mask.get(pos.cell()));
        }
        Ok(())
    }

    /// Like [`Self::write`], but a block that becomes another keeps its scheduled ticks, and as much
    /// of its block entity as the new one can hold. The rest is counted in `losses`.
    pub fn retype(
        &mut self,
        y: i32,
        source: &Section,
        mask: &SectionMask,
        losses: &mut Losses,
    ) -> Result<(), Fault> {
        self.write(y, source, mask)?;
        self.retyped.add(y, mask);
        let (chunk, release) = (self.chunk, self.chunk.version.release());
        let new_block = |writer: &Self, pos: BlockPos| {
            let is_retyped = pos.y >> 4 == y && mask.get(pos.cell()) && writer.is_replaced(pos);
            is_retyped.then(|| release.nearest(source.get(pos.cell()))).flatten()
        };
        for (&pos, data) in chunk.block_entities() {
            let Some(new) = new_block(self, pos) else { continue };
            if let Some(kept) = retype_block_entity(data, new, release, losses) {
                self.set_block_entity(pos, kept);
            }
        }
        for which in Ticks::ALL {
            for mut tick in chunk.ticks(which) {
                let Some(new) = position_of(&tick).and_then(|pos| new_block(self, pos)) else {
                    continue;
                };
                // The game runs a tick only for the block or fluid that it names.
                match (which, release.write(new)) {
                    (Ticks::Block, Some(spelling)) => drop(tick.insert("i", spelling.name)),
                    (Ticks::Fluid, _) if new.holds_water() => {}
                    _ => continue,
                }
                self.add_tick(which, tick);
            }
        }
        Ok(())
    }

    /// The block entity at `pos`, with the changes so far.
    pub fn block_entity(&self, pos: BlockPos) -> Option<&Compound> {
        let old = || self.chunk.block_entities().get(&pos).filter(|_| !self.is_replaced(pos));
        self.block_entities.get(&pos).map(|data| &**data).or_else(old)
    }

    /// Gives the block that has been written at `pos` this block entity in place of any other. Its
    /// position is filled in, and so is its id if the block calls for one. Blocks may share their data.
    pub fn set_block_entity(&mut self, pos: BlockPos, data: impl Into<Arc<Compound>>) {
        if self.chunk.holds(pos) {
            self.block_entities.insert(pos, data.into());
        }
    }

    /// Empties the block entities at the positions that pass a test, even where the block stays.
    pub fn empty_block_entities(&mut self, test: impl Fn(BlockPos) -> bool) {
        for pos in self.chunk.positions(self.chunk.keys().block_entities) {
            if self.chunk.holds(pos) && test(pos) {
                self.set_block_entity(pos, Compound::new());
            }
        }
    }

    /// Sets the biome of the blocks in `mask` of section `y`, and so of all that share a cell with
    /// one of them: a cube of 4x4x4 blocks, or in 1.14 a column.
    pub fn set_biome(&mut self, y: i32, biome: Biome, mask: &SectionMask) -> Result<(), Fault> {
        self.biomes.set(self.chunk, y, biome, mask)
    }

    /// Schedules a tick, provided that its position ends up changed and has none.
    pub fn add_tick(&mut self, which: Ticks, tick: Compound) {
        self.ticks.push((which, tick));
    }

    /// Replaces the entities that the chunk [holds itself](Chunk::inline_entities).
    pub fn set_inline_entities(&mut self, entities: Vec<Compound>) {
        if self.chunk.inline_entities() != entities {
            self.tags.insert(self.chunk.keys().entities, list_of(entities));
        }
    }

    /// Whether `pos` now holds another block, and not just the same one with other properties.
    pub fn is_replaced(&self, pos: BlockPos) -> bool {
        match (self.sections.get(&(pos.y >> 4)), self.chunk.block(pos)) {
            (Some(new), Ok(old)) => {
                pos.chunk() == self.chunk.pos && new.get(pos.cell()).kind() != old.kind()
            }
            _ => false,
        }
    }

    /// Whether a point of interest at `pos` must go. It stays if its block was
    /// [retyped](Self::retype) to one that makes the same type of point.
    pub fn loses_point_of_interest(&self, pos: BlockPos) -> bool {
        const SAME_POINT: [&str; 3] = ["_bed", "cauldron", "lightning_rod"];
        let keeps_point = || {
            let new = self.section(pos.y >> 4).ok()?.get(pos.cell());
            let names = [self.chunk.block(pos).ok()?, new].map(|state| state.kind().name());
            SAME_POINT.iter().find(|end| names.iter().all(|name| name.ends_with(**end)))
        };
        self.is_replaced(pos) && !(self.retyped.contains(pos) && keeps_point().is_some())
    }

    /// Writes the changed copy, or gives `None` if all is as it was.
    pub fn finish(&mut self) -> Result<Option<Rewritten>, Unusable> {
        let mut changed = ChunkMask::default();
        for (&y, section) in &self.sections {
            changed.add(y, &self.chunk.section(y)?.differences(section));
        }
        self.sections.retain(|&y, _| !changed.section(y).is_empty());
        self.sections.values_mut().for_each(Section::compact);

        let mut tags = std::mem::take(&mut self.tags);
        let changed_otherwise = !tags.is_empty();
        let block_entities = self.updated_block_entities(&mut changed)?;
        let biomes = std::mem::take(&mut self.biomes).finish(self.chunk)?;
        tags.extend(biomes.numbers.map(|numbers| ("Biomes", numbers)));
        if changed.is_empty() && !changed_otherwise && biomes.blocks == 0 {
            return Ok(None);
        }
        for which in Ticks::ALL {
            tags.extend(
                self.updated_ticks(which, &changed).map(|it| (self.chunk.ticks_key(which), it)),
            );
        }
        // Checks every section, because a chunk with damage anywhere must not be rewritten.
        self.chunk.verify()?;
        let sections = std::mem::take(&mut self.sections);
        let changes = Changes {
            sections,
            biomes: biomes.containers,
            tags,
            block_entities,
            unlit: !changed.is_empty(),
            ..Changes::default()
        };
        let record = self.chunk.encode(&changes)?;
        self.sections = changes.sections;
        Ok(Some(Rewritten { record, changed, changed_biomes: biomes.blocks, changed_otherwise }))
    }

    /// The new list of block entities, if it differs. Adds those that differ to `changed`.
    fn updated_block_entities(
        &mut self,
        changed: &mut ChunkMask,
    ) -> Result<Option<BlockEntities>, Fault> {
        if changed.is_empty() && self.block_entities.is_empty() {
            return Ok(None);
        }
        let release = self.chunk.version.release();
        let old = |pos| self.chunk.block_entities().get(&pos);
        let mut new = std::mem::take(&mut self.block_entities);
        new.retain(|&pos, data| {
            // A modded block may have had no block entity, and zeros may not be its default values.
            let is_first_of_a_mod = || {
                let is_modded = self.chunk.block(pos).is_ok_and(|it| !it.kind().is_vanilla());
                is_modded && old(pos).is_none()
            };
            self.is_replaced(pos) || !same_contents(old(pos), Some(data)) || is_first_of_a_mod()
        });
        for (y, cells) in changed.sections() {
            let needy = self.section(y)?.matching(|state| release.block_entity(state).is_some());
            for pos in (&needy & cells).cells().map(|cell| self.chunk.pos.section(y).block(cell)) {
                if self.is_replaced(pos) {
                    new.entry(pos).or_default();
                }
            }
        }
        if new.is_empty() && !self.replaces_any(self.chunk.keys().block_entities) {
            return Ok(None);
        }

        let mut kept = self.chunk.list(self.chunk.keys().block_entities);
        let goes = |pos| self.is_replaced(pos) || new.contains_key(&pos);
        kept.retain(|entry| !position_of(entry).is_some_and(goes));
        let mut added = Vec::with_capacity(new.len());
        for (pos, data) in new {
            let state = self.section(pos.y >> 4)?.get(pos.cell());
            let id = release.block_entity(state).map(Value::from);
            // Only a mod knows which of its blocks have block entities.
            let id = id.or_else(|| data.get("id").filter(|_| !state.kind().is_vanilla()).cloned());
            if id.is_some() || old(pos).is_some() {
                changed.insert(pos);
            }
            added.extend(id.map(|id| (pos, id, data)));
        }
        Ok(Some(BlockEntities { kept, added }))
    }

    /// Whether the block at the position of a list entry has been replaced.
    fn replaces_any(&self, list: &str) -> bool {
        self.chunk.positions(list).into_iter().any(|pos| self.is_replaced(pos))
    }

    /// The new list of scheduled ticks, if it differs.
    fn updated_ticks(&self, which: Ticks, changed: &ChunkMask) -> Option<Value> {
        if self.ticks.is_empty() && !self.replaces_any(self.chunk.ticks_key(which)) {
            return None;
        }
        let mut ticks = self.chunk.ticks(which);
        let count = ticks.len();
        ticks.retain(|tick| !position_of(tick).is_some_and(|pos| self.is_replaced(pos)));
        let mut differs = ticks.len() != count;
        let mut taken: ChunkMask = ChunkMask::default();
        ticks.iter().filter_map(position_of).for_each(|pos| taken.insert(pos));
        for (_, tick) in self.ticks.iter().filter(|(list, _)| *list == which) {
            let free = |pos| self.chunk.holds(pos) && changed.contains(pos) && !taken.contains(pos);
            if position_of(tick).is_some_and(free) {
                ticks.push(tick.clone());
                differs = true;
            }
        }
        differs.then(|| list_of(ticks))
    }
}

fn list_of(entries: Vec<Compound>) -> Value {
    entries.into_iter().map(Value::from).collect::<List>().into()
}
