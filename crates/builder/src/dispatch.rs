//! Runs a parsed command, after checking that it may run.

use chunkwright_edit::{Editor, isolated};
use chunkwright_world::Progress;

use crate::context::{CommandInfo, Context};
use crate::error::{CommandError, Result};
use crate::language::{Command, Invocation};
use crate::reply::Reply;
use crate::session::Session;

impl Session {
    /// Runs a command, and blocks until it is done. An edit is on disk once [`Editor::save`] has
    /// returned.
    ///
    /// Any thread may call this, also a rayon worker, because the command runs [`isolated`]. Other
    /// sessions may run commands on the same editor at the same time. To cancel it from another
    /// thread, use a clone of `progress`.
    pub fn run(
        &mut self,
        invocation: Invocation,
        editor: &Editor,
        progress: &Progress,
    ) -> Result<Reply> {
        let (command, line) = (invocation.command().info(), &invocation.line().to_owned());
        let mut context = Context { session: self, editor, progress, command, line, sandbox: None };
        isolated(|| context.run(invocation))
    }
}

impl Context<'_> {
    /// Runs a command, which may be nested in another. Every command passes through here, so this
    /// is where permissions are enforced.
    pub(crate) fn run(&mut self, invocation: Invocation) -> Result<Reply> {
        invocation.command().check_access(&self.session.privileges)?;
        if self.sandbox.is_some() && !invocation.command().runs_in_sandbox() {
            let name = invocation.command().name();
            return Err(CommandError::new(format!("`{name}` does not run in a sandbox")).help(
                "a sandbox takes the commands that change or read blocks. It has no history, but \
                 `//sandbox clear` empties it",
            ));
        }
        if !invocation.command().runs_atomically() && self.editor.is_atomic() {
            let name = invocation.command().name();
            return Err(CommandError::new(format!("`{name}` cannot be part of an atomic run"))
                .help("a failure could not take it back; run it before or after"));
        }
        self.command = invocation.command().info();
        self.with_namespace_warnings(|cx| invocation.run(cx))
    }
}

impl Command {
    fn info(&self) -> CommandInfo {
        CommandInfo { name: self.name(), edits: self.edits() }
    }
}
