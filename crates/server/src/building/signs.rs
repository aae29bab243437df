//! Writing on signs.

use super::context::{Blocks, BuildContext};
use super::{Actions, rules};
use crate::player::PlayerId;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{sign, sign_lines};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, List, Value, compound};

const FRONT: &str = "front_text";

pub(super) fn open_sign(
    actions: &mut Actions<'_>,
    id: PlayerId,
    at: BuildContext,
    pos: BlockPos,
    is_front: bool,
) {
    let Some(player) = actions.players.get_mut(&id) else { return };
    player.packets.edit_sign(pos, is_front);
    actions.building.of(id).sign = Some((at, pos, is_front));
}

/// Writes a player's text, if this side of this sign was opened for them.
pub(super) fn write_sign(
    actions: &mut Actions<'_>,
    id: PlayerId,
    pos: BlockPos,
    is_front: bool,
    lines: [String; 4],
) {
    let Some(player) = actions.players.get(&id).filter(|it| it.may_touch(pos)) else { return };
    let context = BuildContext::of(player, actions);
    actions.enqueue(id, 0, move |actions| {
        let is_meant = |(at, sign, side): &mut (BuildContext, _, _)| {
            (&at.dimension, *sign, *side) == (&context.dimension, pos, is_front)
        };
        if actions.building.of(id).sign.take_if(is_meant).is_none() {
            return;
        }
        let write = move || {
            context.change(pos, |blocks, changes| {
                let sign = blocks.get(pos).zip(blocks.version(pos));
                let data = sign.and_then(|it| written(it, blocks.data(pos), is_front, &lines));
                changes.block_entities.extend(data.map(|data| (pos, data)));
                Ok(())
            })
        };
        actions.run_off_thread(id, write, move |actions, result| {
            if let Some((player, refusal)) = actions.players.get_mut(&id).zip(result.err()) {
                player.refuse(&refusal);
            }
        });
    });
}

/// Whether a player with their eyes here writes on the front. `None` if the sign is waxed.
pub(super) fn side_to_write(blocks: &Blocks<'_>, pos: BlockPos, eyes: [f64; 3]) -> Option<bool> {
    let state = blocks.get(pos).filter(|_| !is_waxed(&blocks.data(pos)))?;
    let has_back = sign(state, &[], blocks.version(pos)?)?.contains(FRONT);
    let [x, z] = match rules::facing(state) {
        Some(front) => [front.offset().x, front.offset().z].map(f64::from),
        None => {
            let angle = (state.get("rotation")?.parse::<f64>().ok()? * 22.5).to_radians();
            [-angle.sin(), angle.cos()]
        }
    };
    // The board of a wall sign lies at the back of its cell.
    let depth = if rules::is(state, "wall_signs") { 7.0 / 16.0 } else { 0.0 };
    let ahead = (eyes[0] - f64::from(pos.x) - 0.5) * x + (eyes[2] - f64::from(pos.z) - 0.5) * z;
    Some(!has_back || ahead + depth >= 0.0)
}

fn is_waxed(data: &Compound) -> bool {
    data.int("is_waxed").is_some_and(|waxed| waxed != 0)
}

/// A sign with new words on one side. A line whose words are as they were keeps its style.
fn written(
    (state, version): (BlockState, DataVersion),
    mut data: Compound,
    is_front: bool,
    lines: &[String; 4],
) -> Option<Compound> {
    let new = sign(state, &lines.each_ref().map(String::as_str), version)?;
    if is_waxed(&data) {
        return None;
    }
    let Some(new_side) = new.compound(FRONT) else {
        let old_lines = sign_lines(&data, version);
        for (index, key) in ["Text1", "Text2", "Text3", "Text4"].into_iter().enumerate() {
            if lines[index] != old_lines[index] || !data.contains(key) {
                data.insert(key, new.get(key)?.clone());
            }
        }
        return Some(data);
    };
    let key = if is_front { FRONT } else { "back_text" };
    let mut side = data.compound(key).unwrap_or(new_side).clone();
    let old_lines = sign_lines(&compound! { FRONT => side.clone() }, version);
    let line = |(index, new): (usize, &Value)| {
        let old = side.list("messages").and_then(|old| old.get(index));
        old.filter(|_| lines[index] == old_lines[index]).unwrap_or(new).clone()
    };
    let mut messages = List::from_iter(new_side.list("messages")?.iter().enumerate().map(line));
    // The elements of a list are all of one type.
    if messages.compounds().next().is_some() {
        for plain in messages.iter_mut().filter(|line| line.as_compound().is_none()) {
            *plain = compound! { "text" => plain.clone() }.into();
        }
    }
    side.insert("messages", messages);
    side.remove("filtered_messages");
    data.insert(key, side);
    Some(data)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn oak_sign(release: &str) -> (BlockState, DataVersion) {
        let version: DataVersion = release.parse().unwrap();
        (version.release().parse("oak_sign").unwrap().state(), version)
    }

    #[test]
    fn words_stay_words_in_every_form_of_sign() {
        let lines = [r#"{"text":"a","color":"red"}"#, "\"", "null", ""].map(String::from);
        for sign in ["1.14", "1.19.4", "1.20.4", "1.21.5", "26.3"].map(oak_sign) {
            let data = written(sign, compound! { "mod:note" => 1 }, true, &lines).unwrap();
            assert_eq!(sign_lines(&data, sign.1), lines, "{}", sign.1);
            assert_eq!(data.int("mod:note"), Some(1));
        }
    }

    #[test]
    fn other_lines_and_the_other_side_keep_their_style() {
        let red = |words: &str| compound! { "text" => words, "color" => "red" };
        let side = compound! { "messages" => List::from_iter(["a", "b", "c", "d"].map(red)), "color" => "blue" };
        let mut old = compound! { FRONT => side.clone(), "back_text" => side.clone() };
        let lines = ["a", "new", "c", "d"].map(String::from);
        let data = written(oak_sign("26.3"), old.clone(), false, &lines).unwrap();
        let messages =
            List::from_iter([red("a"), compound! { "text" => "new" }, red("c"), red("d")]);
        let back = compound! { "messages" => messages, "color" => "blue" };
        assert_eq!(data, compound! { FRONT => side, "back_text" => back });

        old.insert("is_waxed", true);
        assert_eq!(written(oak_sign("26.3"), old, false, &lines), None);
    }
}
