//! A finished chunk of any supported version.

mod biomes;
mod blank;
mod diff;
mod encode;
pub(crate) mod layout;
mod mask;
mod outline;
mod states;
mod writer;

pub use mask::ChunkMask;
pub use writer::{ChunkWriter, Rewritten, Unusable};

use crate::{Fault, Record, Section};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_geom::{BlockPos, ChunkPos, Height, SectionMask};
use chunkwright_nbt::{Compound, Kind, Value};
use layout::Keys;
use outline::{Outline, SectionOutline, Tag};
use states::{Packed, Unpacked};
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

/// A chunk's NBT, and an outline of it. Each part is decoded when it is first asked for, with its
/// blocks under the names of the newest version. A [`ChunkWriter`] makes a changed copy.
#[derive(Debug)]
pub struct Chunk {
    nbt: Vec<u8>,
    pos: ChunkPos,
    version: DataVersion,
    height: Height,
    /// Up to 1.17, the tags beside `Level`.
    wrapper: Option<Vec<Tag>>,
    tags: Vec<Tag>,
    /// In order of height.
    sections: Vec<StoredSection>,
    block_entities: OnceLock<BTreeMap<BlockPos, Compound>>,
}

#[derive(Debug)]
struct StoredSection {
    y: i32,
    outline: SectionOutline,
    packed: Option<Packed>,
    unpacked: OnceLock<Result<Unpacked, Fault>>,
}

/// One of a chunk's two lists of scheduled ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Ticks {
    Block,
    Fluid,
}

impl Ticks {
    /// Both lists.
    pub const ALL: [Self; 2] = [Self::Block, Self::Fluid];
}

/// The position of a block entity or a scheduled tick.
pub fn position_of(entry: &Compound) -> Option<BlockPos> {
    let along = |key| entry.int(key)?.try_into().ok();
    Some(BlockPos::new(along("x")?, along("y")?, along("z")?))
}

static AIR: LazyLock<Section> = LazyLock::new(|| Section::uniform(BlockState::AIR));

/// The height of every world before 1.17.
const CLASSIC: Height = Height::new(0, 255);

impl Chunk {
    /// Opens the record stored for `pos`, in a dimension of this height if that is known. `None`
    /// if the game has not finished generating the chunk.
    pub fn open(
        record: &Record,
        pos: ChunkPos,
        dimension: Option<Height>,
    ) -> Result<Option<Self>, Fault> {
        Self::from_nbt(record.inflate()?, pos, dimension)
    }

    /// As [`open`](Self::open), for a record that is already inflated.
    pub fn from_nbt(
        nbt: Vec<u8>,
        pos: ChunkPos,
        dimension: Option<Height>,
    ) -> Result<Option<Self>, Fault> {
        let Outline { wrapper, tags, sections } = Outline::of(&nbt)?;
        let version = outline::integer(wrapper.as_ref().unwrap_or(&tags), &nbt, "DataVersion");
        let version = Fault::check(version.map(DataVersion))?;
        match ["xPos", "zPos"].map(|name| outline::integer(&tags, &nbt, name)) {
            [Some(x), Some(z)] if ChunkPos::new(x, z) == pos => {}
            [Some(x), Some(z)] => return Err(Fault::Damaged(format!("it holds chunk {x},{z}"))),
            _ => return Err(Fault::damaged("it has no position")),
        }
        let status = outline::find(&tags, &nbt, "Status").filter(|tag| tag.kind == Kind::String);
        let status = status.ok_or_else(|| Fault::damaged("it has no status"))?;
        if !matches!(status.reader(&nbt).string()?, b"full" | b"minecraft:full") {
            return Ok(None);
        }

        let sections =
            sections.into_iter().map(|outline| StoredSection::new(&nbt, outline, version));
        let mut sections: Vec<_> = sections.collect::<Result<_, _>>()?;
        sections.sort_by_key(|section| section.y);
        if let Some(pair) = sections.windows(2).find(|pair| pair[0].y == pair[1].y) {
            return Err(Fault::Damaged(format!("it has section {} twice", pair[0].y)));
        }
        let (height, block_entities) = (CLASSIC, OnceLock::new());
        let mut chunk = Self { nbt, pos, version, height, wrapper, tags, sections, block_entities };
        chunk.height = chunk.find_height(dimension);
        Ok(Some(chunk))
    }

    /// Where it lies.
    pub fn pos(&self) -> ChunkPos {
        self.pos
    }

    /// The game version that last saved it.
    pub fn version(&self) -> DataVersion {
        self.version
    }

