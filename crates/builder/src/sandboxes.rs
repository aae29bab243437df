//! A builder's sandboxes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use chunkwright_edit::Sandbox;

use crate::error::{CommandError, Result};
use crate::name::Name;

/// The sandboxes that a session may edit.
#[derive(Clone, Debug, Default)]
pub struct Sandboxes {
    /// The one that nobody else sees.
    pub private: Sandbox,
    /// Those that others can be invited to.
    pub shared: BTreeMap<Name, Sandbox>,
    /// The one that shows the preview of a rollback. It is never kept.
    pub preview: Sandbox,
    /// Those of other builders who let their guests edit.
    pub hosted: BTreeMap<Name, HostedSandbox>,
    /// The names of all the server's shared sandboxes, when the command was given.
    pub names_in_use: BTreeSet<Name>,
}

/// A sandbox that a builder may edit as a guest.
#[derive(Clone, Debug)]
pub struct HostedSandbox {
    /// Its contents.
    pub sandbox: Sandbox,
    /// The name or UUID of its owner, whose zones hold in it. `None` if the owner bypasses them.
    pub host: Option<Name>,
}

/// One of a builder's sandboxes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SandboxId {
    /// The one that nobody else sees.
    Private,
    /// A shared one, be it the builder's own or another's.
    Shared(Name),
    /// The one for the preview of a rollback.
    Preview,
}

impl Sandboxes {
    /// A [fork](Sandbox::fork) of each of the builder's own.
    pub(crate) fn fork(&self) -> Self {
        let shared = self.shared.iter().map(|(name, sandbox)| (name.clone(), sandbox.fork()));
        let (private, preview) = (self.private.fork(), self.preview.fork());
        Self { private, shared: shared.collect(), preview, ..Self::default() }
    }

    /// The error for an unknown sandbox name.
    pub fn unknown(&self, name: &Name) -> CommandError {
        CommandError::new(format!("you own no sandbox `{name}`"))
            .suggest(name.as_str(), self.shared.keys().map(Name::as_str))
            .help("`//sandbox create` makes one, and `//sandbox resume` brings one back")
    }

    /// A sandbox that the builder may edit.
    pub fn get(&self, which: &SandboxId) -> Result<Sandbox> {
        self.hosted(which).map_or_else(|| self.own(which), |it| Ok(it.sandbox.clone()))
    }

    /// A sandbox that the builder may edit as a guest.
    pub fn hosted(&self, which: &SandboxId) -> Option<&HostedSandbox> {
        self.hosted.get(which.name()?)
    }

    /// The builder's own that are kept as drafts, each with its name if it is shared.
    pub(crate) fn kept(&self) -> impl Iterator<Item = (Option<&Name>, &Sandbox)> {
        self.shared.iter().map(|(name, it)| (Some(name), it)).chain([(None, &self.private)])
    }

    /// Whether a draft is that of one of these, and so not one to be resumed.
    pub fn is_kept_in(&self, draft: &Path) -> bool {
        self.kept().any(|(_, sandbox)| sandbox.draft().as_deref() == Some(draft))
    }

    pub(crate) fn own(&self, which: &SandboxId) -> Result<Sandbox> {
        match which {
            SandboxId::Private => Ok(self.private.clone()),
            SandboxId::Preview => Ok(self.preview.clone()),
            SandboxId::Shared(name) => {
                self.shared.get(name).cloned().ok_or_else(|| self.unknown(name))
            }
        }
    }
}

impl SandboxId {
    /// Its name, which only a shared one has.
    pub(crate) fn name(&self) -> Option<&Name> {
        match self {
            Self::Private | Self::Preview => None,
            Self::Shared(name) => Some(name),
        }
    }
}

impl fmt::Display for SandboxId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Private => f.write_str("your sandbox"),
            Self::Preview => f.write_str("your preview"),
            Self::Shared(name) => write!(f, "the sandbox {name}"),
        }
    }
}
