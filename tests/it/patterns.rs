//! Changers, masks, expressions and biomes, as they are typed.

use chunkwright_testkit::Tree;
use serde_json::json;

use crate::support::{World, message};

/// 10x4x10 blocks of a superflat: a layer of dirt, one of grass, and two of air.
const PLOT: [&str; 2] = ["//pos1 -5,-62,-5", "//pos2 4,-59,4"];

fn on_plot(world: &World, commands: &[&str]) -> Vec<serde_json::Value> {
    world.edit(&[&PLOT, commands].concat()).split_off(PLOT.len())
}

#[test]
fn each_mask_counts_its_blocks() {
    let deep = "!".repeat(64) + "dirt";
    let cases = [
        ("#air", 199),
        ("#EXISTING", 201),
        ("#solid", 201),
        ("#fullcube", 200),
        ("#surface", 100),
        ("!dirt,grass_block", 200),
        ("dirt,##slabs,#air", 300),
        ("\"#existing  !dirt\"", 101),
        ("'#air >#existing'", 100),
        ("<oak_slab", 1),
        ("~oak_slab", 6),
        ("#region", 400),
        ("'=y < -60'", 200),
        ("'=y<-60 dirt'", 100),
        ("#sel[Post]", 3),
        ("$plains", 400),
        ("$desert,$minecraft:beach", 0),
        ("%0", 0),
        ("%100", 400),
        ("^[type=bottom]", 399),
        ("^=[type=top,waterlogged=false]", 1),
        ("=max(x,z)<0", 100),
        ("\"=(y == -61) !=x<0\"", 50),
        (&deep, 100),
    ];
    let setup = [
        "//pos1 0,-60,0 --sel post",
        "//pos2 0,-60,0 --sel post",
        "//set oak_slab[type=top] --sel post",
        "//pos2 0,-62,0 --sel post",
    ];
    let counts = cases.map(|(mask, _)| format!("//count {mask}"));
    let commands: Vec<_> = setup.into_iter().chain(counts.iter().map(String::as_str)).collect();
    for ((mask, count), reply) in
        cases.iter().zip(&on_plot(&World::flat(), &commands)[setup.len()..])
    {
        assert_eq!(reply["count"], *count, "{mask}");
    }
}

#[test]
fn each_changer_places_what_it_says() {
    let world = World::flat();
    for (changers, mask, count, states) in [
        (&["*birch_log"][..], "birch_log", 400, 3),
        (&["##wool"], "##wool", 400, 16),
        (&["##*anvil"], "##anvil", 400, 12),
        (&["#repeat[*oak_log,2*##*anvil,##wool]"], "##anvil", 200, 12),
        (
            &["oak_stairs[half=top]", "^birch_stairs[facing=east]"],
            "birch_stairs[half=top,facing=east]",
            400,
            1,
        ),
        (&["red_bed[part=head]", "^##beds"], "'##beds ^=[part=head]'", 400, 16),
        (&["#repeat[furnace,stone]", "^[lit=true,half=top]"], "stone,furnace[lit=true]", 400, 2),
        (&["oak_fence"], "oak_fence[east=true]", 380, 6),
        (&["oak_fence[north=false]"], "oak_fence[east=false]", 400, 1),
    ] {
        let mut commands: Vec<_> = changers.iter().map(|it| format!("//set {it}")).collect();
        commands.push(format!("//distr -d -m {mask}"));
        commands.push("//undo 9".into());
        let replies = on_plot(&world, &Vec::from_iter(commands.iter().map(String::as_str)));
        let reply = &replies[changers.len()];
        assert_eq!(
            (&reply["count"], message(reply).lines().count() - 1),
            (&json!(count), states),
            "{changers:?}"
        );
    }
}

