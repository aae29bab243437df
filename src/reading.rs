//! Reading a whole box of a session's dimension.

use chunkwright_blocks::Biome;
use chunkwright_chunk::entity::block_of;
use chunkwright_chunk::{Chunk, Section};
use chunkwright_convert::{Converter, Losses};
use chunkwright_edit::{self as edit, BlockIterator, isolated};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, SECTION_VOLUME};
use chunkwright_world::{self as world, ChunkCache};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::grid::{SectionValues, check_volume};
use crate::{Block, Error, Grid, Nbt, Position, Result, Session, checked};

/// Each of these takes two opposite corners, both of which are inside. It runs on all threads, and
/// the session's [`progress`](Self::progress) can cancel it.
impl Session<'_> {
    /// The blocks of a box. A position outside the height, or in a chunk that is missing, unfinished
    /// or damaged, holds `structure_void`.
    pub fn blocks(&mut self, one: Position, other: Position) -> Result<Grid<Block>> {
        self.grid([one, other], Block::void(), |chunk, y| chunk.section(y).ok().map(blocks_of))
    }

    /// The biome of each block in a box, such as `minecraft:plains`. Where there is no block, it
    /// is empty.
    pub fn biomes(&mut self, one: Position, other: Position) -> Result<Grid<String>> {
        self.grid([one, other], String::new(), |chunk, y| {
            let (biomes, areas): (Vec<_>, Vec<_>) = chunk.biomes(y).ok()?.into_iter().unzip();
            let mut cells = Box::new([0; SECTION_VOLUME]);
            for (index, area) in (0..).zip(&areas).skip(1) {
                area.cells().for_each(|cell| cells[cell] = index);
            }
            Some((biomes.iter().map(Biome::to_string).collect(), Some(cells)))
        })
    }

    /// The y of the highest block of ground in each column of a box, beneath trees and water. They
    /// lie by x and then z.
    pub fn heights(&mut self, one: Position, other: Position) -> Result<Vec<Option<i32>>> {
        let bounds = Bounds::new(checked(one)?, checked(other)?);
        let [width, _, length] = bounds.size().map(|side| side as usize);
        // A height takes four times the room of an index.
        check_volume(4 * width as u128 * length as u128)?;
        let (heights, progress) = (Mutex::new(vec![None; width * length]), self.take_progress());
        let note = |top: BlockPos| {
            let BlockPos { x, z, .. } = top - bounds.min;
            heights.lock()[x as usize * length + z as usize] = Some(top.y);
        };
        let (world, dimension) = self.place();
        let visit =
            || chunkwright_terrain::visit_ground(world, dimension, &bounds.into(), &progress, note);
        isolated(visit).map_err(Error::of)?;
        Ok(heights.into_inner())
    }

    /// The block entities in a box, such as chests and signs, each with its position.
    pub fn block_entities(
        &mut self,
        one: Position,
        other: Position,
    ) -> Result<Vec<(Position, Nbt)>> {
        let version = self.place().0.version();
        self.in_each_chunk([one, other], |chunks, pos, bounds| {
            let Some(chunk) = chunks.chunk(pos)? else { return Ok(Vec::new()) };
            let converter = Converter::new(chunk.version(), version);
            let inside = chunk.block_entities().iter().filter(|(pos, _)| bounds.contains(**pos));
            let converted = inside.filter_map(|(&pos, data)| {
                let data = converter.block_entity(
                    chunk.block(pos).ok()?,
                    data.clone(),
                    &mut Losses::default(),
                );
                Some((pos.to_array(), Nbt(data?)))
            });
            Ok(converted.collect())
        })
    }

    /// The entities in a box, each with its passengers inside. Players are none of them.
    pub fn entities(&mut self, one: Position, other: Position) -> Result<Vec<Nbt>> {
        let version = self.place().0.version();
        self.in_each_chunk([one, other], |chunks, pos, bounds| {
            let mut entities = chunks.entities(pos)?;
            entities.retain(|(_, data)| block_of(data).is_some_and(|pos| bounds.contains(pos)));
            let converted =
                |(from, data)| Converter::new(from, version).entity(data, &mut Losses::default());
            Ok(entities.into_iter().filter_map(converted).map(Nbt).collect())
        })
    }

    fn grid<T: Clone + Eq + std::hash::Hash + Send + Sync>(
        &mut self,
        [one, other]: [Position; 2],
        missing: T,
        section: impl Fn(&Chunk, i32) -> Option<SectionValues<T>> + Sync,
    ) -> Result<Grid<T>> {
        let (bounds, progress) =
            (Bounds::new(checked(one)?, checked(other)?), self.take_progress());
        let (world, dimension) = self.place();
        let chunks = ChunkCache::new(world, dimension).map_err(Error::of)?;
        let column = |pos| {
            let chunk = chunks.chunk(pos)?;
            let values =
                |y| section(chunk.as_ref().filter(|it| it.height().sections().contains(&y))?, y);
            let layers = bounds.min.y >> 4..=bounds.max.y >> 4;
            Ok(layers.map(|y| values(y).unwrap_or_else(|| (vec![missing.clone()], None))).collect())
        };
        crate::on_own_pool(|| Grid::read(bounds, &progress, column))
    }

    fn in_each_chunk<T: Send>(
        &mut self,
        [one, other]: [Position; 2],
        read: impl Fn(&ChunkCache<'_>, ChunkPos, Bounds) -> world::Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let (bounds, progress) =
            (Bounds::new(checked(one)?, checked(other)?), self.take_progress());
        let ((world, dimension), selection) = (self.place(), bounds.into());
        let all = || -> edit::Result<Vec<_>> {
            let (stored, chunks) = (
                BlockIterator::new(world, dimension, &selection)?,
                ChunkCache::new(world, dimension)?,
            );
            progress.expect(stored.chunks().len());
            let found = stored
                .chunks()
                .par_iter()
                .map(|&pos| progress.step().and_then(|()| read(&chunks, pos, bounds)));
            Ok(found.collect::<world::Result<_>>()?)
        };
        Ok(isolated(all).map_err(Error::of)?.into_iter().flatten().collect())
    }
}

pub(crate) fn blocks_of(section: &Section) -> SectionValues<Block> {
    (section.palette().iter().copied().map(Block).collect(), section.cells().copied().map(Box::new))
}
