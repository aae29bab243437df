//! Entities and block entities in files, as other tools read and write them.

use crate::scene::{FORMATS, assert_has, only_block_entity, only_entity, save, scene, snbt};
use crate::support::{self, at_corner, load};
use chunkwright_clip::schematic::{self, Format};
use chunkwright_clip::{Clip, Placement};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_testkit::{TempDir, Tree, Value, fastnbt, nbt};
use chunkwright_world::Progress;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

const FRAME: &str = "{id:item_frame,Facing:2b,Pos:[50.5d,1.5d,50.96875d],block_pos:[I;50,1,50]}";
const PIG: &str = "{id:pig,Pos:[50.5d,1d,50.5d],leash:[I;51,1,50],home_pos:[I;52,1,50]}";

/// The file of a scene with one entity, as fastnbt reads it.
fn written(entity: &str, format: Format) -> Value {
    let folder = TempDir::new().unwrap();
    let file = File::open(save(&scene(8, "stone", None, &[entity]), format, &folder)).unwrap();
    fastnbt::from_reader(flate2::read::GzDecoder::new(file)).unwrap()
}

fn loaded(file: &str) -> (Arc<Clip>, Vec<String>) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, snbt(file).to_bytes()).unwrap();
    let (clip, warnings) = schematic::load(&path, &Progress::default()).unwrap();
    (Arc::new(clip), warnings)
}

#[test]
fn each_format_has_its_positions_where_its_tool_reads_them() {
    let (relative, in_world) = (nbt!([2.5, 1.5, 2.96875]), nbt!([50.5, 1.5, 50.96875]));
    let anchor = nbt!([I; 50, 1, 50]);
    let litematic = |key| format!("Regions.Litematica.Entities.0.{key}");
    for (format, entity, path, expected) in [
        (Format::Sponge3, FRAME, "Schematic.Entities.0.Pos", &relative),
        (Format::Sponge3, FRAME, "Schematic.Entities.0.Data.Pos", &in_world),
        (Format::Sponge3, FRAME, "Schematic.Entities.0.Data.block_pos", &anchor),
        (Format::Sponge3, FRAME, "Schematic.Metadata.WorldEdit.Origin", &nbt!([I; 48, 0, 48])),
        (Format::Sponge3, PIG, "Schematic.Entities.0.Data.leash", &nbt!([I; 51, 1, 50])),
        (Format::Sponge2, FRAME, "Entities.0.Pos", &in_world),
        (Format::Sponge2, FRAME, "Entities.0.block_pos", &anchor),
        (Format::Litematic, FRAME, &litematic("Pos"), &relative),
        (Format::Litematic, FRAME, &litematic("block_pos"), &nbt!([I; 2, 1, 2])),
        (Format::Litematic, PIG, &litematic("leash"), &nbt!([I; 3, 1, 2])),
        (Format::Litematic, PIG, &litematic("home_pos"), &nbt!([I; 4, 1, 2])),
        (Format::Structure, FRAME, "entities.0.pos", &relative),
        (Format::Structure, FRAME, "entities.0.blockPos", &nbt!([2, 1, 2])),
        (Format::Structure, FRAME, "entities.0.nbt.Pos", &in_world),
    ] {
        assert_eq!(written(entity, format).at(path), Some(expected), "{format}: {path}");
    }
}

#[test]
fn a_sponge_entity_has_a_rotation_and_lies_in_the_box() {
    for (format, path) in [
        (Format::Sponge3, "Schematic.Entities.0.Data.Rotation"),
        (Format::Sponge2, "Entities.0.Rotation"),
    ] {
        assert_eq!(written(PIG, format).at(path), Some(&nbt!([0.0_f32, 0.0_f32])));
        assert_eq!(written(FRAME, format).at(path), Some(&nbt!([180.0_f32, 0.0_f32])));
    }
    for entity in [
        "{id:pig,Pos:[45.5d,-3d,40.5d]}",
        "{id:painting,facing:0b,Pos:[56d,8d,50.03125d],block_pos:[I;55,7,50]}",
    ] {
        let file = written(entity, Format::Sponge3);
        for (axis, side) in ["Width", "Height", "Length"].into_iter().enumerate() {
            let number = |path: String| file.at(&path).unwrap().as_f64().unwrap();
            let along = number(format!("Schematic.Entities.0.Pos.{axis}"));
            assert!((0.0..number(format!("Schematic.{side}"))).contains(&along), "{entity}");
        }
    }
}

