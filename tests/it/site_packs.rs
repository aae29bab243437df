//! `//site datapack`, and schematics in a list of sites.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use chunkwright_testkit::{TempDir, Tree, Value, corpus, fastnbt, files, nbt};
use flate2::read::GzDecoder;
use serde_json::{Value as Json, json};

use crate::docs::blocks;
use crate::support::{World, message};

const HUT: &str = "A hut\nG:1\nC({diamond,2}) T(54,0) S() B(85,0)\nE(Pi,) S() B(85,0)\nU\nB(0,0)";
const INSTALLED: &str = "datapacks/chunkwright-sites.zip";

/// The files of a pack.
struct Pack(BTreeMap<String, Vec<u8>>);

impl Pack {
    fn of(reply: &Json) -> Self {
        let mut zip = zip::ZipArchive::new(File::open(reply["path"].as_str().unwrap()).unwrap());
        let zip = zip.as_mut().unwrap();
        let read = |index| {
            let (mut file, mut bytes) = (zip.by_index(index).ok()?, Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            Some((String::from_utf8(file.name_raw().to_vec()).unwrap(), bytes))
        };
        Self((0..).map_while(read).collect())
    }

    fn json(&self, name: &str) -> Json {
        serde_json::from_slice(&self.0[name]).unwrap()
    }

    fn worldgen(&self, kind: &str, name: &str) -> Json {
        self.json(&format!("data/chunkwright/worldgen/{kind}/{name}.json"))
    }

    fn biomes(&self, name: &str) -> Vec<String> {
        let tag =
            self.json(&format!("data/chunkwright/tags/worldgen/biome/has_structure/{name}.json"));
        let values = tag["values"].as_array().unwrap();
        assert!(values.iter().all(|it| it["required"] == false));
        values.iter().map(|it| it["id"].as_str().unwrap().replace("minecraft:", "")).collect()
    }

    fn template(&self, name: &str) -> Value {
        let file = &self.0[&format!("data/chunkwright/structure/{name}.nbt")];
        fastnbt::from_reader(GzDecoder::new(&file[..])).unwrap()
    }
}

fn with_sites(sites: &[(&str, &str)], list: &str) -> World {
    let world = World::flat();
    sites.iter().for_each(|(name, text)| world.site(name, text));
    world.site("structList.txt", list);
    world
}

/// Each block that a template lists, spelt as the test kit spells those of a world.
fn listed(template: &Value) -> BTreeMap<[i32; 3], (String, Option<&Value>)> {
    fn text(value: &Value) -> &str {
        value.as_str().unwrap()
    }
    let spell = |state: &Value| match state.at("Properties") {
        Some(Value::Compound(all)) => {
            let mut pairs =
                Vec::from_iter(all.iter().map(|(key, it)| format!("{key}={}", text(it))));
            pairs.sort();
            format!("{}[{}]", text(state.at("Name").unwrap()), pairs.join(","))
        }
        _ => text(state.at("Name").unwrap()).to_owned(),
    };
    let entries = template.items("blocks").iter().map(|block| {
        let int = |path| block.at(path).unwrap().as_i64().unwrap() as i32;
        let state = spell(&template.items("palette")[int("state") as usize]);
        (["pos.0", "pos.1", "pos.2"].map(int), (state, block.at("nbt")))
    });
    entries.collect()
}

#[test]
fn an_entry_becomes_five_files_that_name_each_other() {
    let world = with_sites(&[("Old Hut.txt", HUT)], "Old Hut.txt 20 Swampland");
    let reply = world.last(&[&blocks("docs/reference/sites.md", "text")[1][0]]);
    assert!(Path::new(reply["path"].as_str().unwrap()).ends_with(INSTALLED));
    assert!(message(&reply).contains("/locate structure") && reply["installed"] == true);
    assert_eq!(reply["rows"][0]["structure"], "chunkwright:old_hut");

    let (pack, id) = (Pack::of(&reply), "chunkwright:old_hut");
    assert_eq!(pack.0.len(), 7);
    let structure = json!({"type": "minecraft:jigsaw", "biomes": "#chunkwright:has_structure/old_hut",
        "step": "surface_structures", "spawn_overrides": {}, "terrain_adaptation": "beard_thin",
        "start_pool": id, "size": 1, "start_height": {"absolute": 0}, "use_expansion_hack": false,
        "project_start_to_heightmap": "OCEAN_FLOOR_WG", "max_distance_from_center": 80,
        "liquid_settings": "ignore_waterlogging"});
    assert_eq!(pack.worldgen("structure", "old_hut"), structure);
    let element = json!({"element_type": "minecraft:single_pool_element", "location": id,
        "processors": "minecraft:empty", "projection": "rigid"});
    let pool =
        json!({"fallback": "minecraft:empty", "elements": [{"weight": 1, "element": element}]});
    assert_eq!(pack.worldgen("template_pool", "old_hut"), pool);
    assert_eq!(pack.worldgen("structure_set", "old_hut")["structures"][0]["structure"], id);
    assert_eq!(pack.biomes("old_hut"), ["mangrove_swamp", "swamp"]);

    // Layer 0 is level with the ground, and empty.
    let template = pack.template("old_hut");
    let cells = listed(&template);
    assert_eq!(template.at("size"), Some(&nbt!([3, 3, 2])));
    assert_eq!(Vec::from_iter(cells.keys()), [&[0, 1, 0], &[0, 2, 0], &[2, 1, 0], &[2, 1, 1]]);
    assert!(cells[&[2, 1, 0]].0.contains("south=true"), "{cells:?}");
    let chest = nbt!({"id": "minecraft:chest",
        "Items": [{"Slot": 0_i8, "id": "minecraft:diamond", "count": 2}]});
    assert_eq!(cells[&[0, 1, 0]].1, Some(&chest));
    assert_eq!(template.at("entities.0.pos"), Some(&nbt!([0.5, 1.0, 1.5])));
    assert_eq!(template.at("entities.0.nbt.id"), Some(&nbt!("minecraft:pig")));
}

#[test]
fn each_release_gets_its_own_format_and_only_its_own_biomes() {
    let world = with_sites(&[("hut.txt", HUT)], "hut.txt 9 Land");
    let formats = [("1.21", 48), ("1.21.1", 48), ("1.21.3", 57), ("1.21.4", 61), ("1.21.5", 71)];
    let formats = formats.into_iter().chain([("1.21.6", 80), ("1.21.8", 81)]);
    let ranges = [("1.21.10", [88, 0]), ("1.21.11", [94, 1]), ("26.1.2", [101, 1])];
    let ranges = ranges.into_iter().chain([("26.2", [107, 1]), ("26.3", [121, 0])]);
    let expected = (formats.map(|(release, it)| (release, json!({"pack_format": it})))).chain(
        ranges.map(|(release, it)| (release, json!({"min_format": it, "max_format": it[0]}))),
    );
    for (index, (release, mut fields)) in expected.enumerate() {
        let pack = Pack::of(&world.last(&[&format!("//site datapack --game-version {release}")]));
        fields["description"] = "Sites made with Chunkwright".into();
        assert_eq!(pack.json("pack.mcmeta"), json!({"pack": fields}));
        let has = |biome: &str| pack.biomes("hut").iter().any(|it| it == biome);
        assert!(has("plains") && !has("ocean") && !has("river") && !has("nether_wastes"));
        assert!(has("dappled_forest") == (release == "26.3") && (index > 1 || !has("pale_garden")));
        let key = if release == "26.3" { "palette.0.id" } else { "palette.0.Name" };
        assert_eq!(pack.template("hut").at(key), Some(&nbt!("minecraft:chest")));
    }
}

#[test]
fn heights_and_rarities_are_those_of_the_list() {
    let layer = |height: &str| format!("\n{height}\nB(1,0)");
    let scripts = ["H:61", "G:0", "G:3", "G:-2", "G:40"].map(layer);
    let names = ["boat.txt", "floor.txt", "stilts.txt", "cellar.txt", "cloud.txt"];
    let sites = Vec::from_iter(names.into_iter().zip(scripts.iter().map(String::as_str)));
    let list = "boat.txt 1 Ocean\nfloor.txt 99999999999 All\nstilts.txt 3 mod:b@d\n\
                cellar.txt 50 mod:bog\ncloud.txt 400 Sky\nfloor.txt 7 Hell";
    let world = with_sites(&sites, &format!("{list}\ncellar.txt 2 Desert"));
    let reply = world.last(&["//site datapack"]);
    let pack = Pack::of(&reply);
    for (name, rarity, lowest, follows_ground, adaptation) in [
        ("boat", 1.0, 61, false, "none"),
        ("floor", 99_999_999_999.0, 0, true, "beard_thin"),
        ("stilts", 3.0, 3, true, "beard_thin"),
        ("cellar", 50.0, -2, true, "none"),
        ("cloud", 400.0, 40, true, "none"),
        ("floor_2", 7.0, 32, false, "beard_box"),
    ] {
        let (structure, template) = (pack.worldgen("structure", name), pack.template(name));
        assert_eq!(structure.get("project_start_to_heightmap").is_some(), follows_ground);
        assert_eq!(structure["terrain_adaptation"], adaptation, "{name}");
        // A heightmap gives the block above the ground, and the game lowers a template by one.
        let start = structure["start_height"]["absolute"].as_i64().unwrap() as i32;
        let layer = listed(&template).keys().next().unwrap()[1];
        assert_eq!(start + i32::from(follows_ground) - 1 + layer, lowest, "{name}");

        let placement = &pack.worldgen("structure_set", name)["placement"];
        let [spacing, separation, frequency, salt] = ["spacing", "separation", "frequency", "salt"]
            .map(|it| placement[it].as_f64().unwrap());
        assert!(separation < spacing && spacing <= 4096.0 && frequency <= 1.0, "{placement}");
        assert!((0.0..=i32::MAX.into()).contains(&salt));
        assert!((spacing * spacing / frequency / rarity - 1.0).abs() < 1e-6, "{placement}");
    }
    assert_eq!((pack.biomes("stilts").len(), pack.biomes("cellar")), (0, vec!["mod:bog".into()]));
    assert_eq!(reply["warnings"].as_array().unwrap().len(), 4, "{reply}");
}

#[test]
fn the_real_boat_has_the_same_blocks_in_a_pack_as_in_a_world() {
    let Some(corpus) = corpus() else { return };
    let boat = fs::read_to_string(corpus.join("sites/SmallBoat.txt")).unwrap();
    let world = with_sites(&[("SmallBoat.txt", &boat)], "SmallBoat.txt 9 Ocean");
    let reply = world.last(&["//at 0,0,0 //site build SmallBoat", "//site datapack"]);
    let (template, built) = (Pack::of(&reply).template("smallboat"), world.overworld());
    let cells = listed(&template);
    assert_eq!(cells.len(), 1119);
    for ([x, y, z], (state, _)) in cells {
        assert_eq!(state, built.block([x, y + 61, z]));
    }
    assert_eq!(template.at("entities.0.blockPos"), Some(&nbt!([3, 3, 13])));
}

#[test]
fn a_list_may_name_a_schematic() {
    let world = with_sites(&[("hut.txt", HUT)], "hut.schem 1 All");
    let path = world.path().join("chunkwright/sites/hut.schem");
    let save = format!("/schematic save '{}'", path.display()).replace('\'', "\"");
    let lone_post = ["//pos 3,10,0 3,10,0", "//set oak_fence[north=true]", "//pos 0,10,0 3,11,1"];
    world.edit(
        &[&["//at 0,10,0 //site build hut --here"], &lone_post[..], &["//copy -e", &save]].concat(),
    );
    let reply = world.last(&["//pos 16,0,16 16,0,16", "//site populate", "//site datapack"]);
    let (template, built) = (Pack::of(&reply).template("hut"), world.overworld());
    let cells = listed(&template);
    assert_eq!(cells.len(), 16);
    for ([x, y, z], (state, data)) in cells {
        assert_eq!(state, built.block([x, y + 9, z]));
        assert_eq!(state, built.block([x + 24, y - 61, z + 24]));
        let chest = built.block_entity([x + 24, y - 61, z + 24]);
        assert_eq!(data.map(|it| it.items("Items")), chest.as_ref().map(|it| it.items("Items")));
    }
    assert_eq!(template.at("entities.0.pos"), Some(&nbt!([0.5, 1.0, 1.5])));
    assert_eq!(template.at("entities.0.nbt.UUID"), None);
    assert_eq!(world.entities([1, 1])[0].at("Pos"), Some(&nbt!([24.5, -60.0, 25.5])));

    fs::write(&path, "no schematic").unwrap();
    world.run("edit", &["//site datapack"]).fails(1, &["hut.schem"]);
}

/// Adds the chunks -1,2 and 0,2 without any site, as the game may.
fn explore(world: &World) {
    let list = world.path().join("chunkwright/sites/structList.txt");
    let text = fs::read(&list).unwrap();
    fs::remove_file(&list).unwrap();
    world.edit(&["//pos -16,0,32 15,0,47", "//chunks generate"]);
    fs::write(&list, text).unwrap();
}

#[test]
fn populate_leaves_later_chunks_to_an_installed_pack() {
    let world = World::flat().with_dots();
    world.edit(&["//site datapack --install"]);
    explore(&world);
    // Writing it again does not make the new chunks old.
    world.edit(&["//site datapack --install"]);
    let populate = |world: &World| world.last(&["--dry-run", "//site populate --all"]);
    let reply = populate(&world);
    assert_eq!(
        (&reply["count"], &reply["data_packs"]),
        (&json!(16), &json!(["chunkwright-sites.zip"]))
    );

    world.site("structList.txt", "dot.txt 1 Plains");
    assert_eq!(populate(&world)["count"], 18);
    world.site("structList.txt", "dot.txt 1 All");
    fs::remove_file(world.path().join(INSTALLED)).unwrap();
    assert_eq!(populate(&world)["count"], 18);
}

#[test]
fn version_1_of_the_manifest_and_the_record_is_read_and_a_newer_record_refused() {
    let world = World::flat().with_dots();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/samples/site-pack-1");
    for (name, bytes) in files(samples) {
        fs::create_dir_all(world.path().join(&name).parent().unwrap()).unwrap();
        fs::write(world.path().join(name), bytes).unwrap();
    }
    // The record is of a world with 2x2 chunks.
    assert_eq!(world.last(&["//site populate --all"])["count"], 4);
    fs::write(world.path().join("chunkwright/datapack-chunks.json"), r#"{"version": 2}"#).unwrap();
    world.run("edit", &["//site populate --all"]).fails(1, &["newer"]);
}

#[test]
fn a_folder_has_the_files_of_the_zip_and_nothing_foreign_is_replaced() {
    let (world, outside) = (World::flat().with_dots(), TempDir::new().unwrap());
    let before = files(world.path());
    let output =
        |name: &str| format!("//site datapack -o \"{}\"", outside.path().join(name).display());
    let reply = world.last(&["--dry-run", &output("pack"), "//site datapack --install"]);
    assert!(message(&reply).starts_with("Would save"));
    assert!(files(world.path()) == before && files(&outside).is_empty());

    let zip = Pack::of(&world.last(&[&output("pack"), &output("pack.zip")]));
    let folder = files(outside.path().join("pack"));
    assert_eq!(folder, zip.0.into_iter().map(|(name, bytes)| (name.into(), bytes)).collect());
    fs::write(outside.path().join("other.zip"), "somebody's file").unwrap();
    for name in ["pack", "other.zip"] {
        world.run("edit", &[&output(name)]).fails(1, &["exists"]);
    }
}

#[test]
fn what_the_game_cannot_load_is_refused_before_anything_is_written() {
    let wide = format!("\n{}", "B(1,0) ".repeat(129));
    for (script, line, words) in [
        (&*wide, "//site datapack --install", "128 blocks across"),
        ("\nG:0\nB(1,0)\nH:70\nB(1,0)", "//site datapack", "fixed height"),
        ("\nS()", "//site datapack", "no blocks"),
        (HUT, "//site datapack --game-version 1.20.4", "1.21 or later"),
        (HUT, "//site datapack --game-version 26.3 --install", "keep it from loading"),
        (HUT, "//site datapack --install -o ../pack.zip", "takes a name"),
    ] {
        let world = with_sites(&[("a.txt", script)], "a.txt 5 All");
        world.run("edit", &[line]).fails(1, &[words]);
        assert!(!files(world.path()).keys().any(|it| it.to_string_lossy().contains("pack")));
    }
}
