//! The sounds of building. Our tables lack each block's own sounds, so they are chosen by its tags.

use super::rules::{is, name};
use chunkwright_blocks::BlockState;

pub(super) fn of_placing(state: BlockState) -> String {
    const SORTS: [(&str, &str); 7] = [
        ("wool", "wool"),
        ("wool_carpets", "wool"),
        ("sand", "sand"),
        ("mineable/pickaxe", "stone"),
        ("mineable/axe", "wood"),
        ("mineable/shovel", "gravel"),
        ("mineable/hoe", "grass"),
    ];
    let other = if state.is_solid() { "stone" } else { "grass" };
    format!("block.{}.place", SORTS.iter().find(|it| is(state, it.0)).map_or(other, |it| it.1))
}

/// The sound of a door, a trapdoor or a gate that has just swung to this state.
pub(super) fn of_opening(state: BlockState) -> Option<String> {
    let way = if state.get("open")? == "true" { "open" } else { "close" };
    let stuff = if name(state).contains("copper") { "copper" } else { "wooden" };
    Some(match name(state).rsplit('_').next()? {
        "gate" => format!("block.fence_gate.{way}"),
        thing => format!("block.{stuff}_{thing}.{way}"),
    })
}
