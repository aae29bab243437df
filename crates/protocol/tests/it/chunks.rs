//! Block ids and chunks, against prismarine-chunk and a block-by-block model.

use crate::outside::{ask, mismatches};
use crate::wire::{Bytes, block, sent, snbt};
use chunkwright_blocks::{BlockKind, BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, ChunkPos, Height, Seed};
use chunkwright_protocol::{ChunkData, ChunkLight, Light, Version};
use serde_json::json;
use std::collections::BTreeMap;

const POS: ChunkPos = ChunkPos::new(-2, 5);
/// The first biomes of 26.1, in the order of their ids.
#[rustfmt::skip]
const BIOMES: [&str; 9] = [
    "badlands", "bamboo_jungle", "basalt_deltas", "beach", "birch_forest", "cherry_grove",
    "cold_ocean", "crimson_forest", "minecraft:dark_forest",
];

fn all_states() -> impl Iterator<Item = BlockState> {
    BlockKind::all().flat_map(BlockKind::states)
}

fn id(version: Version, state: BlockState) -> usize {
    Bytes(&sent(version, |it| it.block(BlockPos::new(0, 0, 0), state))[0][9..]).var()
}

/// A section in which each of `count` states is likely to be, among much air.
fn mixed(count: usize) -> Section {
    let states = Vec::from_iter(all_states());
    let draw = |at: usize| Seed(count as u64).derive(at as u64).0 as usize;
    let palette = Vec::from_iter((1..count).map(|at| states[draw(at) % states.len()]));
    Section::from_fn(|cell| {
        palette.get(draw(cell + count) % (count * 8)).copied().unwrap_or_default()
    })
}

fn chunk_of(sections: &[&Section], send: impl FnOnce(ChunkData) -> Vec<Vec<u8>>) -> Vec<u8> {
    let (height, light) = (Height::new(0, sections.len() as i32 * 16 - 1), ChunkLight::default());
    let block_entities = &BTreeMap::new();
    send(ChunkData { pos: POS, height, sections, biomes: &[], block_entities, light }).remove(0)
}

#[test]
fn every_state_of_26_1_has_the_id_that_minecraft_data_gives_it() {
    let Some(answers) = ask([json!({ "do": "states" })]) else { return };
    let theirs = answers[0].as_array().unwrap();
    assert_eq!(theirs.len(), 29_873);
    for state in all_states() {
        assert_eq!(theirs[id(Version::V26_1, state)], Version::V26_1.shown(state).to_string());
    }
}

#[test]
fn each_version_numbers_its_own_states_without_gaps() {
    for (version, count) in Version::ALL.into_iter().zip([29_873, 32_366, 35_723]) {
        let own = all_states().filter(|&state| version.shown(state) == state);
        let mut ids = Vec::from_iter(own.map(|state| id(version, state)));
        assert!(version != Version::NEWEST || ids.is_sorted());
        ids.sort_unstable();
        assert!(ids.into_iter().eq(0..count), "{version}");
    }
}

#[test]
fn a_stand_in_keeps_what_it_can_of_the_block() {
    let stairs =
        [("facing", "east"), ("half", "top"), ("shape", "straight"), ("waterlogged", "true")];
    let read = |name, properties: &[_]| DataVersion::NEWEST.release().read(name, properties);
    for (state, shown) in [
        (read("poplar_stairs", &stairs), read("oak_stairs", &stairs)),
        (read("mod:fancy_birch_stairs", &stairs), read("birch_stairs", &stairs)),
        (block("stripped_poplar_log[axis=x]"), block("stripped_spruce_log[axis=x]")),
        (read("mod:reactor", &[("on", "true")]), block("stone")),
        (read("minecraft:oak_log", &[("axis", "z"), ("moss", "much")]), block("oak_log[axis=z]")),
    ] {
        assert_eq!(Version::V26_1.shown(state), shown, "{state}");
    }
    for state in all_states() {
        assert_eq!(Version::V26_1.shown(state).is_solid(), state.is_solid(), "{state}");
    }
}

