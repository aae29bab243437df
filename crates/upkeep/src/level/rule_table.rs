//! What is known about the game's own rules.

use std::ops::RangeInclusive;

/// Each rule of 1.21.11 and later: its name, the name of the rule that it replaced, and its
/// default. The game saves every rule, so the defaults are for worlds that it has not opened yet.
pub(super) const VANILLA: &[(&str, &str, &str)] = &[
    ("advance_time", "doDaylightCycle", "true"),
    ("advance_weather", "doWeatherCycle", "true"),
    ("allow_entering_nether_using_portals", "allowEnteringNetherUsingPortals", "true"),
    ("block_drops", "doTileDrops", "true"),
    ("block_explosion_drop_decay", "blockExplosionDropDecay", "true"),
    ("command_block_output", "commandBlockOutput", "true"),
    ("command_blocks_work", "commandBlocksEnabled", "true"),
    ("drowning_damage", "drowningDamage", "true"),
    ("elytra_movement_check", "disableElytraMovementCheck", "true"),
    ("ender_pearls_vanish_on_death", "enderPearlsVanishOnDeath", "true"),
    ("entity_drops", "doEntityDrops", "true"),
    ("fall_damage", "fallDamage", "true"),
    ("fire_damage", "fireDamage", "true"),
    ("fire_spread_radius_around_player", "doFireTick", "128"),
    ("forgive_dead_players", "forgiveDeadPlayers", "true"),
    ("freeze_damage", "freezeDamage", "true"),
    ("global_sound_events", "globalSoundEvents", "true"),
    ("immediate_respawn", "doImmediateRespawn", "false"),
    ("keep_inventory", "keepInventory", "false"),
    ("lava_source_conversion", "lavaSourceConversion", "false"),
    ("limited_crafting", "doLimitedCrafting", "false"),
    ("locator_bar", "locatorBar", "true"),
    ("log_admin_commands", "logAdminCommands", "true"),
    ("max_block_modifications", "commandModificationBlockLimit", "32768"),
    ("max_command_forks", "maxCommandForkCount", "65536"),
    ("max_command_sequence_length", "maxCommandChainLength", "65536"),
    ("max_entity_cramming", "maxEntityCramming", "24"),
    ("max_snow_accumulation_height", "snowAccumulationHeight", "1"),
    ("mob_drops", "doMobLoot", "true"),
    ("mob_explosion_drop_decay", "mobExplosionDropDecay", "true"),
    ("mob_griefing", "mobGriefing", "true"),
    ("natural_health_regeneration", "naturalRegeneration", "true"),
    ("player_movement_check", "disablePlayerMovementCheck", "true"),
    ("players_nether_portal_creative_delay", "playersNetherPortalCreativeDelay", "0"),
    ("players_nether_portal_default_delay", "playersNetherPortalDefaultDelay", "80"),
    ("players_sleeping_percentage", "playersSleepingPercentage", "100"),
    ("projectiles_can_break_blocks", "projectilesCanBreakBlocks", "true"),
    ("pvp", "pvp", "true"),
    ("raids", "disableRaids", "true"),
    ("random_tick_speed", "randomTickSpeed", "3"),
    ("reduced_debug_info", "reducedDebugInfo", "false"),
    ("respawn_radius", "spawnRadius", "10"),
    ("send_command_feedback", "sendCommandFeedback", "true"),
    ("show_advancement_messages", "announceAdvancements", "true"),
    ("show_death_messages", "showDeathMessages", "true"),
    ("spawn_mobs", "doMobSpawning", "true"),
    ("spawn_monsters", "spawnMonsters", "true"),
    ("spawn_patrols", "doPatrolSpawning", "true"),
    ("spawn_phantoms", "doInsomnia", "true"),
    ("spawn_wandering_traders", "doTraderSpawning", "true"),
    ("spawn_wardens", "doWardenSpawning", "true"),
    ("spawner_blocks_work", "spawnerBlocksEnabled", "true"),
    ("spectators_generate_chunks", "spectatorsGenerateChunks", "true"),
    ("spread_vines", "doVinesSpread", "true"),
    ("tnt_explodes", "tntExplodes", "true"),
    ("tnt_explosion_drop_decay", "tntExplosionDropDecay", "false"),
    ("universal_anger", "universalAnger", "false"),
    ("water_source_conversion", "waterSourceConversion", "true"),
];

/// The rules of earlier versions or of experiments that are not in [`VANILLA`], with their defaults.
const OTHERS: &[(&str, &str)] = &[
    ("allowFireTicksAwayFromPlayer", "false"),
    ("doFireTick", "true"),
    ("max_minecart_speed", "8"),
    ("minecartMaxSpeed", "8"),
    ("spawnChunkRadius", "2"),
];

/// The default of one of the game's rules, by its present name or its earlier one.
pub(super) fn default_of(name: &str) -> Option<&'static str> {
    if let Some(&(_, default)) = OTHERS.iter().find(|(other, _)| *other == name) {
        return Some(default);
    }
    let &(.., default) = VANILLA.iter().find(|&&(new, old, _)| name == new || name == old)?;
    // The rules that were named `disable...` had the opposite meaning.
    Some(if name.starts_with("disable") { "false" } else { default })
}

/// The numbers that the game accepts for a rule. Before 1.21.11 it checked hardly any.
pub(super) fn range_of(name: &str) -> RangeInclusive<i32> {
    match name {
        "fire_spread_radius_around_player" => -1..=i32::MAX,
        "max_block_modifications" => 1..=i32::MAX,
        "max_minecart_speed" | "minecartMaxSpeed" => 1..=1000,
        "max_snow_accumulation_height" => 0..=8,
        "spawnChunkRadius" => 0..=32,
        _ if VANILLA.iter().any(|&(known, ..)| known == name) => 0..=i32::MAX,
        _ => i32::MIN..=i32::MAX,
    }
}
