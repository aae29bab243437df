//! A builder's sandboxes.

use std::collections::BTreeMap;
use std::fmt;

use chunkwright_edit::Sandbox;

use crate::error::{CommandError, Result};
use crate::name::Name;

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
pub(crate) enum SandboxId {
    Private,
    Shared(Name),
}

impl Sandboxes {
    /// A [fork](Sandbox::fork) of each.
    pub(crate) fn fork(&self) -> Self {
        let shared = self.shared.iter().map(|(name, sandbox)| (name.clone(), sandbox.fork()));
        Self { private: self.private.fork(), shared: shared.collect() }
    }

    /// The error for an unknown sandbox name.
    pub fn unknown(&self, name: &Name) -> CommandError {
        CommandError::new(format!("you own no sandbox `{name}`"))
            .suggest(name.as_str(), self.shared.keys().map(Name::as_str))
            .help("`//sandbox create` makes one")
    }

    pub(crate) fn get(&self, which: &SandboxId) -> Result<Sandbox> {
        match which {
            SandboxId::Private => Ok(self.private.clone()),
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
            Self::Private => None,
            Self::Shared(name) => Some(name),
        }
    }
}

impl fmt::Display for SandboxId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Private => f.write_str("your sandbox"),
            Self::Shared(name) => write!(f, "the sandbox {name}"),
        }
    }
}
