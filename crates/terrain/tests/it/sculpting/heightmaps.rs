//! Ground from pictures, and pictures of the ground.

use chunkwright_edit::Selection;
use chunkwright_geom::{BlockPos, Seed, figure, positions};
use chunkwright_image::Image;
use chunkwright_terrain::{Heights, load_heightmap};
use chunkwright_world::{DimensionId, Progress};

use super::{GRASS, Plot};
use crate::scene::{area, state};

/// A picture of 8 bits, from the grey and the opacity of each pixel.
fn picture(size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 2]) -> Image {
    let rows = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
    let (pixels, mut bytes) = (Vec::from_iter(rows.flat_map(|(x, y)| pixel(x, y))), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    Image::from_png(&bytes).unwrap()
}

#[test]
fn each_selected_block_is_what_the_model_says() {
    let plot = Plot::meadow();
    plot.scatter(area([-12, -60, -12], [12, -46, 12]), &["stone", "iron_ore", "cave_air"], 1);
    plot.fill(&[
        ([-12, -45, -12], [12, -45, 12], "coal_ore"),
        ([0, -30, 0], [3, -25, 3], "bricks"),
    ]);
    // 52 layers, so that 5 shades of grey are one block.
    let selection =
        Selection::from(figure::cylinder([0, -60, 0].into(), [10.0; 2], 52, false).unwrap());
    let bounds = selection.bounds().unwrap();
    let height = |x: i32, z: i32| {
        let (x, z) = (x.clamp(-10, 10), z.clamp(-10, 10));
        -42 + x + z / 2 + (Seed::new(1).at([x, 0, z].into()) % 3) as i32
    };
    let image =
        picture([21, 21], |x, z| [5 * (height(x as i32 - 10, z as i32 - 10) + 60) as u8, 255]);
    assert_eq!(bounds.size(), [21, 52, 21]);

    let [mut model, after] =
        plot.edit(|edit| load_heightmap(edit, &selection, &image, None, Some(-48)));
    for pos @ BlockPos { x, y, z } in positions(&*selection) {
        let top = height(x, z);
        let is_steep =
            [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(|(i, j)| top - height(x + i, z + j) > 2);
        let [surface, subsoil, rock] = match top {
            _ if is_steep => ["stone"; 3],
            ..=-48 => ["sand", "sandstone", "sandstone"],
            _ => ["grass_block", "dirt", "stone"],
        };
        let block = match top - y {
            ..0 if y <= -48 => "water",
            ..0 => "air",
            0 => surface,
            1..4 => subsoil,
            _ if y < GRASS - 3 => continue,
            _ => rock,
        };
        model.set(pos, state(block));
    }
    after.assert_is(&model);
}

#[test]
fn a_picture_is_stretched_with_north_up_and_its_transparent_part_changes_nothing() {
    let plot = Plot::meadow();
    let image =
        picture([2, 2], |x, z| [if z == 0 { 255 } else { 0 }, if x == 0 { 255 } else { 0 }]);
    let (selection, moss) =
        (area([-10, -45, -10], [9, -25, 10]).into(), state("moss_block").into());
    let [before, after] =
        plot.edit(|edit| load_heightmap(edit, &selection, &image, Some(&moss), None));
    assert!((-10..=10).all(|z| after.ground(-5, z) == -35 - z));
    assert!(before.changes(&after).keys().all(|pos| pos.x < 0));
    let moss = after.all("moss_block");
    assert!(moss.len() == 10 * 21 && moss.iter().all(|pos| pos.y == after.ground(pos.x, pos.z)));
}

#[test]
fn a_tree_on_the_border_goes_whole_and_one_outside_stays() {
    let plot = Plot::meadow();
    [[9, GRASS, 0], [11, GRASS, 8], [20, GRASS, 0]].into_iter().for_each(|pos| plot.tree(pos));
    let (selection, image) =
        (area([-10, -45, -10], [10, -25, 10]).into(), picture([1, 1], |_, _| [0, 255]));
    let [_, after] = plot.edit(|edit| load_heightmap(edit, &selection, &image, None, None));
    assert_eq!(["oak_log", "oak_leaves"].map(|it| after.all(it).len()), [5, 73]);
}

#[test]
fn saved_heights_load_again_exactly_and_ignore_trees_and_water() {
    let (plot, other) = (Plot::meadow(), Plot::meadow());
    plot.scatter(
        area([-9, GRASS + 1, -7], [9, -12, 7]),
        &[&["air"; 9][..], &["stone"]].concat(),
        2,
    );
    plot.tree([0, -9, 0]);
    plot.fill(&[([-9, -11, -7], [9, -10, 7], "water")]);
    let selection = area([-9, -50, -7], [9, -2, 7]).into();
    let (world, dimension) = (plot.editors[0].world(), DimensionId::overworld());
    let heights = Heights::measure(world, &dimension, &selection, &Progress::default()).unwrap();
    let image = Image::from_png(&heights.to_png().unwrap()).unwrap();
    assert_eq!(image.size(), [19, 15]);

    let [source, _] = plot.edit(|_| Ok(()));
    let [_, copy] = other.edit(|edit| load_heightmap(edit, &selection, &image, None, None));
    for BlockPos { x, z, .. } in area([-9, 0, -7], [9, 0, 7]).positions() {
        assert_eq!(copy.ground(x, z), source.ground(x, z), "{x},{z}");
    }
}
