//! The requests that create, share, list and delete sandboxes.

use super::sandboxes::{OwnedSandboxes, Shared, all_shared};
use super::{BuilderId, BuilderState, Sessions};
use crate::lists::Entry;
use crate::player::Player;
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::commands::OTHERS_SANDBOXES;
use chunkwright_builder::{CommandError, Draft, ErrorKind, Name, PRIVATE_DRAFT, Reply, Row};
use chunkwright_builder::{Sharing, counted};
use chunkwright_edit::Sandbox;

/// How many shared sandboxes a builder may have at once.
const MAX_SHARED: usize = 64;

type Result<T> = std::result::Result<T, CommandError>;

/// Carries out a request about shared sandboxes, and gives the answer.
pub(super) fn handle(
    sessions: &mut Sessions,
    players: &mut Players,
    builder: &BuilderId,
    sharing: Sharing,
) -> Result<Reply> {
    Ok(match sharing {
        Sharing::Create(name, sandbox) => {
            let verb = if sandbox.is_empty() { "Created" } else { "Reopened" };
            add(sessions, builder, &name, sandbox)?;
            Reply::new(format!("{verb} the sandbox {name}.")).with("sandbox", name)
        }
        Sharing::Share(name) => {
            let sandbox = owned_by(sessions, builder)?.private.clone();
            add(sessions, builder, &name, sandbox.clone())?;
            owned_by(sessions, builder)?.private = Sandbox::default();
            let owner = &sessions.builders[builder];
            sessions.drafts.rename(sandbox, owner.sandboxes.handles(), owner.name.clone());
            let message =
                format!("Your sandbox is now {name}. `//sandbox invite {name} <player>` shows it.");
            Reply::new(message).with("sandbox", name)
        }
        Sharing::Delete(name, owner, draft) => {
            delete(sessions, builder, &name, owner.as_ref(), draft)?
        }
        Sharing::Editable(name, is_editable) => {
            owned_by(sessions, builder)?.get(&name)?.is_editable = is_editable;
            let can = if is_editable { "can now" } else { "can no longer" };
            Reply::new(format!("The guests of the sandbox {name} {can} build in it."))
                .with("sandbox", name)
                .with("editable", is_editable)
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
        Sharing::List(drafts) => list(sessions, builder, builder.player(players), &drafts),
    })
}

fn add(sessions: &mut Sessions, builder: &BuilderId, name: &Name, sandbox: Sandbox) -> Result<()> {
    if let Some((_, state, ..)) = all_shared(sessions).find(|(.., known, _)| *known == name) {
        return Err(CommandError::new(format!("{} has a sandbox `{name}` already", state.name)));
    }
    let shared = &mut owned_by(sessions, builder)?.shared;
    if shared.len() >= MAX_SHARED {
        let full = format!("you have {MAX_SHARED} shared sandboxes, which is the limit");
        return Err(CommandError::new(full).of_kind(ErrorKind::Limit));
    }
    shared.insert(name.clone(), Shared { sandbox, ..Shared::default() });
    Ok(())
}

/// Deletes a sandbox of `owner`, or else the draft. The right to name an owner has been checked.
fn delete(
    sessions: &mut Sessions,
    builder: &BuilderId,
    name: &Name,
    owner: Option<&Name>,
    draft: Option<Draft>,
) -> Result<Reply> {
    let deleted =
        |what| Ok(Reply::new(format!("Deleted the {what} {name}.")).with("sandbox", name));
    let draft = draft.filter(|draft| has_ended(sessions, draft));
    let is_meant = |id: &BuilderId, state: &BuilderState| {
        owner.map_or(id == builder, |owner| state.name == *owner)
    };
    for (id, state) in &mut sessions.builders {
        let is_meant = is_meant(id, state);
        let owned = &mut state.sandboxes;
        let is_private = is_meant && draft.is_none() && name.as_str() == PRIVATE_DRAFT;
        let shared = is_meant.then(|| owned.shared.remove(name));
        let found = shared.flatten().map(|it| it.sandbox);
        if let Some(sandbox) =
            found.or_else(|| is_private.then(|| std::mem::take(&mut owned.private)))
        {
            sessions.drafts.discard(sandbox);
            return deleted("sandbox");
        }
    }
    let unknown = || match owner {
        Some(owner) => CommandError::new(format!("{owner} has no sandbox or draft `{name}`")),
        None => sessions.builders[builder].sandboxes.handles().unknown(name),
    };
    sessions.drafts.remove(draft.ok_or_else(unknown)?);
    deleted("draft")
}

fn list(
    sessions: &Sessions,
    builder: &BuilderId,
    player: Option<&Player>,
    drafts: &[Draft],
) -> Reply {
    let sees_all = sees_all(sessions, builder);
    let shared = all_shared(sessions).filter(|(owner, .., shared)| {
        *owner == builder || sees_all || player.is_some_and(|it| shared.has_guest(it))
    });
    let shared = shared.map(|(_, state, name, it)| it.describe(name, state));
    let others = sessions
        .builders
        .iter()
        .filter(|(id, it)| sees_all && *id != builder && !it.sandboxes.private.is_empty());
    let private = others.map(|(_, BuilderState { name, sandboxes, .. })| {
        let blocks = sandboxes.private.size().blocks;
        Row::new(format!("{PRIVATE_DRAFT}, of {name}: {}.", counted(blocks, "block")))
            .with("sandbox", PRIVATE_DRAFT)
            .with("builder", name)
            .with("count", blocks)
    });
    let drafts = drafts.iter().filter(|draft| has_ended(sessions, draft)).map(Draft::row);
    Reply::listing_or(shared.chain(private).chain(drafts), "You have no shared sandbox.")
}

fn sees_all(sessions: &Sessions, builder: &BuilderId) -> bool {
    sessions.builders[builder].privileges.permissions.allows(OTHERS_SANDBOXES)
}

fn has_ended(sessions: &Sessions, draft: &Draft) -> bool {
    !sessions.builders.values().any(|state| state.sandboxes.handles().is_kept_in(&draft.path))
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

fn owned_by<'a>(sessions: &'a mut Sessions, builder: &BuilderId) -> Result<&'a mut OwnedSandboxes> {
    let state = sessions.builders.get_mut(builder);
    state.map(|state| &mut state.sandboxes).ok_or_else(|| CommandError::new("the session is over"))
}

impl OwnedSandboxes {
    fn get(&mut self, name: &Name) -> Result<&mut Shared> {
        let unknown = self.handles().unknown(name);
        self.shared.get_mut(name).ok_or(unknown)
    }
}

impl Shared {
    fn describe(&self, name: &Name, owner: &BuilderState) -> Row {
        let blocks = self.sandbox.size().blocks;
        let size = counted(blocks, "block");
        let breakable = if self.is_breakable { ", breakable" } else { "" };
        let editable = if self.is_editable { ", editable" } else { "" };
        let guests = Vec::from_iter(self.guests.iter().map(|guest| &*guest.name));
        let invited = if guests.is_empty() { "nobody".into() } else { guests.join(", ") };
        Row::new(format!(
            "{name}, of {}: {size}{breakable}{editable}. Invited: {invited}.",
            owner.name
        ))
        .with("sandbox", name)
        .with("builder", &owner.name)
        .with("count", blocks)
        .with("breakable", self.is_breakable)
        .with("editable", self.is_editable)
        .with("guests", guests)
    }
}
