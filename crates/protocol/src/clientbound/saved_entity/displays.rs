//! Display entities.

use super::{flag, index_of, item, numbers};
use crate::Text;
use crate::clientbound::entity::Datum;
use crate::wire::Writer;
use chunkwright_blocks::BlockState;
use chunkwright_nbt::{Compound, Value};

const ITEM_CONTEXTS: &str = "none thirdperson_lefthand thirdperson_righthand firstperson_lefthand \
                             firstperson_righthand head gui ground fixed on_shelf";

pub(super) fn write<'a>(
    w: &'a mut Writer,
    kind: &str,
    saved: &Compound,
    block: BlockState,
) -> &'a mut Writer {
    if let Some(transformation) = saved.compound("transformation") {
        w.floats::<3>(11, Datum::Vector, numbers(transformation, "translation"));
        w.floats::<3>(12, Datum::Vector, numbers(transformation, "scale"));
        w.floats::<4>(13, Datum::Quaternion, numbers(transformation, "left_rotation"));
        w.floats::<4>(14, Datum::Quaternion, numbers(transformation, "right_rotation"));
    }
    let billboard = index_of(saved, "billboard", "fixed vertical horizontal center");
    w.datum(15, Datum::Byte).byte(billboard.unwrap_or(0) as u8);
    let light = saved
        .compound("brightness")
        .and_then(|it| Some((it.int("block")? & 15) << 4 | (it.int("sky")? & 15) << 20));
    w.number(16, Datum::Int, light);
    w.floats(17, Datum::Float, saved.get("view_range").and_then(Value::as_float).map(|it| [it]));
    match kind {
        "block_display" => w.datum(23, Datum::Block).block(block),
        "item_display" => {
            w.datum(23, Datum::Item).shown_item(item(saved, "item").as_ref());
            w.datum(24, Datum::Byte)
                .byte(index_of(saved, "item_display", ITEM_CONTEXTS).unwrap_or(0) as u8)
        }
        _ => {
            w.datum(23, Datum::Text)
                .text(&saved.get("text").map_or_else(|| Text::new(""), Text::from_nbt));
            w.number(24, Datum::Int, saved.int("line_width")).number(
                25,
                Datum::Int,
                saved.int("background"),
            );
            w.datum(26, Datum::Byte).byte(saved.int("text_opacity").unwrap_or(-1) as u8);
            let style = [("shadow", 1), ("see_through", 2), ("default_background", 4)];
            let alignment = index_of(saved, "alignment", "center left right").unwrap_or(0) as u8;
            let style: u8 = style.iter().map(|&(key, bit)| flag(saved, key, bit)).sum();
            w.datum(27, Datum::Byte).byte(style | alignment << 3)
        }
    }
}
