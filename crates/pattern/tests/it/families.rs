//! Families of materials.

use chunkwright_blocks::{BlockKind, DataVersion, Tag, bare};
use chunkwright_pattern::{Family, Swap};

use crate::{kind, release};

fn swap(from: &str, to: &str) -> Swap {
    let [from, to] = [from, to].map(|name| Family::named(name).expect("the family exists"));
    from.swap_for(to, DataVersion::NEWEST.release())
}

#[test]
fn each_block_gets_its_counterpart_or_is_listed_or_is_no_member() {
    for (from, to, block, expected) in [
        ("oak", "spruce", "stripped_oak_log", "stripped_spruce_log"),
        ("oak", "spruce", "potted_oak_sapling", "potted_spruce_sapling"),
        ("oak", "spruce", "dark_oak_planks", "no member"),
        ("oak", "spruce", "petrified_oak_slab", "no member"),
        ("oak_planks", "minecraft:crimson", "oak_wood", "crimson_hyphae"),
        ("oak", "crimson", "oak_leaves", "unmatched"),
        ("bamboo", "oak", "bamboo_block", "oak_log"),
        ("bamboo", "oak", "bamboo", "no member"),
        ("oak", "stone_bricks", "oak_planks", "stone_bricks"),
        ("oak", "quartz", "oak_planks", "quartz_block"),
        ("oak", "iron", "oak_trapdoor", "iron_trapdoor"),
        ("stone_brick", "deepslate_tile", "cracked_stone_bricks", "cracked_deepslate_tiles"),
        ("stone_brick", "deepslate_tile", "chiseled_stone_bricks", "unmatched"),
        ("stone_brick", "deepslate_tile", "end_stone_bricks", "no member"),
        ("stone", "andesite", "stone_bricks", "no member"),
        ("sandstone", "red_sandstone", "cut_sandstone_slab", "cut_red_sandstone_slab"),
        ("andesite", "polished_andesite", "polished_andesite", "no member"),
        ("copper", "waxed_oxidized_copper", "copper_block", "waxed_oxidized_copper"),
        ("exposed_copper", "copper", "exposed_cut_copper_slab", "cut_copper_slab"),
        ("red", "blue", "red_wall_banner", "blue_wall_banner"),
        ("red", "blue", "red_sand", "no member"),
        ("blue", "red", "light_blue_wool", "no member"),
        ("blue", "red", "blue_ice", "no member"),
        ("brain", "tube", "dead_brain_coral_fan", "dead_tube_coral_fan"),
    ] {
        let swap = swap(from, to);
        let found = match swap.pairs.iter().find(|pair| pair.0 == kind(block)) {
            Some((_, new)) => bare(new.name()),
            None if swap.unmatched.contains(&kind(block)) => "unmatched",
            None => "no member",
        };
        assert_eq!(found, expected, "{block} from {from} to {to}");
    }
}

#[test]
fn every_block_that_a_family_could_hold_is_in_one() {
    let swaps = Family::all().iter().map(|it| it.swap_for(it, DataVersion::NEWEST.release()));
    let members = Vec::from_iter(swaps.flat_map(|swap| swap.pairs).map(|pair| pair.0));
    let tags =
        "stairs slabs walls fences doors trapdoors logs all_signs wool banners shulker_boxes";
    let tagged = tags.split(' ').flat_map(|name| Tag::named(name).unwrap().members());
    let named = BlockKind::all()
        .filter(|it| ["spruce", "magenta", "oxidized"].iter().any(|part| it.name().contains(part)));
    let mut left = Vec::from_iter(tagged.chain(named).filter(|it| !members.contains(it)));
    left.sort_by_key(|kind| kind.name());
    assert_eq!(left, ["petrified_oak_slab", "shulker_box"].map(kind));
}

#[test]
fn a_counterpart_that_the_release_lacks_is_none() {
    let [stone, tuff, bamboo] = ["stone", "tuff", "bamboo"].map(|it| Family::named(it).unwrap());
    let swap = stone.swap_for(tuff, release("1.18.2"));
    assert_eq!(swap.pairs, [(kind("stone"), kind("tuff"))]);
    assert!(swap.unmatched.contains(&kind("stone_stairs")));
    assert!(!bamboo.is_in(release("1.19.4")) && bamboo.is_in(release("1.20.1")));
}
