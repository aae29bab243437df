//! `//fill`, `//fillr`, `//drain`, `/fixwater` and `/fixlava`.

use super::flood::{FLOOD_LIMIT, FloodCells, flood};
use super::{block, is};
use crate::{Changer, Error, Mask, Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Chunk;
use chunkwright_geom::Direction::{self, Down, East, North, South, West};
use chunkwright_geom::{BlockPos, Bounds, Ellipsoid, Mould, SectionMask, SectionPos, Shape};
use chunkwright_world::View;

/// The sphere that a flood stays in.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    centre: BlockPos,
    sphere: Ellipsoid,
    /// The layers that it stays in too.
    layers: Bounds,
}

/// Where a fill goes from the layer in which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Straight down.
    Downward,
    /// Wherever there is air, though never above that layer.
    Everywhere,
}

/// What a pool is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liquid {
    /// Water.
    Water,
    /// Lava.
    Lava,
}

/// Fills the air that is connected to the centre, in its layer and at most `depth - 1` below.
pub fn fill(
    edit: &mut Transaction<'_>,
    reach: Reach,
    depth: u32,
    spread: Spread,
    changer: &Changer,
) -> Result<()> {
    let (reach, centre) = (reach.downward(depth), reach.centre);
    // The builder may be standing in grass, which should not stop the fill.
    let seeds = Mould::from_iter(
        Direction::HORIZONTAL.map(|way| centre.step(way)).into_iter().chain([centre]),
    );
    let air = |seeds: &Mould, ways: &[_]| reach.flood(edit, seeds, ways, BlockState::is_air);
    let hole = match spread {
        Spread::Downward => air(&air(&seeds, &Direction::HORIZONTAL)?, &[Down])?,
        Spread::Everywhere => air(&seeds, &Direction::ALL)?,
    };
    edit.change(&Selection::new(hole), &Mask::Air, changer)
}

/// Removes the water and lava that are connected to the centre or a block around it. With
/// `waterlogged` the pool goes on through blocks that hold water, and they dry.
pub fn drain(edit: &mut Transaction<'_>, reach: Reach, waterlogged: bool) -> Result<()> {
    let dried = |state: BlockState| match state.with("waterlogged", "false") {
        Some(dry) if waterlogged => dry,
        _ if is(state, &["water", "lava"]) => BlockState::AIR,
        _ => state,
    };
    let pool = reach.flood(edit, &reach.start(), &Direction::ALL, |state| dried(state) != state)?;
    edit.paint(&Selection::new(pool), |canvas| {
        let mut wet = canvas.selected().sections();
        wet.try_for_each(|(y, cells)| canvas.write(y, &canvas.section(y)?.map(dried), cells))
    })
}

/// Makes a pool at or beside the centre still and level: source blocks take the place of its
/// flowing ones, and of the air beside and below it.
pub fn fix_liquid(edit: &mut Transaction<'_>, reach: Reach, liquid: Liquid) -> Result<()> {
    let source = block(if liquid == Liquid::Water { "water" } else { "lava" });
    let is_liquid = |state: BlockState| state.kind() == source.kind();
    let reach = reach.downward(u32::MAX);
    let seeds = reach.flood(edit, &reach.start(), &[], is_liquid)?;
    let ways = [North, East, South, West, Down];
    let pool = reach.flood(edit, &seeds, &ways, |state| is_liquid(state) || state.is_air())?;
    edit.change(&Selection::new(pool), &Mask::Any, &source.into())
}

impl Reach {
    /// The sphere of `//sphere`. It fails if the radius is past [`FLOOD_LIMIT`].
    pub fn new(centre: BlockPos, radius: f64) -> Result<Self> {
        if radius > f64::from(FLOOD_LIMIT) {
            return Err(Error::FloodTooWide);
        }
        let layers = Bounds::new(centre, centre).grown(FLOOD_LIMIT as i32);
        Ok(Self { centre, sphere: Ellipsoid::new(centre, [radius; 3])?, layers })
    }

    /// The blocks that pass a test and are connected to the centre by their faces, as they were
    /// before the edit.
    pub fn connected(
        &self,
        edit: &Transaction<'_>,
        passes: impl Fn(BlockState) -> bool,
    ) -> Result<Mould> {
        self.flood(edit, &Bounds::new(self.centre, self.centre), &Direction::ALL, passes)
    }

    /// Only the centre's layer and those below it, `depth` in all.
    fn downward(mut self, depth: u32) -> Self {
        self.layers.max.y = self.centre.y;
        self.layers.min.y = self.centre.y - depth.saturating_sub(1).min(FLOOD_LIMIT) as i32;
        self
    }

    /// The centre and the 26 blocks around it.
    fn start(&self) -> Bounds {
        Bounds::new(self.centre, self.centre).grown(1)
    }

    fn flood(
        &self,
        edit: &Transaction<'_>,
        seeds: &dyn Shape,
        ways: &[Direction],
        is_open: impl Fn(BlockState) -> bool,
    ) -> Result<Mould> {
        let before = edit.before()?;
        let view = before.view();
        flood(seeds, ways, edit.progress(), |section: SectionPos| {
            let within = self.sphere.mask(section) & &self.layers.mask(section);
            if within.is_empty() || !view.height().sections().contains(&section.y) {
                return Ok(FloodCells { open: SectionMask::EMPTY, spreads: false });
            }
            // What is read here must still be there when the blocks are written.
            edit.hold([section.chunk()].into_iter())?;
            let open = |chunk: &Chunk| Some(chunk.section(section.y).ok()?.matching(&is_open));
            Ok(match view.with_chunk(section.chunk(), open)?.flatten() {
                Some(open) => FloodCells { open: open & &within, spreads: true },
                None => FloodCells { open: within, spreads: false },
            })
        })
    }
}
