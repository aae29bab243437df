//! `check` and `repair`, on files that the tests damage.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use chunkwright::__program::commands::registry;
use chunkwright::__program::config::Config;
use chunkwright_builder::{CommandError, Name, Session};
use chunkwright_fs::Disk;
use chunkwright_geom::Seed;
use chunkwright_testkit::{Layer, SUPPORTED_WORLDS, TOO_OLD_WORLDS, Tree, nbt};
use chunkwright_world::{Access, DimensionId, Progress};
use serde_json::{Value, json};

use crate::docs::blocks;
use crate::support::{World, message};

const TERRAIN: &str = "region/r.0.0.mca";
const SECTOR: usize = 4096;

/// Changes the bytes of a file.
fn damage(world: &World, file: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(world.path().join(file)).unwrap();
    change(&mut bytes);
    fs::write(world.path().join(file), bytes).unwrap();
}

/// The offset of the record in a slot.
fn start(region: &[u8], slot: usize) -> usize {
    (u32::from_be_bytes(region.as_chunks().0[slot]) >> 8) as usize * SECTOR
}

fn corrupt(region: &mut [u8], slot: usize) {
    let start = start(region, slot);
    region[start + 20..start + 60].fill(0xff);
}

fn column(reply: &Value, key: &str) -> Vec<String> {
    reply["rows"].as_array().unwrap().iter().map(|it| it[key].as_str().unwrap().into()).collect()
}

/// A flat world whose r.0.0 has 16 chunks. Each of the first row has a cow.
fn healthy() -> World {
    let world = World::new(&["--terrain", "flat", "--radius", "4"]);
    for x in 0..4 {
        let cow = nbt!({ "id": "minecraft:cow", "UUID": [I; 0, 0, 0, x], "ForcedAge": 0 });
        let record = nbt!({ "DataVersion": 4671, "Position": [I; x, 0], "Entities": [cow] });
        world.overworld().write(Layer::Entities, [x, 0], &record);
    }
    damage(&world, "entities/r.0.0.mca", |it| it[SECTOR..SECTOR + 16].fill(0x7f));
    world
}

/// Checks that `check` finds these kinds, that a dry run changes nothing, that `repair` leaves no
/// damage and that its undo gives back every byte. Gives the repair's reply, and leaves it done.
#[track_caller]
fn repaired(world: &World, kinds: &[&str], options: &[&str]) -> Value {
    let damaged = world.game_files();
    let check = world.run("check", &["--json"]).fails(1, &[]).json().remove(0);
    let mut found = column(&check, "kind");
    found.retain(|kind| kind != "entities_without_chunk");
    assert_eq!(found, kinds, "{check}");
    let repair =
        |more: &[&str]| world.run("repair", &[options, more].concat()).ok().json().remove(0);
    let planned = repair(&["--json", "--dry-run"]);
    assert!(world.game_files() == damaged);
    let done = repair(&["--json"]);
    assert_eq!(planned["rows"], done["rows"]);
    world.run("check", &[]).ok();
    let undone = world.copy();
    undone.edit(&["//undo"]);
    assert!(undone.game_files() == damaged, "the undo of {kinds:?} gives other bytes");
    done
}

#[test]
fn a_damaged_header_is_rebuilt_with_every_chunk() {
    type Case = (&'static str, &'static str, fn(&mut Vec<u8>));
    let cases: [Case; 12] = [
        (TERRAIN, "zeroed_header", |it| it[..2 * SECTOR].fill(0)),
        (TERRAIN, "zeroed_header", |it| it[..SECTOR].fill(0)),
        (TERRAIN, "zeroed_header", |it| it[..256].fill(0)),
        (TERRAIN, "zeroed_header", |it| it[256..6000].fill(0)),
        ("entities/r.0.0.mca", "zeroed_header", |it| it[..SECTOR].fill(0)),
        (TERRAIN, "broken_entry", |it| it[4..8].copy_from_slice(&[9, 9, 9, 1])),
        (TERRAIN, "broken_entry", |it| it[7] = 0),
        (TERRAIN, "broken_entry", |it| it[3] = 9),
        (TERRAIN, "broken_entry", |it| it[2 * SECTOR] = 0x7f),
        (TERRAIN, "broken_entry", |it| it[..SECTOR].fill(0xee)),
        (TERRAIN, "misplaced", |it| it[..8].rotate_left(4)),
        (TERRAIN, "misplaced", |it| it.copy_within(0..4, 4)),
    ];
    let healthy = healthy();
    for (file, kind, change) in cases {
        let world = healthy.copy();
        damage(&world, file, change);
        assert_eq!(repaired(&world, &[kind], &[])["chunks_after"], 64);
        healthy.snapshot().assert_same(&world.snapshot());
    }
}

