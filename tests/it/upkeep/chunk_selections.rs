//! Selections of whole chunks, their CSV files, and lists of chunks.

use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;

use chunkwright_testkit::{Layer, Tree, nbt};
use serde_json::{Value, json};

use crate::support::{World, message};

pub(super) type Chunks = BTreeSet<[i32; 2]>;

/// The chunks in a reply's `regions`.
pub(super) fn chunks_of(reply: &Value) -> Chunks {
    let regions: Vec<(i32, i32, [u32; 32])> =
        serde_json::from_value(reply["regions"].clone()).unwrap();
    let of_region = |(rx, rz, rows): (i32, i32, [u32; 32])| {
        let set = rectangle(0..=31, 0..=31)
            .into_iter()
            .filter(move |&[x, z]| rows[z as usize] >> x & 1 == 1);
        set.map(move |[x, z]| [rx * 32 + x, rz * 32 + z])
    };
    regions.into_iter().flat_map(of_region).collect()
}

pub(super) fn rectangle(xs: RangeInclusive<i32>, zs: RangeInclusive<i32>) -> Chunks {
    xs.flat_map(|x| zs.clone().map(move |z| [x, z])).collect()
}

#[test]
fn chunks_are_added_removed_grown_and_inverted_across_regions() {
    let replies = World::flat().edit(&[
        "//chunks select -1,-1..0,0 5,5",
        "//chunks remove 5,5 9,9",
        "//chunks add xPos = -2 AND zPos = 1",
        "//chunks count zPos = 0 --inside default",
        "//chunks invert",
        "//chunks select 31,-33",
        "//chunks grow 2",
        "//pos 15,0,0 16,0,0",
        "//chunks add -1,-1",
        "//sel world",
        "//chunks remove xPos < 1",
    ]);
    let (middle, all) = (rectangle(-1..=0, -1..=0), rectangle(-2..=1, -2..=1));
    let with_corner = &middle | &[[-2, 1]].into();
    assert_eq!(
        message(&replies[0]),
        "Selection default: 5 chunks from -1,-1 to 5,5, 16.0 KiB on the disk; 1 does not exist."
    );
    assert_eq!(replies[1]["bounds"], json!({"min": [-16, -64, -16], "max": [15, 319, 15]}));
    for (index, expected) in [
        (1, middle),
        (2, with_corner.clone()),
        (3, rectangle(-1..=0, 0..=0)),
        (4, &all - &with_corner),
        (6, rectangle(29..=33, -35..=-31)),
        (8, [[-1, -1], [0, 0], [1, 0]].into()),
        (10, rectangle(1..=1, -2..=1)),
    ] {
        assert_eq!(chunks_of(&replies[index]), expected, "{index}");
        assert_eq!(replies[index]["chunks"], expected.len());
    }
}

#[test]
fn block_commands_keep_to_the_selected_chunks() {
    let world = World::flat();
    let replies = world.edit(&[
        "//chunks select -2,-2 1,0",
        "//size",
        "//count grass_block",
        "//replace grass_block sand",
        "//copy",
        "//setbiome desert",
    ]);
    assert_eq!(
        [&replies[1]["count"], &replies[2]["count"], &replies[3]["changed"]],
        [2 * 256 * 384, 512, 512]
    );
    let overworld = world.overworld();
    let sandy = rectangle(-2..=1, -2..=1)
        .into_iter()
        .filter(|[x, z]| overworld.block([x * 16, -61, z * 16 + 15]) == "minecraft:sand");
    assert_eq!(Chunks::from_iter(sandy), [[-2, -2], [1, 0]].into());
    assert_eq!(
        chunks_of(&world.last(&["//chunks count Biome = desert"])),
        [[-2, -2], [1, 0]].into()
    );
}

