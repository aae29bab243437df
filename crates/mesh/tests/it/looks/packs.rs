//! Each part of the format, in small packs that are written here.

use super::{BLUE, RED, TestPack, bounds, colour, cube, png, state};
use chunkwright_blocks::Biome;
use chunkwright_geom::Direction;
use chunkwright_mesh::{Look, Quad, Tint};
use chunkwright_testkit::TempDir;
use serde_json::{Value, json};

/// The quad of a stone whose model has one face, on the top of a box with these further keys.
fn top_quad(keys: Value, variant: Value) -> Quad {
    let merged = |mut base: Value, more: Value| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    let faces = json!({"up": {"texture": "#all", "cullface": "up"}});
    let element = merged(json!({"from": [0, 0, 0], "to": [8, 16, 4], "faces": faces}), keys);
    let model = json!({"textures": {"all": "block/red"}, "elements": [element]});
    let variants = json!({"variants": {"": merged(json!({"model": "block/stone"}), variant)}});
    let look = TestPack::red_stone().model("stone", &model).blockstate("stone", &variants).load();
    look.unwrap().model(state("stone")).quads[0]
}

#[test]
fn later_packs_win_file_by_file_and_lacking_blocks_are_built_in() {
    let folder = TempDir::new().unwrap();
    let base = TestPack::red_stone().write_zip(&folder.path().join("base.jar"));
    let blue = TestPack::default().texture("red", BLUE).write_folder(&folder.path().join("blue"));
    let [later, earlier] = [[base.clone(), blue.clone()], [blue, base]];
    let [later, earlier] = [later, earlier].map(|paths| Look::from_packs(&paths).unwrap());
    assert_eq!([colour(&later, "stone"), colour(&earlier, "stone")], [BLUE, RED]);
    assert_ne!(later.version(), earlier.version());
    assert!(!later.is_from_packs(state("dirt")));
    assert_eq!(colour(&later, "dirt"), colour(&Look::built_in(), "dirt"));
}

#[test]
fn a_zipped_folder_and_files_from_windows_are_read() {
    let mut zipped = TestPack::default();
    for (name, bytes) in TestPack::red_stone().0 {
        let is_text = name.ends_with(".json");
        let saved = if is_text { [b"\xef\xbb\xbf", &bytes[..], b"\r\n"].concat() } else { bytes };
        zipped = zipped.file(&format!("My assets pack/{name}"), saved);
    }
    assert_eq!(colour(&zipped.load().unwrap(), "stone"), RED);
    let mut named_assets = TestPack::default();
    for (name, bytes) in TestPack::red_stone().0 {
        named_assets = named_assets.file(&format!("my-assets/{name}"), bytes);
    }
    assert_eq!(colour(&named_assets.load().unwrap(), "stone"), RED);
}

#[test]
fn a_mods_block_has_its_mods_model() {
    let variants = json!({"variants": {
        "on=false": {"model": "block/stone"}, "on=true": {"model": "mod:block/lamp"}}});
    let child =
        json!({"parent": "minecraft:block/stone", "textures": {"all": "#lit", "lit": "mod:lit"}});
    let pack = TestPack::red_stone()
        .file("assets/mod/blockstates/lamp.json", variants.to_string())
        .file("assets/mod/models/block/lamp.json", child.to_string())
        .file("assets/mod/textures/lit.png", png(1, &[BLUE]));
    let look = pack.load().unwrap();
    assert_eq!(colour(&look, "mod:lamp[on=true,other=3]"), BLUE);
    assert_eq!([colour(&look, "mod:lamp[on=false]"), colour(&look, "mod:lamp")], [RED; 2]);
}

#[test]
fn multipart_conditions_have_alternatives_negation_and_nesting() {
    let when = json!({"OR": [
        {"north": true, "east": "!true"}, {"AND": [{"south": "true|maybe"}, {"west": "true"}]}]});
    let cases = json!({"multipart": [
        {"apply": [{"model": "block/stone"}]}, {"when": when, "apply": {"model": "block/stone"}}]});
    let look = TestPack::red_stone().blockstate("oak_fence", &cases).load().unwrap();
    let parts = |sides| look.model(state(&format!("oak_fence[{sides}]"))).quads.len() / 6;
    let sides = ["north=true", "north=true,east=true", "south=true", "south=true,west=true"];
    assert_eq!(sides.map(parts), [2, 1, 1, 2]);
}

#[test]
fn uvlock_keeps_a_turned_sprite_aligned_with_the_world() {
    let locked = top_quad(json!({}), json!({"y": 90, "uvlock": true}));
    assert!(locked.corners.contains(&[0.75, 1.0, 0.5]), "{locked:?}");
    assert_eq!(locked.uv, locked.corners.map(|[x, _, z]| [x, z]));
    let free = top_quad(json!({}), json!({"y": 90}));
    assert_eq!((free.corners, free.uv), (locked.corners, top_quad(json!({}), json!({})).uv));
}

