//! The one spelling under which a query's names and a chunk's names are compared.

use std::collections::BTreeSet;

use chunkwright_blocks::{DataVersion, bare, namespaced};

/// Blocks, biomes, entities or structures, as the newest version names them.
pub(crate) type Names = BTreeSet<String>;

/// The game's structures. A name also stands for its variants, as `village` does.
pub(super) const STRUCTURES: &[&str] = &[
    "ancient_city",
    "bastion_remnant",
    "buried_treasure",
    "desert_pyramid",
    "end_city",
    "fortress",
    "igloo",
    "jungle_pyramid",
    "mansion",
    "mineshaft",
    "mineshaft_mesa",
    "monument",
    "nether_fossil",
    "ocean_ruin",
    "ocean_ruin_cold",
    "ocean_ruin_warm",
    "pillager_outpost",
    "ruined_portal",
    "ruined_portal_desert",
    "ruined_portal_jungle",
    "ruined_portal_mountain",
    "ruined_portal_nether",
    "ruined_portal_ocean",
    "ruined_portal_swamp",
    "shipwreck",
    "shipwreck_beached",
    "stronghold",
    "swamp_hut",
    "trail_ruins",
    "trial_chambers",
    "village",
    "village_desert",
    "village_plains",
    "village_savanna",
    "village_snowy",
    "village_taiga",
];

/// The steps of generation in any version. Those after `full` are from 1.13.
pub(super) const STATUSES: &[&str] = &[
    "empty",
    "structure_starts",
    "structure_references",
    "biomes",
    "noise",
    "surface",
    "carvers",
    "liquid_carvers",
    "features",
    "initialize_light",
    "light",
    "spawn",
    "heightmaps",
    "full",
    "base",
    "carved",
    "liquid_carved",
    "decorated",
    "lighted",
    "mobs_spawned",
    "finalized",
    "fullchunk",
    "postprocessed",
];

/// An entity's type, with its namespace.
pub(super) fn entity(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    DataVersion::NEWEST.spell_entity(&name).map_or_else(|| namespaced(&name), String::from)
}

/// A structure, without the game's namespace. Older versions wrote `Village` and `EndCity`.
pub(super) fn structure(name: &str) -> String {
    match bare(&name.to_ascii_lowercase()) {
        "endcity" => "end_city".to_owned(),
        name => name.to_owned(),
    }
}

/// Whether a stored structure is the wanted one, or one of its variants.
pub(super) fn is_structure(stored: &str, wanted: &str) -> bool {
    stored.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}
