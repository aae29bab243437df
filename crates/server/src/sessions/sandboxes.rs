//! Who owns which sandboxes, and who sees them.
//!
//! A sandbox ends with its owner's session, and what it held stays as a draft. What each player
//! sees is recomputed in each tick, so nobody has to be notified when one ends.

use super::drafts::DraftWriter;
use super::{BuilderId, BuilderState, Sessions};
use crate::building::BUILD;
use crate::player::Player;
use crate::players::Players;
use crate::streaming::ChunkStreamer;
use chunkwright_builder::{HostedSandbox, Name, SandboxId, Sandboxes};
use chunkwright_edit::Sandbox;
use chunkwright_protocol::{GameMode, Profile};
use std::collections::BTreeMap;

/// The sandboxes of one session. Dropping them saves their drafts.
#[derive(Debug)]
pub(super) struct OwnedSandboxes {
    pub(super) private: Sandbox,
    pub(super) shared: BTreeMap<Name, Shared>,
    preview: Sandbox,
    owner: Name,
    writer: DraftWriter,
}

#[derive(Debug, Default)]
pub(super) struct Shared {
    pub(super) sandbox: Sandbox,
    /// An invitation stays valid when its guest disconnects.
    pub(super) guests: Vec<Profile>,
    pub(super) is_breakable: bool,
    pub(super) is_editable: bool,
}

/// Where a player's clicks go.
#[derive(Clone, Debug)]
pub(crate) enum Workspace {
    World,
    /// A sandbox of the player's.
    Own(Sandbox),
    Hosted(HostedSandbox),
    /// A sandbox that has ended, or that the player may no longer edit.
    Lost,
}

impl OwnedSandboxes {
    pub(super) fn new(owner: Name, writer: DraftWriter) -> Self {
        let (private, shared, preview) = Default::default();
        Self { private, shared, preview, owner, writer }
    }

    /// Handles to the sandboxes, for the session's commands.
    pub(super) fn handles(&self) -> Sandboxes {
        let shared = self.shared.iter().map(|(name, it)| (name.clone(), it.sandbox.clone()));
        let (private, preview) = (self.private.clone(), self.preview.clone());
        Sandboxes { private, shared: shared.collect(), preview, ..Sandboxes::default() }
    }

    /// Brings their drafts up to date, in the background.
    pub(super) fn save(&self) {
        self.writer.save(self.handles(), self.owner.clone());
    }

    /// Ends them all.
    pub(super) fn end(&mut self) {
        *self = Self::new(self.owner.clone(), self.writer.clone());
    }
}

impl Drop for OwnedSandboxes {
    fn drop(&mut self) {
        self.save();
    }
}

impl Shared {
    pub(super) fn has_guest(&self, player: &Player) -> bool {
        self.guests.iter().any(|guest| guest.uuid == player.profile.uuid)
    }
}

/// Shows each player the sandboxes that they own or are invited to, with their private one and then
/// their preview on top.
pub(crate) fn show(sessions: &Sessions, players: &mut Players, streamer: &mut ChunkStreamer) {
    for id in players.ids() {
        let player = &players[&id];
        let shared = shared_with(sessions, player).map(|(_, shared)| &shared.sandbox);
        let own = sessions.of(id).map(|it| [&it.sandboxes.private, &it.sandboxes.preview]);
        let sandboxes = shared.chain(own.into_iter().flatten()).cloned().collect();
        // In adventure mode a client does not even try to break a block.
        let mode = match breakable_by(sessions, player).next() {
            Some(_) => GameMode::Survival,
            None => GameMode::Adventure,
        };
        let Some(player) = players.get_mut(&id) else { continue };
        streamer.set_sandboxes(player, sandboxes);
        if player.is_visitor && player.mode != mode {
            player.mode = mode;
            players.show_mode(id);
        }
    }
}

/// The sandboxes of others that a player may edit as a guest.
pub(super) fn hosted_for(sessions: &Sessions, player: &Player) -> BTreeMap<Name, HostedSandbox> {
    let may_edit =
        |it: &Shared| it.is_editable && it.has_guest(player) && player.permissions.allows(BUILD);
    let hosted = all_shared(sessions)
        .filter(|(owner, .., it)| **owner != BuilderId::Player(player.id) && may_edit(it));
    let hosted = hosted.map(|(_, owner, name, it)| {
        let host = (!owner.bypasses_zones()).then(|| owner.name.clone());
        (name.clone(), HostedSandbox { sandbox: it.sandbox.clone(), host })
    });
    hosted.collect()
}

/// The world, or the sandbox that a player has entered.
pub(crate) fn workspace_of(sessions: &Sessions, player: &Player) -> Workspace {
    let entered =
        sessions.of(player.id).and_then(|it| Some((it, it.queue.snapshot().entered.as_ref()?)));
    let Some((state, which)) = entered else { return Workspace::World };
    let hosted = || match which {
        SandboxId::Shared(name) => hosted_for(sessions, player).remove(name),
        _ => None,
    };
    let own = state.sandboxes.handles().get(which).ok().map(Workspace::Own);
    own.or_else(|| hosted().map(Workspace::Hosted)).unwrap_or(Workspace::Lost)
}

/// The sandboxes whose blocks a player may break.
pub(crate) fn breakable_by<'a>(
    sessions: &'a Sessions,
    player: &Player,
) -> impl Iterator<Item = &'a Sandbox> {
    shared_with(sessions, player).filter(|(_, it)| it.is_breakable).map(|(_, it)| &it.sandbox)
}

/// Every shared sandbox, with its owner and its name.
pub(super) fn all_shared(
    sessions: &Sessions,
) -> impl Iterator<Item = (&BuilderId, &BuilderState, &Name, &Shared)> {
    sessions.builders.iter().flat_map(|(owner, state)| {
        state.sandboxes.shared.iter().map(move |(name, shared)| (owner, state, name, shared))
    })
}

/// The shared sandboxes that a player owns or is invited to.
pub(super) fn shared_with<'a>(
    sessions: &'a Sessions,
    player: &Player,
) -> impl Iterator<Item = (&'a Name, &'a Shared)> {
    let seen = all_shared(sessions).filter(|(owner, .., shared)| {
        **owner == BuilderId::Player(player.id) || shared.has_guest(player)
    });
    seen.map(|(.., name, shared)| (name, shared))
}