#[test]
fn after_random_damage_every_record_that_is_still_in_the_file_comes_back() {
    let (healthy, mut random) = (healthy(), fastrand::Rng::with_seed(16));
    let (whole, chunks) = (fs::read(healthy.path().join(TERRAIN)).unwrap(), healthy.overworld());
    for round in 0..12 {
        let (world, mut bytes) = (healthy.copy(), whole.clone());
        // Entries and records get random bytes that are not zero, and the file may lose its end.
        for (end, most) in [(512, 200), (whole.len(), 9000)] {
            let from = random.usize(..end);
            let hit = bytes[from..end].iter_mut().take(random.usize(1..most));
            hit.for_each(|byte| *byte = random.u8(1..));
        }
        bytes.truncate(random.usize(whole.len() / 2..whole.len() * 2));
        fs::write(world.path().join(TERRAIN), &bytes).unwrap();
        world.run("repair", &[]).ok();
        assert_eq!(world.last(&["/check"])["count"], 0, "{round}");
        let now = world.overworld();
        for (x, z) in (0..4).flat_map(|x| (0..4).map(move |z| (x, z))) {
            let offset = start(&whole, (x + 32 * z) as usize);
            if bytes.get(offset..offset + SECTOR) == whole.get(offset..offset + SECTOR) {
                assert_eq!(now.chunk([x, z]), chunks.chunk([x, z]), "{round}: {x},{z}");
            }
        }
        world.edit(&["//undo"]);
        assert!(fs::read(world.path().join(TERRAIN)).unwrap() == bytes, "{round}");
    }
}

#[test]
fn of_several_copies_the_one_saved_last_is_taken() {
    let world = healthy();
    let mut copies = Vec::<u8>::new();
    for time in [5_i64, 9, 7] {
        let stamp = |chunk: &mut chunkwright_testkit::Value| {
            *chunk.at_mut("LastUpdate").unwrap() = nbt!(time);
        };
        world.overworld().rewrite(Layer::Terrain, [0, 0], stamp);
        let bytes = fs::read(world.path().join(TERRAIN)).unwrap();
        copies.extend(&bytes[start(&bytes, 0)..][..SECTOR]);
    }
    damage(&world, TERRAIN, |it| {
        it[..2 * SECTOR].fill(0);
        it.extend(copies);
    });
    repaired(&world, &["zeroed_header"], &[]);
    assert_eq!(world.overworld().chunk([0, 0]).unwrap().at("LastUpdate"), Some(&nbt!(9_i64)));
}

#[test]
fn the_history_tells_which_of_our_own_copies_is_the_newest() {
    let world = healthy();
    for line in ["//set stone", "//set sand", "//set glass", "//set dirt", "//undo"] {
        world.edit(&["//pos 5,0,5 5,0,5", line]);
        let zeroed = world.copy();
        damage(&zeroed, TERRAIN, |it| it[..2 * SECTOR].fill(0));
        assert_eq!(zeroed.run("repair", &[]).ok().stderr, "", "{line}");
        world.snapshot().assert_same(&zeroed.snapshot());
    }
}

#[test]
fn a_renamed_region_goes_home() {
    let (healthy, world) = (healthy(), healthy());
    for layer in ["region", "entities"].map(|it| world.path().join(it)) {
        fs::rename(layer.join("r.0.0.mca"), layer.join("r.5.5.mca")).unwrap();
    }
    repaired(&world, &["misplaced", "misplaced"], &[]);
    healthy.snapshot().assert_same(&world.snapshot());
    assert!(!world.path().join("region/r.5.5.mca").exists());
}

#[test]
fn damaged_chunks_are_one_finding_and_come_from_the_backup_or_go_with_their_entities() {
    let (backup, world) = (healthy(), healthy());
    damage(&world, TERRAIN, |it| [1, 2, 33].into_iter().for_each(|slot| corrupt(it, slot)));
    damage(&world, "region/r.-1.0.mca", |it| it.truncate(5000));
    world.run("check", &[]).fails(1, &["found 2 problems", "3 chunks", "1,0; 2,0; 1,1"]);
    let (kinds, other) = (["truncated_header", "damaged_chunk"], world.copy());

    let reply = repaired(&world, &kinds, &["--from", backup.path().to_str().unwrap()]);
    assert_eq!(
        (column(&reply, "action"), &reply["chunks"]),
        (vec!["from_backup".into()], &json!(19))
    );
    backup.snapshot().assert_same(&world.snapshot());

    let reply = repaired(&other, &kinds, &[]);
    assert_eq!([&reply["chunks_before"], &reply["chunks_after"]], [48, 45]);
    let size = |world: &World| -> usize {
        let files = world.game_files().into_iter();
        files.filter(|(path, _)| path.extension().unwrap() == "mca").map(|it| it.1.len()).sum()
    };
    assert_eq!(reply["bytes_after"], size(&other));
    // Three chunks, the entities of two, and the 16 of the file that was cut off.
    assert_eq!(backup.snapshot().changed(&other.snapshot()).len(), 3 + 2 + 16);
}

