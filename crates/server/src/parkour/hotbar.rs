//! The items in a runner's hotbar, which restart and leave the run.

use crate::inventory::{HOTBAR, Inventory};
use crate::player::Player;
use chunkwright_protocol::{Color, Hand, Item, Play, Text};

/// Each item's place in the hotbar, its id, its name and its command. A right click does nothing
/// else with these.
const BUTTONS: [(usize, &str, &str, &str); 2] =
    [(7, "lime_dye", "Restart", "/parkour restart"), (8, "red_dye", "Leave", "/parkour leave")];

fn item(id: &str, name: &str) -> Item {
    Item::new(id, 1).labelled(Text::new(name).color(Color::Gold), [Text::new("Right-click")])
}

/// Puts them into an empty inventory.
pub(super) fn fill(inventory: &mut Inventory) {
    for (place, id, name, _) in BUTTONS {
        inventory.slots[HOTBAR.start + place] = Some(item(id, name));
    }
    inventory.held_slot = 0;
}

/// The command of an item, if it is one of these. They are not the player's to keep.
pub(crate) fn command_of_item(held: &Item) -> Option<&'static str> {
    BUTTONS.into_iter().find(|(_, id, name, _)| held.stacks_with(&item(id, name))).map(|it| it.3)
}

/// The command that a packet asks for, if it is a runner's click with one of these.
pub(crate) fn command_of_click(player: &mut Player, play: &Play) -> Option<&'static str> {
    let &Play::Use { hand: Hand::Main, sequence, .. } = play else { return None };
    let command = command_of_item(player.inventory.held().filter(|_| player.is_running())?)?;
    player.packets.acknowledge(sequence);
    Some(command)
}
