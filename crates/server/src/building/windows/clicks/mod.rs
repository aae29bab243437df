//! What each kind of click does to the slots of a window.

use crate::inventory::is_plain;
use chunkwright_blocks::DataVersion;
use chunkwright_protocol::{Click, ClickKind, Item, Menu};
use std::ops::Range;

/// The slot number of a click outside the window.
const OUTSIDE: i16 = -999;

/// A creative client makes a stack anew whenever it moves one, and can send back 32 KiB of it.
const LARGEST_CARRIED: usize = 31 << 10;

/// The slots of a window.
#[derive(Clone, Debug, Default)]
pub(super) struct Screen {
    /// The window's own, the player's 27, the hotbar and the off hand.
    pub(super) slots: Vec<Option<Item>>,
    /// `None` for the player's inventory, whose own slots are those for crafting and armour.
    pub(super) menu: Option<Menu>,
    pub(super) pointer: Pointer,
}

/// The mouse pointer.
#[derive(Clone, Debug, Default)]
pub(in crate::building) struct Pointer {
    pub(super) item: Option<Item>,
    /// The slots that it has been dragged over.
    dragged_over: Option<Vec<usize>>,
}

impl Pointer {
    pub(in crate::building) fn item(&self) -> Option<&Item> {
        self.item.as_ref()
    }

    pub(super) fn holding(item: Option<Item>) -> Self {
        Self { item, dragged_over: None }
    }
}

impl Screen {
    pub(super) fn click(&mut self, Click { slot, button, kind, .. }: Click, is_creative: bool) {
        let dragged_over = self.pointer.dragged_over.take();
        let target = usize::try_from(slot).ok().filter(|&slot| slot < self.shown().len());
        let all_or_one = |is_all| if is_all { u8::MAX } else { 1 };
        let is_holding = self.pointer.item.is_some();
        match (kind, target) {
            (ClickKind::Drag, _) => self.drag(dragged_over, target, button, is_creative),
            (ClickKind::Plain, None) if slot == OUTSIDE => {
                discard(&mut self.pointer.item, all_or_one(button == 0));
            }
            (ClickKind::Plain, Some(slot)) => self.press(slot, button == 0),
            (ClickKind::Shift, Some(slot)) => self.send_across(slot),
            (ClickKind::Swap, Some(slot)) => self.swap(slot, button),
            (ClickKind::Clone, Some(slot)) if is_creative && !is_holding => {
                self.pointer.item = self.slots[slot].as_ref().map(|it| counted(it, limit(it)));
            }
            (ClickKind::Drop, Some(slot)) if !is_holding => {
                discard(&mut self.slots[slot], all_or_one(button == 1));
            }
            (ClickKind::Collect, Some(_)) if is_holding => self.collect(),
            _ => {}
        }
    }

    /// Moves what is on the pointer into these slots, as far as it fits.
    pub(super) fn empty_pointer(&mut self, slots: impl Iterator<Item = usize>) {
        let item = self.pointer.item.take();
        self.pointer = Pointer::holding(self.stow(item, slots));
    }

    /// The slots that the client knows of in this window.
    pub(super) fn shown(&self) -> &[Option<Item>] {
        &self.slots[..self.slots.len() - usize::from(self.menu.is_some())]
    }

    pub(super) fn own(&self) -> usize {
        self.menu.map_or(9, Menu::slots)
    }

    pub(super) fn hotbar(&self) -> Range<usize> {
        self.own() + 27..self.own() + 36
    }

    fn press(&mut self, slot: usize, is_left: bool) {
        let (room, Self { slots, pointer, .. }) = (self.room(slot, &self.pointer.item), self);
        match (&slots[slot], &pointer.item) {
            (Some(there), None) => {
                let count = if is_left { there.count } else { there.count.div_ceil(2) };
                shift(&mut slots[slot], &mut pointer.item, count);
            }
            (Some(there), Some(held)) if !there.stacks_with(held) => {
                if held.count <= room {
                    std::mem::swap(&mut slots[slot], &mut pointer.item);
                }
            }
            _ => fill(&mut pointer.item, &mut slots[slot], if is_left { u8::MAX } else { 1 }, room),
        }
    }

    fn send_across(&mut self, slot: usize) {
        let (own, hotbar) = (self.own(), self.hotbar());
        let targets = match self.menu {
            Some(_) if slot < own => Vec::from_iter((own..hotbar.end).rev()),
            Some(_) => Vec::from_iter(0..own),
            None if (own..hotbar.start).contains(&slot) => Vec::from_iter(hotbar),
            None if hotbar.contains(&slot) => Vec::from_iter(own..hotbar.start),
            None => Vec::from_iter(own..hotbar.end),
        };
        let item = self.slots[slot].take();
        self.slots[slot] = self.stow(item, targets.into_iter());
    }

