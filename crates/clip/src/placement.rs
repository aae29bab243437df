//! A clip, moved and turned.

mod oblique;

use crate::relocation::{Referent, Relocation, relocate};
use crate::{BiomeCells, Clip, Extra, Role, entity, orientation};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_chunk::entity::block_of;
use chunkwright_geom::{self as geom, Axis, BlockPos, Bounds, ChunkPos, SECTION_VOLUME};
use chunkwright_geom::{SectionMask, SectionPos, Shape, Transform, Turn};
use chunkwright_nbt::Compound;
use chunkwright_world::{DimensionId, Result};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How far an entity can lie from the block that it belongs to, once both are turned.
const ENTITY_REACH: i32 = 3;

/// A clip that is turned about its origin, and has its origin at some block.
///
/// As a [`Shape`] it is the positions that get a block. Each target position is mapped back to its
/// source block, so no angle leaves holes. Clones share the clip.
#[derive(Clone, Debug)]
pub struct Placement {
    clip: Arc<Clip>,
    at: BlockPos,
    transform: Transform,
    /// How block states turn. If `is_square` is set, positions turn in the same way.
    turn: Turn,
    is_square: bool,
    /// The states that the turn changes.
    turned: Arc<FxHashMap<BlockState, BlockState>>,
    bounds: Option<Bounds>,
    /// The dimension that it lands in, if that is known.
    dimension: Option<DimensionId>,
}

impl Placement {
    /// Turns `clip` about its origin, and moves that to `at`.
    pub fn new(clip: Arc<Clip>, transform: Transform, at: BlockPos) -> Self {
        let (turn, is_square) = (transform.nearest_turn(), transform.as_turn().is_some());
        let states = clip.states().iter().filter(|_| turn != Turn::IDENTITY);
        let turned = Arc::new(states.map(|&state| (state, state.turned(turn))).collect());
        let to_origin = BlockPos::default() - clip.origin();
        let bounds = clip.bounds().map(|it| transform.bounds(it.shifted(to_origin)).shifted(at));
        Self { clip, at, transform, turn, is_square, turned, bounds, dimension: None }
    }

    /// The clip where it was copied.
    pub fn in_place(clip: Arc<Clip>) -> Self {
        let origin = clip.origin();
        Self::new(clip, Transform::IDENTITY, origin)
    }

    /// The same, moved on by an offset.
    pub fn shifted(&self, by: BlockPos) -> Self {
        Self { at: self.at + by, bounds: self.bounds.map(|it| it.shifted(by)), ..self.clone() }
    }

    /// The same, in a dimension. Stored positions that move with the clip will name that dimension.
    pub fn in_dimension(self, dimension: &DimensionId) -> Self {
        Self { dimension: Some(dimension.clone()), ..self }
    }

    /// A box around its blocks and the blocks that its entities belong to.
    pub fn extent(&self) -> Option<Bounds> {
        let from_origin = self.clip.extent()?.shifted(BlockPos::default() - self.clip.origin());
        Some(self.transform.bounds(from_origin).shifted(self.at))
    }

    /// The clip.
    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    /// Where the clip's origin lands.
    pub fn origin(&self) -> BlockPos {
        self.at
    }

    /// Each state that it places, and perhaps air.
    pub fn states(&self) -> impl Iterator<Item = BlockState> {
        self.clip.states().iter().map(|&state| self.turned(state))
    }

    /// The blocks that land in a section. Only the cells in its [`mask`](Shape::mask) have meaning.
    pub fn section(&self, target: SectionPos) -> Result<Section> {
        let mut tiles = Vec::new();
        for (section, part, _) in self.parts(target.bounds()) {
            tiles.push((self.clip.tile(section.chunk())?, section, part));
        }
        let mut parts = Vec::with_capacity(tiles.len());
        for (tile, section, part) in &tiles {
            parts.push((self.clip.section(tile, section.y)?, *part));
        }
        let Some(&(first, _)) = parts.first() else { return Ok(Section::uniform(BlockState::AIR)) };
        if parts.iter().all(|(it, _)| it.cells().is_none() && it.palette() == first.palette()) {
            return Ok(Section::uniform(self.turned(first.palette()[0])));
        }
        if !self.is_square {
            return Ok(self.oblique_section(target, parts));
        }

        // The parts' palettes are concatenated, and each cell's index is offset to match.
        let (mut palette, mut cells) = (Vec::new(), Box::new([0; SECTION_VOLUME]));
        let step = self.stride(Axis::X);
        for (blocks, part) in parts {
            let (base, length) = (palette.len() as u16, part.size()[0] as usize);
            palette.extend(blocks.palette().iter().map(|&state| self.turned(state)));
            let source = blocks.cells().unwrap_or(&[0; SECTION_VOLUME]);
            self.for_each_row(part, |from, to| {
                let row = &source[from..from + length];
                if step == 1 {
                    let targets = cells[to..to + length].iter_mut();
                    targets.zip(row).for_each(|(cell, index)| *cell = base + index);
                } else {
                    for (x, index) in (0..).zip(row) {
                        cells[to.wrapping_add_signed(x * step)] = base + index;
                    }
                }
            });
        }
        Ok(Section::new(&palette, cells))
    }

