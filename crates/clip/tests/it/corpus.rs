//! Schematics that other tools wrote.

use crate::support::{self, at_corner, load};
use chunkwright_clip::{Placement, entity};
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_testkit::corpus;
use chunkwright_world::View;

fn open(name: &str) -> Option<Placement> {
    Some(at_corner(load(&corpus()?.join("schematics").join(name))))
}

#[test]
fn the_same_build_in_two_formats_gives_the_same_blocks() {
    for names in [
        ["sponge3/full-blocks-1.20.2.schem", "litematic/full-blocks-1.20.2.litematic"],
        ["structure/test01.nbt", "litematic/test02.litematic"],
        ["odd/sponge-v3.schem", "sponge2/green-cottage.schem"],
    ] {
        let [Some(one), Some(other)] = names.map(open) else { return };
        assert!(support::blocks(&one) == support::blocks(&other), "{names:?}");
        let places = |placement| support::block_entities(placement).into_keys();
        assert!(places(&one).eq(places(&other)), "{names:?}");
    }
}

#[test]
fn the_names_of_1_12_give_the_blocks_that_its_numbers_give() {
    let names = ["litematic/full-blocks-1.12.2.litematic", "mcedit/full-blocks-1.12.2.schematic"];
    let [Some(named), Some(numbered)] = names.map(open) else { return };
    let (named, numbered) = (support::blocks(&named), support::blocks(&numbered));
    assert_eq!(named.len(), numbered.len());
    // The file sets every state apart, and numbers have no room for these.
    let unnumbered = ["in_wall", "short", "occupied", "unstable", "powered"];
    for (pos, named) in named {
        let (name, numbered) = (named.kind().name(), numbered[&pos]);
        assert!(named.is_vanilla(), "{named}");
        if !name.ends_with("_door") && named.get("half") != Some("upper") {
            assert_eq!(named.kind(), numbered.kind());
            for (key, value) in named.properties().filter(|(key, _)| !unnumbered.contains(key)) {
                assert_eq!(numbered.get(key), Some(value), "{key} of {name}");
            }
        }
    }
}

#[test]
fn only_blocks_of_mods_are_unknown_whatever_version_a_file_claims() {
    for name in ["odd/uss-texas.schem", "odd/sponge-v1.schem", "sponge1/trapped_stairs_down.schem"]
    {
        let Some(placement) = open(name) else { return };
        let is_known = |state: &chunkwright_blocks::BlockState| {
            state.is_vanilla() || state.kind().name().starts_with("dimdoors:")
        };
        assert_eq!(placement.states().find(|state| !is_known(state)), None, "{name}");
    }
}

#[test]
fn hanging_entities_of_every_tool_have_a_wall_behind_them() {
    for name in [
        "mcedit/12727.schematic",
        "mcedit/house.schematic",
        "sponge2/Evaluator.schem",
        "litematic/all_items.litematic",
    ] {
        let Some(placement) = open(name) else { return };
        let (clip, mut count) = (placement.clip(), 0);
        for data in support::entities(&Placement::in_place(clip.clone())) {
            let Some(facing) = data.int("Facing").map(|it| it as usize) else { continue };
            let behind: BlockPos =
                entity::home_block(&data).unwrap().step(match name.starts_with("mcedit") {
                    true => Direction::HORIZONTAL[facing],
                    false => Direction::ALL[facing].opposite(),
                });
            // The wall may lie just outside what was saved.
            if let Some(wall) = clip.block(behind).unwrap() {
                assert!(!wall.is_air(), "{name}: {data}");
                count += 1;
            }
        }
        assert!(count > 0, "{name}");
    }
}
