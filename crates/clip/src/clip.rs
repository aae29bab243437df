//! A clip that has been written.

use crate::format::{self, Entry, Index, IndexExtension};
use crate::tile::Tile;
use crate::writer::{entity_bounds, union};
use crate::{ClipWriter, Piece, Provenance};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_fs::DiskFile;
use chunkwright_geom::{
    BlockPos, Bounds, COORDINATE_LIMIT, ChunkPos, Height, SectionMask, SectionPos,
};
use chunkwright_world::{Error, Result, View};
use lru::LruCache;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The memory for cached tiles. A paste that is not aligned to chunks reads each tile from two rows
/// of a region, and this holds such rows for several threads.
const CACHE_BYTES: usize = 48 << 20;

/// A copied build: blocks at selected positions, what goes with them, and an origin.
///
/// Its positions are those that it was copied from. Tiles are read as they are needed, by any
/// number of threads.
pub struct Clip {
    file: DiskFile,
    origin: BlockPos,
    bounds: Option<Bounds>,
    extent: Option<Bounds>,
    provenance: Box<Provenance>,
    version: DataVersion,
    states: Vec<BlockState>,
    masks: Vec<SectionMask>,
    has_biomes: bool,
    blocks: u64,
    tiles: FxHashMap<ChunkPos, Entry>,
    /// The cached tiles, and their total size.
    open: Mutex<(LruCache<ChunkPos, Arc<Tile>>, usize)>,
}

