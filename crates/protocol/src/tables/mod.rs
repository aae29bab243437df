//! The ids of each version, from the tables that `data/README.md` describes.

mod blocks;
pub(crate) mod items;

pub(crate) use blocks::Shown;

use crate::Version;
use blocks::Blocks;
use chunkwright_blocks::bare;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

pub(crate) const WELL_FORMED: &str = "the built-in tables are well formed";

pub(crate) struct Tables {
    pub(crate) registries: Vec<Registry>,
    places: FxHashMap<&'static str, usize>,
    pub(crate) blocks: Blocks,
}

/// A list of names, numbered from 0. The packets of each state and direction form one too.
#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) name: &'static str,
    /// Whether the server sends its entries to the client.
    pub(crate) is_synchronised: bool,
    pub(crate) entries: Vec<&'static str>,
    ids: FxHashMap<&'static str, i32>,
    /// Each tag's name, and its members as the table has them.
    pub(crate) tags: Vec<(&'static str, &'static str)>,
}

impl Tables {
    pub(crate) fn of(version: Version) -> &'static Self {
        static TABLES: [OnceLock<Tables>; 3] = [const { OnceLock::new() }; 3];
        TABLES[version as usize].get_or_init(|| Self::load(version))
    }

    pub(crate) fn registry(&self, name: &str) -> &Registry {
        &self.registries[self.places[name]]
    }

    fn load(version: Version) -> Self {
        let table = match version {
            Version::V26_1 => include_str!("../../data/26.1.txt"),
            Version::V26_2 => include_str!("../../data/26.2.txt"),
            Version::V26_3 => include_str!("../../data/26.3.txt"),
        };
        let mut registries: Vec<Registry> = Vec::new();
        for line in table.lines() {
            match (line.split_at(1), registries.last_mut()) {
                ((sign @ ("@" | ">"), name), _) => {
                    let is_synchronised = sign == ">";
                    registries.push(Registry { name, is_synchronised, ..Registry::default() });
                }
                (("#", tag), Some(registry)) => {
                    registry.tags.push(tag.split_once(' ').unwrap_or((tag, "")));
                }
                (_, registry) => {
                    let registry = registry.expect(WELL_FORMED);
                    registry.ids.insert(line, registry.entries.len() as i32);
                    registry.entries.push(line);
                }
            }
        }
        let places: FxHashMap<_, _> = registries.iter().map(|it| it.name).zip(0_usize..).collect();
        let [blocks, entities] = ["block", "block_entity_type"].map(|it| &registries[places[it]]);
        let blocks = Blocks::new(version.data_version().release(), blocks, entities);
        Self { registries, places, blocks }
    }
}

impl Registry {
    pub(crate) fn id(&self, name: &str) -> Option<i32> {
        self.ids.get(bare(name)).copied()
    }

    pub(crate) fn entry(&self, id: i32) -> Option<&'static str> {
        self.entries.get(usize::try_from(id).ok()?).copied()
    }

    /// The ids in a tag, with those of the tags that it includes, each once and in order.
    pub(crate) fn members(&self, tag: &str) -> Vec<i32> {
        let (_, members) = self.tags.iter().find(|(name, _)| *name == tag).expect(WELL_FORMED);
        let mut ids = Vec::new();
        for member in members.split_whitespace() {
            match member.strip_prefix('#') {
                Some(included) => ids.extend(self.members(included)),
                None => ids.push(self.id(member).expect(WELL_FORMED)),
            }
        }
        let mut seen = vec![false; self.entries.len()];
        ids.retain(|&id| !std::mem::replace(&mut seen[id as usize], true));
        ids
    }
}
