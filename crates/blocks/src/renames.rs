//! The blocks whose names or values have changed since 1.13.
//!
//! A property that was only added needs no row: older states take its default.

use crate::DataVersion;

/// Oldest first, each with the first DataVersion that has the new spelling.
pub(crate) const RENAMES: [(DataVersion, Rename); 11] = [
    (DataVersion(1802), Rename::Block { old: "sign", new: "oak_sign" }),
    (DataVersion(1802), Rename::Block { old: "wall_sign", new: "oak_wall_sign" }),
    (DataVersion(1802), Rename::Block { old: "stone_slab", new: "smooth_stone_slab" }),
    (
        DataVersion(2503),
        Rename::Values {
            name_end: "_wall",
            keys: &[("north", "north"), ("south", "south"), ("west", "west"), ("east", "east")],
            values: &[("false", "none"), ("true", "low"), ("true", "tall")],
        },
    ),
    (
        DataVersion(2518),
        Rename::Values {
            name_end: "jigsaw",
            keys: &[("facing", "orientation")],
            values: &[
                ("north", "north_up"),
                ("south", "south_up"),
                ("west", "west_up"),
                ("east", "east_up"),
                ("down", "down_south"),
                ("down", "down_north"),
                ("down", "down_west"),
                ("down", "down_east"),
                ("up", "up_north"),
                ("up", "up_south"),
                ("up", "up_west"),
                ("up", "up_east"),
            ],
        },
    ),
    (DataVersion(2679), Rename::Split { empty: "cauldron", filled: "water_cauldron" }),
    (DataVersion(2680), Rename::Block { old: "grass_path", new: "dirt_path" }),
    (DataVersion(3692), Rename::Block { old: "grass", new: "short_grass" }),
    // An experiment of 1.21.2, changed in a snapshot that is not known, and then changed back. It
    // goes straight to its last spelling, which keeps its three values apart.
    (
        DataVersion(4083),
        Rename::Values {
            name_end: "creaking_heart",
            keys: &[("creaking", "creaking_heart_state")],
            values: &[("disabled", "uprooted"), ("dormant", "dormant"), ("active", "awake")],
        },
    ),
    (
        DataVersion(4294),
        Rename::Values {
            name_end: "creaking_heart",
            keys: &[("active", "creaking_heart_state")],
            values: &[("false", "uprooted"), ("true", "awake"), ("false", "dormant")],
        },
    ),
    (DataVersion(4541), Rename::Block { old: "chain", new: "iron_chain" }),
];

type Pair = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub(crate) enum Rename {
    Block {
        old: &'static str,
        new: &'static str,
    },
    /// Pairs are old, then new. The first match is used, so later pairs serve as near equivalents.
    Values {
        name_end: &'static str,
        keys: &'static [Pair],
        values: &'static [Pair],
    },
    /// The states of `empty` with a `level` above 0 became a block of their own.
    Split {
        empty: &'static str,
        filled: &'static str,
    },
}

/// A state's name and properties while they are translated. The name has no namespace.
pub(crate) struct StateParts {
    pub(crate) name: &'static str,
    pub(crate) pairs: Vec<Pair>,
}

impl Rename {
    /// Whether this concerns the block that had this name before.
    pub(crate) fn concerns(self, name: &str) -> bool {
        match self {
            Self::Block { old, .. } | Self::Split { empty: old, .. } => name == old,
            Self::Values { name_end, .. } => name.ends_with(name_end),
        }
    }

    /// The name in the older spelling of the block that has this name in the newer, if it existed.
    pub(crate) fn old_name(self, name: &'static str) -> Option<&'static str> {
        match self {
            Self::Block { old, new } | Self::Split { empty: old, filled: new } if name == new => {
                Some(old)
            }
            // Another block has taken the name since.
            Self::Block { old, .. } if name == old => None,
            _ => Some(name),
        }
    }

    pub(crate) fn upgrade(self, words: &mut StateParts) {
        if !self.concerns(words.name) {
            return;
        }
        match self {
            Self::Block { new, .. } => words.name = new,
            Self::Values { keys, values, .. } => translate(words, keys, values, |&pair| pair),
            Self::Split { filled, .. } => {
                words.pairs.retain(|&pair| pair != ("level", "0"));
                if !words.pairs.is_empty() {
                    words.name = filled;
                }
            }
        }
    }

    /// Spells the values as a release did that has the keys for which `has_key` holds.
    pub(crate) fn downgrade_values(self, words: &mut StateParts, has_key: impl Fn(&str) -> bool) {
        if let Self::Values { keys, values, .. } = self
            && self.concerns(words.name)
            && keys.iter().all(|(old, _)| has_key(old))
        {
            translate(words, keys, values, |&(old, new)| (new, old));
        }
    }
}

fn translate(words: &mut StateParts, keys: &[Pair], values: &[Pair], orient: fn(&Pair) -> Pair) {
    let look_up = |list: &[Pair], word| list.iter().map(orient).find(|pair| pair.0 == word);
    for (key, value) in &mut words.pairs {
        if let (Some(keys), Some(values)) = (look_up(keys, *key), look_up(values, *value)) {
            (*key, *value) = (keys.1, values.1);
        }
    }
}