#[test]
fn an_outside_reader_finds_each_block_biome_height_and_block_entity() {
    let version = Version::V26_1;
    let mut sections = vec![Section::uniform(block("water"))];
    sections.extend([2, 16, 17, 100, 256, 900].map(mixed));
    sections
        .push(Section::from_fn(|cell| block(["oak_leaves", "poppy", "air"][cell.min(256) / 128])));
    let (sign, bed) = (BlockPos::new(-31, -16, 82), BlockPos::new(-30, -16, 82));
    let furnished = [(sign.cell(), block("oak_sign")), (bed.cell(), block("red_bed"))];
    sections[1] =
        Section::from_fn(|cell| BTreeMap::from(furnished).remove(&cell).unwrap_or_default());
    let kinds = [1, 2, 3, 5, 8, 9, 1, 1];
    let biomes = kinds.map(|kinds| std::array::from_fn(|cell| BIOMES[cell % kinds]));
    let chunk = ChunkData {
        pos: POS,
        height: Height::new(-32, 111),
        sections: &Vec::from_iter(&sections),
        biomes: &biomes,
        block_entities: &BTreeMap::from([(sign, snbt("{id:sign,is_waxed:1b}"))]),
        light: ChunkLight { sky: &[Light::Full; 11], block: &[Light::Dark; 11] },
    };
    let bytes = sent(version, |it| it.chunk(&chunk)).remove(0);
    let request = json!({ "do": "chunk", "bytes": bytes, "minY": -32, "worldHeight": 144 });
    let Some(mut answers) = ask([request]) else { return };

    let at =
        |cell: usize| sections.get(cell >> 12).map_or(BlockState::AIR, |it| it.get(cell & 4095));
    let shown = Vec::from_iter((0..9 * 4096).map(|cell| version.shown(at(cell))));
    let is_wet = |it: &BlockState| {
        let wet =
            ["water", "lava", "kelp", "kelp_plant", "seagrass", "tall_seagrass", "bubble_column"];
        wet.contains(&&it.kind().name()[10..]) || it.get("waterlogged") == Some("true")
    };
    let counts = shown.chunks(4096).map(|it| {
        [it.iter().filter(|it| !it.is_air()).count(), it.iter().filter(|it| is_wet(it)).count()]
    });
    let heightmap = |name: &str, stops: &dyn Fn(&BlockState) -> bool| {
        let height = |column: usize| {
            (0..144_usize).rfind(|y| stops(&shown[y << 8 | column])).map_or(0, |y| y as u8 + 1)
        };
        let heights = Vec::from_iter((0..256).map(height));
        let half = |four: &[u8]| i32::from_le_bytes(four.try_into().unwrap());
        let longs = heights.chunks(8).map(|eight| [half(&eight[4..]), half(&eight[..4])]);
        json!({ "type": name, "data": Vec::from_iter(longs) })
    };
    let is_leaves = |it: &BlockState| it.kind().name().ends_with("leaves");
    let plains = 40;
    let biomes =
        (0..9 * 64).map(|cell| kinds.get(cell / 64).map_or(plains, |kinds| cell % 64 % kinds));
    let release = version.data_version().release();
    let entities = answers[0]["blockEntities"].as_array_mut().unwrap();
    assert_eq!(
        entities.len(),
        shown.iter().filter(|&&it| release.block_entity(it).is_some()).count()
    );
    entities.truncate(2);
    let expected = json!({
        "x": -2, "z": 5,
        "blocks": Vec::from_iter(shown.iter().map(|&state| id(version, state))),
        "counts": Vec::from_iter(counts),
        "biomes": Vec::from_iter(biomes),
        "heightmaps": [
            heightmap("world_surface", &|it| !it.is_air()),
            heightmap("motion_blocking", &|it| it.is_solid() || is_wet(it)),
            heightmap("motion_blocking_no_leaves", &|it| it.is_solid() && !is_leaves(it) || is_wet(it)),
        ],
        "blockEntities": [
            { "x": 1, "y": -16, "z": 2, "type": 7, "nbtData": { "is_waxed": 1, "id": null } },
            { "x": 2, "y": -16, "z": 2, "type": 25, "nbtData": null },
        ],
        "skyLightMask": [[0, 0x7ff]], "emptyBlockLightMask": [[0, 0x7ff]], "blockLight": [],
    });
    let faults = mismatches("chunk", &answers[0], &expected);
    assert!(faults.is_empty(), "{} faults: {:#?}", faults.len(), &faults[..faults.len().min(9)]);
}

#[test]
fn a_section_without_a_palette_takes_15_bits_and_from_26_3_takes_16() {
    let section = mixed(900);
    for (version, bits) in Version::ALL.into_iter().zip([15, 15, 16]) {
        let packet = chunk_of(&[&section], |chunk| sent(version, |it| it.chunk(&chunk)));
        let bytes = &mut Bytes(&packet[9..]);
        bytes.list(|it| (it.var(), it.list(|it| it.take(8))));
        let data = &mut Bytes(&bytes.prefixed()[4..]);
        assert_eq!(usize::from(data.byte()), bits);
        for first in (0..4096).step_by(4) {
            let long = u64::from_be_bytes(data.take(8).try_into().unwrap()) as usize;
            for place in 0..4 {
                let found = long >> (place * bits) & ((1 << bits) - 1);
                assert_eq!(found, id(version, section.get(first + place)));
            }
        }
        assert_eq!((data.byte(), data.var()), (0, if version == Version::V26_3 { 41 } else { 40 }));
        data.end();
    }
}

#[test]
fn a_chunk_of_huge_block_entities_is_still_sent() {
    let signs = Section::uniform(block("oak_sign"));
    let saved = snbt(&format!("{{front_text:{}}}", "a".repeat(3000)));
    let block_entities =
        &(0..4096).map(|cell| (POS.section(0).block(cell), saved.clone())).collect();
    let send = |chunk: ChunkData| {
        sent(Version::NEWEST, |it| it.chunk(&ChunkData { block_entities, ..chunk }))
    };
    assert!((500_000..600_000).contains(&chunk_of(&[&signs], send).len()));
}
