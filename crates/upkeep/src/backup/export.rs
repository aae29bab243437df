//! A copy of a world that is fit to publish.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use chunkwright_chunk::Layer;
use chunkwright_edit::Editor;
use chunkwright_fs::{Disk, Error as FileError, folder_of};
use chunkwright_geom::{ChunkPos, ChunkSet};
use chunkwright_nbt::Text;
use chunkwright_world::folder::{dat_bytes, parse_dat};
use chunkwright_world::{Access, CompactRegion, DimensionId, Key, Progress, World, region_of_file};

use super::error::{Error, Result};
use super::output::{Output, is_zip, write_new};
use super::packing::{FrozenFiles, WorldFile, is_folder};
use crate::prune::as_generated;

/// What is never exported from the top of a world. Bukkit refuses two worlds with one `uid.dat`,
/// and `.git` holds earlier copies of the players' files.
const PRIVATE: [&str; 5] = ["chunkwright", "logs", "crash-reports", "uid.dat", ".git"];
/// The folders of players' files. From 26.1 all lie in the last.
const PLAYER_FOLDERS: [&str; 4] = ["playerdata", "stats", "advancements", "players"];
/// The host's data in `level.dat`, and from 26.1 the UUID of the host's file.
const HOST_KEYS: [&str; 2] = ["Player", "singleplayer_uuid"];
/// From 26.1 the game keeps these files at the top of a world, and Paper in each dimension.
const SHARED_DATA: [&str; 5] = [
    "data/minecraft/game_rules.dat",
    "data/minecraft/scheduled_events.dat",
    "data/minecraft/wandering_trader.dat",
    "data/minecraft/weather.dat",
    "data/minecraft/world_gen_settings.dat",
];
const OVERWORLD: &str = "dimensions/minecraft/overworld";

/// What to export.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The only chunks to keep. Other dimensions then keep none.
    pub only: Option<(DimensionId, ChunkSet)>,
    /// Whether to drop the chunks that a void or flat generator would make again.
    pub prune: bool,
    /// Whether to keep the players' data, statistics and advancements.
    pub keep_players: bool,
    /// A new name for the game's list of worlds.
    pub name: Option<Text>,
}

/// What an export holds, beside what the world does.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// The world's chunks. Under [`only`](ExportOptions::only), those of the regions that it reaches.
    pub chunks_before: u64,
    /// The export's chunks.
    pub chunks: u64,
    /// The size of the world's files, without `chunkwright/`, logs and the lock.
    pub bytes_before: u64,
    /// The size of the export. In a dry run that is its size unzipped.
    pub bytes: u64,
    /// The records that were left out because their header entry is damaged, in order.
    pub damaged: Vec<Key>,
}

