//! Whole chunks, and their light.

use super::blocks::visible;
use crate::tables::Shown;
use crate::wire::Writer;
use crate::{Packets, Version};
use chunkwright_blocks::{BlockState, newest_biome};
use chunkwright_chunk::{Section, light::column_tops, pack_longs};
use chunkwright_geom::{BlockPos, ChunkPos, Height, SECTION_VOLUME};
use chunkwright_nbt::Compound;
use std::collections::BTreeMap;

/// The limit on block entity data in one chunk, in bytes. Block entities past it are sent empty, so
/// that the packet never gets too large.
const BLOCK_ENTITY_BUDGET: usize = 512 << 10;

/// The ids of the heightmaps that clients use: world surface, motion blocking, and that without
/// leaves.
const HEIGHTMAPS: [i32; 3] = [1, 4, 5];

/// A chunk as one player is to see it. Heightmaps are worked out from its blocks.
#[derive(Clone, Copy, Debug)]
pub struct ChunkData<'a> {
    /// The chunk's position.
    pub pos: ChunkPos,
    /// The height of its [`Dimension`](crate::Dimension).
    pub height: Height,
    /// The sections, from the bottom of `height` up. Any that are missing at the top are air.
    pub sections: &'a [&'a Section],
    /// For each section, the biome of each 4x4x4 cell in the order y, z, x. Any that are missing,
    /// or that the client lacks, are plains.
    pub biomes: &'a [[&'a str; 64]],
    /// As for [`Packets::block_entity`]. A block that has none here gets a blank one, without
    /// which a chest would not be drawn.
    pub block_entities: &'a BTreeMap<BlockPos, Compound>,
    /// Its light.
    pub light: ChunkLight<'a>,
}

/// The light of a chunk's sections, from the one beneath its dimension's floor to the one above
/// its ceiling: two more than it has of blocks. Any that are missing are unchanged.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChunkLight<'a> {
    /// Sky light, which is empty in the Nether.
    pub sky: &'a [Light<'a>],
    /// Block light, from torches and the like.
    pub block: &'a [Light<'a>],
}

/// One kind of light in one section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light<'a> {
    /// The client keeps what it has.
    Unchanged,
    /// 0 everywhere.
    Dark,
    /// 15 everywhere.
    Full,
    /// Half a byte for each cell, the low half first, as chunks store it.
    Levels(&'a [u8; 2048]),
}

impl Packets {
    /// Sets the centre of the client's loaded area. It ignores chunks beyond its view distance from
    /// there.
    pub fn chunk_centre(&mut self, pos: ChunkPos) {
        self.play("set_chunk_cache_center", |w| w.var_int(pos.x).var_int(pos.z));
    }

    /// Starts a batch of chunks, which the client times.
    pub fn start_chunks(&mut self) {
        self.play("chunk_batch_start", |w| w);
    }

    /// Ends a batch. The client answers with [`ChunksReceived`](crate::Play::ChunksReceived).
    pub fn finish_chunks(&mut self, count: usize) {
        self.play("chunk_batch_finished", |w| w.count(count));
    }

    /// Gives the client a chunk, in place of any that it has there.
    pub fn chunk(&mut self, chunk: &ChunkData) {
        let (version, air) = (self.version(), Section::uniform(BlockState::AIR));
        let blocks = &version.tables().blocks;
        let sections = Vec::from_iter(chunk.height.sections().enumerate().map(|(index, y)| {
            let section = chunk.sections.get(index).copied().unwrap_or(&air);
            let palette = section.palette().iter().map(|&state| blocks.get(state)).collect();
            Translated { y, section, palette }
        }));
        let mut data = Writer::new(version);
        for (index, section) in sections.iter().enumerate() {
            data.blocks(section).biomes(chunk.biomes.get(index).unwrap_or(&["plains"; 64]));
        }
        self.play("level_chunk_with_light", |w| {
            w.int(chunk.pos.x).int(chunk.pos.z).heightmaps(&sections).prefixed(&data.bytes);
            w.block_entities(chunk, &sections).light(chunk.light)
        });
    }

    /// Changes a chunk's light.
    pub fn light(&mut self, pos: ChunkPos, light: ChunkLight) {
        self.play("light_update", |w| w.var_int(pos.x).var_int(pos.z).light(light));
    }

    /// Unloads a chunk from the client.
    pub fn unload_chunk(&mut self, pos: ChunkPos) {
        self.play("forget_level_chunk", |w| w.int(pos.z).int(pos.x));
    }
}

/// A section with its palette as the client knows it.
struct Translated<'a> {
    y: i32,
    section: &'a Section,
    palette: Vec<Shown>,
}

impl Translated<'_> {
    fn index(&self, cell: usize) -> usize {
        self.section.cells().map_or(0, |cells| cells[cell].into())
    }

    fn count(&self, test: impl Fn(&Shown) -> bool) -> i16 {
        let passes: Vec<i16> = self.palette.iter().map(|state| test(state).into()).collect();
        match self.section.cells().filter(|_| passes.contains(&0) && passes.contains(&1)) {
            Some(cells) => cells.iter().map(|&index| passes[usize::from(index)]).sum(),
            None => passes[0] * SECTION_VOLUME as i16,
        }
    }
}

