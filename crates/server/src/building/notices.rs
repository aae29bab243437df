//! Saying that something does nothing on this server, which runs none of the game's simulation.

use super::{Actions, rules};
use crate::player::PlayerId;
use crate::sender::{Sender, Tone};
use chunkwright_blocks::BlockState;

/// The endings of the names of blocks that the game lets a player use.
const BLOCKS: &str = "anvil beacon _bed bell _button cake cartography_table cauldron command_block \
    composter crafter crafting_table decorated_pot enchanting_table ender_chest grindstone jigsaw \
    jukebox loom note_block respawn_anchor smithing_table stonecutter structure_block";
/// The same for items that are used on a block. Those that make an entity come first.
const ENTITY_ITEMS: &str = "_spawn_egg _boat _raft minecart end_crystal";
const OTHER_ITEMS: &str = "bone_meal brush _bucket _dye ender_eye fire_charge firework_rocket \
    flint_and_steel ink_sac lead shears";

/// The name of the clicked block or the held item, if a player would expect something of it.
pub(super) fn without_effect(clicked: Option<BlockState>, item: &str) -> Option<String> {
    let block = clicked.map(rules::name).filter(|name| ends_with_any(name, BLOCKS));
    let is_idle = ends_with_any(item, ENTITY_ITEMS) || ends_with_any(item, OTHER_ITEMS);
    block
        .or(Some(item).filter(|_| is_idle && !rules::Plan::is_aimed_by_look(item)))
        .map(String::from)
}

pub(super) fn tell_once(actions: &mut Actions<'_>, id: PlayerId, name: String) {
    let advice =
        if ends_with_any(&name, ENTITY_ITEMS) { " `/summon` places an entity." } else { "" };
    let text = format!(
        "The {} does nothing here: this server is for building.{advice}",
        name.replace('_', " ")
    );
    if actions.building.of(id).noticed.insert(name) {
        actions.players.tell(&Sender::Player(id), Tone::Warning, &text);
    }
}

fn ends_with_any(name: &str, endings: &str) -> bool {
    endings.split_whitespace().any(|ending| name.ends_with(ending))
}
