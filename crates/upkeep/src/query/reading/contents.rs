//! What a record holds, in every form that the game has stored it in.

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_blocks::{Biome, DataVersion, bare, legacy};
use chunkwright_chunk::Fault;
use chunkwright_geom::ChunkPos;
use chunkwright_nbt::Kind;

use super::top_level::{Tag, TopLevel};
use crate::query::names::{self, Names};
use crate::query::places::unpack_chunk;

/// The statuses of a finished chunk. The last two are those of 1.13.
const FINISHED: [&str; 3] = ["full", "postprocessed", "fullchunk"];
/// At these statuses a chunk's biomes are placeholders.
const BEFORE_BIOMES: [&str; 3] = ["empty", "structure_starts", "structure_references"];
const ENTITIES: &[&str] = &["entities", "Entities"];

impl TopLevel {
    /// Chunks of 1.8 and before have none.
    pub(super) fn version(&mut self) -> Result<Option<DataVersion>, Fault> {
        Ok(self.integer(&["DataVersion"])?.and_then(|it| it.try_into().ok()).map(DataVersion))
    }

    /// Without the namespace. A chunk before 1.13 has only a flag, and is `full` or `carved`.
    pub(super) fn status(&mut self) -> Result<String, Fault> {
        let tag = self.get(&["Status", "TerrainPopulated"])?;
        let of_flag = |flag| if flag == 0 { "carved" } else { "full" };
        let status = tag.and_then(|tag| tag.text().or_else(|| tag.integer().map(of_flag)));
        status.map(|it| bare(it).to_owned()).ok_or_else(|| Fault::damaged("it has no status"))
    }

    pub(super) fn is_finished(&mut self) -> Result<bool, Fault> {
        Ok(FINISHED.contains(&&*self.status()?))
    }

    pub(super) fn block_entity_count(&mut self) -> Result<usize, Fault> {
        Ok(self.get(&["block_entities", "TileEntities"])?.map_or(0, |list| list.count()))
    }

    /// An entity and its riders count as one.
    pub(super) fn entity_count(&mut self) -> Result<usize, Fault> {
        Ok(self.get(ENTITIES)?.map_or(0, |list| list.count()))
    }

    /// The types of its entities and of their riders.
    pub(super) fn entity_types(&mut self) -> Result<Names, Fault> {
        let (mut lists, mut ids) = (Vec::from_iter(self.get(ENTITIES)?), BTreeSet::new());
        while let Some(list) = lists.pop() {
            for entity in list.elements() {
                ids.extend(entity.get(&["id"]).and_then(|id| id.text()));
                lists.extend(entity.get(&["Passengers"]));
            }
        }
        Ok(ids.into_iter().map(names::entity).collect())
    }

    /// The blocks in its sections' palettes. Before 1.13 sections have numbers and no palette.
    pub(super) fn blocks(&mut self) -> Result<Names, Fault> {
        let release = self.version()?.unwrap_or(DataVersion(0)).release();
        let (mut stored, mut numbered) = (BTreeSet::new(), BTreeSet::new());
        for section in self.sections()? {
            let Some(blocks) = section.get(&["block_states", "Palette", "Blocks"]) else {
                continue;
            };
            if blocks.kind == Kind::ByteArray {
                numbered.extend(numbered_blocks(&section, blocks.array()));
                continue;
            }
            for entry in blocks.get(&["palette"]).unwrap_or(blocks).elements() {
                let name = entry.get(&["Name", "id", ""]).unwrap_or(entry).text();
                stored
                    .insert(name.ok_or_else(|| Fault::damaged("a palette entry names no block"))?);
            }
        }
        let named = stored.into_iter().map(|name| release.read(name, &[]).kind().name().to_owned());
        let numbered = numbered.into_iter().map(|(id, data)| {
            legacy(id, data).map_or_else(|| id.to_string(), |state| state.kind().name().to_owned())
        });
        Ok(named.chain(numbered).collect())
    }

    /// Its biomes, at any height.
    pub(super) fn biomes(&mut self) -> Result<BTreeSet<Biome>, Fault> {
        if BEFORE_BIOMES.contains(&&*self.status()?) {
            return Ok(BTreeSet::new());
        }
        let palettes = self.sections()?.filter_map(|it| it.get(&["biomes"])?.get(&["palette"]));
        let stored =
            BTreeSet::from_iter(palettes.flat_map(Tag::elements).filter_map(|it| it.text()));
        let mut biomes = BTreeSet::from_iter(stored.into_iter().map(Biome::named));
        let (numbers, version) = self.biome_numbers()?;
        biomes.extend(
            BTreeSet::from_iter(numbers).into_iter().map(|id| Biome::numbered(id, version)),
        );
        Ok(biomes)
    }

