//! Chest menus.
//!
//! A menu is a function from its player to a [`Page`], which is drawn anew each tick and sent when it
//! differs. A button only runs a command as its player, so a menu can do nothing that they could
//! not type. Every click is answered with the page as it is, so no item can be taken out.

use crate::inventory::{OFF_HAND, STORAGE};
use crate::player::{Player, PlayerId};
use crate::players::Players;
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
type Draw = dyn Fn(&Player) -> Option<Page> + Send;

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

impl Menus {
    /// Shows a menu, replacing any that the player has open.
    pub(crate) fn open(
        &mut self,
        player: &mut Player,
        draw: impl Fn(&Player) -> Option<Page> + Send + 'static,
    ) {
        let Some(page) = draw(player) else { return };
        // A click that was meant for the last menu must not press a button of this one.
        self.last_window = self.last_window % 10_000 + 1;
        let window = LAST_CONTAINER + self.last_window;
        let menu = Open { draw: Box::new(draw), window, page };
        menu.open(player);
        menu.fill(player);
        self.open.insert(player.id, menu);
    }

    /// Redraws the open menus, and sends those that have changed.
    pub(crate) fn redraw(&mut self, players: &mut Players) {
        for (id, mut menu) in std::mem::take(&mut self.open) {
            let Some(player) = players.get_mut(&id) else { continue };
            let Some(page) = (menu.draw)(player) else {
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
            self.open.insert(id, menu);
        }
    }

    /// Handles a packet [for a menu](is_for_menu). Returns the command of a button that was pressed.
    pub(crate) fn handle(&mut self, player: &mut Player, play: &Play) -> Option<String> {
        // The client has already moved the items that it clicked on, maybe to its off hand.
        player.inventory.send(&mut player.packets);
        let menu = self.open.get(&player.id).filter(|it| Some(it.window) == window_of(play))?;
        let Play::Click(Click { slot, kind, .. }) = *play else {
            self.open.remove(&player.id);
            return None;
        };
        menu.fill(player);
        let button = menu.page.buttons.get(&usize::try_from(slot).ok()?);
        let button = button.filter(|_| matches!(kind, ClickKind::Plain | ClickKind::Shift))?;
        let command = button.command.clone();
        if button.closes {
            player.packets.close_window(menu.window);
            self.open.remove(&player.id);
        }
        command
    }
}

/// Whether a packet is about a menu's window, open or not.
pub(crate) fn is_for_menu(play: &Play) -> bool {
    window_of(play).is_some_and(|window| window > LAST_CONTAINER)
}

fn window_of(play: &Play) -> Option<i32> {
    match *play {
        Play::Close(window) | Play::Click(Click { window, .. }) => Some(window),
        _ => None,
    }
}

impl fmt::Debug for Open {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.page.fmt(f)
    }
}
