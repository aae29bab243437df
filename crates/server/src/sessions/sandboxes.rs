//! Who owns which sandboxes, and who sees them.
//!
//! The owner's session owns a sandbox, so it ends with that session. What each player sees is
//! recomputed in each tick, so nobody has to be notified when one ends.

use super::builder_state::BuilderState;
use super::{BuilderId, Sessions};
use crate::lists::Entry;
use crate::player::Player;
use crate::players::Players;
use crate::sender::{Sender, Tone};
use crate::streaming::ChunkStreamer;
use chunkwright_builder::{CommandError, ErrorKind, Name, Reply, Row, Sandboxes, Sharing, counted};
use chunkwright_edit::Sandbox;
use chunkwright_protocol::{GameMode, Profile};
use std::collections::BTreeMap;

/// How many shared sandboxes a builder may have at once.
const MAX_SHARED: usize = 64;

type Result<T> = std::result::Result<T, CommandError>;

/// The sandboxes of one session.
#[derive(Debug, Default)]
pub(super) struct OwnedSandboxes {
    private: Sandbox,
    shared: BTreeMap<Name, Shared>,
}

#[derive(Debug, Default)]
pub(super) struct Shared {
    sandbox: Sandbox,
    /// An invitation stays valid when its guest disconnects.
    guests: Vec<Profile>,
    is_breakable: bool,
}

impl OwnedSandboxes {
    /// Handles to the sandboxes, for the session's commands.
    pub(super) fn handles(&self) -> Sandboxes {
        let shared = self.shared.iter().map(|(name, it)| (name.clone(), it.sandbox.clone()));
        Sandboxes { private: self.private.clone(), shared: shared.collect() }
    }

    fn get(&mut self, name: &Name) -> Result<&mut Shared> {
        let unknown = self.handles().unknown(name);
        self.shared.get_mut(name).ok_or(unknown)
    }
}

impl Shared {
    fn has_guest(&self, player: &Player) -> bool {
        self.guests.iter().any(|guest| guest.uuid == player.profile.uuid)
    }

    fn describe(&self, name: &Name, owner: &BuilderState) -> Row {
        let blocks = self.sandbox.size().blocks;
        let size = counted(blocks, "block");
        let breakable = if self.is_breakable { ", breakable" } else { "" };
        let guests = Vec::from_iter(self.guests.iter().map(|guest| &*guest.name));
        let invited = if guests.is_empty() { "nobody".into() } else { guests.join(", ") };
        Row::new(format!("{name}, of {}: {size}{breakable}. Invited: {invited}.", owner.name))
            .with("sandbox", name)
            .with("builder", &owner.name)
            .with("count", blocks)
            .with("breakable", self.is_breakable)
            .with("guests", guests)
    }
}

/// Shows each player the sandboxes that they own or are invited to, with their private one on top.
pub(crate) fn show(sessions: &Sessions, players: &mut Players, streamer: &mut ChunkStreamer) {
    for id in players.ids() {
        let player = &players[&id];
        let shared = shared_with(sessions, player).map(|(_, shared)| &shared.sandbox);
        let private = sessions.of(id).map(|state| &state.sandboxes.private);
        let sandboxes = shared.chain(private).cloned().collect();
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

/// The sandboxes whose blocks a player may break.
pub(crate) fn breakable_by<'a>(
    sessions: &'a Sessions,
    player: &Player,
) -> impl Iterator<Item = &'a Sandbox> {
    shared_with(sessions, player).filter(|(_, it)| it.is_breakable).map(|(_, it)| &it.sandbox)
}