    /// The commonest biome at its top, which is also that of its surface.
    pub(super) fn main_biome(&mut self) -> Result<Option<Biome>, Fault> {
        if BEFORE_BIOMES.contains(&&*self.status()?) {
            return Ok(None);
        }
        let with_biomes = |it: Tag<'_>| Some((it.get(&["Y"])?.integer()?, main_biome_of(&it)?));
        if let Some((_, biome)) = self.sections()?.filter_map(with_biomes).max() {
            return Ok(Some(biome));
        }
        let (numbers, version) = self.biome_numbers()?;
        Ok(commonest(numbers.into_iter().rev().take(256)).map(|id| Biome::numbered(id, version)))
    }

    /// Each structure that reaches into it, with the chunk in which that starts.
    pub(super) fn structure_references(&mut self) -> Result<Vec<(String, ChunkPos)>, Fault> {
        let references = self.structures()?.and_then(|it| it.get(&["References"]));
        let references = references.into_iter().flat_map(Tag::fields).flat_map(|(name, starts)| {
            let name = names::structure(&String::from_utf8_lossy(name));
            let longs = starts.array().as_chunks().0.iter().copied().map(i64::from_be_bytes);
            longs.map(move |long| (name.clone(), unpack_chunk(long)))
        });
        Ok(references.collect())
    }

    /// Whether a structure starts in it. Before 1.18 each type that does not has an `INVALID` start.
    pub(super) fn starts_structure(&mut self) -> Result<bool, Fault> {
        let starts = self.structures()?.and_then(|it| it.get(&["starts", "Starts"]));
        let mut starts = starts.into_iter().flat_map(Tag::fields);
        Ok(starts.any(|(_, start)| start.get(&["id"]).and_then(|id| id.text()) != Some("INVALID")))
    }

    fn structures(&mut self) -> Result<Option<Tag<'_>>, Fault> {
        self.get(&["structures", "Structures"])
    }

    fn sections(&mut self) -> Result<impl Iterator<Item = Tag<'_>>, Fault> {
        Ok(self.get(&["sections", "Sections"])?.into_iter().flat_map(Tag::elements))
    }

    /// The biomes of a chunk before 1.18 from the bottom up, and a version that knows the numbers.
    fn biome_numbers(&mut self) -> Result<(Vec<i32>, DataVersion), Fault> {
        let version = self.version()?.unwrap_or(DataVersion::OLDEST).max(DataVersion::OLDEST);
        let numbers = match self.get(&["Biomes"])? {
            Some(tag) if tag.kind == Kind::IntArray => {
                tag.array().as_chunks().0.iter().copied().map(i32::from_be_bytes).collect()
            }
            Some(tag) => tag.array().iter().copied().map(i32::from).collect(),
            None => Vec::new(),
        };
        Ok((numbers, version))
    }
}

/// The id and the data value of each block in a section before 1.13.
fn numbered_blocks<'a>(section: &Tag<'a>, ids: &'a [u8]) -> impl Iterator<Item = (u16, u8)> {
    let [high, data] =
        ["Add", "Data"].map(|name| section.get(&[name]).map_or(&[][..], |tag| tag.array()));
    let nibble =
        |all: &[u8], cell: usize| all.get(cell / 2).map_or(0, |byte| (byte >> (cell % 2 * 4)) & 15);
    let block = move |(cell, &low): (usize, &u8)| {
        (u16::from_be_bytes([nibble(high, cell), low]), nibble(data, cell))
    };
    ids.iter().enumerate().map(block)
}

/// The commonest of a section's 64 biomes, from 1.18.
fn main_biome_of(section: &Tag<'_>) -> Option<Biome> {
    let container = section.get(&["biomes"])?;
    let palette = container.get(&["palette"])?;
    let bits = palette.count().next_power_of_two().ilog2().max(1);
    let data = container.get(&["data"]).map_or(&[][..], |tag| tag.array());
    let indices = data.as_chunks().0.iter().copied().map(u64::from_be_bytes).flat_map(|long| {
        (0..64 / bits).map(move |place| (long >> (place * bits)) & ((1 << bits) - 1))
    });
    let index = commonest(indices.take(64)).unwrap_or(0);
    palette.elements().nth(index as usize)?.text().map(Biome::named)
}

fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}
