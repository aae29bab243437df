//! Translation between one release's spelling of blocks and the newest's.

use crate::name::bare;
use crate::property::Properties;
use crate::renames::{RENAMES, Rename, StateParts};
use crate::table::{TABLE, first_word, full_name, number};
use crate::version::NAMED;
use crate::{BlockKind, BlockState, DataVersion, Spelling, foreign};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

/// Pairs of releases between which every new block was an experiment, off unless a world asked for
/// it: 1.19.2 and 1.20, 1.20.2 and 1.21, 1.21.1 and 1.21.4.
const EXPERIMENTS: [(i32, i32); 3] = [(3120, 3463), (3578, 3953), (3955, 4189)];
/// 26.1.2, the last release in which a bed has a block entity.
const LAST_BED_ENTITY: DataVersion = DataVersion(4790);
/// 1.19.4, which named a block entity after the only block that could be brushed.
const LAST_SUSPICIOUS_SAND: DataVersion = DataVersion(3337);

/// The blocks of one version of the game. Get it from [`DataVersion::release`].
pub struct Release {
    /// The last DataVersion to which this applies.
    pub(crate) version: DataVersion,
    /// By their names in this release, without the namespace.
    pub(crate) blocks: FxHashMap<&'static str, Entry>,
    /// The renames that came after this release, oldest first.
    pub(crate) renames: Vec<Rename>,
    /// For each vanilla block, whether it is here just as in the newest release.
    unchanged: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    name: &'static str,
    pub(crate) properties: Properties,
    /// The id of the first state, if the block is just as in the newest release.
    first_state: Option<u32>,
}

impl Release {
    /// The name, such as `1.21.11`. A snapshot has the name of the release that it led to.
    pub fn name(&self) -> &'static str {
        self.version.rounded_up().1
    }

    /// The state that this release stores under this name and these properties.
    ///
    /// Missing properties take this release's defaults. No two of its states give the same result.
    /// A block, key or value that it lacks gives a state that is written back as it was spelled.
    pub fn read(&self, name: &str, properties: &[(&str, &str)]) -> BlockState {
        let known = self.blocks.get(bare(name)).and_then(|entry| {
            let index = entry.properties.index_of(properties)?;
            if let Some(first) = entry.first_state {
                return Some(BlockState(first + index));
            }
            let words = self.upgrade(bare(entry.name), entry.properties.pairs(index).collect());
            BlockState::vanilla(words.name, &words.pairs)
        });
        known.unwrap_or_else(|| foreign::intern(name, properties))
    }

    /// How this release stores a state, or `None` if it lacks the block or cannot express the state.
    ///
    /// A property that it lacks is dropped if it has its default. A value may become a near
    /// equivalent, as a wall's `tall` side becomes `true` before 1.16.
    pub fn write(&self, state: BlockState) -> Option<Spelling> {
        let Some((block, index)) = state.locate() else {
            let spelled = foreign::spelling(state);
            let (name, properties) = (spelled.name, spelled.properties.to_vec());
            return Some(Spelling { name, is_default: properties.is_empty(), properties });
        };
        let entry = self.entry(state.kind())?;
        let has_key = |key: &str| entry.properties.find(key).is_some();
        let mut words =
            StateParts { name: bare(block.name), pairs: block.properties.pairs(index).collect() };
        for rename in self.renames.iter().rev() {
            rename.downgrade_values(&mut words, has_key);
        }
        let is_default =
            |key, value| block.properties.find(key).is_some_and(|p| p.default_value() == value);
        words.pairs.retain(|&(key, value)| has_key(key) || !is_default(key, value));
        let index = entry.properties.index_of(&words.pairs)?;
        Some(Spelling {
            name: entry.name,
            properties: entry.properties.pairs(index).collect(),
            is_default: index == entry.properties.default_index(),
        })
    }

    /// The state that results from writing this one in this release and reading it back.
    pub fn nearest(&self, state: BlockState) -> Option<BlockState> {
        if !state.is_vanilla() || self.unchanged[state.kind().0 as usize] {
            return Some(state);
        }
        self.write(state).map(|spelling| self.read(spelling.name, &spelling.properties))
    }

    /// Whether this release has the block only as an experiment, as 1.19.4 has cherry logs.
    ///
    /// Such a block is read and written, since some worlds hold it, but it cannot be typed.
    pub fn is_experimental(&self, kind: BlockKind) -> bool {
        let version = self.version.rounded_up().0.0;
        let span = EXPERIMENTS.iter().find(|(before, after)| *before < version && version < *after);
        span.is_some_and(|&(before, _)| {
            self.entry(kind).is_some() && DataVersion(before).release().entry(kind).is_none()
        })
    }

    /// The id, with its namespace, of the block entity that a vanilla block needs in this release.
    pub fn block_entity(&self, state: BlockState) -> Option<&'static str> {
        let block = state.kind().block()?;
        let id = match bare(block.name) {
            name if self.version <= LAST_BED_ENTITY && name.ends_with("_bed") => {
                Some("minecraft:bed")
            }
            "suspicious_sand" if self.version <= LAST_SUSPICIOUS_SAND => Some(block.name),
            _ => block.entity,
        };
        id.filter(|_| self.entry(state.kind()).is_some())
    }

    /// The names, with their namespace, of the blocks that can be typed in this release, sorted.
    pub fn block_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let kinds = BlockKind::all().filter(|&kind| !self.is_experimental(kind));
        let mut names: Vec<_> = kinds.filter_map(|kind| Some(self.entry(kind)?.name)).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter()
    }

    /// This release's entry for a block of the newest release.
    pub(crate) fn entry(&self, kind: BlockKind) -> Option<&Entry> {
        let newest = bare(kind.block()?.name);
        let name = self.renames.iter().try_rfold(newest, |name, rename| rename.old_name(name))?;
        self.blocks.get(name)
    }

    /// Translates a name and properties of this release to those of the newest.
    pub(crate) fn upgrade(
        &self,
        name: &'static str,
        pairs: Vec<(&'static str, &'static str)>,
    ) -> StateParts {
        let mut words = StateParts { name, pairs };
        self.renames.iter().for_each(|rename| rename.upgrade(&mut words));
        words
    }

    /// There is one for each named release, and one for the snapshots before each rename.
    pub(crate) fn of(version: DataVersion) -> &'static Self {
        static RELEASES: LazyLock<Vec<(DataVersion, OnceLock<Release>)>> = LazyLock::new(|| {
            let before_renames = RENAMES.iter().map(|(since, _)| DataVersion(since.0 - 1));
            let mut ends: Vec<_> =
                NAMED.iter().map(|named| named.0).chain(before_renames).collect();
            ends.sort_unstable();
            ends.into_iter().map(|end| (end, OnceLock::new())).collect()
        });
        let (end, release) = &RELEASES[RELEASES.partition_point(|(end, _)| *end < version)];
        release.get_or_init(|| Self::load(*end))
    }

    fn load(version: DataVersion) -> Self {
        let later = RENAMES.iter().filter(|(since, _)| version < *since);
        let renames: Vec<Rename> = later.map(|(_, rename)| *rename).collect();
        let is_renamed = |name: &str| renames.iter().any(|rename| rename.concerns(name));

        let named = version.rounded_up().0;
        let mut blocks = blocks_of(named);
        if named != version {
            // A snapshot. Go back to the release before for the blocks that were renamed after it.
            let before = NAMED[NAMED.partition_point(|(named, _)| *named < version) - 1].0;
            let pending =
                || RENAMES.iter().filter(|(since, _)| version < *since && *since <= named);
            let old_name =
                |name| pending().try_rfold(name, |name, (_, rename)| rename.old_name(name));
            let is_pending = |name: &str| pending().any(|(_, rename)| rename.concerns(name));
            blocks.retain(|name, _| !is_pending(name) && old_name(*name) == Some(*name));
            blocks.extend(blocks_of(before).into_iter().filter(|(name, _)| is_pending(name)));
        }

        let mut unchanged = vec![false; TABLE.blocks.len()];
        for (name, entry) in &mut blocks {
            entry.first_state = entry.first_state.filter(|_| !is_renamed(name));
            if let Some(first) = entry.first_state {
                unchanged[BlockState(first).kind().0 as usize] = true;
            }
        }
        Self { version, blocks, renames, unchanged }
    }
}

