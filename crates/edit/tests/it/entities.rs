//! Entities come and go with edits, and are never doubled.

use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot};
use crate::worlds::*;
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity;
use chunkwright_edit::ConflictPolicy::{self, Force, Spare, WholeChunks};
use chunkwright_edit::{EntityChanges, HistoryConfig, Mask, Outcome, Result};
use chunkwright_fs::Disk;
use chunkwright_nbt::{Compound, snbt};
use chunkwright_testkit::fastnbt::IntArray;
use chunkwright_testkit::{Dimension, Layer, TempDir, Tree, Value};
use chunkwright_testkit::{copy_folder, copy_world, files, nbt, snapshot};
use chunkwright_world::{Access, ChunkCache, DimensionId, Progress};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const GOLD: &str = "minecraft:gold_block";
const POLICIES: [ConflictPolicy; 3] = [Spare, Force, WholeChunks];
/// Each test's chunks lie in a row. The last is far from the others.
const ROW: [i32; 3] = [0, 1, 40];

/// Where a world keeps its entities.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Era {
    Inline,
    Separate,
}

/// A world, and the game playing in it. A cow is known by the last number of its UUID.
struct Farm(TempDir);

fn cow(number: i32, chunk: i32) -> Value {
    let (uuid, x) = (IntArray::new(vec![0, 0, 0, number]), f64::from(chunk * 16) + 0.5);
    nbt!({ "id": "minecraft:cow", "UUID": uuid, "Pos": [x, 0.0, 0.5] })
}

fn numbers(entity: &Value) -> Vec<i32> {
    let Some(Value::IntArray(uuid)) = entity.at("UUID") else { panic!("{entity:?} has no UUID") };
    [uuid[3]].into_iter().chain(entity.items("Passengers").iter().flat_map(numbers)).collect()
}

fn typed(text: &str) -> Compound {
    snbt::parse(text).unwrap().as_compound().unwrap().clone()
}

impl Farm {
    /// Cow 1 stands in chunk 0.
    fn new(era: Era) -> Self {
        let farm = Self(TempDir::new().unwrap());
        for x in ROW {
            let terrain = if era == Era::Inline { chunk_of_1_16([x, 0]) } else { chunk([x, 0]) };
            farm.game().write(Layer::Terrain, [x, 0], &terrain);
        }
        farm.keep(0, vec![cow(1, 0)]);
        farm
    }

    fn game(&self) -> Dimension {
        Dimension::open(&self.0)
    }

    fn kept(&self, x: i32) -> Vec<Value> {
        let records = [Layer::Terrain, Layer::Entities].map(|it| self.game().read(it, [x, 0]));
        let lists = ["Level.Entities", "entities", "Entities"];
        records.iter().flatten().flat_map(|it| lists.map(|path| it.items(path)).concat()).collect()
    }

    fn keep(&self, x: i32, entities: Vec<Value>) {
        let mut game = self.game();
        if game.chunk([x, 0]).unwrap().at("Level").is_some() {
            game.rewrite(Layer::Terrain, [x, 0], |chunk| {
                *chunk.at_mut("Level").unwrap().list_mut("Entities") = entities;
            });
        } else if entities.is_empty() {
            game.delete(Layer::Entities, [x, 0]);
        } else {
            let position = IntArray::new(vec![x, 0]);
            let record = nbt!({ "DataVersion": 4903, "Position": position, "Entities": entities });
            game.write(Layer::Entities, [x, 0], &record);
        }
    }

    /// Takes a cow out of whichever chunk it is in, and puts it in another.
    fn lead(&self, number: i32, to: i32) {
        for x in ROW {
            let mut herd = self.kept(x);
            let count = herd.len();
            herd.retain(|it| numbers(it) != [number]);
            herd.extend((x == to).then(|| cow(number, to)));
            if herd.len() != count || x == to {
                self.keep(x, herd);
            }
        }
    }

