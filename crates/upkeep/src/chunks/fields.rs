//! Setting the top-level fields of chunks, which needs no support for their version.

use std::fmt;
use std::ops::Range;

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Fault, Layer, Record};
use chunkwright_edit::{Replaced, Replacement, Result, StoredChunk, Transaction};
use chunkwright_geom::{ChunkSet, Height};
use chunkwright_nbt::{Compound, compound};
use chunkwright_world::{self as world, Problem};
use parking_lot::Mutex;

/// The first version that blends new land into old, which is that of 1.18's chunk format.
const BLENDING: i64 = 2844;
/// From this snapshot of 1.19 on, `blending_data` names the sections that it covers.
const BLENDING_SECTIONS: i64 = 3088;

/// A field of a chunk, with its new value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The ticks that players have spent near it.
    InhabitedTime(i64),
    /// The game time at which it was last saved.
    LastUpdate(i64),
    /// How far the game has generated it.
    Status(Status),
    /// How each of its layers is compressed.
    Compression(Compression),
    /// The mark by which the game blends new land into it.
    Blending,
}

/// A compression scheme, by its number in a region file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Compression {
    Gzip = 1,
    Zlib = 2,
    None = 3,
    Lz4 = 4,
}

impl Compression {
    /// The names, as an error lists them.
    pub const CHOICES: &str = "zlib, gzip, lz4 or none";

    /// The scheme of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase() {
            "gzip" => Some(Self::Gzip),
            "zlib" => Some(Self::Zlib),
            "none" | "uncompressed" => Some(Self::None),
            "lz4" => Some(Self::Lz4),
            _ => None,
        }
    }

    /// The first release that reads it, unless all supported ones do.
    pub fn since(self) -> Option<DataVersion> {
        match self {
            Self::Gzip | Self::Zlib => None,
            Self::None => Some(DataVersion(2227)),
            Self::Lz4 => Some(DataVersion(3837)),
        }
    }
}

/// A step of the game's generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(&'static str);

/// Each status, with the versions that have it.
const STATUSES: &[(&str, Range<i64>)] = &[
    ("empty", 1912..i64::MAX),
    ("structure_starts", 1912..i64::MAX),
    ("structure_references", 1912..i64::MAX),
    ("biomes", 1912..i64::MAX),
    ("noise", 1912..5013),
    ("surface", 1912..5013),
    ("carvers", 1912..5013),
    ("liquid_carvers", 1912..3450),
    ("terrain", 5013..i64::MAX),
    ("features", 1912..i64::MAX),
    ("initialize_light", 3450..i64::MAX),
    ("light", 1912..i64::MAX),
    ("spawn", 1912..i64::MAX),
    ("heightmaps", 1912..3450),
    ("full", 1912..i64::MAX),
];

