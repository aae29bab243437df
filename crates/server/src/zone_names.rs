//! Naming the zone or the plot that a player enters.

use crate::player::Player;
use crate::players::Players;
use chunkwright_edit::Zones;
use chunkwright_protocol::{Color, Text};
use chunkwright_world::DimensionId;

/// The ticks between two looks at where a player is.
const INTERVAL: u64 = 5;

/// Runs each tick.
pub(crate) fn update(zones: &Zones, players: &mut Players, now: u64) {
    let due = players.values_mut().filter(|it| (now + it.id.0 as u64).is_multiple_of(INTERVAL));
    for player in due.filter(|it| !it.is_running()) {
        let title = title_at(zones, player);
        if let Some(title) = title.as_ref().filter(|_| title != player.zone_title) {
            player.packets.action_bar(&Text::new(title).color(Color::Green));
        }
        player.zone_title = title;
    }
}

fn title_at(zones: &Zones, player: &Player) -> Option<String> {
    let (all, pos) = (zones.all(), player.block());
    let grid = zones.plots().filter(|_| player.dimension == DimensionId::overworld());
    let plot = grid.and_then(|grid| grid.plot_at(pos.x, pos.z));
    if let Some((plot, zone)) = plot.and_then(|it| Some((it, all.get(&it.zone_name())?))) {
        return Some(
            zone.owner.iter().fold(format!("Plot {plot}"), |it, owner| format!("{it}, of {owner}")),
        );
    }
    let mut near =
        all.iter().filter(|(_, it)| it.bounds().contains(pos) && it.dimension == player.dimension);
    let zone =
        near.find(|(_, it)| it.shape().contains(pos)).map(|(name, _)| format!("Zone {name}"));
    zone.or(plot.map(|plot| format!("Plot {plot} is free")))
}
