//! An edit, an undo and a redo in each world of the corpus.

use crate::session::{Session, cuboid};
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_testkit::{Dimension, SUPPORTED_WORLDS, TOO_OLD_WORLDS};
use chunkwright_testkit::{copy_world, files, snapshot};
use chunkwright_world::{Access, World};

#[test]
fn each_world_takes_an_edit_and_gets_its_very_nbt_back() {
    for name in SUPPORTED_WORLDS {
        let Some(dir) = copy_world(name) else { return };
        println!("{name}");
        let old = Dimension::overworld(&dir);
        let [x, z] = old.finished_chunks().next().unwrap().map(|chunk| chunk * 16);
        let area = cuboid([x + 1, 3, z + 2], [x + 15, 90, z + 9]);
        let before = snapshot(old.path());

        let changed = Session::open(&dir).set(area, "lime_wool").changed;
        let (new, after) = (Dimension::overworld(&dir), snapshot(old.path()));
        assert_eq!(u128::from(changed), area.volume());
        assert!(area.positions().all(|pos| new.block(pos.to_array()) == "minecraft:lime_wool"));

        assert_eq!(Session::open(&dir).back(Spare).changed, changed);
        before.assert_same(&snapshot(old.path()));
        assert_eq!(Session::open(&dir).forward(Spare).changed, changed);
        after.assert_same(&snapshot(old.path()));
    }
}

#[test]
fn worlds_from_before_1_14_are_refused_unharmed() {
    for name in TOO_OLD_WORLDS {
        let Some(dir) = copy_world(name) else { return };
        let before = files(&dir);
        let error = World::open(&dir, Access::Write).unwrap_err().to_string();
        assert!(error.contains("the oldest supported version is 1.14"), "{name}: {error}");
        assert!(files(&dir) == before, "{name}");
    }
}
