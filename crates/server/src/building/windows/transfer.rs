//! Moving items between a player and a container, so that each is always saved in just one place.
//!
//! The player's file is attached to the edit of the container, and both are saved before the game
//! hears of the move. So an inventory in memory never holds the result of an edit that could still
//! be rolled back, and it can be written whenever no transfer is running.

use super::Container;
use super::clicks::Screen;
use crate::building::context::BuildContext;
use crate::building::{Actions, Refusal};
use crate::inventory::STORAGE;
use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use crate::player_data::PlayerData;
use crate::saving::report_failure;
use chunkwright_edit::{Error, FileChange};
use chunkwright_fs::Disk;
use chunkwright_protocol::{Item, Uuid};
use std::sync::mpsc::Receiver;

pub(super) struct Transfer {
    uuid: Uuid,
    /// The player's data before the transfer, without the item on this window's pointer.
    data: PlayerData,
    /// Closes when no older version of the file waits to be written.
    earlier_writes: Receiver<()>,
    mailbox: Mailbox,
}

impl Transfer {
    /// The player's next action on another thread must [make](Self::make) it. `None` while a
    /// transfer from another connection of theirs is running, since each would overwrite the
    /// other's file.
    pub(super) fn begin(actions: &mut Actions<'_>, id: PlayerId) -> Option<Self> {
        let Actions { players, building, player_store, saver, mailbox, .. } = actions;
        let uuid =
            building.uuid_of(id, players).filter(|&it| !building.is_transferring(it, players))?;
        let data = player_store.current(uuid, Some(id), players, building)?;
        building.of(id).is_transferring = true;
        player_store.invalidate(uuid);
        Some(Self { uuid, data, earlier_writes: saver.barrier(), mailbox: Mailbox::clone(mailbox) })
    }

    /// `rearrange` gets the container's slots, and gives the window as it is to be. That may leave
    /// out the player's slots. After an error nothing has moved.
    pub(super) fn make(
        self,
        context: &BuildContext,
        container: &Container,
        rearrange: impl Fn(Vec<Option<Item>>) -> Screen,
    ) -> Result<Screen, Refusal> {
        let _closed = self.earlier_writes.recv();
        let editor = &context.editor;
        let (path, checkpoint) = (PlayerData::path(editor.world(), self.uuid), editor.checkpoint());
        let (screen, attached) = context.change(container.pos(), |blocks, changes| {
            let screen = rearrange(container.read(blocks)?.slots);
            container.write(blocks, &screen.slots[..screen.own()], changes)?;
            if changes.block_entities.is_empty() {
                return Ok((screen, None));
            }
            let bytes = self.file_after(&screen)?;
            changes.file = Some(FileChange::write_bytes(path.clone(), bytes.clone()));
            Ok((screen, Some(bytes)))
        })?;
        if attached.is_none() {
            return Ok(screen);
        }
        // If a save has failed, on any thread, the file shows whether it rolled this edit back.
        let saved = editor.save_recent(checkpoint);
        if let Some(cause) = saved.as_ref().err().filter(|it| !matches!(it, Error::Unconfirmed)) {
            report_failure(cause, &self.mailbox);
        }
        if saved.is_ok() || Disk::read(&path).is_ok_and(|bytes| bytes == attached) {
            Ok(screen)
        } else {
            Err(Refusal::Failed("the world could not be saved".into()))
        }
    }

    fn file_after(&self, screen: &Screen) -> Result<Vec<u8>, Refusal> {
        let data = self.data.with_inventory(|inventory| {
            let carried = &screen.slots[screen.own()..];
            inventory.slots[STORAGE.start..][..carried.len()].clone_from_slice(carried);
            inventory.spare.extend(screen.pointer.item.clone());
        });
        data.encode().map_err(|cause| Refusal::Failed(cause.to_string()))
    }
}