#[test]
fn an_oversized_chunk_is_relisted_restored_or_deleted_with_its_file() {
    let Some(healthy) = World::real("1.15.2-external-mcc") else { return };
    // Without level.dat, `edit` needs a readable chunk to open the world.
    let mut other = healthy.overworld().chunk([-96, -8]).unwrap();
    *other.at_mut("Level").unwrap() = nbt!({ "xPos": 0, "zPos": 0, "Status": "full" });
    healthy.overworld().write(Layer::Terrain, [0, 0], &other);
    let (external, backup) = ("region/c.-96.-8.mcc", healthy.path().to_str().unwrap());

    let world = healthy.copy();
    damage(&world, "region/r.-3.-1.mca", |it| it[..2 * SECTOR].fill(0));
    repaired(&world, &["zeroed_header"], &[]);
    healthy.snapshot().assert_same(&world.snapshot());
    damage(&world, external, |it| it[100..200].fill(0xff));
    let without_backup = world.copy();
    repaired(&world, &["damaged_chunk"], &["--from", backup]);
    healthy.snapshot().assert_same(&world.snapshot());
    repaired(&without_backup, &["damaged_chunk"], &[]);
    assert!(!without_backup.path().join(external).exists());
}

#[test]
fn level_dat_and_a_players_file_come_from_their_old_copies_or_the_backup() {
    let backup = World::flat().with_steve();
    let (world, level) = (backup.copy(), fs::read(backup.path().join("level.dat")).unwrap());
    fs::write(world.steve_file(), []).unwrap();
    damage(&world, "level.dat", |it| it.truncate(40));
    world.run("edit", &["//undo"]).fails(1, &["level.dat is damaged", "chunkwright repair"]);

    let hopeless = world.copy();
    hopeless.run("repair", &[]).fails(1, &["level.dat is still damaged", "older copy"]);
    repaired(&hopeless, &["damaged_file"], &["--from", backup.path().to_str().unwrap()]);
    assert!(hopeless.game_files() == backup.game_files());

    fs::write(world.path().join("level.dat_old"), &level).unwrap();
    repaired(&world, &["damaged_file"; 2], &[]);
    assert_eq!(fs::read(world.path().join("level.dat")).unwrap(), level);
    fs::remove_file(world.path().join("level.dat")).unwrap();
    repaired(&world, &["damaged_file"], &[]);
}

#[test]
fn what_is_no_damage_is_left_alone() {
    let world = healthy();
    for (chunk, version) in [([2, 2], 1343), ([3, 2], 9999)] {
        let stamp = |it: &mut chunkwright_testkit::Value| {
            *it.at_mut("DataVersion").unwrap() = nbt!(version);
        };
        world.overworld().rewrite(Layer::Terrain, chunk, stamp);
    }
    world.overworld().delete(Layer::Entities, [3, 0]);
    damage(&world, TERRAIN, |it| {
        let start = start(it, 32);
        it[start + 4] = 127;
        it[..4].fill(0);
    });
    let (before, check) = (world.game_files(), world.last(&["/check"]));
    assert_eq!(
        column(&check, "kind"),
        ["too_old", "too_new", "unreadable", "entities_without_chunk"]
    );
    assert!(check["count"] == 0 && !check["rows"].to_string().contains("damaged"), "{check}");
    assert!(message(&world.last(&["/repair"])).contains("nothing to repair"));
    assert!(world.game_files() == before);

    // They also outlast the repair of their file.
    let whole = fs::read(world.path().join(TERRAIN)).unwrap();
    damage(&world, TERRAIN, |it| it[4 * 66 + 3] = 0);
    world.run("repair", &[]).ok();
    let now = fs::read(world.path().join(TERRAIN)).unwrap();
    for slot in [32, 66, 67] {
        assert_eq!(now[start(&now, slot)..][..200], whole[start(&whole, slot)..][..200]);
    }
}

#[test]
fn an_area_that_a_tool_has_deleted_is_no_damage_and_a_doubtful_stretch_can_be_relisted() {
    let healthy = healthy();
    let world = healthy.copy();
    damage(&world, TERRAIN, |it| (0..4).for_each(|row| it[row * 128 + 4..][..12].fill(0)));
    assert!(!world.run("check", &[]).ok().stderr.contains("--relist"));

    let world = healthy.copy();
    damage(&world, TERRAIN, |it| it[..12].fill(0));
    assert!(world.run("check", &[]).ok().stderr.contains("--relist"));
    assert!(world.run("repair", &[]).ok().stdout.contains("nothing to repair"));
    world.run("repair", &["--relist"]).ok();
    healthy.snapshot().assert_same(&world.snapshot());
}

