//! Every writing command, across the edge of a zone.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::thread;

use chunkwright::__program::commands::registry;
use chunkwright_builder::Command;
use chunkwright_geom::Bounds;
use chunkwright_testkit::{Layer, Tree, Value, nbt};

use super::plot;
use crate::support::World;

type Positions = BTreeSet<[i32; 3]>;

/// What the examples leave out: entities, biomes, block entities, joins and a deferred move.
const MORE: &[&[&str]] = &[
    &["//cut -e"],
    &["//move 3 up -e"],
    &["//setbiome desert", "//stack 1 south -e -b"],
    &["//move -e", "//at 3,-52,2 //paste -e"],
    &["//set oak_fence"],
    &["//path water 3 -14,-61,-4 0,-57,3 14,-61,0 --ground --carve 2"],
    &["//at -3,-52,-3 //foundation 7 3 7 --skirt 4"],
    &["//walls cobblestone_wall"],
    &[r#"//center chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#],
];

/// The offsets at which a line selects the box of the setup, whatever it then changes there.
fn boxes(line: &str) -> Option<&'static [[i32; 3]]> {
    Some(match Vec::from_iter(line.split(' '))[..] {
        ["//swap" | "//image", ..]
        | ["//set" | "//replace" | "//cut" | "//update" | "//naturalize", ..]
        | ["//deform" | "//hollow" | "//generate" | "//overlay", ..] => &[[0, 0, 0]],
        ["//paste", "-a"] => &[[4, 11, 0]],
        ["//move", "5", "east", ..] => &[[0, 0, 0], [5, 0, 0]],
        ["//move", "3", "up", ..] => &[[0, 0, 0], [0, 3, 0]],
        ["//stack", "2", "up"] => &[[0, 11, 0], [0, 22, 0]],
        _ => return None,
    })
}

/// The commands that select just what they change.
const SHAPES: &str = "//faces //walls //center //line //curve //sphere //hsphere //cyl //hcyl //cone \
                      //pyramid //hpyramid //sandbox /up /ceil";

/// The entities of two chunks. They are made once, since the UUID of a copy depends on the order of
/// its tags, and a new hash map has a new order.
static STANDS: LazyLock<[(i32, Value); 2]> = LazyLock::new(|| {
    let stand = |x: i32| {
        nbt!({"id": "minecraft:armor_stand", "Pos": [f64::from(x) + 0.5, -56.0, 2.5],
            "UUID": [I; 1, 2, 3, x]})
    };
    [(-1, [-8, -2]), (0, [1, 7])].map(|(chunk, places)| {
        let entities = Vec::from(places.map(stand));
        (chunk, nbt!({"DataVersion": 4903, "Position": [I; chunk, 0], "Entities": entities}))
    })
});

/// A flat world with entities on both sides of any edge, in which these lines have run.
fn scene(lines: &[&[&str]]) -> (World, serde_json::Value) {
    let world = World::flat().with_dots();
    for (chunk, record) in &*STANDS {
        world.overworld().write(Layer::Entities, [*chunk, 0], record);
    }
    let reply = world.last(&[&["--seed=1"], Command::EXAMPLE_SETUP, &lines.concat()].concat());
    (world, reply)
}

/// Where two worlds differ, as the test kit reads them.
#[derive(Debug, Default, PartialEq)]
struct Changes {
    blocks: Positions,
    biomes: Positions,
    entities: Positions,
}

