//! Which blocks the game generates: in the land of each dimension, and in each structure.
//!
//! The lists are [patterns](crate::name_pattern) for the blocks' names in the newest release.

use chunkwright_blocks::{BlockKind, bare};
use rustc_hash::FxHashSet;

use crate::name_pattern::list_matches;

pub(super) const OVERWORLD: &str = "water lava bubble_column fire bedrock stone granite diorite \
    andesite deepslate tuff calcite smooth_basalt infested_stone infested_deepslate obsidian \
    magma_block mossy_cobblestone bone_block *_ore !nether_* raw_iron_block raw_copper_block \
    *amethyst* *dripstone* sulfur potent_sulfur sulfur_spike cinnabar \
    grass_block dirt coarse_dirt rooted_dirt podzol mycelium mud clay gravel sand red_sand \
    suspicious_* sandstone red_sandstone terracotta white_terracotta orange_terracotta \
    yellow_terracotta brown_terracotta red_terracotta light_gray_terracotta \
    snow snow_block powder_snow ice packed_ice blue_ice \
    *_log !stripped_* *_leaves mangrove_roots muddy_mangrove_roots mangrove_propagule bee_nest \
    creaking_heart resin_clump cocoa *_mushroom *_mushroom_block mushroom_stem \
    *_grass *fern *bush red_shrub leaf_litter cactus cactus_flower sugar_cane bamboo \
    bamboo_sapling pumpkin melon lily_pad vine glow_lichen cave_vines* hanging_roots \
    spore_blossom *azalea *_dripleaf* *moss_block *moss_carpet pale_hanging_moss \
    dandelion poppy blue_orchid allium azure_bluet *_tulip oxeye_daisy cornflower \
    lily_of_the_valley sunflower lilac peony pink_petals wildflowers *_eyeblossom \
    *seagrass kelp kelp_plant sea_pickle *_coral* turtle_egg sculk* !potted_*";

pub(super) const NETHER: &str = "lava fire soul_fire bedrock netherrack soul_sand soul_soil \
    gravel magma_block glowstone basalt blackstone nether_gold_ore nether_quartz_ore \
    ancient_debris *_nylium crimson_stem warped_stem *_wart_block shroomlight *_fungus \
    crimson_roots warped_roots nether_sprouts weeping_vines* twisting_vines* red_mushroom \
    brown_mushroom !potted_*";

/// With the pillars, the exit portal and the gateways.
pub(super) const END: &str = "end_stone chorus_plant chorus_flower obsidian iron_bars bedrock \
    fire wall_torch end_portal end_gateway dragon_egg";

/// The blocks of a mod that are crafted, as far as their names tell.
pub(super) const CRAFTED: &str = "*planks *stairs *slab *brick* *glass* *door *fence* *_wall \
    *_pane *tiles *lamp *torch *chest *_sign *table *pipe *cable *machine*";

/// A structure, and how far its blocks reach beyond the boxes of its pieces.
pub(super) struct Structure {
    /// The start of its id in any version, in lower case and without underscores.
    pub(super) id: &'static str,
    pub(super) sideways: i32,
    /// Foundations go down to the ground, and some pieces are moved after their box is stored.
    pub(super) vertically: i32,
    pub(super) blocks: &'static str,
}

const ANY_HEIGHT: i32 = 4096;

const fn structure(
    id: &'static str,
    [sideways, vertically]: [i32; 2],
    blocks: &'static str,
) -> Structure {
    Structure { id, sideways, vertically, blocks }
}

