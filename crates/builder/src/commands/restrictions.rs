//! Commands that restrict all of a builder's later edits.

use crate::Reply;
use crate::language::args::{defaulted, optional};
use crate::language::{Command, Group, kind};
use crate::reply::counted;

pub(super) fn group() -> Group {
    Group { title: "Restrictions", commands: vec![gmask(), limit()] }
}

fn gmask() -> Command {
    let mask = optional("mask", kind::mask(), "Which blocks may change; if left out, all");
    Command::named("/gmask|//gmask", "global-mask")
        .summary("Lets your edits change only the blocks that match. Undo and redo ignore it.")
        .example(&["/gmask #air", "//set glass", "/gmask"])
        .runs(mask, |cx, mask| {
            let reply = Reply::new(match mask {
                Some(_) => "Your edits now change only the blocks that match.",
                None => "Your edits may now change any block.",
            });
            let reply = reply.with("masked", mask.is_some());
            cx.session.restrictions.mask = mask;
            Ok(reply)
        })
}

fn limit() -> Command {
    let limit = defaulted("limit", kind::number(-1..=i64::MAX), "-1", "In blocks; -1 is no limit");
    Command::named("//limit", "limit")
        .summary("Refuses any edit of yours that would change more blocks than this.")
        .example(&["//limit 5000", "//set glass", "//limit -1"])
        .runs(limit, |cx, limit| {
            let limit = u64::try_from(limit).ok();
            cx.session.restrictions.limit = limit;
            let message = match limit {
                Some(limit) => format!("An edit may now change {}.", counted(limit, "block")),
                None => "An edit may now change any number of blocks.".into(),
            };
            Ok(Reply::new(message).with("limit", limit))
        })
}
