//! Making a clip.

use crate::format::{self, Entry, HEADER_SIZE, Index, IndexExtension, Part, StoredSection};
use crate::{BiomeCells, Clip, Extra, Provenance, Role, tile};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_fs::DiskFile;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, SectionMask};
use chunkwright_world::Result;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::hash::Hash;

/// Writes a [`Clip`] to a temporary file, from any number of threads.
#[derive(Debug)]
pub struct ClipWriter {
    file: DiskFile,
    tables: Mutex<Tables>,
    /// Where the clip's data comes from.
    pub provenance: Provenance,
}

/// Some of what a clip holds in one chunk's column.
#[derive(Debug, Default)]
pub struct Piece {
    /// The number of each section, its blocks, and which of them are selected.
    pub sections: Vec<(i32, Section, SectionMask)>,
    /// Block entities, ticks and entities.
    pub extras: Vec<Extra>,
    /// Biomes, by the number of their section.
    pub biomes: Vec<(i32, BiomeCells)>,
}

#[derive(Debug, Default)]
struct Tables {
    written: u64,
    bounds: Option<Bounds>,
    entity_bounds: Option<Bounds>,
    states: Numbering<BlockState>,
    masks: Numbering<SectionMask>,
    has_biomes: bool,
    tiles: BTreeMap<ChunkPos, Entry>,
}

impl ClipWriter {
    /// Starts an empty clip.
    pub fn new() -> Result<Self> {
        let (tables, provenance) = Default::default();
        Ok(Self { file: DiskFile::temporary()?, tables, provenance })
    }

    /// Adds a piece on top of any earlier ones of that chunk.
    pub fn add(
        &self,
        chunk: ChunkPos,
        Piece { mut sections, extras, biomes }: Piece,
    ) -> Result<()> {
        sections.retain(|(_, _, mask)| !mask.is_empty());
        if sections.is_empty() && extras.is_empty() && biomes.is_empty() {
            return Ok(());
        }
        let mut sheets = Vec::with_capacity(sections.len());
        for (y, blocks, mask) in &mut sections {
            // The clip's states decide which versions it can be pasted into, so unselected blocks
            // must not add any.
            if !mask.is_full() {
                blocks.overlay(&Section::uniform(BlockState::AIR), &!&*mask);
            }
            blocks.compact();
            sheets.push(StoredSection {
                y: *y,
                mask: 0,
                palette: Vec::new(),
                cells: tile::pack(blocks),
            });
        }
        let bounds = sections.iter().filter_map(|(y, _, mask)| mask.bounds(chunk.section(*y)));
        let bounds = bounds.reduce(Bounds::union);

        let mut tables = self.tables.lock();
        tables.bounds = union(tables.bounds, bounds);
        tables.has_biomes |= !biomes.is_empty();
        for (sheet, (y, blocks, mask)) in sheets.iter_mut().zip(&sections) {
            sheet.palette = blocks.palette().iter().map(|it| tables.states.number(it)).collect();
            sheet.mask = tables.select(chunk, *y, mask);
        }
        drop(tables);

        let entities = extras.iter().filter(|extra| extra.role == Role::Entity).count();
        let entity_bounds = entity_bounds(&extras);
        let blob = format::seal(&Part { sheets, extras, biomes });
        let mut tables = self.tables.lock();
        tables.entity_bounds = union(tables.entity_bounds, entity_bounds);
        let offset = HEADER_SIZE + tables.written;
        tables.written += blob.len() as u64;
        let entry = tables.tiles.entry(chunk).or_default();
        entry.parts.push((offset, blob.len() as u32));
        entry.entities += entities as u32;
        drop(tables);
        Ok(self.file.write_at(&blob, offset)?)
    }

    /// Completes the clip. `version` is that of the world or file that it comes from.
    pub fn finish(self, origin: BlockPos, version: DataVersion) -> Result<Clip> {
        let Tables { written, bounds, entity_bounds, states, masks, has_biomes, tiles } =
            self.tables.into_inner();
        let spell = |state: &BlockState| {
            let properties = state.properties().map(|(key, value)| (key.into(), value.into()));
            (state.kind().name().into(), properties.collect())
        };
        let index = Index {
            origin,
            bounds,
            version: version.0,
            vocabulary: DataVersion::NEWEST.0,
            states: states.values.iter().map(spell).collect(),
            masks: masks.values.iter().map(|mask| mask.words().to_vec()).collect(),
            has_biomes,
            tiles: tiles.into_iter().collect(),
        };
        drop(masks);
        let extension = IndexExtension { entity_bounds, provenance: self.provenance };
        format::write_index(&self.file, (&index, &extension), HEADER_SIZE + written)?;
        Clip::from_index(self.file, index, Some(extension))
    }

    /// How many chunks it has a piece of.
    pub(crate) fn tiles(&self) -> usize {
        self.tables.lock().tiles.len()
    }
}

impl Tables {
    /// Adds to the selected cells of a section, and gives the number of `mask`.
    fn select(&mut self, chunk: ChunkPos, y: i32, mask: &SectionMask) -> u32 {
        let number = self.masks.number(mask);
        let sections = &mut self.tiles.entry(chunk).or_default().sections;
        match sections.binary_search_by_key(&y, |(y, _)| *y) {
            Ok(place) => {
                let both = &self.masks.values[sections[place].1 as usize] | mask;
                sections[place].1 = self.masks.number(&both);
            }
            Err(place) => sections.insert(place, (y, number)),
        }
        number
    }
}

/// The box around the blocks that the entities among `extras` belong to.
pub(crate) fn entity_bounds(extras: &[Extra]) -> Option<Bounds> {
    let entities = extras.iter().filter(|extra| extra.role == Role::Entity);
    entities.map(|entity| Bounds::new(entity.pos, entity.pos)).reduce(Bounds::union)
}

pub(crate) fn union(one: Option<Bounds>, other: Option<Bounds>) -> Option<Bounds> {
    one.into_iter().chain(other).reduce(Bounds::union)
}

/// Numbers distinct values in the order in which they come.
#[derive(Debug, Default)]
pub(crate) struct Numbering<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub(crate) fn number(&mut self, value: &T) -> u32 {
        self.numbers.get(value).copied().unwrap_or_else(|| {
            self.numbers.insert(value.clone(), self.values.len() as u32);
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}
