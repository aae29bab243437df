//! What a conversion could not carry over.

use std::collections::{BTreeMap, BTreeSet};

/// How many names a warning lists.
const NAMES_SHOWN: usize = 6;

/// What conversions left out or left unconverted, by kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    kinds: BTreeMap<Loss, (u64, BTreeSet<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Loss {
    Item,
    Entity,
    BlockEntity,
    Block,
    Tag,
    CustomData,
    Modded,
    Command,
    Mob,
    MissingStep,
    Timer,
    GuessedId,
    NotHeld,
    NoSlot,
    Unverified,
    Unchecked,
}

impl Losses {
    /// Whether everything was converted.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Adds another conversion's losses.
    pub fn merge(&mut self, other: Self) {
        for (loss, (count, names)) in other.kinds {
            let kind = self.kinds.entry(loss).or_default();
            kind.0 += count;
            kind.1.extend(names);
        }
    }

    /// Each kind's text and count, such as `items left out, as the version lacks them (mace)` and 3.
    pub fn iter(&self) -> impl Iterator<Item = (String, u64)> {
        self.kinds.iter().map(|(loss, (count, names))| {
            let shown = Vec::from_iter(names.iter().take(NAMES_SHOWN).map(String::as_str));
            let more = match names.len() - shown.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            (format!("{} ({}{more})", loss.text(), shown.join(", ")), *count)
        })
    }

    pub(crate) fn add(&mut self, loss: Loss, name: &str) {
        self.add_named(loss, [name]);
    }

    /// Counts one loss that has several names.
    pub(crate) fn add_named(&mut self, loss: Loss, names: impl IntoIterator<Item: AsRef<str>>) {
        let (count, known) = self.kinds.entry(loss).or_default();
        *count += 1;
        // Names come from files and are printed to terminals, so control characters are escaped.
        let shown = |name: &str| name.replace("minecraft:", "").escape_debug().take(60).collect();
        known.extend(names.into_iter().map(|name| -> String { shown(name.as_ref()) }));
    }
}

impl Loss {
    fn text(self) -> &'static str {
        match self {
            Self::Item => "items left out, as the version lacks them",
            Self::Entity => "entities left out, as the version lacks them",
            Self::BlockEntity => "block entities left out, as their block has none",
            Self::Block => "carried or displayed blocks left out, as the version lacks them",
            Self::Tag => "tags left out, as they could not be converted",
            Self::CustomData => "item tags kept as custom data, which the game ignores",
            Self::Modded => "mods' entities and block entities left in their old form",
            Self::Command => "commands left in their old form, which may not run",
            Self::Mob => "mobs converted without the details of their kind, which may be reset",
            Self::MissingStep => "entities for which a step of conversion is missing",
            Self::Timer => "timers reset, as they were set by another world's game time",
            Self::GuessedId => {
                "mods' block entities stored under their block's name, as their data has no `id`; \
                 the game drops them if the mod uses another"
            }
            Self::NotHeld => "blocks that lost data, as the new block cannot hold it",
            Self::NoSlot => "item stacks lost, as the new block has no slot for them",
            Self::Unverified => "block entities kept for a mod's block, which may not read them",
            Self::Unchecked => "names kept as they are, which the older version may lack",
        }
    }
}
