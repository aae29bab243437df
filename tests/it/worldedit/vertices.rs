//! Making and adjusting polygons and convex hulls.

use chunkwright::__program::commands::registry;
use chunkwright_builder::{Name, Session};
use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{Access, DimensionId, Progress};
use serde_json::json;

use crate::support::World;

const TRIANGLE: &str = "polygon 5 2 0,0 8,0 0,8";

#[test]
fn clicks_and_one_command_select_the_same() {
    let world = World::flat();
    let clicked =
        ["sel poly", "pos1 9,9,9", "pos1 0,2,0", "pos2 8,5,0", "pos2 8,3,0", "pos2 0,3,8"];
    assert_eq!(world.last(&clicked), world.last(&[TRIANGLE]));
    assert_eq!(world.last(&["tp 8,2,8", "polygon ~ ~3 0,0 ~,77,0 ~-8,~"]), world.last(&[TRIANGLE]));
    let clicked = ["sel hull", "pos1 0,0,0", "pos2 4,0,0", "pos2 0,4,0", "pos2 0,0,4"];
    assert_eq!(world.last(&clicked), world.last(&["convex 0,0,0 4,0,0 0,4,0 0,0,4"]));
    assert_eq!(world.last(&[&clicked[..], &["size"]].concat())["count"], 35);
}

#[test]
fn a_polygon_moves_in_any_direction_and_grows_up_and_down() {
    let world = World::flat();
    for (line, min, max) in [
        ("shift 3 west,up", [-3, 5, 0], [5, 8, 8]),
        ("expand 4 1 up", [0, 1, 0], [8, 9, 8]),
        ("contract 2 up", [0, 4, 0], [8, 5, 8]),
        ("outset -v 2", [0, 0, 0], [8, 7, 8]),
        ("expand vert", [0, -64, 0], [8, 319, 8]),
    ] {
        let size = world.last(&[TRIANGLE, line, "size"]);
        assert_eq!(size["bounds"], json!({"min": min, "max": max}), "{line}");
        assert_eq!(size["count"], 45 * (max[1] - min[1] + 1), "{line}");
    }
    let shifted = world.last(&["convex 0,0,0 4,0,0 0,4,0", "shift 2 down"]);
    assert_eq!(shifted["vertices"], json!([[0, -2, 0], [4, -2, 0], [0, 2, 0]]));
}

#[test]
fn mistakes_are_explained() {
    let world = World::flat();
    let too_many = format!("polygon 0 0{}", " 0,0 1,1".repeat(513));
    for (lines, says) in [
        (&[TRIANGLE, "expand 1 east"][..], "only the floor and the ceiling"),
        (&[TRIANGLE, "contract 4 up"], "leaves nothing"),
        (&[TRIANGLE, "curve stone"], "not a cuboid or a convex hull"),
        (&["convex 0,0,0 4,0,0 0,4,0", "outset 1"], "no sides to move"),
        (&["polygon 0 5 0,0 4,4", "set stone"], "three vertices"),
        (&["convex 0,0,0 1,1,1 2,2,2", "sel save a"], "three vertices"),
        (&["polygon 0 5 0,0 4"], "write `x,z`"),
        (&["polygon 0 5 0,0 70000,0"], "limit of 65536"),
        (&["sel convex", "pos1 0,0,0", "pos2 5000,0,0"], "limit of 4096"),
        (&[&*too_many], "limit of 1024 points"),
    ] {
        world.run("edit", lines).fails(1, &[says]);
    }
}

#[test]
fn an_outline_follows_the_edges_from_the_first_vertex_on() {
    let folder = World::flat();
    let world = chunkwright_world::World::open(folder.path(), Access::Read).unwrap();
    let session = Session::new(Name::console(), &world, DimensionId::overworld(), Seed::new(1));
    let (mut session, editor) =
        (session.unwrap(), Editor::open(world, &HistoryConfig::default()).unwrap());
    let mut outline = |line: &str| {
        let command = registry().parse(line, editor.world().version()).unwrap();
        session.run(command, &editor, &Progress::default()).unwrap();
        let points = session.outline().near(BlockPos::default(), usize::MAX);
        let centres = points.into_iter().filter(|point| point[0].fract() != 0.0);
        std::collections::BTreeSet::from_iter(centres.map(BlockPos::containing))
    };
    let triangle = outline(TRIANGLE);
    // Two rings of 24 blocks, and two blocks between them at each vertex.
    assert_eq!(triangle.len(), 2 * 24 + 3 * 2);
    assert!(triangle.iter().all(|it| it.x == 0 || it.z == 0 || it.x + it.z == 8));
    assert_eq!(outline("convex 0,0,0 0,6,3").len(), 7);
    assert_eq!(outline("polygon 0 0 -30000,0 30000,0").len(), 129);
}