/// Writes a copy of the world as the last save left it, to a new folder or zip: with compacted
/// region files, in the game's own layout, and without our files, logs or players.
///
/// `path` must lie outside the world, or in its [`exports_folder`]. The folder `backups` is left
/// out. Edits and saves on other threads go on meanwhile. An editor that only reads writes nothing.
pub fn export(
    editor: &Editor,
    path: &Path,
    backups: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Exported> {
    let (world, mut exported) = (editor.world(), Exported::default());
    check_outside(world, path)?;
    // A zip holds the world in a folder, so that it can be unpacked into `saves`.
    let top = PathBuf::from(path.file_stem().filter(|_| is_zip(path)).unwrap_or_default());
    let written =
        write_new((world.store().disk(), path), world.access() == Access::Read, |output| {
            let frozen = freeze(editor, &top, backups)?;
            exported = Copier::new(world, output, options, progress)?.copy(&frozen)?;
            Ok(())
        })?;
    Ok(Exported { bytes: written.bytes, ..exported })
}

/// Where exports go that are given a name and no path.
pub fn exports_folder(world: &World) -> PathBuf {
    world.folder().own_folder().join("exports")
}

fn check_outside(world: &World, path: &Path) -> Result<()> {
    let absolute = std::path::absolute(path).map_err(FileError::io("find", path))?;
    let resolve =
        |folder: &Path| Some((folder.canonicalize().ok()?, absolute.strip_prefix(folder).ok()?));
    let Some((existing, rest)) = absolute.ancestors().find_map(resolve) else { return Ok(()) };
    // After a folder that is yet to be made, `..` could lead anywhere.
    if rest.components().any(|part| part == Component::ParentDir) {
        return Err(FileError::io("find", path)(ErrorKind::NotFound.into()).into());
    }
    let (resolved, root) = (existing.join(rest), world.folder().root());
    let below = |folder: &Path| resolved.strip_prefix(folder.canonicalize().ok()?).ok();
    let is_in_exports =
        below(root).is_some_and(|it| folder_of(&root.join(it)) == exports_folder(world));
    if !is_in_exports && world.folder().level_folders().any(|folder| below(folder).is_some()) {
        return Err(Error::InsideWorld(path.to_owned()));
    }
    Ok(())
}

/// The world's files, named as the game expects them: Bukkit's nether and End go inside.
fn freeze(editor: &Editor, top: &Path, backups: &Path) -> Result<FrozenFiles> {
    let root = editor.world().folder().root();
    let mut folders = vec![(root, top.to_owned())];
    let mut left_out = Vec::from(PRIVATE.map(|name| root.join(name)));
    for dimension in editor.world().folder().dimensions() {
        if let Some(name) = dimension.path.file_name().filter(|_| !dimension.path.starts_with(root))
        {
            folders.push((&dimension.path, top.join(name)));
            left_out.push(root.join(name));
        }
    }
    let is_backups = is_folder(backups);
    FrozenFiles::take(editor, &folders, |path| {
        left_out.iter().any(|it| it == path)
            || is_backups(path)
            || path.extension().is_some_and(|it| it == "log")
            || folder_of(path) == root && is_copy_of_level(path)
    })
}

/// Whether a file is `level.dat_old`, `level1234.dat` or the like, which hold the host's data too.
fn is_copy_of_level(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("level") && name.contains(".dat") && name != "level.dat"
}

/// The second name of a file of Paper's overworld that the game expects at the top of the world.
fn name_at_top(root: &Path, file: &WorldFile) -> Option<PathBuf> {
    let shared = file.path.strip_prefix(root.join(OVERWORLD)).ok()?;
    if !SHARED_DATA.iter().any(|it| shared == Path::new(it)) || root.join(shared).exists() {
        return None;
    }
    let depth = Path::new(OVERWORLD).join(shared).iter().count();
    Some(file.name.ancestors().nth(depth)?.join(shared))
}

struct Copier<'a> {
    world: &'a World,
    output: &'a Output<'a>,
    options: &'a ExportOptions,
    progress: &'a Progress,
    /// What each folder of region files holds.
    layers: BTreeMap<PathBuf, (&'a DimensionId, Layer)>,
    pruned: BTreeMap<&'a DimensionId, ChunkSet>,
}

impl<'a> Copier<'a> {
    fn new(
        world: &'a World,
        output: &'a Output<'a>,
        options: &'a ExportOptions,
        progress: &'a Progress,
    ) -> Result<Self> {
        let (mut layers, mut pruned) = (BTreeMap::new(), BTreeMap::new());
        for dimension in world.folder().dimensions() {
            let id = &dimension.id;
            layers.extend(
                Layer::GAME.map(|layer| (dimension.path.join(layer.folder()), (id, layer))),
            );
            if options.prune {
                pruned.insert(id, as_generated(world, id, progress)?);
            }
        }
        Ok(Self { world, output, options, progress, layers, pruned })
    }

    fn copy(&self, frozen: &FrozenFiles) -> Result<Exported> {
        let (chunk_files, others): (Vec<_>, Vec<_>) =
            frozen.files.iter().partition(|file| self.layers.contains_key(folder_of(&file.path)));
        let (regions, mut external): (Vec<_>, Vec<_>) =
            chunk_files.into_iter().partition(|file| region_of_file(&file.path).is_some());

        let mut exported = Exported::default();
        let mut needed = BTreeSet::new();
        for (part, files) in
            frozen.read_each(regions, self.progress, |file, at| self.region(file, at))?
        {
            exported.chunks_before += part.chunks_before;
            exported.chunks += part.chunks;
            exported.damaged.extend(part.damaged);
            needed.extend(files);
        }
        external.retain(|file| needed.contains(&file.path));

        let root = self.world.folder().root();
        let is_players =
            |path: &Path| PLAYER_FOLDERS.iter().any(|it| path.starts_with(root.join(it)));
        let others =
            others.into_iter().filter(|it| self.options.keep_players || !is_players(&it.path));
        frozen.read_each(others.chain(external).collect(), self.progress, |file, actual| {
            if file.path == root.join("level.dat") {
                return self.output.add_bytes(&file.name, &self.level(actual)?);
            }
            if let Some(name) = name_at_top(root, file) {
                self.output.add_file(&name, actual)?;
            }
            self.output.add_file(&file.name, actual)
        })?;
        Ok(Exported { bytes_before: frozen.bytes(), ..exported })
    }

    /// Copies one region file. Gives its share of the counts, and the `.mcc` files that it needs.
    fn region(&self, file: &WorldFile, actual: &Path) -> Result<(Exported, Vec<PathBuf>)> {
        let folder = folder_of(&file.path);
        let (dimension, layer) = self.layers[folder];
        // Damage to a file that holds none of the wanted chunks does not matter.
        let is_wanted = self.options.only.as_ref().is_none_or(|(id, chunks)| {
            let region = region_of_file(&file.path).filter(|_| id == dimension);
            region.is_some_and(|region| chunks.in_region(region).next().is_some())
        });
        if !is_wanted {
            return Ok(Default::default());
        }
        let keeps = |chunk: ChunkPos| {
            let only = self.options.only.as_ref();
            only.is_none_or(|(_, chunks)| chunks.contains(chunk))
                && !self.pruned.get(dimension).is_some_and(|pruned| pruned.contains(chunk))
        };
        let region = CompactRegion::read(actual, layer, keeps)?;
        if region.kept > 0 {
            self.output.add_bytes(&file.name, &region.bytes)?;
        }
        let key = |&chunk| Key { dimension: dimension.clone(), layer, chunk };
        let mut part =
            Exported { damaged: region.damaged.iter().map(key).collect(), ..Exported::default() };
        if layer == Layer::Terrain {
            (part.chunks_before, part.chunks) = (region.listed, region.kept);
        }
        Ok((part, region.external.iter().map(|name| folder.join(name)).collect()))
    }

    /// `level.dat` with the new name, and without the host.
    fn level(&self, path: &Path) -> Result<Vec<u8>> {
        let mut root = parse_dat(path, &Disk::read(path)?.unwrap_or_default())?;
        if let Some(data) = root.compound_mut("Data") {
            if !self.options.keep_players {
                HOST_KEYS.iter().for_each(|key| drop(data.remove(key)));
            }
            if let Some(name) = &self.options.name {
                data.insert("LevelName", name.clone());
            }
        }
        Ok(dat_bytes(&root))
    }
}
