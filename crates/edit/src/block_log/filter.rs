//! Which changes a lookup or a rollback is about.

use super::change::{Change, Target, is_replacement};
use super::{LogRecord, Subject};
use crate::{Entry, Selection};
use chunkwright_blocks::BlockState;
use chunkwright_geom::{BlockPos, SectionMask};
use chunkwright_world::{DimensionId, Key};
use std::ops::Range;

/// A kind of thing that the block log holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A block other than air was put in place of another.
    Placed,
    /// A block other than air was removed or replaced.
    Broke,
    /// A block stayed, but with other properties.
    Changed,
    /// The items or other data of a block changed.
    Container,
    /// The data of a sign changed.
    Sign,
    /// An entity was added, removed or changed.
    Entity,
    /// A command was given on a server.
    Command,
    /// Somebody's rights were changed.
    Rights,
}

/// Conditions that a change must all meet. An empty list sets none.
#[derive(Clone, Debug)]
pub struct LogFilter {
    /// The keys and UUIDs of those who made it.
    pub builders: Vec<String>,
    /// When, in milliseconds since 1970. An edit by command counts for its whole second.
    pub time: Range<u64>,
    /// Where.
    pub area: Option<(DimensionId, Selection)>,
    /// What was done. Commands and rights are taken only if they are listed.
    pub actions: Vec<Action>,
    /// Ids of blocks or entities, one of which it must have before or after.
    pub included: Vec<String>,
    /// Ids that it must have neither before nor after.
    pub excluded: Vec<String>,
}

impl Default for LogFilter {
    fn default() -> Self {
        let (builders, actions, included, excluded) = Default::default();
        Self { builders, time: 0..u64::MAX, area: None, actions, included, excluded }
    }
}

impl Action {
    /// What a change from one block to another counts as. A replaced block is placed and broken.
    pub(super) fn of_block(states: [BlockState; 2], has_new_data: bool) -> &'static [Self] {
        match states.map(BlockState::is_air) {
            [true, _] => &[Self::Placed],
            [_, true] => &[Self::Broke],
            _ if is_replacement(states) => &[Self::Placed, Self::Broke],
            _ if !has_new_data => &[Self::Changed],
            _ if states[0].kind().name().ends_with("_sign") => &[Self::Sign],
            _ => &[Self::Container],
        }
    }
}

impl Change {
    pub(super) fn has_data(&self) -> bool {
        self.fields.iter().any(|fields| !fields.0.is_empty())
    }
}

impl LogFilter {
    /// Whether it is for this builder.
    pub(super) fn takes_builder(&self, builder: &str) -> bool {
        self.builders.is_empty() || self.builders.iter().any(|it| it == builder)
    }

    /// Whether an entry is by its builders and of its time.
    pub(super) fn takes_entry(&self, builder: &str, entry: &Entry) -> bool {
        let changes_world = |it: &Action| !matches!(it, Action::Command | Action::Rights);
        self.takes_builder(builder)
            && (self.actions.is_empty() || self.actions.iter().any(changes_world))
            && entry.made * 1000 < self.time.end
    }

    /// Whether an entry is late enough, and may have changed something in its area.
    pub(super) fn may_reach(&self, entry: &Entry) -> bool {
        (entry.made + 1) * 1000 > self.time.start
            && self.area.as_ref().is_none_or(|(dimension, area)| {
                dimension.as_str() == entry.dimension
                    && entry.bounds.is_none_or(|bounds| area.may_touch(bounds))
            })
    }

    /// Whether its area may hold only one end of an entity's move. A moved entity has a new UUID, so
    /// playing only that end would lose it or double it.
    pub(super) fn splits_a_move(&self, Entry { entities, bounds, .. }: &Entry) -> bool {
        let is_inside = |area: &Selection| bounds.is_some_and(|bounds| area.covers(bounds));
        entities.added > 0
            && entities.removed > 0
            && self.area.as_ref().is_some_and(|(_, area)| !is_inside(area))
    }

    pub(super) fn takes_record(&self, record: &LogRecord, change: Option<&Change>) -> bool {
        let is_listed = |action| {
            self.actions.contains(&action) && self.contains(&record.dimension, record.position)
        };
        self.takes_builder(&record.builder)
            && self.time.contains(&record.id)
            && match record.subject {
                Subject::Command => is_listed(Action::Command),
                Subject::Rights => is_listed(Action::Rights),
                _ => change.is_some_and(|change| self.takes_change(&record.dimension, change)),
            }
    }

    pub(super) fn takes_change(&self, dimension: &str, change: &Change) -> bool {
        self.contains(dimension, change.position)
            && match &change.target {
                Target::Block(states) => self.takes_block(*states, change.has_data()),
                Target::Entity(_, types) => self.takes(
                    &[Action::Entity],
                    types.each_ref().map(|it| it.as_deref().unwrap_or_default()),
                ),
            }
    }

    /// Whether [`takes_block`](Self::takes_block) can be false.
    pub(super) fn tests_blocks(&self) -> bool {
        !(self.actions.is_empty() && self.included.is_empty() && self.excluded.is_empty())
    }

    pub(super) fn takes_block(&self, states: [BlockState; 2], has_new_data: bool) -> bool {
        self.takes(Action::of_block(states, has_new_data), states.map(|it| it.kind().name()))
    }

    /// Those cells of section `y` of a chunk that lie in its area.
    pub(super) fn inside(&self, key: &Key, y: i32, cells: &SectionMask) -> SectionMask {
        match &self.area {
            Some((dimension, _)) if *dimension != key.dimension => SectionMask::default(),
            Some((_, area)) => cells & &area.mask(key.chunk.section(y)),
            None => cells.clone(),
        }
    }

    pub(super) fn contains(&self, dimension: &str, pos: BlockPos) -> bool {
        self.area.as_ref().is_none_or(|(own, area)| own.as_str() == dimension && area.contains(pos))
    }

    fn takes(&self, actions: &[Action], ids: [&str; 2]) -> bool {
        let names = |list: &[String]| list.iter().any(|id| ids.contains(&&**id));
        (self.actions.is_empty() || actions.iter().any(|it| self.actions.contains(it)))
            && (self.included.is_empty() || names(&self.included))
            && !names(&self.excluded)
    }
}
