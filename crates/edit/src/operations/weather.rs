//! `/snow`, `/thaw` and `/green`, which reach only what lies open to the sky.

use super::columns::{BlockBatch, block_at, surface};
use super::{block, is};
use crate::{Result, Selection, Transaction};
use chunkwright_blocks::BlockState;
use chunkwright_geom::Direction;

/// New blocks for the one under a column's top, for the top and for the one above it.
type Changes = [Option<BlockState>; 3];

/// Freezes still water, and puts snow on every block that can support it. With `stack`, snow that
/// is there grows by a layer.
pub fn snow(edit: &mut Transaction<'_>, area: &Selection, stack: bool) -> Result<()> {
    let [ice, layer, full] = ["ice", "snow", "snow_block"].map(block);
    let rule = |[_, top, above]: [BlockState; 3]| match top.get("layers") {
        _ if is(top, &["water"]) => [None, (top.get("level") == Some("0")).then_some(ice), None],
        Some(layers) if is(top, &["snow"]) => {
            let deeper = layers.parse::<u8>().ok().filter(|&layers| layers < 7);
            let deeper = deeper.and_then(|layers| top.with("layers", &(layers + 1).to_string()));
            [None, stack.then(|| deeper.unwrap_or(full)), None]
        }
        _ if top.bears_snow() && above.is_air() => [None, top.with("snowy", "true"), Some(layer)],
        _ => [None; 3],
    };
    on_surface(edit, area, |state| !state.is_air(), rule)
}

/// Melts the ice and the layers of snow that nothing covers.
pub fn thaw(edit: &mut Transaction<'_>, area: &Selection) -> Result<()> {
    let water = block("water");
    let rule = |[below, top, _]: [BlockState; 3]| {
        if is(top, &["snow"]) {
            [below.with("snowy", "false"), Some(BlockState::AIR), None]
        } else {
            [None, is(top, &["ice"]).then_some(water), None]
        }
    };
    on_surface(edit, area, |state| !state.is_air(), rule)
}

/// Grows grass on the dirt that nothing solid or liquid covers; with `coarse`, on coarse dirt too.
pub fn green(edit: &mut Transaction<'_>, area: &Selection, coarse: bool) -> Result<()> {
    let grass = block("grass_block");
    let bare: &[&str] = if coarse { &["dirt", "coarse_dirt"] } else { &["dirt"] };
    let covers = |state: BlockState| state.is_solid() || is(state, &["water", "lava"]);
    on_surface(edit, area, covers, |[_, top, _]| [None, is(top, bare).then_some(grass), None])
}

fn on_surface(
    edit: &mut Transaction<'_>,
    area: &Selection,
    covers: impl Fn(BlockState) -> bool + Sync,
    rule: impl Fn([BlockState; 3]) -> Changes + Sync,
) -> Result<()> {
    edit.paint(area, |canvas| {
        let mut batch = BlockBatch::default();
        for pos in surface(canvas, &covers)? {
            let places = [pos.step(Direction::Down), pos, pos.step(Direction::Up)];
            let [below, top, above] = places.map(|pos| block_at(canvas, pos));
            for (pos, state) in places.into_iter().zip(rule([below?, top?, above?])) {
                state.into_iter().for_each(|state| batch.set(pos, state));
            }
        }
        batch.paint(canvas)
    })
}
