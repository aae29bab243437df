//! The masks and changers of `docs/reference/texturing.md`, `//swap` and `//image`, as they are
//! typed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chunkwright_testkit::Tree;
use serde_json::json;

use crate::support::{World, message};

/// A grey picture or a colour one, by the length of a pixel.
pub(crate) fn write_png<const N: usize>(path: &Path, width: u32, pixels: &[[u8; N]]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let file = fs::File::create(path).unwrap();
    let mut encoder = png::Encoder::new(file, width, pixels.len() as u32 / width);
    encoder.set_color(if N == 1 { png::ColorType::Grayscale } else { png::ColorType::Rgba });
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
}

/// The names of the blocks at these positions, without their namespace or properties.
fn names(world: &World, positions: impl IntoIterator<Item = [i32; 3]>) -> Vec<String> {
    let game = world.overworld();
    let name = |pos| game.block(pos)["minecraft:".len()..].split('[').next().unwrap().to_owned();
    positions.into_iter().map(name).collect()
}

#[test]
fn each_mask_counts_its_blocks() {
    // A stair of 1 in 1 from x = -2 to 2 across the whole world, a log, and one block of water.
    let setup = [
        "//pos -32,-60,-32 31,-57,31",
        "//replace =y+60<=x+1 stone",
        "//at -6,-60,0 //cyl oak_log 0.1 3",
        "//at -8,-61,-3 //sphere water 0",
        "//pos -10,-62,-5 9,-53,4",
        "//copy",
        "//at 8,-57,0 //sphere glass 0",
    ];
    let cases = [
        ("#y[-61][-60]", 400),
        ("#liquid", 1),
        ("\"#wall stone\"", 40),
        ("#angle[45d][45d]", 30),
        ("#ANGLE[1][16][-o]", 30),
        ("\"#angle[0d][0d] #y[-61][-60]\"", 80 - 9),
        ("\"#angle[0d][90d] ##logs\"", 0),
        ("~[water]", 6),
        ("\"stone ~[air][2]\"", 40),
        ("~[air][0][8]", 2000),
        ("~[glass][1],water", 7),
        ("#near[water][1]", 19),
        ("#near[#existing !#solid][1]", 19),
        ("#near[\"#existing !#solid\"][1]", 19),
        ("#above[water]", 1),
        ("#above[water,glass][3]", 6),
        ("#below[#above[glass][2]][3]", 4),
        ("#simplex[4][0][100]", 2000),
        ("#voronoi[4][50][50]", 0),
        ("#dregion", 2000),
        ("!#clipboard", 1),
    ];
    let counts = cases.map(|(mask, _)| format!("//count {mask}"));
    let commands = Vec::from_iter(setup.into_iter().chain(counts.iter().map(String::as_str)));
    let replies = World::flat().edit(&commands).split_off(setup.len());
    let found =
        cases.iter().zip(replies).map(|(it, reply)| (it.0, reply["count"].as_u64().unwrap()));
    assert_eq!(Vec::from_iter(found), cases);
}

#[test]
fn dregion_follows_the_selection_and_region_does_not() {
    for (mask, changed) in [("#dregion", 8), ("#region", 1)] {
        let gmask = format!("/gmask {mask}");
        let lines = ["//pos 0,0,0 0,0,0", &gmask, "//pos2 1,1,1", "//at 0,0,0 //sphere stone 3"];
        assert_eq!(World::flat().last(&lines)["changed"], changed);
    }
}

#[test]
fn weights_hold_in_patches_and_in_bands() {
    let world = World::flat();
    for changer in ["#simplex[3][L]", "#perlin[3][L]", "#voronoi[3][L]", "#gradient[L][x]"] {
        let set = format!("//set {}", changer.replace('L', "60%stone,30%dirt,10%sand"));
        let reply = world.last(&["--seed=3", "//pos -32,0,-32 31,15,31", &set, "//distr"]);
        let rows = reply["rows"].as_array().unwrap();
        for (row, (block, percent)) in
            rows.iter().zip([("stone", 60.0), ("dirt", 30.0), ("sand", 10.0)])
        {
            assert_eq!(row["block"], format!("minecraft:{block}"));
            assert!((row["percent"].as_f64().unwrap() - percent).abs() < 2.5, "{set}: {reply}");
        }
    }
}

