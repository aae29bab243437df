//! Running one command, off the game thread.

use super::desk::Task;
use crate::panics;
use crate::sender::Sender;
use chunkwright_builder::{Bindings, CommandError, Guesses, Name, Outline, Place, Reply};
use chunkwright_builder::{Recording, Request, Sandboxes, Session, Standing, Venue};
use chunkwright_edit::{Editor, isolated_on};
use chunkwright_geom::Seed;
use chunkwright_world::Progress;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// A command, with all that it needs to run.
pub(super) struct Errand {
    pub(super) task: Task,
    /// Without one, it is made from the name and, for a player, the UUID.
    pub(super) session: Option<Session>,
    pub(super) name: Name,
    pub(super) player: Option<(Name, Guesses)>,
    pub(super) standing: Standing,
    pub(super) venue: Venue,
    pub(super) sandboxes: Sandboxes,
    pub(super) progress: Progress,
}

/// What came of a command.
pub(super) struct Done {
    pub(super) sender: Sender,
    pub(super) reply: Result<Reply, CommandError>,
    pub(super) request: Option<Request>,
    /// From where and to where it moved the builder.
    pub(super) moved: Option<[Place; 2]>,
    pub(super) session: Option<Session>,
    pub(super) glance: Glance,
}

/// What the game thread must know of a session even while a command has it.
#[derive(Debug, Default)]
pub(super) struct Glance {
    pub(super) bindings: Bindings,
    pub(super) recording: Option<Recording>,
    pub(super) outline: Outline,
    pub(super) selections: Vec<Name>,
    pub(super) bypasses_zones: bool,
}

impl Errand {
    /// Runs it on a thread pool of its own, so that a huge or paced edit takes no thread from any
    /// other. An edit is on disk before `report` hears of it.
    pub(super) fn start(
        self,
        editor: Arc<Editor>,
        report: impl FnOnce(Done) + Send + 'static,
    ) -> io::Result<JoinHandle<()>> {
        thread::Builder::new().name("builder".into()).spawn(move || {
            // One core is left for the game thread.
            let threads = thread::available_parallelism().map_or(1, |it| (it.get() - 1).max(1));
            let sender = self.task.sender.clone();
            // A fault of ours must not leave the builder's queue stuck for ever.
            let done = panics::catch(|| isolated_on(threads, || self.run(&editor)))
                .unwrap_or_else(|| Err(CommandError::new("the command crashed; see the log")));
            report(done.unwrap_or_else(|error| Done::bare(sender, Err(error))));
        })
    }

    /// Runs an urgent command here and now. It needs no session of its own, nor any disk.
    pub(super) fn at_once(task: Task, standing: Standing, editor: &Editor) -> Done {
        let Task { sender, invocation, place, body } = task;
        let asked = new_session(Name::console(), &place, editor).and_then(|mut session| {
            session.situate(standing, place, body);
            invocation.map(|it| session.run(it, editor, &Progress::default())).transpose()?;
            Ok(session.take_request())
        });
        match asked {
            Ok(request) => Done { request, ..Done::bare(sender, Ok(Reply::default())) },
            Err(error) => Done::bare(sender, Err(error)),
        }
    }

    fn run(self, editor: &Editor) -> Result<Done, CommandError> {
        let Task { sender, invocation, place, body } = self.task;
        let mut session = match (self.session, self.player) {
            (Some(session), _) => session,
            (None, None) => new_session(self.name, &place, editor)?,
            (None, Some((uuid, guesses))) => {
                new_session(self.name, &place, editor)?.of_player(&uuid, editor.world(), guesses)?
            }
        };
        session.situate(self.standing, place.clone(), body);
        session.venue = self.venue;
        session.use_sandboxes(self.sandboxes);
        let reply = invocation.map_or(Ok(Reply::default()), |invocation| {
            editor.durably(|| session.run(invocation, editor, &self.progress), |it| it.needs_save)
        });
        let glance = Glance {
            bindings: session.bindings().clone(),
            recording: session.recording().cloned(),
            outline: session.outline(),
            selections: session.selection_names().cloned().collect(),
            bypasses_zones: session.bypasses_zones(),
        };
        let moved = (*session.place() != place).then(|| [place, session.place().clone()]);
        let request = session.take_request();
        Ok(Done { sender, reply, request, moved, session: Some(session), glance })
    }
}

impl Done {
    /// An answer without a session.
    pub(super) fn bare(sender: Sender, reply: Result<Reply, CommandError>) -> Self {
        Self { sender, reply, request: None, moved: None, session: None, glance: Glance::default() }
    }
}

fn new_session(name: Name, place: &Place, editor: &Editor) -> Result<Session, CommandError> {
    let seed = Seed::random();
    Session::new(name, editor.world(), place.dimension.clone(), seed)
}
