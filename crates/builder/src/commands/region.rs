//! Commands that change or count the selected blocks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chunkwright_blocks::{Release, namespaced};
use chunkwright_edit::{Census, Mask};
use chunkwright_geom::Seed;

use super::shared::{Subject, page, selection, subject};
use crate::language::args::{defaulted, flag, required, switch};
use crate::language::{Command, Group, kind};
use crate::reply::{Row, grouped};

pub(super) fn group() -> Group {
    Group { title: "Region", commands: vec![set(), replace(), update(), count(), distr()] }
}

fn set() -> Command {
    let changer = required("changer", kind::changer(), "What to place");
    Command::named("//set", "region.set")
        .summary("Sets every selected block.")
        .edits()
        .example(&["//set #repeat[glowstone,2*glass,3*stone,lantern]"])
        .runs((changer, selection()), |cx, (changer, selection)| {
            cx.change(&selection, &Mask::Any, &changer)
        })
}

fn replace() -> Command {
    let mask = defaulted("mask", kind::mask(), "#existing", "Which blocks to replace");
    let changer = required("changer", kind::changer(), "What to place");
    Command::named("//replace|//re|//rep", "region.replace")
        .summary("Replaces the selected blocks that match.")
        .edits()
        .example(&["//replace stone 70%andesite,30%tuff"])
        .runs((mask, changer, selection()), |cx, (mask, changer, selection)| {
            cx.change(&selection, &mask, &changer)
        })
}

fn update() -> Command {
    Command::named("//update", "update")
        .summary("Joins the selected fences, panes, walls, gates and stairs to their neighbours.")
        .edits()
        .example(&["//set oak_fence[north=false]", "//update"])
        .runs(selection(), |cx, selection| cx.edit(|edit| Ok(edit.join(&selection)?)))
}

fn count() -> Command {
    let mask = required("mask", kind::mask(), "Which blocks to count");
    Command::named("//count", "analysis.count")
        .in_sandbox()
        .summary("Counts the selected blocks that match.")
        .example(&["//count stone,oak_stairs[half=top]"])
        .runs((mask, selection()), |cx, (mask, selection)| Ok(cx.census(&selection, &mask)?.into()))
}

fn distr() -> Command {
    let by_state = switch("-d", "Count each state of a block apart");
    let mask = flag("-m", "mask", kind::mask(), "Only the blocks that match");
    Command::named("//distr", "analysis.distr")
        .in_sandbox()
        .summary("Lists the selected blocks, the commonest first.")
        .example(&["//distr -d"])
        .runs((by_state, mask, page(), subject()), |cx, (by_state, mask, page, subject)| {
            let (job, mask) = (cx.job(Seed::default()), mask.unwrap_or(Mask::Any));
            let census = match subject {
                Subject::Selection(selection) => cx.census(&selection, &mask)?,
                Subject::Clip(placement) => cx.editor.clip_census(&job, placement.clip(), &mask)?,
            };
            let rows = distribution(&census, cx.editor.world().version().release(), by_state);
            page.list(census.into(), rows)
        })
}

/// A row for each block, spelt as `release` spells it, so that it can be typed back.
fn distribution(census: &Census, release: &Release, by_state: bool) -> Vec<Row> {
    let mut counts = BTreeMap::<String, u64>::new();
    for &(state, count) in &census.states {
        let spelt = release.write(state).map_or(state.to_string(), |state| state.to_string());
        let name = if by_state { &spelt } else { spelt.split('[').next().unwrap_or_default() };
        *counts.entry(name.trim_start_matches("minecraft:").into()).or_default() += count;
    }
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|&(_, count)| Reverse(count));
    let total = census.total();
    let width = grouped(total).len();
    let row = |(name, count): (String, u64)| {
        let percent = 100.0 * count as f64 / total as f64;
        Row::new(format!("{:>width$} {percent:7.3}% {name}", grouped(count)))
            .with("block", namespaced(&name))
            .with("count", count)
            .with("percent", percent)
    };
    rows.into_iter().map(row).collect()
}
