//! The JSON files that tell the game's generator where to place a template.
//!
//! The game puts a template's lowest layer one below `start_height`. With a heightmap, that height
//! counts from the first free block above the ground. Terrain adaptation brings the ground to the
//! level of the lowest layer.

use chunkwright_blocks::{DataVersion, biome_tag};
use serde_json::{Value as Json, json};

use super::NAMESPACE;
use super::template::Template;
use crate::sites::biomes::BiomeFilter;
use crate::sites::list::Entry;

/// The highest `G` from which terrain adaptation reaches down to the ground.
const MAX_FOUNDATION: i32 = 6;
/// The nether's heightmaps find its roof, so `G` counts from the surface of its lava sea.
const NETHER_GROUND: i32 = 32;
/// The greatest `spacing` that the game accepts.
const MAX_SPACING: u64 = 4096;

/// At what height and in which biomes the game places one site.
pub(super) struct Seating {
    /// The layers that the template needs beneath the site.
    pub empty_layers: i32,
    pub warning: Option<&'static str>,
    start_height: i32,
    follows_ground: bool,
    adaptation: &'static str,
    biomes: Vec<String>,
}

impl Seating {
    pub(super) fn of(template: &Template<'_>, filter: &BiomeFilter, version: DataVersion) -> Self {
        let (lowest, mut biomes) = (template.bounds.min.y, biomes(filter, version));
        let is_in_nether = !biomes.is_empty() && biomes.iter().all(|it| has_tag(it, "is_nether"));
        let follows_ground = template.on_ground && !is_in_nether;
        if follows_ground {
            biomes.retain(|biome| !has_tag(biome, "is_nether"));
        }
        // Adapting the terrain to a site with a basement would put the site in a pit.
        let adaptation = match lowest {
            _ if !template.on_ground => "none",
            _ if is_in_nether => "beard_box",
            0..=MAX_FOUNDATION => "beard_thin",
            _ => "none",
        };
        // An empty layer keeps the adapted ground beneath a site that stands on it.
        let empty_layers = i32::from(adaptation != "none" && lowest > 0);
        let start_height = match (template.on_ground, is_in_nether) {
            (false, _) => lowest + 1,
            (true, false) => lowest - empty_layers,
            (true, true) => NETHER_GROUND + lowest - empty_layers + 1,
        };
        let warning = match lowest {
            _ if biomes.is_empty() => {
                Some("this version has none of its biomes, so it never appears")
            }
            _ if !template.on_ground => None,
            _ if is_in_nether => {
                Some("the game finds no ground in the nether, so G counts from y = 32")
            }
            ..0 => Some("it reaches below the ground, so the game does not level the land for it"),
            0..=MAX_FOUNDATION => None,
            _ => Some("it is too high above the ground for the game to give it a foundation"),
        };
        Self { empty_layers, warning, start_height, follows_ground, adaptation, biomes }
    }

    pub(super) fn structure(&self, id: &str, name: &str) -> Json {
        let mut structure = json!({
            "type": "minecraft:jigsaw",
            "biomes": format!("#{NAMESPACE}:has_structure/{name}"),
            "step": "surface_structures",
            "spawn_overrides": {},
            "terrain_adaptation": self.adaptation,
            "start_pool": id,
            "size": 1,
            // The game refuses a height outside this range, which is that of any dimension.
            "start_height": {"absolute": self.start_height.clamp(-2032, 2031)},
            "max_distance_from_center": 80,
            "use_expansion_hack": false,
            "liquid_settings": "ignore_waterlogging",
        });
        if self.follows_ground {
            structure["project_start_to_heightmap"] = "OCEAN_FLOOR_WG".into();
        }
        structure
    }

    /// No biome is required, since a missing one would keep the world from loading.
    pub(super) fn biome_tag(&self) -> Json {
        let values = self.biomes.iter().map(|id| json!({"id": id, "required": false}));
        json!({"values": Vec::from_iter(values)})
    }
}

pub(super) fn pool(id: &str) -> Json {
    let element = json!({
        "element_type": "minecraft:single_pool_element",
        "location": id,
        "processors": "minecraft:empty",
        "projection": "rigid",
    });
    json!({"fallback": "minecraft:empty", "elements": [{"weight": 1, "element": element}]})
}

/// The game tries one chunk in each square of `spacing`, and `frequency` makes up the difference
/// between that square and the rarity.
pub(super) fn structure_set(id: &str, entry: &Entry) -> Json {
    let spacing = entry.rarity.isqrt().min(MAX_SPACING);
    let chunks = entry.site.sides.into_iter().fold(1, i32::max).cast_unsigned().div_ceil(16);
    let placement = json!({
        "type": "minecraft:random_spread",
        "salt": entry.id % (1 << 31),
        "spacing": spacing,
        "separation": u64::from(2 * chunks).min(spacing / 2),
        "frequency": (spacing * spacing) as f64 / entry.rarity as f64,
    });
    json!({"structures": [{"structure": id, "weight": 1}], "placement": placement})
}

/// The ids and tags that a filter stands for. The game cannot ask whether the ground is dry, so
/// `Land` is every biome of the overworld but oceans and rivers.
fn biomes(filter: &BiomeFilter, version: DataVersion) -> Vec<String> {
    let in_version = |name: &str| match name.starts_with("minecraft:") {
        true => version.spell_biome(name).map(str::to_owned),
        false => is_id(name).then(|| name.to_owned()),
    };
    let mut biomes = match filter {
        BiomeFilter::All => vec!["#minecraft:is_overworld".to_owned()],
        BiomeFilter::Land => (biome_tag("is_overworld").into_iter().flatten())
            .filter(|name| !has_tag(name, "is_ocean") && !has_tag(name, "is_river"))
            .filter_map(in_version)
            .collect(),
        BiomeFilter::Biomes(names) => names.iter().filter_map(|name| in_version(name)).collect(),
    };
    biomes.sort();
    biomes.dedup();
    biomes
}

fn has_tag(biome: &str, tag: &str) -> bool {
    biome_tag(tag).is_some_and(|members| members.contains(&biome))
}

/// Whether the game can parse a mod's id. One that it cannot parse would fail the whole tag.
fn is_id(name: &str) -> bool {
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.');
    name.split_once(':').is_some_and(|(namespace, path)| {
        namespace.chars().all(is_plain) && path.chars().all(|c| is_plain(c) || c == '/')
    })
}
