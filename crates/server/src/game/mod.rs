//! The game thread's state, and its loop.
//!
//! [`Game`] owns the parts, and lends each job only those that it needs: see [`Actions`],
//! [`Commands`], [`Travel`] and [`Runs`]. No job calls back into the game, except by a task in the
//! mailbox. The steps that involve several jobs are in the modules here.

mod command_log;
pub(crate) mod commands;
mod movement;
pub(crate) mod packets;
pub(crate) mod presence;
mod requests;

use crate::building::{Actions, Building};
use crate::dimensions::Dimensions;
use crate::lists::Lists;
use crate::load::Load;
use crate::mailbox::{Mailbox, Task};
use crate::menu::Menus;
use crate::parkour::{Parkour, Runs};
use crate::player_store::PlayerStore;
use crate::players::Players;
use crate::saving::Saver;
use crate::sessions::{Commands, Sessions, display, sandboxes};
use crate::streaming::ChunkStreamer;
use crate::travel::Travel;
use crate::{Error, visibility, zone_names};
use chunkwright_arena::ArenaRegistry;
use chunkwright_builder::{Registry, Stored};
use chunkwright_edit::Editor;
use chunkwright_hosting::ServerConfig;
use chunkwright_protocol::Version;
use chunkwright_records::DatabaseConfig;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

pub(crate) const TICK: Duration = Duration::from_millis(50);
/// With packets for more players than this, sending waits for the next tick.
const MAX_IMMEDIATE_FLUSHES: usize = 8;
/// The ticks between two saves of the players' files and of the sandboxes' drafts.
const PLAYER_SAVE_TICKS: u64 = 100;

/// All that the game thread owns.
#[derive(Debug)]
pub(crate) struct Game {
    pub(crate) config: ServerConfig,
    pub(crate) editor: Arc<Editor>,
    pub(crate) mailbox: Mailbox,
    pub(crate) dimensions: Dimensions,
    pub(crate) players: Players,
    pub(crate) lists: Lists,
    /// The parkour arenas and settings, which all sessions share.
    arenas: ArenaRegistry,
    pub(crate) parkour: Parkour,
    menus: Menus,
    pub(crate) streamer: ChunkStreamer,
    pub(crate) building: Building,
    pub(crate) sessions: Sessions,
    pub(crate) player_store: PlayerStore,
    pub(crate) saver: Saver,
    load: Load,
    /// Ticks since the start.
    ticks: u64,
    inbox: Receiver<Task>,
    last_entity: i32,
    is_stopping: bool,
}

impl Game {
    pub(crate) fn new(
        editor: Arc<Editor>,
        registry: Registry,
        config: ServerConfig,
        database: &DatabaseConfig,
        mailbox: Mailbox,
        inbox: Receiver<Task>,
    ) -> Result<Self, Error> {
        config.check()?;
        let (arenas, world) =
            (ArenaRegistry::with_sounds(|it| Version::NEWEST.has_sound(it)), editor.world());
        arenas.load(world)?.warnings(world).iter().for_each(|it| tracing::warn!("{it}"));
        Ok(Self {
            arenas,
            parkour: Parkour::start(editor.clone(), database, mailbox.clone())?,
            menus: Menus::default(),
            dimensions: Dimensions::of(editor.world())?,
            streamer: ChunkStreamer::new(editor.clone(), mailbox.clone())?,
            sessions: Sessions::new(editor.clone(), registry, mailbox.clone()),
            lists: Lists::read(editor.world())?,
            player_store: PlayerStore::default(),
            saver: Saver::start(editor.clone(), mailbox.clone()),
            load: Load::default(),
            config,
            editor,
            mailbox,
            players: Players::default(),
            building: Building::default(),
            ticks: 0,
            inbox,
            last_entity: 0,
            is_stopping: false,
        })
    }

