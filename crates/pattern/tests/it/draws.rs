//! Noise and gradients.

use chunkwright_geom::{Axis, BlockPos, Bounds, Direction, SectionMask, SectionPos, Seed, Shape};
use chunkwright_pattern::{Gradient, GradientAxis, Noise, NoiseKind};

const KINDS: [NoiseKind; 3] = [NoiseKind::Simplex, NoiseKind::Perlin, NoiseKind::Voronoi];

fn share(draw: u32) -> f64 {
    f64::from(draw) / f64::from(u32::MAX)
}

/// The noise at each block of a box, from 0 to 1.
fn values(noise: Noise, area: Bounds) -> Vec<(BlockPos, f64)> {
    let of_section = |section: SectionPos| {
        let cells = area.mask(section);
        let draws = noise.draws(section, &cells);
        cells.cells().map(move |cell| (section.block(cell), share(draws[cell])))
    };
    area.sections().flat_map(of_section).collect()
}

#[test]
fn every_tenth_of_the_range_is_as_common_on_any_floor_or_wall() {
    let corners = [[0, 0, 0], [-29_999_000, 63, 29_999_000]].map(BlockPos::from);
    for (kind, corner) in KINDS.into_iter().flat_map(|kind| corners.map(|it| (kind, it))) {
        for axis in Axis::ALL {
            let plane = Bounds::new(corner, corner + BlockPos::new(255, 255, 255).with(axis, 0));
            let mut tenths = [0.0f64; 10];
            for (_, value) in values(Noise::new(kind, 2.5, Seed(7)), plane) {
                tenths[((value * 10.0) as usize).min(9)] += 1.0 / 65_536.0;
            }
            assert!(tenths.iter().all(|it| (it - 0.1).abs() < 0.012), "{kind:?} {tenths:?}");
        }
    }
}

#[test]
fn a_draw_depends_on_the_seed_and_not_on_the_other_cells_that_are_wanted() {
    let section = SectionPos::new(-3, 4, 70);
    for (kind, scale) in KINDS.into_iter().flat_map(|it| [1.0, 6.5, 900.0].map(|n| (it, n))) {
        let noise = Noise::new(kind, scale, Seed(1));
        let all = noise.draws(section, &SectionMask::FULL);
        for cell in (0..4096).step_by(65) {
            let alone = SectionMask::from_fn(|it| it == cell);
            assert_eq!(noise.draws(section, &alone)[cell], all[cell], "{kind:?} {scale}");
        }
        assert_ne!(Noise::new(kind, scale, Seed(2)).draws(section, &SectionMask::FULL), all);
    }
}

#[test]
fn patches_are_about_as_wide_as_the_scale_and_have_no_seams_between_sections() {
    let area = Bounds::new(BlockPos::new(-48, -48, -48), BlockPos::new(47, 47, 47));
    for kind in KINDS {
        let mut is_high = vec![false; 96 * 96 * 96];
        let index = |pos: BlockPos| (((pos.y + 48) * 96 + pos.z + 48) * 96 + pos.x + 48) as usize;
        for (pos, value) in values(Noise::new(kind, 6.0, Seed(7)), area) {
            is_high[index(pos)] = value > 0.5;
        }
        for axis in Axis::ALL {
            // The edges of patches, and all steps: inside sections, and then between them.
            let mut steps = [[0.0f64; 2]; 2];
            for pos in area.positions().filter(|pos| pos.along(axis) < 47) {
                let [edges, all] = &mut steps[usize::from(pos.along(axis) & 15 == 15)];
                *edges +=
                    f64::from(is_high[index(pos)] != is_high[index(pos.step(axis.positive()))]);
                *all += 1.0;
            }
            let [inside, between] = steps.map(|[edges, all]| all / edges);
            assert!((4.0..12.0).contains(&inside), "{kind:?}: {inside} blocks wide");
            assert!((between / inside - 1.0).abs() < 0.15, "{kind:?}: {inside} and {between}");
        }
    }
}

#[test]
fn a_gradient_is_the_place_along_its_axis_moved_by_up_to_half_the_blur() {
    let bounds = Bounds::new(BlockPos::new(-7, 10, 3), BlockPos::new(12, 19, 42));
    let place = |axis, pos: BlockPos| {
        let [x, y, z] = (pos - bounds.min).to_array().map(|it| f64::from(it) + 0.5);
        match axis {
            GradientAxis::Towards(Direction::East) => (x / 20.0, 20.0),
            GradientAxis::Towards(Direction::Down) => (1.0 - y / 10.0, 10.0),
            GradientAxis::Towards(_) => (z / 40.0, 40.0),
            GradientAxis::Radial => ((x - 10.0).hypot(y - 5.0).hypot(z - 20.0) / 20.0, 20.0),
        }
    };
    let straight = [Direction::East, Direction::Down, Direction::South].map(GradientAxis::Towards);
    for axis in straight.into_iter().chain([GradientAxis::Radial]) {
        for (section, blur) in bounds.sections().flat_map(|it| [(it, 0.0), (it, 3.0)]) {
            let draws = Gradient { axis, blur: Some(blur) }.draws(Seed(5), section, bounds, 0.5);
            for cell in bounds.mask(section).cells() {
                let pos = section.block(cell);
                let (place, length) = place(axis, pos);
                let expected = place + (share(Seed(5).at(pos)) - 0.5) * blur / length;
                assert!((share(draws[cell]) - expected.clamp(0.0, 1.0)).abs() < 1e-6, "{pos}");
            }
        }
    }
}
