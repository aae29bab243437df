//! The fields that a query can test.

/// Something about a chunk that a query can test.
#[derive(Debug)]
pub struct Field {
    /// As MCA Selector spells it. Letter case does not count.
    pub name: &'static str,
    /// What it is compared with.
    pub kind: ValueKind,
    /// What it means.
    pub about: &'static str,
    /// A whole condition on it.
    pub example: &'static str,
    pub(super) subject: Subject,
}

/// What sort of value a field is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A whole number.
    Number,
    /// Ticks, or a length of time such as `1h 30min`.
    Duration,
    /// A local date and time, seconds since 1970, or such as `30d ago`.
    Date,
    /// A data version, or a release such as `1.20.4`.
    Version,
    /// Bytes, with or without a unit.
    Bytes,
    /// `true` or `false`. The field's name alone means `= true`.
    Flag,
    /// A list of blocks.
    Blocks,
    /// A list of biomes.
    Biomes,
    /// A list of types of entity.
    Entities,
    /// A list of structures.
    Structures,
    /// A step of generation.
    Status,
    /// A compression scheme.
    Compression,
    /// A list of circles, each as `x;z;r` in chunks.
    Circles,
    /// A folder of players' files. The field's name alone means this world's players.
    Players,
    /// A CSV file of chunks.
    File,
}

/// How a field is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// Has all of a list.
    Contains,
    /// Lacks at least one of a list.
    NotContains,
    /// Has at least one of a list.
    Intersects,
}

/// What a field reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Quantity(Quantity),
    List(List),
    Status,
    Compression,
    Circle,
    Empty,
    Damaged,
    Edited,
    Forced,
    PlayerLocation,
    PlayerSpawn,
    Selection,
}

/// A number that a chunk has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    DataVersion,
    InhabitedTime,
    Timestamp,
    LastUpdate,
    X,
    Y,
    Z,
    LightPopulated,
    Entities,
    ProtoEntities,
    BlockEntities,
    Border,
    Size,
}

/// A set of names that a chunk has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum List {
    Blocks,
    Biomes,
    Entities,
    Structures,
}

impl Field {
    /// The field of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        FIELDS.iter().find(|field| field.name.eq_ignore_ascii_case(name))
    }
}

impl ValueKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Duration => "duration",
            Self::Date => "date",
            Self::Version => "version",
            Self::Bytes => "bytes",
            Self::Flag => "flag",
            Self::Blocks => "blocks",
            Self::Biomes => "biomes",
            Self::Entities => "entities",
            Self::Structures => "structures",
            Self::Status => "status",
            Self::Compression => "compression",
            Self::Circles => "circles",
            Self::Players => "players",
            Self::File => "file",
        }
    }

    /// The operators that a field of this kind takes.
    pub fn operators(self) -> &'static [Operator] {
        use Operator::*;
        match self {
            Self::Number | Self::Duration | Self::Date | Self::Version | Self::Bytes => {
                &[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
            }
            Self::Blocks | Self::Biomes | Self::Entities | Self::Structures => {
                &[Contains, NotContains, Intersects, Equal, NotEqual]
            }
            Self::Flag | Self::Status | Self::Compression => &[Equal, NotEqual],
            Self::Circles | Self::Players | Self::File => &[Contains, NotContains],
        }
    }

    /// Whether a field of this kind is a whole condition without an operator and a value.
    pub fn stands_alone(self) -> bool {
        matches!(self, Self::Flag | Self::Players)
    }
}

impl Operator {
    /// As it is typed.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Contains => "contains",
            Self::NotContains => "!contains",
            Self::Intersects => "intersects",
        }
    }
}

/// Every field.
#[rustfmt::skip]
pub const FIELDS: &[Field] = {
    use {Quantity as Q, Subject as S, ValueKind as V};
    const fn field(
        name: &'static str,
        kind: ValueKind,
        subject: Subject,
        example: &'static str,
        about: &'static str,
    ) -> Field {
        Field { name, kind, about, example, subject }
    }
    &[
        field("InhabitedTime", V::Duration, S::Quantity(Q::InhabitedTime), "InhabitedTime < 1min",
            "How long players have been near the chunk"),
        field("Timestamp", V::Date, S::Quantity(Q::Timestamp), "Timestamp < 2024-01-31 18:00",
            "When the chunk was last saved"),
        field("LastUpdate", V::Duration, S::Quantity(Q::LastUpdate), "LastUpdate < 10d",
            "The world's age when the game last saved the chunk"),
        field("DataVersion", V::Version, S::Quantity(Q::DataVersion), "DataVersion < 1.18",
            "The game version that last saved the chunk"),
        field("xPos", V::Number, S::Quantity(Q::X), "xPos >= -100",
            "The chunk's x, in chunks"),
        field("zPos", V::Number, S::Quantity(Q::Z), "zPos <= 100",
            "The chunk's z, in chunks"),
        field("yPos", V::Number, S::Quantity(Q::Y), "yPos = -4",
            "The chunk's lowest section"),
        field("Circle", V::Circles, S::Circle, "Circle contains 0;0;50",
            "Whether the chunk lies in one of some circles"),
        field("Border", V::Number, S::Quantity(Q::Border), "Border > 0",
            "How many of the chunk's four neighbours are missing"),
        field("Status", V::Status, S::Status, "Status != full",
            "How far the game has generated the chunk"),
        field("Palette", V::Blocks, S::List(List::Blocks), "Palette contains sand,water",
            "The chunk's blocks"),
        field("Biome", V::Biomes, S::List(List::Biomes), "Biome intersects ocean,beach",
            "The chunk's biomes, at any height"),
        field("Structures", V::Structures, S::List(List::Structures), "Structures contains village",
            "The structures that reach into the chunk"),
        field("Entities", V::Entities, S::List(List::Entities), "Entities contains villager",
            "The types of the chunk's entities"),
        field("#Entities", V::Number, S::Quantity(Q::Entities), "#Entities > 100",
            "The number of the chunk's entities"),
        field("#ProtoEntities", V::Number, S::Quantity(Q::ProtoEntities), "#ProtoEntities > 0",
            "The number of entities that wait for an unfinished chunk"),
        field("#TileEntities", V::Number, S::Quantity(Q::BlockEntities), "#TileEntities > 100",
            "The number of the chunk's block entities"),
        field("LightPopulated", V::Number, S::Quantity(Q::LightPopulated), "LightPopulated = 0",
            "1 if the chunk's light has been computed, and otherwise 0"),
        field("Compression", V::Compression, S::Compression, "Compression = lz4",
            "How the chunk's terrain is compressed"),
        field("Size", V::Bytes, S::Quantity(Q::Size), "Size > 100KiB",
            "What the chunk's terrain, entities and points of interest take up on the disk"),
        field("Empty", V::Flag, S::Empty, "Empty",
            "Whether the chunk has no entity, and no block but air"),
        field("Edited", V::Flag, S::Edited, "Edited",
            "Whether Chunkwright has changed the chunk"),
        field("Forced", V::Flag, S::Forced, "Forced",
            "Whether /forceload keeps the chunk loaded"),
        field("Damaged", V::Flag, S::Damaged, "Damaged",
            "Whether one of the chunk's records is damaged"),
        field("PlayerLocation", V::Players, S::PlayerLocation, "PlayerLocation",
            "Whether a player was last saved in the chunk"),
        field("PlayerSpawn", V::Players, S::PlayerSpawn, "PlayerSpawn",
            "Whether a player's respawn point lies in the chunk"),
        field("Selection", V::File, S::Selection, "Selection contains towns.csv",
            "Whether a CSV file lists the chunk"),
    ]
};
