//! Maps names to builders.
//!
//! A builder's history and clips are stored under a *key*. The key of a shell session or a minion
//! is its name. A player's key is bound to their UUID when they first join, so it survives a
//! rename.

use std::collections::BTreeMap;

use chunkwright_world::World;
use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::Name;
use crate::error::{CommandError, Result};

/// The players who have joined a world, and the minions that they have made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// The players, by UUID.
    players: BTreeMap<Name, KnownPlayer>,
    /// The key of each minion's owner.
    minions: BTreeMap<Name, Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct KnownPlayer {
    /// The name that they last joined under. It becomes their UUID if another player takes the
    /// name.
    name: Name,
    key: Name,
}

impl Stored for Roster {
    const FILE: &str = "builders.json";
}

impl Roster {
    /// The key of the builder with this name or UUID.
    pub(crate) fn key(world: &World, name: &Name) -> Result<Name> {
        Ok(Self::identify(world, name)?.0)
    }

    /// The key of the builder with this name or UUID, and their UUID if they are a player.
    pub(crate) fn identify(world: &World, name: &Name) -> Result<(Name, Option<Name>)> {
        // The console must keep working even if the file is damaged.
        let roster = if *name == Name::console() { Self::default() } else { Self::read(world)? };
        Ok(match roster.player(name) {
            Some((uuid, known)) => (known.key.clone(), Some(uuid.clone())),
            None => (name.clone(), None),
        })
    }

    /// The current name of the builder with this key or UUID.
    pub(crate) fn name_of<'a>(&'a self, key: &'a str) -> &'a str {
        let mut players = self.players.iter();
        let found = players.find(|(uuid, known)| uuid.as_str() == key || known.key.as_str() == key);
        found.map_or(key, |(_, known)| known.name.as_str())
    }

    /// The names of all players and their minions.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.players.values().map(|known| &known.name).chain(self.minions.keys()).map(Name::as_str)
    }

    /// The keys of the minions that the player with this key has made.
    pub(crate) fn minions_of(world: &World, key: &Name) -> Result<Vec<String>> {
        let minions = Self::read(world)?.minions.into_iter();
        Ok(minions
            .filter(|(_, owner)| owner == key)
            .map(|(minion, _)| minion.to_string())
            .collect())
    }

    /// The name of the player who has made the minion with this key.
    pub(crate) fn owner_of(&self, key: &Name) -> Option<&str> {
        self.minions.get(key).map(|owner| self.name_of(owner.as_str()))
    }

    /// Records a player's name, and returns their key. A new player inherits the work of shell
    /// sessions of that name, unless the name belongs to the console, another player or a player's
    /// minion.
    pub(crate) fn register_player(world: &World, uuid: &Name, name: &Name) -> Result<Name> {
        Self::change(world, |roster| {
            let key = match roster.players.get(uuid) {
                Some(known) => known.key.clone(),
                None if roster.is_reserved(name) || roster.minions.contains_key(name) => {
                    uuid.clone()
                }
                None => name.clone(),
            };
            for (uuid, known) in roster.players.iter_mut().filter(|(_, it)| it.name == *name) {
                known.name = uuid.clone();
            }
            roster
                .players
                .insert(uuid.clone(), KnownPlayer { name: name.clone(), key: key.clone() });
            Ok(key)
        })
    }

    /// Reserves a name for a minion. `owner` is a player's key, or `None` for the console. A player
    /// cannot reserve a name under which somebody else has work stored.
    pub(crate) fn claim(
        world: &World,
        minion: &Name,
        owner: Option<&Name>,
        has_stored_work: bool,
    ) -> Result<()> {
        Self::change(world, |roster| {
            let taken = |why| Err(CommandError::new(format!("`{minion}` is {why}")));
            if roster.is_reserved(minion) {
                return taken("a player's or the console's name, which no minion can have");
            }
            let Some(owner) = owner else { return Ok(()) };
            if roster.minions.get(minion).map_or(has_stored_work, |first| first != owner) {
                return taken("another builder's name");
            }
            roster.minions.insert(minion.clone(), owner.clone());
            Ok(())
        })
    }

    fn player(&self, name: &Name) -> Option<(&Name, &KnownPlayer)> {
        let by_name = || self.players.iter().find(|(_, known)| known.name == *name);
        self.players.get_key_value(name).or_else(by_name)
    }

    fn is_reserved(&self, name: &Name) -> bool {
        // The UUID of a player who has yet to join may become their key.
        let is_uuid = name.as_str().split('-').map(str::len).eq([8, 4, 4, 4, 12]);
        let is_players = |known: &KnownPlayer| known.name == *name || known.key == *name;
        is_uuid || *name == Name::console() || self.players.values().any(is_players)
    }
}
