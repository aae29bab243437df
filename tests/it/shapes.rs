//! Selections of every shape, and the commands that adjust them.

use chunkwright::__program::commands::registry;
use chunkwright_builder::{Name, Session, Wand};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{Access, DimensionId};

use crate::support::{World, message};

#[test]
fn wands_and_commands_select_as_many_blocks_as_they_should() {
    let cone = "cylinder 2 1; cylinder cone";
    let boxes = "pos 0,0,0 3,3,3 --sel a; pos 2,2,2 5,5,5 --sel b";
    let ground = "pos 0,-64,0 1,-59,1";
    let cases = [
        ("cylinder 3 5; size".into(), 3 * 97),
        ("cylinder -3 5 z; size".into(), 3 * 97),
        ("cylinder 1 2 0; size".into(), 5),
        ("baseCenter; topCenter ~,~3,~; radius ~3,~9,~4; size".into(), 4 * 97),
        ("RADIUS ~3,~9,~4; topcenterY ~8,~3,~8; basecenter; size".into(), 4 * 97),
        ("baseCenter; topCenter ~3,~3,~; radiusY ~5,~,~; size".into(), 4 * 97),
        ("baseCenter; topCenterX ~2,~9,~; radiusX ~,~5,~; size".into(), 3 * 97),
        ("baseCenter; topCenterZ ~,~,~1; freeRadius ~2,~,~; size".into(), 2 * 21),
        ("cylinder 1 0 1; radius2 ~,~,~3; size".into(), 7),
        ("cylinder 1 0 1; freeRadius2 ~9,~3,~; size".into(), 7),
        ("cylinder 2 5; topRadius ~2,~1,~; size".into(), 97 + 21),
        (format!("{cone}; size"), 9 + 1),
        (format!("{cone}; cylinder cyl; size"), 9 + 9),
        ("cylinder 2 10; cylinder frustum 0.5; size".into(), 349 + 97),
        ("cylinder 2 10; cylinder radius top 3; size".into(), 349 + 37),
        ("cylinder 2 3 1; cylinder radius minor 3; size".into(), 37 + 37),
        ("cylinder 1 5; topCenter ~3,~,~; cylinder rot; size".into(), 4 * 97),
        ("cylinder 1 5; topCenter ~3,~,~; cylinder pl; size".into(), 4 * 11),
        ("ellipsoid 5; size".into(), 739),
        ("ellipsoid 5 0 5; size".into(), 97),
        ("center; radius ~3,~4,~; size".into(), 739),
        ("center ~ ~ ~; rx ~3,~9,~9; size".into(), 179),
        ("center; rz ~,~,~3; ry; size".into(), 37),
        ("ellipsoid 5; size --padding 1".into(), 278),
        ("ellipsoid 0; size --margin 1".into(), 6),
        ("pos 0,0,0 2,2,2; size --margin 1".into(), 98),
        ("pos 0,0,0 2,2,2; size --margin 1 --padding=1".into(), 98 + 26),
        (format!("{boxes}; mould union c a b; size --sel c"), 120),
        (format!("{boxes}; mold filter c a --inside b; size --sel c"), 8),
        (format!("{boxes}; mould filter c a --inside b; size --sel c --margin 1"), 24),
        (format!("{boxes}; mould filter c a --outside b; size --sel c"), 56),
        (format!("{ground}; mould filter c default --only dirt,air; size --sel c"), 16),
        (format!("{ground}; mould filter c default --only dirt,air --except air; size --sel c"), 8),
        ("sel sphere; pos1; pos2 ~5,~,~; size; sel cuboid".into(), 739),
        ("pos -s ellipsoid 0,0,0 5,0,0 1,0,-5; size; sel cuboid".into(), 97),
        ("sel cyl; pos1; pos2 ~5,~1,~; pos2 ~,~-2,~5; size; sel cuboid".into(), 4 * 97),
        ("sel extend; pos1; pos2 ~2,~,~; pos2 ~-1,~1,~; size; sel cuboid".into(), 8),
    ];
    let sizes = sizes(cases.iter().map(|(script, _): &(String, _)| script.as_str()));
    for ((script, count), size) in cases.iter().zip(sizes) {
        assert_eq!(size["count"], *count, "{script}");
    }
}

