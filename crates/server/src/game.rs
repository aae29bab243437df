//! The game thread's state, and its loop.

use crate::building::Building;
use crate::lists::Lists;
use crate::load::Load;
use crate::menu::Menus;
use crate::parkour::Parkour;
use crate::player::{Player, PlayerId};
use crate::saving::Saver;
use crate::scenery::Scenery;
use crate::sessions::Sessions;
use crate::visits::Visits;
use crate::{Error, ServerConfig};
use chunkwright_builder::{Stored, Venue};
use chunkwright_edit::{Editor, SpawnError, spawn_isolated};
use chunkwright_protocol::{Dimension, Sky, Text, Version};
use chunkwright_records::DatabaseConfig;
use chunkwright_world::{DimensionId, World};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

pub(crate) const TICK: Duration = Duration::from_millis(50);
/// More players than this are a crowd.
const CROWD: usize = 8;
const NOON: i64 = 6000;
/// How many ticks pass between savings of the players.
const REMEMBERING: u64 = 100;

/// All that the game thread owns.
#[derive(Debug)]
pub(crate) struct Game {
    pub(crate) config: ServerConfig,
    pub(crate) editor: Arc<Editor>,
    pub(crate) mailbox: Mailbox,
    /// The world's dimensions as clients know them, in the world's order.
    pub(crate) dimensions: Arc<[Dimension]>,
    pub(crate) players: BTreeMap<PlayerId, Player>,
    pub(crate) lists: Lists,
    /// The parkour arenas and settings, which all sessions share.
    pub(crate) venue: Venue,
    pub(crate) parkour: Parkour,
    pub(crate) menus: Menus,
    pub(crate) scenery: Scenery,
    pub(crate) building: Building,
    pub(crate) sessions: Sessions,
    pub(crate) visits: Visits,
    pub(crate) saver: Saver,
    pub(crate) load: Load,
    /// In ticks since dawn.
    pub(crate) time_of_day: i64,
    /// Ticks since the start.
    pub(crate) ticks: u64,
    inbox: Receiver<Task>,
    last_entity: i32,
    pub(crate) is_stopping: bool,
}

type Task = Box<dyn FnOnce(&mut Game) + Send>;

/// Takes work for the game thread from any other.
#[derive(Clone, Debug)]
pub(crate) struct Mailbox {
    tasks: Sender<Task>,
    has_panicked: Arc<AtomicBool>,
}

impl Mailbox {
    pub(crate) fn new() -> (Self, Receiver<Task>) {
        let (tasks, inbox) = mpsc::channel();
        (Self { tasks, has_panicked: Arc::default() }, inbox)
    }

    /// Stops the server, which then saves and fails.
    pub(crate) fn report_panic(&self) {
        self.has_panicked.store(true, SeqCst);
        self.post(Game::stop);
    }

    pub(crate) fn has_panicked(&self) -> bool {
        self.has_panicked.load(SeqCst)
    }

    /// Has the game run `task` at once, between ticks. A game that has stopped drops it.
    pub(crate) fn post(&self, task: impl FnOnce(&mut Game) + Send + 'static) {
        let _ = self.tasks.send(Box::new(task));
    }

    /// Runs `work` on a pooled thread, where it may block, and then `then` on the game thread.
    pub(crate) fn offload<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Game, Result<T, SpawnError>) + Send + 'static,
    ) {
        let mailbox = self.clone();
        spawn_isolated(1, work, move |result| mailbox.post(move |game| then(game, result)));
    }

    /// Has the game answer a question. `None` if it has stopped.
    pub(crate) async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Game) -> T + Send + 'static,
    ) -> Option<T> {
        let (sender, answer) = tokio::sync::oneshot::channel();
        self.post(move |game| drop(sender.send(question(game))));
        answer.await.ok()
    }
}

