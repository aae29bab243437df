//! A section's bulk verbs against plain arrays.

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_chunk::Section;
use chunkwright_geom::{SECTION_VOLUME, SectionMask, Seed};
use std::collections::{HashMap, HashSet};

fn below(seed: Seed, n: usize, bound: usize) -> usize {
    (seed.derive(n as u64).0 % bound as u64) as usize
}

/// A section whose palette may repeat states and have unused ones, and its cells.
fn section(seed: Seed, states: &[BlockState]) -> (Section, Vec<BlockState>) {
    let size = [1, 2, 4, 5, 9, 10, 64, 65, 3000][below(seed, 0, 9)];
    let palette = Vec::from_iter((0..size).map(|n| states[below(seed.derive(1), n, size * 2)]));
    let used = if below(seed, 2, 3) == 0 { size.div_ceil(2) } else { size };
    let cells = Box::new(std::array::from_fn(|cell| below(seed.derive(3), cell, used) as u16));
    let plain = Vec::from_iter(cells.iter().map(|&index| palette[usize::from(index)]));
    match below(seed, 4, 3) {
        0 => (Section::from_fn(|cell| plain[cell]), plain),
        _ => (Section::new(&palette, cells), plain),
    }
}

fn cells_of(section: &Section) -> Vec<BlockState> {
    (0..SECTION_VOLUME).map(|cell| section.get(cell)).collect()
}

#[test]
fn each_verb_agrees_with_a_plain_array() {
    let states = Vec::from_iter(BlockKind::all().flat_map(BlockKind::states).take(6000));
    let number: HashMap<_, _> = states.iter().copied().zip(0..).collect();
    for seed in (0..40).map(Seed) {
        let (mut ours, mut plain) = section(seed, &states);
        for seed in (10..16).map(|step| seed.derive(step)) {
            let (other, theirs) = section(seed, &states);
            let eighths = [0, 1, 4, 7, 8][below(seed, 5, 5)];
            let mask = SectionMask::from_fn(|cell| below(seed.derive(6), cell, 8) < eighths);
            let passes = |state| below(seed.derive(7), number[&state], 8) < eighths;
            assert_eq!(ours.matching(passes), SectionMask::from_fn(|cell| passes(plain[cell])));
            assert_eq!(ours.differences(&other), SectionMask::from_fn(|n| plain[n] != theirs[n]));

            let mut counts = HashMap::new();
            mask.cells().for_each(|cell| *counts.entry(plain[cell]).or_default() += 1);
            assert_eq!(HashMap::<_, u32>::from_iter(ours.count(&mask)), counts);

            let halve = |state| states[number[&state] / 2];
            assert!(cells_of(&ours.map(halve)).into_iter().eq(plain.iter().copied().map(halve)));

            ours.overlay(&other, &mask);
            mask.cells().for_each(|cell| plain[cell] = theirs[cell]);
            assert!(cells_of(&ours) == plain);

            let mut compact = ours.clone();
            compact.compact();
            let distinct = HashSet::<_>::from_iter(&plain).len();
            assert!(cells_of(&compact) == plain);
            assert_eq!(
                (compact.palette().len(), compact.cells().is_some()),
                (distinct, distinct > 1)
            );
        }
    }
}
