//! A chunk's biomes, read and written in its own version.
//!
//! The game keeps a biome for each column up to 1.14, and for each cube of 4x4x4 blocks after that:
//! as one array of numbers up to 1.17, then with a palette of names in each section. Callers see
//! none of that, since each biome comes with a mask of the blocks that lie in it.

use super::layout::{BIOME_CUBES, CONTAINERS};
use super::{Chunk, ChunkMask, Unusable, outline};
use crate::Fault;
use crate::packing::{pack_padded, unpack_padded};
use chunkwright_blocks::Biome;
use chunkwright_geom::{BlockPos, SectionMask};
use chunkwright_nbt::{Compound, Kind, List, Value, compound};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::LazyLock;

/// The biome that the game assumes for a section that stores none.
const FALLBACK: &str = "minecraft:plains";

/// The blocks of each cell in a section, in the game's order.
static COLUMNS: LazyLock<Vec<SectionMask>> = LazyLock::new(|| cells(256, |block| block % 256));
static CUBES: LazyLock<Vec<SectionMask>> = LazyLock::new(|| {
    cells(64, |block| (block >> 10) << 4 | (block >> 6 & 3) << 2 | block >> 2 & 3)
});

fn cells(count: usize, cell_of: fn(usize) -> usize) -> Vec<SectionMask> {
    (0..count).map(|cell| SectionMask::from_fn(|block| cell_of(block) == cell)).collect()
}

impl Chunk {
    /// Each biome of section `y`, with the blocks that lie in it. Outside the height there is none.
    pub fn biomes(&self, y: i32) -> Result<Vec<(Biome, SectionMask)>, Fault> {
        let mut areas = Vec::<(Biome, SectionMask)>::new();
        for (biome, blocks) in self.biome_cells(y)?.into_iter().zip(self.biome_grid()) {
            match areas.iter_mut().find(|(known, _)| *known == biome) {
                Some((_, area)) => *area |= blocks,
                None => areas.push((biome, blocks.clone())),
            }
        }
        Ok(areas)
    }

    /// The biome at a position in this chunk, unless that is outside the height.
    pub fn biome(&self, pos: BlockPos) -> Result<Option<Biome>, Fault> {
        let mut areas = self.biomes(pos.y >> 4)?.into_iter();
        Ok(areas.find(|(_, area)| area.get(pos.cell())).map(|(biome, _)| biome))
    }

    /// The biome that this chunk's version stores for `biome`, or `None` if it has no equivalent.
    pub fn nearest_biome(&self, biome: Biome) -> Option<Biome> {
        match self.version < CONTAINERS {
            true => biome.id_in(self.version).map(|id| Biome::numbered(id, self.version)),
            false => biome.name_in(self.version).map(Biome::named),
        }
    }

    /// The positions, within both heights, at which `other` has another biome. What the game does
    /// to a biome when it upgrades a chunk makes no difference.
    pub fn biome_differences(&self, other: &Self) -> Result<ChunkMask, Fault> {
        let newer = if self.version > other.version { self } else { other };
        let upgraded = |biome| newer.nearest_biome(biome).unwrap_or(biome);
        let mut differences = ChunkMask::default();
        for y in self.height.sections() {
            let others = other.biomes(y)?;
            for (ours, area) in self.biomes(y)? {
                for (theirs, their_area) in &others {
                    if ours != *theirs && upgraded(ours) != upgraded(*theirs) {
                        differences.add(y, &(&area & their_area));
                    }
                }
            }
        }
        Ok(differences)
    }

    /// Whether it is from 1.15 to 1.17, which store numeric biome ids in cubes of 4x4x4 blocks.
    pub fn has_numbered_biome_cubes(&self) -> bool {
        (BIOME_CUBES..CONTAINERS).contains(&self.version)
    }

    /// Whether it is from 1.14, which stores one biome for each column.
    pub fn has_biome_columns(&self) -> bool {
        self.version < BIOME_CUBES
    }

    /// The blocks of a section whose biome is stored together with that of one of `blocks`.
    pub fn sharing_biomes_with(&self, blocks: &SectionMask) -> SectionMask {
        let cells = self.biome_grid().iter().filter(|&cell| !(cell & blocks).is_empty());
        cells.fold(SectionMask::EMPTY, |all, cell| all | cell)
    }

    fn biome_grid(&self) -> &'static [SectionMask] {
        if self.has_biome_columns() { &COLUMNS } else { &CUBES }
    }

    /// The biome of each cell of section `y`.
    fn biome_cells(&self, y: i32) -> Result<Vec<Biome>, Fault> {
        if !self.height.sections().contains(&y) {
            return Ok(Vec::new());
        }
        if self.version >= CONTAINERS {
            let (names, indices) = unpack(&self.biome_container(y)?)
                .ok_or_else(|| Fault::Damaged(format!("section {y} has unreadable biomes")))?;
            let palette: Vec<_> = names.iter().map(|name| Biome::named(name)).collect();
            return Ok(indices.iter().map(|&index| palette[usize::from(index)]).collect());
        }
        let tag = outline::find(&self.tags, &self.nbt, "Biomes");
        let tag = tag.filter(|tag| tag.kind == Kind::IntArray);
        let all = tag.map_or(&[][..], |tag| self.nbt[tag.payload + 4..tag.bytes.end].as_chunks().0);
        let ids = all.get(self.numbered_cells(y));
        let ids = ids.ok_or_else(|| Fault::damaged("its biomes are missing"))?;
        let mut known = BTreeMap::new();
        let biome = |id| *known.entry(id).or_insert_with(|| Biome::numbered(id, self.version));
        Ok(ids.iter().map(|&id| i32::from_be_bytes(id)).map(biome).collect())
    }

    /// Where the cells of section `y` lie in the array of numbers.
    fn numbered_cells(&self, y: i32) -> Range<usize> {
        let first = (y - self.height.sections().start()) as usize * CUBES.len();
        if self.version < BIOME_CUBES { 0..COLUMNS.len() } else { first..first + CUBES.len() }
    }

    fn biome_container(&self, y: i32) -> Result<Compound, Fault> {
        let tag =
            self.stored(y).and_then(|it| outline::find(&it.outline.tags, &self.nbt, "biomes"));
        Ok(match tag.map(|tag| tag.value(&self.nbt)).transpose()? {
            Some(Value::Compound(container)) => container,
            _ => compound! { "palette" => List::from_iter([Value::from(FALLBACK)]) },
        })
    }
}

