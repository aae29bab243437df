//! Parkour runs, as players meet them.

mod blocks;
mod endings;
mod playing;

use super::harness::{Bot, wait_for};
use crate::support::World;

/// With the difficulty `line`, every jump goes three blocks straight ahead.
const LINE: &str = "[difficulties.line]
min-forward = 3
max-forward = 3
max-sideways = 0
min-rise = 0
max-rise = 0
[themes.gold]
blocks = ['gold_block']
";

/// `south` starts at 0,0,0 and `east` at -6,0,6, so both have 0,0,6 as their second block. `short`
/// ends after two jumps. `far` is out of sight from the spawn.
pub(super) fn world(run_config: &str) -> World {
    let world = World::bounded();
    world.configure(&format!("{LINE}[run]\n{run_config}"));
    let arenas = [
        ("shut", "SOUTH", [9, 0, 0], [9, 2, 90], false),
        ("south", "SOUTH", [0, 0, 0], [0, 2, 90], true),
        ("east", "EAST", [-6, 0, 6], [90, 2, 6], true),
        ("short", "SOUTH", [5, 0, 0], [5, 2, 7], true),
        ("far", "SOUTH", [500, 0, 0], [500, 2, 90], true),
    ];
    let point = |[x, y, z]: [i32; 3]| format!("{{ x = {x}, y = {y}, z = {z} }}");
    let arenas = arenas.map(|(name, heading, start, corner, enabled)| {
        let (start, corner) = (point(start), point(corner));
        format!(
            "{name} {{ world = overworld, heading = {heading}, difficulty = line, theme = gold, \
             enabled = {enabled}, start {start}, corner-one {start}, corner-two {corner} }}"
        )
    });
    let text = format!("arenas {{\n{}\n}}", arenas.join("\n"));
    std::fs::write(world.path().join("chunkwright/arenas.conf"), text).unwrap();
    world
}

fn on([x, y, z]: [i32; 3]) -> [f64; 3] {
    [f64::from(x) + 0.5, f64::from(y + 1), f64::from(z) + 0.5]
}

#[track_caller]
fn is_at(bot: &Bot, place: [f64; 3]) {
    wait_for(|| {
        match serde_json::from_value::<[f64; 3]>(bot.state()["position"].take()).unwrap() {
            found if found == place => Ok(()),
            found => Err(format!("at {found:?}, not {place:?}")),
        }
    });
}

/// Claims to stand on a block until the server shows the score, which takes the time of a jump.
#[track_caller]
pub(super) fn hop(bot: &mut Bot, block: [i32; 3], score: u32) {
    let (shown, text) = (bot.packets("action_bar").len(), format!("Score: {score}"));
    bot.go(on(block), [0.0; 2]);
    wait_for(|| {
        bot.touch_ground();
        let later = bot.packets("action_bar").split_off(shown);
        later.iter().find(|it| it["text"]["text"] == text).map(drop).ok_or(format!("{later:?}"))
    });
}

/// Starts a run of `south`, and scores so many jumps.
#[track_caller]
pub(super) fn run_south(bot: &mut Bot, jumps: u32) {
    bot.run("/parkour", "You run south");
    is_at(bot, on([0, 0, 0]));
    bot.sees([0, 0, 3], "gold_block");
    (1..=jumps).for_each(|jump| hop(bot, [0, 0, 3 * jump as i32], jump));
}