#[test]
fn a_saved_file_is_in_mca_selectors_format() {
    let world = World::flat();
    let file = world.path().join("chunkwright/chunk-lists/towns.csv");
    world.edit(&["--dry-run", "//chunks select 0,0", "//chunks save towns", "//chunks load towns"]);
    assert!(!file.exists());
    let select = "//chunks select 3,-36 32,32..63,63";
    let replies = world.edit(&[select, "//chunks save towns", "//chunks load towns --sel again"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "0;-2;3;-36\n1;1\n");
    assert_eq!(chunks_of(&replies[2]), chunks_of(&replies[0]));
    world.run("edit", &["//chunks select 0,0", "//chunks save towns"]).fails(1, &["exists", "-f"]);
    world.edit(&["//chunks select 0,0", "//chunks save towns.csv -f"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "0;0;0;0\n");
}

#[test]
fn a_file_is_read_as_spreadsheets_save_it() {
    let world = World::flat();
    let path = world.path().join("my list.csv");
    let load = format!("//chunks load \"{}\"", path.display());
    let listed = &rectangle(32..=63, 32..=63) | &[[3, -36]].into();
    for text in [
        "0;-2;3;-36\n1;1",
        "\u{feff}0;-2;3;-36\r\n;;;\r\n1;1;;\r\n\r\n",
        "rx,rz,cx,cz\r0,-2,3,-36\r1,1,,\r",
        "sep=;\n\"0\";\"-2\";\"3\";\"-36\"\n\"1\";\"1\"\n",
        "\"0;-2;3;-36\",\n\"1;1\",\n",
        "0\t\u{2212}2\t3\t\u{2212}36\n 1 \t 1 \t\t\n",
        "\"0,0\",\"-2,0\",3,-36\n\"1,0\",\"1,0\"\n",
        "0,0;-2,0;3,00;-36,0\n1.0;1.00\n",
    ] {
        fs::write(&path, text).unwrap();
        assert_eq!(chunks_of(&world.last(&[&load])), listed, "{text:?}");
    }
    fs::write(&path, "\u{feff}Inverted;;;\r\n0;0\r\n-1;-1;-1;-1\r\n-1;0\r\n0;-1").unwrap();
    assert_eq!(chunks_of(&world.last(&[&load])), [[-2, -2], [-2, -1], [-1, -2]].into());

    for (text, words) in [
        ("0;0\r\n\r\n0;0;40;0\r\n1;1\r\n", "line 3: the chunk 40,0 lies in the region 1,0"),
        ("0;0\n1;1\n1;2;3", "line 3: the row has 3 "),
        ("x;z\n3;4\n", "line 1: `x` is not a whole number"),
        ("invertd\n0;0\n", "line 1: `invertd`"),
        ("0;0\ninverted\n1;1\n", "line 2: `inverted` must come before"),
        ("1.000;2\n", "`1.000` is not a whole number"),
        ("0;0\r;;3;4\r", "line 2: a cell is empty"),
        ("#REF!;0;0;0\n1;1\n", "line 1: `#REF!`"),
        ("\r\n", "lists no chunks"),
        ("99999;0\n", "outside the world"),
        ("1\x00;\x001\x00", "UTF-8"),
    ] {
        fs::write(&path, text).unwrap();
        world.run("edit", &[&load]).fails(1, &[words]);
    }
}

#[test]
fn a_list_puts_the_chunks_that_cause_lag_first() {
    let world = World::flat();
    let mut overworld = world.overworld();
    for position in [[16, 0, -32], [17, 0, -32], [-1, 0, 0]] {
        overworld.put_chest(position, &[]);
    }
    let cows = vec![nbt!({"id": "minecraft:cow"}); 3];
    overworld.write(Layer::Entities, [1, 1], &nbt!({"DataVersion": 4671, "Entities": cows}));
    overworld.rewrite(Layer::Terrain, [1, 1], |chunk| {
        chunk.fields_mut().insert("InhabitedTime".into(), nbt!(1300_i64));
    });
    let replies = world.edit(&[
        "//chunks list --sort block_entities --top 2",
        "//chunks list --sort #Entities --top 1",
        "/chunkinfo 20,0,20",
        "/chunkinfo 999,0,0",
        "//pos 0,0,0 16,0,0",
        "/listchunks",
    ]);
    let column = |reply: &Value, key: &str| {
        Value::from_iter(reply["rows"].as_array().unwrap().iter().map(|row| row[key].clone()))
    };
    assert_eq!(column(&replies[0], "chunk"), json!([[1, -2], [-1, 0]]));
    assert_eq!(column(&replies[0], "block_entities"), json!([2, 1]));
    assert_eq!(replies[0]["count"], 16);
    let row = &replies[1]["rows"][0];
    assert_eq!(row, &replies[2]["value"]);
    for (key, value) in [
        ("chunk", json!([1, 1])),
        ("entities", json!(3)),
        ("bytes", json!(8192)),
        ("inhabited", json!(1300)),
        ("version", json!("1.21.11")),
        ("status", json!("full")),
        ("biome", json!("minecraft:plains")),
        ("edited", json!(false)),
        ("damage", json!(null)),
    ] {
        assert_eq!(row[key], value, "{key}");
    }
    assert!(
        message(&replies[2]).contains("3 entities, 0 block entities, 8.0 KiB, inhabited 1min 5s")
    );
    assert!(replies[3]["value"].is_null() && message(&replies[3]).contains("r.1.0.mca"));
    assert_eq!(column(&replies[5], "chunk"), json!([[0, 0], [1, 0]]));
}

#[test]
fn the_main_biome_is_the_commonest_at_the_top() {
    let replies = World::flat().edit(&[
        "//pos 0,-64,0 15,200,15",
        "//setbiome lush_caves",
        "//pos 0,201,0 11,319,15",
        "//setbiome desert",
        "/chunkinfo 0,0,0",
    ]);
    assert_eq!(replies[4]["value"]["biome"], "minecraft:desert");
}
