//! Where a world keeps its settings.
//!
//! The game has one copy of each setting. Bukkit has a `level.dat` for each dimension, and Paper
//! from 26.1 has files in each dimension's folder.

use std::path::{Path, PathBuf};

use chunkwright_edit::{self as edit, Transaction};
use chunkwright_nbt::Compound;
use chunkwright_world::folder::DimensionFolder;
use chunkwright_world::{DimensionId, Result, World};

/// A compound in one of the game's `.dat` files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    /// The file.
    pub path: PathBuf,
    /// The keys that lead to the compound from the file's root.
    pub(super) keys: &'static [&'static str],
}

/// Which copies of a setting to change, where each dimension has its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// All of them.
    World,
    /// That of one dimension.
    Dimension(DimensionId),
}

impl Holder {
    /// The `Data` of the world's `level.dat`.
    pub fn level(world: &World) -> Self {
        Self { path: world.folder().root().join("level.dat"), keys: &["Data"] }
    }

    /// The `Data` of the `level.dat` that holds for a dimension.
    pub(super) fn level_of(world: &World, dimension: &DimensionFolder) -> Self {
        let mut folders = world.folder().level_folders();
        let folder = folders.find(|folder| dimension.path.starts_with(folder));
        Self { path: folder.unwrap_or(world.folder().root()).join("level.dat"), keys: &["Data"] }
    }

    /// The `data` of a file below a dimension's `data/`, if that file exists.
    pub(super) fn in_dimension(dimension: &DimensionFolder, name: &str) -> Option<Self> {
        let path = dimension.path.join("data").join(name);
        path.is_file().then_some(Self { path, keys: &["data"] })
    }

    /// The compound, with the changes that are not saved yet. `None` if it or its file is missing.
    pub fn read(&self, world: &World) -> Result<Option<Compound>> {
        let root = world.store().read_dat(&self.path)?;
        Ok(root.and_then(|mut root| self.inside(&mut root).map(std::mem::take)))
    }

    /// Changes the compound, unless it or its file is missing.
    pub fn change<E: From<edit::Error>>(
        &self,
        edit: &mut Transaction<'_>,
        change: impl FnOnce(&mut Compound) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(mut root) = edit.read_dat(&self.path)? else { return Ok(()) };
        let Some(compound) = self.inside(&mut root) else { return Ok(()) };
        let old = compound.clone();
        change(compound)?;
        // Compressing the same tags again would change the file's bytes, and so count as an edit.
        if *compound != old {
            edit.write_dat(&self.path, &root)?;
        }
        Ok(())
    }

    /// As [`change`](Self::change), for a change that cannot fail.
    pub(super) fn update(
        &self,
        edit: &mut Transaction<'_>,
        change: impl FnOnce(&mut Compound),
    ) -> edit::Result<()> {
        self.change(edit, |compound| {
            change(compound);
            Ok(())
        })
    }

    fn inside<'a>(&self, root: &'a mut Compound) -> Option<&'a mut Compound> {
        self.keys.iter().try_fold(root, |compound, key| compound.compound_mut(key))
    }
}

impl Reach {
    /// The folders of the dimensions that it includes.
    pub(super) fn dimensions<'w>(
        &self,
        world: &'w World,
    ) -> impl Iterator<Item = &'w DimensionFolder> {
        world.folder().dimensions().iter().filter(move |dimension| self.includes(&dimension.id))
    }

    /// The `Data` of each `level.dat` that it includes. Bukkit makes one for a dimension before that
    /// has a folder, and the world's own goes with the overworld.
    pub(super) fn levels(&self, world: &World) -> Vec<Holder> {
        let level = |folder: &Path| Holder { path: folder.join("level.dat"), keys: &["Data"] };
        match self {
            Self::World => world.folder().level_folders().map(level).collect(),
            Self::Dimension(id) if *id == DimensionId::overworld() => vec![Holder::level(world)],
            Self::Dimension(_) => Vec::new(),
        }
    }

    fn includes(&self, dimension: &DimensionId) -> bool {
        match self {
            Self::World => true,
            Self::Dimension(only) => only == dimension,
        }
    }
}
