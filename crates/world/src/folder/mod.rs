//! A world's folder: where its dimensions lie, and what its small files say.
//!
//! [`WorldFolder::find`] only reads. [`create`] starts a new world, without chunks.

mod create;
mod data_pack;
mod dimension_id;
mod error;
mod files;
mod height;
mod layout;
mod level;
mod player;
mod properties;
mod search;

use std::path::{Path, PathBuf};

use chunkwright_geom::Height;
use chunkwright_nbt::{Compound, Value};

pub use create::{Generator, NewLevel, create};
pub use dimension_id::{BadDimensionId, DimensionId};
pub use error::FolderError;
pub use files::{dat_bytes, parse_dat, read_dat};
pub use level::Level;
pub use player::{PlayerData, PlayerFile, SavedPlayer};
pub use search::is_world;

use layout::Layout;
use level::LevelDat;

type Result<T> = std::result::Result<T, FolderError>;

/// A world on disk, in any of the layouts that the game and its servers have used.
#[derive(Clone, Debug)]
pub struct WorldFolder {
    root: PathBuf,
    level: Option<Level>,
    dimensions: Vec<DimensionFolder>,
    /// Bukkit's folders of the nether and the End, beside the root.
    siblings: Vec<PathBuf>,
}

/// Where one dimension lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DimensionFolder {
    /// Its name.
    pub id: DimensionId,
    /// The folder of its `region/`, `entities/` and `poi/`, any of which may be missing.
    pub path: PathBuf,
    /// The height from its dimension type, if that is known. A mod can change a type without
    /// changing any file, so a height stored in a chunk takes precedence.
    pub height: Option<Height>,
}

impl WorldFolder {
    /// Finds the world at `path`: a world's folder, a server's folder that holds one, or a folder
    /// with only `region/`.
    ///
    /// One dimension's folder is refused if it belongs to a world, since it would be opened
    /// without that world's lock and history.
    pub fn find(path: impl AsRef<Path>) -> Result<Self> {
        let root = search::world_root(path.as_ref())?;
        let dat = LevelDat::read(&root)?;
        Self::described_by(root, dat)
    }

    /// As [`find`](Self::find), but a `level.dat` that is missing or damaged is no error. The facts
    /// then come from `level.dat_old`, or else the world is taken to have no level.
    pub fn find_damaged(path: impl AsRef<Path>) -> Result<Self> {
        let root = search::world_root(path.as_ref())?;
        for name in ["level.dat", "level.dat_old"] {
            let found = LevelDat::read_from(&root.join(name)).and_then(|dat| {
                dat.map(|dat| Self::described_by(root.clone(), Some(dat))).transpose()
            });
            match found {
                Ok(Some(folder)) => return Ok(folder),
                Ok(None) | Err(FolderError::Damaged { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Self::described_by(root, None)
    }

    fn described_by(root: PathBuf, dat: Option<LevelDat>) -> Result<Self> {
        let layout = Layout::of(&root, dat.as_ref());
        let siblings = layout.siblings(&root);
        let level = dat.as_ref().map(|dat| dat.level(&root)).transpose()?;
        let mut dimensions = Vec::new();
        for (id, path) in layout.dimensions(&root, dat.as_ref())? {
            let height = dat.as_ref().map_or(Ok(None), |dat| height::of(&root, dat, &id, &path))?;
            dimensions.push(DimensionFolder { id, path, height });
        }
        Ok(Self { root, level, dimensions, siblings })
    }

    /// The folder of `level.dat`. Of Bukkit's three, it is the overworld's.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder of Chunkwright's own files. It may not exist yet.
    pub fn own_folder(&self) -> PathBuf {
        self.root.join("chunkwright")
    }

    /// What `level.dat` said when the folder was found, if there is one.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// What a `level.dat` with this root would say, if it is sound.
    pub(crate) fn level_in(&self, mut root: Compound) -> Option<Level> {
        let Value::Compound(data) = root.remove("Data")? else { return None };
        LevelDat { data }.level(&self.root).ok()
    }

    /// The overworld, and then each other dimension that has a folder: the nether, the End, and
    /// the rest by name.
    pub fn dimensions(&self) -> &[DimensionFolder] {
        &self.dimensions
    }

    /// The root, and Bukkit's folders of the nether and the End. Each has a `level.dat` of its own.
    pub fn level_folders(&self) -> impl Iterator<Item = &Path> {
        [&self.root].into_iter().chain(&self.siblings).map(PathBuf::as_path)
    }

    /// Reads the settings of a dimension's generator, if a file has them: its `type`, and for a
    /// flat world its `settings`.
    pub fn generator(&self, id: &DimensionId) -> Result<Option<Compound>> {
        match (LevelDat::read(&self.root)?, self.dimensions.iter().find(|it| it.id == *id)) {
            (Some(dat), Some(dimension)) => dat.generator(&self.root, id, &dimension.path),
            _ => Ok(None),
        }
    }

    /// The `session.lock` files that a game with this world open would hold. They may not exist yet.
    pub fn lock_files(&self) -> Vec<PathBuf> {
        self.level_folders().map(|folder| folder.join("session.lock")).collect()
    }

    /// Every player that the game has saved, in the order of their UUIDs. None of their files is
    /// read yet.
    pub fn players(&self) -> Result<Vec<PlayerFile>> {
        player::list(&self.root)
    }

    /// The file of a player, given by name or UUID. With no name it is the player of a
    /// single-player world, or a server's only one.
    pub fn player_file(&self, name: Option<&str>) -> Result<PlayerFile> {
        player::find(&self.root, name)
    }

    /// Where a player, given as for [`player_file`](Self::player_file), was last saved.
    pub fn player(&self, name: Option<&str>) -> Result<SavedPlayer> {
        let file = self.player_file(name)?;
        let cause = "it does not say where the player is";
        file.read()?.place.ok_or_else(|| FolderError::damaged(&file.path, cause))
    }
}