#[test]
fn no_format_drops_an_entity_that_is_far_from_the_blocks() {
    let folder = TempDir::new().unwrap();
    for pos in ["53.5d,0d,48.5d", "20.5d,-9d,41.5d", "48.5d,400d,48.5d"] {
        let stand = format!("{{id:armor_stand,Pos:[{pos}]}}");
        for format in FORMATS {
            let clip = load(&save(&scene(1, "stone", None, &[&stand]), format, &folder));
            assert_eq!(clip.blocks(), 1, "{format}");
            assert_has(&only_entity(&at_corner(clip).shifted([48, 0, 48].into())), &stand);

            let clip = load(&save(&scene(0, "stone", None, &[&stand]), format, &folder));
            assert_eq!(
                (clip.blocks(), support::entities(&Placement::in_place(clip)).len()),
                (0, 1)
            );
        }
    }
}

/// The samples hold a box from 48,0,48 to 55,3,55, and a stand 5 blocks west of it.
#[test]
fn files_of_the_first_release_load_with_everything_in_its_place() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for name in ["v3.schem", "v2.schem", "one.litematic", "one.nbt", "version-1.clip"] {
        let path = samples.join(format!("entities-{name}"));
        let clip = match name.ends_with(".clip") {
            true => Arc::new(Clip::open(&path).unwrap()),
            false => load(&path),
        };
        let placement = at_corner(clip).shifted([100, 20, 200].into());
        let entities = support::entities(&placement);
        let find = |id: &str| -> &Compound {
            entities.iter().find(|it| it.str("id").unwrap().ends_with(id)).expect(name)
        };
        assert_eq!(entities.len(), 4, "{name}");
        let frame = "{Pos:[102.5d,21.5d,202.96875d],block_pos:[I;102,21,202],Facing:2b}";
        assert_has(find("item_frame"), frame);
        let pig = "{Pos:[104.5d,21d,204.5d],leash:[I;105,21,204],home_pos:[I;105,21,205]}";
        assert_has(find("pig"), pig);
        let home = r#"{value:{dimension:"minecraft:overworld",pos:[I;101,21,206]}}"#;
        assert_has(
            find("villager"),
            &format!(r#"{{Brain:{{memories:{{"minecraft:home":{home}}}}}}}"#),
        );
        assert_has(find("armor_stand"), "{Pos:[95.5d,21d,200.5d]}");
        if name.ends_with(".schem") {
            assert_has(&only_block_entity(&placement), "{flower_pos:[I;106,21,206]}");
        }
    }
}

#[test]
fn world_coordinates_in_the_files_of_other_tools_move_with_the_build() {
    let pig = "id:pig,Pos:[50.5d,0d,48.5d],leash:[I;49,0,48],home_pos:[I;1,0,0]";
    let sponge = |rest: &str| {
        format!(
            "{{Schematic:{{Version:3,DataVersion:4671,Width:3s,Height:1s,Length:1s,{rest},
            Blocks:{{Palette:{{stone:0}},Data:[B;0b,0b,0b]}},
            Entities:[{{Id:pig,Pos:[2.5d,0d,0.5d],Data:{{{pig}}}}}]}}}}"
        )
    };
    let structure = format!(
        "{{DataVersion:4671,size:[3,1,1],palette:[{{Name:stone}}],
        blocks:[{{pos:[0,0,0],state:0}},{{pos:[1,0,0],state:0}}],
        entities:[{{pos:[2.5d,0d,0.5d],nbt:{{{pig}}}}}]}}"
    );
    let with_origin = "Offset:[I;-2,0,0],Metadata:{WorldEdit:{Version:'7.3',Origin:[I;50,0,48]}}";
    for file in [sponge(with_origin), sponge("Offset:[I;-2,0,0]"), structure] {
        let pig = only_entity(&at_corner(loaded(&file).0).shifted([100, 0, 0].into()));
        assert_has(&pig, "{Pos:[102.5d,0d,0.5d],leash:[I;101,0,0],home_pos:[I;1,0,0]}");
    }
}