/// A structure may have several rows.
#[rustfmt::skip]
pub(super) const STRUCTURES: &[Structure] = &[
    structure("ancientcity", [1, 2],
        "*deepslate* gray_wool gray_carpet *blue_wool *blue_carpet cyan_wool cyan_carpet dark_oak_* \
         *candle soul_* *basalt chest ladder *torch *skeleton_skull redstone_* repeater comparator \
         *piston* lever target lectern furnace note_block iron_trapdoor glass glass_pane campfire \
         stone_pressure_plate"),
    structure("bastionremnant", [1, 2],
        "*blackstone* *basalt gold_block iron_chain lantern chest spawner nether_wart quartz_block \
         smooth_quartz*"),
    structure("buriedtreasure", [1, ANY_HEIGHT], "chest"),
    structure("desertpyramid", [1, ANY_HEIGHT],
        "*sandstone* blue_terracotta stone_pressure_plate tnt chest"),
    structure("endcity", [1, 2],
        "purpur_* end_stone_bricks end_rod magenta_stained_glass magenta_wall_banner ladder *chest \
         brewing_stand dragon_wall_head"),
    structure("fortress", [0, 1], "nether_brick* nether_wart chest spawner"),
    structure("fortress", [0, ANY_HEIGHT], "nether_bricks"),
    structure("igloo", [2, ANY_HEIGHT],
        "*_carpet red_bed furnace crafting_table *torch oak_trapdoor ladder *stone_bricks \
         iron_bars chest brewing_stand *cauldron potted_cactus cobweb oak_wall_sign spruce_slab \
         spruce_stairs polished_andesite"),
    structure("junglepyramid", [1, ANY_HEIGHT],
        "cobblestone* chiseled_stone_bricks tripwire* redstone_wire repeater dispenser lever \
         *piston* chest"),
    structure("mansion", [2, 2],
        "*oak_* birch_* *cobblestone* *_wool *_carpet *glass* *torch bookshelf *chest potted_* \
         polished_andesite smooth_stone_slab *_banner *_stem farmland wheat *pumpkin iron_* lever \
         redstone_wire *cauldron *anvil cobweb spawner tnt diamond_block lapis_block ladder rail"),
    structure("mansion", [2, ANY_HEIGHT], "cobblestone"),
    structure("mineshaft", [1, 1], "*oak_planks *oak_fence rail cobweb wall_torch spawner iron_chain"),
    structure("mineshaft", [1, 51], "*oak_fence iron_chain"),
    structure("monument", [5, ANY_HEIGHT],
        "prismarine prismarine_bricks dark_prismarine sea_lantern wet_sponge gold_block"),
    structure("netherfossil", [1, 2], "bone_block dried_ghast"),
    structure("oceanruin", [2, ANY_HEIGHT],
        "*stone_brick* *sandstone* cobblestone* polished_granite polished_diorite prismarine \
         sea_lantern bricks spruce_planks dark_oak_planks light_blue_terracotta \
         purple_glazed_terracotta chest"),
    structure("pillageroutpost", [1, 16],
        "dark_oak_* birch_planks *cobblestone* *torch white_wall_banner white_wool chest \
         crafting_table carved_pumpkin hay_block"),
    structure("ruinedportal", [1, 2],
        "*obsidian *stone_brick* stone_slab stone_stairs smooth_stone* *blackstone* iron_bars \
         iron_chain gold_block chest jungle_leaves"),
    structure("ruinedportal", [15, 24], "netherrack jungle_leaves"),
    structure("shipwreck", [2, ANY_HEIGHT],
        "*_planks *oak_* spruce_* birch_* jungle_* acacia_* !*_sign chest"),
    structure("stronghold", [1, 1],
        "*stone_brick* cobblestone* smooth_stone_slab oak_planks oak_fence oak_door iron_door \
         iron_bars stone_button bookshelf ladder cobweb *torch chest spawner end_portal*"),
    structure("swamphut", [1, ANY_HEIGHT],
        "spruce_planks spruce_stairs oak_fence crafting_table *cauldron potted_red_mushroom"),
    structure("trailruins", [1, 2],
        "*terracotta *brick* packed_mud cobblestone* stone_* smooth_stone* *furnace smoker loom \
         *_table grindstone stonecutter *anvil campfire *cauldron coal_block oak_* spruce_* ladder \
         *glass*"),
    structure("trialchambers", [1, 2],
        "*copper* *tuff* trial_spawner vault dispenser hopper decorated_pot barrel chest ladder \
         iron_chain *candle *_bed oak_* stripped_* *_stained_glass *_concrete *_glazed_terracotta \
         *_wool tripwire* cobweb *stone_bricks *sandstone cobblestone cobbled_deepslate *lantern \
         *torch potted_* flower_pot crafting_table diamond_block *_button mangrove_*"),
    structure("village", [1, 16],
        "oak_* spruce_* acacia_* jungle_* stripped_* *cobblestone* *sandstone* *stone_bricks \
         smooth_stone* granite_* diorite_* bricks *terracotta dirt_path farmland wheat carrots \
         potatoes beetroots *_stem hay_block *glass_pane iron_bars *torch lantern campfire ladder \
         *_bed *_carpet white_wool yellow_wool brown_wall_banner potted_* bookshelf cobweb chest \
         barrel bell composter *furnace smoker *_table loom lectern grindstone stonecutter \
         brewing_stand *cauldron stone_pressure_plate !enchanting_table !*hanging_sign"),
];

/// The block kinds that some lists of patterns match.
#[derive(Debug)]
pub(super) struct Materials {
    lists: Vec<&'static str>,
    /// The matches among the game's own blocks.
    vanilla: FxHashSet<BlockKind>,
}

impl Materials {
    pub(super) fn new(lists: &[&'static str]) -> Self {
        let is_listed =
            |kind: &BlockKind| lists.iter().any(|list| list_matches(list, bare(kind.name())));
        Self { lists: lists.to_vec(), vanilla: BlockKind::all().filter(is_listed).collect() }
    }

    /// A mod's block is judged by its name without the namespace.
    pub(super) fn contains(&self, kind: BlockKind) -> bool {
        if kind.is_vanilla() {
            return self.vanilla.contains(&kind);
        }
        self.lists.iter().any(|list| names(list, kind))
    }
}

/// Whether a list of patterns matches a block's name without its namespace.
pub(super) fn names(list: &str, kind: BlockKind) -> bool {
    list_matches(list, kind.name().rsplit(':').next().unwrap_or_default())
}
