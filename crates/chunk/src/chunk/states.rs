//! A section's palette and packed indices, read and written in the chunk's own version.

use super::layout::{self, CONTAINERS};
use super::outline::{self, SectionOutline, Tag};
use crate::packing::block_bits;
use crate::{Fault, Section};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{read_state, write_state};
use chunkwright_geom::{SECTION_VOLUME, SectionMask};
use chunkwright_nbt::{Kind, Reader, Value, Writer};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;

/// The byte ranges of a section's blocks in the NBT. Their lengths have been validated.
#[derive(Debug)]
pub(super) struct Packed {
    entry_kind: Kind,
    entries: usize,
    /// The palette's entries.
    palette: Range<usize>,
    /// Empty where the palette has one entry.
    data: Range<usize>,
}

/// A section's blocks as they were stored.
#[derive(Debug)]
pub(super) struct Unpacked {
    pub(super) blocks: Section,
    /// The byte range of each palette entry, so that it can be written back unchanged.
    spellings: Vec<(BlockState, Range<usize>)>,
    entry_kind: Kind,
}

type PaletteCache = FxHashMap<Box<[u8]>, BlockState>;

thread_local! {
    /// A cache of parsed palette entries, keyed by their bytes. A world repeats a few entries very
    /// often.
    static PALETTE_CACHE: RefCell<FxHashMap<(DataVersion, Kind), PaletteCache>> =
        RefCell::default();
}

/// A thread clears its cache when that reaches this many entries.
const MAX_CACHED_ENTRIES: usize = 1 << 16;

impl Packed {
    /// `None` for a section that holds only light.
    pub(super) fn find(
        nbt: &[u8],
        section: &SectionOutline,
        version: DataVersion,
    ) -> Result<Option<Self>, String> {
        let find = |tags, name| outline::find(tags, nbt, name);
        let container = find(&section.tags, "block_states");
        let (palette, data) = match container {
            Some(_) => (find(&section.states, "palette"), find(&section.states, "data")),
            None => (find(&section.tags, "Palette"), find(&section.tags, "BlockStates")),
        };
        if container.or(palette).or(data).is_none() {
            return Ok(None);
        }
        if container.is_some() != (version >= CONTAINERS) {
            return Err(format!("is not in the format of {version}"));
        }
        let palette = palette.filter(|tag| tag.kind == Kind::List).ok_or("has no palette")?;
        let mut reader = palette.reader(nbt);
        let (entry_kind, entries) = reader.list().map_err(|error| error.to_string())?;
        if !(1..=1 << 15).contains(&entries) {
            return Err(format!("has a palette of {entries} entries"));
        }
        let data = data.filter(|tag| tag.kind == Kind::LongArray && entries > 1);
        let data = data.map_or(0..0, |tag| tag.payload + 4..tag.bytes.end);
        let (found, needed) = (data.len() / 8, layout::packing(version).longs(block_bits(entries)));
        if entries > 1 && found != needed {
            return Err(format!("has {found} longs where {entries} states need {needed}"));
        }
        Ok(Some(Self { entry_kind, entries, palette: reader.position()..palette.bytes.end, data }))
    }

    pub(super) fn palette_bytes<'a>(&self, nbt: &'a [u8]) -> &'a [u8] {
        &nbt[self.palette.clone()]
    }

    pub(super) fn palette(
        &self,
        nbt: &[u8],
        version: DataVersion,
    ) -> Result<Vec<BlockState>, Fault> {
        Ok(self.spellings(nbt, version)?.into_iter().map(|(state, _)| state).collect())
    }

    /// The cells that have one of these palette indices, or `None` if unpacking is the faster way.
    pub(super) fn find_rare(
        &self,
        nbt: &[u8],
        version: DataVersion,
        indices: &[usize],
    ) -> Option<SectionMask> {
        let (packing, bits) = (layout::packing(version), block_bits(self.entries));
        let (data, mut found) = (&nbt[self.data.clone()], SectionMask::EMPTY);
        let is_done = self.entries > 1
            && indices.len() <= 4
            && indices.iter().all(|&index| packing.find_rare(bits, data, index, &mut found));
        is_done.then_some(found)
    }

    pub(super) fn unpack(&self, nbt: &[u8], version: DataVersion) -> Result<Unpacked, Fault> {
        let spellings = self.spellings(nbt, version)?;
        let palette: Vec<_> = spellings.iter().map(|(state, _)| *state).collect();
        let blocks = if let [only] = palette[..] {
            Section::uniform(only)
        } else {
            let mut cells = Box::new([0; SECTION_VOLUME]);
            let data = &nbt[self.data.clone()];
            layout::packing(version).unpack(block_bits(self.entries), data, &mut cells);
            let last = (self.entries - 1) as u16;
            if cells.iter().fold(0, |over, index| over | index.saturating_sub(last)) != 0 {
                return Err(Fault::damaged("a block points outside its section's palette"));
            }
            Section::new(&palette, cells)
        };
        Ok(Unpacked { blocks, spellings, entry_kind: self.entry_kind })
    }

    fn spellings(
        &self,
        nbt: &[u8],
        version: DataVersion,
    ) -> Result<Vec<(BlockState, Range<usize>)>, Fault> {
        PALETTE_CACHE.with_borrow_mut(|known| {
            self.read_palette(nbt, version, known.entry((version, self.entry_kind)).or_default())
        })
    }

    fn read_palette(
        &self,
        nbt: &[u8],
        version: DataVersion,
        known: &mut PaletteCache,
    ) -> Result<Vec<(BlockState, Range<usize>)>, Fault> {
        if known.len() > MAX_CACHED_ENTRIES {
            known.clear();
        }
        let mut reader = Reader::at(nbt, self.palette.start);
        let mut spellings = Vec::with_capacity(self.entries);
        for _ in 0..self.entries {
            let start = reader.position();
            reader.skip(self.entry_kind)?;
            let bytes = &nbt[start..reader.position()];
            let state = match known.get(bytes) {
                Some(&state) => state,
                None => {
                    let entry = Reader::new(bytes).value(self.entry_kind)?;
                    let state = read_state(&entry, version)
                        .ok_or_else(|| Fault::damaged("a palette entry names no block"))?;
                    *known.entry(bytes.into()).or_insert(state)
                }
            };
            spellings.push((state, start..reader.position()));
        }
        Ok(spellings)
    }
}

