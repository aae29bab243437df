//! `run.overwrite`: air in the world where course blocks stood.

use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use chunkwright_blocks::BlockState;
use chunkwright_edit::{Changer, Editor, Job, Mask, Result, Selection};
use chunkwright_geom::{BlockPos, Mould, Seed};
use chunkwright_world::{DimensionId, Progress};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use tracing::warn;

/// No builder can have this name.
const BUILDER: &str = "#parkour";

/// Has a thread of its own, since it may wait long for chunks that an edit holds.
#[derive(Debug)]
pub(super) struct Eraser {
    blocks: Sender<(PlayerId, DimensionId, BlockPos)>,
    thread: JoinHandle<()>,
}

impl Eraser {
    pub(super) fn start(editor: Arc<Editor>, mailbox: Mailbox) -> Self {
        let (blocks, waiting) = mpsc::channel();
        let work = move || mailbox.guard(|| run(&editor, &mailbox, &waiting));
        Self { blocks, thread: thread::spawn(work) }
    }

    /// Sets the real block to air and then removes the fake block, so the old block never shows.
    pub(super) fn erase(&self, runner: PlayerId, dimension: &DimensionId, pos: BlockPos) {
        // Only a panic ends the thread early, and that stops the server.
        let _ = self.blocks.send((runner, dimension.clone(), pos));
    }

    /// Waits until all is erased.
    pub(super) fn finish(self) {
        drop(self.blocks);
        let _ = self.thread.join();
    }
}

fn run(editor: &Editor, mailbox: &Mailbox, waiting: &Receiver<(PlayerId, DimensionId, BlockPos)>) {
    for first in waiting {
        let mut batches = BTreeMap::<_, Vec<_>>::new();
        for (runner, dimension, pos) in [first].into_iter().chain(waiting.try_iter()) {
            batches.entry(dimension).or_default().push((runner, pos));
        }
        for (dimension, blocks) in batches {
            if let Err(cause) = clear(editor, &dimension, &blocks) {
                warn!("a run's blocks cannot be cleared: {cause}");
            }
            mailbox.post(move |game| {
                blocks.into_iter().for_each(|(runner, pos)| {
                    game.streamer.remove_fake_block(runner, &dimension, pos);
                });
            });
        }
    }
}

fn clear(editor: &Editor, dimension: &DimensionId, blocks: &[(PlayerId, BlockPos)]) -> Result<()> {
    let progress = &Progress::default();
    let job = Job { builder: BUILDER, command: "", dimension, seed: Seed::default(), progress };
    let cells = Selection::new(Mould::from_iter(blocks.iter().map(|it| it.1)));
    let air = Changer::from(BlockState::AIR);
    editor.edit_unlisted(&job, |edit| edit.change(&cells, &Mask::Any, &air)).map(drop)
}