#[test]
fn noise_goes_on_from_one_edit_to_the_next_and_follows_the_seed() {
    let floor = "//pos -20,0,-20 19,0,19";
    let painted = |seed: &str, lines: &[&str]| {
        let world = World::flat();
        world.edit(&[&[seed, floor], lines].concat());
        names(&world, (0..1600).map(|n| [n % 40 - 20, 0, n / 40 - 20]))
    };
    let set = "//set #simplex[4][#simplex[4][stone,dirt],sand]";
    let whole = painted("--seed=1", &[set]);
    // If the two lists had the same noise, no dirt would be left.
    assert!((250..550).contains(&whole.iter().filter(|it| *it == "dirt").count()));
    assert!(whole == painted("--seed=1", &[set, "//contract 25 east", set]));
    assert!(whole != painted("--seed=2", &[set]));

    let parts = ["//replace #perlin[4][0][30] stone", "//replace #perlin[4][30][100] dirt"];
    assert!(painted("--seed=1", &parts).iter().all(|it| it != "air"));
    let strokes =
        ["/brush sphere stone 9", "/mask #voronoi[3][0][50]", "//stroke 0,0,0", "//stroke 0,0,0"];
    let replies = World::flat().edit(&strokes);
    assert!(replies[2]["changed"] != 0 && replies[3]["changed"] == 0, "{replies:?}");
}

#[test]
fn each_changer_places_what_it_says_along_a_row() {
    let world = World::flat();
    let [a, b, c] = ["deepslate", "andesite", "calcite"];
    for (changer, expected) in [
        ("#gradient[deepslate,2%andesite,calcite][x][0]", [a, b, b, c]),
        ("#gradient[deepslate,2%andesite,calcite][west][0]", [c, b, b, a]),
        ("#gradient[deepslate,calcite][radial][0]", [c, a, a, c]),
        ("#gradient[#blend[deepslate][calcite][2],2%andesite][east][0]", [a, c, b, b]),
        ("#repeat[2*#blend[deepslate][calcite][2]]", [a, a, c, c]),
        ("#mask[calcite][andesite]", [a, a, b, b]),
        (
            "#mask[andesite ~deepslate][calcite][#mask[=x<-1][andesite][#color[#505053]]]",
            [b, a, c, a],
        ),
        ("#color[223][224][221]", [c; 4]),
        ("#repeat[stone,barrel,glass,air]", ["stone", "barrel", "glass", "air"]),
        ("#darken", ["tuff", "barrel", "glass", "air"]),
    ] {
        world.edit(&["//pos -2,0,0 1,0,0", &format!("//set {changer}")]);
        assert_eq!(names(&world, (-2..2).map(|x| [x, 0, 0])), expected, "{changer}");
    }
}

#[test]
fn the_result_is_the_same_on_any_threads_in_a_sandbox_and_inside_a_zone() {
    let start = World::new(&["--seed=5", "--radius=2"]);
    let select = ["--seed=9", "//pos -20,50,-20 19,90,19"];
    let line = "//replace \"#near[#angle[25d][90d]][2] #existing\" \
                #mask[#perlin[6][0][60] !#wall][#voronoi[4][##wool]][#gradient[#blend[tuff][sand]][z]]";
    let blocks_after = |before: &[&str], lines: &[&str]| {
        let world = start.copy();
        world.edit(before);
        world.edit(&[&select, lines].concat());
        let columns = (-20..20).flat_map(|x| (-20..20).step_by(3).map(move |z| [x, z]));
        let positions =
            Vec::from_iter(columns.flat_map(|[x, z]| (50..=90).map(move |y| [x, y, z])));
        BTreeMap::from_iter(positions.iter().copied().zip(names(&world, positions.clone())))
    };
    let old = blocks_after(&["//help"], &[]);
    let plain = blocks_after(&["//help"], &["--threads=1", line]);
    assert!(plain.iter().filter(|(pos, block)| old[*pos] != **block).count() > 200);
    assert!(plain == blocks_after(&["//help"], &["--threads=5", line]));
    assert!(
        plain == blocks_after(&["//help"], &[&format!("//sandbox {line}"), "//sandbox commit"])
    );

    let zone = ["//pos -20,0,-20 -4,200,19", "//zone add plot", "//zone grant plot console"];
    let confined = blocks_after(&zone, &["//zone bypass off", line]);
    for (pos, block) in &confined {
        assert_eq!(block, if pos[0] <= -4 { &plain[pos] } else { &old[pos] }, "{pos:?}");
    }
}

