//! Which chunks are left to an installed data pack, so that `populate` does not add its sites again.
//!
//! A pack names its entries in a manifest. The world records which chunks it had when each entry
//! was written into a pack. All other chunks were made since, by a game that had the pack.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use chunkwright_chunk::Layer;
use chunkwright_fs::{Disk, Error as FileError};
use chunkwright_geom::{ChunkPos, RegionPos};
use chunkwright_world::{DimensionId, Progress, Result, World};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use zip::ZipArchive;

use super::DataPack;
use crate::sites::list::Entry;

/// The manifest's name in a pack. The game ignores it.
pub(super) const MANIFEST: &str = "chunkwright.json";
/// The format version of the manifest and of the record.
const VERSION: u32 = 1;
const MANIFEST_LIMIT: u64 = 1 << 20;

/// What `chunkwright/datapack-chunks.json` holds.
#[derive(Default, Deserialize, Serialize)]
struct Record {
    version: u32,
    snapshots: Vec<Snapshot>,
}

/// The chunks that existed when some entries were written into a pack.
#[derive(Deserialize, Serialize)]
struct Snapshot {
    entries: BTreeSet<String>,
    /// By `<dimension> <x> <z>` of a region, a row of bits for each z, with x = 0 in the lowest.
    regions: BTreeMap<String, [u32; 32]>,
}

/// The packs of sites in a world's `datapacks` folder.
#[derive(Default)]
pub(crate) struct InstalledPacks {
    /// The name of the pack that has each entry.
    packs: BTreeMap<String, String>,
    record: Record,
}

impl InstalledPacks {
    pub(crate) fn of(world: &World) -> Result<Self> {
        let packs = installed_entries(world)?;
        let record = if packs.is_empty() { Record::default() } else { Record::read(world)? };
        Ok(Self { packs, record })
    }

    /// The name of the pack that has this entry.
    pub(crate) fn pack_with(&self, entry: &Entry) -> Option<&str> {
        self.packs.get(&key(entry.id)).map(String::as_str)
    }

    /// Whether the game has had the chance to place this entry in a chunk.
    pub(crate) fn covers(&self, entry: &Entry, dimension: &DimensionId, chunk: ChunkPos) -> bool {
        self.pack_with(entry).is_some() && {
            let (entry, region) = (key(entry.id), region_key(dimension, chunk.region()));
            let snapshot = self.record.snapshots.iter().find(|it| it.entries.contains(&entry));
            let rows = snapshot.and_then(|it| it.regions.get(&region));
            rows.is_none_or(|rows| rows[(chunk.z & 31) as usize] >> (chunk.x & 31) & 1 == 0)
        }
    }
}

impl DataPack {
    /// Records the world's chunks as older than this pack's entries, except for the entries that
    /// are installed already. Call it before the pack is written.
    pub fn record_chunks(&self, world: &World, progress: &Progress) -> Result<()> {
        let installed = installed_entries(world)?;
        let entries = self.entries.iter().map(|&id| key(id));
        let entries = BTreeSet::from_iter(entries.filter(|it| !installed.contains_key(it)));
        if entries.is_empty() {
            return Ok(());
        }
        let mut regions = BTreeMap::<_, [u32; 32]>::new();
        for dimension in world.dimensions().iter().map(|it| &it.id) {
            for region in world.store().regions(dimension, Layer::Terrain)? {
                progress.check()?;
                let rows = regions.entry(region_key(dimension, region)).or_default();
                for (chunk, _) in world.store().chunks(dimension, Layer::Terrain, region)? {
                    rows[(chunk.z & 31) as usize] |= 1 << (chunk.x & 31);
                }
            }
        }
        let mut snapshots = Record::read(world)?.snapshots;
        snapshots.iter_mut().for_each(|old| old.entries.retain(|it| !entries.contains(it)));
        snapshots.retain(|old| !old.entries.is_empty());
        snapshots.push(Snapshot { entries, regions });
        let text = json!(Record { version: VERSION, snapshots }).to_string();
        Ok(world.store().disk().replace(&Record::path(world), text.as_bytes())?)
    }

    /// Whether the zip or folder at `path` is a pack of sites.
    pub fn is_at(path: &Path) -> bool {
        entries_of(path).is_some()
    }
}

impl Record {
    fn path(world: &World) -> PathBuf {
        world.folder().own_folder().join("datapack-chunks.json")
    }

    fn read(world: &World) -> Result<Self, FileError> {
        let path = Self::path(world);
        let Some(text) = Disk::read_text(&path)? else { return Ok(Self::default()) };
        let damaged = |cause: serde_json::Error| FileError::damaged(&path, cause);
        let json: Json = serde_json::from_str(&text).map_err(damaged)?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(FileError::damaged(&path, "it was written by a newer Chunkwright"));
        }
        serde_json::from_value(json).map_err(damaged)
    }
}

pub(super) fn manifest(entries: &[u64]) -> Json {
    json!({"version": VERSION, "entries": Vec::from_iter(entries.iter().map(|&id| key(id)))})
}

/// The name of the installed pack that has each entry.
fn installed_entries(world: &World) -> Result<BTreeMap<String, String>> {
    let mut paths = Disk::list(&DataPack::game_folder(world))?;
    paths.retain(|path| !Disk::is_draft(path));
    paths.sort();
    let entries = paths.iter().flat_map(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        entries_of(path).into_iter().flatten().map(move |entry| (entry, name.to_string()))
    });
    Ok(entries.collect())
}

/// The entries in the manifest of a pack. `None` for any other pack or file.
fn entries_of(path: &Path) -> Option<Vec<String>> {
    let parse = |file: &mut dyn Read| {
        serde_json::from_reader::<_, Json>(BufReader::new(file.take(MANIFEST_LIMIT))).ok()
    };
    let mut manifest = if path.is_dir() {
        parse(&mut File::open(path.join(MANIFEST)).ok()?)?
    } else {
        let mut zip = ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
        parse(&mut zip.by_name(MANIFEST).ok()?)?
    };
    serde_json::from_value(manifest.get_mut("entries")?.take()).ok()
}

fn key(entry: u64) -> String {
    format!("{entry:016x}")
}

fn region_key(dimension: &DimensionId, region: RegionPos) -> String {
    format!("{dimension} {} {}", region.x, region.z)
}
