//! Doors, levers and the like. Redstone is not simulated, so no other block reacts to them.

use super::{Aim, Plan, facing, flag, is, name, with};
use chunkwright_blocks::BlockState;

impl Plan<'_> {
    /// Operates the clicked block, and says whether it is one that reacts to a click.
    pub(in crate::building) fn operate(&mut self, aim: &Aim) -> bool {
        let state = self.block(aim.pos);
        let flipped = |key| (key, flag(state.get(key) != Some("true")));
        let value = match name(state) {
            "iron_door" | "iron_trapdoor" => return false,
            "lever" => flipped("powered"),
            "daylight_detector" => flipped("inverted"),
            "repeater" => ("delay", next(state, "delay", &["1", "2", "3", "4"])),
            "comparator" => ("mode", next(state, "mode", &["compare", "subtract"])),
            _ if ["doors", "trapdoors", "fence_gates"].iter().any(|tag| is(state, tag)) => {
                flipped("open")
            }
            _ => return is(state, "buttons"),
        };
        // A gate swings away from the player.
        let turns = is(state, "fence_gates")
            && value == ("open", "true")
            && facing(state) == Some(aim.heading().opposite());
        let front = turns.then(|| ("facing", aim.heading().name()));
        for pos in self.parts(aim.pos) {
            self.set(pos, with(self.block(pos), front.into_iter().chain([value])));
        }
        true
    }
}

fn next(state: BlockState, key: &str, values: &[&'static str]) -> &'static str {
    let place = values.iter().position(|&value| state.get(key) == Some(value));
    values[place.map_or(0, |place| (place + 1) % values.len())]
}
