//! One builder's queue of commands.

use super::sandboxes::Holdings;
use super::wands::body_of;
use super::worker::{Done, Errand, Glance};
use super::{Builder, place_of, uuid_of};
use crate::game::Game;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{Body, Session, Standing};
use chunkwright_builder::{Command, CommandError, Invocation, Mode, Name, Permissions, Place};
use chunkwright_protocol::{Location, Look};
use chunkwright_world::Progress;
use std::collections::VecDeque;
use std::num::NonZero;

/// How many commands may wait for a player, or for a player's minion.
const PLAYER_QUEUE: usize = 64;
/// The console's queues hold whole scripts.
const CONSOLE_QUEUE: usize = 10_000;

/// All that the game thread keeps of a builder. Dropping it cancels the builder's work.
#[derive(Debug)]
pub(super) struct Desk {
    pub(super) name: Name,
    pub(super) standing: Standing,
    /// Where a minion is. A player's follows them, with each command.
    pub(super) place: Place,
    /// A minion's owner, and what they have allowed it.
    pub(super) owner: Option<(Builder, Permissions)>,
    pub(super) glance: Glance,
    pub(super) sandboxes: Holdings,
    pub(super) running: Option<Running>,
    pub(super) waiting: VecDeque<Task>,
    /// Whether the player's sidebar shows our progress.
    pub(super) has_sidebar: bool,
    /// Where the player stood and looked at their last click on a block.
    pub(super) clicked_from: Option<Location>,
    /// `None` while a command has it, and before the first.
    session: Option<Session>,
}

/// A command, with the circumstances in which it was given.
#[derive(Debug)]
pub(super) struct Task {
    pub(super) sender: Sender,
    /// Without one, the session is only made.
    pub(super) invocation: Option<Invocation>,
    pub(super) place: Place,
    pub(super) body: Option<Body>,
}

#[derive(Debug)]
pub(super) struct Running {
    pub(super) command: Option<&'static Command>,
    pub(super) progress: Progress,
    /// The tick in which it started.
    pub(super) since: u64,
    number: u64,
    /// Whether its session has been closed meanwhile.
    is_orphan: bool,
}

impl Desk {
    pub(super) fn new(name: Name, standing: Standing, place: Place) -> Self {
        Self {
            name,
            standing,
            place,
            owner: None,
            glance: Glance::default(),
            sandboxes: Holdings::default(),
            running: None,
            waiting: VecDeque::new(),
            has_sidebar: false,
            clicked_from: None,
            session: None,
        }
    }

    pub(super) fn is_owned_by(&self, builder: &Builder) -> bool {
        self.owner.as_ref().is_some_and(|(owner, _)| owner == builder)
    }

    pub(super) fn bypasses_zones(&self) -> bool {
        self.glance.bypasses_zones && self.standing.may_bypass_zones()
    }

    /// Drops the selections, the wands and all else that ends with a session.
    pub(super) fn forget_session(&mut self) {
        (self.session, self.glance, self.sandboxes) = Default::default();
        self.running.iter_mut().for_each(|running| running.is_orphan = true);
    }

    pub(super) fn cancel_running(&self) {
        self.running.iter().for_each(|running| running.progress.cancel());
    }

    /// How many commands run or wait.
    pub(super) fn unfinished(&self) -> usize {
        self.running.iter().filter_map(|it| it.command).count() + self.waiting.len()
    }

    fn queue_limit(&self) -> usize {
        let is_consoles =
            self.standing.mode == Mode::Console || self.is_owned_by(&Builder::console());
        if is_consoles { CONSOLE_QUEUE } else { PLAYER_QUEUE }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.cancel_running();
    }
}

impl Game {
    /// Puts a command at the end of a builder's queue, or runs an urgent one at once.
    pub(super) fn submit(
        &mut self,
        builder: &Builder,
        sender: Sender,
        invocation: Option<Invocation>,
    ) {
        let Some(desk) = self.sessions.desks.get_mut(builder) else { return };
        let mut body = None;
        if let Builder::Player(id) = builder
            && let Some(player) = self.players.get(id)
        {
            let builds = |it: &Invocation| it.command().needs_session();
            if player.is_running() && invocation.as_ref().is_some_and(builds) {
                let text = "you cannot build during a run; end it with `/parkour leave`";
                return self.tell(&sender, Tone::Error, text);
            }
            desk.place = place_of(player);
            body = Some(body_of(player));
        }
        let is_urgent = invocation.as_ref().is_some_and(|it| it.command().is_urgent());
        let task = Task { sender, invocation, place: desk.place.clone(), body };
        if is_urgent {
            let done = Errand::at_once(task, desk.standing.clone(), &self.editor);
            self.conclude(builder, done);
        } else if desk.waiting.len() < desk.queue_limit() {
            desk.waiting.push_back(task);
            self.advance(builder);
        } else {
            let (name, limit) = (&desk.name, desk.queue_limit());
            let text =
                format!("{limit} commands wait for {name}, which is the limit; see `//cancel`");
            self.tell(&task.sender, Tone::Error, &text);
        }
    }