impl Game {
    pub(crate) fn new(
        editor: Arc<Editor>,
        config: ServerConfig,
        database: &DatabaseConfig,
        mailbox: Mailbox,
        inbox: Receiver<Task>,
    ) -> Result<Self, Error> {
        config.check()?;
        let (venue, world) =
            (Venue::with_sounds(|it| Version::NEWEST.has_sound(it)), editor.world());
        venue.load(world)?.warnings(world).iter().for_each(|it| tracing::warn!("{it}"));
        Ok(Self {
            venue,
            parkour: Parkour::start(editor.clone(), database, mailbox.clone())?,
            menus: Menus::default(),
            dimensions: dimensions(editor.world())?,
            scenery: Scenery::new(editor.clone(), mailbox.clone())?,
            sessions: Sessions::new(editor.clone()),
            lists: Lists::read(editor.world())?,
            visits: Visits::default(),
            saver: Saver::start(editor.clone(), mailbox.clone()),
            load: Load::default(),
            time_of_day: NOON,
            config,
            editor,
            mailbox,
            players: BTreeMap::new(),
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
            self.scenery.refresh(&mut self.players);
            if wait.is_none() || !self.has_news_for_a_crowd() {
                self.flush();
            }
            self.load.add(start.elapsed());
        }
    }

    pub(crate) fn stop(&mut self) {
        self.is_stopping = true;
    }

    /// Sends everybody away, and waits for their last clicks to be made.
    pub(crate) fn close(&mut self) {
        self.stop();
        self.guard(|game| game.sessions.close());
        for id in Vec::from_iter(self.players.keys().copied()) {
            self.guard(|game| game.remove(id, "The server has stopped."));
        }
        while !self.building.is_idle() {
            self.guard(|game| game.work(game.inbox.recv_timeout(TICK).ok(), Instant::now()));
        }
    }

    /// Saves all. Work that is still posted is dropped, so that nobody waits for it.
    pub(crate) fn save(self) -> Result<(), Error> {
        self.parkour.finish();
        self.saver.finish()
    }

    /// An id that no entity has had.
    pub(crate) fn new_entity(&mut self) -> i32 {
        self.last_entity += 1;
        self.last_entity
    }

    /// The place of a dimension among [`dimensions`](Self::dimensions).
    pub(crate) fn index_of(&self, dimension: &DimensionId) -> usize {
        self.dimensions.iter().position(|it| it.name == dimension.as_str()).unwrap_or_default()
    }

    /// Sends a line of chat to everybody.
    pub(crate) fn broadcast(&mut self, text: &Text) {
        self.players.values_mut().for_each(|player| player.packets.chat(text));
    }

    /// Runs a task and those behind it, until the tick is due.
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
        if self.ticks.is_multiple_of(REMEMBERING) {
            self.remember_players();
        }
        self.catch_fallen();
        self.redraw_menus();
        self.show_players();
        self.show_sessions();
        self.show_sandboxes();
        self.scenery.tick(&mut self.players);
        self.land_players();
        self.release_runners();
    }

    /// An answer goes out at once. What is for a crowd waits for the tick, so that each of them
    /// costs one write to a socket, and not one for each thing that has happened.
    fn has_news_for_a_crowd(&self) -> bool {
        self.players.values().filter(|it| !it.packets.bytes().is_empty()).nth(CROWD).is_some()
    }

    fn flush(&mut self) {
        let players = self.players.iter_mut();
        let slow =
            Vec::from_iter(players.filter_map(|(&id, it)| it.flush().is_err().then_some(id)));
        for id in slow {
            self.remove(id, "Your connection is too slow.");
        }
    }
}

fn dimensions(world: &World) -> Result<Arc<[Dimension]>, Error> {
    let describe = |id: &DimensionId| {
        let skies = [(DimensionId::nether(), Sky::Nether), (DimensionId::end(), Sky::End)];
        let sky =
            skies.into_iter().find(|(known, _)| known == id).map_or(Sky::Overworld, |it| it.1);
        // Unless it is told that the world is flat, a client blackens the sky below sea level.
        let is_flat = sky == Sky::Overworld && world.spawn().y < 0;
        Ok(Dimension { name: id.to_string(), height: world.height(id)?, sky, is_flat })
    };
    world.dimensions().iter().map(|dimension| describe(&dimension.id)).collect()
}
