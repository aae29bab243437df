//! Whether an arena has room to be played in.

use chunkwright_command::Result;
use chunkwright_geom::Seed;
use chunkwright_parkour::{Arena, Course, Id};
use chunkwright_world::{ChunkCache, View, World};

use crate::registry::{ArenaSet, dimension_of};

/// A warning if no first jump fits, or if a player who misses it lands before that counts as a fall.
pub(super) fn warning(
    arena: &Arena,
    ArenaSet { config, .. }: &ArenaSet,
    world: &World,
) -> Result<Option<String>> {
    let (Ok(layout), Ok(dimension), name) =
        (arena.layout(), dimension_of(arena, world), &arena.name)
    else {
        return Ok(None);
    };
    let (id, difficulty) = config.difficulties.choose(&[arena.difficulty.as_ref().map(Id::as_str)]);
    let (theme, run) = (config.themes.choose(&[]).1, &config.run);
    let mut course = Course::new(
        layout,
        difficulty,
        theme,
        Seed::default(),
        run.blocks_ahead,
        run.blocks_behind,
    );
    let Some(first) = course.nth(1) else {
        return Ok(Some(format!(
            "the arena `{name}` has no room for a first jump on {id}; make its box larger"
        )));
    };
    let chunks = ChunkCache::new(world, &dimension)?;
    let (view, lowest) = (chunks.view(), layout.start.y - i32::from(run.max_fall) - 1);
    let mut below =
        (lowest..first.position.y).rev().map(|y| first.position.offset(0, y - first.position.y, 0));
    let ground =
        below.find(|&pos| view.block(pos).is_ok_and(|it| it.is_some_and(|it| it.is_solid())));
    Ok(ground.map(|ground| {
        format!(
            "the arena `{name}` has no room to fall: the ground at {ground} catches a player before the run ends; \
             raise its start to y {} or lower `run.max-fall`",
            ground.y + i32::from(run.max_fall) + 2
        )
    }))
}