    fn swap(&mut self, slot: usize, key: u8) {
        let other = match key {
            0..9 => self.hotbar().start + usize::from(key),
            40 => self.hotbar().end,
            _ => return,
        };
        let fits = |from: usize, to| {
            self.slots[from].as_ref().is_none_or(|it| it.count <= self.room(to, &self.slots[from]))
        };
        if fits(slot, other) && fits(other, slot) {
            self.slots.swap(slot, other);
        }
    }

    /// Takes from stacks that are not full first.
    fn collect(&mut self) {
        let most = self.pointer.item.as_ref().map_or(0, limit);
        let mut slots = Vec::from_iter(0..self.shown().len());
        slots.sort_by_key(|&slot| self.slots[slot].as_ref().is_some_and(|it| it.count >= most));
        for slot in slots {
            fill(&mut self.slots[slot], &mut self.pointer.item, u8::MAX, most);
        }
    }

    /// The button's low two bits are the stage, and the next two the mouse button.
    fn drag(
        &mut self,
        dragged_over: Option<Vec<usize>>,
        slot: Option<usize>,
        button: u8,
        is_creative: bool,
    ) {
        let Some(held) = self.pointer.item.clone() else { return };
        let (is_even, is_cloning) = (button >> 2 == 0, button >> 2 == 2 && is_creative);
        match (button & 3, dragged_over) {
            (0, _) => self.pointer.dragged_over = Some(Vec::new()),
            (1, Some(mut dragged_over)) => {
                let has_enough = is_cloning || dragged_over.len() < held.count.into();
                let slot = slot.filter(|&slot| {
                    let is_free = self.slots[slot].as_ref().is_none_or(|it| it.stacks_with(&held));
                    is_free
                        && self.room(slot, &self.pointer.item) > 0
                        && !dragged_over.contains(&slot)
                });
                dragged_over.extend(slot.filter(|_| has_enough));
                self.pointer.dragged_over = Some(dragged_over);
            }
            (2, Some(dragged_over)) => {
                for &slot in &dragged_over {
                    let room = self.room(slot, &self.pointer.item);
                    let there = &mut self.slots[slot];
                    if is_cloning {
                        fill(&mut Some(counted(&held, limit(&held))), there, u8::MAX, room);
                    } else {
                        let share = if is_even { held.count / dragged_over.len() as u8 } else { 1 };
                        fill(&mut self.pointer.item, there, share, room);
                    }
                }
            }
            _ => {}
        }
    }

    /// Tops up the stacks in these slots, then takes empty ones, and gives what is left.
    fn stow(&mut self, mut item: Option<Item>, slots: impl Iterator<Item = usize>) -> Option<Item> {
        let mut slots = Vec::from_iter(slots);
        slots.sort_by_key(|&slot| self.slots[slot].is_none());
        for slot in slots {
            let room = self.room(slot, &item);
            fill(&mut item, &mut self.slots[slot], u8::MAX, room);
        }
        item
    }

    /// How many of an item a slot may hold.
    fn room(&self, slot: usize, item: &Option<Item>) -> u8 {
        let Some(item) = item else { return 0 };
        match (self.menu, slot) {
            (Some(Menu::Furnace | Menu::BlastFurnace | Menu::Smoker), 2) | (None, 0) => 0,
            (Some(Menu::ShulkerBox), 0..27) if item.id().ends_with("shulker_box") => 0,
            (Some(Menu::BrewingStand), 0..3) => 1,
            (Some(menu), _) if slot < menu.slots() => limit(item),
            _ if item.to_nbt(DataVersion::NEWEST).to_bytes().len() > LARGEST_CARRIED => 0,
            _ => limit(item),
        }
    }
}

/// The largest size of a stack. The game would refuse to load a larger one.
fn limit(item: &Item) -> u8 {
    let stated = item.component("max_stack_size").and_then(|size| size.as_int());
    stated.map_or(item.max_stack(), |size| size.clamp(1, 99) as u8)
}

fn counted(item: &Item, count: u8) -> Item {
    let mut item = item.clone();
    item.count = count;
    item
}

/// Moves up to `count` items, until `to` has `room`.
fn fill(from: &mut Option<Item>, to: &mut Option<Item>, count: u8, room: u8) {
    shift(from, to, count.min(room.saturating_sub(to.as_ref().map_or(0, |it| it.count))));
}

/// Moves up to `count` items, if `to` is empty or holds the same.
fn shift(from: &mut Option<Item>, to: &mut Option<Item>, count: u8) {
    let Some(source) = from.as_mut().filter(|_| count > 0) else { return };
    let target = to.get_or_insert_with(|| counted(source, 0));
    if target.stacks_with(source) {
        let count = count.min(source.count);
        target.count += count;
        source.count -= count;
        from.take_if(|rest| rest.count == 0);
    }
}

/// This server has no dropped items, so dropping destroys. Only plain items can be dropped.
fn discard(stack: &mut Option<Item>, count: u8) {
    if stack.as_ref().is_some_and(is_plain) {
        shift(stack, &mut None, count);
    }
}

#[cfg(test)]
mod tests;
