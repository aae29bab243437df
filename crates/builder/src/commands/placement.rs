//! Commands that choose the block at which other commands build.

use chunkwright_geom::BlockPos;

use crate::Reply;
use crate::build_origin::{Base, BuildOrigin};
use crate::context::Context;
use crate::language::args::{defaulted, required};
use crate::language::{Command, kind};
use crate::place::{SPAN, within_limit};

pub(super) fn commands() -> [Command; 2] {
    [toggleplace(), placement()]
}

fn toggleplace() -> Command {
    Command::named("/toggleplace|//toggleplace", "placement")
        .summary("Switches between building where you stand and building at pos1.")
        .example(&["/toggleplace"])
        .runs((), |cx, ()| {
            let is_on = cx.session.build_origin.base != Base::Pos1;
            let base = if is_on { Base::Pos1 } else { Base::Player };
            Ok(choose(cx, BuildOrigin { base, ..BuildOrigin::default() }).with("on", is_on))
        })
}

/// `None` is `here`, which is the world's origin plus the builder's position.
const BASES: &[(&str, Option<Base>)] = &[
    ("player", Some(Base::Player)),
    ("here", None),
    ("pos1", Some(Base::Pos1)),
    ("min", Some(Base::Min)),
    ("max", Some(Base::Max)),
    ("world", Some(Base::World)),
];

fn placement() -> Command {
    let about = "`player`; `here`, which stays when you move; the selection's `pos1`, `min` or \
                 `max`; or `world`, which is 0,0,0";
    let names = &["player", "here", "pos1", "min", "max", "world"];
    let base = required("base", kind::keyword(BASES).completed_with(names), about);
    let times = defaulted("multiplier", kind::number(-SPAN..=SPAN), "1", "How many offsets");
    let offset = defaulted("offset", kind::offset(), "0,0,0", "A direction, or `x,y,z`");
    Command::named("/placement|//placement", "placement")
        .summary("Chooses the block at which shapes, copies and pastes have their origin.")
        .example(&["/placement max 3 up", "//sphere glass 2", "/placement player"])
        .runs((base, times, offset), |cx, (base, times, offset)| {
            let offset = within_limit(offset.to_array().map(|it| it.saturating_mul(times)).into())?;
            let origin = match base {
                Some(base) => BuildOrigin { base, offset },
                None => {
                    BuildOrigin { base: Base::World, offset: cx.session.place.position + offset }
                }
            };
            Ok(choose(cx, origin))
        })
}

fn choose(cx: &mut Context<'_>, origin: BuildOrigin) -> Reply {
    cx.session.build_origin = origin;
    let (BuildOrigin { base, offset }, [name, place]) = (origin, origin.base.names());
    let message = match base {
        Base::World => format!("Commands now build at {offset}."),
        _ if offset == BlockPos::default() => format!("Commands now build {place}."),
        _ => format!("Commands now build {place}, moved by {offset}."),
    };
    Reply::new(message).with("placement", name).with("offset", offset)
}
