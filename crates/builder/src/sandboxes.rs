//! Running commands in a builder's sandboxes.

use std::collections::BTreeMap;
use std::fmt;

use chunkwright_edit::Sandbox;

use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::leftovers::is_missed;
use crate::{Invocation, Name, Reply};

/// The sandboxes that a session owns.
#[derive(Clone, Debug, Default)]
pub struct Sandboxes {
    /// The one that nobody else sees.
    pub private: Sandbox,
    /// Those that others can be invited to.
    pub shared: BTreeMap<Name, Sandbox>,
}

/// One of a builder's sandboxes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Which {
    Private,
    Shared(Name),
}

impl Sandboxes {
    /// The error for a name that none of them has.
    pub fn unknown(&self, name: &Name) -> CommandError {
        CommandError::new(format!("you own no sandbox `{name}`"))
            .suggest(name.as_str(), self.shared.keys().map(Name::as_str))
            .help("`//sandbox create` makes one")
    }

    fn get(&self, which: &Which) -> Result<Sandbox> {
        match which {
            Which::Private => Ok(self.private.clone()),
            Which::Shared(name) => self.shared.get(name).cloned().ok_or_else(|| self.unknown(name)),
        }
    }
}

impl Context<'_> {
    /// Runs a command that sees the world through a sandbox, and whose edits go there.
    pub(crate) fn run_in_sandbox(
        &mut self,
        which: &Which,
        invocation: Invocation,
    ) -> Result<Reply> {
        let all = &self.session.sandboxes;
        let sandbox = all.get(which)?;
        let others = all.shared.values().chain([&all.private]).filter(|it| **it != sandbox);
        let editor = &self.editor.in_sandbox(&sandbox, others.map(Sandbox::size).sum());
        let Self { progress, command, line, .. } = *self;
        let (session, sandbox) = (&mut *self.session, Some(which));
        let reply =
            Context { session, editor, progress, command, line, sandbox }.run(invocation)?;
        Ok(Reply { needs_save: false, ..reply.after(format!("In {which}:")) })
    }

    pub(crate) fn clear_sandbox(&mut self, which: &Which) -> Result<Reply> {
        self.editor.clear_sandbox(&self.session.sandboxes.get(which)?, self.progress)?;
        Ok(Reply::new(format!("Cleared {which}.")))
    }

    /// Makes a sandbox real, and empties it once all its blocks are on disk.
    pub(crate) fn commit_sandbox(&mut self, which: &Which) -> Result<Reply> {
        let sandbox = self.session.sandboxes.get(which)?;
        // The mask has had its say when the sandbox was filled.
        let mask = self.session.restrictions.mask.take();
        let (editor, mut is_rest_kept) = (self.editor, true);
        let commit = || {
            self.transact(
                |_, edit| Ok(edit.apply_sandbox(&sandbox)?),
                |cx, edit, remains| is_rest_kept = cx.attach_leftover(edit, remains, None),
            )
        };
        let made = editor.durably(commit, |_| true);
        self.session.restrictions.mask = mask;
        let mut outcome = made?;
        let news = match sandbox.is_empty() {
            true => format!("There is nothing in {which}."),
            false => format!("Committed {which}."),
        };
        if is_missed(outcome.skipped) || !is_rest_kept {
            outcome.warnings.push(format!("{which} stays as it is, since a part was left out"));
        } else {
            // The edit is made, so this is past cancelling.
            self.editor.clear_sandbox(&sandbox, &Default::default())?;
        }
        Ok(Reply::from(outcome).after(news))
    }
}

impl fmt::Display for Which {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Private => f.write_str("your sandbox"),
            Self::Shared(name) => write!(f, "the sandbox {name}"),
        }
    }
}
