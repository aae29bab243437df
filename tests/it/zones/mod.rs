//! Construction zones and leftovers, in the shell and the library.

mod edge;
mod leftovers;

use std::fs;
use std::path::Path;

use chunkwright::__program::commands::registry;
use chunkwright_builder::Session;
use chunkwright_geom::Seed;
use chunkwright_testkit::files;
use chunkwright_world::{Access, DimensionId, Progress};
use serde_json::json;

use crate::support::{World, message};

const ANN: &str = "--session=ann";
const FILE: &str = "chunkwright/zones.bin";
/// 20 blocks in a row, of which the first 10 lie in the zone of [`World::with_plot`].
const ROW: [&str; 2] = ["//pos1 0,0,0", "//pos2 19,0,0"];

/// The commands that make a cuboid a zone and grant it. They leave the selection alone.
fn plot(name: &str, low: [i32; 3], high: [i32; 3], builder: &str) -> [String; 4] {
    let [low, high] = [low, high].map(|[x, y, z]| format!("{x},{y},{z}"));
    [
        format!("//pos1 {low} --sel plot"),
        format!("//pos2 {high} --sel plot"),
        format!("//zone add {name} --sel plot"),
        format!("//zone grant {name} {builder}"),
    ]
}

impl World {
    pub(crate) fn grant(&self, name: &str, low: [i32; 3], high: [i32; 3], builder: &str) {
        self.edit(&plot(name, low, high, builder).each_ref().map(String::as_str));
    }

    /// A flat world in which Ann has x and z from 0 to 9.
    fn with_plot() -> Self {
        let world = Self::flat();
        world.grant("plot", [0, -64, 0], [9, 319, 9], "Ann");
        world
    }

    /// Sets the [`ROW`], after these arguments.
    fn set_row(&self, arguments: &[&str], block: &str) -> serde_json::Value {
        self.last(&[arguments, &ROW, &[&format!("//set {block}")]].concat())
    }
}

#[test]
fn only_the_console_starts_with_bypass_on() {
    let world = World::with_plot();
    for (arguments, block, changed) in [
        (&[][..], "stone", 20),
        (&["//zone bypass off"], "sand", 0),
        (&[ANN], "glass", 10),
        (&["--session=bob"], "dirt", 0),
        (&["--session=bob", "//zone bypass on"], "dirt", 20),
        (&["//zone revoke plot ANN"], "clay", 20),
        (&[ANN], "tuff", 0),
    ] {
        let reply = world.set_row(arguments, block);
        let skipped = if changed == 20 { json!({}) } else { json!({"zone": 20 - changed}) };
        assert_eq!((&reply["changed"], &reply["skipped"]), (&json!(changed), &skipped));
    }
}

#[test]
fn a_dimension_is_open_until_its_first_zone_unless_the_config_decides() {
    let world = World::flat();
    assert_eq!(world.set_row(&[ANN], "stone")["changed"], 20);
    let lines = world.edit(&[&ROW[..], &["//zone add one", "//zone add two"]].concat());
    assert_eq!([2, 3].map(|i| message(&lines[i]).contains("no longer open")), [true, false]);
    for (open, block, changed) in
        [("['*']", "sand", 20), ("['nether']", "dirt", 0), ("['Overworld']", "dirt", 20)]
    {
        world.configure(&format!("[zones]\nopen = {open}"));
        assert_eq!(world.set_row(&[ANN], block)["changed"], changed, "{open}");
    }
    let third = world.last(&[&ROW[..], &["//zone add three"]].concat());
    assert!(third["warnings"][0].as_str().unwrap().contains("limits nobody"));

    world.configure("");
    let last = world.last(&["//zone remove one", "//zone remove two", "//zone remove three"]);
    assert!(last["warnings"][0].as_str().unwrap().contains("open to all builders again"));
    assert_eq!(world.set_row(&[ANN], "clay")["changed"], 20);
    world.configure("zones.open = []");
    assert_eq!(world.set_row(&[ANN], "tuff")["changed"], 0);
    world.configure("zones.open = ['the nether']");
    world.run("edit", &["//zone list"]).fails(1, &["config.toml", "is not a dimension"]);
}

