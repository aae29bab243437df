//! Commands that move the builder.

use chunkwright_geom::BlockPos;

use super::{help, placement};
use crate::Reply;
use crate::context::Context;
use crate::language::args::{Args, Signature, flag, optional, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};
use crate::place::{Place, within_limit};

pub(super) fn group() -> Group {
    let mut commands = vec![tp(), tp_player(), at()];
    commands.extend(placement::commands());
    commands.extend(help::commands());
    Group { title: "Session", commands }
}

fn tp() -> Command {
    let about = "Go to this dimension. Another needs `chunkwright.navigation.world`";
    let dimension = flag("--dim", "dimension", kind::dimension(), about);
    Command::named("//tp", "navigation.tp")
        .summary("Moves you, and turns you if you give angles.")
        .example(&["//tp ~ ~10 ~ 180 45"])
        .runs((pose().into_args(), dimension), |cx, ((position, yaw, pitch), dimension)| {
            if let Some(dimension) = dimension.filter(|it| *it != cx.session.place.dimension) {
                let action = "going to another dimension";
                cx.session.privileges.require("chunkwright.navigation.world", action)?;
                cx.editor.world().dimension(&dimension)?;
                cx.session.place.dimension = dimension;
            }
            Ok(stand(cx, position, [yaw, pitch]))
        })
}

/// A position, a yaw and a pitch.
pub fn pose() -> (Args<BlockPos>, Args<Option<f64>>, Args<Option<f64>>) {
    let (yaw, pitch) = view();
    (required("position", kind::position(), "The block to stand in"), yaw, pitch)
}

/// Moves the builder within their dimension, and turns them by the angles that are given.
pub fn stand(cx: &mut Context<'_>, position: BlockPos, [yaw, pitch]: [Option<f64>; 2]) -> Reply {
    let old = cx.session.place.clone();
    let (yaw, pitch) = (yaw.unwrap_or(old.yaw), pitch.unwrap_or(old.pitch));
    go(cx, Place { position, yaw, pitch, ..old })
}

/// A yaw and a pitch.
pub(super) fn view() -> (Args<Option<f64>>, Args<Option<f64>>) {
    let about = "0 is south, 90 west, 180 north and -90 east";
    let yaw = optional("yaw", angle(360.0, |place, by| (place.yaw + by) % 360.0), about);
    let pitch = angle(90.0, |place, by| (place.pitch + by).clamp(-90.0, 90.0));
    (yaw, optional("pitch", pitch, "-90 is up and 90 down"))
}

/// Degrees, or after `~` a turn from the builder's view.
fn angle(most: f64, turned: fn(&Place, f64) -> f64) -> Kind<f64> {
    Kind::late(Hint::Number, move |words| {
        let word = words.next_word();
        let (is_relative, degrees) = match word.strip_prefix("~") {
            Some(by) if by.text.is_empty() => (true, 0.0),
            by => (by.is_some(), kind::read_number(by.unwrap_or(word), &(-most..=most))?),
        };
        Ok(Box::new(move |cx| {
            Ok(if is_relative { turned(&cx.session.place, degrees) } else { degrees })
        }))
    })
}

fn tp_player() -> Command {
    let name = Kind::word(Hint::Word, |word| Ok(word.text.to_owned()));
    let name = optional("name", name, "A name or UUID; needless if the world has one player");
    Command::named("//tp|/tp player", "navigation.tp")
        .summary("Takes you to where a player was last saved, in any dimension.")
        .runs(name, |cx, name| {
            let world = cx.editor.world();
            let player = world.folder().player(name.as_deref())?;
            world.dimension(&player.dimension)?;
            let position = within_limit(BlockPos::containing(player.position))?;
            Ok(go(
                cx,
                Place {
                    dimension: player.dimension,
                    position,
                    yaw: player.yaw.into(),
                    pitch: player.pitch.into(),
                },
            ))
        })
}

/// Moves the builder, and says where they are.
pub fn go(cx: &mut Context<'_>, place: Place) -> Reply {
    let Place { dimension, position, yaw, pitch } = &place;
    let reply = Reply::new(format!(
        "You are at {position} in {dimension}, with yaw {yaw:.0} and pitch {pitch:.0}."
    ));
    let reply = place.describe_in(reply);
    cx.session.place = place;
    reply
}

fn at() -> Command {
    let position = required("position", kind::position(), "The block to stand in meanwhile");
    let command = required("command", kind::command(), "Any command");
    Command::named("//at", "navigation.at")
        .runs_another()
        .in_sandbox()
        .summary("Runs one command from elsewhere.")
        .example(&["//at 10,-60,10 //cuboid shoot 5"])
        .runs((position, command), |cx, (position, command)| {
            let home = cx.session.place.clone();
            cx.session.place.position = position;
            let result = cx.run(command);
            cx.session.place = home;
            result
        })
}
