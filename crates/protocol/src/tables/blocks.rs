//! The ids of block states, and substitutes for those that a version lacks.

use super::{Registry, WELL_FORMED};
use chunkwright_blocks::{BlockKind, BlockState, Release, bare};
use rustc_hash::FxHashMap;

/// The blocks that hold a fluid without saying so in a property.
const ALWAYS_WATERLOGGED: [&str; 7] =
    ["water", "lava", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"];

pub(crate) struct Blocks {
    states: FxHashMap<BlockState, Shown>,
    /// The version's blocks, by the last word of their names: `stairs`, `log`.
    families: FxHashMap<&'static str, Vec<BlockKind>>,
    /// The bits per cell in a section that has no palette.
    pub(crate) direct_bits: usize,
}

/// A state as a client knows it.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub(crate) shown: BlockState,
    pub(crate) id: u16,
    pub(crate) block_entity: Option<u8>,
    pub(crate) is_air: bool,
    pub(crate) has_fluid: bool,
    /// Whether it stops rain.
    pub(crate) blocks_motion: bool,
    pub(crate) is_leaves: bool,
}

impl Blocks {
    /// States are numbered in the order of their blocks, and within a block as in the newest release.
    pub(super) fn new(release: &Release, blocks: &Registry, block_entities: &Registry) -> Self {
        let mut states = FxHashMap::default();
        let mut families: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for name in &blocks.entries {
            let kind = BlockKind::named(name).expect(WELL_FORMED);
            families.entry(last_word(name)).or_default().push(kind);
            let entity = release.block_entity(kind.default_state());
            let block_entity = entity.map(|it| block_entities.id(it).expect(WELL_FORMED) as u8);
            for shown in kind.states().filter(|&state| release.nearest(state) == Some(state)) {
                let has_fluid =
                    ALWAYS_WATERLOGGED.contains(name) || shown.get("waterlogged") == Some("true");
                let facts = Shown {
                    shown,
                    id: states.len() as u16,
                    block_entity,
                    is_air: shown.is_air(),
                    has_fluid,
                    blocks_motion: has_fluid || shown.is_solid(),
                    is_leaves: name.ends_with("_leaves"),
                };
                states.insert(shown, facts);
            }
        }
        let direct_bits = states.len().next_power_of_two().ilog2() as usize;
        Self { states, families, direct_bits }
    }

    pub(crate) fn get(&self, state: BlockState) -> Shown {
        *self.states.get(&state).unwrap_or_else(|| &self.states[&self.substitute(state)])
    }

    /// Substitutes a block of the same family with the same properties, so that stairs can still be
    /// climbed. Failing that, uses stone for a solid block and a bush for any other.
    fn substitute(&self, state: BlockState) -> BlockState {
        let (kind, name) = (state.kind(), bare(state.kind().name()));
        let keys = |state: BlockState| state.properties().map(|(key, _)| key);
        let fits = |other: &&BlockKind| {
            let other = other.default_state();
            let is_alike = !kind.is_vanilla() || other.is_solid() == state.is_solid();
            other.kind() == kind || (is_alike && keys(other).eq(keys(state)))
        };
        let shared_words = |other: &&BlockKind| {
            let words = bare(other.name()).split('_');
            (**other == kind, words.filter(|word| name.split('_').any(|it| it == *word)).count())
        };
        let family = self.families.get(last_word(name)).into_iter().flatten();
        let plain = || BlockKind::named(if state.is_solid() { "stone" } else { "dead_bush" });
        let relative = family.filter(fits).rev().max_by_key(shared_words).copied();
        let first = relative.or_else(plain).expect(WELL_FORMED).default_state();
        state.properties().fold(first, |shown, (key, value)| {
            shown.with(key, value).filter(|it| self.states.contains_key(it)).unwrap_or(shown)
        })
    }
}

fn last_word(name: &str) -> &str {
    name.rsplit(['_', ':']).next().unwrap_or(name)
}
