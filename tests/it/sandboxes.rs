//! Sandboxes in the shell. What players see of them is in `server/sandboxes.rs`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::Command;
use chunkwright_geom::Seed;
use chunkwright_testkit::SUPPORTED_WORLDS;
use chunkwright_testkit::fastnbt::{self, IntArray};
use chunkwright_testkit::{Dimension, Layer, Tree, copy_folder, differences, files, nbt, snapshot};
use serde_json::Value;

use crate::support::{World, message};

fn run(world: &World, lines: &[impl AsRef<str>]) -> Vec<Value> {
    world.edit(&Vec::from_iter(lines.iter().map(AsRef::as_ref)))
}

/// Checks that two worlds differ at most in the order of their overworld's block palettes and
/// block entities, and in UUIDs, which each edit draws anew.
fn assert_alike(ours: &Path, theirs: &World) {
    let snapshots = [snapshot(ours), theirs.snapshot()];
    let (ours, theirs) = (Dimension::overworld(ours), theirs.overworld());
    for key in snapshots[0].changed(&snapshots[1]) {
        let ([x, z], [mut a, mut b]) =
            (key.chunk, [0, 1].map(|n| snapshots[n].chunk(&key).unwrap()));
        for entity in [&mut a, &mut b].into_iter().flat_map(|it| it.list_mut("Entities")) {
            entity.fields_mut().remove("UUID");
        }
        for chunk in [&mut a, &mut b] {
            let place =
                |it: &fastnbt::Value| format!("{:?}", ["x", "y", "z"].map(|key| it.at(key)));
            chunk.list_mut("block_entities").sort_by_cached_key(place);
        }
        for (a, b) in a.list_mut("sections").iter_mut().zip(b.list_mut("sections")) {
            let Some(&fastnbt::Value::Byte(y)) = a.at("Y") else { panic!("a section has no Y") };
            if a.fields_mut().remove("block_states") != b.fields_mut().remove("block_states") {
                for n in 0..4096 {
                    let at = [x * 16 + n % 16, i32::from(y) * 16 + n / 256, z * 16 + n / 16 % 16];
                    assert_eq!(ours.block(at), theirs.block(at), "at {at:?}");
                }
            }
        }
        assert_eq!(differences(&a, &b), [""; 0], "in {key:?}");
    }
}

#[test]
fn every_edit_changes_nothing_in_a_sandbox_and_its_commit_is_the_plain_edit() {
    let writing =
        registry().commands().filter(|it| it.edits() && it.runs_in_sandbox() && !it.needs_server());
    // These need a real edit before them, and have tests of their own.
    for command in
        writing.filter(|it| it.name() != "//leftovers apply" && !it.name().starts_with("/co "))
    {
        eprintln!("{}", command.name());
        let world = World::flat().with_dots();
        world.edit(&[Command::EXAMPLE_SETUP, &["//clearhistory"]].concat());
        let (bytes, before) = (files(world.path()), world.snapshot());
        let setup = ["--seed=1"].iter().chain(Command::EXAMPLE_SETUP).map(|&it| it.to_owned());
        let boxed = command.example().iter().map(|&line| {
            let fits =
                registry().parse(line, DataVersion::NEWEST).unwrap().command().runs_in_sandbox();
            format!("{}{line}", if fits { "//sandbox " } else { "" })
        });
        let mut lines = Vec::from_iter(setup.clone().chain(boxed));
        run(&world, &lines);
        // Some examples first write a site, a picture or a backup, outside the sandbox.
        let forget_export = || {
            let _ = fs::remove_file(world.path().join("chunkwright/sites/hut.txt"));
            for folder in ["chunkwright/backups", "chunkwright/pictures"] {
                let _ = fs::remove_dir_all(world.path().join(folder));
            }
        };
        forget_export();
        assert!(files(world.path()) == bytes, "`{}` has changed a file", command.name());

        lines.push("//sandbox commit".into());
        run(&world, &lines);
        forget_export();
        let committed = copy_folder(world.path());
        assert!(before != world.snapshot());
        world.edit(&["//undo"]);
        before.assert_same(&world.snapshot());
        run(
            &world,
            &Vec::from_iter(setup.chain(command.example().iter().map(|&it| it.to_owned()))),
        );
        assert_alike(committed.path(), &world);
    }
}

