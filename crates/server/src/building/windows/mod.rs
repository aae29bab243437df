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
use super::context::BuildContext;
use crate::game::Game;
use crate::inventory::{Inventory, STORAGE};
use crate::player::PlayerId;
use chunkwright_edit::Change;
use chunkwright_protocol::{Click, GameMode, Item, Text};
use chunkwright_world::Key;
use clicks::Screen;
use transfer::Transfer;

const LOOT: &str =
    "The game has yet to draw this container's loot. Whatever you put in takes its place.";

#[derive(Clone, Debug)]
pub(super) struct Window {
    id: i32,
    context: BuildContext,
    container: Container,
    /// Whether a refresh is already queued.
    is_stale: bool,
}

impl Game {
    /// Refreshes the open windows whose containers a change has touched.
    pub(crate) fn refresh_windows(&mut self, change: &Change) {
        let states = self.building.by_player.iter();
        let touched =
            states.filter(|(_, it)| it.window.as_ref().is_some_and(|it| it.is_touched(change)));
        for id in Vec::from_iter(touched.map(|(&id, _)| id)) {
            self.refresh_window(id);
        }
    }

    fn refresh_window(&mut self, id: PlayerId) {
        let Some(window) = self.building.of(id).window.as_mut().filter(|it| !it.is_stale) else {
            return;
        };
        window.is_stale = true;
        self.enqueue_unlimited(id, move |game| {
            game.building.of(id).window.iter_mut().for_each(|window| window.is_stale = false);
            game.work_in_window(id, None);
        });
    }

    pub(super) fn open_window(
        &mut self,
        id: PlayerId,
        context: BuildContext,
        container: Container,
        contents: Contents,
    ) {
        self.take_window(id);
        let Some(player) = self.players.get_mut(&id) else { return };
        let state = self.building.of(id);
        state.last_window = state.last_window % 100 + 1;
        let window = Window { id: state.last_window, context, container, is_stale: false };
        player.packets.open_window(window.id, window.container.menu, &contents.title);
        if contents.has_loot {
            player.packets.chat(&Text::new(LOOT));
        }
        let screen = window.screen(contents.slots, &player.inventory, state.pointer.clone());
        player.packets.window_content(window.id, screen.shown(), screen.pointer.item.as_ref());
        state.window = Some(window.clone());
        self.move_lid(&window);
        // The container may have changed after it was read, when there was no window to refresh.
        self.refresh_window(id);
    }

    pub(super) fn click_in_window(&mut self, id: PlayerId, click: Click) {
        self.enqueue(id, 0, move |game| {
            let (state, player) = (game.building.of(id), game.players.get_mut(&id));
            match (&state.window, player) {
                (Some(window), Some(player)) if window.id == click.window => {
                    let is_there = player.dimension == window.context.dimension;
                    if is_there && window.container.cells().any(|pos| player.may_touch(pos)) {
                        game.work_in_window(id, Some(click));
                    } else {
                        game.close_window(id);
                    }
                }
                (None, Some(player)) if click.window == 0 => {
                    let pointer = std::mem::take(&mut state.pointer);
                    let mut screen =
                        Screen { slots: player.inventory.slots.to_vec(), menu: None, pointer };
                    screen.click(click, player.mode == GameMode::Creative);
                    player.packets.window_content(0, &screen.slots, screen.pointer.item.as_ref());
                    player.inventory.slots.swap_with_slice(&mut screen.slots);
                    state.pointer = screen.pointer;
                }
                _ => {}
            }
        });
    }

    /// The player has closed a window.
    pub(super) fn leave_window(&mut self, id: PlayerId, closed: i32) {
        self.enqueue(id, 0, move |game| {
            if game.building.of(id).window.as_ref().map_or(0, |window| window.id) == closed {
                game.end_window(id);
            }
        });
    }

    pub(super) fn close_window(&mut self, id: PlayerId) {
        if let Some((player, window)) =
            self.players.get_mut(&id).zip(self.building.of(id).window.as_ref())
        {
            player.packets.close_window(window.id);
        }
        self.end_window(id);
    }

    /// Ends a window. What is on the pointer goes to the player, or else into the container. If
    /// neither has room it stays on the pointer, for the next window.
    fn end_window(&mut self, id: PlayerId) {
        self.stow_pointer(id);
        let (window, pointer) = (self.take_window(id), self.building.of(id).pointer.clone());
        let Some(Window { context, container, .. }) = window.filter(|_| pointer.item.is_some())
        else {
            return;
        };
        let Some(transfer) = Transfer::begin(self, id) else { return };
        let put_back = move || {
            transfer.make(&context, &container, |slots| {
                let mut screen =
                    Screen { slots, menu: Some(container.menu), pointer: pointer.clone() };
                screen.empty_pointer(0..container.menu.slots());
                screen
            })
        };
        self.run_off_thread(id, put_back, move |game, result| {
            result.into_iter().for_each(|screen| game.building.of(id).pointer = screen.pointer);
        });
    }

