//! A mould as our files store it.

use chunkwright_chunk::Record;
use chunkwright_geom::{Mould, SectionMask, SectionPos, Shape, sections};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// No section of a real mould lies this far out, and nearer ones cannot overflow a coordinate.
const FARTHEST_SECTION: u32 = 1 << 22;

/// The sections of a mould, compressed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedMould(Vec<u8>);

/// What a [`PackedMould`] holds, in postcard's wire format within a [`Record`].
#[derive(Default, Serialize, Deserialize)]
struct Cells {
    /// The 64 words of each mask that occurs.
    masks: Vec<Vec<u64>>,
    /// The x, y and z of each section, and the index of its mask.
    sections: Vec<([i32; 3], usize)>,
}

impl PackedMould {
    /// Packs a mould.
    pub fn new(mould: &Mould) -> Self {
        let (mut cells, mut indices) = (Cells::default(), FxHashMap::default());
        for section in mould.bounds().into_iter().flat_map(|bounds| sections(mould, bounds)) {
            let index = *indices.entry(mould.mask(section)).or_insert_with_key(|mask| {
                cells.masks.push(mask.words().to_vec());
                cells.masks.len() - 1
            });
            cells.sections.push(([section.x, section.y, section.z], index));
        }
        let bytes = postcard::to_stdvec(&cells).expect("plain data serialises");
        Self(Record::deflate(&bytes).as_bytes().to_vec())
    }

    /// The mould, or `None` if the bytes are corrupt.
    pub fn unpack(&self) -> Option<Mould> {
        let bytes = Record::from_bytes(self.0.clone()).inflate().ok()?;
        let (cells, mut mould) = (postcard::from_bytes::<Cells>(&bytes).ok()?, Mould::new());
        for ([x, y, z], index) in cells.sections {
            if [x, y, z].iter().any(|it| it.unsigned_abs() > FARTHEST_SECTION) {
                return None;
            }
            let words = cells.masks.get(index)?.as_slice().try_into().ok()?;
            mould.insert_mask(SectionPos::new(x, y, z), &SectionMask::from_words(words));
        }
        Some(mould)
    }
}