#[test]
fn a_sleeper_from_litematica_lies_in_its_new_bed() {
    let file = "{Version:7,MinecraftDataVersion:4671,Regions:{a:{Position:{x:5,y:0,z:0},
        Size:{x:2,y:1,z:1},BlockStatePalette:[{Name:stone}],BlockStates:[L;0L],Entities:[
        {id:villager,Pos:[1.5d,0.6875d,0.5d],sleeping_pos:[I;900,70,900],leash:[I;0,0,0]}]}}}";
    let villager = only_entity(&at_corner(loaded(file).0).shifted([100, 0, 0].into()));
    assert_has(&villager, "{sleeping_pos:[I;101,0,0],leash:[I;100,0,0]}");
}

/// A row of a chest, two stones and a chest, with block entities that have their x as a lock.
fn mcedit(origin: i32, places: &[i32]) -> (Vec<(i32, String)>, Vec<String>) {
    let entry = |x: &i32| format!("{{id:Chest,x:{x},y:0,z:0,Lock:'{x}'}}");
    let (clip, warnings) = loaded(&format!(
        "{{Width:4s,Height:1s,Length:1s,WEOriginX:{origin},WEOriginY:0,WEOriginZ:0,
        Blocks:[B;54b,1b,1b,54b],Data:[B;2b,0b,0b,2b],TileEntities:[{}]}}",
        Vec::from_iter(places.iter().map(entry)).join(",")
    ));
    let lock = |(pos, data): (BlockPos, Compound)| (pos.x, data.str("Lock").unwrap().into_owned());
    (support::block_entities(&at_corner(clip)).into_iter().map(lock).collect(), warnings)
}

#[test]
fn mcedit_block_entities_find_their_blocks_from_the_corner_or_in_the_world() {
    for (origin, places) in [(100, [0, 3]), (100, [100, 103]), (3, [0, 3]), (3, [3, 6])] {
        let expected = vec![(0, places[0].to_string()), (3, places[1].to_string())];
        assert_eq!(mcedit(origin, &places), (expected, vec![]), "{origin} {places:?}");
    }
}

#[test]
fn block_entities_without_a_block_are_counted_in_a_warning() {
    let warning = ["block entities that have no block in the file: 2"];
    assert_eq!(mcedit(100, &[0, 1, 50]).1, warning);
    for file in [
        "{Version:2,DataVersion:4671,Width:1s,Height:1s,Length:1s,Palette:{air:0},BlockData:[B;0b],
        BlockEntities:[{Id:chest,Pos:[I;0,0,0]},{Id:chest}]}",
        "{Version:7,MinecraftDataVersion:4671,Regions:{a:{Position:{x:0,y:0,z:0},Size:{x:1,y:1,z:1},
        BlockStatePalette:[{Name:air}],BlockStates:[L;0L],TileEntities:[{x:0,y:0,z:0},{x:9,y:0,z:0}]}}}",
        "{DataVersion:4671,size:[2,1,1],palette:[{Name:stone}],
        blocks:[{pos:[0,0,0],state:0,nbt:{}},{pos:[1,0,0],state:0,nbt:{}}]}",
    ] {
        assert_eq!(loaded(file).1, warning, "{file}");
    }
}
