//! The `//site` commands.

use std::fs;
use std::path::Path;

use chunkwright_testkit::{Dimension, Layer, TempDir, Tree, Value, corpus, nbt};

use crate::support::{Run, World, message};

const ALL: &str = "//site populate --all";

impl World {
    /// Saves a script or a list in the world's own folder.
    pub(crate) fn site(&self, name: &str, text: impl AsRef<[u8]>) {
        let folder = self.path().join("chunkwright/sites");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }

    /// Gives it a list that puts a gold block on the ground in each chunk.
    pub(crate) fn with_dots(self) -> Self {
        self.site("dot.txt", "A dot\nG:1\nB(41,0)");
        self.site("structList.txt", "dot.txt 1 All");
        self
    }

    fn copy_sites(&self, folder: &Path, save: impl Fn(&str) -> String) {
        for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
            self.site(
                path.file_name().unwrap().to_str().unwrap(),
                save(&fs::read_to_string(&path).unwrap()),
            );
        }
    }

    pub(crate) fn entities(&self, chunk: [i32; 2]) -> Vec<Value> {
        self.overworld()
            .read(Layer::Entities, chunk)
            .map_or(Vec::new(), |it| it.items("Entities").to_vec())
    }

    /// The blocks of a box, and the items of its containers.
    fn contents(&self, [x, y, z]: [i32; 3], [sx, sy, sz]: [i32; 3]) -> Vec<(String, Vec<Value>)> {
        let world = self.overworld();
        let cells = (0..sx * sy * sz).map(|n| [x + n % sx, y + n / (sx * sz), z + n / sx % sz]);
        let items =
            |pos| world.block_entity(pos).map_or(Vec::new(), |it| it.items("Items").to_vec());
        cells.map(|pos| (name(&world, pos), items(pos))).collect()
    }
}

fn name(world: &Dimension, pos: [i32; 3]) -> String {
    world.block(pos).replace("minecraft:", "")
}

fn stack(slot: i8, id: &str, count: i32) -> Value {
    nbt!({ "Slot": slot, "id": format!("minecraft:{id}"), "count": count })
}

#[test]
fn the_real_boat_has_its_villager_and_a_whole_door_and_the_pearl_its_wire() {
    let Some(corpus) = corpus() else { return };
    let world = World::flat();
    world.copy_sites(&corpus.join("sites"), str::to_owned);
    let before = world.snapshot();
    let replies = world.edit(&[
        "site check structList.txt",
        "at 0,0,8 site build SmallBoat.txt",
        "at -20,0,0 site build pearl --here",
    ]);
    assert!(message(&replies[0]).contains("7x10x16, with 1,119 blocks"), "{}", replies[0]);
    assert!(message(&replies[0]).contains("8x7x9, with 437 blocks, 7 postponed"));
    let game = world.overworld();
    for (y, half) in [(64, "lower"), (65, "upper")] {
        let door = format!("oak_door[facing=east,half={half},hinge=right,open=true,powered=false]");
        assert_eq!(name(&game, [3, y, 19]), door);
    }
    assert!(name(&game, [3, 65, 23]).starts_with("glass_pane[east=true,north=false,south=false"));
    let [villager] = &world.entities([0, 1])[..] else { panic!() };
    assert_eq!(villager.at("id").unwrap(), "minecraft:villager");
    assert_eq!(villager.at("Pos"), Some(&nbt!([3.5, 64.0, 21.5])));
    assert_eq!(villager.at("PersistenceRequired"), Some(&nbt!(1_i8)));
    assert!(name(&game, [-17, 2, 2]).starts_with("redstone_wire[east=side"));
    world.edit(&["undo 2"]);
    before.assert_same(&world.snapshot());
}

