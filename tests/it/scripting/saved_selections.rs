//! `//sel save` and `//sel load`.

use std::fs;
use std::path::{Path, PathBuf};

use chunkwright_testkit::files;
use serde_json::Value;

use crate::support::{World, message};

/// Each kind of selection, and commands that make one. `samples/selections-N` holds each as
/// the first version that had it saved it.
const KINDS: [(&str, &[&str]); 7] = [
    ("cuboid", &["pos1 9,4,-3", "pos2 -2,0,5"]),
    (
        "frustum",
        &[
            "baseCenter 0,0,0",
            "topCenter 7,12,-3",
            "freeRadius 5,1,2",
            "freeRadius2 0,2,4",
            "cylinder frustum 0.4",
        ],
    ),
    ("ellipsoid", &["center 1,9,-2", "radius 4,12,0", "ry 1,11,-2"]),
    ("mould", &["at 0,-61,0 ellipsoid 18 --sel pit", "mould filter default pit --only dirt"]),
    ("chunks", &["chunks select -2,-2..-1,-1 1,0"]),
    ("polygon", &["polygon -3 4 -9,0 12,-5 3,2 6,14"]),
    ("convex", &["convex -9,0,0 12,3,-5 3,14,2 6,-2,14"]),
];

fn folder(world: &World) -> PathBuf {
    world.path().join("chunkwright/selections/console")
}

/// What `//sel list` says of the current selection after these commands.
fn selected(world: &World, lines: &[&str]) -> Value {
    let listed = world.last(&[lines, &["sel list"]].concat());
    listed["rows"].as_array().unwrap().iter().find(|row| row["current"] == true).unwrap().clone()
}

#[test]
fn every_kind_comes_back_in_a_later_run_and_from_its_sample() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/samples");
    let world = World::flat();
    for (kind, lines) in KINDS {
        let original = selected(&world, &[lines, &[&format!("sel save {kind}")]].concat());
        assert_eq!(original["shape"], kind);
        let version = if ["polygon", "convex"].contains(&kind) { 2 } else { 1 };
        let sample = samples.join(format!("selections-{version}/{kind}.selection"));
        fs::copy(sample, folder(&world).join("sample.selection")).unwrap();
        let expected = world.copy();
        assert!(expected.last(&[lines, &["set glass"]].concat())["changed"].as_u64() > Some(99));
        for name in [kind, "sample"] {
            let (copy, load) = (world.copy(), format!("sel load {name}"));
            assert_eq!(selected(&copy, &[&load, "set glass"]), original);
            expected.snapshot().assert_same(&copy.snapshot());
        }
    }
}

#[test]
fn selections_belong_to_a_builder_and_can_be_replaced_listed_and_deleted() {
    let world = World::flat();
    world.edit(&[
        "pos 0,0,0 1,1,1",
        "sel save Plot",
        "pos 0,0,0 2,2,2 --sel other",
        "sel save con",
    ]);
    let replaced = world.last(&["pos 0,0,0 2,2,2 --sel other", "sel save plot --sel other"]);
    assert_eq!(replaced["overwrote"], true);
    assert_eq!(world.last(&["sel load PLOT --sel a", "size --sel a"])["count"], 27);
    let rows = world.last(&["sel saved"])["rows"].take();
    assert_eq!([&rows[0]["name"], &rows[1]["name"]], ["con", "plot"]);

    world.run("edit", &["--session=ann", "sel load plot"]).fails(1, &["no saved selection"]);
    world.run("edit", &["sel load plto"]).fails(1, &["`plot`"]);
    world.edit(&["sel delete con"]);
    assert_eq!(Vec::from_iter(files(folder(&world)).into_keys()), [Path::new("plot.selection")]);
}

#[test]
fn a_bad_name_an_unfinished_selection_a_dry_run_and_a_failed_atomic_run_save_nothing() {
    let world = World::flat();
    for name in ["../x", "a/b", r"a\b", "/tmp/x", "..", "a.b", &"x".repeat(49)] {
        for verb in ["save", "load", "delete"] {
            let line = format!("sel {verb} {name}");
            world.run("edit", &["pos 0,0,0 1,1,1", &line]).fails(1, &["cannot be a name"]);
        }
    }
    world.run("edit", &["pos1 0,0,0", "sel save a"]).fails(1, &["unfinished"]);
    let lines = ["pos 0,0,0 1,1,1", "sel save a", "desel", "sel load a", "size"];
    assert_eq!(world.last(&[&["--dry-run"], &lines[..]].concat())["count"], 8);
    world.run("edit", &[&["--atomic"], &lines[..], &["paste"]].concat()).fails(1, &["taken back"]);
    assert!(files(world.path()).keys().all(|path| !path.starts_with("chunkwright/selections")));
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_found_by_check() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 1,1,1", "sel save a"]);
    let path = folder(&world).join("a.selection");
    let good = fs::read(&path).unwrap();
    let with = |index: usize, byte| [&good[..index], &[byte], &good[index + 1..]].concat();
    for (bytes, cause) in [
        (with(8, 3), "needs a newer Chunkwright"),
        (with(good.len() - 1, 9), "checksum"),
        (good[..20].to_vec(), "too short"),
    ] {
        fs::write(&path, bytes).unwrap();
        let run = world.run("edit", &["--json", "sel load a"]).fails(1, &[cause, "a.selection"]);
        assert_eq!(run.json()[0]["error"]["kind"], "data");
        assert!(message(&world.last(&["sel saved"])).contains(cause));
        world.run("check", &[]).fails(1, &[cause]);
    }
}