    /// The range of y that it can hold. Until the game upgrades the chunk, that may be smaller than
    /// its dimension's height.
    pub fn height(&self) -> Height {
        self.height
    }

    /// The blocks of section `y`. One that the chunk leaves out is air.
    #[inline]
    pub fn section(&self, y: i32) -> Result<&Section, Fault> {
        Ok(self.unpacked(y)?.map_or(&AIR, |unpacked| &unpacked.blocks))
    }

    /// The states that section `y` may hold. This is much cheaper than decoding its blocks.
    pub fn palette(&self, y: i32) -> Result<Vec<BlockState>, Fault> {
        match self.stored(y).and_then(|section| section.packed.as_ref()) {
            Some(packed) => packed.palette(&self.nbt, self.version),
            None => Ok(vec![BlockState::AIR]),
        }
    }

    /// The cells of section `y` whose state passes `test`. Rare blocks are found without decoding
    /// the section, and so without noticing damage in its other cells.
    pub fn matching(
        &self,
        y: i32,
        test: impl Fn(BlockState) -> bool,
    ) -> Result<SectionMask, Fault> {
        if let Some(packed) = self.stored(y).and_then(|section| section.packed.as_ref()) {
            let palette = packed.palette(&self.nbt, self.version)?;
            let indices = Vec::from_iter((0..palette.len()).filter(|&index| test(palette[index])));
            if let Some(cells) = packed.find_rare(&self.nbt, self.version, &indices) {
                return Ok(cells);
            }
        }
        Ok(self.section(y)?.matching(test))
    }

    /// The entries of the palette of section `y` as they are stored, for a search of their bytes.
    /// A section that the chunk leaves out has none.
    pub fn palette_bytes(&self, y: i32) -> &[u8] {
        let packed = self.stored(y).and_then(|section| section.packed.as_ref());
        packed.map_or(&[], |packed| packed.palette_bytes(&self.nbt))
    }

    /// The block at a position in this chunk.
    #[inline]
    pub fn block(&self, pos: BlockPos) -> Result<BlockState, Fault> {
        Ok(self.section(pos.y >> 4)?.get(pos.cell()))
    }

    /// Its block entities, as the game stored them.
    pub fn block_entities(&self) -> &BTreeMap<BlockPos, Compound> {
        self.block_entities.get_or_init(|| {
            let placed = |entry| Some((position_of(&entry).filter(|&at| self.holds(at))?, entry));
            self.list(self.keys().block_entities).into_iter().filter_map(placed).collect()
        })
    }

    /// The entries of its list of block entities whose stored bytes pass `test`.
    pub fn block_entities_where(&self, test: impl Fn(&[u8]) -> bool) -> Vec<Compound> {
        self.list_where(self.keys().block_entities, test)
    }

    /// Those of its [own entities](Self::inline_entities) whose stored bytes pass `test`.
    pub fn inline_entities_where(&self, test: impl Fn(&[u8]) -> bool) -> Vec<Compound> {
        self.list_where(self.keys().entities, test)
    }

    /// Its scheduled ticks.
    pub fn ticks(&self, which: Ticks) -> Vec<Compound> {
        self.list(self.ticks_key(which))
    }

    /// The entities stored in the terrain record. Chunks up to 1.16 keep them there, and so does
    /// one that Optimize World has upgraded, until the game loads it.
    pub fn inline_entities(&self) -> Vec<Compound> {
        self.list(self.keys().entities)
    }

    /// Whether it is so old that new entities go into it, and not into the `entities` layer.
    pub fn takes_entities(&self) -> bool {
        self.version < layout::SEPARATE_ENTITIES
    }

    /// One of its own tags, such as `InhabitedTime`.
    pub fn tag(&self, name: &str) -> Option<Value> {
        // The outline has passed over every tag, so each one decodes.
        outline::find(&self.tags, &self.nbt, name)?.value(&self.nbt).ok()
    }

    /// Whether it stores any light, or has a tag that marks its light as valid.
    pub fn is_lit(&self) -> bool {
        let of_sections = self.sections.iter().flat_map(|section| &section.outline.tags);
        self.tags.iter().chain(of_sections).any(|tag| layout::is_light(tag.name(&self.nbt)))
    }

    /// Decodes all of its blocks, to find damage that opening it does not.
    pub fn verify(&self) -> Result<(), Fault> {
        self.sections.iter().try_for_each(|section| self.unpacked(section.y).map(drop))
    }

