//! Fences, panes, walls and stairs join their neighbours, which join back.

use crate::masks::{mix, overworld, three_chunks};
use crate::session::{BUILDER, Session, block, cuboid, state};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_edit::{Changer, ConflictPolicy, Outcome, Skipped};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_testkit::{Dimension, snapshot};
use chunkwright_world::{Progress, View};
use std::collections::HashMap;

fn typed(name: &str) -> Changer {
    DataVersion::NEWEST.release().parse(name).unwrap().into()
}

fn place(session: &Session, pos: [i32; 3], name: &str) -> Outcome {
    session.try_set(cuboid(pos, pos), &typed(name)).unwrap()
}

fn blocks_in(session: &Session, area: Bounds) -> HashMap<BlockPos, BlockState> {
    let chunks = overworld(session);
    let world = chunks.view();
    area.positions().filter_map(|pos| Some((pos, world.block(pos).unwrap()?))).collect()
}

#[test]
fn a_pane_between_two_stones_reaches_both() {
    let (dir, session) = three_chunks();
    place(&session, [0, 0, -5], "stone");
    place(&session, [2, 0, -5], "stone");
    assert_eq!(place(&session, [1, 0, -5], "glass_pane").changed, 1);
    assert_eq!(
        Dimension::overworld(&dir).block([1, 0, -5]),
        "minecraft:glass_pane[east=true,north=false,south=false,waterlogged=false,west=true]"
    );
}

#[test]
fn a_neighbour_in_another_chunk_joins_back_on_that_side_alone() {
    let (dir, session) = three_chunks();
    place(&session, [-1, -64, -1], "oak_fence[north=true]");
    let before = snapshot(&dir);
    // South of it the chunk is missing, and below it the world ends.
    let outcome = place(&session, [0, -64, -1], "oak_fence");
    assert_eq!((outcome.changed, outcome.skipped), (2, Skipped::default()));
    let blocks = blocks_in(&session, cuboid([-1, -64, -1], [0, -64, -1]));
    assert_eq!(blocks[&[-1, -64, -1].into()], state("oak_fence[north=true,east=true]"));
    assert_eq!(blocks[&[0, -64, -1].into()], state("oak_fence[west=true]"));
    session.back(ConflictPolicy::Spare);
    before.assert_same(&snapshot(&dir));
}

#[test]
fn a_post_runs_down_a_wall() {
    let (_dir, session) = three_chunks();
    session.try_set(cuboid([-9, -20, -5], [-3, 20, -5]), &typed("cobblestone_wall")).unwrap();
    let column = cuboid([-6, -20, -5], [-6, 20, -5]);
    let posts =
        || blocks_in(&session, column).values().filter(|it| it.get("up") == Some("true")).count();
    assert_eq!(posts(), 0);
    place(&session, [-6, 20, -4], "cobblestone_wall");
    assert_eq!(posts(), 41);
}

#[test]
fn placing_and_updating_join_as_the_model_does() {
    let names = "air stone oak_fence nether_brick_fence iron_bars cobblestone_wall cobblestone_wall \
                 oak_fence_gate oak_stairs oak_stairs[facing=east] oak_stairs[facing=south]";
    let area = cuboid([-7, -6, -7], [6, 5, 6]);
    let (_dir, session) = three_chunks();
    session.try_set(area, &mix(names.split(' ').map(block))).unwrap();
    let mut model = blocks_in(&session, area);
    let mut order = Vec::from_iter(model.keys().copied());
    order.sort_by_key(|pos| (model[pos].get("shape").is_none(), -pos.y));
    for pos in order {
        let joined =
            model[&pos].joined(|side| model.get(&pos.step(side)).copied().unwrap_or_default());
        model.insert(pos, joined);
    }

    let updated =
        session.run(BUILDER, &Progress::default(), |edit| edit.join(&area.into())).unwrap();
    assert_eq!(updated.skipped.ungenerated, 7 * 12 * 7);
    assert!(updated.changed > 500 && blocks_in(&session, area) == model);

    // The lists choose alike, since the seed is the same.
    let (_dir, session) = three_chunks();
    session.try_set(area, &mix(names.split(' ').map(typed))).unwrap();
    assert!(blocks_in(&session, area) == model);
}
