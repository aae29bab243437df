//! Who owns which sandboxes, and who sees them.
//!
//! A sandbox lies on its owner's desk, and so ends with their session. What a player sees is worked
//! out from the desks in each tick, so no ending has to announce itself.

use super::desk::Desk;
use super::{Builder, Sessions};
use crate::lists::Entry;
use crate::player::Player;
use crate::players::Players;
use crate::scenery::Scenery;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Name, Sandboxes, Sharing, counted};
use chunkwright_edit::Sandbox;
use chunkwright_protocol::{GameMode, Profile};
use std::collections::BTreeMap;

/// How many shared sandboxes a builder may have at once.
const SHARED: usize = 64;

type Result<T> = std::result::Result<T, CommandError>;

/// The sandboxes of one session.
#[derive(Debug, Default)]
pub(super) struct Holdings {
    private: Sandbox,
    shared: BTreeMap<Name, Shared>,
}

#[derive(Debug, Default)]
pub(super) struct Shared {
    sandbox: Sandbox,
    /// An invitation outlasts its guest's visit.
    guests: Vec<Profile>,
    is_breakable: bool,
}

impl Holdings {
    /// For the session's commands to work in.
    pub(super) fn lend(&self) -> Sandboxes {
        let shared = self.shared.iter().map(|(name, it)| (name.clone(), it.sandbox.clone()));
        Sandboxes { private: self.private.clone(), shared: shared.collect() }
    }

    fn get(&mut self, name: &Name) -> Result<&mut Shared> {
        let unknown = self.lend().unknown(name);
        self.shared.get_mut(name).ok_or(unknown)
    }
}

impl Shared {
    fn has_guest(&self, player: &Player) -> bool {
        self.guests.iter().any(|guest| guest.uuid == player.profile.uuid)
    }

    fn describe(&self, name: &Name, owner: &Desk) -> String {
        let size = counted(self.sandbox.size().blocks, "block");
        let breakable = if self.is_breakable { ", breakable" } else { "" };
        let guests = Vec::from_iter(self.guests.iter().map(|guest| &*guest.name));
        let guests = if guests.is_empty() { "nobody".into() } else { guests.join(", ") };
        format!("{name}, of {}: {size}{breakable}. Invited: {guests}.", owner.name)
    }
}

