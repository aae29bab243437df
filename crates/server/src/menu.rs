//! Chest menus.
//!
//! A menu is a function from the game to a [`Page`], which is drawn anew each tick and sent when it
//! differs. A button only runs a command as its player, so a menu can do nothing that they could
//! not type. Every click is answered with the page as it is, so no item can be taken out.

use crate::game::Game;
use crate::inventory::{OFF_HAND, STORAGE};
use crate::player::{Player, PlayerId};
use crate::sender::Sender;
use chunkwright_protocol::{Click, ClickKind, Color, Item, Menu, Play, Text};
use std::collections::BTreeMap;
use std::fmt;

/// The slots of one row.
pub(crate) const ROW: usize = 9;
/// The ids up to this are those of containers.
const LAST_CONTAINER: i32 = 100;

/// What a menu shows.
#[derive(Debug, PartialEq)]
pub(crate) struct Page {
    pub(crate) title: String,
    /// By slot. The chest has as many rows as these need, and at most six.
    pub(crate) buttons: BTreeMap<usize, Button>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Button {
    item: Item,
    command: Option<String>,
    closes: bool,
}

/// The menus that are open.
#[derive(Debug, Default)]
pub(crate) struct Menus {
    open: BTreeMap<PlayerId, Open>,
    last_window: i32,
}

/// Returns `None` once there is nothing left to show, which closes the menu.
type Draw = dyn Fn(&Game, &Player) -> Option<Page> + Send;

struct Open {
    draw: Box<Draw>,
    window: i32,
    page: Page,
}

impl Button {
    /// An item with a name and some lines beneath it, which does nothing.
    pub(crate) fn new(item: &str, name: &str, lines: &[&str]) -> Self {
        let lore = lines.iter().map(|line| Text::new(line).color(Color::Gray));
        let item = Item::new(item, 1).labelled(Text::new(name), lore);
        Self { item, command: None, closes: false }
    }

    /// Makes a click run this line.
    pub(crate) fn runs(self, command: String) -> Self {
        Self { command: Some(command), ..self }
    }

    /// Makes a click close the menu.
    pub(crate) fn closes(self) -> Self {
        Self { closes: true, ..self }
    }
}

impl Page {
    fn chest(&self) -> Menu {
        let last = self.buttons.keys().next_back().map_or(0, |slot| slot / ROW);
        Menu::Rows(last.min(5) as u8 + 1)
    }
}

impl Open {
    fn open(&self, player: &mut Player) {
        player.packets.open_window(self.window, self.page.chest(), &Text::new(&self.page.title));
    }

    fn fill(&self, player: &mut Player) {
        let item = |slot| self.page.buttons.get(&slot).map(|button| button.item.clone());
        let mut slots = Vec::from_iter((0..self.page.chest().slots()).map(item));
        slots.extend_from_slice(&player.inventory.slots[STORAGE.start..OFF_HAND]);
        player.packets.window_content(self.window, &slots, None);
    }
}

impl Game {
    /// Shows a menu, replacing any window that the player has open.
    pub(crate) fn open_menu(
        &mut self,
        id: PlayerId,
        draw: impl Fn(&Self, &Player) -> Option<Page> + Send + 'static,
    ) {
        if self.building.is_occupied(id) {
            self.stop_building(id);
        }
        let Some(page) = self.players.get(&id).and_then(|it| draw(self, it)) else { return };
        let Some(player) = self.players.get_mut(&id) else { return };
        // A click that was meant for the last menu must not press a button of this one.
        self.menus.last_window = self.menus.last_window % 10_000 + 1;
        let window = LAST_CONTAINER + self.menus.last_window;
        let menu = Open { draw: Box::new(draw), window, page };
        menu.open(player);
        menu.fill(player);
        self.menus.open.insert(id, menu);
    }

    /// Redraws the open menus, and sends those that have changed.
    pub(crate) fn redraw_menus(&mut self) {
        for (id, mut menu) in std::mem::take(&mut self.menus.open) {
            let page = self.players.get(&id).and_then(|player| (menu.draw)(self, player));
            let Some(player) = self.players.get_mut(&id) else { continue };
            let Some(page) = page else {
                player.packets.close_window(menu.window);
                continue;
            };
            let old = std::mem::replace(&mut menu.page, page);
            if (&old.title, old.chest()) != (&menu.page.title, menu.page.chest()) {
                menu.open(player);
            }
            if old != menu.page {
                menu.fill(player);
            }
            self.menus.open.insert(id, menu);
        }
    }

    /// Handles a packet if it is meant for a menu, and says whether it was.
    pub(crate) fn use_menu(&mut self, id: PlayerId, play: &Play) -> bool {
        let (&Play::Close(window) | &Play::Click(Click { window, .. })) = play else {
            return false;
        };
        let Some(player) = self.players.get_mut(&id).filter(|_| window > LAST_CONTAINER) else {
            return false;
        };
        // The client has already moved the items that it clicked on, maybe to its off hand.
        player.inventory.send(&mut player.packets);
        let Some(menu) = self.menus.open.get(&id).filter(|it| it.window == window) else {
            return true;
        };
        let Play::Click(Click { slot, kind, .. }) = *play else {
            self.menus.open.remove(&id);
            return true;
        };
        menu.fill(player);
        let button = usize::try_from(slot).ok().and_then(|slot| menu.page.buttons.get(&slot));
        if let (Some(button), ClickKind::Plain | ClickKind::Shift) = (button, kind) {
            let command = button.command.clone();
            if button.closes {
                player.packets.close_window(window);
                self.menus.open.remove(&id);
            }
            command.inspect(|line| self.command(Sender::Player(id), line));
        }
        true
    }
}

impl fmt::Debug for Open {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.page.fmt(f)
    }
}
