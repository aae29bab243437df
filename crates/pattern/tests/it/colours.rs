//! Colours, the palette and mosaics.

use chunkwright_blocks::{BlockState, DataVersion, Tag};
use chunkwright_image::Image;
use chunkwright_pattern::{Colour, Mosaic, Palette, Shade};

use crate::{kind, release};

fn newest() -> Palette {
    Palette::of(DataVersion::NEWEST.release())
}

fn lightness(block: BlockState) -> f32 {
    Colour::of(block.kind()).expect("the block has a colour").lightness()
}

#[test]
fn lightness_is_that_which_the_css_specification_gives_for_oklab() {
    for (rgb, expected) in [(0, 0.0), (0xff_ffff, 1.0), (0xff_0000, 0.628), (0xff, 0.452)] {
        assert!((Colour::from_hex(rgb).lightness() - expected).abs() < 0.001, "{rgb:06x}");
    }
}

#[test]
fn the_palette_has_only_plain_blocks_of_its_release() {
    let falls = Tag::named("concrete_powders").unwrap();
    for release in [release("1.14.4"), release("1.19.4"), DataVersion::NEWEST.release()] {
        let palette = Palette::of(release);
        assert!(palette.blocks().len() > 90);
        for &(block, colour) in palette.blocks() {
            assert!(block.is_full_cube() && block.optics().is_opaque(), "{block}");
            assert!(block.optics().emission() == 0 && !falls.contains(block.kind()), "{block}");
            assert!(release.block_entity(block).is_none(), "{block}");
            assert!(release.parse(release.write(block).unwrap().name).is_ok(), "{block}");
            assert_eq!(palette.nearest(colour).1, colour);
        }
    }
    for (rgb, name) in [(0, "black_concrete"), (0xff_ffff, "snow_block"), (0xb0_2020, "red_wool")] {
        assert_eq!(newest().nearest(Colour::from_hex(rgb)).0.kind(), kind(name));
    }
}

#[test]
fn a_blend_keeps_its_ends_and_never_turns_back() {
    let end = |name| (kind(name).default_state(), Colour::of(kind(name)).unwrap());
    let ends = [end("black_concrete"), end("snow_block")];
    for count in [2, 3, 8, 12] {
        let blocks = newest().blend(ends, count);
        assert_eq!((blocks.len(), blocks[0], blocks[count - 1]), (count, ends[0].0, ends[1].0));
        let step = (lightness(ends[1].0) - lightness(ends[0].0)) / (count - 1) as f32;
        for (index, pair) in blocks.windows(2).enumerate() {
            let even = lightness(ends[0].0) + index as f32 * step;
            assert!((lightness(pair[0]) - even).abs() < step, "{blocks:?}");
            assert!(lightness(pair[0]) < lightness(pair[1]), "{blocks:?}");
        }
    }
    assert_eq!(newest().blend([end("sand"); 2], 4), [end("sand").0; 4]);
}

#[test]
fn a_blend_from_a_colour_to_white_does_not_pass_through_greys() {
    let end = |name| (kind(name).default_state(), Colour::of(kind(name)).unwrap());
    // Each with the index of the channel that must stand out.
    for (name, channel) in [("red_concrete", 1), ("blue_concrete", 3)] {
        let blocks = newest().blend([end(name), end("white_concrete")], 7);
        for block in &blocks[..6] {
            let rgb = block.kind().colour().unwrap().to_be_bytes();
            assert!(rgb[channel].saturating_sub(rgb[2]) > 40, "{blocks:?}");
        }
    }
}

#[test]
fn a_shade_is_a_small_step_the_right_way_and_spares_all_but_plain_blocks() {
    for (shade, sign) in [(Shade::Darker, -1.0), (Shade::Lighter, 1.0)] {
        let pairs = newest().shades(shade);
        for &(old, new) in &pairs {
            let step = sign * (lightness(new.default_state()) - lightness(old.default_state()));
            assert!((0.02..0.3).contains(&step), "{old} to {new}");
        }
        let is_changed = |name| pairs.iter().any(|pair| pair.0 == kind(name));
        assert!(["stone", "grass_block", "oak_log"].into_iter().all(is_changed));
        assert!(!["air", "glass", "oak_slab", "barrel", "water"].into_iter().any(is_changed));
    }
}

#[test]
fn dithering_shows_a_colour_that_lies_between_the_blocks() {
    let rgb = [176, 176, 176];
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&rgb).unwrap();
    let (image, palette) = (Image::from_png(&file).unwrap(), newest());
    let error = |dither| {
        let mosaic = Mosaic::new(&image, [40, 40], &palette, dither, || Ok::<_, ()>(())).unwrap();
        assert_eq!([mosaic.block(40, 0), mosaic.block(0, 40)], [None; 2]);
        let sum: f32 = (0..1600).map(|n| lightness(mosaic.block(n % 40, n / 40).unwrap())).sum();
        (sum / 1600.0 - Colour::from_hex(0xb0_b0b0).lightness()).abs()
    };
    assert!(error(false) > 0.02 && error(true) < 0.003, "{} {}", error(false), error(true));
    assert!(Mosaic::new(&image, [4, 4], &palette, true, || Err(())).is_err());
}
