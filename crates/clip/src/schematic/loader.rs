//! The part of reading that all formats share: dense boxes of blocks, and lists of NBT.

use super::block_entities::BlockEntityMatcher;
use super::outline::ElementSpan;
use super::palette::{NAMED_STATES, void};
use super::source::Source;
use super::{FormatResult, batches, flattening, refuse};
use crate::{BiomeCells, Clip, ClipWriter, Extra, Piece, Provenance, Role, entity};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::{Cells, Section};
use chunkwright_geom::{BlockPos, Bounds, COORDINATE_LIMIT, ChunkPos, SECTION_VOLUME};
use chunkwright_geom::{SectionMask, SectionPos, Shape};
use chunkwright_nbt::{Compound, Kind, Reader};
use chunkwright_world::Progress;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Limited because the index of a clip is held in memory.
const MAX_CHUNKS: usize = 1 << 18;
/// Limited because a paste holds all the block entities and entities of a chunk as trees.
const MAX_CHUNK_WEIGHT: u64 = 64 << 20;
/// Buffered entries are written once they take this much memory.
const MAX_BUFFERED: u64 = 32 << 20;
/// An entity further than this from a file's box is taken to be in other coordinates.
const ENTITY_DISTANCE: i32 = 256;

pub(super) type Loaded = FormatResult<(Clip, Vec<String>)>;

