//! Whether another world's records can be stored in this one as they are.

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_geom::{ChunkPos, Height};
use chunkwright_nbt::Compound;
use chunkwright_world::{DimensionId, Key, World};

use super::error::{Error, Result};
use super::source::SourceWorld;

/// The overworld's height up to 1.17, whose chunks the game extends when it loads them.
const CLASSIC: Height = Height::new(0, 255);
/// The overworld's height from 1.18.
const DEEP: Height = Height::new(-64, 319);
/// The first snapshot of 1.18.
const DEEP_SINCE: DataVersion = DataVersion(2825);

/// The dimension that records are to be stored in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    version: DataVersion,
    height: Height,
}

/// Checks a record of another world that is to be stored at the same `key` in `world`. The outer
/// error is for a newer version or another height, and the inner one for damage.
pub fn check_fit(world: &World, key: &Key, record: &Record) -> Result<Result<(), Fault>> {
    match Target::of(world, &key.dimension)?.open(key, record) {
        Ok(_) => Ok(Ok(())),
        Err(error) => Ok(Err(error.into_problem()?.fault)),
    }
}

impl Target {
    pub(super) fn of(world: &World, dimension: &DimensionId) -> Result<Self> {
        Ok(Self { version: world.version(), height: world.height(dimension)? })
    }

    pub(super) fn height(self) -> Height {
        self.height
    }

    /// Whether the source's `level.dat` shows that all chunks of a dimension fit, so that none
    /// need be inflated. Fails if it shows another height.
    pub(super) fn takes_all_of(self, source: &SourceWorld, from: &DimensionId) -> Result<bool> {
        let Some(found) = source.dimension(from)?.height else { return Ok(false) };
        let version = source.world().version();
        let is_extended = version < DEEP_SINCE && [found, self.height] == [CLASSIC, DEEP];
        if found != self.height && !is_extended {
            return Err(Error::OtherHeight { what: from.to_string(), found, height: self.height });
        }
        Ok(version <= self.version)
    }

    /// The NBT of the source's record at `key`, if it fits.
    pub(super) fn open(self, key: &Key, record: &Record) -> Result<Compound> {
        let parse = || Ok(Compound::from_bytes(&record.inflate()?)?);
        let root = parse().map_err(|fault| key.problem(fault))?;
        if let Some(found) = version_of(&root).filter(|&found| found > self.version) {
            return Err(Error::Newer { key: key.clone(), found, world: self.version });
        }
        if key.layer == Layer::Terrain {
            let chunk = root.compound("Level").unwrap_or(&root);
            check_position(chunk, key.chunk).map_err(|fault| key.problem(fault))?;
            self.check_height(chunk, key)?;
        }
        Ok(root)
    }

    /// From 1.18 a chunk names its lowest section. An older one only has to fit inside.
    fn check_height(self, chunk: &Compound, key: &Key) -> Result<()> {
        let sections = ["sections", "Sections"].into_iter().filter_map(|key| chunk.list(key));
        let filled = sections.flat_map(|list| list.compounds()).filter(|section| {
            ["block_states", "BlockStates", "Blocks"].iter().any(|key| section.contains(key))
        });
        let lowest_block = |section: i64| section.clamp(-128, 127) as i32 * 16;
        let floor = chunk.int("yPos").map(lowest_block);
        let layers = filled.filter_map(|section| section.int("Y")).map(lowest_block).chain(floor);
        let Some(found) = layers.map(|y| Height::new(y, y + 15)).reduce(Height::union) else {
            return Ok(());
        };
        let height = self.height;
        if found.union(height) != height || floor.is_some_and(|floor| floor != height.min_y) {
            return Err(Error::OtherHeight { what: key.to_string(), found, height });
        }
        Ok(())
    }
}

pub(super) fn version_of(root: &Compound) -> Option<DataVersion> {
    root.int("DataVersion")?.try_into().ok().map(DataVersion)
}

fn check_position(chunk: &Compound, pos: ChunkPos) -> Result<(), Fault> {
    match ["xPos", "zPos"].map(|key| chunk.int(key)) {
        [Some(x), Some(z)] if [x, z] == [pos.x, pos.z].map(i64::from) => Ok(()),
        [Some(x), Some(z)] => Err(Fault::Damaged(format!("it holds chunk {x},{z}"))),
        _ => Err(Fault::damaged("it has no position")),
    }
}
