//! Parsing, queueing and answering commands.

use super::builder_state::BuilderState;
use super::{BuilderId, minions, moulds, name_of, place_of, privileges, sandboxes, uuid_of, wands};
use crate::game::Game;
use crate::player::PlayerId;
use crate::sender::Sender;
use chunkwright_builder::{CommandError, CommandJob, CommandOutcome, FinishedJob, Invocation};
use chunkwright_builder::{ErrorKind, Names, Place, Session};
use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_protocol::{Location, Look, Play};

/// The game's chat box takes no more characters, and completing more could hold up a tick.
const LONGEST_COMPLETED: usize = 256;

impl Game {
    /// Creates the builder state of a player who has joined.
    pub(crate) fn add_builder(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id) else { return };
        let (Ok(name), privileges) =
            (name_of(player), self.sessions.configured_standing(player, &self.lists))
        else {
            return;
        };
        let (builder, state) =
            (BuilderId::Player(id), BuilderState::new(name, privileges, place_of(player)));
        let (same_name, why) =
            (BuilderId::Minion(state.name.clone()), "a player of that name has joined");
        minions::dismiss(&mut self.sessions, &mut self.players, &same_name, why);
        self.sessions.builders.insert(builder.clone(), state);
        privileges::review(&mut self.sessions, &mut self.players, &self.lists, id);
        // Opening the session records the name, so the shell knows it and no minion can take it.
        self.submit(&builder, Sender::Player(id), None);
    }

    /// Runs a line as it was typed: a player's has all its slashes.
    pub(crate) fn command(&mut self, sender: Sender, line: &str) {
        self.run_command(sender, self.sessions.registry.parse(line, self.editor.world().version()));
    }

    /// Runs a builder command in its sender's session, and answers when it is done.
    pub(crate) fn run_command(&mut self, sender: Sender, parsed: Result<Invocation, CommandError>) {
        let builder = match sender {
            Sender::Player(id) => BuilderId::Player(id),
            Sender::Console | Sender::Rcon(_) => BuilderId::console(),
        };
        match parsed {
            Ok(invocation) => self.submit(&builder, sender, Some(invocation)),
            Err(error) => self.players.tell_error(&sender, &error),
        }
    }

    /// Handles a click if the item in the main hand is bound, and says whether it did.
    pub(crate) fn click_with_wand(&mut self, id: PlayerId, play: &Play) -> bool {
        let (builder, registry) = (BuilderId::Player(id), self.sessions.registry);
        let clicker = self.players.get_mut(&id).zip(self.sessions.builders.get_mut(&builder));
        let Some(click) =
            clicker.and_then(|(player, state)| wands::click(player, state, play, registry))
        else {
            return false;
        };
        click.sequence.inspect(|&sequence| self.ignore_click(id, &click.cells, sequence));
        if click.invocation.is_some() {
            self.submit(&builder, Sender::Player(id), click.invocation);
        }
        // Others still see the arm swing.
        click.sequence.is_some()
    }

    /// Answers a client's request to complete a command.
    pub(crate) fn suggest(&mut self, id: PlayerId, question: i32, line: &str) {
        let Some((state, player)) = self.sessions.of(id).zip(self.players.get(&id)) else { return };
        if line.chars().count() > LONGEST_COMPLETED {
            return;
        }
        let shared = sandboxes::shared_with(&self.sessions, player);
        let mut names = Names {
            selections: state.queue.snapshot().selections.clone(),
            zones: self.editor.zones().all().keys().cloned().collect(),
            sandboxes: shared.map(|it| it.0.clone()).collect(),
            players: self.players.values().map(|it| it.profile.name.to_string()).collect(),
            ..Names::default()
        };
        names.extensions.insert(self.arenas.clone());
        let version = self.editor.world().version();
        let found = self.sessions.registry.complete(&state.privileges, line, version, &names);
        let Some(player) = self.players.get_mut(&id) else { return };
        player.packets.suggestions(question, line, found.start, &found.candidates);
    }

    /// Puts a command at the end of a builder's queue, or runs an urgent one at once.
    pub(super) fn submit(
        &mut self,
        builder: &BuilderId,
        sender: Sender,
        invocation: Option<Invocation>,
    ) {
        let Some(state) = self.sessions.builders.get_mut(builder) else { return };
        let mut body = None;
        if let BuilderId::Player(id) = builder
            && let Some(player) = self.players.get(id)
        {
            let builds = |it: &Invocation| it.command().needs_session();
            if player.is_running() && invocation.as_ref().is_some_and(builds) {
                let text = "you cannot build during a run; end it with `/parkour leave`";
                return self.players.tell_error(&sender, &CommandError::new(text));
            }
            state.place = place_of(player);
            body = Some(wands::body_of(player));
        }
        let is_urgent = invocation.as_ref().is_some_and(|it| it.command().is_urgent());
        let job = CommandJob { reply_to: sender, invocation, place: state.place.clone(), body };
        if is_urgent {
            let outcome = job.run_urgent(state.privileges.clone(), &self.editor);
            self.apply_outcome(builder, outcome);
        } else if state.queue.waiting() < state.queue_limit() {
            state.queue.push(job);
            self.start_next_command(builder);
        } else {
            let (name, limit) = (&state.name, state.queue_limit());
            let text =
                format!("{limit} commands wait for {name}, which is the limit; see `//cancel`");
            let error = CommandError::new(text).of_kind(ErrorKind::Limit);
            self.players.tell_error(&job.reply_to, &error);
        }
    }

    /// Starts a builder's next command, unless one is running.
    fn start_next_command(&mut self, builder: &BuilderId) {
        let sessions = &mut self.sessions;
        let Some(state) = sessions.builders.get_mut(builder) else { return };
        let uuid = match builder {
            BuilderId::Player(id) => self.players.get(id).and_then(|it| uuid_of(it).ok()),
            BuilderId::Minion(_) => None,
        };
        let (name, dimension) = (state.name.clone(), state.place.dimension.clone());
        let login_throttle = sessions.login_throttle.clone();
        let open = move |editor: &Editor| {
            let session = Session::new(name, editor.world(), dimension, Seed::random())?;
            match uuid {
                Some(uuid) => session.of_player(&uuid, editor.world(), login_throttle),
                None => Ok(session),
            }
        };
        let (arenas, sandboxes) = (self.arenas.clone(), state.sandboxes.handles());
        let prepare = move |session: Option<Session>, editor: &Editor| {
            let mut session = session.map_or_else(|| open(editor), Ok)?;
            session.extensions.insert(arenas);
            session.use_sandboxes(sandboxes);
            Ok(session)
        };
        let (mailbox, builder) = (self.mailbox.clone(), builder.clone());
        let on_finished = move |job| mailbox.post(move |game| game.finish_command(&builder, job));
        if state.queue.start_next(&sessions.runner, state.privileges.clone(), prepare, on_finished)
        {
            state.started_at = self.ticks;
        }
    }

    fn finish_command(&mut self, builder: &BuilderId, job: FinishedJob<Sender>) {
        let outcome = match self.sessions.builders.get_mut(builder) {
            Some(state) => state.queue.finish(job),
            None => job.without_queue(),
        };
        self.apply_outcome(builder, outcome);
        if let BuilderId::Player(id) = *builder {
            // A walking mould starts with the place where the player stands.
            moulds::record_move(&self.sessions, &mut self.players, id, None);
        }
        self.start_next_command(builder);
    }

    /// Acts on what a command did, and answers its sender.
    fn apply_outcome(&mut self, builder: &BuilderId, outcome: CommandOutcome<Sender>) {
        let CommandOutcome { reply_to: sender, reply, moved } = outcome;
        let mut reply = match reply {
            Ok(reply) => reply,
            Err(error) => return self.players.tell_error(&sender, &error),
        };
        if let Some([from, to]) = moved {
            self.move_builder(builder, &from, to);
        }
        if let Some(request) = reply.request.take()
            && let Err(error) = self.handle_request(builder, &sender, request)
        {
            return self.players.tell_error(&sender, &error);
        }
        // A reply that was only a request has been answered by the request's handler.
        if !reply.message.is_empty() || !reply.warnings.is_empty() {
            self.players.answer(&sender, &reply);
        }
    }

    /// Moves a builder, and the commands that they queued at the old place, to where a command has
    /// put them.
    fn move_builder(&mut self, builder: &BuilderId, from: &Place, to: Place) {
        let Some(state) = self.sessions.builders.get_mut(builder) else { return };
        state.queue.relocate(from, &to);
        if state.place == *from {
            state.place.clone_from(&to);
        }
        if let BuilderId::Player(id) = *builder {
            let [x, y, z] = to.position.to_array().map(f64::from);
            let look = Look { yaw: to.yaw as f32, pitch: to.pitch as f32 };
            self.move_to(id, to.dimension, Location { position: [x + 0.5, y, z + 0.5], look });
        }
    }
}
