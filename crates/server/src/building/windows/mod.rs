//! The windows of containers.
//!
//! A window holds no items. Each click reads the container from the world and writes it back while
//! its chunk is locked, so any number of players and edits can be at one chest.

mod clicks;
mod container;
mod transfer;

pub(super) use clicks::Pointer;
pub(crate) use container::menu_of;
pub(super) use container::{Container, Contents};

use super::context::BuildContext;
use super::{Actions, Refusal};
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

/// Refreshes the open windows whose containers a change has touched.
pub(crate) fn refresh_windows(actions: &mut Actions<'_>, change: &Change) {
    let states = actions.building.by_player.iter();
    let touched =
        states.filter(|(_, it)| it.window.as_ref().is_some_and(|it| it.is_touched(change)));
    for id in Vec::from_iter(touched.map(|(&id, _)| id)) {
        refresh_window(actions, id);
    }
}

fn refresh_window(actions: &mut Actions<'_>, id: PlayerId) {
    let Some(window) = actions.building.of(id).window.as_mut().filter(|it| !it.is_stale) else {
        return;
    };
    window.is_stale = true;
    actions.enqueue_unlimited(id, move |actions| {
        actions.building.of(id).window.iter_mut().for_each(|window| window.is_stale = false);
        work_in_window(actions, id, None);
    });
}

pub(super) fn open_window(
    actions: &mut Actions<'_>,
    id: PlayerId,
    context: BuildContext,
    container: Container,
    contents: Contents,
) {
    take_window(actions, id);
    let Some(player) = actions.players.get_mut(&id) else { return };
    let state = actions.building.of(id);
    let window = Window { id: state.next_window(), context, container, is_stale: false };
    player.packets.open_window(window.id, window.container.menu, &contents.title);
    if contents.has_loot {
        player.packets.chat(&Text::new(LOOT));
    }
    let screen = window.screen(contents.slots, &player.inventory, state.pointer.clone());
    player.packets.window_content(window.id, screen.shown(), screen.pointer.item.as_ref());
    state.window = Some(window.clone());
    move_lid(actions, &window);
    // The container may have changed after it was read, when there was no window to refresh.
    refresh_window(actions, id);
}

