//! Entities and the text of signs.

use super::scene::{OVERWORLD, Scene, mesh, mesher};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::{Layer, Record};
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_mesh::meshing::{Detail, EntityBox, WorldMesher};
use chunkwright_nbt::{Compound, List, Value, compound};
use chunkwright_world::Key;

fn parsed(snbt: &str) -> Compound {
    snbt.parse::<Value>().unwrap().as_compound().unwrap().clone()
}

fn boxes(entities: &[&str], ceiling: Option<i32>) -> Vec<EntityBox> {
    let world = Scene::default().set([0, 0, 0], "stone").world();
    let placed = |text: &&str| {
        let mut entity = parsed(text);
        entity.insert("Pos", List::from_iter([0.5, 2.5, 0.5]));
        entity
    };
    let entities = List::from_iter(entities.iter().map(placed));
    let root = compound! { "DataVersion" => DataVersion::NEWEST.0, "Entities" => entities };
    let key = Key::terrain(&OVERWORLD, ChunkPos::new(0, 0)).in_layer(Layer::Entities);
    world.put(key, &Record::deflate(&root.to_bytes()));
    mesh(WorldMesher { ceiling, ..mesher(&world.world) }, &world.chunks, Detail::Near)
        .remove(0)
        .entities
}

#[test]
fn an_entity_has_the_size_that_its_data_gives_it() {
    for (entity, size) in [
        ("{id:cow}", [0.9, 1.4, 0.9]),
        ("{id:cow,Age:-100}", [0.45, 0.7, 0.45]),
        ("{id:cow,attributes:[{id:'minecraft:scale',base:2d}]}", [1.8, 2.8, 1.8]),
        ("{id:item,Age:-32768s}", [0.25; 3]),
        ("{id:slime,Size:3}", [2.08; 3]),
        ("{id:slime,Size:2147483647}", [256.0; 3]),
        ("{id:birch_chest_boat}", [1.375, 0.5625, 1.375]),
        ("{id:marker}", [0.25; 3]),
        ("{id:item_frame,Facing:1b}", [0.75, 0.0625, 0.75]),
        ("{id:painting,facing:1b,variant:'minecraft:fighters'}", [0.0625, 2.0, 4.0]),
        ("{id:'mod:golem'}", [0.9; 3]),
    ] {
        assert_eq!(boxes(&[entity], None)[0].size, size, "{entity}");
    }
}

#[test]
fn passengers_and_names_are_shown_up_to_the_ceiling() {
    let pig = "{id:pig,UUID:[I;0,0,1,2],CustomName:{text:'<b>'},Passengers:[{id:zombie,Pos:[0.5d,3.2d,0.5d]}]}";
    let entities = [pig, "{id:painting,facing:0b,variant:wither}", "{}"];
    let all = boxes(&entities, None);
    let found = Vec::from_iter(all.iter().map(|it| (it.id.as_str(), it.position[1])));
    assert_eq!(
        found,
        [("minecraft:pig", 2.5), ("minecraft:zombie", 3.2), ("minecraft:painting", 1.5)]
    );
    assert_eq!((all[0].name.as_deref(), all[0].uuid), (Some("<b>"), Some(1 << 32 | 2)));
    assert_eq!(boxes(&entities, Some(2)).len(), 2);
}

#[test]
fn each_side_of_a_sign_has_its_text_just_off_the_board() {
    let text = "{id:'minecraft:sign',front_text:{color:red,messages:['a',{text:'b'},'','']},\
                back_text:{color:red,has_glowing_text:1b,messages:['','','','c']}}";
    let at = BlockPos::new(-29_000_000, 5, 3);
    for (block, yaw) in [
        ("oak_sign[rotation=4]", 90),
        ("oak_wall_sign[facing=west]", 90),
        ("oak_hanging_sign[rotation=4]", 90),
    ] {
        let mut scene = Scene::default();
        scene.set(at.to_array(), block).block_entities.insert(at, parsed(text));
        let world = scene.world();
        let [front, back] = &world.meshes(Detail::Near)[0].signs[..] else { panic!("{block}") };
        assert_eq!((front.lines.join("|"), front.colour), ("a|b||".into(), 0x660000));
        assert_eq!((back.lines.join("|"), back.colour), ("|||c".into(), 0xff0000));
        assert_eq!([front.yaw, back.yaw].map(|it| it.round() as i32), [yaw, yaw + 180]);
        let thickness = back.position[0] - front.position[0];
        assert!((0.05..0.2).contains(&thickness) && BlockPos::containing(front.position) == at);
        assert!(front.size[0] > 0.8 && front.size[1] < 0.7, "{block}: {:?}", front.size);
        assert!(world.meshes(Detail::Far)[0].signs.is_empty());
    }
}