#[test]
fn zones_of_any_shape_and_size_are_exact_and_small() {
    let world = World::flat();
    let ball = "//at 3,20,-2 //ellipsoid 13";
    let size = world.last(&[ball, "//zone add ball", "//zone grant ball ann", "//size"]);
    world.edit(&["//sel world", "//zone add all", "//zone grant all bob"]);
    world.edit(&["//at 5000,100,0 //ellipsoid 100", "//zone add far"]);
    world.grant("wide", [-50_000, 60, -50_000], [50_000, 60, 50_000], "cy");
    assert!(fs::metadata(world.path().join(FILE)).unwrap().len() < 60_000);

    let layers = ["//pos1 -32,0,-32", "//pos2 31,63,31"];
    let set = |session, line| world.last(&[&[session], &layers[..], &[line]].concat());
    let glass = set(ANN, "//set glass");
    assert_eq!(glass["changed"], size["count"]);
    assert_eq!(glass["skipped"]["zone"], 64 * 64 * 64 - size["count"].as_u64().unwrap());
    assert_eq!(world.last(&[ball, "//count glass"])["count"], size["count"]);
    assert_eq!(world.last(&["//zone show ball -s", "//count glass"])["count"], size["count"]);
    assert_eq!(set("--session=cy", "//set sand")["changed"], 64 * 64);
    assert_eq!(set("--session=bob", "//set stone")["skipped"], json!({}));
}

#[test]
fn overlapping_zones_of_several_builders_agree_with_a_plain_model() {
    let (world, mut draws, mut owned) = (World::flat(), 0, Vec::new());
    let mut draw = |below: u64| {
        draws += 1;
        (Seed::new(5).derive(draws).0 % below) as i32
    };
    let mut script = Vec::new();
    for index in 0..40 {
        let low = [draw(44) - 28, draw(30) - 12, draw(44) - 28];
        let (high, is_anns) = (low.map(|it| it + draw(30)), index % 4 > 0);
        script.extend(plot(&format!("z{index}"), low, high, if is_anns { "ann" } else { "bob" }));
        owned.extend(is_anns.then_some((low, high)));
    }
    world.edit(&Vec::from_iter(script.iter().map(String::as_str)));
    let reply = world.last(&[ANN, "//pos1 -18,6,-18", "//pos2 18,18,18", "//set stone"]);
    let (saved, mut outside) = (world.overworld(), 0);
    for at in (0..37 * 37 * 13).map(|i| [i % 37 - 18, 6 + i / (37 * 37), i / 37 % 37 - 18]) {
        let holds = |(low, high): &([i32; 3], [i32; 3])| {
            (0..3).all(|i| (low[i]..=high[i]).contains(&at[i]))
        };
        let is_inside = owned.iter().any(holds);
        assert_eq!(saved.block(at) == "minecraft:stone", is_inside, "{at:?}");
        outside += u32::from(!is_inside);
    }
    assert_eq!(reply["skipped"], json!({"zone": outside}));
}

#[test]
fn each_position_is_skipped_once_and_for_one_reason() {
    let world = World::with_plot();
    let tall = world.last(&[ANN, "//pos1 0,319,0", "//pos2 39,320,0", "//set stone"]);
    assert_eq!(tall["skipped"], json!({"zone": 22, "ungenerated": 8, "height": 40}));
    world.set_row(&[], "stone");
    // The source and the destination share 9 of their positions outside.
    let moved = world.last(&[ANN, ROW[0], ROW[1], "//move 1 east"]);
    assert_eq!(moved["skipped"], json!({"zone": 11}));
}

#[test]
fn an_undo_or_redo_that_would_reach_outside_is_refused_whole() {
    let world = World::with_plot();
    let refused = |line| {
        let before = world.snapshot();
        world.run("edit", &[ANN, line]).fails(1, &["outside your zones"]);
        before.assert_same(&world.snapshot());
    };
    world.set_row(&[ANN, "//zone bypass on"], "stone");
    world.set_row(&[ANN], "glass");
    ["//undo 2", "//undo 2 --force", "//undo 2 --whole-chunks"].into_iter().for_each(refused);
    assert_eq!(world.last(&[ANN, "//undo"])["changed"], 10);
    assert_eq!(world.last(&[ANN, "//redo"])["changed"], 10);

    // Later work beside the zone, in the same chunk.
    world.edit(&["//pos1 12,5,0", "//pos2 12,5,0", "//set gold_block"]);
    ["//undo --whole-chunks", "//undo console"].into_iter().for_each(refused);
    assert_eq!(world.last(&[ANN, "//undo --force"])["changed"], 10);
    world.edit(&["//zone revoke plot ann"]);
    refused("//redo");
    assert_eq!(world.last(&["//redo ann"])["changed"], 10);

    world.edit(&[ANN, "//zone bypass on", ROW[0], ROW[1], "//setbiome desert"]);
    refused("//undo");
}

