//! The pattern crate, through its public API.

mod colours;
mod draws;
mod families;

use chunkwright_blocks::{BlockKind, DataVersion, Release};

#[track_caller]
fn kind(name: &str) -> BlockKind {
    BlockKind::named(name).expect("the game has this block")
}

fn release(name: &str) -> &'static Release {
    name.parse::<DataVersion>().expect("a release's name").release()
}
