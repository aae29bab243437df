//! The ways to run a command. All of them block, and a command that fails has a result too.

use super::changes::ChangeFeed;
use super::{OpenWorld, Preview, Stamps};
use crate::Result;
use crate::api::ReplyJson;
use crate::jobs::{Job, Jobs};
use chunkwright_builder::{
    CommandError, CommandJob, CommandRunner, ErrorKind, Invocation, Reply, Session, failure_json,
};
use chunkwright_edit::Editor;
use chunkwright_world::{Access, Progress};
use std::sync::{Arc, mpsc};

/// When a command is previewed in place of being run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PreviewPolicy {
    Never,
    /// If it would delete entities, or delete or replace whole chunks, or if the world cannot be
    /// locked for it.
    Deletions,
    /// If it would change the world.
    Edits,
}

/// What has become of a command.
#[derive(Debug)]
pub(crate) struct CommandResult {
    pub reply: ReplyJson,
    /// Whether it has only been previewed.
    pub is_preview: bool,
}

/// One command on its way through the open world. It has its turn for as long as it exists.
struct CommandRun<'a> {
    world: &'a OpenWorld,
    job: Job<'a>,
    line: &'a str,
}

/// Runs a command on the session, or opens a preview of it. A command from the page closes any
/// earlier preview, which it may have outdated.
pub(crate) fn submit(
    world: &OpenWorld,
    jobs: &Jobs,
    line: &str,
    policy: PreviewPolicy,
) -> CommandResult {
    let run = CommandRun { world, job: jobs.start(line), line };
    if policy != PreviewPolicy::Never {
        world.close_preview(|_| true);
    }
    run.conclude(run.submit(policy))
}

/// Runs the command of a preview. If the world or the session has changed since the preview was
/// made, this only makes it again.
pub(crate) fn apply(world: &OpenWorld, jobs: &Jobs, id: u64) -> Result<CommandResult> {
    let line = &world.preview(id)?.state.command.clone();
    let run = CommandRun { world, job: jobs.start(line), line };
    // Another tab may have applied it while this request waited for its turn.
    let preview = world.preview(id)?;
    Ok(run.conclude(run.apply(&preview)))
}

/// Runs a command as a dry run on a fork of the session, for its reply alone. It waits for no job.
pub(crate) fn query(world: &OpenWorld, line: &str, progress: &Progress) -> ReplyJson {
    let run = || {
        let invocation = parse(world, line)?;
        let editor = match invocation.command().may_write() {
            true => Arc::new(open_editor(world, Access::Read)?),
            false => world.snapshot().editor.clone(),
        };
        dry_run_session(world).run(invocation, &editor, progress)
    };
    json_of(&run(), line)
}