#[test]
fn bad_input_and_dry_runs_change_nothing() {
    let world = World::with_plot();
    world.set_row(&[ANN], "stone");
    let before = files(world.path());
    for (line, words) in [
        ("//zone remove plto", "did you mean `plot`"),
        ("//zone grant yard ann", "no zone `yard`"),
        ("//zone revoke yard ann", "no zone `yard`"),
        ("//zone show yard", "no zone `yard`"),
        ("//zone revoke plot bob", "not granted to bob"),
        ("//zone add PLOT", "already"),
        ("//zone add ../up", "cannot be a name"),
        ("//zone add yard --sel none", "nothing is selected"),
        ("//zone bypass maybe", "on, off"),
        ("//leftovers apply 7", "no leftover 7"),
        ("//leftovers drop 7", "no leftover 7"),
    ] {
        world.run("edit", &[ANN, ROW[0], ROW[1], line]).fails(1, &[words]);
    }
    let lines = ["//set glass", "//zone add row", "//zone grant row ann", "//leftovers apply"];
    let dry = world.last(&[&[ANN, "--dry-run"], &ROW[..], &lines].concat());
    assert_eq!(dry["changed"], 10);
    assert_eq!(before, files(world.path()));
}

#[test]
fn a_damaged_or_newer_file_stops_the_start() {
    let world = World::with_plot();
    let (path, before) = (world.path().join(FILE), world.snapshot());
    let good = fs::read(&path).unwrap();
    let flipped = |at: usize| Vec::from_iter((0..good.len()).map(|i| good[i] ^ u8::from(i == at)));
    let cut = (0..good.len()).map(|length| good[..length].to_vec());
    for bytes in (0..good.len()).map(flipped).chain(cut).chain([[&good[..], b"\n"].concat()]) {
        fs::write(&path, &bytes).unwrap();
        assert!(
            chunkwright::__program::config::open(world.path(), Access::Read).is_err(),
            "{bytes:?}"
        );
    }
    let mut newer = good.clone();
    newer[8] = 3;
    for (bytes, words) in [(Vec::new(), "is damaged"), (newer, "needs a newer Chunkwright")] {
        fs::write(&path, &bytes).unwrap();
        world.run("edit", &[ANN, ROW[0], ROW[1], "//set stone"]).fails(1, &["zones.bin", words]);
        world.run("serve", &["--offline", "--bind=127.0.0.1:0"]).fails(1, &["zones.bin", words]);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    before.assert_same(&world.snapshot());
}

#[test]
fn the_files_of_version_1_still_open() {
    let world = World::flat();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/zones/samples/version-1");
    for (path, bytes) in files(samples) {
        let path = world.path().join("chunkwright").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let lines = world.edit(&[ANN, "//zone list", "//zone bypass on", "//leftovers apply"]);
    let zones = Vec::from_iter(message(&lines[0]).lines().skip(1));
    let ball =
        "ball: 81 blocks from -22,-2,-2 to -18,2,2 in minecraft:overworld; granted to nobody";
    let plot = "plot: 38,400 blocks from 0,-64,0 to 9,319,9 in minecraft:overworld; granted to ann";
    assert_eq!(zones, [ball, plot]);
    assert_eq!(lines[2]["changed"], 10);
    assert_eq!(world.overworld().block([19, 0, 0]), "minecraft:stone");
}

#[test]
fn sessions_of_the_library_follow_the_config_and_each_other() {
    let world = World::flat();
    world.configure("zones.open = []");
    let editor = chunkwright::__program::config::open(world.path(), Access::Write).unwrap();
    let [mut console, mut ann] = ["console", "ann"].map(|name| {
        Session::new(name.parse().unwrap(), editor.world(), DimensionId::overworld(), Seed(0))
            .unwrap()
    });
    let run = |session: &mut Session, lines: &[&str]| {
        let parsed =
            lines.iter().map(|line| registry().parse(line, editor.world().version()).unwrap());
        let replies = parsed.map(|it| session.run(it, &editor, &Progress::default()).unwrap());
        Vec::from_iter(replies).pop().unwrap().changed
    };
    assert_eq!(run(&mut ann, &[ROW[0], ROW[1], "//set stone"]), Some(0));
    run(&mut console, &[ROW[0], "//pos2 4,0,0", "//zone add plot", "//zone grant plot ann"]);
    assert_eq!(run(&mut ann, &["//set stone"]), Some(5));
    run(&mut console, &["//zone revoke plot ann"]);
    assert_eq!(run(&mut ann, &["//set glass"]), Some(0));
}
