//! The operators, the whitelist and the bans.
//!
//! The server never looks a name up. So an offline player is listed by name, and the entry takes
//! the UUID of the first player to log in under that name.

use chunkwright_builder::{CommandError, Stored};
use chunkwright_hosting::PlayerList;
use chunkwright_protocol::{Profile, Uuid};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Lists {
    operators: Vec<Entry>,
    pub(crate) whitelist_is_on: bool,
    whitelist: Vec<Entry>,
    bans: Vec<Entry>,
    /// Operators until the server stops.
    #[serde(skip)]
    temporary_operators: Vec<Entry>,
}

/// A player on a list. It has a name, a UUID or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uuid: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

impl Stored for Lists {
    const FILE: &str = "lists.json";
}

impl Lists {
    pub(crate) fn is_operator(&self, profile: &Profile) -> bool {
        self.entries(PlayerList::Operators).any(|entry| entry.is(profile))
    }

    /// Whether a player may be on the server. The error is what they are told.
    pub(crate) fn admit(&self, profile: &Profile) -> Result<(), String> {
        if let Some(ban) = self.bans.iter().find(|entry| entry.is(profile)) {
            let reason = ban.reason.as_ref().map_or(".".into(), |reason| format!(": {reason}"));
            return Err(format!("You are banned from this server{reason}"));
        }
        let is_listed = self.whitelist.iter().any(|it| it.is(profile)) || self.is_operator(profile);
        if self.whitelist_is_on && !is_listed {
            return Err("You are not on this server's whitelist.".into());
        }
        Ok(())
    }

    /// Stores a player's UUID and current name in their entries, and says whether any changed.
    pub(crate) fn update_entries(&mut self, profile: &Profile) -> bool {
        let old = self.clone();
        let lists = [
            &mut self.operators,
            &mut self.temporary_operators,
            &mut self.whitelist,
            &mut self.bans,
        ];
        for entry in lists.into_iter().flatten().filter(|entry| entry.is(profile)) {
            *entry = Entry { reason: entry.reason.take(), ..Entry::of(profile) };
        }
        *self != old
    }

    pub(crate) fn add_temporary_operator(&mut self, player: &str) {
        self.temporary_operators.push(Entry::called(player));
    }

    /// Replaces any entry for the same player.
    pub(crate) fn add(&mut self, listing: PlayerList, entry: Entry) {
        self.remove(listing, &entry);
        self.list(listing).push(entry);
    }

    /// Removes the entries with that UUID or name, and says whether there were any.
    pub(crate) fn remove(&mut self, listing: PlayerList, player: &Entry) -> bool {
        let was_listed = self.entries(listing).any(|entry| entry.matches(player));
        self.list(listing).retain(|entry| !entry.matches(player));
        self.temporary_operators
            .retain(|entry| listing != PlayerList::Operators || !entry.matches(player));
        was_listed
    }

    /// Fills in the name or the UUID of a player from the lists, if they have it.
    pub(crate) fn complete(&self, player: Entry) -> Entry {
        let lists = [&self.operators, &self.temporary_operators, &self.whitelist, &self.bans];
        let known = lists.into_iter().flatten().find(|it| it.uuid.is_some() && it.matches(&player));
        Entry { reason: None, ..known.cloned().unwrap_or(player) }
    }

    pub(crate) fn entries(&self, listing: PlayerList) -> impl Iterator<Item = &Entry> {
        let (stored, temporary) = match listing {
            PlayerList::Operators => (&self.operators, &self.temporary_operators[..]),
            PlayerList::Whitelist => (&self.whitelist, &[][..]),
            PlayerList::Bans => (&self.bans, &[][..]),
        };
        stored.iter().chain(temporary)
    }

    pub(crate) fn write(&self, world: &chunkwright_world::World) -> Result<(), CommandError> {
        chunkwright_builder::write_stored(world, Self::FILE, self)
    }

    fn list(&mut self, listing: PlayerList) -> &mut Vec<Entry> {
        match listing {
            PlayerList::Operators => &mut self.operators,
            PlayerList::Whitelist => &mut self.whitelist,
            PlayerList::Bans => &mut self.bans,
        }
    }
}

impl Entry {
    /// The entry for a name or a UUID.
    pub(crate) fn called(player: &str) -> Self {
        let uuid = Uuid::try_parse(player).ok();
        Self { name: uuid.is_none().then(|| player.to_owned()), uuid, reason: None }
    }

    pub(crate) fn of(profile: &Profile) -> Self {
        Self { name: Some(profile.name.clone()), uuid: Some(profile.uuid), reason: None }
    }

    /// If the entry has a UUID, its name is ignored.
    pub(crate) fn is(&self, profile: &Profile) -> bool {
        self.uuid.map_or_else(|| self.has_name(&profile.name), |uuid| uuid == profile.uuid)
    }

    fn matches(&self, other: &Self) -> bool {
        match self.uuid.zip(other.uuid) {
            Some((ours, theirs)) => ours == theirs,
            None => other.name.as_ref().is_some_and(|name| self.has_name(name)),
        }
    }

    fn has_name(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|ours| ours.eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => f.write_str(name),
            None => self.uuid.unwrap_or_default().fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_follows_the_first_uuid_of_its_name_through_a_rename() {
        let player =
            |uuid, name: &str| Profile { uuid: Uuid::from_u128(uuid), ..Profile::offline(name) };
        let mut lists = Lists::default();
        lists.add(PlayerList::Operators, Entry::called("ANN"));
        assert!(
            lists.update_entries(&player(1, "Ann")) && !lists.update_entries(&player(1, "Ann"))
        );
        assert!(!lists.update_entries(&player(2, "Ann")) && !lists.is_operator(&player(2, "Ann")));
        assert!(lists.update_entries(&player(1, "Anna")) && lists.is_operator(&player(1, "Anna")));
        assert!(!lists.remove(PlayerList::Operators, &Entry::called("Ann")));
        assert!(lists.remove(PlayerList::Operators, &Entry::called("anna")));
        assert!(!lists.is_operator(&player(1, "Anna")));
    }
}
