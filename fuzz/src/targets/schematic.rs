//! A schematic in any format, which is placed, saved and loaded again.

use std::sync::Arc;

use anyhow::Result;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_clip::Placement;
use chunkwright_clip::schematic::{Format, load, save};
use chunkwright_fs::Disk;
use chunkwright_world::{Progress, View};

use super::{place, scratch, write};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target {
    takes_nbt: true,
    real_seeds: |corpus| seeds::small_files(&corpus.join("schematics")),
    ..Target::new("schematic", run, || seeds::trees(include_str!("../../seeds/schematics.snbt")))
};

fn run(input: &[u8]) -> Result<()> {
    let (path, progress) = (&scratch("schematic"), &Progress::default());
    write(path, input);
    let clip = Arc::new(load(path, progress)?.0);
    place(&clip)?;

    let is_small = clip.extent().is_some_and(|it| it.volume() <= 4096);
    let Some(bounds) = clip.bounds().filter(|_| is_small) else { return Ok(()) };
    let (placement, format) = (Placement::in_place(clip.clone()), Format::ALL[input.len() % 4]);
    let lost = save(&placement, format, DataVersion::NEWEST, (&Disk::default(), path), progress)?;
    let again = load(path, progress).expect("we wrote it").0;
    let is_whole = lost.is_empty() && clip.states().iter().all(is_well_named);
    if is_whole && again.version() == clip.version() && again.blocks() == clip.blocks() {
        let shift = again.bounds().expect("it has blocks").min - bounds.min;
        for pos in bounds.positions() {
            assert_eq!(again.block(pos + shift)?, clip.block(pos)?, "{format} at {pos}");
        }
    }
    Ok(())
}

/// Sponge's palette has no room for names that no game would give a block.
fn is_well_named(state: &BlockState) -> bool {
    let mut words = state.properties().flat_map(<[_; 2]>::from).chain([state.kind().name()]);
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_:./-".contains(c);
    words.all(|word| !word.is_empty() && word.chars().all(is_plain))
}
