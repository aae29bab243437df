//! Runs commands in order, and reports none as done before it is on disk.

use std::path::Path;

use chunkwright::__program::commands::registry;
use chunkwright_builder::{CommandError, ErrorKind, Invocation, Reply, Session};
use chunkwright_edit::Editor;

use crate::monitor;
use crate::output::{Failure, Line, Output};

/// A session and the world that it edits.
#[derive(Debug)]
pub(crate) struct Runner {
    pub editor: Editor,
    pub session: Session,
}

/// What a run of commands has changed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    /// The commands that made an entry in the history.
    pub edits: usize,
    /// The sum of the blocks that each changed.
    pub blocks: u64,
}

/// The command that the argument at `index` is a word of, if it was typed without quotes.
fn rejoined(lines: &[Line], index: usize) -> Option<String> {
    let has_slash = |line: &Line| line.text.starts_with('/');
    let start = lines[..=index].iter().rposition(has_slash).unwrap_or(0);
    let words = lines[start..].chunk_by(|_, next| !has_slash(next)).next()?;
    let is_word = |line: &Line| line.script.is_none() && !line.text.contains(' ');
    let text = Vec::from_iter(words.iter().map(|line| &*line.text));
    words.iter().all(is_word).then(|| text.join(" "))
}

/// Whether an argument looks like the name of a script, not like a command.
fn is_script_name(Line { text, script, .. }: &Line) -> bool {
    let has_extension = !text.contains(' ') && text.to_ascii_lowercase().ends_with(".txt");
    script.is_none() && (has_extension || Path::new(text).is_file())
}

/// Whether a save has failed, which also takes back all edits since the previous save.
fn is_failed_save(error: &CommandError) -> bool {
    use chunkwright_edit::Error::{NotRolledBack, RolledBack};
    matches!(error.downcast_ref(), Some(RolledBack(_) | NotRolledBack { .. }))
}

/// Runs one command, with a progress bar. Ctrl-C cancels it.
fn execute(
    session: &mut Session,
    editor: &Editor,
    command: Invocation,
) -> Result<Reply, CommandError> {
    if monitor::is_interrupted() {
        let error = CommandError::new("cancelled by Ctrl-C before this command");
        return Err(error.of_kind(ErrorKind::Cancelled));
    }
    monitor::watch(|progress| session.run(command, editor, progress))
}

/// Tells that an atomic run has been taken back because of this error.
fn with_rollback_note(mut error: CommandError) -> CommandError {
    const NOTE: &str = "the run is atomic, so all of its edits were taken back";
    error.help = Some(error.help.map_or(NOTE.into(), |help| format!("{help}\n{NOTE}")));
    error
}

impl Runner {
    /// Checks the syntax of all lines, then runs them up to the first that fails.
    pub(crate) fn run(&mut self, lines: &[Line], output: &mut Output) -> Result<Totals, Failure> {
        // Syncing is the slowest part of a small edit, so edits share a save.
        let mut unsaved = Vec::new();
        let mut totals = Totals::default();
        for (line, invocation) in lines.iter().zip(self.parse(lines)?) {
            match execute(&mut self.session, &self.editor, invocation) {
                Ok(reply) if !reply.needs_save && unsaved.is_empty() => output.reply(reply),
                Ok(reply) => {
                    totals.edits += usize::from(reply.entry.is_some());
                    totals.blocks += reply.changed.unwrap_or(0);
                    unsaved.push((line, reply));
                }
                Err(error) if is_failed_save(&error) => {
                    let first = unsaved.first().map_or(line, |&(first, _)| first);
                    return Err(Failure::of(first, error));
                }
                Err(mut error) => {
                    if monitor::is_interrupted() {
                        error.help.get_or_insert("this command changed nothing".into());
                    }
                    self.save(unsaved, output)?;
                    return Err(Failure::of(line, error));
                }
            }
            if self.editor.wants_save() {
                self.save(std::mem::take(&mut unsaved), output)?;
            }
        }
        self.save(unsaved, output)?;
        Ok(totals)
    }

    /// Runs all lines as one entry of the history. Their replies are printed once that is on disk.
    /// After a failure nothing has changed, and no reply is printed.
    pub(crate) fn run_atomically(
        &mut self,
        lines: &[Line],
        output: &mut Output,
    ) -> Result<(), Failure> {
        let invocations = self.parse(lines)?;
        let run = self.editor.begin_atomic()?;
        let mut replies = Vec::new();
        for (line, invocation) in lines.iter().zip(invocations) {
            let reply = execute(&mut self.session, &self.editor, invocation).and_then(|reply| {
                // During an atomic run a save only frees memory.
                if self.editor.wants_save() {
                    self.editor.save()?;
                }
                Ok(reply)
            });
            replies.push(reply.map_err(|error| Failure::of(line, with_rollback_note(error)))?);
        }
        let entry = monitor::watch(|progress| run.commit(progress)).map_err(|error| {
            let error = CommandError::from(error);
            // The error of a failed save says by itself whether it was rolled back.
            if is_failed_save(&error) { error } else { with_rollback_note(error) }
        })?;
        output.warn(self.editor.take_notices());
        for reply in replies {
            // Edits that cancel each other out leave no entry.
            output.reply(Reply { entry: reply.entry.filter(|_| entry.is_some()), ..reply });
        }
        Ok(())
    }

    fn parse(&self, lines: &[Line]) -> Result<Vec<Invocation>, Failure> {
        let version = self.editor.world().version();
        let parsed = lines.iter().enumerate().map(|(index, line)| {
            registry().parse(&line.text, version).map_err(|mut error| {
                if let Some(whole) =
                    rejoined(lines, index).filter(|it| registry().parse(it, version).is_ok())
                {
                    error.help = Some(format!("each command is one argument: write \"{whole}\""));
                } else if is_script_name(line) {
                    error.help = Some(format!("to run a script, write `-f \"{}\"`", line.text));
                }
                Failure::of(line, error)
            })
        });
        parsed.collect()
    }

    /// A save that fails takes back all that it covers, so the first of those commands has failed.
    fn save(&self, unsaved: Vec<(&Line, Reply)>, output: &mut Output) -> Result<(), Failure> {
        let saved = self.editor.save();
        output.warn(self.editor.take_notices());
        if let Err(error) = saved {
            return Err(match unsaved.first() {
                Some((line, _)) => Failure::of(line, error.into()),
                None => error.into(),
            });
        }
        for (_, reply) in unsaved {
            output.reply(reply);
        }
        Ok(())
    }
}
