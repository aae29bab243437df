//! A parsed query, and testing a chunk against it.

use chunkwright_geom::{ChunkPos, ChunkSet};
use chunkwright_world::{DimensionId, Result};

use super::fields::{List, Operator, Quantity};
use super::names::{self, Names};
use super::reading::{ChunkReader, readable};

/// A set of chunks that a query names, and that lies outside the chunks' own records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetSource {
    /// The chunks that we have changed.
    Edited,
    /// The chunks that `/forceload` keeps loaded.
    Forced,
    /// The chunks that a CSV file lists, by its name as it was typed.
    File(String),
    /// The chunks of players.
    Players {
        /// Whether their respawn points are meant, and not their positions.
        respawn: bool,
        /// The folder of their files as it was typed, if they are not this world's players.
        folder: Option<String>,
        /// The dimension in which they count, if it is not the one that is searched.
        dimension: Option<DimensionId>,
    },
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    Test(Test),
}

/// A condition on one field. An operator that negates is a [`Condition::Not`] around it.
#[derive(Clone, Debug)]
pub(super) enum Test {
    Quantity(Quantity, Operator, i64),
    List(List, Operator, Names),
    Status(String),
    /// With `external`, only a record in a `.mcc` file passes.
    Compression {
        scheme: u8,
        external: bool,
    },
    /// Each circle's centre and radius.
    Circles(Vec<(ChunkPos, u32)>),
    /// The index of one of the query's sets.
    InSet(usize),
    Empty,
    Damaged,
}

/// What a query needs besides the chunk that it tests.
pub(super) struct Surroundings<'a> {
    /// Every chunk of the dimension.
    pub existing: &'a ChunkSet,
    /// One for each of the query's sources.
    pub sets: &'a [ChunkSet],
}

/// How much of a chunk a condition reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cost {
    Header,
    TopLevel,
    Contents,
}

impl Condition {
    /// Whether a chunk meets it, or `None` if that depends on something that cannot be read.
    /// Negating such a condition leaves it undecided, so no query selects a chunk by accident.
    pub(super) fn decide(
        &self,
        chunk: &mut ChunkReader<'_>,
        around: &Surroundings<'_>,
    ) -> Result<Option<bool>> {
        let (parts, decisive) = match self {
            Self::Test(test) => return readable(test.passes(chunk, around)),
            Self::Not(inner) => return Ok(inner.decide(chunk, around)?.map(|met| !met)),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut result = Some(!decisive);
        for part in parts {
            match part.decide(chunk, around)? {
                Some(met) if met == decisive => return Ok(Some(decisive)),
                Some(_) => {}
                None => result = None,
            }
        }
        Ok(result)
    }

    pub(super) fn cost(&self) -> Cost {
        use Quantity::{Border, Size, Timestamp, X, Z};
        match self {
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().map(Self::cost).max().unwrap_or(Cost::Header)
            }
            Self::Not(inner) => inner.cost(),
            Self::Test(Test::Quantity(X | Z | Border | Size | Timestamp, ..))
            | Self::Test(Test::Circles(_) | Test::InSet(_)) => Cost::Header,
            Self::Test(Test::List(..) | Test::Empty | Test::Damaged) => Cost::Contents,
            Self::Test(_) => Cost::TopLevel,
        }
    }
}

impl Test {
    fn passes(&self, chunk: &mut ChunkReader<'_>, around: &Surroundings<'_>) -> Result<bool> {
        Ok(match self {
            Self::Quantity(quantity, operator, value) => {
                let order = quantity.of(chunk, around.existing)?.cmp(value);
                match operator {
                    Operator::Less => order.is_lt(),
                    Operator::LessOrEqual => order.is_le(),
                    Operator::Greater => order.is_gt(),
                    Operator::GreaterOrEqual => order.is_ge(),
                    _ => order.is_eq(),
                }
            }
            Self::List(list, operator, wanted) => {
                let stored = list.of(chunk)?;
                let is_stored = |name: &String| stored.iter().any(|it| list.matches(it, name));
                let is_wanted = |name: &String| wanted.iter().any(|it| list.matches(name, it));
                match operator {
                    Operator::Intersects => wanted.iter().any(is_stored),
                    Operator::Contains => wanted.iter().all(is_stored),
                    _ => wanted.iter().all(is_stored) && stored.iter().all(is_wanted),
                }
            }
            Self::Status(status) => chunk.status()? == *status,
            Self::Compression { scheme, external } => {
                let record = chunk.record()?;
                record.scheme() == *scheme && (!external || record.is_oversized())
            }
            Self::Circles(circles) => circles.iter().any(|&it| is_in_circle(chunk.pos(), it)),
            Self::InSet(index) => around.sets[*index].contains(chunk.pos()),
            Self::Empty => chunk.is_empty()?,
            Self::Damaged => chunk.damage()?.is_some(),
        })
    }
}

impl Quantity {
    /// A tag that older versions lack counts as 0.
    fn of(self, chunk: &mut ChunkReader<'_>, existing: &ChunkSet) -> Result<i64> {
        let pos = chunk.pos();
        Ok(match self {
            Self::DataVersion => chunk.version()?.map_or(0, |version| version.0.into()),
            Self::InhabitedTime => chunk.required("InhabitedTime")?,
            Self::LastUpdate => chunk.required("LastUpdate")?,
            Self::Timestamp => chunk.timestamp()?.into(),
            Self::X => pos.x.into(),
            Self::Y => chunk.integer(&["yPos"])?.unwrap_or(0),
            Self::Z => pos.z.into(),
            Self::LightPopulated => chunk.integer(&["isLightOn", "LightPopulated"])?.unwrap_or(0),
            Self::Entities => chunk.entity_count()? as i64,
            Self::ProtoEntities => chunk.proto_entity_count()? as i64,
            Self::BlockEntities => chunk.block_entity_count()? as i64,
            Self::Border => {
                let beside = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(x, z)| pos.offset(x, z));
                beside.iter().filter(|&&it| !existing.contains(it)).count() as i64
            }
            Self::Size => chunk.size() as i64,
        })
    }
}

impl List {
    fn of(self, chunk: &mut ChunkReader<'_>) -> Result<Names> {
        Ok(match self {
            Self::Blocks => chunk.blocks()?,
            Self::Biomes => chunk.biomes()?.iter().map(ToString::to_string).collect(),
            Self::Entities => chunk.entity_types()?,
            Self::Structures => chunk.structure_references()?.into_iter().map(|it| it.0).collect(),
        })
    }

    fn matches(self, stored: &str, wanted: &str) -> bool {
        if self == Self::Structures {
            names::is_structure(stored, wanted)
        } else {
            stored == wanted
        }
    }
}

/// MCA Selector adds 0.3 to a radius, which makes small circles rounder.
fn is_in_circle(pos: ChunkPos, (centre, radius): (ChunkPos, u32)) -> bool {
    let [dx, dz] = [pos.x.abs_diff(centre.x), pos.z.abs_diff(centre.z)].map(f64::from);
    dx * dx + dz * dz <= (f64::from(radius) + 0.3).powi(2)
}
