//! One change to one block or entity, and playing it in either direction.

use super::fields::Fields;
use crate::replay::identity;
use crate::{Canvas, Result};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::{Chunk, Fault, Section};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::{BlockPos, SectionMask};
use chunkwright_nbt::Compound;

/// The properties that change when a block is used, or when its neighbours do.
const INCIDENTAL: [&str; 10] =
    ["open", "powered", "power", "north", "east", "south", "west", "up", "shape", "snowy"];

/// A change at one position. Its sides are before and after.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub(super) position: BlockPos,
    /// The version that the fields are in.
    pub(super) version: DataVersion,
    pub(super) target: Target,
    /// If the block or entity is on both sides, only the fields that differ.
    pub(super) fields: [Fields; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    Block([BlockState; 2]),
    /// An entity's identity, and its type on each side that has it.
    Entity(u128, [Option<String>; 2]),
}

/// What has come of playing a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Played {
    /// The position now holds what the change leads to.
    Whole,
    /// Later work is in the way of all or part of it.
    Conflict,
}

impl Change {
    pub(super) fn of_block(
        [before, after]: [&Chunk; 2],
        position: BlockPos,
    ) -> Result<Self, Fault> {
        let states = [before.block(position)?, after.block(position)?];
        let fields = [(before, states[0]), (after, states[1])].map(|(chunk, state)| {
            Fields::of_block(chunk.block_entities().get(&position), state.is_vanilla())
        });
        let fields = if is_replacement(states) { fields } else { differing(&fields) };
        Ok(Self { position, version: after.version(), target: Target::Block(states), fields })
    }

    /// The changes that lead from the `removed` entities of a chunk to the `added` ones.
    pub(super) fn of_entities(
        removed: &[(DataVersion, Compound)],
        added: &[(DataVersion, Compound)],
        anchor: impl Fn(&Compound) -> BlockPos,
    ) -> Vec<Self> {
        let mut pairs = std::collections::BTreeMap::<_, [Option<_>; 2]>::new();
        for (side, entities) in [removed, added].into_iter().enumerate() {
            entities
                .iter()
                .for_each(|it| pairs.entry(identity(&it.1)).or_default()[side] = Some(it));
        }
        let change = |(identity, sides): (_, [Option<&(DataVersion, Compound)>; 2])| {
            let (version, data) = sides[1].or(sides[0])?;
            let types = sides.map(|side| Some(side?.1.str("id").unwrap_or_default().into_owned()));
            let fields = sides.map(|side| side.map(|it| Fields::of(&it.1)).unwrap_or_default());
            let fields =
                if sides.iter().all(Option::is_some) { differing(&fields) } else { fields };
            let target = Target::Entity(identity, types);
            Some(Self { position: anchor(data), version: *version, target, fields })
        };
        pairs.into_iter().filter_map(change).collect()
    }

    pub(super) fn reversed(mut self) -> Self {
        self.fields.reverse();
        match &mut self.target {
            Target::Block(states) => states.reverse(),
            Target::Entity(_, types) => types.reverse(),
        }
        self
    }

    /// Leads from its first side to its second, as far as the first is still there.
    pub(super) fn play(&self, canvas: &mut Canvas<'_>) -> Result<Played> {
        let is_whole = match &self.target {
            Target::Block(states) => self.play_block(*states, canvas)?,
            Target::Entity(identity, types) => {
                self.play_entity(*identity, types.each_ref().map(Option::is_some), canvas)?
            }
        };
        Ok(if is_whole { Played::Whole } else { Played::Conflict })
    }

