//! Versions, previews and damage.

use super::scene::{OVERWORLD, Scene, all_faces, mesh, mesher};
use chunkwright_chunk::Record;
use chunkwright_geom::ChunkPos;
use chunkwright_mesh::meshing::{ChunkMesh, ChunkRequest, Detail, WorldMesher};
use chunkwright_world::{Key, Progress};
use std::collections::BTreeSet;

/// Stone in two sections of the chunks 0 to 3 along x.
fn ground() -> Scene {
    Scene::default().fill([0, 14, 0], [63, 17, 3], "stone").clone()
}

/// The chunks that `mesher` sends to a page that has these meshes.
fn update(mesher: WorldMesher<'_>, held: &[ChunkMesh], detail: Detail) -> Vec<ChunkMesh> {
    let request = |it: &ChunkMesh| ChunkRequest { pos: it.pos, detail, version: Some(it.version) };
    mesher.mesh(&Vec::from_iter(held.iter().map(request)), &Progress::default()).unwrap()
}

#[test]
fn an_edit_changes_only_the_sections_whose_faces_it_changes() {
    let held = ground().world().meshes(Detail::Near);
    let hashes =
        BTreeSet::from_iter(held.iter().flat_map(|it| &it.sections).map(|it| (it.pos.x, it.hash)));
    for (block, chunks, sections) in [
        ([8, 17, 1], &[0, 1][..], &[[0, 1]][..]),
        ([15, 16, 0], &[0, 1], &[[0, 0], [0, 1], [1, 1]]),
        ([40, 14, 1], &[1, 2, 3], &[[2, 0]]),
    ] {
        let edited = ground().set(block, "air").world();
        let sent = update(mesher(&edited.world), &held, Detail::Near);
        assert_eq!(Vec::from_iter(sent.iter().map(|it| it.pos.x)), chunks);
        let new = sent
            .iter()
            .flat_map(|it| &it.sections)
            .filter(|it| !hashes.contains(&(it.pos.x, it.hash)));
        assert_eq!(Vec::from_iter(new.map(|it| [it.pos.x, it.pos.y])), sections);
    }
}

#[test]
fn a_version_holds_until_the_detail_or_the_ceiling_changes() {
    let world = ground().world();
    let (mesher, held) = (mesher(&world.world), world.meshes(Detail::Near));
    assert_eq!(update(mesher, &held, Detail::Near).len(), 0);
    assert_eq!(update(mesher, &held, Detail::Far).len(), 4);
    assert_eq!(update(WorldMesher { ceiling: Some(15), ..mesher }, &held, Detail::Near).len(), 4);
}

#[test]
fn a_preview_marks_what_it_places_and_removes_and_leaves_other_chunks_alone() {
    let before = ground().set([5, 18, 1], "cave_air").world();
    let mut scene = ground();
    scene.set([1, 17, 1], "gold_block").set([3, 18, 1], "poppy").fill(
        [15, 17, 1],
        [16, 17, 1],
        "air",
    );
    let after = scene.world();
    let preview = WorldMesher { before: Some(&before.world), ..mesher(&after.world) };
    for detail in [Detail::Near, Detail::Far] {
        let sent = update(preview, &before.meshes(detail), detail);
        assert_eq!(sent.len(), 3);
        let faces = all_faces(sent);
        let marked = |flags| faces.iter().filter(move |face| face.flags == flags);
        let changed = BTreeSet::from_iter(marked(1).map(|face| face.block));
        assert_eq!(changed, [[1, 17, 1], [3, 18, 1]].into());
        let removed =
            Vec::from_iter(marked(2).map(|it| (it.block, it.normal(), it.is_translucent)));
        assert_eq!(removed, [15, 16].map(|x| ([x, 17, 1], [0, 1, 0], true)));
    }
}

#[test]
fn a_preview_shows_where_a_deleted_chunk_was() {
    let (before, after) = (ground().world(), Scene::default().world());
    let preview = WorldMesher { before: Some(&before.world), ..mesher(&after.world) };
    let faces = all_faces(mesh(preview, &before.chunks, Detail::Far));
    assert_eq!(faces.len(), all_faces(before.meshes(Detail::Far)).len());
    assert!(faces.iter().all(|face| face.flags == 2));
}

#[test]
fn a_damaged_chunk_is_reported_and_its_neighbours_close_toward_it() {
    let (world, damaged) = (ground().world(), ChunkPos::new(1, 0));
    world.put(Key::terrain(&OVERWORLD, damaged), &Record::from_bytes(vec![2, 1, 2, 3]));
    let chunks = [ChunkPos::new(0, 0), damaged, ChunkPos::new(9, 0)];
    let meshes = mesh(mesher(&world.world), &chunks, Detail::Far);
    let states = Vec::from_iter(meshes.iter().map(|it| (it.is_damaged, it.sections.len())));
    assert_eq!(states, [(false, 2), (true, 0), (false, 0)]);
    assert_eq!(all_faces(meshes).iter().filter(|face| face.normal() == [1, 0, 0]).count(), 4 * 4);
}
