//! Arguments that name an arena, a difficulty or a theme.
//!
//! They are completed from the [`ArenaRegistry`] in [`Names::extensions`].

use std::sync::Arc;

use chunkwright_builder::Names;
use chunkwright_builder::language::Word;
use chunkwright_builder::language::kind::{Domain, Hint, Kind};
use chunkwright_parkour::Id;

use crate::registry::{ArenaRegistry, ArenaSet};

/// The name of an arena that players may join.
pub fn open_arena() -> Kind<Id> {
    id(|names, before| match before {
        [] => strings(arenas_of(names).open.iter().map(|it| &it.0.name)),
        _ => Vec::new(),
    })
}

/// The name of a difficulty.
pub fn difficulty() -> Kind<Id> {
    id(|names, before| match before {
        [] => strings(arenas_of(names).config.difficulties.names()),
        _ => Vec::new(),
    })
}

/// The name of a theme.
pub fn theme() -> Kind<Id> {
    id(|names, before| match before {
        [] => strings(arenas_of(names).config.themes.names()),
        _ => Vec::new(),
    })
}

/// The name of any arena.
pub(crate) fn arena() -> Kind<Id> {
    id(|names, before| match before {
        [] => strings(arenas_of(names).file.arenas().iter().map(|it| &it.name)),
        _ => Vec::new(),
    })
}

fn id(candidates: fn(&Names, &[Word<'_>]) -> Vec<String>) -> Kind<Id> {
    Kind::word(Hint::Custom(Domain::Extension(candidates)), |word| Ok(word.text.parse()?))
}

pub(crate) fn arenas_of(names: &Names) -> Arc<ArenaSet> {
    names.extensions.get().map(ArenaRegistry::current).unwrap_or_default()
}

pub(crate) fn strings(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
