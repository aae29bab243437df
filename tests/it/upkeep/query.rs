//! The query language, against the independent reader.

use std::fs;
use std::io::Write;
use std::path::Path;

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;
use chunkwright_testkit::{self as testkit, Layer, Tree, Value, fastnbt, nbt};
use flate2::write::GzEncoder;

use super::chunk_selections::{Chunks, chunks_of, rectangle};
use crate::support::World;

/// Checks that each query selects exactly those chunks.
#[track_caller]
fn assert_selects(world: &World, cases: &[(impl AsRef<str>, Chunks)]) {
    let lines = Vec::from_iter(cases.iter().map(|it| format!("//chunks count {}", it.0.as_ref())));
    let arguments = ["--dry-run"].into_iter().chain(lines.iter().map(String::as_str));
    for ((query, expected), reply) in cases.iter().zip(world.edit(&Vec::from_iter(arguments))) {
        assert_eq!(&chunks_of(&reply), expected, "{}", query.as_ref());
    }
}

pub(super) fn set_tag(world: &World, chunk: [i32; 2], name: &str, value: Value) {
    world.overworld().rewrite(Layer::Terrain, chunk, |nbt| {
        nbt.fields_mut().insert(name.into(), value);
    });
}

/// Writes one of the game's small files.
pub(super) fn write_dat(path: &Path, content: &Value) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut gzip = GzEncoder::new(fs::File::create(path).unwrap(), flate2::Compression::fast());
    gzip.write_all(&fastnbt::to_bytes(content).unwrap()).unwrap();
}

/// Saves a player who stands in one chunk, and respawns in another.
pub(super) fn write_player(folder: &Path, [x, z]: [i32; 2], [bed_x, bed_z]: [i32; 2]) {
    let player = nbt!({
        "Pos": [f64::from(x * 16) + 0.5, 0.0, f64::from(z * 16) + 15.9],
        "Dimension": "minecraft:overworld",
        "respawn": {"pos": [I; bed_x * 16, 0, bed_z * 16], "dimension": "minecraft:overworld"},
    });
    write_dat(&folder.join("00000000-0000-0000-0000-000000000001.dat"), &player);
}

/// Changes the first bytes of a terrain chunk's record: its length, its scheme and its data.
pub(super) fn patch_record(world: &World, [x, z]: [i32; 2], change: impl FnOnce(&mut [u8])) {
    let path = world.path().join(format!("region/r.{}.{}.mca", x >> 5, z >> 5));
    let (mut file, slot) = (fs::read(&path).unwrap(), ((x & 31) + (z & 31) * 32) as usize);
    let start = (u32::from_be_bytes(file.as_chunks().0[slot]) >> 8) as usize * 4096;
    change(&mut file[start..start + 64]);
    fs::write(path, file).unwrap();
}

#[test]
fn the_showcase_has_the_counts_that_other_tools_find() {
    let Some(world) = World::real("1.20.5-showcase") else { return };
    let replies = world.edit(&[
        "//chunks count InhabitedTime >= 0",
        "//chunks count InhabitedTime = 0",
        "//chunks count Status = minecraft:full",
        "//chunks count Damaged",
    ]);
    assert_eq!(Vec::from_iter(replies.iter().map(|it| &it["chunks"])), [3673, 3230, 1473, 0]);
}

/// A chunk as the independent reader has it, without its `Level` wrapper.
struct Model {
    pos: [i32; 2],
    version: i64,
    tags: Value,
    entities: Vec<Value>,
}

impl Model {
    fn list(&self, names: [&str; 2]) -> impl Iterator<Item = &Value> {
        names.map(|name| self.tags.items(name)).into_iter().flatten()
    }

    fn number(&self, name: &str) -> i64 {
        self.tags.at(name).and_then(Value::as_i64).unwrap_or(0)
    }

    fn has_block(&self, name: &str, old_id: i8) -> bool {
        self.list(["sections", "Sections"]).any(|section| {
            let mut palette = section.items("block_states.palette").iter().chain(section.items("Palette"));
            palette.any(|entry| entry.at("Name").and_then(Value::as_str) == Some(name))
                || matches!(section.at("Blocks"), Some(Value::ByteArray(ids)) if ids.contains(&old_id))
        })
    }

