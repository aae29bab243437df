//! The game's own commands for setting blocks.

use chunkwright_blocks::BlockState;
use chunkwright_edit::{Changer, Mask, Selection};
use chunkwright_geom::{Bounds, Shell};

use super::shared::changer;
use crate::error::CommandError;
use crate::language::args::{Args, optional, required};
use crate::language::{Command, kind};

/// How the game's commands treat what is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Replace,
    Keep,
    Outline,
    Hollow,
}

const MODES: &[(&str, Mode)] = &[
    ("replace", Mode::Replace),
    ("destroy", Mode::Replace),
    ("strict", Mode::Replace),
    ("keep", Mode::Keep),
    ("outline", Mode::Outline),
    ("hollow", Mode::Hollow),
];

pub(super) fn commands() -> [Command; 2] {
    [setblock(), fill()]
}

fn mode(modes: &'static [(&'static str, Mode)], about: &'static str) -> Args<Mode> {
    optional("mode", kind::keyword(modes), about).then(|_, mode| Ok(mode.unwrap_or(Mode::Replace)))
}

fn mask_of(mode: Mode) -> Mask {
    if mode == Mode::Keep { Mask::Not(Mask::Existing.into()) } else { Mask::Any }
}

fn setblock() -> Command {
    let position = required("position", kind::position(), "The block");
    let mode =
        mode(&MODES[..4], "`keep` sets only air. `replace`, `destroy` and `strict` set anything");
    Command::named("/setblock", "region.set")
        .summary("Sets one block, as the game's command does.")
        .edits()
        .example(&["/setblock 0 -56 0 oak_stairs[facing=east]"])
        .runs((position, changer(), mode), |cx, (position, changer, mode)| {
            cx.change(&Bounds::new(position, position).into(), &mask_of(mode), &changer)
        })
}

fn fill() -> Command {
    let [from, to] = [("from", "A corner"), ("to", "The opposite corner")]
        .map(|(name, about)| required(name, kind::position(), about));
    let mode = mode(
        MODES,
        "As for `/setblock`, or `outline` for the faces alone, or `hollow` to empty the inside too",
    );
    let filter = optional("filter", kind::mask(), "After `replace`, the blocks to replace");
    Command::named("//fill|/fill", "region.set")
        .summary("With two corners, sets the box between them, as the game's command does.")
        .edits()
        .example(&["/fill -3 -56 -3 3 -52 3 glass hollow"])
        .runs((from, to, changer(), mode, filter), |cx, (from, to, changer, mode, filter)| {
            if filter.is_some() && mode != Mode::Replace {
                return Err(CommandError::new("a filter goes only with `replace`"));
            }
            let (whole, mask) =
                (Selection::from(Bounds::new(from, to)), filter.unwrap_or(mask_of(mode)));
            let selection = match mode {
                Mode::Outline | Mode::Hollow => Selection::new(Shell::new(whole.shape(), 1, 0)?),
                _ => whole.clone(),
            };
            let inside = whole
                .bounds()
                .filter(|it| mode == Mode::Hollow && it.size().iter().all(|&side| side > 2));
            cx.edit(|edit| {
                let air = Changer::from(BlockState::AIR);
                inside
                    .iter()
                    .try_for_each(|it| edit.change(&it.grown(-1).into(), &Mask::Any, &air))?;
                Ok(edit.change(&selection, &mask, &changer)?)
            })
        })
}
