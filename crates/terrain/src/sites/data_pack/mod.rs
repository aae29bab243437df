//! A list of sites as a data pack, with which the game's own generator scatters them.

mod installed;
mod template;
mod worldgen;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;
use chunkwright_fs::{Disk, Error as FileError, folder_of};
use chunkwright_world::{self as world, Progress, World};
use serde_json::{Value as Json, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::SiteList;
pub(super) use installed::InstalledPacks;
use template::Template;
use worldgen::Seating;

const NAMESPACE: &str = "chunkwright";

/// The first version with each pack format, and that format's major and minor number.
const FORMATS: [(i32, u32, u32); 11] = [
    (3953, 48, 0),
    (4080, 57, 0),
    (4189, 61, 0),
    (4325, 71, 0),
    (4435, 80, 0),
    (4438, 81, 0),
    (4554, 88, 0),
    (4671, 94, 1),
    (4786, 101, 1),
    (4903, 107, 1),
    (5023, 121, 0),
];
/// From this format on, a pack states a range of formats in place of one.
const FIRST_RANGED_FORMAT: u32 = 82;

/// The files of a data pack.
#[derive(Debug)]
pub struct DataPack {
    files: BTreeMap<String, Vec<u8>>,
    /// The ids of its list's entries.
    entries: Vec<u64>,
    /// One for each entry of the list.
    pub structures: Vec<Structure>,
    /// What the game will do otherwise than the list says.
    pub warnings: Vec<String>,
}

/// One entry of a list, as a structure of the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Structure {
    /// The id that `/locate structure` takes.
    pub id: String,
    /// The name of the entry's file.
    pub site: String,
    /// About one chunk in this many gets it.
    pub rarity: u64,
}

/// Why there is no data pack.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataPackError {
    /// The work was cancelled.
    #[error(transparent)]
    World(#[from] world::Error),
    /// The version is before 1.21.
    #[error("a data pack of sites needs Minecraft 1.21 or later, and not {0}")]
    TooOld(DataVersion),
    /// The list has no entries.
    #[error("the list has no entries")]
    Empty,
    /// A site that the game cannot place, with the cause.
    #[error("{0} cannot be in a data pack: {1}")]
    Unfit(String, &'static str),
}

impl DataPack {
    /// The folder in which a world keeps the packs that were written but not installed.
    pub fn folder(world: &World) -> PathBuf {
        world.folder().own_folder().join("datapacks")
    }

    /// The folder from which the game loads a world's packs.
    pub fn game_folder(world: &World) -> PathBuf {
        world.folder().root().join("datapacks")
    }

    /// The pack for a list that was read for `version`.
    pub fn new(
        list: &SiteList,
        version: DataVersion,
        progress: &Progress,
    ) -> Result<Self, DataPackError> {
        let format = FORMATS.iter().rfind(|(first, ..)| *first <= version.0);
        let &(_, major, minor) = format.ok_or(DataPackError::TooOld(version))?;
        if list.entries.is_empty() {
            return Err(DataPackError::Empty);
        }
        let (files, structures, warnings) = Default::default();
        let entries = list.entries.iter().map(|entry| entry.id).collect();
        let mut pack = Self { files, entries, structures, warnings };
        pack.add_json("pack.mcmeta", &metadata(major, minor));
        pack.add_json(installed::MANIFEST, &installed::manifest(&pack.entries));

        let mut names = BTreeSet::new();
        for entry in &list.entries {
            let name = unique_name(&entry.name, &mut names);
            let id = format!("{NAMESPACE}:{name}");
            let unfit = |cause| DataPackError::Unfit(entry.name.clone(), cause);
            let template = Template::of(&entry.site).map_err(unfit)?;
            let seating = Seating::of(&template, &entry.habitat, version);
            let (bytes, losses) = template.to_bytes(seating.empty_layers, progress)?;
            let losses = losses.iter().map(|(text, count)| format!("{text} ({count})"));
            let warnings = seating.warning.map(str::to_owned).into_iter().chain(losses);
            for warning in warnings.map(|warning| format!("{}: {warning}", entry.name)) {
                // Several entries may name one script.
                if !pack.warnings.contains(&warning) {
                    pack.warnings.push(warning);
                }
            }

            let data = format!("data/{NAMESPACE}");
            pack.files.insert(format!("{data}/structure/{name}.nbt"), bytes);
            for (folder, json) in [
                ("worldgen/template_pool", worldgen::pool(&id)),
                ("worldgen/structure", seating.structure(&id, &name)),
                ("tags/worldgen/biome/has_structure", seating.biome_tag()),
                ("worldgen/structure_set", worldgen::structure_set(&id, entry)),
            ] {
                pack.add_json(&format!("{data}/{folder}/{name}.json"), &json);
            }
            pack.structures.push(Structure { id, site: entry.name.clone(), rarity: entry.rarity });
        }
        Ok(pack)
    }

    /// Writes it as a zip, in place of any file at `path`.
    pub fn write_zip(&self, disk: &Disk, path: &Path) -> Result<(), FileError> {
        let pack = || -> io::Result<_> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in &self.files {
                zip.start_file(name, SimpleFileOptions::DEFAULT)?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        disk.replace(path, &pack().map_err(FileError::io("write", path))?)
    }

    /// Writes it as a new folder, which gets its name only once it is complete.
    pub fn write_folder(&self, disk: &Disk, path: &Path) -> Result<(), FileError> {
        let draft = Disk::draft_of(path);
        let discard = || drop(std::fs::remove_dir_all(&draft));
        discard();
        // The game takes any folder with `pack.mcmeta` for a pack, and that file sorts last.
        let written = (self.files.iter())
            .try_for_each(|(name, bytes)| disk.replace(&draft.join(name), bytes))
            .and_then(|()| disk.rename(&draft, path));
        written.inspect_err(|_| discard())?;
        disk.sync_folder(folder_of(path))
    }

    fn add_json(&mut self, name: &str, json: &Json) {
        self.files.insert(name.to_owned(), format!("{json:#}\n").into_bytes());
    }
}

fn metadata(major: u32, minor: u32) -> Json {
    let description = "Sites made with Chunkwright";
    if major < FIRST_RANGED_FORMAT {
        return json!({"pack": {"description": description, "pack_format": major}});
    }
    json!({"pack": {"description": description, "min_format": [major, minor], "max_format": major}})
}

/// A file's name as the game allows it in an id: `Small Boat.txt` gives `small_boat`.
fn unique_name(file: &str, taken: &mut BTreeSet<String>) -> String {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_ascii_lowercase();
    let words = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let base = Some(Vec::from_iter(words).join("_")).filter(|it| !it.is_empty());
    let base = base.unwrap_or_else(|| "site".into());
    let mut name = base.clone();
    for number in 2.. {
        if taken.insert(name.clone()) {
            break;
        }
        name = format!("{base}_{number}");
    }
    name
}