#[test]
fn the_rotations_of_1_21_11_are_read() {
    let turned = top_quad(json!({}), json!({"z": 90}));
    assert_eq!((turned.facing, turned.cull), (Direction::East, Some(Direction::East)));
    let rotated = |rotation| top_quad(json!({"rotation": rotation}), json!({}));
    assert_eq!(
        rotated(json!({"origin": [8, 8, 8], "x": 0, "y": 70.5, "z": 0})),
        rotated(json!({"origin": [8, 8, 8], "axis": "y", "angle": 70.5})),
    );
    // About x first, which takes up to south, and then about y.
    assert_eq!(rotated(json!({"origin": [8, 8, 8], "x": 90, "y": 90})).facing, Direction::East);
}

#[test]
fn each_versions_way_to_set_the_shade_is_read() {
    let shade = |keys| top_quad(keys, json!({"x": 180})).shade;
    assert_eq!(shade(json!({})), 0.5);
    assert_eq!(shade(json!({"shade": false})), 1.0);
    assert_eq!(shade(json!({"light_emission": 15})), 1.0);
    assert_eq!(shade(json!({"shade_direction_override": "west"})), 0.6);
}

#[test]
fn a_quad_is_blended_if_its_texture_is_translucent_or_is_forced_to_be() {
    let forced = cube(json!({"sprite": "block/red", "force_translucent": true}));
    let pack = TestPack::red_stone;
    for (pack, is_translucent, hides) in [
        (pack(), false, true),
        (pack().texture("red", [200, 0, 0, 100]), true, false),
        (pack().model("stone", &forced), true, true),
    ] {
        let model = pack.load().unwrap().model(state("stone"));
        assert_eq!((model.quads[0].is_translucent, model.hides), (is_translucent, [hides; 6]));
    }
}

#[test]
fn an_animated_texture_shows_its_first_frame() {
    let name = "assets/minecraft/textures/block/red.png";
    let strip = TestPack::red_stone().file(name, png(1, &[RED, BLUE, BLUE]));
    let look = strip.file(&format!("{name}.mcmeta"), r#"{"animation": {}}"#).load().unwrap();
    assert_eq!(look.atlas().sprite(look.model(state("stone")).quads[0].sprite).pixels(), [RED]);
}

#[test]
fn a_pack_of_larger_textures_gets_larger_cells() {
    let mut pack = TestPack::red_stone();
    assert_eq!(pack.load().unwrap().atlas().cell(), 16);
    let mut variants = json!({});
    for shade in 0..=255 {
        let name = format!("shade{shade}");
        let texture = png(32, &[[shade, 0, 0, 255]; 1024]);
        pack = pack.file(&format!("assets/minecraft/textures/{name}.png"), texture);
        pack = pack.model(&name, &cube(name.as_str()));
        variants[format!("shade={shade}")] = json!({"model": format!("block/{name}")});
    }
    let look = pack.blockstate("dirt", &json!({"variants": variants})).load().unwrap();
    assert_eq!(look.atlas().cell(), 32);
}

#[test]
fn an_old_jar_is_asked_by_its_own_names_and_values() {
    let always = json!({"variants": {"": {"model": "block/stone"}}});
    let side =
        json!({"multipart": [{"when": {"east": "true"}, "apply": {"model": "block/stone"}}]});
    let pack = TestPack::red_stone().blockstate("grass", &always).blockstate("brick_wall", &side);
    let look = pack.of_version("1.14.4").load().unwrap();
    assert_eq!([colour(&look, "short_grass"), colour(&look, "brick_wall[east=tall]")], [RED; 2]);
}

#[test]
fn grass_takes_its_colour_from_the_packs_map() {
    let map = png(2, &[RED, RED, BLUE, RED]);
    let pack = TestPack::red_stone().file("assets/minecraft/textures/colormap/grass.png", map);
    let look = pack.load().unwrap();
    let grass = |biome| look.biome_tints(Biome::named(biome)).colour(Tint::Grass);
    assert_eq!([grass("jungle"), grass("desert")], [[200, 0, 0], [0, 0, 200]]);
}

#[test]
fn a_model_that_cannot_be_used_is_a_gap_and_its_block_is_built_in() {
    let mut far = cube("block/red");
    far["elements"][0]["to"] = json!([1e30, 16, 16]);
    for (model, reason) in [
        (json!({"parent": "block/stone"}), "stone.json` is its own parent"),
        (json!({"parent": "block/other"}), "stone.json` is its own parent"),
        (json!({"parent": "block/gone"}), "gone.json` is missing"),
        (cube("../../../version"), "version.png` is missing"),
        (json!({"elements": "obj"}), "stone.json` is not in the game's format"),
        (far, "far outside its block"),
    ] {
        let pack = TestPack::red_stone().model("other", &json!({"parent": "block/stone"}));
        let look = pack.model("stone", &model).load().unwrap();
        assert!(matches!(look.gaps(), [gap] if gap.contains(reason)), "{:?}", look.gaps());
        assert_eq!(colour(&look, "stone"), colour(&Look::built_in(), "stone"));
    }
    let look = TestPack::red_stone().model("stone", &cube("#all")).load().unwrap();
    assert_eq!(bounds(&look.model(state("stone"))), [[0.0; 3], [16.0; 3]]);
}
