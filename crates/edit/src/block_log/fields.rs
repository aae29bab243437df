//! The data of a block entity or an entity, as fields that can be taken back one by one. Each slot
//! of a container is a field, so a rollback returns a stolen stack without touching the others.

use chunkwright_convert::is_blank_tag;
use chunkwright_nbt::{Compound, List, Text, Value};

const ITEMS: &str = "Items";
const SLOT_PREFIX: &str = "Items/";

/// Saved data, with each stack of `Items` under a key of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fields(pub(super) Compound);

impl Fields {
    pub(super) fn of(data: &Compound) -> Self {
        let mut fields = data.clone();
        let Some(items) = data.list(ITEMS) else { return Self(fields) };
        let keyed = |stack: &Compound| {
            Some((format!("{SLOT_PREFIX}{}", stack.int("Slot")?), Value::from(stack.clone())))
        };
        let slots = Compound::from_iter(items.compounds().filter_map(keyed));
        // A list that is not one stack for each slot stays a single field.
        if slots.len() == items.len() {
            fields.insert(ITEMS, List::new());
            fields = Compound::from_iter(fields.into_iter().chain(slots));
        }
        Self(fields)
    }

    /// The fields of a block entity, without the position, which its chunk gives it. The id of one of
    /// the game's own follows from its block.
    pub(super) fn of_block(data: Option<&Compound>, is_vanilla: bool) -> Self {
        let mut fields = data.map(Self::of).unwrap_or_default();
        fields.0.retain(|key, _| match key.as_bytes() {
            b"x" | b"y" | b"z" => false,
            key => key != b"id" || !is_vanilla,
        });
        fields
    }

    pub(super) fn to_data(&self) -> Compound {
        let mut data = self.0.clone();
        data.retain(|key, _| !is_slot(key));
        let mut stacks = Vec::from_iter(self.stacks().cloned());
        stacks.sort_by_key(|stack| stack.int("Slot"));
        if !stacks.is_empty() {
            data.insert(ITEMS, List::from_iter(stacks));
        }
        data
    }

    /// The stacks in its slots.
    pub(super) fn stacks(&self) -> impl Iterator<Item = &Compound> {
        self.0.iter().filter(|(key, _)| is_slot(key)).filter_map(|(_, stack)| stack.as_compound())
    }

    /// The fields that `other` lacks, or has with another value.
    pub(super) fn differing_from(&self, other: &Self) -> Self {
        let mut own = self.clone();
        own.0.retain(|key, value| other.0.get(&key.to_str()) != Some(value));
        own
    }

    /// Whether both have the same contents. A blank field counts as a missing one.
    pub(super) fn matches(&self, other: &Self) -> bool {
        self.keys().chain(other.keys()).all(|key| self.agrees_on(key, other))
    }

    /// Gives each field that differs between `from` and `to` its value in `to`, if it still has
    /// the one in `from`. Says whether all of them now have their value in `to`.
    pub(super) fn merge(&mut self, from: &Self, to: &Self) -> bool {
        let (gone, come) = (from.differing_from(to), to.differing_from(from));
        let keys = Vec::from_iter(gone.keys().chain(come.keys()));
        for key in keys.iter().filter(|key| self.agrees_on(key, from)).collect::<Vec<_>>() {
            match to.0.get(&key.to_str()) {
                Some(value) => self.0.insert((*key).clone(), value.clone()),
                None => self.0.remove(&key.to_str()),
            };
        }
        keys.iter().all(|key| self.agrees_on(key, to))
    }

    fn keys(&self) -> impl Iterator<Item = &Text> {
        self.0.iter().map(|(key, _)| key)
    }

    fn agrees_on(&self, key: &Text, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.0.get(&key.to_str()).filter(|it| !is_blank_tag(key, it)));
        ours == theirs
    }
}

fn is_slot(key: &Text) -> bool {
    key.as_bytes().starts_with(SLOT_PREFIX.as_bytes())
}
