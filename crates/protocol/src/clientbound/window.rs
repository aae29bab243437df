//! Inventories, books and the sign editor.

use crate::wire::Writer;
use crate::{Hand, Item, Packets, Text};
use chunkwright_geom::BlockPos;

/// The state id that a client sends back with each click. Every click is answered with the whole
/// content, so it can be constant.
const STATE_ID: i32 = 0;

/// The kinds of window that only hold items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Menu {
    /// 1 to 6 rows of 9, as for chests and barrels.
    Rows(u8),
    /// Used for dispensers and droppers.
    Dispenser,
    Hopper,
    ShulkerBox,
    Furnace,
    BlastFurnace,
    Smoker,
    BrewingStand,
}

impl Menu {
    /// How many slots it has of its own. The player's 27 and the hotbar's 9 follow.
    pub fn slots(self) -> usize {
        match self {
            Self::Rows(rows) => usize::from(rows.clamp(1, 6)) * 9,
            Self::Dispenser => 9,
            Self::Hopper | Self::BrewingStand => 5,
            Self::ShulkerBox => 27,
            Self::Furnace | Self::BlastFurnace | Self::Smoker => 3,
        }
    }
}

impl Packets {
    /// Opens an empty window. Its id runs from 1 to 100.
    pub fn open_window(&mut self, window: i32, menu: Menu, title: &Text) {
        let name = match menu {
            Menu::Rows(_) => &format!("generic_9x{}", menu.slots() / 9),
            Menu::Dispenser => "generic_3x3",
            Menu::Hopper => "hopper",
            Menu::ShulkerBox => "shulker_box",
            Menu::Furnace => "furnace",
            Menu::BlastFurnace => "blast_furnace",
            Menu::Smoker => "smoker",
            Menu::BrewingStand => "brewing_stand",
        };
        self.play("open_screen", |w| w.var_int(window).id("menu", name).text(title));
    }

    /// Opens a lectern's window on a book. Its buttons come back as [`Play::Button`](crate::Play::Button).
    pub fn open_lectern(&mut self, window: i32, book: &Item) {
        let title = Text::translated("container.lectern");
        self.play("open_screen", |w| w.var_int(window).id("menu", "lectern").text(&title));
        self.window_content(window, &[Some(book.clone())], None);
    }

    /// Turns the book in a lectern's window to a page, counted from 0.
    pub fn lectern_page(&mut self, window: i32, page: i16) {
        self.play("container_set_data", |w| w.var_int(window).short(0).short(page));
    }

    /// Opens the signed book in a hand.
    pub fn open_book(&mut self, hand: Hand) {
        self.play("open_book", |w| w.var_int(hand as i32));
    }

    /// Closes whatever window is open.
    pub fn close_window(&mut self, window: i32) {
        self.play("container_close", |w| w.var_int(window));
    }

    /// Sets the contents of a window and of the cursor. Sending too many slots disconnects the
    /// client.
    ///
    /// Window 0 is the player's inventory, with 46 slots: crafting, armour from the head down at 5,
    /// the main inventory at 9, the hotbar at 36 and the off hand at 45.
    pub fn window_content(&mut self, window: i32, slots: &[Option<Item>], cursor: Option<&Item>) {
        self.play("container_set_content", |w| {
            w.var_int(window).var_int(STATE_ID);
            w.list(slots.iter().map(Option::as_ref), Writer::window_item).window_item(cursor)
        });
    }

    /// Sets one slot of a window.
    pub fn window_slot(&mut self, window: i32, slot: i16, item: Option<&Item>) {
        self.play("container_set_slot", |w| {
            w.var_int(window).var_int(STATE_ID).short(slot).window_item(item)
        });
    }

    /// Puts a hotbar slot, 0 to 8, into the player's hand.
    pub fn hold(&mut self, slot: u8) {
        self.play("set_held_slot", |w| w.var_int(slot.into()));
    }

    /// Opens the editor on a sign that the client already has.
    pub fn edit_sign(&mut self, pos: BlockPos, is_front: bool) {
        // From 26.3 the side is a VarInt, which has the same encoding as the earlier boolean.
        self.play("open_sign_editor", |w| w.block_pos(pos).bool(is_front));
    }
}