#[test]
fn each_token_does_what_the_language_says() {
    let world = World::flat();
    world.site(
        "a.txt",
        "B(1,0) is a header\ng: 1\nP(041, 00) S(x) b(oak_fence) B(85,0) # B(1,0)\n\nC({264,70}) C({Egg,17})\n\
         T(33,1) T(54,0) T(what) T(barrel) E(Sl,3)\nU\nD\nB(1,0)\nD\nS() E(vi,1)\nH:-50\nB(35,14)",
    );
    let reply = world.last(&["at 0,0,0 site build a"]);
    assert!(reply["warnings"][0].as_str().unwrap().starts_with("a.txt:6:17:"), "{reply}");
    let game = world.overworld();
    for (pos, block) in [
        ([0, -60, 0], "gold_block"),
        ([1, -60, 0], "air"),
        ([2, -60, 0], "oak_fence[east=true"),
        ([0, -60, 1], "piston[extended=false,facing=up]"),
        ([2, -60, 1], "air"),
        ([1, -61, 0], "grass_block"),
        ([0, -50, 0], "red_wool"),
    ] {
        assert!(name(&game, pos).starts_with(block), "{pos:?} is {}", name(&game, pos));
    }
    let items =
        [stack(0, "diamond", 64), stack(1, "diamond", 6), stack(2, "egg", 16), stack(3, "egg", 1)];
    assert_eq!(game.block_entity([1, -60, 1]).unwrap().items("Items"), items);
    assert!(game.block_entity([3, -60, 1]).unwrap().items("Items").is_empty());
    let [slime, villager] = &world.entities([0, 0])[..] else { panic!() };
    assert_eq!(slime.at("Size"), Some(&nbt!(2)));
    assert_eq!(
        villager.at("VillagerData").unwrap().at("profession").unwrap(),
        "minecraft:librarian"
    );
}

#[test]
fn a_foundation_fills_the_gap_but_not_beneath_the_eaves() {
    let world = World::flat();
    world.site("a.txt", "\nB(1,0)\nU\nB(5,0) B(5,0)");
    world.edit(&["at 0,-54,0 site build a --here --foundation", "at 4,0,0 site build a"]);
    let game = world.overworld();
    assert_eq!([-54, -55, -60].map(|y| name(&game, [0, y, 0])), ["stone", "dirt", "stone"]);
    assert_eq!(
        [[1, -54, 0], [4, 62, 0], [4, 61, 0]].map(|pos| name(&game, pos)),
        ["air", "stone", "air"]
    );
}

#[test]
fn the_ground_is_found_through_trees_and_water_and_below_the_nether_roof() {
    let world = World::flat().with_dots();
    let cover = ["pos1 0,-60,0", "pos2 0,-58,0", "set water", "shift 3 up", "set oak_log"];
    world.edit(&[&cover[..], &["at 0,0,0 site build dot"]].concat());
    assert_eq!(name(&world.overworld(), [0, -60, 0]), "gold_block");

    let Some(world) = World::real("26.2-fabric").map(World::with_dots) else { return };
    let reply = world.last(&["--dimension=nether", ALL]);
    let heights =
        message(&reply).lines().filter_map(|it| it.strip_prefix("dot.txt at ")?.split(',').nth(1));
    let heights = Vec::from_iter(heights.map(|y| y.parse::<i32>().unwrap()));
    assert!(heights.len() > 5 && heights.iter().all(|y| (1..127).contains(y)), "{reply}");
}