#[test]
fn zones_hold_in_a_sandbox_and_again_at_its_commit() {
    let world = World::flat();
    let (inside, row) = (["pos1 0,0,0", "pos2 3,0,0"], ["pos1 0,0,0", "pos2 9,0,0"]);
    let held = |lines: &[&str]| world.edit(&[&["zone bypass off"], &row[..], lines].concat());
    world.edit(&[&inside[..], &["zone add plot"]].concat());
    held(&["set glass", "zone grant plot console"]);
    let before = files(world.path());
    for (line, block) in [("sandbox set stone", "stone"), ("sandbox leftovers apply", "glass")] {
        let replies = held(&[line, &format!("sandbox count {block}")]);
        let figures =
            [&replies[3]["changed"], &replies[3]["skipped"]["zone"], &replies[4]["count"]];
        assert_eq!(figures, [4, 6, 4]);
        assert!(files(world.path()) == before);
    }
    held(&["sandbox leftovers apply", "sandbox commit"]);
    let row_of = |world: &World| [3, 4].map(|x| world.overworld().block([x, 0, 0]));
    assert_eq!(row_of(&world), ["minecraft:glass", "minecraft:air"]);

    let replies = held(&["sandbox set stone", "zone revoke plot console", "sandbox commit"]);
    assert_eq!([&replies[5]["changed"], &replies[5]["skipped"]["zone"]], [0, 4]);
    world.edit(&["zone bypass on", "leftovers apply"]);
    assert_eq!(row_of(&world), ["minecraft:stone", "minecraft:air"]);
}

#[test]
fn the_sandboxs_cells_win_and_all_others_show_the_world() {
    const BLOCKS: [&str; 4] = ["air", "stone", "glass", "gold_block"];
    // It spans four chunks and two sections.
    let cells = || (0..216).map(|n| [n % 6 - 3, n / 36 - 3, n / 6 % 6 - 3]);
    let whole = ["pos1 -3,-3,-3", "pos2 2,2,2"].map(String::from);
    for seed in (0..6).map(Seed::new) {
        let mut draws = (0..).map(|n| seed.derive(n).0 as usize);
        let mut draw = |choices: usize| draws.next().unwrap() % choices;
        let mut real = BTreeMap::from_iter(cells().map(|cell| (cell, "air")));
        let (mut own, mut lines, mut counts) = (BTreeMap::new(), Vec::new(), Vec::new());
        for _ in 0..40 {
            let [a, b] = [(); 2].map(|()| [(); 3].map(|()| draw(6) as i32 - 3));
            let between = |n: usize, at: i32| (a[n].min(b[n])..=a[n].max(b[n])).contains(&at);
            let area = cells().filter(|cell| (0..3).all(|n| between(n, cell[n])));
            let [old, new] = [(); 2].map(|()| BLOCKS[draw(4)]);
            lines.extend([(1, a), (2, b)].map(|(n, [x, y, z])| format!("pos{n} {x},{y},{z}")));
            lines.push(match draw(12) {
                0..4 => {
                    real.extend(area.map(|cell| (cell, new)));
                    format!("set {new}")
                }
                4..8 => {
                    own.extend(area.map(|cell| (cell, new)));
                    format!("sandbox set {new}")
                }
                8..11 => {
                    let found = area.filter(|cell| *own.get(cell).unwrap_or(&real[cell]) == old);
                    own.extend(Vec::from_iter(found.map(|cell| (cell, new))));
                    format!("sandbox replace {old} {new}")
                }
                _ => {
                    own.clear();
                    "sandbox clear".into()
                }
            });
            lines.extend(whole.clone());
            for block in BLOCKS {
                lines.push(format!("sandbox count {block}"));
                let seen = real.iter().map(|(cell, real)| own.get(cell).unwrap_or(real));
                counts.push(seen.filter(|&&it| it == block).count() as u64);
            }
        }
        let world = World::flat();
        lines.push("sandbox commit".into());
        let replies = run(&world, &lines);
        let counted = replies.iter().filter_map(|reply| reply["count"].as_u64());
        assert_eq!(Vec::from_iter(counted), counts, "{lines:?}");
        let holds = |wanted: &BTreeMap<[i32; 3], &str>| {
            let saved = world.overworld();
            cells().all(|cell| saved.block(cell) == format!("minecraft:{}", wanted[&cell]))
        };
        let differing = own.iter().filter(|(cell, block)| real[*cell] != **block).count();
        assert_eq!(replies.last().unwrap()["changed"], differing);
        assert!(holds(&real.clone().into_iter().chain(own).collect()), "{lines:?}");
        if differing > 0 {
            world.edit(&["undo"]);
            assert!(holds(&real), "{lines:?}");
        }
    }
}