impl Writer {
    fn blocks(&mut self, section: &Translated) -> &mut Self {
        self.short(section.count(|it| !it.is_air)).short(section.count(|it| it.has_fluid));
        let ids: Vec<u16> = section.palette.iter().map(|state| state.id).collect();
        let cells = section.section.cells().map_or(&[][..], |cells| cells);
        self.paletted(&ids, cells, [4, 8, self.version.tables().blocks.direct_bits])
    }

    fn biomes(&mut self, names: &[&str; 64]) -> &mut Self {
        let registry = self.version.registry("worldgen/biome");
        let (mut palette, mut cells) = (Vec::new(), Vec::with_capacity(64));
        for run in names.chunk_by(|a, b| a == b) {
            let renamed = || registry.id(newest_biome(run[0]));
            let id = registry.id(run[0]).or_else(renamed).or_else(|| registry.id("plains"));
            let id = id.unwrap_or(0) as u16;
            let index = palette.iter().position(|&known| known == id).unwrap_or(palette.len());
            if index == palette.len() {
                palette.push(id);
            }
            cells.extend(run.iter().map(|_| index as u16));
        }
        self.paletted(&palette, &cells, [1, 3, bits_for(registry.entries.len())])
    }

    /// Cells take between `least` and `most` bits with a palette, and `direct` without one.
    fn paletted(
        &mut self,
        ids: &[u16],
        cells: &[u16],
        [least, most, direct]: [usize; 3],
    ) -> &mut Self {
        let bits = bits_for(ids.len()).max(least);
        if let [id] = *ids {
            self.byte(0).var_int(id.into())
        } else if bits <= most {
            self.byte(bits as u8).list(ids, |w, &id| w.var_int(id.into()));
            self.longs(&pack_longs(bits, cells))
        } else {
            let cells: Vec<u16> = cells.iter().map(|&index| ids[usize::from(index)]).collect();
            self.byte(direct as u8).longs(&pack_longs(direct, &cells))
        }
    }

    /// Heightmaps are computed from the blocks that the client is sent, which may be substitutes.
    fn heightmaps(&mut self, sections: &[Translated]) -> &mut Self {
        let stops = |it: &Shown| {
            let beneath_leaves = it.blocks_motion && (it.has_fluid || !it.is_leaves);
            u8::from(!it.is_air) | u8::from(it.blocks_motion) << 1 | u8::from(beneath_leaves) << 2
        };
        let maps = column_tops::<3>(sections.iter().enumerate().rev().map(|(index, it)| {
            (index as u16 * 16, it.section, it.palette.iter().map(stops).collect())
        }));
        let bits = bits_for(sections.len() * 16 + 1);
        self.list(HEIGHTMAPS.iter().zip(&maps), |w, (&id, heights)| {
            let longs = pack_longs(bits, heights);
            w.var_int(id).count(longs.len()).longs(&longs)
        })
    }

    fn block_entities(&mut self, chunk: &ChunkData, sections: &[Translated]) -> &mut Self {
        let (mut entries, mut count) = (Writer::new(self.version), 0);
        let has_any = |it: &&Translated| it.palette.iter().any(|it| it.block_entity.is_some());
        for section in sections.iter().filter(has_any) {
            for cell in 0..SECTION_VOLUME {
                let state = &section.palette[section.index(cell)];
                let Some(kind) = state.block_entity else { continue };
                let pos = chunk.pos.section(section.y).block(cell);
                entries
                    .byte((pos.x << 4 | pos.z & 15) as u8)
                    .short(pos.y as i16)
                    .var_int(kind.into());
                let start = entries.bytes.len();
                let data = chunk.block_entities.get(&pos).map(|saved| visible(state.shown, saved));
                let data = data.filter(|data| !data.is_empty());
                if data.is_none_or(|data| entries.nbt(&data).bytes.len() > BLOCK_ENTITY_BUDGET) {
                    entries.bytes.truncate(start);
                    entries.byte(0);
                }
                count += 1;
            }
        }
        self.count(count).raw(&entries.bytes)
    }

    fn light(&mut self, ChunkLight { sky, block }: ChunkLight) -> &mut Self {
        let has_levels = |light: &Light| levels(light).is_some();
        self.mask(sky, has_levels).mask(block, has_levels);
        self.mask(sky, |light| *light == Light::Dark).mask(block, |light| *light == Light::Dark);
        [sky, block].into_iter().fold(self, |w, sections| {
            w.list(Vec::from_iter(sections.iter().filter_map(levels)), Writer::prefixed)
        })
    }

    /// Java's `BitSet`, without trailing zeros: in longs, and from 26.3 in bytes.
    fn mask(&mut self, sections: &[Light], test: impl Fn(&Light) -> bool) -> &mut Self {
        let width = if self.version >= Version::V26_3 { 8 } else { 64 };
        let used = sections.iter().rposition(&test).map_or(0, |last| last + 1);
        self.list(sections[..used].chunks(width), |w, sections| {
            let word = sections.iter().rev().fold(0, |word, it| word << 1 | u64::from(test(it)));
            w.raw(&word.to_be_bytes()[8 - width / 8..])
        })
    }
}

fn levels<'a>(light: &Light<'a>) -> Option<&'a [u8]> {
    match *light {
        Light::Unchanged | Light::Dark => None,
        Light::Full => Some(&[0xff; 2048]),
        Light::Levels(levels) => Some(levels),
    }
}

/// The number of bits needed for this many distinct values.
fn bits_for(values: usize) -> usize {
    values.next_power_of_two().ilog2() as usize
}
