//! What a builder looks at.

use std::iter::successors;

use chunkwright_convert::{Converter, Losses};
use chunkwright_edit::{Block, Mask};
use chunkwright_geom::{BlockPos, Direction, Seed};
use chunkwright_world::{ChunkCache, View};

use crate::Session;
use crate::context::Context;
use crate::error::{CommandError, Result};

/// How far a builder sees.
pub(crate) const SIGHT: f64 = 300.0;

/// How far a standing player's eyes are above the feet.
const EYE_HEIGHT: f64 = 1.62;

impl Session {
    /// The blocks that the builder's view enters within `range`, the nearest first.
    pub(crate) fn line_of_sight(&self, range: f64) -> impl Iterator<Item = BlockPos> + use<> {
        let (eyes, way) = (self.eyes(), self.place.view());
        let next = move |cell: &BlockPos| {
            let mut cell = cell.to_array();
            // How far from the eyes the ray leaves this cell, across each axis.
            let exits = [0, 1, 2].map(|i| {
                let face = f64::from(cell[i]) + if way[i] > 0.0 { 1.0 } else { 0.0 };
                if way[i] == 0.0 { f64::INFINITY } else { (face - eyes[i]) / way[i] }
            });
            let axis = (1..3).fold(0, |first, i| if exits[i] < exits[first] { i } else { first });
            cell[axis] += if way[axis] > 0.0 { 1 } else { -1 };
            (exits[axis] <= range).then_some(cell.into())
        };
        successors(Some(BlockPos::containing(eyes)), next).skip(1)
    }

    /// The face by which the builder's view enters a block in their line of sight.
    pub(crate) fn face_in_sight(&self, block: BlockPos) -> Direction {
        let before = self.line_of_sight(SIGHT).take_while(|&pos| pos != block).last();
        let before = before.unwrap_or(BlockPos::containing(self.eyes()));
        Direction::ALL.into_iter().find(|&face| block.step(face) == before).unwrap_or(Direction::Up)
    }

    /// The position of the eyes. A player's is exact unless a command has moved them. Other
    /// builders stand in the middle of their block.
    fn eyes(&self) -> [f64; 3] {
        let [x, y, z] = self.place.position.to_array().map(f64::from);
        let body = self.body.as_ref().filter(|body| body.block == self.place.position);
        body.map_or([x + 0.5, y + EYE_HEIGHT, z + 0.5], |body| body.eyes)
    }
}

impl Context<'_> {
    /// A read-only view of the builder's dimension.
    pub(crate) fn surroundings(&self) -> Result<ChunkCache<'_>> {
        Ok(ChunkCache::new(self.editor.world(), &self.session.place.dimension)?)
    }

    /// The first block other than air that the builder looks at.
    pub(crate) fn block_in_sight(&self) -> Result<BlockPos> {
        self.first_in_sight(SIGHT, &Mask::Existing)?.ok_or_else(|| self.no_block_in_sight())
    }

    /// The first block within `range` that stops the builder's view.
    pub(crate) fn first_in_sight(&self, range: f64, stops: &Mask) -> Result<Option<BlockPos>> {
        let chunks = self.surroundings()?;
        let (view, mut tested) = (chunks.view(), None);
        for pos in self.session.line_of_sight(range) {
            let Some(block) = view.block(pos)? else { continue };
            let (verdict, section) = (stops.verdict(block), pos.section());
            if verdict.is_none() && tested.as_ref().is_none_or(|(last, _)| *last != section) {
                tested = Some((section, stops.cells(&chunks, section, Seed::default())?));
            }
            if verdict.or(tested.as_ref().map(|(_, cells)| cells.get(pos.cell()))) == Some(true) {
                return Ok(Some(pos));
            }
        }
        Ok(None)
    }

    pub(crate) fn no_block_in_sight(&self) -> CommandError {
        let error = CommandError::new(format!("no block is in sight within {SIGHT} blocks"));
        match self.session.body {
            Some(_) => error,
            None => error.help("turn with `//tp ~,~,~ <yaw> <pitch>`"),
        }
    }

    /// A block of the world with its block entity, as a changer would place it.
    pub(crate) fn block_at(&self, pos: BlockPos) -> Result<Block> {
        let chunks = self.surroundings()?;
        let (state, chunk) = (chunks.view().block(pos)?.zip(chunks.chunk(pos.chunk())?))
            .ok_or_else(|| CommandError::new(format!("there is no block to read at {pos}")))?;
        let converter = Converter::new(chunk.version(), self.editor.world().version());
        let data = chunk.block_entities().get(&pos).cloned();
        let data = data.and_then(|it| converter.block_entity(state, it, &mut Losses::default()));
        Ok(Block { state, data })
    }
}