    /// The block entities and ticks that land in `area`, each with where it lands. At an odd angle
    /// one may land twice or not at all, as its block does.
    pub fn extras(&self, area: Bounds) -> Result<Vec<(BlockPos, Extra)>> {
        let (sources, mut found) = (self.sources(area), Vec::new());
        for chunk in self.chunks_in(sources, |_| true) {
            let tile = self.clip.tile(chunk)?;
            let of_blocks = tile.extras.iter().filter(|extra| extra.role != Role::Entity);
            for extra in of_blocks.filter(|extra| Bounds::contains(&sources, extra.pos)) {
                let near = self.target(extra.pos);
                let near = Bounds::new(near, near).grown(i32::from(!self.is_square));
                let near = near.intersection(area).into_iter().flat_map(Bounds::positions);
                let lands = near.filter(|&pos| self.source(pos) == extra.pos && self.contains(pos));
                found.extend(lands.map(|pos| (pos, extra.clone())));
            }
        }
        Ok(found)
    }

    /// The data of one of its block entities, moved and turned. `state` is that of its block.
    pub fn block_entity(&self, extra: &Extra, state: BlockState) -> Compound {
        let mut data = extra.data();
        relocate(&mut data, self);
        if self.turn != Turn::IDENTITY {
            orientation::block_entity::turn(&mut data, state, extra.version(), self.turn);
        }
        data
    }

    /// The chunks that entities may land in, in order.
    pub fn entity_chunks(&self) -> Result<Vec<ChunkPos>> {
        let mut chunks = std::collections::BTreeSet::new();
        for chunk in self.chunks_in(EVERYWHERE, |entities| entities > 0) {
            for extra in self.clip.tile(chunk)?.extras.iter().filter(|it| it.role == Role::Entity) {
                let home_block = self.target(extra.pos);
                chunks.extend(Bounds::new(home_block, home_block).grown(ENTITY_REACH).chunks());
            }
        }
        Ok(chunks.into_iter().collect())
    }

    /// The entities that land in a chunk, moved and turned, each with the version of its data.
    pub fn entities(&self, target: ChunkPos) -> Result<Vec<(DataVersion, Compound)>> {
        let Some(Bounds { min, max }) = self.extent() else { return Ok(Vec::new()) };
        let area = target.bounds(geom::Height::new(min.y, max.y)).grown(ENTITY_REACH);
        let (sources, mut found) = (self.sources(area), Vec::new());
        for chunk in self.chunks_in(sources, |entities| entities > 0) {
            for extra in &self.clip.tile(chunk)?.extras {
                if extra.role == Role::Entity && Bounds::contains(&sources, extra.pos) {
                    let mut data = extra.data();
                    entity::place(&mut data, extra.version(), self);
                    if block_of(&data).is_some_and(|pos| pos.chunk() == target) {
                        found.push((extra.version(), data));
                    }
                }
            }
        }
        Ok(found)
    }

    /// The biomes that land in a section. A cell takes that of the block nearest to its middle.
    pub fn biomes(&self, target: SectionPos) -> Result<BiomeCells> {
        let mask = self.mask(target);
        let tiles = self.chunks_in(self.sources(target.bounds()), |_| true).into_iter();
        let tiles = tiles.map(|chunk| Ok((chunk, self.clip.tile(chunk)?)));
        let tiles: FxHashMap<_, _> = tiles.collect::<Result<_>>()?;
        Ok(BiomeCells::from_fn(|corner| {
            let corner = target.origin() + corner;
            let cell = Bounds::new(corner, corner.offset(3, 3, 3)).positions();
            let mut blocks = [corner.offset(2, 2, 2)].into_iter().chain(cell);
            let source = self.source(blocks.find(|pos| mask.get(pos.cell()))?);
            tiles.get(&source.chunk())?.biomes.get(&(source.y >> 4))?.get(source)
        }))
    }

    pub(crate) fn transform(&self) -> Transform {
        self.transform
    }

    pub(crate) fn turn(&self) -> Turn {
        self.turn
    }

    pub(crate) fn is_turned(&self) -> bool {
        self.transform != Transform::IDENTITY
    }

    /// Where a point of the clip lands.
    pub(crate) fn target_point(&self, source: [f64; 3]) -> [f64; 3] {
        if !self.is_turned() {
            return entity::add(source, self.at - self.clip.origin());
        }
        entity::add(self.transform.point(entity::subtract(source, self.clip.origin())), self.at)
    }

    /// Where a block of the clip lands.
    pub(crate) fn target(&self, source: BlockPos) -> BlockPos {
        self.at + self.transform.target(source - self.clip.origin())
    }

    fn source(&self, target: BlockPos) -> BlockPos {
        self.clip.origin() + self.transform.source(target - self.at)
    }

