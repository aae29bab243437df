//! Small helps for one player: items, night vision and a time of day of their own.

use crate::inventory::{HOTBAR, STORAGE};
use crate::player::Player;
use chunkwright_blocks::{DataVersion, bare};
use chunkwright_builder::{CommandError, ErrorKind, Reply};
use chunkwright_protocol::Item;

/// Fills free slots with up to `count` of an item.
pub(crate) fn give(player: &mut Player, item: &str, count: u32) -> Result<Reply, CommandError> {
    let (item, mut left) = (DataVersion::NEWEST.spell_item(item).unwrap_or(item), count);
    let name = &player.profile.name;
    for slot in HOTBAR.chain(STORAGE) {
        if left > 0 && player.inventory.slots[slot].is_none() {
            let size = left.min(Item::new(item, 1).max_stack().into());
            player.inventory.slots[slot] = Some(Item::new(item, size as u8));
            left -= size;
        }
    }
    if left == count {
        return Err(CommandError::new(format!("{name} has no free slot")).of_kind(ErrorKind::Limit));
    }
    player.inventory.send(&mut player.packets);
    let given = count - left;
    let mut reply = Reply::new(format!("Gave {given} {} to {name}.", bare(item)));
    reply.warnings.extend((left > 0).then(|| format!("there was no room for {left} more")));
    Ok(Reply { count: Some(given.into()), ..reply }.with("player", name).with("item", item))
}

/// Switches night vision, to the other setting if none is given.
pub(crate) fn set_night_vision(player: &mut Player, is_on: Option<bool>) -> Reply {
    player.has_night_vision = is_on.unwrap_or(!player.has_night_vision);
    player.packets.night_vision(player.id.0, player.has_night_vision);
    let setting = if player.has_night_vision { "on" } else { "off" };
    Reply::new(format!("Night vision is {setting}.")).with("on", player.has_night_vision)
}

/// Gives a player a time of day of their own, or with `None` the one that is `shared` by all.
pub(crate) fn set_time(player: &mut Player, own: Option<i64>, shared: i64) -> Reply {
    player.time_of_day = own;
    let ticks = own.unwrap_or(shared);
    player.packets.time(0, ticks, false);
    let whose = if own.is_some() { "Your own time is" } else { "You see the server's time again," };
    Reply::new(format!("{whose} {ticks}.")).with("ticks", ticks)
}
