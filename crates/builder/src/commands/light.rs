//! Commands that deal with light.

use super::shared::selection;
use crate::language::{Command, Group};
use crate::{Reply, counted};

pub(super) fn group() -> Group {
    Group { title: "Light", commands: vec![fix_lighting()] }
}

fn fix_lighting() -> Command {
    Command::named("//fixlighting|//fixlight", "light.fix")
        .summary(
            "Writes new light and heightmaps into the chunks that the selection reaches. The game \
             does that itself after an edit, but map programs do not.",
        )
        .edits()
        .example(&["//fixlighting"])
        .runs(selection(), |cx, selection| {
            let mut chunks = 0;
            let reply = cx.edit(|edit| {
                chunks = edit.relight(&selection)?;
                Ok(())
            })?;
            let reply = reply.after(format!("Lit {}.", counted(chunks, "chunk")));
            Ok(Reply { chunks: Some(chunks), ..reply })
        })
}