#[test]
fn selections_are_adjusted_as_in_worldedit() {
    let cases = [
        ("expand 5 2 up", "0,-2,0", "9,14,9"),
        ("expand -5 u", "0,-5,0", "9,9,9"),
        ("expand 1 n,W", "-1,0,-1", "9,9,9"),
        ("expand 2", "0,0,0", "9,9,11"),
        ("expand vert", "0,-64,0", "9,319,9"),
        ("contract 3 up", "0,3,0", "9,9,9"),
        ("contract 3 1 west", "1,0,0", "6,9,9"),
        ("outset 1", "-1,-1,-1", "10,10,10"),
        ("outset -h 1", "-1,0,-1", "10,9,10"),
        ("inset -v 2", "0,2,0", "9,7,9"),
        ("tp 0,0,0 90 67.5; shift 1", "-1,0,0", "8,9,9"),
        ("tp 0,0,0 90 68; shift 1 forward", "0,-1,0", "9,8,9"),
        ("tp 0,0,0 90 -68; shift 1 back", "0,-1,0", "9,8,9"),
        ("tp 0,0,0 -170; shift 1 left", "-1,0,0", "8,9,9"),
        ("tp 0,0,0 44; shift 1 r", "-1,0,0", "8,9,9"),
        ("chunk", "-32,-64,-16", "-17,319,-1"),
        ("chunk -c -1,2", "-16,-64,32", "-1,319,47"),
        ("chunk 17,0,-1", "16,-64,-16", "31,319,-1"),
        ("shift 1 w; chunk -s", "-16,-64,0", "15,319,15"),
        ("expand vert; trim", "0,-64,0", "9,-61,9"),
        ("expand vert; trim dirt", "0,-63,0", "9,-62,9"),
        ("tp 0,-60,0 0 90; hpos1; tp 0,-60,0 -90 10; hpos2", "0,-61,0", "9,-61,0"),
        ("tp 0,0,0; ellipsoid 2; shift 3 e,d", "1,-5,-2", "5,-1,2"),
        ("tp 0,0,0; ellipsoid 2; expand 4 up", "-2,-2,-2", "2,6,2"),
        ("tp 0,0,0; cylinder 3 2 1 x; outset 1", "-1,-3,-2", "3,3,2"),
        ("tp 0,0,0; ellipsoid 2,5,3; expand vert", "-2,-64,-3", "2,319,3"),
        ("tp 0,0,0; cylinder 4 2 x; expand vert", "0,-64,-2", "3,319,2"),
        ("tp 0,0,0; cylinder -3 2; shift 1 s; expand vert", "-2,-64,-1", "2,319,3"),
        ("mould union default default; shift 20 w", "-20,0,0", "-11,9,9"),
    ];
    let scripts = cases.map(|(script, ..)| format!("pos 9,0,9 0,9,0; {script}; size"));
    for ((script, from, to), size) in cases.iter().zip(sizes(scripts.iter().map(String::as_str))) {
        assert!(message(&size).ends_with(&format!("from {from} to {to}.")), "{script}: {size}");
    }
}

#[test]
fn a_wand_of_another_shape_starts_afresh_and_says_so() {
    let lines = World::flat().edit(&["pos1", "pos2", "baseCenter", "topCenter", "center", "pos1"]);
    let afresh: Vec<_> = lines.iter().map(|line| message(line).contains("afresh")).collect();
    assert_eq!(afresh, [false, false, true, false, true, true]);
}

#[test]
fn every_wand_is_a_command() {
    for wand in Wand::all() {
        assert!(
            registry().commands().any(|it| it.name() == format!("//{}", wand.name())),
            "{wand:?}"
        );
    }
}

#[test]
fn a_wand_is_found_by_its_name_and_clicked() {
    let folder = World::flat();
    let world = chunkwright_world::World::open(folder.path(), Access::Read).unwrap();
    let session = Session::new(Name::console(), &world, DimensionId::overworld(), Seed::new(0));
    let mut session = session.unwrap();
    let mut click = |name, x| session.click(Wand::named(name).unwrap(), BlockPos::new(x, 0, 0));
    click("CENTER", 1).unwrap();
    assert!(click("radius", 4).unwrap().message.ends_with("center 1,0,0, radii 3 x 3 x 3."));
    assert!(click("center", i32::MAX).unwrap_err().message.contains("limit"));
}

#[test]
fn a_shape_that_cannot_be_is_pointed_at() {
    let world = World::flat();
    for (script, word, says) in [
        ("ellipsoid -5", "-5", "from 0 to 2048"),
        ("ellipsoid 1 NaN 3", "NaN", "not a number"),
        ("ellipsoid 1 2", "1 2", "1 radius or 3"),
        ("sphere stone 3,1e9,3", "1e9", "2048"),
        ("cyl stone 3 0", "0", "no blocks"),
        ("cylinder 5 inf", "inf", "2048"),
        ("cylinder 5 2 2 w", "w", "x, y, z"),
        ("size --padding 65", "65", "0 to 64"),
        ("fillr stone 513", "513", "512"),
        ("expand 1 up,nrth", "nrth", "did you mean `north`?"),
        ("baseCenter; topCenter; radius 1,2,3", "1,2,3", "no direction"),
        ("tp 0,0,0; cylinder 5 2; radius 0 9 0", "0 9 0", "on the axis"),
        ("center; rx 9000,0,0", "9000,0,0", "2048"),
        ("cylinder 1 2; cylinder rot", "cylinder rot", "no direction"),
        ("baseCenter; topCenter; set stone", "set stone", "lacks `//radius`"),
        ("rx --sel egg; size --sel egg", "egg", "lacks `//center`"),
        ("pos; mould union a default b", "b", "nothing is selected"),
        ("pos; contract 1 up", "1", "leaves nothing"),
        ("ellipsoid 3; expand 1 up", "1", "even"),
        ("cylinder 5 3; cylinder cone; outset 1", "1", "--margin"),
        ("pos; shift 30000009 east", "30000009", "30000000"),
    ] {
        let run = world.run("edit", &Vec::from_iter(script.split("; "))).fails(1, &[says]);
        assert_eq!(crate::errors::underlined(&run.stderr), word, "{}", run.stderr);
    }
    world.run("edit", &["sel world", "hollow"]).fails(1, &["1025 across"]);
    world.run("edit", &["toggleplace", "sphere stone 1"]).fails(1, &["pos1, which is not set"]);
}

/// What the one `size` in each script gives. Each starts with nothing selected.
fn sizes<'a>(scripts: impl Iterator<Item = &'a str>) -> Vec<serde_json::Value> {
    let start = ["desel", "tp -17,15,-1 0 0"];
    let commands = Vec::from_iter(scripts.flat_map(|it| start.into_iter().chain(it.split("; "))));
    let lines = commands.iter().zip(World::flat().edit(&commands));
    lines.filter(|(command, _)| command.starts_with("size")).map(|(_, line)| line).collect()
}