#[test]
fn chests_biomes_and_entities_are_merged_with_real_work_in_their_chunk() {
    let world = World::flat();
    let cow = |number: i32, x: f64| {
        let uuid = IntArray::new(vec![0, 0, 0, number]);
        nbt!({ "id": "minecraft:cow", "UUID": uuid, "Pos": [x, 0.0, 0.5] })
    };
    let (position, cows) = (IntArray::new(vec![0, 0]), vec![cow(1, 0.5), cow(2, 8.5)]);
    let record = nbt!({ "DataVersion": 4903, "Position": position, "Entities": cows });
    world.overworld().write(Layer::Entities, [0, 0], &record);
    let chest = |item| format!(r#"set chest{{Items:[{{Slot:0b,id:"minecraft:{item}",count:1}}]}}"#);
    let replies = world.edit(&[
        "pos1 0,0,0",
        "pos2 0,0,0",
        &format!("sandbox {}", chest("egg")),
        "sandbox move 2 south -e",
        "sandbox setbiome desert",
        "pos1 8,0,0",
        "pos2 8,0,0",
        &chest("apple"),
        "stack 1 south -e",
        "setbiome swamp",
        "pos1 0,0,0",
        "pos2 15,0,15",
        "sandbox copy -e",
        "sandbox biomeinfo",
        "biomeinfo",
        "sandbox commit",
        "biomeinfo",
    ]);
    assert!(message(&replies[12]).contains("3 entities"), "{}", replies[12]);
    let biomes = |reply| ["desert", "swamp"].map(|it| message(&replies[reply]).contains(it));
    assert_eq!([13, 14, 16].map(biomes), [[true, true], [false, true], [true, true]]);
    let saved = world.overworld();
    for (at, item) in [([0, 0, 2], "minecraft:egg"), ([8, 0, 1], "minecraft:apple")] {
        assert_eq!(saved.block_entity(at).unwrap().at("Items.0.id"), Some(&nbt!(item)));
    }
    let record = saved.read(Layer::Entities, [0, 0]).unwrap();
    let places = Vec::from_iter(record.items("Entities").iter().map(|it| it.at("Pos").unwrap()));
    let wanted = [[0.5, 2.5], [8.5, 0.5], [8.5, 1.5]].map(|[x, z]| nbt!([x, 0.0, z]));
    assert!(places.len() == 3 && wanted.iter().all(|it| places.contains(&it)), "{places:?}");
}

#[test]
fn chunks_of_real_worlds_are_merged_with_their_entities() {
    let mut tried = 0;
    for name in SUPPORTED_WORLDS.iter().step_by(3) {
        let Some(world) = World::real(name) else { return };
        let saved = world.overworld();
        let is_lived_in = |&chunk: &[i32; 2]| {
            let records = [Layer::Terrain, Layer::Entities].map(|layer| saved.read(layer, chunk));
            let has_any =
                |it: &_| ["Level.Entities", "Entities"].map(|at| Tree::items(it, at).len());
            records.iter().flatten().any(|it| has_any(it) != [0, 0])
        };
        let Some([x, z]) = saved.finished_chunks().take(50).find(is_lived_in) else { continue };
        let layers = |low, high| {
            let (x, z) = (x * 16, z * 16);
            format!("pos1 {x},{low},{z};pos2 {},{high},{}", x + 15, z + 15)
        };
        let [ours, sky, all] = [layers(0, 200), layers(250, 250), layers(0, 255)];
        let seen = |prefix: &str, commit: &str| {
            let script = format!(
                "--dry-run;{ours};{prefix} stack 1 0,1,0 -r -e;{sky};set glass;{all};{commit};\
                 {prefix} distr;{prefix} copy -e"
            );
            let replies = world.edit(&Vec::from_iter(script.split(';').map(str::trim)));
            let text = |reply| message(reply).trim_start_matches("In your sandbox: ").to_owned();
            Vec::from_iter(replies.iter().rev().take(2).map(text))
        };
        let plain = seen("", "size");
        assert_eq!(seen("sandbox", "size"), plain, "{name}");
        assert_eq!(seen("sandbox", "sandbox commit"), plain, "{name}");
        tried += usize::from(plain[0].contains("entities"));
    }
    assert!(tried >= 2, "{tried}");
}

#[test]
fn a_sandbox_may_be_written_over_without_end_but_not_grow_past_its_bytes() {
    let world = World::flat();
    world.configure("[history]\nmax-size = '1 MiB'");
    let noise = "sandbox set stone,dirt,sand,glass,clay,ice,tuff,calcite";
    let setup = ["pos1 -1,0,-1", "pos2 -1,0,-1", "sandbox set gold_block", "pos1 0,0,0"];
    let ending = ["pos1 -1,0,-1", "pos2 -1,0,-1", "sandbox count gold_block"];
    let lines = [&setup[..], &["pos2 31,319,31"], &[noise; 40], &ending].concat();
    assert_eq!(world.last(&lines)["count"], 1);
    world.configure("[history]\nmax-size = '100 KiB'");
    world.run("edit", &lines).fails(1, &["more than your budget of 100.0 KiB"]);
}

#[test]
fn sites_that_a_sandbox_has_scattered_are_remembered_in_it_and_by_its_commit() {
    let (boxed, real) = ("sandbox site populate --all", "site populate --all");
    let world = World::flat().with_dots();
    let replies = world.edit(&[boxed, boxed, "sandbox commit", real, "undo", real]);
    let built = [0, 1, 3, 5].map(|n| replies[n]["count"].as_u64().unwrap());
    assert!(built[0] > 0 && built[1..] == [0, 0, built[0]], "{built:?}");
}

#[test]
fn commands_that_do_more_than_change_or_read_blocks_are_refused() {
    let world = World::flat();
    let setup = ["pos1 0,0,0", "pos2 1,0,0", "set stone", "copy"];
    world.edit(&setup);
    let before = files(world.path());
    for (line, name) in [
        ("clearhistory", "//clearhistory"),
        ("sandbox set sand", "//sandbox"),
        ("sandbox commit", "//sandbox commit"),
        ("at 0,0,0 clearhistory", "//clearhistory"),
        ("schematic save house", "/schematic save"),
    ] {
        let refusal = format!("`{name}` does not run in a sandbox");
        world.run("edit", &[&format!("sandbox {line}")]).fails(1, &[&refusal]);
    }
    world.run("edit", &["sandbox create game"]).fails(1, &["only on a server"]);
    assert!(message(&world.last(&["sandbox commit"])).contains("nothing in your sandbox"));
    assert!(files(world.path()) == before);
}

#[test]
fn a_clip_from_a_sandbox_lasts_for_the_session_and_leaves_the_saved_one_alone() {
    let world = World::flat();
    world.edit(&["tp 0,0,0", "pos1 0,0,0", "pos2 1,0,0", "set stone", "copy"]);
    let setup = ["tp 0,0,0", "pos1 0,0,0", "pos2 1,0,0", "sandbox set sand", "sandbox cut"];
    world.edit(&[&setup[..], &["rotate 90", "at 0,5,0 paste"]].concat());
    world.edit(&["at 0,6,0 paste"]);
    world.edit(&[&setup[..], &["copy", "at 0,7,0 paste"]].concat());
    let saved = world.overworld();
    let blocks = [[1, 0, 0], [0, 5, 1], [1, 6, 0], [1, 7, 0]].map(|at| saved.block(at));
    assert_eq!(blocks, ["stone", "sand", "stone", "stone"].map(|it| format!("minecraft:{it}")));
}

#[test]
fn a_move_that_was_tried_in_a_sandbox_can_still_be_made() {
    let world = World::flat();
    let setup = ["tp 0,0,0", "pos1 0,0,0", "pos2 0,0,0", "set stone", "move", "tp 0,5,0"];
    let lines = ["sandbox paste", "sandbox count stone", "sandbox clear", "paste"];
    let replies = world.edit(&[&setup[..], &lines].concat());
    assert!(replies[6]["warnings"].to_string().contains("moves again"), "{}", replies[6]);
    assert_eq!(replies[7]["count"], 0);
    let blocks = [[0, 0, 0], [0, 5, 0]].map(|at| world.overworld().block(at));
    assert_eq!(blocks, ["minecraft:air", "minecraft:stone"]);
}

#[test]
fn the_global_mask_holds_in_a_sandbox_and_not_again_at_its_commit() {
    let setup = ["pos1 0,-61,0", "pos2 0,-60,0", "gmask air", "sandbox set stone", "gmask stone"];
    let lines = ["sandbox set sand", "sandbox commit", "set glass"];
    let replies = World::flat().edit(&[&setup[..], &lines].concat());
    assert_eq!([3, 5, 6, 7].map(|n| replies[n]["changed"].as_u64().unwrap()), [1, 1, 1, 0]);
}

#[test]
fn a_commit_lights_the_chunks_of_a_zone_that_lacks_their_corners() {
    let world = World::flat();
    world.grant("plot", [4, -60, 4], [9, -50, 9], "ann");
    let torch = ["--session=ann", "pos1 5,-60,5", "pos2 5,-60,5", "sandbox set torch"];
    let reply = world.last(&[&torch[..], &["sandbox fixlighting", "sandbox commit"]].concat());
    assert_eq!(message(&reply), "Committed your sandbox. Changed 1 block.");
    let chunk = world.overworld().chunk([0, 0]).unwrap();
    assert_eq!(chunk.at("isLightOn"), Some(&nbt!(1_i8)));
}
