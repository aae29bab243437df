//! One builder's queue of commands.

use super::sandboxes::Holdings;
use super::wands::body_of;
use super::{Builder, place_of, uuid_of};
use crate::game::Game;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandJob, CommandOutcome, FinishedJob, Session, SessionQueue};
use chunkwright_builder::{Invocation, Mode, Name, Permissions, Place, Standing};
use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_protocol::{Location, Look};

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
    pub(super) sandboxes: Holdings,
    pub(super) queue: SessionQueue<Sender>,
    /// The tick in which the latest command started.
    pub(super) started_at: u64,
    /// Whether the player's sidebar shows our progress.
    pub(super) has_sidebar: bool,
    /// Where the player stood and looked at their last click on a block.
    pub(super) clicked_from: Option<Location>,
}

impl Desk {
    pub(super) fn new(name: Name, standing: Standing, place: Place) -> Self {
        Self {
            name,
            standing,
            place,
            owner: None,
            sandboxes: Holdings::default(),
            queue: SessionQueue::default(),
            started_at: 0,
            has_sidebar: false,
            clicked_from: None,
        }
    }

    pub(super) fn is_owned_by(&self, builder: &Builder) -> bool {
        self.owner.as_ref().is_some_and(|(owner, _)| owner == builder)
    }

    pub(super) fn bypasses_zones(&self) -> bool {
        self.queue.snapshot().bypasses_zones && self.standing.may_bypass_zones()
    }

    /// Drops the selections, the wands and all else that ends with a session.
    pub(super) fn forget_session(&mut self) {
        self.queue.reset_session();
        self.sandboxes = Holdings::default();
    }

    fn queue_limit(&self) -> usize {
        let is_consoles =
            self.standing.mode == Mode::Console || self.is_owned_by(&Builder::console());
        if is_consoles { CONSOLE_QUEUE } else { PLAYER_QUEUE }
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
        let job = CommandJob { reply_to: sender, invocation, place: desk.place.clone(), body };
        if is_urgent {
            let outcome = job.run_urgent(desk.standing.clone(), &self.editor);
            self.conclude(builder, outcome);
        } else if desk.queue.waiting() < desk.queue_limit() {
            desk.queue.push(job);
            self.advance(builder);
        } else {
            let (name, limit) = (&desk.name, desk.queue_limit());
            let text =
                format!("{limit} commands wait for {name}, which is the limit; see `//cancel`");
            self.tell(&job.reply_to, Tone::Error, &text);
        }
    }

    /// Cancels a builder's commands, and says how many there were.
    pub(super) fn cancel(&mut self, builder: &Builder) -> usize {
        let Some(desk) = self.sessions.desks.get_mut(builder) else { return 0 };
        let (count, waiting) = (desk.queue.unfinished(), desk.queue.cancel_all());
        // An RCON client waits for an answer of its own.
        for job in waiting.iter().filter(|job| matches!(job.reply_to, Sender::Rcon(_))) {
            job.reply_to.tell_outsider(Tone::Error, "cancelled before it began");
        }
        count
    }

    /// Starts a builder's next command, unless one is running.
    fn advance(&mut self, builder: &Builder) {
        let sessions = &mut self.sessions;
        let Some(desk) = sessions.desks.get_mut(builder) else { return };
        let uuid = match builder {
            Builder::Player(id) => self.players.get(id).and_then(|it| uuid_of(it).ok()),
            Builder::Minion(_) => None,
        };
        let (name, dimension) = (desk.name.clone(), desk.place.dimension.clone());
        let guesses = sessions.guesses.clone();
        let open = move |editor: &Editor| {
            let session = Session::new(name, editor.world(), dimension, Seed::random())?;
            match uuid {
                Some(uuid) => session.of_player(&uuid, editor.world(), guesses),
                None => Ok(session),
            }
        };
        let (venue, sandboxes) = (self.venue.clone(), desk.sandboxes.lend());
        let prepare = move |session: Option<Session>, editor: &Editor| {
            let mut session = session.map_or_else(|| open(editor), Ok)?;
            session.venue = venue;
            session.use_sandboxes(sandboxes);
            Ok(session)
        };
        let (mailbox, builder) = (self.mailbox.clone(), builder.clone());
        let on_finished = move |job| mailbox.post(move |game| game.finish(&builder, job));
        if desk.queue.start_next(&sessions.runner, desk.standing.clone(), prepare, on_finished) {
            desk.started_at = self.ticks;
        }
    }

    fn finish(&mut self, builder: &Builder, job: FinishedJob<Sender>) {
        let outcome = match self.sessions.desks.get_mut(builder) {
            Some(desk) => desk.queue.finish(job),
            None => job.without_queue(),
        };
        self.conclude(builder, outcome);
        if let Builder::Player(id) = *builder {
            // A walking mould starts with the place where the player stands.
            self.record_move(id, None);
        }
        self.advance(builder);
    }

    /// Acts on what a command did, and answers its sender.
    fn conclude(&mut self, builder: &Builder, outcome: CommandOutcome<Sender>) {
        let CommandOutcome { reply_to: sender, reply, request, moved } = outcome;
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
        desk.queue.relocate(from, &to);
        if desk.place == *from {
            desk.place.clone_from(&to);
        }
        if let Builder::Player(id) = *builder {
            let [x, y, z] = to.position.to_array().map(f64::from);
            let look = Look { yaw: to.yaw as f32, pitch: to.pitch as f32 };
            self.move_to(id, to.dimension, Location { position: [x + 0.5, y, z + 0.5], look });
        }
    }
}
