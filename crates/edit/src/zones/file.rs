//! The file of a world's zones: a list of them, under a [`FileFormat`] header.

use super::Zone;
use crate::file_format::FileFormat;
use crate::{PackedMould, Result, Selection};
use chunkwright_fs::Error as FileError;
use chunkwright_geom::Bounds;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) const NAME: &str = "zones.bin";
const FORMAT: FileFormat = FileFormat { magic: *b"CWZONES\0", version: 1 };

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    name: Cow<'a, str>,
    dimension: Cow<'a, str>,
    builders: Cow<'a, BTreeSet<String>>,
    form: Cow<'a, Form>,
}

/// A zone's blocks as they are stored. A zone keeps this, so a grant compresses nothing anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Form {
    Cuboid(Bounds),
    Cells(PackedMould),
}

impl Form {
    fn shape(&self) -> Option<Selection> {
        match self {
            Self::Cuboid(Bounds { min, max }) => Some(Bounds::new(*min, *max).into()),
            Self::Cells(packed) => packed.unpack().map(Selection::new),
        }
    }
}

pub(super) fn encode(zones: &BTreeMap<String, Zone>) -> Vec<u8> {
    let stored = zones.iter().map(|(name, zone)| Stored {
        name: name.into(),
        dimension: zone.dimension.as_str().into(),
        builders: Cow::Borrowed(&zone.builders),
        form: Cow::Borrowed(&zone.form),
    });
    FORMAT.seal(&Vec::from_iter(stored))
}

pub(super) fn read(path: &Path) -> Result<BTreeMap<String, Zone>> {
    if !path.try_exists().map_err(FileError::io("read", path))? {
        return Ok(BTreeMap::new());
    }
    let (stored, rest) = FORMAT.open::<Vec<Stored<'_>>>(path)?;
    let zone = |Stored { name, dimension, builders, form }| {
        let zone = Zone::of(dimension.parse().ok()?, form.shape()?, form.into_owned())?;
        Some((name.into_owned(), Zone { builders: builders.into_owned(), ..zone }))
    };
    let zones = stored.into_iter().map(zone).collect::<Option<_>>().filter(|_| rest.size() == 0);
    Ok(zones.ok_or_else(|| rest.damaged("it makes no sense"))?)
}