impl Clip {
    /// Opens the file that [`write_to`](Self::write_to) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let file = DiskFile::read_only(path)?;
        let (index, extension) = format::read_index(&file)?;
        Self::from_index(file, index, extension)
    }

    pub(crate) fn from_index(
        file: DiskFile,
        index: Index,
        extension: Option<IndexExtension>,
    ) -> Result<Self> {
        let Index { origin, bounds, version, vocabulary, states, masks, has_biomes, tiles } = index;
        let IndexExtension { entity_bounds, provenance } =
            extension.map_or_else(|| extension_of_version_1(&file, &tiles), Ok)?;
        let extent = union(bounds, entity_bounds);
        let read = |(name, properties): &(String, Vec<(String, String)>)| {
            let properties: Vec<_> = properties.iter().map(|(k, v)| (&**k, &**v)).collect();
            DataVersion(vocabulary).release().read(name, &properties)
        };
        let broken = || format::damaged(&file, "its index does not add up");
        // A schematic may lie beyond the world's edge, but not nearly this far.
        let mut corners = [bounds, extent]
            .into_iter()
            .flatten()
            .flat_map(|it| [it.min, it.max])
            .flat_map(BlockPos::to_array);
        if corners.any(|along| along.unsigned_abs() > 4 * COORDINATE_LIMIT as u32) {
            return Err(broken());
        }
        let masks = masks.into_iter().map(|words| words.try_into().map(SectionMask::from_words));
        let masks: Vec<_> = masks.collect::<Result<_, _>>().map_err(|_| broken())?;
        let counts: Vec<_> = masks.iter().map(|mask| u64::from(mask.count())).collect();
        let sections = tiles.iter().flat_map(|(_, entry)| &entry.sections);
        let blocks = sections.map(|&(_, mask)| counts.get(mask as usize)).sum::<Option<u64>>();
        Ok(Self {
            blocks: blocks.ok_or_else(broken)?,
            file,
            origin,
            bounds,
            extent,
            provenance: Box::new(provenance),
            version: DataVersion(version),
            states: states.iter().map(read).collect(),
            masks,
            has_biomes,
            tiles: tiles.into_iter().collect(),
            open: Mutex::new((LruCache::unbounded(), 0)),
        })
    }

    /// Reads every tile, to find damage that [`open`](Self::open) does not see.
    pub fn verify(&self) -> Result<()> {
        self.tiles.iter().try_for_each(|(&chunk, entry)| {
            let tile = self.tile(chunk)?;
            entry.sections.iter().try_for_each(|&(y, _)| self.section(&tile, y).map(drop))
        })
    }

    /// The bytes of its file.
    pub fn file_size(&self) -> Result<u64> {
        Ok(self.file.size()?)
    }

    /// Copies its file into `target`, which is empty.
    pub fn write_to(&self, target: &DiskFile) -> Result<()> {
        const STEP: u64 = 1 << 20;
        let size = self.file.size()?;
        Ok((0..size).step_by(STEP as usize).try_for_each(|offset| {
            let mut bytes = vec![0; STEP.min(size - offset) as usize];
            self.file.read_at(&mut bytes, offset)?;
            target.write_at(&bytes, offset)
        })?)
    }

    /// A copy with `change` applied to each tile, on all threads.
    pub fn rewritten<E: From<Error> + Send>(
        &self,
        change: impl Fn(ChunkPos, &mut Piece) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        let mut writer = ClipWriter::new()?;
        writer.provenance = self.provenance().clone();
        self.tiles.par_iter().try_for_each(|(&chunk, entry)| -> Result<(), E> {
            let tile = self.tile(chunk)?;
            let (extras, biomes) = (tile.extras.clone(), Vec::from_iter(tile.biomes.clone()));
            let mut piece = Piece { sections: Vec::new(), extras, biomes };
            for &(y, mask) in &entry.sections {
                let (blocks, mask) = (self.section(&tile, y)?, &self.masks[mask as usize]);
                piece.sections.push((y, blocks.clone(), mask.clone()));
            }
            change(chunk, &mut piece)?;
            Ok(writer.add(chunk, piece)?)
        })?;
        Ok(writer.finish(self.origin, self.version)?)
    }

    /// The block that the builder stood in.
    pub fn origin(&self) -> BlockPos {
        self.origin
    }

    /// The smallest box around its blocks, unless it has none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// The smallest box around its blocks and those that its entities belong to.
    pub fn extent(&self) -> Option<Bounds> {
        self.extent
    }

    /// Where its data comes from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The version of the world or file that it came from.
    pub fn version(&self) -> DataVersion {
        self.version
    }

    /// Each state that it holds, and perhaps air.
    pub fn states(&self) -> &[BlockState] {
        &self.states
    }

    /// How many positions it holds.
    pub fn blocks(&self) -> u64 {
        self.blocks
    }

    /// How many entities it holds, without their passengers.
    pub fn entities(&self) -> u64 {
        self.tiles.values().map(|entry| u64::from(entry.entities)).sum()
    }

    /// Whether it holds any biomes.
    pub fn has_biomes(&self) -> bool {
        self.has_biomes
    }

    /// Whether a position was selected.
    pub(crate) fn holds(&self, pos: BlockPos) -> bool {
        self.mask(pos.section()).is_some_and(|mask| mask.get(pos.cell()))
    }

    /// The selected cells of a section, unless it has none.
    pub(crate) fn mask(&self, section: SectionPos) -> Option<&SectionMask> {
        let sections = &self.tiles.get(&section.chunk())?.sections;
        let place = sections.binary_search_by_key(&section.y, |(y, _)| *y).ok()?;
        Some(&self.masks[sections[place].1 as usize])
    }

    /// Its tiles in the columns of `area`. It iterates over the tiles or the area, whichever is
    /// smaller.
    pub(crate) fn tiles_in(
        &self,
        area: Bounds,
    ) -> Box<dyn Iterator<Item = (ChunkPos, &Entry)> + '_> {
        let [width, _, length] = area.size().map(|blocks| u64::from(blocks / 16));
        if width * length < self.tiles.len() as u64 {
            return Box::new(area.chunks().filter_map(|it| Some((it, self.tiles.get(&it)?))));
        }
        let (min, max) = (area.min.chunk(), area.max.chunk());
        let all = self.tiles.iter().map(|(chunk, entry)| (*chunk, entry));
        Box::new(all.filter(move |(it, _)| {
            (min.x..=max.x).contains(&it.x) && (min.z..=max.z).contains(&it.z)
        }))
    }

    pub(crate) fn tile(&self, chunk: ChunkPos) -> Result<Arc<Tile>> {
        if let Some(tile) = self.open.lock().0.get(&chunk) {
            return Ok(tile.clone());
        }
        let mut tile = Tile::default();
        for &part in self.tiles.get(&chunk).into_iter().flat_map(|entry| &entry.parts) {
            tile.add(format::read_blob(&self.file, part)?);
        }
        let tile = Arc::new(tile);
        let (open, weight) = &mut *self.open.lock();
        while *weight > CACHE_BYTES {
            *weight -= open.pop_lru().map_or(*weight, |(_, oldest)| oldest.weight);
        }
        *weight += tile.weight;
        *weight -= open.put(chunk, tile.clone()).map_or(0, |twin| twin.weight);
        Ok(tile)
    }

    /// The blocks of a section of `tile` that has a [`mask`](Self::mask).
    pub(crate) fn section<'t>(&self, tile: &'t Tile, y: i32) -> Result<&'t Section> {
        let section = tile.section(y, &self.states, &self.masks);
        section.ok_or_else(|| format::damaged(&self.file, "a tile does not agree with its index"))
    }
}

/// Version 1 does not say where its entities are, so they are read.
fn extension_of_version_1(file: &DiskFile, tiles: &[(ChunkPos, Entry)]) -> Result<IndexExtension> {
    let (with_entities, mut bounds) = (tiles.iter().filter(|(_, it)| it.entities > 0), None);
    for &part in with_entities.flat_map(|(_, entry)| &entry.parts) {
        let part: format::Part = format::read_blob(file, part)?;
        bounds = union(bounds, entity_bounds(&part.extras));
    }
    Ok(IndexExtension { entity_bounds: bounds, provenance: Provenance::default() })
}

/// Positions that were not selected hold no block.
impl View for Clip {
    fn height(&self) -> Height {
        self.bounds.map_or(Height::new(0, 0), |it| Height::new(it.min.y, it.max.y))
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        if !self.holds(pos) {
            return Ok(None);
        }
        let tile = self.tile(pos.chunk())?;
        Ok(Some(self.section(&tile, pos.y >> 4)?.get(pos.cell())))
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({} blocks in {:?})", self.blocks, self.bounds)
    }
}