#[test]
fn a_signs_lines_stay_text_in_each_versions_form() {
    let set = r#"//set '0%stone,2%oak_sign|50% off, :)||{"text":"é"},0%dirt'"#;
    let (quoted, plain) = (r#""{\"text\":\"é\"}""#, r#"{"text":"é"}"#);
    for (world, first, third, is_json) in [
        (Some(World::flat()), "front_text.messages.0", "front_text.messages.2", false),
        (World::real("1.20.4-paper"), "front_text.messages.0", "front_text.messages.2", true),
        (World::real("tiny-1.9-to-1.20/1_14_4"), "Text1", "Text3", true),
    ] {
        let Some(world) = world else { continue };
        let [x, z] = world.overworld().finished_chunks().next().unwrap().map(|it| it * 16);
        world.edit(&[&format!("//pos {x},200,{z} {x},200,{z}"), set]);
        let sign = world.overworld().block_entity([x, 200, z]).unwrap();
        let [first, third] = [first, third].map(|path| sign.at(path).unwrap().as_str().unwrap());
        assert!(first.contains("50% off, :)"), "{first}");
        assert!(if is_json { third.contains(quoted) } else { third == plain }, "{third}");
    }
}

#[test]
fn text_after_a_bar_is_a_line_a_mob_or_an_owner() {
    let world = World::flat();
    for (changer, path, text) in [
        ("oak_sign|1,000,0%dirt", "front_text.messages.0", "1,000"),
        ("oak_sign|Ann,|10,64,-20", "front_text.messages.1", "10,64,-20"),
        ("spawner|Breeze", "SpawnData.entity.id", "minecraft:breeze"),
        ("player_head[rotation=3]|Some_one", "profile.name", "Some_one"),
    ] {
        on_plot(&world, &[&format!("//set {changer}")]);
        let overworld = world.overworld();
        for x in -5..5 {
            let data = overworld.block_entity([x, -60, 0]).unwrap();
            assert_eq!(data.at(path).unwrap().as_str(), Some(text), "{changer}");
        }
    }
}

#[test]
fn a_wrong_word_is_pointed_at() {
    let deep = format!("//count {}stone", "~".repeat(65));
    for (line, word, says) in [
        ("//count dirt,!ston", "ston", "`stone`"),
        ("//count \"dirt #soild\"", "#soild", "`#solid`"),
        ("//count >##wol", "wol", "`wool`"),
        ("//count $plains,dessert", "dessert", "`desert`"),
        ("//count %101", "101", "0 to 100"),
        ("//count ^=[half]", "half", "key=value"),
        ("//count =x+height", "height", "unknown variable"),
        ("//count !", "", "missing"),
        (&deep, "~", "64 levels"),
        ("//set 5%##*slab", "slab", "`slabs`"),
        ("//set ^oak_stairs[half=up]", "up", "cannot be"),
        ("//set stone|a", "stone", "not a sign"),
        ("//set oak_sign|a|b|c|d|e", "|e", "4 lines"),
        ("//set spawner|sqiud", "sqiud", "no entity"),
        ("//set player_head|a-b", "a-b", "player's name"),
        ("//setbiome mountains", "mountains", "`minecraft:windswept_hills`"),
        ("//generate stone -h y < -r sine(x)", "sine", "unknown function"),
        ("//calc 1 + x", "x", "unknown variable"),
    ] {
        let error = chunkwright::__program::commands::registry()
            .parse(line, "1.21.11".parse().unwrap())
            .unwrap_err();
        assert_eq!(&line[error.span.clone().unwrap()], word, "{error}");
        assert!(error.to_string().contains(says), "{error}");
    }
}

#[test]
fn the_global_mask_and_the_limit_hold_for_later_edits() {
    let world = World::flat();
    let replies =
        on_plot(&world, &["/gmask dirt", "//limit 100", "//set stone", "//sphere glass 2"]);
    assert_eq!(replies[2]["changed"], 100);
    let before = world.snapshot();
    world
        .run("edit", &[PLOT[0], PLOT[1], "//limit 399", "//set glass"])
        .fails(1, &["limit of 399"]);
    before.assert_same(&world.snapshot());
    let lifted = on_plot(&world, &["/gmask dirt", "//limit 1", "/gmask", "//limit", "//set glass"]);
    assert_eq!(lifted[4]["changed"], 400);
}

#[test]
fn expressions_make_shapes_and_move_blocks() {
    let world = World::flat();
    let cube = ["//pos1 -6,-6,-6", "//pos2 6,6,6", "//tp 0,0,0"];
    for (command, changed) in [
        ("//generate -c stone x^2+y^2+z^2 <= 5.5^2", 739),
        ("//g -ho stone \"x^2 + y^2 + z^2 <= 5.5^2\"", 278),
        ("//gen stone -x == 1", 169),
        ("//gen -r stone y > 4", 338),
    ] {
        assert_eq!(
            world.edit(&[&cube[..], &[command, "//undo"]].concat())[3]["changed"],
            changed,
            "{command}"
        );
    }
    assert_eq!(message(&world.last(&["//calc -2^2 + -abs(7/2)"])), "= 0.5");

    world.edit(&["//pos1 -1,-60,0", "//pos2 -1,-60,0", "//set chest{LootTableSeed:7L}"]);
    on_plot(&world, &["//deform -r x -= 2; y -= 1"]);
    let overworld = world.overworld();
    assert!(overworld.block([-1, -60, 0]).starts_with("minecraft:grass_block"));
    let chest = overworld.block_entity([1, -59, 0]).unwrap();
    assert_eq!(chest.at("LootTableSeed").unwrap().as_i64(), Some(7));
}

#[test]
fn biomes_are_counted_apart_from_blocks() {
    let world = World::flat();
    let commands = [
        "//setbiome Desert",
        "//tp 0,-60,0",
        "//replacebiome desert swamp -p",
        "/biomeinfo",
        "//undo 2",
        "//history",
    ];
    let replies = on_plot(&world, &commands);
    assert_eq!([&replies[0]["changed"], &replies[0]["biomes"]], [0, 16 * 8 * 16]);
    assert_eq!(replies[2]["biomes"], 64);
    assert_eq!(message(&replies[3]), "Found 2 biomes.\ndesert: 368 blocks\nswamp: 32 blocks");
    assert_eq!(replies[4]["biomes"], 16 * 8 * 16);
    assert!(message(&replies[5]).contains("Desert (undone): the biome of 2,048 blocks in"));
}
