//! Moving items between a player and a container, so that each is always saved in just one place.
//!
//! The player's file is attached to the edit of the container, and both are saved before the game
//! hears of the move. So an inventory in memory never holds the result of an edit that could still
//! be rolled back, and it can be written whenever no transfer is running.

use super::Container;
use super::clicks::Table;
use crate::building::Refusal;
use crate::building::workplace::Workplace;
use crate::game::Game;
use crate::inventory::STORE;
use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use crate::saving::save_world;
use crate::visits::Visit;
use chunkwright_edit::FileChange;
use chunkwright_fs::Disk;
use chunkwright_protocol::{Item, Uuid};
use std::sync::mpsc::Receiver;

pub(super) struct Transfer {
    uuid: Uuid,
    /// The player before it, without what is on this window's pointer.
    visit: Visit,
    /// Closes when no older version of the file waits to be written.
    earlier_writes: Receiver<()>,
    mailbox: Mailbox,
}

impl Transfer {
    /// The player's next deed on another thread must [make](Self::make) it. `None` while a transfer
    /// from another visit of theirs is running, since each would overwrite the other's file.
    pub(super) fn begin(game: &mut Game, id: PlayerId) -> Option<Self> {
        let Game { players, building, .. } = game;
        let uuid =
            building.uuid_of(id, players).filter(|&it| !building.is_transferring(it, players))?;
        let visit = game.visits.current(uuid, Some(id), players, building)?;
        building.of(id).is_transferring = true;
        game.visits.invalidate(uuid);
        Some(Self {
            uuid,
            visit,
            earlier_writes: game.saver.barrier(),
            mailbox: game.mailbox.clone(),
        })
    }

    /// `rearrange` gets the container's slots, and gives the window as it is to be. That may leave
    /// out the player's slots. After an error nothing has moved.
    pub(super) fn make(
        self,
        workplace: &Workplace,
        container: &Container,
        rearrange: impl Fn(Vec<Option<Item>>) -> Table,
    ) -> Result<Table, Refusal> {
        let _closed = self.earlier_writes.recv();
        let editor = &workplace.editor;
        let (path, checkpoint) = (Visit::path(editor.world(), self.uuid), editor.checkpoint());
        let (table, attached) = workplace.change(container.pos(), |blocks, changes| {
            let table = rearrange(container.read(blocks)?.slots);
            container.write(blocks, &table.slots[..table.own()], changes)?;
            if changes.block_entities.is_empty() {
                return Ok((table, None));
            }
            let bytes = self.file_after(&table)?;
            changes.file = Some(FileChange::write_bytes(path.clone(), bytes.clone()));
            Ok((table, Some(bytes)))
        })?;
        if attached.is_none() {
            return Ok(table);
        }
        // If a save has failed, on any thread, the file shows whether it took this edit back.
        let is_sure =
            save_world(editor, &self.mailbox).is_ok() && editor.checkpoint() == checkpoint;
        if is_sure || Disk::read(&path).is_ok_and(|bytes| bytes == attached) {
            Ok(table)
        } else {
            Err(Refusal::Failed("the world could not be saved".into()))
        }
    }

    fn file_after(&self, table: &Table) -> Result<Vec<u8>, Refusal> {
        let visit = self.visit.amended(|inventory| {
            let carried = &table.slots[table.own()..];
            inventory.slots[STORE.start..][..carried.len()].clone_from_slice(carried);
            inventory.spare.extend(table.pointer.item.clone());
        });
        visit.encode().map_err(|cause| Refusal::Failed(cause.to_string()))
    }
}
