//! Parkour in the game: `/parkour`, and the runs in progress.
//!
//! The rules are in [`chunkwright_parkour::Run`]. A course is shown as fake blocks, so the world
//! never holds it.

mod backup;
mod commands;
mod eraser;
mod hotbar;
mod runs;
mod scores;

pub(crate) use backup::PlayerBackup;
pub(crate) use commands::handle;
pub(crate) use hotbar::{command_of_click, command_of_item};
pub(crate) use runs::Runs;

use crate::Error;
use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use crate::players::Players;
use chunkwright_arena::ArenaSet;
use chunkwright_builder::CommandError;
use chunkwright_edit::Editor;
use chunkwright_parkour::{Arena, Id, Layout};
use chunkwright_records::{DatabaseConfig, Records};
use chunkwright_world::DimensionId;
use eraser::Eraser;
use runs::Runner;
use scores::Scores;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Parkour {
    runners: BTreeMap<PlayerId, Runner>,
    participants: BTreeMap<PlayerId, Participant>,
    pub(crate) scores: Scores,
    eraser: Eraser,
}

/// The parkour state of an online player, whether or not they are in a run.
#[derive(Debug, Default)]
struct Participant {
    difficulty: Option<String>,
    theme: Option<String>,
    /// Whether their earlier choices have been loaded from the records.
    is_looked_up: bool,
    /// Where their latest run was.
    arena: Option<Id>,
    /// For the rate limit: the tick from which their commands so far no longer count.
    cooldown_end: u64,
    requested: Option<RequestedRun>,
}

/// A run that begins once its player's clicks are done.
#[derive(Debug)]
struct RequestedRun {
    setup: Arc<ArenaSet>,
    arena: Arena,
    dimension: DimensionId,
    layout: Layout,
}

impl RequestedRun {
    /// A run in the named arena, or in the first open one.
    fn new(setup: Arc<ArenaSet>, name: Option<&Id>) -> Result<Self, CommandError> {
        let is_meant = |it: &Arena| name.is_none_or(|name| it.name == *name);
        let Some((arena, dimension, layout)) =
            setup.open.iter().find(|it| is_meant(&it.0)).cloned()
        else {
            let missing = name.map(|name| format!("there is no arena `{name}`"));
            return Err(CommandError::new(missing.unwrap_or("no arena is open".into())));
        };
        Ok(Self { setup, arena, dimension, layout })
    }
}

impl Parkour {
    pub(crate) fn start(
        editor: Arc<Editor>,
        database: &DatabaseConfig,
        mailbox: Mailbox,
    ) -> Result<Self, Error> {
        let records = Records::open(&editor.world().folder().own_folder(), database)?;
        Ok(Self {
            runners: BTreeMap::new(),
            participants: BTreeMap::new(),
            scores: Scores::new(records, mailbox.clone()),
            eraser: Eraser::start(editor, mailbox),
        })
    }

    /// Fetches the choices of a player who has joined. They may have made them on another server.
    pub(crate) fn add_participant(&mut self, players: &Players, id: PlayerId) {
        let Some(player) = players.get(&id) else { return };
        self.participants.insert(id, Participant::default());
        // The records log an outage. Until it ends, the arena's choices are used.
        self.scores.look_up(player, |_, _| {});
    }

    pub(crate) fn remove_participant(&mut self, id: PlayerId) {
        self.participants.remove(&id);
    }

    /// The players who have asked for a run that has not [begun](Runs::begin).
    pub(crate) fn waiting_players(&self) -> Vec<PlayerId> {
        self.participants
            .iter()
            .filter(|(_, it)| it.requested.is_some())
            .map(|(&id, _)| id)
            .collect()
    }

    /// Starts the runs of the players whose clients have just got their first blocks.
    pub(crate) fn release_runners(&mut self, players: &mut Players) {
        for (id, runner) in &mut self.runners {
            players.get_mut(id).into_iter().for_each(|player| runner.release(player));
        }
    }

    /// Waits until the ended runs are written to the world and the records.
    pub(crate) fn finish(self) {
        self.eraser.finish();
    }
}