    /// One of the tags of section `y`.
    pub fn section_tag(&self, y: i32, name: &str) -> Option<Value> {
        outline::find(&self.stored(y)?.outline.tags, &self.nbt, name)?.value(&self.nbt).ok()
    }

    fn holds(&self, pos: BlockPos) -> bool {
        pos.chunk() == self.pos && self.height.contains(pos.y)
    }

    #[inline]
    fn stored(&self, y: i32) -> Option<&StoredSection> {
        // Most chunks leave no section out.
        let guess = self.sections.get(y.wrapping_sub(self.sections.first()?.y) as usize);
        if guess.is_some_and(|section| section.y == y) {
            return guess;
        }
        let index = self.sections.binary_search_by_key(&y, |section| section.y).ok()?;
        Some(&self.sections[index])
    }

    #[inline]
    fn unpacked(&self, y: i32) -> Result<Option<&Unpacked>, Fault> {
        let Some(StoredSection { packed: Some(packed), unpacked, .. }) = self.stored(y) else {
            return Ok(None);
        };
        let unpacked = unpacked.get_or_init(|| packed.unpack(&self.nbt, self.version));
        unpacked.as_ref().map(Some).map_err(Fault::clone)
    }

    /// The compounds in one of its lists.
    fn list(&self, name: &str) -> Vec<Compound> {
        self.list_where(name, |_| true)
    }

    fn list_where(&self, name: &str, test: impl Fn(&[u8]) -> bool) -> Vec<Compound> {
        let list = outline::find(&self.tags, &self.nbt, name).filter(|tag| tag.kind == Kind::List);
        // The outline has passed over every tag, so each one decodes.
        list.and_then(|tag| tag.reader(&self.nbt).compounds_where(test).ok()).unwrap_or_default()
    }

    /// The positions that the entries of one of its lists name, found without decoding the rest.
    fn positions(&self, name: &str) -> Vec<BlockPos> {
        let list = outline::find(&self.tags, &self.nbt, name).filter(|tag| tag.kind == Kind::List);
        list.and_then(|tag| outline::positions(tag.reader(&self.nbt)).ok()).unwrap_or_default()
    }

    fn keys(&self) -> &'static Keys {
        if self.wrapper.is_some() { &layout::WRAPPED } else { &layout::FLAT }
    }

    fn ticks_key(&self, which: Ticks) -> &'static str {
        match which {
            Ticks::Block => self.keys().block_ticks,
            Ticks::Fluid => self.keys().fluid_ticks,
        }
    }

    fn find_height(&self, dimension: Option<Height>) -> Height {
        let mut filled = self.sections.iter().filter(|it| it.packed.is_some()).map(|it| it.y);
        let lowest = filled.next();
        if self.version >= layout::CONTAINERS {
            let floor = outline::integer(&self.tags, &self.nbt, "yPos").map(|y| y.clamp(-128, 127));
            let (Some(floor), Some(top)) = (floor.or(lowest), filled.next_back().or(lowest)) else {
                return dimension.unwrap_or(CLASSIC);
            };
            // A mod may make a dimension taller than its type says, and a tool may leave out air.
            let own = Height::new(floor.min(top) * 16, top * 16 + 15);
            return dimension.map_or(own, |it| it.union(own));
        }
        if self.version < layout::CUSTOM_HEIGHT {
            return CLASSIC;
        }
        // 1.17 leaves out empty sections, but has four biomes for each layer of blocks.
        let biomes = outline::find(&self.tags, &self.nbt, "Biomes");
        let blocks = biomes.map_or(0, |tag| (tag.bytes.end - tag.payload) / 16).min(4064) as u32;
        match dimension {
            Some(height) if height.blocks() == blocks || blocks != CLASSIC.blocks() => height,
            None if blocks >= 16 => {
                let floor = lowest.unwrap_or(0).min(0) * 16;
                Height::new(floor, floor + (blocks / 16 * 16) as i32 - 1)
            }
            _ => CLASSIC,
        }
    }
}

impl StoredSection {
    fn new(nbt: &[u8], outline: SectionOutline, version: DataVersion) -> Result<Self, Fault> {
        let y = outline::integer(&outline.tags, nbt, "Y").filter(|y| (-129..=128).contains(y));
        let y = y.ok_or_else(|| Fault::damaged("a section has no height"))?;
        let packed = Packed::find(nbt, &outline, version)
            .map_err(|cause| Fault::Damaged(format!("section {y} {cause}")))?;
        Ok(Self { y, outline, packed, unpacked: OnceLock::new() })
    }
}
