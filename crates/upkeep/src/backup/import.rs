//! Copying whole chunks from another world, in place or moved.

use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_clip::relocation::ChunkMove;
use chunkwright_edit::{Replaced, Replacement, Selection, StoredChunk, Transaction};
use chunkwright_geom::{ChunkPos, ChunkSet};
use chunkwright_world::{DimensionId, Key, Problem, Progress, World};
use parking_lot::Mutex;

use super::error::{Error, Result};
use super::fit::{Target, version_of};
use super::source::SourceWorld;
use super::unusable::Unusable;
use super::uuids::{Renewals, SEPARATE_ENTITIES, uuids_in, uuids_in_use};
use crate::chunks::{Compression, mark_for_blending};

/// How many chunks away a block entity can refer to an entity. A trial spawner reaches furthest.
const REFERENCE_REACH: u32 = 3;

/// How to import.
#[derive(Clone, Debug)]
pub struct ImportOptions {
    /// The source's dimension.
    pub dimension: DimensionId,
    /// How many chunks further on each chunk lands.
    pub offset: ChunkPos,
    /// Whether chunks that exist are replaced.
    pub overwrite: bool,
    /// Whether the game is to blend new land into the imported chunks.
    pub blend: bool,
}

/// Where an import's chunks land.
#[derive(Clone, Debug, Default)]
pub struct ImportPlan {
    /// All that land in the selection.
    pub landing: ChunkSet,
    /// Those of them at which the world has a chunk.
    pub occupied: ChunkSet,
    /// Those of them that are only partly selected.
    pub partly: ChunkSet,
}

impl ImportPlan {
    /// Reads only the regions' headers, of both worlds.
    pub fn new(
        (world, dimension): (&World, &DimensionId),
        source: &SourceWorld,
        selection: &Selection,
        options: &ImportOptions,
        progress: &Progress,
    ) -> Result<Self> {
        Target::of(world, dimension)?.takes_all_of(source, &options.dimension)?;
        let area = (selection, world.height(dimension)?);
        let landing =
            source.chunks_landing_in(&options.dimension, options.offset, area, progress)?;
        let mut occupied = selection.stored_chunks(world, dimension, progress)?.all;
        occupied.intersect(&landing.all);
        Ok(Self { landing: landing.all, occupied, partly: landing.partly })
    }

    /// The chunks to write.
    pub fn chunks(&self, options: &ImportOptions) -> ChunkSet {
        let mut chunks = self.landing.clone();
        if !options.overwrite {
            chunks.subtract(&self.occupied);
        }
        chunks
    }
}

/// What an import did.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The chunks that were written, and those that the zones kept it from.
    pub replaced: Replaced,
    /// How many entities got a new UUID.
    pub renewed_uuids: u64,
    /// The source's damaged chunks, which were left out.
    pub unusable: Unusable,
}

/// Writes the source's chunks that land on `chunks`, with their entities and points of interest.
///
/// Terrain is not inflated if it stays in place and the source's `level.dat` shows that it fits,
/// unless it is to be blended or lies near an entity whose UUID is renewed.
pub fn import(
    edit: &mut Transaction<'_>,
    source: &mut SourceWorld,
    chunks: &ChunkSet,
    options: &ImportOptions,
) -> Result<Imported> {
    let imported = import_layers(edit, source, chunks, options, &ChunkSet::new())?;
    imported.unusable.check(chunks.len() - imported.unusable.count())?;
    Ok(imported)
}

/// As [`import`], but the chunks in `keeping_entities` keep the world's record of entities.
pub(super) fn import_layers(
    edit: &mut Transaction<'_>,
    source: &mut SourceWorld,
    chunks: &ChunkSet,
    options: &ImportOptions,
    keeping_entities: &ChunkSet,
) -> Result<Imported> {
    let (job, ChunkPos { x, z }) = (edit.job(), options.offset);
    let mut with_entities = edit.wholly_in_zones(chunks)?;
    source.load(&options.dimension, &with_entities.shifted(-x, -z), job.progress)?;
    with_entities.subtract(keeping_entities);

    let target = Target::of(edit.world(), job.dimension)?;
    let (from, to) = (options.dimension.as_str(), job.dimension.as_str());
    let moves = ([x, z] != [0, 0] || from != to).then_some(ChunkMove {
        offset: options.offset,
        source: from,
        target: to,
    });
    let (renewals, near_renewals) =
        renewals(edit, source, &with_entities, options, moves.is_some())?;
    let all_fit = target.takes_all_of(source, &options.dimension)?;
    let copier = Copier { source, options, target, all_fit, moves, renewals, near_renewals };

    let unusable = Mutex::new(Unusable::default());
    let replaced = edit.replace_chunks(chunks, |stored: &mut StoredChunk<'_>| -> Result<_> {
        // A server may have generated the chunk since the plan was made.
        if !options.overwrite && !matches!(stored.read(Layer::Terrain), Ok(None)) {
            return Ok(Replacement::default());
        }
        copier.replacement(stored.pos(), with_entities.contains(stored.pos())).or_else(|error| {
            let problem = error.into_problem()?;
            unusable.lock().add_theirs(problem);
            Ok(Replacement::default())
        })
    })?;
    let (renewed_uuids, unusable) = (copier.renewals.count(), unusable.into_inner());
    Ok(Imported { replaced, renewed_uuids, unusable })
}

