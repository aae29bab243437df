//! At a limit and just past it. What a command refuses by its words alone is in `errors`.

use std::fs;
use std::path::PathBuf;

use chunkwright_chunk::checksum;
use chunkwright_testkit::{Layer, Tree, Value, fastnbt, files, nbt};

use crate::support::World;

#[test]
fn the_whole_square_costs_what_its_chunks_cost() {
    let world = World::flat();
    let run = |command| world.last(&["--dry-run", "sel world", command]);
    let stored = 64 * 64;
    let all = run("set stone");
    assert_eq!(all["changed"], stored * 384);
    assert_eq!(all["skipped"], serde_json::json!({}));
    assert_eq!(run("set stone --padding 64 --margin 64")["changed"], stored * 128);
    for command in ["copy", "trim", "naturalize", "smooth", "fixlighting", "setbiome desert"] {
        run(command);
    }
}

#[test]
fn what_a_huge_shell_skips_is_estimated_and_what_a_small_one_skips_is_counted() {
    let world = World::flat();
    for (radius, is_huge) in [(60, false), (520, true)] {
        let shell = ["--dry-run", &format!("ellipsoid {radius}"), "size --padding 1"];
        let lines = world.edit(&[&shell[..], &["set glass --padding 1"]].concat());
        let (size, edit) = (lines[1]["count"].as_u64().unwrap(), &lines[2]);
        let counts = edit["skipped"].as_object().unwrap().values().chain([&edit["changed"]]);
        let error = counts.map(|it| it.as_u64().unwrap()).sum::<u64>().abs_diff(size);
        assert!(error <= if is_huge { size / 30 } else { 0 }, "{error} of {size}");
        assert_eq!(edit["warnings"].to_string().contains("estimates"), is_huge);
    }
}

#[test]
fn a_command_may_be_as_long_and_as_deep_as_the_limits_say() {
    let world = World::flat();
    let long = format!("set {:>1$}dirt", "stone,".repeat(5000), 32_767 - 8);
    let deep = format!("set {}sand{}", "#repeat[".repeat(64), "]".repeat(64));
    let script = world.path().join("script.txt");
    let corner = "pos 30000000,0,30000000 -30000000,0,-30000000";
    fs::write(&script, [corner, &long, &deep].join("\n")).unwrap();
    assert_eq!(world.last(&["-f", script.to_str().unwrap()])["changed"], 64 * 64);
}

#[test]
fn a_schematic_loads_again_however_far_away_its_origin_was() {
    let world = World::flat();
    for name in ["far.schem", "far.litematic"] {
        let path = world.path().join(name).display().to_string();
        let [save, load] = ["save", "load"].map(|verb| format!("schematic {verb} \"{path}\""));
        let copy = ["pos 9,-64,0 9,-64,0", "tp -30000000,0,0", "copy"];
        let script = [&copy[..], &[&save, &load, "at ~,1,~ paste"]].concat();
        world.edit(&script);
        assert_eq!(world.overworld().block([9, -63, 0]), "minecraft:bedrock");
        world.edit(&["undo"]);
    }
}

#[test]
fn a_chunk_of_too_many_tags_is_skipped_and_the_rest_is_edited() {
    let world = World::flat();
    let mut chunk = world.overworld().chunk([0, 0]).unwrap();
    chunk.fields_mut().insert("bomb".into(), nbt!([7_i8]));
    let mut bytes = fastnbt::to_bytes(&chunk).unwrap();
    let length = bytes.windows(4).position(|it| it == b"bomb").unwrap() + 5;
    bytes.splice(length..length + 5, [1, 0, 0, 0].into_iter().chain(vec![0; 1 << 24]));
    // An uncompressed record in a file of its own.
    let mut region = vec![0; 3 * 4096];
    region[..4].copy_from_slice(&[0, 0, 2, 1]);
    region[2 * 4096..][..5].copy_from_slice(&[0, 0, 0, 1, 128 + 3]);
    fs::write(world.path().join("region/r.0.0.mca"), region).unwrap();
    fs::write(world.path().join("region/c.0.0.mcc"), bytes).unwrap();

    let line = world.last(&["pos -1,0,0 0,0,0", "set stone"]);
    assert_eq!((&line["changed"], &line["skipped"]["unsupported"]), (&1.into(), &1.into()));
    assert!(line["warnings"].to_string().contains("limit of 16777216 tags"));
}

#[test]
fn a_chunk_may_nest_512_levels_counted_from_its_root() {
    on_a_deep_stack(|| {
        let world = World::flat();
        for (x, levels) in [(0, 512), (1, 513)] {
            world.overworld().rewrite(Layer::Terrain, [x, 0], |chunk| {
                chunk.fields_mut().insert("a".into(), nested(levels - 1));
            });
        }
        let line = world.last(&["pos 15,0,0 16,0,0", "set stone"]);
        assert_eq!(line["changed"], 1);
        assert!(line["warnings"].to_string().contains("limit of 512 levels"));
    });
}

#[test]
fn sizes_and_times_that_our_own_files_declare_are_not_believed() {
    let world = World::flat();
    world.edit(&["pos 0,0,0 0,0,0", "set stone", "copy"]);
    let own = world.path().join("chunkwright");

    // The clip's index says that it inflates to 4 GiB, and has the checksum to go with that.
    let is_clip = |path: &PathBuf| path.extension().is_some_and(|it| it == "clip");
    let (path, clip) = files(&own).into_iter().find(|(path, _)| is_clip(path)).unwrap();
    let index = [255, 255, 255, 255, 0];
    let parts = [&clip[..12], &checksum(&index).to_le_bytes(), &index, &[13, 0, 0, 0]];
    fs::write(own.join(path), parts.concat()).unwrap();
    world.run("edit", &["paste"]).fails(1, &["wrong size"]);

    // One edit by `console`, with its time, and the file, start and size of its cassette.
    let most = &[255, 255, 255, 255, 255, 255, 255, 255, 255, 1][..];
    let terabyte = &[128, 128, 128, 128, 128, 32][..];
    let file = files(own.join("history")).into_keys().next().unwrap();
    let file = &[file.file_stem().unwrap().to_str().unwrap().parse().unwrap()][..];
    for ([time, file, start, size], says) in [
        ([most, file, &[0], &[99]], "log"),
        ([&[0], most, &[0], &[99]], "log"),
        ([&[0], file, most, &[99]], "log"),
        ([&[0], file, &[0], terabyte], "cut short"),
    ] {
        let events = [b"\x01\x07console\0", time, &[0; 4], file, start, size, &[0]].concat();
        let [length, end] = [0, 44].map(|more| (events.len() as u64 + more).to_le_bytes());
        let header = [&b"CWHISTRY\x01\0\0\0"[..], &end].concat();
        let sums = [&header, &events].map(|bytes| checksum(bytes).to_le_bytes());
        let log = [&*header, &sums[0], &length, &sums[1], &events].concat();
        fs::write(own.join("history/log"), log).unwrap();
        world.run("edit", &["history", "undo"]).fails(1, &["damaged", says]);
    }
}

/// Compounds inside each other.
fn nested(levels: usize) -> Value {
    (1..levels).fold(nbt!({}), |inner, _| Value::Compound([("a".to_owned(), inner)].into()))
}

/// fastnbt takes much stack for each level.
fn on_a_deep_stack(test: fn()) {
    std::thread::Builder::new().stack_size(64 << 20).spawn(test).unwrap().join().unwrap();
}
