//! The world's dimensions, as clients know them.

use crate::Error;
use crate::players::Players;
use chunkwright_protocol::{Dimension, Sky};
use chunkwright_world::{DimensionId, World};
use std::sync::Arc;

const NOON: i64 = 6000;

#[derive(Debug)]
pub(crate) struct Dimensions {
    /// In the world's order.
    pub(crate) all: Arc<[Dimension]>,
    /// In ticks since dawn.
    time_of_day: i64,
}

impl Dimensions {
    pub(crate) fn of(world: &World) -> Result<Self, Error> {
        let all = world.dimensions().iter().map(|dimension| describe(world, &dimension.id));
        Ok(Self { all: all.collect::<Result<_, _>>()?, time_of_day: NOON })
    }

    /// The index of a dimension in [`all`](Self::all).
    pub(crate) fn index_of(&self, dimension: &DimensionId) -> usize {
        self.all.iter().position(|it| it.name == dimension.as_str()).unwrap_or_default()
    }

    /// The y of a dimension's lowest layer.
    pub(crate) fn floor_of(&self, dimension: &DimensionId) -> i32 {
        self.all[self.index_of(dimension)].height.min_y
    }

    pub(crate) fn time_of_day(&self) -> i64 {
        self.time_of_day
    }

    /// Sets the time of day, and sends it to all players who have none of their own.
    pub(crate) fn set_time_of_day(&mut self, ticks: i64, players: &mut Players) {
        self.time_of_day = ticks;
        let followers = players.values_mut().filter(|it| it.time_of_day.is_none());
        followers.for_each(|player| player.packets.time(0, ticks, false));
    }
}

fn describe(world: &World, id: &DimensionId) -> Result<Dimension, Error> {
    let skies = [(DimensionId::nether(), Sky::Nether), (DimensionId::end(), Sky::End)];
    let sky = skies.into_iter().find(|(known, _)| known == id).map_or(Sky::Overworld, |it| it.1);
    // Unless it is told that the world is flat, a client blackens the sky below sea level.
    let is_flat = sky == Sky::Overworld && world.spawn().y < 0;
    Ok(Dimension { name: id.to_string(), height: world.height(id)?, sky, is_flat })
}
