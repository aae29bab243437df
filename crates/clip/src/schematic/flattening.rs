//! Builds from 1.12 and before, when a block was an id and a data value.

use crate::{Clip, Piece, Role};
use chunkwright_blocks::{BlockState, legacy};
use chunkwright_chunk::Section;
use chunkwright_convert::legacy::{absorb, settle};
use chunkwright_world::{Progress, Result, View};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Each name of 1.12 with its id, and the properties whose meaning 1.13 changed. These are written
/// `key*step=a,b`: the place of the value in that list, times the step, adds to the data value.
static NAMES: LazyLock<FxHashMap<&str, (u16, Vec<&str>)>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut words = line.split_whitespace();
        let id = words.next()?.parse().ok()?;
        Some((words.next()?, (id, words.collect())))
    };
    include_str!("../../data/names-1.12.txt").lines().filter_map(row).collect()
});

/// The id of a block that 1.12 had under this name.
pub(super) fn id(name: &str) -> Option<u16> {
    Some(NAMES.get(name.strip_prefix("minecraft:")?)?.0)
}

/// The state that 1.12 spelled this way.
pub(super) fn flatten(name: &str, properties: &[(&str, &str)]) -> Option<BlockState> {
    let (id, rules) = NAMES.get(name.strip_prefix("minecraft:")?)?;
    let (mut data, mut rest) = (0, properties.to_vec());
    // Some tools leave out a default, which is not always what data value 0 means.
    if name != "minecraft:hopper" && rest.iter().all(|(key, _)| *key != "facing") {
        rest.push(("facing", if name.ends_with("torch") { "up" } else { "north" }));
    }
    for (key, values) in rules.iter().filter_map(|rule| rule.split_once('=')) {
        let (key, step) = key.split_once('*').unwrap_or((key, "1"));
        for (_, value) in rest.extract_if(.., |(given, _)| *given == key).take(1) {
            let place = values.split(',').position(|known| known == value).unwrap_or(0);
            data += place as u8 * step.parse::<u8>().ok()?;
        }
    }
    let state = legacy(*id, data)?;
    Some(rest.iter().fold(state, |state, (key, value)| state.with(key, value).unwrap_or(state)))
}

/// Gives each block what those versions kept in its block entity, or worked out from its neighbours.
pub(super) fn complete(clip: &Clip, progress: &Progress) -> Result<Clip> {
    // A read error is ignored here, because it is reported when that tile itself is processed.
    let neighbour = |pos| clip.block(pos).ok().flatten().unwrap_or(BlockState::AIR);
    clip.rewritten(|chunk, Piece { sections, extras, .. }| {
        let block_entities = extras.iter().filter(|extra| extra.role == Role::BlockEntity);
        let block_entities: FxHashMap<_, _> = block_entities.map(|it| (it.pos, it)).collect();
        for (y, blocks, _) in sections {
            *blocks = Section::from_fn(|cell| {
                let (pos, state) = (chunk.section(*y).block(cell), blocks.get(cell));
                if state.is_air() {
                    return state;
                }
                let absorbed = block_entities.get(&pos).map(|it| absorb(state, &it.data()));
                settle(pos, absorbed.unwrap_or(state), &neighbour)
            });
        }
        progress.check()
    })
}
