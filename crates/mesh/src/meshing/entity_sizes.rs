//! The sizes of the game's entities and paintings.

/// The width and height of an adult, and the entities that have them. They are those of 26.1, as
/// the npm package `minecraft-data` lists them.
const ENTITIES: &[([f64; 2], &str)] = &[
    ([0.0, 0.0], "block_display item_display lightning_bolt marker text_display"),
    (
        [0.25, 0.25],
        "egg ender_pearl experience_bottle eye_of_ender firework_rocket fishing_bobber \
         item lingering_potion llama_spit ominous_item_spawner potion snowball \
         splash_potion",
    ),
    ([0.3125, 0.3125], "breeze_wind_charge shulker_bullet small_fireball wind_charge wither_skull"),
    ([0.35, 0.6], "allay"),
    ([0.375, 0.5], "leash_knot"),
    ([0.4, 0.3], "endermite silverfish tadpole"),
    ([0.4, 0.7], "chicken"),
    ([0.4, 0.8], "vex"),
    ([0.49, 0.6], "rabbit"),
    ([0.49, 0.98], "copper_golem"),
    ([0.5, 0.3], "cod"),
    ([0.5, 0.4], "tropical_fish"),
    (
        [0.5, 0.5],
        "arrow experience_orb frog glow_item_frame item_frame painting spectral_arrow \
         trident",
    ),
    ([0.5, 0.8], "evoker_fangs"),
    ([0.5, 0.9], "bat parrot"),
    ([0.5, 1.975], "armor_stand"),
    ([0.52, 0.52], "magma_cube slime"),
    ([0.6, 0.7], "cat fox ocelot"),
    ([0.6, 0.85], "wolf"),
    ([0.6, 1.7], "creeper"),
    ([0.6, 1.77], "breeze"),
    ([0.6, 1.8], "blaze mannequin player"),
    (
        [0.6, 1.95],
        "drowned evoker husk illusioner piglin piglin_brute pillager villager vindicator \
         wandering_trader witch zombie zombie_pigman zombie_villager zombified_piglin",
    ),
    ([0.6, 1.99], "bogged parched skeleton stray"),
    ([0.6, 2.9], "enderman"),
    ([0.7, 0.4], "salmon"),
    ([0.7, 0.5], "cave_spider"),
    ([0.7, 0.6], "bee"),
    ([0.7, 0.65], "armadillo"),
    ([0.7, 0.7], "pufferfish"),
    ([0.7, 1.9], "snow_golem"),
    ([0.7, 2.4], "wither_skeleton"),
    ([0.75, 0.42], "axolotl"),
    ([0.8, 0.8], "glow_squid squid"),
    ([0.85, 0.85], "guardian"),
    ([0.875, 0.95], "nautilus zombie_nautilus"),
    ([0.9, 0.5], "phantom"),
    ([0.9, 0.6], "dolphin"),
    ([0.9, 0.9], "pig"),
    ([0.9, 1.3], "goat sheep"),
    ([0.9, 1.4], "cow mooshroom"),
    ([0.9, 1.7], "strider"),
    ([0.9, 1.87], "llama trader_llama"),
    ([0.9, 2.7], "creaking creaking_transient"),
    ([0.9, 2.9], "warden"),
    ([0.9, 3.5], "wither"),
    ([0.98, 0.7], "minecart"),
    ([0.98, 0.98], "falling_block tnt"),
    ([1.0, 1.0], "dragon_fireball fireball shulker"),
    ([1.2, 0.4], "turtle"),
    ([1.3, 1.25], "panda"),
    ([1.375, 0.5625], "boat raft"),
    ([1.3965, 1.4], "hoglin zoglin"),
    ([1.3965, 1.5], "donkey"),
    ([1.3965, 1.6], "horse mule skeleton_horse zombie_horse"),
    ([1.4, 0.9], "spider"),
    ([1.4, 1.4], "polar_bear"),
    ([1.4, 2.7], "iron_golem"),
    ([1.7, 2.375], "camel camel_husk"),
    ([1.9, 1.75], "sniffer"),
    ([1.95, 2.2], "ravager"),
    ([1.9975, 1.9975], "elder_guardian"),
    ([2.0, 2.0], "end_crystal"),
    ([3.6, 12.0], "giant"),
    ([4.0, 4.0], "ghast happy_ghast"),
    ([16.0, 8.0], "ender_dragon"),
];

/// The paintings that are larger than one block.
const PAINTINGS: &[([f64; 2], &str)] = &[
    ([1.0, 2.0], "graham prairie_ride wanderer"),
    ([2.0, 1.0], "courbet creebet pool sea sunset"),
    (
        [2.0, 2.0],
        "baroque bust earth fire humble match skull_and_roses stage void water wind wither",
    ),
    ([3.0, 3.0], "bouquet cavebird cotan dennis endboss fern owlemons sunflowers tides"),
    ([3.0, 4.0], "backyard pond"),
    ([4.0, 2.0], "changing fighters finding lowmist passage"),
    ([4.0, 3.0], "donkey_kong skeleton"),
    ([4.0, 4.0], "burning_skull orb pigscene pointer unpacked"),
];

/// The width and height of an entity. One that is not listed, such as a mod's, is a little smaller
/// than a block.
pub(super) fn usual_size(kind: &str) -> [f64; 2] {
    let vehicle = ["boat", "raft", "minecart"].into_iter().find(|it| kind.ends_with(it));
    look_up(ENTITIES, vehicle.unwrap_or(kind)).unwrap_or([0.9, 0.9])
}

/// The width and height of a painting.
pub(super) fn painting_size(variant: &str) -> [f64; 2] {
    look_up(PAINTINGS, variant).unwrap_or([1.0, 1.0])
}

fn look_up(table: &[([f64; 2], &str)], name: &str) -> Option<[f64; 2]> {
    table.iter().find(|(_, names)| names.split(' ').any(|it| it == name)).map(|&(size, _)| size)
}