/// The biomes that a [`ChunkWriter`](super::ChunkWriter) has been given.
#[derive(Debug, Default)]
pub(super) struct BiomeWriter {
    /// The old and the new cells of each section. Columns all count as section 0.
    sections: BTreeMap<i32, [Vec<Biome>; 2]>,
}

/// Changed biomes, as the chunk stores them.
#[derive(Debug, Default)]
pub(super) struct NewBiomes {
    /// Up to 1.17, the chunk's `Biomes`.
    pub(super) numbers: Option<Value>,
    /// From 1.18, the `biomes` of sections.
    pub(super) containers: BTreeMap<i32, Value>,
    /// How many blocks lie in another biome.
    pub(super) blocks: u32,
}

impl BiomeWriter {
    pub(super) fn set(
        &mut self,
        chunk: &Chunk,
        y: i32,
        biome: Biome,
        mask: &SectionMask,
    ) -> Result<(), Fault> {
        if mask.is_empty() || !chunk.height.sections().contains(&y) {
            return Ok(());
        }
        let [_, new] = match self.sections.entry(if chunk.version < BIOME_CUBES { 0 } else { y }) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let old = chunk.biome_cells(y)?;
                entry.insert([old.clone(), old])
            }
        };
        let biome = chunk.nearest_biome(biome).unwrap_or(biome);
        for (cell, blocks) in new.iter_mut().zip(chunk.biome_grid()) {
            if mask.words().iter().zip(blocks.words()).any(|(ours, theirs)| ours & theirs != 0) {
                *cell = biome;
            }
        }
        Ok(())
    }

    pub(super) fn finish(self, chunk: &Chunk) -> Result<NewBiomes, Unusable> {
        let volume = if chunk.version < BIOME_CUBES { chunk.height.blocks() } else { 4 * 4 * 4 };
        let mut result = NewBiomes::default();
        for (y, [old, new]) in self.sections.into_iter().filter(|(_, [old, new])| old != new) {
            let mut changes = BTreeMap::<Biome, Vec<usize>>::new();
            for cell in (0..new.len()).filter(|&cell| old[cell] != new[cell]) {
                changes.entry(new[cell]).or_default().push(cell);
                result.blocks += volume;
            }
            if chunk.version >= CONTAINERS {
                result.containers.insert(y, renamed(chunk, y, changes)?.into());
                continue;
            }
            result.numbers = result.numbers.or_else(|| chunk.tag("Biomes"));
            let Some(Value::IntArray(numbers)) = &mut result.numbers else { continue };
            for (biome, cells) in changes {
                let id = biome.id_in(chunk.version).ok_or(Unusable::LacksBiome(biome))?;
                cells.into_iter().for_each(|cell| numbers[chunk.numbered_cells(y)][cell] = id);
            }
        }
        Ok(result)
    }
}

/// The container of section `y` with these cells changed. The others keep their spelling.
fn renamed(
    chunk: &Chunk,
    y: i32,
    changes: BTreeMap<Biome, Vec<usize>>,
) -> Result<Compound, Unusable> {
    let mut container = chunk.biome_container(y)?;
    let (old, indices) = unpack(&container).unwrap_or_default();
    let mut names: Vec<&str> = indices.iter().map(|&index| &*old[usize::from(index)]).collect();
    for (biome, cells) in changes {
        let name = biome.name_in(chunk.version).ok_or(Unusable::LacksBiome(biome))?;
        cells.into_iter().for_each(|cell| names[cell] = name);
    }
    let mut palette = names.clone();
    palette.sort_unstable();
    palette.dedup();
    container.insert("palette", palette.iter().map(|&name| Value::from(name)).collect::<List>());
    container.remove("data");
    if palette.len() > 1 {
        let index = |name| palette.partition_point(|known| known < name) as u16;
        let longs = pack_padded(bits(palette.len()), &Vec::from_iter(names.iter().map(index)));
        container
            .insert("data", Value::LongArray(longs.into_iter().map(u64::cast_signed).collect()));
    }
    Ok(container)
}

/// A container's names, and an index into them for each cell. `None` if it is damaged.
fn unpack(container: &Compound) -> Option<(Vec<String>, Vec<u16>)> {
    let names = container.list("palette")?.iter().map(|name| Some(name.as_str()?.into_owned()));
    let names = names.collect::<Option<Vec<_>>>().filter(|it| it.len() <= 1 << 15)?;
    let mut indices = vec![0; CUBES.len()];
    if let bits @ 1.. = bits(names.len()) {
        let Value::LongArray(longs) = container.get("data")? else { return None };
        if longs.len() != CUBES.len().div_ceil(64 / bits) {
            return None;
        }
        unpack_padded(bits, &Vec::from_iter(longs.iter().map(|it| it.to_be_bytes())), &mut indices);
    }
    indices.iter().all(|&index| usize::from(index) < names.len()).then_some((names, indices))
}

/// The width of a biome index. Unlike a block index, it has no minimum.
fn bits(palette: usize) -> usize {
    palette.next_power_of_two().ilog2() as usize
}
