//! Writing books, and reading them at a lectern.

use super::clicks::{NO_SEQUENCE, queue_click};
use super::items::bare;
use super::{Actions, holders, windows};
use crate::inventory::{HOTBAR, OFF_HAND};
use crate::player::{Player, PlayerId};
use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{List, compound};
use chunkwright_protocol::Item;

const UNSIGNED: &str = "writable_book_content";

/// The lectern whose window a player has open. Turning its pages changes nothing in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenLectern {
    window: i32,
    pos: BlockPos,
    page: i16,
}

/// Stores what a player has written in the book in a slot, and with a title signs it.
pub(super) fn write(player: &mut Player, slot: i32, pages: Vec<String>, title: Option<String>) {
    let slot = match slot {
        0..9 => HOTBAR.start + slot as usize,
        40 => OFF_HAND,
        _ => return,
    };
    let Some(book) = player.inventory.slots[slot].clone().filter(|it| bare(it) == "writable_book")
    else {
        return;
    };
    let pages = List::from_iter(pages.into_iter().map(|text| compound! { "raw" => text }));
    let written = match title {
        None => Some(book.with(UNSIGNED, compound! { "pages" => pages })),
        Some(title) => {
            let mut saved = book.to_nbt(DataVersion::NEWEST);
            saved.insert("id", "minecraft:written_book");
            saved.compound_mut("components").map(|it| it.remove(&format!("minecraft:{UNSIGNED}")));
            let content = compound! {
                "title" => compound! { "raw" => title },
                "author" => player.profile.name.as_str(),
                "pages" => pages,
                "resolved" => true,
            };
            Item::from_nbt(&saved).map(|it| it.with("written_book_content", content))
        }
    };
    player.packets.window_slot(0, slot as i16, written.as_ref());
    player.inventory.slots[slot] = written;
}

pub(super) fn open_lectern(
    actions: &mut Actions<'_>,
    id: PlayerId,
    pos: BlockPos,
    book: &Item,
    page: i16,
) {
    windows::take_window(actions, id);
    let Some(player) = actions.players.get_mut(&id) else { return };
    let state = actions.building.of(id);
    let window = state.next_window();
    player.packets.open_lectern(window, book);
    player.packets.lectern_page(window, page);
    state.lectern = Some(OpenLectern { window, pos, page });
}

pub(super) fn press_lectern_button(
    actions: &mut Actions<'_>,
    id: PlayerId,
    window: i32,
    button: i32,
) {
    const TAKE_BOOK: i32 = 3;
    let lectern = actions.building.of(id).lectern.as_mut().filter(|it| it.window == window);
    let Some((player, OpenLectern { pos, page, .. })) = actions.players.get_mut(&id).zip(lectern)
    else {
        return;
    };
    *page = match button {
        1 => (*page - 1).max(0),
        2 => (*page + 1).min(99),
        100..200 => button as i16 - 100,
        TAKE_BOOK if player.may_touch(*pos) => {
            let pos = *pos;
            player.packets.close_window(window);
            actions.building.of(id).lectern = None;
            return queue_click(actions, id, &[pos], NO_SEQUENCE, move |context| {
                context
                    .change(pos, |blocks, changes| Ok(holders::empty_lectern(blocks, changes, pos)))
            });
        }
        _ => return,
    };
    player.packets.lectern_page(window, *page);
}
