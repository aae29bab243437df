//! What `/remove` and `/butcher` share: where they act, the edit, and the reply.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chunkwright_blocks::DataVersion;
use chunkwright_geom::{Axis, RADIUS_LIMIT, figure};
use chunkwright_nbt::Compound;
use chunkwright_upkeep::Removal;
use chunkwright_upkeep::entities::{Protection, Verdict};
use chunkwright_upkeep::find::{Scope, Search};

use crate::commands::find::printable_id;
use crate::commands::shared::chosen;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, optional};
use crate::language::kind;
use crate::reply::{entities, grouped};
use crate::{Reply, Row};

/// A cylinder of the full height around the builder, the whole dimension, or the selection.
pub(super) fn reach() -> Args<Scope> {
    let about =
        "Around you at any height, or -1 for the whole dimension; if left out, the selection";
    let radius = optional("radius", kind::number(-1..=RADIUS_LIMIT as i32), about);
    (radius, chosen()).into_args().then(|cx, (radius, chosen)| {
        let dimension = cx.session.place.dimension.clone();
        let selection = match radius {
            Some(-1) => return Ok(Scope::Dimension(dimension)),
            Some(radius) => {
                let height = cx.height()?;
                let base = cx.session.placement()?.with(Axis::Y, height.min_y);
                figure::cylinder(base, [radius.into(); 2], height.blocks() as i32, false)?.into()
            }
            None if cx.session.selections.get(&cx.session.selections.current).is_err()
                && chosen.name == cx.session.selections.current =>
            {
                return Err(CommandError::new("nothing is selected, and no radius is given")
                    .help("add a radius, or `-1` for the whole dimension"));
            }
            None => chosen.selection(cx)?,
        };
        Ok(Scope::Selection(dimension, selection))
    })
}

/// Removes the entities that `judge` says to, in one edit. Also returns how many it spared.
pub(super) fn remove_where(
    cx: &mut Context<'_>,
    scope: Scope,
    judge: impl Fn(&Compound, DataVersion) -> Verdict + Sync,
) -> Result<(Reply, BTreeMap<Protection, u64>)> {
    let removal = Removal::plan(&Search::new(cx.editor.world(), scope, cx.progress), judge)?;
    // The edit may run several times, and the last is the one that counts.
    let mut removed = BTreeMap::new();
    let outcome = cx.outcome_of(|edit| {
        removed = removal.apply(edit)?;
        Ok(())
    })?;
    let count: u64 = removed.values().sum();
    let left = removal.found.saturating_sub(count);
    let mut message = format!("Removed {}.", entities(count));
    if left > 0 {
        let is_outside = outcome.skipped.zone > 0;
        let why = if is_outside { "outside your zones" } else { "where you may not change them" };
        message += &format!(" Left {} {why}.", grouped(left));
    }
    let mut reply = Reply { message, count: Some(count.into()), ..outcome.into() };
    reply.warnings.splice(..0, removal.warnings);
    Ok((reply.with("left", left).listing(rows_by_type(removed)), removal.spared))
}

/// A row for each type, the most common first.
pub(super) fn rows_by_type(counts: BTreeMap<String, u64>) -> impl Iterator<Item = Row> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let width = counts.first().map_or(0, |&(_, most)| grouped(most).len());
    counts.into_iter().map(move |(id, count)| {
        let text = format!("  {:>width$} {}", grouped(count), printable_id(&id));
        Row::new(text).with("type", id).with("count", count)
    })
}
