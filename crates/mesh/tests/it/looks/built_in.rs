//! The look that needs no files.

use super::{bounds, distinct_states, is_invisible, state};
use chunkwright_blocks::{Biome, BlockKind, DataVersion};
use chunkwright_mesh::{Look, Tint};
use std::collections::HashSet;

#[test]
fn every_state_has_coloured_quads_unless_the_game_does_not_draw_it() {
    let look = Look::built_in();
    let unknown = look.model(state("mod:machine")).quads[0].sprite;
    let mut sprites = HashSet::new();
    for state in BlockKind::all().flat_map(BlockKind::states) {
        let model = look.model(state);
        assert_eq!(model.quads.is_empty(), is_invisible(state), "{state}");
        for quad in &model.quads {
            assert_ne!(quad.sprite, unknown, "{state} has no line in the table");
            assert!(quad.uv.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)), "{state}");
            if sprites.insert(quad.sprite) {
                let pixels = look.atlas().sprite(quad.sprite).pixels();
                let is_coloured = |pixel: &&[u8; 4]| pixel[3] > 0 && pixel[..3] != [0; 3];
                assert!(pixels.iter().filter(is_coloured).count() >= 16, "{state}");
            }
        }
    }
}

#[test]
fn a_block_that_stops_light_hides_all_its_neighbours() {
    let look = Look::built_in();
    for state in distinct_states().filter(|state| state.optics().is_opaque()) {
        let is_clear = state.kind().name().ends_with("tinted_glass");
        assert_eq!(look.model(state).hides, [!is_clear; 6], "{state}");
    }
}

#[test]
fn only_whole_opaque_sides_hide_a_neighbour() {
    let hides = |text| Look::built_in().model(state(text)).hides;
    for clear in ["glass", "red_stained_glass", "oak_leaves", "oak_fence", "chest", "poppy"] {
        assert_eq!(hides(clear), [false; 6], "{clear}");
    }
    assert_eq!(hides("oak_stairs[facing=north]"), [true, false, true, false, false, false]);
    assert_eq!(hides("stone_slab[type=top]"), [false, true, false, false, false, false]);
}

#[test]
fn a_mods_block_takes_the_shape_that_its_name_suggests() {
    let look = Look::built_in();
    let shape = |text| bounds(&look.model(state(text)));
    assert_eq!(shape("mod:marble_slab[type=top,shiny=true]"), [[0.0, 8.0, 0.0], [16.0; 3]]);
    assert_eq!(shape("mod:machine"), [[0.0; 3], [16.0; 3]]);
    let tint = |text| look.model(state(text)).quads[0].tint;
    assert_eq!(tint("mod:maple_leaves"), Tint::Foliage);
    assert_ne!(tint("mod:machine"), tint("mod:pipe"));
}

#[test]
fn a_property_that_the_tables_lack_is_ignored() {
    let look = Look::built_in();
    let odd = DataVersion::NEWEST.release().read("oak_slab", &[("type", "top"), ("wet", "yes")]);
    assert_eq!(look.model(odd), look.model(state("oak_slab[type=top]")));
}

#[test]
fn old_and_modded_biomes_have_the_tints_of_their_kind() {
    let look = Look::built_in();
    let tints = |name| look.biome_tints(Biome::named(name));
    assert_eq!(tints("swamp_hills").colour(Tint::Grass), [0x6a, 0x70, 0x39]);
    assert_eq!(tints("mod:lush_desert"), tints("desert"));
    assert_eq!(tints("warm_ocean").colour(Tint::Water), [0x43, 0xd5, 0xee]);
    assert_ne!(tints("jungle").colour(Tint::Foliage), tints("taiga").colour(Tint::Foliage));
}

#[test]
fn the_atlas_has_each_sprite_in_its_cell() {
    let look = Look::built_in();
    let (atlas, sprite) = (look.atlas(), look.model(state("bricks")).quads[0].sprite);
    let (columns, image) = (atlas.columns(), atlas.image());
    let (x, y) = (usize::from(sprite) % columns * 16, usize::from(sprite) / columns * 16);
    let rows = image.pixels().chunks(columns * atlas.cell()).skip(y).take(16);
    assert!(rows.flat_map(|row| &row[x..x + 16]).eq(atlas.sprite(sprite).pixels()));
}

#[test]
fn a_picture_shows_the_block_lit_from_above_on_a_clear_background() {
    let look = Look::built_in();
    let pixel = |text, x: usize, y: usize| look.picture(state(text)).pixels()[y * 64 + x];
    let [top, side] = [pixel("red_concrete", 32, 14), pixel("red_concrete", 18, 42)];
    assert!(top[0] > side[0] && side[0] > 2 * side[1] && side[3] == 255, "{top:?} {side:?}");
    assert_eq!(pixel("red_concrete", 2, 2)[3], 0);
    let water = pixel("water", 32, 14);
    assert!(water[2] > water[0] && water[3] < 255, "{water:?}");
    for name in ["poppy", "rail", "torch", "barrier", "oak_fence", "white_banner", "mod:machine"] {
        let picture = look.picture(state(name));
        assert!(picture.pixels().iter().filter(|it| it[3] > 0).count() > 100, "{name}");
    }
}
