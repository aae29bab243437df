//! Masks, against a model that judges one block at a time.

use crate::session::{BUILDER, Session, block, cuboid, state};
use chunkwright_blocks::{Biome, BlockState, DataVersion, Tag};
use chunkwright_edit::{Changer, Error, Job, Mask, RandomList, Restrictions, Selection};
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{BlockPos, Bounds, Direction, Mould, Seed, Shape};
use chunkwright_testkit::{Dimension, Layer, TempDir};
use chunkwright_world::folder::{Generator, NewLevel};
use chunkwright_world::{ChunkCache, DimensionId, Progress, View, World, WorldView};

/// Air from -16 to 15, but for the chunk at 0,0, which is missing.
pub(crate) fn three_chunks() -> (TempDir, Session) {
    let dir = TempDir::new().unwrap();
    let (name, version, spawn) = ("test".into(), NewLevel::OLDEST, BlockPos::new(-1, 0, -1));
    let level = NewLevel { name, version, seed: 0, spawn, generator: Generator::Void };
    drop(World::create(dir.path(), &level, 1, &Progress::default(), |_| Ok(())).unwrap());
    Dimension::overworld(&dir).delete(Layer::Terrain, [0, 0]);
    let session = Session::open(&dir);
    (dir, session)
}

pub(crate) fn mix(entries: impl IntoIterator<Item = Changer>) -> Changer {
    Changer::Random(RandomList::new(entries.into_iter().collect()).unwrap())
}

pub(crate) fn overworld(session: &Session) -> ChunkCache<'_> {
    ChunkCache::new(session.world(), &DimensionId::overworld()).unwrap()
}

fn blocks(name: &str) -> Mask {
    Mask::Blocks(vec![DataVersion::NEWEST.release().parse(name).unwrap()])
}

/// The blocks that pass, which the count must agree with.
pub(crate) fn passing(session: &Session, area: Bounds, mask: &Mask) -> Mould {
    let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
    let job = Job { builder: BUILDER, command: "", dimension, seed: Seed(3), progress };
    let mould = session.filter(&job, &area.into(), mask).unwrap().mould;
    assert_eq!(mould.count(), session.census(&job, &area.into(), mask).unwrap().total().into());
    mould
}

fn random_mask(seed: Seed, depth: u32) -> Mask {
    let inner = |n| random_mask(seed.derive(n), depth - 1);
    let property =
        |or_absent| Mask::Property { key: "half".into(), value: "top".into(), or_absent };
    match if depth == 0 { seed.0 % 12 } else { 8 + seed.0 % 10 } {
        0 => Mask::Existing,
        1 => Mask::Air,
        2 => Mask::Solid,
        3 => Mask::FullCube,
        4 => property(true),
        5 => property(false),
        6 => blocks("oak_stairs"),
        7 => Mask::Tag(Tag::named("wool").unwrap()),
        8 => Mask::Surface,
        9 => Mask::Biomes(vec![Biome::named("desert")]),
        10 => Mask::Within(Selection::from(cuboid([-3, -70, -9], [0, -49, -1]))),
        11 => Mask::Formula(Formula::parse("(x*z+y)%3==0", &["x", "y", "z"]).unwrap(), Frame::RAW),
        12 => Mask::Above(inner(0).into()),
        13 => Mask::Below(inner(0).into()),
        14 => Mask::Beside(inner(0).into()),
        15 => Mask::Not(inner(0).into()),
        16 => Mask::AllOf(vec![inner(0), inner(1)]),
        _ => Mask::AnyOf(vec![inner(0), inner(1)]),
    }
}

fn passes(mask: &Mask, pos: BlockPos, world: &WorldView<'_>) -> bool {
    let Some(state) = world.with_chunk(pos.chunk(), |it| it.block(pos).unwrap()).unwrap() else {
        return false;
    };
    let beside = |mask| Direction::ALL.iter().any(|&side| passes(mask, pos.step(side), world));
    match mask {
        Mask::Existing => !state.is_air(),
        Mask::Air => state.is_air(),
        Mask::Solid => state.is_solid(),
        Mask::FullCube => state.is_full_cube(),
        Mask::Property { or_absent, .. } => state.get("half").map_or(*or_absent, |it| it == "top"),
        Mask::Blocks(_) => state.kind().name() == "minecraft:oak_stairs",
        Mask::Tag(_) => state.kind().name().ends_with("_wool"),
        Mask::Surface => !state.is_air() && beside(&Mask::Air),
        Mask::Biomes(_) => cuboid([-4, -64, -4], [3, -49, -1]).contains(pos),
        Mask::Within(selection) => selection.contains(pos),
        Mask::Formula(..) => (pos.x * pos.z + pos.y) % 3 == 0,
        Mask::Above(mask) => passes(mask, pos.offset(0, -1, 0), world),
        Mask::Below(mask) => passes(mask, pos.offset(0, 1, 0), world),
        Mask::Beside(mask) => beside(mask),
        Mask::Not(mask) => !passes(mask, pos, world),
        Mask::AllOf(masks) => masks.iter().all(|mask| passes(mask, pos, world)),
        Mask::AnyOf(masks) => masks.iter().any(|mask| passes(mask, pos, world)),
        other => panic!("{other:?} has no model"),
    }
}

