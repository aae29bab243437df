//! The game's named groups of blocks.

use crate::BlockKind;
use crate::name::bare;
use crate::table::{TABLE, first_word};
use std::fmt;
use std::sync::{LazyLock, OnceLock};

static TAGS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let lines = include_str!("../data/block-tags.txt").lines().map(first_word);
    lines.map(|(name, members)| Row { name, members, holds: OnceLock::new() }).collect()
});

/// A group of blocks such as `wool` or `mineable/axe`, as the newest release defines it.
#[derive(Clone, Copy)]
pub struct Tag {
    name: &'static str,
    holds: &'static [bool],
}

struct Row {
    name: &'static str,
    members: &'static str,
    holds: OnceLock<Vec<bool>>,
}

impl Tag {
    /// The tag of this name. The namespace is optional.
    pub fn named(name: &str) -> Option<Self> {
        let row = TAGS.iter().find(|row| row.name == bare(name))?;
        Some(Self { name: row.name, holds: row.holds.get_or_init(|| expand(row.members)) })
    }

    /// The names of all tags, sorted and without the namespace.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TAGS.iter().map(|row| row.name)
    }

    /// Whether the block is a member.
    pub fn contains(self, kind: BlockKind) -> bool {
        self.holds.get(kind.0 as usize) == Some(&true)
    }

    /// The members, in the game's order of blocks. An older release may lack some.
    pub fn members(self) -> impl Iterator<Item = BlockKind> {
        BlockKind::all().filter(move |&kind| self.contains(kind))
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#minecraft:{}", self.name)
    }
}

/// A tag that this crate's code or tables name.
pub(crate) fn built_in(name: &str) -> Tag {
    Tag::named(name).expect("the built-in tables have this tag")
}

fn expand(members: &str) -> Vec<bool> {
    let mut holds = vec![false; TABLE.blocks.len()];
    for member in members.split_whitespace() {
        match member.strip_prefix('#') {
            Some(tag) => built_in(tag).members().for_each(|kind| holds[kind.0 as usize] = true),
            None => holds[TABLE.by_name[member] as usize] = true,
        }
    }
    holds
}
