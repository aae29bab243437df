//! Choosing kinds of tree by name.

use std::fmt;
use std::sync::LazyLock;

use chunkwright_blocks::{DataVersion, bare};

use super::dice::Dice;
use super::species::{GROUPS, SPECIES, Species};

/// Kinds of tree, each with its share of a forest.
#[derive(Clone)]
pub struct TreeMix(Vec<(f64, &'static Species)>);

/// Why a name gives no tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// No kind has this name.
    #[error("`{0}` is not a kind of tree")]
    Unknown(String),
    /// The version lacks the tree's blocks.
    #[error("Minecraft {1} does not have the blocks for `{0}`")]
    TooNew(String, DataVersion),
}

impl TreeMix {
    /// The main name of each kind, and of each group of kinds.
    pub fn names() -> &'static [&'static str] {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let groups = GROUPS.iter().filter_map(|(names, _)| names.split(' ').next());
            SPECIES.iter().map(Species::name).chain(groups).collect()
        });
        &NAMES
    }

    /// One kind, or the kinds of a group that `version` has. Letter case, underscores and the
    /// game's namespace are ignored.
    pub fn named(name: &str, version: DataVersion) -> Result<Self, TreeError> {
        let typed = bare(&name.to_lowercase()).replace('_', "");
        let is_typed = |names: &str| names.split(' ').any(|it| it.replace('_', "") == typed);
        let group = GROUPS.iter().find(|(names, _)| is_typed(names));
        let mut kinds = Vec::from_iter(SPECIES.iter().filter(|species| match group {
            Some((_, members)) => members.split_whitespace().any(|it| it == species.name()),
            None => is_typed(species.names),
        }));
        if kinds.is_empty() {
            return Err(TreeError::Unknown(name.to_owned()));
        }
        kinds.retain(|species| species.exists_in(version));
        if kinds.is_empty() {
            return Err(TreeError::TooNew(name.to_owned(), version));
        }
        let share = 1.0 / kinds.len() as f64;
        Ok(Self(kinds.into_iter().map(|species| (share, species)).collect()))
    }

    /// Combines mixes by weight. `None` unless some weight is above 0.
    pub fn weighted(parts: impl IntoIterator<Item = (f64, Self)>) -> Option<Self> {
        let parts = parts.into_iter().filter(|(weight, _)| *weight > 0.0);
        let shares = Vec::from_iter(parts.flat_map(|(weight, Self(shares))| {
            shares.into_iter().map(move |(share, species)| (weight * share, species))
        }));
        (!shares.is_empty()).then_some(Self(shares))
    }

    pub(super) fn only(species: &'static Species) -> Self {
        Self(vec![(1.0, species)])
    }

    /// Draws one of the kinds that `version` has.
    pub(super) fn draw(&self, version: DataVersion, dice: &mut Dice) -> Option<&'static Species> {
        dice.weighted(self.0.iter().copied().filter(|(_, species)| species.exists_in(version)))
    }
}

/// The names of its kinds, separated by commas.
impl fmt::Display for TreeMix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|(_, species)| species.name())).join(", "))
    }
}

impl fmt::Debug for TreeMix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(share, it)| (share, it.name()))).finish()
    }
}