impl Entry {
    pub(crate) fn bare_name(&self) -> &'static str {
        bare(self.name)
    }
}

/// The blocks of a named release: those of the newest, with the differences back to it applied.
fn blocks_of(release: DataVersion) -> FxHashMap<&'static str, Entry> {
    let newest = TABLE.blocks.iter().map(|block| {
        let first_state = Some(block.first_state);
        (bare(block.name), Entry { name: block.name, properties: block.properties, first_state })
    });
    let mut blocks: FxHashMap<_, _> = newest.collect();
    for line in include_str!("../data/releases.txt").lines() {
        let (sign, rest) = line.split_at(1);
        let (word, text) = first_word(rest);
        match sign {
            "@" if DataVersion(number(word)) < release => break,
            "-" => drop(blocks.remove(word)),
            "+" => {
                let (name, properties) = (full_name(word), Properties::parse(text));
                blocks.insert(word, Entry { name, properties, first_state: None });
            }
            _ => {}
        }
    }
    blocks
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Release").field(&self.name()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    /// Calls `check` with each state of the release, in its own spelling.
    fn for_each_spelling(release: &Release, mut check: impl FnMut(Spelling)) {
        for &Entry { name, properties, .. } in release.blocks.values() {
            for index in 0..properties.state_count() {
                let is_default = index == properties.default_index();
                check(Spelling { name, properties: properties.pairs(index).collect(), is_default });
            }
        }
    }

    #[test]
    fn every_state_of_every_release_is_written_back_as_it_was_read() {
        let named = NAMED.iter().map(|named| named.0).filter(|&v| v >= DataVersion::FLATTENED);
        let snapshots = RENAMES.iter().flat_map(|&(since, _)| [DataVersion(since.0 - 1), since]);
        for version in named.chain(snapshots) {
            let release = version.release();
            let mut seen = HashSet::new();
            for_each_spelling(release, |spelling| {
                let state = release.read(spelling.name, &spelling.properties);
                assert!(seen.insert(state), "{version} reads {state} twice");
                // The last stage of this experiment became another block, which 1.19.4 has too.
                let is_gone =
                    spelling.name.ends_with("torchflower_crop") && state.get("age") == Some("2");
                assert_eq!(state.is_vanilla(), !is_gone, "{spelling} in {version}");
                assert_eq!(release.nearest(state), Some(state), "in {version}");
                assert_eq!(release.write(state), Some(spelling), "in {version}");
            });
        }
    }

    #[test]
    fn releases_have_as_many_states_as_the_game() {
        for (name, expected) in
            [("26.1", 29_873), ("26.1.2", 29_873), ("26.2", 32_366), ("26.3", 35_723)]
        {
            let mut count = 0;
            for_each_spelling(name.parse::<DataVersion>().unwrap().release(), |_| count += 1);
            assert_eq!(count, expected, "{name}");
        }
    }
}