pub(super) fn click_in_window(actions: &mut Actions<'_>, id: PlayerId, click: Click) {
    actions.enqueue(id, 0, move |actions| {
        let (state, player) = (actions.building.of(id), actions.players.get_mut(&id));
        match (&state.window, player) {
            (Some(window), Some(player)) if window.id == click.window => {
                let is_there = player.dimension == window.context.dimension;
                if is_there && window.container.cells().any(|pos| player.may_touch(pos)) {
                    work_in_window(actions, id, Some(click));
                } else {
                    close_window(actions, id);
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
pub(super) fn leave_window(actions: &mut Actions<'_>, id: PlayerId, closed: i32) {
    actions.enqueue(id, 0, move |actions| {
        if actions.building.of(id).window.as_ref().map_or(0, |window| window.id) == closed {
            end_window(actions, id);
        }
    });
}

pub(super) fn close_window(actions: &mut Actions<'_>, id: PlayerId) {
    if let Some((player, window)) =
        actions.players.get_mut(&id).zip(actions.building.of(id).window.as_ref())
    {
        player.packets.close_window(window.id);
    }
    end_window(actions, id);
}

/// Ends a window. What is on the pointer goes to the player, or else into the container. If
/// neither has room it stays on the pointer, for the next window.
fn end_window(actions: &mut Actions<'_>, id: PlayerId) {
    stow_pointer(actions, id);
    let (window, pointer) = (take_window(actions, id), actions.building.of(id).pointer.clone());
    let Some(Window { context, container, .. }) = window.filter(|_| pointer.item.is_some()) else {
        return;
    };
    let Some(transfer) = Transfer::begin(actions, id) else { return };
    let put_back = move || {
        transfer.make(&context, &container, |slots| {
            let mut screen = Screen { slots, menu: Some(container.menu), pointer: pointer.clone() };
            screen.empty_pointer(0..container.menu.slots());
            screen
        })
    };
    actions.run_off_thread(id, put_back, move |actions, result| {
        result.into_iter().for_each(|screen| actions.building.of(id).pointer = screen.pointer);
    });
}

/// Gives the player as much of what is on the pointer as they have room for.
pub(crate) fn stow_pointer(actions: &mut Actions<'_>, id: PlayerId) {
    let Some(player) = actions.players.get_mut(&id) else { return };
    let pointer = std::mem::take(&mut actions.building.of(id).pointer);
    let mut screen = Screen { slots: player.inventory.slots.to_vec(), menu: None, pointer };
    screen.empty_pointer(screen.hotbar().chain(STORAGE));
    player.inventory.slots.swap_with_slice(&mut screen.slots);
    player.inventory.fill_from_spare();
    player.inventory.send(&mut player.packets);
    actions.building.of(id).pointer = screen.pointer;
}

pub(super) fn take_window(actions: &mut Actions<'_>, id: PlayerId) -> Option<Window> {
    actions.building.of(id).window.take().inspect(|window| move_lid(actions, window))
}

/// Applies a click, if any, and sends the container's contents after it.
fn work_in_window(actions: &mut Actions<'_>, id: PlayerId, click: Option<Click>) {
    let (state, player) = (actions.building.of(id), actions.players.get(&id));
    let Some((mut window, player)) = state.window.clone().zip(player) else { return };
    let (inventory, pointer) = (player.inventory.clone(), state.pointer.clone());
    let (before, opened, uuid) = (inventory.slots.clone(), window.id, player.profile.uuid);
    window.context = window.context.renewed(player, actions);
    let click = click.and_then(|click| Some((click, Transfer::begin(actions, id)?)));
    let work = move || window.click(click, &inventory, &pointer);
    actions.run_off_thread(id, work, move |actions, (screen, refusal)| {
        let Some(screen) = screen else {
            if let Some((player, refusal)) = actions.players.get_mut(&id).zip(refusal) {
                player.refuse(&refusal);
            }
            return actions.enqueue_unlimited(id, move |actions| {
                if actions.building.of(id).window.as_ref().is_some_and(|it| it.id == opened) {
                    close_window(actions, id);
                }
            });
        };
        let state = actions.building.of(id);
        state.pointer = screen.pointer.clone();
        if let Some((player, window)) = actions.players.get_mut(&id).zip(state.window.as_ref()) {
            refusal.inspect(|refusal| player.refuse(refusal));
            player.packets.window_content(window.id, screen.shown(), screen.pointer.item.as_ref());
        }
        // The container is written, so the inventory must change too, even if the player has
        // left. Only the slots that the click changed are copied, as something else may have
        // filled a slot since.
        actions.player_store.change_inventory(uuid, actions.players, |inventory| {
            let slots = (STORAGE.start..).zip(&screen.slots[screen.own()..]);
            for (slot, item) in slots.filter(|&(slot, item)| *item != before[slot]) {
                let displaced = std::mem::replace(&mut inventory.slots[slot], item.clone());
                inventory.spare.extend(displaced.filter(|it| Some(it) != before[slot].as_ref()));
            }
        });
    });
}

/// Shows a lid as open while anybody looks in.
fn move_lid(actions: &mut Actions<'_>, Window { context, container, .. }: &Window) {
    let mut windows = actions.building.by_player.values().filter_map(|state| state.window.as_ref());
    let is_open = windows.any(|it| {
        it.context.dimension == context.dimension && it.container.pos() == container.pos()
    });
    for (pos, state) in container.lids() {
        let viewers = actions.players.viewers_of(&context.dimension, pos);
        viewers.for_each(|player| player.packets.lid(pos, state, is_open));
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