/// Has each player see the sandboxes that are due to them, with their private one on top.
pub(crate) fn show(sessions: &Sessions, players: &mut Players, scenery: &mut Scenery) {
    for id in players.ids() {
        let player = &players[&id];
        let shared = shared_with(sessions, player).map(|(_, shared)| &shared.sandbox);
        let private = sessions.of(id).map(|desk| &desk.sandboxes.private);
        let sandboxes = shared.chain(private).cloned().collect();
        // In adventure mode a client does not even try to break a block.
        let mode = match breakable_by(sessions, player).next() {
            Some(_) => GameMode::Survival,
            None => GameMode::Adventure,
        };
        let Some(player) = players.get_mut(&id) else { continue };
        scenery.look_through(player, sandboxes);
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
    builder: &Builder,
    sharing: Sharing,
) -> Result<String> {
    Ok(match sharing {
        Sharing::Create(name) => {
            if let Some((_, desk, ..)) = all_shared(sessions).find(|(.., known, _)| **known == name)
            {
                let taken = format!("{} has a sandbox `{name}` already", desk.name);
                return Err(CommandError::new(taken));
            }
            let shared = &mut owned_by(sessions, builder)?.shared;
            if shared.len() >= SHARED {
                let full = format!("you have {SHARED} shared sandboxes, which is the limit");
                return Err(CommandError::new(full));
            }
            shared.insert(name.clone(), Shared::default());
            format!("Created the sandbox {name}.")
        }
        Sharing::Delete(name) => {
            let holdings = owned_by(sessions, builder)?;
            holdings.get(&name)?;
            holdings.shared.remove(&name);
            format!("Deleted the sandbox {name}.")
        }
        Sharing::Invite(name, player) => invite(sessions, players, builder, &name, &player)?,
        Sharing::Kick(name, player) => {
            let present = players.named(&player).map(|it| Entry::of(&it.profile));
            let meant = present.unwrap_or_else(|_| Entry::called(&player));
            let guests = &mut owned_by(sessions, builder)?.get(&name)?.guests;
            let stranger = || format!("{player} is not invited to the sandbox {name}");
            let place = guests.iter().position(|guest| meant.is(guest));
            let guest = guests.remove(place.ok_or_else(|| CommandError::new(stranger()))?);
            format!("{} no longer sees the sandbox {name}.", guest.name)
        }
        Sharing::Breakable(name, is_breakable) => {
            owned_by(sessions, builder)?.get(&name)?.is_breakable = is_breakable;
            let can = if is_breakable { "can now" } else { "can no longer" };
            format!("The blocks of the sandbox {name} {can} be broken.")
        }
        Sharing::Leave(name) => leave(sessions, builder.player(players), name.as_ref())?,
        Sharing::List => {
            let player = builder.player(players);
            let known = all_shared(sessions).filter(|(owner, .., shared)| {
                *owner == builder
                    || *builder == Builder::console()
                    || player.is_some_and(|it| shared.has_guest(it))
            });
            let lines = Vec::from_iter(known.map(|(_, desk, name, it)| it.describe(name, desk)));
            if lines.is_empty() { "You have no shared sandbox.".into() } else { lines.join("\n") }
        }
    })
}

fn invite(
    sessions: &mut Sessions,
    players: &mut Players,
    owner: &Builder,
    name: &Name,
    player: &str,
) -> Result<String> {
    owned_by(sessions, owner)?.get(name)?;
    let Player { id, profile, .. } = players.named(player)?;
    let (id, guest) = (*id, profile.clone());
    let answer = format!("Invited {} to the sandbox {name}.", guest.name);
    let guests = &mut owned_by(sessions, owner)?.get(name)?.guests;
    if guests.iter().all(|known| known.uuid != guest.uuid) {
        guests.push(guest);
        let host = &sessions.desks[owner].name;
        let news = format!("{host} shows you the sandbox {name}. `//sandbox leave` ends that.");
        players.tell(&Sender::Player(id), Tone::Plain, &news);
    }
    Ok(answer)
}

fn leave(sessions: &mut Sessions, guest: Option<&Player>, only: Option<&Name>) -> Result<String> {
    let uuid = guest.map(|player| player.profile.uuid);
    let all = sessions.desks.values_mut().flat_map(|desk| &mut desk.sandboxes.shared);
    let left = all.filter(|(name, _)| only.is_none_or(|only| only == *name)).filter_map(
        |(name, Shared { guests, .. })| {
            guests.remove(guests.iter().position(|guest| Some(guest.uuid) == uuid)?);
            Some(name.as_str())
        },
    );
    match (&*Vec::from_iter(left), only) {
        ([], Some(name)) => Err(format!("you are invited to no sandbox `{name}`")),
        ([], None) => Err("you are invited to no sandbox".into()),
        (left, _) => Ok(format!("You have left {}.", left.join(", "))),
    }
    .map_err(CommandError::new)
}

/// Every shared sandbox, with its owner and its name.
fn all_shared(sessions: &Sessions) -> impl Iterator<Item = (&Builder, &Desk, &Name, &Shared)> {
    sessions.desks.iter().flat_map(|(owner, desk)| {
        desk.sandboxes.shared.iter().map(move |(name, shared)| (owner, desk, name, shared))
    })
}

/// Those that a player owns or is invited to.
pub(super) fn shared_with<'a>(
    sessions: &'a Sessions,
    player: &Player,
) -> impl Iterator<Item = (&'a Name, &'a Shared)> {
    let seen = all_shared(sessions).filter(|(owner, .., shared)| {
        **owner == Builder::Player(player.id) || shared.has_guest(player)
    });
    seen.map(|(.., name, shared)| (name, shared))
}

fn owned_by<'a>(sessions: &'a mut Sessions, builder: &Builder) -> Result<&'a mut Holdings> {
    let desk = sessions.desks.get_mut(builder);
    desk.map(|desk| &mut desk.sandboxes).ok_or_else(|| CommandError::new("the session is over"))
}