pub(super) struct Loader<'a> {
    pub source: &'a Source<'a>,
    /// The version of the file's NBT.
    pub version: DataVersion,
    pub warnings: Vec<String>,
    /// What the file's [stamp](super::stamp) says, or else what its reader has found out.
    pub provenance: Option<Provenance>,
    pub matcher: BlockEntityMatcher,
    progress: &'a Progress,
    writer: ClipWriter,
    weights: Mutex<FxHashMap<ChunkPos, u64>>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        source: &'a Source<'a>,
        provenance: Option<Provenance>,
        progress: &'a Progress,
    ) -> FormatResult<Self> {
        let (version, writer) = (DataVersion::NEWEST, ClipWriter::new()?);
        let (warnings, matcher, weights) = Default::default();
        Ok(Self { source, version, warnings, provenance, matcher, progress, writer, weights })
    }

    /// Adds a box of blocks. `fill` gives their indices in the order of a dense array.
    pub(super) fn blocks(
        &self,
        bounds: Bounds,
        palette: impl Fn(u16) -> Option<BlockState> + Sync,
        mut fill: impl FnMut(&mut [u16]) -> FormatResult<()>,
    ) -> FormatResult<()> {
        let mut indices = Vec::new();
        for batch in batches(bounds) {
            self.progress.check()?;
            indices.resize(batch.volume() as usize, 0);
            fill(&mut indices)?;
            let sections = Vec::from_iter(batch.sections());
            sections.into_par_iter().try_for_each_init(Renumbering::new, |renumbering, at| {
                let part = at.bounds().intersection(batch).unwrap_or(batch);
                let blocks = renumbering.section(cut(&indices, batch, part), &palette)?;
                self.section(at, blocks, part.mask(at))
            })?;
        }
        Ok(())
    }

    /// Adds these cells of a section, except for structure void.
    pub(super) fn section(
        &self,
        at: SectionPos,
        blocks: Section,
        cells: SectionMask,
    ) -> FormatResult<()> {
        let cells = cells & &blocks.matching(|state| state != void());
        self.matcher.note_blocks(at, &blocks, &cells, self.version);
        let piece = Piece { sections: vec![(at.y, blocks, cells)], ..Piece::default() };
        self.add(at.chunk(), piece)
    }

    /// Adds the biomes of a box. `fill` gives their indices in the order of a dense array.
    pub(super) fn biomes(
        &self,
        bounds: Bounds,
        names: &FxHashMap<u16, String>,
        mut fill: impl FnMut(BlockPos, &mut [u16]) -> FormatResult<()>,
    ) -> FormatResult<()> {
        // One block stands for each cell: its lowest corner, or the nearest that is in the box.
        let Bounds { min, max } = bounds;
        let sample =
            |low: i32, high: i32, at: i32| (at + 3 >= low && at <= high).then(|| at.max(low));
        let is_sample = |low: i32, at: i32| at == low || at % 4 == 0;
        let mut row = vec![0; bounds.size()[0] as usize];
        for section_y in min.y >> 4..=max.y >> 4 {
            self.progress.check()?;
            let (bottom, top) = (min.y.max(section_y * 16), max.y.min(section_y * 16 + 15));
            let mut rows = FxHashMap::<(i32, i32), Vec<u16>>::default();
            for (y, z) in (bottom..=top).flat_map(|y| (min.z..=max.z).map(move |z| (y, z))) {
                fill(BlockPos::new(min.x, y, z), &mut row)?;
                if is_sample(min.y, y) && is_sample(min.z, z) {
                    let samples = (min.x..).zip(&row).filter(|(x, _)| is_sample(min.x, *x));
                    rows.insert((y, z), samples.map(|(_, &index)| index).collect());
                }
            }
            for chunk in bounds.chunks() {
                let cells = BiomeCells::from_fn(|corner| {
                    let at = chunk.section(section_y).origin() + corner;
                    let row =
                        rows.get(&(sample(min.y, max.y, at.y)?, sample(min.z, max.z, at.z)?))?;
                    names.get(row.get(usize::try_from((at.x >> 2) - (min.x >> 2)).ok()?)?)
                });
                self.add(chunk, Piece { biomes: vec![(section_y, cells)], ..Piece::default() })?;
            }
        }
        Ok(())
    }

    /// Adds the entries of a list. `read` makes each an [`Extra`], or gives `None` if it has no
    /// position.
    pub(super) fn extras(
        &self,
        list: Option<ElementSpan>,
        mut read: impl FnMut(Compound, DataVersion) -> FormatResult<Option<Extra>>,
    ) -> FormatResult<()> {
        self.stored_extras(list, |entry| read(Reader::new(entry).compound()?, self.version))
    }

    /// The same, with each entry as it is stored.
    pub(super) fn stored_extras(
        &self,
        list: Option<ElementSpan>,
        mut read: impl FnMut(&[u8]) -> FormatResult<Option<Extra>>,
    ) -> FormatResult<()> {
        let Some(list) = list.filter(|list| list.kind == Kind::Compound) else { return Ok(()) };
        let (mut waiting, mut waiting_weight) = (BTreeMap::<ChunkPos, Piece>::new(), 0);
        self.source.each_stored(list, |entry, weight| {
            let Some(extra) = read(entry)? else { return Ok(()) };
            let (chunk, mut weights) = (extra.pos.chunk(), self.weights.lock());
            let total = weights.entry(chunk).or_default();
            *total += weight;
            if *total > MAX_CHUNK_WEIGHT {
                return refuse("the NBT of one chunk in it is past the limit of 64 MiB");
            }
            drop(weights);
            waiting_weight += extra.size() as u64 + 64;
            waiting.entry(chunk).or_default().extras.push(extra);
            if waiting_weight > MAX_BUFFERED {
                waiting_weight = 0;
                self.add_all(std::mem::take(&mut waiting))?;
            }
            Ok(())
        })?;
        self.add_all(waiting)
    }

    /// Adds a list of entities in a box. `read` gives each one's data and position.
    ///
    /// Gives the offset from the `Pos` in the data to that position, for the first entity where
    /// that is a whole number of blocks.
    pub(super) fn entities(
        &mut self,
        list: Option<ElementSpan>,
        bounds: Bounds,
        read: impl Fn(Compound) -> Option<(Compound, [f64; 3])>,
    ) -> FormatResult<Option<BlockPos>> {
        let (near, mut strays, mut offset) = (bounds.grown(ENTITY_DISTANCE), 0, None);
        self.extras(list, |entry, version| {
            let extra = read(entry).filter(|(data, _)| data.contains("id")).and_then(
                |(mut data, point)| {
                    offset = offset.or_else(|| whole_offset(entity::position(&data)?, point));
                    entity::put(&mut data, version, point);
                    Extra::entity(version, &data).filter(|it| Shape::contains(&near, it.pos))
                },
            );
            strays += u64::from(extra.is_none());
            Ok(extra)
        })?;
        if strays > 0 {
            self.warnings.push(format!("entities left out for lack of an id or a place: {strays}"));
        }
        Ok(offset)
    }

    /// Adds a list of the block entities in a box. `read` makes each stored entry an [`Extra`], or
    /// gives `None` if it has no position.
    pub(super) fn block_entities(
        &self,
        list: Option<ElementSpan>,
        bounds: Bounds,
        read: impl Fn(&[u8]) -> FormatResult<Option<Extra>>,
    ) -> FormatResult<()> {
        self.stored_extras(list, |entry| Ok(self.matcher.admit(read(entry)?, bounds)))
    }

    /// A stored block entity, at the position that `locate` gives for its `x`, `y` and `z`.
    pub(super) fn block_entity(
        &self,
        entry: &[u8],
        locate: impl Fn(BlockPos) -> BlockPos,
    ) -> FormatResult<Option<Extra>> {
        let data = Reader::new(entry).compound()?;
        let pos = chunkwright_chunk::position_of(&data).map(locate);
        Ok(pos.map(|pos| Extra::new(Role::BlockEntity, pos, self.version, &data)))
    }

    fn add(&self, chunk: ChunkPos, piece: Piece) -> FormatResult<()> {
        self.progress.check()?;
        self.writer.add(chunk, piece)?;
        self.check_chunks(0)
    }

    fn add_all(&self, pieces: BTreeMap<ChunkPos, Piece>) -> FormatResult<()> {
        pieces.into_iter().try_for_each(|(chunk, piece)| self.add(chunk, piece))
    }

    /// The box of this size, if a clip can hold it.
    pub(super) fn bounds(&self, corner: BlockPos, size: BlockPos) -> FormatResult<Bounds> {
        if size.to_array().iter().any(|&length| length < 1) {
            return refuse(format!("its size is {} by {} by {}", size.x, size.y, size.z));
        }
        let bounds = Bounds::new(corner, corner + size.offset(-1, -1, -1));
        check_place(bounds.min).and(check_place(bounds.max))?;
        let [width, _, length] = bounds.size().map(|blocks| u64::from(blocks.div_ceil(16)));
        self.check_chunks(width * length).map(|()| bounds)
    }

    fn check_chunks(&self, expected: u64) -> FormatResult<()> {
        if expected.max(self.writer.tiles() as u64) > MAX_CHUNKS as u64 {
            return refuse(format!("its size is past the limit of {MAX_CHUNKS} chunks"));
        }
        Ok(())
    }

    pub(super) fn finish(mut self, origin: BlockPos) -> Loaded {
        check_place(origin)?;
        if let orphans @ 1.. = self.matcher.orphans() {
            self.warnings.push(format!("block entities that have no block in the file: {orphans}"));
        }
        self.writer.provenance = self.provenance.unwrap_or_default();
        let mut clip = self.writer.finish(origin, self.version)?;
        // Most formats are saved with the offset from the origin, which must load again.
        for corner in clip.extent().into_iter().flat_map(|it| [it.min, it.max]) {
            check_place(corner).and(check_place(corner - origin))?;
        }
        if self.version < NAMED_STATES {
            clip = flattening::complete(&clip, self.progress)?;
        }
        Ok((clip, self.warnings))
    }
}

