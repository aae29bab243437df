//! Worlds that the game wrote, against the independent reader.

use super::scene::{faces, mesh, mesher};
use chunkwright_geom::ChunkPos;
use chunkwright_mesh::meshing::Detail;
use chunkwright_testkit::{Dimension, SUPPORTED_WORLDS, world};
use chunkwright_world::{Access, World};
use std::collections::BTreeSet;

#[test]
fn in_every_version_the_ground_is_drawn_and_no_face_lies_on_air() {
    for name in SUPPORTED_WORLDS {
        let Some(path) = world(name) else { return };
        let (world, reader) =
            (World::open(&path, Access::Read).unwrap(), Dimension::overworld(&path));
        let [x, z] = reader.finished_chunks().next().unwrap();
        for detail in [Detail::Near, Detail::Far] {
            let mesh = mesh(mesher(&world), [&ChunkPos::new(x, z)], detail).remove(0);
            let blocks = BTreeSet::from_iter(faces(&mesh.sections).iter().map(|face| face.block));
            let is_air = |block: [i32; 3]| reader.block(block).ends_with("air");
            assert!(!mesh.is_damaged && !blocks.iter().any(|&block| is_air(block)), "{name}");
            for (x, z) in (0..16).map(|step| (x * 16 + step, z * 16 + 15 - step)) {
                let top = (-64..320).rev().map(|y| [x, y, z]).find(|&block| !is_air(block));
                // A far chunk may leave out a tall plant.
                let depth = if detail == Detail::Near { 0 } else { 4 };
                let is_drawn =
                    |[x, y, z]: [i32; 3]| (y - depth..=y).any(|y| blocks.contains(&[x, y, z]));
                assert!(top.is_none_or(is_drawn), "{name} at {top:?}");
            }
        }
    }
}

#[test]
fn the_signs_and_entities_of_a_real_world_are_found() {
    let Some(path) = world("1.20.5-showcase") else { return };
    let world = World::open(&path, Access::Read).unwrap();
    let chunks = Vec::from_iter((-3..2).flat_map(|x| [-1, 0, 8].map(|z| ChunkPos::new(x, z))));
    let (meshes, reader) =
        (mesh(mesher(&world), &chunks, Detail::Near), Dimension::overworld(&path));
    let signs = Vec::from_iter(meshes.iter().flat_map(|mesh| &mesh.signs));
    assert!(!signs.is_empty() && meshes.iter().any(|mesh| !mesh.entities.is_empty()));
    for sign in signs {
        let stored =
            format!("{:?}", reader.block_entity(sign.position.map(|it| it.floor() as i32)));
        let mut words =
            sign.lines.iter().flat_map(|line| line.split(|it: char| !it.is_alphabetic()));
        assert!(words.all(|word| stored.contains(word)), "{sign:?} is not in {stored}");
    }
}
