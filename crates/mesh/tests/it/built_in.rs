use chunkwright_blocks::BlockKind;
use chunkwright_mesh::Look;

#[test]
fn only_opaque_sides_hide_their_neighbours() {
    let hides =
        |name| Look::built_in().model(BlockKind::named(name).unwrap().default_state()).hides;
    assert_eq!(hides("stone"), [true; 6]);
    assert_eq!(hides("glass"), [false; 6]);
    assert_eq!(hides("oak_stairs"), [true, false, true, false, false, false]);
}