impl Status {
    /// The status of this name, which may start with `minecraft:`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("minecraft:").unwrap_or(name);
        Self::names().find(|known| known.eq_ignore_ascii_case(name)).map(Self)
    }

    /// The names of all, in the order of generation.
    pub fn names() -> impl Iterator<Item = &'static str> {
        STATUSES.iter().map(|(name, _)| *name)
    }

    fn exists_in(self, version: i64) -> bool {
        STATUSES.iter().any(|(name, versions)| *name == self.0 && versions.contains(&version))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Why chunks were left as they are.
#[derive(Default)]
struct Skipped {
    damaged: u64,
    first_damaged: Option<Problem>,
    lacking_status: u64,
}

/// Sets a field of those `chunks` that exist. A warning counts those that cannot take it.
pub fn set(edit: &mut Transaction<'_>, chunks: &ChunkSet, field: Field) -> Result<Replaced> {
    let (height, skipped) = (edit.height()?, Mutex::new(Skipped::default()));
    let replaced = edit.replace_chunks(chunks, |stored| -> Result<_> {
        let new = match field {
            Field::Compression(scheme) => recompress(stored, scheme).map(Some),
            _ => rewrite(stored, field, height),
        };
        match new {
            Ok(Some(replacement)) => return Ok(replacement.unmarked()),
            Ok(None) => skipped.lock().lacking_status += 1,
            Err(world::Error::Chunk(problem)) => {
                let mut skipped = skipped.lock();
                skipped.damaged += 1;
                let both = skipped.first_damaged.take().into_iter().chain([problem]);
                skipped.first_damaged = both.min_by_key(|problem| problem.key.clone());
            }
            Err(error) => return Err(error.into()),
        }
        Ok(Replacement::default())
    })?;
    let Skipped { damaged, first_damaged, lacking_status } = skipped.into_inner();
    match first_damaged {
        Some(problem) if damaged == chunks.len() => return Err(world::Error::from(problem).into()),
        Some(problem) => {
            edit.warn(format!("damaged chunks skipped: {damaged}. The first: {problem}"));
        }
        None => {}
    }
    if lacking_status > 0 {
        edit.warn(format!("chunks skipped, as their version has no such status: {lacking_status}"));
    }
    Ok(replaced)
}

fn recompress(stored: &mut StoredChunk<'_>, scheme: Compression) -> world::Result<Replacement> {
    let mut replacement = Replacement::default();
    for layer in Layer::GAME {
        if let Some(old) = stored.read(layer)?.filter(|old| old.scheme() != scheme as u8) {
            let nbt = old.inflate().map_err(|fault| stored.key(layer).problem(fault))?;
            replacement = replacement.with(layer, Some(Record::compress(scheme as u8, &nbt)));
        }
    }
    Ok(replacement)
}

/// `None` if the chunk's version lacks the value.
fn rewrite(
    stored: &mut StoredChunk<'_>,
    field: Field,
    height: Height,
) -> world::Result<Option<Replacement>> {
    let Some(old) = stored.read(Layer::Terrain)? else { return Ok(Some(Replacement::default())) };
    let parse = || Ok::<_, Fault>(Compound::from_bytes(&old.inflate()?)?);
    let mut root = parse().map_err(|fault| stored.key(Layer::Terrain).problem(fault))?;
    let version = root.int("DataVersion").unwrap_or(0);
    let set_time = |root: &mut Compound, name: &str, ticks: i64| {
        fields_of(root).insert(name, ticks) != Some(ticks.into())
    };
    let is_changed = match field {
        Field::InhabitedTime(ticks) => set_time(&mut root, "InhabitedTime", ticks),
        Field::LastUpdate(ticks) => set_time(&mut root, "LastUpdate", ticks),
        Field::Status(status) if !status.exists_in(version) => return Ok(None),
        Field::Status(status) => set_status(fields_of(&mut root), status),
        Field::Blending => mark_for_blending(&mut root, height),
        Field::Compression(_) => false,
    };
    let new = || Some(Record::compress(old.scheme(), &root.to_bytes()));
    let unchanged = Replacement::default();
    Ok(Some(if is_changed { unchanged.with(Layer::Terrain, new()) } else { unchanged }))
}

/// Up to 1.17 a chunk's fields lie in `Level`.
fn fields_of(root: &mut Compound) -> &mut Compound {
    match root.compound("Level") {
        Some(_) => root.compound_mut("Level").expect("it was just found"),
        None => root,
    }
}

/// The key is in lower case from 26.4.
fn status_key(fields: &Compound) -> &'static str {
    if fields.contains("status") { "status" } else { "Status" }
}

fn set_status(fields: &mut Compound, Status(name): Status) -> bool {
    let key = status_key(fields);
    let has_namespace = fields.str(key).is_some_and(|old| old.contains(':'));
    let new = if has_namespace { format!("minecraft:{name}") } else { name.to_owned() };
    fields.insert(key, new.as_str()) != Some(new.as_str().into())
}

/// Marks the root of a terrain record so that the game blends new land into it, and says whether
/// that changed it. The game ignores the mark on an unfinished chunk, and sets it itself when it
/// upgrades one from before 1.18.
pub fn mark_for_blending(root: &mut Compound, height: Height) -> bool {
    let version = root.int("DataVersion").unwrap_or(0);
    let is_finished =
        root.str(status_key(root)).is_some_and(|it| Status::named(&it) == Some(Status("full")));
    if version < BLENDING || !is_finished || root.contains("blending_data") {
        return false;
    }
    let sections = height.sections();
    let mark = match version {
        ..BLENDING_SECTIONS => compound! { "old_noise" => 1_i8 },
        _ => compound! { "min_section" => *sections.start(), "max_section" => sections.end() + 1 },
    };
    root.insert("blending_data", mark);
    true
}