    fn has_river(&self) -> bool {
        let mut names =
            self.list(["sections", "Sections"]).flat_map(|it| it.items("biomes.palette"));
        names.any(|name| name.as_str() == Some("minecraft:river"))
            || matches!(self.tags.at("Biomes"), Some(Value::IntArray(ids)) if ids.contains(&7))
            || matches!(self.tags.at("Biomes"), Some(Value::ByteArray(ids)) if ids.contains(&7))
    }

    fn has_structure(&self, prefix: &str) -> bool {
        let references =
            self.tags.at("structures.References").or(self.tags.at("Structures.References"));
        let Some(Value::Compound(references)) = references else { return false };
        references.iter().any(|(name, starts)| {
            name.to_lowercase().trim_start_matches("minecraft:").starts_with(prefix)
                && matches!(starts, Value::LongArray(starts) if !starts.is_empty())
        })
    }

    fn all_entities(&self) -> impl Iterator<Item = &Value> {
        self.list(["entities", "Entities"]).chain(&self.entities)
    }
}

type Case = (&'static str, fn(&Model) -> bool);

const CASES: &[Case] = &[
    ("InhabitedTime > 5s", |it| it.number("InhabitedTime") > 100),
    ("LastUpdate <= 10min", |it| it.number("LastUpdate") <= 12_000),
    ("DataVersion < 1.14", |it| it.version < 1952),
    ("yPos = -4", |it| it.number("yPos") == -4),
    ("LightPopulated = 1", |it| it.number("isLightOn") + it.number("LightPopulated") == 1),
    ("Status = structure_starts", |it| {
        it.tags
            .at("Status")
            .and_then(Value::as_str)
            .is_some_and(|it| it.ends_with("structure_starts"))
    }),
    ("#TileEntities > 0", |it| it.list(["block_entities", "TileEntities"]).count() > 0),
    ("#Entities > 0 OR #ProtoEntities > 0", |it| it.all_entities().count() > 0),
    ("Entities intersects sheep,pig", |it| {
        let mut ids = it.all_entities().filter_map(|entity| entity.at("id")?.as_str());
        ids.any(|id| ["minecraft:sheep", "minecraft:pig", "Sheep", "Pig"].contains(&id))
    }),
    ("Palette contains \"clay, gold_ore\"", |it| {
        it.has_block("minecraft:clay", 82) && it.has_block("minecraft:gold_ore", 14)
    }),
    ("Palette !contains lapis_ore", |it| !it.has_block("minecraft:lapis_ore", 21)),
    ("Biome contains river", Model::has_river),
    ("Structures intersects village,mineshaft", |it| {
        it.has_structure("village") || it.has_structure("mineshaft")
    }),
];

/// Worlds that are too old to open lend their region files to a new one.
#[test]
fn real_chunks_of_every_age_match_as_the_independent_reader_sees_them() {
    let tiny = ["1_9_4", "1_12_2", "1_13_1", "1_14_4", "1_17_1", "1_18_PRE1"];
    let tiny = tiny.map(|name| format!("tiny-1.9-to-1.20/{name}"));
    let others = ["1.12.2-region", "1.13.2-region", "1.16-region", "1.20.4-paper/world"];
    let mut outcomes = vec![[false; 2]; CASES.len()];
    for name in tiny.iter().map(String::as_str).chain(others) {
        let (Some(source), world) = (testkit::world(name), World::flat()) else { return };
        fs::remove_dir_all(world.path().join("region")).unwrap();
        for folder in ["region", "entities"].into_iter().filter(|it| source.join(it).exists()) {
            fs::create_dir(world.path().join(folder)).unwrap();
            for (file, bytes) in testkit::files(source.join(folder)) {
                fs::write(world.path().join(folder).join(file), bytes).unwrap();
            }
        }
        let snapshot = world.snapshot();
        let model = |key: &testkit::ChunkKey| {
            let root = snapshot.chunk(key).unwrap();
            let entities = snapshot.chunk(&testkit::ChunkKey { folder: "entities".into(), ..*key });
            Model {
                pos: key.chunk,
                version: root.at("DataVersion").and_then(Value::as_i64).unwrap_or(0),
                tags: root.at("Level").cloned().unwrap_or(root),
                entities: entities.map_or(Vec::new(), |it| it.items("Entities").to_vec()),
            }
        };
        let chunks =
            Vec::from_iter(snapshot.keys().filter(|it| it.folder.ends_with("region")).map(model));
        let mut cases = vec![("Damaged", Chunks::new())];
        for ((query, test), seen) in CASES.iter().zip(&mut outcomes) {
            chunks.iter().for_each(|chunk| seen[usize::from(test(chunk))] = true);
            cases.push((query, chunks.iter().filter(|it| test(it)).map(|it| it.pos).collect()));
        }
        println!("in {name}");
        assert_selects(&world, &cases);
    }
    assert_eq!(outcomes, vec![[true; 2]; CASES.len()], "each case must both pass and fail");
}

/// A random query without brackets around it, and the chunks that meet it.
fn random_query(random: &mut fastrand::Rng, all: &Chunks, depth: u32) -> (String, Chunks) {
    let term = |random: &mut fastrand::Rng| {
        if depth > 0 && random.bool() {
            let (text, chunks) = random_query(random, all, depth - 1);
            return match random.bool() {
                true => (format!("!({text})"), all - &chunks),
                false => (format!("( {text} )"), chunks),
            };
        }
        let (axis, value, operator) = (random.usize(..2), random.i32(-2..2), random.usize(..6));
        let holds = |at: i32| {
            [at == value, at != value, at < value, at <= value, at > value, at >= value][operator]
        };
        let (field, space) = (["xPos", "ZPOS"][axis], ["", " "][random.usize(..2)]);
        let text =
            format!("{field}{space}{}{space}{value}", ["=", "!=", "<", "<=", ">", ">="][operator]);
        (text, all.iter().copied().filter(|it| holds(it[axis])).collect())
    };
    let conjunction = |random: &mut fastrand::Rng| {
        let terms = (0..random.usize(1..3)).map(|_| term(random));
        terms.reduce(|(a, left), (b, right)| (format!("{a} AND {b}"), &left & &right)).unwrap()
    };
    let parts = (0..random.usize(1..3)).map(|_| conjunction(random));
    parts.reduce(|(a, left), (b, right)| (format!("{a} or {b}"), &left | &right)).unwrap()
}

#[test]
fn and_binds_tighter_than_or_and_groups_nest() {
    let (mut random, all) = (fastrand::Rng::with_seed(16), rectangle(-2..=1, -2..=1));
    let cases = Vec::from_iter((0..80).map(|_| random_query(&mut random, &all, 2)));
    assert_selects(&World::flat(), &cases);
}

#[test]
fn fields_outside_the_chunks_tags_select_what_they_say() {
    let (world, all) = (World::flat(), rectangle(-2..=1, -2..=1));
    world.edit(&["//chunks select 1,1", "//chunks save one", "//set air", "//clearhistory"]);
    write_dat(
        &world.path().join("data/chunks.dat"),
        &nbt!({"data": {"Forced": [L; (1_i64 << 32) | 0xffff_fffe]}}),
    );
    write_player(&world.path().join("playerdata"), [-1, -2], [0, 1]);
    write_player(&world.path().join("others"), [1, 0], [1, -1]);
    let noise = std::iter::repeat_with({
        let mut random = fastrand::Rng::with_seed(1);
        move || random.i64(..)
    });
    set_tag(
        &world,
        [0, -1],
        "padding",
        Value::LongArray(fastnbt::LongArray::new(noise.take(140_000).collect())),
    );
    let header = world.path().join("region/r.0.0.mca");
    let mut file = fs::read(&header).unwrap();
    file[4096..4100].copy_from_slice(&1_514_905_384_u32.to_be_bytes());
    fs::write(header, file).unwrap();

    let others = world.path().join("others").display().to_string();
    let one = |chunk| Chunks::from([chunk]);
    assert_selects(
        &world,
        &[
            ("Edited", one([1, 1])),
            ("Empty", one([1, 1])),
            ("Empty = false", &all - &one([1, 1])),
            ("Palette = air", one([1, 1])),
            ("Palette = bedrock, dirt, grass_block, air", &all - &one([1, 1])),
            ("Selection contains one", one([1, 1])),
            ("Selection !contains \"one.csv\"", &all - &one([1, 1])),
            ("Forced", one([-2, 1])),
            ("PlayerLocation", one([-1, -2])),
            ("PlayerSpawn", one([0, 1])),
            (&format!("PlayerSpawn contains \"{others}:minecraft:overworld\""), one([1, -1])),
            (&format!("PlayerLocation contains \"{others};-1\""), Chunks::new()),
            ("Size > 1MiB", one([0, -1])),
            ("Compression = ZLIB_EXT", one([0, -1])),
            ("Compression != zlib", Chunks::new()),
            ("Timestamp = 2018-01-02T15:03:04Z", one([0, 0])),
            ("Timestamp > 2018-01-01 00:00:00 AND Timestamp < 2018-01-04", one([0, 0])),
            ("\"Timestamp < 1y ago\"", one([0, 0])),
            ("Border = 0", rectangle(-1..=0, -1..=0)),
            ("Border = 2 AND zPos < 0", [[-2, -2], [1, -2]].into()),
            ("Circle contains 1;1;1, -2;-2;0", [[1, 1], [0, 1], [1, 0], [-2, -2]].into()),
        ],
    );
}

#[test]
fn a_damaged_chunk_matches_neither_a_condition_nor_its_negation() {
    let (world, all) = (World::flat(), rectangle(-2..=1, -2..=1));
    set_tag(&world, [-1, 0], "DataVersion", nbt!(99_999));
    set_tag(&world, [-2, 0], "xPos", nbt!(7));
    patch_record(&world, [0, 0], |record| record[20] ^= 0xff);
    patch_record(&world, [1, 0], |record| record[4] = 127);
    let readable = &all - &[[0, 0], [1, 0]].into();
    assert_selects(
        &world,
        &[
            ("Damaged", [[0, 0], [-2, 0]].into()),
            ("InhabitedTime = 0", readable.clone()),
            ("!(InhabitedTime > 0)", readable.clone()),
            ("Palette !contains stone", readable.clone()),
            ("InhabitedTime = 0 OR xPos = 0", &readable | &[[0, 0]].into()),
            ("DataVersion > 26.3 AND Palette contains dirt", [[-1, 0]].into()),
            ("Compression = 127", [[1, 0]].into()),
        ],
    );
    let reply = world.last(&["//chunks select InhabitedTime = 0"]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("left out 2 chunks"), "{reply}");
}

#[test]
fn an_error_points_at_its_place_and_names_the_cause() {
    let deep = format!("{}Empty", "!".repeat(70));
    for (query, place, words) in [
        ("InhabitedTme < 5", "InhabitedTme", "did you mean `InhabitedTime`"),
        ("--sel a xPos > 1 AND", "", "a condition is missing"),
        ("xPos > --inside a 1x", "1x", "not a whole number"),
        ("InhabitedTime < 5 parsecs OR Empty", "5 parsecs", "length of time"),
        ("InhabitedTime <", "", "a value is missing"),
        ("xPos contains 4", "contains", "= != < <= > >="),
        ("Palette stone", "stone", "contains !contains"),
        ("Palette !contains \"sand, watr\"", "watr", "did you mean `water`"),
        ("Palette contains sand,,water", "", "a name is missing"),
        ("Biome = é", "é", "not a biome"),
        ("Structures contains vilage", "vilage", "`village`"),
        ("Entities contains zombei", "zombei", "`zombie`"),
        ("Status = ful", "ful", "`full`"),
        ("xPos > 1 zPos < 2", "1 zPos < 2", "AND or OR"),
        ("Empty Edited", "Edited", "AND or OR"),
        ("Empty AND (Edited OR Forced", "(", "never closed"),
        ("Circle contains 0;0;1,2;2", "2;2", "x;z;radius"),
        ("Timestamp < 01/02/2024", "01/02/2024", "2024-01-31"),
        ("0,0 1,2..3", "1,2..3", "x,z..x,z"),
        (
            "-1800000,-1800000..1800000,1800000",
            "-1800000,-1800000..1800000,1800000",
            "65536 regions",
        ),
        (&deep, "!", "64 levels"),
    ] {
        let line = format!("//chunks select {query}");
        let error = registry().parse(&line, DataVersion::NEWEST).unwrap_err();
        assert_eq!(&line[error.span.clone().unwrap()], place, "{query}: {error}");
        assert!(error.to_string().contains(words), "{query}: {error}");
    }
}
