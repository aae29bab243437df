//! The meshes of a world's chunks.

use super::block::BlockTable;
use super::column::{Column, Neighbourhood};
use super::section::{Style, mesh_column};
use super::{Detail, EntityBox, SectionMesh, SignText, signs};
use crate::Look;
use chunkwright_chunk::{Chunk, Entities, Layer, Record, checksum, position_of};
use chunkwright_geom::ChunkPos;
use chunkwright_world::{DimensionId, Error, Key, Progress, Result, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// How many chunks are meshed together. Only they and their neighbours are in memory at once.
const GROUP: usize = 64;

/// A dimension as the 3D view shows it.
#[derive(Clone, Copy, Debug)]
pub struct WorldMesher<'a> {
    /// The world to show.
    pub world: &'a World,
    /// If `world` is a preview, the world without it. The blocks that differ are marked.
    pub before: Option<&'a World>,
    /// One of its dimensions.
    pub dimension: &'a DimensionId,
    /// The blocks above this layer count as air.
    pub ceiling: Option<i32>,
    /// The models and tints.
    pub look: &'a Look,
}

/// A chunk to mesh.
#[derive(Clone, Copy, Debug)]
pub struct ChunkRequest {
    /// Where it lies.
    pub pos: ChunkPos,
    /// How much of it to draw.
    pub detail: Detail,
    /// The version of the mesh that the caller already has.
    pub version: Option<u64>,
}

/// All that is drawn of a chunk. One that is missing or unfinished has nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct ChunkMesh {
    /// Where it lies.
    pub pos: ChunkPos,
    /// Stands for all that the mesh depends on.
    pub version: u64,
    /// Whether it is stored but cannot be read. Its neighbours show their faces toward it.
    pub is_damaged: bool,
    /// From the bottom up.
    pub sections: Vec<SectionMesh>,
    /// Empty for a far chunk.
    pub entities: Vec<EntityBox>,
    /// Empty for a far chunk.
    pub signs: Vec<SignText>,
}

/// What a region file has for a chunk.
#[derive(PartialEq)]
enum Stored {
    Missing,
    Damaged,
    Record(Record),
}

/// The terrain of one chunk, still compressed.
struct Source {
    stored: Stored,
    /// The same without the preview, where that differs.
    before: Option<Stored>,
    checksums: [u64; 2],
}

/// A chunk whose mesh the caller lacks.
struct Outdated {
    request: ChunkRequest,
    version: u64,
    entities: Stored,
}

