//! Visiting the finished chunks of a search's scope, on all threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::block_of;
use chunkwright_chunk::{Chunk, Fault, Layer};
use chunkwright_edit::{Canvas, Error, Result, Selection};
use chunkwright_geom::{
    BlockPos, Bounds, COORDINATE_LIMIT, ChunkPos, ChunkSet, Height, RegionPos, SectionMask,
};
use chunkwright_nbt::{Compound, Kind, Reader};
use chunkwright_world::{self as world, DimensionId, Key, Problem, World};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::bytes::{may_be_finished, supported_version};
use super::{Scope, Search};

/// Warnings name at most this many chunks.
const NAMED_CHUNKS: usize = 8;

/// Entities may be far above or below the blocks.
const ANY_HEIGHT: Height = Height::new(-COORDINATE_LIMIT, COORDINATE_LIMIT);

/// One finished chunk of the scope.
pub(crate) struct Visit<'a> {
    world: &'a World,
    selection: Option<&'a Selection>,
    pub(super) key: &'a Key,
    pub(super) chunk: &'a Chunk,
}

/// The inflated terrain of a chunk that has not been parsed.
pub(super) struct Unparsed<'a> {
    pub(super) key: &'a Key,
    pub(super) nbt: &'a [u8],
    pub(super) version: DataVersion,
}

