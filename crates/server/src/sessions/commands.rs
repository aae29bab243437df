//! Queueing, starting and completing commands.

use super::builder_state::BuilderState;
use super::wands::WandClick;
use super::{
    BuilderId, Sessions, minions, name_of, place_of, privileges, sandboxes, uuid_of, wands,
};
use crate::game::commands;
use crate::lists::Lists;
use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use crate::players::Players;
use crate::sender::Sender;
use chunkwright_arena::ArenaRegistry;
use chunkwright_builder::{CommandError, CommandJob, CommandOutcome, FinishedJob, Invocation};
use chunkwright_builder::{ErrorKind, Names, Place, Sandboxes, Session};
use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_protocol::Play;
use std::sync::Arc;

/// The game's chat box takes no more characters, and completing more could hold up a tick.
const LONGEST_COMPLETED: usize = 256;

/// Drives the builders' command queues. Acting on a command's outcome is left to the caller.
#[derive(Debug)]
pub(crate) struct Commands<'a> {
    pub(crate) sessions: &'a mut Sessions,
    pub(crate) players: &'a mut Players,
    pub(crate) lists: &'a Lists,
    pub(crate) arenas: &'a ArenaRegistry,
    pub(crate) editor: &'a Arc<Editor>,
    pub(crate) mailbox: &'a Mailbox,
    pub(crate) ticks: u64,
}

impl Commands<'_> {
    /// Creates the builder state of a player who has joined.
    pub(crate) fn add_player(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id) else { return };
        let (Ok(name), privileges) =
            (name_of(player), self.sessions.configured_standing(player, self.lists))
        else {
            return;
        };
        let (builder, state) = (
            BuilderId::Player(id),
            BuilderState::new(name, privileges, place_of(player), &self.sessions.drafts),
        );
        self.sessions.drafts.remind(id, state.name.clone());
        let (same_name, why) =
            (BuilderId::Minion(state.name.clone()), "a player of that name has joined");
        minions::dismiss(self.sessions, self.players, &same_name, why);
        self.sessions.builders.insert(builder.clone(), state);
        privileges::review(self.sessions, self.players, self.lists, id);
        // Opening the session records the name, so the shell knows it and no minion can take it.
        let _not_urgent = self.submit(&builder, Sender::Player(id), None);
    }

    /// Answers a client's request to complete a command.
    pub(crate) fn suggest(&mut self, id: PlayerId, question: i32, line: &str) {
        let Some((state, player)) = self.sessions.of(id).zip(self.players.get(&id)) else { return };
        if line.chars().count() > LONGEST_COMPLETED {
            return;
        }
        let shared = sandboxes::shared_with(self.sessions, player);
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

    /// Puts a command at the end of a builder's queue, or runs an urgent one at once and returns its
    /// outcome. Without an invocation, it only opens the session.
    #[must_use]
    pub(crate) fn submit(
        &mut self,
        builder: &BuilderId,
        sender: Sender,
        invocation: Option<Invocation>,
    ) -> Option<CommandOutcome<Sender>> {
        let state = self.sessions.builders.get_mut(builder)?;
        let mut body = None;
        if let BuilderId::Player(id) = builder
            && let Some(player) = self.players.get(id)
        {
            let builds = |it: &Invocation| it.command().needs_session();
            if player.is_running() && invocation.as_ref().is_some_and(builds) {
                let text = "you cannot build during a run; end it with `/parkour leave`";
                self.players.tell_error(&sender, &CommandError::new(text));
                return None;
            }
            state.place = place_of(player);
            body = Some(wands::body_of(player));
        }
        let is_urgent = invocation.as_ref().is_some_and(|it| it.command().is_urgent());
        let job = CommandJob { reply_to: sender, invocation, place: state.place.clone(), body };
        if is_urgent {
            return Some(job.run_urgent(state.privileges.clone(), self.editor));
        }
        if state.queue.waiting() < state.queue_limit() {
            state.queue.push(job);
            self.start_next(builder);
        } else {
            let (name, limit) = (&state.name, state.queue_limit());
            let text =
                format!("{limit} commands wait for {name}, which is the limit; see `//cancel`");
            let error = CommandError::new(text).of_kind(ErrorKind::Limit);
            self.players.tell_error(&job.reply_to, &error);
        }
        None
    }

    /// Starts a builder's next command, unless one is running.
    pub(crate) fn start_next(&mut self, builder: &BuilderId) {
        let sessions = &mut *self.sessions;
        let hosted = builder.player(self.players).map(|it| sandboxes::hosted_for(sessions, it));
        let names_in_use = sandboxes::all_shared(sessions).map(|it| it.2.clone()).collect();
        let Some(state) = sessions.builders.get_mut(builder) else { return };
        // A command must find the drafts as earlier sessions and commands have left them.
        let is_about_drafts =
            state.queue.next_command().is_some_and(|it| it.name().starts_with("//sandbox"));
        let drafts_written = is_about_drafts.then(|| sessions.drafts.barrier());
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
        let (arenas, sandboxes) = (
            self.arenas.clone(),
            Sandboxes {
                hosted: hosted.unwrap_or_default(),
                names_in_use,
                ..state.sandboxes.handles()
            },
        );
        let (online, registry) = (self.players.online(), sessions.registry);
        let prepare = move |session: Option<Session>, editor: &Editor| {
            let mut session = session.map_or_else(|| open(editor), Ok)?;
            session.extensions.insert(arenas);
            let _closed = drafts_written.map(|it| it.recv());
            session.extensions.insert(online);
            session.extensions.insert(registry);
            session.use_sandboxes(sandboxes);
            Ok(session)
        };
        let (mailbox, builder) = (self.mailbox.clone(), builder.clone());
        let on_finished =
            move |job| mailbox.post(move |game| commands::finish(game, &builder, job));
        if state.queue.start_next(&sessions.runner, state.privileges.clone(), prepare, on_finished)
        {
            state.started_at = self.ticks;
        }
    }

    /// Takes a builder's session back from a finished command.
    pub(crate) fn finish(
        &mut self,
        builder: &BuilderId,
        job: FinishedJob<Sender>,
    ) -> CommandOutcome<Sender> {
        match self.sessions.builders.get_mut(builder) {
            Some(state) => state.queue.finish(job),
            None => job.without_queue(),
        }
    }

    /// Moves a builder's place, and the commands that they queued at the old one.
    pub(crate) fn relocate(&mut self, builder: &BuilderId, from: &Place, to: &Place) {
        let Some(state) = self.sessions.builders.get_mut(builder) else { return };
        state.queue.relocate(from, to);
        if state.place == *from {
            state.place.clone_from(to);
        }
    }

    /// What a packet asks for, if it is a click with a bound item.
    pub(crate) fn wand_click(&mut self, id: PlayerId, play: &Play) -> Option<WandClick> {
        let state = self.sessions.builders.get_mut(&BuilderId::Player(id))?;
        wands::click(self.players.get_mut(&id)?, state, play, self.sessions.registry)
    }
}
