//! The clip file.
//!
//! ```text
//! magic | version: u32 | part... | index | the index's size: u32
//! ```
//!
//! Parts and the index are blobs: a checksum, then postcard data under LZ4. A tile is any number of
//! parts, of which later ones lie on top, so that a schematic can be read in the order of its file.
//! From version 2, the index's blob ends with an [`IndexExtension`].

use crate::{BiomeCells, Extra, Provenance};
use chunkwright_chunk::checksum;
use chunkwright_fs::{DiskFile, Error as FileError};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos};
use chunkwright_world::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"CWRTCLIP";
const VERSION: u32 = 2;
pub(crate) const HEADER_SIZE: u64 = 12;

/// All that is known of a clip without reading a tile.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Index {
    pub origin: BlockPos,
    pub bounds: Option<Bounds>,
    /// The DataVersion of the world or file that it came from.
    pub version: i32,
    /// The DataVersion whose block names `states` uses.
    pub vocabulary: i32,
    pub states: Vec<(String, Vec<(String, String)>)>,
    /// Each distinct mask of selected cells, in 64 words. A cuboid has at most 27.
    pub masks: Vec<Vec<u64>>,
    pub has_biomes: bool,
    pub tiles: Vec<(ChunkPos, Entry)>,
}

/// What version 2 adds to the index.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct IndexExtension {
    /// The box around the blocks that its entities belong to.
    pub entity_bounds: Option<Bounds>,
    pub provenance: Provenance,
}

/// One tile in the index.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The offset and size of each part.
    pub parts: Vec<(u64, u32)>,
    /// Each section's number and the index of its mask, from the bottom up.
    pub sections: Vec<(i32, u32)>,
    pub entities: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub sheets: Vec<StoredSection>,
    pub extras: Vec<Extra>,
    pub biomes: Vec<(i32, BiomeCells)>,
}

/// The blocks of one section.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredSection {
    pub y: i32,
    pub mask: u32,
    /// Indices into the clip's states.
    pub palette: Vec<u32>,
    /// The cells, at 0, 4, 8 or 16 bits each, as the palette's size needs.
    #[serde(with = "serde_bytes")]
    pub cells: Vec<u8>,
}

pub(crate) fn seal(value: &impl Serialize) -> Vec<u8> {
    let plain = postcard::to_stdvec(value).expect("every sequence has a known length");
    let packed = lz4_flex::compress_prepend_size(&plain);
    [&checksum(&packed).to_le_bytes()[..], &packed].concat()
}

pub(crate) fn read_blob<T: DeserializeOwned>(file: &DiskFile, at: (u64, u32)) -> Result<T> {
    let blob = file.read_part(at.0, at.1 as usize)?;
    let blob = blob.ok_or_else(|| damaged(file, "it has been cut short"))?;
    let (sum, packed) = blob.split_first_chunk().unwrap_or((&[0; 8], &[]));
    if u64::from_le_bytes(*sum) != checksum(packed) {
        return Err(damaged(file, "a part of it does not match its checksum"));
    }
    // One byte of LZ4 expands to at most 255.
    let sized = lz4_flex::block::uncompressed_size(packed).ok();
    let sized = sized.filter(|(size, data)| size / 255 <= data.len());
    let (size, data) = sized.ok_or_else(|| damaged(file, "a part of it has a wrong size"))?;
    let plain = lz4_flex::decompress(data, size).map_err(|why| damaged(file, why))?;
    postcard::from_bytes(&plain).map_err(|why| damaged(file, why))
}

/// Completes a file whose parts end at `end`.
pub(crate) fn write_index(
    file: &DiskFile,
    index: (&Index, &IndexExtension),
    end: u64,
) -> Result<()> {
    let mut blob = seal(&index);
    blob.extend((blob.len() as u32).to_le_bytes());
    file.write_at(&blob, end)?;
    Ok(file.write_at(&[&MAGIC[..], &VERSION.to_le_bytes()].concat(), 0)?)
}

pub(crate) fn read_index(file: &DiskFile) -> Result<(Index, Option<IndexExtension>)> {
    let cut_short = || damaged(file, "it has been cut short");
    let end = file.size()?.checked_sub(4).filter(|&end| end > HEADER_SIZE).ok_or_else(cut_short)?;
    let word = |offset| {
        let mut bytes = [0; 4];
        file.read_at(&mut bytes, offset).map(|()| u32::from_le_bytes(bytes))
    };
    let mut magic = [0; 8];
    file.read_at(&mut magic, 0)?;
    if magic != *MAGIC {
        return Err(damaged(file, "it is not a clip"));
    }
    let version = word(8)?;
    if version > VERSION {
        let cause = format!("it has format version {version}, which needs a newer Chunkwright");
        return Err(FileError::io("read", file.path())(std::io::Error::other(cause)).into());
    }
    let size = word(end)?;
    let at = (end.checked_sub(size.into()).ok_or_else(cut_short)?, size);
    if version < 2 {
        return Ok((read_blob(file, at)?, None));
    }
    read_blob(file, at).map(|(index, extension)| (index, Some(extension)))
}

pub(crate) fn damaged(file: &DiskFile, cause: impl ToString) -> Error {
    FileError::damaged(file.path(), cause).into()
}