impl Search<'_> {
    /// Visits each chunk, and returns warnings about those that could not be read. It fails if
    /// that is all of them.
    pub(crate) fn scan(
        &self,
        visit: impl Fn(&Visit<'_>) -> Result<()> + Sync,
    ) -> Result<Vec<String>> {
        self.scan_with(|_| Ok(()), |_| true, |(), chunk| visit(chunk))
    }

    /// As [`scan`](Self::scan), with some state for each dimension. A chunk for which `may_match`
    /// is false is not parsed.
    pub(super) fn scan_with<S: Sync>(
        &self,
        prepare: impl Fn(&DimensionId) -> Result<S>,
        may_match: impl Fn(&Unparsed<'_>) -> bool + Sync,
        visit: impl Fn(&S, &Visit<'_>) -> Result<()> + Sync,
    ) -> Result<Vec<String>> {
        self.progress.check()?;
        let mut work = Vec::new();
        for dimension in self.dimensions() {
            let chunks = self.stored_chunks(dimension)?;
            self.progress.expect(chunks.len() as usize);
            work.extend((!chunks.is_empty()).then_some((dimension, chunks)));
        }
        let (unreadable, any_readable) =
            (Mutex::new(Unreadable::default()), AtomicBool::new(false));
        for (dimension, chunks) in work {
            let (world, state) = (self.world, prepare(dimension)?);
            let height = Some(world.height(dimension)?);
            let open_and_visit = |key: &Key| {
                let Some(nbt) = inflated(world, key)? else { return Ok(()) };
                // Parsing a chunk of an unsupported version gives the reason for a warning.
                let is_ruled_out = match supported_version(&nbt) {
                    Some(version) => {
                        !may_be_finished(&nbt) || !may_match(&Unparsed { key, nbt: &nbt, version })
                    }
                    None => false,
                };
                let chunk =
                    if is_ruled_out { Ok(None) } else { Chunk::from_nbt(nbt, key.chunk, height) };
                let chunk = chunk.map_err(|fault| key.problem(fault))?;
                if !any_readable.load(Relaxed) {
                    any_readable.store(true, Relaxed);
                }
                let Some(chunk) = &chunk else { return Ok(()) };
                visit(&state, &Visit { world, selection: self.selection(), key, chunk })
            };
            let one = |&chunk: &ChunkPos| {
                self.progress.step()?;
                match open_and_visit(&Key::terrain(dimension, chunk)) {
                    Err(Error::World(world::Error::Chunk(problem))) => {
                        unreadable.lock().add(problem);
                        Ok(())
                    }
                    result => result,
                }
            };
            // The nearest chunks go first, so that few hits are made only to be dropped later.
            let mut regions = Vec::from_iter(chunks.regions());
            regions.sort_by_key(|region| self.distance_to(middle_of(*region)));
            regions.into_iter().par_bridge().try_for_each(|region| {
                let mut chunks = Vec::from_iter(chunks.in_region(region));
                chunks.sort_by_key(|&chunk| self.distance_to(chunk));
                chunks.par_iter().with_max_len(16).try_for_each(one)
            })?;
        }
        unreadable.into_inner().into_warnings(any_readable.into_inner())
    }

    /// The dimensions of the scope, in the order of their hits.
    pub(super) fn dimensions(&self) -> impl Iterator<Item = &DimensionId> {
        let (first, all) = (self.first_dimension(), self.world.dimensions());
        let others = if matches!(self.scope, Scope::Everywhere { .. }) { all } else { &[] };
        [first].into_iter().chain(others.iter().map(|it| &it.id).filter(move |&id| id != first))
    }

    /// The square of the distance from the origin, in chunks.
    pub(super) fn distance_to(&self, chunk: ChunkPos) -> u64 {
        let origin = self.origin.chunk();
        let square = |a: i32, b: i32| u64::from(a.abs_diff(b)).pow(2);
        square(chunk.x, origin.x).saturating_add(square(chunk.z, origin.z))
    }

    /// The chunks that the selection may touch at any height, from the regions' headers alone.
    fn stored_chunks(&self, dimension: &DimensionId) -> Result<ChunkSet> {
        let selection = self.selection().map(|it| (it, it.bounds()));
        let may_touch = |area: Bounds| {
            selection.is_none_or(|(selection, bounds)| {
                let overlap = bounds.and_then(|it| it.intersection(area));
                overlap.is_some_and(|overlap| selection.may_touch(overlap))
            })
        };
        let (store, mut chunks) = (self.world.store(), ChunkSet::new());
        for region in store.regions(dimension, Layer::Terrain)? {
            self.progress.check()?;
            if may_touch(region.bounds(ANY_HEIGHT)) {
                let stored = store.chunks(dimension, Layer::Terrain, region)?.into_iter();
                chunks.extend(stored.map(|it| it.0).filter(|it| may_touch(it.bounds(ANY_HEIGHT))));
            }
        }
        Ok(chunks)
    }
}

/// The NBT of a record, if there is one.
pub(super) fn inflated(world: &World, key: &Key) -> world::Result<Option<Vec<u8>>> {
    let record = world.store().read(key)?;
    record.map(|record| record.inflate().map_err(|fault| key.problem(fault))).transpose()
}

fn middle_of(region: RegionPos) -> ChunkPos {
    region.chunk(0).offset(16, 16)
}

impl Visit<'_> {
    /// The cells of section `y` that lie in the scope.
    pub(super) fn selected(&self, y: i32) -> SectionMask {
        self.selection.map_or(SectionMask::FULL, |it| it.mask(self.key.chunk.section(y)))
    }

    /// Whether a block lies in the scope.
    pub(super) fn holds(&self, pos: BlockPos) -> bool {
        self.selection.is_none_or(|selection| selection.contains(pos))
    }

    /// Names this chunk in the error of something that was read from it.
    pub(super) fn checked<T>(&self, result: Result<T, Fault>) -> Result<T> {
        Ok(result.map_err(|fault| self.key.problem(fault))?)
    }

    /// The chunk's entities that lie in the scope and whose stored bytes pass `test`, each with its
    /// passengers inside and with its version.
    pub(crate) fn entities(
        &self,
        test: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<(DataVersion, Compound)>> {
        let inline = self.chunk.inline_entities_where(&test).into_iter();
        let mut all = Vec::from_iter(inline.map(|entity| (self.chunk.version(), entity)));
        let key = self.key.in_layer(Layer::Entities);
        if let Some(nbt) = inflated(self.world, &key)? {
            let stored = stored_entities(&nbt, &test);
            let (version, entities) = stored.map_err(|fault| key.problem(fault))?;
            all.extend(entities.into_iter().map(|entity| (version, entity)));
        }
        all.retain(|(_, entity)| holds_entity(self.selection, self.chunk, entity));
        Ok(all)
    }

    /// The block of this chunk that is nearest to one of its entities.
    pub(crate) fn anchor(&self, entity: &Compound) -> BlockPos {
        Canvas::entity_anchor(entity, self.key.chunk, self.chunk.height())
    }

    /// The block that an entity is in. A passenger is found at its vehicle's.
    pub(super) fn position_of(&self, entity: &Compound) -> BlockPos {
        block_of(entity).unwrap_or_else(|| self.anchor(entity))
    }
}

/// Whether a selection holds one of a chunk's entities. No selection holds every entity.
pub(crate) fn holds_entity(
    selection: Option<&Selection>,
    chunk: &Chunk,
    entity: &Compound,
) -> bool {
    selection.is_none_or(|selection| {
        let anchor = Canvas::entity_anchor(entity, chunk.pos(), chunk.height());
        // An entity that is stored in the wrong chunk counts as being in that chunk.
        let y = block_of(entity).map_or(anchor.y, |at| at.y);
        selection.holds_entity_at(BlockPos { y, ..anchor }, chunk.height())
    })
}

/// The version of a record of the `entities` layer, and its entities whose bytes pass `test`.
fn stored_entities(
    nbt: &[u8],
    test: impl Fn(&[u8]) -> bool,
) -> Result<(DataVersion, Vec<Compound>), Fault> {
    let (mut reader, mut version, mut entities) = (Reader::new(nbt), None, Vec::new());
    reader.root()?;
    while let Some((kind, key)) = reader.field()? {
        match (kind, key) {
            (_, b"DataVersion") => version = reader.integer(kind)?,
            (Kind::List, b"Entities") => entities = reader.compounds_where(&test)?,
            (_, b"Entities") => return Err(Fault::damaged("its entities are not a list")),
            _ => reader.skip(kind)?,
        }
    }
    let version = version.and_then(|it| it.try_into().ok()).map(DataVersion);
    Ok((Fault::check(version)?, entities))
}

/// The chunks that could not be read: the first few in the order on disk, and how many in all.
#[derive(Default)]
struct Unreadable {
    named: BTreeMap<Key, Problem>,
    count: usize,
}

impl Unreadable {
    fn add(&mut self, problem: Problem) {
        self.count += 1;
        self.named.insert(problem.key.clone(), problem);
        if self.named.len() > NAMED_CHUNKS {
            self.named.pop_last();
        }
    }

    fn into_warnings(mut self, any_readable: bool) -> Result<Vec<String>> {
        if !any_readable && let Some((_, first)) = self.named.pop_first() {
            return Err(world::Error::from(first).into());
        }
        let mut warnings = Vec::from_iter(self.named.values().map(Problem::to_string));
        if let more @ 1.. = self.count - self.named.len() {
            warnings.push(format!("and {more} more such chunks; `chunkwright check` lists them"));
        }
        Ok(warnings)
    }
}