    pub(crate) fn run(&mut self) {
        let mut due = Instant::now();
        while !self.is_stopping {
            let wait = due.checked_duration_since(Instant::now());
            let task = wait.and_then(|wait| self.inbox.recv_timeout(wait).ok());
            let start = Instant::now();
            if wait.is_some() {
                self.work(task, due);
            } else {
                self.load.end_tick(start);
                self.tick();
                // Ticks that were missed are not made up for.
                due = (due + TICK).max(Instant::now() + TICK / 10);
            }
            self.streamer.refresh(&mut self.players);
            // An answer goes out at once. Packets for many players wait for the tick, so that each
            // player costs one write to a socket, and not one for each event.
            if wait.is_none() || self.players.count_unflushed() <= MAX_IMMEDIATE_FLUSHES {
                self.flush();
            }
            self.load.add(start.elapsed());
        }
    }

    pub(crate) fn stop(&mut self) {
        self.is_stopping = true;
    }

    /// Cancels all commands, disconnects everybody, and waits for their queued clicks to finish.
    pub(crate) fn close(&mut self) {
        self.stop();
        self.guard(|game| game.sessions.close());
        for id in self.players.ids() {
            self.guard(|game| presence::remove(game, id, "The server has stopped."));
        }
        while !self.building.is_idle() {
            self.guard(|game| game.work(game.inbox.recv_timeout(TICK).ok(), Instant::now()));
        }
    }

    /// Saves everything. Tasks still in the inbox are dropped, so that nobody waits for them.
    pub(crate) fn save(self) -> Result<(), Error> {
        self.parkour.finish();
        self.saver.finish()
    }

    /// Runs `work`, and stops the server if it panics.
    pub(crate) fn guard(&mut self, work: impl FnOnce(&mut Self)) {
        self.mailbox.clone().guard(|| work(self));
    }

    /// An id that no entity has had.
    fn new_entity(&mut self) -> i32 {
        self.last_entity += 1;
        self.last_entity
    }

    pub(crate) fn actions(&mut self) -> Actions<'_> {
        let Self {
            building,
            players,
            player_store,
            streamer,
            sessions,
            editor,
            saver,
            mailbox,
            ..
        } = self;
        Actions { building, players, player_store, streamer, sessions, editor, saver, mailbox }
    }

    pub(crate) fn commands(&mut self) -> Commands<'_> {
        let Self { sessions, players, lists, arenas, editor, mailbox, ticks, .. } = self;
        Commands { sessions, players, lists, arenas, editor, mailbox, ticks: *ticks }
    }

    fn travel(&mut self) -> Travel<'_> {
        self.runs().travel
    }

    fn runs(&mut self) -> Runs<'_> {
        let Self {
            parkour, arenas, players, streamer, sessions, dimensions, editor, ticks, ..
        } = self;
        let travel = Travel {
            players,
            streamer,
            sessions,
            dimensions,
            world: editor.world(),
            ticks: *ticks,
        };
        Runs { parkour, arenas, travel }
    }

    /// Runs a task and those queued after it, until the tick is due.
    fn work(&mut self, mut next: Option<Task>, due: Instant) {
        while let Some(task) = next.take() {
            task(self);
            if Instant::now() < due {
                next = self.inbox.try_recv().ok();
            }
        }
    }

    fn tick(&mut self) {
        self.ticks += 1;
        if self.ticks.is_multiple_of(PLAYER_SAVE_TICKS) {
            self.player_store.save_all(&self.players, &self.building, &self.saver);
            self.sessions.save_drafts();
        }
        movement::catch_fallen(self);
        movement::begin_requested_runs(self);
        self.menus.redraw(&mut self.players);
        visibility::update(&mut self.players);
        display::update(&mut self.sessions, &mut self.players, self.ticks);
        zone_names::update(self.editor.zones(), &mut self.players, self.ticks);
        sandboxes::show(&self.sessions, &mut self.players, &mut self.streamer);
        self.streamer.tick(&mut self.players);
        self.travel().repeat_teleports();
        self.parkour.release_runners(&mut self.players);
    }

    fn flush(&mut self) {
        for id in self.players.flush() {
            presence::remove(self, id, "Your connection is too slow.");
        }
    }
}
