//! Reads the values that a query compares fields with.

use std::ops::Range;

use bytesize::ByteSize;
use chunkwright_blocks::{Biome, BlockKind, DataVersion, bare, namespaced};
use chunkwright_geom::ChunkPos;
use chunkwright_world::DimensionId;
use jiff::{Timestamp, ZonedDateTime};

use super::date::parse_date;
use super::duration::{parse_duration, ticks};
use super::fields::{List, ValueKind};
use super::names::{self, Names, STATUSES, STRUCTURES};
use crate::chunks::Compression;

const UNCHECKED: &str = "a name in single quotes is not checked";

/// Why a text is not a query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct QueryError {
    /// The cause.
    pub message: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    /// The words that could stand there, from which to suggest a near one.
    pub expected: Vec<&'static str>,
    /// What to do about it, if none of those is near.
    pub help: Option<String>,
}

pub(super) type Result<T> = std::result::Result<T, QueryError>;

impl QueryError {
    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn expecting(self, words: impl IntoIterator<Item = &'static str>) -> Self {
        Self { expected: words.into_iter().collect(), ..self }
    }
}

/// A part of a query, and its offset there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Piece<'_> {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn error(self, message: impl Into<String>) -> QueryError {
        QueryError { message: message.into(), span: self.span(), expected: Vec::new(), help: None }
    }

    pub(super) fn split_at(self, index: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(index);
        (Self { text: before, ..self }, Self { text: after, start: self.start + index })
    }

    pub(super) fn trim(self) -> Self {
        let skipped = self.text.len() - self.text.trim_start().len();
        Self { text: self.text.trim(), start: self.start + skipped }
    }

    /// The parts between its commas.
    fn items(self) -> impl Iterator<Item = Self> {
        self.text.split(',').scan(self.start, |start, text| {
            let item = Self { text, start: *start };
            *start += text.len() + 1;
            Some(item.trim())
        })
    }

    /// What lies between the single quotes around it, if it has them.
    fn unquoted(self) -> Option<String> {
        Some(self.text.strip_prefix('\'')?.strip_suffix('\'')?.to_owned())
    }

    fn is_not(self, what: &str) -> QueryError {
        self.error(format!("`{}` is not {what}", self.text))
    }
}

/// A number of any kind, in the unit that chunks have it in.
pub(super) fn quantity(value: Piece<'_>, kind: ValueKind) -> Result<i64> {
    if let Ok(number) = value.text.parse() {
        return Ok(number);
    }
    let text = value.text;
    let (number, what) = match kind {
        ValueKind::Duration => (
            parse_duration(text).ok().map(ticks),
            "a number of ticks, or a length of time such as 30s, 10min, 2h or 1d12h",
        ),
        ValueKind::Date => (
            parse_date(text, &ZonedDateTime::now()).map(Timestamp::as_second),
            "a time such as 2024-01-31, 2024-01-31 18:00:00 or 30d ago",
        ),
        ValueKind::Version => (
            text.parse::<DataVersion>().ok().map(|version| version.0.into()),
            "a data version, or a known release such as 1.20.4",
        ),
        ValueKind::Bytes => (
            text.parse::<ByteSize>().ok().and_then(|size| size.as_u64().try_into().ok()),
            "a size such as 8192, 100KiB or 1MB",
        ),
        _ => (None, "a whole number"),
    };
    number.ok_or_else(|| value.is_not(what))
}

pub(super) fn flag(value: Piece<'_>) -> Result<bool> {
    match &*value.text.to_ascii_lowercase() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(value.is_not("`true` or `false`")),
    }
}

pub(super) fn status(value: Piece<'_>) -> Result<String> {
    let status = bare(&value.unquoted().unwrap_or(value.text.to_ascii_lowercase())).to_owned();
    if value.unquoted().is_some() || STATUSES.contains(&&*status) {
        return Ok(status);
    }
    let error = value.is_not("a status").expecting(STATUSES.iter().copied());
    Err(error.help(format!("a finished chunk is `full`; {UNCHECKED}")))
}

