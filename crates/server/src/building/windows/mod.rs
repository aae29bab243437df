//! The windows of containers.
//!
//! A window holds no items. Each click reads the container from the world and writes it back while
//! its chunk is locked, so any number of players and edits can be at one chest.

mod clicks;
mod container;
mod stacks;
mod transfer;

pub(super) use clicks::Pointer;
pub(crate) use container::menu_of;
pub(super) use container::{Container, Contents};

use super::Refusal;
use super::workplace::Workplace;
use crate::game::Game;
use crate::inventory::{Inventory, STORE};
use crate::player::PlayerId;
use chunkwright_edit::Change;
use chunkwright_protocol::{Click, GameMode, Item, Text};
use chunkwright_world::Key;
use clicks::Table;
use transfer::Transfer;

const LOOT: &str =
    "The game has yet to draw this container's loot. Whatever you put in takes its place.";

#[derive(Clone, Debug)]
pub(super) struct Window {
    id: i32,
    workplace: Workplace,
    container: Container,
    /// Whether a fresh look at the container is waiting its turn.
    is_stale: bool,
}

impl Game {
    /// Has the windows follow a change to the world.
    pub(crate) fn refresh_windows(&mut self, change: &Change) {
        let hands = self.building.hands.iter();
        let touched =
            hands.filter(|(_, it)| it.window.as_ref().is_some_and(|it| it.is_touched(change)));
        for id in Vec::from_iter(touched.map(|(&id, _)| id)) {
            self.refresh_window(id);
        }
    }

    fn refresh_window(&mut self, id: PlayerId) {
        let Some(window) = self.building.of(id).window.as_mut().filter(|it| !it.is_stale) else {
            return;
        };
        window.is_stale = true;
        self.force(id, move |game| {
            game.building.of(id).window.iter_mut().for_each(|window| window.is_stale = false);
            game.work_in_window(id, None);
        });
    }

    pub(super) fn open_window(
        &mut self,
        id: PlayerId,
        workplace: Workplace,
        container: Container,
        contents: Contents,
    ) {
        self.shut(id);
        let Some(player) = self.players.get_mut(&id) else { return };
        let hands = self.building.of(id);
        hands.last_window = hands.last_window % 100 + 1;
        let window = Window { id: hands.last_window, workplace, container, is_stale: false };
        player.packets.open_window(window.id, window.container.menu, &contents.title);
        if contents.has_loot {
            player.packets.chat(&Text::new(LOOT));
        }
        let table = window.table(contents.slots, &player.inventory, hands.pointer.clone());
        player.packets.window_content(window.id, table.shown(), table.pointer.item.as_ref());
        hands.window = Some(window.clone());
        self.move_lid(&window);
        // A change since it was read has found no window to refresh.
        self.refresh_window(id);
    }

    pub(super) fn click_in_window(&mut self, id: PlayerId, click: Click) {
        self.enqueue(id, 0, move |game| {
            let (hands, player) = (game.building.of(id), game.players.get_mut(&id));
            match (&hands.window, player) {
                (Some(window), Some(player)) if window.id == click.window => {
                    let is_there = player.dimension == window.workplace.dimension;
                    if is_there && window.container.cells().any(|pos| player.may_touch(pos)) {
                        game.work_in_window(id, Some(click));
                    } else {
                        game.close_window(id);
                    }
                }
                (None, Some(player)) if click.window == 0 => {
                    let pointer = std::mem::take(&mut hands.pointer);
                    let mut table =
                        Table { slots: player.inventory.slots.to_vec(), menu: None, pointer };
                    table.click(click, player.mode == GameMode::Creative);
                    player.packets.window_content(0, &table.slots, table.pointer.item.as_ref());
                    player.inventory.slots.swap_with_slice(&mut table.slots);
                    hands.pointer = table.pointer;
                }
                _ => {}
            }
        });
    }

    /// The player has closed a window.
    pub(super) fn leave_window(&mut self, id: PlayerId, closed: i32) {
        self.enqueue(id, 0, move |game| {
            if game.building.of(id).window.as_ref().map_or(0, |window| window.id) == closed {
                game.put_away(id);
            }
        });
    }

    pub(super) fn close_window(&mut self, id: PlayerId) {
        if let Some((player, window)) =
            self.players.get_mut(&id).zip(self.building.of(id).window.as_ref())
        {
            player.packets.close_window(window.id);
        }
        self.put_away(id);
    }

    /// Ends a window. What is on the pointer goes to the player, or else into the container. If
    /// neither has room it stays on the pointer, for the next window.
    fn put_away(&mut self, id: PlayerId) {
        self.pocket(id);
        let (window, pointer) = (self.shut(id), self.building.of(id).pointer.clone());
        let Some(Window { workplace, container, .. }) = window.filter(|_| pointer.item.is_some())
        else {
            return;
        };
        let Some(transfer) = Transfer::begin(self, id) else { return };
        let put_back = move || {
            transfer.make(&workplace, &container, |slots| {
                let mut table =
                    Table { slots, menu: Some(container.menu), pointer: pointer.clone() };
                table.empty_pointer(0..container.menu.slots());
                table
            })
        };
        self.away(id, put_back, move |game, result| {
            result.into_iter().for_each(|table| game.building.of(id).pointer = table.pointer);
        });
    }

