//! A block with all its properties.

use crate::name::bare;
use crate::table::{Block, TABLE};
use crate::{BlockKind, DataVersion, Release, Tag, foreign, spelling, tag};
use chunkwright_geom::Direction;
use std::fmt;
use std::sync::LazyLock;

/// A block with all its properties, in the vocabulary of the newest release.
///
/// A mod's state is numbered when it is first seen, so its id and sort order differ between runs.
/// Store a state by its [`Spelling`](crate::Spelling). The default is air.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockState(pub(crate) u32);

impl BlockState {
    /// `minecraft:air`.
    pub const AIR: Self = Self(0);

    /// The block without its properties.
    pub fn kind(self) -> BlockKind {
        match TABLE.block_of_state.get(self.0 as usize) {
            Some(&place) => BlockKind(place.into()),
            None => foreign::spelling(self).kind,
        }
    }

    /// The keys and values, sorted by key.
    pub fn properties(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let vanilla = self.locate().map(|(block, index)| block.properties.pairs(index));
        let foreign = if vanilla.is_some() { &[] } else { foreign::spelling(self).properties };
        vanilla.into_iter().flatten().chain(foreign.iter().copied())
    }

    /// The value of a property.
    pub fn get(self, key: &str) -> Option<&'static str> {
        match self.locate() {
            Some((block, index)) => Some(block.properties.find(key)?.get(index)),
            None => self.properties().find(|pair| pair.0 == key).map(|pair| pair.1),
        }
    }

    /// This state with one property changed, or `None` if the block lacks the key or the value.
    /// A mod's state takes any value for a key that it has.
    #[must_use]
    pub fn with(self, key: &str, value: &str) -> Option<Self> {
        if let Some((block, index)) = self.locate() {
            return Some(Self(block.first_state + block.properties.find(key)?.set(index, value)?));
        }
        let spelled = foreign::spelling(self);
        let mut properties: Vec<(&str, &str)> = spelled.properties.to_vec();
        properties.iter_mut().find(|pair| pair.0 == key)?.1 = value;
        Some(foreign::intern(spelled.name, &properties))
    }

    /// Whether the tables know this state: not a mod's block, nor one with an unknown property.
    pub fn is_vanilla(self) -> bool {
        self.locate().is_some()
    }

    /// Whether this block holds data in the newest release, as a chest or a sign does.
    pub fn has_block_entity(self) -> bool {
        static NEWEST: LazyLock<&Release> = LazyLock::new(|| DataVersion::NEWEST.release());
        NEWEST.block_entity(self).is_some()
    }

    /// Whether this is air, cave air or void air.
    pub fn is_air(self) -> bool {
        static AIRS: LazyLock<Tag> = LazyLock::new(|| tag::built_in("air"));
        self == Self::AIR || AIRS.contains(self.kind())
    }

    /// Whether the block stops movement, as the game's heightmaps and WorldEdit's `#solid` judge
    /// it: carpets and snow layers do not, pressure plates do. A mod's block counts as solid.
    pub fn is_solid(self) -> bool {
        static SOLIDS: LazyLock<Tag> = LazyLock::new(|| tag::built_in("blocks_motion"));
        let kind = self.kind();
        SOLIDS.contains(kind) || !kind.is_vanilla()
    }

    /// Whether the block's collision shape fills its cell. It is false for a mod's block.
    pub fn is_full_cube(self) -> bool {
        self.shape().is_full_cube()
    }

    /// Whether there is water in the block's cell: it is water, waterlogged or a water plant.
    pub fn holds_water(self) -> bool {
        let name = bare(self.kind().name());
        matches!(
            name,
            "water" | "bubble_column" | "kelp" | "kelp_plant" | "seagrass" | "tall_seagrass"
        ) || self.get("waterlogged") == Some("true")
    }

    /// Its entry in a table of all states. A state with unknown properties gets the entry of its
    /// block's default state.
    pub(crate) fn look_up<T: Copy>(self, table: &[T]) -> Option<T> {
        let of = |state: Self| table.get(state.0 as usize).copied();
        of(self).or_else(|| of(self.kind().default_state()))
    }

    /// Whether a layer of snow stays on top of the block.
    pub fn bears_snow(self) -> bool {
        static TAGS: LazyLock<[Tag; 3]> = LazyLock::new(|| {
            ["cannot_support_snow_layer", "support_override_snow_layer", "leaves"]
                .map(tag::built_in)
        });
        let [never, always, leaves] = TAGS.map(|tag| tag.contains(self.kind()));
        !never && (always || leaves || self.shape().is_sturdy(Direction::Up))
    }

    /// As [`with`](Self::with), but a value that the block lacks changes nothing.
    pub(crate) fn or_with(self, key: &str, value: &str) -> Self {
        self.with(key, value).unwrap_or(self)
    }

    pub(crate) fn facing(self) -> Option<Direction> {
        direction_named(self.get("facing")?)
    }

    /// The state with this name and these values in the newest release.
    pub(crate) fn vanilla(name: &str, properties: &[(&str, &str)]) -> Option<Self> {
        let block = BlockKind::named(name)?.block()?;
        Some(Self(block.first_state + block.properties.index_of(properties)?))
    }

    /// The block of a vanilla state, and the state's index within that block.
    pub(crate) fn locate(self) -> Option<(&'static Block, u32)> {
        let table = &*TABLE;
        let block = &table.blocks[usize::from(*table.block_of_state.get(self.0 as usize)?)];
        Some((block, self.0 - block.first_state))
    }
}

pub(crate) fn direction_named(name: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|direction| direction.name() == name)
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        spelling::print(f, self.kind().name(), self.properties())
    }
}

impl fmt::Debug for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