/// A scheme, and whether only records in `.mcc` files are meant.
pub(super) fn compression(value: Piece<'_>) -> Result<(u8, bool)> {
    if let Ok(id) = value.text.parse::<u8>() {
        return Ok((id & 127, id > 127));
    }
    let typed = value.text.to_ascii_lowercase();
    let (name, external) = typed.strip_suffix("_ext").map_or((&*typed, false), |it| (it, true));
    let scheme = Compression::named(name).ok_or_else(|| value.is_not(Compression::CHOICES))?;
    Ok((scheme as u8, external))
}

pub(super) fn circles(value: Piece<'_>) -> Result<Vec<(ChunkPos, u32)>> {
    let circle = |text: &str| {
        let [x, z, radius] = Vec::from_iter(text.split(';').map(str::trim))[..] else {
            return None;
        };
        Some((ChunkPos::new(x.parse().ok()?, z.parse().ok()?), radius.parse().ok()?))
    };
    let what = "a circle; write x;z;radius in chunks, such as 0;0;50";
    value.items().map(|item| circle(item.text).ok_or_else(|| item.is_not(what))).collect()
}

/// A folder, and the dimension that may follow it after `:` or `;`, as an id or a number.
pub(super) fn players(value: Piece<'_>) -> (String, Option<DimensionId>) {
    let split = |(index, _)| {
        let rest: &str = &value.text[index + 1..];
        let dimension = rest.parse().map(DimensionId::numbered).ok().or(rest.parse().ok())?;
        Some((value.text[..index].to_owned(), Some(dimension)))
    };
    value.text.match_indices([':', ';']).find_map(split).unwrap_or((value.text.to_owned(), None))
}

/// A list of names. The game's own are checked, since a misspelt one after `!contains` would
/// select every chunk.
pub(super) fn list(value: Piece<'_>, list: List, version: DataVersion) -> Result<Names> {
    let name = |item: Piece<'_>| {
        let typed = item.text.to_ascii_lowercase();
        if let Some(name) = item.unquoted().or(is_modded(&typed).then(|| typed.clone())) {
            return Ok(match list {
                List::Blocks | List::Biomes => namespaced(&name),
                List::Entities => names::entity(&name),
                List::Structures => names::structure(&name),
            });
        }
        if typed.is_empty() {
            return Err(item.error("a name is missing here"));
        }
        known_name(&typed, list, version).ok_or_else(|| unknown_name(item, list, version))
    };
    value.items().map(name).collect()
}

fn is_modded(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
    };
    bare(name).split_once(':').is_some_and(|(space, path)| is_part(space) && is_part(path))
}

/// One of the game's names, typed as the world's version or the newest spells it.
fn known_name(typed: &str, list: List, version: DataVersion) -> Option<String> {
    let versions = [version, DataVersion::NEWEST, DataVersion::OLDEST];
    match list {
        List::Blocks => {
            let spelt = |version: &DataVersion| {
                let release = version.release();
                let name = release.block_names().find(|name| bare(name) == bare(typed))?;
                Some(release.read(name, &[]).kind())
            };
            versions.iter().find_map(spelt).map(BlockKind::name).map(String::from)
        }
        List::Biomes => match typed.parse() {
            Ok(number) => Some(Biome::numbered(number, version).to_string()),
            Err(_) => (versions.iter().any(|version| version.spell_biome(typed).is_some()))
                .then(|| Biome::named(typed).to_string()),
        },
        List::Entities => (versions.iter().any(|version| version.spell_entity(typed).is_some()))
            .then(|| names::entity(typed)),
        List::Structures => Some(names::structure(typed)).filter(|it| STRUCTURES.contains(&&**it)),
    }
}

fn unknown_name(item: Piece<'_>, list: List, version: DataVersion) -> QueryError {
    let (what, known) = match list {
        List::Blocks => ("the name of a block", version.release().block_names().collect()),
        List::Biomes => ("a biome", version.biome_names().collect()),
        List::Entities => ("a type of entity", version.mob_names()),
        List::Structures => ("a structure", STRUCTURES.to_vec()),
    };
    item.is_not(what).expecting(known.into_iter().map(bare)).help(UNCHECKED)
}
