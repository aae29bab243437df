//! `//stroke`.

use chunkwright_command::nested::registry;
use chunkwright_geom::{BlockPos, Direction};

use crate::Button;
use crate::commands::strokes::stroke;
use crate::error::{CommandError, ErrorKind};
use crate::language::args::{Args, flag, required, switch};
use crate::language::{Command, kind};

/// How many positions one stroke may have.
const POSITION_LIMIT: usize = 4096;

pub(super) fn command() -> Command {
    let left = switch("--left", "Use a tool's left click, not its right");
    let face = flag(
        "--face",
        "direction",
        kind::direction(),
        "The face that a tool clicks; if left out, the top",
    );
    Command::named("//stroke", "brush.stroke")
        .summary(
            "Applies the brush or tool in your hand at these blocks, as one edit. A brush acts once \
             on all that it covers there.",
        )
        .edits()
        .example(&["/brush sphere gold_block 2", "//stroke -6,-56,3 -3,-55,4 0,-55,4 3,-56,3"])
        .runs((positions(), left, face, registry()), |cx, (positions, left, face, registry)| {
            let tool = cx.tool_in_hand()?.ok_or_else(|| {
                CommandError::new("no brush or tool is in your hand")
                    .help("bind one first, as with `/brush sphere stone`")
            })?;
            if let Some(command) = tool.bound_by(registry.commands()) {
                command.check_access(&cx.session.privileges)?;
            }
            let button = if left { Button::Left } else { Button::Right };
            if !tool.kind.takes(button) {
                return Err(CommandError::new(format!("`{}` has no {button} click", tool.command)));
            }
            let (used, face) = (tool.clone(), face.unwrap_or(Direction::Up));
            let reply = tool.run_where_bound(cx, stroke(move |cx| used.apply(cx, button, &positions, face)))?;
            Ok(reply.with("tool", &tool.command))
        })
}

fn positions() -> Args<Vec<BlockPos>> {
    let about = "The blocks that the brush lands on, in the order of drawing";
    required("position...", kind::repeated(kind::position()), about).then(|_, positions| {
        if positions.len() > POSITION_LIMIT {
            let message = format!("the limit for a stroke is {POSITION_LIMIT} positions");
            return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
        }
        Ok(positions)
    })
}
