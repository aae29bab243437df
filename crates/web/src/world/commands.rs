//! The ways to run a command. All of them block, and a command that fails is an answer too.

use super::{OpenWorld, Preview, Stamps};
use crate::Result;
use crate::api::{Answer, ReplyJson};
use crate::jobs::{Job, Jobs};
use chunkwright_builder::{
    CommandError, CommandJob, CommandRunner, ErrorKind, Invocation, Reply, failure_json,
};
use chunkwright_edit::Editor;
use chunkwright_world::{Access, Progress};
use std::sync::{Arc, mpsc};

/// When a command is previewed in place of being run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PreviewPolicy {
    Never,
    /// If it would delete entities, or delete or replace whole chunks.
    Deletions,
    /// If it would change the world.
    Edits,
}

/// One command on its way through the open world. It has its turn for as long as it exists.
struct CommandRun<'a> {
    world: &'a OpenWorld,
    job: Job<'a>,
    line: &'a str,
}

/// Runs a command on the session, or opens a preview of it. A command from the page closes any
/// earlier preview, which it may have outdated.
pub(crate) fn submit(world: &OpenWorld, jobs: &Jobs, line: &str, policy: PreviewPolicy) -> Answer {
    let run = CommandRun { world, job: jobs.start(line), line };
    if policy != PreviewPolicy::Never {
        world.close_preview(|_| true);
    }
    run.answer(run.submit(policy))
}

/// Runs the command of a preview. If the world or the session has changed since the preview was
/// made, this only makes it again.
pub(crate) fn apply(world: &OpenWorld, jobs: &Jobs, id: u64) -> Result<Answer> {
    let line = &world.preview(id)?.state.command.clone();
    let run = CommandRun { world, job: jobs.start(line), line };
    // Another tab may have applied it while this request waited for its turn.
    let preview = world.preview(id)?;
    Ok(run.answer(run.apply(&preview)))
}

/// Runs a command as a dry run on a fork of the session, for its reply alone. It waits for no job.
pub(crate) fn query(world: &OpenWorld, line: &str, progress: &Progress) -> ReplyJson {
    let run = || {
        let invocation = parse(world, line)?;
        let editor = match invocation.command().may_write() {
            true => Arc::new(open_editor(world, Access::Read)?),
            false => world.snapshot().editor.clone(),
        };
        world.session().run(invocation, &editor, progress)
    };
    json_of(&run(), line)
}

impl CommandRun<'_> {
    fn submit(&self, policy: PreviewPolicy) -> Result<Answer> {
        self.world.refresh();
        let invocation = parse(self.world, self.line)?;
        let command = invocation.command();
        if policy != PreviewPolicy::Never && command.may_edit() {
            // Only a dry run can tell whether a command deletes anything.
            let preview = self.dry_run()?;
            if preview.is_deletion || preview.has_effect && policy == PreviewPolicy::Edits {
                return Ok(self.show(preview));
            }
        }
        let editor = match command.may_write() {
            true => Arc::new(self.lock()?),
            false => self.world.snapshot().editor.clone(),
        };
        self.execute(invocation, editor)
    }

    fn apply(&self, preview: &Preview) -> Result<Answer> {
        let editor = self.lock()?;
        let is_current = Stamps::read(editor.world().folder()) == preview.base.stamps
            && self.world.current.lock().session_revision == preview.session_revision;
        if is_current {
            let answer = self.execute(parse(self.world, self.line)?, Arc::new(editor))?;
            self.world.close_preview(|_| true);
            return Ok(answer);
        }
        drop(editor);
        self.world.close_preview(|_| true);
        self.world.refresh();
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
        let session = (world.session(), world.current.lock().session_revision);
        let files = (world.snapshot(), open_editor(world, Access::Read)?);
        let progress = self.job.report(Progress::default());
        Preview::run(world.revision.advance(), parse(world, self.line)?, session, files, &progress)
    }

    fn show(&self, preview: Preview) -> Answer {
        let reply = preview.reply();
        self.world.current.lock().preview = Some(Arc::new(preview));
        Answer { reply, is_preview: true }
    }

    /// Runs the command on the real session. An edit is on disk, and unlocked, when this returns.
    fn execute(&self, invocation: Invocation, editor: Arc<Editor>) -> Result<Answer> {
        let (world, may_write) = (self.world, invocation.command().may_write());
        let fork = world.session();
        let (place, privileges) = (fork.place().clone(), fork.privileges().clone());
        let dimension = place.dimension.clone();
        let mut queue = world.queue.lock();
        queue.push(CommandJob { reply_to: (), invocation: Some(invocation), place, body: None });
        let (sender, receiver) = mpsc::channel();
        queue.start_next(
            &CommandRunner::on_all_cores(editor.clone()),
            privileges,
            // The queue has no session before the first command, and after one has crashed.
            |session, _| Ok(session.unwrap_or(fork)),
            move |finished| drop(sender.send(finished)),
        );
        queue.running().inspect(|running| drop(self.job.report(running.progress.clone())));
        let mut reply = queue.finish(receiver.recv()?).reply;
        reply.iter_mut().for_each(|reply| reply.warnings.extend(editor.take_notices()));

        let session = queue.session().map_or_else(|| world.session(), |session| session.fork());
        let height = editor.world().height(&session.place().dimension);
        drop(editor);
        if may_write {
            world.refresh();
        }
        // Apply would make it anew in the other dimension, where nobody has meant it.
        world.close_preview(|_| session.place().dimension != dimension);
        let mut current = world.current.lock();
        current.height = height.unwrap_or(current.height);
        (current.session, current.session_revision) = (session, world.revision.advance());
        Ok(Answer { reply: reply?.json(), is_preview: false })
    }

    /// Turns an error into an answer, and enters all but a preview in the log.
    fn answer(&self, result: Result<Answer>) -> Answer {
        let answer = result.unwrap_or_else(|error| Answer {
            reply: json_of(&Err(error), self.line),
            is_preview: false,
        });
        if !answer.is_preview {
            let mut current = self.world.current.lock();
            current.log.push(self.world.revision.advance(), self.line, &answer.reply);
        }
        answer
    }
}

fn parse(world: &OpenWorld, line: &str) -> Result<Invocation> {
    world.options.registry.parse(line, world.snapshot().world().version())
}

fn open_editor(world: &OpenWorld, access: Access) -> Result<Editor> {
    (world.options.open_editor)(world.snapshot().world().folder().root(), access)
}

fn json_of(result: &Result<Reply>, line: &str) -> ReplyJson {
    result.as_ref().map_or_else(|error| failure_json(error, Some((1, line))), Reply::json)
}