    /// Cancels a builder's commands, and says how many there were.
    pub(super) fn cancel(&mut self, builder: &Builder) -> usize {
        let Some(desk) = self.sessions.desks.get_mut(builder) else { return 0 };
        desk.cancel_running();
        let count = desk.unfinished();
        let waiting = std::mem::take(&mut desk.waiting);
        // An RCON client waits for an answer of its own.
        for task in waiting.iter().filter(|task| matches!(task.sender, Sender::Rcon(_))) {
            self.tell(&task.sender, Tone::Error, "cancelled before it began");
        }
        count
    }

    /// Starts a builder's next command, unless one is running.
    fn advance(&mut self, builder: &Builder) {
        let sessions = &mut self.sessions;
        let Some(desk) = sessions.desks.get_mut(builder) else { return };
        let Some(task) = desk.waiting.pop_front_if(|_| desk.running.is_none()) else { return };
        let pace = desk.standing.budget.blocks_per_tick.and_then(NonZero::new);
        let progress = pace.map_or_else(Progress::default, Progress::paced);
        sessions.started += 1;
        let number = sessions.started;
        desk.running = Some(Running {
            command: task.invocation.as_ref().map(Invocation::command),
            progress: progress.clone(),
            since: self.ticks,
            number,
            is_orphan: false,
        });
        let player = match builder {
            Builder::Player(id) => self.players.get(id).and_then(|it| uuid_of(it).ok()),
            Builder::Minion(_) => None,
        };
        let sender = task.sender.clone();
        let errand = Errand {
            task,
            session: desk.session.take(),
            name: desk.name.clone(),
            player: player.map(|uuid| (uuid, sessions.guesses.clone())),
            standing: desk.standing.clone(),
            venue: self.venue.clone(),
            sandboxes: desk.sandboxes.lend(),
            progress,
        };
        let (mailbox, owner) = (self.mailbox.clone(), builder.clone());
        let report = move |done| mailbox.post(move |game| game.finish(&owner, number, done));
        sessions.workers.retain(|worker| !worker.is_finished());
        match errand.start(self.editor.clone(), report) {
            Ok(worker) => sessions.workers.push(worker),
            Err(cause) => {
                let (done, builder) =
                    (Done::bare(sender, Err(CommandError::caused_by(&cause))), builder.clone());
                self.mailbox.post(move |game| game.finish(&builder, number, done));
            }
        }
    }

    fn finish(&mut self, builder: &Builder, number: u64, mut done: Done) {
        // The desk may be gone, or be that of a new minion of the same name.
        let mut is_wanted = false;
        if let Some(desk) = self.sessions.desks.get_mut(builder)
            && let Some(running) = desk.running.take_if(|running| running.number == number)
            && !running.is_orphan
        {
            is_wanted = running.progress.check().is_ok();
            (desk.session, desk.glance) = (done.session.take(), std::mem::take(&mut done.glance));
        }
        if !is_wanted && done.reply.as_ref().is_ok_and(|reply| reply.changed.is_some()) {
            // It was cancelled too late to stop its edit, so its reply stands.
            done.moved = None;
        }
        if !is_wanted && (done.request.is_some() || done.moved.is_some()) {
            done.reply = Err(chunkwright_world::Error::Cancelled.into());
        }
        self.conclude(builder, done);
        if let Builder::Player(id) = *builder {
            // A walking mould starts with the place where the player stands.
            self.record_move(id, None);
        }
        self.advance(builder);
    }

    /// Acts on what a command did, and answers its sender.
    fn conclude(&mut self, builder: &Builder, Done { sender, reply, request, moved, .. }: Done) {
        let reply = match reply {
            Ok(reply) => reply,
            Err(error) => return self.refuse(&sender, &error),
        };
        if let Some([from, to]) = moved {
            self.follow(builder, &from, to);
        }
        if let Some(request) = request
            && let Err(error) = self.carry_out(builder, &sender, request)
        {
            return self.refuse(&sender, &error);
        }
        if !reply.message.is_empty() {
            self.tell(&sender, Tone::Plain, &reply.message);
        }
        reply.warnings.iter().for_each(|warning| self.tell(&sender, Tone::Warning, warning));
    }

    /// Takes a builder to where a command has moved them, with the commands given from the old place.
    fn follow(&mut self, builder: &Builder, from: &Place, to: Place) {
        let Some(desk) = self.sessions.desks.get_mut(builder) else { return };
        let places = desk.waiting.iter_mut().map(|task| &mut task.place).chain([&mut desk.place]);
        places.filter(|place| *place == from).for_each(|place| place.clone_from(&to));
        if let Builder::Player(id) = *builder {
            let [x, y, z] = to.position.to_array().map(f64::from);
            let look = Look { yaw: to.yaw as f32, pitch: to.pitch as f32 };
            self.move_to(id, to.dimension, Location { position: [x + 0.5, y, z + 0.5], look });
        }
    }
}
