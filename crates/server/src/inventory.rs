//! What a player carries.

use chunkwright_blocks::stack_size;
use chunkwright_protocol::{Action, EquipmentSlot, Hand, Item, Packets};
use std::ops::Range;

pub(crate) const STORAGE: Range<usize> = 9..36;
pub(crate) const HOTBAR: Range<usize> = 36..45;
pub(crate) const OFF_HAND: usize = 45;

#[derive(Clone, Debug)]
pub(crate) struct Inventory {
    /// As in window 0: crafting, armour from the head down at 5, the storage at 9, the hotbar and
    /// the off hand.
    pub(crate) slots: [Option<Item>; 46],
    /// What the player owns but had no slot for. Each stack takes the next slot that is free.
    pub(crate) spare: Vec<Item>,
    /// The slot of the hotbar that is in hand, 0 to 8.
    pub(crate) held_slot: u8,
    /// The equipment that other players were last told.
    shown: [Option<Item>; 6],
}

impl Default for Inventory {
    fn default() -> Self {
        Self {
            slots: [const { None }; 46],
            spare: Vec::new(),
            held_slot: 0,
            shown: Default::default(),
        }
    }
}

impl Inventory {
    /// What is in the main hand.
    pub(crate) fn held(&self) -> Option<&Item> {
        self.in_hand(Hand::Main)
    }

    pub(crate) fn in_hand(&self, hand: Hand) -> Option<&Item> {
        self.slots[self.slot_of(hand)].as_ref()
    }

    pub(crate) fn slot_of(&self, hand: Hand) -> usize {
        match hand {
            Hand::Main => HOTBAR.start + usize::from(self.held_slot),
            Hand::Off => OFF_HAND,
        }
    }

    /// Sets a slot as a creative client asks. Slot 0, the result of crafting, cannot be set.
    pub(crate) fn set_by_client(&mut self, slot: i16, item: Option<Item>) {
        if let Ok(slot @ 1..=OFF_HAND) = usize::try_from(slot) {
            self.slots[slot] = item;
        }
    }

    /// Handles the swap and drop keys. A dropped item is destroyed, so only plain ones can be
    /// dropped.
    pub(crate) fn press(&mut self, key: Action, packets: &mut Packets) {
        let hand = self.slot_of(Hand::Main);
        match key {
            Action::SwapHands => self.slots.swap(hand, OFF_HAND),
            Action::DropStack | Action::DropOne if !self.held().is_some_and(is_plain) => {}
            Action::DropStack => self.slots[hand] = None,
            Action::DropOne => {
                let rest = self.slots[hand].take().filter(|item| item.count > 1);
                self.slots[hand] = rest.map(|mut item| {
                    item.count -= 1;
                    item
                });
            }
            _ => return,
        }
        for slot in [hand, OFF_HAND] {
            packets.window_slot(0, slot as i16, self.slots[slot].as_ref());
        }
    }

    /// Puts an item into the hand, by way of a free slot if there is one, as pick block does.
    pub(crate) fn pick(&mut self, item: Item) {
        let has_it =
            |slot: &usize| self.slots[*slot].as_ref().is_some_and(|it| it.stacks_with(&item));
        let is_free = |slot: &usize| self.slots[*slot].is_none();
        let hand = self.slot_of(Hand::Main);
        let mut hotbar = (hand..HOTBAR.end).chain(HOTBAR);
        let slot = hotbar.clone().find(has_it).or_else(|| hotbar.find(is_free)).unwrap_or(hand);
        if has_it(&slot) {
            // It only has to be selected.
        } else if let Some(stored) = STORAGE.into_iter().find(has_it) {
            self.slots.swap(slot, stored);
        } else if let Some(spare) = STORAGE.into_iter().find(is_free) {
            self.slots[spare] = self.slots[slot].replace(item);
        } else if self.slots[slot].as_ref().is_none_or(is_plain) {
            self.slots[slot] = Some(item);
        }
        self.held_slot = (slot - HOTBAR.start) as u8;
    }

    /// Moves spare stacks into free slots.
    pub(crate) fn fill_from_spare(&mut self) {
        for slot in HOTBAR.chain(STORAGE) {
            self.slots[slot] = self.slots[slot].take().or_else(|| self.spare.pop());
        }
    }

    /// Sends the slots to the owner's client.
    pub(crate) fn send(&self, packets: &mut Packets) {
        packets.window_content(0, &self.slots, None);
    }

    /// Also sets the slot in hand, which would undo any scrolling that is still on its way to us.
    pub(crate) fn send_with_hand(&self, packets: &mut Packets) {
        self.send(packets);
        packets.hold(self.held_slot);
    }

    /// What other players see of it.
    pub(crate) fn equipment(&self) -> [(EquipmentSlot, Option<&Item>); 6] {
        use EquipmentSlot::*;
        let worn = |slot: usize| self.slots[slot].as_ref();
        [
            (MainHand, self.held()),
            (OffHand, worn(OFF_HAND)),
            (Head, worn(5)),
            (Chest, worn(6)),
            (Legs, worn(7)),
            (Feet, worn(8)),
        ]
    }

    /// Whether the [equipment](Self::equipment) has changed since this was last asked.
    pub(crate) fn take_change(&mut self) -> bool {
        let now = self.equipment().map(|(_, item)| item);
        let has_changed = now != self.shown.each_ref().map(Option::as_ref);
        if has_changed {
            self.shown = now.map(Option::<&Item>::cloned);
        }
        has_changed
    }
}

/// Whether a stack is a vanilla item without data, which the creative menu can replace.
pub(crate) fn is_plain(item: &Item) -> bool {
    stack_size(item.id()).is_some() && item.stacks_with(&Item::new(item.id(), 1))
}