/// New UUIDs for the entities that land in `chunks` and that the world has elsewhere, and the
/// source's chunks whose terrain may refer to those.
fn renewals(
    edit: &mut Transaction<'_>,
    source: &SourceWorld,
    chunks: &ChunkSet,
    ImportOptions { dimension, offset, .. }: &ImportOptions,
    is_moved: bool,
) -> Result<(Renewals, ChunkSet)> {
    let (world, job, origins) = (edit.world(), edit.job(), chunks.shifted(-offset.x, -offset.z));
    let uuids = |layer| uuids_in(source.world(), (dimension, layer), &origins, job.progress);
    let separate = uuids(Layer::Entities)?;
    let reads_terrain = is_moved || source.world().version() < SEPARATE_ENTITIES;
    let inline = if reads_terrain { uuids(Layer::Terrain)? } else { Vec::new() };
    if separate.is_empty() && inline.is_empty() {
        return Ok(Default::default());
    }
    let in_use = uuids_in_use(world, (job.dimension, chunks), job.progress)?;
    // A newer world still has entities in the terrain of chunks that the game has not loaded.
    // Renewing all that are moved is cheaper than inflating the whole world to look for them.
    let renews_inline = is_moved && world.version() >= SEPARATE_ENTITIES;
    let inline = inline.into_iter().filter(|(_, uuid)| renews_inline || in_use.contains(uuid));
    let separate = separate.into_iter().filter(|(_, uuid)| in_use.contains(uuid));
    let (places, doubled): (ChunkSet, Vec<_>) = separate.chain(inline).unzip();
    let renewals = Renewals::draw(doubled.into_iter(), &in_use, edit.draw_seed());
    Ok((renewals, places.grown(REFERENCE_REACH)?))
}

/// Makes this world's records from the source's.
struct Copier<'a> {
    source: &'a SourceWorld,
    options: &'a ImportOptions,
    target: Target,
    /// Whether records need no check.
    all_fit: bool,
    moves: Option<ChunkMove<'a>>,
    renewals: Renewals,
    near_renewals: ChunkSet,
}

impl Copier<'_> {
    fn replacement(&self, pos: ChunkPos, with_entities: bool) -> Result<Replacement> {
        let ImportOptions { dimension, offset, .. } = self.options;
        let key = Key::terrain(dimension, pos.offset(-offset.x, -offset.z));
        let Some(terrain) = self.record(&key)? else { return Ok(Replacement::default()) };
        // The game finds points of interest anew where they are missing.
        let points = self.record(&key.in_layer(Layer::Poi));
        let points = points.or_else(|error| error.into_problem().map(|_| None))?;
        if !with_entities {
            return Ok(Replacement::default()
                .with(Layer::Terrain, Some(terrain))
                .with(Layer::Poi, points));
        }
        Ok(Replacement::whole(terrain, self.record(&key.in_layer(Layer::Entities))?, points))
    }

    fn record(&self, key: &Key) -> Result<Option<Record>> {
        let Some(record) = self.source.read(key)? else { return Ok(None) };
        let blends = self.options.blend && key.layer == Layer::Terrain;
        let may_refer = match key.layer {
            Layer::Terrain => self.near_renewals.contains(key.chunk),
            Layer::Entities => self.renewals.count() > 0,
            Layer::Poi | Layer::Notes => false,
        };
        if self.all_fit && self.moves.is_none() && !blends && !may_refer {
            return Ok(Some(record));
        }
        let mut root = self.target.open(key, &record)?;
        let mut is_changed = may_refer && self.renewals.apply(&mut root);
        if let Some(moves) = &self.moves {
            if key.layer == Layer::Terrain {
                let unmovable = |fault| Error::Unmovable(Problem { key: key.clone(), fault });
                Fault::check(version_of(&root)).map_err(unmovable)?;
            }
            moves.apply(key.layer, &mut root);
            is_changed = true;
        }
        is_changed |= blends && mark_for_blending(&mut root, self.target.height());
        // A newer game may have recompressed an old chunk in a way that this world's cannot read.
        let is_portable = self.all_fit || record.scheme() == Compression::Zlib as u8;
        Ok(Some(if is_changed || !is_portable {
            Record::deflate(&root.to_bytes())
        } else {
            record
        }))
    }
}
