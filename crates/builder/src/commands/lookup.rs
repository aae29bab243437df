//! Commands that look up the names of blocks, items and the like.

use std::collections::BTreeMap;

use chunkwright_blocks::{DataVersion, Tag, bare, namespaced};

use super::shared::{Page, page};
use crate::error::Result;
use crate::language::args::{optional, required, switch};
use crate::language::{Command, Group, kind};
use crate::reply::counted;
use crate::{Reply, Row};

pub(super) fn group() -> Group {
    Group { title: "Looking up names", commands: vec![search_item(), registry()] }
}

#[derive(Clone, Copy)]
enum Registry {
    Blocks,
    Items,
    Entities,
    Biomes,
    BlockTags,
}

/// WorldEdit's names, and the game's.
const REGISTRIES: &[(&str, Registry)] = &[
    ("block_type", Registry::Blocks),
    ("item_type", Registry::Items),
    ("entity_type", Registry::Entities),
    ("biome_type", Registry::Biomes),
    ("block_category", Registry::BlockTags),
    ("block", Registry::Blocks),
    ("item", Registry::Items),
    ("entity", Registry::Entities),
    ("biome", Registry::Biomes),
    ("tag", Registry::BlockTags),
];

impl Registry {
    /// The names that hold every word of `query`, sorted and without `minecraft:`.
    fn search(self, version: DataVersion, query: &str) -> Vec<&'static str> {
        let names = match self {
            Self::Blocks => version.release().block_names().collect(),
            Self::Items => version.item_names(),
            Self::Entities => version.entity_names(),
            Self::Biomes => version.biome_names().collect(),
            Self::BlockTags => Tag::names().collect(),
        };
        let query = query.to_lowercase();
        let words = Vec::from_iter(query.split([' ', '*', '"']).map(bare));
        let mut names = Vec::from_iter(names.into_iter().map(bare));
        names.retain(|name| words.iter().all(|word| name.contains(word)));
        names.sort_unstable();
        names
    }
}

const QUERY: &str = "Words that a name must hold, in any order";

fn search_item() -> Command {
    let (blocks, items) = (switch("-b", "Only blocks"), switch("-i", "Only items"));
    let query = required("query", kind::text(), QUERY);
    Command::named("/searchitem|//searchitem|//l|//search", "searchitem")
        .summary("Finds the blocks and items of the world's version by a part of their name.")
        .example(&["/searchitem -b stairs oak"])
        .runs((blocks, items, page(), query), |cx, (blocks, items, page, query)| {
            let mut found = BTreeMap::<_, Vec<_>>::new();
            for (is_wanted, registry, noun) in [
                (blocks || !items, Registry::Blocks, "block"),
                (items || !blocks, Registry::Items, "item"),
            ] {
                let names = is_wanted.then(|| registry.search(cx.editor.world().version(), &query));
                names.into_iter().flatten().for_each(|it| found.entry(it).or_default().push(noun));
            }
            let rows = found.into_iter().map(|(name, nouns)| {
                Row::new(format!("{name} ({})", nouns.join(" and ")))
                    .with("name", namespaced(name))
                    .with("kinds", nouns)
            });
            list(page, rows.collect())
        })
}

fn registry() -> Command {
    let names = &["block", "item", "entity", "biome", "tag"];
    let about =
        "`block`, `item`, `entity`, `biome` or `tag`, or WorldEdit's `block_type` and so on";
    let registry = required("registry", kind::keyword(REGISTRIES).completed_with(names), about);
    Command::named("//registry", "registry")
        .summary("Lists the game's names of one kind.")
        .example(&["//registry entity boat"])
        .runs(
            (registry, page(), optional("query", kind::text(), QUERY)),
            |cx, (registry, page, query)| {
                let names =
                    registry.search(cx.editor.world().version(), &query.unwrap_or_default());
                let rows =
                    names.into_iter().map(|name| Row::new(name).with("name", namespaced(name)));
                list(page, rows.collect())
            },
        )
}

fn list(page: Page, rows: Vec<Row>) -> Result<Reply> {
    let count = rows.len() as u64;
    let reply = Reply::new(format!("Found {}.", counted(count, "name")));
    page.list(Reply { count: Some(count.into()), ..reply }, rows)
}
