//! What an item makes of the block that it is used on.

use super::{Aim, Plan, is, name, with};
use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Direction};

/// The stages of copper, by the start of their names.
const WEATHERING: [&str; 4] = ["", "exposed_", "weathered_", "oxidized_"];

impl Plan<'_> {
    /// Uses an item, named without its namespace, and says whether it has changed the block.
    pub(in crate::building) fn use_tool(&mut self, item: &str, aim: &Aim) -> bool {
        let state = self.block(aim.pos);
        let is_open =
            aim.face != Direction::Down && self.block(aim.pos.step(Direction::Up)).is_air();
        let is_lit = ["candles", "candle_cakes", "campfires"]
            .iter()
            .any(|it| is(state, it))
            .then(|| state.get("lit") == Some("true"));
        let change = |old: BlockState| match (item.rsplit('_').next()?, name(old)) {
            (
                "shovel",
                "grass_block" | "dirt" | "coarse_dirt" | "podzol" | "mycelium" | "rooted_dirt",
            ) if is_open => turned(old, "dirt_path"),
            ("hoe", "grass_block" | "dirt" | "dirt_path") if is_open => turned(old, "farmland"),
            ("hoe", "coarse_dirt" | "rooted_dirt") => turned(old, "dirt"),
            ("axe", name) => {
                turned(old, &format!("stripped_{name}")).or_else(|| turned(old, &scraped(name)?))
            }
            ("honeycomb", name) => turned(old, &format!("waxed_{name}")),
            ("shears", "pumpkin") => Some(with(
                turned(old, "carved_pumpkin")?,
                [("facing", aim.heading().opposite().name())],
            )),
            ("steel" | "charge", _) if is_lit == Some(false) && !old.holds_water() => {
                old.with("lit", "true")
            }
            ("shovel", _) if is_lit == Some(true) => old.with("lit", "false"),
            ("candle", "cake") if old.get("bites") == Some("0") => {
                turned(old, &format!("{item}_cake"))
            }
            _ => None,
        };
        let changed = Vec::from_iter(
            self.parts(aim.pos).into_iter().filter_map(|pos| Some((pos, change(self.block(pos))?))),
        );
        self.changes.extend(changed.iter().copied());
        !changed.is_empty()
    }

    /// Puts a plant into an empty pot, or else empties a full one. Says whether it did either.
    pub(in crate::building) fn pot(&mut self, pos: BlockPos, held: Option<BlockKind>) -> bool {
        let (state, plant) = (self.block(pos), held.map_or("", |it| name(it.default_state())));
        let potted = ["", "_bush"]
            .iter()
            .find_map(|ending| turned(state, &format!("potted_{plant}{ending}")));
        let new = match name(state) {
            "flower_pot" => potted,
            pot if pot.starts_with("potted_") => {
                potted.or_else(|| turned(state, "flower_pot").filter(|_| held.is_none()))
            }
            _ => None,
        };
        new.inspect(|&new| self.set(pos, new)).is_some()
    }
}

/// The block of that name with the properties of `old`. One with data is left alone, as it would
/// lose that.
fn turned(old: BlockState, name: &str) -> Option<BlockState> {
    let kind = BlockKind::named(name).filter(|it| it.is_vanilla() && !old.has_block_entity())?;
    Some(with(kind.default_state(), old.properties()))
}

/// The name of a copper block without its wax, or else one stage less weathered.
fn scraped(name: &str) -> Option<String> {
    if let Some(unwaxed) = name.strip_prefix("waxed_") {
        return Some(unwaxed.to_owned());
    }
    let earlier = WEATHERING
        .windows(2)
        .find_map(|pair| Some(format!("{}{}", pair[0], name.strip_prefix(pair[1])?)))?;
    Some(if earlier == "copper" { "copper_block".into() } else { earlier })
}