    /// Gives the player as much of what is on the pointer as they have room for.
    pub(crate) fn pocket(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let pointer = std::mem::take(&mut self.building.of(id).pointer);
        let mut table = Table { slots: player.inventory.slots.to_vec(), menu: None, pointer };
        table.empty_pointer(table.hotbar().chain(STORE));
        player.inventory.slots.swap_with_slice(&mut table.slots);
        player.inventory.unpack();
        player.inventory.send(&mut player.packets);
        self.building.of(id).pointer = table.pointer;
    }

    fn shut(&mut self, id: PlayerId) -> Option<Window> {
        self.building.of(id).window.take().inspect(|window| self.move_lid(window))
    }

    /// Makes a click, if any, and shows the container as it is then.
    fn work_in_window(&mut self, id: PlayerId, click: Option<Click>) {
        let (hands, player) = (self.building.of(id), self.players.get(&id));
        let Some((mut window, player)) = hands.window.clone().zip(player) else { return };
        let (inventory, pointer) = (player.inventory.clone(), hands.pointer.clone());
        let (before, opened, uuid) = (inventory.slots.clone(), window.id, player.profile.uuid);
        window.workplace = window.workplace.renewed(player, self);
        let click = click.and_then(|click| Some((click, Transfer::begin(self, id)?)));
        let work = move || window.click(click, &inventory, &pointer);
        self.away(id, work, move |game, (table, refusal)| {
            let Some(table) = table else {
                if let Some((player, refusal)) = game.players.get_mut(&id).zip(refusal) {
                    player.refuse(&refusal);
                }
                return game.force(id, move |game| {
                    if game.building.of(id).window.as_ref().is_some_and(|it| it.id == opened) {
                        game.close_window(id);
                    }
                });
            };
            let hands = game.building.of(id);
            hands.pointer = table.pointer.clone();
            if let Some((player, window)) = game.players.get_mut(&id).zip(hands.window.as_ref()) {
                refusal.inspect(|refusal| player.refuse(refusal));
                player.packets.window_content(
                    window.id,
                    table.shown(),
                    table.pointer.item.as_ref(),
                );
            }
            // The container is written, so this has to follow, even if the player has left. It is
            // only what the click has changed, as something else may have filled a slot since.
            game.visits.amend_inventory(uuid, &mut game.players, |inventory| {
                let slots = (STORE.start..).zip(&table.slots[table.own()..]);
                for (slot, item) in slots.filter(|&(slot, item)| *item != before[slot]) {
                    let displaced = std::mem::replace(&mut inventory.slots[slot], item.clone());
                    inventory
                        .spare
                        .extend(displaced.filter(|it| Some(it) != before[slot].as_ref()));
                }
            });
        });
    }

    /// Shows a lid as open while anybody looks in.
    fn move_lid(&mut self, Window { workplace, container, .. }: &Window) {
        let mut windows = self.building.hands.values().filter_map(|hands| hands.window.as_ref());
        let is_open = windows.any(|it| {
            it.workplace.dimension == workplace.dimension && it.container.pos() == container.pos()
        });
        for (pos, state) in container.lids() {
            let onlookers = self.players.viewers_of(&workplace.dimension, pos);
            onlookers.for_each(|player| player.packets.lid(pos, state, is_open));
        }
    }
}

impl Window {
    /// The slots after a click, and why it changed nothing, if so. No slots if the container is gone.
    fn click(
        &self,
        click: Option<(Click, Transfer)>,
        inventory: &Inventory,
        pointer: &Pointer,
    ) -> (Option<Table>, Option<Refusal>) {
        let Self { workplace, container, .. } = self;
        let clicked = click.map(|(click, transfer)| {
            transfer.make(workplace, container, |slots| {
                let mut table = self.table(slots, inventory, pointer.clone());
                table.click(click, true);
                table
            })
        });
        let refusal = match clicked {
            Some(Ok(table)) => return (Some(table), None),
            failed => failed.and_then(Result::err),
        };
        let contents = workplace.read(|blocks| container.read(blocks)).flatten().ok();
        let pointer = Pointer::holding(pointer.item.clone());
        (contents.map(|it| self.table(it.slots, inventory, pointer)), refusal)
    }

    fn table(
        &self,
        mut slots: Vec<Option<Item>>,
        inventory: &Inventory,
        pointer: Pointer,
    ) -> Table {
        slots.extend_from_slice(&inventory.slots[STORE.start..]);
        Table { slots, menu: Some(self.container.menu), pointer }
    }

    fn is_touched(&self, change: &Change) -> bool {
        self.container.cells().any(|pos| {
            let key = Key::terrain(&self.workplace.dimension, pos.chunk());
            let mut records = change.records.iter().filter(|it| it.0 == key);
            records.any(|(_, cells)| cells.as_ref().is_none_or(|cells| cells.contains(pos)))
        })
    }
}
