//! The file of a world's zones: a list of them, under a [`FileFormat`] header. Version 2 continues
//! with each zone's owner, and the grid of plots.

use super::{PlotGrid, Zone};
use crate::file_format::FileFormat;
use crate::{PackedMould, Result, Selection};
use chunkwright_fs::Error as FileError;
use chunkwright_geom::Bounds;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) const NAME: &str = "zones.bin";
const FORMAT: FileFormat = FileFormat { magic: *b"CWZONES\0", version: 2 };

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

pub(super) fn encode(zones: &BTreeMap<String, Zone>, plots: Option<PlotGrid>) -> Vec<u8> {
    let stored = zones.iter().map(|(name, zone)| Stored {
        name: name.into(),
        dimension: zone.dimension.as_str().into(),
        builders: Cow::Borrowed(&zone.builders),
        form: Cow::Borrowed(&zone.form),
    });
    let owners = Vec::from_iter(zones.values().map(|zone| &zone.owner));
    FORMAT.seal(&(Vec::from_iter(stored), owners, plots))
}

pub(super) fn read(path: &Path) -> Result<(BTreeMap<String, Zone>, Option<PlotGrid>)> {
    type Contents<'a> = (Vec<Stored<'a>>, Vec<Option<String>>, Option<PlotGrid>);
    if !path.try_exists().map_err(FileError::io("read", path))? {
        return Ok(Default::default());
    }
    let ((stored, owners, plots), rest): (Contents<'_>, _) =
        FORMAT.open_with(path, |version, body| match version {
            1 => postcard::from_bytes(body).map(|stored| (stored, Vec::new(), None)),
            _ => postcard::from_bytes(body),
        })?;
    let mut owners = owners.into_iter();
    let zone = |Stored { name, dimension, builders, form }| {
        let zone = Zone::of(dimension.parse().ok()?, form.shape()?, form.into_owned())?;
        let (builders, owner) = (builders.into_owned(), owners.next().flatten());
        Some((name.into_owned(), Zone { builders, owner, ..zone }))
    };
    let zones = stored.into_iter().map(zone).collect::<Option<_>>();
    let zones = zones.filter(|_| rest.size() == 0 && plots.is_none_or(PlotGrid::is_valid));
    Ok((zones.ok_or_else(|| rest.damaged("it makes no sense"))?, plots))
}
