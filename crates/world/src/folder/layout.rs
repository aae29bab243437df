//! Where each dimension lies in a world's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;

use super::level::LevelDat;
use super::{DimensionId, Result, files};

/// The suffixes of Bukkit's nether and End folders, each with the dimension's folder inside it.
const BUKKIT: [(&str, &str); 2] = [("_nether", "DIM-1"), ("_the_end", "DIM1")];
/// A folder under `dimensions/` that holds one of these is a dimension.
const CONTENTS: [&str; 4] = ["region", "entities", "poi", "data"];
/// How many folders deep a dimension's path is followed, as links can make a loop.
const MAX_PATH_DEPTH: usize = 8;

/// The two ways in which the game has arranged a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Through 1.21.11: the overworld at the top, with `DIM-1/` and `DIM1/`.
    Classic,
    /// From 26.1: everything under `dimensions/`.
    Namespaced,
}

impl Layout {
    pub(super) fn of_version(version: DataVersion) -> Self {
        if version >= DataVersion(4774) { Self::Namespaced } else { Self::Classic }
    }

    /// The layout that has an overworld. If both or neither have, the one that the game would read.
    pub(super) fn of(root: &Path, dat: Option<&LevelDat>) -> Self {
        match (Self::Classic.has_overworld(root), Self::Namespaced.has_overworld(root), dat) {
            (true, false, _) => Self::Classic,
            (false, true, _) | (.., None) => Self::Namespaced,
            (.., Some(dat)) => Self::of_version(dat.version()),
        }
    }

    pub(super) fn overworld(self, root: &Path) -> PathBuf {
        match self {
            Self::Classic => root.to_owned(),
            Self::Namespaced => root.join("dimensions").join("minecraft").join("overworld"),
        }
    }

    /// Bukkit's other folders of this world.
    pub(super) fn siblings(self, root: &Path) -> Vec<PathBuf> {
        match self {
            Self::Classic => BUKKIT.iter().filter_map(|(end, _)| sibling(root, end)).collect(),
            Self::Namespaced => Vec::new(),
        }
    }

    /// Each dimension with its folder, the game's own three first.
    pub(super) fn dimensions(
        self,
        root: &Path,
        dat: Option<&LevelDat>,
    ) -> Result<Vec<(DimensionId, PathBuf)>> {
        let mut found = BTreeMap::new();
        let custom = root.join("dimensions");
        for namespace in files::names(&custom)? {
            let prefix = format!("{namespace}:");
            add_namespaced(&custom.join(namespace), &prefix, MAX_PATH_DEPTH, &mut found)?;
        }
        let vanilla = [DimensionId::overworld(), DimensionId::nether(), DimensionId::end()];
        if self == Self::Classic {
            found.retain(|id, _| !vanilla.contains(id));
            add_numbered(root, dat.is_some_and(LevelDat::is_bukkit), &mut found)?;
        }
        found.insert(DimensionId::overworld(), self.overworld(root));
        let first = Vec::from_iter(vanilla.iter().filter_map(|id| found.remove_entry(id)));
        Ok(first.into_iter().chain(found).collect())
    }

    fn has_overworld(self, root: &Path) -> bool {
        self.overworld(root).join("region").is_dir()
    }
}

/// Whether a folder has an overworld's `region/`, in either layout.
pub(super) fn has_overworld(folder: &Path) -> bool {
    Layout::Classic.has_overworld(folder) || Layout::Namespaced.has_overworld(folder)
}

/// The world of which `folder` is Bukkit's nether or End.
pub(super) fn bukkit_owner(folder: &Path) -> Option<PathBuf> {
    let name = folder.file_name()?.to_str()?;
    BUKKIT.iter().find_map(|(ending, _)| {
        let owner = folder.with_file_name(name.strip_suffix(ending)?);
        (owner.join("level.dat").is_file() && sibling(&owner, ending).is_some()).then_some(owner)
    })
}

/// A folder with an overworld of its own is another world that only happens to have the name.
fn sibling(root: &Path, ending: &str) -> Option<PathBuf> {
    let mut name = root.file_name()?.to_owned();
    name.push(ending);
    Some(root.with_file_name(name)).filter(|folder| folder.is_dir() && !has_overworld(folder))
}

type Found = BTreeMap<DimensionId, PathBuf>;

fn add_namespaced(parent: &Path, prefix: &str, levels: usize, found: &mut Found) -> Result<()> {
    let Some(levels) = levels.checked_sub(1) else { return Ok(()) };
    let is_dimension = |folder: &Path| CONTENTS.iter().any(|name| folder.join(name).is_dir());
    let parent_is_dimension = prefix.ends_with('/') && is_dimension(parent);
    for name in files::names(parent)? {
        if parent_is_dimension && CONTENTS.contains(&&*name) {
            continue;
        }
        let Some(id) = DimensionId::stored(&format!("{prefix}{name}")) else { continue };
        let folder = parent.join(name);
        add_namespaced(&folder, &format!("{id}/"), levels, found)?;
        if is_dimension(&folder) {
            found.insert(id, folder);
        }
    }
    Ok(())
}

/// Adds the `DIM<n>` folders. A world that has moved between Bukkit and the game can have one both
/// inside its folder and beside it. The one that is used depends on which of them saved last.
fn add_numbered(root: &Path, saved_by_bukkit: bool, found: &mut Found) -> Result<()> {
    let mut folders = BTreeMap::from_iter(files::names(root)?.into_iter().map(|name| {
        let folder = root.join(&name);
        (name, folder)
    }));
    for (ending, name) in BUKKIT {
        let beside = sibling(root, ending).map(|folder| folder.join(name));
        if let Some(beside) = beside.filter(|folder| folder.is_dir())
            && (saved_by_bukkit || !root.join(name).join("region").is_dir())
        {
            folders.insert(name.to_owned(), beside);
        }
    }
    found.extend(folders.into_iter().filter_map(|(name, folder)| {
        let number = name.strip_prefix("DIM")?.parse().ok()?;
        folder.is_dir().then(|| (DimensionId::numbered(number), folder))
    }));
    Ok(())
}
