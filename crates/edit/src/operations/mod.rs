//! The work behind WorldEdit's commands that look at the terrain before they change it.
//!
//! Each runs as passes of a [`Transaction`](crate::Transaction), so it can be cancelled and undone.
//! What one keeps between passes is a bit for each block that it found, or a height for each column.

mod columns;
mod connected;
mod flood;
mod hollow;
mod mosaic;
mod naturalize;
mod overlay;
mod pools;
mod relief;
mod smooth;
mod weather;

pub use connected::connected;
pub use flood::FLOOD_LIMIT;
pub use hollow::hollow;
pub use mosaic::{Side, place_mosaic};
pub use naturalize::naturalize;
pub use overlay::overlay;
pub use pools::{Liquid, Reach, Spread, drain, fill, fix_liquid};
pub use smooth::{smooth, snow_smooth};
pub use weather::{green, snow, thaw};

use chunkwright_blocks::{BlockKind, BlockState};

/// The default state of a block that this module names.
fn block(name: &str) -> BlockState {
    BlockKind::named(name).expect("the built-in tables have this block").default_state()
}

/// Whether the state is one of these blocks of the game's.
fn is(state: BlockState, names: &[&str]) -> bool {
    state.kind().name().strip_prefix("minecraft:").is_some_and(|name| names.contains(&name))
}