impl Changes {
    fn between(a: &World, b: &World) -> Self {
        let (sides, mut changes) = ([a, b].map(World::overworld), Self::default());
        for [cx, cz] in (-2..2).flat_map(|x| (-2..2).map(move |z| [x, z])) {
            let chunks = sides.each_ref().map(|it| it.chunk([cx, cz]).unwrap());
            for cy in -4..20 {
                let [ours, theirs] = chunks.each_ref().map(|chunk| {
                    let is_it = |it: &&Value| it.at("Y").unwrap().as_i64() == Some(cy.into());
                    chunk.items("sections").iter().find(is_it).unwrap()
                });
                let at = |i: i32| [cx * 16 + i % 16, cy * 16 + i / 256, cz * 16 + i / 16 % 16];
                let cells = |tag| if ours.at(tag) == theirs.at(tag) { 0..0 } else { 0..4096 };
                let is_other = |&pos: &_| sides[0].block(pos) != sides[1].block(pos);
                changes.blocks.extend(cells("block_states").map(at).filter(is_other));
                let is_other = |&pos: &_| biome(ours, pos) != biome(theirs, pos);
                changes.biomes.extend(cells("biomes").map(at).filter(is_other));
            }
            let data = chunks.each_ref().map(|it| it.items("block_entities"));
            changes.blocks.extend(unshared(data, ["x", "y", "z"]));
            let records = sides.each_ref().map(|it| it.read(Layer::Entities, [cx, cz]));
            let entities = records.each_ref().map(|it| it.as_ref().map(|it| it.items("Entities")));
            let entities = entities.map(Option::unwrap_or_default);
            changes.entities.extend(unshared(entities, ["Pos.0", "Pos.1", "Pos.2"]));
        }
        changes
    }

    fn all(&self) -> impl Iterator<Item = &[i32; 3]> {
        self.blocks.iter().chain(&self.biomes).chain(&self.entities)
    }
}

fn biome(section: &Value, [x, y, z]: [i32; 3]) -> &Value {
    let (palette, cube) = (section.items("biomes.palette"), (y & 12) * 4 + (z & 12) + (x & 12) / 4);
    let Some(Value::LongArray(longs)) = section.at("biomes.data") else { return &palette[0] };
    let (bits, cube) = (palette.len().next_power_of_two().ilog2() as usize, cube as usize);
    &palette[longs[cube / (64 / bits)] as usize >> (cube % (64 / bits) * bits) & ((1 << bits) - 1)]
}

/// The positions of those that only one of the lists has.
fn unshared([a, b]: [&[Value]; 2], coordinates: [&str; 3]) -> Positions {
    let lone = a.iter().chain(b).filter(|it| !(a.contains(it) && b.contains(it)));
    lone.map(|it| coordinates.map(|key| it.at(key).unwrap().as_f64().unwrap().floor() as i32))
        .collect()
}

/// Runs the last line in a zone 10 blocks wide, whose edge goes through the middle of what that
/// line changes. The lines before it are not held to the zone.
fn cross(lines: &[&str]) {
    let (last, before) = lines.split_last().unwrap();
    let ((start, _), (free, _)) = (scene(&[before]), scene(&[lines]));
    let wanted = Changes::between(&start, &free);
    let columns = Vec::from_iter(BTreeSet::from_iter(wanted.all().map(|[x, ..]| *x)));
    let west = columns[(columns.len() - 1) / 2] + 1;
    let is_outside = |[x, ..]: &&[i32; 3]| !(west..west + 10).contains(x);

    let zone = plot("plot", [west, -64, -99], [west + 9, 319, 99], "console");
    let zone = Vec::from_iter(zone.iter().map(String::as_str));
    let (held, reply) = scene(&[before, &zone, &["//zone bypass off", last]]);
    let made = Changes::between(&start, &held);
    assert_eq!(made.all().find(is_outside), None, "`{last}` reaches outside");
    let inside =
        |it: &Changes| Vec::from_iter(it.blocks.iter().copied().filter(|it| !is_outside(&it)));
    assert_eq!(inside(&made).is_empty(), inside(&wanted).is_empty(), "`{last}` inside");

    let count = reply["skipped"]["zone"].as_u64().unwrap_or(0) as usize;
    let missed = wanted.blocks.iter().filter(is_outside).count();
    if let Some(offsets) = boxes(last) {
        let setup = Bounds::new([-8, -60, -8].into(), [8, -50, 8].into());
        let selected = offsets.iter().flat_map(|&by| setup.shifted(by.into()).positions());
        let selected = Positions::from_iter(selected.map(|pos| pos.to_array()));
        assert_eq!(count, selected.iter().filter(is_outside).count(), "`{last}`");
    } else if SHAPES.split(' ').any(|name| last.split(' ').next() == Some(name)) {
        assert_eq!(count, missed, "`{last}`");
    } else {
        assert!(count >= missed.max(1), "`{last}` counts {count} of {missed}");
    }

    held.edit(&["//leftovers apply"]);
    assert_eq!(Changes::between(&free, &held), Changes::default(), "after `{last}`");
}

