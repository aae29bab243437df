//! Tools that fit a building into a landscape.
//!
//! Each reads a [`View`], and so works on a world, a dry run, an edit in progress or a schematic.
//! Searches see through vegetation and decoration, and no plan replaces bedrock.
//!
//! ```
//! use chunkwright::terrain::{self, Footprint, Mode, Tolerance};
//! # use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! # let world = NewWorld::hills().radius(2).create(folder.path())?;
//!
//! let reply = world.session("console")?.edit("seat a house", |edit| {
//!     let land = edit.view()?;
//!     let found = terrain::level(&land, [4, 200, 4], [9, 9], Tolerance::Max, Mode::UnderAir)?;
//!     let [_, y, _] = found.ok_or(Error::new("there is no ground here"))?;
//!     let plot = Footprint::new([0, y + 1, 0], [9, 9], 1)?;
//!     edit.write(&terrain::settle(&land, &plot, 6, 7)?)
//! })?;
//! # assert!(reply.changed > Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use chunkwright_geom::{BlockPos, Seed};
use chunkwright_terrain as terrain;
use chunkwright_world as world;

use crate::{Block, Error, Plan, Position, Result, View, checked, on_own_pool};

/// The surface block in a column, as `//ground` finds it: upward from inside the material, and
/// otherwise downward.
pub fn ground(view: &View<'_>, from: Position, mode: Mode) -> Result<Option<Position>> {
    let from = checked(from)?;
    Ok(view.read(|view| terrain::ground(view, from, mode.inner()))?.map(BlockPos::to_array))
}

/// A balanced surface height for a footprint of `size` (x, z) around `centre`, as `//level` finds
/// it. There is none where the ground is missing or too uneven.
pub fn level(
    view: &View<'_>,
    centre: Position,
    size: [u16; 2],
    tolerance: Tolerance,
    mode: Mode,
) -> Result<Option<Position>> {
    let centre = checked(centre)?;
    let found =
        view.read(|view| terrain::level(view, centre, size, tolerance.inner(), mode.inner()))?;
    Ok(found.ok().map(BlockPos::to_array))
}

/// Plans the baseplate of `//foundation`, solid for `depth` layers beneath the footprint.
pub fn foundation(
    view: &View<'_>,
    Footprint(footprint): &Footprint,
    depth: u16,
    materials: &Materials,
    seed: u64,
) -> Result<Plan> {
    let (depth, materials, seed) = (depth.into(), &materials.states(), Seed::new(seed));
    plan(view, |land| terrain::foundation(land, footprint, depth, materials, seed, view.progress()))
}

/// Plans the cut of `//clearance`, `height` layers high. A tree that it touches goes whole.
pub fn clearance(
    view: &View<'_>,
    Footprint(footprint): &Footprint,
    height: u16,
    materials: &Materials,
    seed: u64,
) -> Result<Plan> {
    let (height, materials, seed) = (height.into(), &materials.states(), Seed::new(seed));
    plan(view, |land| terrain::clearance(land, footprint, height, materials, seed, view.progress()))
}

/// Plans a clearance and a foundation that suit the ground, as `//paste --settle` does for a
/// building that is `height` layers high.
pub fn settle(
    view: &View<'_>,
    Footprint(footprint): &Footprint,
    height: u16,
    seed: u64,
) -> Result<Plan> {
    plan(view, |land| {
        terrain::settle(land, footprint, height.into(), 0, Seed::new(seed), view.progress())
    })
}

fn plan(
    view: &View<'_>,
    tool: impl FnOnce(&dyn world::View) -> world::Result<terrain::Plan> + Send,
) -> Result<Plan> {
    on_own_pool(|| view.read(tool)).map(Plan)
}

/// Which surface to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The top of the ground, unless it is under liquid.
    #[default]
    Solid,
    /// The top of the ground or of a liquid.
    UnderAir,
    /// The top of a liquid, unless the surface is dry ground.
    Liquid,
    /// The ground beneath a liquid, unless it is dry.
    UnderWater,
}

impl Mode {
    fn inner(self) -> terrain::Mode {
        match self {
            Self::Solid => terrain::Mode::Solid,
            Self::UnderAir => terrain::Mode::UnderAir,
            Self::Liquid => terrain::Mode::Liquid,
            Self::UnderWater => terrain::Mode::UnderWater,
        }
    }
}

/// How [`level`] chooses among its five samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tolerance {
    /// Their median, provided that four of them lie within this many blocks of each other.
    /// `//level` takes 8.
    Within(u32),
    /// The lowest.
    Min,
    /// The highest.
    Max,
}

impl Tolerance {
    fn inner(self) -> terrain::Tolerance {
        match self {
            Self::Within(blocks) => terrain::Tolerance::Within(blocks),
            Self::Min => terrain::Tolerance::Min,
            Self::Max => terrain::Tolerance::Max,
        }
    }
}

/// The lowest layer of a building.
#[derive(Clone, Copy, Debug)]
pub struct Footprint(terrain::Footprint);

impl Footprint {
    /// The rectangle of `size` (x, z) from its lowest corner, with its corners rounded by this many
    /// blocks. A side is at most 512.
    pub fn new(corner: Position, size: [u16; 2], corners: u16) -> Result<Self> {
        let footprint =
            terrain::Footprint::new(checked(corner)?, size.map(u32::from), corners.into());
        footprint.map(Self).map_err(Error::of)
    }
}

/// The blocks of a foundation, and of ground that a clearance lays bare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Materials {
    /// The top layer.
    pub surface: Block,
    /// The few layers beneath it.
    pub platform: Block,
    /// All layers below those.
    pub stone: Block,
    /// What lies on the surface, such as snow.
    pub dust: Option<Block>,
}

impl Materials {
    /// The materials that match the ground in a column, such as sand on sandstone in a desert. It
    /// has no dust.
    pub fn suiting(view: &View<'_>, column: Position) -> Result<Self> {
        let column = checked(column)?;
        let found = view.read(|view| terrain::Materials::suiting(view, column))?;
        let [surface, platform, stone] = [found.surface, found.platform, found.stone].map(Block);
        Ok(Self { surface, platform, stone, dust: None })
    }

    fn states(&self) -> terrain::Materials {
        let [surface, platform, stone] = [self.surface, self.platform, self.stone].map(|it| it.0);
        terrain::Materials { surface, platform, stone, dust: self.dust.map(|it| it.0) }
    }
}
