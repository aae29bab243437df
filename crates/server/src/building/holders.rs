//! The blocks that show the items in them, and have no window for that: lecterns, chiseled
//! bookshelves and shelves.

use super::clicks::{Effect, FollowUp};
use super::context::{Blocks, Changes};
use super::items::{bare, single};
use super::rules::{self, Aim};
use super::{Refusal, stacks};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_protocol::Item;

/// A holder as it is saved.
struct Holder {
    pos: BlockPos,
    state: BlockState,
    data: Compound,
    version: DataVersion,
}

/// Handles a right click with the main hand. `None` if the block is no holder, or does not take it.
pub(super) fn click(
    blocks: &Blocks<'_>,
    changes: &mut Changes,
    aim: &Aim,
    held: Option<&Item>,
) -> Result<Option<Effect>, Refusal> {
    let Some(state) = blocks.get(aim.pos) else { return Ok(None) };
    let holder = || Holder::at(blocks, aim.pos, state);
    let held_name = held.map_or("", bare);
    match rules::name(state) {
        "lectern" => {
            let is_book = matches!(held_name, "written_book" | "writable_book");
            holder().click_lectern(changes, held.filter(|_| is_book))
        }
        _ if rules::facing(state) != Some(aim.face) => Ok(None),
        "chiseled_bookshelf" => {
            let slot = column(aim) + if aim.cursor[1] < 0.5 { 3 } else { 0 };
            let is_book = held_name == "book" || held_name.ends_with("_book");
            holder()
                .swap(changes, slot, |old| held.filter(|_| is_book && old.is_none()).map(single))
        }
        name if name.ends_with("_shelf") => holder().swap(changes, column(aim), |_| held.cloned()),
        _ => Ok(None),
    }
}

/// Takes the book off a lectern.
pub(super) fn empty_lectern(blocks: &Blocks<'_>, changes: &mut Changes, pos: BlockPos) -> Effect {
    let Some(state) = blocks.get(pos).filter(|&it| rules::name(it) == "lectern") else {
        return Effect::default();
    };
    let mut lectern = Holder::at(blocks, pos, state);
    let taken = Vec::from_iter(lectern.book());
    lectern.data.retain(|key, _| !matches!(key.as_bytes(), b"Book" | b"Page"));
    Effect { taken, ..lectern.write(changes, "has_book", false) }
}

/// Which third of the clicked face was hit, from the left as the player sees it.
fn column(aim: &Aim) -> usize {
    let left = aim.face.clockwise();
    let along = aim.cursor[left.axis() as usize];
    let from_left = if left.offset().along(left.axis()) > 0 { 1.0 - along } else { along };
    ((from_left * 3.0) as usize).min(2)
}

impl Holder {
    fn at(blocks: &Blocks<'_>, pos: BlockPos, state: BlockState) -> Self {
        Self {
            pos,
            state,
            data: blocks.data(pos),
            version: blocks.version(pos).unwrap_or(DataVersion::NEWEST),
        }
    }

    fn book(&self) -> Option<Item> {
        stacks::taken(self.data.compound("Book")?, self.version)
    }

    fn click_lectern(
        mut self,
        changes: &mut Changes,
        held: Option<&Item>,
    ) -> Result<Option<Effect>, Refusal> {
        if let Some(book) = self.book() {
            let page = self.data.int("Page").unwrap_or(0).clamp(0, 99) as i16;
            return Ok(Some(Effect::only(FollowUp::Lectern(self.pos, book, page))));
        }
        let Some(book) = held else { return Ok(None) };
        self.data.insert("Book", stacks::stored(&single(book), self.version)?);
        self.data.insert("Page", 0);
        Ok(Some(self.write(changes, "has_book", true)))
    }

    /// Takes out what a slot holds, and puts in what `choose` gives for that.
    fn swap(
        mut self,
        changes: &mut Changes,
        slot: usize,
        choose: impl Fn(Option<&Item>) -> Option<Item>,
    ) -> Result<Option<Effect>, Refusal> {
        let mut slots = stacks::read(&self.data, 6, self.version);
        let old = slots[slot].take();
        slots[slot] = choose(old.as_ref());
        if !stacks::write(&mut self.data, &slots, self.version)? {
            return Ok(old.map(|_| Effect::default()));
        }
        let effect = self.write(changes, &format!("slot_{slot}_occupied"), slots[slot].is_some());
        Ok(Some(Effect { taken: Vec::from_iter(old), ..effect }))
    }

    /// Saves its data, and sets a property if it has that.
    fn write(self, changes: &mut Changes, property: &str, value: bool) -> Effect {
        changes
            .blocks
            .extend(self.state.with(property, &value.to_string()).map(|it| (self.pos, it)));
        changes.block_entities.insert(self.pos, self.data);
        Effect { changed: vec![self.pos], ..Effect::default() }
    }
}