impl WorldMesher<'_> {
    /// Meshes chunks on the current rayon pool, and gives them in any order. A chunk whose version
    /// is the requested one is left out, and is not inflated.
    pub fn mesh(&self, requests: &[ChunkRequest], progress: &Progress) -> Result<Vec<ChunkMesh>> {
        self.world.dimension(self.dimension)?;
        let mut requests = requests.to_vec();
        // Chunks that lie together share the work on their neighbours.
        requests.sort_by_key(|request| (request.pos.z >> 3, request.pos.x));
        let (table, mut meshes) = (BlockTable::new(self.look), Vec::new());
        for group in requests.chunks(GROUP) {
            meshes.extend(self.mesh_group(group, &table, progress)?);
        }
        Ok(meshes)
    }

    fn mesh_group(
        &self,
        requests: &[ChunkRequest],
        table: &BlockTable<'_>,
        progress: &Progress,
    ) -> Result<Vec<ChunkMesh>> {
        let read = |pos| Ok((pos, self.source(pos)?));
        let sources = with_neighbours(requests.iter()).into_par_iter().map(read);
        let sources: FxHashMap<_, _> = sources.collect::<Result<_>>()?;
        let outdated = requests.iter().filter_map(|&it| self.outdated(it, &sources).transpose());
        let outdated: Vec<_> = outdated.collect::<Result<_>>()?;

        let open = |pos| {
            progress.check()?;
            Ok((pos, self.column(pos, &sources[&pos], table)))
        };
        let columns = with_neighbours(outdated.iter().map(|it| &it.request)).into_par_iter();
        let columns: FxHashMap<_, _> = columns.map(open).collect::<Result<_>>()?;

        let mesh = |Outdated { request: ChunkRequest { pos, detail, .. }, version, entities }| {
            progress.check()?;
            let around = Neighbourhood::new(pos, self.look, |pos| columns[&pos].as_ref());
            let column = columns[&pos].as_ref();
            let chunk = column.and_then(|it| it.chunk.as_ref()).filter(|_| detail == Detail::Near);
            Ok(ChunkMesh {
                pos,
                version,
                is_damaged: column.is_none(),
                sections: self.sections(&around, detail),
                entities: chunk.map(|it| self.entities(it, &entities)).unwrap_or_default(),
                signs: chunk.map(|it| self.signs(it)).unwrap_or_default(),
            })
        };
        outdated.into_par_iter().map(mesh).collect()
    }

    /// A chunk with too many quads is drawn as a far one, with ever larger cubes for its blocks.
    fn sections(&self, around: &Neighbourhood<'_>, wanted: Detail) -> Vec<SectionMesh> {
        let mesh = |detail, cube| {
            // All of the nether lies under its roof.
            let omits_caves = detail == Detail::Far && *self.dimension != DimensionId::nether();
            mesh_column(around, Style { detail, omits_caves, scale: 1, cube })
        };
        let fits = |sections: &Vec<SectionMesh>| {
            sections.iter().map(SectionMesh::quads).sum::<usize>() <= wanted.quad_limit()
        };
        let attempts = [(wanted, 1), (Detail::Far, 2), (Detail::Far, 4), (Detail::Far, 8)];
        let mut meshes = attempts.into_iter().map(|(detail, cube)| mesh(detail, cube));
        meshes.find(fits).unwrap_or_else(|| mesh(Detail::Far, 16))
    }

    fn source(&self, pos: ChunkPos) -> Result<Source> {
        let key = Key::terrain(self.dimension, pos);
        let stored = Stored::read(self.world, &key)?;
        let before = self.before.map(|world| Stored::read(world, &key)).transpose()?;
        let before = before.filter(|before| *before != stored);
        let checksums = [stored.checksum(), before.as_ref().map_or(u64::MAX, Stored::checksum)];
        Ok(Source { stored, before, checksums })
    }

    fn outdated(
        &self,
        request: ChunkRequest,
        sources: &FxHashMap<ChunkPos, Source>,
    ) -> Result<Option<Outdated>> {
        let ChunkRequest { pos, detail, .. } = request;
        let key = Key::terrain(self.dimension, pos).in_layer(Layer::Entities);
        let entities = match detail {
            Detail::Near => Stored::read(self.world, &key)?,
            Detail::Far => Stored::Missing,
        };
        let ceiling = self.ceiling.map_or(i64::MAX, i64::from) as u64;
        let dimension = checksum(self.dimension.as_str().as_bytes());
        let settings =
            [detail as u64, ceiling, dimension, self.look.version(), entities.checksum()];
        let chunks = [pos].into_iter().chain(pos.neighbours());
        let parts = chunks.flat_map(|pos| sources[&pos].checksums).chain(settings);
        let version = checksum(&Vec::from_iter(parts.flat_map(u64::to_le_bytes)));
        Ok((request.version != Some(version)).then_some(Outdated { request, version, entities }))
    }

    /// `None` for a chunk that cannot be read.
    fn column(&self, pos: ChunkPos, source: &Source, table: &BlockTable<'_>) -> Option<Column> {
        let open = |stored: &Stored| match stored {
            Stored::Missing => Some(None),
            Stored::Damaged => None,
            Stored::Record(record) => {
                self.world.open_chunk(&Key::terrain(self.dimension, pos), Some(record)).ok()
            }
        };
        let before = source.before.as_ref().map(|before| open(before).flatten());
        let before = before.as_ref().map(Option::as_ref);
        Column::of_chunk(open(&source.stored)?, before, self.ceiling, table).ok()
    }

    /// Entities that cannot be read are left out, and the blocks are still shown.
    fn entities(&self, chunk: &Chunk, stored: &Stored) -> Vec<EntityBox> {
        let record = if let Stored::Record(record) = stored { Some(record) } else { None };
        let Ok(entities) = Entities::open(Some(chunk), record) else { return Vec::new() };
        let boxes = entities.iter().flat_map(|(version, data)| EntityBox::all_of(data, version));
        boxes.filter(|it| self.shows(it.position[1].floor() as i32)).collect()
    }

    fn signs(&self, chunk: &Chunk) -> Vec<SignText> {
        let sides = |data| {
            let pos =
                position_of(&data).filter(|at| at.chunk() == chunk.pos() && self.shows(at.y))?;
            Some(SignText::sides(pos, chunk.block(pos).ok()?, (&data, chunk.version()), self.look))
        };
        chunk
            .block_entities_where(signs::may_have_text)
            .into_iter()
            .filter_map(sides)
            .flatten()
            .collect()
    }

    fn shows(&self, y: i32) -> bool {
        self.ceiling.is_none_or(|ceiling| y <= ceiling)
    }
}

impl Stored {
    fn read(world: &World, key: &Key) -> Result<Self> {
        match world.store().read(key) {
            Err(Error::Chunk(_)) => Ok(Self::Damaged),
            record => Ok(record?.map_or(Self::Missing, Self::Record)),
        }
    }

    fn checksum(&self) -> u64 {
        match self {
            Self::Missing => 0,
            Self::Damaged => 1,
            Self::Record(record) => checksum(record.as_bytes()),
        }
    }
}

fn with_neighbours<'a>(requests: impl Iterator<Item = &'a ChunkRequest>) -> BTreeSet<ChunkPos> {
    requests.flat_map(|request| request.pos.neighbours().into_iter().chain([request.pos])).collect()
}
