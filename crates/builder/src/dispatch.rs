//! Runs a parsed command, after checking that it may run.

use chunkwright_edit::{Editor, Error as EditError, isolated};
use chunkwright_world::Progress;

use crate::access::way_round_zones;
use crate::context::{CommandInfo, Context};
use crate::error::{CommandError, Result};
use crate::kept_bindings::BindingCommand;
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
        let binding = self
            .body
            .as_ref()
            .map(|body| (self.bindings.clone(), BindingCommand::of(&invocation, body)));
        let (sandbox, permit) = (None, None);
        let mut context =
            Context { session: self, editor, progress, command, line, sandbox, permit };
        let result = isolated(|| context.run_where_entered(invocation));
        let mut reply = self.name_way_round(result, editor)?;
        if let Some(Err(error)) =
            binding.map(|(before, it)| self.keep_bindings(&before, it, editor))
        {
            reply.warnings.push(format!("this binding will end with your session: {error}"));
        }
        Ok(reply)
    }

    /// Adds to a refusal by the zones what the builder can do about it.
    fn name_way_round(&self, result: Result<Reply>, editor: &Editor) -> Result<Reply> {
        let way = || way_round_zones(&self.privileges, editor);
        match result {
            Ok(reply) if reply.skipped.is_some_and(|it| it.zone > 0) => Ok(way()
                .into_iter()
                .fold(reply, |reply, way| reply.and(Reply::new(format!("{way}."))))),
            Err(error) if matches!(error.downcast_ref(), Some(EditError::OutsideZones)) => {
                Err(way().into_iter().fold(error, CommandError::help))
            }
            result => result,
        }
    }
}

/// A command's line as logs show it: without a password or a private message, and not too long.
pub fn loggable(invocation: &Invocation) -> String {
    const MAX_BYTES: usize = 1024;
    let line = invocation.line().trim();
    let mut words = Vec::from_iter(line.split_whitespace());
    // It goes by the words, since one command can hold another.
    let is = |word: &str, name| word.trim_matches(['/', '"', '\'']).eq_ignore_ascii_case(name);
    let takes_password = |pair: &[&str]| {
        is(pair[0], "session") && ["start", "password", "global"].iter().any(|it| is(pair[1], it))
    };
    let is_message = invocation.command().name() == "/msg";
    match words.windows(2).position(takes_password).or(is_message.then_some(0)) {
        Some(name) if words.len() > name + 2 => {
            words.truncate(name + 2);
            format!("{} ...", words.join(" "))
        }
        _ => line[..line.floor_char_boundary(MAX_BYTES)].to_owned(),
    }
}

impl Context<'_> {
    /// Runs a command in the sandbox that the builder has entered, if it has to do with blocks.
    fn run_where_entered(&mut self, invocation: Invocation) -> Result<Reply> {
        let command = invocation.command();
        match self.session.entered.clone() {
            Some(which) if command.runs_in_sandbox() => self.run_in_sandbox(&which, invocation),
            _ if command.may_edit() && !command.name().starts_with("//sandbox") => {
                self.check_outside_sandboxes(&command.name()).and_then(|()| self.run(invocation))
            }
            _ => self.run(invocation),
        }
    }

    /// Refuses a command that changes the real world while the builder has entered a sandbox.
    pub(crate) fn check_outside_sandboxes(&self, command: &str) -> Result<()> {
        let Some(which) = &self.session.entered else { return Ok(()) };
        let message = format!("`{command}` would change the real world, and you are in {which}");
        Err(CommandError::new(message).help("`//sandbox exit` leaves it"))
    }

    /// Runs a command, which may be nested in another. Every command passes through here, so this
    /// is where permissions are enforced.
    pub(crate) fn run(&mut self, invocation: Invocation) -> Result<Reply> {
        invocation.command().check_access(&self.session.privileges)?;
        if self.sandbox.is_some() && !invocation.command().runs_in_sandbox() {
            let name = invocation.command().name();
            return Err(CommandError::new(format!("`{name}` does not run in a sandbox")).help(
                "a sandbox takes the commands that change or read blocks, and `//undo` and `//redo`",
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
