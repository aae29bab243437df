//! The land of a world that Chunkwright made, which can grow by a chunk at any time.

use std::fmt;
use std::path::PathBuf;

use chunkwright_blocks::Biome;
use chunkwright_chunk::{ChunkWriter, Fault, Record};
use chunkwright_edit::{PlotGrid, Zones};
use chunkwright_fs::{Disk, Error as FileError};
use chunkwright_geom::{BlockPos, ChunkPos, SectionMask, Seed};
use chunkwright_world::folder::Generator;
use chunkwright_world::{Key, Result, World};
use serde::{Deserialize, Serialize};

use crate::flat::{self, FlatLand};
use crate::hills::Hills;
use crate::plots;
use crate::sites::{self, SiteError, SiteList};

/// The format version of `terrain.toml`. It is also the generator's version: chunks from two
/// versions need not match.
const VERSION: u32 = 1;

/// The overworld that a terrain and a seed give. Each chunk depends on nothing but those and its
/// position, so chunks fit together in whatever order, and on whatever platform, they are made.
pub struct Landscape {
    settings: Settings,
    land: Land,
    sites: SiteList,
    /// The grid whose roads cross flat land.
    pub plots: Option<PlotGrid>,
}

/// A kind of land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Terrain {
    /// Hills, rivers, beaches and woods in several biomes, with the sea at y = 62.
    Hills,
    /// The game's default superflat, with grass at y = -61.
    Flat,
    /// Nothing but the small stone platform of the game's void preset.
    Void,
}

enum Land {
    Hills(Box<Hills>),
    FlatLand(FlatLand),
}

/// What `terrain.toml` holds.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
struct Settings {
    version: u32,
    terrain: Terrain,
    seed: i64,
}

impl Landscape {
    /// The landscape of this terrain and seed.
    pub fn new(terrain: Terrain, seed: Seed) -> Self {
        let land = match terrain {
            Terrain::Hills => Land::Hills(Hills::new(seed).into()),
            Terrain::Flat => Land::FlatLand(FlatLand::superflat()),
            Terrain::Void => Land::FlatLand(FlatLand::platform()),
        };
        let settings = Settings { version: VERSION, terrain, seed: seed.0.cast_signed() };
        Self { settings, land, sites: SiteList::default(), plots: None }
    }

    /// The landscape that a world was made with, and the sites and plots that it has now. A world
    /// that the game made has none, and must not be given chunks.
    pub fn of(world: &World) -> Result<Option<Self>, LandscapeError> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u32,
        }
        let path = file(world);
        let Some(text) = Disk::read_text(&path)? else { return Ok(None) };
        let damaged = |cause: toml::de::Error| FileError::damaged(&path, cause.message());
        if toml::from_str::<AnyVersion>(&text).map_err(damaged)?.version > VERSION {
            return Err(LandscapeError::TooNew(path));
        }
        let Settings { terrain, seed, .. } = toml::from_str(&text).map_err(damaged)?;
        let bare = Self::new(terrain, Seed::new(seed.cast_unsigned()));
        let plots = Zones::open(world).map_err(Box::new)?.plots();
        Ok(Some(Self { sites: SiteList::of(world)?, plots, ..bare }))
    }

    /// Generates one chunk with its sites for the overworld of `world`. The first record is its
    /// terrain. The caller must store all of them at once.
    pub fn chunk(&self, world: &World, pos: ChunkPos) -> Result<Vec<(Key, Record)>> {
        sites::grow(world, &self.sites, pos, |writer| self.generate(writer))
    }

    /// Its kind of land.
    pub fn terrain(&self) -> Terrain {
        self.settings.terrain
    }

    /// Where players first appear: on dry ground, under the open sky.
    pub fn spawn(&self) -> BlockPos {
        match (&self.land, self.settings.terrain) {
            (Land::Hills(hills), _) => hills.spawn(),
            (_, Terrain::Void) => flat::PLATFORM_SPAWN,
            _ => flat::SUPERFLAT_SPAWN,
        }
    }

    /// Fills a chunk of air with the bare land. Every new chunk passes through here.
    pub(crate) fn generate(&self, writer: &mut ChunkWriter<'_>) -> Result<(), Fault> {
        if self.settings.terrain == Terrain::Void {
            let (void, mut sections) =
                (Biome::named("the_void"), writer.chunk().height().sections());
            sections.try_for_each(|y| writer.set_biome(y, void, &SectionMask::FULL))?;
        }
        match &self.land {
            Land::Hills(hills) => hills.generate(writer),
            Land::FlatLand(boxes) => {
                boxes.generate(writer)?;
                self.plots.map_or(Ok(()), |grid| plots::generate(grid, writer))
            }
        }
    }

    /// The generator that the game uses for chunks that it adds itself.
    pub(crate) fn surroundings(&self) -> Generator {
        match self.settings.terrain {
            Terrain::Hills => Generator::Sea,
            Terrain::Flat => Generator::Flat,
            Terrain::Void => Generator::Void,
        }
    }

    /// Writes the file that [`Landscape::of`] reads.
    pub(crate) fn record(&self, world: &World) -> Result<()> {
        if self.plots.is_some() {
            Zones::create(world, self.plots)?;
        }
        let text = toml::to_string(&self.settings).expect("two numbers and a name are valid TOML");
        Ok(Disk::default().replace(&file(world), text.as_bytes())?)
    }
}

impl fmt::Debug for Landscape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Landscape").field(&self.settings).finish()
    }
}

/// Why a world's landscape cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LandscapeError {
    /// Its file cannot be read, or is damaged.
    #[error(transparent)]
    File(#[from] FileError),
    /// Its list of sites, or one of the sites, has an error.
    #[error(transparent)]
    Sites(#[from] SiteError),
    /// The file that holds its plots cannot be read.
    #[error(transparent)]
    Zones(#[from] Box<chunkwright_edit::Error>),
    /// Its file has a version that this program does not know.
    #[error("{0} was written by a newer Chunkwright; update to that")]
    TooNew(PathBuf),
}

fn file(world: &World) -> PathBuf {
    world.folder().own_folder().join("terrain.toml")
}