#[test]
fn any_mask_passes_the_blocks_that_the_model_does() {
    let (_dir, session) = three_chunks();
    let names = "air cave_air stone stone water red_wool glass oak_stairs oak_stairs[half=top]";
    session
        .try_set(cuboid([-16, -64, -16], [15, -40, 15]), &mix(names.split(' ').map(block)))
        .unwrap();
    let desert = cuboid([-2, -63, -3], [1, -50, -3]).into();
    let set = session.run(BUILDER, &Progress::default(), |edit| {
        edit.set_biome(&desert, &Mask::Any, Biome::named("desert"))
    });
    assert_eq!(set.unwrap().biomes, 8 * 16 * 4);

    let (area, chunks) = (cuboid([-6, -64, -6], [3, -46, 3]), overworld(&session));
    let world = chunks.view();
    for n in 0..150 {
        let mask = random_mask(Seed(1).derive(n), n as u32 % 4);
        let expected: Mould = area.positions().filter(|&pos| passes(&mask, pos, &world)).collect();
        assert!(passing(&session, area, &mask) == expected, "{mask:?}");
        let section = area.min.section();
        let cells = mask.cells(&chunks, section, Seed(0)).unwrap() & &area.mask(section);
        assert_eq!(cells, expected.mask(section), "{mask:?}");
    }
}

#[test]
fn nested_neighbour_masks_cost_no_more_than_their_reach() {
    let (_dir, session) = three_chunks();
    let centre = BlockPos::new(-1, 0, -1);
    session.set(Bounds::new(centre, centre), "stone");
    let mask = (0..30).fold(blocks("stone"), |mask, _| Mask::Beside(mask.into()));
    let column = passing(&session, cuboid([-1, -64, -1], [-1, 99, -1]), &mask);
    assert_eq!(column, (-15..=15).map(|n| centre.offset(0, 2 * n, 0)).collect());
}

#[test]
fn chances_are_met_and_independent() {
    let (_dir, session) = three_chunks();
    let area = cuboid([-16, 0, -16], [-1, 159, -1]);
    let share = |mask| passing(&session, area, &mask).count() as f64 / area.volume() as f64;
    assert_eq!([share(Mask::Chance(0.0)), share(Mask::Chance(1.0))], [0.0, 1.0]);
    assert!((share(Mask::AllOf(vec![Mask::Chance(0.5); 2])) - 0.25).abs() < 0.01);
    session.change(BUILDER, area, &Mask::Chance(0.5), &mix(["stone", "dirt"].map(block))).unwrap();
    assert!((share(blocks("dirt")) - 0.25).abs() < 0.01);
}

#[test]
fn neighbours_and_the_global_mask_are_judged_before_the_edit() {
    let (_dir, session) = three_chunks();
    session.set(cuboid([-1, 0, -1], [-1, 0, -1]), "stone");
    let row = cuboid([-3, 0, -1], [3, 0, -1]);
    let outcome = session.run(BUILDER, &Progress::default(), |edit| {
        edit.restrict(Restrictions { mask: Some(Mask::Air), ..Default::default() });
        edit.change(&row.into(), &Mask::Any, &block("stone"))?;
        edit.change(&row.into(), &Mask::Beside(blocks("stone").into()), &block("dirt"))?;
        edit.change(&row.into(), &blocks("stone"), &BlockState::AIR.into())
    });
    assert_eq!(outcome.unwrap().changed, 2);
    let chunks = overworld(&session);
    let found: Vec<_> =
        row.positions().map(|pos| chunks.view().block(pos).unwrap().unwrap()).collect();
    assert_eq!(found, ["air", "dirt", "stone", "dirt", "air", "air", "air"].map(state));
}

#[test]
fn an_edit_over_the_limit_is_refused_whole() {
    let (_dir, session) = three_chunks();
    let two_rows = |limit| {
        session.run(BUILDER, &Progress::default(), |edit| {
            edit.restrict(Restrictions { limit: Some(limit), ..Default::default() });
            let row = |y| Selection::from(cuboid([-5, y, -1], [4, y, -1]));
            (0..2).try_for_each(|y| edit.change(&row(y), &Mask::Any, &block("stone")))
        })
    };
    for limit in [0, 9, 19] {
        assert!(matches!(two_rows(limit), Err(Error::OverLimit(_))));
    }
    assert!(session.history(BUILDER).undo.is_empty());
    assert_eq!(two_rows(20).unwrap().changed, 20);
}