#[test]
fn no_command_changes_anything_outside_and_its_leftover_completes_it() {
    // One changes no block, and the example of the other brings a zone of its own.
    let is_apart = |it: &Command| ["//fixlighting", "//leftovers apply"].contains(&&*it.name());
    // Commands on whole chunks skip a chunk that is partly outside, and have tests of their own.
    let is_apart = |it: &Command| is_apart(it) || it.name().contains("chunks");
    // Plots bring zones of their own.
    let is_apart =
        |it: &Command| is_apart(it) || it.name().contains("/plot") || it.name() == "/setblock";
    // These change one block or only files, so they cannot cross an edge.
    let on_data = ["data.change", "server.level", "others.players", "server.repair"];
    let is_on_data = |node: &str| on_data.iter().any(|it| node.ends_with(it));
    let is_apart = |it: &Command| is_apart(it) || it.permission().is_some_and(is_on_data);
    let table =
        registry().commands().filter(|it| it.edits() && !is_apart(it)).map(Command::example);
    let cases = Vec::from_iter(table.chain(MORE.iter().copied()));
    thread::scope(|scope| {
        for some in cases.chunks(16) {
            scope.spawn(|| some.iter().copied().for_each(cross));
        }
    });
}

#[test]
fn a_neighbour_outside_joins_only_with_the_leftover() {
    let world = World::flat();
    world.grant("plot", [0, -64, 0], [9, 319, 9], "ann");
    world.edit(&["//pos1 -1,0,0", "//pos2 -1,0,0", "//set oak_fence"]);
    world.edit(&["--session=ann", "//pos1 0,0,0", "//pos2 0,0,0", "//set oak_fence"]);
    assert!(world.overworld().block([0, 0, 0]).contains("west=true"));
    assert!(world.overworld().block([-1, 0, 0]).contains("east=false"));
    world.edit(&["--session=ann", "//zone bypass on", "//leftovers apply"]);
    assert!(world.overworld().block([-1, 0, 0]).contains("east=true"));
}

#[test]
fn a_biome_that_is_shared_with_a_block_outside_stays() {
    let (start, world) = (World::flat(), World::flat());
    world.grant("plot", [0, 0, 0], [9, 3, 3], "ann");
    let reply = world.last(&["--session=ann", "//zone show plot -s", "//setbiome desert"]);
    assert_eq!(reply["skipped"]["zone"], 2 * 4 * 4);
    let widest = |world| Changes::between(&start, world).biomes.last().copied();
    assert_eq!(widest(&world), Some([7, 3, 3]));
    world.edit(&["--session=ann", "//zone bypass on", "//leftovers apply"]);
    assert_eq!(widest(&world), Some([11, 3, 3]));
}

#[test]
fn light_is_written_only_into_chunks_that_a_zone_reaches() {
    let world = World::flat();
    world.edit(&["//pos1 -9,0,0", "//pos2 9,0,0", "//set glowstone"]);
    world.grant("plot", [0, 0, 0], [9, 9, 9], "ann");
    let before = world.snapshot();
    let reply = world.last(&["--session=ann", "//pos1 -9,0,0", "//pos2 9,0,0", "//fixlighting"]);
    assert_eq!(reply["skipped"]["zone"], 9);
    assert_eq!(
        Vec::from_iter(before.changed(&world.snapshot()).iter().map(|it| it.chunk)),
        [[0, 0]]
    );
}