/// Carries out a request about shared sandboxes, and gives the answer.
pub(super) fn share(
    sessions: &mut Sessions,
    players: &mut Players,
    builder: &BuilderId,
    sharing: Sharing,
) -> Result<Reply> {
    Ok(match sharing {
        Sharing::Create(name) => {
            if let Some((_, state, ..)) =
                all_shared(sessions).find(|(.., known, _)| **known == name)
            {
                let taken = format!("{} has a sandbox `{name}` already", state.name);
                return Err(CommandError::new(taken));
            }
            let shared = &mut owned_by(sessions, builder)?.shared;
            if shared.len() >= MAX_SHARED {
                let full = format!("you have {MAX_SHARED} shared sandboxes, which is the limit");
                return Err(CommandError::new(full).of_kind(ErrorKind::Limit));
            }
            shared.insert(name.clone(), Shared::default());
            Reply::new(format!("Created the sandbox {name}.")).with("sandbox", name)
        }
        Sharing::Delete(name) => {
            let owned = owned_by(sessions, builder)?;
            owned.get(&name)?;
            owned.shared.remove(&name);
            Reply::new(format!("Deleted the sandbox {name}.")).with("sandbox", name)
        }
        Sharing::Invite(name, player) => invite(sessions, players, builder, &name, &player)?,
        Sharing::Kick(name, player) => {
            let present = players.named(&player).map(|it| Entry::of(&it.profile));
            let meant = present.unwrap_or_else(|_| Entry::called(&player));
            let guests = &mut owned_by(sessions, builder)?.get(&name)?.guests;
            let stranger = || format!("{player} is not invited to the sandbox {name}");
            let place = guests.iter().position(|guest| meant.is(guest));
            let guest = guests.remove(place.ok_or_else(|| CommandError::new(stranger()))?);
            Reply::new(format!("{} no longer sees the sandbox {name}.", guest.name))
                .with("sandbox", name)
                .with("player", guest.name)
        }
        Sharing::Breakable(name, is_breakable) => {
            owned_by(sessions, builder)?.get(&name)?.is_breakable = is_breakable;
            let can = if is_breakable { "can now" } else { "can no longer" };
            Reply::new(format!("The blocks of the sandbox {name} {can} be broken."))
                .with("sandbox", name)
                .with("breakable", is_breakable)
        }
        Sharing::Leave(name) => leave(sessions, builder.player(players), name.as_ref())?,
        Sharing::List => {
            let player = builder.player(players);
            let known = all_shared(sessions).filter(|(owner, .., shared)| {
                *owner == builder
                    || *builder == BuilderId::console()
                    || player.is_some_and(|it| shared.has_guest(it))
            });
            let rows = known.map(|(_, state, name, it)| it.describe(name, state));
            Reply::listing_or(rows, "You have no shared sandbox.")
        }
    })
}

fn invite(
    sessions: &mut Sessions,
    players: &mut Players,
    owner: &BuilderId,
    name: &Name,
    player: &str,
) -> Result<Reply> {
    owned_by(sessions, owner)?.get(name)?;
    let Player { id, profile, .. } = players.named(player)?;
    let (id, guest) = (*id, profile.clone());
    let answer = Reply::new(format!("Invited {} to the sandbox {name}.", guest.name))
        .with("sandbox", name)
        .with("player", &guest.name);
    let guests = &mut owned_by(sessions, owner)?.get(name)?.guests;
    if guests.iter().all(|known| known.uuid != guest.uuid) {
        guests.push(guest);
        let host = &sessions.builders[owner].name;
        let news = format!("{host} shows you the sandbox {name}. `//sandbox leave` ends that.");
        players.tell(&Sender::Player(id), Tone::Plain, &news);
    }
    Ok(answer)
}

fn leave(sessions: &mut Sessions, guest: Option<&Player>, only: Option<&Name>) -> Result<Reply> {
    let uuid = guest.map(|player| player.profile.uuid);
    let all = sessions.builders.values_mut().flat_map(|state| &mut state.sandboxes.shared);
    let left = all.filter(|(name, _)| only.is_none_or(|only| only == *name)).filter_map(
        |(name, Shared { guests, .. })| {
            guests.remove(guests.iter().position(|guest| Some(guest.uuid) == uuid)?);
            Some(name.as_str())
        },
    );
    match (&*Vec::from_iter(left), only) {
        ([], Some(name)) => Err(format!("you are invited to no sandbox `{name}`")),
        ([], None) => Err("you are invited to no sandbox".into()),
        (left, _) => {
            Ok(Reply::new(format!("You have left {}.", left.join(", "))).with("sandboxes", left))
        }
    }
    .map_err(CommandError::new)
}

/// Every shared sandbox, with its owner and its name.
fn all_shared(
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

fn owned_by<'a>(sessions: &'a mut Sessions, builder: &BuilderId) -> Result<&'a mut OwnedSandboxes> {
    let state = sessions.builders.get_mut(builder);
    state.map(|state| &mut state.sandboxes).ok_or_else(|| CommandError::new("the session is over"))
}