    fn upgrade(&self) {
        for x in ROW {
            let herd = self.kept(x);
            self.game().write(Layer::Terrain, [x, 0], &chunk([x, 0]));
            self.keep(x, herd);
        }
    }

    /// Each cow and its chunk.
    fn census(&self) -> Vec<(i32, i32)> {
        let of = |x| self.kept(x).into_iter().flat_map(|it| numbers(&it)).map(move |n| (n, x));
        let mut all = Vec::from_iter(ROW.into_iter().flat_map(of));
        all.sort_unstable();
        all
    }

    fn session(&self) -> Session {
        Session::open(&self.0)
    }
}

/// Removes all from chunk 0, adds cow `number` to chunk 1, and sets a block in each.
fn swap(session: &Session, number: i32) -> Result<Outcome> {
    let area = cuboid([0, 0, 0], [16, 0, 0]).into();
    let new =
        typed(&format!(r#"{{id:"minecraft:cow",UUID:[I;0,0,0,{number}],Pos:[16.5,0d,0.5]}}"#));
    let outcome = session.run(BUILDER, &Progress::default(), |edit| {
        edit.change(&cuboid([15, 1, 0], [16, 1, 0]).into(), &Mask::Any, &block(GOLD))?;
        edit.paint(&area, |canvas| match canvas.chunk().pos().x {
            0 => canvas.remove_entities(|_| true).map(drop),
            _ => canvas.add_entity(new.clone(), DataVersion::NEWEST).map(drop),
        })
    })?;
    session.save().map(|()| outcome)
}

fn in_every_case(test: impl Fn(Farm, ConflictPolicy)) {
    for (era, policy) in
        [Era::Inline, Era::Separate].into_iter().flat_map(|era| POLICIES.map(|it| (era, it)))
    {
        println!("{era:?}, {policy:?}");
        test(Farm::new(era), policy);
    }
}

#[test]
fn undo_and_redo_give_back_the_very_nbt() {
    in_every_case(|farm, policy| {
        let (before, session) = (snapshot(&farm.0), farm.session());
        let swapped = EntityChanges { added: 1, removed: 1, changed: 0 };
        assert_eq!(swap(&session, 2).unwrap().entities, swapped);
        assert_eq!(
            (farm.census(), farm.game().read(Layer::Entities, [0, 0])),
            (vec![(2, 1)], None)
        );
        let after = snapshot(&farm.0);
        for _ in 0..2 {
            let outcome = session.back(policy);
            assert_eq!((outcome.entities, outcome.warnings), (swapped, vec![]));
            before.assert_same(&snapshot(&farm.0));
            session.forward(policy);
            after.assert_same(&snapshot(&farm.0));
        }
    });
}

#[test]
fn undo_finds_an_entity_that_has_wandered_and_spares_the_others() {
    in_every_case(|farm, policy| {
        swap(&farm.session(), 2).unwrap();
        [(2, 40), (7, 0), (8, 1), (9, 40)]
            .into_iter()
            .for_each(|(number, to)| farm.lead(number, to));
        farm.session().back(policy);
        assert_eq!(farm.census(), [(1, 0), (7, 0), (8, 1), (9, 40)]);
        farm.lead(1, 1);
        farm.session().forward(Spare);
        assert_eq!(farm.census(), [(2, 40), (7, 0), (8, 1), (9, 40)]);
        farm.session().back(policy);
        assert_eq!(Vec::from_iter(farm.census().iter().map(|it| it.0)), [1, 7, 8, 9]);
    });
}

#[test]
fn an_entity_that_is_in_the_world_already_does_not_come_back() {
    in_every_case(|farm, policy| {
        swap(&farm.session(), 2).unwrap();
        farm.lead(1, 40);
        let outcome = farm.session().back(policy);
        assert_eq!(farm.census(), [(1, 40)]);
        assert_eq!(outcome.entities, EntityChanges { added: 0, removed: 1, changed: 0 });
        assert_eq!(
            outcome.warnings,
            ["entities not restored, as they are in the world already: 1"]
        );
    });
}

#[test]
fn an_entity_that_was_moved_goes_home() {
    in_every_case(|farm, policy| {
        let moved = EntityChanges { added: 0, removed: 0, changed: 1 };
        assert_eq!(swap(&farm.session(), 1).unwrap().entities, moved);
        farm.lead(1, 40);
        assert_eq!(farm.session().back(policy).entities, moved);
        assert_eq!(farm.census(), [(1, 0)]);
    });
}

#[test]
fn a_rider_and_its_mount_are_told_apart() {
    for (mount, rider) in [(2, 7), (7, 2)] {
        let farm = Farm::new(Era::Separate);
        swap(&farm.session(), 2).unwrap();
        let mut pair = cow(mount, 1);
        put(&mut pair, "Passengers", nbt!([cow(rider, 1)]));
        farm.keep(1, vec![pair]);
        farm.session().back(Spare);
        assert_eq!(farm.kept(1), [cow(7, 1)]);
    }
}

#[test]
fn entities_go_back_into_a_chunk_that_the_game_has_upgraded() {
    for policy in POLICIES {
        let farm = Farm::new(Era::Inline);
        let mut named = cow(1, 0);
        put(&mut named, "CustomName", nbt!(r#"{"text":"Daisy"}"#));
        farm.keep(0, vec![named]);
        swap(&farm.session(), 2).unwrap();
        farm.lead(7, 0);
        farm.upgrade();
        farm.lead(2, 40);
        farm.session().back(policy);
        assert_eq!(farm.census(), [(1, 0), (7, 0)], "{policy:?}");
        assert_eq!(farm.kept(0)[1].at("CustomName"), Some(&nbt!("Daisy")));
        farm.session().forward(Spare);
        assert_eq!(farm.census(), [(2, 40), (7, 0)], "{policy:?}");
    }
}

#[test]
fn entities_that_optimize_world_left_in_the_terrain_are_found() {
    let farm = Farm::new(Era::Inline);
    swap(&farm.session(), 2).unwrap();
    let mut optimized = chunk([1, 0]);
    *optimized.list_mut("entities") = farm.kept(1);
    farm.game().write(Layer::Terrain, [1, 0], &optimized);
    farm.session().back(Spare);
    assert_eq!(farm.census(), [(1, 0)]);
}

#[test]
fn rescuing_a_lost_chunk_doubles_none_that_had_left_it() {
    let farm = Farm::new(Era::Inline);
    farm.session().set(spot([0, 0, 0]), GOLD);
    farm.lead(1, 40);
    farm.game().delete(Layer::Terrain, [0, 0]);
    farm.session().back(WholeChunks);
    assert_eq!((farm.census(), &*farm.game().block([0, 0, 0])), (vec![(1, 40)], AIR));
}

#[test]
fn a_rollback_neither_loses_nor_doubles_an_entity() {
    for (era, number) in [(Era::Inline, 2), (Era::Separate, 2), (Era::Separate, 1)] {
        let (start, mut rollbacks) = (Farm::new(era), 0);
        let before = snapshot(&start.0);
        for nth in 0.. {
            let (farm, done) = (Farm(copy_folder(&start.0)), AtomicUsize::new(0));
            let disk = Disk::watched(move |_, _| match done.fetch_add(1, Relaxed) < nth {
                true => Ok(()),
                false => Err(std::io::Error::other("the power is off")),
            });
            let session = || Session::on(disk, &farm.0, Access::Write, &HistoryConfig::default());
            if on_threads(1, || session().and_then(|it| swap(&it, number))).is_ok() {
                break;
            }
            let played = Farm(copy_folder(&farm.0));
            let session = farm.session();
            if session.take_notices().is_empty() {
                continue;
            }
            rollbacks += 1;
            before.assert_same(&snapshot(&farm.0));
            // This time the game runs first, and the cows wander off.
            played.census().into_iter().for_each(|(number, _)| played.lead(number, 40));
            played.session();
            assert_eq!(Vec::from_iter(played.census().iter().map(|it| it.0)), [1], "{era:?} {nth}");
        }
        assert!(rollbacks > 2);
    }
}

#[test]
fn an_entity_takes_the_version_of_its_record_and_leaves_the_terrain_alone() {
    let frame = typed(r#"{id:"item_frame",Pos:[0.5,0d,0.5],Item:{id:"short_grass",count:1}}"#);
    let add = |farm: &Farm| {
        let session = farm.session();
        let outcome = session.run(BUILDER, &Progress::default(), |edit| {
            edit.paint(&spot([0, 0, 0]).into(), |canvas| {
                let strangers =
                    [r#"{id:"cushion",Pos:[0.5,0d,0.5]}"#, r#"{id:"pig",Pos:[3d,0d,0d]}"#];
                let all = [frame.clone(), frame.clone()].into_iter().chain(strangers.map(typed));
                let added = all.map(|data| canvas.add_entity(data, DataVersion::NEWEST).unwrap());
                assert_eq!(Vec::from_iter(added), [true, true, false, false]);
                assert_eq!(canvas.entities()?.count(), 3);
                Ok(())
            })
        });
        assert_eq!(outcome.unwrap().warnings.len(), 2);
        session.save().unwrap();
        let kept = farm.kept(0);
        assert_ne!(numbers(&kept[1]), numbers(&kept[2]));
        assert_eq!(kept[1].at("Item"), Some(&nbt!({ "id": "minecraft:grass", "Count": 1_i8 })));
    };
    let old = Farm::new(Era::Inline);
    add(&old);
    assert!(old.game().chunk([0, 0]).unwrap().at("Level.Sections.0.SkyLight").is_some());

    let mixed = Farm::new(Era::Separate);
    mixed.game().rewrite(Layer::Entities, [0, 0], |it| put(it, "DataVersion", 2730));
    let terrain = files(mixed.0.path().join("region"));
    add(&mixed);
    mixed.session().back(Spare);
    assert!(files(mixed.0.path().join("region")) == terrain);
}

#[test]
fn the_entities_of_real_worlds_are_read_removed_and_restored() {
    for name in ["1_14_4", "1_15_2", "1_16_5", "1_17_1", "1_20_4"] {
        let Some(dir) = copy_world(&format!("tiny-1.9-to-1.20/{name}")) else { return };
        let stored = || {
            let game = Dimension::open(&dir);
            let records = game
                .finished_chunks()
                .flat_map(|at| [game.chunk(at), game.read(Layer::Entities, at)]);
            let count = |it: Value| it.items("Level.Entities").len() + it.items("Entities").len();
            records.flatten().map(count).sum::<usize>()
        };
        let (before, count, session) = (snapshot(&dir), stored(), Session::open(&dir));
        let cache = ChunkCache::new(session.world(), &DimensionId::overworld()).unwrap();
        let chunks = Dimension::open(&dir).finished_chunks();
        let read = chunks
            .flat_map(|[x, z]| cache.entities(chunkwright_geom::ChunkPos::new(x, z)).unwrap());
        assert_eq!(read.filter_map(|(_, data)| entity::uuid_of(&data)).count(), count, "{name}");
        assert!(count > 0, "{name}");

        let all = cuboid([-9999, -64, -9999], [9999, 319, 9999]).into();
        let clear = |it: &mut chunkwright_edit::Transaction<'_>| {
            it.paint(&all, |canvas| canvas.remove_entities(|_| true).map(drop))
        };
        session.run(BUILDER, &Progress::default(), clear).unwrap();
        session.save().unwrap();
        assert_eq!(stored(), 0, "{name}");
        session.back(Spare);
        before.assert_same(&snapshot(&dir));
    }
}
