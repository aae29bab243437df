//! What holds for every brush: threads, zones, sandboxes, dry runs, undo, limits and replies.

use std::thread;

use serde_json::json;

use super::{PATH, Scene, read, stroke};
use crate::support::World;

/// One of each way in which a brush reads and writes.
const BRUSHES: &[&str] = &[
    "splatter gravel,sand 5 4",
    "clipboard -a",
    "populateschematic #clipboard 8 2000 -r",
    "height 7",
    "flatten 7",
    "deform sphere 5",
    "gravity 5 -h 12",
    "smooth 5",
    "snowsmooth 4",
    "blendball 7",
    "morph 7 2 2 4 1",
    "layer 6 sand,gravel clay",
    "scatter glass 7 20",
    "paint sphere 7 50 item bone_meal",
    "forest sphere 7 birch",
];

const TOOLS: &[&str] = &["floodfill glass 6", "stacker 12 !glass", "lrbuild air glass"];

/// `brush` is the command that binds a brush or a tool.
fn check(scene: &Scene, brush: &str) {
    // A tool needs a block to click, so its path lies in the ground.
    let depth = if brush.starts_with("/tool") { 4 } else { 0 };
    let stroke = stroke(&PATH.map(|pos| pos.offset(0, -depth, 0)));
    let (plain, reply) = scene.after(&["--threads=1", brush, &stroke]);
    let expected = read(&plain);
    assert!(expected != scene.blocks, "`{brush}` changes nothing");
    assert_eq!(plain.last(&["//undo"])["changed"], reply["changed"], "{brush}");
    scene.world.snapshot().assert_same(&plain.snapshot());

    let boxed = format!("//sandbox {brush}");
    let (committed, commit) = scene.after(&["--threads=4", &boxed, &stroke, "//sandbox commit"]);
    assert!(
        read(&committed) == expected && commit["changed"] == reply["changed"],
        "`{brush}` in a sandbox"
    );

    let (held, _) = scene.after(&["//zone bypass off", brush, &stroke]);
    let inside = scene.differences(read(&held));
    assert!(!inside.is_empty() && inside.keys().all(|pos| pos.x >= -2), "`{brush}` in a zone");
    held.edit(&["//leftovers apply"]);
    assert!(read(&held) == expected, "`{brush}` with its leftover");
}

#[test]
fn a_stroke_is_one_edit_and_the_same_on_any_threads_in_a_sandbox_and_across_a_zone() {
    let scene = Scene::landscape();
    scene.world.edit(&["//tp 6,-44,4", "//pos 5,-44,3 7,-43,5", "//copy"]);
    scene.world.grant("plot", [-2, -64, -32], [31, 319, 31], "console");
    let brushes = BRUSHES.iter().map(|it| format!("/brush {it}"));
    let all = Vec::from_iter(brushes.chain(TOOLS.iter().map(|it| format!("/tool {it}"))));
    thread::scope(|scope| {
        for some in all.chunks(5) {
            scope.spawn(|| some.iter().for_each(|brush| check(&scene, brush)));
        }
    });
}

#[test]
fn a_dry_run_tells_what_the_stroke_would_change() {
    let scene = Scene::landscape();
    let (lines, before) = (["/brush scatter glass 7 9", &stroke(&PATH)], scene.world.snapshot());
    let planned = scene.world.last(&[&["--dry-run", "--seed=1"], &lines[..]].concat());
    before.assert_same(&scene.world.snapshot());
    let (_, made) = scene.after(&lines);
    assert_eq!((&planned["changed"], &planned["bounds"]), (&made["changed"], &made["bounds"]));
}

#[test]
fn replies_describe_the_brush_in_hand() {
    let lines = [
        "/brush height 6",
        "/size 9.5",
        "/brush biome cuboid desert",
        "//pos 0,0,0 1,1,1",
        "//copy",
        "/br copy",
    ];
    let values = Vec::from_iter(
        World::flat().edit(&lines).into_iter().filter_map(|it| it.get("value").cloned()),
    );
    let expected = json!([
        {"kind": "height", "shape": "disc", "radius": 6.0},
        {"kind": "height", "shape": "disc", "radius": 9.5},
        {"kind": "biome", "shape": "cuboid", "radius": 5.0},
        {"kind": "clipboard", "shape": "clip", "radius": null},
    ]);
    assert_eq!(json!(values), expected);
}

#[test]
fn bad_brushes_and_strokes_are_refused_with_their_cause() {
    let world = World::flat();
    let before = world.snapshot();
    let many = format!("//stroke{}", " 0,0,0".repeat(4097));
    let layers = format!("/brush layer 3{}", " sand".repeat(17));
    for (lines, why) in [
        (&["//stroke 0,0,0"][..], "no brush or tool is in your hand"),
        (&["/brush erode", "/none", "/mask stone"], "no brush is bound"),
        (&["/brush erode", "//stroke"], "is missing"),
        (&["/brush erode", "//stroke 0,0,0 1,1"], "3 coordinates"),
        (&["/brush erode", "//stroke 0,0,0 --left"], "has no left click"),
        (&["/brush erode", &many], "4096 positions"),
        (&["/brush erode", "/size 129"], "radius is 128"),
        (&["/brush erode", "/material sand"], "no single material"),
        (&["/brush sphere sand 600", "//stroke 0,0,0 1,0,0"], "4096 chunks"),
        (&["/brush paint sphere 5 20 spray sand"], "not one of: set, forest, item"),
        (&["/brush paint sphere set stoen"], "stoen"),
        (&["/brush apply sphere item diamond"], "cannot use diamond"),
        (&["/brush forest ball oak"], "not one of"),
        (&["/brush populateschematic nothing"], "no schematic `nothing`"),
        (&["/brush heightmap nothing"], "nothing"),
        (&[&layers], "16 layers"),
        (&["//limit 5", "/brush height 9", "//stroke 0,-61,0"], "limit of 5"),
    ] {
        world.run("edit", lines).fails(1, &[why]);
    }
    before.assert_same(&world.snapshot());
}

#[test]
fn strokes_at_the_edges_of_the_world_change_only_what_is_there() {
    let world = World::flat();
    world.edit(&["//pos -3,319,-3 3,319,3", "//set stone", "//copy", "//clearhistory"]);
    let before = world.snapshot();
    let edges = "//stroke 31,-64,31 0,319,0 30000000,30000000,-30000000 -30000000,-30000000,0";
    let brushes =
        BRUSHES.iter().filter(|it| !it.starts_with("clipboard")).map(|it| format!("/brush {it}"));
    let lines =
        Vec::from_iter(brushes.flat_map(|brush| [brush, edges.into()]).chain(["//undo 99".into()]));
    world.edit(&Vec::from_iter(lines.iter().map(String::as_str)));
    before.assert_same(&world.snapshot());
}
