//! A command's way from its line, through its builder's queue, to its answer.

use super::desk::Desk;
use super::{Builder, minions, moulds, name_of, place_of, sandboxes, standing, uuid_of, wands};
use crate::game::Game;
use crate::player::PlayerId;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, CommandJob, CommandOutcome, FinishedJob, Invocation};
use chunkwright_builder::{Names, Place, Session, complete_for, parse};
use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_protocol::{Location, Look, Play};

/// The game's chat box takes no more characters, and completing more could hold up a tick.
const LONGEST_COMPLETED: usize = 256;

impl Game {
    /// Gives a player who has joined their desk.
    pub(crate) fn seat(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id) else { return };
        let (Ok(name), standing) =
            (name_of(player), self.sessions.configured_standing(player, &self.lists))
        else {
            return;
        };
        let (builder, desk) = (Builder::Player(id), Desk::new(name, standing, place_of(player)));
        let (namesake, why) =
            (Builder::Minion(desk.name.clone()), "a player of that name has joined");
        minions::dismiss(&mut self.sessions, &mut self.players, &namesake, why);
        self.sessions.desks.insert(builder.clone(), desk);
        standing::review(&mut self.sessions, &mut self.players, &self.lists, id);
        // From now on the shell knows the name, and no minion can take it.
        self.submit(&builder, Sender::Player(id), None);
    }

    /// Runs a line as it was typed: a player's has all its slashes.
    pub(crate) fn command(&mut self, sender: Sender, line: &str) {
        self.obey(sender, parse(line, self.editor.world().version()));
    }

    /// Runs a builder command in its sender's session, and answers when it is done.
    pub(crate) fn obey(&mut self, sender: Sender, parsed: Result<Invocation, CommandError>) {
        let builder = match sender {
            Sender::Player(id) => Builder::Player(id),
            Sender::Console | Sender::Rcon(_) => Builder::console(),
        };
        match parsed {
            Ok(invocation) => self.submit(&builder, sender, Some(invocation)),
            Err(error) => self.players.tell_error(&sender, &error),
        }
    }

    /// Handles a click if the item in the main hand is bound, and says whether it did.
    pub(crate) fn click_with_wand(&mut self, id: PlayerId, play: &Play) -> bool {
        let builder = Builder::Player(id);
        let clicker = self.players.get_mut(&id).zip(self.sessions.desks.get_mut(&builder));
        let Some(click) = clicker.and_then(|(player, desk)| wands::click(player, desk, play))
        else {
            return false;
        };
        click.sequence.inspect(|&sequence| self.pass_over(id, &click.cells, sequence));
        if click.invocation.is_some() {
            self.submit(&builder, Sender::Player(id), click.invocation);
        }
        // Others still see the arm swing.
        click.sequence.is_some()
    }

    /// Answers a client's request to complete a command.
    pub(crate) fn suggest(&mut self, id: PlayerId, question: i32, line: &str) {
        let Some((desk, player)) = self.sessions.of(id).zip(self.players.get(&id)) else { return };
        if line.chars().count() > LONGEST_COMPLETED {
            return;
        }
        let shared = sandboxes::shared_with(&self.sessions, player);
        let names = Names {
            selections: desk.queue.snapshot().selections.clone(),
            zones: self.editor.zones().all().keys().cloned().collect(),
            sandboxes: shared.map(|it| it.0.clone()).collect(),
            players: self.players.values().map(|it| it.profile.name.to_string()).collect(),
        };
        let version = self.editor.world().version();
        let found = complete_for(&desk.standing, line, version, &names, &self.venue.current());
        let Some(player) = self.players.get_mut(&id) else { return };
        player.packets.suggestions(question, line, found.start, &found.candidates);
    }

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
                return self.players.tell(&sender, Tone::Error, text);
            }
            desk.place = place_of(player);
            body = Some(wands::body_of(player));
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
            self.players.tell(&job.reply_to, Tone::Error, &text);
        }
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
            moulds::record_move(&self.sessions, &mut self.players, id, None);
        }
        self.advance(builder);
    }

    /// Acts on what a command did, and answers its sender.
    fn conclude(&mut self, builder: &Builder, outcome: CommandOutcome<Sender>) {
        let CommandOutcome { reply_to: sender, reply, request, moved } = outcome;
        let reply = match reply {
            Ok(reply) => reply,
            Err(error) => return self.players.tell_error(&sender, &error),
        };
        if let Some([from, to]) = moved {
            self.follow(builder, &from, to);
        }
        if let Some(request) = request
            && let Err(error) = self.carry_out(builder, &sender, request)
        {
            return self.players.tell_error(&sender, &error);
        }
        if !reply.message.is_empty() {
            self.players.tell(&sender, Tone::Plain, &reply.message);
        }
        reply
            .warnings
            .iter()
            .for_each(|warning| self.players.tell(&sender, Tone::Warning, warning));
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