/// Writes the tags that hold a section's blocks.
pub(super) struct StatesWriter<'a> {
    pub(super) nbt: &'a [u8],
    pub(super) version: DataVersion,
    pub(super) stored: Option<&'a Unpacked>,
    /// The tags that were inside `block_states`.
    pub(super) tags: &'a [Tag],
}

enum Entry<'a> {
    Stored(Kind, &'a [u8]),
    New(Value),
}

impl StatesWriter<'_> {
    /// `blocks` is compact. Fails with a state that the version lacks.
    pub(super) fn write(&self, blocks: &Section, out: &mut Writer<'_>) -> Result<(), BlockState> {
        let contained = self.version >= CONTAINERS;
        if contained {
            out.field(Kind::Compound, "block_states");
        }
        out.field(Kind::List, if contained { "palette" } else { "Palette" });
        self.write_palette(blocks.palette(), out)?;
        if blocks.cells().is_some() || !contained {
            let cells = blocks.cells().unwrap_or(&[0; SECTION_VOLUME]);
            out.field(Kind::LongArray, if contained { "data" } else { "BlockStates" });
            out.longs(
                &layout::packing(self.version).pack(block_bits(blocks.palette().len()), cells),
            );
        }
        if contained {
            let unknown = |tag: &&Tag| !matches!(tag.name(self.nbt), b"palette" | b"data");
            self.tags.iter().filter(unknown).for_each(|tag| out.raw(&self.nbt[tag.bytes.clone()]));
            out.end();
        }
        Ok(())
    }

    fn write_palette(
        &self,
        palette: &[BlockState],
        out: &mut Writer<'_>,
    ) -> Result<(), BlockState> {
        let entry = |&state| match self.stored_entry(state) {
            Some(entry) => Ok(entry),
            None => write_state(state, self.version).map(Entry::New).ok_or(state),
        };
        let entries: Vec<_> = palette.iter().map(entry).collect::<Result<_, _>>()?;
        let all_bare = entries.iter().all(|entry| entry.kind() == Kind::String);
        out.list(if all_bare { Kind::String } else { Kind::Compound }, entries.len());
        for entry in &entries {
            // All elements of a list have one type, so among compounds a bare name is wrapped under
            // an empty key.
            let wrapped = !all_bare && entry.kind() == Kind::String;
            if wrapped {
                out.field(Kind::String, "");
            }
            match entry {
                Entry::Stored(_, bytes) => out.raw(bytes),
                Entry::New(value) => out.value(value),
            }
            if wrapped {
                out.end();
            }
        }
        Ok(())
    }

    fn stored_entry(&self, state: BlockState) -> Option<Entry<'_>> {
        const UNDER_AN_EMPTY_KEY: [u8; 3] = [Kind::String as u8, 0, 0];
        let stored = self.stored?;
        let (_, bytes) = stored.spellings.iter().find(|(known, _)| *known == state)?;
        let bytes = &self.nbt[bytes.clone()];
        Some(match bytes.strip_prefix(&UNDER_AN_EMPTY_KEY) {
            Some([name @ .., 0]) if stored.entry_kind == Kind::Compound && is_one_string(name) => {
                Entry::Stored(Kind::String, name)
            }
            _ => Entry::Stored(stored.entry_kind, bytes),
        })
    }
}

impl Entry<'_> {
    fn kind(&self) -> Kind {
        match self {
            Self::Stored(kind, _) => *kind,
            Self::New(value) => value.kind(),
        }
    }
}

fn is_one_string(bytes: &[u8]) -> bool {
    Reader::new(bytes).string().is_ok_and(|text| text.len() + 2 == bytes.len())
}