    /// Gives the player as much of what is on the pointer as they have room for.
    pub(crate) fn stow_pointer(&mut self, id: PlayerId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let pointer = std::mem::take(&mut self.building.of(id).pointer);
        let mut screen = Screen { slots: player.inventory.slots.to_vec(), menu: None, pointer };
        screen.empty_pointer(screen.hotbar().chain(STORAGE));
        player.inventory.slots.swap_with_slice(&mut screen.slots);
        player.inventory.fill_from_spare();
        player.inventory.send(&mut player.packets);
        self.building.of(id).pointer = screen.pointer;
    }

    fn take_window(&mut self, id: PlayerId) -> Option<Window> {
        self.building.of(id).window.take().inspect(|window| self.move_lid(window))
    }

    /// Applies a click, if any, and sends the container's contents after it.
    fn work_in_window(&mut self, id: PlayerId, click: Option<Click>) {
        let (state, player) = (self.building.of(id), self.players.get(&id));
        let Some((mut window, player)) = state.window.clone().zip(player) else { return };
        let (inventory, pointer) = (player.inventory.clone(), state.pointer.clone());
        let (before, opened, uuid) = (inventory.slots.clone(), window.id, player.profile.uuid);
        window.context = window.context.renewed(player, self);
        let click = click.and_then(|click| Some((click, Transfer::begin(self, id)?)));
        let work = move || window.click(click, &inventory, &pointer);
        self.run_off_thread(id, work, move |game, (screen, refusal)| {
            let Some(screen) = screen else {
                if let Some((player, refusal)) = game.players.get_mut(&id).zip(refusal) {
                    player.refuse(&refusal);
                }
                return game.enqueue_unlimited(id, move |game| {
                    if game.building.of(id).window.as_ref().is_some_and(|it| it.id == opened) {
                        game.close_window(id);
                    }
                });
            };
            let state = game.building.of(id);
            state.pointer = screen.pointer.clone();
            if let Some((player, window)) = game.players.get_mut(&id).zip(state.window.as_ref()) {
                refusal.inspect(|refusal| player.refuse(refusal));
                player.packets.window_content(
                    window.id,
                    screen.shown(),
                    screen.pointer.item.as_ref(),
                );
            }
            // The container is written, so the inventory must change too, even if the player has
            // left. Only the slots that the click changed are copied, as something else may have
            // filled a slot since.
            game.player_store.change_inventory(uuid, &mut game.players, |inventory| {
                let slots = (STORAGE.start..).zip(&screen.slots[screen.own()..]);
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
    fn move_lid(&mut self, Window { context, container, .. }: &Window) {
        let mut windows =
            self.building.by_player.values().filter_map(|state| state.window.as_ref());
        let is_open = windows.any(|it| {
            it.context.dimension == context.dimension && it.container.pos() == container.pos()
        });
        for (pos, state) in container.lids() {
            let viewers = self.players.viewers_of(&context.dimension, pos);
            viewers.for_each(|player| player.packets.lid(pos, state, is_open));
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
    ) -> (Option<Screen>, Option<Refusal>) {
        let Self { context, container, .. } = self;
        let clicked = click.map(|(click, transfer)| {
            transfer.make(context, container, |slots| {
                let mut screen = self.screen(slots, inventory, pointer.clone());
                screen.click(click, true);
                screen
            })
        });
        let refusal = match clicked {
            Some(Ok(screen)) => return (Some(screen), None),
            failed => failed.and_then(Result::err),
        };
        let contents = context.read(|blocks| container.read(blocks)).flatten().ok();
        let pointer = Pointer::holding(pointer.item.clone());
        (contents.map(|it| self.screen(it.slots, inventory, pointer)), refusal)
    }

    fn screen(
        &self,
        mut slots: Vec<Option<Item>>,
        inventory: &Inventory,
        pointer: Pointer,
    ) -> Screen {
        slots.extend_from_slice(&inventory.slots[STORAGE.start..]);
        Screen { slots, menu: Some(self.container.menu), pointer }
    }

    fn is_touched(&self, change: &Change) -> bool {
        self.container.cells().any(|pos| {
            let key = Key::terrain(&self.context.dimension, pos.chunk());
            let mut records = change.records.iter().filter(|it| it.0 == key);
            records.any(|(_, cells)| cells.as_ref().is_none_or(|cells| cells.contains(pos)))
        })
    }
}
