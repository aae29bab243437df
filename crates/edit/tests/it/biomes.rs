//! Biomes in each version's form, and their undo.

use crate::masks::{overworld, three_chunks};
use crate::session::{BUILDER, Session, cuboid};
use chunkwright_blocks::{Biome, DataVersion};
use chunkwright_edit::{ConflictPolicy, Mask, Outcome};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_testkit::{Dimension, Layer, SUPPORTED_WORLDS, Tree, Value};
use chunkwright_testkit::{copy_world, differences, snapshot};
use chunkwright_world::Progress;

fn set(session: &Session, builder: &str, area: Bounds, name: &str) -> Outcome {
    let outcome = session.run(builder, &Progress::default(), |edit| {
        edit.set_biome(&area.into(), &Mask::Any, Biome::named(name))
    });
    session.save().unwrap();
    outcome.unwrap()
}

fn biome_at(session: &Session, pos: BlockPos) -> Biome {
    overworld(session).chunk(pos.chunk()).unwrap().unwrap().biome(pos).unwrap().unwrap()
}

/// The number or name that a chunk's NBT has for a position, if its lowest layer is `floor`.
fn stored(chunk: &Value, floor: i32, BlockPos { x, y, z }: BlockPos) -> String {
    let cube = (y & 12) * 4 + (z & 12) + (x & 12) / 4;
    if let Some(Value::IntArray(ids)) = chunk.at("Level.Biomes") {
        let index =
            if ids.len() == 256 { (z & 15) * 16 + (x & 15) } else { (y - floor) / 16 * 64 + cube };
        return ids[index as usize].to_string();
    }
    let is_there = |it: &&Value| it.at("Y").unwrap().as_i64() == Some((y >> 4).into());
    let section = chunk.items("sections").iter().find(is_there).unwrap();
    let palette = section.items("biomes.palette");
    let bits = (0..).find(|bits| 1 << bits >= palette.len()).unwrap();
    let index = match section.at("biomes.data") {
        Some(Value::LongArray(longs)) => {
            assert_eq!(longs.len(), 64usize.div_ceil(64 / bits));
            let cube = cube as usize;
            longs[cube / (64 / bits)] as usize >> (cube % (64 / bits) * bits) & ((1 << bits) - 1)
        }
        _ => 0,
    };
    palette[index].as_str().unwrap().to_owned()
}

#[test]
fn a_biome_is_written_in_each_version_and_nothing_else_is_touched() {
    for name in SUPPORTED_WORLDS {
        let Some(dir) = copy_world(name) else { return };
        let [x, z] = Dimension::overworld(&dir).finished_chunks().next().unwrap();
        let read = || Dimension::overworld(&dir).chunk([x, z]).unwrap();
        let (old, session) = (read(), Session::open(&dir));
        let corner = BlockPos::new(x * 16, 32, z * 16);
        let chunk = overworld(&session).chunk(corner.chunk()).unwrap().unwrap();
        let (floor, is_numbered) = (chunk.height().min_y, old.at("Level.Biomes").is_some());
        let spell = |biome: Biome| match is_numbered {
            true => biome.id_in(chunk.version()).unwrap().to_string(),
            false => biome.to_string(),
        };

        let area = Bounds::new(corner.offset(5, 13, 2), corner.offset(9, 17, 3));
        let outcome = set(&session, BUILDER, area, "end_barrens");
        let cells = match chunk.version() < DataVersion(2203) {
            true => Bounds::new(corner.offset(5, -32, 2), corner.offset(9, 223, 3)),
            false => Bounds::new(corner.offset(4, 12, 0), corner.offset(11, 19, 3)),
        };
        assert_eq!((outcome.changed, outcome.biomes.into()), (0, cells.volume()), "{name}");
        let new = read();
        for pos in Bounds::new(corner, corner.offset(15, 31, 15)).positions().step_by(7) {
            let was = stored(&old, floor, pos);
            assert_eq!(spell(chunk.biome(pos).unwrap().unwrap()), was, "{name} at {pos}");
            let barrens = if is_numbered { "43" } else { "minecraft:end_barrens" };
            let expected = if cells.contains(pos) { barrens } else { &was };
            assert_eq!(stored(&new, floor, pos), expected, "{name} at {pos}");
        }
        let others = differences(&old, &new).into_iter().filter(|it| !it.contains("iomes"));
        assert_eq!(others.collect::<Vec<_>>(), [""; 0], "{name}");

        assert_eq!(session.back(ConflictPolicy::Spare).biomes, outcome.biomes, "{name}");
        assert_eq!(differences(&old, &read()), [""; 0], "{name}");
    }
}

#[test]
fn an_old_chunk_keeps_a_mods_number_and_lacks_newer_biomes() {
    let Some(dir) = copy_world("tiny-1.9-to-1.20/1_16_5") else { return };
    let mut game = Dimension::overworld(&dir);
    let [x, z] = game.finished_chunks().next().unwrap();
    game.rewrite(Layer::Terrain, [x, z], |chunk| {
        let Some(Value::IntArray(ids)) = chunk.at_mut("Level.Biomes") else { panic!() };
        ids[..3].copy_from_slice(&[999, 17, 999]);
    });
    let (corner, before) = (BlockPos::new(x * 16, 0, z * 16), snapshot(&dir));
    let (session, area) = (Session::open(&dir), Bounds::new(corner, corner.offset(7, 0, 0)));
    for lacking in ["cherry_grove", "terralith:moonlight_grove"] {
        let outcome = set(&session, BUILDER, area, lacking);
        assert_eq!((outcome.biomes, outcome.skipped.outdated), (0, 8));
        assert!(outcome.warnings[0].contains(lacking), "{outcome:?}");
    }
    before.assert_same(&snapshot(&dir));

    let ids = || {
        let chunk = Dimension::overworld(&dir).chunk([x, z]).unwrap();
        [0, 4, 8].map(|dx| stored(&chunk, 0, corner.offset(dx, 0, 0)))
    };
    set(&session, BUILDER, area, "windswept_hills");
    assert_eq!(ids(), ["3", "3", "999"]);
    session
        .run("bob", &Progress::default(), |edit| {
            edit.change(&area.into(), &Mask::Any, &crate::session::block("gold_block"))
        })
        .unwrap();
    session.back(ConflictPolicy::Spare);
    assert_eq!(ids(), ["999", "17", "999"]);
}

#[test]
fn undo_and_redo_spare_later_biomes_unless_forced() {
    const MODDED: &str = "terralith:moonlight_grove";
    for (policy, undone, conflict) in
        [(ConflictPolicy::Spare, MODDED, 64), (ConflictPolicy::Force, "plains", 0)]
    {
        let (_dir, session) = three_chunks();
        let row = || [-16, -12, -8].map(|x| biome_at(&session, BlockPos::new(x, 0, -1)));
        set(&session, BUILDER, cuboid([-16, 0, -1], [-9, 0, -1]), "desert");
        set(&session, "bob", cuboid([-12, 0, -1], [-5, 0, -1]), MODDED);

        assert_eq!(session.back(policy).skipped.conflict, conflict);
        assert_eq!(row(), ["plains", undone, MODDED].map(Biome::named));
        // A block that is placed now makes the redo merge too.
        let stone = crate::session::block("stone");
        session.change("bob", cuboid([-1; 3], [-1; 3]), &Mask::Any, &stone).unwrap();
        session.forward(ConflictPolicy::Spare);
        assert_eq!(row(), ["desert", MODDED, MODDED].map(Biome::named));
    }
}
