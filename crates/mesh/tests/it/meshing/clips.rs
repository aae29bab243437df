//! Clips and selections.

use super::scene::{LOOK, Scene, all_faces, faces, state};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::Section;
use chunkwright_clip::{ClipWriter, Piece, Placement};
use chunkwright_geom::{BlockPos, Bounds, Direction, Height, Mould, Shape, Transform};
use chunkwright_mesh::meshing::{ClipMesh, Detail, QUAD_LIMIT, mesh_shape};
use chunkwright_world::Progress;
use std::collections::BTreeSet;

fn clip_mesh(bounds: Bounds, block: impl Fn(BlockPos) -> BlockState) -> ClipMesh {
    let (writer, origin) = (ClipWriter::new().unwrap(), BlockPos::new(0, 0, 0));
    for section in bounds.sections() {
        let blocks = Section::from_fn(|cell| block(section.block(cell)));
        let sections = vec![(section.y, blocks, bounds.mask(section))];
        writer.add(section.chunk(), Piece { sections, ..Piece::default() }).unwrap();
    }
    let clip = writer.finish(origin, DataVersion::NEWEST).unwrap();
    let placement = Placement::new(clip.into(), Transform::IDENTITY, origin);
    ClipMesh::new(&placement, &LOOK, &Progress::default()).unwrap()
}

#[test]
fn a_clip_looks_as_its_blocks_do_in_a_world() {
    let (bounds, mut scene) =
        (Bounds::new([-3, -2, -3].into(), [2, 1, 18].into()), Scene::default());
    scene.fill([-3, -2, -3], [2, -1, 18], "grass_block").fill([0, 0, 0], [1, 1, 17], "glass");
    scene.set([-1, 0, 0], "water");
    let mesh =
        clip_mesh(bounds, |pos| if bounds.contains(pos) { scene.get(pos) } else { state("tnt") });
    assert!(!mesh.is_simplified);
    assert!(faces(&mesh.sections) == all_faces(scene.world().meshes(Detail::Near)));
}

#[test]
fn a_clip_with_too_many_faces_is_simplified_and_keeps_its_place() {
    let (bounds, stone) = (Bounds::new([-32, -16, 0].into(), [31, 47, 63].into()), state("stone"));
    let checkers =
        |pos: BlockPos| if (pos.x + pos.y + pos.z) & 1 == 0 { stone } else { BlockState::AIR };
    let mesh = clip_mesh(bounds, checkers);
    assert!(mesh.is_simplified);
    assert!(mesh.sections.iter().map(|it| it.quads()).sum::<usize>() <= QUAD_LIMIT);
    let blocks = faces(&mesh.sections).into_iter().map(|face| BlockPos::from(face.block));
    assert_eq!(blocks.map(|pos| Bounds::new(pos, pos)).reduce(Bounds::union), Some(bounds));
}

#[test]
fn a_selection_shows_its_outer_faces_within_the_height_unless_it_is_too_large() {
    let (height, mut random) = (Height::new(0, 255), fastrand::Rng::with_seed(1));
    let mesh =
        |shape: &dyn Shape| faces(&mesh_shape(shape, height, &LOOK, &Progress::default()).unwrap());
    let area = Bounds::new([-4, -2, -4].into(), [3, 19, 3].into());
    let mut blocks = BTreeSet::from_iter(area.positions().filter(|_| random.u8(0..4) > 0));
    let mut mould = Mould::new();
    mould.insert_columns(&Vec::from_iter(blocks.iter().map(|&pos| Bounds::new(pos, pos))));
    blocks.retain(|pos| pos.y >= 0);
    let sides = blocks.iter().flat_map(|&pos| Direction::ALL.map(|side| (pos, side.offset())));
    let outer = sides.filter(|&(pos, step)| !blocks.contains(&(pos + step)));
    let mut found =
        Vec::from_iter(mesh(&mould).iter().map(|it| (it.block.into(), it.normal().into())));
    found.sort();
    assert_eq!(found, Vec::from_iter(BTreeSet::from_iter(outer)));
    assert_eq!(mesh(&area.grown(1_000_000)), []);
}