#[test]
fn real_worlds_need_no_repair_and_get_all_their_terrain_back_from_zeroed_headers() {
    for name in SUPPORTED_WORLDS.iter().chain(TOO_OLD_WORLDS) {
        let Some(world) = World::real(name) else { return };
        let healthy = world.game_files();
        if TOO_OLD_WORLDS.contains(name) {
            world.run("repair", &[]).fails(1, &["oldest supported"]);
            assert!(world.game_files() == healthy, "{name}");
            continue;
        }
        let terrain = healthy.iter().filter(|(path, _)| path.parent().unwrap().ends_with("region"));
        let terrain = terrain
            .filter(|(path, it)| it.len() > 2 * SECTOR && path.extension().unwrap() == "mca");
        let (file, _) = terrain.min_by_key(|(_, it)| it.len().abs_diff(1 << 20)).unwrap();
        let before = world.snapshot();
        damage(&world, file.to_str().unwrap(), |it| it[..2 * SECTOR].fill(0));
        let reply = world.run("repair", &["--json"]).ok().json().remove(0);
        assert_eq!(column(&reply, "action"), ["relisted"], "{name}");
        assert_eq!(reply["rows"][0]["files"].as_array().unwrap().len(), 1, "{name}");
        before.assert_same(&world.snapshot());
    }
}

/// Runs a line on a disk whose operations fail from the `nth` on: only that one, or all of them.
fn run_failing(world: &World, line: &str, nth: usize, lasts: bool) -> Result<(), CommandError> {
    let count = AtomicUsize::new(0);
    let disk = Disk::watched(move |_, _| match count.fetch_add(1, Relaxed) {
        index if index == nth || lasts && index > nth => Err(ErrorKind::StorageFull.into()),
        _ => Ok(()),
    });
    let world = chunkwright_world::World::open_on(disk, world.path(), Access::Write)?;
    let editor = Config::default().editor(world)?;
    let (world, overworld) = (editor.world(), DimensionId::overworld());
    let mut session = Session::new(Name::console(), world, overworld, Seed::new(1))?;
    session.run(registry().parse(line, world.version())?, &editor, &Progress::default())?;
    Ok(editor.save()?)
}

#[test]
fn a_repair_and_a_removal_are_whole_or_absent_whichever_write_fails() {
    let start = World::flat().with_steve();
    start.overworld().write(Layer::Entities, [1, 0], &nbt!({ "DataVersion": 4671 }));
    damage(&start, TERRAIN, |it| corrupt(it, 1));
    damage(&start, "region/r.-1.0.mca", |it| it[..2 * SECTOR].fill(0));
    fs::write(start.steve_file(), "cut off").unwrap();
    let (before, mut failures) = (start.game_files(), 0);
    let removal = format!("/players remove {}", start.steve_file().file_stem().unwrap().display());
    for line in ["/repair", &removal] {
        let done = start.copy();
        done.edit(&[line]);
        let names = |world: &World| BTreeSet::from_iter(world.game_files().into_keys());
        for (nth, lasts) in (0..).flat_map(|nth| [(nth, false), (nth, true)]) {
            let world = start.copy();
            let result = run_failing(&world, line, nth, lasts);
            // Opening the world rolls back what a failing disk could not.
            let editor = chunkwright::__program::config::open(world.path(), Access::Write).unwrap();
            if editor.history("console").undo.is_empty() {
                let mut now = world.game_files();
                // A disk that keeps failing also keeps the drafts, which the game ignores.
                now.retain(|path, _| !lasts || !Disk::is_draft(path));
                assert!(result.is_err() && now == before, "{line} {nth} {lasts}: {:?}", now.keys());
                failures += 1;
                continue;
            }
            assert_eq!(names(&world), names(&done), "{line} {nth} {lasts}");
            if line == "/repair" {
                done.snapshot().assert_same(&world.snapshot());
            }
            if result.is_ok() && lasts {
                break;
            }
        }
    }
    assert!(failures > 40, "{failures}");
}

#[test]
fn the_examples_of_the_manual_work() {
    let (backup, world) = (healthy(), healthy());
    damage(&world, TERRAIN, |it| corrupt(it, 1));
    let [first, rest @ ..] = &blocks("docs/reference/repair.md", "sh")[0][..] else {
        panic!("no example")
    };
    let run = |line: &String| {
        let line = line.replace(
            "backups/Island.zip",
            &shlex::try_quote(backup.path().to_str().unwrap()).unwrap(),
        );
        let words = shlex::split(&line).unwrap();
        world.run(&words[1], &Vec::from_iter(words[3..].iter().map(String::as_str)))
    };
    run(first).fails(1, &["is damaged"]);
    rest.iter().for_each(|line| drop(run(line).ok()));
    world.run("check", &[]).fails(1, &["is damaged"]);
}
