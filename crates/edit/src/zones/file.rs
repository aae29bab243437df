//! The file of a world's zones: a list of them, under a [`FileFormat`] header.

use super::Zone;
use crate::file_format::FileFormat;
use crate::{Result, Selection};
use chunkwright_chunk::Record;
use chunkwright_fs::Error as FileError;
use chunkwright_geom::{Bounds, Mould, SectionMask, SectionPos, Shape, sections};
use rustc_hash::FxHashMap;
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
    /// [`Cells`], as the bytes of a compressed [`Record`].
    Cells(Vec<u8>),
}

#[derive(Default, Serialize, Deserialize)]
struct Cells {
    /// The 64 words of each mask that occurs.
    masks: Vec<Vec<u64>>,
    /// The x, y and z of each section, and the index of its mask.
    sections: Vec<([i32; 3], usize)>,
}

impl Form {
    pub(super) fn of_cells(mould: &Mould) -> Self {
        let (mut cells, mut indices) = (Cells::default(), FxHashMap::default());
        for section in mould.bounds().into_iter().flat_map(|bounds| sections(mould, bounds)) {
            let index = *indices.entry(mould.mask(section)).or_insert_with_key(|mask| {
                cells.masks.push(mask.words().to_vec());
                cells.masks.len() - 1
            });
            cells.sections.push(([section.x, section.y, section.z], index));
        }
        let bytes = postcard::to_stdvec(&cells).expect("plain data serialises");
        Self::Cells(Record::deflate(&bytes).as_bytes().to_vec())
    }

    fn shape(&self) -> Option<Selection> {
        let bytes = match self {
            Self::Cuboid(Bounds { min, max }) => return Some(Bounds::new(*min, *max).into()),
            Self::Cells(bytes) => Record::from_bytes(bytes.clone()).inflate().ok()?,
        };
        let (cells, mut mould) = (postcard::from_bytes::<Cells>(&bytes).ok()?, Mould::new());
        for ([x, y, z], index) in cells.sections {
            let words = cells.masks.get(index)?.as_slice().try_into().ok()?;
            mould.insert_mask(SectionPos::new(x, y, z), &SectionMask::from_words(words));
        }
        Some(Selection::new(mould))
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