    /// A box around the sources of `area`, which is exact for right angles.
    fn sources(&self, area: Bounds) -> Bounds {
        let area = area.shifted(BlockPos::default() - self.at).grown(i32::from(!self.is_square));
        self.transform.inverse().bounds(area).shifted(self.clip.origin())
    }

    fn turned(&self, state: BlockState) -> BlockState {
        self.turned.get(&state).copied().unwrap_or(state)
    }

    /// The tiles in `sources` whose count of entities passes a test, in order.
    fn chunks_in(&self, sources: Bounds, test: impl Fn(u32) -> bool) -> Vec<ChunkPos> {
        let tiles = self.clip.tiles_in(sources).filter(|(_, entry)| test(entry.entities));
        let mut chunks: Vec<_> = tiles.map(|(chunk, _)| chunk).collect();
        chunks.sort_unstable();
        chunks
    }

    /// The clip's sections that overlap `area`, each with the overlapping box and its mask.
    fn parts(&self, area: Bounds) -> impl Iterator<Item = (SectionPos, Bounds, &SectionMask)> {
        let sources = self.sources(area);
        sources.sections().filter_map(move |section| {
            Some((section, section.bounds().intersection(sources)?, self.clip.mask(section)?))
        })
    }

    /// How much a target's cell index changes when its source moves one block along an axis.
    fn stride(&self, axis: Axis) -> isize {
        let step = self.turn.direction(axis.positive()).offset();
        (step.x + step.z * 16 + step.y * 256) as isize
    }

    /// Gives the first cell of each row of a part, and the cell that this lands in.
    #[inline]
    fn for_each_row(&self, part: Bounds, mut row: impl FnMut(usize, usize)) {
        let (from, to) = (part.min.cell(), self.target(part.min).cell());
        let [_, height, length] = part.size().map(|blocks| blocks as isize);
        let (up, south) = (self.stride(Axis::Y), self.stride(Axis::Z));
        for y in 0..height {
            for z in 0..length {
                row(from + (y * 256 + z * 16) as usize, to.wrapping_add_signed(y * up + z * south));
            }
        }
    }
}

const EVERYWHERE: Bounds = Bounds::new(
    BlockPos::new(i32::MIN, i32::MIN, i32::MIN),
    BlockPos::new(i32::MAX, i32::MAX, i32::MAX),
);

impl Relocation for Placement {
    fn block(&self, stored: BlockPos, referent: Referent) -> Option<BlockPos> {
        let pos = stored + self.clip.provenance().data_offset;
        let is_inside = match referent {
            Referent::Block => self.clip.holds(pos),
            Referent::Location => Bounds::contains(&self.clip.extent()?, pos),
        };
        is_inside.then(|| self.target(pos))
    }

    fn point(&self, stored: [f64; 3]) -> Option<[f64; 3]> {
        let point = entity::add(stored, self.clip.provenance().data_offset);
        let is_inside = Bounds::contains(&self.clip.extent()?, BlockPos::containing(point));
        is_inside.then(|| self.target_point(point))
    }

    fn source_dimension(&self) -> Option<&str> {
        self.clip.provenance().dimension()
    }

    fn target_dimension(&self) -> Option<&str> {
        self.dimension.as_ref().map(DimensionId::as_str)
    }
}

impl Shape for Placement {
    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn contains(&self, pos: BlockPos) -> bool {
        self.clip.holds(self.source(pos))
    }

    fn mask(&self, target: SectionPos) -> SectionMask {
        if let Some(cuboid) = self.as_cuboid() {
            return cuboid.mask(target);
        }
        if !self.is_square {
            return self.oblique_mask(target);
        }
        let (mut cells, step) = (SectionMask::EMPTY, self.stride(Axis::X));
        for (_, part, mask) in self.parts(target.bounds()) {
            if mask.is_full() {
                cells |= &Bounds::new(self.target(part.min), self.target(part.max)).mask(target);
                continue;
            }
            self.for_each_row(part, |from, to| {
                for x in (0..part.size()[0] as usize).filter(|x| mask.get(from + x)) {
                    cells.set(to.wrapping_add_signed(x as isize * step));
                }
            });
        }
        cells
    }

    fn may_touch(&self, area: Bounds) -> bool {
        self.bounds.and_then(|bounds| bounds.intersection(area)).is_some_and(|area| {
            let sources = self.sources(area);
            let layers = sources.min.y >> 4..=sources.max.y >> 4;
            let mut tiles = self.clip.tiles_in(sources);
            tiles.any(|(_, entry)| entry.sections.iter().any(|(y, _)| layers.contains(y)))
        })
    }

    fn count_within(&self, area: Bounds) -> u128 {
        if let Some(cuboid) = self.as_cuboid() {
            return cuboid.count_within(area);
        }
        let count = |section| u128::from((self.mask(section) & &area.mask(section)).count());
        geom::sections(self, area).map(count).sum()
    }

    fn as_cuboid(&self) -> Option<Bounds> {
        self.bounds.filter(|it| self.is_square && it.volume() == self.clip.blocks().into())
    }
}