#[test]
fn an_export_builds_the_same_blocks_and_contents() {
    let world = World::flat();
    world.copy_sites(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sites"), str::to_owned);
    let odd = r#"set chest{Items:[{Slot:7b,id:"minecraft:bow",count:1,components:{"minecraft:custom_name":"a \") b\n# é"}}]}"#;
    let setup = [
        "at 0,0,0 site build tower",
        "at 7,0,0 site build camp",
        "pos1 0,-50,0",
        "pos2 0,-50,0",
        odd,
    ];
    world.edit(
        &[
            &setup[..],
            &["pos1 0,-61,0", "pos2 13,-49,7", "site export both", "at -20,0,-4 site build both"],
        ]
        .concat(),
    );
    let built = world.contents([0, -61, 0], [14, 13, 8]);
    assert_eq!(built.iter().filter(|(_, items)| !items.is_empty()).count(), 3);
    assert_eq!(world.contents([-20, -61, -4], [14, 13, 8]), built);
    let script = fs::read_to_string(world.path().join("chunkwright/sites/both.txt")).unwrap();
    assert!(script.contains("C({bread,6},{cooked_cod,3},{compass,1}) T(barrel["));
    world.run("edit", &["pos1", "pos2", "site export both"]).fails(1, &["exists", "-f"]);
    world.run("edit", &["sel world", "site export all"]).fails(1, &["64 MiB"]);
}

#[test]
fn files_as_people_save_them_build_the_same() {
    let build = |save: fn(&str) -> String| {
        let world = World::new(&["--terrain=flat", "--radius=4", "--seed=1"]);
        world.copy_sites(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sites"), save);
        assert!(world.last(&[ALL])["count"].as_u64().unwrap() > 3);
        world.snapshot()
    };
    let clean = build(str::to_owned);
    clean.assert_same(&build(|text| {
        format!("\u{feff}{}", text.replace('\n', " \r\n\r\n").to_uppercase())
    }));
    clean.assert_same(&build(|text| text.replace(' ', "\t").to_lowercase().trim_end().into()));
}

#[test]
fn a_site_that_is_wrong_or_does_not_fit_places_nothing() {
    let world = World::flat().with_dots();
    world.site("bad.txt", "\nB(1,0) B(1,0)\nB(stoen) Q");
    world.site("wide.txt", "\nH:319\nB(1,0) B(1,0) U B(1,0)");
    world.site("list.txt", "\ndot.txt 1 All\nnone.txt x Moon");
    let before = world.snapshot();
    for (command, words) in [
        ("site build bad", &["bad.txt:3:3", "stone", "bad.txt:3:10"][..]),
        ("site check bad", &["2 errors"]),
        ("site populate list --all", &["list.txt:3:1", "list.txt:3:10", "list.txt:3:12"]),
        ("at 31,0,0 site build wide --here", &["chunk 2,0"]),
        ("site build wide", &["y = 320"]),
        ("site build dit", &["`dot`"]),
    ] {
        world.run("edit", &[command]).fails(1, words);
    }
    before.assert_same(&world.snapshot());
}

#[test]
fn undo_makes_populate_forget_and_redo_remember() {
    let world = World::flat().with_dots();
    let (before, count) =
        (world.snapshot(), |commands: &[&str]| world.last(commands)["count"].clone());
    assert_eq!(count(&["pos1 0,0,0", "pos2 16,0,0", "site populate"]), 2);
    assert_eq!(count(&[ALL]), 14);
    assert_eq!(count(&["sel world", "replace gold_block air", ALL]), 0);
    world.edit(&["undo 3"]);
    before.assert_same(&world.snapshot());
    assert_eq!(count(&["--dry-run", ALL]), 16);
    assert_eq!(count(&["redo", "--dry-run", ALL]), 14);
    assert_eq!(count(&["redo 2", ALL]), 0);

    // Another builder's notes on the same chunks outlast the undo.
    world.site("other.txt", "dot.txt 1 Land");
    assert_eq!(count(&["--session=b", "site populate other --all"]), 0);
    assert_eq!(count(&["undo", "site populate other --all"]), 0);
    assert_eq!(count(&[ALL]), 14);
}

#[test]
fn populate_spares_block_entities_structures_and_inhabited_chunks() {
    let world = World::flat().with_dots();
    let mut game = world.overworld();
    game.put_chest([9, -60, 8], &[("minecraft:egg", 1)]);
    world.site("dot.txt", "\nG:1\nB(41,0) B(41,0)");
    let mut tag = |chunk, key: &str, value| {
        game.rewrite(Layer::Terrain, chunk, |it| drop(it.fields_mut().insert(key.into(), value)));
    };
    tag([1, 0], "InhabitedTime", nbt!(6001_i64));
    tag([1, 1], "InhabitedTime", nbt!(6000_i64));
    tag([0, 1], "structures", nbt!({ "References": { "minecraft:village_plains": [L; 77] } }));
    let shaft = nbt!({ "minecraft:mineshaft": [L; 0xffff_ffff_i64] });
    let starts =
        nbt!({ "minecraft:mineshaft": { "Children": [{ "BB": [I; -9, -61, 0, -7, -58, 15] }] } });
    tag([-1, 0], "structures", nbt!({ "References": shaft.clone(), "starts": starts }));
    tag([-1, 1], "structures", nbt!({ "References": shaft }));
    let reply = world.last(&[ALL]);
    assert!(reply["count"] == 12 && message(&reply).contains("--inhabited"), "{reply}");
    let game = world.overworld();
    assert_eq!(
        [[8, 8], [24, 8], [8, 24], [-8, 8]].map(|[x, z]| name(&game, [x, -60, z])),
        ["air"; 4]
    );
    assert_eq!(world.last(&["site populate --all --inhabited"])["count"], 1);
}

#[test]
fn the_real_list_puts_its_sites_only_in_the_ocean() {
    let Some(corpus) = corpus() else { return };
    let world = World::new(&["--terrain=flat", "--radius=6", "--seed=1"]);
    world.copy_sites(&corpus.join("sites"), str::to_owned);
    // The pearl lies five blocks deep.
    let reply = world.last(&[
        "pos1 -96,-64,-96",
        "pos2 95,-50,95",
        "set stone",
        "pos2 -1,319,95",
        "setbiome deep_cold_ocean",
        ALL,
    ]);
    let sites =
        Vec::from_iter(message(&reply).lines().filter_map(|line| line.split_once(".txt at ")));
    assert!(sites.iter().all(|(_, at)| at.starts_with('-')), "{reply}");
    for (name, y) in [("SmallBoat", ",61,"), ("Pearl", ",-55,")] {
        assert!(sites.iter().any(|site| site.0 == name && site.1.contains(y)), "{reply}");
    }
}

#[test]
fn entities_built_in_two_runs_with_one_seed_have_their_own_uuids() {
    let world = World::flat();
    world.site("pig.txt", "A pig\nH:0\nE(Pi,)");
    for _ in 0..2 {
        world.edit(&["--seed=1", "at 0,0,0 site build pig"]);
    }
    let [one, other] = &world.entities([0, 0])[..] else { panic!("two pigs") };
    assert_ne!(one.at("UUID").unwrap(), other.at("UUID").unwrap());
}

#[test]
fn an_export_keeps_what_it_cannot_convert_and_the_build_warns_of_it() {
    let world = World::flat();
    world.overworld().put_chest([0, 0, 0], &[("minecraft:no_such_thing", 1)]);
    world.overworld().rewrite(Layer::Terrain, [0, 0], |chunk| {
        let Value::Compound(tags) = chunk else { panic!("a chunk is a compound") };
        tags.insert("DataVersion".into(), 3955.into());
    });
    let reply =
        world.last(&["pos1 0,0,0", "pos2 0,0,0", "site export a", "at 20,0,0 site build a"]);
    assert!(reply["warnings"].to_string().contains("no_such_thing"), "{reply}");
}

#[test]
fn populate_takes_the_worlds_own_list_and_warns_of_files_in_the_current_folder() {
    let (world, current) = (World::flat().with_dots(), TempDir::new().unwrap());
    fs::write(current.path().join("dot.txt"), "A dot\nG:1\nB(iron_block)").unwrap();
    fs::write(current.path().join("structList.txt"), "dot.txt 1 All").unwrap();
    let run = |folder: &Path, command| {
        let mut program = world.command("edit", &["--json", command]);
        let reply = Run::of(program.current_dir(folder)).ok().json().remove(0);
        let block = name(&world.overworld(), [8, -60, 8]);
        world.edit(&["undo"]);
        (block, reply["warnings"][0].as_str().unwrap_or_default().to_owned())
    };
    let own = world.path().join("chunkwright/sites");
    assert_eq!(run(&own, ALL), ("gold_block".into(), String::new()));
    for (command, block, says) in [
        (ALL, "gold_block", "give `./structList.txt`"),
        ("site populate structList --all", "iron_block", "structList.txt from the current folder"),
        ("at 8,0,8 site build dot", "iron_block", "dot.txt from the current folder"),
    ] {
        let (built, warning) = run(current.path(), command);
        assert!(built == block && warning.contains(says), "{command}: {built}, {warning}");
    }
    let named = run(current.path(), "site populate ./structList.txt --all");
    assert_eq!(named, ("iron_block".into(), String::new()));

    fs::remove_file(own.join("structList.txt")).unwrap();
    let (built, warning) = run(current.path(), ALL);
    assert!(built == "iron_block" && warning.contains("the world has none"), "{warning}");
}

#[test]
fn populate_lists_the_nearest_sites_unless_asked_for_all() {
    let world = World::flat().with_dots();
    let listed = |reply: &str| reply.matches("dot.txt at ").count();
    let reply = world.last(&["--dry-run", "at 30,0,30 site populate --all"]);
    let reply = message(&reply);
    assert_eq!((listed(reply), reply.lines().nth(1)), (10, Some("dot.txt at 24,-60,24")));
    assert!(reply.contains("dot.txt: 6 more") && reply.contains("--positions"), "{reply}");
    assert_eq!(listed(message(&world.last(&["site populate --all --positions"]))), 16);
}

#[test]
fn two_letters_stand_for_the_only_mob_that_begins_with_them() {
    let world = World::flat();
    world.site("one.txt", "\nE(Ba,) E(il)");
    world.edit(&["at 0,0,0 site build one"]);
    let [bat, illusioner] = &world.entities([0, 0])[..] else { panic!("two mobs") };
    assert_eq!(bat.at("id").unwrap(), "minecraft:bat");
    assert_eq!(illusioner.at("id").unwrap(), "minecraft:illusioner");
    world.site("several.txt", "\nE(Ho,) E(Wi,)");
    let choices = ["of hoglin, horse", "of witch, wither, wither_skeleton"];
    world.run("edit", &["site check several"]).fails(1, &choices);
}