fn whole_offset(from: [f64; 3], to: [f64; 3]) -> Option<BlockPos> {
    let offset = [0, 1, 2].map(|axis| to[axis] - from[axis]);
    let is_whole = offset.iter().all(|part| (part - part.round()).abs() < 1e-3);
    is_whole.then(|| BlockPos::containing(offset.map(f64::round)))
}

/// Checks a position, which may be an offset as large as the whole world.
fn check_place(pos: BlockPos) -> FormatResult<()> {
    if pos.to_array().iter().any(|it| it.unsigned_abs() > 2 * COORDINATE_LIMIT as u32) {
        return refuse(format!(
            "its size or offset reaches {pos}, past the limit of twice 30,000,000"
        ));
    }
    Ok(())
}

/// The error for an array whose length does not fit a box.
pub(super) fn mismatch<T>(
    bounds: Bounds,
    key: &str,
    found: impl std::fmt::Display,
) -> FormatResult<T> {
    let [width, height, length] = bounds.size();
    refuse(format!(
        "its size of {width} by {height} by {length} does not agree with its {key}, which has {found}"
    ))
}

/// The indices of `part`, which lies in one section. Other cells repeat the first of them.
fn cut(indices: &[u16], batch: Bounds, part: Bounds) -> Box<Cells> {
    let [width, _, length] = batch.size().map(|it| it as usize);
    let start = |pos: BlockPos| {
        let [x, y, z] = (pos - batch.min).to_array().map(|it| it as usize);
        (y * length + z) * width + x
    };
    let mut cells = Box::new([indices[start(part.min)]; SECTION_VOLUME]);
    let (row, west) = (part.size()[0] as usize, BlockPos { x: part.min.x, ..part.max });
    for pos in Bounds::new(part.min, west).positions() {
        cells[pos.cell()..][..row].copy_from_slice(&indices[start(pos)..][..row]);
    }
    cells
}

/// Turns indices into a file's palette into those of a section's own.
pub(super) struct Renumbering(Box<[u16; 1 << 16]>);

impl Renumbering {
    const UNSEEN: u16 = u16::MAX;

    pub(super) fn new() -> Self {
        Self(Box::new([Self::UNSEEN; 1 << 16]))
    }

    pub(super) fn section(
        &mut self,
        mut cells: Box<Cells>,
        palette: impl Fn(u16) -> Option<BlockState>,
    ) -> FormatResult<Section> {
        let state = |index| palette(index).map_or_else(|| outside_palette(index), Ok);
        if cells.iter().fold(0, |odd, index| odd | index ^ cells[0]) == 0 {
            return state(cells[0]).map(Section::uniform);
        }
        let mut seen = Vec::new();
        for cell in cells.iter_mut() {
            let own = &mut self.0[usize::from(*cell)];
            if *own == Self::UNSEEN {
                *own = seen.len() as u16;
                seen.push(*cell);
            }
            *cell = *own;
        }
        seen.iter().for_each(|&index| self.0[usize::from(index)] = Self::UNSEEN);
        Ok(Section::new(&seen.into_iter().map(state).collect::<FormatResult<Vec<_>>>()?, cells))
    }
}

pub(super) fn outside_palette<T>(index: impl std::fmt::Display) -> FormatResult<T> {
    refuse(format!("a block has the index {index}, which is outside its palette"))
}
