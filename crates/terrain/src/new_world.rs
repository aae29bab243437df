//! Making a world.

use std::fs;
use std::path::Path;

use chunkwright_blocks::DataVersion;
use chunkwright_fs::{Disk, Error as FileError};
use chunkwright_geom::Seed;
use chunkwright_world::folder::{FolderError, NewLevel};
use chunkwright_world::{Access, Error, Progress, Result, World};

use crate::{Landscape, Terrain};

/// A world is built in this subfolder first, where neither the game nor we look for one.
const STAGING_FOLDER: &str = ".chunkwright-new";

/// The settings of a new creative world.
#[derive(Clone, Copy, Debug)]
pub struct NewWorld {
    /// What the land is like.
    pub terrain: Terrain,
    /// It gets the chunks from `-radius` to `radius - 1` on both axes.
    pub radius: u16,
    /// The world's seed.
    pub seed: Seed,
    /// 1.21.11 or a later release.
    pub version: DataVersion,
    /// The grid of plots on flat land.
    pub plots: Option<chunkwright_edit::PlotGrid>,
}

impl NewWorld {
    /// The largest radius that a user may ask for.
    pub const MAX_RADIUS: u16 = 1024;

    /// Hills of radius 8, in the oldest format that worlds are made in.
    pub const DEFAULT: Self = Self {
        terrain: Terrain::Hills,
        radius: 8,
        seed: Seed::new(0),
        version: NewLevel::OLDEST,
        plots: None,
    };

    /// Makes the world in a folder that is missing or empty, and names it after the folder.
    ///
    /// The folder holds no world until all is done. The next call removes whatever a crash has left
    /// there.
    pub fn create(&self, path: impl AsRef<Path>, progress: &Progress) -> Result<World> {
        let path = path.as_ref();
        let (staging, is_new) = (path.join(STAGING_FOLDER), !path.exists());
        if path.is_file() || Disk::list(path)?.iter().any(|entry| *entry != staging) {
            return Err(FolderError::NotEmpty(path.to_owned()).into());
        }
        let draft = staging.join("world");
        if staging.exists() {
            if let Err(busy @ Error::File(FileError::Locked(_))) =
                World::open(&draft, Access::Write)
            {
                return Err(busy);
            }
            fs::remove_dir_all(&staging).map_err(FileError::io("remove", &staging))?;
        }
        let name = path.file_name().map_or("New World".into(), |name| name.to_string_lossy());
        let made = self.make(&draft, &name, progress).and_then(|()| move_world(&draft, path));
        // Failures are ignored: a leftover folder does no harm, and one that is not empty must
        // stay.
        let _ = fs::remove_dir_all(&staging);
        if made.is_err() && is_new {
            let _ = fs::remove_dir(path);
        }
        made.and_then(|()| World::open(path, Access::Write))
    }

    fn make(&self, path: &Path, name: &str, progress: &Progress) -> Result<()> {
        let mut land = Landscape::new(self.terrain, self.seed);
        land.plots = self.plots;
        let level = NewLevel {
            name: name.to_owned(),
            version: self.version,
            seed: self.seed.0.cast_signed(),
            spawn: land.spawn(),
            generator: land.surroundings(),
        };
        let radius = self.radius.into();
        land.record(&World::create(path, &level, radius, progress, |chunk| land.generate(chunk))?)
    }
}

/// Moves `level.dat` last, as that is what makes a folder a world to the game.
fn move_world(from: &Path, to: &Path) -> Result<()> {
    let mut entries = Disk::list(from)?;
    entries.sort_by_key(|entry| entry.ends_with("level.dat"));
    for entry in entries {
        let target = to.join(entry.file_name().unwrap_or_default());
        Disk::default().rename(&entry, &target)?;
    }
    Ok(Disk::default().sync_folder(to)?)
}
