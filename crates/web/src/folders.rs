//! Finding worlds on this machine: in the launchers' folders, and by browsing.

use crate::Result;
use crate::api::{EntryKind, Folder, FolderEntry, WorldEntry, WorldList};
use chunkwright_builder::CommandError;
use chunkwright_fs::Error as FileError;
use chunkwright_world::WorldFolder;
use chunkwright_world::folder::{Level, is_world};
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use glob::{Pattern, glob};
use std::cmp::Reverse;
use std::path::{self, Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, fs, io};

/// The game's own icons are 64 pixels wide, and take a few KiB.
const MAX_ICON_BYTES: u64 = 1 << 20;

type BaseFolder = fn() -> Option<PathBuf>;

/// Each launcher's name, and a pattern for its folders of worlds.
const LAUNCHERS: [(&str, BaseFolder, &str); 11] = [
    ("Minecraft", env::home_dir, ".minecraft/saves"),
    ("Minecraft", data_folder, ".minecraft/saves"),
    ("Minecraft", data_folder, "minecraft/saves"),
    ("Minecraft", env::home_dir, ".var/app/*/.minecraft/saves"),
    ("Prism", data_folder, "PrismLauncher/instances/*/*minecraft/saves"),
    ("Prism", env::home_dir, ".var/app/*/data/PrismLauncher/instances/*/*minecraft/saves"),
    ("Modrinth", data_folder, "ModrinthApp/profiles/*/saves"),
    ("Modrinth", data_folder, "com.modrinth.theseus/profiles/*/saves"),
    ("Modrinth", env::home_dir, ".var/app/*/data/ModrinthApp/profiles/*/saves"),
    ("CurseForge", env::home_dir, "curseforge/minecraft/Instances/*/saves"),
    ("CurseForge", env::home_dir, "Documents/curseforge/minecraft/Instances/*/saves"),
];

/// `%APPDATA%`, `~/Library/Application Support` or `~/.local/share`.
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(choose_native_strategy().ok()?.data_dir())
}

/// The worlds of all launchers, the most recently saved first.
pub(crate) fn worlds() -> WorldList {
    let mut folders = Vec::new();
    for (launcher, base, pattern) in LAUNCHERS {
        let Some(base) = base() else { continue };
        let paths = glob(&format!("{}/{pattern}", Pattern::escape(&text(&base))));
        folders.extend(paths.into_iter().flatten().flatten().map(|saves| (launcher, saves)));
    }
    let mut worlds = Vec::new();
    for (launcher, saves) in &folders {
        let paths = fs::read_dir(saves).into_iter().flatten().flatten().map(|it| it.path());
        worlds.extend(paths.filter_map(|path| world_entry(launcher, &path)));
    }
    worlds.sort_by_key(|world| Reverse(world.saved));
    let saves = folders.into_iter().next().map(|(_, saves)| saves).or_else(env::home_dir);
    WorldList { worlds, saves: text(&saves.unwrap_or_default()) }
}

/// A world that cannot be read is listed under its folder's name. Opening it tells the cause.
fn world_entry(launcher: &str, path: &Path) -> Option<WorldEntry> {
    let saved = path.join("level.dat").metadata().ok()?.modified().ok()?;
    let folder = WorldFolder::find(path).ok();
    let level = folder.as_ref().and_then(WorldFolder::level);
    Some(WorldEntry {
        path: text(path),
        name: folder.as_ref().map_or_else(|| file_name(path), name_of),
        launcher: launcher.into(),
        version: level.filter(|it| it.version.0 > 0).map(|it| it.version.to_string()),
        saved: saved.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs(),
        has_icon: icon_path(path).is_some(),
    })
}

/// The world's name without the game's colour codes, or else its folder's.
pub(crate) fn name_of(folder: &WorldFolder) -> String {
    let name = folder.level().map(Level::plain_name).unwrap_or_default();
    if name.trim().is_empty() { file_name(folder.root()) } else { name }
}

/// The PNG file that the game shows for a world.
pub(crate) fn icon(world: &Path) -> Result<Vec<u8>> {
    let path = icon_path(world).ok_or_else(|| CommandError::new("that world has no icon"))?;
    Ok(fs::read(&path).map_err(FileError::io("read", &path))?)
}

fn icon_path(world: &Path) -> Option<PathBuf> {
    let path = world.join("icon.png");
    path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_ICON_BYTES).then_some(path)
}

/// The folders in a folder, and its files with this extension, by name.
pub(crate) fn browse(path: &Path, extension: Option<&str>) -> Result<Folder> {
    let path = path::absolute(path)?;
    let listed = fs::read_dir(&path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entry = |path: PathBuf| {
        let kind = match path.is_dir() {
            true if is_world(&path) => EntryKind::World,
            true => EntryKind::Folder,
            false if path.extension()?.eq_ignore_ascii_case(extension?) => EntryKind::File,
            false => return None,
        };
        Some(FolderEntry { name: file_name(&path), path: text(&path), kind })
    };
    let listed = listed.map_err(FileError::io("list", &path))?;
    let mut entries = Vec::from_iter(listed.iter().filter_map(|it| entry(it.path())));
    entries.sort_by_cached_key(|it| (it.name.starts_with('.'), it.name.to_lowercase()));
    Ok(Folder {
        parent: path.parent().map(text),
        is_world: is_world(&path),
        path: text(&path),
        entries,
    })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn text(path: &Path) -> String {
    path.display().to_string()
}
