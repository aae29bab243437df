//! Signs: one side until 1.20, and two after.

use crate::losses::Loss;
use crate::step::{Form, Move, Step, StepContext, Subject::BlockEntity};
use crate::{Converter, Losses, text, tree};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_nbt::{Compound, List, Value, compound};

const TWO_SIDES: i32 = 3439;
const LINES: [&str; 4] = ["Text1", "Text2", "Text3", "Text4"];

pub(crate) const STEPS: &[Step] = &[
    Step::code(TWO_SIDES, BlockEntity, sides),
    Step::code(5006, BlockEntity, operator_features).only(&["sign", "hanging_sign"]),
];

const FRONT: &[Move] = &[
    Move("Text1 Text2 Text3 Text4", "front_text.messages", Form::Same),
    Move("Color", "front_text.color", Form::Same),
    Move("GlowingText", "front_text.has_glowing_text", Form::Same),
    Move("", "front_text.filtered_messages", Form::Transient),
];

/// The block entity, without a position, of a sign with up to four lines on its front.
///
/// The lines are shown as they are, whatever they look like. Gives `None` unless the block is a
/// sign in this version.
pub fn sign(state: BlockState, lines: &[&str], version: DataVersion) -> Option<Compound> {
    version.release().block_entity(state).filter(|id| id.ends_with("sign"))?;
    let line = |index: usize| text::quoted(lines.get(index).copied().unwrap_or_default());
    let mut data = Compound::from_iter((0..LINES.len()).map(|index| (LINES[index], line(index))));
    data.insert("Color", "black");
    let converter = Converter::new(version.min(DataVersion(TWO_SIDES - 1)), version);
    converter.block_entity(state, data, &mut Losses::default())
}

/// The four lines on the front of a sign of this version, without their style.
pub fn sign_lines(data: &Compound, version: DataVersion) -> [String; 4] {
    let messages = tree::get(data, "front_text.messages").and_then(Value::as_list);
    std::array::from_fn(|index| {
        let line = messages.map_or_else(|| data.get(LINES[index]), |lines| lines.get(index));
        line.map(|line| text::plain(line, version.0 < text::NBT_TEXT)).unwrap_or_default()
    })
}

/// A sign in an item has no id, so it is recognised by its tags.
fn sides(data: &mut Compound, context: &mut StepContext<'_>) {
    if !tree::id(data).ends_with("sign") && LINES.iter().all(|line| !data.contains(line)) {
        return;
    }
    if !context.forward {
        let back = tree::take(data, "back_text.messages");
        let mut back = back.iter().filter_map(Value::as_list).flat_map(|lines| lines.iter());
        if back.any(|line| !text::plain(line, true).is_empty()) {
            context.lose("back_text");
        }
        if tree::take_int(data, "is_waxed").is_some_and(|waxed| waxed != 0) {
            context.lose("is_waxed");
        }
        data.remove("back_text");
        context.apply(FRONT, data);
        return;
    }
    // Some tools write the new form under an old DataVersion.
    if data.contains("front_text") {
        return;
    }
    for key in LINES {
        data.insert(key, text::repaired(&data.str(key).unwrap_or_default()));
    }
    data.retain(|key, _| !key.as_bytes().starts_with(b"FilteredText"));
    let lines = List::from(vec![text::quoted(""); LINES.len()]);
    let blank = compound! { "messages" => lines, "color" => "black", "has_glowing_text" => false };
    data.insert("front_text", blank.clone());
    data.insert("back_text", blank);
    data.insert("is_waxed", false);
    context.apply(FRONT, data);
}

/// From 26.3 a sign's commands run only if it is allowed to, which is an operator's decision.
fn operator_features(data: &mut Compound, context: &mut StepContext<'_>) {
    let sides = ["front_text.messages", "back_text.messages"];
    let lines = sides.iter().filter_map(|side| tree::get(data, side)?.as_list());
    if context.forward && lines.flat_map(List::compounds).any(|it| it.contains("click_event")) {
        context.losses.add(Loss::Command, tree::id(data));
    }
    data.remove("allow_op_features");
}