#[test]
fn a_swap_keeps_states_and_data_and_lists_what_stays() {
    let world = World::flat();
    let row = "#repeat[oak_stairs[facing=east,half=top],oak_log[axis=x],dark_oak_planks,\
               2*oak_leaves,oak_sapling,oak_sign[rotation=3]|Welcome]";
    let reply = world.last(&["//pos -3,0,0 3,0,0", &format!("//set {row}"), "//swap OAK warped"]);
    let stays = |block, count| json!({"block": format!("minecraft:{block}"), "count": count});
    assert_eq!(reply["rows"], json!([stays("oak_leaves", 2), stays("oak_sapling", 1)]));
    assert!(reply["changed"] == 3 && message(&reply).contains("no counterpart in `warped`"));
    let game = world.overworld();
    for (x, expected) in [
        (-3, "warped_stairs[facing=east,half=top,shape=straight,waterlogged=false]"),
        (-2, "warped_stem[axis=x]"),
        (-1, "dark_oak_planks"),
        (3, "warped_sign[rotation=3,waterlogged=false]"),
    ] {
        assert_eq!(game.block([x, 0, 0]), format!("minecraft:{expected}"));
    }
    let sign = game.block_entity([3, 0, 0]).unwrap();
    assert!(format!("{:?}", sign.at("front_text")).contains("Welcome"), "{sign:?}");
    world.run("edit", &["//pos 0,0,0 1,1,1", "//swap red oak"]).fails(1, &["no `red` block"]);
}

#[test]
fn a_picture_reads_the_right_way_round_from_each_side() {
    let world = World::flat();
    let pixels = [[0, 0, 0, 255], [255; 4], [0xa1, 0x27, 0x23, 255], [9, 9, 9, 0]];
    write_png(&world.path().join("chunkwright/pictures/Flag.png"), 2, &pixels);
    // Each gives the top left, top right, bottom left and bottom right corners.
    for (lines, corners) in [
        (["//pos -2,0,-2 1,0,1", "//image flag"], [[-2, 0, -2], [1, 0, -2], [-2, 0, 1], [1, 0, 1]]),
        (
            ["//pos -2,0,9 1,3,9", "//at 0,0,20 //img flag.png"],
            [[-2, 3, 9], [1, 3, 9], [-2, 0, 9], [1, 0, 9]],
        ),
        (
            ["//pos -2,0,7 1,3,7", "//at 0,0,0 //image flag"],
            [[1, 3, 7], [-2, 3, 7], [1, 0, 7], [-2, 0, 7]],
        ),
        (
            ["//pos 5,0,0 9,3,3", "//image flag --facing east"],
            [[9, 3, 3], [5, 3, 0], [7, 0, 3], [9, 0, 0]],
        ),
    ] {
        let reply = world.last(&lines);
        assert!(reply["width"] == 4 && reply["height"] == 4 && reply.get("warnings").is_none());
        assert_eq!(names(&world, corners), ["black_concrete", "snow_block", "red_wool", "air"]);
    }
    let stretched = world.last(&["//pos 0,9,0 9,9,3", "//image flag"]);
    assert!(stretched["warnings"][0].as_str().unwrap().contains("10 by 10"), "{stretched}");
}

#[test]
fn a_picture_that_cannot_be_used_is_refused_with_its_cause() {
    let world = World::flat();
    let (before, folder) = (world.snapshot(), world.path().join("chunkwright/pictures"));
    write_png(&folder.join("dot.png"), 1, &[[0]]);
    write_png(&folder.join("wide.png"), 8193, &[[0]; 8193]);
    fs::write(folder.join("photo.png"), b"\xff\xd8\xff\xe0").unwrap();
    for (corner, name, kind, says) in [
        ("9,0,9", "wide", "limit", "8193x1 pixels, and the limit is 8192"),
        ("9,0,9", "photo", "data", "`photo.png` is in the JPEG format"),
        ("9,0,9", "dott", "invalid", "did you mean `dot`?"),
        ("2048,0,9", "dot", "limit", "the limit for a picture is 2048"),
    ] {
        let lines = ["--json", &format!("//pos 0,0,0 {corner}"), &format!("//image {name}")];
        let reply = world.run("edit", &lines).fails(1, &[says]).json().pop().unwrap();
        assert_eq!(reply["error"]["kind"], kind);
    }
    before.assert_same(&world.snapshot());
}
