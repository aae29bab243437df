//! The commands that show and change the operators, the whitelist and the bans.

use crate::lists::{Entry, Lists};
use crate::players::Players;
use chunkwright_builder::{CommandError, Reply, Row};
use chunkwright_hosting::PlayerList;

pub(crate) fn add(
    lists: &mut Lists,
    players: &Players,
    listing: PlayerList,
    player: &str,
    reason: Option<String>,
) -> Reply {
    let mut entry = entry(lists, players, player);
    entry.reason = reason;
    let reply = Reply::new(format!("Added {entry} to the {}.", title(listing)))
        .with("player", entry.to_string())
        .with("list", title(listing));
    lists.add(listing, entry);
    reply
}

pub(crate) fn remove(
    lists: &mut Lists,
    players: &Players,
    listing: PlayerList,
    player: &str,
) -> Result<Reply, CommandError> {
    // An online player may have the name of an entry that belongs to somebody else.
    let meant = [entry(lists, players, player), Entry::called(player)];
    if meant.map(|entry| lists.remove(listing, &entry)) == [false; 2] {
        return Err(CommandError::new(format!("{player} is not in the {}", title(listing))));
    }
    let reply = Reply::new(format!("Removed {player} from the {}.", title(listing)));
    Ok(reply.with("player", player).with("list", title(listing)))
}

pub(crate) fn show(lists: &Lists, listing: PlayerList) -> Reply {
    let row = |entry: &Entry| {
        let reason = entry.reason.as_ref().map_or(String::new(), |it| format!(" ({it})"));
        let row = Row::new(format!("{entry}{reason}"));
        row.with("player", entry.to_string()).with("reason", &entry.reason)
    };
    let rows = Vec::from_iter(lists.entries(listing).map(row));
    let entries = Vec::from_iter(rows.iter().map(|row| &*row.text));
    let entries = if entries.is_empty() { "nobody".into() } else { entries.join(", ") };
    let mut reply = Reply::new(format!("In the {}: {entries}.", title(listing)));
    if listing == PlayerList::Whitelist {
        reply = reply.and(whitelist_state(lists));
    }
    reply.with("list", title(listing)).listing_part(rows, 0..0)
}

pub(crate) fn whitelist_state(lists: &Lists) -> Reply {
    let is_on = lists.whitelist_is_on;
    Reply::new(format!("The whitelist is {}.", if is_on { "on" } else { "off" })).with("on", is_on)
}

fn entry(lists: &Lists, players: &Players, player: &str) -> Entry {
    let present = players.named(player).map(|it| Entry::of(&it.profile));
    present.unwrap_or_else(|_| lists.complete(Entry::called(player)))
}

fn title(listing: PlayerList) -> &'static str {
    match listing {
        PlayerList::Operators => "operators",
        PlayerList::Whitelist => "whitelist",
        PlayerList::Bans => "bans",
    }
}