impl CommandRun<'_> {
    fn submit(&self, policy: PreviewPolicy) -> Result<CommandResult> {
        let invocation = parse(self.world, self.line)?;
        let command = invocation.command();
        if !command.may_write() {
            self.world.refresh();
            return self.execute(invocation, self.world.snapshot().editor.share());
        }
        let policy = if command.may_edit() { policy } else { PreviewPolicy::Never };
        if policy == PreviewPolicy::Edits
            && let Some(shown) = self.show_any_effect()?
        {
            return Ok(shown);
        }
        let mut editor = match self.lock() {
            Err(error) if policy == PreviewPolicy::Deletions => {
                return self.show_any_effect()?.ok_or(error);
            }
            locked => locked?,
        };
        if policy != PreviewPolicy::Never {
            editor.refuse_deletions();
        }
        self.execute(invocation, editor)
    }

    fn apply(&self, preview: &Preview) -> Result<CommandResult> {
        let (world, editor) = (self.world, self.lock()?);
        let is_outdated = match &world.served {
            Some(served) => {
                world.refresh();
                served.has_outdated(preview, world.session())
            }
            None => Stamps::read(editor.world().folder()) != *preview.base.stamps,
        };
        if !is_outdated && world.current.lock().session_revision == preview.session_revision {
            let result = self.execute(parse(world, self.line)?, editor)?;
            world.close_preview(|_| true);
            return Ok(result);
        }
        drop(editor);
        world.close_preview(|_| true);
        let mut renewed = self.dry_run()?;
        renewed.state.is_renewed = true;
        Ok(self.show(renewed))
    }

    fn lock(&self) -> Result<Editor> {
        if self.world.options.is_read_only {
            let message = "nothing can be changed, because the editor was started with --read-only";
            return Err(CommandError::new(message).of_kind(ErrorKind::Permission));
        }
        open_editor(self.world, Access::Write)
    }

    fn dry_run(&self) -> Result<Preview> {
        let world = self.world;
        world.refresh();
        world.served.iter().for_each(|served| served.begin_preview(world.session()));
        let session_revision = world.current.lock().session_revision;
        let session = (dry_run_session(world), session_revision);
        let files = (world.snapshot(), open_editor(world, Access::Read)?);
        let progress = self.job.report(Progress::default());
        Preview::run(world.revision.advance(), parse(world, self.line)?, session, files, &progress)
    }

    /// Opens a preview, unless the command would leave the world as it is.
    fn show_any_effect(&self) -> Result<Option<CommandResult>> {
        let preview = self.dry_run()?;
        Ok(preview.has_effect.then(|| self.show(preview)))
    }

    fn show(&self, preview: Preview) -> CommandResult {
        let reply = preview.reply();
        self.world.current.lock().preview = Some(Arc::new(preview));
        CommandResult { reply, is_preview: true }
    }

    /// Runs the command on the real session. An edit is on disk, and unlocked, when this returns. A
    /// deletion that `editor` refuses is previewed.
    fn execute(&self, invocation: Invocation, mut editor: Editor) -> Result<CommandResult> {
        let (world, may_write) = (self.world, invocation.command().may_write());
        let (feed, editor) = (ChangeFeed::of(&mut editor), Arc::new(editor));
        let dimension = world.current.lock().session.place().dimension.clone();
        let (reply, session) = self.run_in_queue(invocation, &editor);
        let height = editor.world().height(&session.place().dimension);
        let (is_deletion, changed) =
            (editor.has_refused_deletion(), feed.take().unwrap_or_default());
        drop(editor);
        if !changed.is_empty() {
            world.refresh_after_edit(&changed);
        } else if may_write {
            world.refresh();
        }
        // Apply would make it anew in the other dimension, where nobody has meant it.
        world.close_preview(|_| session.place().dimension != dimension);
        {
            let mut current = world.current.lock();
            current.height = height.unwrap_or(current.height);
            (current.session, current.session_revision) = (session, world.revision.advance());
        }
        if is_deletion {
            return Ok(self.show(self.dry_run()?));
        }
        Ok(CommandResult { reply: reply?.json(), is_preview: false })
    }

    /// Gives the command's reply, and a fork of the session as the command has left it.
    fn run_in_queue(
        &self,
        invocation: Invocation,
        editor: &Arc<Editor>,
    ) -> (Result<Reply>, Session) {
        let (world, fork) = (self.world, self.world.session());
        let (place, privileges) = (fork.place().clone(), fork.privileges().clone());
        let server = world.served.as_ref().map(|served| served.server.clone());
        let runner = match server {
            Some(_) => CommandRunner::new(editor.clone()),
            None => CommandRunner::on_all_cores(editor.clone()),
        };
        let prepare = move |session: Option<Session>, _: &Editor| {
            // The queue has no session before the first command, and after one has crashed.
            let mut session = session.unwrap_or(fork);
            server.iter().for_each(|server| server.prepare(&mut session, Access::Write));
            Ok(session)
        };
        let mut queue = world.queue.lock();
        queue.push(CommandJob { reply_to: (), invocation: Some(invocation), place, body: None });
        let (sender, receiver) = mpsc::channel();
        queue.start_next(&runner, privileges, prepare, move |job| drop(sender.send(job)));
        queue.running().inspect(|running| drop(self.job.report(running.progress.clone())));
        let reply = receiver.recv().map_err(Into::into).and_then(|job| queue.finish(job).reply);
        let session = queue.session().map_or_else(|| world.session(), Session::fork);
        (reply.and_then(|reply| self.complete(reply, editor)), session)
    }

    /// Has a build server carry out the reply's request. Without one, adds the editor's notices,
    /// which a server puts in its log.
    fn complete(&self, mut reply: Reply, editor: &Editor) -> Result<Reply> {
        let Some(served) = &self.world.served else {
            reply.warnings.extend(editor.take_notices());
            return Ok(reply);
        };
        let lines = reply.request.take().map(|it| served.server.carry_out(it)).transpose()?;
        Ok(lines.into_iter().flatten().fold(reply, Reply::line))
    }

    /// Turns an error into a result, and enters all but a preview in the log.
    fn conclude(&self, result: Result<CommandResult>) -> CommandResult {
        let result = result.unwrap_or_else(|error| CommandResult {
            reply: json_of(&Err(error), self.line),
            is_preview: false,
        });
        if !result.is_preview {
            let mut current = self.world.current.lock();
            current.log.push(self.world.revision.advance(), self.line, &result.reply);
        }
        result
    }
}

fn parse(world: &OpenWorld, line: &str) -> Result<Invocation> {
    world.options.registry.parse(line, world.snapshot().world().version())
}

/// An editor for one command. [`Access::Read`] gives a dry run.
fn open_editor(world: &OpenWorld, access: Access) -> Result<Editor> {
    match (&world.served, access) {
        (Some(served), Access::Write) => Ok(served.editor.share()),
        (Some(served), Access::Read) => Ok(served.editor.dry_run()?),
        (None, _) => (world.options.open_editor)(world.snapshot().world().folder().root(), access),
    }
}

fn dry_run_session(world: &OpenWorld) -> Session {
    let mut session = world.session();
    world.served.iter().for_each(|served| served.server.prepare(&mut session, Access::Read));
    session
}

fn json_of(result: &Result<Reply>, line: &str) -> ReplyJson {
    result.as_ref().map_or_else(|error| failure_json(error, Some((1, line))), Reply::json)
}