    fn play_block(&self, [from, to]: [BlockState; 2], canvas: &mut Canvas<'_>) -> Result<bool> {
        let (pos, version) = (self.position, canvas.chunk().version());
        let now = canvas.painted(pos.y >> 4)?.get(pos.cell());
        let mut data = Fields::of_block(canvas.painted_block_entity(pos), now.is_vanilla());
        let [from_data, to_data] = [(0, from), (1, to)].map(|(side, state)| {
            self.converted(side, version, &mut canvas.tally.losses, |converter, data, losses| {
                let data = converter.block_entity(state, data, losses);
                Fields::of_block(data.as_ref(), state.is_vanilla())
            })
        });
        let is_held = holds(now, [from, to]);
        let (state, is_whole) = if is_replacement([from, to]) {
            if !is_held || !data.matches(&from_data) {
                return Ok(essential(now) == essential(to) && data.matches(&to_data));
            }
            data = to_data;
            (to, true)
        } else if now.kind() == from.kind() {
            let state = if is_held && from != to { to } else { now };
            (state, data.merge(&from_data, &to_data) && (from == to || state == to))
        } else {
            return Ok(false);
        };
        let cell = SectionMask::from_fn(|cell| cell == pos.cell());
        let old = canvas.painted_block_entity(pos).cloned();
        canvas.write(pos.y >> 4, &Section::uniform(state), &cell)?;
        // Data that stays keeps its order.
        let is_kept = |old: &Compound| {
            let old = Fields::of_block(Some(old), state.is_vanilla());
            now.kind() == state.kind() && old.0 == data.0
        };
        if state.has_block_entity() || !data.0.is_empty() {
            canvas.set_block_entity(pos, old.filter(is_kept).unwrap_or_else(|| data.to_data()));
        }
        Ok(is_whole)
    }

    fn play_entity(&self, id: u128, exists: [bool; 2], canvas: &mut Canvas<'_>) -> Result<bool> {
        let found = canvas.entities()?.find(|(_, data)| identity(data) == id);
        let Some((version, mut now)) = found.map(|(version, data)| (version, Fields::of(data)))
        else {
            return match exists {
                [false, true] => canvas.add_entity(self.fields[1].to_data(), self.version),
                [_, stays] => Ok(!stays),
            };
        };
        let Target::Entity(_, types) = &self.target else { return Ok(false) };
        let [from, to] = [0, 1].map(|side| {
            self.converted(side, version, &mut Losses::default(), |converter, mut data, losses| {
                types[side].iter().for_each(|id| drop(data.insert("id", &**id)));
                converter.entity(data, losses).as_ref().map(Fields::of).unwrap_or_default()
            })
        });
        let (new, is_whole) = match exists {
            [false, _] => return Ok(true),
            [true, false] if !now.matches(&from) => return Ok(false),
            [true, false] => (Vec::new(), true),
            [true, true] => {
                let is_whole = now.merge(&from, &to);
                (vec![now.to_data()], is_whole)
            }
        };
        canvas.replace_entities(|_, data| (identity(data) == id).then(|| new.clone()))?;
        Ok(is_whole)
    }

    /// The fields of a side in `version`, to which the game may have upgraded the chunk since.
    fn converted(
        &self,
        side: usize,
        version: DataVersion,
        losses: &mut Losses,
        convert: impl FnOnce(Converter, Compound, &mut Losses) -> Fields,
    ) -> Fields {
        let (converter, fields) = (Converter::new(self.version, version), &self.fields[side]);
        if converter.is_identity() || fields.0.is_empty() {
            return fields.clone();
        }
        convert(converter, fields.to_data(), losses)
    }
}

/// Whether one block was put in place of another, and not only changed.
pub(super) fn is_replacement([before, after]: [BlockState; 2]) -> bool {
    before.kind() != after.kind()
}

/// A block without its [`INCIDENTAL`] properties.
pub(super) fn essential(state: BlockState) -> BlockState {
    let default = state.kind().default_state();
    let incidental = default.properties().filter(|(key, _)| INCIDENTAL.contains(key));
    incidental.fold(state, |state, (key, value)| state.with(key, value).unwrap_or(state))
}

/// Whether `now` is still the block that a change starts from. A door that somebody has opened is
/// the same door, unless opening it is the change.
fn holds(now: BlockState, [from, to]: [BlockState; 2]) -> bool {
    now == from || essential(from) != essential(to) && essential(now) == essential(from)
}

fn differing([before, after]: &[Fields; 2]) -> [Fields; 2] {
    [before.differing_from(after), after.differing_from(before)]
}
